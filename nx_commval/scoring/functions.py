"""One function for each of the paper's criteria, and `score` for any label."""

from collections.abc import Callable
from typing import Any, Unpack

from nx_commval.criteria.dunn import Diameter, Linkage
from nx_commval.criteria.labels import Criterion, NameOrFunction
from nx_commval.criteria.silhouette import SilhouetteLinkage
from nx_commval.engine.interface import Form
from nx_commval.scoring.call import Call, Options, documented, take_shared


@documented
def score(
    G: Any,
    parts: Any,
    criterion: NameOrFunction,
    *,
    proximity: NameOrFunction | None = None,
    centroid: NameOrFunction = "medoid",
    **options: Any,
) -> float:
    """Score a partition by any criterion. `higher_is_better` tells which way it points.

    Parameters
    ----------
    {G, parts}
    criterion : str or callable
        A label such as ``"DB' PC^"`` or ``"CPM(resolution=0.1)"``, a registered name, or a function
        ``(graph, partition, proximity)``.
    proximity : str or callable, optional
        The proximity, if the label names none. The default is "BTO", or what suits the graph's kind.
    {centroid}
    {options}
    **options
        Any other keyword, such as ``resolution``, goes to the criterion.

    Raises
    ------
    UndefinedScoreError
        If the criterion has no value here, as on a partition with one community.

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> G = nx.karate_club_graph()
    >>> round(cv.score(G, "club", "CIndex SP"), 4), round(cv.score(G, "club", "CPM", resolution=0.5), 4)
    (0.1356, 0.303)
    """
    shared = take_shared(options)
    found = Criterion.of_one(criterion, proximity).with_parameters(options)
    call = Call.of(G, centroid, **shared)
    call, (partition,) = call.covering(call.read_with_shares([parts]))
    return call.score(found, partition)


def _stands_for[F: Callable[..., Any]](name: str) -> Callable[[F], F]:
    """Document a function, and let it serve in place of its criterion's name."""

    def mark(function: Any) -> Any:
        function.stands_for = name
        return documented(function)

    return mark


@_stands_for("ZIndex")
def zindex(
    G: Any,
    parts: Any,
    *,
    proximity: NameOrFunction | None = None,
    diagonal: bool = True,
    **options: Unpack[Options],
) -> float:
    r"""Z-index: how far the pairs inside communities stand out from the mean proximity.

    $$Z = \frac{\sum (p_{ij} - \bar p)}{\sqrt{\tfrac12 \sum (p_{ij} - \bar p)^2}}$$

    Both sums run over the pairs i < j that share a community (Rabbany et al. 2013, eq. 17). Higher is
    better on a similarity, lower on a distance. Z ranks partitions of one graph; it is no test statistic.
    It takes a `Cover` too.

    Parameters
    ----------
    {G, parts}
    {proximity}
    diagonal : bool
        Whether the mean $\bar p$ is over all n² entries, as in the paper, or over distinct pairs.
    {options}

    References
    ----------
    {Rabbany}

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> round(cv.zindex(nx.karate_club_graph(), "club", proximity="TO"), 4)
    11.429
    """
    return score(G, parts, "ZIndex", proximity=proximity, diagonal=diagonal, **options)


@_stands_for("PB")
def point_biserial(
    G: Any, parts: Any, *, proximity: NameOrFunction | None = None, **options: Unpack[Options]
) -> float:
    r"""Point-biserial correlation, over pairs i < j, of the proximity with sharing a community.

    $$PB = \frac{\bar p_{in} - \bar p_{out}}{\sigma_p} \sqrt{f (1 - f)}$$

    where f is the share of pairs inside communities (Rabbany et al. 2013, eq. 18). From -1 to 1; higher
    is better on a similarity, lower on a distance. It takes a `Cover` too.

    Parameters
    ----------
    {G, parts}
    {proximity}
    {options}

    References
    ----------
    {Rabbany}

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> round(cv.point_biserial(nx.karate_club_graph(), "club", proximity="SP"), 4)
    -0.589
    """
    return score(G, parts, "PB", proximity=proximity, **options)


