"""The paper's labels, such as ``ZIndex' TO``: a criterion, a prime for the similarity form, a proximity."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import isnan
from typing import Any

import numpy as np

from nx_commval import registry
from nx_commval.criteria.builtin import PAPER as PAPER_CRITERIA
from nx_commval.engine import Proximity
from nx_commval.errors import InputError, PluginError
from nx_commval.graph import PreparedGraph
from nx_commval.partition import Partition
from nx_commval.proximity.builtin import PAPER as PAPER_PROXIMITIES

NameOrFunction = str | Callable[..., Any]

DEFAULT_PROXIMITY = "BTO"
_PRIMES = str.maketrans("′’", "''")

_NUMBERS = float, int, np.number


@dataclass(frozen=True, eq=False)
class Criterion:
    """A criterion with its proximity. It holds the functions themselves, so it works in another process."""

    label: str
    entry: registry.CriterionEntry
    proximity: registry.ProximityEntry

    @classmethod
    def of(cls, wanted: "NameOrFunction | Criterion", proximity: NameOrFunction | None = None) -> "Criterion":
        """Read a label or a callable. ``proximity`` serves where the label names none."""
        if isinstance(wanted, Criterion):
            return wanted
        fallback = DEFAULT_PROXIMITY if proximity is None else proximity
        if not isinstance(wanted, str):
            ours = getattr(wanted, "__module__", None) == "nx_commval.scoring.functions"
            entry = registry.criteria.get(wanted.__name__ if ours else wanted)
            return cls(entry.name, entry, registry.proximities.get(fallback))
        stem, _, named = wanted.translate(_PRIMES).strip().partition(" ")
        entry = _find(stem)
        if named and not entry.uses_proximity:
            raise InputError(f"{entry.name} takes no proximity, so {wanted!r} is no label")
        found = registry.proximities.get(named.strip() or fallback)
        if entry.name.endswith("'") and found.kind == "distance":
            raise InputError(
                f"{wanted!r} is a similarity form, and {found.name} is a distance; drop the prime"
            )
        return cls(wanted, entry, found)

    @classmethod
    def of_one(cls, wanted: NameOrFunction, proximity: NameOrFunction | None) -> "Criterion":
        """Like `of`, where ``proximity`` can be meant for no other criterion."""
        criterion = cls.of(wanted, proximity)
        if proximity is not None and not criterion.entry.uses_proximity:
            raise InputError(f"{criterion.entry.name} takes no proximity")
        if (
            proximity is not None
            and registry.proximities.get(proximity).definition != criterion.proximity.definition
        ):
            raise InputError(f"the label {wanted!r} names one proximity, and proximity= another")
        return criterion

    @classmethod
    def several(cls, wanted: Any, proximity: NameOrFunction | None = None) -> "list[Criterion]":
        """Read one label or callable, or many; a label that is repeated counts once."""
        listed = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
        criteria = [cls.of(each, proximity) for each in dict.fromkeys(listed)]
        if len({criterion.label for criterion in criteria}) < len(criteria):
            raise InputError("two of the criteria have one name; register each function under its own")
        return criteria

    @property
    def higher_is_better(self) -> bool:
        """Which way it points."""
        direction = self.entry.higher_is_better
        return self.proximity.kind == "similarity" if direction == "on_similarity" else bool(direction)

    def __call__(
        self, graph: PreparedGraph, partition: Partition, proximity: Proximity, **settings: Any
    ) -> float:
        value = self.entry.function(graph, partition, proximity, **settings)
        is_number = isinstance(value, _NUMBERS) or (isinstance(value, np.ndarray) and not value.ndim)
        if not is_number or isnan(value):
            raise PluginError(
                f"the criterion {self.entry.name!r} returned {value!r} instead of a number; "
                "where it has no value, it should raise UndefinedScoreError"
            )
        return float(value)


def _find(stem: str) -> registry.CriterionEntry:
    """The prime is optional for the criteria that take the proximity as it is."""
    unprimed = registry.criteria.find(stem.removesuffix("'"))
    if unprimed is not None and unprimed.higher_is_better == "on_similarity":
        return unprimed
    if unprimed is not None and registry.criteria.find(stem) is None:
        raise InputError(f"{unprimed.name} has no similarity form; drop the prime")
    if registry.criteria.find(stem) is None and registry.agreements.find(stem):
        raise InputError(f"{stem!r} is an agreement index, not a criterion; pass it in indices=, with truth=")
    return registry.criteria.get(stem)


def catalogue() -> list[str]:
    """Return the labels of Rabbany et al.'s study: each criterion in each form on each proximity, and Q.

    Returns
    -------
    list of str
        Labels for `score` and `evaluate`; `higher_is_better` tells which way each points.

    Examples
    --------
    >>> import nx_commval as cv
    >>> len(cv.catalogue()), cv.catalogue()[:3]
    (1111, ['ZIndex SP', 'CIndex SP', 'PB SP'])
    """
    labels = []
    for proximity in map(registry.proximities.get, PAPER_PROXIMITIES):
        is_similarity = proximity.kind == "similarity"
        for name in PAPER_CRITERIA:
            as_it_is = registry.criteria.get(name).higher_is_better == "on_similarity"
            if is_similarity or not name.endswith("'"):
                labels.append(name + "'" * (as_it_is and is_similarity) + " " + proximity.name)
    return [*labels, "Q"]


def higher_is_better(label: NameOrFunction, *, proximity: NameOrFunction | None = None) -> bool:
    """Tell which way a criterion or an agreement index points.

    Parameters
    ----------
    label : str or callable
        A criterion's label, or the name of an agreement index.
    proximity : str or callable, optional
        The proximity, where the label names none.

    Examples
    --------
    >>> import nx_commval as cv
    >>> [cv.higher_is_better(label) for label in ("ZIndex' TO", "ZIndex SP", "DB PC", "vi")]
    [True, False, False, False]
    """
    name = getattr(label, "__name__", label)
    index = (
        registry.agreements.find(name) if isinstance(name, str) and not registry.criteria.find(name) else None
    )
    return index.higher_is_better if index else Criterion.of(label, proximity).higher_is_better
