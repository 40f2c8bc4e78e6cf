"""Proximities, centroids, criteria, agreement indices and adapters, by name."""

import difflib
import importlib
import inspect
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from nx_commval.errors import InputError, PluginError, check_choice

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

Kind = Literal["similarity", "distance"]
#: Classes, or their names after their top-level package, as in "pandas.DataFrame".
Classes = type | str | tuple[type | str, ...]
#: What sets a graph apart from a plain one. Whatever takes a plain graph takes a bipartite one.
Trait = Literal["directed", "signed", "bipartite"]
#: What a plugin supports unless it says otherwise.
USUAL_TRAITS: tuple[Trait, ...] = ("directed",)


@dataclass(frozen=True, eq=False)
class Entry:
    """A registered function, with its name and a one-line description."""

    name: str
    function: Callable[..., Any]
    description: str = ""
    aliases: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class ProximityEntry(Entry):
    """See `register_proximity`."""

    kind: Kind = "similarity"
    least_ceiling: float = 1.0
    supports: Collection[Trait] = ()

    @property
    def definition(self) -> tuple[Any, ...]:
        """What two entries share if they are one proximity."""
        return self.function, self.kind, self.least_ceiling


@dataclass(frozen=True, eq=False)
class CentroidEntry(Entry):
    """See `register_centroid`."""

    per_partition: bool = False
    needs: Sequence[Any] = ()


@dataclass(frozen=True, eq=False)
class CriterionEntry(Entry):
    """See `register_criterion`."""

    higher_is_better: bool | Literal["on_similarity"] = True
    uses_proximity: bool = True
    needs: Sequence[Any] | Callable[..., Sequence[Any]] = ()
    supports: Collection[Trait] = USUAL_TRAITS
    requires: Collection[Trait] = ()
    parameters: Mapping[str, Any] = field(default_factory=dict)
    higher_in_similarity_form: bool | None = None
    takes_covers: bool = False
    takes_soft: bool = False


@dataclass(frozen=True, eq=False)
class ColumnEntry(Entry):
    """See `register_column`."""

    needs: Sequence[Any] = ()
    supports: Collection[Trait] = USUAL_TRAITS
    requires: Collection[Trait] = ()
    takes_covers: bool = False


@dataclass(frozen=True, eq=False)
class AgreementEntry(Entry):
    """See `register_agreement`."""

    higher_is_better: bool = True
    bounds: tuple[float, float] = (float("-inf"), float("inf"))
    symmetric: bool = True
    takes_covers: bool = False


@dataclass(frozen=True, eq=False)
class AdapterEntry(Entry):
    """See `register_adapter`."""

    accepts: Classes = ()
    read_partition: Callable[[Any], Any] | None = None
    read_levels: Callable[[Any], Any] | None = None
    fallback: bool = False

    def reads(self, obj: object) -> bool:
        """Tell whether it takes this object for a graph."""
        return is_instance(obj, self.accepts) if self.accepts else self.name in packages_of(obj)


@cache
def _entry_points(group: str) -> tuple["EntryPoint", ...]:
    from importlib.metadata import entry_points

    return tuple(entry_points(group=f"nx_commval.{group}"))


