"""The sparse contingency table that every index reads."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from nx_commval.agreement.entropies import entropy_of
from nx_commval.errors import InputError
from nx_commval.runtime.arrays import ROUNDING, Ints

if TYPE_CHECKING:
    import pandas as pd


class NotApplicableError(InputError):
    """An index has no form for this kind of table."""


class PairCounts(NamedTuple):
    """The pairs of items that are together in both partitions, in u only, in v only, and in neither."""

    n11: float
    n10: float
    n01: float
    n00: float


class Entropies(NamedTuple):
    """H(U), H(V), H(U, V) and the mutual information, in nats."""

    u: float
    v: float
    joint: float
    mutual: float


@dataclass(eq=False, repr=False)
class Contingency:
    """How much each community of u (a row) shares with each community of v (a column).

    `contingency` makes one, and every index takes it in place of ``u, v``. Only the cells above 0 are held,
    and no row or column is empty. Treat the arrays as read-only.

    Attributes
    ----------
    starts, columns, cells : array
        Row ``i`` holds ``cells[starts[i]:starts[i + 1]]``, in those ``columns``, in no set order.
    row_sums, column_sums : array
        The size, or the weight, of each community.
    total : int or float
        The number, or the weight, of all items.
    count : int
        The number of items.
    row_names, column_names : sequence
        What the user called each community.
    kind : {"counts", "weighted", "soft", "overlapping"}
        What the cells hold. Where communities overlap, a row's cells need not add up to its size.
    """

    starts: Ints
    columns: Ints
    cells: np.ndarray
    row_sums: np.ndarray
    column_sums: np.ndarray
    total: float
    count: int
    row_names: Sequence[Hashable]
    column_names: Sequence[Hashable]
    kind: Literal["counts", "weighted", "soft", "overlapping"] = "counts"
    #: A table of weights brings its own.
    _pair_counts: PairCounts | None = None

    def __repr__(self) -> str:
        rows, columns = self.shape
        return f"<Contingency: {rows:,} × {columns:,} communities, {len(self.cells):,} cells above 0>"

    @property
    def shape(self) -> tuple[int, int]:
        """The number of communities in u and in v."""
        return len(self.row_sums), len(self.column_sums)

    @property
    def rows(self) -> Ints:
        """The row of each of `cells`."""
        return np.repeat(np.arange(len(self.row_sums)), np.diff(self.starts))

    @cached_property
    def matrix(self) -> csr_array:
        """The table as a SciPy sparse array."""
        return csr_array((self.cells, self.columns, self.starts), shape=self.shape).sorted_indices()

    @property
    def identical(self) -> bool:
        """Whether u and v have the same communities."""
        if self.kind != "overlapping":
            return len(self.cells) == len(self.row_sums) == len(self.column_sums)
        larger = np.maximum(self.row_sums[self.rows], self.column_sums[self.columns])
        of_rows, of_columns = self.maxima(self.cells / larger)
        return bool(min(of_rows.min(), of_columns.min()) >= 1 - ROUNDING)

    @property
    def pair_counts(self) -> PairCounts:
        """The four counts of pairs. Without weights they are exact integers."""
        if self._pair_counts is None:
            self.refuse("counting pairs", "soft", "overlapping")
            n = int(self.total)
            both, in_u, in_v = (
                (int(sizes @ sizes) - n) // 2 for sizes in (self.cells, self.row_sums, self.column_sums)
            )
            neither = n * (n - 1) // 2 - in_u - in_v + both
            self._pair_counts = PairCounts(both, in_u - both, in_v - both, neither)
        return self._pair_counts

    @cached_property
    def entropies(self) -> Entropies:
        """The entropies of u, of v and of both, and the mutual information."""
        self.refuse("entropy", "overlapping")
        u, v, joint = entropy_of(self.row_sums), entropy_of(self.column_sums), entropy_of(self.cells)
        # Where one partition refines the other, no rounding may be left in the conditional entropy.
        if self.identical:
            v = joint = mutual = u
        elif len(self.cells) in self.shape:
            joint, mutual = max(u, v), min(u, v)
        else:
            mutual = min(u + v - joint, u, v) if u + v - joint > ROUNDING / 100 * joint else 0.0
        return Entropies(u, v, joint, mutual)

    def maxima(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the largest in each row, and in each column, of a non-negative value for each cell."""
        of_rows, of_columns = (np.zeros(size, values.dtype) for size in self.shape)
        np.maximum.at(of_rows, self.rows, values)
        np.maximum.at(of_columns, self.columns, values)
        return of_rows, of_columns

    def refuse(self, what: str, *kinds: str) -> None:
        """Raise an error if the table is of one of these kinds."""
        if self.kind in kinds:
            raise NotApplicableError(f"{what} is not defined {_INSTEAD[self.kind]}")

    def to_frame(self) -> "pd.DataFrame":
        """Return the table as a dense DataFrame, labelled by community."""
        import pandas as pd

        return pd.DataFrame(
            self.matrix.toarray(),
            index=pd.Index(list(self.row_names), name="u", tupleize_cols=False),
            columns=pd.Index(list(self.column_names), name="v", tupleize_cols=False),
        )


_INSTEAD = {
    "weighted": 'with weights; use adjust_for_chance("nmi", u, v, ...), or weight=None for plain edges',
    "soft": "for soft partitions; use the entropies, mutual information, NMI or the variation of information",
    "overlapping": "for a cover; use omega, overlapping_nmi or average_f1",
}


def ratio(numerator: float, denominator: float) -> float:
    """Divide, giving 0 where the denominator is 0."""
    return float(numerator / denominator) if denominator else 0.0


def adjusted(value: float, expected: float, best: float) -> float:
    """Return (value - expected) / (best - expected), or 0 where either is only rounding."""
    rounding = ROUNDING * max(abs(value), abs(expected), abs(best))
    if abs(value - expected) <= rounding or abs(best - expected) <= rounding:
        return 0.0
    return float((value - expected) / (best - expected))
