"""Tells the forms of a partition apart, and lists the memberships that each may stand for."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from operator import eq
from typing import Any

import numpy as np
from scipy import sparse

from nx_commval import registry
from nx_commval.errors import InputError, a_few
from nx_commval.graph import PreparedGraph
from nx_commval.partition.codes import as_column, encode, is_missing, is_pandas
from nx_commval.partition.cover import Cover
from nx_commval.partition.frames import as_frame, index_rows, split_frame
from nx_commval.partition.labelled import Partition
from nx_commval.partition.level_forms import refuse_hierarchy
from nx_commval.partition.memberships import Memberships
from nx_commval.partition.shares import Soft

_FORMS = (
    "pass a list of node collections, a mapping or Series from node to label, a sequence of labels, "
    "or the name of a node attribute"
)


def read_form(
    parts: Any, graph: PreparedGraph | None, keep_negative: bool, overlapping: bool = True
) -> list[Memberships]:
    """Return all that a partition, in any accepted form, may mean."""
    if isinstance(parts, Partition):
        return [Memberships(range(parts.n), parts.labels, parts.names, known_by="row")]
    if isinstance(parts, str):
        return _read_keyed(*_read_attribute(parts, graph), keep_negative, overlapping)
    refuse_hierarchy(parts)
    if type(parts) not in (list, tuple, np.ndarray, dict):
        parts = _adapted(parts, graph)
    if isinstance(parts, Memberships):
        return [parts]
    if isinstance(parts, Soft):
        return [parts.rows]
    if is_pandas(parts, "Series"):
        if not parts.index.is_unique and _all_differ(parts):  # As labels, no two nodes would share one.
            return [Memberships.of_labels(parts.tolist(), parts.index, keep_negative)]
        return _read_keyed(index_rows(parts.index), parts, keep_negative, overlapping)
    if type(parts).__name__ in ("DataFrameGroupBy", "SeriesGroupBy"):
        return _read_groups(parts, graph, keep_negative)
    if (frame := as_frame(parts)) is not None:
        return _read_frame(frame, graph, keep_negative)
    if isinstance(parts, Mapping):
        keys = Memberships.of_rows(list(parts), "key")
        return _read_keyed(keys, list(parts.values()), keep_negative, overlapping)
    if isinstance(parts, Cover):
        return [replace(each, is_cover=True) for each in _read_cover(parts, graph, keep_negative)]
    if hasattr(parts, "communities"):  # CDlib's results tell whether they are meant to overlap.
        return [
            replace(_read_collections(parts.communities), is_cover=getattr(parts, "overlap", False) is True)
        ]
    if isinstance(parts, PreparedGraph) or (sparse.issparse(parts) and parts.shape[0] == parts.shape[-1]):
        raise graph_for_partition()
    if not (isinstance(parts, Iterable) or hasattr(parts, "__array__")) or isinstance(parts, bytes):
        raise InputError(f"cannot read a {registry.class_of(parts)} as a partition; {_FORMS}")
    return _read_iterable(parts, keep_negative)


def graph_for_partition() -> InputError:
    """Return the error for a graph that stands where a partition should."""
    return InputError("this is a graph, not a partition; an agreement index takes two partitions, and graph=")


def _adapted(parts: Any, graph: PreparedGraph | None) -> Any:
    """Let the file or the library that ``parts`` comes from translate it."""
    if is_pandas(parts, "Series"):
        return parts
    adapters = registry.adapters_for(parts)
    translations = (entry.read_partition(parts) for entry in adapters if entry.read_partition)
    parts = next((each for each in translations if each is not None), parts)
    return parts.by_node_of(graph) if hasattr(parts, "by_node_of") else parts


def _read_cover(cover: Cover, graph: PreparedGraph | None, keep_negative: bool) -> list[Memberships]:
    communities = cover.communities
    if isinstance(communities, Soft):
        raise InputError("shares are no cover; pass Soft alone, or Cover(soft.matrix > threshold)")
    # As labels, a column of members would pass for single nodes, since a cover need not hold them all.
    is_column = is_pandas(communities, "Series") and communities.index.is_unique and _all_differ(communities)
    if type(communities) is not list and not is_column:
        return read_form(communities, graph, keep_negative)
    if not all(map(_is_collection, communities)):
        raise InputError(
            "a cover is a list of communities; put a single one in a list, as in Cover([members])"
        )
    if not cover.by_name and _is_matrix(communities) and not isinstance(communities[0], Set):
        return _read_matrix(np.array(communities))
    memberships = Memberships.of_members(communities)
    names = memberships.names if cover.names is None else list(cover.names)
    return [replace(memberships, names=names, known_by="key" if cover.by_name else "member")]


def _all_differ(series: Any) -> bool:
    return not series.hasnans and not series.map(_is_collection).any() and series.is_unique


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes) and value is not np.ma.masked


def _read_attribute(name: str, graph: PreparedGraph | None) -> tuple[Memberships, Any]:
    if graph is None:
        raise InputError(
            f"the partition {name!r} is read as the name of a node attribute, which needs graph="
        )
    if name not in graph.attributes:
        known = a_few(graph.attributes, len(graph.attributes), shown=10) or "none"
        raise InputError(f"no node has the attribute {name!r}; the graph's node attributes are: {known}")
    return Memberships.of_rows(graph.nodes, "row"), graph.attributes[name]


def _read_keyed(
    keys: Memberships, values: Any, keep_negative: bool, overlapping: bool = True
) -> list[Memberships]:
    """Read a value for each key: a node's label, a node's several labels, or a community's members."""

    def by_key(memberships: Memberships, meaning: str = "", remedy: str = "") -> Memberships:
        return replace(memberships, known_by=keys.known_by, meaning=meaning, remedy=remedy)

    candidates = []
    try:
        labelled = Memberships.of_labels(keys.nodes, values, keep_negative)
    except TypeError:
        values = as_column(values)
    else:
        names = () if isinstance(labelled.names, range) else labelled.names
        one_of_each_type = dict(zip(map(type, names), names, strict=True)).values()
        if not any(map(_is_collection, one_of_each_type)):
            return [by_key(labelled)]
        # Tuples that many keys share are not members, so without overlap they can only be labels.
        if not overlapping and 2 * len(names) <= len(keys.nodes) and not {(), frozenset()} & set(names):
            return [by_key(labelled)]
        candidates.append(by_key(labelled, "a label for each node", "turn the labels into text"))
    if any(isinstance(value, dict) or hasattr(value, "columns") for value in values):
        raise InputError(f"its values are mappings or tables; pass shares as Soft(matrix), or else {_FORMS}")
    held = [value if _is_collection(value) else [] if is_missing(value) else [value] for value in values]
    if _are_own_communities(keys.nodes, held):
        candidates = [by_key(_own_communities(keys.nodes, held))]
        if len(candidates[0].names) < len(held):
            return candidates
    else:
        held = list(map(as_column, held))
        if keys.known_by != "row" and _is_matrix(held) and max(len(held), len(held[0])) > 2:
            import pandas as pd

            return _read_frame(
                pd.DataFrame(held, pd.Index(keys.nodes, name="key", tupleize_cols=False)), None, True
            )
        listed = Memberships.of_label_lists(keys.nodes, held, keep_negative)
        remedy = "pass pandas.Series(parts).map(list).explode()"
        candidates.append(by_key(listed, "the communities of each node", remedy))
    if keys.known_by == "row":
        return candidates
    members = Memberships.of_members(held, list(keys.nodes), keep_negative)
    remedy = "pass them alone, as in list(map(set, dict(parts).values()))"
    return [*candidates, replace(members, meaning="the members of each community", remedy=remedy)]


