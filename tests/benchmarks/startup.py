"""A new process."""

import tempfile

from tests.benchmarks.measure import Row, timed
from tests.programs import run

MAIN_CALL = (
    "import networkx as nx, nx_commval as cv; cv.zindex(nx.karate_club_graph(), 'club', proximity='TO')"
)


def first_run():
    with tempfile.TemporaryDirectory() as empty:
        run(MAIN_CALL, NUMBA_CACHE_DIR=empty)


def rows(quick):
    repeat = 1 if quick else 5
    peer = {
        "against": "`import sklearn.metrics`",
        "peer": timed(lambda: run("import sklearn.metrics"), repeat)[0],
    }
    yield Row(
        "new process: import, `zindex` on karate",
        timed(lambda: run(MAIN_CALL), repeat)[0],
        target=1 / 1.5,
        **peer,
    )
    yield Row("the same, with nothing compiled yet", timed(first_run, repeat)[0], target=1 / 5, **peer)
