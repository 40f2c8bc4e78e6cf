"""The moments and the extremes of all pairs."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nx_commval.engine.moments import Moments, PairSums, complete, of_power_sums, out_of_range
from nx_commval.engine.plan import Reads, Route, Statistic
from nx_commval.engine.scan import Blocks, Near
from nx_commval.engine.stack import Group
from nx_commval.engine.statistics.shortcuts import AllValues, CycleSums, Histogram
from nx_commval.engine.store import Store
from nx_commval.proximity.far import far_between
from nx_commval.proximity.field import Block
from nx_commval.runtime.arrays import ROUNDING, Floats
from nx_commval.runtime.jit import kernel

#: Proximities beyond this, or all within its inverse, cannot be squared and summed.
_LARGEST_VALUE = 1e140


class AllPairs(NamedTuple):
    """The result of `Overall`."""

    moments: Moments
    trace: float
    near_pairs: float
    #: The least value among the near pairs, and the greatest among all.
    lowest_near: float
    highest: float

    @property
    def varies(self) -> bool:
        """Whether pairs differ by more than rounding."""
        has_far_pairs = self.near_pairs < self.moments.pairs
        lowest = min(self.lowest_near, self.moments.mean) if has_far_pairs else self.lowest_near
        return self.highest - lowest > ROUNDING * max(abs(lowest), abs(self.highest))


class Overall(Statistic):
    lasting = True

    def routes(self, store: Store) -> Iterator[Route]:
        yield Route(Reads.NOTHING, 0, partial(_completed, store), after=(_NearPairs(),))
        yield Route(Reads.NOTHING, 0, partial(_of_histogram, store), after=(AllValues(),))


class OverallMoments(Statistic):
    lasting = True

    def routes(self, store: Store) -> Iterator[Route]:
        def of_cycles(sums: Floats) -> Moments:
            return of_power_sums(store.blocks, [store.whole.pairs_together], sums[:1])[0]

        yield Route(Reads.NOTHING, 0, lambda pairs: pairs.moments, (Overall(),))
        for group in (store.group, Group([], store.blocks.far)):
            yield Route(Reads.NOTHING, 0, of_cycles, (CycleSums(group),))


class _NearPairs(Statistic):
    def routes(self, store: Store) -> Iterator[Route]:
        yield Route(Reads.HALF, 0.06, reducer=NearPairSums)


class NearPairSums(PairSums):
    """Gives the sums of the one-community partition, the diagonal's sum, and the extreme near values."""

    merges = (np.add, np.add, np.maximum)

    def __init__(self, blocks: Blocks) -> None:
        super().__init__(blocks, np.empty((1, 0), np.int32))

    def begin(self, rows: int) -> list[Any]:
        return [*super().begin(rows), np.zeros(()), np.full(2, -np.inf)]

    def add(self, state: list[Any], near: Near, at: int, position: int) -> None:
        super().add(state, near, at, position)
        _, trace, extremes = state
        trace += near.block.diagonal.sum()
        _widen(near.block, extremes)


@kernel
def _widen(block: Block, extremes: Floats) -> None:
    lowest, highest = -extremes[0], extremes[1]
    for r in range(len(block.rows)):
        for entry in range(np.uint64(block.starts[r]), np.uint64(block.stops[r])):
            lowest, highest = min(lowest, block.values[entry]), max(highest, block.values[entry])
    extremes[0], extremes[1] = -lowest, highest


def _completed(store: Store, near: tuple[Floats, Floats, Floats]) -> AllPairs:
    (sums, trace, extremes), far = near, store.blocks.far
    if 0 < extremes.max() < 1 / _LARGEST_VALUE or extremes.max() > _LARGEST_VALUE:
        raise out_of_range(store.blocks)
    near_pairs, lowest, highest = float(sums[0, 0, 0]), float(-extremes[0]), float(extremes[1])
    if near_pairs < store.whole.pairs_together:
        closest = far.offset if far.constant else far_between(far, *np.argpartition(far.remoteness, 1)[:2])
        highest = max(highest, float(closest))
    (moments,) = complete(store.blocks, store.group_of(store.whole), sums)
    return AllPairs(moments, float(trace), near_pairs, lowest, highest)


def _of_histogram(store: Store, histogram: Histogram) -> AllPairs:
    lowest, highest = histogram.values[[0, -1]].tolist()
    if not 1 / _LARGEST_VALUE < -lowest < _LARGEST_VALUE:
        raise out_of_range(store.blocks)
    return AllPairs(histogram.moments, 0.0, store.whole.pairs_together, lowest, highest)
