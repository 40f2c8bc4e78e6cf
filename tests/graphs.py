"""Small graphs for the tests."""

import igraph as ig
import networkx as nx
import numpy as np
import scipy.sparse as sp

TRIANGLES = [{0, 1, 2}, {3, 4, 5}]


def barbell(kind=nx.Graph):
    """Two triangles and a bridge; if directed, from low to high."""
    G = nx.empty_graph(6, kind)
    G.add_edges_from([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)])
    return G


def awkward(seed):
    """Return an adjacency that may have weights, a hub, twins, loops, isolated nodes and several pieces."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(6, 30))
    present = rng.random((n, n)) < rng.choice([0.05, 0.12, 0.3, 0.8])
    present[0, 1] = True
    if rng.random() < 0.4:
        present[0] |= rng.random(n) < 0.9
    if rng.random() < 0.4:
        present[: n // 2, n // 2 :] = False
    weights = [np.ones((n, n)), np.full((n, n), 0.3), rng.integers(1, 4, (n, n)), rng.lognormal(size=(n, n))]
    A = np.triu(present * weights[rng.integers(4)], 1).astype(float)
    A += A.T
    if rng.random() < 0.5:
        A[3], A[:, 3] = A[2], A[:, 2]
        A[2:4, 2:4] = A.max() * rng.integers(2) * (1 - np.eye(2))
    if rng.random() < 0.5:
        A[-1] = A[:, -1] = 0
    return A + np.diag((rng.random(n) < 0.15) * 2.0)


def random_labels(n, seed, count=3):
    """Return partitions that range from two communities to mostly singletons."""
    rng = np.random.default_rng(seed)
    return [rng.integers(max(k, 2), size=n) for k in np.geomspace(2, n, count).astype(int)]


def planted(seed=0, size=12):
    """Return a weighted graph with four plain communities, and their labels."""
    G = nx.empty_graph(4 * size)
    G.add_edges_from(nx.planted_partition_graph(4, size, 0.75, 0.04, seed=seed).edges)
    rng = np.random.default_rng(seed)
    nx.set_edge_attributes(G, {edge: rng.uniform(0.8, 1.25) for edge in G.edges}, "weight")
    return G, np.arange(4 * size) // size


class Minimal:
    """Meets the graph protocol, and nothing more."""

    def __init__(self, G):
        self.nodes, self.directed = list(G), G.is_directed()
        self.adjacency = nx.to_scipy_sparse_array(G)

    def neighbors(self, i):
        return self.adjacency[[i]].indices


HOLDERS = {
    "networkx": lambda G: G,
    "igraph": ig.Graph.from_networkx,
    "scipy": lambda G: nx.to_scipy_sparse_array(G),
    "scipy matrix": lambda G: sp.coo_matrix(nx.to_scipy_sparse_array(G)),
    "numpy": nx.to_numpy_array,
    "protocol": Minimal,
}
