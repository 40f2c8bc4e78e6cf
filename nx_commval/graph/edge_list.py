"""Edges as a library hands them over, and the rules that turn them into a matrix."""

from array import array
from collections.abc import Collection, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array, csr_array

from nx_commval.errors import InputError
from nx_commval.graph.protocol import columns_of
from nx_commval.runtime.arrays import Bools, Floats, Ints

#: Python turns these into floats, though they are no real numbers.
_NOT_REAL = (np.complexfloating, np.character, np.timedelta64, np.datetime64)


@dataclass(eq=False)
class EdgeList:
    """The simplest `Graph` for an adapter to return. It applies the rules on weights and parallel edges.

    Attributes
    ----------
    nodes : sequence
        Identities, in row order.
    sources, targets : array of int
        The rows at the ends of each edge. An undirected edge is listed once.
    weights : sequence, optional
        A value for each edge, or None if no edge has the attribute that was asked for.
    directed : bool
        Whether edges have a direction.
    attributes : mapping
        For each node attribute, its value at every node, with None where a node lacks it.
    indexed : bool
        Whether partitions may also give a node by its row number, as in igraph.
    absent : object
        What stands in ``weights`` for an edge that lacks the attribute.
    edge_attributes : collection
        Names of the edges' attributes. Without ``weights``, `prepare` asks about any that looks like one.
    occupied : array of bool, optional
        Which indices have a node, in a library that leaves gaps where nodes were removed.
    plain : bool
        Edges repeat as in a plain edge list: a pair that is listed again without weights is one edge, and so
        are ``u v`` and ``v u`` with equal weight.
    signed : bool
        Weights may be negative.

    Examples
    --------
    >>> import nx_commval as cv
    >>> cv.EdgeList("abc", [0, 0, 1], [1, 1, 2], weights=[1, 2, None]).adjacency.toarray()
    array([[0., 3., 0.],
           [3., 0., 1.],
           [0., 1., 0.]])
    """

    nodes: Sequence[Hashable]
    sources: ArrayLike
    targets: ArrayLike
    weights: Sequence[Any] | Floats | None = None
    directed: bool = False
    attributes: Mapping[Any, Sequence[Any]] = field(default_factory=dict)
    indexed: bool = False
    absent: object = None
    edge_attributes: Collection[Hashable] = ()
    occupied: Bools | None = None
    plain: bool = False
    signed: bool = False

    @cached_property
    def ends(self) -> tuple[Ints, Ints]:
        """The rows at both ends of each edge, with the lower first where edges have no direction."""
        sources, targets = np.asarray(self.sources), np.asarray(self.targets)
        if sources.shape != targets.shape or (self.weights is not None and len(self.weights) != len(sources)):
            raise InputError("an edge list needs as many sources as targets and weights")
        for rows in (sources, targets):
            if rows.size and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= len(self.nodes)):
                raise InputError(f"the ends of edges must be row numbers from 0 to {len(self.nodes) - 1}")
        sources, targets = sources.astype(np.int32), targets.astype(np.int32)
        if self.directed:
            return sources, targets
        return np.minimum(sources, targets), np.maximum(sources, targets)

    @cached_property
    def adjacency(self) -> csr_array:
        """The weights, with parallel edges added up."""
        return self.matrix(self.numbers("weight", default=1.0))

    def neighbors(self, i: int) -> Ints:
        """Return the row numbers of the nodes that row ``i`` has an edge to."""
        return columns_of(self.adjacency, i)

    def matrix(self, values: Floats) -> csr_array:
        """Return the matrix that sums these values of the edges."""
        size = len(self.nodes)
        listed = coo_array((values, self.ends), shape=(size, size)).tocsr()
        listed.eliminate_zeros()
        if self.directed:
            return listed
        mirrored = listed.T.tocsr()
        if listed.diagonal().any():
            mirrored.data[mirrored.indices == np.repeat(np.arange(size), np.diff(mirrored.indptr))] = 0
        return listed + mirrored

    def with_directions(self, arcs: Bools | bool | None, directed: bool | None) -> EdgeList:
        """Return the edges, directed as they declare or else as asked. Among arcs, an edge goes both ways."""
        directed = bool(directed) if arcs is None else bool(np.any(arcs)) and directed is not False
        if not directed or arcs is None or np.all(arcs):
            return replace(self, directed=directed)
        sources, targets = np.asarray(self.sources), np.asarray(self.targets)
        back = np.flatnonzero(~np.asarray(arcs) & (sources != targets))
        weights = None if self.weights is None else np.r_[self.weights, np.asarray(self.weights)[back]]
        sources, targets = np.r_[sources, targets[back]], np.r_[targets, sources[back]]
        return replace(self, sources=sources, targets=targets, weights=weights, directed=True)

    def without_mirror_images(self, weights: Floats) -> Floats:
        """Return the weights, with 0 for each ``v u`` that has a ``u v`` of its own with the same weight."""
        if self.directed:
            return weights
        weights = weights.copy()
        pairs = self.ends[0].astype(np.int64) * len(self.nodes) + self.ends[1]
        order = np.lexsort((weights, pairs))
        pairs, ordered = pairs[order], weights[order]
        run = np.cumsum(np.r_[False, (pairs[1:] != pairs[:-1]) | (ordered[1:] != ordered[:-1])])
        backward = (np.asarray(self.sources) > np.asarray(self.targets))[order]
        # Of equal listings of one pair, those in the rarer direction are the mirror images.
        mostly_backward = 2 * np.bincount(run, backward) > np.bincount(run)
        weights[order[backward != mostly_backward[run]]] = 0
        return weights

    def numbers(self, what: str, default: float | None) -> Floats:
        """Return ``weights`` as checked floats. An edge without one gets ``default``, if there is one."""
        if self.weights is None:
            return np.ones(len(self.ends[0]))
        values = None
        if isinstance(self.weights, np.ma.MaskedArray):
            return replace(self, weights=self.weights.tolist(), absent=None).numbers(what, default)
        if isinstance(self.weights, np.ndarray) and self.weights.dtype.kind in "biuf":
            values = self.weights.astype(np.float64, copy=False)
        elif not any(issubclass(kind, _NOT_REAL) for kind in set(map(type, self.weights))):
            with suppress(TypeError, OverflowError):  # Unlike NumPy, array() refuses text such as "3".
                values = np.asarray(array("d", self.weights))
        if values is None:
            values = self._numbers_one_by_one(self.weights, what, default)
        edge = first_invalid(values, self.signed and what == "weight")
        if edge is not None:
            raise self._refusal(edge, what, float(values[edge]))
        return values

    def _numbers_one_by_one(self, weights: Any, what: str, default: float | None) -> Floats:
        values = array("d")
        for edge, value in enumerate(weights):
            if value is self.absent and default is None:
                raise InputError(f"edge {self._named(edge)} has no {what}")
            if isinstance(value, _NOT_REAL):
                raise self._refusal(edge, what, value)
            try:
                values.append(default if value is self.absent else value)  # type: ignore[arg-type]
            except TypeError, OverflowError:
                raise self._refusal(edge, what, value) from None
        return np.asarray(values)

    def _named(self, edge: int) -> tuple[Hashable, Hashable]:
        sources, targets = self.ends
        return self.nodes[sources[edge]], self.nodes[targets[edge]]

    def _refusal(self, edge: int, what: str, value: object) -> InputError:
        return bad_value(self._named(edge), what, value)


