"""The checked snapshot of a graph that everything else works on."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from nx_commval.errors import InputError
from nx_commval.graph.matrices import entry_rows, kept_entries, read_only, symmetric_copy
from nx_commval.graph.nodes import Nodes
from nx_commval.graph.protocol import columns_of
from nx_commval.registry import Trait
from nx_commval.runtime.arrays import Bools, Floats, Ints


class Edges(NamedTuple):
    """Each edge once, in order of source. Without directions, no source is above its target."""

    sources: Ints
    targets: Ints
    weights: Floats


@dataclass(frozen=True, eq=False, repr=False)
class PreparedGraph:
    """A snapshot of a graph, made by `prepare`. It meets the `Graph` protocol. Its arrays are read-only.

    Attributes
    ----------
    adjacency : scipy.sparse.csr_array
        Float weights, sorted within rows. None is 0, and only in a signed graph is any negative.
    directed : bool
        Whether edges have a direction.
    attributes : mapping
        For each node attribute, its values in row order.
    sides : array of bool or None
        In a bipartite graph, which nodes are of the second mode.
    """

    identities: Nodes
    adjacency: csr_array
    directed: bool = False
    attributes: Mapping[Any, Sequence[Any]] = field(default_factory=dict)
    #: The options that it was prepared with.
    weight: Hashable | None = "weight"
    length: Hashable | None = None
    #: The `length=` of each edge. A stored 0 is an edge.
    lengths: csr_array | None = None
    #: The number of edges between each pair, where `adjacency` does not tell.
    multiplicity: csr_array | None = None
    #: The diagonal may be loops or self-similarity. Only what counts loops has to ask which.
    diagonal_in_doubt: bool = False
    sides: Bools | None = None
    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        for name in ("adjacency", "lengths", "multiplicity", "sides"):
            object.__setattr__(self, name, read_only(getattr(self, name)))

    def __repr__(self) -> str:
        return f"<PreparedGraph: {self.counts()}>"

    def counts(self, of_edges: str = "") -> str:
        """Return its size and kind in words."""
        nodes = f"{len(self):,}" if self.sides is None else f"{(~self.sides).sum():,} + {self.sides.sum():,}"
        kind = "signed " * self.signed + ("directed" if self.directed else "undirected")
        return f"{nodes} nodes, {self.edge_count:,} {of_edges}{kind} edges"

    def __len__(self) -> int:
        return len(self.identities)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_memory": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.__post_init__()

    @property
    def nodes(self) -> Sequence[Hashable]:
        """The identities of the nodes, in row order."""
        return self.identities.names

    def neighbors(self, i: int) -> Ints:
        """Return the row numbers of the nodes that row ``i`` has an edge to."""
        return columns_of(self.adjacency, i)

    def remember[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return ``compute()``, keeping it with the graph. Threads that race may each compute it."""
        if key not in self._memory:
            return self._memory.setdefault(key, read_only(compute()))
        return self._memory[key]

    def check_diagonal(self) -> None:
        """Refuse to count loops that may be none."""
        if self.diagonal_in_doubt:
            raise InputError(
                "every row of the matrix is largest on its diagonal, which may hold loops or each node's "
                'similarity to itself, and that changes the result; use prepare(G, diagonal="ignore") for '
                'similarities, or prepare(G, diagonal="loops")'
            )

    @property
    def loops(self) -> Floats:
        """The weight of each node's loop."""
        self.check_diagonal()
        return self._diagonal

    @property
    def _diagonal(self) -> Floats:
        return self.remember("diagonal", self.adjacency.diagonal)

    @property
    def loop_count(self) -> int:
        """The number of nodes with a loop."""
        return self.remember("loop_count", lambda: int(np.count_nonzero(self._diagonal)))

    @property
    def edge_count(self) -> int:
        """The number of edges, with parallel ones counted once."""
        stored = self.adjacency.nnz
        return stored if self.directed else (stored + self.loop_count) // 2

    @property
    def degree(self) -> Ints:
        """The number of entries in each row. Take it from `simple` to leave loops out."""
        self.check_diagonal()
        return self.remember("degree", lambda: np.diff(self.adjacency.indptr).astype(np.int64))

    @property
    def strength(self) -> Floats:
        """The sum of each row. Take it from `simple` to leave loops out."""
        self.check_diagonal()
        return self.remember("strength", lambda: self.adjacency @ np.ones(len(self)))

    @property
    def uniform(self) -> bool:
        """Whether all edges weigh the same."""
        weights = self.adjacency.data
        return self.remember("uniform", lambda: not weights.size or bool(weights.min() == weights.max()))

    @property
    def edges(self) -> Edges:
        """Each edge once, loops included."""
        self.check_diagonal()
        return self.remember("edges", self._list_edges)

    @property
    def signed(self) -> bool:
        """Whether any weight is negative."""
        return self.remember("signed", lambda: bool(self.adjacency.data.min(initial=0) < 0))

    @property
    def one_way(self) -> bool:
        """Whether directions matter. Opposite arcs of equal weight are a plain edge."""
        return self.directed and self.remember("one_way", self._is_one_way)

    @property
    def traits(self) -> frozenset[Trait]:
        """What sets it apart from a plain graph."""
        return frozenset(trait for trait in _TRAITS if _TRAITS[trait].holds(self))

    def why_not(self, supports: Collection[Trait], requires: Collection[Trait] = ()) -> str | None:
        """Say why a measure does not apply, as the rest of a sentence about it, or return None."""
        for name, trait in _TRAITS.items():
            if name in requires and not trait.holds(self):
                return trait.lacking
            if trait.refused and name not in supports and trait.holds(self):
                return trait.refused
        return None

    def check_supported(
        self, name: str, supports: Collection[Trait], requires: Collection[Trait] = ()
    ) -> None:
        """Refuse a measure that does not apply to this kind of graph."""
        if reason := self.why_not(supports, requires):
            raise InputError(f"{name} {reason}")

    @property
    def plainest(self) -> PreparedGraph:
        """The graph, without directions unless they matter."""
        return self if self.one_way else self.undirected

    @property
    def positive(self) -> PreparedGraph:
        """The graph of the positive weights."""
        return self.remember("positive", lambda: self._of_sign(1)) if self.signed else self

    @property
    def negative(self) -> PreparedGraph:
        """The graph of the negative weights, with their signs turned."""
        return self.remember("negative", lambda: self._of_sign(-1))

    @property
    def unsigned(self) -> PreparedGraph:
        """The graph of the weights without their signs."""
        if not self.signed:
            return self
        return self.remember("unsigned", lambda: replace(self, adjacency=abs(self.adjacency)))

    @property
    def oriented(self) -> PreparedGraph:
        """A bipartite graph as arcs from its first mode to its second."""
        return self.remember("oriented", self._from_side_to_side)

    @property
    def undirected(self) -> PreparedGraph:
        """The graph without directions: an error, unless every arc has a reverse of equal weight."""
        return self.remember("undirected", self._without_directions) if self.directed else self

    @property
    def simple(self) -> PreparedGraph:
        """The graph as proximities read it: undirected, without loops."""
        return self.undirected.loopless

    @property
    def loopless(self) -> PreparedGraph:
        """The graph without its loops."""
        return self.remember("loopless", self._without_loops) if self.loop_count else self

    @property
    def ranked(self) -> PreparedGraph:
        """The graph in the order of its identities, on which a seed gives one answer however it was built.

        Row i here is row ``identities.rank[i]`` there.
        """
        if self.identities.are_row_numbers:
            return self
        return self.remember("ranked", lambda: self.subgraph(np.argsort(self.identities.rank)))

    def subgraph(self, rows: Ints) -> PreparedGraph:
        """Return the graph that these rows induce."""

        def induced(matrix: csr_array | None) -> Any:
            return None if matrix is None else matrix[rows][:, rows].sorted_indices()

        return replace(
            self,
            identities=Nodes(self.identities.take(rows)),
            adjacency=induced(self.adjacency),
            attributes={},
            lengths=induced(self.lengths),
            multiplicity=induced(self.multiplicity),
            sides=None if self.sides is None else self.sides[rows],
        )

    def _list_edges(self) -> Edges:
        edges = Edges(entry_rows(self.adjacency), self.adjacency.indices, self.adjacency.data)
        if self.directed:
            return edges
        upper = np.flatnonzero(edges.sources <= edges.targets)
        return Edges(edges.sources[upper], edges.targets[upper], edges.weights[upper])

    def _is_one_way(self) -> bool:
        matrices = [self.adjacency] if self.lengths is None else [self.adjacency, self.lengths]
        return self.directed and any(symmetric_copy(matrix) is None for matrix in matrices)

    def _without_directions(self) -> PreparedGraph:
        self.check_supported("this measure", ["signed"])
        return replace(self, adjacency=symmetric_copy(self.adjacency), directed=False)

    def _without_loops(self) -> PreparedGraph:
        def cleared(matrix: csr_array | None) -> Any:
            return None if matrix is None else csr_array(matrix - diags_array(matrix.diagonal()))

        adjacency, multiplicity = cleared(self.adjacency), cleared(self.multiplicity)
        return replace(self, adjacency=adjacency, multiplicity=multiplicity, diagonal_in_doubt=False)

    def _of_sign(self, sign: int) -> PreparedGraph:
        adjacency = kept_entries(self.adjacency, sign * self.adjacency.data > 0)
        return replace(self, adjacency=abs(adjacency), lengths=None, multiplicity=None)

    def _from_side_to_side(self) -> PreparedGraph:
        assert self.sides is not None
        ties = csr_array(self.adjacency + self.adjacency.T) if self.directed else self.adjacency
        arcs = kept_entries(ties, self.sides[ties.indices])
        return replace(self, adjacency=arcs, directed=True, lengths=None, multiplicity=None, sides=None)


class _TraitRule(NamedTuple):
    holds: Callable[[PreparedGraph], bool]
    #: What to say of a measure that does not support it, and of one that requires it in vain.
    refused: str | None
    lacking: str


_TRAITS: dict[Trait, _TraitRule] = {
    "directed": _TraitRule(
        lambda graph: graph.one_way,
        "needs an undirected graph, and this one is directed (or its matrix is asymmetric); "
        'pass symmetrize="sum" to use A + Aᵀ, or symmetrize="max". That drops the directions for every '
        "criterion of the call, so score those that use them in a call of their own",
        "needs a directed graph",
    ),
    "signed": _TraitRule(
        lambda graph: graph.signed,
        "takes no negative weights, and this graph is signed; use Q, AsymmetricQ, CPM, Frustration, or a "
        "criterion on the proximity A, AR, PC or NPC",
        "needs a graph with negative weights",
    ),
    "bipartite": _TraitRule(
        lambda graph: graph.sides is not None,
        None,
        "needs a bipartite graph; name its sides with prepare(G, bipartite=True)",
    ),
}