def _are_own_communities(nodes: Sequence[Hashable], held: Sequence[Any]) -> bool:
    """Tell whether each node holds the set of its community's members, as in NetworkX's LFR graphs."""
    own = zip(nodes, held, strict=True)
    if not all(
        node in each if isinstance(each, Set) else isinstance(each, list) and not each for node, each in own
    ):
        return False
    distinct = set(map(frozenset, {id(each): each for each in held}.values()))
    return sum(map(len, distinct)) == len(set().union(*distinct))


def _own_communities(nodes: Sequence[Hashable], held: Sequence[Any]) -> Memberships:
    frozen = {key: frozenset(each) or None for key, each in {id(each): each for each in held}.items()}
    codes, names = encode([frozen[id(each)] for each in held])
    return Memberships(nodes, codes, range(len(names)))


def _read_frame(frame: Any, graph: PreparedGraph | None, keep_negative: bool) -> list[Memberships]:
    """Read a column of labels, a column of members, or a column of 0 and 1 for each community."""
    if frame.shape[1] == 2 and len(frame):
        holds_lists = [isinstance(cell, list | set | np.ndarray) for cell in frame.iloc[0]]
        if sum(holds_lists) == 1:
            keys, values = (frame.iloc[:, holds_lists.index(wanted)] for wanted in (False, True))
            return _read_keyed(Memberships.of_rows(keys.tolist(), "key"), values, keep_negative)
    ids, labels = split_frame(frame, graph, many=False)
    if labels.shape[1] == 1:
        candidates = [_read_keyed(rows, labels.iloc[:, 0], keep_negative) for rows in ids]
    elif labels.shape[1] and labels.isin([0, 1, False, True]).all(axis=None):
        matrix, remedy = labels.to_numpy(bool), "pass [set(c.index[c == 1]) for _, c in {}.items()]"
        by_row = [_incidences(rows, matrix, labels.columns.tolist()) for rows in ids]
        if labels.shape != frame.shape:
            return by_row
        by_column = _incidences(index_rows(frame.columns), matrix.T, frame.index.tolist())
        return [
            replace(by_row[0], meaning="a row for each node", remedy=remedy.format("frame")),
            replace(by_column, meaning="a column for each node", remedy=remedy.format("frame.T")),
        ]
    else:
        raise InputError(
            "a DataFrame holds one partition per column; pass one, as in frame[labels] or "
            "frame.set_index(nodes)[labels], or use evaluate. Shares go in Soft(frame)"
        )
    if len(ids) == 1:
        return candidates[0]
    return [_labelled(rows, found[0]) for rows, found in zip(ids, candidates, strict=True)]


