"""The default rule: a candidate is as good as it agrees with the strongest of our own runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from nx_commval.agreement.many import workers_for
from nx_commval.criteria.null_models import Terms, terms_of
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import ROUNDING, Floats
from nx_commval.selection.resolutions import Run, run_sweep
from nx_commval.verdicts.examination import Examiner
from nx_commval.verdicts.robustness import agreements, step_of, with_isolates_alone

#: Stability is a mean over a range of resolutions whose ends differ by this factor.
SPAN = 3.0
#: The modularity that counts half.
HALF_MODULARITY = 0.1
#: A run weighs as its strength to this power: half as much for being 1% weaker.
SHARPNESS = 64
#: Another scale has this share of the greatest strength, and an ARI below this with each stronger scale.
LEAST_SHARE, SAME_SCALE = 0.75, 0.8
#: Communities this much lighter than the heaviest do not make a partition divide the graph.
_DUST = 0.05
#: Stands for resolution 0 on the logarithmic scale. A partition that cuts no edge leads from there.
LEAST_RESOLUTION = 1e-12


class Lead(NamedTuple):
    """The resolutions at which one candidate has the greatest modularity."""

    place: int
    low: float
    high: float


def leads(coverage: Floats, modularity: Floats, whole: float) -> list[Lead]:
    """Return who leads at each resolution, from low to high.

    At resolution γ modularity is ``coverage - γ * expected``, a line, so this is the upper envelope of the
    lines. Nobody leads where one community, with ``whole * (1 - γ)``, or 0 is as good. Of equal lines the
    first leads.
    """
    heights = np.append([whole, 0.0], coverage).round(12)
    slopes = np.append([whole, 0.0], coverage - modularity).round(12)
    found, current, low = [], int(np.lexsort((slopes, -heights))[0]), 0.0
    while (flatter := np.flatnonzero(slopes < slopes[current])).size:
        crossings = (heights[current] - heights[flatter]) / (slopes[current] - slopes[flatter])
        high = max(float(crossings.min()), low)
        if current >= 2 and high > max(low, LEAST_RESOLUTION) * (1 + 1e3 * ROUNDING):
            found.append(Lead(current - 2, max(low, LEAST_RESOLUTION), high))
        current, low = int(flatter[crossings.argmin()]), high
    return found


def worth(terms: Terms) -> float:
    """Return what modularity counts for: much while it is low, and little beyond."""
    dustless = terms.volume[terms.volume >= _DUST * terms.volume.max()]
    diversity, overall = (1 - ((each / each.sum()) ** 2).sum() for each in (dustless, terms.volume))
    modularity = max(terms.modularity, 0) * max(diversity / max(overall, ROUNDING), 1e-3)
    return modularity / (modularity + HALF_MODULARITY)


@dataclass(frozen=True)
class References:
    """A sweep of the graph, and how strong each of its runs is. No candidate has a part in it."""

    examiner: Examiner
    runs: dict[Run, Partition]
    #: The runs that lead somewhere, from coarse to fine.
    keys: list[Run]
    #: For each range of resolutions, the share of it in which each of those leads.
    ranges: Floats
    #: Each one's ARI with the others, and its strength; 0 for those that fall short of another scale's.
    agreement: Floats
    strengths: Floats

    @classmethod
    def of(cls, examiner: Examiner) -> References:
        """Sweep the graph, and perturb it at the scales that may matter."""
        graph, replicas = examiner.runner.graph, examiner.replicas
        runs = run_sweep(examiner.runner, replicas.workers, replicas.seed)
        terms = [terms_of(graph, partition) for partition in runs.values()]
        lines = np.array([(each.inside.sum(), each.modularity) for each in terms])
        whole = terms_of(graph, Partition.from_codes(np.zeros(len(graph), np.int32))).inside[0]
        leaders = leads(lines[:, 0], lines[:, 1], whole)
        keys = [list(runs)[lead.place] for lead in leaders]
        partitions = [runs[key] for key in keys]
        ranges = _ranges(leaders, max(runs).resolution)
        agreement = _agreements(examiner, partitions, partitions)
        bounds = _stability(agreement, ranges) * [worth(terms[lead.place]) for lead in leaders]
        steps = [step_of(np.clip(key.resolution, *lead[1:])) for key, lead in zip(keys, leaders, strict=True)]
        strengths = np.zeros(len(keys))
        # The likeliest run sets a bar, and only those whose bound clears it are perturbed, all at once.
        for places in (np.argsort(-bounds, kind="stable")[:1], np.arange(len(keys))):
            places = places[bounds[places] > LEAST_SHARE * strengths.max(initial=0)]
            replicas.at([steps[place] + offset for place in places for offset in (-1, 0, 1)], replicas.copies)
            for place in places:
                _, robustness = replicas.best_step(partitions[place], steps[place], replicas.copies)
                strengths[place] = bounds[place] * robustness
        return cls(examiner, runs, keys, ranges, agreement, strengths)

    def judge(self, candidates: Sequence[Partition], runs: Sequence[Any] = ()) -> Judgement:
        """Return the figures of partitions on the runner's rows. ``runs`` has their keys, if ours."""
        known = {place: self.keys.index(run) for place, run in enumerate(runs) if run in self.keys}
        others = [place for place in range(len(candidates)) if place not in known]
        agreement, leaders = (
            np.empty((len(candidates), len(self.keys))),
            [self.runs[key] for key in self.keys],
        )
        agreement[list(known)] = self.agreement[list(known.values())]
        given = [with_isolates_alone(self.examiner.runner.graph, candidates[place]) for place in others]
        agreement[others] = _agreements(self.examiner, given, leaders)
        weights = (self.strengths / (self.strengths.max(initial=0) or 1)) ** SHARPNESS
        worths = np.array([worth(terms_of(self.examiner.runner.graph, each)) for each in candidates])
        merits = agreement @ weights / (weights.sum() or 1) * worths
        return Judgement(agreement, _stability(agreement, self.ranges), merits)

    def scales(self) -> list[int]:
        """Return the place in `keys` of the strongest run at each strong scale, the strongest first."""
        found: list[int] = []
        for place in np.argsort(-self.strengths, kind="stable").tolist():
            is_strong = self.strengths[place] > LEAST_SHARE * self.strengths.max()
            if is_strong and (self.agreement[place, found] < SAME_SCALE).all():
                found.append(place)
        return found


