"""What the engine asks of a proximity on one graph."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from nx_commval.graph import PreparedGraph
from nx_commval.proximity.far import Far, far_rows
from nx_commval.proximity.neighbourhoods import Neighbourhoods, Rows
from nx_commval.runtime.arrays import Floats, Ints
from nx_commval.runtime.jit import kernel
from nx_commval.runtime.parallel import Workers

ESTIMATE_INSTEAD = (
    "For zindex, point_biserial and silhouette, nx_commval.estimate gives a value from sampled rows"
)


class Block(NamedTuple):
    """The near pairs of some rows, in no order: ``columns[starts[r]:stops[r]]``, without the diagonal."""

    rows: Ints
    starts: Ints
    stops: Ints
    columns: Ints
    values: Floats
    diagonal: Floats

    @classmethod
    def diagonal_first(cls, rows: Ints, indptr: Ints, columns: Ints, values: Floats) -> Block:
        """Make a block from CSR rows that each start with their diagonal entry."""
        return cls(rows, indptr[:-1] + 1, indptr[1:], columns, values, values[indptr[:-1]])

    @classmethod
    def from_dense(cls, rows: Ints, values: Floats) -> Block:
        """Make a block in which every pair is near. It takes ``values`` over."""
        count, n = values.shape
        columns = np.tile(np.arange(n, dtype=np.int32), (count, 1))
        each = np.arange(count)
        values[each, 0], values[each, rows] = values[each, rows], values[each, 0]
        columns[each, 0], columns[each, rows] = rows, 0
        return cls.diagonal_first(rows, np.arange(count + 1) * n, columns.ravel(), values.ravel())

    def fill(self, dense: Floats) -> Floats:
        """Write the block over an array with a row for each of its rows."""
        _scatter(self, dense)
        return dense


@kernel
def _scatter(block: Block, dense: Floats) -> None:
    for r in range(len(block.rows)):
        dense[r, block.rows[r]] = block.diagonal[r]
        for entry in range(block.starts[r], block.stops[r]):
            dense[r, block.columns[entry]] = block.values[entry]


Reader = Callable[[Ints], Block]


class EqualSteps(NamedTuple):
    """A graph whose edges have one length."""

    edges: Rows
    length: float
    #: The hops that stand for no path; 0 if every pair has one.
    unreachable: int


class Field(ABC):
    """A proximity on one graph. It holds nothing that changes, so threads may share it."""

    far: Far
    #: About how many steps each row takes; never less than its number of near pairs.
    work: Floats
    #: A value near the bulk of the proximities. Moments are summed about it, to keep their digits.
    origin = 0.0
    #: Rows that are best computed together.
    rows_per_block: int | None = None
    #: How many times larger than usual its blocks should be.
    block_factor = 1
    #: The most steps that one pass may take.
    work_limit = np.inf
    #: Whether blocks hold each pair once, in the later of its rows, instead of twice.
    halved = False
    #: Whether the pairs inside communities can be read without the others.
    has_inside = False
    #: The same, for communities that overlap.
    has_inside_cover = False
    #: Gives the sum over pairs i < j and the sum of the diagonal, where they need no pass.
    closed_sums: Callable[[], tuple[float, float]] | None = None
    #: The neighbourhoods, if this is TO on weights of 1.
    plain_overlap: Neighbourhoods | None = None
    #: The graph, if this is the shortest path along edges of one length.
    equal_steps: EqualSteps | None = None

    @abstractmethod
    def reader(self) -> Reader:
        """Return a function from int32 rows to their block, for the use of one thread."""

    def completed(self, workers: Workers, most_rows: int | None = None) -> Field:
        """Return the field, after any long work that reading it needs. An estimate limits that work."""
        return self

    def half(self) -> Field:
        """Return a field that holds each pair once, if that saves work."""
        return self

    def inside(self, labels: Ints) -> Field:
        """Return a field of just the pairs inside communities, each once, where `has_inside`.

        Its rows are the nodes in the stable order of their labels.
        """
        raise NotImplementedError

    def inside_cover(self, members: Ints, sizes: Ints) -> Field:
        """Return a field of the pairs inside each community, where `has_inside_cover`.

        Its first rows are the ``members`` of one community after another. The others are not to be read.
        """
        raise NotImplementedError

    def row_bounds(self) -> Floats | None:
        """Return, for each row of a similarity, a value that none of its pairs exceeds, if one is known."""
        return None

    def dense(self, block: Block) -> Floats:
        """Return the whole rows of one of this field's blocks."""
        return block.fill(far_rows(self.far, block.rows))


@dataclass(frozen=True)
class FieldProximity:
    """A proximity that has a field of its own. It is also an ordinary ``(graph, rows)`` function."""

    make_field: Callable[[PreparedGraph], Field]

    def field(self, graph: PreparedGraph) -> Field:
        """Return the field on a simple graph."""
        return graph.remember(self, lambda: self.make_field(graph))

    def __call__(self, graph: PreparedGraph, rows: Any) -> Floats:
        field = self.field(graph.simple).completed(Workers())
        return field.dense(field.reader()(np.arange(len(graph), dtype=np.int32)[rows]))