def _labelled(rows: Memberships, labels: Memberships) -> Memberships:
    """Give the rows of a frame these labels."""
    return replace(rows, codes=labels.codes, names=labels.names, places=labels.places, renamable=True)


def _read_groups(groups: Any, graph: PreparedGraph | None, keep_negative: bool) -> list[Memberships]:
    """Read pandas' GroupBy. The members are the values that it selects, or else the frame's nodes."""
    table, labels = groups.obj, [None] * len(groups.obj)
    for label, rows in groups.indices.items():
        for row in rows.tolist():
            labels[row] = label
    labelled = Memberships.of_labels(range(len(labels)), labels, keep_negative)
    if table.ndim == 2:
        ids = split_frame(table, graph, many=False)[0]
    elif groups.nunique().max() <= 1:  # A Series of labels, grouped by itself.
        ids = [index_rows(table.index)]
    else:
        ids = [Memberships.of_rows(table.tolist(), "key")]
    return [_labelled(rows, labelled) for rows in ids]


def _incidences(rows: Memberships, matrix: Any, names: Sequence[Hashable]) -> Memberships:
    places, codes = matrix.nonzero()
    return _labelled(rows, Memberships(rows.nodes, codes, names, places))


def _is_matrix(rows: Sequence[Any]) -> bool:
    """Tell whether these are two rows or more of 0 and 1, which would repeat if they were nodes or labels."""
    binary = all(np.isscalar(cell) and cell in (0, 1) for row in rows for cell in row)
    return binary and len(rows) > 1 and len(set(map(len, rows))) == 1 and len(rows[0]) > 1


