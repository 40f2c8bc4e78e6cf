import random

import igraph
import networkx as nx
import pytest

import nx_commval as cv
from nx_commval.errors import InputError, UndefinedScoreError
from tests.benchmarks import graphs


def as_dicts(runs):
    return {run: labels.to_dict() for run, labels in runs.items()}


@pytest.mark.parametrize("cliques", [4, 60])
def test_the_range_fits_the_graph(cliques):
    G = nx.ring_of_cliques(cliques, 5)
    G.add_nodes_from(["alone", "apart"])
    runs = list(cv.sweep(G).values())
    assert len(runs) == 30
    assert runs[0].value_counts().max() >= 5 * cliques / 2
    assert any(labels.nunique() == cliques + 2 for labels in runs)
    assert cv.modularity(G, runs[-1]) < max(cv.modularity(G, labels) for labels in runs) / 2


def test_one_answer_whatever_holds_the_graph():
    G = nx.les_miserables_graph()
    backwards = nx.Graph(list(G.edges(data=True))[::-1])
    state = random.getstate()
    expected = as_dicts(cv.sweep(G, 5))
    assert random.getstate() == state
    assert all(labels.keys() == set(G) for labels in expected.values())
    assert as_dicts(cv.sweep(backwards, 5)) == expected
    assert as_dicts(cv.sweep(igraph.Graph.from_networkx(G), 5)) == expected
    assert as_dicts(cv.sweep(G, 5, weight=None)) != expected


def test_processes_give_the_same_on_nodes_that_cannot_be_copied():
    G = nx.relabel_nodes(nx.karate_club_graph(), lambda node: object())
    assert as_dicts(cv.sweep(G, 3, n_jobs=2)) == as_dicts(cv.sweep(G, 3, n_jobs=1))


def test_a_key_reproduces_its_run():
    G = nx.gnm_random_graph(80, 240, seed=0)
    runs = cv.sweep(G, [2, 1, 2], repeats=2, seed=5)
    assert list(runs) == [(1, 5), (1, 6), (2, 5), (2, 6)]
    assert not runs[1, 5].equals(runs[1, 6])
    for run, labels in (runs | cv.sweep(G, 3, seed=None)).items():
        assert cv.sweep(G, [run.resolution], seed=run.seed)[run].equals(labels)


@pytest.mark.parametrize(
    "options",
    [{"resolutions": bad} for bad in (1, 1.5, [], [-1], [float("nan")], "12")]
    + [{"repeats": 0}, {"seed": -1}],
)
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match=f"{next(iter(options))}="):
        cv.sweep(nx.path_graph(4), **options)


def test_no_edge():
    with pytest.raises(UndefinedScoreError, match="no edge"):
        cv.sweep(nx.empty_graph(3))


def test_a_run_on_a_large_graph_does_not_depend_on_the_others():
    adjacency, _ = graphs.planted(20_000)
    runs = cv.sweep(adjacency, [0, 1.5, 3, 8, 9, 1e9], repeats=2)
    assert [run.resolution for run in runs][::2] == [0, 1.5, 3, 8, 9, 1e9]
    assert runs[1e9, 0].nunique() == 20_000
    assert cv.sweep(adjacency, [3], seed=1, n_jobs=1)[3, 1].equals(runs[3, 1])
    found, peer = (
        cv.modularity(adjacency, each)
        for each in (cv.sweep(adjacency, [1.01])[1.01, 0], graphs.leiden(adjacency))
    )
    assert found > peer - 0.002