class Judgement(NamedTuple):
    """A row for each candidate."""

    #: Its ARI with each of the leading runs.
    agreement: Floats
    stability: Floats
    merit: Floats


def _agreements(examiner: Examiner, rows: Sequence[Partition], columns: Sequence[Partition]) -> Floats:
    given = examiner.replicas.workers
    workers = workers_for(len(examiner.runner.graph), given.n_jobs, given.progress)
    found = workers.map(_agreements_with, rows, columns, description="agreement")
    return np.reshape(list(found), (len(rows), len(columns)))


def _agreements_with(others: Sequence[Partition], partition: Partition) -> Floats:
    return agreements(partition, others)


def _ranges(leaders: list[Lead], greatest: float) -> Floats:
    """The last run leads only as far as the sweep went, or it would look stable for having no rival."""
    width = np.log(SPAN)
    lows = np.log([min(lead.low, greatest) for lead in leaders])
    highs = np.log([min(lead.high, greatest) for lead in leaders])
    # A mean is piecewise linear in the range's start, so it peaks where an end meets a change of leader.
    starts = np.concatenate([lows, highs - width])[:, None]
    return (np.minimum(starts + width, highs) - np.maximum(starts, lows)).clip(0) / width


def _stability(agreement: Floats, ranges: Floats) -> Floats:
    """Return the mean ARI with the leaders, over the range of resolutions that suits each row best."""
    return (agreement @ ranges.T).max(axis=1, initial=0.0).clip(max=1)
