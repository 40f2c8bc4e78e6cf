"""Many partitions at once, and which community became which."""

from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import nx_commval as cv
from nx_commval.agreement import find_index, pairwise_scores
from tests.agreement.reference import labelings, related

RUNS = {f"run {i}": related(0, 34, 4, noise=i / 10)[1] for i in range(7)}


@pytest.mark.parametrize("count", [1, 2, 5, 6])
@pytest.mark.parametrize("index", [cv.variation_of_information, cv.wallace, partial(cv.f_measure, beta=2)])
@pytest.mark.parametrize("options", [{}, {"graph": nx.karate_club_graph(), "node_weight": "degree"}])
def test_pairwise_is_the_loop(count, index, options):
    runs = list(RUNS.values())[:count]
    expected = [[index(u, v, **options) for v in runs] for u in runs]
    assert cv.pairwise(runs, index, **options).to_numpy() == pytest.approx(np.array(expected))


def test_pairwise_keeps_keys_and_ignores_the_number_of_threads():
    matrix = cv.pairwise(RUNS, "ami", n_jobs=1)
    assert matrix.index.tolist() == matrix.columns.tolist() == list(RUNS)
    assert matrix.equals(cv.pairwise(pd.DataFrame(RUNS), "ami", n_jobs=2))
    aligned = [cv.Partition.from_codes(labels) for labels in RUNS.values()]
    assert np.array_equal(pairwise_scores(aligned, find_index("ami")), matrix)


def test_pairwise_drops_nodes_pair_by_pair():
    runs = {"all": [0, 0, 1, 1], "head": [0, 1, -1, -1], "tail": [-1, -1, 0, 0]}
    matrix = cv.pairwise(runs, "rand", unassigned="drop")
    assert matrix.loc["all"].tolist() == [1, 0, 1]
    assert np.isnan(matrix.loc["head", "tail"])
    assert matrix.attrs["undefined"] == [
        {"partition": row, "column": column, "reason": "no node has a community in both partitions"}
        for row, column in [("head", "tail"), ("tail", "head")]
    ]
    with pytest.raises(cv.UndefinedScoreError, match="'head' and 'tail'"):
        cv.central_partition(runs, unassigned="drop")


def test_the_central_partition_is_the_medoid():
    assert cv.central_partition(RUNS) == cv.pairwise(RUNS).sum().idxmin()
    assert cv.central_partition([[0, 1, 1], [0, 0, 1]]) == 0


def test_the_diverse_subset_adds_the_farthest():
    distances = cv.pairwise(RUNS)
    chosen = cv.diverse_subset(RUNS, 4)
    assert len(chosen) == 4
    assert chosen[0] == cv.central_partition(RUNS)
    for place in range(1, 4):
        assert chosen[place] == distances[chosen[:place]].min(axis=1).idxmax()
    within = cv.diverse_subset(RUNS, radius=1.0)
    assert distances[within].min(axis=1).max() <= 1 < distances[within[:-1]].min(axis=1).max()


def test_the_diverse_subset_repeats_nothing():
    assert cv.diverse_subset([[0, 0, 1], [1, 1, 0], [0, 1, 1]], 3) == [0, 2]
    for options in ({"size": 0}, {"radius": -1}):
        with pytest.raises(cv.InputError, match=f"{next(iter(options))}="):
            cv.diverse_subset(RUNS, **options)


def test_match_names_the_events():
    before = "aaa" "bbbbb" "ccc" "dd" "eeeee" "ffff"  # fmt: skip
    after = "AAA" "BBBCC" "DDD" "DD" "EEEEF" "FFFF"  # fmt: skip
    links = cv.match(list(before), list(after))
    assert links[["u", "v", "overlap", "matched", "event"]].to_numpy().tolist() == [
        ["a", "A", 3, True, "same"],
        ["b", "B", 3, True, "split"],
        ["b", "C", 2, False, "split"],
        ["c", "D", 3, True, "merged"],
        ["d", "D", 2, False, "merged"],
        ["e", "E", 4, True, "continued"],
        ["f", "F", 4, True, "continued"],
    ]
    assert links.iloc[-1][["size_u", "size_v", "jaccard"]].tolist() == [4, 5, 0.8]
    assert len(cv.match(list(before), list(after), threshold=0)) == 8
    assert set(cv.match([0, 0, 1, 1], [0, 1, 0, 1]).event) == {"mixed"}
    assert cv.match([0, 0, 0, 0, 1], [0, 1, 1, 1, 1]).event.tolist() == [
        "split and merged",
        "split",
        "merged",
    ]
    with pytest.raises(cv.InputError, match="threshold="):
        cv.match([0], [0], threshold=1)


@given(labelings(2))
def test_match_lists_every_community_and_the_best_matching(labels):
    u, v = labels
    links = cv.match(u, v)
    assert (set(links.u), set(links.v)) == (set(u), set(v))
    matched = links[links.matched]
    assert matched.u.is_unique
    assert matched.v.is_unique
    assert matched.overlap.sum() == pytest.approx(len(u) * (1 - cv.classification_error(u, v)))
