"""Chooses among candidate partitions, with no ground truth."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import numpy as np

from nx_commval.criteria.labels import Criterion, NameOrFunction
from nx_commval.criteria.null_models import own_label
from nx_commval.errors import InputError, UndefinedScoreError
from nx_commval.graph import PreparedGraph
from nx_commval.partition import Partition, keyed_partitions
from nx_commval.runtime.arrays import Floats
from nx_commval.runtime.checks import Seed, whole_seed
from nx_commval.scoring.call import Call, Options, Scores, documented
from nx_commval.scoring.evaluation import default_criteria, partition_index, score_all
from nx_commval.selection.advice import advise
from nx_commval.selection.candidates import Candidates
from nx_commval.selection.reasons import explain
from nx_commval.selection.refining import refined
from nx_commval.selection.result import Selection
from nx_commval.selection.rule import References
from nx_commval.verdicts.examination import Examiner

_OWN_COLUMNS = ("communities", "stability", "merit", "rank")


@documented
def select(
    G: Any,
    candidates: Any = None,
    *,
    by: NameOrFunction | None = None,
    criteria: NameOrFunction | Iterable[NameOrFunction] | None = None,
    proximity: NameOrFunction | None = None,
    centroid: NameOrFunction = "medoid",
    seed: Seed = 0,
    **options: Unpack[Options],
) -> Selection:
    """Choose the partition to use, with no ground truth.

    It sweeps modularity's resolution, on the graph and on perturbed copies of it. A run is strong if it stays
    the same over a threefold range of resolutions, comes back in the copies, and has a fair modularity.
    The candidate with the greatest merit wins: its adjusted Rand index with the strongest runs, times a
    factor for its own modularity. So no candidate's merit depends on its rivals. If the winner is no
    better than chance but another candidate holds a community that is, that one is chosen.

    Read ``verdict`` before you act: where it is "none", the best candidate is no better than chance.
    One community and all singletons never win. Under ``unassigned="drop"`` the candidates are compared on
    the nodes that all of them cover.

    Parameters
    ----------
    G : graph
        Anything that `prepare` takes.
    candidates : mapping, sequence or DataFrame, optional
        Partitions in any form and order: by key, by position, or as columns of labels. The default is
        ``sweep(G)``. A hierarchy stands for its `levels`, and more are tried around the best of them.
    by : str or callable, optional
        Choose by this criterion alone, such as ``"ZIndex' TO"``, in its own direction.
    criteria : sequence of str or callable, optional
        Further columns for the table, which do not change the choice. The default is that of `evaluate`.
    proximity : str or callable, optional
        The proximity for labels that name none.
    {centroid}
    seed : int or numpy.random.Generator, optional
        Seeds the sweep and the perturbed copies.
    {options}

    Returns
    -------
    Selection

    Raises
    ------
    UndefinedScoreError
        If no candidate can win.

    References
    ----------
    Karrer, Levina and Newman (2008). Robustness of community structure in networks. Physical Review E 77.

    Weir, Emmons, Gibson, Taylor and Mucha (2017). Post-processing partitions to identify domains of
    modularity optimization. Algorithms 10.

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> G = nx.ring_of_cliques(4, 5)
    >>> candidates = {size: {node: node // size for node in G} for size in (2, 5, 10, 20)}
    >>> cv.select(G, candidates).best
    5
    >>> len(cv.select(G).communities)
    4
    """
    import pandas as pd

    call = Call.of(G, centroid, **options)
    deciding = None if by is None else Criterion.of(by, proximity)
    columns = _criteria(call.graph, deciding, criteria, proximity)
    call.check(columns)
    read, references = _read(call, candidates, deciding, whole_seed(seed))
    sizes = np.array([partition.k for partition in read.distinct])
    proper = (sizes > 1) & (sizes < len(read.call.graph))
    scores = score_all(read.call, read.distinct, columns)
    figures = {criterion.label: scores.values[:, column] for column, criterion in enumerate(columns)}
    arranged = list(map(references.examiner.runner.arranged, read.distinct))
    judged = references.judge(arranged, [keys[0] for keys in read.keys if candidates is None])
    figures |= {"stability": judged.stability, "merit": judged.merit}

    label = "merit" if deciding is None else deciding.label
    signed = figures[label] * (1 if deciding is None or deciding.higher_is_better else -1)
    ranked = _ranked(np.where(proper, signed, np.nan), scores.values[:, 0])
    if not ranked:
        why = scores.reasons[int(proper.argmax()), list(figures).index(label)]
        raise UndefinedScoreError(f"{label} is undefined on every candidate: {why}")
    advice = advise(references, arranged, judged, ranked, by_merit=deciding is None)
    top, ranked = ranked[0], advice.ranked

    rank = pd.Series(range(1, len(ranked) + 1), ranked, dtype="Int64")
    distinct = pd.DataFrame({"communities": sizes, **figures}).assign(rank=rank)
    table = distinct.take(read.rows).set_axis(partition_index(key for keys in read.keys for key in keys))
    table.attrs = _attributes(read, columns, scores)
    best, *alternatives = (read.keys[place][0] for place in [ranked[0], *advice.alternatives])
    return Selection(
        best,
        table,
        alternatives,
        explain(read, distinct, label, top, advice),
        label,
        advice.finding.verdict,
        advice.finding.recovery.robustness,
        advice.beyond and advice.beyond.run,
        read,
        references.examiner,
    )


def _read(
    call: Call, candidates: Any, deciding: Criterion | None, seed: int
) -> tuple[Candidates, References]:
    """Without candidates, the reference runs are the candidates too."""
    if candidates is None:
        references, index = References.of(Examiner.of(call, seed)), call.graph.identities.index()
        by_node = references.examiner.runner.by_node
        read = Candidates.read(call, {run: by_node(found, index) for run, found in references.runs.items()})
    else:
        call = call.named_by(candidates)
        keyed = keyed_partitions(candidates, call.graph)
        read = Candidates.read(call, keyed)
    if not any(1 < partition.k < partition.n for partition in read.distinct):
        which = "the graph shows no communities: every run" if candidates is None else "every candidate"
        raise UndefinedScoreError(f"{which} is one community or all singletons, so none can win")
    if candidates is None:
        return read, references
    references = References.of(Examiner.of(read.call, seed))

    def worth(partitions: Sequence[Partition]) -> Floats:
        if deciding is None:
            return references.judge(list(map(references.examiner.runner.arranged, partitions))).merit
        values = score_all(read.call, partitions, [deciding]).values[:, 0]
        return values if deciding.higher_is_better else -values

    return refined(call, keyed, read, worth), references


def _criteria(
    graph: PreparedGraph, deciding: Criterion | None, shown: Any, proximity: NameOrFunction | None
) -> list[Criterion]:
    """Modularity comes first, since the rule and the ties need it."""
    if shown is None:
        shown = default_criteria(graph, proximity)
    wanted = [*Criterion.several([own_label(graph), "Q"]), *Criterion.several(shown, proximity)]
    wanted += [deciding] if deciding else []
    for criterion in wanted:
        if criterion.label in _OWN_COLUMNS:
            raise InputError(f"the table has its own column {criterion.label!r}; rename the criterion")
    return list({criterion.label: criterion for criterion in wanted}.values())


def _ranked(values: Floats, modularity: Floats) -> list[int]:
    """Best first, without the NaNs. Ties go to the greater modularity, then to the coarser."""
    order = np.lexsort((-_rounded(modularity), -_rounded(values)))
    return order[~np.isnan(values[order])].tolist()


def _rounded(values: Floats) -> Floats:
    """Hide the rounding that the order of the nodes leaves in a sum."""
    mantissa, exponent = np.frexp(values)
    return np.ldexp(mantissa.round(12), exponent)


def _attributes(read: Candidates, columns: Sequence[Criterion], scores: Scores) -> dict[Any, Any]:
    directions = {criterion.label: criterion.higher_is_better for criterion in columns}
    return {
        "higher_is_better": directions | {"stability": True, "merit": True},
        "undefined": [
            {"partition": key, "column": columns[column].label, "reason": reason}
            for (row, column), reason in sorted(scores.reasons.items())
            for key in read.keys[row]
        ],
    }
