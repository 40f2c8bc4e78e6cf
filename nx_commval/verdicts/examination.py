"""Reaches verdicts: better than chance or not, and with natural borders or not."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from nx_commval.criteria.code_lengths import description_length
from nx_commval.criteria.null_models import terms_of
from nx_commval.graph import PreparedGraph, prepare
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import Floats, Ints
from nx_commval.scoring.call import Call
from nx_commval.search.climbing import workers_for
from nx_commval.search.runs import Runner
from nx_commval.verdicts.baseline import Baseline
from nx_commval.verdicts.correlations import is_like_noise
from nx_commval.verdicts.robustness import STEPS_PER_DOUBLING, Recovery, Replicas, own_steps, resolution_of
from nx_commval.verdicts.valleys import Valleys, valleys

Verdict = Literal["none", "weak", "solid"]

#: The least robustness of a solid partition, and of a solid community.
ROBUST_WHOLE, ROBUST_COMMUNITY = 0.8, 0.85
#: The greatest p-value of a community that is better than chance, and of a partition. The second is low
#: because every graph that is ever examined runs that risk.
LEVEL_OF_COMMUNITY, LEVEL_OF_WHOLE = 0.05, 0.001
#: One community makes a partition better than chance with this p-value if it is solid, and if it is not.
_LEVEL_OF_SOLID, _LEVEL_OF_ANY = 0.01, 1e-6
#: A description that is shorter by this many nats, and this many for each edge, leaves no doubt.
_NATS, _NATS_PER_EDGE = 10.0, 0.05
#: The description length ignores weights and signs, so modularity must agree with it.
_LEAST_MODULARITY = 0.1
_RIVALS = "random graphs with the same degrees and strengths"
_ONLY_A_COMMUNITY = f"has a community that is better than any in {_RIVALS}"


class Finding(NamedTuple):
    """The verdict on a whole partition."""

    verdict: Verdict
    #: How it fared against chance, as the predicate of a sentence.
    evidence: str
    recovery: Recovery

    @property
    def is_mostly_noise(self) -> bool:
        """Whether nothing speaks for the partition but some of its communities."""
        return self.evidence == _ONLY_A_COMMUNITY and self.recovery.robustness < ROBUST_WHOLE

    def in_words(self, subject: str) -> str:
        """Return sentences that begin with the verdict."""
        if self.verdict == "none":
            return f"No communities are shown: {subject} {self.evidence}."
        robust = f"when the graph is perturbed (robustness {self.recovery.robustness:.2f})"
        if self.verdict == "solid":
            return f"Solid: {subject} {self.evidence}, and comes back {robust}."
        if self.is_mostly_noise:
            return (
                f"Weak: {subject} {self.evidence}, but as a whole it is no better than those, and comes back "
                f'only in part {robust}. Use only the communities whose own verdict is not "none".'
            )
        if self.recovery.robustness >= ROBUST_WHOLE:
            return (
                f"Weak: {subject} {self.evidence}, and comes back {robust}, but it cuts through a continuum "
                "that may be all one group. The graph is hardly thinner at its borders than inside its "
                "communities."
            )
        return (
            f"Weak: {subject} {self.evidence}, but comes back only in part {robust}. "
            "Some of its borders are arbitrary, like cuts at the wrong scale, or through a continuum that "
            "is all one group."
        )


class Findings(NamedTuple):
    """The verdict on each community, and its grounds."""

    verdicts: np.ndarray
    robustness: Floats
    pvalues: Floats


@dataclass(frozen=True)
class Examiner:
    """What the verdicts on partitions of one graph share. Partitions are on the runner's rows."""

    runner: Runner
    replicas: Replicas
    baseline: Baseline
    is_noise: bool
    _known_valleys: dict[bytes, Valleys] = field(default_factory=dict)

    @classmethod
    def of(cls, call: Call, seed: int) -> Examiner:
        """Set a graph up."""
        runner, workers = Runner.of(call.graph), workers_for(call)
        graph = runner.graph
        replicas, baseline = Replicas(graph, seed, workers), Baseline(graph, seed, workers)
        return cls(runner, replicas, baseline, is_like_noise(graph, seed))

    def whole(self, partition: Partition) -> Finding:
        """Judge a partition. Random graphs are drawn only if the description length leaves a doubt."""
        recovery = self.replicas.recovery(partition)
        is_real, evidence = self._against_chance(partition, recovery.step)
        if not is_real:
            return Finding("none", evidence, recovery)
        is_solid = recovery.robustness >= ROBUST_WHOLE and self._valleys(partition, recovery.step).of_whole
        return Finding("solid" if is_solid else "weak", evidence, recovery)

    def each(self, partition: Partition, step: int) -> Findings:
        """Judge each community of a partition that has this scale."""
        pvalues = self.baseline.pvalues(partition)
        robust = self.robustness_of_each(partition, step, pvalues)
        is_real, is_solid = pvalues <= LEVEL_OF_COMMUNITY, robust >= ROBUST_COMMUNITY
        if (is_real & is_solid).any():
            is_solid &= self._valleys(partition, step).of_community
        return Findings(np.where(is_real, np.where(is_solid, "solid", "weak"), "none"), robust, pvalues)

    def standing_out(self, partitions: Sequence[Partition]) -> tuple[int, Finding] | None:
        """Return the place of the one whose communities are least like chance, if it is real."""
        pvalues = [self.baseline.pvalues(partition).clip(np.finfo(float).tiny) for partition in partitions]
        surprises = [-np.log(each[each <= LEVEL_OF_WHOLE]).sum() for each in pvalues]
        if not any(surprises):
            return None
        place = int(np.argmax(surprises))
        finding = self.whole(partitions[place])
        return None if finding.verdict == "none" else (place, finding)

    def robustness_of_each(self, partition: Partition, step: int, pvalues: Floats) -> Floats:
        """Try each community at several scales, since a tight one among loose ones has a finer one."""
        replicas, own = self.replicas, own_steps(self.runner.graph, partition)
        robust = replicas.by_community(partition, [step + each * STEPS_PER_DOUBLING for each in range(3)])
        # A clique in noise can be far from all those. Large graphs afford only the scale of the clearest.
        doubtful = np.flatnonzero((pvalues <= LEVEL_OF_COMMUNITY) & (robust < ROBUST_COMMUNITY))
        steps = dict.fromkeys(own[doubtful[np.argsort(pvalues[doubtful], kind="stable")]].tolist())
        for each in list(steps)[: replicas.copies]:
            robust = np.maximum(robust, replicas.by_community(partition, [each]) * (own == each))
        return robust

    def _against_chance(self, partition: Partition, step: int) -> tuple[bool, str]:
        if self.is_noise:
            return False, "is found among correlations that are no different from noise"
        if saved := _nats_saved(self.runner.graph, partition):
            return True, f"is better than chance (it shortens the graph's description by {saved:,.0f} nats)"
        if self.baseline.pvalue(partition) <= LEVEL_OF_WHOLE:
            return True, f"is better than what is found in {_RIVALS}"
        verdicts, _, pvalues = self.each(partition, step)
        if (pvalues <= np.where(verdicts == "solid", _LEVEL_OF_SOLID, _LEVEL_OF_ANY)).any():
            return True, _ONLY_A_COMMUNITY
        return False, f"is no better than what is found in {_RIVALS}"

    def _valleys(self, partition: Partition, step: int) -> Valleys:
        key = partition.labels.tobytes()
        if key not in self._known_valleys:
            self._known_valleys[key] = valleys(
                self.runner, partition, resolution_of(step), self.replicas.seed
            )
        return self._known_valleys[key]


