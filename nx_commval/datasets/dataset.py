"""A graph with its known communities."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nx_commval.partition import Cover

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A graph with its known communities.

    Attributes
    ----------
    name : str
        What tables call it.
    graph : networkx.Graph
        Each node has its community's label in the attribute "community".
    truth : list of set, or Cover
        The known communities.
    citation : str
        The work to credit.
    """

    name: str
    graph: "nx.Graph"
    truth: list[set[Hashable]] | Cover
    citation: str = ""

    @classmethod
    def labelled(cls, name: str, graph: "nx.Graph", labels: Iterable[Hashable], citation: str) -> Dataset:
        """Make a data set from a label for each node, in the graph's order."""
        communities: dict[Hashable, set[Hashable]] = {}
        for node, label in zip(graph, labels, strict=True):
            graph.nodes[node]["community"] = label
            communities.setdefault(label, set()).add(node)
        return cls(name, graph, list(communities.values()), citation)

    def __repr__(self) -> str:
        counts = f"{len(self.graph):,} nodes, {self.graph.number_of_edges():,} edges"
        communities = self.truth.communities if isinstance(self.truth, Cover) else self.truth
        return f"<Dataset {self.name}: {counts}, {len(communities):,} communities>"
