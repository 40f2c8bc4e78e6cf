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
    G = nx.planted_partition_graph(2, 100, 0.2, 0.002, seed=0)
    G = nx.relabel_nodes(G, dict(enumerate(NAMES)))
    # The nodes with odd names are all misplaced, so that they are listed.
    halves = {node: "$right^" if node in NAMES or node >= 100 else "<i>left" for node in G}
    candidates = {"<u>halves</u>": halves, "$odd^\x01": [0, 1] * 100, "one": [0] * 200}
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
    assert "decoded true,true,true,true,true,true<html" in page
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
    assert {"<i>left (92)", "$right^ (108)"} <= texts


def test_each_figure_is_that_of_a_public_call(tmp_path):
    G = nx.ring_of_cliques(5, 12)
    parts = {node: "abcde"[node // 12] for node in G} | {3: "c"} | dict.fromkeys(range(48, 53), "f")
    page, found = written(tmp_path, G, [parts]), cv.diagnose(G, parts)
    widths = cv.silhouette_samples(G, parts)
    assert rows_of(page, "worst")[0] == ["3", "c", "a", f"{found.nodes[3]:.3f}", f"{widths[3]:.3f}"]
    rows = {row[0]: row for row in rows_of(page, "weakest")}
    assert {name: row[-1] for name, row in rows.items()} == {
        "c": "Split it into its connected pieces.",
        "e": "Merge it with f.",
        "f": "Merge it with e.",
    }
    assert rows["e"][2:5] == [
        "7",
        found.communities["verdict"]["e"],
        f"{found.communities['robustness']['e']:.3f}",
    ]
    assert f"<dt>Robustness</dt><dd>{found.robustness:.2f}<" in page
    plots = [base64.b64decode(each).decode() for each in re.findall('base64,(.*?)"', page)]
    assert any(f"(mean {cv.silhouette(G, parts):.3f})" in plot for plot in plots)


def test_a_random_graph_gets_no_recommendation(tmp_path):
    page = written(tmp_path, nx.gnm_random_graph(100, 400, seed=0), None)
    assert "<h2>No communities to recommend</h2>" in page
    assert not re.search("Recommended|chosen</b>|Weakest", page)


def test_clear_communities_leave_no_doubt(tmp_path):
    page = written(tmp_path, nx.caveman_graph(3, 8), [np.arange(24) // 8])
    assert "No community of two or more nodes is doubtful" in page
    assert 'id="worst"' not in page


def test_a_directed_graph_with_dropped_nodes(tmp_path):
    G = nx.DiGraph(nx.ring_of_cliques(3, 8).edges)
    candidates = [{node: node // size for node in range(covered)} for size, covered in ((8, 23), (12, 22))]
    page = written(tmp_path, G, candidates, unassigned="drop")
    assert "Nodes with no community (2) are left out" in page
    assert "<dd>6 to 8</dd>" in page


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


def test_small_communities_of_a_solid_whole_are_not_dismissed(tmp_path):
    page = cv.report(nx.les_miserables_graph(), None, tmp_path / "page.html").read_text("utf-8")
    assert "too small to confirm alone" in page
