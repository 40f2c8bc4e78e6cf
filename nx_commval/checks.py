"""Checks on numeric options."""

from math import inf
from numbers import Integral, Real
from typing import Any

from nx_commval.errors import InputError


def check_count(option: str, value: Any, least: int = 1) -> None:
    """Refuse a value that is not a whole number of at least ``least``."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{option}= must be a whole number, {least} or more, not {value!r}")


def check_number(option: str, value: Any, least: float = 0, most: float = inf) -> None:
    """Refuse a value that is not a finite number from ``least`` to ``most``."""
    if not isinstance(value, Real) or not least <= float(value) <= most or value == inf:
        wanted = f", {least:g} or more" if most == inf else f" from {least:g} to {most:g}"
        raise InputError(f"{option}= must be a number{wanted}, not {value!r}")
