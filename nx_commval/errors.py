"""The exceptions that the library raises, and the phrases that their messages share."""

from collections.abc import Collection, Iterable
from itertools import islice


class InputError(ValueError):
    """A graph, partition, file or option cannot be read as given."""


class UndefinedScoreError(ValueError):
    """The input is valid, but the score has no value on it."""


class TooLargeError(ValueError):
    """The work or the memory would pass a stated limit."""


class PluginError(ValueError):
    """A plugin broke its contract."""


def a_few(items: Iterable[object], count: int, shown: int = 5) -> str:
    """Name the first few of ``count`` items, for a message."""
    named = ", ".join(map(repr, islice(items, shown)))
    return named if count <= shown else f"{named} and {count - shown:,} more"


def check_choice(option: str, value: object, choices: Collection[object]) -> None:
    """Refuse a value of an option that is not among its choices."""
    if not (value in choices if isinstance(value, str) else any(value is choice for choice in choices)):
        raise InputError(f"{option}= must be one of {', '.join(map(repr, choices))}, not {value!r}")
