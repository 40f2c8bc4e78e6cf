"""Many partitions of one graph as flat arrays, and the far field's sums over their communities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nx_commval.partition import Partition
from nx_commval.proximity.far import Far
from nx_commval.proximity.field import Block
from nx_commval.runtime.arrays import Floats, Ints, grouped_order, offsets
from nx_commval.runtime.jit import helper, kernel

#: Up to this many, arrays by node stay in the processor's cache whatever the order of reading.
NODES_IN_CACHE = 1 << 14


class Stack(NamedTuple):
    """Community l of partition p has the number ``first[p] + l`` in the arrays over all communities."""

    #: A row for each partition.
    labels: Ints
    first: Ints
    sizes: Ints
    #: The rows of each community, from ``starts``, the most remote first.
    members: Ints
    starts: Ints

    @classmethod
    def of(cls, labels: Ints, sizes: Sequence[Ints], far: Far) -> Stack:
        """Stack partitions. Nodes with the label -1 are in no community."""
        remote_first = (
            np.arange(labels.shape[1]) if far.constant else np.argsort(-far.remoteness, kind="stable")
        )
        ordered = labels if far.constant else labels[:, remote_first]
        order = grouped_order(ordered + 1)
        members = order.ravel() if labels.min() >= 0 else order[np.take_along_axis(ordered, order, 1) >= 0]
        all_sizes = np.concatenate(sizes)
        first = offsets(np.array([len(each) for each in sizes]))
        return cls(labels, first, all_sizes, remote_first[members].astype(np.int32), offsets(all_sizes))

    def split(self, by_community: Floats | Ints) -> list:
        """Cut an array over all communities into one for each partition."""
        return [by_community[start:stop] for start, stop in pairwise(self.first.tolist())]

    @property
    def numbers(self) -> Ints:
        """Each node's community in each partition, numbered over all communities."""
        return self.labels + self.first[:-1, None]


class Cells(NamedTuple):
    """The members of each community by far class: community c has the cells from ``starts[c]``."""

    starts: Ints
    classes: Ints
    #: The sums of the members' factors, and of their squares.
    mass: Floats
    mass2: Floats
    #: Where each cell starts among the stack's members.
    bounds: Ints

    @classmethod
    def of(cls, stack: Stack, far: Far) -> Cells:
        """Group a stack's members."""
        if far.constant:
            none = np.empty(0)
            return cls(
                np.zeros(len(stack.starts), np.int64),
                np.empty(0, np.int32),
                none,
                none,
                np.empty(0, np.int64),
            )
        classes, factor = far.classes[stack.members], far.factor[stack.members]
        opens = np.diff(classes, prepend=-1) != 0
        opens[stack.starts[:-1]] = True
        bounds = np.flatnonzero(opens)
        mass, mass2 = np.add.reduceat(factor, bounds), np.add.reduceat(factor * factor, bounds)
        return cls(
            np.searchsorted(bounds, stack.starts),
            classes[bounds],
            mass,
            mass2,
            np.append(bounds, len(factor)),
        )


@dataclass(eq=False)
class Group:
    """Partitions that share their passes."""

    partitions: Sequence[Partition]
    far: Far

    def __len__(self) -> int:
        return len(self.partitions)

    @cached_property
    def labels(self) -> Ints:
        """A row for each partition."""
        return np.stack([each.labels for each in self.partitions])

    @cached_property
    def stack(self) -> Stack:
        """The partitions, for kernels."""
        return Stack.of(self.labels, [each.sizes for each in self.partitions], self.far)

    @cached_property
    def cells(self) -> Cells:
        """The members of their communities, by far class."""
        return Cells.of(self.stack, self.far)

    @cached_property
    def row_order(self) -> Ints | None:
        """Rows by community: members have much the same near pairs, which then stay in the cache."""
        if not self.partitions or len(self.far.factor) <= NODES_IN_CACHE:
            return None
        return grouped_order(sorted(self.partitions, key=lambda each: each.k)[len(self) // 2].labels)


@dataclass(eq=False)
class CoverGroup(Group):
    """Covers that share their passes. They have no labels, so few statistics take them."""

    partitions: Sequence[Any]

    @cached_property
    def row_order(self) -> Ints | None:
        if not self.partitions or len(self.far.factor) <= NODES_IN_CACHE:
            return None
        return grouped_order(self.partitions[0].hardened.labels + 1)


@helper
def weigh_cells(cells: Cells, community: int, by_class: Floats) -> float:
    """Return Σ factor[j]·by_class[class of j] over a community's members."""
    total = 0.0
    for cell in range(cells.starts[community], cells.starts[community + 1]):
        total += cells.mass[cell] * by_class[cells.classes[cell]]
    return total


@helper
def fill_profile(cells: Cells, community: int, size: int, table: Floats, profile: Floats) -> None:
    """Write, for each class, the mean of factor[j]·table[class, class of j] over a community's members."""
    profile[:] = 0.0
    for cell in range(cells.starts[community], cells.starts[community + 1]):
        share, row = cells.mass[cell] / size, table[cells.classes[cell]]
        for far_class in range(len(profile)):
            profile[far_class] += share * row[far_class]


def nearest_by_far_field(stack: Stack, cells: Cells, far: Far) -> tuple[Ints, Floats]:
    """Return, for each partition and class, the two communities with the highest profile, and those."""
    shape = (len(stack.labels), len(far.table), 2)
    communities, profiles = np.zeros(shape, np.int64), np.full(shape, 0.0 if far.constant else -np.inf)
    if not far.constant:
        _top_two(stack, cells, far.table, communities, profiles)
    return communities, profiles


@kernel
def _top_two(stack: Stack, cells: Cells, table: Floats, communities: Ints, profiles: Floats) -> None:
    profile = np.empty(len(table))
    for p in range(len(stack.labels)):
        best, values = communities[p], profiles[p]
        for community in range(stack.first[p], stack.first[p + 1]):
            fill_profile(cells, community, stack.sizes[community], table, profile)
            for c in range(len(table)):
                if profile[c] > values[c, 1]:
                    best[c, 1], values[c, 1] = community - stack.first[p], profile[c]
                    if profile[c] > values[c, 0]:
                        best[c, 1], values[c, 1] = best[c, 0], values[c, 0]
                        best[c, 0], values[c, 0] = community - stack.first[p], profile[c]


@helper
def mark_row(block: Block, r: int, marks: Ints) -> int:
    """Give a row's node and its near nodes a mark that only this node uses, and return it."""
    mark = int(block.rows[r]) + 1
    marks[block.rows[r]] = mark
    for entry in range(np.uint64(block.starts[r]), np.uint64(block.stops[r])):
        marks[np.uint32(block.columns[entry])] = mark
    return mark


@helper
def most_remote_unmarked(stack: Stack, community: int, marks: Ints, mark: int) -> int:
    """Return the most remote member that does not carry the mark, or -1."""
    for place in range(stack.starts[community], stack.starts[community + 1]):
        if marks[stack.members[place]] != mark:
            return int(stack.members[place])
    return -1


def two_least_remote(far: Far, nodes: Ints, groups: Ints) -> tuple[int, int]:
    """Return the least remote of some nodes, and the least remote of those outside its group."""
    remoteness = far.remoteness[nodes]
    least = remoteness.argmin()
    return nodes[least], nodes[np.where(groups == groups[least], np.inf, remoteness).argmin()]
