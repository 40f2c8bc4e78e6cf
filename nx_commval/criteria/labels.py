"""A criterion with its proximity and parameters, and the labels that spell one, such as ``ZIndex' TO``."""

import ast
import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import isnan
from typing import Any

import numpy as np

from nx_commval import registry
from nx_commval.engine import Proximity
from nx_commval.errors import InputError, PluginError
from nx_commval.graph import PreparedGraph
from nx_commval.partition import Aligned, Shares

NameOrFunction = str | Callable[..., Any]

#: The criteria of Rabbany et al.'s study, each on every proximity but the default.
_PAPER = (
    *("ZIndex", "CIndex", "PB", "VRC", "DB", "PBM", "SWC0", "SWC1", "ASWC0", "ASWC1"),
    *(f"Dunn{linkage}{diameter}" for linkage in range(4) for diameter in range(3)),
)
_LABEL = re.compile(r"(?P<stem>[^\s(]*)(?:\s*(?P<parameters>\(.*\)))?(?P<prime>'?)(?:\s+(?P<proximity>.+))?")
_PRIMES = str.maketrans("′’", "''")
_NUMBERS = float, int, np.number

#: Registers a criterion that reads only its proximity, and so takes whatever graph that takes.
register_on_proximity = partial(registry.register_criterion, supports=("directed", "signed"))


def default_proximity(graph: PreparedGraph | None) -> str:
    """Return the proximity that suits a graph's kind. Each is a similarity."""
    if graph is not None and graph.signed:
        return "A"
    # Overlaps of neighbourhoods would rank the two sides above any modules.
    return "BTO" if graph is None or graph.sides is None else "M"


@dataclass(frozen=True, eq=False)
class Criterion:
    """It holds the functions themselves, so it works in another process. The label is only for show."""

    label: str
    entry: registry.CriterionEntry
    proximity: registry.ProximityEntry
    parameters: Mapping[str, Any]
    #: Nobody has named the proximity, so the graph will.
    follows_graph: bool = False

    @classmethod
    def of(cls, wanted: NameOrFunction | Criterion, proximity: NameOrFunction | None = None) -> Criterion:
        """Read a label or a callable. ``proximity`` serves where the label names none."""
        if isinstance(wanted, Criterion):
            return wanted
        fallback = default_proximity(None) if proximity is None else proximity
        if not isinstance(wanted, str):
            entry = registry.criteria.get(getattr(wanted, "stands_for", wanted))
            return cls(
                entry.name, entry, registry.proximities.get(fallback), entry.parameters, proximity is None
            )
        spelled = _LABEL.fullmatch(wanted.translate(_PRIMES).strip())
        if spelled is None:
            raise InputError(
                f'{wanted!r} is no label; write one as in "ZIndex\' TO" or "CPM(resolution=0.1)"'
            )
        entry, primed = _find(spelled["stem"] + spelled["prime"])
        if spelled["proximity"] and not entry.uses_proximity:
            raise InputError(f"{entry.name} takes no proximity, so {wanted!r} is no label")
        named = registry.proximities.get(spelled["proximity"] or fallback)
        found = cls(wanted, entry, named, entry.parameters, not spelled["proximity"] and proximity is None)
        if primed and found.proximity.kind == "distance":
            raise InputError(
                f"{wanted!r} is a similarity form, and {found.proximity.name} is a distance; drop the prime"
            )
        try:
            return found.with_parameters(_keywords(spelled["parameters"]) | primed)
        except TypeError as error:
            raise InputError(f"in {wanted!r}: {error}") from None

    @classmethod
    def of_one(cls, wanted: NameOrFunction, proximity: NameOrFunction | None) -> Criterion:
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
    def several(cls, wanted: Any, proximity: NameOrFunction | None = None) -> list[Criterion]:
        """Read one label or callable, or many; a label that is repeated counts once."""
        listed = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
        criteria = [cls.of(each, proximity) for each in dict.fromkeys(listed)]
        if len({criterion.label for criterion in criteria}) < len(criteria):
            raise InputError("two of the criteria have one name; register each function under its own")
        return criteria

    def on(self, graph: PreparedGraph) -> Criterion:
        """Return the criterion with this graph's default proximity, unless one was named."""
        if (
            not self.follows_graph
            or not self.entry.uses_proximity
            or (name := default_proximity(graph)) == self.proximity.name
        ):
            return self
        return replace(self, proximity=registry.proximities.get(name))

    def with_parameters(self, parameters: Mapping[str, Any]) -> Criterion:
        """Return the criterion with further parameters, once its function is known to take them."""
        if not parameters:
            return self
        try:
            inspect.signature(self.entry.function).bind(None, None, None, **parameters)
        except TypeError as error:
            known = ", ".join(list(inspect.signature(self.entry.function).parameters)[3:]) or "none"
            raise TypeError(f"{self.entry.name} {error}; its parameters are: {known}") from None
        return replace(self, parameters={**self.parameters, **parameters})

    @cached_property
    def needs(self) -> Sequence[Any]:
        """What it asks of its proximity."""
        return self.entry.needs(**self.parameters) if callable(self.entry.needs) else self.entry.needs

    @property
    def supports(self) -> set[registry.Trait]:
        """The traits that a graph may have."""
        return set(self.entry.supports).intersection(
            self.proximity.supports if self.needs else self.entry.supports
        )

    def takes(self, parts: Aligned) -> bool:
        """Tell whether it applies to this partition, cover or soft partition."""
        if isinstance(parts, Shares):
            return self.entry.takes_soft if parts.kind == "soft" else self.entry.takes_covers
        return True

    @property
    def higher_is_better(self) -> bool:
        """Which way it points."""
        if self.parameters.get("form") == "similarity" and self.entry.higher_in_similarity_form is not None:
            return self.entry.higher_in_similarity_form
        direction = self.entry.higher_is_better
        return self.proximity.kind == "similarity" if direction == "on_similarity" else bool(direction)

    def __call__(self, graph: PreparedGraph, partition: Aligned, proximity: Proximity) -> float:
        value = self.entry.function(graph, partition, proximity, **self.parameters)
        is_number = isinstance(value, _NUMBERS) or (isinstance(value, np.ndarray) and not value.ndim)
        if not is_number or isnan(value):
            raise PluginError(
                f"the criterion {self.entry.name!r} returned {value!r} instead of a number; "
                "where it has no value, it should raise UndefinedScoreError"
            )
        return float(value)


