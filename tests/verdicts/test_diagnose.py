import random

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_commval as cv
from nx_commval.partition import Partition
from nx_commval.verdicts.min_cuts import min_cuts
from tests.benchmarks import calibration, graphs
from tests.benchmarks.solidity import shared_neighbours
from tests.shared import needs_shared

PLANTED = nx.to_scipy_sparse_array(nx.planted_partition_graph(4, 40, 0.4, 0.02, seed=0), range(160))
TRUTH = np.arange(160) // 40


def louvain(G):
    return nx.community.louvain_communities(G, seed=0)


def blob(n, dimensions):
    return nx.Graph(graphs.nearest_neighbours(n, clusters=1, dimensions=dimensions)[0])


def noise_correlations():
    matrix = np.corrcoef(np.random.default_rng(0).normal(size=(80, 30))).clip(0)
    return nx.Graph(np.triu(matrix, 1))


RANDOM = {
    "uniform": lambda: nx.gnm_random_graph(300, 1200, seed=1),
    "sparse": lambda: nx.gnm_random_graph(400, 400, seed=1),
    "preferential": lambda: nx.barabasi_albert_graph(300, 3, seed=1),
    "tree": lambda: nx.barabasi_albert_graph(300, 1, seed=1),
    "Chung-Lu, with loops": lambda: nx.expected_degree_graph(60 / np.arange(1, 301) ** 0.5, seed=1),
    "weighted": lambda: nx.Graph(graphs.with_real_weights(graphs.planted(300, mixing=1)[0])),
    "directed": lambda: nx.gnm_random_graph(200, 1500, seed=1, directed=True),
}
CONTINUOUS = {
    "grid": lambda: nx.grid_2d_graph(20, 20),
    "ring": lambda: nx.watts_strogatz_graph(300, 8, 0),
    "flat blob": lambda: blob(500, 2),
    "round blob": lambda: blob(500, 6),
    "correlations": noise_correlations,
}


@pytest.mark.parametrize("name", RANDOM)
def test_random_graphs_have_nothing(name):
    G = RANDOM[name]()
    found = cv.diagnose(G, louvain(G))
    assert found.verdict == cv.select(G, criteria=[]).verdict == "none"
    assert set(found.communities["verdict"]) == {"none"}


@pytest.mark.parametrize("name", CONTINUOUS)
def test_cuts_through_a_continuum_are_weak(name):
    G = CONTINUOUS[name]()
    assert cv.diagnose(G, louvain(G)).verdict == cv.select(G, criteria=[]).verdict == "weak"


@pytest.mark.parametrize("stretch", [1, 5])
def test_robust_cuts_through_one_blob_are_not_solid(stretch):
    clouds = np.random.default_rng(0).normal(size=(6, 200, 2)) * [stretch, 1]
    found = [cv.diagnose(G, louvain(G)) for G in map(shared_neighbours, clouds)]
    assert {each.verdict for each in found} == {"weak"}
    robust = [each for each in found if each.robustness > 0.8]
    assert len(robust) >= 2
    assert all("hardly thinner at its borders" in each.reason for each in robust)
    assert not any("solid" in set(each.communities["verdict"]) for each in found)


def test_gaps_that_chance_left_in_a_line_of_points_are_no_valleys():
    lines = [shared_neighbours(points) for points in np.random.default_rng(0).normal(size=(6, 100, 1))]
    found = [cv.diagnose(G, louvain(G)) for G in lines]
    assert min(each.robustness for each in found) > 0.8
    assert {each.verdict for each in found} == {"weak"}


def test_a_small_blob_in_which_all_are_neighbours_is_not_solid():
    clouds = np.random.default_rng(0).normal(size=(6, 40, 2))
    found = [cv.select(shared_neighbours(points), criteria=[]) for points in clouds]
    assert max(each.robustness for each in found) > 0.8
    assert "solid" not in {each.verdict for each in found}


@pytest.mark.parametrize("scale", [1, 1e-150, 1e150])
def test_blobs_that_touch_are_solid_even_with_stray_nodes(scale):
    rng, truth = np.random.default_rng(0), np.arange(450) // 150
    G = shared_neighbours(np.array([[0, 0], [5, 0], [2.5, 4.3]])[truth] + rng.normal(size=(450, 2)))
    assert nx.is_connected(G)
    labels = np.where(np.arange(450) % 50, truth, (truth + 1) % 3)
    found = cv.diagnose(nx.to_scipy_sparse_array(G) * scale, labels)
    assert (found.verdict, set(found.communities["verdict"])) == ("solid", {"solid"})


