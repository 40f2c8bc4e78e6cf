"""The closest pair that a partition separates, and the farthest pair that it keeps together."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from nx_commval.engine.plan import ByPartition, Reads, Route
from nx_commval.engine.scan import Blocks, Near, Reducer
from nx_commval.engine.stack import Group, Stack, mark_row, most_remote_unmarked, two_least_remote
from nx_commval.engine.store import Store
from nx_commval.proximity.far import Far, far_between
from nx_commval.proximity.field import Block
from nx_commval.runtime.arrays import Floats, Ints
from nx_commval.runtime.jit import kernel


class Extremes(ByPartition):
    def routes(self, store: Store) -> Iterator[Route]:
        group = self.group
        yield Route(Reads.NOTHING, 0, partial(_completed, group), (_NearExtremes(group),))


class _NearExtremes(ByPartition):
    def routes(self, store: Store) -> Iterator[Route]:
        group = self.group
        # A far field that varies is searched for each node, which takes its whole row.
        reads = Reads.HALF if group.far.constant else Reads.ALL
        yield Route(reads, 0.2 * len(group), reducer=lambda blocks: PairExtremes(blocks, group.stack))


def _completed(group: Group, near: tuple[Floats, Floats, Floats]) -> list[tuple[float, float]]:
    """Complete the extreme near pairs with the far pairs."""
    closest, farthest, counts = near
    for p, each in enumerate(group.partitions):
        apart, together = counts[p]
        if apart < each.n * (each.n - 1) // 2 - each.pairs_together:
            pair = two_least_remote(group.far, np.arange(each.n), each.labels)
            closest[p] = max(closest[p], far_between(group.far, *pair))
        if group.far.constant and together < each.pairs_together:
            farthest[p] = min(farthest[p], group.far.offset)
    return list(zip(closest.tolist(), farthest.tolist(), strict=True))


class PairExtremes(Reducer):
    """Gives, for each partition: the closest near pair apart, the farthest together, and how many of each.

    In whole rows, the farthest may be a far pair.
    """

    merges = (np.maximum, np.minimum, np.add)

    def __init__(self, blocks: Blocks, stack: Stack) -> None:
        self._far, self._stack, self._weight = blocks.far, stack, blocks.pair_weight

    def begin(self, rows: int) -> list[Any]:
        count, n = self._stack.labels.shape
        return [
            np.full(count, -np.inf),
            np.full(count, np.inf),
            np.zeros((count, 2)),
            np.zeros(n, np.int32),
        ]

    def add(self, state: list[Any], near: Near, at: int, position: int) -> None:
        _find_extremes(near.block, self._far, self._stack, self._weight, *state)


@kernel
def _find_extremes(
    block: Block,
    far: Far,
    stack: Stack,
    weight: float,
    closest: Floats,
    farthest: Floats,
    counts: Floats,
    marks: Ints,
) -> None:
    rows, starts, stops, columns, values, _ = block
    for r in range(len(rows)):
        is_whole = weight < 1
        mark = mark_row(block, r, marks) if is_whole else 0
        for p in range(len(stack.labels)):
            labels = stack.labels[p]
            own = labels[rows[r]]
            if own < 0:
                continue
            highest, lowest, together = closest[p], farthest[p], 0
            for entry in range(np.uint64(starts[r]), np.uint64(stops[r])):
                inside, value = labels[np.uint32(columns[entry])] == own, values[entry]
                together += int(inside)
                # Records are rare, so these branches are predicted well.
                if (value < lowest) & inside:
                    lowest = value
                if (value > highest) & (not inside):
                    highest = value
            if is_whole and together < stack.sizes[stack.first[p] + own] - 1:
                j = most_remote_unmarked(stack, stack.first[p] + own, marks, mark)
                lowest = min(lowest, far_between(far, rows[r], j))
            closest[p], farthest[p] = highest, lowest
            counts[p, 0] += weight * (stops[r] - starts[r] - together)
            counts[p, 1] += weight * together
