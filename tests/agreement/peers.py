"""NetworKit's indices for overlapping communities."""

import networkit as nk
import numpy as np


def networkit_cover(communities, n):
    cover = nk.Cover(n)
    cover.setUpperBound(len(communities))
    for number, members in enumerate(communities):
        for node in members:
            cover.addToSubset(number, node)
    return cover


def networkit_onmi(graph, u, v):
    return 1 - nk.community.OverlappingNMIDistance().getDissimilarity(graph, u, v)


def networkit_f1(graph, u, v):
    runs = (nk.community.CoverF1Similarity(graph, *covers).run() for covers in ((u, v), (v, u)))
    return np.mean([run.getUnweightedAverage() for run in runs])
