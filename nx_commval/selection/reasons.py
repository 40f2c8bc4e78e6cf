"""Puts a choice into words."""

from collections.abc import Hashable
from numbers import Number
from typing import TYPE_CHECKING

from nx_commval.selection import rule
from nx_commval.selection.candidates import Candidates
from nx_commval.selection.resolutions import Run

if TYPE_CHECKING:
    import pandas as pd

#: Below these, the reason advises caution.
WEAK_STABILITY, WEAK_MODULARITY = 0.5, 0.1


def name_of(key: Hashable) -> str:
    """Return what a sentence calls a candidate."""
    if isinstance(key, Run):
        return f"the run at {key}"
    return f"candidate {key}" if isinstance(key, Number) else f'candidate "{key}"'


def explain(
    read: Candidates,
    table: "pd.DataFrame",
    by: str,
    ranked: list[int],
    others: list[int],
    leaders: list[rule.Lead],
) -> str:
    """Say why the first of ``ranked`` won. The table has a row for each distinct candidate."""
    best, modularity, stability = ranked[0], table["Q"], table["stability"]

    def named(place: int) -> str:
        return f"{name_of(read.keys[place][0])} ({read.distinct[place].k:,} communities)"

    among = f"of {len(table):,} distinct candidates"
    if len(ranked) == 1:
        won = f"is the only one that can win, with modularity {modularity[best]:.3f}"
    elif by == "merit":
        won = (
            f"has the greatest product of modularity ({modularity[best]:.3f}) and stability "
            f"({stability[best]:.2f}) {among}"
        )
    else:
        won = f"has the best {by} ({table[by][best]:.4g}) {among}"
    sentences = [f"{named(best)} {won}"]
    for lead in leaders:
        if lead.place == best and len(ranked) > 1:
            low = 0 if lead.low == rule.LEAST_RESOLUTION else lead.low
            sentences.append(
                f"none has a greater modularity at resolutions from {_short(low)} to {_short(lead.high)}"
            )
    plain = max(ranked, key=lambda place: round(modularity[place], 12))
    if plain != best:
        agreement = read.agreement_with(best)[plain]
        sentences.append(f"modularity alone prefers {named(plain)}; their ARI is {agreement:.2f}")
    if others:
        sentences.append(f"also stable, at another scale: {'; '.join(map(named, others))}")
    if modularity[best] < WEAK_MODULARITY:
        sentences.append("its modularity is low, so it may show no communities at all")
    elif stability[best] < WEAK_STABILITY and len(ranked) > 1:
        sentences.append("its stability is low, so the graph may have no clear scale")
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)


def _short(resolution: float) -> str:
    return f"{float(f'{resolution:.3g}'):g}"
