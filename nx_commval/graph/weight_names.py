"""The names that people give to the weight of an edge."""

import re
from collections.abc import Iterable

#: The last is STRING's.
WEIGHT = re.compile(r".*weights?\d*|w|wt|wgt|strength|value|count|combinedscore")


def plain(name: object) -> str:
    """Return a name without case, punctuation or a unit in brackets."""
    return re.sub(r"[\W_]+|(?<=\w) ?\(\w*\)", "", str(name)).casefold()


def weight_like[Name](names: Iterable[Name]) -> list[Name]:
    """Return the names that look like a weight's: "weight" itself, else its spellings, else the others."""
    alike = [name for name in names if WEIGHT.fullmatch(plain(name))]
    spellings = [name for name in alike if plain(name) == "weight"]
    return [name for name in spellings if name == "weight"] or spellings or alike
