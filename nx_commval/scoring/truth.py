"""The columns of a table that compare each partition with a known truth."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nx_commval.agreement.comparison import Comparison
from nx_commval.agreement.indices import find_indices, score_table, take_overlap
from nx_commval.agreement.membership import read_aligned
from nx_commval.errors import UndefinedScoreError
from nx_commval.partition import Partition
from nx_commval.scoring.call import Call, Scores


def against_truth(
    call: Call, partitions: Sequence[Any], truth: Any, indices: Any
) -> tuple[list[Partition], Scores, dict[str, bool]]:
    """Return the aligned partitions, their agreement with the truth, and each index's direction."""
    entries = find_indices(indices)
    aligned: list[Any]
    if take_overlap(entries):
        aligned = call.read(partitions)
        known = read_aligned([partitions[0], truth], call.graph, call.unassigned, True)[1][1]
    else:
        *aligned, known = call.read([*partitions, truth])
    comparison = Comparison.of([known, *aligned], call.graph)
    scores = Scores(np.full((len(aligned), len(entries)), np.nan), {})
    for row, partition in enumerate(aligned):
        table = None
        for column, entry in enumerate(entries):
            try:
                table = table or comparison.table(known, partition)
                scores.values[row, column] = score_table(entry, table)
            except UndefinedScoreError as error:
                scores.reasons[row, column] = str(error)
    return aligned, scores, {entry.name: entry.higher_is_better for entry in entries}
