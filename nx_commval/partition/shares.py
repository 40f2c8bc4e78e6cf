"""Who is in what, where one label for each node cannot tell: covers and soft partitions."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeGuard

import numpy as np
from scipy import sparse
from scipy.sparse import csc_array, csr_array

from nx_commval.errors import InputError, a_few
from nx_commval.partition.codes import is_pandas
from nx_commval.partition.frames import index_rows
from nx_commval.partition.labelled import Partition
from nx_commval.partition.memberships import Memberships
from nx_commval.runtime.arrays import Bools, Floats, Ints, divide

#: How far from 1 a row may sum. Single precision, and shares printed with five decimals, stay within it.
_ROW_TOLERANCE = 1e-4


class Soft:
    """A soft partition: the share of each node in each community.

    `modularity`, `silhouette`, `evaluate` and the information measures take it. For the last, the joint
    distribution is P(s, t) = Σ_i P(i)·γ_i(s)·γ'_i(t), so a soft partition is at a distance above 0 from
    itself (Meilă 2007).

    Parameters
    ----------
    matrix : array, sparse array or DataFrame
        A row for each node, which sums to 1, and a column for each community. A DataFrame's index names the
        nodes; other rows match as a sequence of labels does.
    nodes : sequence, optional
        The node of each row.

    References
    ----------
    M. Meilă, "Comparing clusterings: an information based distance", Journal of Multivariate Analysis
    98(5), 2007.

    Examples
    --------
    >>> import nx_commval as cv
    >>> shares = cv.Soft([[1, 0], [0.8, 0.2], [0.2, 0.8], [0, 1]])
    >>> round(cv.normalized_mutual_information(shares, [0, 0, 1, 1]), 3)
    0.531
    """

    def __init__(self, matrix: Any, *, nodes: Iterable[Hashable] | None = None) -> None:
        framed = is_pandas(matrix, "DataFrame")
        try:
            shares = csr_array(matrix, dtype=float) if sparse.issparse(matrix) else np.asarray(matrix, float)
        except (TypeError, ValueError) as error:
            raise InputError(f"a soft partition must be a matrix of numbers: {error}") from None
        if shares.ndim != 2:
            raise InputError(f"a soft partition has a row for each node, and not the shape {shares.shape}")
        self.names = matrix.columns.tolist() if framed else range(shares.shape[1])
        self.nodes = list(nodes) if nodes is not None else matrix.index.tolist() if framed else None
        if self.nodes is not None and not len(self.nodes) == len(set(self.nodes)) == shares.shape[0]:
            raise InputError(f"a soft partition of {shares.shape[0]:,} rows needs as many different nodes")
        sums = shares.sum(axis=1)
        wrong = np.flatnonzero(~(abs(sums - 1) <= _ROW_TOLERANCE) | ((shares < 0).sum(axis=1) > 0)).tolist()
        if wrong:
            raise InputError(
                "each row of a soft partition must hold non-negative shares that sum to 1, and these "
                f"rows do not: {a_few(wrong, len(wrong))}"
            )
        self.matrix = sparse.diags_array(1 / sums) @ shares
        #: Stands in for the rows while they find their nodes.
        rows = Memberships.of_rows(self.nodes or range(len(sums)), "key" if self.nodes else "position")
        rows = index_rows(matrix.index) if framed and nodes is None else rows
        self.rows = replace(rows, naming="Soft(matrix, nodes={})")

    def __repr__(self) -> str:
        return f"<Soft: {self.matrix.shape[0]:,} nodes, {self.matrix.shape[1]:,} communities>"


@dataclass(frozen=True, eq=False)
class Shares:
    """A cover or a soft partition of a graph's rows, as the criteria that take one receive it.

    Attributes
    ----------
    matrix : sparse array, or dense for a soft partition that came so
        Rows by communities: 1 for each member of a cover, or the shares of a soft partition.
    names : sequence
        What the user called each community. None is empty.
    kind : {"overlapping", "soft"}
    """

    matrix: Any
    names: Sequence[Hashable]
    #: False for the rows that ``unassigned="drop"`` leaves out.
    assigned: Bools
    kind: Literal["soft", "overlapping"]

    def without_empty(self) -> Shares:
        """Leave out the communities that have no member."""
        used = np.flatnonzero(self.sizes)
        if len(used) == self.k:
            return self
        return replace(self, matrix=self.matrix[:, used], names=[self.names[code] for code in used.tolist()])

    @property
    def n(self) -> int:
        """The number of rows."""
        return len(self.assigned)

    @property
    def k(self) -> int:
        """The number of communities."""
        return self.matrix.shape[1]

    @property
    def complete(self) -> bool:
        """Whether no row is to be dropped."""
        return bool(self.assigned.all())

    @cached_property
    def by_community(self) -> csc_array:
        """The matrix, with each community's members in order."""
        return csc_array(self.matrix)

    @property
    def sizes(self) -> Ints:
        """The number of nodes in each community."""
        return np.diff(self.by_community.indptr).astype(np.int64)

    def members(self) -> list[Ints]:
        """Return the rows of each community."""
        return np.split(self.by_community.indices, self.by_community.indptr[1:-1]) if self.k else []

    def sum(self, by_node: Any) -> Floats:
        """Return the sum of a figure over each community, with each member weighed as in `matrix`."""
        return self.by_community.T @ by_node

    def take(self, rows: Ints) -> Shares:
        """Return the shares of just these rows."""
        return replace(self, matrix=self.matrix[rows], assigned=self.assigned[rows])

    @cached_property
    def hardened(self) -> Partition:
        """Each node in the community of its largest share, or the first of several; -1 if it has none."""
        rows, shares, members = self.by_community.indices, self.by_community.data, self._unfolded
        largest, labels = np.zeros(self.n), np.full(self.n, self.k, np.int32)
        np.maximum.at(largest, rows, shares)
        np.minimum.at(labels, rows, np.where(shares == largest[rows], members.labels, np.int32(self.k)))
        return Partition.from_codes(np.where(labels < self.k, labels, -1), self.names)

    @cached_property
    def _unfolded(self) -> Partition:
        return Partition(np.repeat(np.arange(self.k, dtype=np.int32), self.sizes), self.sizes, self.names)

    @cached_property
    def _divided(self) -> Shares:
        matrix = self.by_community
        shares = divide(1, np.bincount(matrix.indices, minlength=self.n))[matrix.indices]
        return replace(
            self, matrix=csc_array((shares, matrix.indices, matrix.indptr), matrix.shape), kind="soft"
        )


