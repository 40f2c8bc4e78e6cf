"""Runs tasks on threads, or on the workers that joblib is set to use: in order, with a progress bar."""

import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from numbers import Integral
from typing import Any

from nx_commval.errors import InputError

SECONDS_BEFORE_PROGRESS = 2.0
SECONDS_WORTH_A_WARNING = 3600.0
_FEW_JOBS, _TASKS_AHEAD = 7, 32


_task = threading.local()


def check_cancelled() -> None:
    """End a task whose results nobody waits for any more, as after Ctrl-C. Long tasks call this often."""
    if getattr(_task, "cancelled", None):
        raise CancelledError


def steps(count: int, cuts: int) -> Iterator[tuple[int, int]]:
    """Yield the bounds of a range that is cut so many times, with a chance to stop between the pieces."""
    for piece in range(cuts + 1):
        check_cancelled()
        yield count * piece // (cuts + 1), count * (piece + 1) // (cuts + 1)


def _cancellable[Result](cancelled: list[bool], function: Callable[..., Result], *arguments: Any) -> Result:
    _task.cancelled = cancelled
    try:
        return function(*arguments)
    finally:
        _task.cancelled = None


class Workers:
    """Where one call of the library runs its tasks.

    Parameters
    ----------
    n_jobs : int, optional
        Number of workers, counted as joblib does. The default is all cores.
    progress : bool, optional
        Show a bar always, or never. By default it shows after two seconds, in a terminal or notebook.
    """

    def __init__(self, n_jobs: int | None = None, progress: bool | None = None) -> None:
        if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
            raise InputError(f"n_jobs= must be a whole number other than 0, not {n_jobs!r}")
        self.n_jobs = n_jobs
        self.progress = progress
        self._created = time.monotonic()
        self._warned = False
        self._shipment: Any = None

    def map[Task, Result](
        self,
        function: Callable[..., Result],
        tasks: Sequence[Task],
        *shared: Any,
        description: str,
        shortcut: str = "",
        share: float = 1.0,
    ) -> Iterator[Result]:
        """Yield ``function(*shared, task)`` for each task, in order.

        Tasks should cost about the same. A cluster receives each of ``shared`` once per worker.
        ``shortcut`` is the advice to give if the tasks turn out to need hours, and ``share`` is their part
        of the work that it would spare.
        """
        first_done, bar = 0.0, None
        with ExitStack() as stack:
            results = stack.enter_context(closing(self._run(function, tasks, shared)))
            for done, result in enumerate(results, 1):
                if bar is None and self._shows_progress():
                    from tqdm.auto import tqdm

                    bar = stack.enter_context(
                        tqdm(desc=description, total=len(tasks), initial=done - 1, leave=False, unit="task")
                    )
                if bar is not None:
                    bar.update()
                # The clock starts after the first task, which may have waited for the compiler.
                if done == 1:
                    first_done = time.monotonic()
                elif shortcut:
                    elapsed = time.monotonic() - first_done
                    self._warn_of_hours(elapsed, share * (done - 1) / len(tasks), description, shortcut)
                yield result

    def share[Task, Result](
        self, function: Callable[..., Result], jobs: Sequence[Task], *shared: Any, description: str
    ) -> list[Result]:
        """Return ``function(*shared, workers, job)`` for each job. Few get all workers, many one each."""
        if len(jobs) <= _FEW_JOBS:
            return [function(*shared, self, job) for job in jobs]
        return list(self.map(function, jobs, *shared, Workers(1, False), description=description))

    @property
    def client(self) -> Any:
        """The Dask client that joblib has been told to use, or None."""
        if self.n_jobs == 1 or "distributed" not in sys.modules:
            return None
        import joblib

        return getattr(joblib.parallel.get_active_backend()[0], "client", None)

    def _run(self, function: Callable[..., Any], tasks: Sequence[Any], shared: tuple) -> Any:
        if (client := self.client) is not None:
            from nx_commval.runtime import cluster

            self._shipment = self._shipment or cluster.Shipment(client)
            name = self._shipment.send(function, shared)
            try:
                packed = map(cluster.pack, tasks)
                if sum(client.nthreads().values()) == 1:  # joblib would run them here instead.
                    yield from (
                        client.submit(cluster.run, name, task, pure=False).result() for task in packed
                    )
                else:
                    yield from self._by_joblib(cluster.run, packed, (name,))
            finally:
                self._shipment.recall(name)
        elif self.n_jobs == 1 or len(tasks) <= 1:
            yield from (function(*shared, task) for task in tasks)
        else:
            yield from self._by_joblib(function, tasks, shared)

    def _by_joblib(self, function: Callable[..., Any], tasks: Iterable[Any], shared: tuple) -> Any:
        import joblib

        backend, _ = joblib.parallel.get_active_backend(prefer="threads")
        n_jobs = self.n_jobs or joblib.parallel.get_active_backend()[1] or -1
        cancelled: list[bool] = []
        run = partial(_cancellable, cancelled, function, *shared)
        with ExitStack() as stack:
            stack.callback(cancelled.append, True)
            if backend.supports_return_generator and not getattr(backend, "uses_threads", False):
                yield from joblib.Parallel(n_jobs, return_as="generator")(map(joblib.delayed(run), tasks))
            else:  # joblib's own threads are polled every 10 ms, which is long beside many calls.
                threads = joblib.parallel.ThreadingBackend().effective_n_jobs(n_jobs)
                pool = ThreadPoolExecutor(threads)
                stack.callback(pool.shutdown, wait=False, cancel_futures=True)
                # `pool.map` would submit every task before it yields one, and there may be a million.
                submitted = (pool.submit(run, task) for task in tasks)
                waiting = deque(islice(submitted, _TASKS_AHEAD * threads))
                while waiting:
                    waiting.extend(islice(submitted, 1))
                    yield waiting.popleft().result()

    def __reduce__(self) -> tuple[Any, ...]:
        # Whatever runs inside a task stays there.
        return Workers, (1, False)

    def _shows_progress(self) -> bool:
        if self.progress is not None:
            return self.progress
        if time.monotonic() - self._created < SECONDS_BEFORE_PROGRESS:
            return False
        return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())

    def _warn_of_hours(self, elapsed: float, share_done: float, description: str, shortcut: str) -> None:
        expected = elapsed / share_done
        if not self._warned and elapsed > SECONDS_BEFORE_PROGRESS / 2 and expected > SECONDS_WORTH_A_WARNING:
            self._warned = True
            warnings.warn(
                f"{description} will take about {expected / 3600:.1f} hours. {shortcut}", stacklevel=2
            )
