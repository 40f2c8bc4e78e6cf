"""How much of a partition comes back when the graph is perturbed, and communities are found again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from math import log2
from typing import NamedTuple

import numpy as np

from nx_commval.agreement import adjusted_rand
from nx_commval.agreement.counting import count_table, sort_by_community, weigh_table
from nx_commval.criteria.edge_sums import volumes
from nx_commval.criteria.null_models import terms_of
from nx_commval.graph import PreparedGraph
from nx_commval.graph.matrices import with_values
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import ROUNDING, Floats, Ints, divide
from nx_commval.runtime.parallel import Workers
from nx_commval.search.objectives import by_resolution
from nx_commval.search.runs import band_of, run_band

#: Each node multiplies the weights of its edges by a Gamma variate of this shape. Like drawing the nodes
#: again, that moves a border that only a chance gap holds in place; noise on single edges would not.
SHAPE = 3.0
#: The resolution of step j is √2 to the j.
STEPS_PER_DOUBLING, _FARTHEST_STEP = 2, 64
_MAIN_NEIGHBOURS = 4
#: Runs that keep this many times as many pairs together as a partition are clearly coarser.
_CLEARLY_COARSER = 1.05
#: Small graphs get more copies at each step, up to this many ties in all.
_TIES_PER_STEP, _MOST_COPIES = 250_000, 6


def agreements(u: Partition, others: Iterable[Partition]) -> Floats:
    """Return the adjusted Rand index of one complete partition with each of the others, or 0 if less."""
    order = sort_by_community(u, np.arange(u.n, dtype=np.int32))
    return np.array([adjusted_rand(count_table(u, v, order)) for v in others]).clip(0)


class Recovery(NamedTuple):
    """What comes back of a partition."""

    #: Its scale, the runs there, and its mean adjusted Rand index with them.
    step: int
    runs: list[Partition]
    robustness: float


@dataclass(frozen=True)
class Replicas:
    """Runs on perturbed copies of a graph, made when first needed. Each depends only on the seed."""

    graph: PreparedGraph
    seed: int
    workers: Workers
    _runs: dict[tuple[int, int], Partition] = field(default_factory=dict)

    @property
    def copies(self) -> int:
        """The number of runs at each step that serve to find a scale."""
        return min(max(_TIES_PER_STEP // self.graph.adjacency.nnz, 1), _MOST_COPIES)

    def at(self, steps: Iterable[int], copies: int) -> list[Partition]:
        """Return the first runs at each of these steps."""
        wanted = list(product(steps, range(copies)))
        bands = defaultdict(list)
        for step, copy in dict.fromkeys(wanted):
            if (step, copy) not in self._runs:
                bands[step_of(band_of(self.graph, resolution_of(step))), copy].append(step)
        tasks = list(bands.items())
        found = self.workers.map(_run_perturbed, tasks, self.graph, self.seed, description="perturbed runs")
        for ((_, copy), within), runs in zip(tasks, found, strict=True):
            self._runs.update(zip(product(within, [copy]), runs, strict=True))
        return [self._runs[key] for key in wanted]

    def best_step(self, partition: Partition, step: int, copies: int) -> tuple[int, float]:
        """Climb to the step that brings most of a partition back, and return it with how much that is."""

        @cache
        def recovered(step: int) -> float:
            return float(agreements(partition, self.at([step], copies)).mean())

        # Two groups with few edges between them merge at very different steps in different copies.
        # The climb would stall there.
        last = step
        too_many = _CLEARLY_COARSER * partition.pairs_together
        while last < _FARTHEST_STEP and self._pairs_together(last, copies) > too_many:
            last += 1
        step = max(range(step, last + 1), key=recovered)
        while True:
            around = [step, step - 1, step + 1]
            self.at(around, copies)  # Together, they share the workers.
            if (best := max(around, key=recovered)) == step:
                return step, recovered(step)
            step = best

    def recovery(self, partition: Partition) -> Recovery:
        """Find a partition's scale, first roughly and then with three times the copies."""
        partition = with_isolates_alone(self.graph, partition)
        step, _ = self.best_step(partition, self._as_fine(partition), self.copies)
        step, robustness = self.best_step(partition, step, 3 * self.copies)
        return Recovery(step, self.at([step], 3 * self.copies), robustness)

    def by_community(self, partition: Partition, steps: Iterable[int]) -> Floats:
        """Return each community's mean Jaccard index with its best match in each run (Hennig 2007).

        Nodes count by their strength, and each community takes the best of the steps.
        """
        strength = volumes(self.graph.unsigned)
        strength = strength / strength.max() + ROUNDING
        best = []
        for run in self.at(steps, 3 * self.copies):
            table = weigh_table(partition, run, strength, copies=False)
            either = table.row_sums[table.rows] + table.column_sums[table.columns] - table.cells
            best.append(table.maxima(table.cells / either)[0].clip(max=1))
        return np.reshape(best, (-1, 3 * self.copies, partition.k)).mean(axis=1).max(axis=0)

    def _pairs_together(self, step: int, copies: int) -> float:
        return sum(run.pairs_together for run in self.at([step], copies)) / copies

    def _as_fine(self, partition: Partition) -> int:
        """Return the step at which the runs come to keep no more pairs together than the partition does."""

        def is_coarser(step: int) -> bool:
            return self._pairs_together(step, 1) > partition.pairs_together

        # A community has a few main neighbours, and joins one if their border beats what is expected of it.
        terms = terms_of(self.graph, partition)
        guess = float(divide(terms.cut.sum(), _MAIN_NEIGHBOURS * terms.expected.sum()))
        near = int(np.clip(step_of(guess), -_FARTHEST_STEP, _FARTHEST_STEP)) if guess > 0 else 0
        # Go out from there in growing strides, and then bisect.
        upwards = is_coarser(near)
        far = near + (2 if upwards else -2)
        while abs(far) < _FARTHEST_STEP and is_coarser(far) == upwards:
            near, far = far, far + 2 * (far - near)
        while abs(far - near) > 1:
            middle = (near + far) // 2
            near, far = (middle, far) if is_coarser(middle) == upwards else (near, middle)
        return max(near, far)


