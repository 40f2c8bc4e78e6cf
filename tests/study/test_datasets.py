import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import networkx as nx
import numpy as np
import pooch
import pytest

import nx_commval as cv
from nx_commval.datasets import real
from tests.shared import SHARED, needs_shared

GML = """graph [
  node [ id 0 label "a" value 1 ] node [ id 1 label "b" value 1 ] node [ id 2 label "c" value 2 ]
  edge [ source 0 target 1 ] edge [ source 1 target 2 ] edge [ source 1 target 0 ]
]"""


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A loopback server with a stand-in for football; yields the file it serves and the paths asked for."""
    source, requests = real.SOURCES["football"], []
    served = tmp_path / "site" / source.path
    served.parent.mkdir(parents=True)
    served.write_text(GML)

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            requests.append(self.path)
            super().do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "site")) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(real, "HOST", f"http://127.0.0.1:{site.server_port}/")
        monkeypatch.setitem(real.SOURCES, "football", source._replace(sha256=pooch.file_hash(str(served))))
        monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path / "cache")
        monkeypatch.delenv("NX_COMMVAL_DATA", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served, requests
        site.shutdown()


def test_downloads_once_and_counts_a_repeated_edge_once(server):
    cv.datasets.load("football")
    data = cv.datasets.load("football")
    assert server[1] == ["/" + real.SOURCES["football"].path]
    assert list(data.graph.edges(data=True)) == [("a", "b", {}), ("b", "c", {})]
    assert data.truth == [{"a", "b"}, {"c"}]
    assert "Girvan" in data.citation


def test_a_download_with_the_wrong_hash_is_not_kept(server, tmp_path):
    server[0].write_text(GML.replace("value 2", "value 1"))
    with pytest.raises(cv.InputError, match="SHA256"):
        cv.datasets.load("football")
    assert not list((tmp_path / "cache").iterdir())


def test_a_failed_download_gives_advice_that_works(server, tmp_path):
    server[0].unlink()
    with pytest.raises(cv.InputError, match="NX_COMMVAL_DATA") as failure:
        cv.datasets.load("football")
    assert str(tmp_path / "cache" / "football.gml") in str(failure.value)
    (tmp_path / "cache" / "football.gml").write_text(GML)
    assert len(cv.datasets.load("football").graph) == 3


def test_no_network(server, monkeypatch):
    import requests

    def unreachable(*args, **kwargs):
        raise requests.ConnectionError("no route")

    monkeypatch.setattr(requests, "get", unreachable)
    with pytest.raises(cv.InputError, match="put football.gml in a folder.*no route"):
        cv.datasets.load("football")


def test_a_folder_is_only_read(server, tmp_path, monkeypatch):
    monkeypatch.setenv("NX_COMMVAL_DATA", str(tmp_path))
    with pytest.raises(cv.InputError, match="football.gml is missing"):
        cv.datasets.load("football")
    (tmp_path / "football.gml").write_text("mine")
    with pytest.raises(cv.InputError, match="not the expected file"):
        cv.datasets.load("football")
    assert (tmp_path / "football.gml").read_text() == "mine"
    shutil.copy(server[0], tmp_path)
    assert len(cv.datasets.load("football").graph) == 3
    assert not server[1]


def test_unknown_name():
    with pytest.raises(cv.InputError, match="'polbooks'"):
        cv.datasets.load("dolphins")


@needs_shared
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("strike", (24, 38, 38, 3)),
        ("polbooks", (105, 441, 441, 3)),
        ("karate", (34, 78, 231, 2)),
        ("football", (115, 613, 613, 12)),
    ],
)
def test_real_graphs(name, expected, monkeypatch):
    monkeypatch.setenv("NX_COMMVAL_DATA", str(SHARED / "data" / "classic"))
    data = cv.datasets.load(name)
    assert (len(data.graph), data.graph.size(), data.graph.size("weight"), len(data.truth)) == expected
    assert cv.modularity(data.graph, "community") == pytest.approx(
        nx.community.modularity(data.graph, data.truth)
    )


def edges_between(data):
    label = nx.get_node_attributes(data.graph, "community")
    return [(u, v) for u, v in data.graph.edges if label[u] != label[v]]


@pytest.mark.parametrize("mixing", [0.1, 0.4])
def test_lfr_meets_the_papers_settings_for_every_seed(mixing):
    for seed in range(60):
        data = cv.datasets.lfr(mixing=mixing, seed=seed)
        degrees, between = dict(data.graph.degree), edges_between(data)
        assert nx.community.is_partition(data.graph, data.truth)
        assert not nx.number_of_selfloops(data.graph)
        assert 1 <= min(degrees.values()) <= max(degrees.values()) <= 50
        assert sum(degrees.values()) == pytest.approx(500, abs=10)
        assert all(5 <= len(community) <= 50 for community in data.truth)
        assert len(between) == pytest.approx(mixing * data.graph.size(), abs=2)
        assert all(abs(outside - mixing * degrees[node]) < 2 for node, outside in nx.Graph(between).degree)


def test_lfr_follows_its_power_laws():
    data = cv.datasets.lfr(6000, mean_degree=8, mixing=0.3, max_degree=60, min_size=10, max_size=80, seed=0)
    degrees, sizes = np.array([d for _, d in data.graph.degree]), np.array(list(map(len, data.truth)))
    # From one doubling to the next, the exponent 2 halves the count and the exponent 1 keeps it.
    by_degree, by_size = np.histogram(degrees, [10, 20, 40])[0], np.histogram(sizes, [10, 20, 40, 80])[0]
    assert by_degree[0] / by_degree[1] == pytest.approx(2, rel=0.15)
    assert by_size[0] / by_size[2] == pytest.approx(1, rel=0.4)


@pytest.mark.parametrize("mixing", [0.1, 0.8])
def test_lfr_at_its_customary_size(mixing):
    data = cv.datasets.lfr(1000, mixing=mixing, mean_degree=20, min_size=10, seed=0)
    assert len(edges_between(data)) == pytest.approx(mixing * data.graph.size(), abs=2)


@pytest.mark.parametrize("mixing", [0, 1])
def test_lfr_at_the_ends_of_the_mixing(mixing):
    for seed in range(5):
        data = cv.datasets.lfr(mixing=mixing, seed=seed)
        assert len(edges_between(data)) == mixing * data.graph.size()


def test_girvan_newman():
    graphs = [cv.datasets.girvan_newman(seed=seed) for seed in range(10)]
    assert list(map(len, graphs[0].truth)) == [32] * 4
    assert np.mean([data.graph.size() for data in graphs]) / 64 == pytest.approx(16, abs=0.4)
    assert np.mean([len(edges_between(data)) for data in graphs]) / 64 == pytest.approx(4, abs=0.3)


@pytest.mark.parametrize("generator", [cv.datasets.lfr, cv.datasets.girvan_newman])
def test_generators_are_seeded(generator):
    first, again, other = (list(generator(seed=seed).graph.edges) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("generator", "options", "message"),
    [
        (cv.datasets.lfr, {"mixing": 1.5}, "mixing="),
        (cv.datasets.lfr, {"n": 40}, "max_degree"),
        (cv.datasets.lfr, {"mean_degree": 1.5}, "at least"),
        (cv.datasets.lfr, {"max_size": 6, "mean_degree": 30}, "too small"),
        (cv.datasets.girvan_newman, {"mean_degree": 60}, "too few pairs"),
    ],
)
def test_impossible_settings(generator, options, message):
    with pytest.raises(cv.InputError, match=message):
        generator(**options, seed=0)
