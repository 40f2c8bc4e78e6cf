"""Choosing among candidates, against the time that Leiden took to find them."""

import random

import numpy as np

import nx_commval as cv
from tests.benchmarks import graphs
from tests.benchmarks.measure import race


def rows(quick):
    adjacency, _ = graphs.planted(500 if quick else 100_000)
    converted = graphs.to_igraph(adjacency)

    def leiden():
        random.seed(0)
        return {
            resolution: converted.community_leiden("modularity", resolution=resolution).membership
            for resolution in np.geomspace(0.3, 3000, 30).tolist()
        }

    candidates = leiden()
    yield race(
        f"select among 30 candidates, {adjacency.shape[0]:,} nodes",
        lambda: cv.select(adjacency, candidates),
        "igraph's Leiden, finding them",
        leiden,
        target=1,
        agree=None,
        peer_repeat=1,
    )
