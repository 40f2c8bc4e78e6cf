"""For each node, its total closeness to its own community and its mean closeness to the nearest other."""

from collections.abc import Iterator
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from nx_commval.engine.plan import ByPartition, Reads, Route
from nx_commval.engine.scan import Near, Reducer
from nx_commval.engine.stack import Cells, Group, Stack, nearest_by_far_field, weigh_cells
from nx_commval.engine.statistics.shortcuts import HopSums
from nx_commval.engine.store import Store
from nx_commval.proximity.far import Far, far_between
from nx_commval.proximity.field import Block
from nx_commval.proximity.hops import Hops
from nx_commval.proximity.neighbourhoods import Neighbourhoods
from nx_commval.proximity.overlap_cells import cell_steps, sums_by_node
from nx_commval.runtime.arrays import Floats, Ints, difference
from nx_commval.runtime.jit import kernel


class ByNode(NamedTuple):
    """One partition's share of `NodeSums`."""

    own: Floats
    nearest: Floats
    nearest_community: Ints
    diagonal: Floats
    #: The sum of the squared excess inside communities, which is nearly free in a pass over the pairs.
    own_squares: float = np.nan


class NodeSums(ByPartition):
    def routes(self, store: Store) -> Iterator[Route]:
        group, field = self.group, store.blocks.field
        yield Route(Reads.NOTHING, 0, lambda sums: sums, (ScannedNodeSums(group),))
        if (steps := field.equal_steps) is not None:
            yield Route(Reads.NOTHING, 0, partial(_of_hops, steps.length), (HopSums(group),))
        if (b := field.plain_overlap) is not None:
            cost = sum(0.2 * cell_steps(b, each.k) + 6 * b.matrix.nnz for each in group.partitions)
            yield Route(Reads.NOTHING, cost / field.work.sum(), partial(_of_cells, b, store, group))


def _of_hops(length: float, by_partition: list[Hops]) -> list[ByNode]:
    return [
        ByNode(-length * own, -length * nearest, community, np.zeros(len(own)))
        for own, nearest, community, _ in by_partition
    ]


def _of_cells(b: Neighbourhoods, store: Store, group: Group) -> list[ByNode]:
    found = store.workers.share(sums_by_node, group.partitions, b, description="TO")
    return [ByNode(*each, np.sign(b.size)) for each in found]


class ScannedNodeSums(ByPartition):
    def routes(self, store: Store) -> Iterator[Route]:
        yield Route(Reads.ALL, 0.35 * len(self.group), reducer=lambda blocks: CommunitySums(self.group))


class CommunitySums(Reducer):
    """Gives a `ByNode` for each partition, with an item for each row that is read."""

    merges = (None, None, None, None, np.add)

    def __init__(self, group: Group) -> None:
        self._far, self._stack, self._cells = group.far, group.stack, group.cells
        self._far_nearest = nearest_by_far_field(group.stack, group.cells, group.far)
        self._shares = 1 / group.stack.sizes

    def begin(self, rows: int) -> list[Any]:
        shape, most = (len(self._stack.labels), rows), np.diff(self._stack.first).max()
        scratch = np.zeros(most), np.zeros(most, np.uint8), np.empty(most + 1, np.uint32)
        by_row = np.empty(shape), np.empty(shape), np.empty(shape, np.int32), np.empty(rows)
        return [*by_row, np.zeros(shape[0]), scratch]

    def add(self, state: list[Any], near: Near, at: int, position: int) -> None:
        own, nearest, community, diagonal, squares, scratch = state
        block = near.block._replace(values=near.excess(self._far))
        diagonal[at : at + len(block.rows)] = block.diagonal
        far = self._far, self._cells, self._far_nearest
        _sum_by_community(
            block, self._stack, self._shares, far, scratch, at, (own, nearest, community, squares)
        )

    def finish(self, *merged: Any) -> list[ByNode]:
        own, nearest, community, diagonal, squares = merged
        return list(map(ByNode, own, nearest, community, repeat(diagonal), squares))


@kernel
def _sum_by_community(
    block: Block,
    stack: Stack,
    shares: Floats,
    far_field: tuple[Far, Cells, tuple[Ints, Floats]],
    scratch: tuple[Floats, Ints, Ints],
    at: int,
    results: tuple[Any, ...],
) -> None:
    rows, starts, stops, columns, excess, _ = block
    far, cells, (far_nearest, far_profile) = far_field
    sums, is_touched, touched = scratch
    own_sums, nearest_means, nearest_communities, own_squares = results
    for p in range(len(stack.labels)):
        labels, first, k = stack.labels[p], stack.first[p], stack.first[p + 1] - stack.first[p]
        share = shares[first:]
        for r in range(len(rows)):
            i = rows[r]
            own, factor, far_row = labels[i], far.factor[i], far.table[far.classes[i]]
            is_touched[own], count, squares = 1, np.uint64(0), 0.0
            for entry in range(np.uint64(starts[r]), np.uint64(stops[r])):
                m, value = np.uint32(labels[np.uint32(columns[entry])]), excess[entry]
                sums[m] += value
                squares += (value * (m == own)) ** 2
                touched[count] = m
                count += np.uint64(is_touched[m] == 0)
                is_touched[m] = 1
            own_squares[p] += squares
            far_sum = difference(
                factor * weigh_cells(cells, first + own, far_row), -far.offset * stack.sizes[first + own]
            )
            own_sums[p, at + r] = difference(sums[own] - far_between(far, i, i), -far_sum)

            if int(count) < k - 1:
                # The best of the untouched communities is a candidate too.
                untouched = far_nearest[p, far.classes[i], int(far_nearest[p, far.classes[i], 0] == own)]
                while far.constant and is_touched[untouched]:
                    untouched += 1
                touched[count] = untouched
                count += np.uint64(is_touched[untouched] == 0)
            best, nearest = -np.inf, -1
            far_bound = far.offset + factor * far_profile[p, far.classes[i], 0]
            for place in range(count):
                other = touched[place]
                mean = sums[other] * share[other]
                sums[other], is_touched[other] = 0.0, 0
                if mean + far_bound > best:
                    far_mean = factor * weigh_cells(cells, first + other, far_row) * share[other]
                    mean = difference(mean, -difference(far_mean, -far.offset))
                    if mean > best:
                        best, nearest = mean, int(other)
            sums[own], is_touched[own] = 0.0, 0
            nearest_means[p, at + r], nearest_communities[p, at + r] = best, nearest
