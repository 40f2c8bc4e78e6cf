"""Threads, processes, Ctrl-C, progress, hubs and memory."""

import gc
import io
import multiprocessing
import os
import signal
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import nx_commval as cv
from nx_commval.engine import scan
from nx_commval.proximity import products
from nx_commval.runtime import parallel
from nx_commval.search import moves
from tests.benchmarks import graphs
from tests.graphs import planted

ADJACENCY, LABELS = graphs.planted(12_000)
SMALL, TRUTH = planted()
MIXED = ["ZIndex TO", "PB PC", "Silhouette BTO", "CIndex NOV", "DB AR", "Q"]


@pytest.fixture(scope="module")
def expected():
    return pytest.approx([cv.score(ADJACENCY, LABELS, label, n_jobs=1) for label in MIXED], rel=1e-10)


def test_threads_on_one_prepared_graph(expected):
    with ThreadPoolExecutor(8) as pool:
        scores = list(pool.map(partial(cv.score, cv.prepare(ADJACENCY), LABELS), MIXED * 3))
    assert all(scores[start : start + len(MIXED)] == expected for start in range(0, len(scores), len(MIXED)))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_child_processes_after_threads_have_run(method, expected):
    graph = cv.prepare(ADJACENCY)
    cv.silhouette(graph, LABELS, n_jobs=2)
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert list(pool.map(partial(cv.score, graph, LABELS, n_jobs=2), MIXED, timeout=200)) == expected


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_stops_between_blocks_and_leaves_the_graph_usable(n_jobs, monkeypatch):
    monkeypatch.setattr(scan, "BLOCK_WORK", 1 << 10)
    monkeypatch.setattr(scan, "TASK_WORK", 1 << 21)
    graph, rows_read, first, real = cv.prepare(ADJACENCY), [], threading.Lock(), products.Multiplier.pairs

    def interrupting(self, rows, *arguments):
        rows_read.extend(rows)
        if len(rows_read) > 100 and first.acquire(blocking=False):
            os.kill(os.getpid(), signal.SIGINT)
        return real(self, rows, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(products.Multiplier, "pairs", interrupting)
        with pytest.raises(KeyboardInterrupt):
            cv.silhouette(graph, LABELS, proximity="NO", n_jobs=n_jobs)
    assert len(rows_read) < len(graph) / 2
    assert cv.point_biserial(graph, LABELS) == cv.point_biserial(ADJACENCY, LABELS)


@pytest.mark.parametrize("call", [cv.sweep, cv.select, partial(cv.significance_test, parts=LABELS)])
def test_ctrl_c_stops_a_search(call, monkeypatch):
    runs, first, real = [], threading.Lock(), moves._shuffled

    def interrupting(n, rng):
        runs.extend([n] * (n == len(LABELS)))
        if threading.current_thread() is not threading.main_thread() and first.acquire(blocking=False):
            runs.clear()
            os.kill(os.getpid(), signal.SIGINT)
        return real(n, rng)

    monkeypatch.setattr(moves, "_shuffled", interrupting)
    with pytest.raises(KeyboardInterrupt):
        call(ADJACENCY, n_jobs=2)
    time.sleep(0.3)  # Workers that were not stopped would go on meanwhile.
    assert len(runs) < 30


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "delay", "progress", "shown"),
    [
        (Terminal, 0, None, True),
        (Terminal, 999, None, False),
        (Terminal, 0, False, False),
        (io.StringIO, 0, None, False),
        (io.StringIO, 999, True, True),
    ],
)
def test_progress(stream, delay, progress, shown, monkeypatch):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(parallel, "SECONDS_BEFORE_PROGRESS", delay)
    cv.zindex(SMALL, TRUTH, progress=progress)
    assert ("BTO" in sys.stderr.getvalue()) == shown


def test_the_first_result_does_not_wait_for_all_tasks_to_be_handed_out():
    class Counted(list):
        taken = 0

        def __iter__(self):
            for self.taken, task in enumerate(super().__iter__()):
                yield task

    tasks = Counted(range(5000))
    results = parallel.Workers(2).map(abs, tasks, description="")
    assert next(results) == 0
    assert tasks.taken < 100
    assert list(results) == list(range(1, 5000))


def test_hours_of_work_are_announced(monkeypatch, small_blocks):
    monkeypatch.setattr(parallel, "SECONDS_BEFORE_PROGRESS", 0)
    monkeypatch.setattr(parallel, "SECONDS_WORTH_A_WARNING", 0)
    with pytest.warns(UserWarning, match="SP will take about .* hours.*estimate") as caught:
        cv.zindex(*graphs.planted(5000), proximity="SP")
    assert len(caught) == 1


def traced(call):
    """Return the bytes that a call leaves behind, and the most that it holds."""
    gc.collect()
    tracemalloc.start()
    try:
        call()
        gc.collect()
        return tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()


def test_a_thousand_calls_leak_nothing():
    graph = cv.prepare(SMALL)

    def calls(count):
        for call in range(count):
            held = graph if call % 2 else SMALL
            cv.zindex(
                held,
                np.roll(TRUTH, call),
                proximity=["TO", "SP", lambda g, rows: g.adjacency[rows]][call % 3],
            )

    calls(12)
    tracemalloc.start()
    calls(1000)  # The interpreter's own caches fill with about 100 kB first.
    gc.collect()
    before = tracemalloc.get_traced_memory()[0]
    assert traced(lambda: calls(1000))[0] - before < 100_000


@pytest.mark.parametrize("weighted", [False, True])
def test_a_hub_costs_z_only_the_pairs_inside_communities(weighted, monkeypatch):
    hubbed = graphs.with_hub(ADJACENCY, np.arange(1, 12_000))
    pairs, real = [], products.Multiplier.pairs

    def counting(*arguments):
        result = real(*arguments)
        pairs.append(len(result.columns))
        return result

    monkeypatch.setattr(products.Multiplier, "pairs", counting)
    cv.zindex(graphs.with_real_weights(hubbed) if weighted else hubbed, LABELS)
    sizes = np.bincount(LABELS)
    assert sum(pairs) <= sizes @ (sizes + 1) / 2


@pytest.mark.parametrize(
    "label", ["ZIndex BTO", "Silhouette PC", "CIndex TO", "Dunn21 AR", "DB NO", "SWC0 SP"]
)
def test_no_array_of_all_pairs_even_where_a_hub_makes_all_pairs_near(label):
    n = 4000
    star = graphs.with_hub(graphs.planted(n)[0], np.arange(1, n))
    labels = np.arange(n) % (2 if label.startswith("Z") else n // 2)
    cv.score(SMALL, TRUTH, label)
    assert traced(lambda: cv.score(star, labels, label, n_jobs=1))[1] < 8 * n * n / 5
