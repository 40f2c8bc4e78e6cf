"""The nodes that a partition file's ids stand for, and the partition that the file then gives."""

import re
import unicodedata
from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from nx_commval.errors import InputError, a_few
from nx_commval.graph import Nodes, PreparedGraph, prepare
from nx_commval.io.attributed import as_id, distinct_ids
from nx_commval.io.pajek import VERTEX
from nx_commval.partition import Cover, Memberships
from nx_commval.partition.codes import encode
from nx_commval.partition.memberships import KnownBy
from nx_commval.partition.readings import Reading, Roster, choose

#: Node attributes by which a partition file may know the nodes.
ALIASES = (VERTEX, "id", "label", "name")
_NUMERAL = re.compile(r"0|[1-9][0-9]{0,17}")


def for_nodes(graph: Any) -> PreparedGraph:
    """Prepare a graph whose weights do not matter, and so need not be valid."""
    return graph if isinstance(graph, PreparedGraph) else prepare(graph, weight=None)


@dataclass
class FileNodes:
    """A graph's nodes, or an earlier file's, and the text by which files know them."""

    nodes: Sequence[Hashable]
    attributes: Mapping[Any, Any]
    ordered: bool
    owner: str

    @classmethod
    def of_graph(cls, graph: Any) -> FileNodes:
        """Return the nodes of a graph in any holder."""
        graph = for_nodes(graph)
        return cls(graph.nodes, graph.attributes, getattr(graph, "ordered", True), "the graph")

    @classmethod
    def of_file(cls, spellings: Sequence[Memberships], path: str) -> FileNodes:
        """Return the nodes of one partition, whose file may spell them in several ways."""
        first, *others = (list(dict.fromkeys(each.nodes)) for each in spellings)
        attributes = dict(zip(ALIASES[1:], (ids for ids in others if len(ids) == len(first)), strict=False))
        for each, ids in zip(spellings, (first, *others), strict=True):
            if each.known_by.startswith("vertex") and len(ids) == len(first):
                attributes[VERTEX] = ids
        return cls(first, attributes, not spellings[0].names_nodes, path)

    @cached_property
    def roster(self) -> Roster:
        """The nodes by their ids, and by each attribute that tells them apart."""
        ids = list(map(as_id, self.nodes))
        if len(set(ids)) < len(ids):
            raise InputError(
                f"some nodes of {self.owner} are spelled alike, so a file cannot tell them apart"
            )
        others = {name: self.attributes.get(name) for name in ALIASES}
        if not "".join(ids).isascii():
            others["id, with its accents composed"] = [unicodedata.normalize("NFC", each) for each in ids]
        aliases = {name: Nodes(found) for name, values in others.items() if (found := distinct_ids(values))}
        return Roster(Nodes(ids), self.owner, self.ordered, aliases, aliases.get(VERTEX))

    def __contains__(self, name: object) -> bool:
        return name in self._known

    @cached_property
    def _known(self) -> set[Hashable]:
        return set(self.roster.nodes.names).union(*(alias.names for alias in self.roster.aliases.values()))

    def match(self, candidates: Sequence[Memberships]) -> tuple[Memberships, list[Hashable]]:
        """Return the one reading that fits, on these nodes, and those of its ids that are none of them."""
        own, vertices = self.roster.nodes, self.roster.vertices
        if vertices and vertices.names == own.names:  # They have no names that a file's names could be.
            candidates = [each for each in candidates if each.known_by == "vertex"] or candidates
        reading = choose(candidates, self.roster, overlapping=True)
        strangers = reading.strangers
        if reading.rows is not None and reading.memberships.names_nodes:
            self._check_shift(reading)
            if reading.foreign or any(name in own.row_of for name in strangers):
                raise InputError(
                    f"{len(strangers):,} of its {len(set(reading.memberships.nodes)):,} ids do not match: it "
                    f"has {a_few(strangers, len(strangers), 3)}, and {self.owner} has "
                    f"{a_few(own.names, len(own), 3)}. Ids are compared as text; if they are in another "
                    "column, pass node="
                )
        return reading.spelled_as(self.nodes), strangers

    def _check_shift(self, reading: Reading) -> None:
        """Refuse numbers that fit, and fit better, when all are raised or lowered by one."""
        ids: set[Any] = set(reading.memberships.nodes)
        by_vertex = reading.memberships.known_by == "vertex" and self.roster.vertices
        theirs: Any = (by_vertex or self.roster.nodes).row_of
        most = min(len(ids), len(theirs))
        if len(ids) - len(reading.strangers) == most or not all(map(_NUMERAL.fullmatch, ids)):
            return
        numbers = list(map(int, ids))
        if any(sum(str(number + shift) in theirs for number in numbers) == most for shift in (1, -1)):
            known = list(map(int, filter(_NUMERAL.fullmatch, theirs)))
            raise InputError(
                f"its ids are off by one: they run from {min(numbers)} to {max(numbers)}, and those of "
                f"{self.owner} from {min(known)} to {max(known)}. Number both from 0, or both from 1"
            )


class BareLabels(list[Hashable]):
    """The labels of a file that names no nodes. With a graph they find its nodes as the file's would."""

    known_by: KnownBy = "line"

    def copy(self) -> BareLabels:
        return copy(self)

    def by_node_of(self, graph: PreparedGraph | None) -> Any:
        """Return the labels by node or, where the nodes' order is all that they can follow, in that order."""
        if graph is None:
            return self
        nodes = FileNodes.of_graph(graph)
        if graph.identities.are_row_numbers or (nodes.ordered and not as_id(graph.nodes[0]).isdigit()):
            return list(self)
        lines = replace(Memberships.of_labels(range(len(self)), self), known_by=self.known_by)
        return dict(zip(nodes.match([lines])[0].nodes, self, strict=True))


def as_partition(memberships: Memberships) -> tuple[Any, str]:
    """Return a Series of labels by node, or a `Cover` if they overlap; and a few words on it."""
    import pandas as pd

    label_of = dict.fromkeys(memberships.nodes)
    codes, names = encode(memberships.names, keep_negative=False)
    if memberships.places is None and len(label_of) == len(memberships.nodes):
        labels = map([*memberships.names, None].__getitem__, memberships.codes.tolist())
        label_of.update(zip(memberships.nodes, labels, strict=True))
    else:
        members, real = memberships.members(), {names[code] for code in codes.tolist() if code >= 0}
        communities = {name: list(dict.fromkeys(each)) for name, each in members.items() if name in real}
        if sum(map(len, communities.values())) > len(set().union(*communities.values())):
            cover = Cover(communities.values(), names=list(communities), by_name=True)
            return cover, f"{len(label_of):,} nodes in {len(communities):,} overlapping communities"
        for name in sorted(members, key=real.__contains__):  # A community wins over -1.
            label_of.update(dict.fromkeys(members[name], name))
    distinct = list(set(label_of.values()))
    index = pd.Index(list(label_of), dtype=object, name="node", tupleize_cols=False)
    dtype = "int64" if all(type(label) is int and abs(label) < 2**63 for label in distinct) else object
    count = (encode(distinct, keep_negative=False)[0] >= 0).sum()
    series = pd.Series(list(label_of.values()), index, dtype, "community")
    return series, f"{len(label_of):,} nodes in {count:,} communities"
