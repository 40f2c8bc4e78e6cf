"""Numbers and users' names as people read them, in a page or a terminal."""

import unicodedata
from collections.abc import Iterable
from math import isfinite
from numbers import Integral, Real
from typing import Any

#: These move a cursor, end a line, or cannot be encoded.
_UNSHOWN_CATEGORIES = ("Cc", "Cs", "Cn", "Zl", "Zp")
#: These reorder the text that follows them.
_DIRECTION_MARKS = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def printable(value: object) -> str:
    """Return text in which control characters are spelled out."""
    return "".join(
        letter.encode("unicode_escape").decode()
        if unicodedata.category(letter) in _UNSHOWN_CATEGORIES
        or unicodedata.bidirectional(letter) in _DIRECTION_MARKS
        else letter
        for letter in str(value)
    )


def column_text(values: Iterable[Any], undefined: str) -> list[str]:
    """Return a column's cells. Its numbers share their decimals, so that they line up."""
    import pandas as pd

    cells = list(values)
    largest = max((abs(cell) for cell in cells if isinstance(cell, float) and isfinite(cell)), default=0)
    style = "z.2e" if 0 < largest < 0.01 or largest >= 1e9 else "z,.1f" if largest >= 1000 else "z.3f"

    def text(cell: Any) -> str:
        if pd.isna(cell) is True:
            return undefined
        if isinstance(cell, Real):
            return format(cell, "," if isinstance(cell, Integral) else style)
        return printable(cell)

    return list(map(text, cells))
