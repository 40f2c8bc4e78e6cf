"""Fields of the proximities that a formula gives from two rows of one matrix."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from nx_commval.proximity.far import Far
from nx_commval.proximity.field import Block, Field, Reader
from nx_commval.proximity.halves import NO_HALF, Half
from nx_commval.proximity.neighbourhoods import Neighbourhoods
from nx_commval.proximity.products import Multiplier, Pairs
from nx_commval.runtime.arrays import Floats, Ints, grouped_order, offsets

#: With more classes of nodes than this, a table of the far field is given up for streaming all pairs.
MOST_CLASSES = 2048


@dataclass(frozen=True)
class Formula:
    """How to compute a local proximity."""

    values: Callable[[Neighbourhoods, Pairs], Floats]
    #: Whether it reads `Pairs.common`; if not, only neighbours are near.
    two_hops: bool = True
    #: Whether `Pairs.common` sums minima instead of products.
    minimum: bool = False
    #: Whether it reads `Pairs.unweighted`.
    counts_neighbours: bool = False
    #: Whether it never exceeds 1 (True), never does on weights of 1 ("unit"), or may.
    bounded: bool | Literal["unit"] = False
    #: Its sum over pairs i < j in closed form, for a proximity whose diagonal is 1 where a row is not empty.
    total: Callable[[Neighbourhoods], float] | None = None
    #: Whether it is TO, whose sums on weights of 1 need no pairs.
    is_overlap: bool = False

    def row_bounds(self, b: Neighbourhoods) -> Floats | None:
        """Return 1 for each row, if no value exceeds that."""
        return np.ones(len(b.s)) if (b.unit if self.bounded == "unit" else self.bounded) else None


class LocalField(Field):
    """Pairs within two steps in a matrix are near."""

    def __init__(self, b: Neighbourhoods, formula: Formula, far: Far | None = None) -> None:
        self.b, self.formula = b, formula
        self.far = far or Far.flat(len(b.s))
        self.origin = self.far.offset
        self.work = 1 + b.size + (b.sum_over(b.size) if formula.two_hops else 0)
        self._half, self.has_inside = NO_HALF, formula.two_hops
        # Other formulas depend on the number of nodes, or read the transpose.
        is_plain = self.far.constant and not formula.counts_neighbours and b.transpose is b.matrix
        self.has_inside_cover = self.has_inside and is_plain
        self.closed_sums = formula.total and partial(_closed_sums, formula.total, b)
        self.plain_overlap = b if formula.is_overlap and b.unit and not b.closed else None

    def reader(self) -> Reader:
        pairs_of = self.pairs_reader(self.b)
        unweighted = (
            self.formula.counts_neighbours and not self.b.unit and self.pairs_reader(self.b.pattern())
        )

        def read(rows: Ints) -> Block:
            pairs = pairs_of(rows)
            pairs.unweighted = unweighted(rows) if unweighted else None
            return pairs.block(self.formula.values(self.b, pairs))

        return read

    def pairs_reader(self, b: Neighbourhoods) -> Callable[[Ints], Pairs]:
        """Return a function from rows to their near pairs."""
        left, right = b.rows, b.transposed_rows
        if not self.formula.two_hops:
            right = right._replace(columns=right.columns[:0])
        if b.unit:
            right = right._replace(values=right.values[:0])
        multiplier = Multiplier(right, self.formula.minimum, self._half)
        return lambda rows: multiplier.pairs(rows, left, rows, self.work[rows])

    def half(self) -> Field:
        return self._back_to(np.zeros(len(self.work), np.int32), self.b) if self.formula.two_hops else self

    def inside(self, labels: Ints) -> Field:
        order, sizes = grouped_order(labels), np.bincount(labels)
        lows = np.repeat(offsets(sizes)[:-1].astype(np.int32), sizes)
        field = self._back_to(lows, self.b.renumbered(order))
        if not self.far.constant:
            field.far = self.far._replace(factor=self.far.factor[order], classes=self.far.classes[order])
        return field

    def inside_cover(self, members: Ints, sizes: Ints) -> Field:
        labels = np.repeat(np.arange(len(sizes)), sizes)
        b = self.b.unfolded(members, labels)
        lows = np.append(offsets(sizes)[labels], np.arange(len(members), len(b.s)))
        field = self._back_to(lows.astype(np.int32), b)
        field.far = Far.flat(len(lows), self.far.offset)
        return field

    def _back_to(self, lows: Ints, b: Neighbourhoods) -> LocalField:
        field = copy.copy(self)
        field._half, lengths = Half.of(b.rows, lows)
        field.b, field.work, field.halved = b, 1 + b.size + lengths, True
        return field

    def row_bounds(self) -> Floats | None:
        return self.formula.row_bounds(self.b)


def _closed_sums(total: Callable[[Neighbourhoods], float], b: Neighbourhoods) -> tuple[float, float]:
    return total(b), float(np.count_nonzero(b.size))


class StreamedField(Field):
    """A local proximity whose far field has no short description, so every pair is computed."""

    def __init__(self, b: Neighbourhoods, formula: Formula) -> None:
        self._near = LocalField(b, formula)
        self.far, self.work = self._near.far, self._near.work + len(b.s)
        self.origin = float(np.median(self._far_rows(np.zeros(1, np.int32))))

    def row_bounds(self) -> Floats | None:
        return self._near.row_bounds()

    def _far_rows(self, rows: Ints) -> Floats:
        return _far_values(self._near.b, self._near.formula, rows, np.arange(len(self.work)))

    def reader(self) -> Reader:
        near = self._near.reader()
        return lambda rows: Block.from_dense(rows, near(rows).fill(self._far_rows(rows)))


def field_by_class(b: Neighbourhoods, formula: Formula, remoteness: Floats | None) -> Field:
    """Return the field of a formula whose far values depend on, and recede with, one figure of each node."""
    if remoteness is not None:
        _, examples, classes = np.unique(remoteness, return_index=True, return_inverse=True)
        if len(examples) <= MOST_CLASSES:
            return LocalField(b, formula, Far.by_class(classes, _far_values(b, formula, examples, examples)))
    return StreamedField(b, formula)


def _far_values(b: Neighbourhoods, formula: Formula, rows: Ints, columns: Ints) -> Floats:
    return formula.values(b, Pairs.far(rows, columns, b.rows)).reshape(len(rows), len(columns))
