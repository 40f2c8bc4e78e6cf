"""Statistics that only one proximity has, and that give others without a pass over the pairs."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from nx_commval.engine.moments import Moments
from nx_commval.engine.plan import ByPartition, Reads, Route, Statistic
from nx_commval.engine.store import Store
from nx_commval.proximity.hops import Hops, count_hops, words_for
from nx_commval.proximity.overlap_cycles import cycle_steps, overlap_sums
from nx_commval.proximity.searches import WORD
from nx_commval.runtime.arrays import Floats, Ints


class CycleSums(ByPartition):
    """The sums of unweighted TO and its square: a row for all pairs, and then one for each partition."""

    def routes(self, store: Store) -> Iterator[Route]:
        field, group = store.blocks.field, self.group
        if (b := field.plain_overlap) is not None:
            labels = group.labels if group else np.empty((0, len(store.graph)), np.int32)
            walk = 0.3 * store.remember(cycle_steps, partial(cycle_steps, b)) + 2 * b.matrix.nnz
            cost = (3 * b.matrix.nnz + walk * (1 + len(group))) / field.work.sum()
            yield Route(Reads.NOTHING, cost, partial(overlap_sums, b, labels, store.workers))


class HopSums(ByPartition):
    """The `Hops` of each partition."""

    def routes(self, store: Store) -> Iterator[Route]:
        if (steps := store.blocks.field.equal_steps) is not None and self.group:
            words = sum(words_for(each).sum() for each in self.group.partitions)

            def count() -> list[Hops]:
                return [
                    count_hops(steps.edges, each, steps.unreachable, store.workers)
                    for each in self.group.partitions
                ]

            yield Route(Reads.NOTHING, 0.08 * words * WORD / len(store.graph), count)


class Histogram(NamedTuple):
    """The values that some pairs take, from the least close, and how many take each."""

    values: Floats
    counts: Ints

    @classmethod
    def of_hops(cls, store: Store, ordered_pairs: Ints) -> Histogram:
        """Return it for one row of `Hops.counts`."""
        assert store.blocks.field.equal_steps is not None
        hops = np.flatnonzero(ordered_pairs)[::-1]
        return cls(-store.blocks.field.equal_steps.length * hops.astype(np.float64), ordered_pairs[hops] // 2)

    @property
    def moments(self) -> Moments:
        """The number, mean and variance of the pairs."""
        pairs = int(self.counts.sum())
        mean = float(self.values @ (self.counts / pairs))
        return Moments(pairs, mean, float((self.values - mean) ** 2 @ (self.counts / pairs)))

    def extreme_means(self, pairs: int) -> tuple[float, float]:
        """Return the means of so many of the least close pairs, and of the closest."""

        def of_first(values: Floats, counts: Ints) -> float:
            return float(values @ np.diff(np.minimum(np.cumsum(counts), pairs), prepend=0)) / pairs

        return of_first(self.values, self.counts), of_first(self.values[::-1], self.counts[::-1])


class AllValues(Statistic):
    """The `Histogram` of all pairs."""

    lasting = True

    def routes(self, store: Store) -> Iterator[Route]:
        after = (HopSums(store.group),)
        yield Route(Reads.NOTHING, 0, lambda hops: Histogram.of_hops(store, hops[0].counts[0]), after)
