"""The one gate between a user's matrix and the kernels, which check no index."""

import copy
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from nx_commval.errors import InputError
from nx_commval.graph.edge_list import bad_value, first_invalid
from nx_commval.runtime.arrays import ROUNDING, Bools, Floats, Ints, offsets
from nx_commval.runtime.jit import kernel, prefetch


def well_formed(matrix: Any) -> csr_array:
    """Return any sparse or dense matrix as CSR, sharing memory, once its indices are known to be in range."""
    if not sparse.issparse(matrix):
        return _from_dense(np.asarray(matrix, dtype=np.float64))
    try:
        if matrix.format in ("csr", "csc", "bsr"):
            matrix = copy.copy(matrix)  # check_format rebinds the attributes of what it checks.
            matrix.check_format(full_check=True)
            # check_format skips this when the last pointer says that there are no entries.
            if (np.diff(matrix.indptr) < 0).any():
                raise ValueError("indptr must be a non-decreasing sequence")
        elif matrix.format == "coo":
            matrix = sparse.coo_array((matrix.data, (matrix.row, matrix.col)), shape=matrix.shape)
        matrix = matrix.astype(np.float64, copy=False) if matrix.format == "coo" else matrix
        if matrix.format != "csr":
            return well_formed(matrix.tocsr())
        # A new object forgets whether the old one believed itself sorted.
        data = matrix.data.astype(np.float64, copy=False)
        return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)
    except (ValueError, IndexError) as error:
        raise InputError(f"the sparse matrix is malformed: {error}") from error


def _from_dense(matrix: Floats) -> csr_array:
    """SciPy's own way leads through COO, and takes four times as long."""
    is_stored = matrix != 0
    columns = np.broadcast_to(np.arange(matrix.shape[1], dtype=np.int32), matrix.shape)[is_stored]
    indptr = offsets(np.count_nonzero(is_stored, axis=1)).astype(
        np.int32 if len(columns) < 2**31 else np.int64
    )
    return csr_array((matrix[is_stored], columns, indptr), shape=matrix.shape)


