"""Means and variances of pairs: sums of powers over the near ones, completed by the far field."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from nx_commval.engine.scan import Blocks, Near, Reducer
from nx_commval.engine.stack import Cells, Group, Stack
from nx_commval.errors import InputError
from nx_commval.proximity.far import Far
from nx_commval.proximity.field import Block
from nx_commval.runtime.arrays import Floats, Ints, difference
from nx_commval.runtime.jit import kernel


class Moments(NamedTuple):
    """The number, mean and (population) variance of the proximities of some pairs i < j."""

    pairs: int
    mean: float
    variance: float


class PairSums(Reducer):
    """Sums powers of the near pairs that share a community, and of their far values, for each labelling.

    A labelling with no labels stands for one community.
    """

    merges: Any = (np.add,)

    def __init__(self, blocks: Blocks, labels: Any) -> None:
        self._labels, self._origin, self._weight = labels, blocks.origin, blocks.pair_weight

    def begin(self, rows: int) -> list[Any]:
        return [np.zeros((2, len(self._labels), 3))]

    def add(self, state: list[Any], near: Near, at: int, position: int) -> None:
        (of_values, of_far_values), *_ = state
        self.add_powers(near.block, of_values)
        if near.far_values.size:
            self.add_powers(near.block._replace(values=near.far_values), of_far_values)

    def add_powers(self, block: Block, sums: Floats) -> None:
        """Add the number, the sum and the squares of a block's pairs, in a row for each labelling."""
        _add_powers(block, self._labels, self._origin, sums)

    def finish(self, *merged: Any) -> Any:
        sums, *others = merged
        return (sums * self._weight, *others) if others else sums * self._weight


@kernel
def _add_powers(block: Block, labels: Ints, origin: float, sums: Floats) -> None:
    rows, starts, stops, columns, values, _ = block
    for p in range(len(labels)):
        community, is_one = labels[p], not labels.shape[1]
        for r in range(len(rows)):
            own, count, total, squares = 0 if is_one else community[rows[r]], 0, 0.0, 0.0
            for entry in range(np.uint64(starts[r]), np.uint64(stops[r])):
                together = is_one or community[np.uint32(columns[entry])] == own
                value = (values[entry] - origin) * together
                count += int(together)
                total += value
                squares += value * value
            sums[p, 0] += count
            sums[p, 1] += total
            sums[p, 2] += squares


def complete(blocks: Blocks, group: Group, sums: Floats) -> list[Moments]:
    """Complete what `PairSums` gives with the far pairs inside communities."""

    def far_powers() -> Floats:
        powers = np.zeros((len(group), 2))
        _far_powers(group.stack, group.cells, blocks.far, powers)
        return powers

    return moments_of(blocks, [each.pairs_together for each in group.partitions], sums, far_powers)


def of_power_sums(blocks: Blocks, pairs: Sequence[int], sums: Any) -> list[Moments]:
    """Return the moments from each set's sum and sum of squares, where far pairs and the origin are 0."""
    near = np.column_stack([pairs, sums])
    return moments_of(blocks, pairs, np.array([near, 0 * near]), lambda: 0 * near[:, 1:])


def moments_of(
    blocks: Blocks, pairs: Sequence[int], sums: Floats, far_powers: Callable[[], Floats]
) -> list[Moments]:
    """Return the moments of sets of pairs. ``far_powers`` sums the far field, and its square, over each."""
    near, far_of_near = sums
    if blocks.far.constant:
        far_value = blocks.far.offset - blocks.origin
        far = (np.array(pairs) - near[:, 0])[:, None] * np.array([far_value, far_value**2])
    else:
        far = difference(far_powers(), far_of_near[:, 1:])
    mean, mean_square = (difference(near[:, 1:], -far) / np.maximum(pairs, 1)[:, None]).T
    if not np.isfinite(mean_square).all():
        raise out_of_range(blocks)
    variance = np.maximum(difference(mean_square, mean**2, 1e-15), 0)
    return list(map(Moments, pairs, (blocks.origin + mean).tolist(), variance.tolist(), strict=True))


@kernel
def _far_powers(stack: Stack, cells: Cells, far: Far, sums: Floats) -> None:
    for p in range(len(sums)):
        for community in range(stack.first[p], stack.first[p + 1]):
            for a in range(cells.starts[community], cells.starts[community + 1]):
                row = far.table[cells.classes[a]]
                # Pairs within a cell come from running sums: squaring its mass would let a hub swallow them.
                value, before, before2, pairs, pairs2 = row[cells.classes[a]], 0.0, 0.0, 0.0, 0.0
                for member in stack.members[cells.bounds[a] : cells.bounds[a + 1]]:
                    factor = far.factor[member]
                    pairs, pairs2 = pairs + factor * before, pairs2 + factor**2 * before2
                    before, before2 = before + factor, before2 + factor**2
                sums[p, 0] += value * pairs
                sums[p, 1] += value**2 * pairs2
                for b in range(cells.starts[community], a):
                    value = row[cells.classes[b]]
                    sums[p, 0] += value * cells.mass[a] * cells.mass[b]
                    sums[p, 1] += value**2 * cells.mass2[a] * cells.mass2[b]


def out_of_range(blocks: Blocks) -> InputError:
    """Return the error for values whose squares are no floats."""
    return InputError(f"the values of {blocks.name} are too extreme for floating point; rescale the weights")
