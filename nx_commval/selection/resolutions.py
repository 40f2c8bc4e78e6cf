"""Leiden's partitions over a range of resolutions."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from nx_commval.criteria.null_models import terms_of
from nx_commval.errors import InputError
from nx_commval.partition import Partition
from nx_commval.runtime.checks import Seed, check_count, check_number, whole_seed
from nx_commval.runtime.parallel import Workers
from nx_commval.scoring.call import Call, Options, documented
from nx_commval.search.climbing import workers_for
from nx_commval.search.leiden import leiden
from nx_commval.search.runs import Runner, band_of, run_band

if TYPE_CHECKING:
    import pandas as pd

RESOLUTIONS = 30
#: The resolutions at which the ends of the range are looked for.
_DOWNWARDS, _UPWARDS = 0.5 ** np.arange(1, 30), 10.0 ** np.arange(10).reshape(-1, 2)
#: At the low end, one community has this share of the largest component.
_MERGED = 0.95
#: Runs share a band while a pair is expected to have this much of an edge, or less. At finer scales
#: that would cost up to 0.007 of modularity.
_COARSE = 0.01


class Run(NamedTuple):
    """The key of a partition in a sweep."""

    resolution: float
    seed: int

    def __str__(self) -> str:
        return f"resolution {self.resolution:g}, seed {self.seed}"


@documented
def sweep(
    G: Any,
    resolutions: int | Iterable[float] = RESOLUTIONS,
    *,
    repeats: int = 1,
    seed: Seed = 0,
    **options: Unpack[Options],
) -> "dict[Run, pd.Series]":
    """Find candidate partitions by modularity, over a range of resolutions fitted to the graph.

    The range runs from where one community holds nearly all of the largest component up to where
    modularity has fallen to half of its value at resolution 1. Each run is a short search of `optimize`.

    Parameters
    ----------
    G : graph
        Anything that `prepare` takes.
    resolutions : int or sequence of float
        How many resolutions to space geometrically over that range, or the resolutions themselves.
    repeats : int
        The runs at each resolution, with the seeds ``seed``, ``seed + 1``, and so on.
    seed : int or numpy.random.Generator, optional
        With a generator, or None, a whole number is drawn; the keys tell which.
    {options}

    Returns
    -------
    dict
        For each named tuple ``(resolution, seed)``, a Series of labels by node.

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> runs = cv.sweep(nx.ring_of_cliques(4, 5), [0.01, 1])
    >>> {run: labels.nunique() for run, labels in runs.items()}
    {Run(resolution=0.01, seed=0): 1, Run(resolution=1.0, seed=0): 4}
    """
    check_count("repeats", repeats)
    if not isinstance(resolutions, Iterable) and not (isinstance(resolutions, Integral) and resolutions >= 2):
        raise InputError(
            f"resolutions= is a count of 2 or more, or a list of resolutions, not {resolutions!r}; "
            "put a single resolution in a list"
        )
    wanted = _checked(resolutions) if isinstance(resolutions, Iterable) else int(resolutions)
    call, first = Call.of(G, **options), whole_seed(seed)
    runner, index = Runner.of(call.graph), call.graph.identities.index()
    found = run_sweep(runner, workers_for(call), first, wanted, repeats)
    return {run: runner.by_node(partition, index) for run, partition in found.items()}


def run_sweep(
    runner: Runner,
    workers: Workers,
    seed: int,
    resolutions: int | list[float] = RESOLUTIONS,
    repeats: int = 1,
) -> dict[Run, Partition]:
    """Return the runs on the runner's rows, from the least resolution."""
    if isinstance(resolutions, int):
        resolutions = _spaced(*_fitted_range(runner, workers, seed), resolutions)
    runs = [Run(value, seed + repeat) for value in resolutions for repeat in range(repeats)]
    bands = defaultdict(list)
    for run in runs:
        band = band_of(runner.graph, run.resolution)
        is_coarse = band * runner.graph.adjacency.nnz <= _COARSE * len(runner.graph) ** 2
        bands[Run(band if is_coarse else run.resolution, run.seed)].append(run)
    found = workers.map(_run_band, list(bands.items()), runner, description="sweep")
    by_run = dict(zip(chain(*bands.values()), chain(*found), strict=True))
    return {run: by_run[run] for run in runs}


def _run_band(runner: Runner, task: tuple[Run, list[Run]]) -> list[Partition]:
    (band, seed), runs = task
    resolutions = [run.resolution for run in runs]
    return run_band(runner.graph, runner.problem_at, band, resolutions, np.random.default_rng(seed))


def _run(runner: Runner, seed: int, resolution: float) -> Partition:
    return runner.at(resolution, np.random.default_rng(seed))


def _fitted_range(runner: Runner, workers: Workers, seed: int) -> tuple[float, float]:
    # Two at a time: how many will be needed is not known.
    batches = (workers.map(_run, pair, runner, seed, description="range") for pair in _UPWARDS.tolist())
    found = chain.from_iterable(map(list, batches))
    plain = next(found)
    half = max(terms_of(runner.graph, plain).modularity, 0) / 2

    def is_halved(partition: Partition) -> bool:
        return terms_of(runner.graph, partition).modularity <= half

    halved = (each for each, run in zip(_UPWARDS.ravel()[1:], found, strict=True) if is_halved(run))
    high = float(next(halved, _UPWARDS.max()))
    lower = run_sweep(runner, workers, seed, (high / 10 ** np.array([0.75, 0.5, 0.25])).tolist())
    high = next((run.resolution for run, partition in lower.items() if is_halved(partition)), high)
    return _least_resolution(runner, plain, seed), high


def _least_resolution(runner: Runner, plain: Partition, seed: int) -> float:
    """Merge whole communities of the plain run, which takes next to no time."""
    network, volume = (
        runner.problem_at(1.0).network.merged(plain.labels),
        terms_of(runner.graph, plain).volume,
    )

    def merged(resolution: float) -> Partition:
        return leiden(runner.problem_at(resolution)._replace(network=network), np.random.default_rng(seed))

    components = merged(0.0)
    volume = volume * (components.labels == components.sum(volume).argmax())
    low = (each for each in _DOWNWARDS.tolist() if merged(each).sum(volume).max() >= _MERGED * volume.sum())
    return next(low, _DOWNWARDS[-1])


def _spaced(low: float, high: float, count: int) -> list[float]:
    """Round to the fewest digits, from three, that keep the resolutions apart: they are keys to be typed."""
    exact = np.geomspace(low, high, count)
    rounded = ([float(f"{value:.{digits}g}") for value in exact] for digits in range(3, 18))
    return next(values for values in rounded if len(set(values)) == count)


def _checked(resolutions: Iterable[Any]) -> list[float]:
    values = list(resolutions)
    for value in values:
        check_number("resolutions", value)
    if not values:
        raise InputError("resolutions= is empty")
    return sorted(set(map(float, values)))
