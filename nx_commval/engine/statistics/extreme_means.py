"""The sums of the smallest and of the largest proximities, found by narrowing histograms instead of sorting.

Each pass cuts the ranges that still hold a wanted rank into bins. Near pairs are counted from blocks,
less their far values; the far values of all pairs are counted by a sweep over nodes sorted by remoteness.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nx_commval.engine.plan import ByPartition, Reads, Route
from nx_commval.engine.scan import Blocks, Near, Reducer, scan
from nx_commval.engine.stack import Group
from nx_commval.engine.statistics.overall import NearPairSums, Overall
from nx_commval.engine.statistics.shortcuts import AllValues, Histogram
from nx_commval.engine.store import Store
from nx_commval.proximity.far import Far, far_between
from nx_commval.proximity.field import Block
from nx_commval.runtime.arrays import ROUNDING, Floats, Ints
from nx_commval.runtime.jit import helper, kernel

MOST_BINS = 1 << 15
FEWEST_BINS = 32
_ROWS_TO_GUESS_FROM, _CLEARLY_DIFFERENT = 128, 1e-6


class _Ranges(NamedTuple):
    """Sorted, disjoint, closed ranges. Each has ``bins`` slots, and the gaps around them have one each."""

    lows: Floats
    highs: Floats
    scales: Floats
    bins: int


class _Tiers(NamedTuple):
    """Nodes of equal remoteness, from the least remote: one example, how many, and running sums."""

    examples: Ints
    counts: Floats
    counts_before: Floats
    #: For each far class, the sum of factor·table over the tiers before this one, and from this one on.
    sums_before: Floats
    sums_from: Floats


class ExtremeMeans(ByPartition):
    takes_covers = True

    def routes(self, store: Store) -> Iterator[Route]:
        yield Route(Reads.HALF, 1.0, partial(_extreme_means, store, self.group))
        yield Route(Reads.NOTHING, 0, partial(_of_histogram, store, self.group), (AllValues(),))


def _of_histogram(store: Store, group: Group, histogram: Histogram) -> list[Any]:
    return [histogram.extreme_means(store.pairs_together(each)) for each in group.partitions]


def _extreme_means(store: Store, group: Group) -> list[Any]:
    """Return the means of the least close and of the closest pairs, as many as each partition joins."""
    blocks = store.blocks.of(store.blocks.field.half())
    counts = np.array([store.pairs_together(each) for each in group.partitions])
    far, pairs = blocks.far, store.whole.pairs_together
    ranks = np.concatenate([counts, pairs - counts]).astype(np.float64)
    tiers = _tiers(far)
    far_ends = far_between(far, tiers.examples, tiers.examples).tolist() if not far.constant else []
    far_ends += [far.offset] * (far.constant and bool(store.blocks.field.work.min() < len(blocks)))
    if (first_range := _first_range(store, blocks, far_ends)) is None:
        return [None] * len(group)
    lows, highs = np.array(first_range)[:, None]
    sums, unsettled = np.empty((len(ranks), 2)), np.arange(len(ranks))
    while unsettled.size:
        bins = max(
            int(min(MOST_BINS, np.minimum(blocks.field.work, len(blocks)).sum())) // len(lows), FEWEST_BINS
        )
        ranges = _Ranges(lows, highs, bins / (highs - lows), bins)
        ((totals, extremes),) = scan(blocks, [_Binned(blocks, ranges)], store.workers, group.row_order)
        if far.constant and (far_pairs := pairs - totals[:, 0].sum()):
            _count(_single(far.offset), ranges, far_pairs, blocks.origin, totals, extremes)
        found = _locate(ranges, _running(totals), extremes, far, tiers, blocks.origin, ranks[unsettled])
        sums[unsettled], doubt, lows, highs = found[:, :2], found[:, 2], found[:, 3], found[:, 4]
        spread = np.tile(sums[len(counts) :, 1] - sums[: len(counts), 0], 2)
        open_ = doubt > ROUNDING * np.abs(spread[unsettled])
        unsettled, (lows, place) = unsettled[open_], np.unique(lows[open_], return_index=True)
        highs = highs[open_][place]
    least, most = sums[: len(counts), 0], sums[len(counts) :, 1]
    return (blocks.origin + np.transpose([least, most]) / counts[:, None]).tolist()


def _first_range(store: Store, blocks: Blocks, far_values: list[float]) -> tuple[float, float] | None:
    """Guess the range of the values from a few rows; None if all are equal. A poor guess only costs time."""
    rows = np.unique(np.linspace(0, len(blocks) - 1, _ROWS_TO_GUESS_FROM).astype(np.int32))
    ((_, _, (negated, highest)),) = scan(blocks, [NearPairSums(blocks)], store.workers, rows)
    lowest = -negated
    if not highest - lowest > _CLEARLY_DIFFERENT * max(abs(lowest), abs(highest)):
        overall = store.get(Overall())
        if not overall.varies:
            return None
        lowest, highest = min(overall.lowest_near, overall.moments.mean), overall.highest
    return min([lowest, *far_values]), max([highest, *far_values])


def _single(value: float) -> Block:
    row, start = np.zeros(1, np.int32), np.zeros(1, np.int64)
    return Block(row, start, start + 1, row, np.array([value]), np.zeros(1))


def _running(totals: Floats) -> Floats:
    """Return, at each edge between slots: the count and the sum below it, and the sum above it."""
    running = np.zeros((len(totals) + 1, 3))
    running[1:, :2] = np.cumsum(totals, axis=0)
    running[:-1, 2] = np.cumsum(totals[::-1, 1])[::-1]
    return running


def _tiers(far: Far) -> _Tiers:
    _, examples, counts = np.unique(far.remoteness[: 0 if far.constant else None], True, return_counts=True)
    terms = far.table[:, far.classes[examples]] * (counts * far.factor[examples])
    before, onward = np.zeros((2, len(terms), len(examples) + 1))
    before[:, 1:], onward[:, :-1] = np.cumsum(terms, axis=1), np.cumsum(terms[:, ::-1], axis=1)[:, ::-1]
    return _Tiers(examples, counts.astype(np.float64), np.append(0.0, np.cumsum(counts)), before, onward)


class _Binned(Reducer):
    """Gives each slot's count and sum, and the greatest of its negated and of its plain values."""

    merges = (np.add, np.maximum)

    def __init__(self, blocks: Blocks, ranges: _Ranges) -> None:
        self._ranges, self._weight, self._origin = ranges, blocks.pair_weight, blocks.origin

    def begin(self, rows: int) -> list[Any]:
        slots = len(self._ranges.lows) * (self._ranges.bins + 1) + 1
        return [np.zeros((slots, 2)), np.full((slots, 2), -np.inf)]

    def add(self, state: list[Any], near: Near, at: int, position: int) -> None:
        _count(near.block, self._ranges, self._weight, self._origin, *state)
        if near.far_values.size:
            _count(
                near.block._replace(values=near.far_values), self._ranges, -self._weight, self._origin, *state
            )


