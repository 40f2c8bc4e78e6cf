"""From whatever holds a graph to a prepared graph."""

import inspect
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple, cast

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from nx_commval import registry
from nx_commval.errors import InputError, PluginError, check_choice
from nx_commval.graph.edge_list import EdgeList
from nx_commval.graph.labelled_matrix import LabelledMatrix
from nx_commval.graph.matrices import (
    checked_adjacency,
    entry_rows,
    may_be_similarities,
    symmetric_copy,
    with_values,
)
from nx_commval.graph.nodes import Nodes
from nx_commval.graph.prepared import PreparedGraph
from nx_commval.graph.sides import Bipartite, of_table, with_sides
from nx_commval.graph.weight_names import weight_like
from nx_commval.runtime.arrays import Floats, Ints, offsets

Symmetrize = Literal["sum", "max"] | None
#: Has an adapter read a graph, with this attribute of its edges for weights.
Reader = Callable[[Hashable | None], Any]


def prepare(
    G: Any,
    *,
    weight: Hashable | None = "weight",
    length: Hashable | None = None,
    symmetrize: Symmetrize = None,
    nodes: Iterable[Hashable] | None = None,
    diagonal: Literal["loops", "ignore"] | None = None,
    source: Hashable | None = None,
    target: Hashable | None = None,
    directed: bool | None = None,
    signed: bool = False,
    bipartite: Bipartite = None,
) -> PreparedGraph:
    """Check and convert a graph once, for many calls.

    The result stands for ``G`` anywhere, and keeps whatever no partition changes. It is a snapshot:
    later edits to ``G`` do not reach it.

    Parameters
    ----------
    G : graph
        A graph of NetworkX, igraph, rustworkx or NetworKit; a sparse or dense matrix; a table of edges or
        a labelled matrix in pandas, polars or Arrow; an AnnData; an object that meets the `Graph` protocol,
        or one that a registered adapter reads.
    weight : str or None
        The edge attribute that holds strengths; an edge without it weighs 1. With None, every edge does.
        If no edge has "weight" but another attribute looks like it, as "value" does, you must choose.
        In a table it names a column, and in an AnnData a graph in ``obsp``.
    length : str, optional
        The edge attribute that holds lengths for shortest paths. The default is 1/weight.
    symmetrize : {"sum", "max"}, optional
        Read a directed graph as undirected: A + Aᵀ, or the larger of the two.
    nodes : sequence, optional
        Names for the rows of a matrix, by which partitions then match. For a table of edges, all nodes in
        their order, with those that have no edge.
    diagonal : {"loops", "ignore"}, optional
        What a matrix's diagonal holds: loops, or each node's similarity to itself, which is left out. It is
        taken for loops, unless every row is largest there; whatever counts loops then asks for this option.
    source, target : str, optional
        The columns of an edge's ends in a table, where their names do not tell.
    directed : bool, optional
        Whether the rows of a table are arcs. By default they are not, unless a column says so.
    signed : bool
        Take negative weights, for ties whose ends belong apart. A correlation matrix's diagonal is left out.
    bipartite : bool, str or collection, optional
        Declares two modes: by a node attribute, by the nodes of one side, or with True. Then a matrix has
        one mode in its rows and the other in its columns, and a table of edges one in each column.
        By default, the attribute "bipartite" or igraph's "type" declares them, if every edge crosses.

    Returns
    -------
    PreparedGraph

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> cv.prepare(nx.karate_club_graph())
    <PreparedGraph: 34 nodes, 78 undirected edges>
    """
    check_choice("symmetrize", symmetrize, (None, "sum", "max"))
    check_choice("diagonal", diagonal, (None, "loops", "ignore"))
    for option, name in (("weight", weight), ("length", length)):
        if not isinstance(name, Hashable):
            raise InputError(f"{option}= takes the name of an edge attribute, not a {type(name).__name__}")
    names = None if nodes is None else list(nodes)
    options = {"source": source, "target": target, "directed": directed, "nodes": names}
    options = {option: value for option, value in options.items() if value is not None}
    read, left = _reader(G, options | ({"bipartite": True} if bipartite is True else {}))
    for option in left - {"nodes", "bipartite"}:
        raise InputError(f"{option}= is for a table of edges, and this is a {registry.class_of(G)}")
    if isinstance(G, PreparedGraph):
        graph = _reweighted(G, weight, length)
    else:
        graph = _snapshot(G, read, weight, length, _Kind(signed, bipartite is True))
    graph = with_diagonal(graph, diagonal, signed)
    if symmetrize and graph.directed:
        graph = graph.remember(("symmetrized", symmetrize), partial(_symmetrized, graph, symmetrize))
    graph = _named(graph, names) if names is not None and "nodes" in left else graph
    return graph if isinstance(G, PreparedGraph) and bipartite is None else with_sides(graph, bipartite)


