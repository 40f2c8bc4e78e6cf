import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from nx_commval.cli import main

COMMAND = [sys.executable, "-m", "nx_commval"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


@pytest.mark.parametrize("command", ["", *main.commands])
def test_help_loads_no_numerical_library(command):
    arguments = [sys.executable, "-X", "importtime", *COMMAND[1:], *command.split(), "--help"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "scipy", "pandas", "numba", "networkx", "igraph", "pyarrow", "matplotlib"}


def test_demo_needs_no_extra():
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['matplotlib', 'jinja2', 'distributed', 'pooch']));"
        "from nx_commval.cli import main; main(['demo'])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "karate" in done.stdout


@posix
def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "list", "formats"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


@posix
def test_ctrl_c_ends_quietly_and_writes_nothing():
    Path("slow.py").write_text(
        "import signal, time, nx_commval as cv\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        # In short sleeps, since a signal that comes just before one waits for its end.
        "cv.register_criterion('Slow')(lambda *_: print('busy', flush=True) or "
        "[time.sleep(0.1) for _ in range(600)])\n"
    )
    arguments = ["select", "edges.txt", "clubs.csv", "--plugin", "slow.py", "-c", "Slow", "-o", "x.csv", "-q"]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"busy\n"
        process.send_signal(signal.SIGINT)
        assert (*process.communicate(timeout=30), process.returncode) == (b"", b"", 130)
    assert not Path("x.csv").exists()


def test_a_cluster_does_the_work_and_gives_the_same_result(records):
    distributed = pytest.importorskip("distributed")
    arguments = "select", "edges.txt", "--resolutions", "4", "-c", "Q", "-j", "2"
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        processes=False,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address=None,
    ) as cluster:
        on_cluster = records(*arguments, "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    assert on_cluster == records(*arguments[:-1], "1")
