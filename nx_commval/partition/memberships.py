"""Who is in what, as an object or a file says it."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

import numpy as np

from nx_commval.partition.codes import as_column, encode
from nx_commval.runtime.arrays import Ints

#: How a partition knows its nodes. `readings.py` lists what each way may mean.
KnownBy = Literal[
    "key",  # By identity, as the keys of a mapping do.
    "member",  # By identity or, in igraph, by index.
    "default index",  # By the numbers that pandas gives to rows that have no index.
    "vertex",  # By the numbers of a Pajek file's vertices.
    "row",  # Surely in the graph's order.
    "position",  # By place in a sequence.
    "line",  # By place in a file.
    "vertex line",  # By place in a Pajek file, which counts from 1.
]


@dataclass(frozen=True, eq=False)
class Memberships:
    """Pairs of a node and a community. A node may be in several pairs, or in none."""

    #: A range, where they are known only by their places.
    nodes: Sequence[Hashable]
    #: The community of each pair, which indexes `names`; -1 is none.
    codes: Ints
    names: Sequence[Hashable]
    #: The node of each pair, which indexes `nodes`. None if there is one pair for each, in order.
    places: Ints | None = None
    known_by: KnownBy = "key"
    #: What this takes the input to mean, and how to say so, where it could mean something else.
    meaning: str = ""
    remedy: str = ""
    #: How to give nodes that are known by place their names; these go in the braces.
    naming: str = "dict(zip({}, labels))"
    #: It counts only if the others name the wrong nodes: row numbers, for one, fit any numbered graph.
    standby: bool = False
    #: False if the codes stand for something, such as weights, so that equal groups are not enough.
    renamable: bool = True
    #: All the levels of the file that this is one level of.
    levels: Sequence[int] = ()
    #: Whether it says that overlap is meant, and that nodes may be in no community.
    is_cover: bool = False

    @classmethod
    def of_labels(cls, nodes: Sequence[Hashable], labels: Any, keep_negative: bool = True) -> Memberships:
        """Pair each node with its label."""
        return cls(nodes, *encode(labels, keep_negative))

    @classmethod
    def of_label_lists(
        cls, nodes: Sequence[Hashable], lists: Iterable[Iterable[Any]], keep_negative: bool = True
    ) -> Memberships:
        """Pair each node with each of its labels."""
        labels, places = _flattened(lists)
        return cls(nodes, *encode(labels, keep_negative), places)

    @classmethod
    def of_members(
        cls, communities: Iterable[Iterable[Any]], labels: Any = None, keep_negative: bool = True
    ) -> Memberships:
        """Pair each community, which is numbered unless it has a label, with each of its members."""
        members, owners = _flattened(communities)
        if labels is None:
            return cls(members, owners, range(int(owners.max(initial=-1)) + 1), known_by="member")
        codes, names = encode(labels, keep_negative)
        return cls(members, codes[owners], names, known_by="member")

    @classmethod
    def of_rows(cls, nodes: Sequence[Hashable], known_by: KnownBy) -> Memberships:
        """Stand in for the rows of a table, so that they find their nodes as a partition does."""
        return cls(nodes, np.arange(len(nodes)), range(len(nodes)), known_by=known_by, renamable=False)

    @property
    def names_nodes(self) -> bool:
        """Whether it knows the nodes by more than their places."""
        return self.known_by not in ("row", "position", "line", "vertex line")

    def pairs(self) -> tuple[Ints, Ints]:
        """Return the places and the codes of the pairs that have a community."""
        held = np.flatnonzero(self.codes >= 0)
        return held if self.places is None else self.places[held], self.codes[held]

    def members(self) -> dict[Hashable, list[Hashable]]:
        """Return the nodes of each community, by its name."""
        members: dict[Hashable, list[Hashable]] = {}
        places, codes = self.pairs()
        for place, code in zip(places.tolist(), codes.tolist(), strict=True):
            members.setdefault(self.names[code], []).append(self.nodes[place])
        return members


def _listed(collection: Iterable[Any]) -> list[Any]:
    column = as_column(collection)
    return column if isinstance(column, list) else column.tolist()


def _flattened(collections: Iterable[Iterable[Any]]) -> tuple[list[Any], Ints]:
    """Return all items, and the number of the collection that holds each."""
    lists = [
        each if isinstance(each, (set, list, frozenset, tuple)) else _listed(each) for each in collections
    ]
    owners = np.repeat(np.arange(len(lists), dtype=np.int32), np.fromiter(map(len, lists), np.int64))
    return list(chain.from_iterable(lists)), owners
