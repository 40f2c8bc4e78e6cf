"""Rows of a sparse matrix product: the near field of every local proximity."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nx_commval.proximity.field import Block
from nx_commval.proximity.halves import NO_HALF, Half
from nx_commval.proximity.neighbourhoods import Rows
from nx_commval.runtime.arrays import Floats, Ints
from nx_commval.runtime.jit import helper, kernel, prefetch


@dataclass
class Pairs:
    """Pairs (i, j) by row, each row's diagonal first, with what formulas are made of."""

    rows: Ints
    indptr: Ints
    columns: Ints
    #: Σ_k left[i, k]·right[k, j].
    common: Floats
    left: Rows
    #: The pairs that are entries of `left`, and which entries they are.
    direct_at: Ints
    direct_entry: Ints
    diagonal_at: Ints
    #: The same pairs with weights of 1, where a formula needs them and they differ.
    unweighted: Pairs | None = None

    @classmethod
    def far(cls, rows: Ints, columns: Ints, left: Rows) -> Pairs:
        """Return every row with every column, as if they had nothing in common."""
        indptr, none = np.arange(len(rows) + 1) * len(columns), np.empty(0, np.int64)
        return cls(rows, indptr, np.tile(columns, len(rows)), np.zeros(indptr[-1]), left, none, none, none)

    def ends(self, figure: Any) -> tuple[Any, Any]:
        """Return a figure of the nodes at i and at j."""
        return np.repeat(figure[self.rows], np.diff(self.indptr)), figure.take(self.columns)

    def direct(self, values: Floats | None = None) -> Floats:
        """Return left[i, j] for the pairs at `direct_at`, or other values that are stored like it."""
        return (self.left.values if values is None else values)[self.direct_entry]

    def plus_direct(self, array: Floats, term: Any) -> Floats:
        """Add a term for the pairs at `direct_at` to an array, in place."""
        array[self.direct_at] += term
        return array

    def block(self, values: Floats) -> Block:
        """Return the block that holds these values for the pairs."""
        return Block.diagonal_first(self.rows, self.indptr, self.columns, values)


class Multiplier:
    """Multiplies rows by one matrix. It holds scratch space for one thread.

    A matrix with no values has weights of 1. With a ``half``, the left matrix must be the transpose of the
    right one.
    """

    def __init__(self, right: Rows, minimum: bool = False, half: Half = NO_HALF) -> None:
        self._right, self._minimum, self._half = right, minimum, half
        self._slots = np.zeros(len(right.indptr) - 1, np.int32)
        self._slots_used = 1

    def pairs(self, rows: Ints, left: Rows, left_rows: Ints, work: Floats) -> Pairs:
        """Return the products for nodes ``rows``, whose rows in ``left`` are ``left_rows``.

        ``work`` bounds the size of each result.
        """
        capacity = int(np.minimum(work, len(self._slots)).sum())
        if self._slots_used + capacity >= 1 << 31:
            self._slots[:], self._slots_used = 0, 1
        indptr = np.zeros(len(rows) + 1, np.int64)
        columns, common = np.empty(capacity, np.int32), np.zeros(capacity)
        direct = np.empty((2, (left.indptr[left_rows + 1] - left.indptr[left_rows]).sum()), np.int64)
        factors, scratch = (left, self._right, self._minimum, self._half), (self._slots, self._slots_used)
        found = _multiply(factors, rows, left_rows, scratch, indptr, columns, common, direct)
        size, (direct_at, direct_entry) = int(indptr[-1]), direct[:, :found]
        self._slots_used += size
        return Pairs(rows, indptr, columns[:size], common[:size], left, direct_at, direct_entry, indptr[:-1])


@helper
def _fetch_ahead(left: Rows, right: Rows, spans: Ints, rows: Ints, r: int) -> None:
    """Rows are far apart in memory, and each read leads to the next, so later rows are fetched in stages."""
    indptr, columns, values = left
    last, halved = len(rows) - 1, len(spans) > 0
    prefetch(indptr, rows[min(r + 8, last)])
    first, near, soon = indptr[rows[min(r + 5, last)]], rows[min(r + 3, last)], rows[min(r + 1, last)]
    prefetch(columns, first)
    prefetch(values, first)
    prefetch(spans, first)
    prefetch(spans, first + 8)
    for entry in range(indptr[near], indptr[near + (not halved)]):
        prefetch(right.indptr, columns[entry])
    for entry in range(indptr[soon], indptr[soon + 1]):
        start = np.int64(spans[entry, 0]) if halved else right.indptr[columns[entry]]
        prefetch(right.columns, start)
        prefetch(right.columns, start + 16)
        for line in range(0, 24 if len(right.values) else 0, 8):
            prefetch(right.values, start + line)


@kernel
def _multiply(
    factors: tuple[Rows, Rows, bool, Half],
    rows: Ints,
    left_rows: Ints,
    scratch: tuple[Ints, int],
    indptr: Ints,
    columns: Ints,
    common: Floats,
    direct: Ints,
) -> int:
    """Fill CSR rows. ``slots[j] - base`` is where column j went, if that is in the current row."""
    left, right, minimum, (lows, spans) = factors
    (left_indptr, left_columns, left_values), (right_indptr, right_columns, right_values) = left, right
    slots, base = scratch
    halved, size, found = len(lows) > 0, 0, 0
    for r in range(len(rows)):
        i, row_start = rows[r], size
        low, high = (lows[i], i) if halved else (0, len(slots))
        first, last = np.uint64(left_indptr[left_rows[r]]), np.uint64(left_indptr[left_rows[r] + 1])
        if len(right_columns):
            _fetch_ahead(left, right, spans, left_rows, r)
        slots[i], columns[size] = base + size, i
        size += 1
        for entry in range(first, last):
            j = np.uint32(left_columns[entry])
            if low <= j <= high:
                if j != i:
                    slots[j], columns[size] = base + size, j
                    size += 1
                direct[0, found], direct[1, found] = slots[j] - base, entry
                found += 1
        for entry in range(first if len(right_columns) else last, last):
            weight = left_values[entry]
            if halved:
                start, stop = np.uint64(spans[entry, 0]), np.uint64(spans[entry, 1])
                common[row_start] += weight if minimum else weight * weight
            else:
                k = left_columns[entry]
                start, stop = np.uint64(right_indptr[k]), np.uint64(right_indptr[k + 1])
            for onward in range(start, stop):
                j = np.uint32(right_columns[onward])
                prefetch(slots, right_columns[min(onward + np.uint64(12), stop - np.uint64(1))])
                # Whether a column is new is a coin toss, so this has no branch to mispredict.
                slot = slots[j] - base
                is_new = slot < row_start
                place = np.uint64(size if is_new else slot)
                size += int(is_new)
                slots[j], columns[place] = base + np.int64(place), j
                value = right_values[onward] if len(right_values) else 1.0
                common[place] += min(weight, value) if minimum else weight * value
        indptr[r + 1] = size
    return found
