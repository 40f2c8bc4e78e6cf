"""The optimiser and what is built on it, against igraph's Leiden and NetworKit."""

import random
from functools import partial

import networkit
import numpy as np
import scipy.sparse as sp

import nx_commval as cv
from tests.benchmarks import graphs
from tests.benchmarks.measure import Row, measured, race, timed
from tests.shared import SHARED

RESOLUTIONS = np.geomspace(0.3, 3000, 30).tolist()


def inputs(quick):
    if quick:
        yield "500 nodes", graphs.planted(500)[0]
        return
    yield "100,000 nodes", graphs.planted(100_000)[0]
    yield "kNN, 100,000 nodes", graphs.nearest_neighbours(100_000)[0]
    if SHARED.is_dir():
        yield "com-dblp", graphs.real("com-dblp")
    yield "1,000,000 nodes", graphs.planted(1_000_000)[0]


def by_igraph(converted, resolution=1):
    random.seed(0)
    return np.array(converted.community_leiden("modularity", resolution=resolution).membership)


def in_a_loop(converted, resolutions):
    return {each: by_igraph(converted, each) for each in resolutions}


def by_networkit(adjacency, repeat):
    """Return the time and the name of the faster of NetworKit's two methods."""
    upper = sp.triu(adjacency).tocoo()
    converted = networkit.GraphFromCoo(
        (upper.row.astype(np.uint64), upper.col.astype(np.uint64)), adjacency.shape[0]
    )
    methods = networkit.community.PLM, networkit.community.ParallelLeiden
    return min((timed(lambda each=each: each(converted).run(), repeat)[0], each.__name__) for each in methods)


def shortfall(adjacency, ours, theirs, resolution=1):
    return np.subtract(*(cv.modularity(adjacency, each, resolution=resolution) for each in (theirs, ours)))


def rows(quick):
    for name, adjacency in inputs(quick):
        converted, repeat = graphs.to_igraph(adjacency), 1 if adjacency.shape[0] > 500_000 else 2
        ours, labels = measured(f"`optimize`, {name}", partial(cv.optimize, adjacency), repeat)
        one_run, theirs = timed(partial(by_igraph, converted), repeat)
        assert shortfall(adjacency, labels, theirs) < 0.002
        yield Row(ours.work, ours.ours, ours.peak_mb, "igraph's Leiden", one_run, 4)
        seconds, method = by_networkit(adjacency, repeat)
        yield Row(ours.work, ours.ours, ours.peak_mb, f"NetworKit's {method}", seconds, 1)

        # All the resolutions would take igraph up to ten minutes, so it runs evenly spaced ones.
        step = 5 if repeat == 1 else 3
        loop, theirs = timed(partial(in_a_loop, converted, RESOLUTIONS[step // 2 :: step]), 1)
        seconds, runs = timed(partial(cv.sweep, adjacency, RESOLUTIONS), 1)
        gaps = [shortfall(adjacency, runs[each, 0], labels, each) for each, labels in theirs.items()]
        assert quick or np.mean(gaps) < 0.001
        work = f"`sweep`, {name}; modularity {-max(gaps):+.4f} to {-min(gaps):+.4f}"
        yield Row(work, seconds, None, "igraph's Leiden in a loop", loop * step, 8)
        seconds, choice = timed(partial(cv.select, adjacency), 1)
        yield Row(f"`select`, {name}", seconds, None, "the same loop", loop * step, 4)
        seconds, _ = timed(partial(cv.diagnose, adjacency, choice.labels), 1)
        yield Row(f"`diagnose`, {name}", seconds, None, "one run of igraph's Leiden", one_run, 0.1)
    yield null_sample(300 if quick else 10_000)
    adjacency, labels = graphs.planted(300 if quick else 100_000)
    length, plain = (partial(cv.score, adjacency, labels, each) for each in ("DescriptionLength", "Q"))
    yield race(
        f"`DescriptionLength`, {len(labels):,} nodes", length, "`modularity`", plain, 1 / 3, agree=None
    )


def null_sample(n, samples=40):
    adjacency, labels = graphs.planted(n)
    converted = graphs.to_igraph(adjacency)

    def by_converging():
        random.seed(0)
        converted.rewire(10 * converted.ecount())
        return converted.community_leiden("modularity", n_iterations=-1)

    seconds, _ = timed(partial(cv.significance_test, adjacency, labels, samples=samples, seed=0), 2)
    work, against = (
        f"`significance_test`, a sample, {n:,} nodes",
        "igraph's rewiring, and Leiden to convergence",
    )
    return Row(work, seconds / samples, None, against, timed(by_converging, 2)[0], 30)
