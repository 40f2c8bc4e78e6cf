"""Indices for communities that may overlap."""

from collections.abc import Iterator
from typing import Any, Literal, Unpack

import numpy as np

from nx_commval.agreement.comparison import as_table, with_pair
from nx_commval.agreement.contingency_table import Contingency, ratio
from nx_commval.agreement.entropies import information
from nx_commval.agreement.options import PairOptions, documented
from nx_commval.agreement.pairs import adjusted_rand
from nx_commval.agreement.set_matching import mean_best_f1
from nx_commval.errors import check_choice
from nx_commval.partition.shared_pairs import PairWeights, shared_pairs
from nx_commval.partition.shares import matrix_of
from nx_commval.runtime.arrays import ROUNDING, Floats, Ints, divide
from nx_commval.runtime.parallel import Workers

_CELLS_AT_ONCE = 1 << 16


@documented
def omega(u: Any, v: Any = None, **options: Unpack[PairOptions]) -> float:
    """Omega index of Collins and Dent: the adjusted Rand index for overlapping communities.

    (observed - expected) / (1 - expected), for the share of node pairs that are together in equally many
    communities on both sides. It is 1 for identical covers and 0 at chance; higher is closer.

    {u, v, options; covers}

    {Collins}

    Examples
    --------
    >>> import nx_commval as cv
    >>> round(cv.omega([{0, 1, 2, 3}, {3, 4, 5}], [{0, 1, 2}, {2, 3, 4, 5}]), 4)
    0.4444
    """
    table = as_table(u, v, options, overlapping=True)
    if table.kind != "overlapping":
        return adjusted_rand(table)
    table = with_pair(table, "omega")
    left, right, comparison = table.u, table.v, table.comparison
    rows, weights = comparison.items(left, right)
    weights = np.ones(len(rows)) if weights is None else weights
    # A power of two keeps the squares in range, and sums of whole numbers exact.
    unit = 2.0 ** -np.frexp(table.total)[1]
    mass = weights * unit
    within = mass * (mass - unit) / 2 if comparison.copies else np.zeros(len(mass))
    pairs = mass[1:] @ np.cumsum(mass)[:-1] + within.sum()
    covers = matrix_of(left)[rows], matrix_of(right)[rows]
    # Both are disagreements: the agreements are so near 1 that their difference would be mostly rounding.
    in_u, in_v, observed = shared_pairs(*covers, PairWeights.of(mass), Workers(1), within)
    together = in_u.sum() + in_v.sum()
    expected = together - ratio(float(in_u.sum() * in_v.sum() + in_u @ in_v), pairs)
    if expected <= ROUNDING * together:
        return float(table.identical)
    return 1.0 if observed <= ROUNDING * together else float(1 - observed / expected)


@documented
def average_f1(u: Any, v: Any = None, **options: Unpack[PairOptions]) -> float:
    """Average F1 of Yang and Leskovec (2013), in both directions.

    Each community takes its best F1 = 2·n_ij / (size of U_i + size of V_j) with one of the other side. The
    index is the mean of u's mean and v's mean, from 0 to 1; higher is closer.

    {u, v, options; covers}

    {Yang}

    Examples
    --------
    >>> import nx_commval as cv
    >>> round(cv.average_f1([{0, 1, 2, 3}, {3, 4, 5}], [{0, 1, 2}, {2, 3, 4, 5}]), 4)
    0.8571
    """
    return sum(mean_best_f1(as_table(u, v, options, overlapping=True))) / 2


@documented
def overlapping_nmi(
    u: Any, v: Any = None, *, variant: Literal["mcdaid", "lfk"] = "mcdaid", **options: Unpack[PairOptions]
) -> float:
    """Normalized mutual information for overlapping communities.

    Each community X is a yes-or-no variable. I(X) is its largest mutual information with a community of the
    other side, among those that resemble X more than its complement. From 0 to 1; higher is closer. On
    disjoint partitions it differs from `normalized_mutual_information`.

    {u, v, options; covers}
    variant : {"mcdaid", "lfk"}
        McDaid, Greene and Hurley (2011) divide the mean of the two sides' ΣI(X) by the larger ΣH(X).
        Lancichinetti, Fortunato and Kertész (2009) average I(X) / H(X) on each side, then over both.

    {McDaid}

    Examples
    --------
    >>> import nx_commval as cv
    >>> round(cv.overlapping_nmi([{0, 1, 2, 3}, {3, 4, 5}], [{0, 1, 2}, {2, 3, 4, 5}]), 4)
    0.4787
    """
    check_choice("variant", variant, ("mcdaid", "lfk"))
    table = as_table(u, v, options, overlapping=True)
    table.refuse("the overlapping NMI", "soft")
    if table.identical:
        return 1.0
    sizes = table.row_sums, table.column_sums
    of_u, of_v = (information(s / table.total) + information(1 - s / table.total) for s in sizes)
    best_u, best_v = np.zeros(len(of_u)), np.zeros(len(of_v))
    for rows, columns, shared in _candidates(table):
        only_u, only_v = table.row_sums[rows] - shared, table.column_sums[columns] - shared
        neither = table.total - shared - only_u - only_v
        alike = information(shared / table.total) + information(neither / table.total)
        unlike = information(only_u / table.total) + information(only_v / table.total)
        # McDaid et al. admit a tie, and Lancichinetti et al. do not.
        admitted = alike > unlike * (1 + ROUNDING if variant == "lfk" else 1 - ROUNDING)
        mutual = np.where(admitted, of_u[rows] + of_v[columns] - alike - unlike, 0.0)
        np.maximum.at(best_u, rows, mutual)
        np.maximum.at(best_v, columns, mutual)
    # A community of all nodes has no entropy, though sums of weights may leave it a trace.
    of_u, of_v = (
        np.where(s < table.total * (1 - ROUNDING), h, 0.0) for s, h in zip(sizes, (of_u, of_v), strict=True)
    )
    best_u, best_v = np.minimum(best_u, of_u), np.minimum(best_v, of_v)
    if variant == "lfk":
        return float(divide(best_u, of_u).mean() + divide(best_v, of_v).mean()) / 2
    return ratio((best_u.sum() + best_v.sum()) / 2, max(of_u.sum(), of_v.sum()))


def _candidates(table: Contingency) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Yield rows, columns and overlaps, in blocks, for all pairs of communities that may resemble each other.

    Two that share nothing can, but only if they hold half of all nodes between them. One then holds a
    quarter, and few communities are that large.
    """
    rows = table.rows
    for start in range(0, len(rows), _CELLS_AT_ONCE):
        block = slice(start, start + _CELLS_AT_ONCE)
        yield rows[block], table.columns[block], table.cells[block]
    k_u, k_v = table.shape
    for row in np.flatnonzero(4 * table.row_sums >= table.total):
        apart = np.delete(np.arange(k_v), table.columns[table.starts[row] : table.starts[row + 1]])
        yield np.full(len(apart), row), apart, np.zeros(len(apart))
    for column in np.flatnonzero(4 * table.column_sums >= table.total):
        apart = np.delete(np.arange(k_u), rows[table.columns == column])
        yield apart, np.full(len(apart), column), np.zeros(len(apart))
