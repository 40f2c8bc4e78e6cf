"""Errors that say which file and which line."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from nx_commval.errors import InputError, TooLargeError

FilePath = str | os.PathLike[str]


def at_line(line: int, message: str) -> InputError:
    """Return the error for one line of the file that is being read."""
    return InputError(f"line {line}: {message}")


def shown(value: object) -> str:
    """Quote a file's text for a message: short, and without control characters."""
    quoted = repr(value)
    return quoted if len(quoted) <= 60 else f"{quoted[:57]}..."


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Put the file's name in front of every error about it."""
    try:
        yield
    except (InputError, TooLargeError) as error:
        raise type(error)(f"{path}: {error}") from error.__cause__
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except MemoryError:
        raise TooLargeError(f"{path}: it does not fit in memory") from None


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Report whatever another library's reader raises as a fault of the file; they raise all kinds."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError, TooLargeError, MemoryError:
        raise
    except Exception as error:
        detail = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        printable = "".join(letter if letter.isprintable() else " " for letter in detail[:300])
        raise InputError(f"cannot be read as {what}: {printable or type(error).__name__}") from error
