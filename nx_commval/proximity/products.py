"""Rows of a sparse matrix product: the near field of every local proximity."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nx_commval.arrays import Floats, Ints
from nx_commval.jit import helper, kernel
from nx_commval.proximity.field import Block
from nx_commval.proximity.neighbourhoods import Rows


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
    unweighted: "Pairs | None" = None

    @classmethod
    def far(cls, rows: Ints, columns: Ints, left: Rows) -> "Pairs":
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
    """Multiplies rows by one matrix, whose rows are sorted. It holds scratch space for one thread."""

    def __init__(self, right: Rows, minimum: bool = False) -> None:
        self._right, self._minimum = right, minimum
        self._slots = np.zeros(len(right.indptr) - 1, np.int32)
        self._slots_used = 1

    def pairs(
        self, rows: Ints, left: Rows, left_rows: Ints, work: Floats, stops: Ints | None = None
    ) -> Pairs:
        """Return the products for nodes ``rows``, whose rows in ``left`` are ``left_rows``.

        ``work`` bounds the size of each result. With ``stops``, row i gets just columns i to its stop.
        """
        if stops is None:
            low, high = np.zeros_like(rows), np.full_like(rows, len(self._slots))
        else:
            low, high = rows, stops
        capacity = int(np.minimum(work, high - low).sum())
        if self._slots_used + capacity >= 1 << 31:
            self._slots[:], self._slots_used = 0, 1
        indptr = np.zeros(len(rows) + 1, np.int64)
        columns, common = np.empty(capacity, np.int32), np.zeros(capacity)
        direct = np.empty((2, (left.indptr[left_rows + 1] - left.indptr[left_rows]).sum()), np.int64)
        windows, scratch = (rows, left_rows, low, high), (self._slots, self._slots_used)
        found = _multiply(left, self._right, self._minimum, windows, scratch, indptr, columns, common, direct)
        size = int(indptr[-1])
        self._slots_used += size
        return Pairs(
            rows,
            indptr,
            columns[:size],
            common[:size],
            left,
            direct[0, :found],
            direct[1, :found],
            indptr[:-1],
        )


@helper
def _first_at_least(columns: Ints, start: int, stop: int, bound: int) -> int:
    count = stop - start
    while count > 0:
        half = count >> 1
        below = columns[start + half] < bound
        start = start + half + 1 if below else start
        count = count - half - 1 if below else half
    return start


@kernel
def _multiply(
    left: Rows,
    right: Rows,
    minimum: bool,
    windows: tuple[Ints, Ints, Ints, Ints],
    scratch: tuple[Ints, int],
    indptr: Ints,
    columns: Ints,
    common: Floats,
    direct: Ints,
) -> int:
    """Fill CSR rows. ``slots[j] - base`` is where column j went, if that is in the current row."""
    rows, left_rows, lows, highs = windows
    slots, base = scratch
    right_indptr, right_columns, right_values = right
    size = found = 0
    for r in range(len(rows)):
        row_start, low, high = size, lows[r], highs[r]
        first, last = left.indptr[left_rows[r]], left.indptr[left_rows[r] + 1]
        slots[rows[r]], columns[size] = base + size, rows[r]
        size += 1
        for entry in range(first, last):
            j = left.columns[entry]
            if low <= j < high:
                if j != rows[r]:
                    slots[j], columns[size] = base + size, j
                    size += 1
                direct[0, found], direct[1, found] = slots[j] - base, entry
                found += 1
        for entry in range(first, last):
            k, weight = left.columns[entry], left.values[entry]
            start, stop = right_indptr[k], right_indptr[k + 1]
            if low > 0:
                start = _first_at_least(right_columns, start, stop, low)
            for onward in range(np.uint64(start), np.uint64(stop)):
                j = np.uint32(right_columns[onward])
                if j >= high:
                    break
                # Whether a column is new is a coin toss, so this has no branch to mispredict.
                slot = slots[j] - base
                is_new = slot < row_start
                place = np.uint64(size if is_new else slot)
                size += int(is_new)
                slots[j], columns[place] = base + np.int64(place), j
                value = right_values[onward]
                common[place] += min(weight, value) if minimum else weight * value
        indptr[r + 1] = size
    return found
