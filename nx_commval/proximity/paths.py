"""Shortest-path lengths, a block of whole rows at a time."""

import copy

import numpy as np
from scipy.sparse.csgraph import connected_components

from nx_commval.arrays import ROUNDING, Floats, Ints
from nx_commval.errors import InputError
from nx_commval.graph import PreparedGraph
from nx_commval.graph.matrices import with_values
from nx_commval.parallel import Workers
from nx_commval.proximity import searches
from nx_commval.proximity.far import Far
from nx_commval.proximity.field import ESTIMATE_INSTEAD, Block, Field, Reader
from nx_commval.proximity.neighbourhoods import Rows

#: The most distances in one block, unless one row is more.
_BLOCK_ENTRIES = 1 << 24
_TASK_WORK = 1 << 24
_LONGEST_EDGE = 1e290
_BOUNDING_ROUNDS, _BOUNDING_SOURCES = 4, 4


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
        self._degree, self._piece = graph.degree, connected_components(graph.adjacency, directed=False)[1]
        self._unreachable = np.nan if self._piece.any() else 0.0

    def completed(self, workers: Workers, most_rows: int | None = None) -> Field:
        if not np.isnan(self._unreachable):
            return self
        diameter, contenders = self._bound_diameter()
        rows = contenders[:most_rows].astype(np.int32)
        # A whole pass is still to come, and costs more for each row than this.
        share = 1.0 if most_rows else len(rows) / (len(rows) + 2 * len(self.work))
        step = max(int(_TASK_WORK // self.work[0]), searches.WORD if self._uniform else 1)
        tasks = [rows[start : start + step] for start in range(0, len(rows), step)]
        found = workers.map(_farthest, tasks, self, description="SP", shortcut=ESTIMATE_INSTEAD, share=share)
        field = copy.copy(self)
        field._unreachable = max([diameter, *found]) + self._shortest
        return field

    def reader(self) -> Reader:
        return lambda rows: Block.from_dense(rows, self._distances(rows, self._unreachable))

    def _distances(self, rows: Ints, unreachable: float) -> Floats:
        distances = np.full((len(rows), len(self.work)), unreachable)
        self._search(rows, distances)
        return distances

    def _search(self, rows: Ints, distances: Floats) -> float:
        """Return the largest finite distance from these rows, and fill ``distances`` unless it is empty."""
        if not self._uniform:
            return searches.dijkstra(self._edges, rows, distances)
        words = (slice(start, start + searches.WORD) for start in range(0, len(rows), searches.WORD))
        return max(searches.breadth_first(self._edges, rows[w], self._shortest, distances[w]) for w in words)

    def _bound_diameter(self) -> tuple[float, Ints]:
        """Return a finite distance, and the nodes that may have a larger one, the most outlying first.

        Searches from central nodes tighten the bounds; those from outlying ones raise the record.
        """
        piece = self._piece
        upper, lower = (np.bincount(piece)[piece] - 1) * self._longest, -self._degree.astype(np.float64)
        diameter, contenders = 0.0, np.flatnonzero(upper)
        for _ in range(_BOUNDING_ROUNDS):
            if not contenders.size:
                break
            outlying = contenders[:_BOUNDING_SOURCES]
            central = np.argsort(np.where(np.isin(piece, piece[outlying]), lower, np.inf))[:_BOUNDING_SOURCES]
            sources = np.union1d(outlying, central).astype(np.int32)
            for distances in self._distances(sources, -np.inf):
                eccentricity = distances.max()
                diameter = max(diameter, float(eccentricity))
                np.minimum(upper, eccentricity + np.abs(distances), out=upper)
                np.maximum(lower, distances, out=lower)
            lower[sources] = np.inf
            contenders = np.flatnonzero(upper > diameter * (1 + ROUNDING))
            contenders = contenders[np.lexsort((-lower[contenders], -upper[contenders]))]
        return diameter, contenders


def _farthest(field: PathField, rows: Ints) -> float:
    return field._search(rows, np.empty((0, 0)))
