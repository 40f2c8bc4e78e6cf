"""The sums of unweighted TO and of its square inside communities, with no value written out.

A community's members go from the greatest degree down, so each is the lesser in its pairs with those before.
The pairs around the centre with most members are not visited: counts of who is beside it stand for them.
"""

from itertools import pairwise

import numpy as np

from nx_commval.partition import Partition
from nx_commval.proximity.neighbourhoods import Neighbourhoods, Rows
from nx_commval.proximity.overlap_cycles import counted
from nx_commval.runtime.arrays import Floats, Ints, grouped_order, offsets
from nx_commval.runtime.jit import kernel, prefetch
from nx_commval.runtime.parallel import Workers, check_cancelled

_EDGES_IN_TASK, _STEPS_AT_ONCE = 1 << 18, 1 << 26


def sums_inside(b: Neighbourhoods, workers: Workers, partition: Partition) -> Floats:
    """Return the two sums over the pairs that share a community."""
    members = b.by_degree[grouped_order(partition.labels[b.by_degree])].astype(np.uint32)
    volumes = partition.sum(b.size).astype(np.int64)
    # A task sets up an array of the graph's size, so it must not be smaller than that.
    task = offsets(volumes)[:-1] // max(_EDGES_IN_TASK, partition.n)
    tasks = list(pairwise([*np.unique(task, return_index=True)[1].tolist(), partition.k]))
    shared = b.rows, members, offsets(partition.sizes), volumes
    return np.sum(list(workers.map(_task, tasks, *shared, description="TO")), axis=0)


def _task(rows: Rows, members: Ints, starts: Ints, volumes: Ints, communities: tuple[int, int]) -> Floats:
    first, last = communities
    room = int(volumes[first:last].max() + np.diff(starts[first : last + 1]).max()) + 1
    scratch = np.zeros(len(members), np.uint32), np.empty((8, room), np.uint32)
    sums, done = np.zeros(2), np.array([first, 0, 0, 0])
    while done[0] < last:
        check_cancelled()
        _add_inside(rows, members, starts[: last + 1], scratch, done, sums)
    return sums


@kernel
def _add_inside(
    matrix: Rows, members: Ints, starts: Ints, scratch: tuple[Ints, Ints], done: Ints, sums: Floats
) -> None:
    """``done`` has the community, the member and the entry at which to go on, and the busiest centre."""
    (indptr, columns, _), (number_of, local) = matrix, scratch
    nodes, neighbours, firsts, stops, lists = local[0], local[1], local[2], local[3], local[4]
    # Whether a member is beside the busiest centre, and how many in each list are.
    paths, is_beside, besides = local[5], local[6], local[7]
    steps = 0
    while done[0] < len(starts) - 1 and steps < _STEPS_AT_ONCE:
        own = members[starts[done[0]] : starts[done[0] + 1]]
        size = np.uint32(len(own))
        if not done[1]:
            # Members, and then their other neighbours, get numbers. Each has a list of its member neighbours.
            count, entries = size, np.uint64(0)
            for own_number, node in enumerate(own):
                prefetch(columns, indptr[node])
                nodes[own_number], number_of[node] = node, own_number
                stops[own_number] = paths[own_number] = is_beside[own_number] = 0
            for node in own:
                for entry in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                    neighbours[entries] = columns[entry]
                    prefetch(number_of, columns[entry])
                    entries += np.uint64(1)
            for entry in range(entries):
                other = neighbours[entry]
                nodes[count], stops[count] = other, 0
                number = number_of[other] if number_of[other] < count else count
                number = number if nodes[number] == other else count
                count += np.uint32(number == count)
                neighbours[entry], number_of[other] = number, number
                stops[number] += 1
            place, done[3], besides[:count] = np.uint32(0), stops[:count].argmax(), 0
            for number in range(count):
                firsts[number], stops[number], place = place, place, place + stops[number]
        i, first, busiest = np.uint32(done[1]), np.uint64(done[2]), np.uint32(done[3])
        while i < size and steps < _STEPS_AT_ONCE:
            degree = np.uint64(indptr[own[i] + 1] - indptr[own[i]])
            zero, single, double, beside, also_beside, skipped = int(np.int64(first)), 0, 0, 0, 0, 0
            for entry in range(first, first + degree):
                centre = neighbours[entry]
                start, stop = firsts[centre], stops[centre]
                lists[stop], stops[centre] = i, stop + 1
                single += int(np.int64(stop) - np.int64(start))
                if centre == busiest:
                    beside, skipped = 1, int(np.int64(stop) - np.int64(start))
                    continue
                also_beside += int(np.int64(besides[centre]))
                for onward in range(start, stop):
                    j = lists[onward]
                    before = counted(paths[j], zero)
                    paths[j] = zero + before + 1
                    double += before
            for entry in range(first, first + degree):
                j = neighbours[entry] if neighbours[entry] < i else i
                single += int(j < i)
                double += counted(paths[j], zero)
                also_beside += int(np.int64(is_beside[j]))
                besides[neighbours[entry]] += beside
            is_beside[i], double = beside, double + beside * also_beside
            divisor = float(degree) + (degree == 0)
            sums[0] += single / divisor
            sums[1] += (single + 2 * double) / (divisor * divisor)
            i, first, steps = i + np.uint32(1), first + degree, steps + 1 + single - skipped
        done[0], done[1], done[2] = done[0] + (i == size), i * (i < size), np.int64(first) * (i < size)
