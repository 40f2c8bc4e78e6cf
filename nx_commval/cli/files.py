"""A command's files: what it reads, and the checks that come before it writes."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import click

from nx_commval.cli.messages import remark
from nx_commval.cli.options import Given, refuse, workers
from nx_commval.errors import InputError

_OF_GRAPHS = (
    "source",
    "target",
    "header",
    "comments",
    "delimiter",
    "decimal",
    "sheet",
    "signed",
    "bipartite",
)
_OF_PARTITIONS = (
    *("column", "node", "level", "encoding", "partition_encoding"),
    *("partition_format", "partition_header", "partition_comments", "partition_delimiter", "partition_sheet"),
)


class Inputs(NamedTuple):
    """What a command has read. Partitions go by the arguments that named them."""

    graph: Any
    partitions: dict[str, Any]
    truth: Any


def read(
    graph: str | None, partitions: Sequence[str], given: Given, *, covers: bool = False, single: int = 0
) -> Inputs:
    """Read the graph, the partitions and any ``--truth``. Only with ``covers`` may the partitions overlap.

    A hierarchy stands for all its levels, except as the truth or among the first ``single`` partitions.
    """
    from nx_commval.graph import prepare
    from nx_commval.io import read_files
    from nx_commval.io.faults import naming
    from nx_commval.partition import Cover, read_aligned

    if given["unweighted"]:
        refuse("contradicts --unweighted", "weight")
    if given["directed"] is False:
        refuse("contradicts --undirected", "symmetrize")
    if graph is None:
        others = "graph_format", "directed", "symmetrize", "diagonal", "weight", "unweighted"
        refuse("is about the graph, and there is none; see the options for partitions", *_OF_GRAPHS, *others)
    truth = given.get("truth")
    wanted = [(name, place >= single and given["level"] is None) for place, name in enumerate(partitions)]
    distinct = list(dict.fromkeys([*wanted, *([] if truth is None else [(truth, False)])]))
    G, found = read_files(
        graph,
        [_with_all_levels(name) if whole else _file_and_column(name) for name, whole in distinct],
        format=given["graph_format"],
        directed=True if given["symmetrize"] else given["directed"],
        weight=None if given["unweighted"] else given["weight"] or "weight",
        **{name: given[name] for name in (*_OF_GRAPHS, *_OF_PARTITIONS)},
    )
    by_argument = {each: _by_key(each[0], parts) for each, parts in zip(distinct, found, strict=True)}
    if given.get("cover"):
        for keyed in by_argument.values():
            keyed.update({key: Cover(parts) for key, parts in keyed.items()})
    if G is not None:
        G = prepare(G, symmetrize=given["symmetrize"], diagonal=given["diagonal"])
        # The library would refuse the same faults, but it cannot say which file has them.
        for each, keyed in by_argument.items():
            for key, parts in keyed.items():
                with naming(key):
                    read_aligned([parts], G, given["unassigned"], covers=covers or each not in wanted)
    candidates = {key: parts for each in wanted for key, parts in by_argument[each].items()}
    return Inputs(G, candidates, None if truth is None else by_argument[truth, False][key_of(truth)])


def _with_all_levels(argument: str) -> tuple[str, dict[str, Any]]:
    file, own = _file_and_column(argument)
    return file, {"level": "all"} | own


def _by_key(argument: str, parts: Any) -> dict[str, Any]:
    from nx_commval.partition import Hierarchy

    if isinstance(parts, Hierarchy):
        return {f"{key_of(argument)} level {level}": each for level, each in parts.items()}
    return {key_of(argument): parts}


def read_alone(argument: str, given: Given) -> Any:
    """Read a partition that need not fit any graph or any other partition."""
    from nx_commval.io import read_files

    return read_files(None, [_file_and_column(argument)], **_of_partitions(given)).partitions[0]


def with_options(argument: str, given: Given) -> tuple[str, Any]:
    """Return a partition's file, and the options for reading it."""
    from nx_commval.io.read_options import PartitionOptions

    file, own = _file_and_column(argument)
    common = {name.removeprefix("partition_"): value for name, value in _of_partitions(given).items()}
    return file, PartitionOptions(**common | own)


def _of_partitions(given: Given) -> dict[str, Any]:
    return {name: given[name] for name in _OF_PARTITIONS if given.get(name) is not None}


def key_of(argument: str) -> str:
    """Return what tables call a partition. pandas refuses the stray bytes that a file's name may hold."""
    return argument.encode(errors="backslashreplace").decode()


def _file_and_column(argument: str) -> tuple[str, dict[str, Any]]:
    file, mark, column = argument.rpartition("::")
    if not (mark and os.path.exists(file)):
        return argument, {}
    if not file.casefold().removesuffix(".gz").endswith("tree"):
        return file, {"column": column}
    if not column.removeprefix("-").isdecimal():
        raise InputError(f"{file} is a tree, so what follows :: must be a level, not {column!r}")
    return file, {"level": int(column)}


def input_paths() -> list[str]:
    """Return every file that the running command reads."""
    given = click.get_current_context().params
    named = [
        given.get("graph"),
        given.get("truth"),
        given.get("start"),
        *given.get("partitions", ()),
        *given["plugins"],
    ]
    return [file for file, _ in map(_file_and_column, filter(None, named))]


def check_outputs(given: Given) -> None:
    """Refuse a ``--report`` or an ``--output`` that cannot be written, before the long work."""
    from nx_commval.io import check_output, partition_suffix

    paths = [given[name] for name in ("report", "output") if given.get(name) is not None]
    if len({check_output(path, input_paths()) for path in paths}) < len(paths):
        raise InputError("--report and --output name the same file")
    if given.get("report"):
        from nx_commval.reporting.page import require_extra

        require_extra()
    if given.get("output"):
        partition_suffix(given["output"])


def write_report(inputs: Inputs, selection: Any, scores: Any, given: Given) -> None:
    """Write ``--report``."""
    from nx_commval.reporting.page import report

    report(
        inputs.graph,
        selection,
        given["report"],
        truth=inputs.truth,
        scores=scores,
        title=os.path.basename(given["graph"]),
        inputs=input_paths(),
        unassigned=given["unassigned"],
        **workers(given),
    )
    remark(f"Wrote {given['report']}.")
