"""Criteria on covers and soft partitions, against NetworkX's values and the dense reference."""

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.metrics import silhouette_samples

import nx_commval as cv
from nx_commval.criteria import inner_edges
from nx_commval.engine.plan import Reads
from nx_commval.engine.statistics import together_in_cover
from nx_commval.partition import shared_pairs
from nx_commval.proximity import dense
from tests import reference
from tests.covers.reference import draw_cover, incidence, modularity
from tests.criteria.test_laws import ENTRIES, PROXIMITIES
from tests.criteria.test_plan import passes  # noqa: F401
from tests.graphs import HOLDERS, TRIANGLES, awkward, barbell, planted

PAIR_CRITERIA = ["ZIndex", "PB", "CIndex"]


def labels_on(names):
    return [
        f"{entry.name} {name}".strip()
        for entry in ENTRIES
        if entry.takes_covers
        for name in (names if entry.uses_proximity else [""])
    ]


def values(G, partitions, labels=None, **options):
    return cv.evaluate(G, partitions, labels or labels_on(["BTO", "SP", "AR", "PC^"]), **options).to_numpy()


def test_the_worked_value():
    assert cv.modularity(barbell(), cv.Cover([{0, 1, 2, 3}, {2, 3, 4, 5}])) == pytest.approx(1 / 7)


@pytest.mark.parametrize(
    ("make", "plain", "unweighted_at_half"),
    [
        (nx.karate_club_graph, 0.037729573100106405, 0.05627282710452811),
        (nx.les_miserables_graph, 0.04238975857875748, 0.05908275981708191),
        (nx.florentine_families_graph, 0.10243453200839565, 0.12909078843177482),
    ],
)
def test_the_values_of_networkx_3_7(make, plain, unweighted_at_half):
    G = make()
    G.add_edge(min(G), min(G), weight=2)
    cover = cv.Cover({node, *G[node]} for node in G)
    assert cv.modularity(G, cover) == pytest.approx(plain)
    assert cv.modularity(G, cover, weight=None, resolution=0.5) == pytest.approx(unweighted_at_half)


@pytest.mark.parametrize("seed", range(16))
def test_modularity_is_the_formula(seed, monkeypatch):
    monkeypatch.setattr(inner_edges, "EDGES_AT_ONCE", 20)
    A, rng = awkward(seed), np.random.default_rng(seed)
    sets, shares = draw_cover(len(A), seed), rng.dirichlet([0.5] * 3, len(A))
    arcs = A * rng.random(A.shape)
    for parts, matrix in ((cv.Cover(sets), incidence(sets, len(A))), (cv.Soft(shares), shares)):
        assert cv.modularity(A, parts, resolution=1.5) == pytest.approx(modularity(A, matrix, 1.5))
        assert cv.modularity(arcs, parts) == pytest.approx(modularity(arcs, matrix, directed=True))


def test_a_hub_in_many_small_communities():
    G = nx.windmill_graph(30, 3)
    sets = list(map(set, nx.find_cliques(G)))
    expected = modularity(nx.to_numpy_array(G), incidence(sets, len(G)))
    assert cv.modularity(G, cv.Cover(sets)) == pytest.approx(expected)


def check_pair_criteria(seed, names):
    A = awkward(seed)
    covers = [draw_cover(len(A), seed), draw_cover(len(A), seed + 1), [set(range(1, len(A), 2))]]
    labels = np.arange(len(A)) % 3
    together = [incidence(sets, len(A)) @ incidence(sets, len(A)).T > 0 for sets in covers]
    together.append(np.equal.outer(labels, labels))
    columns = [f"{stem} {name}" for name in names for stem in PAIR_CRITERIA]
    table = cv.evaluate(A, [*map(cv.Cover, covers), labels], columns, n_jobs=1)
    for name in names:
        dense = reference.Dense(A, name)
        for stem in PAIR_CRITERIA:
            expected = [np.nan if each.all() else dense.over_pairs(stem, each) for each in together]
            found = table[f"{stem} {name}"].tolist()
            assert found == pytest.approx(expected, rel=1e-7, abs=1e-8, nan_ok=True), (stem, name)


