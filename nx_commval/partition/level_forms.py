"""Tells the forms of a hierarchy from those of a partition, and of a list of partitions."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nx_commval import registry
from nx_commval.errors import InputError
from nx_commval.graph import PreparedGraph
from nx_commval.partition.codes import is_pandas
from nx_commval.partition.frames import as_frame
from nx_commval.partition.hierarchy import (
    Hierarchy,
    cut,
    of_merges,
    of_partitions,
    one_level_needed,
)
from nx_commval.partition.level_tables import of_table
from nx_commval.partition.memberships import Memberships
from nx_commval.partition.readings import Roster, choose
from nx_commval.runtime.arrays import Ints

_GENERATORS = ("girvan_newman", "louvain_partitions", "leiden_partitions")


def levels(hierarchy: Any, *, nodes: Iterable[Hashable] | None = None) -> Hierarchy:
    """Return the levels of a hierarchy as a mapping, from which to take one.

    Calls that take many partitions, such as `evaluate` and `select`, take the hierarchy itself too.

    Parameters
    ----------
    hierarchy : object
        An igraph dendrogram or a SciPy linkage, whose levels go by their numbers of communities; an Infomap
        result, from 1 at the top; a table with a column "level"; or one of NetworkX's generators of levels,
        by position. For a file, use ``read_partition(path, level="all")``.
    nodes : sequence, optional
        The node of each observation of a linkage. By default they follow the graph's order.

    Returns
    -------
    Hierarchy

    Examples
    --------
    >>> import nx_commval as cv
    >>> from scipy.cluster.hierarchy import linkage
    >>> found = cv.levels(linkage([[0], [1], [5], [7], [20]]), nodes="abcde")
    >>> list(found), found[3].to_dict()
    ([1, 2, 3, 4, 5], {'a': 0, 'b': 0, 'c': 1, 'd': 1, 'e': 2})
    """
    if _is_linkage(hierarchy):
        return _of_linkage(np.asarray(hierarchy), None if nodes is None else list(nodes))
    if nodes is not None:
        raise InputError("nodes= names the observations of a SciPy linkage, and this is none")
    if (found := as_hierarchy(hierarchy, None)) is None:
        raise InputError(
            f"this {type(hierarchy).__name__} is no hierarchy; pass a dendrogram, a linkage, an Infomap "
            'result, a table with a column "level", or read_partition(path, level="all")'
        )
    return found


def as_hierarchy(value: Any, graph: PreparedGraph | None) -> Hierarchy | None:
    """Return the levels of a hierarchy in any form, or None for anything else."""
    if isinstance(value, Hierarchy):
        return value
    if _is_linkage(value):
        if graph is not None:  # It knows nodes by position, which may have two readings.
            rows = Memberships.of_rows(range(len(value) + 1), "position")
            choose([replace(rows, naming="levels(Z, nodes={})")], Roster(graph.identities))
        return _of_linkage(np.asarray(value), None)
    if _generator_name(value) == "girvan_newman":
        return _of_splits(value)
    if _generator_name(value):
        return of_partitions(dict(enumerate(value)))
    if (frame := as_frame(value)) is not None:
        return of_table(frame)
    if type(value) in (list, tuple, np.ndarray, dict, str) or is_pandas(value, "Series"):
        return None
    found = (entry.read_levels(value) for entry in registry.adapters_for(value) if entry.read_levels)
    return next((each for each in found if each is not None), None)


def refuse_hierarchy(parts: Any) -> None:
    """Refuse a hierarchy that would pass for a mapping, or for a list of communities."""
    if isinstance(parts, Hierarchy):
        raise one_level_needed(f"hierarchy[{list(parts)[len(parts) > 1]}]")
    if _is_linkage(parts):
        raise one_level_needed("levels(Z)[k] for k communities")
    if _generator_name(parts):
        raise one_level_needed("next(generator)")
    if is_pandas(parts, "DataFrame") and (found := of_table(parts)):
        raise one_level_needed(f"levels(frame)[{min(found)}]")


def may_be_label_rows(value: Any, graph: PreparedGraph | None) -> bool:
    """Tell whether what looks like a linkage is a list of partitions of four nodes. Refuse it if both fit."""
    if not _is_linkage(value) or (np.asarray(value) % 1).any():
        return False
    if len(value) > 3 if graph is None else len(graph) != 4:
        return False
    if graph is None or len(value) == 3:
        raise InputError(
            "it is ambiguous: this may be a SciPy linkage, or rows of labels for four nodes. For a linkage, "
            "pass levels(Z). For partitions, pass dict(enumerate(rows))"
        )
    return True


def _is_linkage(value: Any) -> bool:
    """Tell whether these are rows of two clusters, a height and a size, which join all clusters into one."""
    if is_pandas(value, "DataFrame") and value.shape[1] == 4 < len(value):
        value = value.to_numpy()
    if not isinstance(value, list | tuple | np.ndarray):
        return False
    try:
        # The last row tells most other things apart, at no cost.
        last = value[-1]
        if not isinstance(last, list | tuple | np.ndarray) or len(last) != 4 or last[3] != len(value) + 1:
            return False
        rows = np.asarray(value)
    except LookupError, TypeError, ValueError:
        return False
    # SciPy gives floats. A few rows of integers are labels, but many fit only by design.
    if rows.ndim != 2 or rows.dtype.kind not in ("f" if len(rows) <= 3 else "fiu"):
        return False
    n, merges = len(rows) + 1, rows[:, :2]
    if not np.array_equal(np.sort(merges, axis=None), np.arange(2 * n - 2)):
        return False
    sizes = np.r_[np.ones(n), rows[:, 3]]
    in_order = (merges.max(axis=1) < np.arange(n, 2 * n - 1)).all()
    return bool(in_order and (sizes[merges.astype(int)].sum(axis=1) == rows[:, 3]).all())


def _of_linkage(linkage: np.ndarray, nodes: Sequence[Hashable] | None) -> Hierarchy:
    import pandas as pd

    n = len(linkage) + 1
    if nodes is not None and not len(nodes) == len(set(nodes)) == n:
        raise InputError(f"a linkage of {n:,} observations needs as many different nodes")
    index = None if nodes is None else pd.Index(nodes, name="node", tupleize_cols=False)

    def form(labels: Ints) -> Any:
        return labels if index is None else pd.Series(labels, index, name="community")

    # Between merges at one height there is no level: only the order of the observations would decide it.
    counts = n - np.flatnonzero(np.r_[True, linkage[1:, 2] != linkage[:-1, 2], True])
    return of_merges(n, linkage[:, :2].astype(int).tolist(), form, counts[::-1].tolist())


def _generator_name(value: Any) -> str | None:
    """Only its name tells a generator of levels from one of communities, without running it for hours."""
    name = getattr(value, "__name__", None) if isinstance(value, Iterator) else None
    return name if name in _GENERATORS else None


def _of_splits(generator: Iterator[Sequence[set[Hashable]]]) -> Hierarchy:
    """Read levels that each split one community, down to single nodes, and keep only the splits."""
    if (first := next(generator, None)) is None:
        raise InputError("the generator of levels was already read; make another")
    nodes = [node for community in first for node in community]
    row_of = {node: row for row, node in enumerate(nodes)}
    labels, splits = np.repeat(np.arange(len(first)), list(map(len, first))), []
    for communities in generator:
        seen: dict[int, int] = {}
        for community in communities:
            row = row_of[next(iter(community))]
            if (other := seen.setdefault(labels[row], row)) != row:
                splits.append((other, row))
                labels[[row_of[node] for node in community]] = len(communities) - 1
                break
    joins = np.array(splits[::-1], np.int32)

    def communities_at(position: int) -> list[set[Hashable]]:
        found: list[set[Hashable]] = [set() for _ in range(len(first) + position)]
        for node, label in zip(nodes, cut(len(nodes), joins, len(found)).tolist(), strict=True):
            found[label].add(node)
        return found

    return Hierarchy(range(len(splits) + 1), communities_at)