@_stands_for("CIndex")
def cindex(
    G: Any, parts: Any, *, proximity: NameOrFunction | None = None, **options: Unpack[Options]
) -> float:
    r"""C-index: where the pairs inside communities lie between the smallest and the largest pairs.

    $$C = \frac{\theta - \theta_{min}}{\theta_{max} - \theta_{min}}$$

    θ sums the pairs that share a community, and its bounds sum as many of the smallest and of the
    largest pairs (Rabbany et al. 2013). From 0 to 1; higher is better on a similarity, lower on a distance.
    It takes a `Cover` too.

    Parameters
    ----------
    {G, parts}
    {proximity}
    {options}

    References
    ----------
    {Rabbany}

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> round(cv.cindex(nx.karate_club_graph(), "club", proximity="SP"), 4)
    0.1356
    """
    return score(G, parts, "CIndex", proximity=proximity, **options)


@_stands_for("VRC")
def variance_ratio(
    G: Any,
    parts: Any,
    *,
    proximity: NameOrFunction | None = None,
    centroid: NameOrFunction = "medoid",
    form: Form = "distance",
    **options: Unpack[Options],
) -> float:
    r"""Variance ratio criterion: the spread of the centroids over the spread within communities.

    $$VRC = \frac{\sum_l |C_l|\, d(c_l, c)}{\sum_l \sum_{i \in C_l} d(i, c_l)} \cdot \frac{n - k}{k - 1}$$

    where c is the whole graph's centroid (Rabbany et al. 2013). The similarity form inverts the first
    ratio. Higher is better in both.

    Parameters
    ----------
    {G, parts}
    {proximity}
    {centroid}
    {form}
    {options}

    References
    ----------
    {Rabbany}

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> round(cv.variance_ratio(nx.karate_club_graph(), "club", proximity="SP"), 4)
    27.285
    """
    return score(G, parts, "VRC", form=form, proximity=proximity, centroid=centroid, **options)


@_stands_for("DB")
def davies_bouldin(
    G: Any,
    parts: Any,
    *,
    proximity: NameOrFunction | None = None,
    centroid: NameOrFunction = "medoid",
    form: Form = "distance",
    **options: Unpack[Options],
) -> float:
    r"""Davies-Bouldin index: the mean over communities of the worst ratio of scatter to separation.

    $$DB = \frac1k \sum_l \max_{m \ne l} \frac{\bar d_l + \bar d_m}{d(c_l, c_m)}$$

    where $\bar d_l$ is the members' mean distance to their centroid (Rabbany et al. 2013). Lower is
    better. The similarity form takes the minimum, and higher is better.

    Parameters
    ----------
    {G, parts}
    {proximity}
    {centroid}
    {form}
    {options}

    References
    ----------
    {Rabbany}

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> round(cv.davies_bouldin(nx.karate_club_graph(), "club", proximity="SP"), 4)
    1.1728
    """
    return score(G, parts, "DB", form=form, proximity=proximity, centroid=centroid, **options)


@_stands_for("PBM")
def pbm(
    G: Any,
    parts: Any,
    *,
    proximity: NameOrFunction | None = None,
    centroid: NameOrFunction = "medoid",
    form: Form = "distance",
    **options: Unpack[Options],
) -> float:
    r"""PBM index: the separation of the farthest centroids over the total scatter.

    $$PBM = \frac1k \cdot \frac{\max_{l \ne m} d(c_l, c_m)}{\sum_l \sum_{i \in C_l} d(i, c_l)}$$

    As in Rabbany et al. 2013. Higher is better. The similarity form takes the minimum, and lower is better.

    Parameters
    ----------
    {G, parts}
    {proximity}
    {centroid}
    {form}
    {options}

    References
    ----------
    {Rabbany}

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> round(cv.pbm(nx.karate_club_graph(), "club", proximity="SP"), 4)
    0.0251
    """
    return score(G, parts, "PBM", form=form, proximity=proximity, centroid=centroid, **options)


