"""The table that a study rests on: samples around each truth, scored by indices and criteria."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from nx_commval.arrays import Floats
from nx_commval.checks import check_count
from nx_commval.criteria.labels import Criterion, NameOrFunction, catalogue
from nx_commval.detection import Seed
from nx_commval.errors import InputError
from nx_commval.partition.codes import is_pandas
from nx_commval.scoring.call import Options, documented
from nx_commval.scoring.table import score_all
from nx_commval.study.cases import Case, Index, read_cases
from nx_commval.study.sampler import Sampler

if TYPE_CHECKING:
    import pandas as pd

#: The paper ranks criteria under each of these.
INDICES = ("ari", "rand", "jaccard", "nmi", "ami")
#: Scoring small graphs is mostly Python. From this many scores on, processes repay their start.
SCORES_WORTH_PROCESSES = 300_000


@documented
def score_samples(
    datasets: Any,
    criteria: Any = None,
    *,
    indices: Any = INDICES,
    samples: int = 100,
    split: float = Sampler.split,
    merge: float = Sampler.merge,
    move: float = Sampler.move,
    proximity: NameOrFunction | None = None,
    centroid: NameOrFunction = "medoid",
    seed: Seed = None,
    **options: Unpack[Options],
) -> "pd.DataFrame":
    """Draw partitions around each graph's truth, and score them by agreement indices and by criteria.

    Parameters
    ----------
    datasets : data set, or a sequence or mapping of them
        Each is a pair ``(graph, truth)``, a `Dataset`, or a name that `datasets.load` knows.
    criteria : sequence of str or callable, optional
        Labels, as for `score`. The default is the whole `catalogue`, which suits small graphs.
    indices : sequence
        Names or functions, as for `compare`. After a space, a name may say what to count: "ari edges", or
        nodes by a weight, as in "ari degree". A pair ``(index, options)`` takes those of `contingency`.
    samples : int
        The number of partitions for each graph.
    split, merge, move : float
        The chances of `sample_partitions`.
    proximity : str or callable, optional
        The proximity for labels that name none.
    {centroid}
    seed : int or numpy.random.Generator, optional
        The same seed gives the same samples, whatever scores them.
    {options}

    Returns
    -------
    pandas.DataFrame
        A row for each graph and sample; sample 0 is the truth. The columns are "nodes", "communities", the
        indices and the criteria, with NaN where undefined. ``attrs["indices"]`` and ``attrs["criteria"]``
        tell for each whether higher is better.

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> karate = {"karate": (nx.karate_club_graph(), "club")}
    >>> cv.study.score_samples(karate, "Q", indices="ari", seed=0).head(1).round(3)
                   nodes  communities  ari      Q
    graph  sample
    karate 0          34            2  1.0  0.391
    """
    import pandas as pd

    check_count("samples", samples, 3)
    sampler, by_index = Sampler(split, merge, move), Index.several(indices)
    found = Criterion.several(catalogue() if criteria is None else criteria, proximity)
    columns = ["nodes", "communities", *(each.label for each in by_index), *(each.label for each in found)]
    if len(set(columns)) < len(columns):
        raise InputError("a criterion has the name of an index; register it under its own")
    cases, workers = read_cases(datasets, centroid, **options)
    if len(cases) == 1:  # With no other graph to run beside it, its own passes take the threads.
        cases = [cases[0]._replace(call=replace(cases[0].call, workers=workers))]
    tables = workers.map(
        _score_case,
        list(enumerate(np.random.default_rng(seed).spawn(len(cases)))),
        cases,
        (sampler, samples, by_index, found),
        description="study",
        prefer="processes" if len(cases) * samples * len(found) >= SCORES_WORTH_PROCESSES else "threads",
        shortcut="Fewer criteria=, above all none on SP or on 3 hops, would be quicker.",
    )
    rows = [(case.name, sample) for case in cases for sample in range(samples)]
    scores = pd.DataFrame(
        np.vstack(list(tables)), pd.MultiIndex.from_tuples(rows, names=["graph", "sample"]), columns
    )
    scores[["nodes", "communities"]] = scores[["nodes", "communities"]].astype(int)
    scores.attrs["indices"] = {index.label: index.entry.higher_is_better for index in by_index}
    scores.attrs["criteria"] = {criterion.label: criterion.higher_is_better for criterion in found}
    return scores


def _score_case(
    cases: Sequence[Case],
    plan: tuple[Sampler, int, Sequence[Index], Sequence[Criterion]],
    task: tuple[int, np.random.Generator],
) -> Floats:
    (sampler, count, indices, criteria), case = plan, cases[task[0]]
    partitions = case.aligned(sampler.draw(case.ranked_truth, count, task[1]))
    sizes = [(partition.n, partition.k) for partition in partitions]
    return np.hstack(
        [sizes, case.agreement(partitions, indices), score_all(case.call, partitions, criteria).values]
    )


def as_scores(source: Any, criteria: Any, indices: Any, options: dict[str, Any]) -> "pd.DataFrame":
    """Return the table that `score_samples` made, or make it from data sets."""
    if not is_pandas(source, "DataFrame"):
        return score_samples(source, criteria, indices=indices, **options)
    if not {"indices", "criteria", "graph", "nodes", "communities"} <= {
        *source.attrs,
        *source.index.names,
        *source,
    }:
        raise InputError(
            'a DataFrame in place of data sets must come from score_samples, and keep its level "graph" and '
            'its columns "nodes" and "communities"'
        )
    if options:
        raise InputError(f"these samples are scored already; give {next(iter(options))}= to score_samples")
    return source


def columns_of(scores: "pd.DataFrame", kind: str, wanted: Any = None) -> list[str]:
    """Return the labels of some "indices" or "criteria" in a table, or of all that it holds."""
    held = [label for label in scores.attrs.get(kind, ()) if label in scores.columns]
    # A column is known by its label, even if it came from a function that was never registered.
    labels = held if wanted is None else [wanted] if isinstance(wanted, str) else wanted
    if isinstance(labels, list) and labels and all(isinstance(each, str) and each in held for each in labels):
        return list(dict.fromkeys(labels))
    found: Any = Index.several(labels) if kind == "indices" else Criterion.several(labels)
    for label in (each.label for each in found if each.label not in held):
        raise InputError(f"the table has no column {label!r}; add it to score_samples({kind}=)")
    return [each.label for each in found]


def sample_statistics(datasets: Any, *, index: Any = None, **options: Any) -> "pd.DataFrame":
    """Describe the samples of each graph: how many communities they have, and how close they are.

    Parameters
    ----------
    datasets : data sets or DataFrame
        As in `score_samples`, or the table that it returned.
    index : str or callable, optional
        The default is ARI, or the table's first index.
    **options
        For `score_samples`, such as ``seed``.

    Returns
    -------
    pandas.DataFrame
        A row for each graph: its nodes, true communities and samples; then the mean, sd, least and
        greatest of the samples' communities, and of the index.

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> table = cv.study.sample_statistics((nx.karate_club_graph(), "club"), seed=0)
    >>> table[["nodes", "communities", "samples", "ari max"]]
           nodes  communities  samples  ari max
    graph
    graph     34            2      100      1.0
    """
    scores = as_scores(datasets, [], "ari" if index is None else index, options)
    label, graphs = columns_of(scores, "indices", index)[0], scores.groupby(level="graph", sort=False)
    figures = {"mean": "mean", "sd": "std", "min": "min", "max": "max"}
    return graphs.agg(
        nodes=("nodes", "first"),
        communities=("communities", "first"),
        samples=("nodes", "size"),
        **{
            f"{column} {name}": (column, figure)
            for column in ("communities", label)
            for name, figure in figures.items()
        },
    )
