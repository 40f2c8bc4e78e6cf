"""Random graphs like a given one: with its degrees, weights, signs and sides, and closely its strengths.

Two links trade ends only if they are of one class: of one sign and nearly equal weight, in each direction.
So every node keeps what it has of each class, and no heavy edge is thinned out or spread. Mutual arcs move
as one link; parted, they would make any graph with many of them look clustered beside its null. Trees, whole
or hanging from the rest, stay as they are; they would fall to pieces, and every tree would beat its null.
"""

from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from nx_commval.graph import EdgeList, PreparedGraph
from nx_commval.graph.matrices import with_values
from nx_commval.runtime.arrays import Bools, Floats, Ints, offsets
from nx_commval.runtime.jit import helper, kernel
from nx_commval.runtime.parallel import steps

#: The weights of one class are within a factor: the first on large graphs, and up to the second on those
#: with few edges, where narrow classes would leave a link nobody to trade with.
NARROWEST, WIDEST, FEW_EDGES = 1.25, 2.0, 50
#: A round offers a trade to half of the links, and so to nearly all as partners. Refusals add rounds.
ROUNDS, MOST_ROUNDS = 5, 60
_LINKS_AT_ONCE = 1 << 20
_SCATTER, _HALF_WORD = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


class _Classes(NamedTuple):
    """Links are sorted by class."""

    of_link: Ints
    starts: Ints
    #: Whether a link of the class is the same from both ends.
    reversible: Bools


