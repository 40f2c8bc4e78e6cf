"""Layers of bars, with ribbons for the nodes that the bars of neighbouring layers share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from nx_commval.runtime.arrays import Floats, Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The share of a layer that the gaps may take, and that one gap may take.
GAPS, GAP = 0.2, 0.02
#: A community with less than this share of the nodes is too thin to see.
THINNEST = 0.003
#: A ribbon that is less than this share of both its bars is left out.
FAINTEST = 0.1
DISTINCT_COLOURS = 18


@dataclass
class Bars:
    """The bars of one partition. The communities that are too thin share a last bar."""

    #: The community of each bar but that one.
    shown: Ints
    sizes: Ints
    #: The bar of each community.
    bar_of: Ints
    #: The length of the bars that a node adds.
    unit: float
    #: Where each bar begins, on a line from 0 to 1.
    starts: Floats

    @classmethod
    def of(cls, sizes: Ints, most_nodes: int) -> Bars:
        """Make the bars of communities of these sizes, to the scale of the fullest layer."""
        shown = np.flatnonzero(sizes >= THINNEST * most_nodes)
        bar_of = np.full(len(sizes), len(shown))
        bar_of[shown] = np.arange(len(shown))
        of_bars = np.bincount(bar_of, sizes).astype(int)
        return cls(shown, of_bars, bar_of, (1 - GAPS) / most_nodes, np.zeros(len(of_bars)))

    @property
    def lengths(self) -> Floats:
        """The length of each bar."""
        return self.sizes.astype(float) * self.unit

    @property
    def middles(self) -> Floats:
        """The middle of each bar."""
        return self.starts + self.lengths / 2

    def arrange(self, *keys: Any) -> None:
        """Line the bars up, about the centre, in the order of these keys; the first counts most."""
        order = np.lexsort((*keys[::-1], np.arange(len(self.sizes)) == len(self.shown)))
        gap = min(GAPS / max(len(order) - 1, 1), GAP)
        ends = np.cumsum(self.lengths[order] + gap) - gap
        self.starts[order] = ends - self.lengths[order] + (1 - ends[-1:]) / 2


def flows_between(first: Bars, second: Bars, labels: Ints, next_labels: Ints) -> Ints:
    """Count the nodes that each two bars share, given each node's community in both, or -1."""
    both, shape = (labels >= 0) & (next_labels >= 0), (len(first.sizes), len(second.sizes))
    cells = first.bar_of[labels[both]] * shape[1] + second.bar_of[next_labels[both]]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def draw_layers(
    ax: "Axes",
    layers: Sequence[Bars],
    flows: Sequence[Ints],
    colours: Sequence[np.ndarray],
    *,
    thickness: float,
    downwards: bool,
) -> None:
    """Draw layer i at i, from left to right or downwards. A ribbon has the colour of its thinner bar."""
    from matplotlib.collections import PolyCollection

    def add(outlines: np.ndarray, faces: np.ndarray, **style: Any) -> None:
        points: Any = outlines[..., ::-1] if downwards else outlines
        ax.add_collection(PolyCollection(points, facecolors=faces, linewidths=0, **style))

    for place, layer in enumerate(layers):
        ends = np.array([place - thickness / 2, place + thickness / 2])
        add(_bands(ends, layer.starts, layer.starts, layer.lengths), colours[place], zorder=2)
    for place, shared in enumerate(flows):
        first, second = layers[place : place + 2]
        rows, columns = np.nonzero(shared >= _least_flows(first, second))
        leaving = _stacked(first, second, shared)[rows, columns]
        arriving = _stacked(second, first, shared.T)[columns, rows]
        along = np.linspace(place + thickness / 2, place + 1 - thickness / 2, 12)
        from_thinner = (first.sizes[rows] < second.sizes[columns])[:, None]
        faces = np.where(from_thinner, colours[place][rows], colours[place + 1][columns])
        widths = shared[rows, columns].astype(float) * first.unit
        add(_bands(along, leaving, arriving, widths), faces, alpha=0.35)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def _least_flows(first: Bars, second: Bars) -> Floats:
    """Return the nodes that a ribbon needs. The bar of thin communities would draw one from everywhere."""
    sizes = np.minimum.outer(first.sizes, second.sizes)
    sizes[len(first.shown) :] = np.maximum(first.sizes[len(first.shown) :, None], second.sizes)
    sizes[:, len(second.shown) :] = np.maximum(first.sizes[:, None], second.sizes[len(second.shown) :])
    return FAINTEST * sizes


def _stacked(own: Bars, other: Bars, shared: Ints) -> Floats:
    """Return where each ribbon meets its own bar. They lie in the order of their other ends."""
    order = np.argsort(other.starts)
    before = np.empty(shared.shape)
    before[:, order] = np.cumsum(shared[:, order], axis=1) - shared[:, order]
    return own.starts[:, None] + (before + (own.sizes - shared.sum(axis=1))[:, None] / 2) * own.unit


def _bands(along: Floats, starts: Floats, ends: Floats, widths: Floats) -> np.ndarray:
    """Return the outlines of bands that bend smoothly from their starts to their ends."""
    share = np.linspace(0, 1, len(along))
    edge = starts[:, None] + np.outer(ends - starts, share * share * (3 - 2 * share))
    across = np.hstack([edge, edge[:, ::-1] + widths[:, None]])
    return np.stack(np.broadcast_arrays(np.r_[along, along[::-1]], across), axis=-1)


def distinct_colours(numbers: Ints) -> np.ndarray:
    """Return a colour for each number, or grey for -1."""
    from matplotlib import colormaps

    paired = colormaps["tab20"](np.r_[0:14:2, 16, 18, 1:14:2, 17, 19, 15])
    return paired[np.where(numbers < 0, -1, numbers % DISTINCT_COLOURS)]
