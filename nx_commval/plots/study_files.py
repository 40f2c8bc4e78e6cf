"""Saves the figures of a whole study."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from nx_commval.plots.study import chance_bias, criterion_against_index, knee, ranking
from nx_commval.plots.style import literal, require_matplotlib

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

#: `save_study` marks these in each ranking, and sets them against ARI.
FEATURED = ("ZIndex' TO", "Q")


def save_study(tables: "Mapping[str, pd.DataFrame]", folder: str | os.PathLike[str]) -> list[Path]:
    """Draw the tables of `study.reproduce` as PNG files, and return their paths.

    The files are study-ranking.png, study-bias.png, study-knee.png and study-criteria.png, and they replace
    any of those names.

    Parameters
    ----------
    tables : mapping
        From `study.reproduce`.
    folder : str or path
        It is made if need be.

    Examples
    --------
    >>> import tempfile, nx_commval as cv
    >>> tables = cv.study.reproduce(seeds=1, families="LFR 0.4", criteria="Q", graphs=1, samples=10)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     [path.name for path in cv.plots.save_study(tables, folder)]
    ['study-ranking.png', 'study-bias.png', 'study-knee.png', 'study-criteria.png']
    """
    require_matplotlib()
    Path(folder).mkdir(parents=True, exist_ok=True)
    paths = []
    for name, figure in _study_figures(tables):
        paths.append(Path(folder, f"study-{name}.png"))
        figure.savefig(paths[-1], dpi=90)
    return paths


def _study_figures(tables: "Mapping[str, pd.DataFrame]") -> "Iterator[tuple[str, Figure]]":
    ranked, scores = tables["ranking"], tables["scores"]
    featured = [label for label in FEATURED if label in scores]
    families, graphs = ranked.index.unique("family"), scores.index.unique("graph")
    figure, panels = _panels(len(families))
    for family, ax in zip(families, panels, strict=True):
        ranking(ranked.loc[family], top=10, highlight=featured, ax=ax).set_title(literal(family))
    yield "ranking", figure
    for name, draw in (("bias", chance_bias), ("knee", knee)):
        figure, panels = _panels(len(graphs))
        for graph, ax in zip(graphs, panels, strict=True):
            draw(tables[name], graph=graph, ax=ax)
        yield name, figure
    pairs = [(graph, label) for graph in graphs[-2:] for label in featured or [ranked.index[0][1]]]
    figure, panels = _panels(len(pairs))
    for (graph, label), ax in zip(pairs, panels, strict=True):
        criterion_against_index(scores, label, graph=graph, ax=ax)
    yield "criteria", figure


def _panels(count: int) -> "tuple[Figure, list[Axes]]":
    """Lay out two panels to a row, on a figure that pyplot does not hold on to."""
    from matplotlib.figure import Figure

    columns, rows = min(count, 2), (count + 1) // 2
    figure = Figure((5.2 * columns, 3.3 * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