def _find(stem: str) -> tuple[registry.CriterionEntry, dict[str, Any]]:
    """Return the entry, and what a prime sets. That is nothing where the proximity is taken as it is."""
    unprimed = registry.criteria.find(stem[:-1]) if stem.endswith("'") else None
    if unprimed is not None and unprimed.higher_is_better == "on_similarity":
        return unprimed, {}
    if unprimed is not None and unprimed.higher_in_similarity_form is not None:
        return unprimed, {"form": "similarity"}
    if unprimed is not None and registry.criteria.find(stem) is None:
        raise InputError(f"{unprimed.name} has no similarity form; drop the prime")
    if registry.criteria.find(stem) is None and registry.agreements.find(stem):
        raise InputError(f"{stem!r} is an agreement index, not a criterion; pass it in indices=, with truth=")
    return registry.criteria.get(stem), {}


def _keywords(text: str | None) -> dict[Any, Any]:
    """Read ``(resolution=0.1, ...)``."""
    try:
        call = ast.parse(f"f{text or '()'}", mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.args:
            return {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
    except SyntaxError, ValueError:
        pass
    raise TypeError("parameters are written as name=value, with text in quotation marks")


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
    from nx_commval.proximity.builtin import PAPER

    labels = []
    for proximity in map(registry.proximities.get, PAPER):
        for entry in map(registry.criteria.get, _PAPER):
            if proximity.kind == "distance" or entry.higher_is_better != "on_similarity":
                labels.append(f"{entry.name} {proximity.name}")
            has_prime = (
                entry.higher_is_better == "on_similarity" or entry.higher_in_similarity_form is not None
            )
            if proximity.kind == "similarity" and has_prime:
                labels.append(f"{entry.name}' {proximity.name}")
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
