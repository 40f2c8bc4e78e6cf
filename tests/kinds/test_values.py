"""Scores of directed, signed and bipartite graphs: worked values, peers and laws."""

import bct
import infomap
import networkx as nx
import numpy as np
import pytest

import nx_commval as cv
from nx_commval import registry
from tests import reference
from tests.criteria.test_against_reference import assert_same, labels_on
from tests.criteria.test_laws import BUILT_IN, FAULTY_BY_FORMULA, PROXIMITIES

KINDS = {
    "directed": cv.datasets.planted_directed,
    "signed": cv.datasets.planted_signed,
    "bipartite": cv.datasets.planted_bipartite,
}


def random_matrix(seed, n=14, signed=False, directed=False, loops=False):
    rng = np.random.default_rng(seed)
    A = (rng.normal(size=(n, n)) if signed else rng.random((n, n))) * (
        rng.random((n, n)) < 0.3 + seed % 2 / 2
    )
    A = A if directed else np.triu(A) + np.triu(A, 1).T
    return A if loops else A * (1 - np.eye(n)), rng.permutation(np.arange(n) % 3)


def test_the_worked_values():
    G = nx.Graph(["a1", "a2", "b1", "b2", "b3", "c3", "c4"])
    graph, parts = cv.prepare(G, bipartite=list("abc")), [set("ab12"), set("c34")]
    assert cv.score(graph, parts, "BarberQ") == pytest.approx(16 / 49)
    assert cv.modularity(graph, parts) == pytest.approx(31 / 98)

    G = nx.barbell_graph(3, 0)
    G.add_weighted_edges_from([(3, 4, -1), (0, 5, -1), (1, 4, -2)])
    graph = cv.prepare(G, signed=True)
    assert cv.modularity(graph, [0, 0, 0, 1, 1, 1]) == pytest.approx(73 / 240)
    assert cv.score(graph, [0, 0, 0, 1, 1, 1], "AsymmetricQ") == pytest.approx(311 / 720)
    assert cv.score(graph, [0, 0, 0, 1, 1, 1], "Frustration") == pytest.approx(2 / 10)

    G = nx.DiGraph(["01", "12", "20", "23", "34", "45", "53", "50", "46"])
    assert cv.score(G, [set("012"), set("3456")], "MapEquation") == pytest.approx(2.599253, abs=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_signed_criteria_equal_bctpy_and_their_formulas(seed):
    A, labels = random_matrix(seed, signed=True)
    graph, together = cv.prepare(A, signed=True), np.equal.outer(labels, labels)
    for label, kind in (("Q", "gja"), ("AsymmetricQ", "sta")):
        assert cv.score(graph, labels, label) == pytest.approx(
            bct.modularity_und_sign(A, labels + 1, kind)[1]
        )
    against = abs(A)[(A < 0) == together].sum() / abs(A).sum()
    assert cv.score(graph, labels, "Frustration") == pytest.approx(against)
    potts = ((A - 0.1 * (1 - np.eye(len(A)))) * together).sum() / abs(A).sum()
    assert cv.score(graph, labels, "CPM(resolution=0.1)") == pytest.approx(potts)
    table = cv.community_table(graph, labels)
    assert table["modularity"].sum() == pytest.approx(cv.modularity(graph, labels))
    assert table["frustration"].sum() == pytest.approx(against)
    assert table["cut_weight"].sum() == pytest.approx(A[~together].sum())
    assert "conductance" not in table


@pytest.mark.parametrize("seed", range(6))
def test_signed_proximities_equal_the_dense_reference(seed, small_blocks):
    A, labels = random_matrix(seed, signed=True)
    wanted = labels_on([stem + hat for stem in ("A", "AR", "PC", "NPC") for hat in ("", "^")])
    table = cv.evaluate(cv.prepare(A, signed=True), [labels], wanted, n_jobs=1)
    assert_same(table, reference.table(A, [labels], wanted))


@pytest.mark.parametrize("seed", range(4))
def test_signed_arcs_and_loops_count_as_in_each_layer(seed):
    A, labels = random_matrix(seed, signed=True, directed=seed % 2, loops=True)
    kind, parts = (
        nx.DiGraph if seed % 2 else nx.Graph,
        [set(np.flatnonzero(labels == each)) for each in range(3)],
    )
    positive, negative = (nx.from_numpy_array((sign * A).clip(0), create_using=kind) for sign in (1, -1))
    heft = positive.size("weight"), negative.size("weight")
    expected = heft[0] * nx.community.modularity(positive, parts, resolution=2)
    expected -= heft[1] * nx.community.modularity(negative, parts)
    assert cv.modularity(cv.prepare(A, signed=True), labels, resolution=2) == pytest.approx(
        expected / sum(heft)
    )


@pytest.mark.parametrize("seed", range(4))
def test_barber_equals_its_formula(seed):
    rng = np.random.default_rng(seed)
    B, labels = rng.random((9, 6)) * (rng.random((9, 6)) < 0.5), rng.integers(3, size=15)
    excess = B - 1.5 * np.outer(B.sum(axis=1), B.sum(axis=0)) / B.sum()
    expected = (excess * np.equal.outer(labels[:9], labels[9:])).sum() / B.sum()
    graph = cv.prepare(B, bipartite=True)
    assert cv.score(graph, labels, "BarberQ", resolution=1.5) == pytest.approx(expected)
    terms = cv.community_table(graph, labels)["barber_modularity"]
    assert terms.sum() == pytest.approx(cv.score(graph, labels, "BarberQ"))


@pytest.mark.parametrize("seed", range(6))
def test_arcs_count_as_in_networkx_and_infomap(seed):
    A, labels = random_matrix(seed, directed=True, loops=seed > 2)
    A[seed] = 0  # A walker is stuck there.
    G = nx.DiGraph(A)
    table, skeleton = cv.community_table(G, labels), cv.community_table(A + A.T, labels)
    for label, row in table.iterrows():
        nodes = set(np.flatnonzero(labels == label).tolist())
        assert row["cut_weight"] == pytest.approx(nx.cut_size(G, nodes, set(G) - nodes, "weight"))
        assert row["conductance"] == pytest.approx(nx.conductance(G, nodes, weight="weight"))
        assert row["normalized_cut"] == pytest.approx(nx.normalized_cut_size(G, nodes, weight="weight"))
        assert row["internal_weight"] == pytest.approx(G.subgraph(nodes).size("weight"))
        assert row["pieces"] == nx.number_weakly_connected_components(G.subgraph(nodes))
    for column in ("transitivity", "triangle_participation", "hub_dominance", "local_modularity"):
        assert table[column].tolist() == pytest.approx(skeleton[column].tolist())
    for column in ("density", "cut_ratio"):
        assert table[column].tolist() == pytest.approx((skeleton[column] / 2).tolist())
    assert cv.score(G, labels, "Conductance") == pytest.approx(table["conductance"].mean())

    peer = infomap.Infomap("--silent --two-level --directed --no-infomap")
    peer.add_links(G.edges(data="weight"))
    result = peer.run(initial_partition=dict(enumerate(labels.tolist())))
    assert cv.score(G, labels, "MapEquation") == pytest.approx(result.codelength)


def test_a_community_of_sinks_has_no_perfect_conductance():
    table = cv.community_table(nx.DiGraph([(0, 1), (1, 0), (1, 2)]), [0, 0, 1])
    assert table["conductance"].tolist() == [np.inf, np.inf]


def supported(graph):
    for entry in BUILT_IN:
        for name in PROXIMITIES if entry.uses_proximity else [""]:
            able = set(entry.supports) & set(
                registry.proximities.get(name).supports if name else entry.supports
            )
            yield f"{entry.name} {name}".strip(), not graph.why_not(able, entry.requires)


@pytest.mark.parametrize("kind", KINDS)
def test_planted_beats_shuffled_or_is_refused_at_once(kind):
    data = KINDS[kind](mixing=0.1, mean_degree=30, seed=0)
    graph, truth = cv.prepare(data.graph), np.arange(128) // 32
    assert graph.traits == {kind}
    verdicts = dict(supported(graph))
    for label in [label for label in verdicts if not verdicts[label]][::7]:
        with pytest.raises(cv.InputError, match="directed|signed|bipartite"):
            cv.score(graph, truth, label)
    # On a bipartite graph most proximities put the sides first; the manual says which do not.
    labels = [each for each in verdicts if verdicts[each] and (kind != "bipartite" or " " not in each)]
    labels += [entry.name for entry in BUILT_IN if entry.uses_proximity and kind == "bipartite"]
    table = cv.evaluate(graph, [truth, np.random.default_rng(0).permutation(truth)], labels)
    gains = table.iloc[0] - table.iloc[1]
    failing = [each for each in labels if not gains[each] * (1 if cv.higher_is_better(each) else -1) > 0]
    on_m = "" if kind != "bipartite" else " M"
    assert not [each for each in failing if not FAULTY_BY_FORMULA.fullmatch(each + on_m)]


@pytest.mark.parametrize("seed", range(3))
def test_modules_beat_the_sides_under_every_default(seed):
    G = cv.datasets.planted_bipartite(seed=seed).graph if seed else nx.davis_southern_women_graph()
    both = {"modules": cv.optimize(G), "sides": "bipartite"}
    table = cv.evaluate(G, both)
    assert list(table)[:4] == ["communities", "BarberQ", "Q", "ZIndex' M"]
    for label, higher in table.attrs["higher_is_better"].items():
        assert (table[label]["modules"] > table[label]["sides"]) == higher, label
    for function in (cv.zindex, cv.point_biserial, cv.cindex, cv.silhouette):
        assert function(G, both["modules"]) > function(G, "bipartite")
    assert cv.select(G, both).best == "modules"


def test_a_proximity_that_was_asked_for_is_not_left_out():
    G = cv.datasets.planted_directed(seed=0).graph
    assert list(cv.evaluate(G, ["community"])) == [
        "communities",
        "Q",
        "Conductance",
        "MapEquation",
        "Surprise",
    ]
    with pytest.raises(cv.InputError, match="symmetrize"):
        cv.evaluate(G, ["community"], proximity="TO")
    with pytest.raises(cv.InputError, match="no negative weights"):
        cv.proximity_matrix(cv.datasets.planted_signed(seed=0).graph, "TO")
