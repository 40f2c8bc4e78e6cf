"""Hands the lasting ids on from the communities of one snapshot to those of the next."""

from typing import NamedTuple

import numpy as np

from nx_commval.agreement import Contingency
from nx_commval.agreement.counting import count_table, sort_by_community
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import Bools, Floats, Ints
from nx_commval.runtime.jit import kernel
from nx_commval.tracking.links import Links, absent, find_links, overlaps, shared_table
from nx_commval.tracking.snapshots import NOBODY, Snapshot

#: Above this Jaccard index a community has hardly changed.
UNCHANGED = 2 / 3
#: The members of former communities that are remembered, or twice the nodes if that is more.
REMEMBERED = 1 << 17


class Step(NamedTuple):
    """One snapshot's communities, and what leads to them."""

    ids: Ints
    sizes: Ints
    #: From the last snapshot, by id.
    links: Links
    #: For a community that has a former one's id, its Jaccard index with that one; else NaN.
    likeness: Floats
    #: Against the last snapshot, if they share a node.
    table: Contingency | None


class Memory:
    """Communities as they were before they ended or changed much, the oldest first."""

    def __init__(self, room: int) -> None:
        self.room = room
        self.ids = self.sizes = self.rows = np.empty(0, int)

    def add(self, snapshot: Snapshot, ids: Ints, wanted: Bools) -> None:
        """Remember some communities, and forget the oldest, so that each step takes linear time."""
        if not wanted.any():
            return
        partition = snapshot.partition
        rows = sort_by_community(
            partition, np.arange(partition.n) if snapshot.rows is None else snapshot.rows
        )
        rows = np.append(self.rows, rows[np.repeat(wanted, partition.sizes)])
        sizes = np.append(self.sizes, partition.sizes[wanted])
        kept = np.cumsum(sizes) - sizes >= len(rows) - self.room
        self.ids, self.sizes = np.append(self.ids, ids[wanted])[kept], sizes[kept]
        self.rows = rows[-self.sizes.sum() :]

    def recognise(self, labels: Ints, sizes: Ints, wanted: Bools, threshold: float) -> Links:
        """Link former communities, by id, to the wanted ones that they are like."""
        if not wanted.any():
            return Links()
        now = labels.take(self.rows)
        counted = np.append(wanted, False).take(now)
        if not counted.any():
            return Links()
        former = np.repeat(np.arange(len(self.ids), dtype=np.int32), self.sizes)
        table = count_table(Partition.from_codes(former[counted]), Partition.from_codes(now[counted]))
        large = np.flatnonzero(table.cells > np.repeat(threshold * table.row_sums, np.diff(table.starts)))
        pairs = overlaps(table, self.sizes, sizes, large)
        pairs = pairs.where(pairs.jaccard > threshold)
        return pairs._replace(earlier=self.ids[pairs.earlier])


class Lineage:
    """Takes the snapshots of ``node_count`` nodes one by one."""

    def __init__(self, node_count: int, threshold: float) -> None:
        self.node_count, self.threshold = node_count, threshold
        self.last, self.ids, self.issued = NOBODY, np.empty(0, int), 0
        self.memory = Memory(max(REMEMBERED, 2 * node_count))

    def advance(self, snapshot: Snapshot) -> Step:
        """Give the communities of the next snapshot their ids."""
        labels, sizes = snapshot.spread(self.node_count), snapshot.partition.sizes
        table = shared_table(self.last, snapshot, labels)
        links, alike = Links(), np.empty(0, bool)
        if table:
            links, alike = find_links(table, self.last.partition.sizes, sizes, self.threshold)
        close = links.where(links.jaccard > UNCHANGED)
        former = self.memory.recognise(
            labels, sizes, absent(np.arange(len(sizes)), close.later), self.threshold
        )
        former = former.where(absent(former.earlier, self.ids))
        links = links._replace(earlier=self.ids[links.earlier])
        ids, likeness = self._hand_on(links.where(alike), former, sizes)

        # A lone link that passes no id on joins two different communities.
        links = links.where(links.splits | links.merges | (links.earlier == ids[links.later]))
        self.memory.add(self.last, self.ids, absent(np.arange(len(self.ids)), close.earlier))
        self.last, self.ids = snapshot, ids
        return Step(ids, sizes, links._replace(later=ids[links.later]), likeness, table)

    def _hand_on(self, links: Links, former: Links, sizes: Ints) -> tuple[Ints, Floats]:
        """Let the most alike pairs share an id first. The rest get new ids, from the largest."""
        claims = Links._make(map(np.append, links, former, strict=True))
        order = np.lexsort((claims.later, claims.earlier, -claims.jaccard))
        won = order[_first_come(claims.earlier[order], claims.later[order], self.issued, len(sizes))]
        ids, likeness = np.full(len(sizes), -1), np.full(len(sizes), np.nan)
        ids[claims.later[won]] = claims.earlier[won]
        regained = claims.where(won[won >= len(links.later)])
        likeness[regained.later] = regained.jaccard
        new = np.flatnonzero(ids < 0)
        ids[new[np.argsort(-sizes[new], kind="stable")]] = self.issued + np.arange(len(new))
        self.issued += len(new)
        return ids, likeness


@kernel
def _first_come(ids: Ints, labels: Ints, id_count: int, label_count: int) -> Bools:
    """Tell which pairs come before all others that have their id or their label."""
    id_taken, label_taken = np.zeros(id_count, np.bool_), np.zeros(label_count, np.bool_)
    won = np.zeros(len(ids), np.bool_)
    for pair in range(len(ids)):
        if not (id_taken[ids[pair]] or label_taken[labels[pair]]):
            won[pair] = id_taken[ids[pair]] = label_taken[labels[pair]] = True
    return won
