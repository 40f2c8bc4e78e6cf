"""Each node's sum of unweighted TO to each community, without visiting the pairs around a hub.

Nodes go from the least degree up. A centre has a cell for each community among its neighbours: how many
members are yet to come, which divide by the current node's degree, and Σ 1/degree over those that are past.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nx_commval.partition import Partition
from nx_commval.proximity.neighbourhoods import ROWS_AT_ONCE, Neighbourhoods, Rows
from nx_commval.runtime.arrays import Floats, Ints, divide, grouped_order, offsets
from nx_commval.runtime.jit import kernel, prefetch
from nx_commval.runtime.parallel import Workers, steps

#: Each task fills the cells anew, so it must take this many steps for each edge. Large graphs get two.
_STEPS_PER_EDGE, _STEPS_AT_ONCE = 100, 1 << 24


class _Tallies(NamedTuple):
    """What one step reads shares a line of the cache, so the last two arrays are views of one."""

    #: For each centre: its first cell, the one after its last, its community and its degree.
    centres: Ints
    #: Column 0 has the cell's community, and column 1 how many of its members are to come.
    ahead: Ints
    #: Column 1 has the sum over those that are past.
    past: Floats


def cell_steps(b: Neighbourhoods, k: int) -> float:
    """Return about the most steps that it can take with k communities."""
    return float(b.size @ np.minimum(b.size, k))


def sums_by_node(b: Neighbourhoods, workers: Workers, partition: Partition) -> tuple[Floats, Floats, Ints]:
    """Return each node's sum over its own community, its greatest mean over another, and which that is."""
    by_community = grouped_order(partition.labels)
    order = by_community[grouped_order(b.size[by_community].astype(np.int32))]
    work = offsets((b.size + b.sum_over(np.minimum(b.size, partition.k)))[order].astype(np.int64))
    count = (
        1 + (work[-1] > _STEPS_AT_ONCE // 4) + work[-1] // max(_STEPS_PER_EDGE * b.matrix.nnz, _STEPS_AT_ONCE)
    )
    bounds = np.append(np.searchsorted(work, np.arange(count) * work[-1] / count), len(order))
    cuts = int(work[-1] // count // _STEPS_AT_ONCE)
    shared = b.rows, divide(1, b.size), partition.labels.astype(np.uint32), 1 / partition.sizes, order, cuts
    found = workers.map(_task, list(pairwise(bounds.tolist())), *shared, description="TO")
    results = np.empty((3, len(order)))
    results[:, order] = np.hstack(list(found))
    return results[0], results[1], results[2].astype(np.int32)


def _task(
    rows: Rows, inverse: Floats, labels: Ints, shares: Floats, order: Ints, cuts: int, bounds: tuple[int, int]
) -> Floats:
    n, entries, nodes = len(order), len(rows.columns), order[bounds[0] : bounds[1]]
    # One read gives a neighbour's label, and whether it is past.
    marked = 2 * labels
    marked[order[: bounds[0]]] += 1
    past = np.zeros((entries + 1, 2))
    cells = _Tallies(np.zeros((n, 4), np.uint32), past.view(np.uint32), past)
    slots = np.zeros(len(shares), np.int64)
    for first, last in steps(n, n // ROWS_AT_ONCE):
        _fill(rows, inverse, marked, first, last, slots, cells)
    results = np.empty((len(nodes), 3))
    for first, last in steps(len(nodes), cuts):
        _pass(rows, inverse, labels, shares, nodes[first:last], cells, results[first:last])
    return results.T


@kernel
def _fill(
    matrix: Rows, inverse: Floats, marked: Ints, first: int, last: int, slots: Ints, cells: _Tallies
) -> None:
    """A community's slot is 1 more than its cell, if that is one of the current centre's."""
    (indptr, columns, _), (centres, ahead, past) = matrix, cells
    size = np.int64(centres[max(first - 1, 0), 1])
    for centre in range(first, last):
        start = size
        for entry in range(indptr[centre], indptr[centre + 1]):
            prefetch(marked, columns[min(entry + 32, len(columns) - 1)])
            node = np.uint32(columns[entry])
            label, is_past = np.uint32(marked[node] >> 1), marked[node] & 1
            is_new = slots[label] <= start
            cell = np.uint64(size if is_new else slots[label] - 1)
            size += int(is_new)
            slots[label], ahead[cell, 0] = np.int64(cell) + 1, label
            ahead[cell, 1] += 1 - is_past
            past[cell, 1] += inverse[node] * is_past
        centres[centre, 0], centres[centre, 1] = start, size
        centres[centre, 2], centres[centre, 3] = marked[centre] >> 1, indptr[centre + 1] - indptr[centre]


@kernel
def _pass(
    matrix: Rows, inverse: Floats, labels: Ints, shares: Floats, nodes: Ints, cells: _Tallies, results: Floats
) -> None:
    (indptr, columns, _), (centres, ahead, past) = matrix, cells
    sums, touched, last = np.zeros(len(shares)), np.empty(len(shares) + 1, np.uint32), len(nodes) - 1
    for place in range(len(nodes)):
        # Nodes of one degree are far apart in memory, so what later ones will read is fetched in stages.
        node, soon, later = nodes[place], nodes[min(place + 1, last)], nodes[min(place + 3, last)]
        far = nodes[min(place + 7, last)]
        prefetch(indptr, nodes[min(place + 12, last)])
        prefetch(columns, indptr[far])
        prefetch(columns, indptr[far + 1] - 1)
        prefetch(labels, far)
        prefetch(inverse, far)
        for entry in range(np.uint64(indptr[later]), np.uint64(indptr[later + 1])):
            prefetch(centres, columns[entry])
        for entry in range(np.uint64(indptr[soon]), np.uint64(indptr[soon + 1])):
            first = centres[np.uint32(columns[entry]), 0]
            for line in range(0, 20, 4):
                prefetch(past, first + line)
        own, divisor, own_sum, count = labels[node], inverse[node], 0.0, np.uint64(0)
        sums[own] = 1.0  # So that it is never listed.
        for entry in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            centre, own_cell = np.uint32(columns[entry]), np.uint32(0)
            label, tie = centres[centre, 2], max(divisor, 1 / centres[centre, 3])
            touched[count] = label
            count += np.uint64(sums[label] == 0)
            sums[label] += tie
            for cell in range(centres[centre, 0], centres[centre, 1]):
                other = ahead[cell, 0]
                own_cell = np.uint32(cell) if other == own else own_cell
                touched[count] = other
                count += np.uint64(sums[other] == 0)
                sums[other] += ahead[cell, 1] * divisor + past[cell, 1]
            ahead[own_cell, 1] -= 1
            own_sum += ahead[own_cell, 1] * divisor + past[own_cell, 1] + tie * (label == own)
            past[own_cell, 1] += divisor
        best, nearest, sums[own] = 0.0, np.uint32(own == 0), 0.0
        for index in range(count):
            other = touched[index]
            if sums[other] * shares[other] > best:
                best, nearest = sums[other] * shares[other], other
            sums[other] = 0.0
        results[place, 0], results[place, 1], results[place, 2] = own_sum, best, nearest
