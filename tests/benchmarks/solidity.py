"""How often a choice is solid, with groups and without: python -m tests.benchmarks.solidity [CASE]..."""

import sys
from collections import Counter
from functools import partial

import networkx as nx
import numpy as np

import nx_commval as cv

GRAPHS = 100


def nearest(points, k):
    """Return the distances between the points, and which are among each one's k nearest, itself included."""
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    return distances, distances.argsort(axis=1).argsort(axis=1) <= k


def plain_neighbours(points, k=15):
    _, near = nearest(points, k)
    return nx.Graph(np.triu(near | near.T, 1).astype(float))


def shared_neighbours(points, k=15):
    """Return the graph that Seurat makes: Jaccard indices of the nearest neighbours."""
    _, near = nearest(points, k)
    shared = near.astype(float) @ near.T
    jaccard = np.triu(shared / (2 * (k + 1) - shared), 1)
    return nx.Graph(jaccard * (jaccard > 1 / 15))


def fuzzy_neighbours(points, k=15):
    """Return a graph like UMAP's: weights fall off beyond the nearest neighbour."""
    distances, near = nearest(points, k)
    beyond = (distances - np.sort(distances)[:, [1]]).clip(0)
    weights = near * np.exp(-2 * beyond / (beyond * near).sum(axis=1, keepdims=True) * k)
    return nx.Graph(np.triu(weights + weights.T - weights * weights.T, 1))


def of_points(shape, rng):
    n, dimensions = rng.choice([60, 100, 200, 500, 1000]), rng.choice([2, 3, 5, 10, 30])
    join = rng.choice([plain_neighbours, shared_neighbours, fuzzy_neighbours])
    return join(shape(rng.normal(size=(n, dimensions)), rng), rng.choice([10, 15]))


def stretched(points, rng):
    return points * np.append(rng.uniform(2, 10), np.ones(points.shape[1] - 1))


def along_a_curve(points, rng):
    time = rng.random(len(points))
    points[:, :2] += np.column_stack([30 * time, 8 * np.sin(4 * time)])
    return points


def three_blobs(apart, points, _):
    angles = np.arange(len(points)) * 2 * np.pi / 3
    points[:, :2] += apart / np.sqrt(3) * np.column_stack([np.cos(angles), np.sin(angles)])
    return points


def lattice(rng):
    make = rng.choice([nx.grid_2d_graph, nx.triangular_lattice_graph, nx.hexagonal_lattice_graph])
    return make(*rng.integers(4, 30, 2).tolist())


def within_a_radius(rng):
    """Return the largest piece of a graph on uniform points, of mean degree about 7."""
    n = rng.choice([200, 500, 1000])
    G = nx.random_geometric_graph(n, np.sqrt(2.5 / n), seed=rng)
    return G.subgraph(max(nx.connected_components(G), key=len))


def correlations(series, kept, rng):
    """Users keep the signs, or drop them, or keep the strongest."""
    matrix = np.corrcoef(series)
    np.fill_diagonal(matrix, 0)
    forms = matrix, abs(matrix), matrix.clip(0), matrix.clip(0) * (matrix > np.quantile(matrix, 1 - kept))
    form = forms[rng.integers(4)]
    return cv.prepare(nx.Graph(np.triu(form)), signed=form is matrix)


def of_noise(rng):
    shape = rng.choice([30, 60, 120, 250]), rng.choice([10, 20, 50, 100])
    return correlations(rng.normal(size=shape), 0.1, rng)


def of_modules(rng):
    """Within a module, the correlation is 0.5."""
    k, size, samples = rng.choice([2, 3, 5, 8]), rng.choice([8, 15, 30]), rng.choice([30, 60, 200])
    shared = rng.normal(size=(k, samples)).repeat(size, axis=0)
    return correlations(shared + rng.normal(size=shared.shape), 1 / k, rng)


CASES = {
    "one blob": partial(of_points, lambda points, _: points),
    "a stretched blob": partial(of_points, stretched),
    "a noisy curve": partial(of_points, along_a_curve),
    "a line": partial(of_points, lambda points, _: points[:, :1]),
    "lattices": lattice,
    "uniform points, sparsely joined": within_a_radius,
    "correlations of noise": of_noise,
    "correlations in modules": of_modules,
    **{f"three blobs, {each} apart": partial(of_points, partial(three_blobs, each)) for each in (4, 6, 8)},
}

if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        drawn = map(CASES[name], map(np.random.default_rng, range(GRAPHS)))
        verdicts = Counter(cv.select(G, criteria=[], n_jobs=1).verdict for G in drawn)
        print(f"{name}: {dict(verdicts)}", flush=True)