def first_invalid(values: Floats, signed: bool = False) -> int | None:
    """Return the position of the first value that is NaN, infinite or, unless ``signed``, negative."""
    values = abs(values) if signed else values
    if not values.size or (values.min() >= 0 and values.max() < np.inf):
        return None
    return int(np.argmin((values >= 0) & (values < np.inf)))


def bad_value(edge: tuple[Hashable, Hashable], what: str, value: object) -> InputError:
    """Return the error for an edge whose weight or length cannot be used."""
    fault = "complex" if isinstance(value, complex | np.complexfloating) else "non-numeric"
    if isinstance(value, float | int):
        fault = "negative" if -np.inf < value < 0 else "NaN" if value != value else "infinite"
    if (fault, what) == ("negative", "weight"):
        return InputError(
            f"edge {edge} has the negative weight {value!r}; if that means that its ends belong apart, as a "
            "negative correlation does, use prepare(G, signed=True)"
        )
    if (fault, what) == ("NaN", "weight"):
        return InputError(
            f"edge {edge} has the NaN weight nan; a weight is a finite number. If NaN means no tie, as in "
            "the correlations of a constant column, replace it by 0, as with fillna(0)"
        )
    return InputError(f"edge {edge} has the {fault} {what} {value!r}; a {what} is a finite number, 0 or more")
