"""A partition as integer labels."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nx_commval.runtime.arrays import Bools, Floats, Ints, grouped_order, offsets, tally


@dataclass(frozen=True, eq=False)
class Partition:
    """A partition of a graph's rows, as criteria receive it.

    Attributes
    ----------
    labels : array of int32
        The community of each row, from 0 to k-1. Until `take` has left them out, rows that
        ``unassigned="drop"`` drops hold -1.
    sizes : array of int64
        The number of nodes in each community; none is empty.
    names : sequence
        What the user called each community.
    """

    labels: Ints
    sizes: Ints
    names: Sequence[Hashable]

    @classmethod
    def from_codes(cls, codes: Ints, names: Sequence[Hashable] | None = None) -> Partition:
        """Make a partition from small integers that index ``names``; -1 is no community, and gaps close."""
        codes = np.array(codes, np.int32)  # A copy, so that later edits to the caller's array stay out.
        sizes = tally(codes)
        is_counted = names is None
        names = range(len(sizes)) if names is None else names[: len(sizes)]
        if not sizes.all():
            used = np.flatnonzero(sizes)
            renumbered = np.append(np.cumsum(sizes > 0, dtype=np.int32) - 1, np.int32(-1))
            codes, sizes = renumbered.take(codes), sizes[used]
            names = used.tolist() if is_counted else [names[code] for code in used.tolist()]
        return cls(codes, sizes, names)

    @property
    def n(self) -> int:
        """The number of rows."""
        return len(self.labels)

    @property
    def k(self) -> int:
        """The number of communities."""
        return len(self.sizes)

    @cached_property
    def pairs_together(self) -> int:
        """The number of pairs of nodes that share a community."""
        return int(self.sizes @ (self.sizes - 1)) // 2

    @property
    def complete(self) -> bool:
        """Whether every row has a community."""
        return int(self.sizes.sum()) == self.n

    @property
    def assigned(self) -> Bools:
        """Whether each row has a community."""
        return self.labels >= 0

    def members(self) -> list[Ints]:
        """Return the rows of each community."""
        order = grouped_order(self.labels + 1)[self.n - int(self.sizes.sum()) :]
        return np.split(order, offsets(self.sizes)[1:-1]) if self.k else []

    def sum(self, by_node: Any) -> Floats:
        """Return the sum of a figure over each community."""
        return np.bincount(self.labels, by_node, self.k).astype(np.float64, copy=False)

    def take(self, rows: Ints) -> Partition:
        """Return the partition of just these rows."""
        return Partition.from_codes(self.labels[rows], self.names)

    def index(self) -> Any:
        """Return the communities' names as a pandas index."""
        import pandas as pd

        return pd.Index(list(self.names), name="community", tupleize_cols=False)
