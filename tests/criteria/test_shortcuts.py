"""The routes that visit no pairs, and dense products, against the plain dense reference."""

import networkx as nx
import numpy as np
import pytest

import nx_commval as cv
from nx_commval.engine import plan
from nx_commval.engine.plan import Reads
from nx_commval.engine.statistics import own_sums, together
from nx_commval.proximity import dense, hops, overlap_cells, overlap_cycles, overlap_inside
from nx_commval.runtime import jit
from tests import reference
from tests.benchmarks import graphs
from tests.criteria.test_against_reference import PROXIMITIES, assert_same, check
from tests.criteria.test_plan import passes  # noqa: F401
from tests.graphs import awkward, random_labels


@pytest.fixture
def shortcuts(monkeypatch, passes):  # noqa: F811
    """Make every pass too dear and every task small, and see that no pass was made."""
    for reads in (Reads.HALF, Reads.ALL):
        monkeypatch.setitem(plan._SHARED, reads, plan._SHARED[reads]._replace(reading=1e9))
    for module in (own_sums, together):
        monkeypatch.setattr(module, "inside_cost", lambda store, group, spared=False: 1e9)
    monkeypatch.setattr(overlap_cycles, "_STEPS_IN_TASK", 1)
    monkeypatch.setattr(overlap_cells, "_STEPS_AT_ONCE", 100)
    monkeypatch.setattr(overlap_cells, "_STEPS_PER_EDGE", 1)
    monkeypatch.setattr(hops, "_WORDS_IN_TASK", 5)
    monkeypatch.setattr(dense, "_STEPS_PER_PAIR", 1e9)
    yield
    assert not passes


def unweighted(seed):
    if seed < 8:
        return np.sign(awkward(seed))
    pieces = [
        nx.barabasi_albert_graph(150, 1 + seed % 4, seed),
        nx.grid_2d_graph(5, 4 * seed),
        nx.complete_bipartite_graph(3, 9),
        nx.empty_graph(2),
    ]
    return nx.to_numpy_array(nx.disjoint_union_all(pieces[: 1 + seed % 4]))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("name", ["TO", "SP"])
def test_without_a_pass(seed, name, shortcuts):
    A = unweighted(seed) * (0.25 if seed % 3 else 1)
    partitions = [*random_labels(len(A), seed), np.arange(len(A)) * 2 // len(A)]
    labels = [
        f"{stem} {name}" for stem in ["ZIndex", "PB", "Silhouette", "SWC0", *["CIndex"] * (name == "SP")]
    ]
    expected = reference.table(A, partitions, labels)
    table = cv.evaluate(A, partitions, labels, n_jobs=1)
    assert_same(table, expected)
    assert table.equals(cv.evaluate(A, partitions, labels, n_jobs=2))


@pytest.mark.parametrize("name", ["TO", "SP"])
def test_the_nearest_community_without_a_pass(name, shortcuts):
    A, found = unweighted(11), []
    labels, P = np.arange(len(A)) // 40, reference.proximity(A, name)
    cv.score(A, labels, lambda g, parts, p: found.append(p.node_sums(parts)) or 0.0, proximity=name)
    ((_, means, nearest, _),) = found
    assert (nearest != labels).all()
    np.testing.assert_allclose(means, [P[i, labels == m].mean() for i, m in enumerate(nearest)], atol=1e-12)


@pytest.mark.parametrize("name", ["TO", "SP"])
def test_interpreted_kernels_give_the_same(name, shortcuts, monkeypatch):
    for module in (hops, overlap_cells, overlap_cycles):
        for key, value in vars(module).items():
            if getattr(value, "__globals__", None) is vars(jit) and hasattr(value, "__wrapped__"):
                monkeypatch.setattr(module, key, value.__wrapped__)
    A = unweighted(3)
    partitions, labels = random_labels(len(A), 0), [f"PB {name}", f"Silhouette {name}"]
    with np.errstate(over="ignore"):
        assert_same(cv.evaluate(A, partitions, labels, n_jobs=1), reference.table(A, partitions, labels))


@pytest.mark.parametrize("seed", range(12))
def test_overlaps_inside_communities(seed, passes, monkeypatch):  # noqa: F811
    monkeypatch.setattr(together, "inside_cost", lambda store, group, spared=False: 0)
    monkeypatch.setattr(dense, "_STEPS_PER_PAIR", 1e9)
    monkeypatch.setattr(overlap_inside, "_EDGES_IN_TASK", 1)
    if seed % 2:  # A compiled kernel keeps its constants.
        monkeypatch.setattr(overlap_inside, "_add_inside", overlap_inside._add_inside.__wrapped__)
        monkeypatch.setattr(overlap_inside, "_STEPS_AT_ONCE", 40)
    A = unweighted(seed)
    partitions = random_labels(len(A), seed)
    assert_same(cv.evaluate(A, partitions, "ZIndex TO"), reference.table(A, partitions, ["ZIndex TO"]))
    assert passes == [Reads.INSIDE]


def test_many_partitions_get_a_worker_each(passes):  # noqa: F811
    A, _ = graphs.planted(4000)
    hubbed, criteria = graphs.with_hub(A, np.arange(1, 4000)), ["ZIndex TO", "Silhouette TO"]
    partitions = [np.arange(4000) % k for k in range(100, 109)]
    table = cv.evaluate(hubbed, partitions, criteria, n_jobs=2)
    assert passes == [Reads.INSIDE]
    for row in (0, 8):
        np.testing.assert_allclose(table.iloc[row], cv.evaluate(hubbed, [partitions[row]], criteria).iloc[0])


@pytest.mark.parametrize(("hubs", "expected"), [(1, [Reads.INSIDE]), (3, [])])
def test_hubs_inside_a_community_cost_no_pass(hubs, expected, passes):  # noqa: F811
    A, labels = graphs.planted(4000)
    ends = np.append(A.nonzero(), np.indices((hubs, 3000)).reshape(2, -1), axis=1)
    parts = labels * (np.arange(4000) >= 3000)
    cv.evaluate(graphs.from_edges(*ends, 4000), [parts], ["ZIndex", "PB", "Silhouette"], n_jobs=1)
    assert passes == expected


@pytest.mark.parametrize("seed", range(6))
def test_dense_products(seed, small_blocks, monkeypatch):
    monkeypatch.setattr(dense, "_STEPS_PER_PAIR", 0)
    monkeypatch.setattr(dense, "_DENSE_STEPS", 1e9)
    monkeypatch.setattr(dense, "_ROWS_AT_ONCE", 100 * (seed % 2))
    monkeypatch.setattr(dense.DenseField, "rows_per_block", 5)
    check(
        awkward(seed), [name for name in PROXIMITIES if not name.startswith(("SP", "IC", "NPO", "M"))], seed
    )
