"""The matrix B that local proximities are made of, and its figures for each node."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array

from nx_commval.errors import InputError
from nx_commval.graph import PreparedGraph
from nx_commval.graph.matrices import entry_rows, kept_entries, with_values
from nx_commval.runtime.arrays import Floats, Ints, grouped_order, offsets
from nx_commval.runtime.jit import kernel, prefetch

#: Strengths within this factor of 1 can be cubed and then squared without leaving the range of floats.
STRENGTH_RANGE = 1e45

#: The far fields of M and AR are subtracted from sums, which keep 8 digits if strengths are this close.
STRENGTH_SPREAD = 1e8

#: Rows in one call of a kernel that reads a whole matrix; Ctrl-C works between calls.
ROWS_AT_ONCE = 1 << 16

#: How a proximity depends on the weights' scale: it does, it does not, or it does not even multiply them.
Scale = Literal["matters", "cancels", "any"]


class Rows(NamedTuple):
    """A CSR matrix in the types that kernels take."""

    indptr: Ints
    columns: Ints
    values: Floats

    @classmethod
    def of(cls, matrix: csr_array) -> Rows:
        """Return a matrix's arrays."""
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data)


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    """A matrix with a symmetric pattern, its transpose, and each row's s = Σ B, q = Σ B² and size."""

    matrix: csr_array
    transpose: csr_array
    closed: bool
    #: Whether every stored value is 1.
    unit: bool
    s: Floats
    q: Floats
    size: Floats

    @classmethod
    def of_matrix(cls, matrix: csr_array, transpose: csr_array, closed: bool, unit: bool) -> Neighbourhoods:
        """Compute the figures of a matrix."""
        size = np.diff(matrix.indptr).astype(np.float64)
        if unit:
            return cls(matrix, transpose, closed, unit, size, size, size)
        ones = np.ones(len(size))
        return cls(
            matrix, transpose, closed, unit, matrix @ ones, with_values(matrix, matrix.data**2) @ ones, size
        )

    @classmethod
    def of(cls, graph: PreparedGraph, closed: bool, scale: Scale) -> Neighbourhoods:
        """Return the open or closed neighbourhoods of a simple graph."""
        return graph.remember(("neighbourhoods", closed, scale), lambda: cls._compute(graph, closed, scale))

    @classmethod
    def _compute(cls, graph: PreparedGraph, closed: bool, scale: Scale) -> Neighbourhoods:
        matrix = graph.adjacency
        heaviest = graph.unsigned.adjacency.data.max() if matrix.nnz else 1.0
        if scale != "matters" and heaviest != 1:
            # A power of two changes no digit, so exact ties stay exact.
            divisor = heaviest if graph.uniform else 2.0 ** (np.frexp(heaviest)[1] - 1)
            matrix, heaviest = with_values(matrix, matrix.data / divisor), heaviest / divisor
        unit = graph.uniform and heaviest == 1 and not graph.signed
        if not unit:
            _check_range(graph, abs(matrix) if graph.signed else matrix, scale)
        if closed:
            own = matrix.data.max(initial=0) if graph.signed else heaviest
            matrix = csr_array(matrix + own * eye_array(len(graph), format="csr"))
        return cls.of_matrix(matrix, matrix, closed, bool(unit))

    @cached_property
    def rows(self) -> Rows:
        """The matrix, for kernels."""
        return Rows.of(self.matrix)

    @cached_property
    def transposed_rows(self) -> Rows:
        """The transpose, for kernels."""
        return self.rows if self.transpose is self.matrix else Rows.of(self.transpose)

    @cached_property
    def by_degree(self) -> Ints:
        """The nodes, from the one with the most neighbours."""
        # Whole degrees sort in linear time, and nodes of one degree stay in the order of memory.
        return grouped_order(self.size.astype(np.int32))[::-1].copy()

    @cached_property
    def total(self) -> float:
        """The sum of the matrix."""
        return float(self.s.sum())

    @property
    def dimension(self) -> int:
        """The N of the correlation formulas."""
        return len(self.s) + self.closed

    def check_spread(self, name: str) -> None:
        """Refuse strengths too far apart for a far field that grows with them."""
        strength = self.s[self.size > 0]
        if strength.size and strength.max() > STRENGTH_SPREAD * strength.min():
            raise InputError(
                f"strengths from {strength.min():.3g} to {strength.max():.3g} are too extreme to compute "
                f"{name} in floating point; drop the lightest edges or take logarithms"
            )

    def pattern(self) -> Neighbourhoods:
        """Return the same neighbourhoods with weights of 1."""
        ones = with_values(self.matrix, np.ones(self.matrix.nnz))
        return Neighbourhoods.of_matrix(ones, ones, self.closed, unit=True)

    def sum_over(self, figure: Floats) -> Floats:
        """Return, for each node, the sum of a figure over its neighbourhood."""
        return (self if self.unit else self.pattern()).matrix @ figure

    def renumbered(self, order: Ints) -> Neighbourhoods:
        """Return the neighbourhoods in which node ``order[i]`` is number i."""
        number = np.empty(len(order), np.int32)
        number[order] = np.arange(len(order))
        indptr = offsets(np.diff(self.matrix.indptr)[order]).astype(self.matrix.indptr.dtype)

        def transposed(rows: Rows) -> csr_array:
            # Transposing leaves every row sorted. Weights of 1 need not be moved.
            values = np.empty(0 if self.unit else len(rows.values))
            moved = Rows(indptr[:-1].astype(np.int64), np.empty(len(rows.columns), np.int32), values)
            for first in range(0, len(order), ROWS_AT_ONCE):
                _move_rows(rows, order[first : first + ROWS_AT_ONCE], first, number, moved)
            return csr_array((rows.values if self.unit else values, moved.columns, indptr), self.matrix.shape)

        transpose = transposed(self.rows)
        matrix = transpose if self.transpose is self.matrix else transposed(self.transposed_rows)
        return replace(
            self, matrix=matrix, transpose=transpose, s=self.s[order], q=self.q[order], size=self.size[order]
        )

    def unfolded(self, members: Ints, labels: Ints) -> Neighbourhoods:
        """Return a node for each membership of a cover, and then each community's copy of its surroundings.

        A membership has its node's whole row and figures, so its formulas with its fellows stay the same.
        """
        import pandas as pd

        n, count, rows = len(self.s), len(members), self.matrix[members]
        keys = labels.astype(np.int64) * n
        numbers, keys = pd.factorize(np.append(keys + members, keys[entry_rows(rows)] + rows.indices))
        nodes, indptr = keys % n, np.pad(rows.indptr, (0, len(keys) - count), "edge")
        outward = csr_array((rows.data, numbers[count:].astype(indptr.dtype), indptr), (len(keys),) * 2)
        inward = kept_entries(outward, outward.indices >= count)
        matrix = csr_array((outward + inward.T).T)  # Transposing sorts the rows.
        figures = {"s": self.s[nodes], "q": self.q[nodes], "size": self.size[nodes]}
        return Neighbourhoods(matrix, matrix, self.closed, self.unit, **figures)


