"""The main call on a hub, and estimates where the exact value is out of reach."""

from functools import partial

import numpy as np

import nx_commval as cv
from tests.benchmarks import graphs
from tests.benchmarks.measure import measured


def rows(quick):
    n, degree = (400, 100) if quick else (200_000, 100_000)
    A, labels = graphs.planted(n)
    hubbed, together = (
        graphs.with_hub(A, np.arange(1, degree + 1)),
        np.where(np.arange(n) <= degree, 0, labels + 1),
    )
    for work, graph, parts in (
        ("no hub", A, labels),
        (f"a hub of degree {degree:,} across communities", hubbed, labels),
        ("the same with real weights", graphs.with_real_weights(hubbed), labels),
        ("the hub and its neighbours in one community", hubbed, together),
    ):
        yield measured(f"`zindex`, {n:,} nodes, {work}", partial(cv.zindex, graph, parts), repeat=1)[0]
    A, labels = graphs.planted(5 * n)
    for label in ("Silhouette SP", "ZIndex NP3"):
        call = partial(cv.estimate, A, labels, label, seed=0)
        yield measured(f"`estimate` of `{label}`, 1,000 rows of {5 * n:,}", call, repeat=1)[0]
