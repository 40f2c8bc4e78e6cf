"""Random graphs that keep a given graph's degrees: the null model of the significance test."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from nx_commval.arrays import Floats, Ints
from nx_commval.detection import SWAPS_PER_EDGE, Seed, ranked_edges, swapped_edges
from nx_commval.graph import EdgeList, PreparedGraph
from nx_commval.graph.matrices import with_values
from nx_commval.jit import kernel


def rewired(graph: PreparedGraph, seed: Seed) -> PreparedGraph:
    """Return a random graph on the same nodes, with the same degrees: in, out and mutual, if directed.

    Loops stay where they are. The other edges' weights, each with its length, are dealt out at random.
    """
    rng, size = np.random.default_rng(seed), len(graph)
    sources, targets, weights = graph.remember("ranked_edges", lambda: ranked_edges(graph))
    ends, moving = np.column_stack([sources, targets]).astype(np.int64), np.flatnonzero(sources != targets)
    if graph.directed:
        ends[moving] = _swapped_arcs(size, ends[moving], rng)
    else:
        ends[rng.permutation(moving)] = swapped_edges(size, ends[moving], rng)
    row_of = np.argsort(graph.identities.rank)
    edges = EdgeList(range(size), row_of[ends[:, 0]], row_of[ends[:, 1]], directed=graph.directed)

    def moved(matrix: csr_array) -> csr_array:
        # Through the edges' numbers, since a stored length of 0 would be dropped from a sum.
        numbered = edges.matrix(np.arange(1.0, len(ends) + 1))
        values = matrix[row_of[sources], row_of[targets]]
        return with_values(numbered, np.asarray(values, np.float64)[numbered.data.astype(np.int64) - 1])

    return replace(
        graph,
        adjacency=edges.matrix(weights),
        lengths=None if graph.lengths is None else moved(graph.lengths),
        multiplicity=None,
    )


def _swapped_arcs(size: int, arcs: Ints, rng: np.random.Generator) -> Ints:
    """Rewire sorted arcs, moving two opposite ones as a pair.

    igraph would part them, and then any graph with many such pairs would look clustered beside its null.
    """
    keys, opposite_keys = arcs[:, 0] * size + arcs[:, 1], arcs[:, 1] * size + arcs[:, 0]
    mutual = np.isin(opposite_keys, keys)
    forward, single = np.flatnonzero(mutual & (keys < opposite_keys)), np.flatnonzero(~mutual)
    links = arcs[np.concatenate([forward, single])]
    for _ in range(SWAPS_PER_EDGE if len(links) > 1 else 0):
        _swap_links(links, len(forward), size, rng.random((len(links), 3)))
    forward, swapped = rng.permutation(forward), np.empty_like(arcs)
    swapped[forward] = rng.permuted(links[: len(forward)], axis=1)
    swapped[np.searchsorted(keys, opposite_keys[forward])] = swapped[forward, ::-1]
    swapped[rng.permutation(single)] = links[len(forward) :]
    return swapped


@kernel
def _swap_links(links: Ints, mutual: int, size: int, draws: Floats) -> None:
    """Try a swap for each row of draws, within the first ``mutual`` links or within the rest."""
    taken = set()
    for link in range(len(links)):
        taken.add(links[link, 0] * size + links[link, 1])
        taken.add(links[link, 1] * size + links[link, 0])
    for draw in range(len(draws)):
        one = int(draws[draw, 0] * len(links))
        start, stop = (0, mutual) if one < mutual else (mutual, len(links))
        other = start + int(draws[draw, 1] * (stop - start))
        a, b, c, d = links[one, 0], links[one, 1], links[other, 0], links[other, 1]
        if one < mutual and draws[draw, 2] < 0.5:
            c, d = d, c
        if a == d or c == b or a * size + d in taken or c * size + b in taken:
            continue
        for old in (a * size + b, b * size + a, c * size + d, d * size + c):
            taken.remove(old)
        for new in (a * size + d, d * size + a, c * size + b, b * size + c):
            taken.add(new)
        links[one, 1], links[other, 0], links[other, 1] = d, c, b
