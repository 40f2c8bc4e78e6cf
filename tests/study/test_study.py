from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import nx_commval as cv
from nx_commval import study
from nx_commval.study.correlation import correlate
from tests.shared import needs_shared

KARATE = (nx.karate_club_graph(), "club")
CRITERIA = ["Q", "ZIndex' TO", "CIndex SP"]


@pytest.fixture(scope="module")
def graphs():
    return {"karate": KARATE, "lfr": cv.datasets.lfr(seed=0)}


@pytest.fixture(scope="module")
def scores(graphs):
    return study.score_samples(graphs, CRITERIA, indices=["ari", "nmi", "vi"], samples=60, seed=0)


def test_scores_are_those_of_the_samples():
    G = KARATE[0]
    indices = [
        "ari",
        "ari degree",
        "ari edges",
        ("ari degree", {"pairs": "copies"}),
        partial(cv.f_measure, beta=2),
    ]
    table = study.score_samples(KARATE, "Q", indices=indices, samples=10, seed=5)
    samples = study.sample_partitions("club", 10, graph=G, seed=np.random.default_rng(5).spawn(1)[0])
    for (_, row), sample in zip(table.iterrows(), samples, strict=True):
        ari = partial(cv.adjusted_rand, "club", sample, graph=G)
        expected = {
            "nodes": 34,
            "communities": len(set(sample.values())),
            "ari": metrics.adjusted_rand_score([G.nodes[v]["club"] for v in G], [sample[v] for v in G]),
            "ari degree": ari(node_weight="degree"),
            "ari edges": ari(items="edges"),
            "ari degree copies": ari(node_weight="degree", pairs="copies"),
            "f_measure(beta=2)": cv.f_measure("club", sample, graph=G, beta=2),
            "Q": cv.modularity(G, sample),
        }
        assert row.to_dict() == pytest.approx(expected)


@pytest.mark.parametrize(("method", "peer"), [("spearman", stats.spearmanr), ("pearson", stats.pearsonr)])
@pytest.mark.parametrize(("index", "index_sign"), [("ari", 1), ("vi", -1)])
def test_ranking_against_scipy(scores, method, peer, index, index_sign):
    table = study.rank_criteria(scores, index=index, method=method)
    for label in CRITERIA:
        sign = 1 if cv.higher_is_better(label) else -1
        merits, bands = [], {"far": [], "medium": [], "near": []}
        for _, rows in scores.round(11).groupby(level="graph"):
            closeness = index_sign * rows[index]
            merits.append(sign * peer(rows[label], closeness)[0])
            for band, part in rows.groupby(pd.cut(closeness, 3, labels=list(bands)), observed=True):
                if len(part) >= 3:
                    bands[band].append(sign * index_sign * peer(part[label], part[index])[0])
        expected = {"mean": np.mean(merits), "sd": np.std(merits, ddof=1), "on karate": merits[0]}
        expected |= {band: np.mean(values) for band, values in bands.items()}
        assert table.loc[label, list(expected)].to_dict() == pytest.approx(expected)
    assert table["mean"].is_monotonic_decreasing
    assert table["rank"].tolist() == table[f"rank {index}"].tolist() == [1, 2, 3]
    assert (
        table["rank nmi"].to_dict()
        == study.rank_criteria(scores, index="nmi", method=method)["rank"].to_dict()
    )


def test_data_sets_and_their_table_give_one_result(graphs, scores):
    options = {"samples": 60, "seed": 0}
    direct = study.rank_criteria(graphs, CRITERIA, index="vi", indices=["ari", "nmi"], **options)
    pd.testing.assert_frame_equal(direct, study.rank_criteria(scores, index="vi"))
    pd.testing.assert_frame_equal(study.sample_statistics(graphs, **options), study.sample_statistics(scores))
    statistics = study.sample_statistics(scores).loc["lfr"]
    assert statistics["communities"] == len(graphs["lfr"].truth)
    assert statistics["ari mean"] == pytest.approx(scores.loc["lfr", "ari"].mean())