@dataclass
class Registry[E: Entry]:
    """The entries of one plug-in point. Names ignore letter case."""

    noun: str
    group: str
    entry_type: type[E]
    builtin_module: str | None = None
    #: The positional arguments that its functions are called with.
    arguments: Sequence[str] = ()
    _entries: dict[str, E] = field(default_factory=dict, repr=False)
    _loaded: set["EntryPoint"] = field(default_factory=set, repr=False)

    def __iter__(self) -> Iterator[E]:
        self.load_plugins()
        return iter(self.loaded())

    def loaded(self) -> list[E]:
        """Return the entries known so far, without looking for installed plugins."""
        self._load_builtins()
        return list(dict.fromkeys(self._entries.values()))

    def find(self, name: str) -> E | None:
        """Return the entry of that name, or None."""
        if name.casefold() not in self._entries:
            self._load_builtins()
        if name.casefold() not in self._entries:
            self.load_plugins()
        return self._entries.get(name.casefold())

    def get(self, wanted: str | Callable[..., Any] | E) -> E:
        """Return the entry for a name or a callable. An unregistered callable gets the default settings."""
        if isinstance(wanted, self.entry_type):
            return wanted
        if callable(wanted):
            self._check_signature(_name_of(wanted), wanted)
            registered = (entry for entry in self.loaded() if entry.function is wanted)
            return next(registered, None) or self.entry_type(_name_of(wanted), wanted, summary(wanted))
        if not isinstance(wanted, str):
            raise InputError(f"the {self.noun} must be a name or a callable, not {wanted!r}")
        entry = self.find(wanted)
        if entry is None:
            raise self.unknown(wanted)
        return entry

    def unknown(self, name: str) -> InputError:
        """Return the error for a name that is not registered."""
        spelled = {alias.casefold(): alias for entry in self for alias in (entry.name, *entry.aliases)}
        near = [repr(spelled[key]) for key in difflib.get_close_matches(name.casefold(), spelled, 4, 0.5)]
        guess = f"Did you mean {' or '.join(near)}? " if near else ""
        choices = ", ".join(entry.name for entry in self)
        return InputError(f"unknown {self.noun} {name!r}. {guess}The choices are: {choices}")

    def decorator[F: Callable[..., Any]](
        self, name: str, description: str | None, replace: bool, **settings: Any
    ) -> Callable[[F], F]:
        """Return a decorator that registers a function and hands it back unchanged."""
        if not isinstance(name, str) or name.split() != [name]:
            raise InputError(f"register the {self.noun} under a name without spaces, not {name!r}")

        def register(function: F) -> F:
            self._load_builtins()
            self._check_signature(name, function)
            entry = self.entry_type(name, function, description or summary(function), **settings)
            keys = [alias.casefold() for alias in (name, *entry.aliases)]
            for taken in filter(None, map(self._entries.get, keys)):
                if not replace:
                    raise InputError(f"the {self.noun} name {taken.name!r} is taken; pass replace=True")
                if taken.name.casefold() == keys[0]:
                    keys += [key for key, held in self._entries.items() if held is taken]
                    break
            self._entries.update(dict.fromkeys(keys, entry))
            return function

        return register

    def load_plugins(self, named: Sequence[str] | None = None) -> None:
        """Import the installed plugins of this point: all, or those whose entry point is in ``named``."""
        self._load_builtins()
        for point in _entry_points(self.group):
            if point in self._loaded or (named is not None and point.name not in named):
                continue
            try:
                target = point.load()
                if callable(target) and all(entry.function is not target for entry in self.loaded()):
                    self.decorator(point.name, None, replace=False)(target)
            except Exception as error:  # One broken package must not take the other plugins down.
                warnings.warn(
                    f"the {self.noun} plugin {point.value!r} failed to load: {error!r}", stacklevel=2
                )
            self._loaded.add(point)

    def _check_signature(self, name: str, function: Callable[..., Any]) -> None:
        try:
            if self.arguments:
                inspect.signature(function).bind(*self.arguments)
        except TypeError:
            raise PluginError(f"the {self.noun} {name!r} must take ({', '.join(self.arguments)})") from None
        except ValueError:  # A compiled function may not tell its signature.
            pass

    def _load_builtins(self) -> None:
        if self.builtin_module:
            importlib.import_module(self.builtin_module)


def _name_of(function: Callable[..., Any]) -> str:
    return getattr(function, "__name__", type(function).__name__)


def summary(function: Callable[..., Any]) -> str:
    """Return the first line of a function's docstring."""
    return (function.__doc__ or "").strip().partition("\n")[0]


proximities = Registry(
    "proximity", "proximities", ProximityEntry, "nx_commval.proximity.builtin", ("graph", "rows")
)
centroids = Registry(
    "centroid",
    "centroids",
    CentroidEntry,
    "nx_commval.criteria.centroid_rules",
    ("graph", "members", "proximity"),
)
criteria = Registry(
    "criterion",
    "criteria",
    CriterionEntry,
    "nx_commval.criteria.builtin",
    ("graph", "partition", "proximity"),
)
columns = Registry(
    "column", "columns", ColumnEntry, "nx_commval.criteria.columns", ("graph", "partition", "proximity")
)
agreements = Registry(
    "agreement index", "agreements", AgreementEntry, "nx_commval.agreement.builtin", ("table",)
)
adapters = Registry("adapter", "adapters", AdapterEntry)


def register_proximity[F: Callable[..., Any]](
    name: str,
    *,
    kind: Kind = "similarity",
    least_ceiling: float = 1.0,
    supports: Collection[Trait] = (),
    description: str | None = None,
    aliases: Sequence[str] = (),
    replace: bool = False,
) -> Callable[[F], F]:
    """Register ``function(graph, rows)``, which returns those rows of a symmetric n × n proximity.

    The graph is undirected and has no loops. The rows may be dense, or sparse with 0 for what is left out.

    Parameters
    ----------
    name : str
        The name to ask for it by, without spaces. Letter case is ignored.
    kind : {"similarity", "distance"}
        Whether high or low values mean close.
    least_ceiling : float
        A similarity's distance form is ``ceiling - p``, where the ceiling is this or the largest
        off-diagonal p, whichever is larger.
    supports : collection of str
        Pass ``["signed"]`` if it takes negative weights.
    description : str, optional
        One line. The default is the first line of the docstring.
    aliases : sequence of str
        Other names.
    replace : bool
        Allow a name that is taken.

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> @cv.register_proximity("paths2", kind="similarity")
    ... def paths_of_two_steps(graph, rows):
    ...     return graph.adjacency[rows] @ graph.adjacency
    >>> round(cv.zindex(nx.karate_club_graph(), "club", proximity="paths2"), 3)
    6.309
    """
    check_choice("kind", kind, ("similarity", "distance"))
    return proximities.decorator(
        name, description, replace, aliases=aliases, kind=kind, least_ceiling=least_ceiling, supports=supports
    )


