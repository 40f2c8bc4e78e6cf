"""Tells the borders of groups from cuts through a continuum, such as the kNN graph of one blob of points.

Such a cut can be robust: it sits in a gap that chance left, or halves a long cloud wherever the weights go.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from nx_commval.graph import prepare
from nx_commval.graph.matrices import entry_rows, kept_entries
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import ROUNDING, Bools, Floats, Ints, divide, grouped_order, offsets
from nx_commval.runtime.parallel import check_cancelled
from nx_commval.search.moves import move_nodes
from nx_commval.search.runs import Runner

#: A border in a valley weighs at most this share of a cut through the middle of its community.
DEPTH = 0.5
#: A whole may also cut some of its groups up, if valleys account for this much of what it parts.
_PARTED = 0.75
#: Borders are surfaces from this `_locality`. It is 0 between planted groups, and about 0.15 in kNN graphs.
_LOCALITY_OF_SURFACE = 0.09
#: Where all nodes are neighbours, a walk cannot tell a surface, so borders count for this much in any case.
_SHARE_IF_CLOSED = 0.3
#: Borders that count for less need no valley.
_LEAST_SHARE = 1 / 16
#: In a graph that is all triangles, a gap that chance left saves the edges of this many nodes.
_LUCKY_NODES = 1.5
_WALKS, _SMOOTHING_STEPS = 30_000, 20


class Valleys(NamedTuple):
    """Whether borders lie where the graph is thin, or need not, since they are no surfaces."""

    of_whole: bool
    of_community: Bools

    @classmethod
    def everywhere(cls, partition: Partition) -> Valleys:
        """Pass every border."""
        return cls(True, np.ones(partition.k, bool))


def valleys(runner: Runner, partition: Partition, resolution: float, seed: int) -> Valleys:
    """Judge the borders of a partition once its stray nodes, which would thicken them, have gone home."""
    rng, problem = np.random.default_rng(seed), runner.problem_at(resolution)
    labels = move_nodes(problem.network, problem.objective, partition.labels, rng, sweeps=2)
    tidied, ties = Partition.from_codes(labels), prepare(runner.graph.positive, symmetrize="max").simple
    of_whole, of_community = _judge(ties.adjacency, tidied, rng)
    return Valleys(of_whole, partition.sum(of_community[tidied.labels]) > partition.sizes / 2)


def _judge(ties: csr_array, partition: Partition, rng: np.random.Generator) -> Valleys:
    """Hold each community's heaviest border against the lightest cut through its middle."""
    own, other = np.repeat(partition.labels, np.diff(ties.indptr)), partition.labels[ties.indices]
    across = kept_entries(ties, own != other)
    if not across.nnz:
        return Valleys.everywhere(partition)
    surface = np.clip(_locality(ties, across, partition, rng) / _LOCALITY_OF_SURFACE, 0, 1) ** 2
    closed = _closure(ties, rng) ** 2
    share = min(surface + _SHARE_IF_CLOSED * closed, 1)
    if share < _LEAST_SHARE:
        return Valleys.everywhere(partition)
    nodes = entry_rows(across)
    ends = partition.labels[nodes], partition.labels[across.indices]
    borders = csr_array((across.data, ends), shape=(partition.k,) * 2)
    heaviest = borders.max(axis=1).toarray().ravel()
    on_border = np.unique(nodes[borders[ends] >= heaviest[ends[0]] * (1 - ROUNDING)])
    inner = kept_entries(ties, own == other)
    middle = _middle_cuts(inner, partition, on_border, rng)
    # A narrow border is light by chance: by one edge, and by whole nodes where edges go together.
    borders.data = share * (borders.data + across.data.mean())
    # No walk crosses back over a single bridge, but then communities far from cliques tell a continuum.
    sprawl = 1 - inner.nnz / max(2 * partition.pairs_together, 1)
    borders.data += max(surface, sprawl) * closed * _LUCKY_NODES * ties.sum() / partition.n
    heaviest = borders.max(axis=1).toarray().ravel()
    of_whole = heaviest.sum() <= DEPTH * middle.sum() or _share_parted(borders, middle, partition) >= _PARTED
    # Among many cuts through one continuum, a few are always lucky.
    return Valleys(bool(of_whole), heaviest <= (DEPTH if of_whole else DEPTH**3) * middle)