class _Kind(NamedTuple):
    """What the caller declares."""

    signed: bool
    #: A matrix's rows and columns are different nodes.
    is_table: bool


def with_diagonal[P: PreparedGraph](graph: P, diagonal: str | None, signed: bool) -> P:
    """Settle what a matrix's diagonal holds. Among signed weights, all 1s are those of correlations."""
    if diagonal is None and signed and graph.diagonal_in_doubt:
        # A constant variable has a row of 0s.
        has_entries = np.diff(graph.adjacency.indptr) > 0
        diagonal = "ignore" if np.allclose(graph.adjacency.diagonal()[has_entries], 1) else None
    if diagonal == "ignore":
        return cast(P, graph.loopless)
    return replace(graph, diagonal_in_doubt=False) if diagonal and graph.diagonal_in_doubt else graph


def _named(graph: PreparedGraph, names: list[Hashable]) -> PreparedGraph:
    if not graph.identities.anonymous:
        raise InputError("nodes= names the rows of a matrix, and this graph's nodes have identities already")
    if len(names) != len(graph):
        raise InputError(f"nodes= has {len(names):,} names for {len(graph):,} rows")
    return replace(graph, identities=Nodes(names, indexed=True))


def _snapshot(
    G: Any, read: Reader | None, weight: Hashable | None, length: Hashable | None, kind: _Kind
) -> PreparedGraph:
    if kind.signed and weight is None:
        raise InputError("signed=True reads signs from the weights, and weight=None reads none")
    if read is None:
        for option, name in (("weight", None if weight == "weight" else weight), ("length", length)):
            if name is not None:
                raise _no_such_attribute(option, name)
        G = LabelledMatrix(G) if _is_matrix(G) else G
        graph = _from_matrix(G, kind) if isinstance(G, LabelledMatrix) else _from_protocol(G, kind.signed)
        return _reweighted(graph, weight, None)
    adapted = read(weight)
    if isinstance(adapted, LabelledMatrix):
        if length is not None:
            raise InputError(f"length={length!r}: a matrix has one value for each edge, which is its weight")
        graph = _from_matrix(adapted, kind)
        return _reweighted(graph, None, None) if weight is None else replace(graph, weight=weight)
    if isinstance(adapted, EdgeList) and adapted.weights is None and weight is not None:
        if weight != "weight":
            raise _no_such_attribute("weight", weight)
        _ask_about_weights(read, [name for name in adapted.edge_attributes if name != length])
        if kind.signed and len(adapted.ends[0]):
            raise InputError(
                'signed=True, but no edge has a "weight"; pass weight= to say what holds the signs'
            )
    graph = replace(_from_protocol(adapted, kind.signed), weight=weight)
    if length is None:
        return graph
    if graph.signed:
        raise InputError("length= is for shortest paths, and a signed graph has none")
    return replace(graph, length=length, lengths=_lengths(adapted, read(length), length))


def _ask_about_weights(read: Reader, names: Iterable[Hashable]) -> None:
    """Refuse to ignore an attribute that looks like a weight, unless it weighs every edge 1 anyway."""

    def matters(value: Any) -> bool:
        try:
            return float(value) != 1
        except TypeError, ValueError, OverflowError:
            return False

    for name in names:
        values = read(name).weights if weight_like([name]) else None
        if values is not None and any(map(matters, values)):
            raise InputError(
                f'no edge has the attribute "weight", but {name!r} looks like one; pass weight={name!r} to '
                "use it, or weight=None to let every edge weigh 1"
            )


