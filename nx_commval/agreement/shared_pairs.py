"""Counts pairs of nodes by how many communities they share, without listing the pairs.

Nodes with the same communities are taken as one group. A group looks for partners in all of its communities
but the largest: whoever is left in that one shares it and nothing else, and is counted in bulk.
"""

import numpy as np
from scipy.sparse import csr_array, hstack

from nx_commval.arrays import Floats, Ints
from nx_commval.graph.matrices import entry_rows
from nx_commval.jit import kernel


def shared_pairs(
    u: csr_array, v: csr_array, weights: Floats, own: Floats
) -> tuple[Floats, Floats, float, float]:
    """Weigh the ordered pairs of rows of two membership matrices. ``own`` is each row's pair with itself.

    Returns the weight of the pairs that share 1, 2, ... communities in u; the same in v; the weight of those
    that share some on both sides; and of those that share some, and equally many, on both sides.
    """
    most = max(np.diff(u.indptr).max(), np.diff(v.indptr).max())
    by_count = []
    for side in (u, v):
        rows, *sums = _groups(side, weights, own)
        by_count.append(_tally(side[rows], side[rows], *sums, most)[0][1:])
    rows, *sums = _groups(hstack([u, v]), weights, own)
    cells = _intersections(u[rows], v[rows])
    in_both, equally = _tally(cells, u[rows], *sums, np.diff(cells.indptr).max(), compare=True)
    return by_count[0], by_count[1], float(in_both.sum()), equally


def _groups(matrix: csr_array, weights: Floats, own: Floats) -> tuple[Ints, Floats, Floats]:
    """Return one row of each group of equal rows, the group's weight, and that of the pairs inside it."""
    members = matrix.tocsc()
    signatures = _refine(members.indptr, members.indices, matrix.shape[0])
    _, rows, group = np.unique(signatures, return_index=True, return_inverse=True)
    summed = np.bincount(group, weights)
    return rows, summed, np.maximum(summed**2 - np.bincount(group, own), 0.0)


@kernel
def _refine(starts: Ints, members: Ints, n: int) -> Ints:
    """Split the groups by each community in turn; rows end with one number if they have the same ones."""
    signatures = np.zeros(n, np.int64)
    split_into = np.zeros(len(members) + 1, np.int64)
    latest = 0
    for community in range(len(starts) - 1):
        before = latest
        for row in members[starts[community] : starts[community + 1]]:
            if split_into[signatures[row]] <= before:
                latest += 1
                split_into[signatures[row]] = latest
            signatures[row] = split_into[signatures[row]]
    return signatures


def _intersections(u: csr_array, v: csr_array) -> csr_array:
    """Return the membership in each intersection. A pair shares as many as it does in u, times in v."""
    repeated = v[entry_rows(u)]
    keys = np.repeat(u.indices.astype(np.int64), np.diff(repeated.indptr)) * v.shape[1] + repeated.indices
    distinct, cells = np.unique(keys, return_inverse=True)
    return csr_array((repeated.data, cells, repeated.indptr[u.indptr]), shape=(u.shape[0], len(distinct) + 1))


def _tally(
    cover: csr_array, u: csr_array, weights: Floats, inner: Floats, most: int, compare: bool = False
) -> tuple[Floats, float]:
    members = cover.tocsc()
    # Sorting a row's entries by their community's size puts its largest community last.
    by_size = np.lexsort((np.diff(members.indptr)[cover.indices], entry_rows(cover)))
    communities = cover.indices[by_size]
    held = np.flatnonzero(np.diff(cover.indptr))
    order = held[np.argsort(communities[cover.indptr[held + 1] - 1], kind="stable")]
    by_count = np.zeros(max(most, 1) + 1)
    lists = (cover.indptr, communities, members.indptr, members.indices, u.indptr, u.indices)
    starts, communities, member_starts, groups, u_starts, u_communities = (a.astype(np.int64) for a in lists)
    equally = _meet(
        order,
        starts,
        communities,
        member_starts,
        groups,
        u_starts,
        u_communities,
        u.shape[1] if compare else 0,
        weights,
        inner,
        by_count,
    )
    return by_count, float(equally)


@kernel
def _meet(
    order: Ints,
    starts: Ints,
    communities: Ints,
    member_starts: Ints,
    members: Ints,
    u_starts: Ints,
    u_communities: Ints,
    u_width: int,
    weights: Floats,
    inner: Floats,
    by_count: Floats,
) -> float:
    """Add each pair's weight to ``by_count``, and return that of the pairs whose count is u's count squared.

    The latter is left incomplete where ``u_width`` is 0.
    """
    hits, partners = np.zeros(len(weights), np.int64), np.zeros(len(weights) + 1, np.int64)
    marked_for, held_by = np.full(len(weights), -1, np.int64), np.full(u_width, -1, np.int64)
    root = np.zeros(len(by_count), np.int64)
    for count in range(2, int(np.sqrt(len(by_count) - 1)) + 1):
        root[count * count] = count if u_width else 0
    largest, largest_weight, equally = -1, 0.0, 0.0
    for group in order:
        if communities[starts[group + 1] - 1] != largest:
            largest, largest_weight = communities[starts[group + 1] - 1], 0.0
            for other in members[member_starts[largest] : member_starts[largest + 1]]:
                marked_for[other] = largest
                largest_weight += weights[other]
        if u_width:
            held_by[u_communities[u_starts[group] : u_starts[group + 1]]] = group
        found = 0
        for community in communities[starts[group] : starts[group + 1] - 1]:
            for other in members[member_starts[community] : member_starts[community + 1]]:
                partners[found] = other
                found += int(hits[other] == 0)
                hits[other] += 1
        # A group with one community meets nobody here, not even itself.
        unmet = largest_weight if found else largest_weight - weights[group]
        for other in partners[:found]:
            count, hits[other] = hits[other], 0
            if marked_for[other] == largest:
                count += 1
                unmet -= weights[other]
            weight = inner[group] if other == group else weights[group] * weights[other]
            by_count[count] += weight
            if root[count]:
                in_u = 0
                for community in u_communities[u_starts[other] : u_starts[other + 1]]:
                    in_u += int(held_by[community] == group)
                if in_u == root[count]:
                    equally += weight
        by_count[1] += weights[group] * max(unmet, 0.0) + (0.0 if found else inner[group])
    return equally + by_count[1]
