"""From NetworkX and igraph."""

from functools import partial

import networkx as nx

import nx_commval as cv
from tests.benchmarks import graphs
from tests.benchmarks.measure import race


def same(ours, peer):
    return not (ours.adjacency != peer).nnz


def rows(quick):
    n = 300 if quick else 100_000
    A, labels = graphs.planted(n)
    communities = [set(rows.tolist()) for rows in cv.Partition.from_codes(labels).members()]
    G = graphs.to_networkx(A)
    ours, peer = (partial(function, G, communities) for function in (cv.modularity, nx.community.modularity))
    yield race(f"`modularity`, NetworkX graph of {n:,} nodes", ours, "NetworkX", peer, 1.5)
    named = nx.relabel_nodes(graphs.to_networkx(graphs.with_real_weights(A)), "user{}".format)
    for work, graph, target in ((f"{n:,} nodes", G, 4), ("names and weights", named, None)):
        peer = partial(nx.to_scipy_sparse_array, graph)
        ours = partial(cv.prepare, graph)
        yield race(
            f"`prepare` from NetworkX, {work}", ours, "`to_scipy_sparse_array`", peer, target, agree=same
        )
    del G, named, graph, ours, peer
    graph = graphs.to_igraph(A)
    ours, peer = partial(cv.prepare, graph), graph.get_adjacency_sparse
    yield race(f"`prepare` from igraph, {n:,} nodes", ours, "`get_adjacency_sparse`", peer, 3, agree=same)