def checked_adjacency(
    matrix: Any, names: Sequence[Hashable] | None = None, signed: bool = False
) -> tuple[csr_array, bool]:
    """Return a sorted float copy of a square matrix, without zeros, and whether it is symmetric."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise not_square(matrix.shape)
    if isinstance(matrix, np.ma.MaskedArray):
        matrix = matrix.filled(0)
    names = range(matrix.shape[0]) if names is None else names
    if len(names) != matrix.shape[0]:
        raise InputError(
            f"the graph has {len(names):,} nodes, but its adjacency has {matrix.shape[0]:,} rows"
        )
    kind = matrix.dtype.kind
    rounding = max(ROUNDING, 8 * float(np.finfo(matrix.dtype).eps)) if kind == "f" else ROUNDING
    if kind not in "biuf":
        matrix = _numeric(matrix, names)
    adjacency = well_formed(matrix)
    entry = first_invalid(adjacency.data, signed)
    if entry is not None:
        edge = names[row_of_entry(adjacency, entry)], names[adjacency.indices[entry]]
        raise bad_value(edge, "weight", float(adjacency.data[entry]))
    if not (adjacency.has_canonical_format and adjacency.data.all()):
        adjacency = adjacency.copy()
        adjacency.sum_duplicates()
        adjacency.eliminate_zeros()
    if kind == "b":  # An entry that is stored twice is still just True.
        adjacency = with_values(adjacency, np.ones(adjacency.nnz))
    if not sparse.issparse(matrix) and np.array_equal(matrix, matrix.T):  # It has been copied already.
        return adjacency, True
    mirrored = symmetric_copy(adjacency, rounding)
    return (adjacency.copy(), False) if mirrored is None else (mirrored, True)


def not_square(shape: tuple[int, ...]) -> InputError:
    """Return the error for a matrix of another shape."""
    advice = "; if its rows and columns are two kinds of node, use prepare(G, bipartite=True)"
    return InputError(
        f"an adjacency matrix must be square, and this one has the shape {shape}{advice * (len(shape) == 2)}"
    )


def symmetric_copy(adjacency: csr_array, rounding: float = ROUNDING) -> csr_array | None:
    """Return a copy of a canonical matrix if it is symmetric within rounding, which the copy evens out."""
    if _is_symmetric(
        adjacency.indptr, adjacency.indices, _unless_uniform(adjacency.data), adjacency.indptr.copy()
    ):
        return adjacency.copy()
    mirrored = adjacency.T.tocsr()
    if not all(
        map(
            np.array_equal,
            (adjacency.indptr, adjacency.indices),
            (mirrored.indptr, mirrored.indices),
            strict=True,
        )
    ):
        return None
    if not np.allclose(adjacency.data, mirrored.data, rtol=rounding, atol=0):
        return None
    np.maximum(adjacency.data, mirrored.data, out=mirrored.data)
    return mirrored


def _unless_uniform(values: Floats) -> Floats:
    return values[:0] if values.size and values.min() == values.max() else values


@kernel
def _is_symmetric(indptr: Ints, columns: Ints, values: Floats, cursors: Ints) -> bool:
    """Rows reach a later row in the order of its entries, so a cursor finds each mirror image."""
    last = len(columns) - 1
    for row in range(len(indptr) - 1):
        for entry in range(cursors[row], indptr[row + 1]):
            prefetch(cursors, columns[min(entry + 96, last)])
            prefetch(columns, cursors[np.uint32(columns[min(entry + 32, last)])])
            column = np.uint32(columns[entry])
            mirror = np.uint64(min(cursors[column], last))
            cursors[column] += 1
            if column < row or columns[mirror] != row or (len(values) and values[mirror] != values[entry]):
                return False
        if cursors[row] > indptr[row + 1]:
            return False
    return True


def may_be_similarities(adjacency: csr_array) -> bool:
    """Tell whether every node with an edge is tied most strongly to itself, as among similarities."""
    counts = np.diff(adjacency.indptr)
    filled = np.flatnonzero(counts)
    diagonal = adjacency.diagonal()[filled]
    if not diagonal.all() or adjacency.nnz == len(filled) or not counts[adjacency.indices].all():
        return False
    # Rounding can leave a node a little more like its twin than like itself.
    return bool(np.all(diagonal >= 0.999 * np.maximum.reduceat(adjacency.data, adjacency.indptr[filled])))


def read_only(value: Any) -> Any:
    """Return an array, a compressed matrix or a tuple of them as views that cannot be written to."""
    if isinstance(value, np.ndarray):
        value = value.view()
        value.flags.writeable = False
    elif isinstance(value, csr_array):
        value = copy.copy(value)
        value.data, value.indices, value.indptr = read_only((value.data, value.indices, value.indptr))
    elif isinstance(value, tuple):
        value = getattr(value, "_make", tuple)(map(read_only, value))
    return value


def row_of_entry(matrix: csr_array, entry: int) -> int:
    """Return the row that holds a stored entry."""
    return int(np.searchsorted(matrix.indptr, entry, side="right")) - 1


def entry_rows(matrix: csr_array) -> Ints:
    """Return the row of every stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def kept_entries(matrix: csr_array, keep: Bools) -> csr_array:
    """Return the matrix of some of its entries."""
    indptr = offsets(keep)[matrix.indptr].astype(matrix.indptr.dtype)
    return csr_array((matrix.data[keep], matrix.indices[keep], indptr), shape=matrix.shape)


def with_values(matrix: csr_array, values: Any) -> csr_array:
    """Return the matrix that stores ``values`` in the same places."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def _numeric(matrix: Any, names: Sequence[Hashable]) -> Any:
    if sparse.issparse(matrix):
        raise InputError(f"weights must be real numbers, and this matrix holds {matrix.dtype}")
    for (row, column), value in np.ndenumerate(matrix):
        if not isinstance(value, int | float | np.integer | np.floating):
            raise bad_value((names[row], names[column]), "weight", value)
    return matrix.astype(np.float64)
