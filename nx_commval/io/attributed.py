"""Formats whose nodes and edges carry named attributes: GML, GraphML, GEXF and node-link JSON."""

import html
import io
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.parsers import expat

import numpy as np
import pyarrow as pa

from nx_commval.errors import InputError, a_few
from nx_commval.io.faults import at_line, parsing, shown
from nx_commval.io.limits import check_brackets, check_depth
from nx_commval.io.listing import Listing
from nx_commval.io.options import GraphOptions
from nx_commval.io.source import Source
from nx_commval.io.vocabulary import NOT_WEIGHT, plain
from nx_commval.io.weights import read_weights

Columns = dict[str, list[Any]]


def as_id(value: Any) -> str:
    """Spell a value as an id."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(tuple(value) if isinstance(value, list) else value)


def distinct_ids(values: Sequence[Any] | None) -> list[str] | None:
    """Return an attribute's values as ids, if every node has one of its own."""
    if values is None or any(value is None for value in values):
        return None
    ids = list(map(as_id, values))
    return ids if len(set(ids)) == len(ids) else None


def as_columns(records: Sequence[Mapping[str, Any]], defaults: Mapping[str, Any] | None = None) -> Columns:
    """Turn a mapping for each item into a list for each attribute."""
    defaults = defaults or {}
    counts = Counter(name for record in records for name in record)
    # Records that each had attributes of their own would fill a table of their number squared.
    names = [*defaults, *(name for name, _ in counts.most_common(max(100, 10**7 // max(len(records), 1))))]
    return {name: [record.get(name, defaults.get(name)) for record in records] for name in names}


def read_gml(source: Source, options: GraphOptions) -> Listing:
    """Read GML. Nodes go by their labels, as in NetworkX, where those tell them apart."""
    check_brackets(source.text, rb'"[^"]*+"?|#.*')
    if re.search(rb'\bnode\s*\[\s*id\s+"|\s(?i:[-+]?nan)\s', source.text):
        # igraph is far faster, but takes only numbers for ids, and cannot tell NaN from no value.
        import networkx as nx

        text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", source.text.decode(), count=1)
        with parsing("GML"):
            graph = nx.parse_gml(text, label="id")
        listing = _from_networkx(graph, options)
    else:
        listing = _from_igraph(source.text, options)
    return _renamed(listing, ("label", "name"))


def _from_igraph(gml: bytes, options: GraphOptions) -> Listing:
    import igraph

    with tempfile.TemporaryDirectory() as folder, parsing("GML"):
        Path(folder, "graph.gml").write_bytes(gml + b"\n")
        graph = igraph.Graph.Read_GML(str(Path(folder, "graph.gml")))
        of_nodes, of_edges = (
            {name: list(map(_gml_value, items[name])) for name in items.attributes()}
            for items in (graph.vs, graph.es)
        )
    ids = distinct_ids(of_nodes.get("id")) or list(map(str, range(graph.vcount())))
    return _listing(ids, graph.get_edgelist(), of_nodes, of_edges, graph.is_directed(), options)


def _gml_value(value: Any) -> Any:
    """Undo what igraph does: it has only floats, fills gaps with NaN or "", and leaves &#233; alone."""
    if isinstance(value, str):
        return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), value) or None
    return None if value != value else int(value) if value.is_integer() else value


def read_graphml(source: Source, options: GraphOptions) -> Listing:
    """Read GraphML. Nodes go by their ids, or by their names if the ids are igraph's n0, n1, ..."""
    import networkx as nx

    with parsing("GraphML"):
        graph = nx.read_graphml(_checked_xml(source), force_multigraph=True)
    listing = _from_networkx(graph, options)
    numbered = all(name == f"n{row}" for row, name in enumerate(listing.nodes))
    return _renamed(listing, ("name",)) if numbered else listing


def read_gexf(source: Source, options: GraphOptions) -> Listing:
    """Read GEXF. Nodes go by their ids."""
    import networkx as nx

    with parsing("GEXF"):
        # The versions agree on nodes and edges, but NetworkX knows only some spellings of their namespaces.
        xml = re.sub(
            rb"""https?://(www\.)?gexf\.net/1\.\d(draft)?(?=["'])""",
            b"http://www.gexf.net/1.2draft",
            _checked_xml(source).getvalue(),
        )
        graph = nx.read_gexf(io.BytesIO(xml))
    return _from_networkx(graph, options)


def _checked_xml(source: Source) -> io.BytesIO:
    """Return XML that has no entities to expand or fetch, and that a reader will not silently cut short."""
    xml = source.data.lstrip()
    parser, depth, seen = expat.ParserCreate(), 0, set()

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        check_depth(depth)
        if tag in ("node", "edge") or (tag == "graph" and depth == 2):
            needed = {"node": ("id",), "edge": ("source", "target"), "graph": ()}[tag]
            if not all(name in attributes for name in needed):
                raise at_line(parser.CurrentLineNumber, f"each {tag} needs its {' and '.join(needed)}")
            key = (tag, *map(attributes.get, needed), tag == "edge" and attributes.get("id"))
            if key in seen:
                raise at_line(parser.CurrentLineNumber, f"a second {tag} {shown(attributes.get('id', ''))}")
            if key[-1] is not None:
                seen.add(key)

    def leave(tag: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse(*declaration: object) -> None:
        raise at_line(
            parser.CurrentLineNumber, "XML that declares entities or default attributes is not read"
        )

    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    parser.Parse(xml, True)
    return io.BytesIO(xml)


def _from_networkx(graph: Any, options: GraphOptions) -> Listing:
    row_of = {node: row for row, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    defaults = [graph.graph.get(name) for name in ("node_default", "edge_default")]
    defaults = [each if isinstance(each, dict) else None for each in defaults]
    return _listing(
        _node_ids(list(graph)),
        [(row_of[source], row_of[target]) for source, target, _ in edges],
        as_columns([data for _, data in graph.nodes(data=True)], defaults[0]),
        as_columns([data for _, _, data in edges], defaults[1]),
        graph.is_directed(),
        options,
    )


def load_json(source: Source) -> Any:
    """Return the value that a JSON file holds."""

    def unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise InputError(f"the key {shown(key)} occurs twice in one object")
        return mapping

    check_brackets(source.text, rb'"(?:[^"\\]++|\\.)*+"?')
    with parsing("JSON"):
        return json.loads(source.text, object_pairs_hook=unrepeated)


def read_node_link(source: Source, options: GraphOptions) -> Listing:
    """Read the JSON of D3, NetworkX and Cytoscape.js."""
    return from_node_link(load_json(source), options)


def from_node_link(document: Any, options: GraphOptions) -> Listing:
    """Read nodes, and links that refer to their ids or to their positions."""
    holder = document.get("elements", document) if isinstance(document, dict) else None
    if not isinstance(holder, dict) or "nodes" not in holder or not holder.keys() & {"links", "edges"}:
        raise InputError('a graph in JSON is an object with "nodes", and "links" or "edges"')
    of_nodes = as_columns(_records(holder["nodes"], "id"))
    links = _records(holder.get("links", holder.get("edges")), "source")
    of_edges = as_columns(links)
    sources, targets = (
        of_edges.pop(name, None) or of_edges.pop(other, [None] * len(links))
        for name, other in (("source", "from"), ("target", "to"))
    )
    key = next((name for name in ("id", "key") if name in of_nodes), None)
    ids = _node_ids(of_nodes[key]) if key else distinct_ids(of_nodes.get("name"))
    ids = ids or list(map(str, range(len(holder["nodes"]))))
    ends = [*sources, *targets]
    row_of = {name: row for row, name in enumerate(ids)}
    rows = [None if end is None else row_of.get(as_id(end)) for end in ends]
    # Numbers are positions unless the nodes have ids that they can mean.
    numbered = key is not None and any(name.isdigit() for name in ids)
    if not numbered and all(type(end) is int and 0 <= end < len(ids) for end in ends):
        rows = ends
    if None in rows:
        place = rows.index(None)
        raise InputError(f"link {place % len(links) + 1} ends at {shown(ends[place])}, which is no node")
    pairs = zip(rows[: len(links)], rows[len(links) :], strict=True)
    return _listing(ids, pairs, of_nodes, of_edges, document.get("directed") is not False, options)


def _records(items: Any, key: str) -> list[dict[str, Any]]:
    if not isinstance(items, list):
        raise InputError("the nodes and the links of a graph in JSON must be lists")
    records = []
    for item in items:
        if key == "source" and isinstance(item, list):
            item = dict(zip(("source", "target", "weight"), item, strict=False))
        record = item if isinstance(item, dict) else {key: item}
        for nested in ("data", "attributes"):
            if isinstance(record.get(nested), dict):
                record = {**record.pop(nested), **record}
        records.append(record)
    return records


def _node_ids(values: Sequence[Any]) -> list[str]:
    ids = distinct_ids(values)
    if ids is None:
        if any(value is None for value in values):
            raise InputError("a node has no id")
        raise InputError(
            f"several nodes have the id {shown(Counter(map(as_id, values)).most_common(1)[0][0])}"
        )
    return ids


def _renamed(listing: Listing, attributes: Iterable[str]) -> Listing:
    for attribute in attributes:
        names = distinct_ids(listing.attributes.get(attribute))
        if names:
            listing.attributes, listing.nodes = {"id": listing.nodes, **listing.attributes}, names
            break
    return listing


def _listing(
    ids: list[str],
    pairs: Iterable[Any],
    of_nodes: Columns,
    of_edges: Columns,
    arcs: bool,
    options: GraphOptions,
) -> Listing:
    sources, targets = np.array(list(pairs), np.int32).reshape(-1, 2).T
    listing = Listing(ids, sources, targets, attributes=of_nodes, arcs=arcs)
    if options.weight is None:
        return listing
    given = {name: values for name, values in of_edges.items() if any(each is not None for each in values)}
    alike = [name for name in given if plain(name) == plain(options.weight)]
    if alike:
        values = given.get(str(options.weight), given[alike[0]])
        cells = [
            "" if each is None else ascii(each).strip("' ") if each is not True else "1" for each in values
        ]

        def fault(edge: int, message: str) -> InputError:
            return InputError(f"edge {shown((ids[sources[edge]], ids[targets[edge]]))}: {message}")

        listing.weights = read_weights(pa.chunked_array([cells], pa.string()), fault, options.decimal)
    elif options.weight != "weight":
        known = a_few(given, len(given), shown=10) or "none"
        raise InputError(
            f"weight={options.weight!r}: no edge has that attribute; the edges' attributes are: {known}"
        )
    else:
        numeric = [name for name, values in given.items() if type(values[0]) in (int, float)]
        for name in [name for name in numeric if not NOT_WEIGHT.fullmatch(plain(name))][:1]:
            listing.remarks.append(f"weight={name!r} would use that attribute of the edges")
    return listing
