"""The cluster tree: partitions from coarse to fine, and how their communities divide."""

from collections.abc import Hashable, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from nx_commval.agreement import Comparison
from nx_commval.errors import InputError, a_few
from nx_commval.graph import Nodes
from nx_commval.partition import Partition, keyed_partitions, read_partitions
from nx_commval.plots.captions import caption
from nx_commval.plots.ribbons import THINNEST, Bars, distinct_colours, draw_layers, flows_between
from nx_commval.plots.style import HIGHLIGHT, MUTED, axes
from nx_commval.plots.tree_colours import shades_of
from nx_commval.runtime.arrays import Ints
from nx_commval.runtime.checks import Seed, check_count, whole_seed
from nx_commval.scoring.call import Call, Options, documented
from nx_commval.selection import Run, Selection
from nx_commval.selection.candidates import Candidates
from nx_commval.verdicts.examination import Examiner

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: A bar's height, where rows are 1 apart.
BAR = 0.34
ROUNDS_OF_ORDERING = 3


@documented
def cluster_tree(
    partitions: Any,
    *,
    graph: Any = None,
    color: Any = None,
    chosen: Hashable | None = None,
    most: int = 12,
    seed: Seed = 0,
    ax: "Axes | None" = None,
    **options: Unpack[Options],
) -> "Axes":
    """Draw a row for each partition, from coarse to fine, with ribbons for the nodes that two rows share.

    A community's bar is as wide as its members. Where ribbons from several bars meet in one, the rows
    disagree, which is a sign of too fine a cut. Communities with under 0.3% of the nodes are drawn together
    in grey, and a ribbon that is under a tenth of both its communities is left out.

    Parameters
    ----------
    partitions : Selection, mapping, sequence, DataFrame or hierarchy
        What `select` or `sweep` returned, or any partitions of the same nodes.
    graph : graph, optional
        Their graph, which a `Selection` brings with it, as it does its seed and the options below.
    color : str, mapping or array, optional
        "robustness", as in `diagnose`, which is the default where there is a graph; a column of
        `community_table`; or a number for each node, or such an attribute's name, for its mean. With
        "community", the default otherwise, a bar has the colour of the community in the chosen row, or else
        in the middle row, that it shares most nodes with.
    chosen : hashable, optional
        The key of the row to mark. For a `Selection` the default is what it recommends.
    most : int
        The rows to draw. Of more partitions, copies go first, then those with much grey, and the rest
        are thinned evenly. The chosen one stays.
    seed : int or numpy.random.Generator, optional
        Seeds the robustness.
    ax : matplotlib.axes.Axes, optional
        Where to draw.
    {options}

    References
    ----------
    Zappia and Oshlack (2018). Clustering trees: a visualization for evaluating clusterings at multiple
    resolutions.

    Examples
    --------
    >>> import nx_commval as cv
    >>> ax = cv.plots.cluster_tree({"fine": list("aabbcc"), "coarse": list("xxxxyy")})
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['coarse (2)', 'fine (3)']
    """
    check_count("most", most, 2)
    call, nodes, read = _read(partitions, graph, options)
    if chosen is None and isinstance(partitions, Selection) and partitions.verdict != "none":
        chosen = partitions.best
    if chosen is not None and chosen not in read:
        raise InputError(f"chosen= must be one of the keys {a_few(read, len(read))}, not {chosen!r}")
    keys = _thinned(read, chosen, most)
    rows = [read[key] for key in keys]
    layers = [Bars.of(row.sizes, len(nodes)) for row in rows]
    flows = [
        flows_between(*two, upper.labels, lower.labels)
        for two, (upper, lower) in zip(pairwise(layers), pairwise(rows), strict=True)
    ]
    _untangle(layers, flows)
    if isinstance(partitions, Selection):
        shades = shades_of(color, rows, nodes, call, lambda _: partitions._examiner)
    else:
        shades = shades_of(color, rows, nodes, call, partial(Examiner.of, seed=whole_seed(seed)))

    ax = axes(ax, (10.0, 1.2 + 0.48 * len(rows)))
    marked = None if chosen is None else keys.index(chosen)
    if shades is None:
        colours = _by_community(layers, rows, len(rows) // 2 if marked is None else marked)
    else:
        colours = _by_shade(ax, layers, *shades)
    draw_layers(ax, layers, flows, colours, thickness=BAR, downwards=True)
    ax.set(xlim=(-0.01, 1.01), ylim=(len(rows) - 0.6, -0.4), xticks=[], ylabel="partition (communities)")
    names = [f"{_name(key, keys)} ({row.k:,})" for key, row in zip(keys, rows, strict=True)]
    ax.set_yticks(range(len(rows)), names, fontsize="small")
    if marked is not None:
        ax.axhspan(
            marked - 0.8 * BAR,
            marked + 0.8 * BAR,
            fill=False,
            color=HIGHLIGHT,
            lw=1.8,
            clip_on=False,
            zorder=3,
        )
        ax.get_yticklabels()[marked].set(color=HIGHLIGHT, fontweight="bold")
    _name_bars(ax, layers, rows, colours)
    return ax


def _read(
    partitions: Any, graph: Any, options: Options
) -> tuple[Call | None, Nodes, dict[Hashable, Partition]]:
    """With a graph, the partitions are taken on the nodes that all of them cover, as in `select`."""
    if isinstance(partitions, Selection):
        candidates = partitions._read
    elif graph is not None:
        call = Call.of(graph, **options).named_by(partitions)
        candidates = Candidates.read(call, keyed_partitions(partitions, call.graph))
    else:
        if unused := options.keys() - {"unassigned"}:
            raise InputError(f"{min(unused)}= needs graph=")
        keyed = keyed_partitions(partitions)
        nodes, aligned = read_partitions(keyed, None, options.get("unassigned", "error"))
        return None, nodes, dict(zip(keyed, aligned, strict=True))
    shared = np.flatnonzero(np.logical_and.reduce([each.assigned for each in candidates.aligned.values()]))
    read = {key: each.take(shared) for key, each in candidates.aligned.items()}
    return candidates.call, candidates.call.graph.identities, read


def _thinned(read: dict[Hashable, Partition], chosen: Hashable, most: int) -> list[Hashable]:
    """Return the keys of the rows, from coarse to fine."""
    keys = sorted(read, key=lambda key: (read[key].k, -read[key].pairs_together, key != chosen))
    if len(keys) <= most:
        return keys
    keys[1:] = [
        key
        for last, key in pairwise(keys)
        if key == chosen or not Comparison().table(read[last], read[key]).identical
    ]
    visible = [key for key in keys if key == chosen or _shows_communities(read[key])]
    keys = visible if len(keys) > most and len(visible) > 1 else keys
    places = np.unique(np.linspace(0, len(keys) - 1, most).round().astype(int))
    if chosen is not None:
        places[abs(places - keys.index(chosen)).argmin()] = keys.index(chosen)
    return [keys[place] for place in places.tolist()]


def _shows_communities(row: Partition) -> bool:
    return bool(row.sizes[row.sizes >= max(THINNEST * row.n, 2)].sum() > 0.8 * row.sizes.sum())


def _untangle(layers: Sequence[Bars], flows: Sequence[Ints]) -> None:
    """Put each bar under its main parent, and among its siblings towards those that it shares nodes with."""
    for layer in layers:
        layer.arrange(-layer.sizes)
    steps = list(zip(pairwise(layers), flows, strict=True))
    for _ in range(ROUNDS_OF_ORDERING):
        for (upper, lower), shared in steps[::-1]:
            upper.arrange(_centres(shared, lower))
        for (upper, lower), shared in steps:
            lower.arrange(
                upper.starts[shared.argmax(axis=0)], _centres(shared.T, upper).round(9), lower.starts
            )


def _centres(shared: Ints, other: Bars) -> np.ndarray:
    """Return the mean place of each bar's nodes in another row. Squares keep a few strays from moving it."""
    weights = shared.astype(float) ** 2
    return weights @ other.middles / np.maximum(weights.sum(axis=1), 1)


def _by_community(layers: Sequence[Bars], rows: Sequence[Partition], reference: int) -> list[np.ndarray]:
    number = np.argsort(np.argsort(layers[reference].starts))
    number[len(layers[reference].shown) :] = -1
    colours = []
    for layer, row in zip(layers, rows, strict=True):
        numbers = number[
            flows_between(layer, layers[reference], row.labels, rows[reference].labels).argmax(axis=1)
        ]
        numbers[len(layer.shown) :] = -1
        colours.append(distinct_colours(numbers))
    return colours


def _by_shade(
    ax: "Axes", layers: Sequence[Bars], name: str, values: Sequence[np.ndarray]
) -> list[np.ndarray]:
    from matplotlib import cm, colormaps, colors

    shown = [
        np.append(each[layer.shown], np.nan)[: len(layer.sizes)]
        for each, layer in zip(values, layers, strict=True)
    ]
    scale = colors.Normalize(0, 1) if name == "robustness" else colors.Normalize()
    scale.autoscale_None(np.ma.masked_invalid(np.concatenate(shown)))
    mapping = cm.ScalarMappable(scale, colormaps["viridis_r"].with_extremes(bad=MUTED))
    ax.figure.colorbar(mapping, ax=ax, label=caption(name, 40), fraction=0.025, pad=0.02)
    return [mapping.to_rgba(np.ma.masked_invalid(each)) for each in shown]


def _name(key: Hashable, keys: Sequence[Any]) -> str:
    if all(isinstance(each, Run) for each in keys):
        return f"resolution {key.resolution:.3g}"  # type: ignore[attr-defined]
    return caption(" ".join(map(str, key)) if type(key) is tuple else key, 28)


def _name_bars(
    ax: "Axes", layers: Sequence[Bars], rows: Sequence[Partition], colours: Sequence[np.ndarray]
) -> None:
    """Write a community's label on its bar, where there is room."""
    points_high, points_wide = (72 / ax.figure.dpi * side for side in (ax.bbox.height, ax.bbox.width))
    if BAR * points_high / len(rows) < 7:
        return
    for place, (layer, row) in enumerate(zip(layers, rows, strict=True)):
        for bar, code in enumerate(layer.shown.tolist()):
            name = caption(row.names[code])
            if layer.lengths[bar] * points_wide > 4.5 * len(name) + 3:
                ink = "black" if colours[place][bar, :3] @ (0.3, 0.6, 0.1) > 0.5 else "white"
                ax.text(
                    layer.middles[bar], place, name, color=ink, ha="center", va="center_baseline", fontsize=7
                )
