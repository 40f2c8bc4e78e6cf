"""A proximity on one graph, as criteria and centroids see it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from nx_commval import registry
from nx_commval.engine.moments import Moments
from nx_commval.engine.plan import ByPartition, Statistic
from nx_commval.engine.rows import DenseRows, NearRows, RowPowers
from nx_commval.engine.stack import Group
from nx_commval.engine.statistics.ceiling import Ceiling
from nx_commval.engine.statistics.centroids import Center, Centroids
from nx_commval.engine.statistics.extreme_means import ExtremeMeans
from nx_commval.engine.statistics.extremes import Extremes
from nx_commval.engine.statistics.farthest_centroids import FarthestCentroids
from nx_commval.engine.statistics.linkages import Linkages
from nx_commval.engine.statistics.node_sums import CommunitySums, NodeSums
from nx_commval.engine.statistics.overall import OverallMoments
from nx_commval.engine.statistics.own_sums import OwnSums
from nx_commval.engine.statistics.scatter import Scatter
from nx_commval.engine.statistics.to_centroids import ToCentroids
from nx_commval.engine.statistics.together import Together
from nx_commval.engine.statistics.total import Total, varies
from nx_commval.engine.statistics.worst_overlaps import WorstOverlaps
from nx_commval.engine.store import Store
from nx_commval.errors import InputError, PluginError, TooLargeError, UndefinedScoreError, check_choice
from nx_commval.graph import PreparedGraph
from nx_commval.partition import Aligned, Partition
from nx_commval.proximity.far import Far
from nx_commval.runtime.arrays import Bools, Floats, Ints, difference
from nx_commval.runtime.parallel import Workers

Form = Literal["distance", "similarity"]
#: A statistic, or the name of a method of `Proximity`.
Need = type[Statistic] | str

_READ_BY: dict[str, Sequence[type[Statistic]]] = {}


class SumsByNode(NamedTuple):
    """For each node."""

    #: The sum of its proximities to the other members of its community.
    own: Floats
    #: Its mean proximity to the nearest other community, and which that is.
    nearest: Floats
    nearest_community: Ints
    #: Its proximity to itself.
    diagonal: Floats


class ExtremePairs(NamedTuple):
    """The proximities of the closest pair in different communities and the farthest pair in one."""

    closest_apart: float
    farthest_together: float


class ClosestCommunities(NamedTuple):
    """The proximity of the closest two communities: by their mean pair, and by their farthest pair."""

    average: float
    complete: float


class CentroidDistances(NamedTuple):
    """Each node's distance (or similarity) to its own centroid, and to the nearest other one."""

    own: Floats
    nearest: Floats


def _reads[F](*statistics: type[Statistic]) -> Callable[[F], F]:
    """Note what a method asks for, so that a plugin's ``needs`` can name the method."""

    def note(method: Any) -> Any:
        _READ_BY[method.__name__] = statistics
        return method

    return note


def _statistics(needs: Iterable[Need]) -> list[type[Statistic]]:
    found: list[type[Statistic]] = []
    for need in needs:
        if isinstance(need, str) and not hasattr(Proximity, need):
            raise PluginError(f"a criterion needs {need!r}, which is no method of Proximity")
        found += _READ_BY.get(need, ()) if isinstance(need, str) else [need]
    return list(dict.fromkeys(found))


