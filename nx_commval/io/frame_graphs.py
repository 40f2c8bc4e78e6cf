"""Graphs in data frames. The rules for files tell the columns apart, and ids keep their types."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from nx_commval.errors import InputError, a_few
from nx_commval.graph import EdgeList, LabelledMatrix, Nodes, sides
from nx_commval.io import edge_tables
from nx_commval.io.read_options import GraphOptions
from nx_commval.io.text_table import TextTable
from nx_commval.io.vocabulary import END, SOURCE, TARGET, is_heading, named
from nx_commval.partition.frames import as_frame
from nx_commval.partition.readings import type_hint
from nx_commval.runtime.arrays import Ints

#: The rules on columns read this many cells of each.
_SAMPLE = 100


def read_frame(table: Any, options: GraphOptions, nodes: Sequence[Hashable] | None) -> Any:
    """Return the edges or the matrix that a table of pandas, polars or Arrow holds."""
    frame = as_frame(table)
    if frame.empty:
        raise InputError("the table is empty")
    as_matrix = _as_two_modes if options.bipartite else _as_matrix
    matrix = as_matrix(frame) if options.source is None and options.target is None else None
    if matrix is None:
        frame = frame.reset_index(allow_duplicates=True) if _has_ends(frame.index) else frame
        return _as_edges(frame, options, nodes)
    if options.weight not in ("weight", None) or options.directed is not None:
        raise InputError(
            "the table is a matrix: it has no column of weights, and its symmetry tells directions"
        )
    if nodes is not None and matrix.nodes is not None:
        raise InputError("nodes= names the rows of a matrix, and those of this table have labels already")
    return matrix if nodes is None else LabelledMatrix(matrix.matrix, nodes, indexed=True)


def _is_numeric(dtype: Any) -> bool:
    return dtype.kind in "biuf"


def _has_ends(index: Any) -> bool:
    return bool(index.nlevels > 1 or named(SOURCE, index.names) or named(TARGET, index.names))


def _names_ends(frame: Any) -> bool:
    """Tell whether its names are those of a table of edges."""
    if frame.columns.name is not None and not _is_default(frame.index):  # As pivot and crosstab leave it.
        return False
    names = list(map(str, frame.columns))
    return is_heading(names) or len(named(END, names)) == 2 or _has_ends(frame.index)


def _counts(index: Any) -> bool:
    return bool(index.equals(pd.RangeIndex(len(index))))


def _is_default(index: Any) -> bool:
    return isinstance(index, pd.RangeIndex) and index.name is None and _counts(index)


def _as_matrix(frame: Any) -> LabelledMatrix | None:
    """Return the matrix in a frame, or None if its rows are edges."""
    names = list(map(str, frame.columns))
    if len(frame) == len(names) - 1 and set(map(str, frame.iloc[:, 0])) == set(names[1:]):
        frame, names = frame.iloc[:, 1:].set_axis(frame.iloc[:, 0].tolist()), names[1:]  # Labels in a column.
    frame = frame.infer_objects() if len(frame) == len(names) else frame
    if not all(map(_is_numeric, frame.dtypes)):
        return None
    rows, columns, square = frame.index, frame.columns, len(frame) == len(names)
    alike = square and set(map(str, rows)) == set(names)
    if not alike and _names_ends(frame):
        return None
    if not square and rows.dtype.kind in "iu" and rows.name is None:
        return None
    values = _values(frame)
    if not square or not (_is_default(rows) or _is_default(columns)):
        return LabelledMatrix(values, rows.tolist(), columns.tolist())
    # The labels of one side, if any, are those of both.
    labels = columns if _is_default(rows) else rows
    if alike and names != list(map(str, rows)):
        raise InputError(
            "one side of the matrix has the numbers of the other in another order, which may be labels or "
            "not; give its rows and its columns both their labels, or pass its .to_numpy()"
        )
    _check_no_edges(values)
    return LabelledMatrix(values, None if _counts(labels) else labels.tolist(), indexed=alike)


def _as_two_modes(frame: Any) -> LabelledMatrix | None:
    """Return the table of one mode by the other, or None if its rows are edges."""
    names = list(map(str, frame.columns))
    if _names_ends(frame):
        return None
    if _is_default(frame.index) and not _is_numeric(frame.dtypes.iloc[0]):  # Labels in a column.
        frame = frame.iloc[:, 1:].set_axis(frame.iloc[:, 0].tolist())
    if not all(map(_is_numeric, frame.dtypes)):
        return None
    if len(names) <= 3 and frame.index.dtype.kind in "iu" and frame.columns.name is None:
        raise InputError(
            "the table may have an edge on each row, or a node; for edges pass source= and target=, and "
            "otherwise pass its .to_numpy()"
        )
    return LabelledMatrix(_values(frame), frame.index.tolist(), frame.columns.tolist())


def _values(frame: Any) -> Any:
    plain = all(isinstance(dtype, np.dtype) and dtype.kind != "b" for dtype in frame.dtypes)
    return frame.to_numpy() if plain else frame.to_numpy(np.float64, na_value=np.nan)


def _check_no_edges(values: Any) -> None:
    """Refuse a square of numbers whose rows have no labels, and could as well be edges."""
    like_a_matrix = len(values) > 3 and (np.array_equal(values, values.T) or not values.diagonal().any())
    if not like_a_matrix and not (values[:, :2] % 1).any():
        raise InputError(
            "the table may be an adjacency matrix, or have an edge on each row; for a matrix pass its "
            ".to_numpy(), and for edges use prepare with source= and target="
        )


def _as_edges(frame: Any, options: GraphOptions, nodes: Sequence[Hashable] | None) -> EdgeList:
    columns = [column for _, column in frame.items()]
    sample = TextTable(list(map(str, frame.columns)), list(map(_sample, columns)), lambda row: "the table")
    # As in a file without a header, the third of three columns is the weight.
    if _counts(frame.columns) and options == GraphOptions(
        directed=options.directed, bipartite=options.bipartite
    ):
        sample.names = None if len(columns) == 3 and _is_numeric(columns[2].dtype) else sample.names
    if len(columns) < 2:
        raise InputError(f"an edge needs two nodes, and {sample.listed()}")
    ends = edge_tables.end_columns(sample, options)
    weight = edge_tables.weight_column(sample, ends, options)
    ids, rows = _number_nodes(_ids(columns[ends[0]]), _ids(columns[ends[1]]))
    sources, targets = (rows if nodes is None else _rows_among(nodes, ids)[rows]).reshape(2, -1)
    edges = EdgeList(
        nodes or ids, sources, targets, None if weight is None else _weights(columns[weight]), plain=True
    )
    if options.bipartite:
        edges.attributes = {sides.ATTRIBUTE: sides.of_columns(edges.nodes, sources, targets)}
    arcs = edge_tables.declared_arcs(sample.names or [], lambda place: _as_text(columns[place]))
    return edges.with_directions(arcs, options.directed)


def _as_text(column: Any) -> pa.ChunkedArray:
    return pa.chunked_array([column.astype(str).fillna("").tolist()], pa.string())


def _sample(column: Any) -> pa.ChunkedArray:
    head = column.iloc[:_SAMPLE]
    head = column.dropna().iloc[:_SAMPLE] if head.hasnans else head
    return _as_text(head if len(head) else pd.Series([""]))


def _weights(column: Any) -> Any:
    return (
        column.to_numpy(np.float64, na_value=np.nan)
        if _is_numeric(column.dtype)
        else column.fillna(np.nan).tolist()
    )


def _ids(column: Any) -> Any:
    """Return a column of nodes in its plainest type."""
    if column.hasnans:
        raise InputError(f"row {column.isna().argmax() + 1:,} names no node in the column {column.name!r}")
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(column.dtype.categories.dtype)
    if column.dtype.kind in "uf" and column.abs().max() < 2**63 and not (column % 1).any():
        return column.astype(np.int64)
    if column.dtype.kind == "f" and not (named(SOURCE, [column.name]) or named(TARGET, [column.name])):
        raise InputError(
            f"the column {column.name!r} holds fractions, which are hardly nodes; if they are, call the ends "
            '"source" and "target". A matrix needs the same labels for its rows and its columns'
        )
    return column


def _number_nodes(sources: Any, targets: Any) -> tuple[list[Any], Ints]:
    """Return the ids, and the places among them of all sources and then all targets.

    Whole numbers are sorted. Other ids come as the rows name them, as in NetworkX.
    """
    mixed = sources.dtype.kind != targets.dtype.kind
    both = pd.concat([end.astype(object) if mixed else end for end in (sources, targets)], ignore_index=True)
    if both.dtype.kind == "i" and both.min() >= 0 and both.max() < 4 * len(both):
        numbers = both.to_numpy(np.int64)
        used = np.bincount(numbers) > 0  # A table by number is several times as fast as hashing.
        return np.flatnonzero(used).tolist(), (np.cumsum(used, dtype=np.int32) - 1)[numbers]
    try:
        codes, ids = pd.factorize(both, sort=both.dtype.kind in "iu")
    except TypeError, NotImplementedError:
        raise InputError(
            "each cell must name one node; give each item of a list a row, with explode"
        ) from None
    if mixed and len(set(map(str, ids))) < len(ids):
        raise InputError('the columns of nodes have two types, and 1 is not "1"; convert them to one type')
    if both.dtype.kind in "iu":
        return ids.tolist(), codes
    by_row, order = pd.factorize(codes.reshape(2, -1).ravel("F"))
    return ids[order].tolist(), by_row.reshape(-1, 2).ravel("F")


def _rows_among(nodes: Sequence[Hashable], ids: list[Any]) -> Ints:
    rows = Nodes(nodes).rows(ids)
    lacking = [ids[place] for place in np.flatnonzero(rows < 0)]
    if lacking:
        raise InputError(f"nodes= lacks {a_few(lacking, len(lacking))}{type_hint(lacking, nodes)}")
    if len(set(nodes)) < len(nodes):
        raise InputError("nodes= lists a node twice")
    return rows
