"""Reads the modules that Infomap found."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NoReturn

from nx_commval import InputError, PreparedGraph, register_adapter, registry
from nx_commval.graph.nodes import all_integers
from nx_commval.partition import Cover, Hierarchy, Memberships


@dataclass
class Modules:
    """The modules of one level. Infomap knows nodes by number, and keeps only the names that are text."""

    #: A number and a module. With states, a node may be in several.
    pairs: list[tuple[int, int]]
    names: Mapping[int, str]

    def by_node_of(self, graph: PreparedGraph | None) -> Any:
        """Return the modules of the nodes that the numbers stand for."""
        numbers = sorted({number for number, _ in self.pairs})
        node_of = dict(zip(numbers, self._nodes(numbers, graph), strict=True))
        if len(numbers) == len(self.pairs):
            modules = Memberships.of_labels(list(node_of.values()), [each for _, each in sorted(self.pairs)])
            return replace(modules, known_by="member")
        members: dict[int, list[Hashable]] = {}
        for number, module in self.pairs:
            members.setdefault(module, []).append(node_of[number])
        return Cover(list(members.values()))

    def _nodes(self, numbers: list[int], graph: PreparedGraph | None) -> Any:
        names = list(map(self.names.get, numbers))
        named = len(set(names) - {None}) == len(names)
        if graph is None:
            return names if named else numbers
        spelled = {str(node): node for node in graph.nodes}
        if named and any(name in spelled for name in names):
            return [spelled.get(str(name), name) for name in names]
        if graph.identities.indexed:  # The numbers may be its indices, as those of members may.
            return numbers
        if all(map(str.isdigit, spelled)):  # The numbers are the nodes, which a file's graph has as text.
            return [spelled.get(str(number), number) for number in numbers]
        # Nodes that are neither all integers nor all text were numbered in the graph's order.
        plain = all_integers(graph.nodes) or all(isinstance(node, str) for node in graph.nodes)
        return graph.nodes if not plain and numbers == list(range(len(graph))) else numbers


def _modules(run: Any, level: int) -> Modules:
    nodes = run.get_nodes(level) if hasattr(run, "get_nodes") else run.nodes(level)
    return Modules([(node.node_id, node.module_id) for node in nodes], run.names)


def read_levels(run: Any) -> Hierarchy | None:
    """Return the levels of a ``Result``, or of an ``Infomap`` that has been run, from 1 at the top."""
    if not registry.is_instance(run, ("infomap.Result", "infomap.Infomap")):
        return None
    if (run := getattr(run, "_result", run)) is None:
        raise InputError("this Infomap has found no modules yet; pass the result of its run()")
    depth = run.max_depth if hasattr(run, "get_nodes") else run.num_levels  # The nodes count as a level.
    return Hierarchy(range(1, max(depth, 2)), partial(_modules, run))


def read_result(parts: Any) -> Modules | None:
    """Translate a run into its top modules."""
    return None if (levels := read_levels(parts)) is None else levels[1]


@register_adapter(
    "commval.infomap",
    accepts="infomap.Network",
    read_partition=read_result,
    read_levels=read_levels,
    fallback=True,
)
def read_network(network: Any, *, weight: Hashable | None) -> NoReturn:
    """Infomap's results, as partitions."""
    raise InputError("Infomap's own network is not read; pass the graph or the file that it was made from")