def _read_matrix(matrix: Any) -> list[Memberships]:
    """Read a matrix of 0 and 1, of nodes by communities or the other way round."""
    if sparse.issparse(matrix) and not np.isin(matrix.tocoo().data, (0, 1)).all():
        raise InputError("a sparse matrix of memberships holds only 0 and 1; shares go in Soft(matrix)")
    return [
        replace(
            _incidences(Memberships.of_rows(range(each.shape[0]), "position"), each, range(each.shape[1])),
            meaning=f"a {axis} for each node",
            remedy=f"pass [set(numpy.flatnonzero(c)) for c in {turned}]",
            naming=f"pandas.DataFrame({upright}, pandas.Index({{}}, name='node'))",
        )
        for each, axis, upright, turned in (
            (matrix, "row", "matrix", "matrix.T"),
            (matrix.T, "column", "matrix.T", "matrix"),
        )
    ]


def _read_iterable(parts: Any, keep_negative: bool) -> list[Memberships]:
    if sparse.issparse(parts):
        return _read_matrix(parts)
    items = as_column(parts)
    if getattr(items, "ndim", 1) != 1 and (items.ndim != 2 or 1 in items.shape):
        raise InputError(f"an array of labels must have one dimension, not the shape {items.shape}")
    if len(items) and _is_collection(items[0]):
        return _read_rows(items, keep_negative)
    if isinstance(parts, Set):
        raise InputError(
            "a set of labels or nodes has no order and is no partition. Where a call takes several "
            "partitions, put a single one in a list"
        )
    try:
        memberships = Memberships.of_labels(range(len(items)), items, keep_negative)
    except TypeError:
        raise _mixed() from None
    if not isinstance(memberships.names, range) and any(map(_is_collection, memberships.names)):
        raise _mixed()
    return [replace(memberships, known_by="position")]


def _read_rows(rows: Any, keep_negative: bool) -> list[Memberships]:
    """Read collections: communities, the rows of a matrix of 0 and 1, or pairs of a node and its label."""
    if isinstance(rows, np.ndarray) and rows.dtype.kind in "biuf" and np.isin(rows, (0, 1)).all():
        return _read_matrix(rows)
    ordered = all(issubclass(kind, list | tuple | np.ndarray) for kind in set(map(type, rows)))
    if not ordered or len(set(map(len, rows))) > 1 or len(rows[0]) < 2:
        return [_read_collections(rows)]
    if _is_matrix(rows):
        return _read_matrix(np.array(rows))
    if all(isinstance(cell, float) for cell in rows[0]) and np.isclose(sum(rows[0]), 1):
        raise InputError("the rows are shares that sum to 1; pass Soft(matrix), or matrix.argmax(axis=1)")
    if len(rows[0]) > 2:
        return [_read_collections(rows)]
    firsts, seconds = map(list, zip(*(rows.tolist() if isinstance(rows, np.ndarray) else rows), strict=True))
    if all(map(_is_collection, seconds)) and not any(map(_is_collection, firsts)):
        return _read_keyed(Memberships.of_rows(firsts, "key"), seconds, keep_negative)
    candidates = [
        replace(
            Memberships.of_labels(nodes, labels, keep_negative),
            meaning=f"pairs of a {columns[0]} and a {columns[1]}",
            remedy=f"pass pandas.DataFrame(parts, columns={columns})",
        )
        for nodes, labels, columns in (
            (firsts, seconds, ["node", "label"]),
            (seconds, firsts, ["label", "node"]),
        )
    ]
    # Labels repeat, and are often of another type than nodes. A community of two has no node twice.
    if len(set(seconds)) < len(seconds) and set(map(type, firsts)).isdisjoint(map(type, seconds)):
        return candidates
    if any(map(eq, firsts, seconds, strict=True)):
        return candidates
    meaning, remedy = "communities of two nodes", "pass list(map(set, parts))"
    return [*candidates, replace(_read_collections(rows), meaning=meaning, remedy=remedy)]


def _read_collections(communities: Any) -> Memberships:
    communities = list(communities.values() if isinstance(communities, Mapping) else communities)
    if not all(isinstance(each, (set, list, frozenset)) or _is_collection(each) for each in communities):
        raise _mixed()
    return Memberships.of_members(communities)


def _mixed() -> InputError:
    return InputError(f"the partition mixes collections of nodes with single labels; {_FORMS}")
