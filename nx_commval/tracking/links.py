"""Which communities of one time belong with which of a later time."""

from typing import Any, NamedTuple

import numpy as np

from nx_commval.agreement import Contingency
from nx_commval.agreement.counting import count_table
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import Bools, Floats, Ints
from nx_commval.tracking.snapshots import Snapshot


class Links(NamedTuple):
    """Pairs of an earlier community and a later one, with the Jaccard index of the whole two."""

    earlier: Ints = np.empty(0, int)
    later: Ints = np.empty(0, int)
    jaccard: Floats = np.empty(0)

    def where(self, kept: Any) -> Links:
        """Return some of the pairs."""
        return Links(self.earlier[kept], self.later[kept], self.jaccard[kept])

    @property
    def splits(self) -> Bools:
        """Whether the earlier community has other links too."""
        return np.bincount(self.earlier)[self.earlier] > 1

    @property
    def merges(self) -> Bools:
        """Whether the later community has other links too."""
        return np.bincount(self.later)[self.later] > 1


def shared_table(earlier: Snapshot, later: Snapshot, labels: Ints) -> Contingency | None:
    """Count the nodes that both have, given the later one's `spread`. The table's names are their labels."""
    if earlier.rows is None and later.rows is None:
        return count_table(earlier.partition, later.partition)
    labels = labels if earlier.rows is None else labels.take(earlier.rows)
    stay = labels >= 0
    if not stay.any():
        return None
    return count_table(
        Partition.from_codes(earlier.partition.labels[stay]), Partition.from_codes(labels[stay])
    )


def overlaps(table: Contingency, earlier_sizes: Ints, later_sizes: Ints, cells: Ints) -> Links:
    """Return the pair in each of some cells of a table whose names are labels."""
    earlier = _labels(table.row_names)[np.searchsorted(table.starts, cells, "right") - 1]
    later, shared = _labels(table.column_names)[table.columns[cells]], table.cells[cells]
    return Links(earlier, later, shared / (earlier_sizes[earlier] + later_sizes[later] - shared))


def find_links(
    table: Contingency, earlier_sizes: Ints, later_sizes: Ints, threshold: float
) -> tuple[Links, Bools]:
    """Link two communities if they are alike or share most of either, and tell which are alike."""
    # A member that is away at the other time counts half: it has not gone elsewhere, nor has it stayed.
    of_rows = (table.row_sums + earlier_sizes[_labels(table.row_names)]) / 2
    of_columns = (table.column_sums + later_sizes[_labels(table.column_names)]) / 2
    earlier, later, shared = (
        np.repeat(of_rows, np.diff(table.starts)),
        of_columns.take(table.columns),
        table.cells,
    )
    alike = shared > threshold * (earlier + later - shared)
    cells = np.flatnonzero(alike | (2 * shared > np.minimum(earlier, later)))
    return overlaps(table, earlier_sizes, later_sizes, cells), alike[cells]


def absent(ids: Ints, others: Ints) -> Bools:
    """Tell which ids are not among the others. On small numbers this is quicker than `numpy.isin`."""
    return np.bincount(others, minlength=ids.max(initial=0) + 1)[ids] == 0


def _labels(names: Any) -> Ints:
    return np.arange(len(names)) if isinstance(names, range) else np.array(names)
