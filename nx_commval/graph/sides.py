"""Which mode each node of a bipartite graph is in."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from nx_commval.errors import InputError, a_few
from nx_commval.graph.edge_list import EdgeList
from nx_commval.graph.labelled_matrix import LabelledMatrix
from nx_commval.graph.matrices import entry_rows, not_square, well_formed
from nx_commval.graph.prepared import PreparedGraph
from nx_commval.runtime.arrays import Bools, Ints

#: An attribute, one side's nodes, True, False, or None for what the graph declares.
Bipartite = Hashable | Iterable[Hashable] | None

#: NetworkX's attribute. igraph's "type" counts only with these values, since it is a common name.
ATTRIBUTE = "bipartite"
_TYPES = {"0", "1", "0.0", "1.0", "false", "true"}


def with_sides[G: PreparedGraph](graph: G, bipartite: Bipartite) -> G:
    """Return the graph with the sides that it or the caller declares."""
    if bipartite is False:
        return graph if graph.sides is None else replace(graph, sides=None)
    if bipartite is None or bipartite is True:
        sides = graph.sides if graph.sides is not None else _declared(graph)
        sides = _two_coloured(graph) if sides is None and bipartite else sides
    else:
        sides = _named(graph, bipartite)
        if (edge := _edge_within(graph, sides)) is not None:
            raise InputError(f"bipartite=: the edge {edge} joins two nodes of one side")
    return graph if sides is graph.sides else replace(graph, sides=sides)


def _declared(graph: PreparedGraph) -> Bools | None:
    for name in (ATTRIBUTE, "type"):
        sides = _by_values(graph.attributes.get(name, ()))
        if sides is None or not graph.adjacency.nnz:
            continue
        is_meant = name == ATTRIBUTE or {str(each).lower() for each in set(graph.attributes[name])} <= _TYPES
        if is_meant and _edge_within(graph, sides) is None:
            return sides
    return None


def _by_values(values: Sequence[Any]) -> Bools | None:
    """Return the side of each node, if an attribute has two values and no node lacks it."""
    try:
        distinct = sorted(set(values), key=str)
    except TypeError:
        return None
    if len(distinct) != 2 or any(str(each) in ("None", "nan", "<NA>") for each in distinct):
        return None
    return np.fromiter((each == distinct[1] for each in values), bool, len(values))


def _named(graph: PreparedGraph, bipartite: Any) -> Bools:
    if isinstance(bipartite, str) or not isinstance(bipartite, Iterable):
        sides = _by_values(graph.attributes.get(bipartite, ()))
        if sides is None:
            raise InputError(
                f"bipartite={bipartite!r} must name an attribute with one of two values at each node"
            )
        return sides
    nodes = list(bipartite)
    rows = graph.identities.rows(nodes)
    if any(isinstance(node, bool | np.bool_) for node in nodes):
        raise InputError("bipartite= takes the nodes of one side, and no mask; pick them with the mask")
    if unknown := [node for node, row in zip(nodes, rows, strict=True) if row < 0]:
        raise InputError(f"bipartite= has nodes that the graph lacks: {a_few(unknown, len(unknown))}")
    return np.bincount(rows, minlength=len(graph)) == 0


def _edge_within(graph: PreparedGraph, sides: Bools) -> tuple[Hashable, ...] | None:
    rows, columns = entry_rows(graph.adjacency), graph.adjacency.indices
    within = np.flatnonzero(sides[rows] == sides[columns])[:1]
    return tuple(graph.identities.take(np.append(rows[within], columns[within]))) if len(within) else None


def _two_coloured(graph: PreparedGraph) -> Bools:
    """A node and its twin are in different pieces of the doubled graph just if no cycle is odd."""
    from scipy.sparse.csgraph import connected_components

    ties, n = graph.adjacency, len(graph)
    _, piece = connected_components(sparse.block_array([[None, ties], [ties, None]]), directed=False)
    has_edge = np.bincount(piece)[piece[:n]] > 1
    if (piece[:n] == piece[n:]).any():
        raise InputError("bipartite=True, but the graph has a cycle of odd length, and so no two sides")
    if len(np.unique(piece[:n][has_edge])) != 2:
        raise InputError(
            "a graph that is not connected does not tell its sides; pass bipartite= with the nodes of one "
            "side, or with the name of an attribute"
        )
    return piece[:n] == piece[:n][has_edge].max()


def of_columns(nodes: Sequence[Hashable], sources: Ints, targets: Ints) -> list[int]:
    """Return the attribute for a table of edges whose two columns are the two modes."""
    is_source, is_target = (np.bincount(ends, minlength=len(nodes)) > 0 for ends in (sources, targets))
    if both := [nodes[row] for row in np.flatnonzero(is_source & is_target).tolist()]:
        raise _shared_names(both, "the two columns of nodes")
    return is_target.astype(int).tolist()


def of_table(table: LabelledMatrix) -> EdgeList:
    """Return the graph whose nodes are a table's rows, and then its columns."""
    matrix = table.matrix.filled(0) if isinstance(table.matrix, np.ma.MaskedArray) else table.matrix
    if matrix.ndim != 2:
        raise not_square(matrix.shape)
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"weights must be real numbers, and this table holds {matrix.dtype}")
    (height, width), cells = matrix.shape, well_formed(matrix)
    rows = list(range(height) if table.nodes is None else table.nodes)
    columns = list(range(width) if table.columns is None else table.columns)
    nodes: Any = [*rows, *columns]
    if nodes == [*range(height), *range(width)]:
        nodes = range(height + width)
    elif len(set(nodes)) < len(nodes):
        shared = list(filter(set(columns).__contains__, rows))
        raise _shared_names(shared, "rows and columns") if shared else InputError("a label is there twice")
    attributes = {ATTRIBUTE: [0] * height + [1] * width}
    return EdgeList(nodes, entry_rows(cells), cells.indices + height, cells.data, attributes=attributes)


def _shared_names(names: list[Hashable], where: str) -> InputError:
    return InputError(
        f"bipartite=True takes {where} for two modes, and both have {a_few(names, len(names))}; give each "
        "mode names of its own, as with a prefix. If these are the same nodes, leave the option out"
    )
