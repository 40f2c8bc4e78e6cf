"""What goes with a choice: the verdict on it, other scales, and a better one that no candidate has."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nx_commval.criteria.null_models import terms_of
from nx_commval.partition import Partition
from nx_commval.selection.resolutions import Run
from nx_commval.selection.rule import SAME_SCALE, Judgement, References, worth
from nx_commval.verdicts.examination import Finding
from nx_commval.verdicts.robustness import agreements

MOST_ALTERNATIVES = 3
#: A run is clearly better than a candidate that has less than this share of its strength.
CLEARLY_WEAKER = 0.85
#: A scale with this share of the greatest strength often wins under another seed.
CLOSE = 0.95
#: A run that is less robust is mostly arbitrary, and not worth sending anyone to.
WORTH_A_LOOK = 0.5


class Beyond(NamedTuple):
    """One of our own runs, at a scale that no candidate has."""

    run: Run
    communities: int
    robustness: float


class Advice(NamedTuple):
    """Candidates go by their places."""

    finding: Finding
    alternatives: list[int]
    #: Whether the graph supports the first of them about as well as the choice.
    is_close: bool
    beyond: Beyond | None


def advise(
    references: References, candidates: Sequence[Partition], judged: Judgement, ranked: list[int]
) -> Advice:
    """Examine the first of the ranked candidates, and look at the graph's other scales."""
    examiner, best, scales = references.examiner, ranked[0], references.scales()
    finding, taken, beyond = examiner.whole(candidates[best]), [best], None
    for scale in scales if finding.verdict != "none" else []:
        closest = ranked[int(np.argmax(judged.agreement[ranked, scale]))]
        is_new = agreements(candidates[closest], [candidates[place] for place in taken]).max() < SAME_SCALE
        if is_new and judged.agreement[closest, scale] >= SAME_SCALE:
            taken.append(closest)

    if scales and judged.agreement[:, scales[0]].max() < SAME_SCALE:
        run, terms = references.keys[scales[0]], terms_of(examiner.runner.graph, candidates[best])
        strength = judged.stability[best] * finding.recovery.robustness * worth(terms)
        if strength < CLEARLY_WEAKER * references.strengths[scales[0]]:
            verdict, _, recovery = examiner.whole(references.runs[run])
            if verdict != "none" and recovery.robustness >= WORTH_A_LOOK:
                beyond = Beyond(run, references.runs[run].k, recovery.robustness)
    close = [scale for scale in scales if references.strengths[scale] >= CLOSE * references.strengths.max()]
    is_close = (judged.agreement[taken[:2]][:, close] >= SAME_SCALE).any(axis=1).sum() == 2
    return Advice(finding, taken[1 : 1 + MOST_ALTERNATIVES], bool(is_close and len(close) > 1), beyond)
