"""Times our call beside a peer's, in one run."""

import ctypes
import gc
import subprocess
import sys
import time
from dataclasses import dataclass, replace

import numpy as np
import psutil

_WATCH = """
import select, sys, psutil
parent, peak = psutil.Process().parent(), 0
print(flush=True)
while not select.select([sys.stdin], [], [], 0.001)[0]:
    peak = max(peak, parent.memory_info().rss)
print(peak)
"""


@dataclass
class Row:
    """One line of the benchmark's table. It meets its target when peer / ours is at least `target`."""

    work: str
    ours: float
    peak_mb: float | None = None
    against: str = ""
    peer: float | None = None
    target: float | None = None
    most_mb: float | None = None


def timed(call, repeat=3):
    """Return the least time of a few calls, and the result."""
    best = float("inf")
    gc.collect()
    for _ in range(repeat):
        start = time.perf_counter()
        result = call()
        best = min(best, time.perf_counter() - start)
    return best, result


def peak_mb(call):
    """Return how far the process's resident memory rises during a call, sampled from another process."""
    gc.collect()
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)  # Or the call would reuse freed memory unseen.
    before = psutil.Process().memory_info().rss
    with subprocess.Popen(
        [sys.executable, "-c", _WATCH], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as watcher:
        watcher.stdout.readline()
        call()
        return max(int(watcher.communicate()[0]) - before, 0) / 1e6


def measured(work, call, repeat=3):
    """Return the row of a warm call with no peer, and its result."""
    call()
    memory = peak_mb(call)
    seconds, result = timed(call, repeat)
    return Row(work, seconds, memory), result


def race(work, ours, against, peer, target=None, *, agree=np.allclose, repeat=3, peer_repeat=None):
    """Time both calls, warm, and check with `agree(our result, the peer's)` that they give the same."""
    row, our_result = measured(work, ours, repeat)
    peer_time, peer_result = timed(peer, peer_repeat or repeat)
    if agree is not None and not agree(our_result, peer_result):
        raise AssertionError(f"{work}: we give {our_result}, and {against} gives {peer_result}")
    return replace(row, against=against, peer=peer_time, target=target)
