import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import combinations

import igraph
import networkx as nx
import numpy as np
import pytest

import nx_commval as cv
from nx_commval.runtime.igraph_seeds import seeded
from nx_commval.search.rewiring import Rewiring

KARATE = nx.karate_club_graph()
louvain = nx.community.louvain_communities


def test_what_louvain_finds_in_random_graphs_beats_only_shuffled_labels():
    rewired, shuffled = [], []
    for seed in range(30):
        G = nx.gnm_random_graph(40, 90, seed=seed)
        parts = louvain(G, seed=seed)
        rewired.append(cv.significance_test(G, parts, samples=24, seed=seed, n_jobs=1).pvalue)
        shuffled.append(cv.significance_test(G, parts, null="labels", samples=24, seed=seed).pvalue)
    assert np.count_nonzero(np.array(rewired) < 0.05) <= 3
    assert set(shuffled) == {1 / 25}


@pytest.mark.parametrize("criterion", ["Q", "ZIndex' TO", "CIndex SP", "Conductance"])
def test_planted_communities_are_found_whichever_way_the_criterion_points(criterion):
    data = cv.datasets.girvan_newman(seed=0)
    result = cv.significance_test(data.graph, data.truth, criterion, samples=19, seed=0)
    values = result.null_distribution
    assert result.score == cv.score(data.graph, data.truth, criterion)
    assert (result.pvalue, len(values)) == (1 / 20, 19)
    assert result.zscore == pytest.approx(abs(result.tested - values.mean()) / values.std(ddof=1))


def test_shuffling_approaches_the_exact_test():
    G, nodes = nx.path_graph(8), set(range(8))
    every = [nx.community.modularity(G, [set(half), nodes - set(half)]) for half in combinations(nodes, 4)]
    result = cv.significance_test(G, [0, 0, 1, 1, 0, 0, 1, 1], null="labels", samples=2000, seed=0)
    assert result.pvalue == pytest.approx(np.mean(np.array(every) >= result.score - 1e-9), abs=0.04)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_rewiring_keeps_degrees_weights_lengths_and_loops(kind):
    G = kind(nx.relabel_nodes(nx.gnm_random_graph(30, 80, seed=0, directed=kind is nx.DiGraph), str))
    G.add_edge("3", "3")
    for number, edge in zip(np.random.default_rng(0).permutation(81).tolist(), G.edges, strict=True):
        G.edges[edge].update(weight=number + 1, km=2 * number)
    graph = cv.prepare(G, length="km")
    rewired = Rewiring.of(graph).draw(np.random.default_rng(0))
    before, after = graph.adjacency.toarray(), rewired.adjacency.toarray()
    for axis in (0, 1):
        np.testing.assert_array_equal((before > 0).sum(axis), (after > 0).sum(axis))
    np.testing.assert_array_equal(np.sort(before, None), np.sort(after, None))
    np.testing.assert_array_equal((before * before.T > 0).sum(0), (after * after.T > 0).sum(0))
    np.testing.assert_array_equal(before.diagonal(), after.diagonal())
    for axis in (0, 1):
        assert np.abs(after.sum(axis) - before.sum(axis)).sum() < 0.12 * before.sum()
    rows, columns = np.nonzero(after - np.diag(after.diagonal()))
    np.testing.assert_array_equal(rewired.lengths[rows, columns], 2 * (after[rows, columns] - 1))
    assert ((before > 0) & (after > 0)).sum() < 0.5 * (before > 0).sum()


@pytest.mark.parametrize("options", [{}, {"null": "labels"}, {"detector": louvain}])
def test_neither_workers_nor_insertion_order_matter(options):
    H = nx.Graph()
    H.add_nodes_from(reversed(list(KARATE.nodes(data=True))))
    H.add_edges_from(KARATE.edges(data=True))
    state = random.getstate()
    one, other, reseeded = (
        cv.significance_test(G, "club", samples=30, seed=seed, n_jobs=jobs, **options).null_distribution
        for G, seed, jobs in ((KARATE, 0, 1), (H, 0, 2), (KARATE, 1, 1))
    )
    np.testing.assert_allclose(one, other, atol=1e-12)
    assert not np.allclose(one, reseeded)
    assert random.getstate() == state


@pytest.mark.parametrize("criterion", ["Q", "ZIndex"])
def test_opposite_arcs_are_no_sign_of_communities(criterion):
    G = nx.gnm_random_graph(60, 150, seed=0)
    undirected, directed = (
        cv.significance_test(H, louvain(G, seed=0), criterion, samples=20, seed=0).null_distribution
        for H in (G, G.to_directed())
    )
    assert directed.mean() == pytest.approx(undirected.mean(), abs=1.5 * undirected.std())


