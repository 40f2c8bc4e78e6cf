"""Reads candidate partitions, and keeps each distinct one once, in an order of their own."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np

from nx_commval.errors import UndefinedScoreError
from nx_commval.graph import Nodes
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import Ints
from nx_commval.scoring.call import Call


@dataclass(frozen=True)
class Candidates:
    """Partitions of one graph. Nothing in `distinct` depends on the order of the candidates or the nodes."""

    #: The call on the nodes that every candidate covers.
    call: Call
    #: The candidates as they were given, by key.
    given: dict[Hashable, Any]
    #: The whole graph's nodes, and each candidate on them.
    nodes: Nodes
    aligned: dict[Hashable, Partition]
    #: From coarse to fine, on the nodes of `call`.
    distinct: list[Partition]
    #: For each distinct partition, the keys that it was listed under, least first.
    keys: list[list[Hashable]]

    @classmethod
    def read(cls, call: Call, candidates: Mapping[Any, Any]) -> Candidates:
        """Read partitions in any form, by key."""
        given = {key: snapshot(parts) for key, parts in candidates.items()}
        nodes, aligned = call.graph.identities, call.read(given)
        call, shared = call.covering(_on_shared_nodes(aligned))
        keys, by_identity = list(given), np.argsort(call.graph.identities.rank)
        found: dict[tuple[int, int, bytes], tuple[Partition, list[Hashable]]] = {}
        for place in np.argsort(Nodes(keys).rank).tolist():
            partition = shared[place]
            digest = _digest(partition, call.graph.identities, by_identity)
            signature = partition.k, -partition.pairs_together, digest
            found.setdefault(signature, (partition, []))[1].append(keys[place])
        in_order = [found[signature] for signature in sorted(found)]
        return cls(
            call,
            given,
            nodes,
            dict(zip(keys, aligned, strict=True)),
            [partition for partition, _ in in_order],
            [copies for _, copies in in_order],
        )

    @property
    def rows(self) -> list[int]:
        """The place in `distinct` of each key, as `keys` lists them."""
        return [place for place, copies in enumerate(self.keys) for _ in copies]


def snapshot(parts: Any, depth: int = 2) -> Any:
    """Copy a partition and its communities, but not its nodes, which may be known by identity."""
    if isinstance(parts, Iterator) or type(parts) in (list, tuple):
        items = list(parts)
        if depth > 1 and items and isinstance(items[0], Iterable) and not isinstance(items[0], str):
            items = [snapshot(item, 1) for item in items]
        return tuple(items) if isinstance(parts, tuple) else items
    if type(parts) is dict and depth > 1:
        return {key: each if isinstance(each, Hashable) else copy(each) for key, each in parts.items()}
    return parts.copy() if hasattr(parts, "copy") else parts


def _on_shared_nodes(partitions: Sequence[Partition]) -> Sequence[Partition]:
    """A candidate must not gain by leaving out the nodes that are hard to place."""
    if all(partition.complete for partition in partitions):
        return partitions
    shared = np.logical_and.reduce([partition.labels >= 0 for partition in partitions])
    if not shared.any():
        raise UndefinedScoreError("no node has a community in all the partitions")
    return [Partition.from_codes(np.where(shared, each.labels, -1), each.names) for each in partitions]


def least_members(partition: Partition, nodes: Nodes) -> Ints:
    """Return the least rank in each community: a name for it that no order of nodes or labels changes."""
    least = np.full(partition.k, partition.n, "<i8")
    np.minimum.at(least, partition.labels, nodes.rank)
    return least


def _digest(partition: Partition, nodes: Nodes, by_identity: Ints) -> bytes:
    labels = least_members(partition, nodes)[partition.labels[by_identity]]
    return blake2b(labels.tobytes(), digest_size=16).digest()