def register_centroid[F: Callable[..., Any]](
    name: str,
    *,
    per_partition: bool = False,
    needs: Sequence[Any] = (),
    description: str | None = None,
    replace: bool = False,
) -> Callable[[F], F]:
    """Register ``function(graph, members, proximity)``, which returns the row number of one member.

    Parameters
    ----------
    name, description, replace
        As in `register_proximity`.
    per_partition : bool
        The function is ``(graph, partition, proximity)`` and returns a row number for each community,
        which is faster when there are many.
    needs : sequence of str
        As in `register_criterion`.

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> @cv.register_centroid("first")
    ... def first(graph, members, proximity):
    ...     return members[0]
    >>> cv.centroids(nx.karate_club_graph(), "club", centroid="first").to_dict()
    {'Mr. Hi': 0, 'Officer': 9}
    """
    return centroids.decorator(name, description, replace, per_partition=per_partition, needs=needs)


def register_criterion[F: Callable[..., Any]](
    name: str,
    *,
    higher_is_better: bool | Literal["on_similarity"] = True,
    uses_proximity: bool = True,
    needs: Sequence[Any] | Callable[..., Sequence[Any]] = (),
    supports: Collection[Trait] = USUAL_TRAITS,
    requires: Collection[Trait] = (),
    takes_covers: bool = False,
    takes_soft: bool = False,
    parameters: Mapping[str, Any] | None = None,
    higher_in_similarity_form: bool | None = None,
    description: str | None = None,
    aliases: Sequence[str] = (),
    replace: bool = False,
) -> Callable[[F], F]:
    """Register ``function(graph, partition, proximity)``, which returns a float.

    Its keyword arguments are the criterion's parameters, which a label sets as in ``"CPM(resolution=0.1)"``.

    Parameters
    ----------
    name, description, aliases, replace
        As in `register_proximity`.
    higher_is_better : bool or "on_similarity"
        The direction. "on_similarity" is higher on a similarity and lower on a distance.
    uses_proximity : bool
        If False, the label takes no proximity.
    needs : sequence of str, or callable
        The methods of `Proximity` that it calls, so that `evaluate` can gather them in one pass; or a
        function from its parameters to those.
    supports : collection of str
        The traits that a graph may have: "directed" and "signed". Pass ``()`` to have both refused.
    requires : collection of str
        The traits that a graph must have, such as "bipartite".
    takes_covers, takes_soft : bool
        Whether it takes a `Cover`, and `Soft`. The function then gets those as `Shares`.
    parameters : mapping, optional
        The values that this name stands for, so that one function can have several names.
    higher_in_similarity_form : bool, optional
        The direction under ``form="similarity"``, if the function takes that. A prime then asks for it.

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> @cv.register_criterion("Largest", higher_is_better=False, uses_proximity=False)
    ... def largest_community(graph, partition, proximity):
    ...     return partition.sizes.max()
    >>> cv.score(nx.karate_club_graph(), "club", "Largest")
    17.0
    """
    check_choice("higher_is_better", higher_is_better, (True, False, "on_similarity"))
    return criteria.decorator(
        name,
        description,
        replace,
        aliases=aliases,
        higher_is_better=higher_is_better,
        uses_proximity=uses_proximity,
        needs=needs,
        supports=supports,
        requires=requires,
        takes_covers=takes_covers,
        takes_soft=takes_soft,
        parameters=dict(parameters or {}),
        higher_in_similarity_form=higher_in_similarity_form,
    )


def register_column[F: Callable[..., Any]](
    name: str,
    *,
    needs: Sequence[Any] = (),
    supports: Collection[Trait] = USUAL_TRAITS,
    requires: Collection[Trait] = (),
    takes_covers: bool = False,
    description: str | None = None,
    replace: bool = False,
) -> Callable[[F], F]:
    """Register ``function(graph, partition, proximity)``, which returns a value for each community.

    Parameters
    ----------
    name, needs, supports, requires, takes_covers, description, replace
        As in `register_criterion`. The name is that of the column in `community_table`.

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> @cv.register_column("volume")
    ... def volume(graph, partition, proximity):
    ...     return partition.sum(graph.strength)
    >>> cv.community_table(nx.karate_club_graph(), "club", columns="volume")["volume"].tolist()
    [237.0, 225.0]
    """
    return columns.decorator(
        name,
        description,
        replace,
        needs=needs,
        supports=supports,
        requires=requires,
        takes_covers=takes_covers,
    )


