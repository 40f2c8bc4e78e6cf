"""Each node's total closeness to its own community."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from nx_commval.engine.plan import ByPartition, Reads, Route
from nx_commval.engine.scan import Blocks, Near, Reducer, scan
from nx_commval.engine.stack import Group
from nx_commval.engine.statistics.node_sums import NodeSums
from nx_commval.engine.store import Store
from nx_commval.graph.matrices import entry_rows
from nx_commval.partition import Partition
from nx_commval.proximity.field import Block
from nx_commval.runtime.arrays import Floats, difference, grouped_order
from nx_commval.runtime.jit import kernel

HUB_DEGREE = 2000


class OwnSums(ByPartition):
    def routes(self, store: Store) -> Iterator[Route]:
        group = self.group
        yield Route(Reads.NOTHING, 0, lambda sums: [each.own for each in sums], (NodeSums(group),))
        if store.blocks.far.constant and store.blocks.field.has_inside:
            cost = inside_cost(store, group)
            yield Route(Reads.INSIDE, cost, lambda: [_inside(store, each) for each in group.partitions])


def inside_cost(store: Store, group: Group, spared: bool = False) -> float:
    """Return the cost of reading the pairs inside each partition. Around hubs it is counted, else guessed.

    With ``spared``, each community's busiest hub is free.
    """
    return store.remember((inside_cost, group, spared), lambda: _inside_cost(store, group, spared))


def _inside_cost(store: Store, group: Group, spared: bool) -> float:
    graph, work, cost = store.graph.simple, store.blocks.field.work, 0.0
    hubs = np.flatnonzero(graph.degree > HUB_DEGREE)
    elsewhere = max(1 - (graph.degree[hubs] ** 2.0).sum() / work.sum(), 0)
    rows = graph.adjacency[hubs] if hubs.size else None
    for each in group.partitions:
        guess = (0.12 + 0.5 * each.pairs_together / store.whole.pairs_together) * elsewhere
        if rows is not None:
            ends = entry_rows(rows), each.labels[rows.indices]
            pairs = csr_array((np.ones(rows.nnz), ends)).power(2) / 2
            guess += (pairs.sum() - spared * pairs.max(axis=0).sum()) / work.sum()
        # The bound takes a sweep over the nodes, which a few partitions do not repay.
        reach = (graph.degree + 1) * each.sizes[each.labels] if len(group) > 3 else work
        cost += min(guess, np.minimum(work, reach).sum() / work.sum() / 2)
    return cost


def _inside(store: Store, partition: Partition) -> Floats:
    blocks, excess = store.blocks.of(store.blocks.field.inside(partition.labels)), np.empty(partition.n)
    (excess[grouped_order(partition.labels)],) = scan(blocks, [_BothEnds(blocks)], store.workers)
    return difference(excess, -blocks.far.offset * (partition.sizes[partition.labels] - 1))


class _BothEnds(Reducer):
    merges = (np.add,)

    def __init__(self, blocks: Blocks) -> None:
        self._far, self._n = blocks.far, len(blocks)

    def begin(self, rows: int) -> list[Any]:
        return [np.zeros(self._n)]

    def add(self, state: list[Any], near: Near, at: int, position: int) -> None:
        _add_to_ends(near.block._replace(values=near.excess(self._far)), *state)


@kernel
def _add_to_ends(block: Block, sums: Floats) -> None:
    rows, starts, stops, columns, values, _ = block
    for r in range(len(rows)):
        total = 0.0
        for entry in range(np.uint64(starts[r]), np.uint64(stops[r])):
            sums[np.uint32(columns[entry])] += values[entry]
            total += values[entry]
        sums[rows[r]] += total