@pytest.mark.parametrize("seed", range(4))
def test_pair_criteria_on_every_proximity(seed):
    check_pair_criteria(seed, PROXIMITIES)


@pytest.mark.parametrize("subset_cost", [0, 0.3, 1e9])
@pytest.mark.parametrize("seed", range(100, 106))
def test_pair_criteria_in_small_blocks(seed, subset_cost, small_blocks, monkeypatch):
    monkeypatch.setattr(shared_pairs, "SUBSET_COST", subset_cost)
    check_pair_criteria(seed, ["BTO", "PC", "AR", "NPO^", "M^", "SP"])


def test_planted_beats_shuffled():
    data = cv.datasets.planted_cover(groups=4, size=16, seed=0)
    order = np.random.default_rng(0).permutation(len(data.graph))
    shuffled = cv.Cover(order[list(members)] for members in data.truth.communities)
    labels = labels_on(PROXIMITIES)
    table = cv.evaluate(data.graph, [data.truth, shuffled], labels)
    gains = table.iloc[0] - table.iloc[1]
    assert not [label for label in labels if not gains[label] * (1 if cv.higher_is_better(label) else -1) > 0]


@pytest.mark.parametrize(
    "entry", [entry for entry in ENTRIES if entry.takes_soft], ids=lambda entry: entry.name
)
def test_soft_laws(entry):
    G, truth = planted()
    blurred = 0.6 * np.eye(4)[truth] + 0.4 * np.random.default_rng(0).dirichlet([1] * 4, len(G))
    shuffled = np.random.default_rng(0).permutation(blurred)
    table = cv.evaluate(
        G, [truth, *map(cv.Soft, (sp.eye_array(5).tocsr()[truth], blurred, shuffled))], entry.name
    )
    hard, one_hot, good, bad = table[entry.name]
    assert one_hot == pytest.approx(hard)
    assert good > bad
    assert table["communities"].tolist() == [4] * 4


@pytest.mark.parametrize("seed", range(3))
def test_names_order_holder_and_threads_change_nothing(seed, small_blocks):
    A, rng = awkward(seed), np.random.default_rng(seed)
    G, sets = nx.from_numpy_array(A), draw_cover(len(A), seed)
    exact = values(G, [cv.Cover(sets)], n_jobs=1)
    np.testing.assert_array_equal(values(G, [cv.Cover(sets)], n_jobs=3), exact)
    shuffled = nx.empty_graph(rng.permutation(len(A)).tolist())
    shuffled.add_edges_from(reversed(list(G.edges(data=True))))
    for graph in (shuffled, *(holder(G) for holder in HOLDERS.values())):
        found = values(graph, [cv.Cover([set(), *reversed(sets)])], n_jobs=1)
        assert found == pytest.approx(exact, rel=1e-9, abs=1e-9, nan_ok=True)


def test_a_cover_that_is_a_partition_serves_as_one():
    labels = [entry.name for entry in ENTRIES]
    np.testing.assert_array_equal(*values(barbell(), [cv.Cover(TRIANGLES), TRIANGLES], labels))
    assert cv.select(barbell(), [cv.Cover(TRIANGLES)]).best == 0
    assert cv.adjusted_rand(cv.Cover(TRIANGLES), TRIANGLES) == 1


def test_a_community_listed_twice_joins_no_more_pairs():
    G, truth = planted()
    sets = [np.flatnonzero(truth == label) for label in range(4)]
    twice, once = values(G, [cv.Cover(sets * 2), truth], ["ZIndex M", "PB AR", "CIndex", "Conductance"])
    assert twice[1:] == pytest.approx(once[1:])


