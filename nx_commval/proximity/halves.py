"""Where to read a symmetric pattern so that each pair of nodes comes up once, in its later row."""

from typing import NamedTuple

import numpy as np

from nx_commval.proximity.neighbourhoods import ROWS_AT_ONCE, Rows
from nx_commval.runtime.arrays import Floats, Ints
from nx_commval.runtime.jit import kernel


class Half(NamedTuple):
    """Row i pairs with just the nodes from ``lows[i]`` to i."""

    lows: Ints
    #: For each entry (i, k), the start and stop of the entries of row k that are such nodes, other than i.
    spans: Ints

    @classmethod
    def of(cls, matrix: Rows, lows: Ints) -> tuple[Half, Floats]:
        """Return the half for ``lows`` that never fall, and the length of each row's spans."""
        n, entries = len(lows), len(matrix.columns)
        place = np.uint32 if entries < 1 << 32 else np.int64
        half, lengths = cls(lows, np.empty((entries, 2), place)), np.empty(n)
        cursors = np.zeros((n, 3), place)
        cursors[:, 0] = cursors[:, 1] = matrix.indptr[:-1]
        for first in range(0, n, ROWS_AT_ONCE):
            _find_spans(matrix, first, min(first + ROWS_AT_ONCE, n), cursors, half, lengths)
        return half, lengths


#: Stands for whole rows.
NO_HALF = Half(np.empty(0, np.int32), np.empty((0, 2), np.uint32))


@kernel
def _find_spans(matrix: Rows, first: int, last: int, cursors: Ints, half: Half, lengths: Floats) -> None:
    """Rows reach row k in the order of its entries, so a cursor finds each with no search."""
    indptr, columns, _ = matrix
    lows, spans = half
    for i in range(first, last):
        low, length = lows[i], np.int64(0)
        for entry in range(np.uint64(indptr[i]), np.uint64(indptr[i + 1])):
            k = np.uint32(columns[entry])
            start, stop, last_low = cursors[k, 0], cursors[k, 1], cursors[k, 2]
            start = start if last_low == low else stop
            spans[entry, 0], spans[entry, 1] = start, stop
            cursors[k, 0], cursors[k, 1], cursors[k, 2] = start, stop + 1, low
            length += np.int64(stop - start)
        lengths[i] = length
