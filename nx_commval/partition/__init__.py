"""From every form of partition that users hold to integer labels in row order."""

from nx_commval.partition.align import Cover, Unassigned, read_covers, read_partitions
from nx_commval.partition.forms import Communities, Labels, keyed_partitions
from nx_commval.partition.labelled import Partition

__all__ = [
    "Communities",
    "Cover",
    "Labels",
    "Partition",
    "Unassigned",
    "keyed_partitions",
    "read_covers",
    "read_partitions",
]