def _closure(ties: csr_array, rng: np.random.Generator) -> float:
    """Return about how often two neighbours of an edge's end are neighbours of each other."""
    entries = rng.integers(ties.nnz, size=_WALKS)
    centres = np.searchsorted(ties.indptr, entries, "right") - 1
    one, other = ties.indices[[entries, rng.integers(ties.indptr[centres], ties.indptr[centres + 1])]]
    return float(divide(np.count_nonzero(ties[one, other]), np.count_nonzero(one != other)))


def _share_parted(borders: csr_array, middle: Floats, partition: Partition) -> float:
    """Return the share of the pairs in different communities that have a valley between them."""
    is_shallow = borders.data > DEPTH * np.minimum(middle[entry_rows(borders)], middle[borders.indices])
    _, hills = sparse.csgraph.connected_components(kept_entries(borders, is_shallow), directed=False)
    joined, pairs = Partition.from_codes(hills[partition.labels]), partition.n * (partition.n - 1) / 2
    return (pairs - joined.pairs_together) / (pairs - partition.pairs_together)


def _locality(ties: csr_array, across: csr_array, partition: Partition, rng: np.random.Generator) -> float:
    """Return how much likelier a walk that has just crossed a border is to cross back within two steps.

    That is beside a walk from any member of the community that it came into.
    """
    labels, strength, members = partition.labels, ties.sum(axis=1), grouped_order(partition.labels)
    crossings = rng.choice(across.nnz, _WALKS, p=across.data / across.data.sum())
    origins, arrivals = entry_rows(across)[crossings], across.indices[crossings]
    edges, volumes = np.append(0, ties.data.cumsum()), np.append(0, strength[members].cumsum())

    def draw(cumulative: Floats, bounds: Ints, runs: Ints) -> Ints:
        first, stop = bounds[runs], bounds[runs + 1]
        places = np.searchsorted(cumulative, rng.uniform(cumulative[first], cumulative[stop]), "right")
        return np.clip(places - 1, first, stop - 1)

    def crosses_back(starts: Ints) -> float:
        second = ties.indices[draw(edges, ties.indptr, starts)]
        third = ties.indices[draw(edges, ties.indptr, second)]
        is_back = (labels[second] == labels[origins]) | (labels[third] == labels[origins])
        goes_on = (second != origins) & (third != starts)
        return float(divide((is_back & goes_on).sum(), goes_on.sum()))

    anyone = members[draw(volumes, offsets(partition.sizes), labels[arrivals])]
    usual = crosses_back(np.where(strength[anyone] > 0, anyone, arrivals))
    return float(divide(crosses_back(arrivals) - usual, 1 - usual))


def _middle_cuts(inner: csr_array, partition: Partition, on_border: Ints, rng: np.random.Generator) -> Floats:
    """Move each border inwards, and return its least weight while it passes the community's middle half."""
    n, labels, strength = partition.n, partition.labels, inner.sum(axis=1)
    depth = sparse.csgraph.dijkstra(inner, indices=on_border, unweighted=True, min_only=True).clip(max=n)
    depth += rng.random(n) / 100
    for _ in range(_SMOOTHING_STEPS):  # Whole hops would leave ragged cuts.
        check_cancelled()
        depth = (depth + divide(inner @ depth, strength)) / 2
    order = np.lexsort((depth, labels))
    rank, rows = np.argsort(order), entry_rows(inner)
    change = np.bincount(rows, inner.data * np.sign(rank[inner.indices] - rank[rows]), n)
    shares = divide(strength, partition.sum(strength)[labels])[order].cumsum()
    shares -= np.append(0, shares)[offsets(partition.sizes)][labels[order]]
    is_middle = np.abs(shares - 0.5) <= 0.25 + 1e-6
    # An even cut through a clique is heavier than an uneven one, by this factor.
    cuts = divide(change[order].cumsum(), 4 * shares * (1 - shares))
    least = np.full(partition.k, np.inf)
    np.minimum.at(least, labels[order][is_middle], cuts[is_middle])
    return np.where(np.isinf(least), 0.0, least.clip(0))
