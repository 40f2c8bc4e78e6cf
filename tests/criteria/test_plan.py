"""Which passes a call makes."""

from dataclasses import dataclass

import networkx as nx
import numpy as np
import pytest

import nx_commval as cv
from nx_commval.engine import store
from nx_commval.engine.plan import ByPartition, Reads, Route, Statistic, plan
from tests.graphs import planted

G, TRUTH = planted()
INSIDE, SOME_ROWS, HALF, ALL = Reads.INSIDE, Reads.SOME_ROWS, Reads.HALF, Reads.ALL


@pytest.fixture
def passes(monkeypatch, small_blocks):
    """What each pass over the pairs has read."""
    made, run = [], store.Store._run

    def noting(self, planned):
        made.extend([planned.reads] * (planned.reads is not Reads.NOTHING))
        run(self, planned)

    monkeypatch.setattr(store.Store, "_run", noting)
    return made


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["Q", "MapEquation"], []),
        (["ZIndex TO"], [INSIDE]),
        (["ZIndex NO"], [HALF]),
        (["ZIndex NO", "PB NO"], [HALF]),
        (["CIndex NO"], [HALF, INSIDE]),
        (["Dunn00 NO"], [HALF]),
        (["Silhouette NO"], [ALL]),
        (["Silhouette TO"], []),
        (["Silhouette SP", "CIndex SP"], []),
        (["Silhouette NP2", "ZIndex NP2", "PB NP2", "Dunn00 NP2", "Dunn01 NP2"], [ALL]),
        (["SWC1 TO"], [INSIDE, SOME_ROWS]),
        (["SWC1 NO", "Silhouette NO"], [ALL, SOME_ROWS]),
        (["SWC1 PC"], [ALL, SOME_ROWS]),
        (["ZIndex NP2", "PB NO"], [HALF, HALF]),
    ],
    ids=str,
)
def test_the_passes_of_a_table(passes, labels, expected):
    cv.evaluate(G, [TRUTH], labels, weight=None, n_jobs=1)
    assert passes == expected


def test_many_partitions_share_one_pass(passes):
    rng = np.random.default_rng(0)
    cv.evaluate(G, [rng.permutation(TRUTH) for _ in range(12)], "ZIndex NO", weight=None, n_jobs=1)
    assert passes == [HALF]


def test_a_prepared_graph_keeps_what_no_partition_changes(passes):
    graph = cv.prepare(G)
    first, again = (cv.point_biserial(graph, TRUTH, proximity="NO", n_jobs=1) for _ in range(2))
    assert passes == [HALF, INSIDE]
    assert again == pytest.approx(first)


def test_the_plan_takes_the_cheapest_routes_and_computes_nothing():
    @dataclass(frozen=True)
    class Named(Statistic):
        name: str

    a, b, c = map(Named, "abc")
    rider, own = Route(HALF, 0.1, reducer=pytest.fail), Route(INSIDE, 0.3, pytest.fail)
    routes = {a: [rider, own], b: [Route(ALL, 0.1, reducer=pytest.fail)], c: [own._replace(after=(a,))]}

    def planned(wanted, known=()):
        return [(each.reads, list(each.routes)) for each in plan(wanted, routes.get, known)]

    assert planned([a]) == [(INSIDE, [a])]
    assert planned([a, b]) == [(ALL, [b, a])]
    assert planned([c]) == [(INSIDE, [a]), (INSIDE, [c])]
    assert planned([c, b], known=[a, b]) == [(INSIDE, [c])]


def test_a_new_statistic_needs_no_change_elsewhere(passes, scratch_registry):
    class Pairs(ByPartition):
        def routes(self, store):
            yield Route(Reads.NOTHING, 0, lambda: [each.pairs_together for each in self.group.partitions])

    cv.register_criterion("Pairs", needs=[Pairs])(
        lambda graph, parts, proximity: proximity.statistic(Pairs, parts)
    )
    assert cv.score(nx.path_graph(5), [0, 0, 0, 1, 1], "Pairs") == 4
    assert not passes
