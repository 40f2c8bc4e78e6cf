"""Shortest-path lengths, a block of whole rows at a time."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from nx_commval.arrays import ROUNDING, Floats, Ints
from nx_commval.errors import InputError
from nx_commval.graph import PreparedGraph
from nx_commval.graph.matrices import with_values
from nx_commval.proximity import searches
from nx_commval.proximity.far import Far
from nx_commval.proximity.field import Block, Field, Reader
from nx_commval.proximity.neighbourhoods import Rows

#: The most distances in one block, unless one row is more.
_BLOCK_ENTRIES = 1 << 24
_LONGEST_EDGE = 1e290


class PathField(Field):
    """Every pair is near."""

    def __init__(self, graph: PreparedGraph) -> None:
        lengths, n = graph.lengths, len(graph)
        if lengths is None:
            with np.errstate(over="ignore"):
                lengths = with_values(graph.adjacency, 1 / graph.adjacency.data)
        self._edges = Rows.of(lengths)
        listed = lengths.data if lengths.nnz else np.ones(1)
        self._shortest, self._longest = float(listed.min()), float(listed.max())
        if self._longest > _LONGEST_EDGE:
            raise InputError(
                f"an edge of length {self._longest:.3g} is too long to add up; rescale the weights"
            )
        self._uniform = self._shortest == self._longest
        self.far = Far.flat(n)
        self.work = np.full(n, n + lengths.nnz * (1 / 8 if self._uniform else 4))
        if self._uniform:
            self.rows_per_block = int(np.clip(_BLOCK_ENTRIES // n, 1, searches.WORD))
        pieces, piece = connected_components(graph.adjacency, directed=False)
        self._unreachable = 0.0 if pieces == 1 else self._diameter(graph, piece) + self._shortest

    def reader(self) -> Reader:
        return lambda rows: Block.from_dense(rows, self._distances(rows, self._unreachable))

    def _distances(self, rows: Ints, unreachable: float) -> Floats:
        distances = np.full((len(rows), len(self.work)), unreachable)
        if not self._uniform:
            searches.dijkstra(self._edges, rows, distances)
            return distances
        for start in range(0, len(rows), searches.WORD):
            word = slice(start, start + searches.WORD)
            searches.breadth_first(self._edges, rows[word], self._shortest, distances[word])
        return distances

    def _diameter(self, graph: PreparedGraph, piece: Ints) -> float:
        """Return the largest finite distance, searching only from nodes whose bound could still beat it.

        Searches from central nodes tighten the bounds; those from outlying ones raise the record.
        """
        upper = (np.bincount(piece)[piece] - 1) * self._longest
        lower = -graph.degree.astype(np.float64)
        diameter, batch = 0.0, max((self.rows_per_block or 4) // 2, 1)
        while (contenders := np.flatnonzero(upper > diameter * (1 + ROUNDING))).size:
            outlying = contenders[np.argsort(-upper[contenders])[:batch]]
            central = np.argsort(np.where(np.isin(piece, piece[outlying]), lower, np.inf))[:batch]
            sources = np.union1d(outlying, central).astype(np.int32)
            for distances in self._distances(sources, -np.inf):
                eccentricity = distances.max()
                diameter = max(diameter, eccentricity)
                np.minimum(upper, eccentricity + np.abs(distances), out=upper)
                np.maximum(lower, distances, out=lower)
            lower[sources] = np.inf
        return float(diameter)
