"""Puts partitions on one list of nodes, and applies the rules on overlap and unassigned nodes."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, Literal, cast

import numpy as np
from scipy import sparse

from nx_commval.errors import InputError, a_few, check_choice
from nx_commval.graph import Nodes, PreparedGraph
from nx_commval.partition.forms import read_form
from nx_commval.partition.labelled import Partition
from nx_commval.partition.memberships import Memberships
from nx_commval.partition.readings import Roster, best_readings, choose, type_hint
from nx_commval.partition.shares import Aligned, Shares, Soft, incidence
from nx_commval.runtime.arrays import Bools

Unassigned = Literal["error", "singletons", "drop", "keep"]

logger = logging.getLogger("nx_commval")

_TAKE_COVERS = "modularity, evaluate, community_table, match, or an index for overlap such as omega"


def read_partitions(
    partitions: Iterable[Any], graph: PreparedGraph | None, unassigned: Unassigned = "error"
) -> tuple[Nodes, list[Partition]]:
    """Read disjoint partitions. Under ``unassigned="drop"`` the rows to leave out hold -1."""
    nodes, aligned = read_aligned(partitions, graph, unassigned)
    if not all(isinstance(parts, Partition) for parts in aligned):
        raise InputError(
            "this call takes no Soft, as modularity, silhouette, evaluate and the information measures do; "
            "pass its matrix.argmax(axis=1)"
        )
    return nodes, cast(list[Partition], aligned)


def read_aligned(
    partitions: Iterable[Any],
    graph: PreparedGraph | None,
    unassigned: Unassigned = "error",
    overlapping: bool = False,
    covers: bool = False,
) -> tuple[Nodes, list[Aligned]]:
    """Put hard or soft partitions on one list of nodes.

    With ``covers``, those that say they are covers may overlap. With ``overlapping``, any may.
    """
    partitions = partitions if isinstance(partitions, Mapping) else list(partitions)
    given = list(partitions.values() if isinstance(partitions, Mapping) else partitions)
    overlapping = overlapping and not any(isinstance(parts, Soft) for parts in given)
    nodes, listed = read_memberships(partitions, graph, unassigned, overlapping)
    aligned = _each(
        lambda each: _settle(each, nodes, unassigned, overlapping or (covers and each.is_cover)),
        listed,
        partitions,
    )
    return nodes, [
        _with_shares(parts, cast(Partition, each)) if isinstance(parts, Soft) else each
        for parts, each in zip(given, aligned, strict=True)
    ]


def read_memberships(
    partitions: Iterable[Any],
    graph: PreparedGraph | None,
    unassigned: Unassigned = "error",
    overlapping: bool = True,
) -> tuple[Nodes, list[Memberships]]:
    """Match partitions in any form to the graph's nodes or, without a graph, to each other's.

    The places of the memberships are then rows. If the partitions come in a mapping, an error names the key
    of the one at fault.
    """
    check_choice("unassigned", unassigned, ("error", "singletons", "drop", "keep"))
    nodes, listed = match_nodes(partitions, graph, unassigned == "keep", overlapping)
    if graph is None:
        _check_some_nodes_shared(nodes, listed)
    return nodes, listed


def match_nodes(
    partitions: Iterable[Any], graph: PreparedGraph | None, keep_negative: bool, overlapping: bool
) -> tuple[Nodes, list[Memberships]]:
    """Do as `read_memberships` does, for partitions that need not have a node in common."""
    given = partitions.values() if isinstance(partitions, Mapping) else partitions
    candidates = _each(lambda parts: read_form(parts, graph, keep_negative, overlapping), given, partitions)
    if graph is not None:
        roster = Roster(graph.identities)
    else:
        if any(len(each) > 1 for each in candidates):
            candidates = _by_each_other(candidates, partitions, overlapping)
        roster = _roster_of([each[0] for each in candidates])
    return roster.nodes, _each(lambda each: on_rows(each, roster, overlapping), candidates, partitions)


def _by_each_other(
    candidates: list[list[Memberships]], partitions: Iterable[Any], overlapping: bool
) -> list[list[Memberships]]:
    """Let the partitions that have one meaning, or else one that makes sense, tell what the others mean."""
    settled = [each[0] for each in candidates if len(each) == 1]
    if not settled:
        sensible = _each(lambda each: best_readings(each, None, overlapping), candidates, partitions)
        settled = [each[0].memberships for each in sensible if len(each) == 1]
    others = _roster_of(settled) if settled else None
    return _each(
        lambda each: [choose(each, others, overlapping).memberships] if len(each) > 1 else each,
        candidates,
        partitions,
    )


def on_rows(candidates: Sequence[Memberships], roster: Roster, overlapping: bool = False) -> Memberships:
    """Return the one reading that fits, as memberships of the roster's rows. Refuse unknown nodes."""
    reading = choose(candidates, roster, overlapping)
    memberships, rows, strangers = reading.memberships, reading.rows, reading.strangers
    if strangers:
        hint = type_hint(strangers, roster.nodes.names)
        if roster.owner != "the graph":
            hint += "; pass graph= to give a sequence of labels its node order, or dict(zip(nodes, labels))"
        elif not hint and memberships.known_by == "default index":
            hint = "; a Series matches by its index, so pass its .to_numpy() to match by position"
        elif roster.nodes.anonymous and isinstance(strangers[0], str):
            hint += (
                f". The {len(roster.nodes):,} rows of a matrix have no names: give them with "
                "prepare(A, nodes=names), or pass an array of labels in row order"
            )
        named = a_few(strangers, len(strangers))
        raise InputError(f"the partition names nodes that {roster.owner} does not have: {named}{hint}")
    places = memberships.places
    if rows is not None:
        places = rows if places is None else rows[places]
    return replace(memberships, nodes=roster.nodes.names, places=places)


