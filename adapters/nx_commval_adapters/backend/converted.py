"""A NetworkX graph as the backend holds it."""

from collections.abc import Hashable, Iterable
from typing import Any

import networkx as nx
import numpy as np

from nx_commval.graph import EdgeList, Nodes
from nx_commval.runtime.arrays import Bools, Ints
from nx_commval_adapters.networkx import listed_edges


class Converted:
    """The ends of each edge, and the graph's own record of it.

    NetworkX keeps this until nodes or edges change, but does not notice when a weight is assigned, or when
    the graph behind a view changes. So weights are read anew for each call, and views are too.
    """

    __networkx_backend__ = "commval"

    def __init__(self, original: Any) -> None:
        self.original = original
        nodes, self.sources, self.targets, records = listed_edges(original)
        self.nodes, self.records, self.directed = Nodes(nodes), list(records), original.is_directed()

    def current(self) -> Converted:
        """Return the graph as it is now."""
        return Converted(self.original) if hasattr(self.original, "_graph") else self

    def weights(self, weight: Hashable | None, edges: Bools | None = None) -> Any:
        """Return the weights of all edges, or of some. Whole numbers stay whole."""
        records = self.records if edges is None else [self.records[e] for e in np.flatnonzero(edges).tolist()]
        if weight is None or not records:
            return np.ones(len(records), np.int64)
        weights = np.array([record.get(weight, 1) for record in records])
        if weights.dtype.kind not in "biuf" or weights.ndim != 1:
            raise NotImplementedError("the backend takes only integers and floats for weights")
        return weights

    def edge_list(self, weight: Hashable | None) -> EdgeList:
        """Return the graph as the library takes it."""
        return EdgeList(self.nodes.names, self.sources, self.targets, self.weights(weight), self.directed)

    def rows(self, nodes: Iterable[Hashable]) -> Ints:
        """Return the rows of these nodes. As in NetworkX, those that the graph lacks are passed over."""
        rows = self.nodes.rows(list(nodes))
        return rows[rows >= 0]

    def mask(self, nodes: Iterable[Hashable]) -> Bools:
        """Tell for each row whether it is one of these nodes."""
        return np.bincount(self.rows(nodes), minlength=len(self.nodes)) > 0

    def labels(self, communities: Iterable[Any]) -> Ints:
        """Return the community of each row, or raise NetworkX's error if they are no partition."""
        communities = list(communities)
        sizes = list(map(len, communities))
        rows = self.rows(node for community in communities for node in community)
        if not len(self.nodes) == sum(sizes) == np.count_nonzero(np.bincount(rows)):
            raise nx.community.quality.NotAPartition(self.original, communities)
        labels = np.empty(len(rows), np.int32)
        labels[rows] = np.repeat(np.arange(len(sizes)), sizes)
        return labels
