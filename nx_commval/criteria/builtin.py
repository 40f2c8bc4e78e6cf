"""Registers the built-in centroids and criteria under the paper's labels."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from nx_commval.criteria import centroid_based, centroid_rules, edge_based, pair_based
from nx_commval.criteria.dunn import DIAMETERS, LINKAGES, dunn
from nx_commval.criteria.silhouette import silhouette
from nx_commval.registry import register_centroid, register_criterion, summary

#: The paper's criteria, in the order of their registration. A prime marks a similarity form.
PAPER: list[str] = []

register_centroid("medoid", per_partition=True)(centroid_rules.medoid)
register_centroid("degree", per_partition=True)(centroid_rules.degree)


def _add(name: str, formula: Callable[..., float], remark: str = "", **settings: Any) -> None:
    plain = formula.func if isinstance(formula, partial) else formula
    register_criterion(name, description=summary(plain).rstrip(".") + remark, **settings)(formula)
    if settings.get("uses_proximity", True) and not name.startswith("Silhouette"):
        PAPER.append(name)


def _add_both(
    name: str,
    formula: Callable[..., float],
    needs: Sequence[str],
    higher: bool,
    remark: str = "",
    **settings: Any,
) -> None:
    """The similarity form points the other way, except in VRC, whose ratio is inverted."""
    _add(name, formula, remark, higher_is_better=higher, needs=needs, **settings)
    primed = partial(formula, form="similarity")
    _add(
        f"{name}'",
        primed,
        f"{remark}; on similarities",
        higher_is_better=name == "VRC" or not higher,
        needs=needs,
    )


_add("ZIndex", pair_based.zindex, higher_is_better="on_similarity", needs=["together", "mean"])
_add("CIndex", pair_based.cindex, higher_is_better="on_similarity", needs=["together", "extreme_means"])
_add(
    "PB",
    pair_based.point_biserial,
    higher_is_better="on_similarity",
    needs=["together", "overall"],
    aliases=["point_biserial"],
)
_add_both(
    "VRC", centroid_based.variance_ratio, ["to_centroids", "to_center"], True, aliases=["variance_ratio"]
)
_add_both("DB", centroid_based.davies_bouldin, ["to_centroids"], False, aliases=["davies_bouldin"])
_add_both("PBM", centroid_based.pbm, ["to_centroids"], True)
_add_both("Silhouette", silhouette, ["node_sums"], True)
for _stem, _alternative, _remark in (("SWC", False, ""), ("ASWC", True, ", as the ratio b/a")):
    _formula = partial(silhouette, alternative=_alternative, include_self=True)
    _add_both(f"{_stem}0", _formula, ["node_sums"], True, f"{_remark}; a node counts in its own community")
    _add_both(
        f"{_stem}1", partial(_formula, linkage="centroid"), ["to_centroids"], True, f"{_remark}; by centroids"
    )
for _first, _linkage in enumerate(LINKAGES):
    for _second, _diameter in enumerate(DIAMETERS):
        _add(
            f"Dunn{_first}{_second}",
            partial(dunn, linkage=_linkage, diameter=_diameter),  # type: ignore[arg-type]
            f"; {_linkage} linkage, {_diameter} diameter",
            needs=[LINKAGES[_linkage], DIAMETERS[_diameter]],
            aliases=[f"Dunn{_first}3"] * (_second == 2) + ["Dunn"] * (_first == _second == 0),
        )
for _name, _edge_formula, _higher in (
    ("Q", edge_based.modularity, True),
    ("Coverage", edge_based.coverage, True),
    ("Performance", edge_based.performance, True),
    ("Conductance", edge_based.mean_conductance, False),
    ("CPM", edge_based.cpm, True),
    ("ERModularity", edge_based.erdos_renyi_modularity, True),
    ("ZModularity", edge_based.z_modularity, True),
    ("ModularityDensity", edge_based.modularity_density, True),
    ("Surprise", edge_based.surprise, True),
    ("Significance", edge_based.significance, True),
    ("MapEquation", edge_based.map_equation, False),
):
    _add(
        _name, _edge_formula, higher_is_better=_higher, uses_proximity=False, aliases=[_edge_formula.__name__]
    )
