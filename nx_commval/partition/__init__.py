"""From every form of partition that users hold to integer labels in row order."""

from nx_commval.partition.align import Cover, Unassigned, read_covers, read_partitions
from nx_commval.partition.forms import Communities, Labels, graph_for_partition, keyed_partitions
from nx_commval.partition.labelled import Partition
from nx_commval.partition.matching import named_by

__all__ = [
    "Communities",
    "Cover",
    "Labels",
    "Partition",
    "Unassigned",
    "graph_for_partition",
    "keyed_partitions",
    "named_by",
    "read_covers",
    "read_partitions",
]
