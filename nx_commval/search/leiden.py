"""The Leiden method (Traag, Waltman and van Eck 2019), with nodes moved again on the way back down."""

from typing import NamedTuple

import numpy as np

from nx_commval.partition import Partition
from nx_commval.runtime.arrays import Ints, grouped_order
from nx_commval.search.moves import Code, Null, move_nodes
from nx_commval.search.network import Network

#: From singletons, further sweeps over the nodes gain less than moving whole groups does.
_FIRST_SWEEPS = 6
#: What one level costs beside its ties, counted in ties.
OVERHEAD = 10_000


class Problem(NamedTuple):
    """A network, and what to gain on it."""

    network: Network
    objective: Null | Code
    #: Whether parting a community into its connected pieces can only gain.
    splits: bool = True


class Level(NamedTuple):
    """The network of the groups that moving single nodes has formed."""

    merged: Network
    #: Each node's group, and each group's community.
    group_of: Ints
    labels: Ints


def leiden(
    problem: Problem,
    rng: np.random.Generator,
    start: Partition | None = None,
    iterations: int = 1,
    level: Level | None = None,
) -> Partition:
    """Return a partition that is no worse than ``start``, or than all singletons.

    The first iteration may go on from a ``level`` that is there already.
    """
    network, objective, splits = problem
    labels = None if start is None else start.labels
    for _ in range(iterations):
        level = level or next_level(network, objective, labels, rng)
        labels, level = _solve(network, objective, level, rng, top=True), None
    assert labels is not None
    return Partition.from_codes(network.pieces(labels) if splits else labels)


def next_level(
    network: Network, objective: Null | Code, start: Ints | None, rng: np.random.Generator
) -> Level | None:
    """Move nodes and merge them in groups. Return None if they are best left alone."""
    alone = np.arange(network.size, dtype=np.int32)
    if start is None:
        found = groups = Partition.from_codes(
            move_nodes(network, objective, alone, rng, sweeps=_FIRST_SWEEPS)
        )
    else:
        found = groups = Partition.from_codes(move_nodes(network, objective, start, rng))
        refined = Partition.from_codes(move_nodes(network, objective, alone, rng, within=found.labels))
        # A refinement that joins few nodes would lead through ever more levels.
        groups = refined if refined.k < 0.95 * network.size else found
    if groups.k == network.size:
        return None
    # Numbering the groups by community keeps the next level's reads close together.
    labels: Ints = np.empty(groups.k, np.int32)
    labels[groups.labels] = found.labels
    order, number = grouped_order(labels), np.empty(groups.k, np.int32)
    number[order] = np.arange(groups.k)
    group_of = number[groups.labels]
    return Level(network.merged(group_of, inner=isinstance(objective, Code)), group_of, labels[order])


def _solve(
    network: Network, objective: Null | Code, level: Level | None, rng: np.random.Generator, top: bool = False
) -> Ints:
    if level is None:
        return np.arange(network.size, dtype=np.int32)
    merged, group_of, labels = level
    # Where the first merged level is much smaller, solving it again is nearly free.
    cheap = len(network.columns) // (3 * len(merged.columns) + 10 * OVERHEAD)
    for _ in range(min(1 + cheap, 4) if top else 1):
        labels = _solve(merged, objective, next_level(merged, objective, labels, rng), rng)
    return move_nodes(network, objective, labels[group_of], rng)
