"""The tables of a report."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from nx_commval.graph import PreparedGraph
from nx_commval.partition import Partition
from nx_commval.reporting.text import column_text
from nx_commval.runtime.arrays import ROUNDING, Floats
from nx_commval.selection import Selection
from nx_commval.verdicts.diagnosis import Diagnosis
from nx_commval.verdicts.examination import ROBUST_COMMUNITY

if TYPE_CHECKING:
    import pandas as pd

ROWS_SHOWN = 10
#: A random graph often holds a community of up to this many nodes that is as good as a real one.
_TOO_SMALL_TO_CONFIRM = 50


class Cell(NamedTuple):
    """Text, with the style classes that it takes."""

    text: str
    style: str = ""


class Table(NamedTuple):
    """What the page's template lays out. Each heading has a note under it, and each row a mark."""

    headings: list[tuple[Cell, str]]
    rows: list[tuple[str, list[Cell]]]


def with_scores(table: "pd.DataFrame", scores: "pd.DataFrame | None") -> "pd.DataFrame":
    """Return a copy of a selection's table with the further columns of a table from `evaluate`."""
    joined = table.copy()
    if scores is not None:
        further = [label for label in scores if label not in table]
        row_of = {key: row for row, key in enumerate(scores.index)}
        for label in further:
            joined[label] = scores[label].to_numpy()[[row_of[key] for key in table.index]]
        joined.attrs = {
            "higher_is_better": scores.attrs["higher_is_better"] | table.attrs["higher_is_better"],
            "undefined": table.attrs["undefined"]
            + [cell for cell in scores.attrs["undefined"] if cell["column"] in further],
        }
    return joined


def marks_of(selection: Selection) -> list[str]:
    """Return a word or two, or nothing, to set beside each row of a selection's table."""
    marks = dict.fromkeys(selection.alternatives, "alternative")
    marks[selection.best] = "" if selection.verdict == "none" else "chosen"
    return [marks.get(key, "") for key in selection.table.index]


def undefined(table: "pd.DataFrame") -> dict[tuple[str, str], list[str]]:
    """Return the columns that have no value, by partition and reason."""
    columns = defaultdict(list)
    for cell in table.attrs.get("undefined", ()):
        columns[str(cell["partition"]), cell["reason"]].append(cell["column"])
    return columns


def candidates(table: "pd.DataFrame", selection: Selection) -> Table:
    """Return every candidate, with each column's direction and its best values."""
    directions = table.attrs["higher_is_better"]
    columns = {"candidate": list(map(str, table.index))} | {label: table[label].tolist() for label in table}
    laid_out = _lay_out(columns, _arrows(table), marks_of(selection))
    # One community has a perfect conductance, and is no partition to commend.
    can_win = table["rank"].notna().to_numpy()
    for column, label in enumerate(columns):
        if label in directions and can_win.sum() > 1:
            signed = np.where(
                can_win, table[label].to_numpy(float) * (1 if directions[label] else -1), np.nan
            )
            for row in np.flatnonzero(np.isclose(signed, np.fmax.reduce(signed), ROUNDING, 0)):
                cells = laid_out.rows[row][1]
                cells[column] = cells[column]._replace(style="best")
    return laid_out


def doubtful_communities(graph: PreparedGraph, partition: Partition, diagnosis: Diagnosis) -> Table:
    """Return the largest communities that are not solid or not connected. A lone node is no community."""
    shown = doubtful(diagnosis).nlargest(ROWS_SHOWN, "size")
    members = dict(zip(partition.names, partition.members(), strict=True))
    hubs = [
        rows[np.argsort(-graph.degree[rows], kind="stable")[:3]]
        for rows in map(members.__getitem__, shown.index)
    ]
    columns = {
        "community": list(map(str, shown.index)),
        "best-connected members": [", ".join(map(str, graph.identities.take(rows))) for rows in hubs],
        **{name: shown[name].tolist() for name in ("size", "verdict", "robustness", "pvalue", "min_cut")},
        "what to do": [_remedy(row) for row in shown.itertuples()],
    }
    columns["pvalue"] = [round(each, 3) for each in columns["pvalue"]]
    return _lay_out(columns, _arrows(diagnosis.communities), [""] * len(shown))


def doubtful(diagnosis: Diagnosis) -> "pd.DataFrame":
    """Return the rows of the communities that need a second look."""
    return diagnosis.communities.query("size > 1 and (verdict != 'solid' or min_cut == 0)")


def _remedy(community: Any) -> str:
    if not community.min_cut:
        return "Split it into its connected pieces."
    if community.merge_with is not None:
        return f"Merge it with {community.merge_with}."
    is_robust = community.robustness >= ROBUST_COMMUNITY
    if community.verdict != "none" and is_robust:
        return "Treat it as part of a continuum."
    if is_robust and community.size <= _TOO_SMALL_TO_CONFIRM:
        return "Use it with care: it is robust, but too small to confirm alone."
    if community.verdict == "none":
        return "Do not interpret it."
    return "Rely only on its surest nodes."


def worst_nodes(graph: PreparedGraph, partition: Partition, diagnosis: Diagnosis, widths: Floats) -> Table:
    """Return the nodes that mostly part from their fellows, in communities that are better than chance."""
    sureness, labels = diagnosis.nodes.to_numpy(), partition.labels
    verdict_of = diagnosis.communities["verdict"].to_dict()
    is_real = np.array([verdict_of[name] != "none" for name in partition.names])
    order = np.lexsort((graph.identities.rank, -graph.degree, sureness.round(2)))
    shown = order[(is_real[labels] & (sureness < 0.5))[order]][:ROWS_SHOWN]
    ties = graph.loopless.adjacency[shown] @ csr_array(
        (np.ones(partition.n), (np.arange(partition.n), labels))
    )
    columns = {
        "node": list(map(str, graph.identities.take(shown))),
        "community": _names(partition, labels[shown]),
        "most tied to": _names(partition, ties.toarray().argmax(axis=1)),
        "sureness": sureness[shown].tolist(),
        "silhouette": widths[shown].tolist(),
    }
    return _lay_out(columns, {"sureness": "↑ higher", "silhouette": "↑ higher"}, [""] * len(shown))


def _arrows(table: "pd.DataFrame") -> dict[str, str]:
    return {
        label: "↑ higher" if higher else "↓ lower"
        for label, higher in table.attrs["higher_is_better"].items()
    }


def _names(partition: Partition, codes: Any) -> list[str]:
    return [str(partition.names[code]) for code in codes.tolist()]


def _lay_out(columns: Mapping[str, list[Any]], notes: Mapping[str, str], marks: Sequence[str]) -> Table:
    styles = ["name" if cells and isinstance(cells[0], str) else "" for cells in columns.values()]
    texts = zip(*(column_text(cells, "–") for cells in columns.values()), strict=True)
    return Table(
        [(Cell(label, style), notes.get(label, "")) for label, style in zip(columns, styles, strict=True)],
        [(mark, list(map(Cell, row, styles, strict=True))) for mark, row in zip(marks, texts, strict=True)],
    )
