"""Counts the pairs that share communities through the subsets of each node's communities.

A pair that shares a communities of u and b of v has C(a, s)·C(b, t) common subsets with s of u's and t of
v's. So the pairs in each subset's list of nodes add up to binomial moments, and inverting those gives the
pairs for each a and b. A list with one node holds no pair, and nor does any that follows from it.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from nx_commval.graph.matrices import entry_rows
from nx_commval.runtime.arrays import Floats, Ints, offsets
from nx_commval.runtime.jit import kernel
from nx_commval.runtime.parallel import Workers, check_cancelled

#: With more communities than this a node has too many subsets, and the inversion loses too many digits.
MOST_COMMUNITIES = 14
#: Lists are extended about this many entries at a time, which bounds the memory and lets Ctrl-C in.
ENTRIES_AT_ONCE = 1 << 16
_WIDTH = MOST_COMMUNITIES + 1
_INVERSION = np.array([[(-1) ** (s + a) * comb(s, a) for s in range(_WIDTH)] for a in range(_WIDTH)], float)


class PairWeights(NamedTuple):
    """A pair weighs ``mass[i]·mass[j]·table[classes[i], classes[j]]``."""

    mass: Floats
    classes: Ints
    table: Floats

    @classmethod
    def of(cls, mass: Floats) -> PairWeights:
        """Let a pair weigh the product of its ends."""
        return cls(mass, np.zeros(len(mass), np.int64), np.ones((1, 1)))


class Groups(NamedTuple):
    """The memberships of groups of nodes in two covers. Communities from ``k_u`` on are those of v."""

    #: Group g has the entries from ``starts[g]``. Each has a community, in order, and its owner g.
    starts: Ints
    communities: Ints
    owners: Ints
    #: How many entries of the same group follow each; only groups that go by subsets need it to fit a byte.
    following: Ints
    #: The same by community.
    member_starts: Ints
    members: Ints
    k_u: int
    weights: PairWeights

    @classmethod
    def of(cls, cover: csr_array, k_u: int, weights: PairWeights) -> Groups:
        """Lay out a matrix of groups by communities for kernels."""
        by_community = cover.tocsc()
        starts, member_starts = cover.indptr.astype(np.int64), by_community.indptr.astype(np.int64)
        communities, owners, members = (
            each.astype(np.uint32) for each in (cover.indices, entry_rows(cover), by_community.indices)
        )
        following = (starts[1:][owners] - np.arange(1, len(owners) + 1)).astype(np.uint8)
        return cls(starts, communities, owners, following, member_starts, members, k_u, weights)


class _Lists(NamedTuple):
    """For each subset, the entries in which the groups that have it have its last community."""

    starts: Ints
    entries: Ints
    #: s·_WIDTH + t, for s communities of u and t of v.
    shapes: Ints

    def batches(self) -> list[_Lists]:
        firsts = np.flatnonzero(np.diff(self.starts[:-1] // ENTRIES_AT_ONCE, prepend=-1)).tolist()
        bounds = zip(firsts, [*firsts[1:], len(self.shapes)], strict=False)
        return [_Lists(self.starts[a : b + 1], self.entries, self.shapes[a:b]) for a, b in bounds]


def weigh_by_subsets(groups: Groups, count: int, workers: Workers) -> Floats:
    """Return the weight of the pairs among the first groups that share a communities of u and b of v.

    These groups are in the order of their classes. The pairs that share nothing are left out.
    """
    communities = groups.communities[: groups.starts[count]]
    used, sizes = np.unique(communities, return_counts=True)
    entries = np.argsort(communities, kind="stable").astype(np.uint32)
    tasks = _Lists(offsets(sizes), entries, np.where(used < groups.k_u, _WIDTH, 1)).batches()
    moments = sum(workers.map(_moments, tasks, groups, description="shared pairs"), np.zeros(_WIDTH**2))
    by_counts = _INVERSION @ moments.reshape(_WIDTH, _WIDTH) @ _INVERSION.T
    by_counts[0, 0] = 0.0
    return by_counts


def _moments(groups: Groups, first: _Lists) -> Floats:
    moments, waiting, cursors = np.zeros(_WIDTH**2), [first], np.zeros(len(groups.member_starts), np.int64)
    while waiting:
        check_cancelled()
        lists = waiting.pop()
        room = _weigh(groups, lists, moments)
        longer = _Lists(
            np.zeros(room // 2 + 2, np.int64), np.empty(room, np.uint32), np.empty(room // 2 + 1, np.int64)
        )
        count = _extend(groups, lists, cursors, longer)
        waiting += _Lists(longer.starts[: count + 1], longer.entries, longer.shapes[:count]).batches()
    return moments


@kernel
def _weigh(groups: Groups, lists: _Lists, moments: Floats) -> int:
    """Add the pairs in each list to the moments, and return how many entries follow those of the lists."""
    owners, following, (mass, classes, table) = groups.owners, groups.following, groups.weights
    bounds, entries, shapes = lists
    run_classes, run_mass, room = np.empty(len(table), np.int64), np.empty(len(table)), 0
    for at in range(len(shapes)):
        runs, current, total, before, to_earlier_runs = 0, -1, 0.0, 0.0, 0.0
        for entry in entries[bounds[at] : bounds[at + 1]]:
            group = owners[entry]
            room += int(following[entry])
            if current < 0 or (len(table) > 1 and classes[group] != current):
                if current >= 0:
                    run_classes[runs], run_mass[runs], runs = current, before, runs + 1
                current, before, to_earlier_runs = classes[group], 0.0, 0.0
                for run in range(runs):
                    to_earlier_runs += run_mass[run] * table[current, run_classes[run]]
            total += mass[group] * (to_earlier_runs + before * table[current, current])
            before += mass[group]
        moments[shapes[at]] += total
    return room


@kernel
def _extend(groups: Groups, lists: _Lists, cursors: Ints, longer: _Lists) -> int:
    """Add each later community to each subset, by a counting sort. Return the number of new lists."""
    communities, following, k_u = groups.communities, groups.following, groups.k_u
    bounds, entries, shapes = lists
    new_bounds, new_entries, new_shapes = longer
    seen, count = np.empty(min(len(cursors), len(new_entries)) + 1, np.uint32), 0
    later = np.empty(len(new_entries) + 4, np.uint32)
    for at in range(len(shapes)):
        listed = distinct = np.uint64(0)
        for entry in entries[bounds[at] : bounds[at + 1]]:
            # Four at a time, whether or not there are as many: a loop of uneven length is mispredicted.
            for first in range(0, max(int(following[entry]), 1), 4):
                for step in range(4):
                    later[listed + np.uint64(first + step)] = entry + first + step + 1
            listed += np.uint64(following[entry])
        for entry in later[:listed]:
            seen[distinct] = communities[entry]
            distinct += np.uint64(cursors[communities[entry]] == 0)
            cursors[communities[entry]] += 1
        # Lone entries go to the last place, which is free whenever there is one.
        for community in seen[:distinct]:
            size = cursors[community]
            cursors[community] = new_bounds[count] if size > 1 else len(new_entries) - 1
            new_bounds[count + 1] = new_bounds[count] + size
            new_shapes[count] = shapes[at] + (_WIDTH if community < k_u else 1)
            count += int(size > 1)
        for entry in later[:listed]:
            new_entries[np.uint64(cursors[communities[entry]])] = entry
            cursors[communities[entry]] += 1
        for community in seen[:distinct]:
            cursors[community] = 0
    return count