def _is_matrix(G: object) -> bool:
    return isinstance(G, np.ndarray) or sparse.issparse(G)


def _meets_protocol(G: object) -> bool:
    is_ours = isinstance(G, EdgeList | LabelledMatrix)
    return is_ours or all(hasattr(G, name) for name in ("nodes", "adjacency", "directed"))


def _adapter_for(G: object) -> registry.AdapterEntry | None:
    """Return the adapter that reads ``G``, or None if it needs none."""
    if _is_matrix(G) or isinstance(G, PreparedGraph | EdgeList | LabelledMatrix):
        return None
    # Loading every installed adapter imports every library, so that comes last.
    for thorough in (False, True):
        adapter = next((each for each in registry.adapters_for(G, thorough) if each.reads(G)), None)
        if (thorough or not adapter.fallback) if adapter else _meets_protocol(G):
            return adapter
    raise InputError(
        f"cannot read a {registry.class_of(G)} as a graph; pass a graph of NetworkX, igraph, rustworkx or "
        "NetworKit, a matrix, a table of edges or an AnnData, or else use register_adapter. For a file, "
        "use read_graph"
    )


def _reader(G: object, options: dict[str, Any]) -> tuple[Reader | None, set[str]]:
    """Return how the adapter reads ``G``, if it needs one, and the options that it does not take."""
    adapter = _adapter_for(G)
    if adapter is None:
        return None, set(options)
    taken = {
        name: options[name] for name in options if name in inspect.signature(adapter.function).parameters
    }

    def read(attribute: Hashable | None) -> Any:
        adapted = adapter.function(G, weight=attribute, **taken)
        if not _meets_protocol(adapted):
            raise PluginError(
                f"the adapter {adapter.name!r} returned a {type(adapted).__name__}, which is no Graph"
            )
        return adapted

    return read, set(options) - set(taken)


def _no_such_attribute(option: str, name: Hashable) -> InputError:
    return InputError(f"{option}={name!r}: no edge has that attribute")


def _from_matrix(given: LabelledMatrix, kind: _Kind) -> PreparedGraph:
    if kind.is_table:
        edges = of_table(given)
        graph = _from_protocol(edges, kind.signed)
        return replace(graph, identities=Nodes(graph.nodes, anonymous=isinstance(edges.nodes, range)))
    names = None if given.nodes is None else list(given.nodes)
    adjacency, symmetric = checked_adjacency(given.square(), names, kind.signed)
    rows = Nodes(range(adjacency.shape[0]), anonymous=True) if names is None else Nodes(names, given.indexed)
    in_doubt = may_be_similarities(adjacency)
    return PreparedGraph(rows, adjacency, not symmetric, _attributes(given), diagonal_in_doubt=in_doubt)


def _attributes(graph: Any) -> dict[Hashable, Any]:
    """Return copies of the node attributes. Arrays stay arrays, which is fast and keeps categories."""
    return {
        name: values.copy()
        if registry.is_instance(values, ("numpy.ndarray", "pandas.ExtensionArray"))
        else list(values)
        for name, values in getattr(graph, "attributes", {}).items()
    }


def _from_edges(edges: EdgeList, names: Any) -> PreparedGraph:
    weights = edges.numbers("weight", default=1.0)
    adjacency = edges.matrix(weights)
    if np.isinf([adjacency.data.min(initial=0), adjacency.data.max(initial=0)]).any():
        raise InputError("the weights of parallel edges add up to infinity; scale the weights down")
    occupied = None if edges.occupied is None or edges.occupied.all() else edges.occupied
    nodes = Nodes(names, edges.indexed, occupied=occupied)
    graph = PreparedGraph(nodes, adjacency, edges.directed, _attributes(edges))
    if graph.edge_count == len(weights):
        return graph
    counts = adjacency if edges.weights is None else edges.matrix(np.ones(len(weights)))
    if not edges.plain:
        return replace(graph, multiplicity=counts)
    adjacency = counts.sign() if edges.weights is None else edges.matrix(edges.without_mirror_images(weights))
    return replace(graph, adjacency=adjacency, multiplicity=counts.sign())