def report_coverage(covered: Any, total: int) -> None:
    """Log how many of all nodes a result covers, or each of several results, if any leaves some out."""
    least, most = int(np.min(covered)), int(np.max(covered))
    if least < total:
        counted = f"{least:,}" if least == most else f"{least:,} to {most:,}"
        logger.warning('With unassigned="drop", the result covers %s of %s nodes.', counted, f"{total:,}")


def _each[T](read: Callable[[Any], T], items: Iterable[Any], partitions: Iterable[Any]) -> list[T]:
    """Read an item for each partition, and name the one at fault if they came with keys."""
    results: list[T] = []
    try:
        for item in items:
            results.append(read(item))
    except (InputError, TypeError) as error:
        if isinstance(error, TypeError) and "unhashable" not in str(error):
            raise
        where = f"in {list(partitions)[len(results)]!r}: " if isinstance(partitions, Mapping) else ""
        raise InputError(f"{where}{_unhashable(error) if isinstance(error, TypeError) else error}") from None
    return results


def _unhashable(error: TypeError) -> InputError:
    return InputError(
        f"nodes and labels must be hashable ({error}); is this a list of several partitions? "
        "Each needs a key of its own, such as (method, seed)"
    )


def _roster_of(listed: Sequence[Memberships]) -> Roster:
    """Return the nodes that some partitions are about, when there is no graph to say."""
    lengths = sorted({len(each.nodes) for each in listed if not each.names_nodes})
    if len(lengths) > 1:
        raise InputError(f"label sequences match by position, but their lengths differ: {lengths}")
    if lengths:
        return Roster(Nodes(range(lengths[0])), f"the sequence of {lengths[0]:,} labels")
    names = listed[0].nodes if listed else ()
    if not all(isinstance(each.nodes, range) and each.nodes == names for each in listed):
        try:
            names = list(dict.fromkeys(chain.from_iterable(each.nodes for each in listed)))
        except TypeError as error:
            raise _unhashable(error) from None
    return Roster(Nodes(names), "the other partition", ordered=False)


def _check_some_nodes_shared(nodes: Nodes, listed: Sequence[Memberships]) -> None:
    if len(listed) < 2 or listed[0].places is None or not len(nodes):
        return
    in_first = np.zeros(len(nodes), bool)
    in_first[listed[0].places] = True
    for each in listed[1:]:
        if each.places is not None and not in_first[each.places].any():
            hint = type_hint(nodes.take(each.places[:100]), nodes.names)
            raise InputError(f"the partitions have no node in common{hint}")


def _settle(memberships: Memberships, nodes: Nodes, unassigned: Unassigned, overlapping: bool) -> Aligned:
    """Apply the rules on nodes in several communities and in none. Every kind of partition comes here."""
    labels, twice = memberships.codes, np.empty(0, int)
    if memberships.places is not None:
        rows, codes = memberships.pairs()
        labels = np.full(len(nodes), -1, np.int32)
        labels[rows] = codes
        twice = np.flatnonzero(np.bincount(rows[labels[rows] != codes]))
    if twice.size and not overlapping:
        advice = (
            f"This call needs a partition; a cover goes to {_TAKE_COVERS}"
            if memberships.is_cover
            else f"If that is meant, pass Cover(communities) to {_TAKE_COVERS}"
        )
        raise InputError(
            f"the communities overlap: {a_few(nodes.take(twice[:5]), twice.size)} "
            f"{'is' if twice.size == 1 else 'are'} in more than one. {advice}"
        )
    partition = Partition.from_codes(labels, memberships.names)
    if not partition.complete and unassigned != "drop":
        missing = np.flatnonzero(~partition.assigned)
        if unassigned == "singletons":
            return _settle(_with_singletons(memberships, nodes, missing), nodes, "error", overlapping)
        if overlapping and (unassigned == "keep" or memberships.is_cover):
            return _as_cover(memberships, np.ones(len(nodes), bool))
        named = nodes.take(missing[:100])
        raise InputError(
            f"{len(missing):,} of {len(nodes):,} nodes have no community (absent, None, NaN or a negative "
            f"label): {a_few(named, len(missing))}{type_hint(named, nodes.names)}. Pass "
            'unassigned="singletons" to give each its own, unassigned="drop" to leave them out, or '
            'unassigned="keep" if negative labels are ordinary ones'
            + (", or nodes may be in no community" if overlapping else "")
            + (
                ""
                if memberships.is_cover
                else ". To score a few communities as they are, pass Cover(communities)"
            )
        )
    return _as_cover(memberships, partition.assigned) if twice.size else partition


def _as_cover(memberships: Memberships, assigned: Bools) -> Shares:
    return Shares(incidence(memberships), memberships.names, assigned, "overlapping").without_empty()


def _with_singletons(memberships: Memberships, nodes: Nodes, missing: np.ndarray) -> Memberships:
    rows, codes = memberships.pairs()
    return replace(
        memberships,
        places=np.r_[rows, missing],
        codes=np.r_[codes, len(memberships.names) + np.arange(len(missing))],
        names=[*memberships.names, *(("unassigned", node) for node in nodes.take(missing))],
    )


def _with_shares(soft: Soft, rows: Partition) -> Shares:
    """Give each node the shares in its row of a soft partition."""
    matrix, alone = soft.matrix, rows.names[soft.matrix.shape[0] :]
    if alone:
        matrix = sparse.csr_array(sparse.block_diag([sparse.csr_array(matrix), sparse.eye_array(len(alone))]))
    return Shares(matrix[rows.labels], [*soft.names, *alone], rows.assigned, "soft").without_empty()
