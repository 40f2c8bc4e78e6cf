"""Plain, dense forms of the indices, and random input for them."""

import math
from itertools import combinations

import networkx as nx
import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.stats import entropy


def labelings(count, largest=24):
    """Draw some label lists of one length."""
    return st.integers(1, largest).flatmap(
        lambda n: st.tuples(*[st.lists(st.integers(0, 5), min_size=n, max_size=n)] * count)
    )


def related(seed, n, k, noise=0.3):
    """Return random labels, and a copy in which some nodes moved."""
    rng = np.random.default_rng(seed)
    u = rng.integers(k, size=n)
    return u, np.where(rng.random(n) < noise, rng.integers(k + 2, size=n), u)


def random_cover(rng, n, k):
    """Return communities of any size; they need not hold every node."""
    return [set(rng.choice(n, rng.integers(1, n), replace=False).tolist()) for _ in range(k)]


def figure_one():
    """Return the graph of Rabbany et al.'s Fig. 1, its truth, and the two partitions that move one node."""
    graph = nx.empty_graph(9)
    edges = "01 05 06 12 15 23 25 34 35 45 56 58 67 68 78"
    graph.add_edges_from(tuple(map(int, edge)) for edge in edges.split())
    truth = [0] * 6 + [1] * 3
    return graph, truth, *([1 if node == moved else truth[node] for node in range(9)] for moved in (1, 5))


def dense_indices(u, v, weights):
    """Return the indices of two label arrays, from a dense table and a list of all pairs."""
    u, v = (np.unique(labels, return_inverse=True)[1] for labels in (u, v))
    table = np.zeros((u.max() + 1, v.max() + 1))
    np.add.at(table, (u, v), weights)
    rows, columns, n = table.sum(axis=1), table.sum(axis=0), table.sum()
    pairs = np.zeros(4)
    for i, j in combinations(range(len(u)), 2):
        pairs[2 * (u[i] != u[j]) + (v[i] != v[j])] += weights[i] * weights[j]
    n11, n10, n01, n00 = pairs
    chance = (n11 + n10) * (n11 + n01) / pairs.sum()
    h_u, h_v, joint = entropy(rows), entropy(columns), entropy(table.ravel())
    f1 = 2 * table / np.add.outer(rows, columns)
    return {
        "ari": (n11 - chance) / (n11 + (n10 + n01) / 2 - chance),
        "rand": (n11 + n00) / pairs.sum(),
        "jaccard": n11 / (n11 + n10 + n01),
        "fowlkes_mallows": n11 / math.sqrt((n11 + n10) * (n11 + n01)),
        "wallace": n11 / (n11 + n01),
        "f_measure": 2 * n11 / (2 * n11 + n10 + n01),
        "mirkin": rows @ rows + columns @ columns - 2 * (table**2).sum(),
        "van_dongen": 2 * n - table.max(axis=0).sum() - table.max(axis=1).sum(),
        "larsen": f1.max(axis=1).mean(),
        "average_f1": (f1.max(axis=1).mean() + f1.max(axis=0).mean()) / 2,
        "classification_error": 1 - table[linear_sum_assignment(table, maximize=True)].sum() / n,
        "mi": h_u + h_v - joint,
        "nmi": 2 * (h_u + h_v - joint) / (h_u + h_v),
        "vi": 2 * joint - h_u - h_v,
        "joint_entropy": joint,
        "conditional_entropy": joint - h_v,
        "element_centric": (table**2 / np.maximum.outer(rows, columns)).sum() / n,
    }


def dense_omega(u, v, weights):
    counts = np.zeros((len(u) + len(v) + 1,) * 2)
    for i, j in combinations(range(len(weights)), 2):
        counts[sum({i, j} <= c for c in u), sum({i, j} <= c for c in v)] += weights[i] * weights[j]
    counts /= counts.sum()
    expected = counts.sum(axis=0) @ counts.sum(axis=1)
    return (np.trace(counts) - expected) / (1 - expected)