def test_constant_and_undefined_criteria_rank_last(graphs, scratch_registry):
    def constant(graph, partition, proximity):
        return 0.3 + partition.k % 2 * 5e-17

    def dodges(graph, partition, proximity):
        if len(graph) == 34 and partition.k > 3:
            raise cv.UndefinedScoreError("too many")
        return cv.modularity(graph, partition)

    @cv.register_criterion("backwards", higher_is_better=False)
    def backwards(graph, partition, proximity):
        return cv.modularity(graph, partition)

    table = study.rank_criteria(graphs, [constant, dodges, "backwards", "Q"], samples=30, seed=0)
    assert table.index.tolist() == ["Q", "backwards", "dodges", "constant"]
    assert table["undefined"].tolist() == [0, 0, 1, 2]
    assert table["rank jaccard"].tolist() == [1, 2, 3, 3]
    assert table.loc["backwards", "mean"] == pytest.approx(-table.loc["Q", "mean"])


def test_rounding_breaks_no_ties():
    noisy = np.array([[0.3], [0.1 + 0.2], [0.3], [1.0]])
    expected = stats.spearmanr([0, 0, 0, 1], [2, 1, 3, 4])[0]
    assert correlate(noisy, np.array([2.0, 1, 3, 4]), "spearman") == pytest.approx([expected])


def test_index_correlation(scores):
    expected = (
        sum(rows[["ari", "nmi", "vi"]].round(11).corr("spearman") for _, rows in scores.groupby(level=0)) / 2
    )
    np.testing.assert_allclose(study.index_correlation(scores), expected)
    aware = study.index_correlation(KARATE, ["ari", "ari triangles", "gari"], samples=20, seed=0)
    assert (aware["ari"].iloc[1:].between(0.3, 0.999)).all()


def test_only_adjusted_indices_stay_flat_at_chance():
    bias = study.chance_bias(KARATE, communities=[2, 8, 20], samples=60, seed=0).loc["graph"]
    assert (bias[["ari", "ami"]].abs() < 0.03).all(axis=None)
    assert bias["nmi"].is_monotonic_increasing
    assert bias.loc[20, "nmi"] > 0.2


def test_the_knee_is_made_of_pure_merges_and_splits():
    data = cv.datasets.girvan_newman(size=10, mean_degree=4, seed=0)

    def count(table):
        return table.to_frame().shape[1]

    curve = study.knee(data, ["ari", "wallace", "conditional_entropy", "mi", count], samples=3, seed=0).loc[
        "GN"
    ]
    assert curve["count"].tolist() == curve.index.tolist() == list(range(2, 26))
    assert curve["ari"].idxmax() == 4
    np.testing.assert_allclose(curve.loc[4:, "mi"], np.log(4))
    np.testing.assert_allclose(curve.loc[4:, "wallace"], 1)
    # Every merge of four equal groups into three joins one pair.
    assert curve.loc[3, "conditional_entropy"] == pytest.approx(np.log(2) / 2)


