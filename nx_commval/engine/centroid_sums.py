"""Statistics from the rows of centroids alone."""

from typing import Any

import numpy as np

from nx_commval.arrays import CAP, Floats, Ints, capped, difference
from nx_commval.engine.extremes import PairExtremes, mark_row
from nx_commval.engine.scan import Near, Reducer, Source, scan
from nx_commval.engine.stack import Stack, two_least_remote
from nx_commval.jit import helper, kernel
from nx_commval.parallel import Workers
from nx_commval.proximity.far import Far, far_between
from nx_commval.proximity.field import Block


def to_centroids(source: Source, stack: Stack, centroids: Ints, workers: Workers) -> tuple[Floats, Floats]:
    """Return, for each partition and node, its closeness to its own centroid and to the nearest other."""
    own, nearest, others = scan(source, [_ToCentroids(stack, centroids)], workers, np.unique(centroids))[0]
    nodes, own_centroid = np.arange(len(source)), centroids[stack.numbers]
    own = np.where(own == -np.inf, far_between(source.far, nodes, own_centroid), own)
    least = np.array([two_least_remote(source.far, each, each) for each in stack.split(centroids)])
    far = far_between(source.far, nodes, np.where(own_centroid == least[:, :1], least[:, 1:], least[:, :1]))
    return own, np.where(others < np.diff(stack.first)[:, None] - 1, np.maximum(nearest, far), nearest)


class _ToCentroids(Reducer):
    merges = (np.maximum, np.maximum, np.add)

    def __init__(self, stack: Stack, centroids: Ints) -> None:
        self._labels, self._first, self._centroids = stack.labels, stack.first, centroids

    def begin(self, rows: int) -> list[Any]:
        shape = self._labels.shape
        return [np.full(shape, -np.inf), np.full(shape, -np.inf), np.zeros(shape, np.int32)]

    def add(self, state: list[Any], near: Near, at: int, position: int) -> None:
        _spread_rows(near.block, self._labels, self._first, self._centroids, *state)


@kernel
def _spread_rows(
    block: Block, labels: Ints, first: Ints, centroids: Ints, own: Floats, nearest: Floats, others: Ints
) -> None:
    for p in range(len(labels)):
        for r in range(len(block.rows)):
            centroid = block.rows[r]
            if centroids[first[p] + labels[p, centroid]] != centroid:
                continue
            own[p, centroid] = block.diagonal[r]
            for entry in range(block.starts[r], block.stops[r]):
                j = block.columns[entry]
                if labels[p, j] == labels[p, centroid]:
                    own[p, j] = block.values[entry]
                else:
                    nearest[p, j] = max(nearest[p, j], block.values[entry])
                    others[p, j] += 1


def farthest_centroids(source: Source, stack: Stack, centroids: Ints, workers: Workers) -> Floats:
    """Return, for each partition, the closeness of its farthest two centroids."""
    labels = np.where(centroids[stack.numbers] == np.arange(len(source)), 0, -1).astype(np.int32)
    as_one_community = Stack.of(labels, list(np.diff(stack.first)[:, None]), source.far)
    return scan(source, [PairExtremes(source.far, as_one_community)], workers, np.unique(centroids))[0][1]


def worst_overlaps(
    source: Source, stack: Stack, centroids: Ints, scatter: Floats, ceiling: float | None, workers: Workers
) -> Floats:
    """Return, for each community l, the worst (scatter[l] + scatter[m]) / separation of their centroids.

    With a ceiling the separation is ``ceiling - closeness`` and the worst is the greatest. Without,
    it is the closeness itself and the worst is the least.
    """
    reducer = _Overlaps(source.far, stack, centroids, scatter, ceiling)
    worst = scan(source, [reducer], workers, np.unique(centroids))[0][0]
    return worst if ceiling is not None else 0.0 - worst


class _Overlaps(Reducer):
    """Always maximises; the similarity form does so with the scatter's sign turned."""

    merges = (np.maximum,)

    def __init__(
        self, far: Far, stack: Stack, centroids: Ints, scatter: Floats, ceiling: float | None
    ) -> None:
        self._far, self._stack, self._centroids = far, stack, centroids
        self._scatter = -scatter if ceiling is None else scatter
        self._form = (0.0, 1.0) if ceiling is None else (ceiling, -1.0)
        partition = np.repeat(np.arange(len(stack.labels)), np.diff(stack.first))
        self._by_scatter = np.lexsort((-self._scatter, partition))
        by_remoteness = centroids[np.lexsort((far.remoteness[centroids], partition))]
        self._ends = np.stack([by_remoteness[stack.first[:-1]], by_remoteness[stack.first[1:] - 1]], axis=1)

    def begin(self, rows: int) -> list[Any]:
        return [np.full(len(self._centroids), -np.inf), np.zeros(len(self._far.factor), np.int32)]

    def add(self, state: list[Any], near: Near, at: int, position: int) -> None:
        communities = self._centroids, self._scatter, self._by_scatter, self._ends
        _find_overlaps(near.block, self._far, self._stack, communities, self._form, *state)


@helper
def _separation(closeness: float, form: tuple[float, float]) -> float:
    return difference(form[1] * closeness, -form[0])


@kernel
def _find_overlaps(
    block: Block,
    far: Far,
    stack: Stack,
    communities: tuple[Ints, Floats, Ints, Ints],
    form: tuple[float, float],
    worst: Floats,
    marks: Ints,
) -> None:
    centroids, scatter, by_scatter, ends = communities
    for r in range(len(block.rows)):
        i, mark = block.rows[r], mark_row(block, r, marks)
        for p in range(len(stack.labels)):
            labels, first = stack.labels[p], stack.first[p]
            own = first + labels[i]
            if centroids[own] != i:
                continue
            best = -CAP
            for entry in range(block.starts[r], block.stops[r]):
                other = first + labels[block.columns[entry]]
                if centroids[other] == block.columns[entry]:
                    best = max(
                        best, capped(scatter[own] + scatter[other], _separation(block.values[entry], form))
                    )
            # Far centroids come by falling scatter, until no separation in range could set a record.
            one = _separation(far_between(far, i, ends[p, 0]), form)
            two = _separation(far_between(far, i, ends[p, 1]), form)
            for other in by_scatter[first : stack.first[p + 1]]:
                if marks[centroids[other]] == mark:
                    continue
                both = scatter[own] + scatter[other]
                if min(one, two) >= 0 and max(capped(both, one), capped(both, two)) <= best:
                    break
                best = max(best, capped(both, _separation(far_between(far, i, centroids[other]), form)))
            worst[own] = best
