import tracemalloc

import igraph as ig
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

import nx_commval as cv
from tests.shared import SHARED, needs_shared

KARATE = nx.karate_club_graph()
Z = linkage(np.random.default_rng(0).normal(size=(34, 2)), "average")
#: The second level divides only the first community, and numbers its own from 0.
ROWS = [(0, 0, "abcd"), (0, 1, "ef"), (1, 0, "ab"), (1, 1, "cd")]
BY_COMMUNITY = pd.DataFrame([(*row[:2], [*row[2]]) for row in ROWS], columns=["level", "cluster", "members"])
BY_NODE = BY_COMMUNITY.explode("members", ignore_index=True).rename(columns={"members": "node"})
PATH = nx.path_graph("abcdef")


def same(u, v):
    return cv.contingency(u, v).identical


@pytest.mark.parametrize("method", ["walktrap", "fastgreedy", "edge_betweenness"])
def test_a_dendrogram_has_igraphs_levels_also_on_several_components(method):
    G = ig.Graph.Famous("Zachary") + ig.Graph.Ring(5) + ig.Graph(2)
    G.vs["name"] = [f"v{40 - vertex}" for vertex in range(41)]
    dendrogram = getattr(G, f"community_{method}")()
    table = cv.evaluate(nx.relabel_nodes(G.to_networkx(), dict(enumerate(G.vs["name"]))), dendrogram, "Q")
    assert table.index.tolist() == table["communities"].tolist() == list(range(4, 42))
    assert table["Q"].tolist() == pytest.approx([dendrogram.as_clustering(k).modularity for k in table.index])


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 30), min_size=2, max_size=25), st.sampled_from(["single", "average", "ward"]))
def test_a_linkage_has_the_levels_of_its_heights(points, method):
    merges = linkage(np.array(points, float)[:, None], method)
    found = cv.levels(merges)
    flat = {len(set(labels)): labels for labels in (fcluster(merges, at, "distance") for at in merges[:, 2])}
    assert set(found) == {*flat, len(points)}
    assert all(same(found[k], labels) for k, labels in flat.items())


def test_every_call_that_takes_many_takes_a_hierarchy():
    cuts = {k: fcluster(Z, k, "maxclust") for k in range(1, 35)}
    for hierarchy in (Z, Z.tolist(), list(map(tuple, Z)), pd.DataFrame(Z), cv.levels(Z, nodes=KARATE)):
        pd.testing.assert_frame_equal(cv.evaluate(KARATE, hierarchy, "Q"), cv.evaluate(KARATE, cuts, "Q"))
    pd.testing.assert_frame_equal(cv.pairwise(Z), cv.pairwise(cuts))
    assert list(cv.track(Z).labels) == list(cuts)
    assert cv.central_partition(Z) == cv.central_partition(cuts)
    assert cv.diverse_subset(Z, 3) == cv.diverse_subset(cuts, 3)
    assert cv.consensus(KARATE, Z).partition.equals(cv.consensus(KARATE, cuts).partition)


def test_a_hierarchy_beside_other_partitions():
    table = cv.evaluate(KARATE, {"clubs": "club", "tree": Z, ("tree", "again"): Z}, "Q")
    assert table.index[[0, 1, 2, -1]].tolist() == ["clubs", ("tree", 1), ("tree", 2), ("tree", "again", 34)]
    assert cv.evaluate(KARATE, [Z, Z], "Q").loc[(1, 5), "communities"] == 5
    with pytest.raises(cv.InputError, match="rename one"):
        cv.evaluate(KARATE, {"tree": Z, ("tree", 2): "club"})


def test_many_levels_are_thinned_in_linear_memory():
    n = 5000
    chain = np.c_[np.r_[0, n + np.arange(n - 2)], np.arange(1, n), np.arange(1.0, n), np.arange(2, n + 1)]
    cv.levels(Z)[2]  # Imports are no part of it.
    tracemalloc.start()
    found = dict(cv.levels(chain))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 24 <= len(found) <= 40
    assert {1, 2, 3, 4, n} <= set(found)
    assert peak < 600 * n
    assert len(set(cv.levels(chain)[1234])) == 1234


