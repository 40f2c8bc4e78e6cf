import pickle
import random

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

import nx_commval as cv
from nx_commval.errors import InputError, UndefinedScoreError

RING = nx.ring_of_cliques(6, 5)


def blocks(size, graph=RING):
    return {node: node // size for node in graph}


def karate_candidates(G):
    found = {f"r{r}": nx.community.louvain_communities(G, resolution=r, seed=1) for r in (0.3, 0.6, 1, 2, 4)}
    return found | {"random": [set(range(start, 34, 3)) for start in range(3)]}


def plain_stability(G, candidates, runs):
    """As the manual states it, on a fine grid, with NetworkX and scikit-learn."""
    step, found = (
        1000,
        [[set(each) for each in labels.groupby(labels).groups.values()] for labels in runs.values()],
    )
    grid = 3.0 ** (np.arange(-8 * step, 6 * step) / step)
    at_0, at_1 = (np.array([nx.community.modularity(G, c, resolution=r) for c in found]) for r in (0, 1))
    scores = at_0[:, None] + (at_1 - at_0)[:, None] * grid
    labels = [[next(i for i, part in enumerate(c) if node in part) for node in G] for c in candidates]
    ari = np.array([[adjusted_rand_score(u, v) for v in runs.values()] for u in labels]).clip(0)
    has_leader = (scores.max(axis=0) > np.maximum(1 - grid, 0) + 1e-12) & (grid <= max(runs).resolution)
    along = ari[:, scores.argmax(axis=0)] * has_leader
    return [np.convolve(row, np.ones(step) / step, "valid").max() for row in along]


@pytest.mark.parametrize("kind", ["weighted", "directed", "loops"])
def test_stability_matches_a_plain_reference(kind):
    G = nx.karate_club_graph()
    candidates = karate_candidates(G)
    if kind == "directed":
        G = nx.DiGraph(G.edges(data=True))
    if kind == "loops":
        G.add_weighted_edges_from([(0, 0, 9), (20, 20, 4)])
    choice = cv.select(G, candidates)
    table = choice.table.loc[list(candidates)]
    expected = plain_stability(G, list(candidates.values()), cv.sweep(G))
    assert table["stability"].tolist() == pytest.approx(expected, abs=2e-3)
    assert table["Q"].tolist() == pytest.approx([nx.community.modularity(G, c) for c in candidates.values()])
    assert table["merit"][choice.best] == table["merit"].max()
    assert choice.partition == candidates[choice.best]


def test_merit_does_not_depend_on_rivals():
    G = nx.karate_club_graph()
    candidates = karate_candidates(G)
    together = cv.select(G, candidates).table
    for key in ("r0.3", "r4"):
        alone = cv.select(G, {key: candidates[key]}).table
        for column in ("stability", "merit"):
            assert alone[column][key] == pytest.approx(together[column][key], rel=1e-12)


def test_the_default_candidates_are_the_sweep():
    choice, runs = cv.select(RING, seed=3), cv.sweep(RING, seed=3)
    pd.testing.assert_frame_equal(choice.table, cv.select(RING, runs, seed=3).table)
    assert choice.labels.equals(runs[choice.best].astype(choice.labels.dtype))


def test_the_verdict_is_that_of_diagnose():
    G = nx.les_miserables_graph()
    choice = cv.select(G, seed=2)
    found = cv.diagnose(G, choice.partition, seed=2)
    assert (choice.verdict, choice.robustness) == (found.verdict, found.robustness)
    pd.testing.assert_frame_equal(choice.diagnosis.communities, found.communities)
    assert choice.reason.lower().startswith(choice.verdict)


def test_a_better_scale_outside_the_candidates_is_named():
    G = nx.ring_of_cliques(24, 6)
    choice = cv.select(G, {size: blocks(size, G) for size in (24, 36, 48)})
    assert choice.verdict == "weak"
    assert cv.adjusted_rand(cv.sweep(G)[choice.beyond], blocks(6, G)) == 1
    assert f"clearly better: resolution {choice.beyond.resolution:g} gives 24 communities" in choice.reason
    assert cv.select(G, [blocks(24, G), blocks(6, G)]).beyond is None


def test_parting_dust_from_the_giant_is_no_choice():
    G = nx.planted_partition_graph(4, 50, 0.16, 0.03, seed=0)
    G.add_edges_from((200 + 2 * pair, 201 + 2 * pair) for pair in range(150))
    labels = cv.select(G).labels
    assert adjusted_rand_score(labels[:200], np.arange(200) // 50) > 0.5


def test_it_sees_past_the_resolution_limit():
    G = nx.ring_of_cliques(30, 5)
    choice = cv.select(G)
    assert set(map(frozenset, choice.communities)) == {frozenset(range(i, i + 5)) for i in range(0, 150, 5)}
    plain = cv.select(G, choice.candidates, by="Q")
    assert len(plain.communities) < 30
    assert f"Modularity alone prefers the run at {plain.best}" in choice.reason
    assert choice.table.loc[choice.best, "rank"] == choice.table.loc[choice.best]["rank"] == 1


def test_both_levels_of_a_hierarchy_are_found():
    chances = 0.01 + 0.1 * np.kron(np.eye(4), np.ones((4, 4))) + 0.6 * np.eye(16)
    choice = cv.select(nx.stochastic_block_model([20] * 16, chances, seed=0))
    assert sorted(choice.table["communities"][key] for key in [choice.best, *choice.alternatives]) == [4, 16]
    assert str(choice.alternatives[0]) in choice.reason


@pytest.mark.parametrize(("within_department", "is_close"), [(0.02, False), (0.09, True), (0.3, False)])
def test_a_close_call_between_two_scales_is_told(within_department, is_close):
    chances = 0.01 + within_department * np.kron(np.eye(4), np.ones((4, 4))) + 0.6 * np.eye(16)
    choice = cv.select(nx.stochastic_block_model([20] * 16, chances, seed=0), criteria=[])
    assert (
        f"close call: the graph supports the run at {choice.alternatives[0]}" in choice.reason
    ) == is_close


def test_a_graph_without_communities_gets_no_recommendation():
    choice = cv.select(nx.gnm_random_graph(400, 1600, seed=0))
    assert (choice.verdict, choice.alternatives, choice.beyond) == ("none", [], None)
    assert choice.reason.startswith("No communities")
    assert repr(choice).startswith("Selection: nothing to recommend")


@pytest.mark.parametrize("seed", range(4))
def test_order_labels_and_copies_change_nothing(seed):
    G, rng = nx.karate_club_graph(), random.Random(seed)
    candidates = karate_candidates(G)
    expected = cv.select(G, candidates)
    copied = rng.choice(list(candidates))
    more = candidates | {
        f"z{copy}": rng.sample(candidates[copied], len(candidates[copied])) for copy in range(5)
    }
    shuffled = nx.Graph()
    shuffled.add_nodes_from(rng.sample(list(G), 34))
    shuffled.add_edges_from(G.edges(data=True))
    choice = cv.select(shuffled, dict(rng.sample(list(more.items()), len(more))))
    assert (choice.best, choice.alternatives, choice.reason) == (
        expected.best,
        expected.alternatives,
        expected.reason,
    )
    pd.testing.assert_frame_equal(choice.table.loc[expected.table.index], expected.table)
    assert choice.table["rank"]["z3"] == choice.table["rank"][copied]


def test_an_exact_tie_does_not_depend_on_the_order():
    G = nx.cycle_graph(12)
    turned = [{node: (node + turn) % 12 // 4 for node in G} for turn in range(4)]
    chosen = [cv.select(G, turned[start:] + turned[:start]).partition for start in range(4)]
    assert all(partition == chosen[0] for partition in chosen)


@pytest.mark.parametrize("by", [None, "Q", "Coverage", "MapEquation", "Performance"])
def test_trivial_partitions_never_win(by):
    choice = cv.select(RING, [blocks(30), blocks(1), {node: node % 2 for node in RING}], by=by)
    assert choice.best == 2
    assert choice.table["rank"].isna().to_dict() == {0: True, 1: True, 2: False}
    assert choice.verdict == "none"
    with pytest.raises(UndefinedScoreError, match="one community or all singletons"):
        cv.select(RING, [blocks(30), blocks(1)], by=by)


@pytest.mark.parametrize("other", [2, 3, 10, 15])
def test_two_candidates(other):
    assert cv.select(RING, [blocks(other), blocks(5)]).best == 1


@pytest.mark.parametrize("label", ["ZIndex' TO", "MapEquation", "DB SP", "Conductance"])
def test_by_follows_the_criterion_in_its_direction(label):
    G = nx.karate_club_graph()
    candidates = karate_candidates(G)
    pick = max if cv.higher_is_better(label) else min
    choice = cv.select(G, candidates, by=label, criteria=[])
    assert choice.best == pick(candidates, key=lambda key: cv.score(G, candidates[key], label))
    assert list(choice.table) == ["communities", "Q", label, "stability", "merit", "rank"]
    assert label in choice.reason


def test_candidates_in_any_form():
    G = nx.karate_club_graph()
    communities = nx.community.louvain_communities(G, seed=0)
    clustering = igraph.VertexClustering(igraph.Graph.from_networkx(G), [node % 3 for node in G])
    choice = cv.select(G, iter(["club", clustering, iter(communities), np.arange(34) % 2]), by="Q")
    assert choice.best == 2
    assert choice.partition == communities
    assert cv.adjusted_rand(choice.labels, choice.communities) == cv.adjusted_rand(choice, communities) == 1
    assert pickle.loads(pickle.dumps(cv.select(G))).labels.index.tolist() == list(G)


def test_a_knn_matrix_with_a_frame_of_labels():
    rng = np.random.default_rng(0)
    truth = np.repeat(np.arange(3), 40)
    matrix = kneighbors_graph(8 * np.eye(3)[truth] + rng.normal(size=(120, 3)), 8)
    columns = {"coarse": truth // 2, "right": truth, "fine": truth * 2 + rng.integers(2, size=120)}
    cells = pd.DataFrame(columns, [f"AAC{row}-1" for row in range(120)]).astype(str).astype("category")
    choice = cv.select(matrix, cells)
    assert choice.best == "right"
    assert choice.labels.to_dict() == cells["right"].to_dict()
    assert choice.table["Q"].to_dict() == pytest.approx(cv.evaluate(matrix, cells, "Q")["Q"].to_dict())
    assert choice.pairwise().to_numpy() == pytest.approx(cv.pairwise(cells, "ari").to_numpy())
    assert cv.consensus(matrix, cells).stability.index.tolist() == cells.index.tolist()
    with pytest.raises(InputError, match="symmetrize"):
        cv.select(matrix, cells, by="ZIndex' TO")
    assert cv.select(matrix, cells, by="MapEquation", symmetrize="max").best == "right"


def test_leaving_out_hard_nodes_is_no_gain():
    partial = {node: label for node, label in blocks(5).items() if node % 5 > 1}
    choice = cv.select(RING, {"all": blocks(5), "some": partial, "pairs": blocks(10)}, unassigned="drop")
    assert choice.table["Q"]["all"] == choice.table["Q"]["some"]
    assert choice.labels.to_dict() == blocks(5)
    assert cv.select(RING, [partial], unassigned="drop").labels.to_dict() == partial


def test_reprs_keep_text_as_text():
    choice = cv.select(RING, {"<script>x</script>": blocks(5), "b&c": blocks(10)})
    assert "<script>" not in choice._repr_html_()
    assert "b&amp;c" in choice._repr_html_()
    assert repr(choice).startswith("Selection: <script>x</script>\n")
    assert "stability" in repr(choice)


def test_bad_input():
    with pytest.raises(InputError, match="no partitions"):
        cv.select(RING, [])
    with pytest.raises(InputError, match="put a single one in a list"):
        cv.select(RING, blocks(5))
    with pytest.raises(UndefinedScoreError, match="edge"):
        cv.select(nx.empty_graph(4), [[0, 0, 1, 1]])
    with pytest.raises(UndefinedScoreError, match="PB' TO is undefined on every candidate"):
        cv.select(nx.complete_graph(4), [[0, 0, 1, 1]], by="PB' TO")
    with pytest.raises(UndefinedScoreError, match="no node has a community in all"):
        cv.select(RING, [{0: 0, 1: 1}, {2: 0, 3: 1}], unassigned="drop")


def test_a_selection_shares_nothing_with_its_caller():
    G = nx.barbell_graph(4, 0)
    labels, sets = np.arange(8) // 4, [set(range(4)), set(range(4, 8))]
    of_labels, of_sets = cv.select(G, [labels]), cv.select(G, [sets])
    labels[:] = 0
    sets[0].clear()
    of_labels.partition[:] = 7
    assert of_labels.partition.tolist() == [0] * 4 + [1] * 4
    assert of_sets.partition == [set(range(4)), set(range(4, 8))]
