import sys

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

import nx_commval as cv

# Matplotlib would fail to draw this name as a formula.
NAME = r"$\nonsense$"
KARATE = (nx.karate_club_graph(), "club")


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture(scope="module")
def scores():
    def constant(graph, partition, proximity):
        return 1

    constant.__name__ = NAME
    return cv.study.score_samples(
        {NAME: KARATE, "b": KARATE}, ["Q", "PB", "DB", constant], samples=12, seed=0
    )


def test_ranking_shows_the_top_and_the_highlighted(scores, ax):
    table = cv.study.rank_criteria(scores)
    assert cv.plots.ranking(table, top=2, highlight=NAME, ax=ax) is ax
    ax.figure.draw_without_rendering()
    np.testing.assert_array_equal(np.array(ax.containers[0][0].get_xdata(), float), table["mean"][:2])
    assert [label.get_text().split()[-1] for label in ax.get_yticklabels()] == ["(1)", "(2)", "(4)"]
    assert ax.texts[0].get_text() == "constant or undefined"


@pytest.mark.parametrize("name", ["chance_bias", "knee"])
def test_curves(name, ax):
    table = getattr(cv.study, name)({NAME: KARATE}, ["ari", "nmi"], communities=[2, 3, 9], samples=2, seed=0)
    assert getattr(cv.plots, name)(table, ax=ax) is ax
    ax.figure.draw_without_rendering()
    np.testing.assert_array_equal(ax.lines[1].get_xydata(), np.column_stack([[2, 3, 9], table["nmi"]]))
    assert [text.get_text() for text in ax.get_legend().texts] == ["ari", "nmi", "truth"]


def test_criterion_against_index(scores, ax):
    assert cv.plots.criterion_against_index(scores, "DB", "nmi", graph=NAME, ax=ax) is ax
    ax.figure.draw_without_rendering()
    np.testing.assert_array_equal(ax.collections[0].get_offsets(), scores.loc[NAME][["nmi", "DB"]])
    assert ax.get_ylabel() == "DB (lower is better)"
    with pytest.raises(cv.InputError, match="graph="):
        cv.plots.criterion_against_index(scores, "Q", ax=ax)
    with pytest.raises(cv.InputError, match="no column 'VRC'"):
        cv.plots.criterion_against_index(scores, "VRC", graph="b", ax=ax)


def test_save_study(tmp_path):
    tables = cv.study.reproduce(seeds=1, families="LFR 0.1", criteria="PB", graphs=1, samples=5)
    paths = cv.plots.save_study(tables, tmp_path / "new")
    assert len(paths) == 4
    assert all(imread(path).std() > 0.05 for path in paths)


def test_without_matplotlib(scores, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r"\.\[plot\]"):
        cv.plots.criterion_against_index(scores, "Q", graph="b")