@pytest.mark.parametrize("sets", [[], [{0}, {1}], [set(range(6)), {0, 1}]])
def test_undefined_scores(sets):
    table = cv.evaluate(barbell(), [cv.Cover(sets)], ["Q", *PAIR_CRITERIA])
    assert [cell["column"] for cell in table.attrs["undefined"]] == PAIR_CRITERIA
    assert "share a community" in table.attrs["undefined"][0]["reason"]
    with pytest.raises(cv.UndefinedScoreError, match="no edge"):
        cv.modularity(nx.empty_graph(6), cv.Cover(sets))


@pytest.mark.parametrize("alpha", [0, 1, 2])
def test_the_fuzzy_silhouette(alpha):
    G, _ = planted()
    shares = np.random.default_rng(alpha).dirichlet([0.3] * 4, len(G))
    widths = silhouette_samples(cv.proximity_matrix(G, "SP"), shares.argmax(1), metric="precomputed")
    ordered = np.sort(shares, axis=1)
    expected = np.average(widths, weights=(ordered[:, -1] - ordered[:, -2]) ** alpha)
    assert cv.silhouette(G, cv.Soft(shares), proximity="SP", alpha=alpha) == pytest.approx(expected)


def test_the_fuzzy_silhouette_needs_a_largest_share():
    with pytest.raises(cv.UndefinedScoreError, match="larger than its others"):
        cv.silhouette(barbell(), cv.Soft([[0.5, 0.5, 0]] * 3 + [[0, 0.5, 0.5]] * 3))


def test_the_other_criteria_refuse_before_any_work():
    def never(graph, rows):
        raise AssertionError

    cover, soft = cv.Cover([{0, 1, 2, 3}, {3, 4, 5}]), cv.Soft([[0.8, 0.2]] * 3 + [[0, 1]] * 3)
    for entry in ENTRIES:
        for parts, takes, name in ((cover, entry.takes_covers, "cover"), (soft, entry.takes_soft, "soft")):
            if not takes:
                with pytest.raises(cv.InputError, match=f"{entry.name} takes no {name}.*that do are.* Q"):
                    cv.evaluate(
                        barbell(),
                        [TRIANGLES, parts],
                        ["PB" if parts is cover else "SWC0", entry.name],
                        proximity=never,
                    )


def test_plugins_declare_that_they_take_covers(scratch_registry):
    def memberships(graph, partition, proximity):
        return sum(map(len, partition.members()))

    cover = cv.Cover([{0, 1, 2, 3}, {3, 4}])
    with pytest.raises(cv.InputError, match="memberships takes no cover"):
        cv.score(barbell(), cover, memberships)
    cv.register_criterion("Memberships", takes_covers=True)(memberships)
    assert cv.evaluate(barbell(), [cover, [0] * 6], "Memberships")["Memberships"].tolist() == [6, 6]
    cv.register_column("volume", takes_covers=True)(lambda g, p, _: p.sum(g.strength))
    cv.register_column("first")(lambda g, p, _: p.labels[: p.k])
    table = cv.community_table(barbell(), cover)
    assert table["volume"].tolist() == [10, 5]
    assert "first" not in table
    cv.register_criterion("Own", takes_covers=True, needs=["own_sums"])(
        lambda g, p, near: near.own_sums(p)[0]
    )
    with pytest.raises(cv.PluginError, match="needs a partition"):
        cv.score(barbell(), cover, "Own")


@pytest.mark.parametrize("seed", range(8))
def test_pairs_inside_a_cover_without_a_pass(seed, passes, monkeypatch):  # noqa: F811
    monkeypatch.setattr(together_in_cover, "_inside_cost", lambda store, cover: 0)
    monkeypatch.setattr(dense, "_STEPS_PER_PAIR", 1e9)
    check_pair_criteria(seed, ["BTO", "TO", "TO^", "NO", "NOV^", "NPE2", "AR", "NPO", "IC2"])
    passes.clear()
    cv.zindex(awkward(seed), cv.Cover(draw_cover(len(awkward(seed)), seed)))
    assert passes[0] is Reads.INSIDE
