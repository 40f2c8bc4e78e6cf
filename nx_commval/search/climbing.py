"""Looks for the best partition by a criterion: from several starts, by iterations of Leiden."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from nx_commval.criteria.labels import Criterion
from nx_commval.errors import UndefinedScoreError
from nx_commval.graph import PreparedGraph
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import ROUNDING
from nx_commval.runtime.parallel import Workers
from nx_commval.scoring.call import Call
from nx_commval.scoring.evaluation import score_all
from nx_commval.search.leiden import OVERHEAD, leiden
from nx_commval.search.objectives import OBJECTIVES, Objective, by_resolution

#: A search reads about this many ties, or else makes the fewest iterations that its criterion needs.
_BUDGET = 2_500_000
_MOST_STARTS, _STEPS = 40, 6
#: The resolutions at which modularity finds starts for other criteria.
_RUNGS = tuple(2.0**power for power in (-20, -4, -2, -1, 0, 1, 2, 4, 6, 9))
_FEW_RUNGS = (0.5, 1.0, 2.0, 4.0)
#: On fewer ties than this the interpreter's lock is held for most of a run, and threads gain nothing.
_TIES_WORTH_THREADS = 50_000


class Found(NamedTuple):
    """A partition with its score, signed so that higher is better; -inf where that is undefined."""

    merit: float
    partition: Partition


class Start(NamedTuple):
    """Where a climb begins. With no partition, that is all singletons."""

    guide: Found | None
    partition: Partition | None
    tilt: float = 0.0


def workers_for(call: Call) -> Workers:
    """Return the workers for many runs on a graph."""
    workers, is_small = call.workers, call.graph.adjacency.nnz < _TIES_WORTH_THREADS
    return Workers(1, workers.progress) if is_small and not (workers.n_jobs or workers.client) else workers


def iterations_for(graph: PreparedGraph) -> int:
    """Return the iterations of one plain run. Past a size, the first leaves little to gain."""
    return 2 if 2 * graph.edge_count < _BUDGET // 2 else 1


def best_of(found: Iterable[Found]) -> Found:
    """Return the first of those that are best, within rounding."""
    best, *others = found
    for each in others:
        best = each if _beats(each, best) else best
    return best


def _beats(one: Found, other: Found) -> bool:
    return one.merit > other.merit and one.merit - other.merit > ROUNDING * abs(one.merit)


@dataclass(frozen=True)
class Search:
    """A criterion on a ranked graph. One that cannot be optimised has no objective."""

    call: Call
    criterion: Criterion
    objective: Objective | None

    @classmethod
    def of(cls, call: Call, criterion: Criterion) -> Search:
        """Set a criterion up. Whatever runs inside its tasks uses one thread."""
        make, criterion = OBJECTIVES.get(criterion.entry.function), criterion.on(call.graph)
        alone = replace(call, workers=Workers(1, False))
        return cls(alone, criterion, make and make(alone, criterion, **criterion.parameters))

    def judged(self, partitions: Sequence[Partition]) -> list[Found]:
        """Score partitions."""
        values = score_all(self.call, partitions, [self.criterion]).values[:, 0]
        merits = np.nan_to_num(
            values * (1 if self.criterion.higher_is_better else -1), False, -np.inf, np.inf, -np.inf
        )
        return list(map(Found, merits.tolist(), partitions, strict=True))

    def ladder(self, resolutions: Iterable[float], rng: np.random.Generator, workers: Workers) -> list[Found]:
        """Return modularity's partitions at these resolutions, scored by the criterion."""
        problems = list(map(by_resolution(self.call.graph), resolutions))
        tasks = list(zip((each.objective for each in problems), rng.spawn(len(problems)), strict=True))
        return self.judged(list(workers.map(_rung, tasks, problems[0], description="resolutions")))

    def climb(self, steps: int, task: tuple[Start, np.random.Generator]) -> Found:
        """Iterate from a start: first on the tangent at its guide, and then at whatever is found."""
        assert self.objective is not None
        (guide, start, tilt), rng = task
        problem = self.objective.near(guide and guide.partition, tilt)
        first = leiden(problem, rng, start)
        if first.k == first.n and not self.objective.is_linear:
            # The tangent leant too far. The finest partition that it passed joins the strongest tie.
            first = Partition.from_codes(problem.network.strongest_pair())
        (best,) = self.judged([first])
        if guide is not None and start is guide.partition:
            best = best_of([guide, best])
        failures = 0
        for _ in range(steps - 1):
            if failures == 2 or best.merit == -np.inf:
                break
            (found,) = self.judged([leiden(self.objective.near(best.partition, 0), rng, best.partition)])
            best, failures = (found, 0) if _beats(found, best) else (best, failures + 1)
        return best

    def thorough(
        self, rng: np.random.Generator, workers: Workers, start: Partition | None = None
    ) -> Partition:
        """Return the best partition that the budget allows, or the best that ``start`` leads to."""
        assert self.objective is not None
        graph, objective = self.call.graph, self.objective
        budget = max(_BUDGET // (2 * graph.edge_count + OVERHEAD), 1)
        if start is None and objective.is_linear and budget < _STEPS:
            return leiden(objective.near(None, 0), rng, iterations=budget)
        count = int(np.clip(budget // _STEPS, 1 if objective.is_linear else 2, _MOST_STARTS))

        def climbs(starts: Sequence[Start], steps: int = _STEPS) -> list[Found]:
            tasks = list(zip(starts, rng.spawn(len(starts)), strict=True))
            return list(workers.map(self.climb, tasks, steps, description="optimize"))

        if start is not None:
            (given,) = self.judged([start])
            guide = given if given.merit > -np.inf else self._defined(self.ladder(_RUNGS, rng, workers))[0]
            found = climbs([Start(guide, start)] * count, min(max(budget, 2), _STEPS))
        elif objective.is_linear:
            found = climbs([Start(None, each) for each in self._fresh(count, rng)])
        else:
            rungs = self._defined(self.ladder(_RUNGS, rng, workers) + self.judged(self._fresh(4, rng)[1::2]))
            found = climbs([Start(each, each.partition) for each in rungs[: max(count // 2, 3)]])
            # Another scale may be better than any near the rungs, so tilt the tangent both ways.
            for most in (4, 1)[: 1 + (count > _MOST_STARTS // 2)]:
                tilts = np.linspace(-most, most, count) * (count / _MOST_STARTS)
                found += climbs(list(map(Start, repeat(best_of(found)), self._fresh(count, rng), tilts)))
        best = best_of(found)
        return (
            climbs([Start(best, best.partition)], budget // 2)[0].partition
            if budget >= _STEPS
            else best.partition
        )

    def quick(self, rng: np.random.Generator) -> Found:
        """Return what one run finds, for tests that need hundreds."""
        objective = self.objective
        if objective is not None and objective.is_linear:
            found = leiden(objective.near(None, 0), rng, iterations=iterations_for(self.call.graph))
            return self.judged([found])[0]
        # The best of several scales would only show which way a criterion leans, if it has no objective.
        best = best_of(self.ladder(_FEW_RUNGS if objective else [1.0], rng, self.call.workers))
        if objective is None or best.merit == -np.inf:
            return best
        return self.climb(3, (Start(best, best.partition), rng))

    def _fresh(self, count: int, rng: np.random.Generator) -> list[Any]:
        """Return singletons (None) and, since those always lead much the same way, random partitions."""
        n = len(self.call.graph)
        ks = np.ceil(2 * (n / 2) ** rng.random(count))
        return [
            Partition.from_codes(rng.integers(k, size=n)) if place % 2 else None for place, k in enumerate(ks)
        ]

    def _defined(self, found: list[Found]) -> list[Found]:
        """Return those with distinct scores, the best first."""
        distinct = {each.merit: each for each in found if each.merit > -np.inf}
        if not distinct:
            self.call.score(self.criterion, found[-1].partition)  # This raises the reason.
            raise UndefinedScoreError(f"{self.criterion.label} has no finite value on this graph")
        return [distinct[merit] for merit in sorted(distinct, reverse=True)]


def _rung(problem: Any, task: tuple[Any, np.random.Generator]) -> Partition:
    objective, rng = task
    return leiden(problem._replace(objective=objective), rng)
