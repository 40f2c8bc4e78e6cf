"""One partition from many runs, by how often the ends of each edge share a community."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from nx_commval.agreement import Comparison, adjusted_rand
from nx_commval.errors import UndefinedScoreError
from nx_commval.graph import PreparedGraph
from nx_commval.graph.matrices import entry_rows, with_values
from nx_commval.partition import Partition, keyed_partitions
from nx_commval.runtime.arrays import ROUNDING, Bools, Floats, divide
from nx_commval.runtime.checks import Seed, read_seed
from nx_commval.scoring.call import Call, Options, documented
from nx_commval.search.optimization import by_node
from nx_commval.search.runs import Runner
from nx_commval.selection.result import node_sets

if TYPE_CHECKING:
    import pandas as pd

#: Leiden cuts the majority graph at these in turn, until the cut is finer than the runs and agrees less.
RESOLUTIONS = (0.0, *(2.0**power for power in range(-3, 24)))


@dataclass(frozen=True, eq=False, repr=False)
class Consensus:
    """What `consensus` returns.

    Attributes
    ----------
    partition : pandas.Series
        Each node's community, numbered from the largest.
    stability : pandas.Series
        For each node, from 0 to 1, how often a run treats one of its edges as the consensus does: inside a
        community, or cut. Edges count by weight, and a node without any has 1.
    agreement : float
        The mean adjusted Rand index of the runs with the consensus.
    """

    partition: "pd.Series"
    stability: "pd.Series"
    agreement: float

    @property
    def communities(self) -> list[set[Hashable]]:
        """The consensus as sets of nodes."""
        return node_sets(self.partition)

    def __repr__(self) -> str:
        return (
            f"<Consensus: {self.partition.nunique():,} communities, mean ARI with the runs "
            f"{self.agreement:.3f}, mean node stability {self.stability.mean():.3f}>"
        )


@documented
def consensus(G: Any, partitions: Any, *, seed: Seed = 0, **options: Unpack[Options]) -> Consensus:
    """Merge many runs at one scale into one partition, and tell how stable each node is.

    Each edge's weight is multiplied by the share of runs that put its ends together, and an edge that most
    runs cut is dropped. Leiden divides what is left, at the resolution that agrees best with the runs (mean
    adjusted Rand index), so that the consensus keeps their scale. Only edges vote, so the work is linear
    and every community is connected. A run that is listed twice votes twice.

    Parameters
    ----------
    G : graph
        Anything that `prepare` takes.
    partitions : mapping, sequence or DataFrame
        The runs, in any form and order. Under ``unassigned="drop"`` a run has no vote on the nodes that it
        leaves out, as with runs on subsamples.
    seed : int or numpy.random.Generator, optional
        Seeds Leiden.
    {options}

    Returns
    -------
    Consensus

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> runs = [[0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1]]
    >>> merged = cv.consensus(nx.barbell_graph(3, 0), runs)
    >>> merged.communities
    [{0, 1, 2}, {3, 4, 5}]
    >>> merged.stability.round(2).tolist()
    [0.83, 0.83, 0.67, 0.89, 1.0, 1.0]
    """
    import pandas as pd

    call = Call.of(G, **options).named_by(partitions)
    graph, runs = call.graph.positive, call.read(keyed_partitions(partitions, call.graph))
    if not all(run.k for run in runs):
        raise UndefinedScoreError("one of the partitions has no community")
    covered = np.flatnonzero(np.logical_or.reduce([run.labels >= 0 for run in runs]))
    if len(covered) < len(graph):
        graph, runs = graph.subgraph(covered), [run.take(covered) for run in runs]
    votes = _Votes.count(graph, runs)
    best, agreement = max(_cuts(votes.majority_graph(), runs, seed), key=lambda cut: round(cut[1], 12))
    return Consensus(
        by_node(
            best.take(np.argsort(graph.identities.rank)), graph.identities.rank, graph.identities.index()
        ),
        pd.Series(votes.stability(best), graph.identities.index(), name="stability"),
        agreement,
    )


@dataclass(frozen=True)
class _Votes:
    """A figure for each entry of the adjacency of the graph without directions."""

    graph: PreparedGraph
    #: 0 for loops, and for edges on which no run votes.
    weights: Floats
    #: The share of the votes that put the ends together.
    together: Floats
    #: For each node, whether most runs put it with one neighbour or another.
    has_company: Bools

    @classmethod
    def count(cls, graph: PreparedGraph, runs: Sequence[Partition]) -> _Votes:
        if graph.directed:
            graph = PreparedGraph(
                graph.identities, (graph.adjacency + graph.adjacency.T).sorted_indices(), sides=graph.sides
            )
        rows, columns = entry_rows(graph.adjacency), graph.adjacency.indices
        cast, together, company = np.zeros(len(rows)), np.zeros(len(rows)), np.zeros(len(graph))
        for run in runs:
            left, right = run.labels[rows], run.labels[columns]
            voting = (left >= 0) & (right >= 0) & (rows != columns)
            inside = voting & (left == right)
            cast += voting
            together += inside
            company += (np.bincount(rows[inside], minlength=len(graph)) > 0) - (run.labels >= 0) / 2
        return cls(graph, graph.adjacency.data * (cast > 0), divide(together, cast), company > 0)

    def majority_graph(self) -> PreparedGraph:
        """A node that the runs pass between communities keeps its firmest edges, rather than end up alone."""
        adjacency = self.graph.adjacency
        firmest = np.zeros(len(self.graph))
        np.maximum.at(firmest, entry_rows(adjacency), self.together)
        enough = np.where(self.has_company & (firmest <= 0.5), firmest, 0.5 + ROUNDING)
        kept = self.together >= np.minimum(enough[entry_rows(adjacency)], enough[adjacency.indices])
        majority = with_values(adjacency, self.weights * self.together * kept).copy()
        majority.eliminate_zeros()
        return PreparedGraph(self.graph.identities, majority, sides=self.graph.sides)

    def stability(self, partition: Partition) -> Floats:
        rows, columns, n = entry_rows(self.graph.adjacency), self.graph.adjacency.indices, len(self.graph)
        against = abs((partition.labels[rows] == partition.labels[columns]) - self.together)
        return 1 - divide(np.bincount(rows, self.weights * against, n), np.bincount(rows, self.weights, n))


def _cuts(
    majority: PreparedGraph, runs: Sequence[Partition], seed: Seed
) -> Iterator[tuple[Partition, float]]:
    """Yield ever finer partitions of the majority graph, each with its mean ARI with the runs."""
    typical_pairs, greatest = np.median([run.pairs_together for run in runs]), -np.inf
    rank, rng = majority.identities.rank, read_seed(seed)
    runner = Runner.of(majority) if majority.edge_count else None
    for resolution in RESOLUTIONS:
        cut = Partition.from_codes(runner.at(resolution, rng).labels[runner.rows] if runner else rank)
        agreement = float(np.mean([adjusted_rand(Comparison().table(cut, run)) for run in runs]))
        yield cut, agreement
        if agreement == 1 or cut.k == cut.n or (cut.pairs_together < typical_pairs and agreement < greatest):
            return
        greatest = max(greatest, agreement)
