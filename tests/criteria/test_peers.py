"""The criteria of edges and the community table, against the libraries that offer them."""

import cdlib
import igraph as ig
import leidenalg
import networkx as nx
import numpy as np
import pytest
from cdlib import evaluation
from infomap import Infomap

import nx_commval as cv
from nx_commval.criteria import columns
from tests.graphs import TRIANGLES, barbell, planted


def communities(labels):
    return [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]


@pytest.fixture(params=["planted", "shuffled", "uneven"])
def case(request):
    G, labels = planted()
    if request.param == "shuffled":
        labels = np.random.default_rng(1).permutation(labels)
    return G, np.maximum(labels, 2) - 2 if request.param == "uneven" else labels


def unweighted(G):
    plain = nx.empty_graph(len(G))
    plain.add_edges_from(G.edges())
    return plain


@pytest.mark.parametrize("directed", [False, True])
def test_networkx_partition_quality(case, directed):
    G, labels = case
    G = nx.DiGraph(G.edges(data=True)) if directed else G
    parts = communities(labels)
    coverage, performance = nx.community.partition_quality(G, parts)
    assert cv.score(G, parts, "Coverage", weight=None) == pytest.approx(coverage)
    assert cv.score(G, parts, "Performance") == pytest.approx(performance)
    G.add_edge(0, 0, weight=4)
    assert cv.score(G, parts, "Performance") == pytest.approx(performance)
    inside = sum(G.subgraph(members).size("weight") for members in parts)
    assert cv.score(G, parts, "Coverage") == pytest.approx(inside / G.size("weight"))


def test_networkx_cuts_with_weights_and_loops(case):
    G, labels = case
    G.add_edge(0, 0, weight=4)
    table, parts = cv.community_table(G, labels), communities(labels)
    for column, peer in {
        "conductance": lambda S: nx.conductance(G, S, weight="weight"),
        "normalized_cut": lambda S: nx.normalized_cut_size(G, S, weight="weight"),
        "cut_weight": lambda S: nx.cut_size(G, S, weight="weight"),
        "internal_weight": lambda S: G.subgraph(S).size("weight"),
        "transitivity": lambda S: nx.transitivity(G.subgraph(S)),
        "pieces": lambda S: nx.number_connected_components(G.subgraph(S)),
        "embeddedness": lambda S: np.mean(
            [d / G.degree(v, "weight") for v, d in G.subgraph(S).degree(weight="weight")]
        ),
    }.items():
        assert table[column].tolist() == pytest.approx(list(map(peer, parts))), column
    assert cv.score(G, labels, "Conductance") == pytest.approx(table["conductance"].mean())
    assert table["modularity"].sum() == pytest.approx(nx.community.modularity(G, parts))
    assert np.average(table["silhouette"], weights=table["size"]) == pytest.approx(cv.silhouette(G, labels))


@pytest.mark.parametrize("directed", [False, True])
def test_leidenalg(case, directed):
    G, labels = case
    graph = ig.Graph.from_networkx(G)
    if directed:
        graph.to_directed("acyclic")
    membership, twice = labels.tolist(), G.size("weight") * (1 if directed else 2)
    cpm = leidenalg.CPMVertexPartition(graph, membership, "weight", resolution_parameter=0.3)
    assert cv.score(graph, labels, "CPM", resolution=0.3) == pytest.approx(cpm.quality() / twice)
    er = leidenalg.RBERVertexPartition(graph, membership, "weight", resolution_parameter=1.5)
    assert cv.score(graph, labels, "ERModularity", resolution=1.5) == pytest.approx(er.quality() / twice)
    surprise = leidenalg.SurpriseVertexPartition(graph, membership, "weight")
    assert cv.score(graph, labels, "Surprise") == pytest.approx(surprise.quality())
    significance = leidenalg.SignificanceVertexPartition(graph, membership)
    assert cv.score(graph, labels, "Significance") == pytest.approx(significance.quality())


@pytest.mark.parametrize("loop", [0, 4])
def test_infomap(case, loop):
    G, labels = case
    G.add_edge(0, 0, weight=loop)
    infomap = Infomap("--silent --two-level --no-infomap")
    infomap.add_links([edge for edge in G.edges(data="weight") if edge[2]])
    result = infomap.run(initial_partition=dict(enumerate(labels.tolist())))
    assert cv.score(G, labels, "MapEquation") == pytest.approx(result.codelength)


def test_cdlib(case):
    G, labels = unweighted(case[0]), case[1]
    clustering, table = cdlib.NodeClustering(communities(labels), G), cv.community_table(G, labels)
    clustering.communities = communities(labels)
    assert cv.score(G, labels, "ModularityDensity") == pytest.approx(
        evaluation.modularity_density(G, clustering).score
    )
    assert cv.score(G, labels, "ZModularity") == pytest.approx(evaluation.z_modularity(G, clustering).score)
    for column, peer in {
        "size": evaluation.size,
        "internal_weight": evaluation.edges_inside,
        "density": evaluation.internal_edge_density,
        "average_internal_degree": evaluation.average_internal_degree,
        "expansion": evaluation.expansion,
        "cut_ratio": evaluation.cut_ratio,
        "flake_odf": evaluation.flake_odf,
        "triangle_participation": evaluation.triangle_participation_ratio,
        "hub_dominance": evaluation.hub_dominance,
        "embeddedness": evaluation.avg_embeddedness,
    }.items():
        assert table[column].tolist() == pytest.approx(peer(G, clustering, summary=False)), column


def test_yang_and_leskovec_where_cdlib_departs(case):
    """CDlib's out-degree "fractions" are counts, and its median is the community's, not the graph's."""
    G, labels = case
    table, strength = cv.community_table(G, labels), dict(G.degree(weight="weight"))
    for label, members in enumerate(communities(labels)):
        inner = dict(G.subgraph(members).degree(weight="weight"))
        fractions = [1 - inner[node] / strength[node] for node in members]
        over = [inner[node] > np.median(list(strength.values())) + 1e-12 for node in members]
        ours = table.loc[label, ["max_odf", "average_odf", "fraction_over_median_degree"]]
        assert ours.tolist() == pytest.approx([max(fractions), np.mean(fractions), np.mean(over)])


def test_only_the_columns_asked_for_are_computed(monkeypatch):
    def never(*arguments):
        raise AssertionError("computed")

    monkeypatch.setattr(columns, "triangles", never)
    table = cv.community_table(barbell(), TRIANGLES, columns=["pieces", "size"], proximity=never)
    assert table.to_dict("list") == {"pieces": [1, 1], "size": [3, 3]}
    with pytest.raises(cv.InputError, match="unknown column 'sise'. Did you mean 'size'"):
        cv.community_table(barbell(), TRIANGLES, columns="sise")


@pytest.mark.parametrize("labels", [[0] * 7, range(7)])
def test_a_table_of_a_partition_with_no_silhouette(labels):
    G = barbell()
    G.add_node(6)
    table = cv.community_table(G, labels)
    assert table.columns[table.isna().any()].tolist() == ["silhouette"]
    assert "2 to n-1 communities" in table.attrs["undefined"][0]["reason"]


def test_conductance_leaves_out_communities_with_no_edge():
    G = nx.barbell_graph(3, 0)
    G.add_nodes_from(range(6, 12))
    assert cv.score(G, [{0, 1, 2}, {3, 4, 5}], "Conductance", unassigned="singletons") == pytest.approx(1 / 7)
    with pytest.raises(cv.UndefinedScoreError, match="two communities with edges"):
        cv.score(G, [range(6)], "Conductance", unassigned="singletons")
