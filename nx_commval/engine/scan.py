"""One pass over a proximity: cuts rows into tasks and blocks, and feeds each block to the reducers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nx_commval.errors import TooLargeError
from nx_commval.proximity.far import Far
from nx_commval.proximity.field import ESTIMATE_INSTEAD, Block, Field
from nx_commval.runtime.arrays import Bools, Floats, Ints, difference
from nx_commval.runtime.jit import kernel
from nx_commval.runtime.parallel import Workers, check_cancelled

#: Steps in one block: few enough that its arrays stay in the processor's cache.
BLOCK_WORK = 1 << 17
#: Steps in one task. It does not depend on the number of workers, so neither does any sum.
TASK_WORK = 1 << 22


class Near(NamedTuple):
    """A block in closeness, with the far value of each entry (none where the far field is constant)."""

    block: Block
    far_values: Floats

    def excess(self, far: Far) -> Floats:
        """Return what each entry adds to the far field."""
        if far.constant:
            return self.block.values - far.offset if far.offset else self.block.values
        return self.block.values - self.far_values


class Blocks:
    """The blocks of a field, in closeness."""

    def __init__(self, field: Field, sign: float, name: str) -> None:
        self.field, self.sign, self.name = field, sign, name
        self.far = field.far if sign > 0 else field.far.negated()
        self.origin = sign * field.origin

    def __len__(self) -> int:
        return len(self.field.work)

    @property
    def pair_weight(self) -> float:
        """What one entry counts for: a half, where each pair is in two rows."""
        return 1.0 if self.field.halved else 0.5

    def of(self, field: Field) -> Blocks:
        """Return those of another field of the same proximity."""
        return self if field is self.field else Blocks(field, self.sign, self.name)

    def reader(self) -> Callable[[Ints], Near]:
        """Return a function from rows to their block, for the use of one thread."""
        read_block = self.field.reader()

        def read(rows: Ints) -> Near:
            block = read_block(rows)
            if self.sign < 0:
                for values in (block.values, block.diagonal):
                    np.subtract(0.0, values, out=values)
            far_values = np.zeros(0 if self.far.constant else len(block.values))
            if not self.far.constant:
                _far_values(self.far, block, far_values)
            return Near(block, far_values)

        return read


@kernel
def _far_values(far: Far, block: Block, values: Floats) -> None:
    """As `far_between`, reading for each pair just the figure that varies: the factor or the class."""
    rows, starts, stops, columns, _, _ = block
    _, offset, factor, classes, table = far
    for r in range(len(rows)):
        own, by_class = factor[rows[r]], table[classes[rows[r]]]
        for entry in range(np.uint64(starts[r]), np.uint64(stops[r])):
            j = np.uint32(columns[entry])
            product = own * factor[j] * by_class[0] if len(table) == 1 else by_class[np.uint32(classes[j])]
            values[entry] = difference(product, -offset)


class Reducer(ABC):
    """Boils blocks down to a few arrays. It holds nothing that changes: each task has its own state."""

    #: How the leading arrays of the tasks' states combine: by a ufunc, or (None) end to end along the
    #: last axis. Any further arrays are scratch space.
    merges: Sequence[np.ufunc | None]

    @abstractmethod
    def begin(self, rows: int) -> list[Any]:
        """Return the state of a task with that many rows."""

    @abstractmethod
    def add(self, state: list[Any], near: Near, at: int, position: int) -> None:
        """Take in a block that starts at row ``at`` of its task and ``position`` of the pass."""

    def end(self, state: list[Any]) -> list[Any]:
        """Return what a task sends back."""
        return state[: len(self.merges)]

    def finish(self, *merged: Any) -> Any:
        """Return the result, from the merged arrays of all tasks."""
        return merged[0] if len(merged) == 1 else merged


class _Task(NamedTuple):
    position: int
    rows: Ints
    block_bounds: Ints


def scan(
    blocks: Blocks,
    reducers: Sequence[Reducer],
    workers: Workers,
    rows: Ints | None = None,
    *,
    reorder: bool = False,
    may_cut: Bools | None = None,
    block_factor: int = 1,
) -> list[Any]:
    """Return each reducer's result over ``rows``. A task starts only at a row where ``may_cut``.

    With ``reorder``, ``rows`` is only the order in which to read them all, and results are in row order.
    """
    reorder = reorder and rows is not None
    rows = np.arange(len(blocks), dtype=np.int32) if rows is None else rows.astype(np.int32)
    tasks = _cut_into_tasks(blocks, rows, may_cut, max(block_factor, blocks.field.block_factor))
    gathered: list[list[list[Any]]] = [[[] for _ in reducer.merges] for reducer in reducers]
    for results in workers.map(
        _run, tasks, blocks, reducers, description=blocks.name, shortcut=ESTIMATE_INSTEAD
    ):
        for reducer, kept, result in zip(reducers, gathered, results, strict=True):
            for merge, arrays, array in zip(reducer.merges, kept, result, strict=True):
                arrays.append(merge(arrays.pop(), array) if merge and arrays else array)

    def joined(merge: np.ufunc | None, arrays: list[Any]) -> Any:
        array = np.concatenate(arrays, -1) if arrays[1:] else arrays[0]
        if reorder and not merge:
            array[..., rows] = array.copy()
        return array

    return [
        each.finish(*map(joined, each.merges, kept, strict=True))
        for each, kept in zip(reducers, gathered, strict=True)
    ]


def _cut_into_tasks(blocks: Blocks, rows: Ints, may_cut: Bools | None, block_factor: int) -> list[_Task]:
    field = blocks.field
    work = field.work[rows]
    before = np.cumsum(work) - work
    total = float(work.sum())
    if total > field.work_limit:
        raise TooLargeError(
            f"one pass over {blocks.name} would take about {total:.1e} steps on this graph, and the limit is "
            f"{field.work_limit:.0e}. {ESTIMATE_INSTEAD}"
        )
    if field.rows_per_block:
        block = np.arange(len(rows)) // field.rows_per_block
    else:
        block = (before * (1 / (BLOCK_WORK * block_factor))).astype(np.int64)
    block_starts = np.flatnonzero(np.diff(block, prepend=-1))
    starts = block_starts if may_cut is None else np.flatnonzero(may_cut)
    # A task sets up arrays of the graph's size, so it must not be smaller than that.
    task = before[starts] // max(TASK_WORK, 4 * len(blocks))
    task_bounds = np.append(starts[np.diff(task, prepend=-1) > 0], len(rows))
    bounds = np.union1d(block_starts, task_bounds)
    return [
        _Task(
            int(bounds[first]), rows[bounds[first] : bounds[last]], bounds[first : last + 1] - bounds[first]
        )
        for first, last in pairwise(np.searchsorted(bounds, task_bounds))
    ]


def _run(blocks: Blocks, reducers: Sequence[Reducer], task: _Task) -> list[list[Any]]:
    read = blocks.reader()
    states = [reducer.begin(len(task.rows)) for reducer in reducers]
    for start, stop in pairwise(task.block_bounds.tolist()):
        check_cancelled()
        near = read(task.rows[start:stop])
        for reducer, state in zip(reducers, states, strict=True):
            reducer.add(state, near, start, task.position + start)
    return [reducer.end(state) for reducer, state in zip(reducers, states, strict=True)]
