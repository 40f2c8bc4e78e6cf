"""How often graphs are called significant: python -m tests.benchmarks.calibration [CASE]..."""

import sys
from collections import Counter
from functools import partial

import igraph
import networkx as nx
import numpy as np
import scipy.sparse as sp

import nx_commval as cv
from nx_commval.runtime.igraph_seeds import seeded
from tests.benchmarks import graphs

#: The fewest with which p can fall below 0.05.
SAMPLES = 20
CRITERIA = ["Q", "ZIndex", "PB", "Surprise"]


def uniform(seed, n=100):
    return nx.to_scipy_sparse_array(nx.gnm_random_graph(n, 3 * n, seed=seed), dtype=float)


def with_loops(seed):
    return uniform(seed) + sp.diags_array(1.0 * (np.random.default_rng(seed).random(100) < 0.5))


def with_hubs_and_weights(seed):
    G = nx.expected_degree_graph(30 / np.sqrt(np.arange(1, 101)), seed=seed, selfloops=False)
    heft = sp.diags_array(np.random.default_rng(seed).lognormal(sigma=0.7, size=100))
    return sp.csr_array(heft @ graphs.with_real_weights(nx.to_scipy_sparse_array(G), seed) @ heft)


def directed(seed):
    return nx.gnm_random_graph(100, 500, seed=seed, directed=True)


def signed(seed):
    signs = sp.triu(uniform(seed), format="csr")
    signs.data = np.random.default_rng(seed).normal(size=signs.nnz)
    return cv.prepare(signs + signs.T, signed=True)


def two_mode(seed):
    return cv.prepare(np.random.default_rng(seed).random((60, 40)) < 0.12, bipartite=True)


#: The number of graphs, how to make one, and the criteria to test by.
CASES = {
    "uniform": (100, uniform, CRITERIA),
    "loops": (100, with_loops, CRITERIA),
    "hubs and weights": (100, with_hubs_and_weights, CRITERIA),
    "10,000 nodes": (100, partial(uniform, n=10_000), CRITERIA[:1]),
    "10,000 nodes, slow criteria": (10, partial(uniform, n=10_000), CRITERIA[1:]),
    "directed": (100, directed, ["Q"]),
    "signed": (100, signed, ["Q"]),
    "two-mode": (100, two_mode, ["BarberQ"]),
    "LFR 0.1": (20, lambda seed: cv.datasets.lfr(seed=seed).graph, CRITERIA),
    "LFR 0.4": (20, lambda seed: cv.datasets.lfr(mixing=0.4, seed=seed).graph, CRITERIA),
}


def partitions(graph, criterion, seed):
    if graph.traits:
        return {"optimize": cv.optimize(graph, criterion, seed=seed)}
    sources, targets, weights = graph.edges
    converted = igraph.Graph(len(graph), np.column_stack([sources, targets]).tolist())
    with seeded(seed):
        found = {
            "Louvain": converted.community_multilevel(weights),
            "Infomap": converted.community_infomap(weights, trials=1),
            "Leiden": converted.community_leiden("modularity", weights, n_iterations=50),
        }
    return {method: dict(zip(graph.nodes, each.membership, strict=True)) for method, each in found.items()}


def rejections(graph, criterion, seed):
    """Yield the methods whose partitions are significant. One seed gives one null, so it is drawn once."""
    null, sign = None, 1 if cv.higher_is_better(criterion) else -1
    for method, parts in partitions(graph, criterion, seed).items():
        try:
            samples = SAMPLES if null is None else 1
            result = cv.significance_test(graph, parts, criterion, samples=samples, seed=seed, n_jobs=1)
        except cv.UndefinedScoreError:  # Infomap may find one community.
            continue
        null = result.null_distribution if null is None else null
        if (sign * result.tested > sign * null).all():
            yield method


if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        count, make, criteria = CASES[name]
        for criterion in criteria:
            found = Counter()
            for seed in range(count):
                found.update(rejections(cv.prepare(make(seed)), criterion, seed))
            print(f"{name}, {criterion}: p < 0.05 in {dict(found)} of {count}", flush=True)