def with_isolates_alone(graph: PreparedGraph, partition: Partition) -> Partition:
    """Set apart the nodes with no neighbour, as runs do: the graph says nothing of where they belong."""
    isolates = np.flatnonzero(volumes(graph.unsigned.loopless) == 0)
    if not isolates.size:
        return partition
    labels = partition.labels.copy()
    labels[isolates] = partition.k + np.arange(len(isolates))
    return Partition.from_codes(labels)


def own_steps(graph: PreparedGraph, partition: Partition) -> Ints:
    """Return the step for each community, in whole doublings, at a third of where it would dissolve."""
    terms = terms_of(graph, partition)
    doublings = np.log2(divide(terms.inside, 3 * terms.expected).clip(ROUNDING)).round().astype(int)
    return (doublings * STEPS_PER_DOUBLING).clip(-_FARTHEST_STEP, _FARTHEST_STEP)


def step_of(resolution: float) -> int:
    """Return the step that is nearest to a resolution."""
    return round(log2(resolution) * STEPS_PER_DOUBLING)


def resolution_of(step: int) -> float:
    """Return the resolution of a step."""
    return 2 ** (step / STEPS_PER_DOUBLING)


def _run_perturbed(
    graph: PreparedGraph, seed: int, task: tuple[tuple[int, int], list[int]]
) -> list[Partition]:
    (band, copy), steps = task
    rng = np.random.default_rng([seed, abs(band), band < 0, copy])
    factors, adjacency = rng.gamma(SHAPE, 1 / SHAPE, len(graph)), graph.adjacency
    weights = np.repeat(factors, np.diff(adjacency.indptr))
    weights *= factors.take(adjacency.indices)
    weights *= adjacency.data
    perturbed = replace(graph, adjacency=with_values(adjacency, weights))
    return run_band(
        graph, by_resolution(perturbed), resolution_of(band), list(map(resolution_of, steps)), rng
    )


def by_member(partition: Partition, runs: Sequence[Partition]) -> Floats:
    """Return the mean share of its fellow members that each node stays with. A lone node must stay alone."""
    total, fellows = np.zeros(partition.n), partition.sizes[partition.labels] - 1
    for run in runs:
        # Copies, since SciPy cannot index by arrays that arrived in a cluster's read-only buffers.
        kept = count_table(partition, run).matrix[partition.labels.copy(), run.labels.copy()] - 1
        total += np.where(fellows, divide(kept, fellows), run.sizes[run.labels] == 1)
    return total / len(runs)