@pytest.mark.parametrize("by", [None, "Q", "MapEquation"])
def test_select_refines_its_level_to_the_best_of_all(by):
    G = ig.Graph.from_networkx(nx.planted_partition_graph(41, 6, 0.95, 0.004, seed=0))
    dendrogram = G.community_walktrap()
    every_level = {k: dendrogram.as_clustering(k) for k in range(len(G.components()), 80)}
    best = cv.select(G, every_level, by=by, criteria=[]).best
    choice = cv.select(G, {"rival": iter([0, 1] * 123), "tree": dendrogram}, by=by, criteria=[])
    assert best not in list(cv.levels(dendrogram))
    assert choice.best == ("tree", best)
    assert {("tree", best - 1), ("tree", best + 1)} <= set(choice.candidates)
    assert len(choice.candidates) < 60


def test_a_linkage_against_rows_of_labels():
    square, both = nx.cycle_graph(4), np.array([[0, 1, 1, 2], [2, 3, 1, 2], [4, 5, 2, 4]], float)
    for call in (lambda: cv.evaluate(square, both), lambda: cv.pairwise(both)):
        with pytest.raises(cv.InputError, match=r"ambiguous.*levels\(Z\).*dict\(enumerate\(rows\)\)"):
            call()
    assert cv.evaluate(square, cv.levels(both), "Q")["communities"].tolist() == [1, 2, 4]
    assert cv.evaluate(square, dict(enumerate(both)), "Q")["communities"].tolist() == [3, 3, 3]
    assert cv.evaluate(square, both.astype(int), "Q")["communities"].tolist() == [3, 3, 3]
    assert cv.evaluate(square, both[:2], "Q")["communities"].tolist() == [3, 3]
    assert cv.evaluate(square, np.array([[0.0, 1, 1, 2]]), "Q")["communities"].tolist() == [3]
    assert cv.evaluate(square, np.add(both, (0, 0, 0.5, 0)), "Q")["communities"].tolist() == [1, 2, 4]


def test_a_linkage_names_no_nodes():
    shuffled = nx.relabel_nodes(KARATE, {0: 33, 33: 0})
    with pytest.raises(
        cv.InputError, match=r"ambiguous.*levels\(Z, nodes=G.nodes\).*levels\(Z, nodes=range\(34\)\)"
    ):
        cv.evaluate(shuffled, Z)
    assert cv.evaluate(shuffled, cv.levels(Z, nodes=shuffled.nodes), "Q").equals(cv.evaluate(KARATE, Z, "Q"))
    with pytest.raises(cv.InputError, match="34 labels, but the graph has 6"):
        cv.evaluate(PATH, Z)
    with pytest.raises(cv.InputError, match="as many different nodes"):
        cv.levels(Z, nodes="abc")


@pytest.mark.parametrize(
    "G", [KARATE, nx.disjoint_union(nx.path_graph(5), nx.cycle_graph(4)), nx.empty_graph(3)]
)
def test_the_generators_of_networkx_keep_their_positions(G):
    for levels in (nx.community.girvan_newman, lambda G: nx.community.louvain_partitions(G, seed=0)):
        found, expected = cv.levels(levels(G)), list(levels(G))
        assert list(found) == list(range(len(expected)))
        assert all(map(same, found.values(), expected, strict=True))


def test_a_generator_of_runs_is_not_thinned():
    assert len(cv.evaluate(KARATE, (np.arange(34) % 3 for _ in range(50)), "Q")) == 50


@pytest.mark.parametrize(
    "table",
    [
        BY_COMMUNITY,
        BY_COMMUNITY.drop(columns="cluster"),
        BY_NODE,
        BY_NODE.set_index(["level", "node"]),
        BY_NODE.rename(columns={"node": "who"}),
        BY_NODE.rename(columns={"cluster": "found"}).set_index("node"),
        BY_NODE.assign(level=1 - BY_NODE["level"]),
        pd.concat([BY_NODE, pd.DataFrame({"level": 1, "cluster": [-1, None], "node": [*"ef"]})]),
    ],
)
def test_nodes_that_a_level_leaves_out_keep_their_parent(table):
    coarse, fine = sorted(cv.levels(table).values(), key=pd.Series.nunique)
    assert same(coarse, [set("abcd"), set("ef")])
    assert same(fine, [set("ab"), set("cd"), set("ef")])
    assert sorted(cv.evaluate(PATH, table, "Q")["communities"]) == [2, 3]


