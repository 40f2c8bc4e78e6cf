"""Puts a choice into words."""

from collections.abc import Hashable
from numbers import Number
from typing import TYPE_CHECKING

from nx_commval.selection.advice import Advice
from nx_commval.selection.candidates import Candidates
from nx_commval.selection.resolutions import Run
from nx_commval.verdicts.robustness import agreements

if TYPE_CHECKING:
    import pandas as pd


def name_of(key: Hashable) -> str:
    """Return what a sentence calls a candidate."""
    if isinstance(key, Run):
        return f"the run at {key}"
    return f"candidate {key}" if isinstance(key, Number) else f'candidate "{key}"'


def explain(read: Candidates, table: "pd.DataFrame", by: str, top: int, advice: Advice) -> str:
    """Give the verdict on the choice, and say why it won. The table's rows are distinct; ``top`` leads it."""
    ranked, best, is_real = advice.ranked, advice.ranked[0], advice.finding.verdict != "none"

    def named(place: int) -> str:
        return f"{name_of(read.keys[place][0])} ({read.distinct[place].k:,} communities)"

    sentences = [advice.finding.in_words(named(best))]
    if top != best:
        sentences.append(
            f"It is chosen for what stands out in it, since {named(top)}, with the best {by}, is no better "
            "than chance."
        )
    elif len(ranked) > 1:
        sentences.append(
            f"It has the best {by} ({table[by][best]:.3g}) of {len(table):,} distinct candidates"
            + ("." if is_real else ", and none is recommended.")
        )
    if advice.beyond:
        run, communities, robustness = advice.beyond
        sentences.append(
            f"A scale outside the candidates is clearly better: resolution {run.resolution:g} gives "
            f"{communities:,} communities, with robustness {robustness:.2f}. "
            "Select with no candidates to get it."
        )
    # Modularity is the table's first criterion.
    plain = max(ranked, key=table.iloc[:, 1].round(12).get)
    if is_real and not advice.finding.is_mostly_noise and top == best != plain:
        (agreement,) = agreements(read.distinct[best], [read.distinct[plain]])
        sentences.append(f"Modularity alone prefers {named(plain)}; their ARI is {agreement:.2f}.")
    others = list(map(named, advice.alternatives))
    if advice.is_close:
        sentences.append(
            f"It is a close call: the graph supports {others.pop(0)} about as well, so take the scale that "
            "suits your question."
        )
    if others:
        sentences.append(f"Also worth a look, at another scale: {'; '.join(others)}.")
    return " ".join(sentences)
