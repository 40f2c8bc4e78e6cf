import csv
import io
import logging
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import nx_commval as cv

THIRDS = [node % 3 for node in range(34)]


def clubs_of(G):
    return [club for _, club in G.nodes("club")]


def test_score_gives_the_values_of_peers(records, karate):
    _, thirds = records("score", "edges.txt", "clubs.csv", "thirds.csv", "--truth", "clubs.csv")
    assert (thirds["partition"], thirds["communities"]) == ("thirds.csv", 3)
    assert thirds["Q"] == pytest.approx(nx.community.modularity(karate, [range(i, 34, 3) for i in range(3)]))
    assert thirds["ari"] == pytest.approx(adjusted_rand_score(clubs_of(karate), THIRDS))


def test_score_takes_an_attribute_a_proximity_and_no_weights(records, karate):
    (row,) = records(
        "score", "karate.gml", "club", "-c", "PB", "-c", "Q", "--proximity", "SP", "--unweighted"
    )
    expected = [cv.score(karate, "club", label, weight=None) for label in ("PB SP", "Q")]
    assert list(row.values())[2:] == pytest.approx(expected)


def test_columns_of_one_file_are_partitions(records):
    Path("both.csv").write_text("node,a,b\n" + "".join(f"{n},{n % 2},{n % 5}\n" for n in range(34)))
    assert [row["communities"] for row in records("score", "edges.txt", "both.csv::a", "both.csv::b")] == [
        2,
        5,
    ]


def test_undefined_is_null_or_empty_and_the_reason_is_on_stderr(run, records):
    Path("one.csv").write_text("node,cluster\n" + "".join(f"{n},0\n" for n in range(34)))
    arguments = "score", "edges.txt", "one.csv", "-c", "Conductance"
    assert records(*arguments) == [{"partition": "one.csv", "communities": 1, "Conductance": None}]
    result = run(*arguments, "-f", "csv")
    assert list(csv.reader(io.StringIO(result.stdout)))[1] == ["one.csv", "1", ""]
    assert "34 nodes, 78 weighted" in result.stderr
    assert "one.csv: no value for Conductance" in result.stderr
    assert not run(*arguments, "--quiet").stderr


def test_estimate(records):
    arguments = "--estimate", "ZIndex SP", "--samples", "30", "--seed", "4"
    (row,) = records("score", "karate.gml", "club", *arguments)
    expected = cv.estimate(cv.read_graph("karate.gml"), "club", "ZIndex SP", samples=30, seed=4)
    assert (row["ZIndex SP estimate"], row["ZIndex SP SE"]) == pytest.approx(expected[:2])


def test_compare(records, karate):
    ari = pytest.approx(adjusted_rand_score(clubs_of(karate), THIRDS))
    assert records("compare", "clubs.csv", "thirds.csv", "-i", "ari") == [
        {"partition": "thirds.csv", "ari": ari}
    ]
    assert records("compare", "clubs.csv", "thirds.csv", "--pairwise")[1]["clubs.csv"] == ari
    (every,) = records("compare", "club", "thirds.csv", "--graph", "karate.gml", "--all")
    assert every["ari"] == ari
    assert "jaccard" in every
    (weighted,) = records("compare", "club", "thirds.csv", "--graph", "karate.gml", "--node-weight", "degree")
    assert weighted["ari"] == pytest.approx(
        cv.adjusted_rand("club", THIRDS, graph=karate, node_weight="degree")
    )


def test_compare_takes_overlap(records):
    Path("cover.txt").write_text("a b c\nc d e\n")
    assert (
        records("compare", "cover.txt", "./cover.txt", "--partition-format", "communities")[0]["omega"] == 1
    )


def test_select_sweeps_and_writes_its_choice(records):
    rows = records("select", "edges.txt", "--resolutions", "6", "-o", "chosen.csv", "--truth", "clubs.csv")
    (chosen,) = (row for row in rows if row["chosen"])
    assert (len(rows), chosen["rank"], chosen["seed"]) == (6, 1, 0)
    (again,) = records("score", "edges.txt", "chosen.csv", "--truth", "clubs.csv")
    assert (again["Q"], again["ari"]) == pytest.approx((chosen["Q"], chosen["ari"]))


def test_select_among_files_says_why(run):
    text = run("select", "edges.txt", "thirds.csv", "clubs.csv", "--by", "Conductance").stdout
    assert [line.split()[0] for line in text.splitlines() if "<- chosen" in line] == ["clubs.csv"]
    assert "has the best Conductance" in text


def test_score_writes_a_report(run):
    run("score", "edges.txt", "thirds.csv", "clubs.csv", "-c", "CIndex SP", "--report", "out.html")
    page = Path("out.html").read_text("utf-8")
    assert "Recommended: clubs.csv" in page
    assert "CIndex SP" in page


def test_study_of_own_graph(records):
    rows = records(
        "study", "karate.gml", "club", "-c", "Dunn00 SP", "-c", "Q", "--samples", "20", "--out", "out"
    )
    expected = cv.study.rank_criteria(
        (cv.read_graph("karate.gml"), "club"), ["Dunn00 SP", "Q"], samples=20, seed=0
    )
    assert {row["criterion"]: row["mean"] for row in rows} == pytest.approx(
        expected["mean"].dropna().to_dict()
    )
    assert len(pd.read_csv("out/study-scores.csv")) == 20
    assert Path("out/study-ranking.png").read_bytes().startswith(b"\x89PNG")


