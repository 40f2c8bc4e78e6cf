"""The moments of the pairs that share a community of a cover. A pair that shares several counts once."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from nx_commval.engine.moments import Moments, PairSums, moments_of
from nx_commval.engine.plan import ByPartition, Reads, Route
from nx_commval.engine.scan import Blocks, scan
from nx_commval.engine.stack import Group
from nx_commval.engine.statistics.own_sums import HUB_DEGREE
from nx_commval.engine.store import Store
from nx_commval.graph.matrices import entry_rows, kept_entries
from nx_commval.partition import Shares
from nx_commval.partition.shared_pairs import PairWeights, weigh_pairs_together
from nx_commval.partition.shares import unfolded
from nx_commval.proximity.field import Block
from nx_commval.runtime.arrays import Floats, Ints, difference
from nx_commval.runtime.jit import kernel

#: Copying an edge for a membership takes as long as this many steps of a pass.
_STEPS_TO_UNFOLD = 15


class TogetherInCover(ByPartition):
    def routes(self, store: Store) -> Iterator[Route]:
        yield Route(Reads.NOTHING, 0, partial(_completed, store, self.group), (_NearSumsInCover(self.group),))


class _NearSumsInCover(ByPartition):
    def routes(self, store: Store) -> Iterator[Route]:
        covers: Sequence[Any] = self.group.partitions

        def reducer(blocks: Blocks) -> _CoverSums:
            return _CoverSums(blocks, [_Held.of(each.matrix) for each in covers])

        yield Route(Reads.HALF, 0.2 * len(covers), reducer=reducer)
        if store.blocks.field.has_inside_cover:
            cost = sum(_inside_cost(store, each) for each in covers)
            yield Route(Reads.INSIDE, cost, lambda: np.hstack([_inside(store, each) for each in covers]))


def _inside_cost(store: Store, cover: Shares) -> float:
    graph, memberships = store.graph.simple, np.diff(cover.matrix.indptr).astype(np.float64)
    around_hubs = (graph.adjacency[np.flatnonzero(graph.degree > HUB_DEGREE)] != 0) @ cover.matrix
    elsewhere = np.minimum(graph.degree, HUB_DEGREE) ** 2.0 * (0.12 * memberships.mean())
    unfolding = _STEPS_TO_UNFOLD * memberships @ (graph.degree + memberships)
    return ((around_hubs.data**2).sum() / 2 + elsewhere.sum() + unfolding) / store.blocks.field.work.sum()


def _inside(store: Store, cover: Shares) -> Floats:
    """Sum the pairs of each community, less those that an earlier community has too."""
    members, memberships = unfolded(cover)
    assert isinstance(members, np.ndarray)
    blocks, held = (
        store.blocks.of(store.blocks.field.inside_cover(members, cover.sizes)),
        cover.matrix[members],
    )
    earlier = _Held.of(kept_entries(held, held.indices < memberships.labels[entry_rows(held)]))
    reducers = PairSums(blocks, memberships.labels[None]), _CoverSums(blocks, [earlier])
    in_each, again = scan(blocks, reducers, store.workers, np.arange(len(members)))
    return difference(in_each, again)


def _completed(store: Store, group: Group, sums: Floats) -> list[Moments]:
    far = store.blocks.far

    def far_power(cover: Any, power: int) -> float:
        weights = PairWeights(far.factor**power, far.classes, far.table**power)
        return weigh_pairs_together(cover.matrix, weights, store.workers)

    def far_powers() -> Floats:
        return np.array([[far_power(cover, 1), far_power(cover, 2)] for cover in group.partitions])

    return moments_of(store.blocks, list(map(store.pairs_together, group.partitions)), sums, far_powers)


class _Held(NamedTuple):
    """Each node's communities, and a word in which each of them sets one of the 64 bits."""

    starts: Ints
    communities: Ints
    bits: Ints
    k: int

    @classmethod
    def of(cls, matrix: csr_array) -> _Held:
        bits = np.zeros(matrix.shape[0], np.uint64)
        np.bitwise_or.at(bits, entry_rows(matrix), np.uint64(1) << matrix.indices.astype(np.uint64) % 64)
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), bits, matrix.shape[1])


class _CoverSums(PairSums):
    def add_powers(self, block: Block, sums: Floats) -> None:
        for held, own_sums in zip(self._labels, sums, strict=True):
            _add_shared_powers(block, held, self._origin, own_sums)


@kernel
def _add_shared_powers(block: Block, held: _Held, origin: float, sums: Floats) -> None:
    (rows, starts, stops, columns, values, _), (held_from, communities, bits, k) = block, held
    is_own, candidates = np.zeros(k, np.bool_), np.empty((stops - starts).max() + 1, np.uint64)
    for r in range(len(rows)):
        # Most near pairs have no bit in common, and need no closer look.
        own_bits, found = bits[rows[r]], np.uint64(0)
        for entry in range(np.uint64(starts[r]), np.uint64(stops[r])):
            candidates[found] = entry
            found += np.uint64(bits[np.uint32(columns[entry])] & own_bits != 0)
        own = communities[held_from[rows[r]] : held_from[rows[r] + 1]]
        is_own[own] = True
        count, total, squares = 0, 0.0, 0.0
        for entry in candidates[:found]:
            j, together = columns[entry], False
            for place in range(np.uint64(held_from[j]), np.uint64(held_from[j + 1])):
                together |= is_own[communities[place]]
            value = (values[entry] - origin) * together
            count += int(together)
            total += value
            squares += value * value
        is_own[own] = False
        sums[0] += count
        sums[1] += total
        sums[2] += squares
