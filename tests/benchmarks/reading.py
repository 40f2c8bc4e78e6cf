"""Reading an edge list to a prepared graph."""

import tempfile
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp
from pyarrow import csv

import nx_commval as cv
from tests.benchmarks.graphs import planted
from tests.benchmarks.measure import race


def same(ours, peer):
    strengths = dict(peer.degree(weight="weight"))
    return ours.edge_count == peer.number_of_edges() and np.allclose(
        ours.strength, [strengths[node] for node in ours.nodes]
    )


def rows(quick):
    upper = sp.triu(planted(2_000 if quick else 1_000_000)[0]).tocoo()
    numbers = [pa.array(upper.row), pa.array(upper.col)]
    names = [pc.binary_join_element_wise("user", each.cast(pa.string()), "") for each in numbers]
    weights = pa.array(np.random.default_rng(0).uniform(0.1, 9, upper.nnz).round(3))
    options = csv.WriteOptions(include_header=False, delimiter=" ", quoting_style="none")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.txt")
        for kind, columns, peer, target in (
            ("", numbers, nx.read_edgelist, 10),
            (", with weights", [*numbers, weights], nx.read_weighted_edgelist, None),
            (", names for ids", names, nx.read_edgelist, None),
        ):
            csv.write_csv(pa.table(columns, list("uvw"[: len(columns)])), path, options)
            yield race(
                f"`read_graph`, {upper.nnz:,} lines{kind}",
                partial(cv.read_graph, path),
                f"`nx.{peer.__name__}`",
                partial(peer, path),
                target,
                agree=same,
                peer_repeat=1,
            )
