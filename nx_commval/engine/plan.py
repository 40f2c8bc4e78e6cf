"""Turns the statistics that a call wants into passes over the proximity. Nothing here computes any."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from enum import Enum
from math import prod
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from nx_commval.engine.scan import Blocks, Reducer
from nx_commval.engine.stack import Group

if TYPE_CHECKING:
    from nx_commval.engine.store import Store


class Reads(Enum):
    """The pairs that a route visits."""

    NOTHING = "nothing"
    INSIDE = "the pairs inside communities"
    SOME_ROWS = "some rows"
    HALF = "half of each row"
    ALL = "all rows"


class Route(NamedTuple):
    """One way to a statistic: a ``reducer`` in the pass that others share, or a ``compute`` of its own."""

    reads: Reads
    #: In passes over all rows. That of a reducer leaves out the reading, which is paid once for all.
    cost: float
    #: Takes the results of ``after``.
    compute: Callable[..., Any] | None = None
    after: tuple[Statistic, ...] = ()
    reducer: Callable[[Blocks], Reducer] | None = None


@dataclass(frozen=True)
class Statistic:
    """Something that criteria are made of. It is frozen, and so its own key in a store."""

    #: Whether no partition changes it, so that a prepared graph may keep it.
    lasting: ClassVar[bool] = False
    #: Whether `on` takes a group of covers.
    takes_covers: ClassVar[bool] = True

    @classmethod
    def on(cls, group: Group) -> Statistic:
        """Return the statistic that serves these partitions."""
        return cls()

    def routes(self, store: "Store") -> Iterable[Route]:
        """Yield the ways to compute it on this proximity."""
        raise NotImplementedError


@dataclass(frozen=True)
class ByPartition(Statistic):
    """A statistic whose result has an item for each partition of a group."""

    takes_covers: ClassVar[bool] = False
    group: Group

    @classmethod
    def on(cls, group: Group, *settings: Any) -> Statistic:
        return cls(group, *settings)


class Pass(NamedTuple):
    """One visit of some pairs, and the statistics that come of it."""

    reads: Reads
    routes: dict[Statistic, Route]
    #: What it costs to read, in passes over all rows.
    reading: float


class _Sharing(NamedTuple):
    reading: float
    #: The reducers that it can feed.
    feeds: tuple[Reads, ...]


_SHARED = {
    Reads.NOTHING: _Sharing(0.0, ()),
    Reads.HALF: _Sharing(0.5, (Reads.HALF,)),
    Reads.ALL: _Sharing(1.0, (Reads.HALF, Reads.ALL)),
}
RoutesOf = Callable[[Statistic], list[Route]]


def plan(wanted: Iterable[Statistic], routes_of: RoutesOf, known: Container[Statistic]) -> list[Pass]:
    """Return the cheapest passes that give what is wanted and not known: the shared one, then the others."""

    def ways(statistic: Statistic) -> int:
        return 1 if statistic in known else sum(prod(map(ways, each.after)) for each in routes_of(statistic))

    # Those with no choice go first, so that the others can count on them.
    missing = sorted((each for each in wanted if each not in known), key=ways)
    plans = {
        reads: chosen
        for reads, sharing in _SHARED.items()
        if (chosen := _choose(missing, {}, routes_of, known, sharing.feeds)) is not None
    }
    reads = min(plans, key=lambda each: _SHARED[each].reading + _cost(plans[each]))
    chosen = plans[reads]
    shared = {statistic: route for statistic, route in chosen.items() if route.reducer}
    own = [
        Pass(route.reads, {each: route}, route.cost) for each, route in chosen.items() if not route.reducer
    ]
    return [Pass(reads, shared, _SHARED[reads].reading), *own] if shared else own


def _choose(
    wanted: Iterable[Statistic],
    chosen: dict[Statistic, Route],
    routes_of: RoutesOf,
    known: Container[Statistic],
    feeds: Container[Reads],
) -> dict[Statistic, Route] | None:
    """Add the cheapest route to each statistic, behind what it comes after; None if one has no route."""
    for statistic in wanted:
        if statistic in known or statistic in chosen:
            continue
        ways = [
            before | {statistic: route}
            for route in routes_of(statistic)
            if not route.reducer or route.reads in feeds
            if (before := _choose(route.after, chosen, routes_of, known, feeds)) is not None
        ]
        if not ways:
            return None
        chosen = min(ways, key=_cost)
    return chosen


def _cost(chosen: dict[Statistic, Route]) -> float:
    return sum(route.cost for route in chosen.values())