@needs_shared
@pytest.mark.parametrize("name", ["net-football", "table-pbmc", "points-s2"])
def test_known_groups_are_solid(name):
    adjacency = next(adjacency for each, adjacency, _ in graphs.labelled() if each == name)
    assert cv.diagnose(adjacency, cv.optimize(adjacency)).verdict == "solid"
    assert cv.select(adjacency, criteria=[]).verdict == "solid"


def test_planted_communities_are_solid_and_shuffled_ones_are_not():
    found = cv.diagnose(PLANTED, TRUTH)
    assert (found.verdict, set(found.communities["verdict"])) == ("solid", {"solid"})
    assert found.communities["merge_with"].tolist() == [None] * 4
    assert found.nodes.min() > 0.8
    assert "nats" in found.reason
    for labels in (np.random.default_rng(0).permutation(TRUTH), [0] * 160, np.arange(160)):
        assert cv.diagnose(PLANTED, labels).verdict == "none"


def test_weights_alone_can_make_communities():
    same = np.equal.outer(TRUTH[::4], TRUTH[::4])
    weights = np.triu(np.random.default_rng(0).random((40, 40)) + 3 * same, 1)
    found = cv.diagnose(weights + weights.T, TRUTH[::4])
    assert found.verdict == "solid"
    assert "random graphs" in found.reason


def test_of_a_clique_in_noise_only_the_clique_is_solid():
    G = nx.gnm_random_graph(400, 1600, seed=0)
    G.add_edges_from(nx.complete_graph(25).edges)
    for labels in (cv.optimize(G), pd.Series(np.arange(400) < 25)):
        table = cv.diagnose(G, labels).communities
        assert table.index[table["verdict"] == "solid"].tolist() == [labels[0]]


def test_a_small_clique_in_much_noise_is_found_at_its_own_scale():
    G = nx.gnm_random_graph(2000, 8000, seed=0)
    G.add_edges_from(nx.complete_graph(20).edges)
    found = cv.diagnose(G, np.where(np.arange(2000) < 20, "clique", "rest"))
    assert found.communities["verdict"].to_dict() == {"clique": "solid", "rest": "none"}
    assert "Use only the communities" in found.reason
    choice = cv.select(G, criteria=[])
    table = choice.diagnosis.communities
    assert table.index[table["verdict"] == "solid"].tolist() == choice.labels[:20].unique().tolist()
    assert (choice.verdict, choice.alternatives, choice.table["rank"][choice.best]) == ("weak", [], 1)


