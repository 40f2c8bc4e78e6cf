"""The moments of the pairs that share a community."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from nx_commval.engine.moments import Moments, PairSums, complete, of_power_sums
from nx_commval.engine.plan import ByPartition, Reads, Route, Statistic
from nx_commval.engine.scan import scan
from nx_commval.engine.stack import CoverGroup, Group
from nx_commval.engine.statistics.node_sums import ByNode, ScannedNodeSums
from nx_commval.engine.statistics.own_sums import inside_cost
from nx_commval.engine.statistics.shortcuts import CycleSums, Histogram, HopSums
from nx_commval.engine.statistics.together_in_cover import TogetherInCover
from nx_commval.engine.store import Store
from nx_commval.proximity.hops import Hops
from nx_commval.proximity.overlap_inside import sums_inside
from nx_commval.runtime.arrays import Floats


class Together(ByPartition):
    takes_covers = True

    @classmethod
    def on(cls, group: Group, *settings: Any) -> Statistic:
        return TogetherInCover(group) if isinstance(group, CoverGroup) else cls(group)

    def routes(self, store: Store) -> Iterator[Route]:
        blocks, group = store.blocks, self.group
        completed = partial(complete, blocks, group)
        yield Route(Reads.NOTHING, 0, completed, (_NearSums(group),))
        of_sums = partial(of_power_sums, blocks, [each.pairs_together for each in group.partitions])

        def of_nodes(by_partition: list[ByNode]) -> list[Moments]:
            return of_sums([(each.own.sum() / 2, each.own_squares / 2) for each in by_partition])

        def of_hops(by_partition: list[Hops]) -> list[Moments]:
            return [Histogram.of_hops(store, each.counts[1]).moments for each in by_partition]

        # Where far pairs are 0, the node sums hold all that the moments need.
        if blocks.far.constant and blocks.far.offset == blocks.origin == 0:
            yield Route(Reads.NOTHING, 0, of_nodes, (ScannedNodeSums(group),))
        if (b := blocks.field.plain_overlap) is not None:

            def of_overlaps() -> list[Moments]:
                return of_sums(store.workers.share(sums_inside, group.partitions, b, description="TO"))

            yield Route(Reads.INSIDE, inside_cost(store, group, spared=True) / 3, of_overlaps)
        yield Route(Reads.NOTHING, 0, lambda sums: of_sums(sums[1:]), (CycleSums(group),))
        yield Route(Reads.NOTHING, 0, of_hops, (HopSums(group),))


class _NearSums(ByPartition):
    def routes(self, store: Store) -> Iterator[Route]:
        group = self.group
        yield Route(Reads.HALF, 0.08 * len(group), reducer=lambda blocks: PairSums(blocks, group.labels))
        if store.blocks.field.has_inside:
            yield Route(Reads.INSIDE, inside_cost(store, group), partial(_inside, store, group))


def _inside(store: Store, group: Group) -> Floats:
    sums = []
    for partition in group.partitions:
        blocks = store.blocks.of(store.blocks.field.inside(partition.labels))
        labels = np.repeat(np.arange(partition.k, dtype=np.int32), partition.sizes)
        sums += scan(blocks, [PairSums(blocks, labels[None])], store.workers)
    return np.concatenate(sums, axis=1)
