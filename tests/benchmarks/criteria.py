"""Shortest-path silhouettes, tables, and modularity on a prepared graph."""

from functools import partial

import cdlib
import networkit as nk
import numpy as np
from cdlib import evaluation
from sklearn.metrics import silhouette_score

import nx_commval as cv
from tests.benchmarks import graphs
from tests.benchmarks.measure import Row, race, timed

CDLIB_COLUMNS = {
    "size": evaluation.size,
    "internal_weight": evaluation.edges_inside,
    "density": evaluation.internal_edge_density,
    "average_internal_degree": evaluation.average_internal_degree,
    "expansion": evaluation.expansion,
    "cut_ratio": evaluation.cut_ratio,
    "flake_odf": evaluation.flake_odf,
    "triangle_participation": evaluation.triangle_participation_ratio,
    "hub_dominance": evaluation.hub_dominance,
}


def rows(quick):
    yield from shortest_paths(300 if quick else 10_000)
    yield many_partitions(300 if quick else 100_000)
    yield community_table(300 if quick else 100_000)
    yield modularity(300 if quick else 1_000_000)


def shortest_paths(n):
    A, labels = graphs.planted(n)
    graph = nk.nxadapter.nx2nk(graphs.to_networkx(A))

    def all_distances():
        distances = nk.distance.APSP(graph).run().getDistances(asarray=True)
        apart = distances > n
        distances[apart] = 0
        distances[apart] = distances.max() + 1
        return distances

    def zindex():
        distances = all_distances()
        deviations = distances[np.triu(np.equal.outer(labels, labels), 1)] - distances.mean()
        return deviations.sum() / np.sqrt((deviations**2).sum() / 2)

    def pairs():
        upper = np.triu(np.ones((n, n), bool), 1)
        return all_distances()[upper], np.equal.outer(labels, labels)[upper]

    def cindex():
        distances, together = pairs()
        count = together.sum()
        ordered = np.partition(distances, [count, len(distances) - count])
        least, most = ordered[:count].sum(), ordered[-count:].sum()
        return (distances[together].sum() - least) / (most - least)

    for function, against, peer in (
        (
            cv.silhouette,
            "scikit-learn",
            lambda: silhouette_score(all_distances(), labels, metric="precomputed"),
        ),
        (cv.zindex, "NumPy", zindex),
        (cv.point_biserial, "NumPy", lambda: np.corrcoef(*pairs())[0, 1]),
        (cv.cindex, "NumPy", cindex),
    ):
        ours = partial(function, A, labels, proximity="SP")
        yield race(
            f"`{function.__name__}` SP, {n:,} nodes",
            ours,
            f"NetworKit and {against}",
            peer,
            100,
            peer_repeat=1,
        )
    A, labels = graphs.planted(10 * n)
    together = partial(cv.evaluate, A, [labels], ["Silhouette", "ZIndex", "PB", "CIndex"], proximity="SP")
    yield Row(f"silhouette, Z, PB and C on SP, {10 * n:,} nodes", timed(together, 1)[0])


def many_partitions(n):
    (A, labels), rng = graphs.planted(n), np.random.default_rng(0)
    partitions = [
        np.where(rng.random(n) < 0.01 * count, rng.permutation(labels), labels) for count in range(50)
    ]
    table = partial(cv.evaluate, A, criteria=["Q", "ZIndex' TO", "PB' TO", "SWC0 TO"])
    return race(
        f"`evaluate`, 50 partitions × (Q, Z, PB, SWC0), {n:,} nodes",
        partial(table, partitions),
        "one partition",
        partial(table, partitions[:1]),
        1 / 15,
        agree=lambda many, one: np.allclose(many[:1], one),
    )


def community_table(n):
    A, labels = graphs.planted(n)
    G, communities = (
        graphs.to_networkx(A),
        [rows.tolist() for rows in cv.Partition.from_codes(labels).members()],
    )
    clustering = cdlib.NodeClustering(communities, G)
    clustering.communities = communities  # CDlib sorts them by size.
    return race(
        f"`community_table`, {len(CDLIB_COLUMNS)} columns, NetworkX graph of {n:,} nodes",
        partial(cv.community_table, G, communities, columns=CDLIB_COLUMNS),
        "CDlib",
        lambda: [peer(G, clustering, summary=False) for peer in CDLIB_COLUMNS.values()],
        30,
        agree=lambda ours, theirs: np.allclose(ours.T, np.nan_to_num(np.array(theirs, float))),
        peer_repeat=1,
    )


def modularity(n):
    A, labels = graphs.planted(n)
    ours = partial(cv.modularity, cv.prepare(A), labels)
    peer = partial(graphs.to_igraph(A).modularity, labels.tolist())
    return race(f"`modularity`, prepared, {n:,} nodes", ours, "igraph", peer, 2, repeat=7)