#: Who is in what, by row.
Aligned = Partition | Shares


def is_cover(parts: Aligned) -> TypeGuard[Shares]:
    """Tell whether these are communities that overlap, or leave nodes out on purpose."""
    return isinstance(parts, Shares) and parts.kind == "overlapping"


def divided(parts: Aligned) -> Aligned:
    """Share each node of a cover out equally among its communities. Anything else stays as it is."""
    return parts._divided if is_cover(parts) else parts


def unfolded(parts: Aligned) -> tuple[Ints | slice, Partition]:
    """Return the row of each membership, and the memberships' partition. A partition's are its rows."""
    if isinstance(parts, Shares):
        return parts.by_community.indices, parts._unfolded
    return slice(None), parts


def matrix_of(parts: Aligned) -> Any:
    """Return the matrix of rows by communities."""
    if isinstance(parts, Shares):
        return parts.matrix
    return incidence(Memberships(range(parts.n), parts.labels, parts.names))


def incidence(memberships: Memberships) -> csr_array:
    """Return the matrix of nodes by communities, with 1 for each membership."""
    places, codes = memberships.pairs()
    shape = len(memberships.nodes), len(memberships.names)
    matrix = csr_array((np.ones(len(places)), (places, codes)), shape=shape)
    matrix.data[:] = 1  # A member that is listed twice is there once.
    return matrix
