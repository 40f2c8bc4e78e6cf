import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_commval as cv
from nx_commval.study import sample_partitions

LABELS = np.repeat(np.arange(5), 8)


def refines(fine, coarse):
    return len(set(zip(fine, coarse, strict=True))) == len(set(fine))


def test_splits_refine_the_truth_into_parts_of_two_or_more():
    first, *variants = sample_partitions(LABELS, 40, merge=0, seed=0)[:20]
    assert (first == LABELS).all()
    for labels in variants:
        assert refines(labels, LABELS)
        assert labels.max() > 4
        assert np.bincount(labels).min() >= 2


def test_merges_coarsen_the_truth_down_to_two_communities():
    variants = sample_partitions(LABELS, 60, split=0, merge=1, seed=0)[1:30]
    assert all(refines(LABELS, labels) for labels in variants)
    assert {len(set(labels)) for labels in variants} == {2, 3}


def test_the_second_half_moves_nodes_of_the_first():
    samples = sample_partitions(np.arange(4000) % 4, 10, move=0.3, seed=0)
    for source, moved in zip(samples[:5], samples[5:], strict=True):
        stayed = 1 - cv.classification_error(source, moved)
        assert stayed == pytest.approx(0.7 + 0.3 / len(set(source)), abs=0.06)


@pytest.mark.parametrize("truth", [[0], [0, 0, 1, 1], [0] * 9, list(range(9))])
def test_truths_with_little_to_vary(truth):
    assert [len(labels) for labels in sample_partitions(truth, 7, seed=0)] == [len(truth)] * 7


def test_every_form_and_order_gives_the_same_samples():
    labels = dict(enumerate(LABELS.tolist()))
    sets = [set(np.flatnonzero(label == LABELS).tolist()) for label in range(5)]
    G = nx.empty_graph(40)
    nx.set_node_attributes(G, labels, "group")
    expected = sample_partitions(LABELS, 12, seed=3)
    forms = [
        (dict(reversed(labels.items())), dict),
        (pd.Series(LABELS).map("abcde".__getitem__), dict),
        ("group", dict),
        (sets[::-1], list),
        (iter(sets), list),
        (igraph.VertexClustering(igraph.Graph(40), LABELS.tolist()), list),
        (LABELS.tolist(), np.ndarray),
    ]
    for truth, kind in forms:
        samples = sample_partitions(truth, 12, graph=G if isinstance(truth, str) else None, seed=3)
        assert all(isinstance(sample, kind) for sample in samples)
        assert [cv.rand(u, v) for u, v in zip(samples, expected, strict=True)] == [1] * 12
    assert not np.array_equal(sample_partitions(LABELS, 12, seed=4), expected)


def test_dropped_nodes_stay_out():
    samples = np.array(sample_partitions([-1, *LABELS], 6, unassigned="drop", seed=0))
    assert (samples[:, 0] == -1).all()
    assert np.array_equal(samples[:, 1:], sample_partitions(LABELS, 6, seed=0))


@pytest.mark.parametrize("options", [{"count": 0}, {"count": 2.5}, {"split": 2}, {"move": float("nan")}])
def test_bad_options(options):
    with pytest.raises(cv.InputError, match=f"{next(iter(options))}="):
        sample_partitions(LABELS, **options)