@pytest.mark.parametrize("seed", range(5))
def test_two_cliques_and_one_bridge_are_solid(seed):
    G = nx.barbell_graph(10, 0)
    assert cv.diagnose(G, np.arange(20) // 10, seed=seed).robustness == 1
    assert cv.select(G, criteria=[], seed=seed).verdict == "solid"


def test_the_label_of_isolated_nodes_changes_nothing():
    G = nx.Graph(PLANTED)
    G.add_nodes_from(range(160, 500))
    labels = np.minimum(np.arange(500) // 40, 4)
    found = cv.diagnose(G, labels)
    assert [found.verdict, *found.communities["verdict"]] == ["solid"] * 5 + ["none"]
    halves = np.where(labels < 4, labels // 2, np.arange(500))
    assert cv.select(G, {"lumped": labels, "halves": halves}, criteria=[]).best == "lumped"


@pytest.mark.parametrize("edges", [[(0, 1, 10_000)], [(node, node, 20) for node in range(160)]])
def test_a_few_heavy_edges_or_loops_hide_no_community(edges):
    G = nx.Graph(PLANTED)
    G.add_weighted_edges_from(edges)
    assert cv.diagnose(G, TRUTH).communities["pvalue"].max() < 1e-6
    assert cv.adjusted_rand(cv.select(G, criteria=[]).labels, TRUTH) > 0.9


def test_weights_of_any_range_are_judged():
    G = nx.ring_of_cliques(4, 10)
    nx.set_edge_attributes(G, 1e170, "weight")
    G.add_edge(0, 25, weight=1e-170)
    assert cv.diagnose(G, np.arange(40) // 10).communities["pvalue"].max() < 0.01


def test_a_fine_partition_of_a_random_signed_graph_is_no_better_than_chance():
    assert cv.select(calibration.signed(15), criteria=[]).verdict == "none"


def test_a_fragment_is_sent_to_its_host_but_not_the_host_to_the_fragment():
    labels = pd.Series([*["fragment"] * 7, *["host"] * 33, *["c"] * 40, *["d"] * 40, *["e"] * 40])
    table = cv.diagnose(PLANTED, labels).communities
    assert table["verdict"]["host"] != "solid"
    assert table["merge_with"].dropna().to_dict() == {"fragment": "host"}


def test_a_split_community_and_a_misplaced_node_are_found():
    labels = pd.Series([*["a"] * 20, *["b"] * 20, *["c"] * 40, *["d"] * 40, *["e"] * 39, "c"])
    found = cv.diagnose(PLANTED, labels)
    assert found.communities["merge_with"].to_dict() == {"a": "b", "b": "a", "c": None, "d": None, "e": None}
    assert (found.communities["verdict"] == "solid").tolist() == [False, False, True, True, True]
    assert found.nodes.idxmin() == 159
    assert found.nodes[159] < 0.1


def test_one_answer_whatever_holds_the_graph():
    G = nx.les_miserables_graph()
    parts = cv.optimize(G)
    expected = cv.diagnose(G, parts)
    for other, n_jobs in ((nx.Graph(list(G.edges(data=True))[::-1]), 2), (igraph.Graph.from_networkx(G), 1)):
        found = cv.diagnose(other, parts, n_jobs=n_jobs)
        assert found.reason == expected.reason
        pd.testing.assert_frame_equal(found.communities.sort_index(), expected.communities.sort_index())
        assert found.nodes.to_dict() == expected.nodes.to_dict()
    assert cv.diagnose(G, parts, seed=1).robustness != expected.robustness


@pytest.mark.parametrize("scale", [1e-150, 1e150])
def test_the_scale_of_weights_changes_nothing(scale):
    matrix = nx.to_scipy_sparse_array(nx.karate_club_graph(), dtype=float)
    labels = cv.optimize(matrix)
    pd.testing.assert_frame_equal(
        cv.diagnose(matrix * scale, labels).communities, cv.diagnose(matrix, labels).communities
    )


@pytest.mark.parametrize("seed", range(30))
def test_min_cuts_equal_igraph(seed):
    rng, pieces = random.Random(seed), []
    for _ in range(4):
        n, degree = 2 * rng.randint(3, 40), rng.randint(2, 5)
        halves = [nx.random_regular_graph(degree, n, rng) for _ in range(rng.randint(1, 2))]
        piece = nx.disjoint_union_all(halves)
        piece.add_edges_from((rng.randrange(n), rng.randrange(len(piece))) for _ in range(rng.randint(0, 7)))
        pieces.append(piece)
    pieces += [nx.empty_graph(1), nx.cycle_graph(120), nx.circular_ladder_graph(60)]
    G = nx.disjoint_union_all(pieces)
    G.add_edges_from((rng.randrange(10), rng.randrange(170, len(G))) for _ in range(3))
    labels = np.repeat(np.arange(len(pieces)), list(map(len, pieces)))
    inner = [igraph.Graph.from_networkx(G.subgraph(np.flatnonzero(labels == each))) for each in set(labels)]
    expected = [min(each.simplify().edge_connectivity(), len(str(each.vcount()))) for each in inner]
    assert min_cuts(cv.prepare(G), Partition.from_codes(labels)).tolist() == expected


def test_the_smallest_graphs_and_bad_input():
    for G in (nx.path_graph(2), nx.Graph([(0, 0), (1, 1)]), nx.DiGraph([(0, 1)])):
        assert cv.diagnose(G, [0, 1]).verdict == "none"
    with pytest.raises(cv.UndefinedScoreError, match="no edge"):
        cv.diagnose(nx.empty_graph(3), [0, 0, 1])
    with pytest.raises(cv.InputError, match="seed="):
        cv.diagnose(PLANTED, TRUTH, seed=-1)


def test_reprs_keep_text_as_text():
    found = cv.diagnose(PLANTED, np.array(["<b>", "&", "c", "d"])[TRUTH])
    assert "&lt;b&gt;" in found._repr_html_()
    assert repr(found).startswith("Diagnosis: solid\nSolid: ")


@pytest.mark.parametrize("seed", range(6))
def test_correlations_of_noise_are_told_from_those_of_modules(seed):
    rng = np.random.default_rng(seed)
    noise = pd.DataFrame(rng.normal(size=(20, 20)))
    assert cv.select(cv.prepare(noise.corr(), signed=True), criteria=[]).verdict == "none"
    modules = pd.DataFrame(rng.normal(size=(40, 3)).repeat(8, axis=1) + rng.normal(size=(40, 24)))
    modules["constant"] = 1.0
    graph = cv.prepare(modules.corr().fillna(0), signed=True)
    assert cv.diagnose(graph, np.arange(25) // 8).verdict == "solid"


def test_one_blob_sends_nobody_to_a_finer_scale():
    points = np.random.default_rng(0).normal(size=(600, 10))
    near = np.argsort(np.square(points[:, None] - points).sum(axis=2), axis=1)[:, 1:16]
    G = nx.from_dict_of_lists(dict(enumerate(near.tolist())))
    choice = cv.select(G, [dict(enumerate(points[:, axis] > 0)) for axis in range(3)], criteria=[])
    assert (choice.verdict, choice.beyond) == ("weak", None)