@_stands_for("Silhouette")
def silhouette(
    G: Any,
    parts: Any,
    *,
    proximity: NameOrFunction | None = None,
    centroid: NameOrFunction = "medoid",
    form: Form = "distance",
    linkage: SilhouetteLinkage = "average",
    alternative: bool = False,
    include_self: bool = False,
    alpha: float = 1.0,
    **options: Unpack[Options],
) -> float:
    r"""Silhouette width: how much nearer each node is to its own community than to the next.

    $$S = \frac1n \sum_i \frac{b_i - a_i}{\max(|a_i|, |b_i|)}$$

    a is the node's distance to its own community, and b the least to another (Rousseeuw 1987). A node
    alone in its community adds 0. From -1 to 1; higher is better. In the similarity form b is the
    greatest similarity, and lower is better.

    On `Soft` it is the fuzzy silhouette (Campello and Hruschka 2006). Each node is in the community of its
    largest share, and the mean weighs it by how far that share is above its second, to the power α.

    Parameters
    ----------
    {G, parts}
    {proximity}
    {centroid}
    {form}
    linkage : {"average", "centroid"}
        Measure to a community's members, or to its centroid.
    alternative : bool
        Average b/a instead. With centroid linkage, a centroid then adds 0.
    include_self : bool
        Count the node itself in a, as Rabbany et al.'s eq. 13 does and scikit-learn does not.
    alpha : float
        α, for `Soft`. At 0 all nodes weigh the same.
    {options}

    References
    ----------
    Rousseeuw (1987). Silhouettes: a graphical aid to the interpretation and validation of cluster analysis.
    Journal of Computational and Applied Mathematics 20.

    Campello and Hruschka (2006). A fuzzy extension of the silhouette width criterion for cluster analysis.
    Fuzzy Sets and Systems 157.

    {Rabbany}

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> round(cv.silhouette(nx.barbell_graph(3, 0), [{0, 1, 2}, {3, 4, 5}], proximity="SP"), 4)
    0.55
    """
    variant = {"linkage": linkage, "alternative": alternative, "include_self": include_self, "alpha": alpha}
    return score(
        G, parts, "Silhouette", form=form, proximity=proximity, centroid=centroid, **variant, **options
    )


@_stands_for("Dunn")
def dunn(
    G: Any,
    parts: Any,
    *,
    proximity: NameOrFunction | None = None,
    centroid: NameOrFunction = "medoid",
    linkage: Linkage = "single",
    diameter: Diameter = "max",
    **options: Unpack[Options],
) -> float:
    r"""Dunn index: the least distance between two communities over the largest diameter of one.

    $$D = \frac{\min_{l \ne m} \delta(C_l, C_m)}{\max_l \Delta(C_l)}$$

    As in Rabbany et al. 2013. Higher is better.

    Parameters
    ----------
    {G, parts}
    {proximity}
    {centroid}
    linkage : {"single", "complete", "average", "centroid"}
        δ: the closest pair, the farthest pair, the mean pair, or the pair of centroids.
    diameter : {"max", "average", "centroid"}
        Δ: the farthest pair, the mean pair, or the members' mean distance to the centroid.
    {options}

    References
    ----------
    {Rabbany}

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> round(cv.dunn(nx.karate_club_graph(), "club", proximity="SP", linkage="average"), 4)
    0.8239
    """
    variant = {"linkage": linkage, "diameter": diameter}
    return score(G, parts, "Dunn", proximity=proximity, centroid=centroid, **variant, **options)


@_stands_for("Q")
def modularity(G: Any, parts: Any, *, resolution: float = 1.0, **options: Unpack[Options]) -> float:
    r"""Modularity: the share of the weight inside communities, less its expectation given the degrees.

    $$Q = \sum_l \frac{w_l}{W} - \gamma \left(\frac{vol_l}{2W}\right)^2$$

    As in Newman and Girvan 2004 or, on a directed graph, Leicht and Newman 2008. It equals NetworkX's
    and igraph's, loops included. Higher is better.

    On a `Cover` it is Shen et al.'s: a node in m communities counts for 1/m in each, and an edge for the
    product of its ends' shares. `Soft` brings its own shares.

    Parameters
    ----------
    {G, parts}
    resolution : float
        γ. Above 1 it favours smaller communities.
    {options}

    References
    ----------
    Newman and Girvan (2004). Finding and evaluating community structure in networks. Physical Review E 69.

    Leicht and Newman (2008). Community structure in directed networks. Physical Review Letters 100.

    Shen, Cheng, Cai and Hu (2009). Detect overlapping and hierarchical community structure in networks.
    Physica A 388.

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> round(cv.modularity(nx.barbell_graph(3, 0), [{0, 1, 2}, {3, 4, 5}]), 4)
    0.3571
    """
    return score(G, parts, "Q", resolution=resolution, **options)
