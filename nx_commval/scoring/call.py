"""What every scoring call does first: read its options, its graph and its partitions."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypedDict, Unpack, cast

import numpy as np

from nx_commval import registry
from nx_commval.criteria.labels import Criterion, NameOrFunction, default_proximity
from nx_commval.engine import Proximity
from nx_commval.errors import InputError
from nx_commval.graph import PreparedGraph, prepare
from nx_commval.graph.holders import Symmetrize
from nx_commval.partition import (
    Aligned,
    Partition,
    Unassigned,
    named_by,
    read_aligned,
    read_partitions,
    report_coverage,
)
from nx_commval.partition.shares import is_cover
from nx_commval.runtime.arrays import Floats
from nx_commval.runtime.docstrings import Documenter
from nx_commval.runtime.parallel import Workers


class Options(TypedDict, total=False):
    """The options of every call that scores partitions of a graph. See `zindex`."""

    weight: Hashable | None
    length: Hashable | None
    symmetrize: Symmetrize
    unassigned: Unassigned
    n_jobs: int | None
    progress: bool | None


_SHARED_TEXT = {
    "G, parts": """\
G : graph
    A NetworkX or igraph graph, an adjacency matrix, or anything else that `prepare` takes.
parts : partition
    Collections of nodes, a mapping or Series from node to label, labels in the graph's node order,
    a node attribute's name, or a clustering from igraph, leidenalg or CDlib.""",
    "proximity": """\
proximity : str or callable, optional
    How close two nodes are: a registered name, or a function ``(graph, rows)``. The default is "BTO"; on a
    bipartite graph "M", and on a signed one "A".""",
    "centroid": """\
centroid : str or callable
    "medoid", "degree", another registered name, or a function ``(graph, members, proximity)``.""",
    "form": """\
form : {"distance", "similarity"}
    Use distances, or the similarity itself (the paper's primed variant).""",
    "options": """\
weight, length, symmetrize : optional
    As in `prepare`.
unassigned : {"error", "singletons", "drop", "keep"}
    What to do with nodes that have no community.
n_jobs : int, optional
    The number of threads; all cores by default.
progress : bool, optional
    Whether to show a bar; by default after two seconds, in a terminal or notebook.""",
    "Rabbany": """\
Rabbany, Takaffoli, Fagnan, Zaïane and Campello (2013). Communities validity: methodical evaluation of
community mining algorithms. Social Network Analysis and Mining 3.""",
}
_DEFAULTS: Any = dict.fromkeys(Options.__annotations__) | {"weight": "weight", "unassigned": "error"}
documented = Documenter(_SHARED_TEXT, _DEFAULTS)


def take_shared(options: dict[str, Any]) -> Any:
    """Remove the shared options from a call's keywords, and return them."""
    return {name: options.pop(name) for name in Options.__annotations__ if name in options}


class Scores(NamedTuple):
    """A row for each partition and a column for each criterion; NaN cells have a reason, by (row, column)."""

    values: Floats
    reasons: dict[tuple[int, int], str]


@dataclass(frozen=True)
class Call:
    """A prepared graph, with the settings of one call."""

    graph: PreparedGraph
    centroid: registry.CentroidEntry
    unassigned: Unassigned
    workers: Workers

    @classmethod
    def of(cls, G: Any, centroid: NameOrFunction = "medoid", **options: Unpack[Options]) -> Call:
        """Check the options and prepare the graph."""
        for name in options.keys() - Options.__annotations__.keys():
            raise TypeError(
                f"unexpected option {name!r}; the shared ones are {', '.join(Options.__annotations__)}"
            )
        if isinstance(G, PreparedGraph) and G.weight != "weight" == options.get("weight"):
            raise InputError(f"this graph was prepared with weight={G.weight!r}; prepare the original again")
        workers = Workers(options.get("n_jobs"), options.get("progress"))
        graph = prepare(
            G,
            weight=options.get("weight", "weight"),
            length=options.get("length"),
            symmetrize=options.get("symmetrize"),
        )
        return cls(graph, registry.centroids.get(centroid), options.get("unassigned", "error"), workers)

    def named_by(self, partitions: Any) -> Call:
        """Return the call on a graph whose rows these partitions may have named."""
        return replace(self, graph=named_by(self.graph, partitions))

    def read(self, partitions: Iterable[Any]) -> list[Partition]:
        """Read partitions in any form. Nodes to drop hold -1."""
        return self._reported(read_partitions(partitions, self.graph, self.unassigned)[1])

    def read_with_shares(self, partitions: Iterable[Any]) -> list[Aligned]:
        """Read partitions, covers and soft partitions."""
        return self._reported(read_aligned(partitions, self.graph, self.unassigned, covers=True)[1])

    def _reported[P: Aligned](self, read: list[P]) -> list[P]:
        if self.unassigned == "drop":
            report_coverage([each.assigned.sum() for each in read], len(self.graph))
        return read

    def read_one(self, parts: Any) -> tuple[Call, Partition]:
        """Read one partition, and return it with the call on the nodes that it covers."""
        call, (partition,) = self.covering(self.read([parts]))
        return call, partition

    def covering[P: Aligned](self, partitions: Sequence[P]) -> tuple[Call, Sequence[P]]:
        """Leave out the dropped nodes, which are the same in all these partitions."""
        graph = self.graph
        if not partitions[0].complete:
            rows = np.flatnonzero(partitions[0].assigned)
            graph, partitions = graph.subgraph(rows), [cast(P, each.take(rows)) for each in partitions]
        return replace(self, graph=graph), partitions

    def proximity(
        self,
        wanted: Any,
        partitions: Sequence[Aligned] = (),
        needs: Collection[Any] = (),
        sampled: int | None = None,
    ) -> Proximity:
        """Return a proximity whose passes serve these partitions."""
        entry = registry.proximities.get(default_proximity(self.graph) if wanted is None else wanted)
        return Proximity.of(self.graph, entry, self.centroid, self.workers, partitions, needs, sampled)

    def check(self, criteria: Iterable[Criterion], partitions: Sequence[Aligned] = ()) -> None:
        """Refuse, before any work, a criterion that does not apply to this kind of graph or of partition."""
        for criterion in criteria:
            self.graph.check_supported(
                criterion.label, criterion.on(self.graph).supports, criterion.entry.requires
            )
            for parts in partitions:
                if not criterion.takes(parts):
                    others = [
                        entry.name for entry in registry.criteria if Criterion.of(entry.name).takes(parts)
                    ]
                    raise InputError(
                        f"{criterion.label} takes no {'cover' if is_cover(parts) else 'soft partition'}; "
                        f"the criteria that do are {', '.join(others)}"
                    )

    def score(self, criterion: Criterion, partition: Aligned) -> float:
        """Score one partition that covers the graph."""
        self.check([criterion], [partition])
        criterion = criterion.on(self.graph)
        return criterion(
            self.graph, partition, self.proximity(criterion.proximity, [partition], criterion.needs)
        )
