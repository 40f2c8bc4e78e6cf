"""Graphs and partitions from files as users save them, and partitions to files."""

from nx_commval.io.cells import guard_cell
from nx_commval.io.formats import GRAPH_FORMATS, PARTITION_FORMATS
from nx_commval.io.reading import Files, read_files, read_graph, read_partition
from nx_commval.io.writing import atomic_output, check_output, partition_suffix, write_partition

__all__ = [
    "GRAPH_FORMATS",
    "PARTITION_FORMATS",
    "Files",
    "atomic_output",
    "check_output",
    "guard_cell",
    "partition_suffix",
    "read_files",
    "read_graph",
    "read_partition",
    "write_partition",
]
