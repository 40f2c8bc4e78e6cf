"""The engine against the plain dense reference."""

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.metrics import silhouette_samples

import nx_commval as cv
from nx_commval import registry
from nx_commval.proximity import local
from tests import reference
from tests.graphs import awkward, random_labels

PROXIMITIES = ["BTO", *dict.fromkeys(label.split()[1] for label in cv.catalogue()[:-1])]
STEMS = [label.split()[0] for label in cv.catalogue() if label.endswith(" TO")] + [
    "Silhouette",
    "Silhouette'",
]


def labels_on(names):
    return [
        f"{stem} {name}"
        for name in names
        for stem in STEMS
        if not (
            stem.endswith("'") and stem[:-1] in STEMS and registry.proximities.get(name).kind == "distance"
        )
    ]


def assert_same(table, expected):
    ours = table.drop(columns="communities")
    wrong = ~np.isclose(ours, expected, rtol=1e-7, atol=1e-8, equal_nan=True)
    assert not [(ours.columns[j], i, ours.iloc[i, j], expected[i, j]) for i, j in np.argwhere(wrong)]


def check(A, names, seed):
    partitions, labels = random_labels(len(A), seed), labels_on(names)
    assert_same(cv.evaluate(A, partitions, labels, n_jobs=1), reference.table(A, partitions, labels))


def test_there_are_forty_proximities():
    assert len(PROXIMITIES) == 40


@pytest.mark.parametrize("seed", range(12))
def test_every_matrix(seed, small_blocks):
    A = awkward(seed)
    for name in PROXIMITIES:
        np.testing.assert_allclose(
            cv.proximity_matrix(A, name, n_jobs=1),
            reference.proximity(A, name),
            rtol=1e-10,
            atol=1e-12,
            err_msg=name,
        )


@pytest.mark.parametrize("seed", range(6))
def test_every_label(seed):
    check(awkward(seed), PROXIMITIES, seed)


@pytest.mark.parametrize("seed", range(100, 130))
def test_every_criterion_in_small_blocks(seed, small_blocks):
    each_far_field = ["BTO", "PC", "AR", "NPO^", "M^", "SP"]
    check(
        awkward(seed),
        each_far_field + [name for name in PROXIMITIES[seed % 10 :: 10] if name not in each_far_field],
        seed,
    )


@pytest.mark.parametrize("seed", range(10))
def test_passes_inside_communities(seed, small_blocks):
    """Z takes TO's total in closed form, and a prepared graph keeps every total for the next call."""
    A = awkward(seed)
    graph, partitions = cv.prepare(A), random_labels(len(A), seed, 2)
    labels = [f"ZIndex {name}" for name in PROXIMITIES]
    expected = reference.table(A, partitions, labels)
    for _ in range(2):
        assert_same(cv.evaluate(graph, partitions, labels, n_jobs=1), expected)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    "stems", [["DB", "PBM", "SWC1", "Dunn21"], ["Silhouette"], ["Dunn00"], ["PB"]], ids=str
)
def test_criteria_that_spare_passes_when_alone(seed, stems, small_blocks):
    A = awkward(seed)
    names = dict.fromkeys([*PROXIMITIES[seed % 4 :: 4], "BTO"])
    partitions = random_labels(len(A), seed, 2)
    labels = [f"{stem} {name}" for stem in stems for name in names]
    assert_same(cv.evaluate(A, partitions, labels, n_jobs=1), reference.table(A, partitions, labels))


def test_far_fields_with_too_many_classes_are_streamed(small_blocks, monkeypatch):
    monkeypatch.setattr(local, "MOST_CLASSES", 1)
    for seed in range(4):
        check(awkward(seed), ["AR", "AR^", "NPO"], seed)


@pytest.mark.parametrize(
    "G",
    [nx.cycle_graph(9), nx.star_graph(8), nx.complete_graph(6), nx.complete_bipartite_graph(3, 4)],
    ids=str,
)
def test_graphs_full_of_ties(G):
    check(
        nx.to_numpy_array(G), ["SP", "TO", "A^", "AR", "AR^", "PC", "NPO", "M", "MD^", "NP3", "IC2"], seed=1
    )


@pytest.mark.parametrize("kind", ["similarity", "distance"])
@pytest.mark.parametrize("holder", [np.array, sp.csr_array])
def test_plugins_of_any_sign_and_sparsity(kind, holder, small_blocks, scratch_registry):
    for seed in range(6):
        A, rng = awkward(seed), np.random.default_rng(seed)
        P = np.triu(rng.normal(size=A.shape) * (rng.random(A.shape) < [0.1, 0.5, 1][seed % 3]))
        P = P + P.T if kind == "similarity" else np.abs(P + P.T)
        cv.register_proximity("mine", kind=kind, replace=True)(lambda graph, rows, P=P: holder(P[rows]))
        partitions, labels = random_labels(len(A), seed), labels_on(["mine"])
        dense = reference.Dense(A, "mine", P, kind == "distance")
        expected = [
            [dense.score(label.split()[0], partition) for label in labels] for partition in partitions
        ]
        assert_same(cv.evaluate(A, partitions, labels, n_jobs=1), np.array(expected))


@pytest.mark.parametrize("weighted", [False, True])
def test_shortest_paths_beyond_one_word_of_sources(weighted):
    G = nx.disjoint_union_all(
        [nx.grid_2d_graph(9, 11), nx.gnm_random_graph(150, 260, seed=1), nx.path_graph(40)]
    )
    A = nx.to_numpy_array(G)
    if weighted:
        A = np.triu(A * np.random.default_rng(0).lognormal(size=A.shape))
        A += A.T
    np.testing.assert_allclose(cv.proximity_matrix(A, "SP"), reference.proximity(A, "SP"))


@pytest.mark.parametrize("name", ["SP", "AR", "TO", "PC^"])
def test_silhouette_equals_scikit_learn(name):
    A = awkward(3)
    for labels in random_labels(len(A), 0):
        expected = silhouette_samples(reference.Dense(A, name).D, labels, metric="precomputed")
        np.testing.assert_allclose(cv.silhouette_samples(A, labels, proximity=name), expected, atol=1e-12)
        assert cv.silhouette(A, labels, proximity=name) == pytest.approx(expected.mean())


def test_z_without_the_diagonal():
    A = awkward(3)
    labels, dense = random_labels(len(A), 0)[0], reference.Dense(A, "TO")
    deviations = dense.pairs[np.equal.outer(labels, labels)[dense.upper]] - dense.pairs.mean()
    expected = deviations.sum() / np.sqrt((deviations**2).sum() / 2)
    assert cv.zindex(A, labels, proximity="TO", diagonal=False) == pytest.approx(expected)


def test_the_nearest_community_is_the_one_whose_mean_is_given():
    A, found = awkward(5), {}
    labels = np.arange(len(A)) % 5

    def keep(graph, partition, proximity):
        found[proximity.name] = proximity.node_sums(partition)
        return 0.0

    for name in ("TO", "PC", "AR", "SP"):
        cv.score(A, labels, keep, proximity=name)
        P, (_, means, nearest, _) = reference.proximity(A, name), found[name]
        assert (nearest != labels).all()
        np.testing.assert_allclose(
            means, [P[i, labels == m].mean() for i, m in enumerate(nearest)], atol=1e-12
        )
