"""The far field: what a proximity is for pairs that its blocks leave out.

Where the far field is not constant, the engine relies on two laws. A pair is closer the less remote
either node is, and no near pair is less close than the far field would make it.
"""

from typing import Any, NamedTuple

import numpy as np

from nx_commval.runtime.arrays import Floats, Ints, difference
from nx_commval.runtime.jit import helper


class Far(NamedTuple):
    """The far value of a pair is ``offset + factor[i]·factor[j]·table[classes[i], classes[j]]``."""

    constant: bool
    offset: float
    factor: Floats
    classes: Ints
    table: Floats

    @classmethod
    def flat(cls, n: int, value: float = 0.0) -> Far:
        """Return the far field that has one value."""
        # The arrays are hardly read, and untouched zeros take no memory.
        return cls(True, value, np.zeros(n), np.zeros(n, np.int32), np.zeros((1, 1)))

    @classmethod
    def rank_one(cls, factor: Floats, offset: float = 0.0) -> Far:
        """Return the similarity ``offset - factor[i]·factor[j]``, for factors of 0 or more."""
        return cls(False, offset, factor, np.zeros(len(factor), np.int32), np.array([[-1.0]]))

    @classmethod
    def by_class(cls, classes: Ints, table: Floats) -> Far:
        """Return the far field ``table[classes[i], classes[j]]``; higher classes are more remote."""
        if len(table) == 1:
            return cls.flat(len(classes), float(table[0, 0]))
        return cls(False, 0.0, np.ones(len(classes)), classes.astype(np.int32), table)

    def negated(self) -> Far:
        """Return the far field of the opposite sign."""
        return self._replace(offset=0.0 - self.offset, table=0.0 - self.table)

    @property
    def remoteness(self) -> Any:
        """A figure for each node that grows as its far pairs get less close."""
        return self.factor if len(self.table) == 1 else self.classes


@helper
def far_between(far: Far, i: Any, j: Any) -> Any:
    """Return the far value of a pair, or of arrays of pairs."""
    return difference(far.factor[i] * far.factor[j] * far.table[far.classes[i], far.classes[j]], -far.offset)


def far_rows(far: Far, rows: Ints) -> Floats:
    """Return whole rows of the far field."""
    if far.constant:
        return np.full((len(rows), len(far.factor)), far.offset)
    return far_between(far, rows[:, None], np.arange(len(far.factor)))
