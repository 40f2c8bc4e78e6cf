"""The one door to Numba.

Importing Numba and compiling a kernel take longer than interpreting it on a small graph. So a kernel
starts as plain Python, and is compiled when it meets a large array or has used up its allowance.
"""

import inspect
import logging
import re
import threading
import time
import traceback
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, wraps
from typing import Any

import numpy as np

LARGEST_INTERPRETED_ARRAY = 4096
INTERPRETED_SECONDS = 0.1

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_unregistered_helpers: list[Callable[..., Any]] = []
_lock = threading.Lock()


def helper[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Mark a plain function that kernels call."""
    _unregistered_helpers.append(function)
    return function


def prefetch(array: np.ndarray, index: Any) -> None:
    """In a kernel, have the processor fetch an item or a row that is soon needed. Any index is safe."""


def kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Mark a serial loop over arrays, to be compiled when that pays. It takes positional arguments."""
    compiled: Any = None
    interpreted_seconds = 0.0

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        nonlocal compiled, interpreted_seconds
        if compiled is None:
            if interpreted_seconds < INTERPRETED_SECONDS and _is_small(args):
                start = time.perf_counter()
                with np.errstate(all="ignore"):
                    result = function(*args, **kwargs)
                interpreted_seconds += time.perf_counter() - start
                return result
            with _lock:
                compiled = compiled or _compile(function)
        try:
            return compiled(*args, **kwargs)
        except Exception as error:
            if not _comes_from_cache(error):
                raise
            compiled = _without_cache(compiled)
        return compiled(*args, **kwargs)

    return run


def _is_small(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_small, value))
    return not isinstance(value, np.ndarray) or value.size <= LARGEST_INTERPRETED_ARRAY


def _compile(function: Callable[..., Any]) -> Any:
    import numba.extending

    import nx_commval.runtime.intrinsics  # noqa: F401

    while _unregistered_helpers:
        numba.extending.register_jitable(**_OPTIONS, forceinline=True)(_unregistered_helpers.pop())
    _announce_compiling()
    try:
        # Numba's cache misses edits in other files, unless they change the name that it files a kernel by.
        function.__qualname__ += f"_{zlib.crc32(''.join(_sources(function, set())).encode()):x}"
        return numba.njit(cache=True, **_OPTIONS)(function)
    except OSError, RuntimeError:  # There is no source to read, or no folder to write the cache to.
        return numba.njit(**_OPTIONS)(function)


@cache
def _announce_compiling() -> None:
    """Say once why a first call is slow. Numba tells of a compilation only where its cache has nothing."""
    from numba.core import event

    class Announcer(event.Listener):
        is_due = True

        def on_start(self, started: Any) -> None:
            if self.is_due and started.data["dispatcher"].py_func.__module__.startswith("nx_commval"):
                self.is_due = False
                logging.getLogger("nx_commval").warning(
                    "Compiling for this machine, which takes a few seconds. Later runs reuse the result."
                )

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", Announcer())


def _sources(function: Any, seen: set[Any]) -> Iterator[str]:
    """Yield the source of a function, of the helpers that it reaches, and the numbers that they name."""
    seen.add(function)
    source = inspect.getsource(function)
    yield source
    for name in dict.fromkeys(re.findall(r"\w+", source)):
        value = function.__globals__.get(name)
        if inspect.isfunction(value) and value not in (*seen, helper, kernel):
            yield from _sources(value, seen)
        elif isinstance(value, int | float):
            yield repr(value)


def _comes_from_cache(error: Exception) -> bool:
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_globals.get("__name__") == "numba.core.caching" for frame, _ in frames)


def _without_cache(compiled: Any) -> Any:
    import numba

    if not compiled.signatures:
        with suppress(OSError):
            compiled.recompile()  # This empties a damaged cache, so that the next process can fill it.
    return numba.njit(**_OPTIONS)(compiled.py_func)
