"""Agreement on which edges of a graph lie inside communities."""

from typing import Any, Unpack

import numpy as np

from nx_commval.agreement.comparison import Options, as_table, inside_edges
from nx_commval.agreement.membership import assigned
from nx_commval.agreement.pairs import kappa
from nx_commval.agreement.table import NotApplicableError, PairCounts
from nx_commval.errors import UndefinedScoreError


def graph_adjusted_rand(u: Any, v: Any = None, **options: Unpack[Options]) -> float:
    """Graph-aware adjusted Rand index of Poulin and Théberge.

    The formula of `adjusted_rand`, over the edges of ``graph=`` in place of all pairs of nodes. It is 1
    where both partitions cut the same edges and 0 at chance; higher is closer. Edges count with their
    weights; ``weight=None`` gives the authors' form.

    Parameters
    ----------
    u, v, **options
        As in `contingency`.

    Examples
    --------
    >>> import nx_commval as cv
    >>> import networkx as nx
    >>> round(cv.graph_adjusted_rand([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2], graph=nx.path_graph(6)), 4)
    -0.3636
    """
    table = as_table(u, v, options)
    table.refuse("the graph-aware adjusted Rand index", "soft", "overlapping")
    if table.source is None or table.source.comparison.graph is None:
        raise NotApplicableError("the graph-aware adjusted Rand index needs graph=")
    left, right, comparison = table.source
    if comparison.edges or comparison.node_weights is not None:
        raise NotApplicableError("the graph-aware adjusted Rand index takes neither node_weight= nor items=")
    graph = table.source.comparison.graph
    sources, targets, weights = graph.edges
    shared = assigned(left) & assigned(right)
    cuts = 2 * ~inside_edges(left, graph) + ~inside_edges(right, graph)
    counts = PairCounts(*np.bincount(cuts, weights * (shared[sources] & shared[targets]), 4).tolist())
    if not any(counts):
        raise UndefinedScoreError("there is no edge between the nodes that are compared")
    return 1.0 if table.identical else kappa(counts)
