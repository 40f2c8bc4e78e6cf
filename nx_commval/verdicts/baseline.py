"""What searches find in random graphs like a given one, at every scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from nx_commval.criteria.null_models import Terms, terms_of
from nx_commval.graph import PreparedGraph
from nx_commval.graph.matrices import with_values
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import Floats, divide
from nx_commval.runtime.parallel import Workers
from nx_commval.search.leiden import leiden
from nx_commval.search.objectives import by_resolution
from nx_commval.search.rewiring import Rewiring

#: A search climbs these resolutions until its communities have four nodes or fewer, on average.
_RUNGS = (0.5, 0.75, 1.0, 1.5, 3.0, *(10.0**power for power in range(1, 8)))
#: There are as many random graphs as have this many ties, within limits. Large ones differ little.
_TIES_IN_ALL, _FEWEST_GRAPHS, _MOST_GRAPHS = 600_000, 2, 20
#: A few samples can agree by luck, so a spread is at least that of counting: this, over the root of the
#: number of edges. It is also at least what a search can gain by trying harder.
_SPREAD_OF_WHOLE, _SPREAD_OF_COMMUNITY = (0.15, 0.004), (0.35, 0.02)
#: Beyond this quantile, weights count by their logarithm.
_UNDAMPED = 0.9


class Survey(NamedTuple):
    """What a search found in one graph."""

    #: For each partition, the share of weight inside communities, and the share expected there.
    inside: Floats
    expected: Floats
    #: For the best community in each doubling of the volume, the logarithm of its volume and its excess.
    log_volumes: Floats
    excesses: Floats

    def most_inside(self, expected: float) -> float:
        """Return the weight that a partition of this scale can hold: the hull of those found."""
        slopes = np.append(0, np.geomspace(1e-3, 1e6, 500))[:, None]
        return float((self.inside + slopes * (expected - self.expected)).max(axis=1).min())


def _excesses(terms: Terms, partition: Partition) -> tuple[Floats, Floats]:
    """Return each community's volume, or the rest's if that is less, and its modularity for that volume."""
    volume = np.minimum(terms.volume, 1 - terms.volume).clip(0)
    excess = divide(terms.inside - terms.expected, volume)
    # What is left beside a clique has the clique's modularity, but is no denser inside than towards it.
    density_ratio = divide(terms.cut * partition.sizes, terms.inside * (partition.n - partition.sizes))
    return volume, np.where(terms.volume > 0.5, np.minimum(excess, 1 - 2 * density_ratio), excess)


def _survey(graph: PreparedGraph, rng: np.random.Generator, further: int = 0) -> Survey:
    n, problem_at = len(graph), by_resolution(graph)
    found = [Partition.from_codes(np.arange(n)), Partition.from_codes(np.zeros(n, int))]
    for resolution in _RUNGS:
        found.append(leiden(problem_at(resolution), rng))
        if resolution >= 3 and found[-1].k >= n / 4:
            if not further:
                break
            further -= 1
    terms = [terms_of(graph, partition) for partition in found]
    volumes, excesses = np.hstack(list(map(_excesses, terms, found, strict=True)))
    order = np.argsort(-excesses, kind="stable")
    order = order[volumes[order] > 0]
    best = order[np.unique(np.floor(np.log2(volumes[order])), return_index=True)[1]]
    sums = np.array([(each.inside.sum(), each.expected.sum()) for each in terms])
    return Survey(sums[:, 0], sums[:, 1], np.log2(volumes[best]), excesses[best])


def _survey_rewired(rewiring: Rewiring, rng: np.random.Generator) -> Survey:
    # A graph that chanced to be searched one rung further than all of these would beat them at that scale.
    return _survey(rewiring.draw(rng), rng, further=1)


@dataclass(frozen=True)
class Baseline:
    """The random graphs like one graph, searched when first needed."""

    given: PreparedGraph
    seed: int
    workers: Workers

    @cached_property
    def graph(self) -> PreparedGraph:
        """Without loops, and with the heaviest weights damped: either makes good communities in any graph."""
        graph = self.given.loopless if self.given.loopless.edge_count else self.given
        if graph.uniform:
            return graph
        weights = graph.adjacency.data
        logs = np.log(abs(weights)) - np.log(np.quantile(abs(weights), _UNDAMPED))
        damped = np.logaddexp(0, logs).clip(np.finfo(float).tiny) * np.sign(weights)
        return replace(graph, adjacency=with_values(graph.adjacency, damped))

    def pvalue(self, partition: Partition) -> float:
        """Return how likely a random graph is to have as good a partition of that scale.

        It counts as no better than what the same search finds in the graph itself, so that a harder
        search earns nothing.
        """
        terms = terms_of(self.graph, partition)
        expected = terms.expected.sum()
        inside = min(terms.inside.sum(), self._own.most_inside(expected))
        drawn = [survey.most_inside(expected) for survey in self._surveys]
        return float(self._tail(inside, drawn, 1.0, *_SPREAD_OF_WHOLE))

    def pvalues(self, partition: Partition) -> Floats:
        """Return how likely a random graph is to have a community as good as each, and as large.

        The best of each size stands for all of that size, and Šidák's rule corrects for the number of sizes.
        """
        volumes, excesses = _excesses(terms_of(self.graph, partition), partition)
        tested = (volumes > 0) & (partition.sizes > 1)
        sizes, pvalues = np.log2(volumes[tested]), np.ones(partition.k)
        if tested.any():
            drawn = [np.interp(sizes, each.log_volumes, each.excesses) for each in self._surveys]
            tails = self._tail(excesses[tested], drawn, volumes[tested], *_SPREAD_OF_COMMUNITY)
            with np.errstate(divide="ignore"):
                pvalues[tested] = -np.expm1(len(np.unique(np.floor(sizes))) * np.log1p(-tails))
        return pvalues

    def _tail(
        self, value: Floats | float, drawn: Sequence[Floats | float], volume: Floats | float, *least: float
    ) -> Floats:
        """Return the upper tail of a normal law that is fitted to what was drawn."""
        weights = self.graph.unsigned.edges.weights / self.graph.unsigned.adjacency.data.max()
        of_counting = least[0] / np.sqrt(volume * weights.sum() ** 2 / (weights @ weights))
        samples = np.array(drawn)
        spread = np.maximum(samples.std(axis=0, ddof=1), np.maximum(of_counting, least[1]))
        return ndtr((samples.mean(axis=0) - value) / spread)

    @cached_property
    def _own(self) -> Survey:
        return _survey(self.graph, np.random.default_rng(self.seed))

    @cached_property
    def _surveys(self) -> list[Survey]:
        count = min(max(_TIES_IN_ALL // self.graph.adjacency.nnz, _FEWEST_GRAPHS), _MOST_GRAPHS)
        streams = np.random.default_rng(self.seed).spawn(count)
        rewiring = Rewiring.of(self.graph)
        return list(self.workers.map(_survey_rewired, streams, rewiring, description="random graphs"))
