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

    #: The choice comes first.
    ranked: list[int]
    finding: Finding
    alternatives: list[int]
    #: Whether the graph supports the first of them about as well as the choice.
    is_close: bool
    beyond: Beyond | None


def advise(
    references: References,
    candidates: Sequence[Partition],
    judged: Judgement,
    ranked: list[int],
    by_merit: bool,
) -> Advice:
    """Examine the first of the ranked candidates, and look at the graph's other scales."""
    examiner, scales = references.examiner, references.scales()
    finding = examiner.whole(candidates[ranked[0]])
    # Merit is about the whole, and overlooks one group in a graph that is otherwise noise.
    looks_on = by_merit and finding.verdict == "none"
    if looks_on and (found := examiner.standing_out([candidates[place] for place in ranked])):
        first, finding = found
        return Advice([ranked[first], *ranked[:first], *ranked[first + 1 :]], finding, [], False, None)
    taken = ranked[:1]
    for scale in [] if finding.verdict == "none" or finding.is_mostly_noise else scales:
        closest = ranked[int(np.argmax(judged.agreement[ranked, scale]))]
        is_new = agreements(candidates[closest], [candidates[place] for place in taken]).max() < SAME_SCALE
        if is_new and judged.agreement[closest, scale] >= SAME_SCALE:
            taken.append(closest)
    close = [scale for scale in scales if references.strengths[scale] >= CLOSE * references.strengths.max()]
    is_close = len(close) > 1 and (judged.agreement[taken[:2]][:, close] >= SAME_SCALE).any(axis=1).sum() == 2

    terms = terms_of(examiner.runner.graph, candidates[ranked[0]])
    strength = judged.stability[ranked[0]] * finding.recovery.robustness * worth(terms)
    beyond = _beyond(references, judged, finding, strength)
    return Advice(ranked, finding, taken[1 : 1 + MOST_ALTERNATIVES], bool(is_close), beyond)


def _beyond(references: References, judged: Judgement, finding: Finding, strength: float) -> Beyond | None:
    """Return a run that no candidate is like, and that is clearly better than a choice of this strength."""
    examiner, leaders = references.examiner, [references.runs[run] for run in references.keys]
    is_new = judged.agreement.max(axis=0) < SAME_SCALE
    if not is_new.any():
        return None
    for scale in references.scales()[:1]:
        if is_new[scale] and strength < CLEARLY_WEAKER * references.strengths[scale]:
            verdict, _, recovery = examiner.whole(leaders[scale])
            if verdict != "none" and recovery.robustness >= WORTH_A_LOOK:
                return Beyond(references.keys[scale], leaders[scale].k, recovery.robustness)
    if finding.verdict == "none" and (found := examiner.standing_out(leaders)) and is_new[found[0]]:
        return Beyond(references.keys[found[0]], leaders[found[0]].k, found[1].recovery.robustness)
    return None
