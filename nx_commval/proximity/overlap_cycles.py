"""The sums of unweighted TO and of its square, without visiting the pairs around a hub.

With G common neighbours and a tie A, a pair's TO is (G + A) over its lesser degree. G counts wedges, G·A
triangles, and G(G-1) twice the 4-cycles that have the pair as a diagonal. Each cycle is found from its node
of greatest degree, which takes Σ min(dᵢ, dⱼ) steps over the edges (Chiba and Nishizeki 1985).
"""

from itertools import pairwise

import numpy as np

from nx_commval.proximity.neighbourhoods import Neighbourhoods, Rows
from nx_commval.runtime.arrays import Floats, Ints, divide, tally
from nx_commval.runtime.jit import helper, kernel, prefetch
from nx_commval.runtime.parallel import Workers

_STEPS_IN_TASK, _NODES_WORTH_FETCHING = 1 << 22, 1 << 18


def cycle_steps(b: Neighbourhoods) -> float:
    """Return about how many steps one walk round all cycles takes, if degrees mix at random."""
    counts = tally(b.size.astype(np.int32))
    degrees = np.arange(float(len(counts)))
    ends = counts * degrees
    return float((ends * degrees) @ (1 - (np.cumsum(ends) - ends / 2) / ends.sum()))


def overlap_sums(b: Neighbourhoods, labels: Ints, workers: Workers) -> Floats:
    """Return a row of the two sums over all pairs, and then one over the pairs inside each labelling."""
    order = b.by_degree
    rows, inverse = b.renumbered(order).rows, divide(1, b.size[order])
    labels = labels.take(order, axis=1).astype(np.uint32)
    count = 1 + int(cycle_steps(b) * (1 + len(labels)) / max(_STEPS_IN_TASK, 24 * len(order)))
    bounds = np.searchsorted(rows.indptr, np.linspace(0, rows.indptr[-1], count + 1))
    tasks = list(pairwise(np.unique(bounds).tolist()))
    return np.sum(list(workers.map(_task, tasks, rows, inverse, labels, description="TO")), axis=0)


def _task(rows: Rows, inverse: Floats, labels: Ints, bounds: tuple[int, int]) -> Floats:
    sums, n = np.zeros((1 + len(labels), 2)), len(inverse)
    paths, scratch = np.zeros((len(sums), n), np.int32), np.zeros((5, n + 1), np.int32)
    _add_cycles(rows.indptr, rows.columns, inverse, labels, bounds, paths, scratch, sums)
    return sums


@helper
def _walk(ends: Ints, top: int, paths: Ints, zero: int, twice: Ints, found: int) -> tuple[int, int]:
    """Count the paths from ``top`` through one middle node to those of its neighbours that are below ``top``.

    In ``paths``, up to ``zero`` means none. Returns the 4-cycles that they close with earlier middle nodes,
    and how many ends are listed as reached twice.
    """
    closed, entry = 0, len(ends) - 1
    while ends[np.uint64(entry)] > top:  # It is among them, which ends the loop.
        end = np.uint32(ends[np.uint64(entry)])
        before = counted(paths[end], zero)
        paths[end], twice[np.uint64(found)] = zero + before + 1, end
        closed, found, entry = closed + before, found + (before == 1), entry - 1
    return closed, found


@helper
def counted(stamp: int, zero: int) -> int:
    """Return a count that is kept above a rising ``zero``, so that it never has to be cleared."""
    return stamp - zero if stamp > zero else 0


@helper
def _across(paths: int, inverse: float) -> float:
    """Return what the cycles between ``top`` and the node opposite add to the sum of squares."""
    return paths * (paths - 1.0) * inverse * inverse


@helper
def _around(earlier: int, is_tie: bool | np.bool_, paths: int, inverse: float) -> tuple[float, float]:
    """Return what a neighbour of ``top`` adds to both sums, paired with it and with earlier neighbours."""
    wedges = earlier + int(is_tie)
    return wedges * inverse, (wedges + 2 * int(is_tie) * paths) * inverse * inverse


@kernel
def _add_cycles(
    indptr: Ints,
    columns: Ints,
    inverse: Floats,
    labels: Ints,
    bounds: tuple[int, int],
    paths: Ints,
    scratch: Ints,
    sums: Floats,
) -> None:
    """Nodes are numbered from the greatest degree, so the later of a pair is the lesser."""
    twice, unused, members, head, following = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    zero, last = 0, np.uint64(len(columns) - 1)
    for top in range(bounds[0], bounds[1]):
        row, below, found = columns[indptr[top] : indptr[top + 1]], 0, 0
        total = squares = 0.0
        for entry in range(np.uint64(indptr[top]), np.uint64(indptr[top + 1])):
            # A middle node needs its place in the matrix, then its row, then its neighbours' counts.
            late = np.uint32(columns[min(entry + np.uint64(24), last)])
            soon = np.uint32(columns[min(entry + np.uint64(12), last)])
            prefetch(indptr, late)
            prefetch(inverse, late)
            prefetch(paths[0], late)
            prefetch(columns, indptr[soon + 1] - 1)
            prefetch(columns, indptr[soon + 1] - 12)
            next_ = np.uint32(columns[min(entry + np.uint64(3), last)])
            if len(inverse) > _NODES_WORTH_FETCHING and next_ > top:
                for onward in range(np.uint64(indptr[next_]), np.uint64(indptr[next_ + 1])):
                    prefetch(paths[0], columns[onward])
            u = np.uint32(columns[entry])
            if u < top:
                below += 1
                continue
            closed, found = _walk(columns[: indptr[u + 1]], top, paths[0], zero, twice, found)
            squares += 2 * (closed + counted(paths[0, u], zero)) * inverse[u] * inverse[u]
        for place in range(found):
            end = np.uint32(twice[place])
            squares += _across(counted(paths[0, end], zero), inverse[end])
        for place in range(len(row)):
            u = np.uint32(row[place])
            first, second = _around(place, u > top, counted(paths[0, u], zero), inverse[u])
            total, squares = total + first, squares + second
        sums[0, 0] += total
        sums[0, 1] += squares

        for p in range(1, len(sums)):
            label, total, squares = labels[p - 1], 0.0, 0.0
            for end in twice[:found]:
                squares += _across(counted(paths[0, end], zero) * (label[end] == label[top]), inverse[end])
            for u in row:
                own, is_tie = label[u], (u > top) & (label[u] == label[top])
                first, second = _around(members[own], is_tie, counted(paths[0, u], zero), inverse[u])
                total, squares = total + first, squares + second
                members[own] += 1
            # Chain the lower neighbours of each label, from 1 on. Two of a chain are a diagonal that counts.
            for place in range(len(row), 0, -1):
                own = label[row[place - 1]]
                members[own] = 0
                if place > below:
                    following[place], head[own] = head[own], place
            chain_zero = zero
            for start in range(below, len(row)):
                place, head[label[row[start]]], length = head[label[row[start]]], 0, 0
                while place and (length or following[place]):
                    u = row[place - 1]
                    closed, _ = _walk(columns[: indptr[u + 1]], top, paths[p], chain_zero, unused, 0)
                    squares += 2 * (closed + counted(paths[p, u], chain_zero)) * inverse[u] * inverse[u]
                    place, length = following[place], length + 1
                chain_zero += length
            sums[p, 0] += total
            sums[p, 1] += squares
        zero += len(row) - below