def _from_protocol(graph: Any, signed: bool) -> PreparedGraph:
    names = graph.nodes if isinstance(graph.nodes, range) else list(graph.nodes)
    if isinstance(graph, EdgeList):
        return _from_edges(replace(graph, signed=True) if signed else graph, names)
    if not _is_matrix(graph.adjacency):
        raise InputError(
            f"a graph's adjacency must be a SciPy sparse array, not {type(graph.adjacency).__name__}"
        )
    adjacency, symmetric = checked_adjacency(graph.adjacency, names, signed)
    if not (symmetric or graph.directed):
        raise InputError("the graph says that it is undirected, but its adjacency is asymmetric")
    return PreparedGraph(Nodes(names), adjacency, bool(graph.directed), _attributes(graph))


def _reweighted(graph: PreparedGraph, weight: Hashable | None, length: Hashable | None) -> PreparedGraph:
    for option, asked, free, held in (
        ("weight", weight, ("weight", None), graph.weight),
        ("length", length, (None,), graph.length),
    ):
        if asked not in (*free, held):
            raise InputError(
                f"this graph was prepared with {option}={held!r}; call prepare(G, {option}={asked!r}) "
                "on the original graph"
            )
    if weight is not None or graph.weight is None:
        return graph

    def unweighted() -> PreparedGraph:
        counts = graph.multiplicity
        if counts is None:
            counts = with_values(graph.adjacency, np.ones(graph.adjacency.nnz))
        if graph.lengths is not None and counts.nnz != graph.adjacency.nnz:
            raise InputError("edges of weight 0 lost their lengths; pass weight=None to prepare instead")
        if graph.signed:  # Enemies must not turn into friends.
            counts = csr_array(counts.multiply(graph.adjacency.sign()))
        return replace(graph, adjacency=counts, weight=None)

    return graph.remember("unweighted", unweighted)


def _lengths(weighted: Any, measured: Any, name: Hashable) -> csr_array:
    size = len(weighted.nodes)
    if not isinstance(measured, EdgeList):
        lengths, _ = checked_adjacency(measured.adjacency, list(measured.nodes))
        return _shortest(entry_rows(lengths), lengths.indices, lengths.data, size, not measured.directed)
    if measured.weights is None:
        raise _no_such_attribute("length", name)
    present = weighted.numbers("weight", default=1.0) > 0
    sources, targets = measured.ends
    values = measured.numbers("length", default=None)
    return _shortest(sources[present], targets[present], values[present], size, not measured.directed)


def _shortest(sources: Ints, targets: Ints, lengths: Floats, size: int, both_ways: bool) -> csr_array:
    """Return the matrix of the shortest of each pair's lengths. Loops are on no shortest path."""
    if both_ways:
        sources, targets, lengths = np.r_[sources, targets], np.r_[targets, sources], np.r_[lengths, lengths]
    order = np.argsort(lengths)
    order = order[sources[order] != targets[order]]
    pairs, first = np.unique(sources[order].astype(np.int64) * size + targets[order], return_index=True)
    indptr = offsets(np.bincount(pairs // size, minlength=size))
    return csr_array((lengths[order[first]], pairs % size, indptr), shape=(size, size))


def _symmetrized(graph: PreparedGraph, how: str) -> PreparedGraph:
    # Its matrix would be undirected already, and one graph gives one answer.
    if symmetric_copy(graph.adjacency) is not None:
        how = "max"

    def both_ways(matrix: csr_array | None) -> Any:
        if matrix is None:
            return None
        return csr_array(matrix + matrix.T if how == "sum" else matrix.maximum(matrix.T))

    adjacency = both_ways(graph.positive.adjacency)
    if graph.signed:
        adjacency = csr_array(adjacency - both_ways(graph.negative.adjacency))
    lengths, counts = graph.lengths, graph.multiplicity
    if lengths is not None:
        lengths = _shortest(entry_rows(lengths), lengths.indices, lengths.data, len(graph), both_ways=True)
    if counts is None:
        counts = with_values(graph.adjacency, np.ones(graph.adjacency.nnz))
    return replace(
        graph,
        adjacency=adjacency,
        directed=False,
        lengths=lengths,
        multiplicity=both_ways(counts),
    )