@pytest.mark.parametrize(
    "run", [partial(study.score_samples, criteria=CRITERIA), study.knee, study.chance_bias]
)
def test_neither_workers_nor_insertion_order_matter(run):
    G = nx.relabel_nodes(KARATE[0], str)
    H = nx.Graph()
    H.add_nodes_from(reversed(list(G.nodes(data=True))))
    H.add_edges_from(G.edges(data=True))
    one, other = (run([(F, "club")] * 2, samples=4, seed=1, n_jobs=jobs) for F, jobs in ((G, 1), (H, 2)))
    pd.testing.assert_frame_equal(one, other)
    assert not one.loc["graph #1"].equals(one.loc["graph #2"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: study.rank_criteria([]), "no data sets"),
        (lambda: study.rank_criteria(KARATE[0], "Q"), "pair"),
        (lambda: study.rank_criteria(KARATE, []), "no criteria"),
        (lambda: study.rank_criteria(KARATE, "Q", method="kendall"), "method="),
        (lambda: study.rank_criteria(KARATE, "Q", index="ari height"), "node_weight="),
        (lambda: study.rank_criteria(KARATE, "Q", indices=[lambda t: 1, lambda t: 2]), "two of the indices"),
        (lambda: study.rank_criteria(KARATE, "Q", split=0, merge=0, move=0), "does not vary"),
        (lambda: study.rank_criteria(pd.DataFrame()), "score_samples"),
        (lambda: study.knee(KARATE, communities=[35]), "34 nodes"),
        (lambda: study.reproduce(families="SBM"), "families="),
        (lambda: study.reproduce(seeds=0), "seeds="),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_table_is_not_scored_again(scores):
    with pytest.raises(cv.InputError, match="no column 'PB'"):
        study.rank_criteria(scores, "PB")
    with pytest.raises(cv.InputError, match="seed="):
        study.rank_criteria(scores, seed=1)
    with pytest.raises(cv.InputError, match='levels "graph"'):
        study.rank_criteria(scores.loc["karate"])
    with pytest.raises(cv.InputError, match="no indices"):
        study.rank_criteria(scores, indices=[])


@needs_shared
def test_the_real_graphs_give_the_papers_figures():
    paper = {"ZIndex' TO": 0.925, "ZIndex' PC^": 0.923, "ZIndex' IC2": 0.922, "ZIndex' M": 0.908, "Q": 0.878}
    real = [cv.datasets.load(name) for name in ("strike", "polbooks", "karate", "football")]
    ours = (
        sum(study.rank_criteria(real, list(paper), indices="ari", seed=seed)["mean"] for seed in range(5)) / 5
    )
    assert ours.to_dict() == pytest.approx(paper, abs=0.03)
    assert ours["ZIndex' TO"] > ours["Q"]


def test_reproduce_averages_its_seeds():
    run = partial(
        study.reproduce, families=["LFR 0.4", "GN"], criteria=CRITERIA, graphs=1, samples=8, n_jobs=1
    )
    both, first, second = run(seeds=2), run(seeds=[0]), run(seeds=[1])
    merits = pd.concat([first["ranking"]["mean"], second["ranking"]["mean"]], axis=1).loc[
        both["ranking"].index
    ]
    np.testing.assert_allclose(both["ranking"]["mean"], merits.mean(axis=1))
    np.testing.assert_allclose(both["ranking"]["sd over seeds"], merits.std(axis=1))
    assert both["ranking"].loc["GN"]["mean"].is_monotonic_decreasing
    (row,) = both["paper"].to_dict("records")
    assert row["difference"] == pytest.approx(both["ranking"].loc["LFR 0.4"].loc["Q", "mean"] - 0.854)


@pytest.mark.parametrize(
    "node_weight", ["degree", "age", np.arange(1, 35)], ids=["degree", "attribute", "array"]
)
def test_nodes_take_their_weights_from_the_whole_graph(node_weight):
    G = nx.karate_club_graph()
    nx.set_node_attributes(G, {node: 20 + node for node in G}, "age")
    truth = {node: club for node, club in G.nodes(data="club") if node > 1}
    options = {"samples": 6, "unassigned": "drop", "seed": 0}
    table = cv.study.score_samples((G, truth), [], indices=("ari", {"node_weight": node_weight}), **options)
    drawn = cv.study.sample_partitions(truth, 6, seed=np.random.default_rng(0).spawn(1)[0])
    assert table.iloc[:, -1].tolist() == pytest.approx(
        [cv.adjusted_rand(truth, each, graph=G, node_weight=node_weight, unassigned="drop") for each in drawn]
    )


def test_statistics_find_the_truth_in_a_table_of_any_order():
    table = cv.study.score_samples((nx.karate_club_graph(), "club"), [], samples=20, seed=0)
    finest_first = table.sort_values("communities", ascending=False)
    assert cv.study.sample_statistics(finest_first)["communities"].tolist() == [2]
    assert cv.study.sample_statistics(table.iloc[1:])["communities"].isna().all()


def test_the_table_says_why_a_cell_is_undefined():
    data = {"bare": (nx.empty_graph(8), [0] * 4 + [1] * 4)}
    table = cv.study.score_samples(data, "Q", indices=["ari", "ari edges"], samples=4, seed=0)
    undefined = table.attrs["undefined"]
    assert (
        {cell["column"] for cell in undefined} == set(table.columns[table.isna().any()]) == {"Q", "ari edges"}
    )
    assert all(cell["graph"] == "bare" and "no edge" in cell["reason"] for cell in undefined)
