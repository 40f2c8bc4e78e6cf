"""Whether a partition scores better than chance would: a Monte Carlo test of any criterion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import copysign, inf, isnan, nan
from typing import Any, Literal

import numpy as np

from nx_commval import registry
from nx_commval.criteria.labels import Criterion, NameOrFunction
from nx_commval.criteria.null_models import own_label
from nx_commval.errors import InputError, TooLargeError, UndefinedScoreError, check_choice
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import ROUNDING, Floats
from nx_commval.runtime.checks import Seed, check_count, read_seed
from nx_commval.runtime.parallel import Workers
from nx_commval.scoring.call import Call, Scores, documented, take_shared
from nx_commval.scoring.evaluation import score_all
from nx_commval.search.climbing import Search, workers_for
from nx_commval.search.rewiring import Rewiring
from nx_commval.verdicts.detectors import Detector

NullModel = Literal["rewire", "labels"]

#: The p-value up to which words say that a null was beaten.
LEVEL = 0.05
#: This many shuffles share each pass over a proximity.
SHUFFLES_AT_ONCE = 25
#: The middle one of these searches stands for the graph. On a large graph, two searches differ by more than
#: two random graphs do, so with one the verdict would hang on the seed.
OWN_SEARCHES = 3


@dataclass(frozen=True, eq=False)
class Significance:
    """The result of `significance_test`.

    Attributes
    ----------
    criterion : str
        The criterion's label.
    score : float
        The partition's score.
    tested : float
        What is held against the null: the worse of ``score`` and of what the null's own search finds in the
        graph, in the middle one of three tries. With a detector, or with shuffled labels, it is ``score``.
    zscore : float
        How many standard deviations ``tested`` is from the null's mean, signed so that positive is better.
        A single null score has no spread, so any other score gets NaN.
    pvalue : float
        (1 + the null scores that are at least as good) / (1 + all of them), which is never 0.
    reason : str
        What was beaten, and what that shows.
    null_distribution : numpy.ndarray
        The null's scores.
    null : {"rewire", "labels"}
        The null model.
    higher_is_better : bool
        Which way the criterion points.
    undefined : int
        The number of samples that were left out because the criterion had no value on them.
    """

    criterion: str
    score: float
    tested: float
    zscore: float
    pvalue: float
    reason: str
    null_distribution: Floats = field(repr=False)
    null: NullModel
    higher_is_better: bool = field(repr=False)
    undefined: int = field(repr=False)


@documented
def significance_test(
    G: Any,
    parts: Any,
    criterion: NameOrFunction | None = None,
    *,
    null: NullModel = "rewire",
    detector: Callable[..., Any] | None = None,
    samples: int = 199,
    proximity: NameOrFunction | None = None,
    centroid: NameOrFunction = "medoid",
    seed: Seed = None,
    **options: Any,
) -> Significance:
    r"""Test whether a partition scores better than it would in a graph without communities.

    $$p = \frac{1 + \text{null scores at least as good}}{1 + \text{null scores}}$$

    The criterion is optimised in each of many rewired graphs. A partition gets no credit for having been
    optimised harder than those: it counts as no better than what the same search finds in the graph itself.
    So p holds however the partition was found. A small p shows structure beyond degrees and weights, but no
    natural borders, which `diagnose` looks for.

    Parameters
    ----------
    {G, parts}
    criterion : str or callable, optional
        A label or function, as for `score`. The default is "Q", and "BarberQ" on a bipartite graph.
    null : {"rewire", "labels"}
        "rewire" draws graphs with the same degrees, weights, signs and sides, and closely the same
        strengths. "labels"
        shuffles the labels among the nodes. It is only for partitions that did not come from the graph,
        such as metadata: whatever an algorithm finds, even in a random graph, beats shuffled labels.
    detector : callable, optional
        Takes a rewired graph, and returns a partition in any form. It must be what found ``parts``.
        It gets an igraph graph if ``G`` is one, and otherwise a NetworkX graph; and ``seed=``, if it has that
        parameter. By default `optimize` makes a short search; a criterion that it cannot optimise
        scores modularity's partition.
    samples : int
        The size of the null distribution. The least possible p is 1 / (samples + 1).
    proximity : str or callable, optional
        The proximity, if the label names none.
    {centroid}
    seed : int or numpy.random.Generator, optional
        Makes the result repeatable.
    {options}
    **options
        Any other keyword goes to the criterion.

    Returns
    -------
    Significance
        With ``score``, ``null_distribution``, ``zscore``, ``pvalue`` and ``reason``.

    Raises
    ------
    UndefinedScoreError
        If the criterion has no value on the partition, or on any sample of the null.

    References
    ----------
    Guimerà, Sales-Pardo and Amaral (2004). Modularity from fluctuations in random graphs and complex
    networks. Physical Review E 70.

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> G = nx.ring_of_cliques(4, 6)
    >>> cv.significance_test(G, [node // 6 for node in G], "Q", samples=99, seed=0).pvalue
    0.01
    """
    check_choice("null", null, ("rewire", "labels"))
    check_count("samples", samples)
    if detector is not None and (null == "labels" or not callable(detector)):
        raise InputError(
            'detector= must be a function from a graph to a partition, and goes with null="rewire"'
        )
    shared = take_shared(options)
    call, partition = Call.of(G, centroid, **shared).read_one(parts)
    criterion = own_label(call.graph) if criterion is None else criterion
    found = Criterion.of_one(criterion, proximity).with_parameters(options).on(call.graph)
    score = tested = attained = call.score(found, partition)

    ranked = replace(call, graph=call.graph.ranked, workers=Workers(1, False))
    streams = read_seed(seed).spawn(OWN_SEARCHES + samples)
    own, streams = streams[:OWN_SEARCHES], streams[OWN_SEARCHES:]
    run = partial(
        workers_for(call).map, description="significance test", shortcut="Fewer samples= would be quicker."
    )
    if null == "labels":
        batches = [streams[start : start + SHUFFLES_AT_ONCE] for start in range(0, samples, SHUFFLES_AT_ONCE)]
        drawn = run(
            _score_shuffled, batches, ranked, found, partition.take(np.argsort(call.graph.identities.rank))
        )
    elif detector is not None:
        finder = Detector(detector, takes_igraph="igraph" in registry.packages_of(G))
        drawn = run(_score_detected, streams, ranked, found, Rewiring.of(ranked.graph), finder)
    else:
        searched = run(_searched, own, ranked, found)
        attained = _middle([each.values[0, 0] for each in searched], found)
        tested = float((np.fmin if found.higher_is_better else np.fmax)(score, attained))
        drawn = run(_score_searched, streams, ranked, found, Rewiring.of(ranked.graph))
    return _summary(found, score, tested, attained, null, list(drawn))


def _score_shuffled(
    call: Call, criterion: Criterion, partition: Partition, streams: Sequence[np.random.Generator]
) -> Scores:
    return score_all(
        call, [replace(partition, labels=rng.permutation(partition.labels)) for rng in streams], [criterion]
    )


def _score_detected(
    call: Call, criterion: Criterion, rewiring: Rewiring, detector: Detector, rng: np.random.Generator
) -> Scores:
    call = replace(call, graph=rewiring.draw(rng))
    return score_all(call, [detector(call.graph, call.unassigned, rng)], [criterion])


def _score_searched(call: Call, criterion: Criterion, rewiring: Rewiring, rng: np.random.Generator) -> Scores:
    return _searched(replace(call, graph=rewiring.draw(rng)), criterion, rng)


def _searched(call: Call, criterion: Criterion, rng: np.random.Generator) -> Scores:
    try:
        search = Search.of(call, criterion)
    except TooLargeError:  # The test holds for any search, so it does without the pairs that do not fit.
        search = Search(call, criterion, None)
    merit, partition = search.quick(rng)
    if np.isfinite(merit):
        return Scores(np.array([[merit if criterion.higher_is_better else -merit]]), {})
    return score_all(call, [partition], [criterion])


def _middle(attained: list[float], criterion: Criterion) -> float:
    """Return the median of the scores that are defined, or the worse of the middle two."""
    defined = sorted((each for each in attained if not isnan(each)), reverse=criterion.higher_is_better)
    return defined[len(defined) // 2] if defined else nan


def _summary(
    criterion: Criterion,
    score: float,
    tested: float,
    attained: float,
    null: NullModel,
    drawn: Sequence[Scores],
) -> Significance:
    values = np.concatenate([scores.values[:, 0] for scores in drawn])
    defined = values[~np.isnan(values)]
    if not defined.size:
        raise UndefinedScoreError(
            f"{criterion.label} is undefined on every null sample: {drawn[0].reasons[0, 0]}"
        )
    sign = 1 if criterion.higher_is_better else -1
    # A tie within rounding counts against the partition.
    rounding = ROUNDING * np.nan_to_num(np.median(abs(defined)), posinf=0)
    ties = np.isclose(defined, tested, rtol=ROUNDING, atol=rounding)
    as_good = int(np.count_nonzero(ties | (sign * defined > sign * tested)))
    with np.errstate(invalid="ignore"):  # A plugin may score infinity.
        lead, spread = sign * (tested - defined.mean()), defined.std(ddof=1) if len(defined) > 1 else 0.0
    if ties.all():
        zscore = 0.0
    elif len(defined) == 1:
        zscore = nan
    else:
        zscore = copysign(inf, lead) if spread <= ROUNDING * abs(defined.mean()) else float(lead / spread)
    pvalue = (1 + as_good) / (1 + len(defined))
    reason = _in_words(criterion.label, null, as_good, len(defined), pvalue)
    is_attained_better = sign * attained > np.max(sign * defined) + rounding
    if is_attained_better and pvalue > LEVEL >= 1 / (1 + len(defined)):
        reason += " The graph has structure all the same, but by this criterion another partition shows it."
    undefined = len(values) - len(defined)
    return Significance(
        criterion.label,
        score,
        tested,
        zscore,
        pvalue,
        reason,
        defined,
        null,
        criterion.higher_is_better,
        undefined,
    )


def _in_words(label: str, null: NullModel, as_good: int, samples: int, pvalue: float) -> str:
    if null == "rewire":
        rivals = "partitions found in random graphs with the same degrees and strengths"
        shown = "That shows structure, but no natural borders: cuts through a lattice beat them too."
    else:
        rivals = "shuffles of its own labels"
        shown = "That shows no natural borders: what an algorithm finds in a random graph beats them too."
    if pvalue > LEVEL:
        shown = "That is within chance." if 1 / (1 + samples) <= LEVEL else "Those are too few to tell."
    beaten = f"{samples - as_good:,} of {samples:,} {rivals}"
    return f"By {label}, the partition beats {beaten} (p = {pvalue:.2g}). {shown}"