@dataclass(frozen=True)
class Rewiring:
    """What all the random graphs like one ranked graph share."""

    graph: PreparedGraph
    #: The two nodes of each link, which is a pair with an edge or an arc between them.
    links: Ints
    classes: _Classes
    #: The edges that move, the link of each, and the end of that link where it starts.
    moving: Ints
    link_of: Ints
    tail: Ints

    @classmethod
    def of(cls, graph: PreparedGraph) -> Rewiring:
        """Gather a graph's edges into links."""
        sources, targets, weights = graph.edges
        in_core = _in_core(graph)
        moving = np.flatnonzero((sources != targets) & in_core[sources] & in_core[targets])
        sources, targets, logs = (
            sources[moving].astype(np.int64),
            targets[moving],
            np.log(abs(weights[moving])),
        )
        width = np.clip(WIDEST ** np.sqrt(FEW_EDGES / max(len(moving), 1)), NARROWEST, WIDEST)
        grade = 1 + ((logs.max(initial=-np.inf) - logs) / np.log(width) + 0.5).astype(np.int64)
        grade = 2 * grade + (weights[moving] < 0)
        low, high = np.minimum(sources, targets), np.maximum(sources, targets)
        pairs, link_of = np.unique(low * len(graph) + high, return_inverse=True)
        links, grades = np.column_stack(np.divmod(pairs, len(graph))), np.zeros((len(pairs), 2), np.int64)
        grades[link_of, (sources > targets).astype(int)] = grade
        if not graph.directed:
            grades[:, 1] = grades[:, 0]
        turned = grades[:, 0] < grades[:, 1] if graph.sides is None else graph.sides[links[:, 0]]
        links[turned], grades[turned] = links[turned, ::-1], grades[turned, ::-1]
        code = grades @ [grades.max(initial=0) + 1, 1]
        order = np.argsort(code, kind="stable")
        _, first, of_link, counts = np.unique(code[order], True, True, True)
        reversible = np.equal(*grades[order[first]].T) & (graph.sides is None)
        classes = _Classes(of_link.astype(np.int32), offsets(counts), reversible)
        tail = (links[link_of, 0] != sources).astype(np.int8)
        return cls(graph, links[order].astype(np.int32), classes, moving, np.argsort(order)[link_of], tail)

    def draw(self, rng: np.random.Generator) -> PreparedGraph:
        """Return a random graph on the same nodes. Loops stay where they are, and lengths go with weights."""
        graph, links = self.graph, self._shuffled(rng)
        sources, targets, weights = graph.edges
        new_sources, new_targets = sources.copy(), targets.copy()
        new_sources[self.moving], new_targets[self.moving] = (
            links[self.link_of, self.tail],
            links[self.link_of, 1 - self.tail],
        )
        edges = EdgeList(range(len(graph)), new_sources, new_targets, directed=graph.directed)

        def moved(matrix: csr_array) -> csr_array:
            # Through the edges' numbers, since a stored length of 0 would be dropped from a sum.
            numbered = edges.matrix(np.arange(1.0, len(sources) + 1))
            values = np.asarray(matrix[sources, targets], np.float64)
            return with_values(numbered, values[numbered.data.astype(np.int64) - 1])

        lengths = None if graph.lengths is None else moved(graph.lengths)
        return replace(graph, adjacency=edges.matrix(weights), lengths=lengths, multiplicity=None)

    def _shuffled(self, rng: np.random.Generator) -> Ints:
        links, count = self.links.copy(), len(self.links)
        table = np.empty(1 << (4 * count).bit_length(), np.uint64)
        done, rounds = 0, ROUNDS if count > 1 else 0
        while done < rounds:
            table[:], traded = 0, 0
            for first, last in steps(count, count // _LINKS_AT_ONCE):
                _enter_all(table, links, first, last)
            for first, last in steps(count, count // _LINKS_AT_ONCE):
                offered = np.arange(first + done % 2, last, 2)
                traded += _trade(table, links, self.classes, offered, rng.random((len(offered), 2)))
            if not done:
                rounds = min(ceil(ROUNDS * (count // 2) / max(traded, 1) - 0.1), MOST_ROUNDS)
            done += 1
        return links


def _in_core(graph: PreparedGraph) -> Bools:
    """Tell which nodes are left when those with one neighbour are taken away, again and again."""
    ties = graph.loopless.adjacency.astype(bool)
    ties = csr_array(ties + ties.T) if graph.directed else ties
    degrees = np.diff(ties.indptr)
    _peel(ties.indptr, ties.indices, degrees)
    return degrees > 0


@kernel
def _peel(indptr: Ints, columns: Ints, degrees: Ints) -> None:
    for node in range(len(degrees)):
        while degrees[node] == 1:
            entry = indptr[node]
            while not degrees[columns[entry]]:
                entry += 1
            degrees[node], node = 0, columns[entry]
            degrees[node] -= 1


@helper
def _hash(u: int, v: int) -> np.uint64:
    mixed = ((np.uint64(min(u, v)) << _HALF_WORD) | np.uint64(max(u, v))) * _SCATTER
    return (mixed ^ (mixed >> _HALF_WORD)) * _SCATTER >> _HALF_WORD


@helper
def _enter(table: Ints, links: Ints, link: int) -> None:
    """A slot holds a hash and a link's number. None is ever removed: `_find` passes over links that moved."""
    key, mask = _hash(links[link, 0], links[link, 1]), np.uint64(len(table) - 1)
    slot = key & mask
    while table[slot]:
        slot = (slot + np.uint64(1)) & mask
    table[slot] = (key << _HALF_WORD) | np.uint64(link + 1)


@helper
def _find(table: Ints, links: Ints, u: int, v: int) -> int:
    """Return the link between two nodes, or -1."""
    key, mask = _hash(u, v), np.uint64(len(table) - 1)
    slot = key & mask
    while table[slot]:
        if table[slot] >> _HALF_WORD == key:
            link = int(table[slot] ^ (key << _HALF_WORD)) - 1
            if (links[link, 0] == u and links[link, 1] == v) or (links[link, 0] == v and links[link, 1] == u):
                return link
        slot = (slot + np.uint64(1)) & mask
    return -1


@kernel
def _enter_all(table: Ints, links: Ints, first: int, last: int) -> None:
    for link in range(first, last):
        _enter(table, links, link)


@kernel
def _trade(table: Ints, links: Ints, classes: _Classes, offered: Ints, draws: Floats) -> int:
    """Turn ab and cd into ad and cb. If those exist and are of one class, they become ab and cd."""
    of_link, starts, reversible = classes
    traded = 0
    for offer in range(len(offered)):
        one, start, stop = (
            offered[offer],
            starts[of_link[offered[offer]]],
            starts[of_link[offered[offer]] + 1],
        )
        other = start + int(draws[offer, 0] * (stop - start))
        turn = int(draws[offer, 1] * 4) if reversible[of_link[one]] else 0
        at_b, at_d = 1 - (turn & 1), 1 - (turn >> 1)
        a, b, c, d = links[one, 1 - at_b], links[one, at_b], links[other, 1 - at_d], links[other, at_d]
        if a in (c, d) or b in (c, d):
            continue
        ad, cb = _find(table, links, a, d), _find(table, links, c, b)
        if ad >= 0 or cb >= 0:
            if min(ad, cb) < 0 or of_link[ad] != of_link[cb]:
                continue
            d_end, b_end = int(links[ad, 1] == d), int(links[cb, 1] == b)
            if d_end != b_end and not reversible[of_link[ad]]:
                continue
            links[ad, d_end], links[cb, b_end] = b, d
            _enter(table, links, ad)
            _enter(table, links, cb)
        links[one, at_b], links[other, at_d] = d, b
        _enter(table, links, one)
        _enter(table, links, other)
        traded += ad < 0 or of_link[ad] != of_link[one]
    return traded
