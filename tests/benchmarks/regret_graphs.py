"""The graphs of the regret benchmark, with their known groups, and the candidates to choose among."""

import numpy as np

import nx_commval as cv
from nx_commval.partition import read_partitions
from nx_commval.runtime.igraph_seeds import seeded
from tests.benchmarks import graphs

#: Walktrap's time and memory grow with the square of this.
MOST_WALKTRAP_NODES = 5000


def planted(n, degree, mixing, sizes, weighted=False, *, seed):
    adjacency, labels = graphs.planted(n, degree=degree, mixing=mixing, sizes=sizes, seed=seed)
    return graphs.with_real_weights(adjacency, seed) if weighted else adjacency, labels


def lfr(n, degree, mixing, sizes, *, seed):
    data = cv.datasets.lfr(
        n, mixing=mixing, mean_degree=degree, min_size=sizes[0], max_size=sizes[1], seed=seed
    )
    return data.graph, data.truth


def knn(n, clusters, dimensions, spread, uneven=False, *, seed):
    """Uneven blobs have sizes in proportion to 1, 1/2, 1/3, ..., as cell types roughly do."""
    from sklearn.neighbors import kneighbors_graph

    rng = np.random.default_rng(seed)
    shares = 1 / np.arange(1, clusters + 1) if uneven else np.ones(clusters)
    labels = rng.choice(clusters, n, p=shares / shares.sum())
    points = spread * rng.normal(size=(clusters, dimensions))[labels] + rng.normal(size=(n, dimensions))
    return graphs.from_edges(*kneighbors_graph(points, 15).nonzero(), n), labels


# Nodes, mean degree, mixing, community sizes, and whether the edges have weights.
_PLANTED = [
    (1000, 16, 0.3, (100, 400)),
    (1500, 16, 0.35, (100, 500)),
    (2000, 12, 0.3, (10, 50)),
    (2500, 12, 0.25, (10, 60)),
    (3000, 16, 0.3, (20, 200), True),
    (3500, 16, 0.3, (15, 150), True),
    (5000, 16, 0.5, (20, 100)),
    (6000, 16, 0.45, (20, 120)),
    (8000, 16, 0.3, (20, 1000)),
    (10000, 16, 0.4, (20, 500)),
]
_LFR = [
    (100, 5, 0.1, (5, 50)),
    (200, 6, 0.2, (5, 50)),
    (1000, 20, 0.3, (10, 50)),
    (1000, 20, 0.4, (20, 100)),
    (1000, 15, 0.6, (20, 100)),
    (1000, 15, 0.55, (10, 50)),
    (2000, 8, 0.3, (20, 400)),
    (3000, 8, 0.35, (20, 300)),
    (5000, 20, 0.5, (10, 50)),
    (5000, 20, 0.6, (20, 100)),
]
# Points, blobs, dimensions, the spread of the centres, and whether the blobs differ in size.
_KNN = [
    (1000, 3, 4, 3.0),
    (1500, 4, 3, 4.0),
    (2000, 8, 2, 8.0),
    (2500, 6, 2, 7.0),
    (3000, 10, 10, 1.5, True),
    (3500, 12, 8, 2.0, True),
    (4000, 60, 6, 3.0),
    (5000, 80, 8, 2.0),
    (6000, 15, 4, 4.0, True),
    (8000, 20, 6, 3.0, True),
]


def _name(kind, settings):
    n, second, third, fourth, *flag = settings
    if kind == "kNN":
        return f"kNN {n}, {second} {'uneven ' * bool(flag)}blobs in {third}-d"
    return f"{kind} {n}, μ {third}, sizes {fourth[0]}-{fourth[1]}{', weighted' * bool(flag)}"


def labelled(*folder):
    for name, adjacency, labels in graphs.labelled(*folder):
        yield graphs.FAMILIES[name.partition("-")[0]], name, cv.prepare(adjacency), labels


def all_graphs():
    """Yield each graph's family and name, the graph, and its known labels in row order."""
    yield from labelled()
    for kind, make, listed in (("planted", planted, _PLANTED), ("LFR", lfr, _LFR), ("kNN", knn, _KNN)):
        for seed, settings in enumerate(listed):
            G, truth = make(*settings, seed=seed)
            graph = cv.prepare(G)
            yield "generated", _name(kind, settings), graph, read_partitions([truth], graph)[1][0].labels


def usual_five(graph):
    converted = graphs.to_igraph(graph.adjacency)
    weights = "weight" if "weight" in converted.es.attributes() else None
    with seeded(0):
        return {
            each: converted.community_leiden("modularity", weights, each).membership
            for each in (0.1, 0.2, 0.5, 1, 2)
        }


def mixed(graph):
    """Return two runs of Louvain, Infomap and label propagation, one of Walktrap, and three random ones."""
    converted = graphs.to_igraph(graph.adjacency)
    weights = "weight" if "weight" in converted.es.attributes() else None
    found = {}
    for seed in range(2):
        with seeded(seed):
            found[f"louvain {seed}"] = converted.community_multilevel(weights)
            found[f"infomap {seed}"] = converted.community_infomap(weights, trials=1)
            found[f"propagation {seed}"] = converted.community_label_propagation(weights)
    if len(graph) <= MOST_WALKTRAP_NODES:
        found["walktrap"] = converted.community_walktrap(weights).as_clustering()
    candidates = {name: np.array(each.membership) for name, each in found.items()}
    rng = np.random.default_rng(0)
    for k in (2, len(found["louvain 0"]), round(len(graph) ** 0.5)):
        candidates[f"random {len(candidates)}"] = rng.integers(k, size=len(graph))
    return candidates


CANDIDATES = {"sweep": lambda graph: None, "five": usual_five, "mixed": mixed}