@kernel
def _move_rows(matrix: Rows, rows: Ints, first: int, number: Ints, moved: Rows) -> None:
    """Write rows as the columns from ``first`` on. ``moved.indptr`` holds where each row goes on."""
    indptr, columns, values = matrix
    for r in range(len(rows)):
        # Each write waits for three reads, one after the other, unless those of later rows are under way.
        far, near, next_ = (
            rows[min(r + 6, len(rows) - 1)],
            rows[min(r + 3, len(rows) - 1)],
            rows[min(r + 1, len(rows) - 1)],
        )
        prefetch(columns, indptr[far])
        for entry in range(np.uint64(indptr[near]), np.uint64(indptr[near + 1])):
            prefetch(number, columns[entry])
        for entry in range(np.uint64(indptr[next_]), np.uint64(indptr[next_ + 1])):
            prefetch(moved.indptr, number[np.uint32(columns[entry])])
        for entry in range(np.uint64(indptr[rows[r]]), np.uint64(indptr[rows[r] + 1])):
            k = np.uint32(number[np.uint32(columns[entry])])
            place = np.uint64(moved.indptr[k])
            moved.indptr[k] += 1
            moved.columns[place] = first + r
            if len(moved.values):
                moved.values[place] = values[entry]


def _check_range(graph: PreparedGraph, matrix: csr_array, scale: Scale) -> None:
    strength = (matrix @ np.ones(len(graph)))[graph.degree > 0]
    limit = 1e305 if scale == "any" else STRENGTH_RANGE
    if strength.min() < 1 / limit or strength.max() > limit:
        weights = graph.adjacency.data
        advice = "rescale them" if scale == "matters" else "drop the lightest edges or take logarithms"
        raise InputError(
            f"weights from {weights.min():.3g} to {weights.max():.3g} are too extreme to compute this "
            f"proximity in floating point; {advice}"
        )
