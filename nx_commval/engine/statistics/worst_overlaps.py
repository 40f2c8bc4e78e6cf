"""For each community l, the worst (scatter[l] + scatter[m]) / separation of their centroids.

As a distance the separation is ``ceiling - closeness``, and the worst is the greatest. Otherwise it is the
closeness itself, and the worst is the least.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nx_commval.engine.plan import ByPartition, Reads, Route
from nx_commval.engine.scan import Near, Reducer
from nx_commval.engine.stack import Group, Stack, mark_row
from nx_commval.engine.statistics.ceiling import Ceiling
from nx_commval.engine.statistics.centroids import Centroids
from nx_commval.engine.statistics.scatter import Scatter, Spread
from nx_commval.engine.store import Store
from nx_commval.proximity.far import Far, far_between
from nx_commval.proximity.field import Block
from nx_commval.runtime.arrays import CAP, Floats, Ints, capped, difference, offsets
from nx_commval.runtime.jit import helper, kernel

#: More than the number of exponents that a float can have.
_EXPONENTS = 4096


@dataclass(frozen=True)
class WorstOverlaps(ByPartition):
    as_distance: bool = True

    def routes(self, store: Store) -> Iterator[Route]:
        after = Centroids(self.group), Scatter(self.group, self.as_distance), *[Ceiling()] * self.as_distance
        yield Route(Reads.SOME_ROWS, 0.05, partial(_worst, store, self.group), after)


def _worst(
    store: Store, group: Group, by_partition: list[Ints], spreads: list[Spread], ceiling: float | None = None
) -> list[Floats]:
    centroids, scatter = np.concatenate(by_partition), np.concatenate([each.mean for each in spreads])
    worst = store.reduce(_Overlaps(group.far, group.stack, centroids, scatter, ceiling), np.unique(centroids))
    return group.stack.split(worst if ceiling is not None else 0.0 - worst)


class _Queues(NamedTuple):
    """The communities of each partition whose centroids are about equally remote, by falling scatter."""

    #: Where each partition's queues start, and where each queue starts in ``communities``.
    first: Ints
    starts: Ints
    communities: Ints
    #: The least and the most remote centroid of each queue.
    ends: Ints

    @classmethod
    def of(cls, far: Far, stack: Stack, centroids: Ints, scatter: Floats) -> _Queues:
        partition = np.repeat(np.arange(len(stack.labels)), np.diff(stack.first))
        factor = far.factor[centroids]
        octave = np.where(factor > 0, np.frexp(factor)[1] + _EXPONENTS // 2, 0)
        queue = (partition * len(far.table) + far.classes[centroids]) * _EXPONENTS + octave
        starts = offsets(np.unique(queue, return_counts=True)[1])
        by_remoteness = centroids[np.lexsort((far.remoteness[centroids], queue))]
        ends = np.stack([by_remoteness[starts[:-1]], by_remoteness[starts[1:] - 1]], axis=1)
        return cls(np.searchsorted(starts, stack.first), starts, np.lexsort((-scatter, queue)), ends)


class _Overlaps(Reducer):
    """Always maximises; the similarity form does so with the scatter's sign turned."""

    merges = (np.maximum,)

    def __init__(
        self, far: Far, stack: Stack, centroids: Ints, scatter: Floats, ceiling: float | None
    ) -> None:
        self._far, self._stack, self._centroids = far, stack, centroids
        self._scatter = -scatter if ceiling is None else scatter
        self._form = (0.0, 1.0) if ceiling is None else (ceiling, -1.0)
        self._queues = _Queues.of(far, stack, centroids, self._scatter)

    def begin(self, rows: int) -> list[Any]:
        return [np.full(len(self._centroids), -np.inf), np.zeros(len(self._far.factor), np.int32)]

    def add(self, state: list[Any], near: Near, at: int, position: int) -> None:
        communities = self._centroids, self._scatter, self._queues
        _find_overlaps(near.block, self._far, self._stack, communities, self._form, *state)


@helper
def _separation(closeness: float, form: tuple[float, float]) -> float:
    return difference(form[1] * closeness, -form[0])


@kernel
def _find_overlaps(
    block: Block,
    far: Far,
    stack: Stack,
    communities: tuple[Ints, Floats, _Queues],
    form: tuple[float, float],
    worst: Floats,
    marks: Ints,
) -> None:
    centroids, scatter, (first_queue, starts, queued, ends) = communities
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
            for queue in range(first_queue[p], first_queue[p + 1]):
                one = _separation(far_between(far, i, ends[queue, 0]), form)
                two = _separation(far_between(far, i, ends[queue, 1]), form)
                # A negative separation turns the order of the quotients round.
                negative, start, stop = max(one, two) < 0, starts[queue], starts[queue + 1]
                for step in range(stop - start):
                    place = stop - 1 - step if negative else start + step
                    j, both = centroids[queued[place]], scatter[own] + scatter[queued[place]]
                    if marks[j] == mark:
                        continue
                    if (negative or min(one, two) >= 0) and max(capped(both, one), capped(both, two)) <= best:
                        break
                    best = max(best, capped(both, _separation(far_between(far, i, j), form)))
            worst[own] = best