def _nats_saved(graph: PreparedGraph, partition: Partition) -> float:
    """Return how much shorter the description is than with one community, or 0 if that settles nothing."""
    if terms_of(graph, partition).modularity < _LEAST_MODULARITY:
        return 0.0
    graph = prepare(graph.positive, symmetrize="max").simple
    if not graph.edge_count:
        return 0.0
    one = Partition.from_codes(np.zeros(len(graph), int))
    saved = description_length(graph, one) - description_length(graph, partition)
    return saved if saved > _NATS + _NATS_PER_EDGE * graph.edge_count else 0.0


def rejoined_with(graph: PreparedGraph, partition: Partition, runs: list[Partition]) -> Ints:
    """Return for each community the neighbour whose border with it the runs mostly ignore, or -1.

    Of several, it is the one with the most weight across that border. Taking in a neighbour
    of under a quarter of its own size would not mend a community.
    """
    sources, targets, weights = graph.edges
    cut = np.flatnonzero((partition.labels[sources] != partition.labels[targets]) & (weights > 0))
    sources, targets = sources[cut], targets[cut]
    together = sum(run.labels[sources] == run.labels[targets] for run in runs) / len(runs)
    ends = partition.labels[sources], partition.labels[targets]
    lead = csr_array((weights[cut] * (together - 0.5), ends), shape=(partition.k,) * 2)
    lead = (lead + lead.T).tocoo()
    lead.data[4 * partition.sizes[lead.col] < partition.sizes[lead.row]] = 0
    return np.where(lead.max(axis=1).toarray().ravel() > 0, np.ravel(lead.argmax(axis=1)), -1)
