"""Checks on numeric options: counts, amounts and seeds."""

from copy import deepcopy
from math import inf
from numbers import Integral, Real
from typing import Any

import numpy as np

from nx_commval.errors import InputError

Seed = int | np.random.SeedSequence | np.random.Generator | None


def check_count(option: str, value: Any, least: int = 1) -> None:
    """Refuse a value that is not a whole number of at least ``least``."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{option}= must be a whole number, {least} or more, not {value!r}")


def check_number(option: str, value: Any, least: float = 0, most: float = inf) -> None:
    """Refuse a value that is not a finite number from ``least`` to ``most``."""
    if not isinstance(value, Real) or not least <= float(value) <= most or value == inf:
        wanted = f", {least:g} or more" if most == inf else f" from {least:g} to {most:g}"
        raise InputError(f"{option}= must be a number{wanted}, not {value!r}")


def read_seed(seed: Seed) -> np.random.Generator:
    """Return the generator for ``seed=``. Only a generator moves on from one call to the next."""
    try:
        # Spawning would count on in the caller's SeedSequence, and its next use would give other streams.
        return np.random.default_rng(deepcopy(seed) if isinstance(seed, np.random.SeedSequence) else seed)
    except TypeError, ValueError:
        raise InputError(
            f"seed= must be a whole number, 0 or more, or a numpy.random.Generator, not {seed!r}"
        ) from None


def whole_seed(seed: Seed) -> int:
    """Return ``seed=`` as a whole number, which is drawn unless it is one."""
    rng = read_seed(seed)
    return int(seed if isinstance(seed, Integral) else rng.integers(1 << 31))
