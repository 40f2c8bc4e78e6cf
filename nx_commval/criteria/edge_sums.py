"""The weight inside and around each community, which all criteria of edges are made of."""

from collections.abc import Callable
from functools import wraps
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from nx_commval.criteria.inner_edges import inner_edge_blocks
from nx_commval.errors import InputError, UndefinedScoreError
from nx_commval.graph import PreparedGraph
from nx_commval.graph.prepared import Edges
from nx_commval.partition import Aligned, Partition, Shares
from nx_commval.partition.shares import unfolded
from nx_commval.runtime.arrays import Floats, Ints, difference
from nx_commval.runtime.jit import kernel


def kept[P: Aligned, T](compute: Callable[[PreparedGraph, P], T]) -> Callable[[PreparedGraph, P], T]:
    """Keep a function's result with the graph for as long as the partition lives, for other criteria."""

    @wraps(compute)
    def keeping(graph: PreparedGraph, partition: P) -> T:
        results: WeakKeyDictionary[P, T] = graph.remember(compute, WeakKeyDictionary)
        if partition not in results:
            results[partition] = compute(graph, partition)
        return results[partition]

    return keeping


class Weights(NamedTuple):
    """For each community. Without directions, its volume is split evenly between ``out`` and ``into``."""

    #: The weight of the edges inside it, loops included.
    inside: Floats
    out: Floats
    into: Floats
    #: The weight of all edges of the graph, without their signs.
    total: float

    @property
    def volume(self) -> Floats:
        """The sum of its nodes' strengths, in which a loop counts twice."""
        return self.out + self.into

    @property
    def volume_outside(self) -> Floats:
        """The volume of all other nodes."""
        return outside(self.volume, 2 * self.total)

    def shares(self) -> Weights:
        """Return the weights as shares of the total."""
        if not self.total:
            raise UndefinedScoreError("the graph has no edge")
        return Weights(self.inside / self.total, self.out / self.total, self.into / self.total, 1.0)


def outside(volume: Floats, total: float) -> Floats:
    """Return what each community leaves of a total. They are summed apart, so that none swallows the rest."""
    others = np.append(0, np.cumsum(volume)[:-1]) + np.append(np.cumsum(volume[::-1])[-2::-1], 0)
    excess = difference(volume.sum(), total)  # A cover counts some nodes twice, and some never.
    return difference(others, excess)


def total_of(graph: PreparedGraph) -> float:
    """Return the weight of all edges, without their signs."""
    with np.errstate(over="ignore"):
        total = graph.remember("total", lambda: float((volumes(graph.unsigned) / 2).sum()))
    if total == np.inf:
        raise InputError("the weights add up to infinity; scale them down")
    return total


@kept
def weights_of(graph: PreparedGraph, partition: Aligned) -> Weights:
    """Add up a graph's edges by community. Members count by their shares, and in a cover in full."""
    inside = np.zeros(partition.k)
    if isinstance(partition, Shares):
        shares, labels = partition.by_community.data, unfolded(partition)[1].labels
        for sources, targets, weights in inner_edge_blocks(graph, partition):
            _add_inside(Edges(sources, targets, weights * shares[sources] * shares[targets]), labels, inside)
    else:
        _add_inside(graph.edges, partition.labels, inside)
    if graph.directed:
        return Weights(
            inside, partition.sum(graph.strength), partition.sum(in_strength(graph)), total_of(graph)
        )
    half = partition.sum(volumes(graph)) / 2
    return Weights(inside, half, half, total_of(graph))


@kernel
def _add_inside(edges: Edges, labels: Ints, inside: Floats) -> None:
    sources, targets, weights = edges
    for edge in range(len(weights)):
        community = np.uint32(labels[np.uint32(sources[edge])])
        inside[community] += weights[edge] * (labels[np.uint32(targets[edge])] == community)


def in_strength(graph: PreparedGraph) -> Floats:
    """Return the weight of the arcs into each node."""
    return graph.remember("in_strength", lambda: graph.adjacency.T @ np.ones(len(graph)))


def volumes(graph: PreparedGraph) -> Floats:
    """Return the weight at each node's ends of edges, so that a loop counts twice."""
    if graph.directed:
        return graph.strength + in_strength(graph)
    return graph.strength + graph.loops if graph.loop_count else graph.strength


def edges_inside(graph: PreparedGraph, partition: Aligned) -> Edges:
    """Return the edges whose ends share a community, between the memberships that `unfolded` lists."""
    if isinstance(partition, Shares):
        return Edges(*map(np.concatenate, zip(*inner_edge_blocks(graph, partition), strict=True)))
    edges = graph.edges
    kept = np.flatnonzero(partition.labels.take(edges.sources) == partition.labels.take(edges.targets))
    return Edges(edges.sources[kept], edges.targets[kept], edges.weights[kept])


@kept
def count_inside(graph: PreparedGraph, partition: Partition) -> Floats:
    """Return the number of edges between two members of each community."""
    inside, edges = np.zeros(partition.k), graph.edges
    _add_inside(
        edges._replace(weights=(edges.sources != edges.targets).astype(np.float64)), partition.labels, inside
    )
    return inside


class Split(NamedTuple):
    """Each member's strength, in two parts. A loop counts twice."""

    outside: Floats
    inside: Floats


def split_strength(graph: PreparedGraph, partition: Aligned) -> Split:
    """Split the strength of each membership that `unfolded` lists."""
    graph, (rows, members) = graph.plainest, unfolded(partition)
    split = np.zeros((2, members.n))
    if isinstance(partition, Shares):
        for edges in inner_edge_blocks(graph, partition):
            _split_edges(edges, members.labels, split)
        return Split(difference(volumes(graph)[rows], split[1]), split[1])
    # Both parts are summed, since a light cut would be lost in subtracting a heavy inside.
    _split_edges(graph.edges, partition.labels, split)
    return Split(*split)


@kept
def cuts_of(graph: PreparedGraph, partition: Aligned) -> Floats:
    """Return the weight between each community and the rest, in either direction."""
    return unfolded(partition)[1].sum(split_strength(graph, partition).outside)


@kernel
def _split_edges(edges: Edges, labels: Ints, split: Floats) -> None:
    sources, targets, weights = edges
    for edge in range(len(weights)):
        source, target = np.uint32(sources[edge]), np.uint32(targets[edge])
        inside = np.uint32(labels[source] == labels[target])
        split[inside, source] += weights[edge]
        split[inside, target] += weights[edge]


def pairs_of(sizes: Ints | int, directed: bool) -> Floats:
    """Return how many edges fit between distinct nodes, in groups of these sizes."""
    return np.multiply(sizes, np.subtract(sizes, 1.0)) / (1 if directed else 2)
