"""What the optimiser works on: ties between nodes, and figures of each node that add up in a community."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from nx_commval.runtime.arrays import Floats, Ints, grouped_order, offsets, tally
from nx_commval.runtime.jit import kernel
from nx_commval.runtime.parallel import steps

#: Ties that one call of a kernel reads; Ctrl-C works between calls.
TIES_AT_ONCE = 1 << 22


class Network(NamedTuple):
    """A symmetric matrix without a diagonal, in CSR. Weights are single floats, and may be negative."""

    indptr: Ints
    columns: Ints
    weights: Floats
    #: A row of figures for each node, such as its strength.
    mass: Floats

    @classmethod
    def of(cls, ties: csr_array, mass: Floats) -> Network:
        """Return the network of a matrix whose weights are near 1."""
        columns = ties.indices.astype(np.int32).view(np.uint32)
        return cls(
            ties.indptr.astype(np.int64),
            columns,
            ties.data.astype(np.float32),
            np.array(mass, float, order="C"),
        )

    @property
    def size(self) -> int:
        """The number of nodes."""
        return len(self.mass)

    def merged(self, groups: Ints, inner: bool = False) -> Network:
        """Return the network of groups 0, 1, ... With ``inner``, the last mass gains the ties inside."""
        members, starts = grouped_order(groups), offsets(tally(groups))
        count, entries = len(starts) - 1, len(self.columns) + 1
        merged = Network(
            np.zeros(count + 1, np.int64),
            np.empty(entries, np.uint32),
            np.empty(entries, np.float32),
            np.zeros((count, self.mass.shape[1])),
        )
        sums = np.zeros(count)
        for first, last in steps(count, entries // TIES_AT_ONCE):
            _merge(self, groups, members, starts, first, last, inner, sums, merged)
        return merged._replace(
            columns=merged.columns[: merged.indptr[-1]], weights=merged.weights[: merged.indptr[-1]]
        )

    def pieces(self, labels: Ints) -> Ints:
        """Return a label for each connected piece of each community."""
        roots = np.arange(self.size, dtype=np.int32)
        _join_pieces(self, labels, roots)
        return roots

    def strongest_pair(self) -> Ints:
        """Return labels that join only the ends of the heaviest tie, if there is one."""
        labels = np.arange(self.size)
        if len(self.weights):
            entry = self.weights.argmax()
            labels[np.searchsorted(self.indptr, entry, side="right") - 1] = self.columns[entry]
        return labels


@kernel
def _merge(
    network: Network,
    groups: Ints,
    members: Ints,
    starts: Ints,
    first: int,
    last: int,
    inner: bool,
    sums: Floats,
    merged: Network,
) -> None:
    indptr, columns, weights, mass = network
    merged_indptr, merged_columns, merged_weights, merged_mass = merged
    for group in range(first, last):
        start = stop = np.uint64(merged_indptr[group])
        for place in range(starts[group], starts[group + 1]):
            node = members[place]
            for figure in range(mass.shape[1]):
                merged_mass[group, figure] += mass[node, figure]
            for entry in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                other = np.uint32(groups[columns[entry]])
                merged_columns[stop] = other
                stop += np.uint64((sums[other] == 0) & (other != group))
                sums[other] += weights[entry]
        merged_mass[group, -1] += inner * sums[group] / 2
        sums[group] = 0.0
        # A sum of signed weights that passed through 0 is listed again. No row may hold a node twice.
        kept = start
        for entry in range(start, stop):
            other = merged_columns[entry]
            merged_columns[kept], merged_weights[kept] = other, sums[other]
            kept += np.uint64(sums[other] != 0)
            sums[other] = 0.0
        merged_indptr[group + 1] = kept


@kernel
def _join_pieces(network: Network, labels: Ints, roots: Ints) -> None:
    """Search from each node that no search has reached; the others hold an earlier root by then."""
    indptr, columns, _, _ = network
    waiting, queue = labels.copy(), np.empty(len(labels) + 1, np.uint32)
    for root in range(len(labels)):
        label = waiting[root]
        if label < 0:
            continue
        queue[0], waiting[root], done, found = root, -1, 0, 1
        while done < found:
            node = queue[done]
            roots[node] = root
            done += 1
            for entry in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                if waiting[columns[entry]] == label:
                    queue[found], waiting[columns[entry]] = columns[entry], -1
                    found += 1
