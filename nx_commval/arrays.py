"""Array types and the few array helpers that every layer needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

#: Two numbers that differ by less than this, relative to their size, differ only by rounding.
ROUNDING = 1e-12


def divide(numerator: Any, denominator: Any) -> Floats:
    """Divide element by element, giving 0 where the denominator is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotient = np.asarray(np.divide(numerator, denominator, dtype=np.float64))
    np.copyto(quotient, 0.0, where=np.equal(denominator, 0))
    return quotient


def offsets(counts: Ints) -> NDArray[np.int64]:
    """Return where each of consecutive runs of these lengths starts, and where the last one ends."""
    starts = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=starts[1:])
    return starts