def test_study_of_the_paper(run):
    small = "--seeds", "1", "--family", "LFR 0.4", "--graphs", "1", "--samples", "10", "-c", "Q"
    assert "paper" in run("study", *small, "--out", "out").stdout
    assert pd.read_csv("out/study-ranking.csv")["criterion"].tolist() == ["Q"]
    assert len(list(Path("out").glob("*.png"))) == 4


def test_list(run, records):
    better = {row["name"]: row["better"] for row in records("list")}
    assert (better["Q"], better["vi"], better["SP"]) == ("higher", "lower", None)
    assert [row["name"] for row in records("list", "labels")] == cv.catalogue()
    assert "ZIndex PROXIMITY" in run("list").stdout


def test_demo(run, records, karate):
    assert records("demo")[0]["Q"] == pytest.approx(cv.modularity(karate, "club"))
    lines = run("demo").stdout.splitlines()
    assert len(lines) <= 20
    assert max(map(len, lines)) <= 100


def test_names_stay_text(run, monkeypatch):
    # pytest-xdist cannot send a captured log that holds a lone surrogate.
    monkeypatch.setattr(logging.getLogger("nx_commval"), "propagate", False)
    name = "=1+1\x1b[2J\udcff.csv"
    try:
        Path(name).write_text(Path("clubs.csv").read_text())
    except OSError, UnicodeError:
        pytest.skip("this file system takes no such name")
    result = run("score", "edges.txt", name, "-c", "Q", "-f", "csv")
    assert result.stdout.splitlines()[1].startswith("\"'=1+1")
    assert run("score", "edges.txt", name, "-c", "Q").output.count(r"=1+1\x1b[2J\udcff.csv") == 2


PLUGIN = """
import nx_commval as cv

@cv.register_criterion("Largest", higher_is_better=False, uses_proximity=False)
def largest(graph, partition, proximity):
    return partition.sizes.max()

@cv.register_criterion("Broken", uses_proximity=False)
def broken(graph, partition, proximity):
    return 1 / 0
"""


@pytest.mark.usefixtures("scratch_registry")
def test_plugins(run, records):
    Path("mine.py").write_text(PLUGIN)
    assert (
        records("score", "edges.txt", "thirds.csv", "--plugin", "mine.py", "-c", "Largest")[0]["Largest"]
        == 12
    )
    assert "Largest" in run("list", "criteria").stdout


@pytest.mark.usefixtures("scratch_registry")
@pytest.mark.parametrize(
    ("script", "said"), [(PLUGIN, "line 10: ZeroDivision"), ("\ndef", "line 2: SyntaxError")]
)
def test_a_plugin_s_fault_names_its_line(run, script, said):
    Path("mine.py").write_text(script)
    assert (
        said in run("score", "edges.txt", "clubs.csv", "--plugin", "mine.py", "-c", "Broken", status=1).stderr
    )


def test_a_level_of_a_tree_after_two_colons(run, records):
    lines = (f'{n % 2 + 1}:{n % 4 // 2 + 1}:{n // 4 + 1} 0.03 "{n}" {n}\n' for n in range(34))
    Path("net.tree").write_text("# path flow name node_id\n" + "".join(lines))
    rows = records("score", "edges.txt", "net.tree::1", "net.tree::2", "-c", "Q")
    assert [row["communities"] for row in rows] == [2, 4]
    assert "must be a level" in run("score", "edges.txt", "net.tree::top", status=1).stderr


def test_optimize_prints_or_writes_a_partition(run, records, karate):
    found = {int(row["node"]): row["community"] for row in records("optimize", "edges.txt")}
    assert cv.modularity(karate, found) == pytest.approx(0.444904, abs=1e-6)
    label = "CPM(resolution=0.3)"
    before, after = records("optimize", "edges.txt", "--start", "thirds.csv", "-c", label, "-o", "better.csv")
    assert after[label] == pytest.approx(
        cv.score(karate, cv.read_partition("better.csv", graph=karate), label)
    )
    assert after[label] > before[label]
    assert (
        "never overwritten"
        in run("optimize", "edges.txt", "--start", "thirds.csv", "-o", "thirds.csv", status=1).stderr
    )
    assert "these can: " in run("optimize", "edges.txt", "-c", "Coverage", status=1).stderr


def test_a_tree_stands_for_all_its_levels_where_many_partitions_are_taken(records):
    lines = (f'{n // 17 + 1}:{n % 17 // 9 + 1}:{n + 1} 0.03 "{n}" {n}\n' for n in range(34))
    Path("net.tree").write_text("# path flow name node_id\n" + "".join(lines))
    levels = ["net.tree level 1", "net.tree level 2"]
    for command in (
        ["score", "edges.txt"],
        ["select", "edges.txt"],
        ["compare", "clubs.csv"],
        ["compare", "--pairwise"],
    ):
        assert [row["partition"] for row in records(*command, "net.tree")] == levels
    assert [row["communities"] for row in records("score", "edges.txt", "net.tree", "--level", "2")] == [4]
    rows = records("score", "edges.txt", "net.tree", "--truth", "net.tree")
    assert [row["ari"] == 1 for row in rows] == [True, False]


def test_diagnose_gives_what_the_library_does(run, records):
    G = cv.read_graph("edges.txt")
    found = cv.diagnose(G, cv.read_partition("clubs.csv", graph=G))
    assert run("diagnose", "edges.txt", "clubs.csv").stdout.startswith(found.reason[:40])
    rows = records("diagnose", "edges.txt", "clubs.csv")
    assert [row["robustness"] for row in rows] == found.communities["robustness"].tolist()
    assert {row["overall_verdict"] for row in rows} == {found.verdict}
    rows = records("diagnose", "edges.txt", "clubs.csv", "--nodes")
    assert {row["node"]: row["sureness"] for row in rows} == found.nodes.to_dict()
