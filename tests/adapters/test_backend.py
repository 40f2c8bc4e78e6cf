"""The NetworkX backend gives NetworkX's values. `networkx_suite.py` runs NetworkX's own tests on it."""

from fractions import Fraction

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nx_commval as cv
from tests.graphs import TRIANGLES, barbell
from tests.programs import run

pytestmark = pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs")
every_class = pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
NODES = ["a", 3, (0, 1), 0, frozenset(), 1]
nodes = st.sampled_from(NODES)
attributes = st.fixed_dictionaries({}, optional={"weight": st.integers(0, 3), "value": st.floats(0.1, 9)})
edges = st.lists(st.tuples(nodes, nodes, attributes), min_size=1, max_size=15)
weights = st.sampled_from(["weight", "value", "absent", None])


def graph(kind, listed):
    G = nx.empty_graph(NODES, kind)
    G.add_edges_from(listed)
    return G


def assert_same(function, *args, **options):
    try:
        expected = function(*args, **options, backend="networkx")
    except (ZeroDivisionError, nx.NetworkXError) as error:
        with pytest.raises(type(error)):
            function(*args, **options, backend="commval")
    else:
        assert function(*args, **options, backend="commval") == pytest.approx(expected, abs=1e-12)


@every_class
@given(edges, st.lists(nodes | st.just("stranger")), st.sets(nodes) | st.none(), weights)
def test_cuts(kind, listed, S, T, weight):
    G = graph(kind, listed)
    for function in (nx.normalized_cut_size, nx.conductance, nx.edge_expansion):
        assert_same(function, G, S, T, weight)
    if T is not None or not G.is_directed():  # NetworkX fails without T on a directed graph.
        assert_same(nx.cut_size, G, S, T, weight)
        assert_same(nx.mixing_expansion, G, S, T, weight)
    assert_same(nx.volume, G, S, weight)
    assert_same(nx.node_expansion, G, S)
    assert_same(nx.boundary_expansion, G, S)


@every_class
@given(edges, st.lists(st.integers(0, 3), min_size=6, max_size=6), weights, st.sampled_from([0, 1, 2.5]))
def test_qualities(kind, listed, labels, weight, resolution):
    G = graph(kind, listed)
    parts = [[node for node, own in zip(NODES, labels, strict=True) if own == label] for label in range(4)]
    assert_same(nx.community.partition_quality, G, parts)
    if G.size(weight):
        assert_same(nx.community.modularity, G, parts, weight, resolution)
    for broken in ([*parts, [0]], [*parts, ["stranger"]], [NODES[1:]]):
        assert_same(nx.community.modularity, G, broken)


def test_a_later_weight_and_a_change_behind_a_view_are_seen():
    G = barbell()
    view = nx.restricted_view(G, [], [(0, 1)])
    for change in (lambda: None, lambda: G.edges[2, 3].update(weight=5), lambda: G.add_edge(0, 5)):
        change()
        assert_same(nx.community.modularity, G, TRIANGLES)
        assert_same(nx.community.modularity, view, TRIANGLES)
        assert_same(nx.cut_size, view, {0, 1, 2}, weight="weight")


@pytest.mark.parametrize("weight", [-1, Fraction(1, 3)])
def test_what_the_backend_cannot_take_goes_back_to_networkx(weight):
    G = barbell()
    G.edges[2, 3]["weight"] = weight
    expected = nx.community.modularity(G, TRIANGLES)
    with pytest.raises(NotImplementedError):
        nx.community.modularity(G, TRIANGLES, backend="commval")
    with nx.config.backend_priority(algos=["commval"]):
        assert nx.community.modularity(G, TRIANGLES) == expected


def test_under_priority_small_cuts_stay_with_networkx():
    G = nx.path_graph(30)
    with nx.config.backend_priority(algos=["commval"]):
        assert nx.cut_size(G, S=[4]) == 2
        assert not G.__networkx_cache__.get("backends")
        assert nx.cut_size(G, range(15)) == 1
        assert G.__networkx_cache__["backends"]["commval"]


def test_leiden_finds_the_best_partition_of_karate():
    G = nx.relabel_nodes(nx.karate_club_graph(), str)
    options = {"metric": "modularity"} if "networkx" in nx.community.leiden_communities.backends else {}
    found = nx.community.leiden_communities(G, seed=1, backend="commval", **options)
    assert found == nx.community.leiden_communities(G, seed=1, backend="commval", **options)
    assert cv.modularity(G, found) == pytest.approx(0.4449, abs=1e-4)


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph])
@given(edges, st.lists(st.sets(nodes), max_size=3), weights, st.booleans())
def test_overlapping_modularity(kind, listed, cover, weight, complete):
    cover = [*cover, set(NODES[:4]), set(NODES[3:])] if complete else cover
    assert_same(nx.community.overlapping_modularity, graph(kind, listed), cover, weight=weight, resolution=2)


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph])
@given(edges, st.sets(nodes), st.sets(nodes), weights)
def test_bipartite_modularity(kind, listed, side, first, weight):
    G = graph(kind, [edge for edge in listed if (edge[0] in side) != (edge[1] in side)])
    assert_same(nx.bipartite.modularity, G, [first, set(NODES) - first], side, weight=weight, resolution=2)


def test_networkx_loads_nothing_of_ours_unless_asked():
    run("""
        import sys, networkx as nx
        G = nx.barbell_graph(3, 0)
        nx.community.modularity(G, [{0, 1, 2}, {3, 4, 5}])
        assert "commval" in nx.community.modularity.backends and not G.__networkx_cache__.get("backends")
        ours = {name for name in sys.modules if name.startswith("nx_commval")}
        assert ours == {"nx_commval_adapters", "nx_commval_adapters.backend"}, ours
    """)