@helper
def _slot(lows: Floats, highs: Floats, scales: Floats, bins: int, value: float) -> int:
    """Return a value's slot, which never falls as the value grows."""
    index, count = 0, len(lows)
    while count > 1:
        half = count >> 1
        index += half * int(lows[index + half] <= value)
        count -= half
    inside = 1 + int(min(max(value - lows[index], 0.0) * scales[index], bins - 1))
    return index * (bins + 1) + (0 if value < lows[index] else bins + 1 if value > highs[index] else inside)


@kernel
def _count(
    block: Block, ranges: _Ranges, weight: float, origin: float, totals: Floats, extremes: Floats
) -> None:
    lows, highs, scales, bins = ranges
    for r in range(len(block.rows)):
        for entry in range(np.uint64(block.starts[r]), np.uint64(block.stops[r])):
            value = block.values[entry]
            slot = np.uint64(_slot(lows, highs, scales, bins, value))
            totals[slot, 0] += weight
            totals[slot, 1] += weight * (value - origin)
            if -value > extremes[slot, 0] or value > extremes[slot, 1]:
                extremes[slot, 0], extremes[slot, 1] = (
                    max(extremes[slot, 0], -value),
                    max(extremes[slot, 1], value),
                )


@helper
def _far_side(
    ranges: _Ranges, far: Far, tiers: _Tiers, edge: int
) -> tuple[float, float, float, float, float]:
    """Split the far values of all pairs at an edge between slots.

    Returns the count below, the sums (about the offset) below and above, and the values next to the edge.
    """
    lows, highs, scales, bins = ranges
    examples, counts, counts_before, sums_before, sums_from = tiers
    count, below, above, last_below, first_above = 0.0, 0.0, 0.0, -np.inf, np.inf
    split = len(examples)
    for a in range(len(examples)):
        i = examples[a]
        while split > 0 and _slot(lows, highs, scales, bins, far_between(far, i, examples[split - 1])) < edge:
            split -= 1
        factor, far_class, is_below = far.factor[i], far.classes[i], a >= split
        with_itself = factor * far.table[far_class, far_class]
        count += counts[a] * (counts_before[-1] - counts_before[split] - is_below)
        below += counts[a] * factor * (sums_from[far_class, split] - with_itself * is_below)
        above += counts[a] * factor * (sums_before[far_class, split] - with_itself * (not is_below))
        if split < len(examples):
            last_below = max(last_below, far_between(far, i, examples[split]))
        if split > 0:
            first_above = min(first_above, far_between(far, i, examples[split - 1]))
    return count / 2, below / 2, above / 2, last_below, first_above


@kernel
def _locate(
    ranges: _Ranges, running: Floats, extremes: Floats, far: Far, tiers: _Tiers, origin: float, ranks: Floats
) -> Floats:
    """Return for each rank: the sums up to it and past it, a bound on their error, and its slot's range."""
    found = np.empty((len(ranks), 5))
    for t in range(len(ranks)):
        slot, end = 0, len(extremes)
        while end - slot > 1:
            edge = (slot + end) >> 1
            if running[edge, 0] + _far_side(ranges, far, tiers, edge)[0] < ranks[t]:
                slot = edge
            else:
                end = edge
        count_before, sum_before, _, _, first_inside = _far_side(ranges, far, tiers, slot)
        count_through, _, sum_after, last_inside, _ = _far_side(ranges, far, tiers, end)
        taken, left = ranks[t] - running[slot, 0] - count_before, running[end, 0] + count_through - ranks[t]
        low, high = min(-extremes[slot, 0], first_inside), max(extremes[slot, 1], last_inside)
        middle = (low + high) / 2 - origin
        found[t, 0] = running[slot, 1] + sum_before + taken * middle
        found[t, 1] = running[end, 2] + sum_after + left * middle
        found[t, 2], found[t, 3], found[t, 4] = (taken + left) * (high - low), low, high
    return found
