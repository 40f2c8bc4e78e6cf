"""Covers against partitions and against NetworkX, and omega under heavy overlap."""

from functools import partial

import networkx as nx
import numpy as np

import nx_commval as cv
from tests.benchmarks.agreement import DBLP_TRUTH, dblp_truth
from tests.benchmarks.graphs import planted, real, to_networkx
from tests.benchmarks.measure import measured, race


def rows(quick):
    n = 1000 if quick else 100_000
    adjacency, labels = planted(n, sizes=(20, 100 if quick else 1000))
    partition, cover = as_sets(labels[:, None]), cv.Cover(as_sets(with_more(labels)))
    for call in (cv.modularity, cv.zindex, cv.point_biserial, cv.cindex, evaluate, community_table):
        work = f"{call.__name__}, a cover of {n:,} nodes, 1 to 5 communities to a node"
        ours, plain = partial(call, adjacency, cover), partial(call, adjacency, partition)
        plain()
        yield race(work, ours, "a partition", plain, 0.1, agree=None)

    G = to_networkx(adjacency)
    peer = partial(nx.community.overlapping_modularity, G, cover.communities)
    for name, graph, target in (("a matrix", adjacency, 10), ("a NetworkX graph", G, None)):
        calls = partial(cv.modularity, graph, cover), "NetworkX", peer
        yield race(f"modularity of that cover, from {name}", *calls, target, peer_repeat=1)

    if not quick and DBLP_TRUTH.exists():
        graph, truth = real("com-dblp"), cv.Cover(dblp_truth())
        for call in (community_table, evaluate):
            yield measured(f"{call.__name__}, com-dblp's 13,477 groups", partial(call, graph, truth))[0]

    for name, kept in (("unrelated", 0), ("alike", 0.8)):
        large, small = (partial(cv.omega, *heavy_overlap(size, kept)) for size in (n, n // 10))
        work = f"omega, {n:,} nodes, 5 of 50 communities to a node, {name}"
        yield race(work, large, f"{n // 10:,} nodes", small, 1 / 20, agree=None)


def evaluate(graph, parts):
    return cv.evaluate(graph, [parts], ["Q", "ZIndex", "PB"])


def community_table(graph, parts):
    return cv.community_table(
        graph,
        parts,
        columns=[each.name for each in cv.registry.columns if each.takes_covers and not each.requires],
    )


def with_more(labels):
    """Return five labels for each node, of which one to five differ."""
    rng = np.random.default_rng(0)
    others = rng.choice(labels, (len(labels), 5))
    return np.where(np.arange(5) < rng.integers(5, size=(len(labels), 1)), others, labels[:, None])


def as_sets(labels):
    sets = [set() for _ in range(labels.max() + 1)]
    for node, own in enumerate(labels.tolist()):
        for label in own:
            sets[label].add(node)
    return sets


def heavy_overlap(n, kept):
    """Return two covers, in which this share of the nodes have the same communities."""
    rng = np.random.default_rng(0)
    u, v = rng.random((2, n, 50)).argsort()[:, :, :5]
    return as_sets(u), as_sets(np.where(rng.random((n, 1)) < kept, u, v))
