"""Matches the ids in a partition file to a graph's nodes, or to another file's."""

import re
import unicodedata
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from nx_commval.errors import InputError, a_few
from nx_commval.graph import PreparedGraph, prepare
from nx_commval.io.assignment import Assignment
from nx_commval.io.attributed import as_id, distinct_ids
from nx_commval.io.pajek import VERTEX
from nx_commval.io.partition_files import ALIASES

_NUMERAL = re.compile(r"0|[1-9][0-9]{0,17}")


def for_nodes(graph: Any) -> PreparedGraph:
    """Prepare a graph whose weights do not matter, and so need not be valid."""
    return graph if isinstance(graph, PreparedGraph) else prepare(graph, weight=None)


@dataclass
class Roster:
    """The nodes that ids are matched to."""

    nodes: Sequence[Hashable]
    attributes: Mapping[Any, Sequence[Any]] = field(default_factory=dict)
    #: Whether the order of the nodes means anything.
    ordered: bool = True
    #: Whose nodes they are, for a message.
    owner: str = "the graph"

    @classmethod
    def of(cls, graph: Any) -> "Roster":
        """Return the nodes of a graph in any holder."""
        graph = for_nodes(graph)
        return cls(graph.nodes, graph.attributes, getattr(graph, "ordered", True))

    @cached_property
    def node_of(self) -> dict[str, Hashable]:
        """Each node, by its id."""
        node_of = dict(zip(map(as_id, self.nodes), self.nodes, strict=True))
        if len(node_of) < len(self.nodes):
            raise InputError(
                f"some nodes of {self.owner} are spelled alike, so a file cannot tell them apart"
            )
        return node_of

    def spellings(self) -> Iterator[tuple[str | None, dict[str, Hashable]]]:
        """Yield each node by its id, and then by each attribute that tells the nodes apart."""
        yield None, self.node_of
        composed = {unicodedata.normalize("NFC", name): node for name, node in self.node_of.items()}
        if len(composed) == len(self.node_of):
            yield None, composed
        for alias in ALIASES:
            ids = distinct_ids(self.attributes.get(alias))
            if ids:
                yield alias, dict(zip(ids, self.nodes, strict=True))

    def __contains__(self, name: object) -> bool:
        return name in self._known

    @cached_property
    def _known(self) -> set[str]:
        return {name for _, node_of in self.spellings() for name in node_of}


def vertex_numbers(count: int, first: int = 1) -> list[str]:
    """Return the ids of nodes that are known only by their positions."""
    return list(map(str, range(first, first + count)))


def match(assignment: Assignment, roster: Roster) -> tuple[list[Hashable], list[Hashable]]:
    """Return the node of each membership, and those among them that the roster lacks."""
    if assignment.ids is None:
        ids, node_of = _by_position(assignment, roster)
    else:
        ids, node_of = _best_spelling(assignment, assignment.ids, roster)
    strangers = [name for name in dict.fromkeys(ids) if name not in node_of]
    if assignment.ids is not None:
        _check_shift(set(ids), node_of, roster.owner)
        distinct = len(set(ids))
        if 2 * len(strangers) > distinct or any(name in roster.node_of for name in strangers):
            raise InputError(
                f"{len(strangers):,} of its {distinct:,} ids do not match: it has "
                f"{a_few(strangers, len(strangers), 3)}, and {roster.owner} has "
                f"{a_few(node_of, len(node_of), 3)}. "
                "Ids are compared as text; if they are in another column, pass node="
            )
    return [node_of.get(name, name) for name in ids], list(strangers)


def _best_spelling(
    assignment: Assignment, own: list[str], roster: Roster
) -> tuple[list[str], dict[str, Hashable]]:
    """Choose the pair of spellings that match best. The first wins a tie."""
    spellings = roster.spellings()
    if assignment.pajek_numbers and VERTEX in roster.attributes:
        spellings = iter(sorted(spellings, key=lambda spelling: spelling[0] != VERTEX))
    best, most, chosen = (own, roster.node_of), -1, None
    for alias, node_of in spellings:
        for ids in (own, *assignment.other_ids):
            matched = sum(map(node_of.__contains__, ids))
            # Row numbers match any numbered graph, so other columns count only where the ids fail.
            if matched > most and (ids is own or 2 * most < len(own)):
                best, most, chosen = (ids, node_of), matched, alias
        if most == len(own):
            break
    if chosen:
        assignment.remarks.append(f"matched by the nodes' {chosen!r}")
    return best


def _check_shift(ids: set[str], node_of: Mapping[str, Hashable], owner: str) -> None:
    """Refuse numbers that fit, and fit better, when all are raised or lowered by one."""
    matched, most = len(node_of.keys() & ids), min(len(ids), len(node_of))
    if matched == most or not all(map(_NUMERAL.fullmatch, ids)):
        return
    numbers = list(map(int, ids))
    for shift in (1, -1):
        if sum(str(number + shift) in node_of for number in numbers) == most:
            theirs = [int(name) for name in node_of if _NUMERAL.fullmatch(name)] or [0]
            raise InputError(
                f"its ids are off by one: they run from {min(numbers)} to {max(numbers)}, and those "
                f"of {owner} "
                f"from {min(theirs)} to {max(theirs)}. Number both from 0, or both from 1"
            )


def _by_position(assignment: Assignment, roster: Roster) -> tuple[list[str], dict[str, Hashable]]:
    """Return the ids that bare labels belong to, and the nodes by such ids."""
    count, ids = len(assignment.labels), list(roster.node_of)
    # An edge list leaves isolated nodes out, so there may be more labels than nodes.
    if not len(ids) <= count <= len(ids) * (1 if roster.ordered else 2):
        raise InputError(f"it has {count:,} labels, but {roster.owner} has {len(ids):,} nodes")
    numberings = [vertex_numbers(count), vertex_numbers(count, 0)]
    if roster.ordered:
        if VERTEX in roster.attributes or ids in numberings or set(ids) not in map(set, numberings):
            return ids, roster.node_of
        problem = "the nodes are numbered in one order and listed in another"
    else:
        problem = f"the nodes of {roster.owner} have no order, and are not numbered from 0 or 1 to match"
        for _, node_of in roster.spellings():
            fitting = [each for each in numberings if set(each).issuperset(node_of)]
            if len(fitting) == 1 or (fitting and assignment.pajek_numbers):
                return fitting[0], node_of
            if fitting:
                problem = "they may count from 0 or from 1"
    raise InputError(
        f"it gives {count:,} labels by position, but {problem}; put each node's id before its label"
    )
