"""Tells which community became which."""

from numbers import Real
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from nx_commval.agreement.assignment import best_matching
from nx_commval.agreement.comparison import Options
from nx_commval.agreement.set_matching import disjoint_table
from nx_commval.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def match(u: Any, v: Any = None, *, threshold: float = 0.5, **options: Unpack[Options]) -> "pd.DataFrame":
    """List which community of u became which of v, and which split or merged.

    A link is listed if it is in the best one-to-one matching, if it is the largest of either community, or if
    it holds more than ``threshold`` of either. So every community appears.

    Parameters
    ----------
    u, v, **options
        As in `contingency`.
    threshold : float
        A community comes from, or goes to, another if more than this share of it does.

    Returns
    -------
    pandas.DataFrame
        A row for each link, with the columns ``u`` and ``v`` (the communities), ``overlap``, ``size_u``,
        ``size_v``, ``jaccard``, ``matched`` (whether it is in the best matching) and ``event``:

        - "same": the two have the same members.
        - "split": this is one of several communities of v that come from that of u.
        - "merged": this is one of several communities of u that go to that of v.
        - "split and merged": both of these.
        - "continued": none of these, but the two are matched, and one comes from or goes to the other.
        - "mixed": any other link.

    Examples
    --------
    >>> import nx_commval as cv
    >>> cv.match(list("aaaaabbbc"), list("xxxyyzzzz"))[["u", "v", "overlap", "matched", "event"]]
       u  v  overlap  matched   event
    0  a  x        3     True   split
    1  a  y        2    False   split
    2  b  z        3     True  merged
    3  c  z        1    False  merged
    """
    import pandas as pd

    if not isinstance(threshold, Real) or not 0 <= threshold < 1:
        raise InputError(f"threshold= must be at least 0 and below 1, not {threshold!r}")
    table = disjoint_table(u, v, options)
    rows, columns, overlap = table.rows, table.columns, table.cells
    size_u, size_v = table.row_sums[rows], table.column_sums[columns]
    matched = best_matching(table)
    comes_from, goes_to = overlap > threshold * size_v, overlap > threshold * size_u
    split = comes_from & (np.bincount(rows, comes_from)[rows] > 1)
    merged = goes_to & (np.bincount(columns, goes_to)[columns] > 1)
    events = {
        "same": (overlap == size_u) & (overlap == size_v),
        "split and merged": split & merged,
        "split": split,
        "merged": merged,
        "continued": matched & (comes_from | goes_to),
    }
    listed = matched | comes_from | goes_to
    # Among equal overlaps a community keeps one link, the matched one if it can.
    by_overlap = np.lexsort((columns, rows, ~matched, -overlap))
    for side in (rows, columns):
        listed[by_overlap[np.unique(side[by_overlap], return_index=True)[1]]] = True
    links = by_overlap[listed[by_overlap]]
    links = links[np.argsort(rows[links], kind="stable")]
    return pd.DataFrame(
        {
            "u": [table.row_names[row] for row in rows[links].tolist()],
            "v": [table.column_names[column] for column in columns[links].tolist()],
            "overlap": overlap[links],
            "size_u": size_u[links],
            "size_v": size_v[links],
            "jaccard": (overlap / (size_u + size_v - overlap))[links],
            "matched": matched[links],
            "event": np.select([holds[links] for holds in events.values()], list(events), "mixed"),
        }
    )
