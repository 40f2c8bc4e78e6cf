"""A proximity on one graph for the length of one call: runs the passes of a plan, and keeps their results."""

from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from nx_commval.engine.plan import ByPartition, Pass, Reads, Statistic, plan
from nx_commval.engine.scan import Blocks, Reducer, scan
from nx_commval.engine.stack import CoverGroup, Group
from nx_commval.engine.stored import StoredBlocks
from nx_commval.errors import PluginError, UndefinedScoreError
from nx_commval.graph import PreparedGraph
from nx_commval.partition import Aligned, Partition, Shares
from nx_commval.partition.shared_pairs import PairWeights, weigh_pairs_together
from nx_commval.partition.shares import is_cover
from nx_commval.proximity.field import FieldProximity
from nx_commval.proximity.plugin import field_of
from nx_commval.registry import ProximityEntry
from nx_commval.runtime.arrays import Ints
from nx_commval.runtime.parallel import Workers

#: The near field is kept in memory up to this many pairs if it is read again and again...
MOST_STORED_PAIRS = 1 << 22
#: ...and up to this many in any case, since anything cleverer would cost more.
FEW_PAIRS = 1 << 15
#: Each block reads every partition's labels anew, so more labels than this call for larger blocks.
_LABELS_IN_CACHE = 1 << 18