def register_agreement[F: Callable[..., Any]](
    name: str,
    *,
    higher_is_better: bool = True,
    bounds: tuple[float, float] = AgreementEntry.bounds,
    symmetric: bool = True,
    takes_covers: bool = False,
    description: str | None = None,
    aliases: Sequence[str] = (),
    replace: bool = False,
) -> Callable[[F], F]:
    """Register ``function(table)``, which returns a float for a `Contingency`.

    Parameters
    ----------
    name, description, aliases, replace
        As in `register_proximity`.
    higher_is_better : bool
        Whether higher means closer agreement.
    bounds : (float, float)
        The least and the greatest value.
    symmetric : bool
        Whether swapping the two partitions leaves the value as it is.
    takes_covers : bool
        Whether it takes communities that overlap. The table's ``kind`` is then "overlapping".

    Examples
    --------
    >>> import nx_commval as cv
    >>> @cv.register_agreement("cells", higher_is_better=False)
    ... def cells(table):
    ...     return table.matrix.nnz
    >>> float(cv.compare([0, 0, 1, 1], [0, 1, 1, 1], ["cells"])["cells"])
    3.0
    """
    settings = {"higher_is_better": higher_is_better, "bounds": bounds, "symmetric": symmetric}
    return agreements.decorator(
        name, description, replace, aliases=aliases, takes_covers=takes_covers, **settings
    )


def register_adapter[F: Callable[..., Any]](
    name: str,
    *,
    accepts: Classes = (),
    read_partition: Callable[[Any], Any] | None = None,
    read_levels: Callable[[Any], Any] | None = None,
    fallback: bool = False,
    description: str | None = None,
    replace: bool = False,
) -> Callable[[F], F]:
    """Register ``function(obj, *, weight)``, which returns an `EdgeList`, a `LabelledMatrix` or a `Graph`.

    Of `prepare`'s options ``source``, ``target``, ``directed``, ``nodes`` and ``bipartite=True``, it gets
    those that it names.

    Parameters
    ----------
    name, description, replace
        As in `register_proximity`.
    accepts : type, str or tuple of these, optional
        The classes that it reads. A name such as "rustworkx.PyGraph" needs no import. By default, every
        class from the top-level package called ``name``.
    read_partition : callable, optional
        Turns that library's partition objects into a form that we read, and returns None for others.
    read_levels : callable, optional
        Likewise turns its hierarchies into a `Hierarchy`.
    fallback : bool
        Give way to any other adapter that reads the same object.

    Examples
    --------
    >>> import nx_commval as cv
    >>> class Ring(int): ...
    >>> @cv.register_adapter("ring", accepts=Ring)
    ... def read_ring(size, *, weight):
    ...     return cv.EdgeList(range(size), range(size), [*range(1, size), 0])
    >>> cv.modularity(Ring(8), [0, 0, 0, 0, 1, 1, 1, 1])
    0.25
    """
    return adapters.decorator(
        name,
        description,
        replace,
        accepts=accepts,
        read_partition=read_partition,
        read_levels=read_levels,
        fallback=fallback,
    )


def adapters_for(obj: object, thorough: bool = False) -> list[AdapterEntry]:
    """Return the adapters that may know an object, the latest first and fallbacks last.

    It loads those that are called after the object's library or, if ``thorough``, all of other packages.
    """
    others = [point.name for point in _entry_points("adapters") if "nx_commval_adapters" not in point.value]
    adapters.load_plugins(others if thorough else packages_of(obj))
    return sorted(adapters.loaded(), key=lambda entry: not entry.fallback)[::-1]


def is_instance(obj: object, classes: Classes) -> bool:
    """Do as ``isinstance``, also for classes that are given by name."""
    if isinstance(classes, tuple):
        return any(is_instance(obj, each) for each in classes)
    if not isinstance(classes, str):
        return isinstance(obj, classes)
    bases = zip(packages_of(obj), type(obj).__mro__, strict=False)
    return any(f"{package}.{base.__name__}" == classes for package, base in bases)


def class_of(obj: object) -> str:
    """Name an object's class with its module, for a message."""
    return f"{type(obj).__module__}.{type(obj).__qualname__}".removeprefix("builtins.")


def packages_of(obj: object) -> list[str]:
    """Return the top-level packages that define the class of ``obj`` and its bases."""
    return [cls.__module__.partition(".")[0] for cls in type(obj).__mro__[:-1]]