def test_an_igraph_detector_gets_igraph_and_is_seeded():
    G = igraph.Graph.from_networkx(nx.les_miserables_graph())
    first, again = (
        cv.significance_test(
            G,
            G.community_fastgreedy().as_clustering(),
            detector=lambda H: H.community_multilevel(weights="weight"),
            samples=10,
            seed=0,
            n_jobs=jobs,
        )
        for jobs in (1, 2)
    )
    np.testing.assert_array_equal(first.null_distribution, again.null_distribution)


def test_a_detector_sees_the_graph_that_is_scored():
    G, scored = nx.les_miserables_graph(), []

    def detector(H, seed):
        parts = louvain(H, seed=seed)
        assert dict(H.degree) == dict(G.degree)
        scored.append(nx.community.modularity(H, parts, resolution=2))
        return parts

    result = cv.significance_test(
        G, louvain(G, seed=0), detector=detector, resolution=2, samples=5, seed=0, n_jobs=1
    )
    np.testing.assert_allclose(result.null_distribution, scored)


def test_a_detector_may_wait_for_seeded_threads():
    with ThreadPoolExecutor(1) as pool:

        def in_a_thread(H):
            with seeded(0):
                return louvain(H, seed=0)

        def detector(H):
            return pool.submit(in_a_thread, H).result(timeout=10)

        assert (
            cv.significance_test(KARATE, "club", detector=detector, samples=2, seed=0).null_distribution.min()
            > 0
        )


def test_the_default_detector_follows_the_resolution():
    G = nx.gnm_random_graph(60, 150, seed=0)
    run = partial(cv.significance_test, G, louvain(G, seed=0), resolution=4, samples=10, seed=0)
    by_louvain = run(detector=partial(louvain, resolution=4)).null_distribution.mean()
    assert run().null_distribution.mean() == pytest.approx(by_louvain, abs=0.02)


@pytest.mark.parametrize("G", [nx.complete_graph(6), nx.path_graph(3)])
@pytest.mark.parametrize("options", [{}, {"null": "labels"}])
def test_a_null_that_cannot_differ_is_not_beaten(G, options):
    result = cv.significance_test(G, [set(G)], samples=5, seed=0, **options)
    assert (result.pvalue, result.zscore) == (1, 0)


def test_undefined_samples_are_left_out():
    answers = iter([[0] * 34, [0, 1] * 17, [0] * 34, [0] * 34])
    options = {"detector": lambda H: next(answers), "n_jobs": 1, "seed": 0}
    result = cv.significance_test(KARATE, "club", "PB", samples=3, **options)
    assert (result.undefined, result.pvalue) == (2, 0.5)
    with pytest.raises(cv.UndefinedScoreError, match="every null sample"):
        cv.significance_test(KARATE, "club", "PB", samples=1, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"null": "er"}, "null="),
        ({"samples": 0}, "samples="),
        ({"detector": "louvain"}, "detector="),
        ({"detector": louvain, "null": "labels"}, "detector="),
        ({"detector": lambda H: None}, "the detector did not return a partition"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(cv.InputError, match=message):
        cv.significance_test(KARATE, "club", **options)


def test_one_null_score_gives_no_zscore():
    result = cv.significance_test(nx.ring_of_cliques(4, 5), np.arange(20) // 5, samples=1, seed=0)
    assert result.pvalue == 0.5
    assert np.isnan(result.zscore)


def test_loops_do_not_make_a_random_graph_significant():
    G = nx.gnm_random_graph(100, 300, seed=1)
    G.add_weighted_edges_from((node, node, 5) for node in range(100))
    found = nx.community.louvain_communities(G, seed=0)
    assert cv.significance_test(G, found, samples=39, seed=0).pvalue > 0.05


def test_the_luck_of_one_search_does_not_decide():
    graph = cv.prepare(nx.gnm_random_graph(1000, 3000, seed=0))
    found = cv.optimize(graph)
    results = [cv.significance_test(graph, found, samples=1, seed=seed) for seed in range(100)]
    tested, null = np.array([(each.tested, *each.null_distribution) for each in results]).T
    assert tested.max() < results[0].score
    assert tested.std() < 0.8 * null.std()
    assert abs(tested.mean() - null.mean()) < null.std()


def test_a_partition_that_fails_is_told_from_a_graph_that_fails():
    planted, noise = nx.ring_of_cliques(6, 10), nx.gnm_random_graph(60, 276, seed=0)
    labels = np.arange(60) % 3
    reasons = [cv.significance_test(G, labels, samples=20, seed=0).reason for G in (planted, noise)]
    assert all("within chance" in reason for reason in reasons)
    assert ["has structure all the same" in reason for reason in reasons] == [True, False]
