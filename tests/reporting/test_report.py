import base64
import html
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

import nx_commval as cv
from nx_commval.plots import drawing

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NAMES = [
    "<script>document.title='run'</script>",
    "<img src=x onerror=\"document.title='run'\">",
    "</td><h1>$x^$ {{ 7*7 }}",
    "東京 &amp;",
    "nul\x00\u202e",
    "$\\frac$",
    "_<b>",
    "plain",
]


def rows_of(page, table):
    body = re.search(rf'<table id="{table}">.*?<tbody>(.*?)</tbody>', page, re.S)[1]
    return [
        [html.unescape(re.sub("<[^>]*>", "", cell)) for cell in re.findall("<td.*?>(.*?)</td>", row)]
        for row in body.split("</tr>")[:-1]
    ]


def written(tmp_path, G, candidates, **options):
    return cv.report(G, candidates, tmp_path / "report.html", **options).read_text("utf-8")


@pytest.fixture(scope="module")
def marked_up(tmp_path_factory):
    G = nx.relabel_nodes(nx.barbell_graph(4, 0), dict(enumerate(NAMES)))
    G.add_edges_from(zip(NAMES[:4], NAMES[4:], strict=True))
    halves = {node: "<i>left" if place < 4 else "$right^" for place, node in enumerate(NAMES)}
    candidates = {"<u>halves</u>": halves, "$odd^\x01": [0, 1] * 4, "one": [0] * 8}
    path = tmp_path_factory.mktemp("report") / "report.html"
    return cv.report(G, candidates, path, truth=halves, title="</title><b>")


@pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium")
def test_chromium_shows_markup_as_text(marked_up, tmp_path):
    # A page of our own frames the report, to ask the browser whether it could decode each image.
    frame = tmp_path / "frame.html"
    frame.write_text(
        f'<iframe src="{marked_up.as_uri()}" onload="const page = this.contentDocument;'
        "document.body.textContent = 'decoded ' + [...page.images].map(image => image.naturalWidth > 0)"
        ' + page.documentElement.outerHTML"></iframe>'
    )
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update", "--allow-file-access-from-files"),
        f"--user-data-dir={tmp_path / 'profile'}",
        *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]
    done = subprocess.run([CHROMIUM, *flags, "--dump-dom", frame.as_uri()], capture_output=True, timeout=90)
    page = html.unescape(done.stdout.decode())
    assert "decoded true,true,true,true,true<html" in page
    assert "<title>Communities of &lt;/title&gt;&lt;b&gt;</title>" in page
    assert not re.search("<(script|u|i)>", page)
    assert page.count("<h1>") == 1
    assert "Recommended: &lt;u&gt;halves&lt;/u&gt;" in page
    shown = {*NAMES} - {"nul\x00\u202e"} | {r"nul\x00\u202e"}
    assert {row[0] for row in rows_of(page, "worst")} == shown
    assert [row[0] for row in rows_of(page, "candidates") if row[0].endswith("chosen")] == [
        "<u>halves</u> chosen"
    ]
    assert "Conductance<small>↓ lower" in page


def test_the_page_refers_to_nothing_and_its_plots_hold_names_as_text(marked_up):
    page = marked_up.read_text("utf-8")
    addresses = re.findall('(?:src|href)="(.*?)"', page)
    assert all(address.startswith("data:image/svg+xml;base64,") for address in addresses)
    texts = set(ElementTree.fromstring(base64.b64decode(addresses[0].partition(",")[2])).itertext())
    assert {"$\\frac$", "_<b>", "東京 &amp;", "<i>left (4)", "$right^ (4)"} <= texts


def test_a_misplaced_node_and_its_community_come_first(tmp_path):
    G = nx.ring_of_cliques(3, 6)
    parts = {node: "abc"[node // 6] for node in G} | {3: "c"}
    page = written(tmp_path, G, [parts])
    node, community, other, neighbours, inside, silhouette = rows_of(page, "worst")[0]
    assert (node, community, other, neighbours, inside) == ("3", "c", "a (100% of ties)", "5", "0.000")
    assert float(silhouette) < -0.5 < 0 < float(rows_of(page, "worst")[1][-1])
    members = {name: [node for node in G if parts[node] == name] for name in "abc"}
    expected = sorted(((nx.conductance(G, nodes), name) for name, nodes in members.items()), reverse=True)
    assert [(row[0], row[3]) for row in rows_of(page, "weakest")] == [
        (name, f"{c:.3f}") for c, name in expected
    ]


def test_separate_communities_have_no_misplaced_node(tmp_path):
    page = written(tmp_path, nx.caveman_graph(2, 3), [[0, 0, 0, 1, 1, 1]])
    assert "No node has a tie outside" in page


def test_a_directed_graph_with_dropped_nodes(tmp_path):
    G = nx.DiGraph(nx.ring_of_cliques(3, 4).edges)
    page = written(tmp_path, G, [{node: node // 4 for node in range(11)}], unassigned="drop")
    assert "Nodes with no community (1) are left out" in page
    assert sorted(row[2] for row in rows_of(page, "weakest")) == ["3", "4", "4"]


def test_a_large_graph_is_drawn_by_community(monkeypatch):
    monkeypatch.setattr(drawing, "MOST_NODES", 10)
    sizes = [3 + number % 9 for number in range(70)]
    G = nx.random_partition_graph(sizes, 0.9, 0.003, seed=0)
    ax = drawing.community_drawing(G, "block", ax=Figure().subplots())
    boxes = [path.get_extents() for path in ax.collections[1].get_paths()]
    radii, centres = (
        np.array([box.width / 2 for box in boxes]),
        np.array([box.min + box.width / 2 for box in boxes]),
    )
    assert radii**2 / radii[0] ** 2 == pytest.approx(np.sort(sizes)[::-1][:60] / max(sizes), rel=1e-4)
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2) - radii - radii[:, None]
    assert gaps[np.triu_indices(60, 1)].min() > 0


@pytest.mark.parametrize("most", [1, 100])
@pytest.mark.parametrize("G", [nx.empty_graph(2), nx.Graph([(0, 0), (1, 1)]), nx.path_graph(2)])
def test_drawing_takes_the_smallest_graphs(monkeypatch, G, most):
    monkeypatch.setattr(drawing, "MOST_NODES", most)
    ax = drawing.community_drawing(G, [0, 0], ax=Figure().subplots())
    assert np.isfinite(ax.axis()).all()


def test_faults_come_before_the_work(tmp_path, monkeypatch):
    (path := tmp_path / "edges.txt").write_text("a b\n")
    with pytest.raises(cv.InputError, match="never overwritten"):
        cv.report(None, None, path, inputs=[path])
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r"\[plot\]"):
        cv.report(None, None, tmp_path / "report.html")
