"""Fills a contingency table from two arrays of labels, by counting sort, or from shares, by a product."""

import numpy as np
from scipy.sparse import csr_array, diags_array, issparse, vstack

from nx_commval.agreement.contingency_table import Contingency, PairCounts
from nx_commval.errors import InputError, UndefinedScoreError
from nx_commval.partition import Aligned, Partition, Shares
from nx_commval.partition.shares import matrix_of
from nx_commval.runtime.arrays import Floats, Ints, offsets
from nx_commval.runtime.jit import kernel, prefetch
from nx_commval.runtime.parallel import steps

#: Ctrl-C has to wait for one product of matrices.
_PRODUCTS_AT_ONCE = 1 << 24


def sort_by_community(u: Partition, values: np.ndarray) -> np.ndarray:
    """Return a value for each row, with those of u's first community first, and so on."""
    ordered = np.empty_like(values)
    _scatter(_unsigned(u.labels), values, offsets(u.sizes).view(np.uint64), ordered)
    return ordered


def count_table(u: Partition, v: Partition, order: Ints | None = None) -> Contingency:
    """Count the table of two complete partitions. ``order``, the rows sorted by u, saves the sort."""
    labels = sort_by_community(u, v.labels) if order is None else v.labels.take(order)
    room = min(u.n, u.k * v.k) + 1
    columns, cells = np.empty(room, np.int32), np.empty(room, np.int64)
    starts = _count(u.sizes, _unsigned(labels), v.k, columns.view(np.uint32), cells)
    used = starts[-1]
    return Contingency(starts, columns[:used], cells[:used], u.sizes, v.sizes, u.n, u.n, u.names, v.names)


def weigh_table(u: Partition, v: Partition, weights: Floats, copies: bool) -> Contingency:
    """Sum the positive weights of the rows of two complete partitions into a table."""
    room = min(u.n, u.k * v.k)
    columns, cells = np.empty(room, np.int32), np.empty(room)
    row_sums, column_sums = np.zeros(u.k), np.zeros(v.k)
    labels, ordered_weights = sort_by_community(u, v.labels), sort_by_community(u, weights)
    starts, pairs = _weigh(u.sizes, labels, ordered_weights, columns, cells, row_sums, column_sums)
    columns, cells = columns[: starts[-1]], cells[: starts[-1]]
    total = float(row_sums.sum())
    counts = PairCounts(*map(float, pairs))
    if copies:
        counts = counts._replace(n11=float(cells @ (cells - 1)) / 2)
    count = int(total) if copies else u.n
    sums, names = (row_sums, column_sums), (u.names, v.names)
    return Contingency(starts, columns, cells, *sums, total, count, *names, "weighted", _pair_counts=counts)


def multiply_table(u: Aligned, v: Aligned, weights: Floats) -> Contingency:
    """Return the table where either side has shares, with a positive weight for each row."""
    kind, *others = {parts.kind for parts in (u, v) if isinstance(parts, Shares)}
    if others:
        raise InputError(
            "no index compares Soft with a cover; turn the shares into Cover(matrix > threshold)"
        )
    left, right = matrix_of(u), matrix_of(v)
    row_sums, column_sums = weights @ left, weights @ right
    rows, columns = np.flatnonzero(row_sums), np.flatnonzero(column_sums)
    if not (len(rows) and len(columns)):
        raise UndefinedScoreError("one side has no community on the nodes that are compared")
    by_community = csr_array(left.T) if issparse(left) else left.T
    weighted, cuts = (
        diags_array(weights) @ right,
        int(left.sum(axis=1) @ right.sum(axis=1)) // _PRODUCTS_AT_ONCE,
    )
    blocks = [csr_array(by_community[start:stop] @ weighted) for start, stop in steps(left.shape[1], cuts)]
    table = vstack(blocks, "csr")[rows][:, columns].sorted_indices()
    return Contingency(
        table.indptr,
        table.indices,
        table.data,
        row_sums[rows],
        column_sums[columns],
        float(weights.sum()),
        len(weights),
        [u.names[row] for row in rows.tolist()],
        [v.names[column] for column in columns.tolist()],
        kind,
    )


def _unsigned(labels: Ints) -> Ints:
    """Unsigned indices spare the compiled code its test for negative ones."""
    return np.ascontiguousarray(labels, np.int32).view(np.uint32)


@kernel
def _scatter(labels: Ints, values: np.ndarray, cursors: Ints, ordered: np.ndarray) -> None:
    for row in range(len(labels)):
        label = labels[row]
        place = cursors[label]
        prefetch(ordered, place + np.uint64(16))
        ordered[place] = values[row]
        cursors[label] = place + np.uint64(1)


@kernel
def _count(sizes: Ints, labels: Ints, width: int, columns: Ints, cells: Ints) -> Ints:
    starts = np.zeros(len(sizes) + 1, np.int64)
    tally = np.zeros(width, np.int64)
    first, used = 0, 0
    for row in range(len(sizes)):
        for column in labels[first : first + sizes[row]]:
            # Writing always, and moving on only for a new column, leaves no branch to mispredict.
            columns[np.uint64(used)] = column
            seen = tally[column]
            used += int(seen == 0)
            tally[column] = seen + 1
        for cell in range(starts[row], used):
            cells[cell] = tally[columns[cell]]
            tally[columns[cell]] = 0
        first += sizes[row]
        starts[row + 1] = used
    return starts


@kernel
def _weigh(
    sizes: Ints,
    labels: Ints,
    weights: Floats,
    columns: Ints,
    cells: Floats,
    row_sums: Floats,
    column_sums: Floats,
) -> tuple[Ints, tuple[float, float, float, float]]:
    """Pair each weight with the sum of those before it: (η² - Σw²)/2 would lose light items to rounding."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    cell_of = np.full(len(column_sums), -1, np.int64)
    first, used = 0, 0
    both = only_u = only_v = apart_in_u = total = 0.0
    for row in range(len(sizes)):
        for item in range(first, first + sizes[row]):
            column = labels[item]
            if cell_of[column] < starts[row]:
                cell_of[column] = used
                columns[used] = column
                cells[used] = 0.0
                used += 1
            both += weights[item] * cells[cell_of[column]]
            cells[cell_of[column]] += weights[item]
        for cell in range(starts[row], used):
            only_u += cells[cell] * row_sums[row]
            only_v += cells[cell] * column_sums[columns[cell]]
            row_sums[row] += cells[cell]
            column_sums[columns[cell]] += cells[cell]
        apart_in_u += row_sums[row] * total
        total += row_sums[row]
        first += sizes[row]
        starts[row + 1] = used
    neither = max(apart_in_u - only_v, 0.0) if len(column_sums) > 1 else 0.0
    return starts, (both, only_u, only_v, neither)
