"""Graphs to measure on."""

import random
from functools import lru_cache

import numpy as np
import scipy.sparse as sp

from tests.shared import SHARED

FAMILIES = {"net": "networks", "table": "tables", "points": "drawn points"}
_REAL = {
    "com-dblp": ("com-dblp/dblp.csv.gz", {}),
    "github": ("github/git_edges.csv", {"delimiter": ",", "skiprows": 1}),
    "as-caida": ("as-caida/as.edges", {}),
}


def from_edges(sources, targets, n):
    """Return the unweighted simple graph of these edges."""
    distinct = sources != targets
    ends = sources[distinct].astype(np.int32), targets[distinct].astype(np.int32)
    one_way = sp.coo_array((np.ones(len(ends[0]), bool), ends), shape=(n, n)).tocsr()
    return sp.csr_array(one_way + one_way.T, dtype=np.float64)


@lru_cache(maxsize=2)
def planted(n, *, degree=16, mixing=0.3, sizes=(20, 1000), hub=1000, seed=0):
    """Return an adjacency of about 7 edges a node, and its labels, which are in no order.

    Community sizes are log-uniform. Expected degrees are Pareto with exponent 2.5, up to `hub`.
    """
    rng = np.random.default_rng(seed)
    community_sizes = np.rint(np.exp(rng.uniform(*np.log(sizes), n // sizes[0] + 1))).astype(int)
    ends = np.cumsum(community_sizes)
    ends = np.append(ends[ends < n], n)
    labels = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0))
    pull = np.minimum((1 + rng.pareto(1.5, n)) * degree / 3, min(hub, n // 10))
    cumulative = np.cumsum(pull) / pull.sum()
    spans = np.append(0, cumulative[ends - 1])

    def node_at(places):
        return np.searchsorted(cumulative[:-1], places)

    sources = node_at(np.sort(rng.random(n * degree // 2)))
    leaves, places = rng.random(len(sources)) < mixing, rng.random(len(sources))
    within = spans[labels[sources]] + places * np.diff(spans)[labels[sources]]
    targets = node_at(np.where(leaves, places, within))
    shuffle = rng.permutation(n)
    return from_edges(shuffle[sources], shuffle[targets], n), labels[np.argsort(shuffle)]


def power_law(n, edges, exponent=2.1, seed=0):
    """Return a Chung-Lu graph with about so many edges, whose degrees have no upper limit."""
    rng, pull = np.random.default_rng(seed), np.arange(1, n + 1) ** (-1 / (exponent - 1))
    return from_edges(*rng.permutation(n)[rng.choice(n, (2, round(1.18 * edges)), p=pull / pull.sum())], n)


def with_real_weights(adjacency, seed=0):
    upper = sp.triu(adjacency, format="csr")
    upper.data = np.random.default_rng(seed).lognormal(size=upper.nnz)
    return sp.csr_array(upper + upper.T)


def grid(n):
    """Return a square grid of about n nodes, cut into tiles of 100."""
    side = round(n**0.5)
    number = np.arange(side * side).reshape(side, side)
    sources = np.append(number[:-1], number[:, :-1])
    targets = np.append(number[1:], number[:, 1:])
    return from_edges(sources, targets, side * side), (
        number // side // 10 * side + number % side // 10
    ).ravel()


def nearest_neighbours(n, *, clusters=20, neighbours=15, dimensions=6, spread=3.0, seed=0):
    """Return the kNN graph of Gaussian blobs, and their labels."""
    from scipy.spatial import KDTree

    rng = np.random.default_rng(seed)
    labels = rng.integers(clusters, size=n)
    points = spread * rng.normal(size=(clusters, dimensions))[labels] + rng.normal(size=(n, dimensions))
    nearest = KDTree(points).query(points, neighbours + 1, workers=-1)[1]
    return from_edges(np.repeat(np.arange(n), neighbours + 1), nearest.ravel(), n), labels


def with_hub(adjacency, neighbours):
    """Return the graph in which node 0 also has these neighbours."""
    sources, targets = adjacency.nonzero()
    hub = np.zeros(len(neighbours), int)
    return from_edges(np.append(sources, hub), np.append(targets, neighbours), adjacency.shape[0])


def real(name):
    """Return the adjacency of "com-dblp", "github" or "as-caida"."""
    path, options = _REAL[name]
    edges = np.loadtxt(SHARED / "data" / "real" / path, dtype=np.int64, **options)
    nodes, ends = np.unique(edges, return_inverse=True)
    return from_edges(*ends.reshape(-1, 2).T, len(nodes))


def labelled(folder=SHARED / "data" / "labelled"):
    """Yield the name, the adjacency and the known groups of each graph of the labelled collection."""
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as arrays:
            labels, ends = (
                arrays["label"].astype(int),
                (arrays["source"].astype(int), arrays["target"].astype(int)),
            )
            half = sp.coo_array((arrays["weight"].astype(float), ends), shape=(len(labels),) * 2)
        yield path.stem, sp.csr_array(half + half.T), labels


def to_igraph(adjacency):
    import igraph

    upper = sp.triu(adjacency).tocoo()
    graph = igraph.Graph(adjacency.shape[0], np.column_stack([upper.row, upper.col]).tolist())
    if (upper.data != 1).any():
        graph.es["weight"] = upper.data.tolist()
    return graph


def to_networkx(adjacency):
    import networkx as nx

    upper = sp.triu(adjacency).tocoo()
    graph = nx.empty_graph(adjacency.shape[0])
    if (upper.data != 1).any():
        graph.add_weighted_edges_from(
            zip(upper.row.tolist(), upper.col.tolist(), upper.data.tolist(), strict=True)
        )
    else:
        graph.add_edges_from(zip(upper.row.tolist(), upper.col.tolist(), strict=True))
    return graph


def leiden(adjacency):
    random.seed(0)
    return np.array(to_igraph(adjacency).community_leiden("modularity").membership)
