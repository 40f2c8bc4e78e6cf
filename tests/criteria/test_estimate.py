"""Estimates from sampled rows."""

import networkx as nx
import numpy as np
import pytest

import nx_commval as cv
from tests.benchmarks import graphs
from tests.graphs import planted

PLAIN, LABELS = graphs.planted(600, degree=8, sizes=(10, 100))
WITH_HUB = graphs.with_hub(PLAIN, np.arange(1, 600, 3))


@pytest.mark.parametrize("adjacency", [PLAIN, WITH_HUB], ids=["plain", "hub"])
def test_the_interval_covers_the_exact_value(adjacency):
    graph, covered = cv.prepare(adjacency), []
    for label in ("ZIndex SP", "PB SP", "Silhouette SP", "ZIndex NP3", "PB NP3", "SWC0 NP3"):
        exact = cv.score(cv.prepare(adjacency), LABELS, label)
        for seed in range(40):
            low, high = cv.estimate(graph, LABELS, label, samples=150, seed=seed, n_jobs=1).interval
            covered.append(low <= exact <= high)
    assert 0.9 <= np.mean(covered) <= 0.99


@pytest.mark.parametrize("label", ["ZIndex PC", "PB AR", "Silhouette NPE3^", "SWC0 BTO", "ZIndex NPO"])
def test_nearly_all_rows_give_nearly_the_exact_value(label):
    G, truth = planted(size=40)
    exact, estimate = cv.score(G, truth, label), cv.estimate(G, truth, label, samples=len(G) - 1, seed=0)
    assert 0 < estimate.standard_error < 0.01 * abs(exact)
    assert estimate.value == pytest.approx(exact, rel=0.01)
    assert cv.estimate(G, truth, label, samples=len(G)) == (exact, 0, len(G))


def test_a_seed_gives_one_sample_in_any_node_order():
    G, truth = planted(size=20)
    backwards = nx.empty_graph(reversed(list(G)))
    backwards.add_edges_from(G.edges(data=True))
    first, second = (
        cv.estimate(H, dict(enumerate(truth)), cv.zindex, samples=30, seed=1) for H in (G, backwards)
    )
    assert first == pytest.approx(second)


def test_refusals():
    with pytest.raises(cv.InputError, match="not DB"):
        cv.estimate(PLAIN, LABELS, "DB SP")
    with pytest.raises(cv.InputError, match="30 or more"):
        cv.estimate(PLAIN, LABELS, "PB SP", samples=3)
    with pytest.raises(cv.UndefinedScoreError, match="2 to n-1"):
        cv.estimate(PLAIN, LABELS * 0, "PB SP", samples=50)
    for label in ("PB SP", "ZIndex SP"):
        with pytest.raises(cv.UndefinedScoreError, match="do not vary"):
            cv.estimate(1 - np.eye(50), np.arange(50) % 2, label, samples=30)
