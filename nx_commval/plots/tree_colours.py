"""The figure that colours each community of a cluster tree."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nx_commval import registry
from nx_commval.agreement.node_weights import values_by_row
from nx_commval.errors import InputError
from nx_commval.graph import Nodes
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import Floats
from nx_commval.scoring.call import Call
from nx_commval.scoring.details import community_table
from nx_commval.verdicts.examination import Examiner


def shades_of(
    color: Any,
    rows: Sequence[Partition],
    nodes: Nodes,
    call: Call | None,
    examiner: Callable[[Call], Examiner],
) -> tuple[str, list[Floats]] | None:
    """Return the figure's name, and its value for each community of each row; or None for "community"."""
    if color is None:
        color = "community" if call is None else "robustness"
    if not isinstance(color, str):
        try:
            values = values_by_row(color, nodes, call is not None, np.ones(len(nodes), bool))
        except InputError as error:
            raise InputError(
                f"color=: {str(error).replace('label', 'number').replace('weight', 'number')}"
            ) from None
        return f"mean {getattr(color, 'name', None) or 'value'}", _means(values, rows)
    if color == "community":
        return None
    if call is None:
        raise InputError(f"color={color!r} needs graph=")
    if color == "robustness":
        return color, _robustness(rows, examiner(call))
    if color in call.graph.attributes and registry.columns.find(color) is None:
        return f"mean {color}", _means(call.graph.attributes[color], rows)
    return color, [_column(color, row, call) for row in rows]


def _robustness(rows: Sequence[Partition], examiner: Examiner) -> list[Floats]:
    """Return the column of `diagnose`. The rows share the runs on the perturbed copies."""
    return [
        examiner.robustness_of_each(row, examiner.replicas.recovery(row).step, examiner.baseline.pvalues(row))
        for row in map(examiner.runner.arranged, rows)
    ]


def _column(name: str, row: Partition, call: Call) -> Floats:
    workers: Any = {"n_jobs": call.workers.n_jobs, "progress": call.workers.progress}
    if name.casefold() == "centroid":
        raise InputError('color= needs numbers, and "centroid" holds nodes')
    return _numbers(community_table(call.graph, row, columns=[name], **workers).iloc[:, 0])


def _means(values: Any, rows: Sequence[Partition]) -> list[Floats]:
    import pandas as pd

    by_node = pd.Series(_numbers(values))
    return [by_node.groupby(row.labels).mean().reindex(range(row.k)).to_numpy() for row in rows]


def _numbers(values: Any) -> Floats:
    try:
        return np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"color= needs numbers: {error}") from None