def test_a_partition_that_is_called_level():
    wide = pd.DataFrame({"node": [*"abcdef"], "level": [0, 0, 0, 1, 1, 1], "cluster": [0, 0, 1, 1, 2, 2]})
    for table in (wide, wide.set_index("node")):
        assert cv.evaluate(PATH, table, "Q")["communities"].to_dict() == {"level": 2, "cluster": 3}


@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda: Z, "levels(Z)[k]"),
        (lambda: cv.levels(Z), "hierarchy[2]"),
        (lambda: nx.community.girvan_newman(KARATE), "next(generator)"),
        (lambda: nx.community.louvain_partitions(KARATE, seed=0), "next(generator)"),
        (
            lambda: pd.DataFrame({"node": [*KARATE] * 2, "level": np.repeat([1, 2], 34), "group": 0}),
            "levels(frame)[1]",
        ),
        (lambda: ig.Graph.from_networkx(KARATE).community_fastgreedy(), "dendrogram.as_clustering()"),
    ],
)
def test_where_one_partition_is_needed_the_advice_works(make, advice):
    calls = cv.modularity, cv.community_table, lambda G, parts: cv.omega(parts, "club", graph=G)
    for call in (*calls, lambda G, parts: cv.track([parts, "club"], graph=G)):
        with pytest.raises(cv.InputError) as error:
            call(KARATE, make())
        assert advice in str(error.value)
    names = dict.fromkeys(["Z", "hierarchy", "generator", "frame", "dendrogram"], make()) | {
        "levels": cv.levels,
        "k": 2,
    }
    assert -1 < cv.modularity(KARATE, eval(advice, names)) < 1


def test_every_level_of_an_infomap_result_and_of_its_file(tmp_path):
    infomap = pytest.importorskip("infomap")
    chance = [[0.6 if i == j else 0.04 if i // 4 == j // 4 else 0.001 for j in range(16)] for i in range(16)]
    G = nx.relabel_nodes(nx.stochastic_block_model([12] * 16, chance, seed=0), "n{}".format)
    finder = infomap.Infomap(silent=True, seed=1)
    finder.add_networkx_graph(G)
    finder.run()
    finder.write_tree(str(tmp_path / "run.tree"))
    from_file = cv.evaluate(G, cv.read_partition(tmp_path / "run.tree", graph=G, level="all"), "Q")
    assert from_file.index.tolist() == [1, 2]
    assert from_file.loc[2, "communities"] == 16
    pd.testing.assert_frame_equal(cv.evaluate(G, finder, "Q"), from_file)
    assert cv.modularity(G, cv.levels(finder)[2]) == from_file.loc[2, "Q"]


def test_every_level_of_a_tables_file(tmp_path):
    BY_NODE.to_csv(tmp_path / "nodes.csv", index=False)
    BY_COMMUNITY.to_parquet(tmp_path / "communities.parquet")
    for name in ("nodes.csv", "communities.parquet"):
        for graph in (None, PATH):
            found = cv.read_partition(tmp_path / name, level="all", graph=graph)
            assert found[1].to_dict() == dict(
                zip("abcdef", [0, 0, 1, 1, "1 of level 0", "1 of level 0"], strict=True)
            )
    BY_NODE.query("level == 0").drop(columns="level").to_csv(tmp_path / "flat.csv", index=False)
    assert list(cv.read_partition(tmp_path / "flat.csv", level="all")) == [1]


@needs_shared
def test_graphrag():
    path = SHARED / "data" / "formats" / "graphrag" / "communities.parquet"
    from_file, from_frame = cv.read_partition(path, level="all"), cv.levels(pd.read_parquet(path))
    assert [(len(each), each.nunique()) for each in from_file.values()] == [(39, 7), (39, 9)]
    assert all(map(same, from_file.values(), from_frame.values(), strict=True))
