"""From what the user passed to a contingency table: which items are compared, and what they weigh."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from nx_commval.agreement.contingency_table import Contingency, NotApplicableError
from nx_commval.agreement.counting import count_table, multiply_table, weigh_table
from nx_commval.agreement.node_weights import read_node_weights
from nx_commval.agreement.options import DEFAULTS, ItemOptions, PairOptions, documented
from nx_commval.errors import InputError, UndefinedScoreError, check_choice
from nx_commval.graph import Nodes, PreparedGraph, prepare
from nx_commval.partition import Aligned, Partition, Shares, read_aligned, report_coverage
from nx_commval.runtime.arrays import Floats, Ints


@dataclass(frozen=True)
class Comparison:
    """How aligned partitions are compared. One serves any number of pairs."""

    graph: PreparedGraph | None = None
    node_weights: Floats | None = None
    edges: bool = False
    copies: bool = False

    @classmethod
    def of(
        cls,
        partitions: Sequence[Aligned],
        graph: PreparedGraph | None,
        nodes: Nodes | None = None,
        *,
        node_weight: Any = None,
        items: str = "nodes",
        pairs: str = "distinct",
    ) -> Comparison:
        """Check the options for these partitions. The nodes default to the graph's, or to 0..n-1."""
        check_choice("items", items, ("nodes", "edges"))
        check_choice("pairs", pairs, ("distinct", "copies"))
        if len({parts.n for parts in partitions} | (set() if graph is None else {len(graph)})) > 1:
            raise InputError("the partitions, and the graph, must have the same number of nodes")
        if graph is not None and (items == "edges" or isinstance(node_weight, str)):
            graph = graph.positive  # Only those ties speak for being together.
        node_weights = weights = None
        if items == "edges":
            if graph is None or node_weight is not None:
                raise InputError('items="edges" needs graph=, and takes no node_weight=')
            if any(isinstance(parts, Shares) for parts in partitions):
                raise InputError('items="edges" takes neither soft partitions nor overlapping communities')
            weights = graph.adjacency.data
        elif node_weight is not None:
            if nodes is None:
                nodes = Nodes(range(partitions[0].n)) if graph is None else graph.identities
            compared = np.sum([parts.assigned for parts in partitions], axis=0) >= min(2, len(partitions))
            node_weights = weights = read_node_weights(node_weight, nodes, graph, compared)
        if pairs == "copies" and weights is not None and (weights % 1).any():
            raise InputError('pairs="copies" needs weights that are whole numbers')
        return cls(graph, node_weights, items == "edges", pairs == "copies")

    def counts_every_row(self, parts: Aligned) -> bool:
        """Tell whether the items are simply this partition's rows, each once."""
        plain = self.node_weights is None and not self.edges
        return plain and isinstance(parts, Partition) and parts.n > 0 and parts.complete

    def items(self, u: Aligned, v: Aligned) -> tuple[Ints, Floats | None]:
        """Return the row that gives each item its communities, and the items' weights, if any."""
        shared = u.assigned & v.assigned
        if self.edges:
            assert self.graph is not None
            sources, _, weights = self.graph.edges
            inside = shared[sources] & inside_edges(u, self.graph) & inside_edges(v, self.graph)
            if not inside.any():
                raise UndefinedScoreError("no edge lies inside a community in both partitions")
            return sources[inside], None if (weights == 1).all() else weights[inside]
        if not shared.any():
            raise UndefinedScoreError("no node has a community in both partitions")
        if self.node_weights is None:
            return np.flatnonzero(shared), None
        rows = np.flatnonzero(shared & (self.node_weights > 0))
        if not rows.size:
            raise UndefinedScoreError("the nodes that the partitions share all weigh 0")
        return rows, self.node_weights[rows]

    def table(self, u: Aligned, v: Aligned, order: Ints | None = None) -> TableOfPair:
        """Return the table of two aligned partitions. ``order``, all rows sorted by u, may save a sort."""
        left: Any = u
        right: Any = v
        if self.counts_every_row(u) and self.counts_every_row(v):
            table = count_table(left, right, order)
        else:
            rows, weights = self.items(u, v)
            left, right = u.take(rows), v.take(rows)
            if isinstance(u, Shares) or isinstance(v, Shares):
                table = multiply_table(left, right, np.ones(len(rows)) if weights is None else weights)
            elif weights is None:
                table = count_table(left, right)
            else:
                table = weigh_table(left, right, weights, self.copies)
        return TableOfPair(**vars(table), u=u, v=v, comparison=self)


@dataclass(eq=False, repr=False, kw_only=True)
class TableOfPair(Contingency):
    """A table that knows what it was counted from."""

    u: Aligned
    v: Aligned
    comparison: Comparison

    @property
    def covered(self) -> int:
        """The number of nodes that both partitions cover."""
        return int(np.count_nonzero(self.u.assigned & self.v.assigned))


