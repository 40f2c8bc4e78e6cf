"""The closeness of the farthest two centroids."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from nx_commval.engine.plan import ByPartition, Reads, Route
from nx_commval.engine.stack import Group, Stack
from nx_commval.engine.statistics.centroids import Centroids
from nx_commval.engine.statistics.extremes import PairExtremes
from nx_commval.engine.store import Store
from nx_commval.runtime.arrays import Ints


class FarthestCentroids(ByPartition):
    def routes(self, store: Store) -> Iterator[Route]:
        yield Route(Reads.SOME_ROWS, 0.05, partial(_farthest, store, self.group), (Centroids(self.group),))


def _farthest(store: Store, group: Group, by_partition: list[Ints]) -> list[float]:
    centroids, stack = np.concatenate(by_partition), group.stack
    labels = np.where(centroids[stack.numbers] == np.arange(len(store.graph)), 0, -1).astype(np.int32)
    as_one_community = Stack.of(labels, list(np.diff(stack.first)[:, None]), group.far)
    _, farthest, _ = store.reduce(PairExtremes(store.blocks, as_one_community), np.unique(centroids))
    return farthest.tolist()
