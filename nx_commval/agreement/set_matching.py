"""Indices that pair each community with its best counterpart."""

from typing import Any, Unpack

from nx_commval.agreement.assignment import best_matching
from nx_commval.agreement.comparison import Options, as_table
from nx_commval.agreement.table import Contingency


def mean_best_f1(table: Contingency) -> tuple[float, float]:
    """Return the mean, over u's communities and over v's, of the best F1 with one of the other side."""
    table.refuse("matching communities", "soft")
    f1 = 2 * table.cells / (table.row_sums[table.rows] + table.column_sums[table.columns])
    of_rows, of_columns = table.maxima(f1.clip(max=1))
    return float(of_rows.mean()), float(of_columns.mean())


def disjoint_table(u: Any, v: Any, options: Options) -> Contingency:
    """Return the table of two hard partitions."""
    table = as_table(u, v, options)
    table.refuse("matching communities", "soft", "overlapping")
    return table


def van_dongen(u: Any, v: Any = None, *, normalize: bool = False, **options: Unpack[Options]) -> float:
    """Van Dongen metric: the nodes outside the largest cell of their row, plus those of their column.

    2n - Σ row maxima - Σ column maxima. It is 0 for identical partitions; lower is closer.

    Parameters
    ----------
    u, v, **options
        As in `contingency`.
    normalize : bool
        Divide by n.

    Examples
    --------
    >>> import nx_commval as cv
    >>> cv.van_dongen([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2])
    3.0
    """
    table = disjoint_table(u, v, options)
    of_rows, of_columns = table.maxima(table.cells)
    distance = (table.row_sums - of_rows).sum() + (table.column_sums - of_columns).sum()
    return float(distance / (table.total if normalize else 1))


def larsen(u: Any, v: Any = None, **options: Unpack[Options]) -> float:
    """Larsen index: how well each community of u is found in v.

    The mean over U_i of max_j 2·n_ij / (size of U_i + size of V_j), from 0 to 1; higher is closer.

    Parameters
    ----------
    u, v, **options
        As in `contingency`.

    Examples
    --------
    >>> import nx_commval as cv
    >>> cv.larsen([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2])
    0.8
    """
    return mean_best_f1(disjoint_table(u, v, options))[0]


def classification_error(u: Any, v: Any = None, **options: Unpack[Options]) -> float:
    """Classification error: the share of nodes that the best one-to-one matching of communities misses.

    1 - (weight of the best matching) / n, from 0 to 1; lower is closer. Meilă's H is 1 minus this.

    Parameters
    ----------
    u, v, **options
        As in `contingency`.

    Examples
    --------
    >>> import nx_commval as cv
    >>> round(cv.classification_error([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2]), 4)
    0.3333
    """
    table = disjoint_table(u, v, options)
    return float(table.cells[~best_matching(table)].sum() / table.total)