def with_pair(table: Contingency, index: str) -> TableOfPair:
    """Ask for the partitions behind a table, for an index that the cells do not determine."""
    if not isinstance(table, TableOfPair):
        raise NotApplicableError(f"{index} needs the two partitions, or the table that contingency returns")
    return table


def inside_edges(parts: Aligned, graph: PreparedGraph) -> np.ndarray:
    """Tell for each edge whether a hard partition gives both of its ends one label."""
    assert isinstance(parts, Partition)
    return parts.labels[graph.edges.sources] == parts.labels[graph.edges.targets]


def read_graph_option(options: PairOptions) -> PreparedGraph | None:
    """Check the names of the shared options, and prepare ``graph=``."""
    for name in options.keys() - DEFAULTS.keys():
        raise TypeError(f"unexpected option {name!r}; the shared ones are {', '.join(DEFAULTS)}")
    graph, weight = options.get("graph"), options.get("weight", "weight")
    if graph is not None:
        return prepare(graph, weight=weight, symmetrize=options.get("symmetrize"))
    if not (weight is None or (isinstance(weight, str) and weight == "weight")):
        raise InputError("weight= names an edge attribute of graph=; to weigh nodes, pass node_weight=")
    return None


def read_comparison(
    partitions: Iterable[Any],
    options: PairOptions,
    overlapping: bool = False,
    graph: PreparedGraph | None = None,
    covers: bool = False,
) -> tuple[Nodes, list[Aligned], Comparison]:
    """Align partitions in any form, and read the shared options. ``graph`` is theirs, if already read."""
    graph = read_graph_option(options) if graph is None else graph
    nodes, aligned = read_aligned(partitions, graph, options.get("unassigned", "error"), overlapping, covers)
    if options.get("unassigned") == "drop":
        covered = shared_counts(aligned)
        report_coverage(covered[np.triu_indices(len(aligned), int(len(aligned) > 1))], len(nodes))
    of_items: Any = {name: value for name, value in options.items() if name in ItemOptions.__optional_keys__}
    return nodes, aligned, Comparison.of(aligned, graph, nodes, **of_items)


def shared_counts(partitions: Sequence[Aligned]) -> Ints:
    """Return how many nodes every two partitions both cover."""
    covered = np.array([np.packbits(parts.assigned) for parts in partitions])
    return np.array([np.bitwise_count(covered & row).sum(axis=1, dtype=np.int64) for row in covered])


def as_table(
    u: Any, v: Any, options: PairOptions, overlapping: bool = False, covers: bool = False
) -> Contingency:
    """Return the table for the arguments of an index: two partitions, or a table that is already made."""
    if isinstance(u, Contingency):
        if v is not None or options:
            raise InputError("a table stands for both partitions and their options; pass it alone")
        if not (overlapping or covers):
            u.refuse("this index", "overlapping")
        return u
    if v is None:
        raise InputError("pass two partitions, or the table that contingency(u, v) returns")
    _, (left, right), comparison = read_comparison({"u": u, "v": v}, options, overlapping, covers=covers)
    return comparison.table(left, right)


@documented
def contingency(u: Any, v: Any, **options: Unpack[PairOptions]) -> Contingency:
    """Count how many nodes each community of u shares with each community of v.

    Every index takes these arguments, or the returned table alone.

    Parameters
    ----------
    u, v : partition
        In any form, a `Cover`, or `Soft`. Nodes match by identity; two sequences of labels match by position.
    graph : graph, optional
        Gives a sequence of labels its node order, holds node attributes, and supplies weights and edges.
    unassigned : {"error", "singletons", "drop", "keep"}
        For nodes with no community: give each its own, compare on the shared nodes (and log how many
        those are), or read negative labels as ordinary ones.
    node_weight : mapping, array or str, optional
        Cells sum these weights. With ``graph=``, it may be "degree", "strength", "triangles", "clustering",
        or a node attribute's name.
    items : {"nodes", "edges"}
        With "edges", the items are the edges that lie inside a community in both partitions, with their
        weights.
    pairs : {"distinct", "copies"}
        With weights, a pair of distinct items weighs w_i·w_j. "copies" reads a whole weight as that many
        items, so that a cell of weight η holds η(η-1)/2 pairs.
    weight, symmetrize
        How to read ``graph``, as in `prepare`.

    Returns
    -------
    Contingency

    {Rabbany}

    Examples
    --------
    >>> import nx_commval as cv
    >>> table = cv.contingency([{"a", "b", "c"}, {"d"}], {"d": "y", "c": "y", "b": "x", "a": "x"})
    >>> table.to_frame()
    v  y  x
    u
    0  1  2
    1  1  0
    >>> cv.rand(table)
    0.5
    """
    return as_table(u, v, options, covers=True)
