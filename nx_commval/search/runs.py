"""Many plain runs of modularity on one graph."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from math import ceil, log2
from typing import TYPE_CHECKING, Any

import numpy as np

from nx_commval.errors import UndefinedScoreError
from nx_commval.graph import Nodes, PreparedGraph
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import Ints, grouped_order
from nx_commval.search.climbing import iterations_for
from nx_commval.search.leiden import Problem, leiden, next_level
from nx_commval.search.objectives import by_resolution
from nx_commval.search.optimization import by_node

if TYPE_CHECKING:
    import pandas as pd

#: From this many nodes, runs gain more from having neighbours close in memory than it costs to arrange that.
_NODES_WORTH_ARRANGING = 50_000
#: From this many ties, the resolutions within so many doublings form a band.
_TIES_WORTH_BANDS, _DOUBLINGS_IN_BAND = 250_000, 3


@dataclass(frozen=True)
class Runner:
    """What the runs on a graph share. It holds only arrays, so it can travel to a cluster."""

    #: The graph, with its rows in an order that does not depend on how it was built. Runs are on these rows.
    graph: PreparedGraph
    #: Where each of the user's nodes is among them.
    rows: Ints
    problem_at: Callable[[float], Problem]

    @classmethod
    def of(cls, graph: PreparedGraph) -> Runner:
        """Set a graph up."""
        if not graph.edge_count:
            raise UndefinedScoreError("the graph has no edge, so there are no communities to find")
        rows, nameless = graph.identities.rank, Nodes(range(len(graph)))
        graph = replace(graph.ranked, identities=nameless, attributes={}, lengths=None, multiplicity=None)
        if len(graph) >= _NODES_WORTH_ARRANGING:
            order = grouped_order(leiden(by_resolution(graph)(30.0), np.random.default_rng(0)).labels)
            graph, rows = replace(graph.subgraph(order), identities=nameless), np.argsort(order)[rows]
        return cls(graph, rows, by_resolution(graph))

    def at(self, resolution: float, rng: np.random.Generator) -> Partition:
        """Return the partition that one run finds."""
        return leiden(self.problem_at(resolution), rng, iterations=iterations_for(self.graph))

    def arranged(self, partition: Partition) -> Partition:
        """Return a partition of the user's nodes on the rows of the runs."""
        labels = np.empty_like(partition.labels)
        labels[self.rows] = partition.labels
        return replace(partition, labels=labels)

    def by_node(self, found: Partition, index: Any) -> "pd.Series":
        """Return the labels of a run for the user's nodes."""
        return by_node(found, self.rows, index)


def band_of(graph: PreparedGraph, resolution: float) -> float:
    """Return the greatest resolution of the band that holds this one."""
    if graph.adjacency.nnz < _TIES_WORTH_BANDS or not resolution > 0:
        return resolution
    return max(2.0 ** min(ceil(log2(resolution) / _DOUBLINGS_IN_BAND) * _DOUBLINGS_IN_BAND, 99), resolution)


def run_band(
    graph: PreparedGraph,
    problem_at: Callable[[float], Problem],
    band: float,
    resolutions: Sequence[float],
    rng: np.random.Generator,
) -> list[Partition]:
    """Return a run at each of some resolutions of one band. None depends on which others are asked for.

    Most of a run goes to forming the first small groups, and those of a finer resolution serve as well.
    """
    network, finest, _ = problem_at(band)
    level, iterations = next_level(network, finest, None, rng), iterations_for(graph)
    return [leiden(problem_at(each), deepcopy(rng), None, iterations, level) for each in resolutions]