class Proximity:
    """The third argument of criteria and centroids: rows of a proximity, and exact statistics of it.

    Statistics with no ``form`` are in the proximity's own units; `in_form` makes distances of them.
    Asking for one computes it, in one pass, for every partition of the current call. Treat the arrays as
    read-only.

    Attributes
    ----------
    name : str
    kind : {"similarity", "distance"}
    """

    def __init__(self, store: Store) -> None:
        self._store, self.name, self.kind = store, store.entry.name, store.entry.kind
        self.supports = store.entry.supports

    @classmethod
    def of(
        cls,
        graph: PreparedGraph,
        entry: registry.ProximityEntry,
        centroid: registry.CentroidEntry,
        workers: Workers,
        partitions: Sequence[Aligned] = (),
        needs: Iterable[Need] = (),
        sampled: int | None = None,
    ) -> Proximity:
        """Return the proximity for one call, whose passes serve these partitions and needs."""
        rule = partial(_find_centroids, centroid), _statistics(centroid.needs)
        return cls(Store(graph, entry, workers, partitions, _statistics(needs), *rule, sampled))

    def statistic(self, kind: type[ByPartition], partition: Partition) -> Any:
        """Return any statistic of the engine, in closeness: a distance has its sign turned."""
        return self._store.of(partition, kind)

    def rows(self, rows: Any) -> Floats:
        """Return whole rows, as a dense array."""
        store, rows = self._store, self._numbered(rows)
        if not rows.size:
            return np.empty((0, len(store.graph)))
        return self._signed(store.reduce(DenseRows(store.blocks), rows))

    def near_field(self, most_pairs: int) -> tuple[csr_array, Far]:
        """Return the near pairs and the far field, in closeness. That is constant or of rank one."""
        store, n = self._store, len(self._store.graph)
        blocks, all_near = store.blocks, len(store.blocks.far.table) > 1
        pairs = n * n if all_near else np.minimum(blocks.field.work, n).sum()
        if pairs > most_pairs:
            raise TooLargeError(
                f"{self.name} would hold up to {pairs:.2g} pairs in memory ({4e-8 * pairs:,.0f} GB), "
                f'and the limit is {most_pairs:.0e}; use a proximity of shorter reach, such as "A"'
            )
        if not all_near:
            return store.reduce(NearRows(), np.arange(n)), blocks.far
        dense = store.reduce(DenseRows(blocks), np.arange(n))
        np.fill_diagonal(dense, 0)
        return csr_array(dense), Far.flat(n)

    @_reads(Total)
    def mean(self, *, diagonal: bool = False) -> float:
        """Return the mean over distinct pairs or, with ``diagonal``, over all n² entries."""
        n, (total, trace) = len(self._store.graph), self._store.get(Total())
        return self._signed(difference(2 * total, -trace) / n**2 if diagonal else 2 * total / (n * (n - 1)))

    @_reads(OverallMoments)
    def overall(self) -> Moments:
        """Return the number, mean and variance of all pairs."""
        pairs, mean, variance = self._store.get(OverallMoments())
        return Moments(pairs, self._signed(mean), variance)

    @_reads(Together)
    def together(self, partition: Aligned) -> Moments:
        """Return the number, mean and variance of the pairs that share a community, also of a cover."""
        pairs, mean, variance = self._store.of(partition, Together)
        return Moments(pairs, self._signed(mean), variance)

    @_reads(Together, ExtremeMeans)
    def extreme_means(self, partition: Aligned) -> tuple[float, float]:
        """Return the means of the smallest and of the largest pairs, as many as share a community."""
        means = self._store.of(partition, ExtremeMeans)
        self.check_varies(partition)
        lowest, highest = sorted(map(self._signed, means))
        return lowest, highest

    @_reads(NodeSums, Ceiling)
    def node_sums(self, partition: Partition, rows: Ints | None = None) -> SumsByNode:
        """Return each node's proximity to its own community and to the nearest other; or just some rows'."""
        store = self._store
        if rows is None:
            sums = store.of(partition, NodeSums)
        else:
            store.check_defined(partition)
            (sums,) = store.reduce(CommunitySums(Group([partition], store.blocks.far)), self._numbered(rows))
        own, nearest, diagonal = map(self._signed, (sums.own, sums.nearest, sums.diagonal))
        return SumsByNode(own, nearest, sums.nearest_community, diagonal)

    def row_powers(self, partition: Partition, rows: Ints) -> Floats:
        """Return five figures for some rows, of the proximity less one constant.

        They are its sum and its sum of squares over the node's fellow members, the same over all other
        nodes, and its value for the node itself.
        """
        self._store.check_defined(partition)
        powers = self._store.reduce(RowPowers(self._store.blocks, partition.labels), self._numbered(rows))
        powers[::2] *= self._store.sign
        return powers

    @_reads(OwnSums)
    def own_sums(self, partition: Partition) -> Floats:
        """Return `node_sums(partition).own`, which may cost less, for any number of communities."""
        return self._signed(self._store.of(partition, OwnSums, checked=False))

    @_reads(Extremes, Ceiling)
    def extremes(self, partition: Partition) -> ExtremePairs:
        """Return the closest pair that is apart and the farthest pair that is together."""
        return ExtremePairs(*map(self._signed, self._store.of(partition, Extremes)))

    @_reads(Linkages, Ceiling)
    def linkages(self, partition: Partition) -> ClosestCommunities:
        """Return the average and the complete linkage of the closest two communities."""
        return ClosestCommunities(*map(self._signed, self._store.of(partition, Linkages)))

    @_reads(Centroids)
    def centroids(self, partition: Partition) -> Ints:
        """Return the row of each community's centroid."""
        return self._store.of(partition, Centroids, checked=False)

    def is_centroid(self, partition: Partition) -> Bools:
        """Return, for each node, whether it is a centroid."""
        marks = np.zeros(partition.n, bool)
        marks[self.centroids(partition)] = True
        return marks

    @_reads(Center)
    def center(self) -> int:
        """Return the row of the whole graph's centroid."""
        return self._store.get(Center())

    @_reads(Center)
    def to_center(self, form: Form = "distance") -> Floats:
        """Return each node's distance (or similarity) to the whole graph's centroid."""

        def compute() -> Floats:
            row = self.in_form(self.rows(self.center())[0], form)
            if form == "distance":
                row[self.center()] = 0.0
            return row

        return self.remember((Center, form), compute)

    @_reads(ToCentroids, Ceiling)
    def to_centroids(self, partition: Partition, form: Form = "distance") -> CentroidDistances:
        """Return each node's distance (or similarity) to its own centroid and to the nearest other."""
        spread = self._store.of(partition, Scatter, self._is_distance(form))
        return CentroidDistances(spread.own, spread.nearest)

    @_reads(FarthestCentroids, Ceiling)
    def farthest_centroids(self, partition: Partition) -> float:
        """Return the proximity of the two centroids that are farthest apart."""
        return self._signed(self._store.of(partition, FarthestCentroids))

    @_reads(ToCentroids, Ceiling)
    def scatter(self, partition: Partition, form: Form = "distance") -> Floats:
        """Return, for each community, the mean distance (or similarity) of its members to its centroid."""
        return self._store.of(partition, Scatter, self._is_distance(form)).mean

    @_reads(ToCentroids, Ceiling)
    def worst_overlaps(self, partition: Partition, form: Form = "distance") -> Floats:
        """Return, for each community, the worst sum of its and another's scatter over their separation."""
        return self._store.of(partition, WorstOverlaps, self._is_distance(form))

    @cached_property
    def ceiling(self) -> float:
        """What a similarity is subtracted from to make a distance; 0 for a distance."""
        return self._store.get(Ceiling())

    @_reads(Ceiling)
    def in_form(self, proximities: Any, form: Form = "distance") -> Any:
        """Return proximities of distinct nodes, or means of them, as distances or as similarities."""
        is_converted = self._is_distance(form) and self.kind == "similarity"
        return difference(self.ceiling, proximities) if is_converted else proximities

    @_reads(Together, Total)
    def check_varies(self, partition: Aligned) -> None:
        """Raise `UndefinedScoreError` if all pairs are equally close, within rounding."""
        if not varies(self._store, self._store.of(partition, Together)):
            raise UndefinedScoreError(f"all pairs of nodes are equally close by {self.name}")

    def remember(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        """Return ``compute()``, keeping it for the other criteria of the current call."""
        return self._store.remember(key, compute)

    def _is_distance(self, form: Form) -> bool:
        if form != "distance":
            check_choice("form", form, ("distance", "similarity"))
            if self.kind == "distance":
                raise InputError(f"{self.name} is a distance, and has no similarity form")
        return form == "distance"

    def _numbered(self, rows: Any) -> Ints:
        """Return any index of rows as row numbers that kernels can trust."""
        return np.atleast_1d(np.arange(len(self._store.graph))[rows])

    def _signed(self, closeness: Any) -> Any:
        return closeness if self._store.sign > 0 else 0.0 - closeness


def _find_centroids(rule: registry.CentroidEntry, store: Store, partition: Partition) -> Ints:
    graph, proximity = store.graph.simple, Proximity(store)
    if rule.per_partition:
        found = rule.function(graph, partition, proximity)
    else:
        found = [rule.function(graph, members, proximity) for members in partition.members()]
    try:
        rows = np.asarray(found)
        valid = rows.dtype.kind in "iu" and rows.shape == (partition.k,) and rows.min() >= 0
        if valid and (partition.labels[rows] == np.arange(partition.k)).all():
            return rows.astype(np.int64, copy=False)
    except IndexError, ValueError:
        pass
    raise PluginError(
        f"the centroid {rule.name!r} must return the row number of one member of each community"
    )
