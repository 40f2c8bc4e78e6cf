"""The paper's catalogue on the samples of a study."""

from functools import partial

import networkx as nx
import numpy as np

import nx_commval as cv
from tests import reference
from tests.benchmarks.measure import race


def rows(quick):
    data = cv.datasets.girvan_newman(size=6, mean_degree=4, seed=0) if quick else cv.datasets.load("football")
    count, labels = (3, cv.catalogue()[::20]) if quick else (100, cv.catalogue())
    # The reference breaks ties by row, so both sides get nodes that are their row numbers.
    G = nx.convert_node_labels_to_integers(data.graph)
    truth = [G.nodes[node]["community"] for node in G]
    samples = cv.study.sample_partitions(truth, count, seed=0)
    yield race(
        f"{len(labels):,} criteria × {count} partitions of {data.name}",
        lambda: cv.evaluate(G, samples, labels)[labels].to_numpy(),
        "the tests' dense reference",
        lambda: reference.table(nx.to_numpy_array(G), samples, labels),
        30,
        agree=partial(np.allclose, rtol=1e-6, atol=1e-9),
        peer_repeat=1,
    )