class Store:
    """Does nothing until it is asked, since many criteria never read their proximity.

    ``needs`` are planned along with the first statistic that is asked for, and ``centroid_needs`` are those
    of ``find_centroids``. ``sampled`` is the number of rows of an estimate.
    """

    def __init__(
        self,
        graph: PreparedGraph,
        entry: ProximityEntry,
        workers: Workers,
        partitions: Sequence[Aligned],
        needs: Collection[type[Statistic]],
        find_centroids: Callable[[Store, Partition], Ints],
        centroid_needs: Collection[type[Statistic]],
        sampled: int | None,
    ) -> None:
        self.graph, self.entry, self.workers = graph, entry, workers
        self.find_centroids, self.centroid_needs = find_centroids, centroid_needs
        self.sign = 1.0 if entry.kind == "similarity" else -1.0
        self._partitions, self._needs, self._sampled = partitions, needs, sampled
        self._results: dict[Any, Any] = {}

    @cached_property
    def _lasting(self) -> dict[Hashable, Any]:
        """What stays with the graph. A plugin may have changed by the next call, so it keeps nothing."""
        is_built_in = isinstance(self.entry.function, FieldProximity)
        return self.graph.simple.remember(self.entry, dict) if is_built_in else {}

    @cached_property
    def blocks(self) -> Blocks:
        """The proximity's blocks."""
        field = self._lasting.get("field")
        if field is None:
            self.graph.check_supported(self.entry.name, self.entry.supports)
            field = field_of(self.entry, self.graph.simple).completed(self.workers, self._sampled)
        if self._sampled is None:
            self._lasting["field"] = field
        return Blocks(field, self.sign, self.entry.name)

    @cached_property
    def group(self) -> Group:
        """The call's partitions on which criteria have a value. A soft one goes by its largest shares."""
        hard = [
            each.hardened if isinstance(each, Shares) else each
            for each in self._partitions
            if not is_cover(each)
        ]
        return Group([each for each in hard if not self._why_undefined(each)], self.blocks.far)

    @cached_property
    def covers(self) -> CoverGroup:
        """The call's covers on which criteria have a value."""
        covers = [each for each in self._partitions if is_cover(each) and not self._why_undefined(each)]
        return CoverGroup(covers, self.blocks.far)

    @cached_property
    def whole(self) -> Partition:
        """The partition with one community."""
        return Partition.from_codes(np.zeros(len(self.graph), np.int32))

    def group_of(self, partition: Any) -> Group:
        """Return the partitions, or the covers, that share passes with this one."""
        group = self.covers if is_cover(partition) else self.group
        if partition in group.partitions:
            return group
        return self.remember((Group, partition), lambda: type(group)([partition], self.blocks.far))

    def pairs_together(self, partition: Aligned) -> int:
        """Return the number of pairs that share a community."""
        if isinstance(partition, Partition):
            return partition.pairs_together
        ones = PairWeights.of(np.ones(partition.n))
        return self.remember(
            partition, lambda: round(weigh_pairs_together(partition.matrix, ones, self.workers))
        )

    def check_defined(self, partition: Aligned) -> None:
        """Raise `UndefinedScoreError` if no proximity criterion has a value on this partition."""
        if reason := self._why_undefined(partition):
            raise UndefinedScoreError(reason)

    def _why_undefined(self, partition: Aligned) -> str | None:
        if not self.graph.simple.adjacency.nnz:
            return "the graph has no edge between two nodes"
        if isinstance(partition, Shares):
            if self.pairs_together(partition) in (0, self.whole.pairs_together):
                return "it needs a pair of nodes that share a community, and a pair that does not"
        elif not 2 <= partition.k < partition.n:
            return f"it needs 2 to n-1 communities, and there are {partition.k:,} on {partition.n:,} nodes"
        return None

    def remember(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        """Return ``compute()``, keeping it for the rest of the call."""
        if key not in self._results:
            self._results[key] = compute()
        return self._results[key]

    def __contains__(self, statistic: object) -> bool:
        return statistic in self._results or statistic in self._lasting

    def get(self, statistic: Statistic) -> Any:
        """Return a statistic, in closeness."""
        if statistic not in self:
            for each in self.plan(statistic):
                # A plugin's centroid may have asked for it meanwhile.
                if not all(map(self.__contains__, each.routes)):
                    self._run(each)
        return (self._lasting if statistic.lasting else self._results)[statistic]

    def of(self, partition: Aligned, kind: type[ByPartition], *settings: Any, checked: bool = True) -> Any:
        """Return one partition's share of a statistic, computing it for all of its group."""
        key = partition, kind, settings
        if key not in self._results:
            if isinstance(partition, Shares) and not (is_cover(partition) and kind.takes_covers):
                raise PluginError(
                    f"the statistic {kind.__name__} needs a partition, such as the shares' .hardened"
                )
            if checked:
                self.check_defined(partition)
            group = self.group_of(partition)
            for each, result in zip(group.partitions, self.get(kind.on(group, *settings)), strict=True):
                self._results[each, kind, settings] = result
        return self._results[key]

    def plan(self, statistic: Statistic) -> list[Pass]:
        """Return the passes to a statistic and to the call's needs. A small near field goes into memory."""
        needs, self._needs = self._needs, ()
        wanted = [need.on(self.group) for need in needs if self.group]
        wanted += [*(need.on(self.covers) for need in needs if self.covers and need.takes_covers), statistic]

        def planned() -> list[Pass]:
            return plan(wanted, cache(lambda each: list(each.routes(self))), self)

        if self._sampled is None and self.workers.client is None and type(self.blocks) is Blocks:
            pairs = np.minimum(self.blocks.field.work, len(self.graph)).sum()
            if pairs <= FEW_PAIRS or (
                pairs <= MOST_STORED_PAIRS and sum(each.reading for each in planned()) > 1
            ):
                self.blocks = StoredBlocks(self.blocks, self.workers)
        return planned()

    def reduce(self, reducer: Reducer, rows: Ints) -> Any:
        """Return one reducer's result over some rows."""
        return scan(self.blocks, [reducer], self.workers, rows)[0]

    def _run(self, planned: Pass) -> None:
        if makers := [route.reducer for route in planned.routes.values() if route.reducer]:
            blocks = self.blocks.of(self.blocks.field.half()) if planned.reads is Reads.HALF else self.blocks
            many = len(self.group) > 1 and len(self.group) * len(blocks) > _LABELS_IN_CACHE
            reducers, order = [make(blocks) for make in makers], (self.group or self.covers).row_order
            results = scan(blocks, reducers, self.workers, order, reorder=True, block_factor=8 if many else 1)
        else:
            results = [
                each.compute(*map(self.get, each.after)) for each in planned.routes.values() if each.compute
            ]
        for statistic, result in zip(planned.routes, results, strict=True):
            (self._lasting if statistic.lasting else self._results)[statistic] = result
