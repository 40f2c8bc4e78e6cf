"""Columns of text with or without names, and the choice of which row is the header."""

import json
import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from nx_commval.errors import InputError, a_few
from nx_commval.io.content import Content
from nx_commval.io.csv_parser import BLANK, arrow_input
from nx_commval.io.faults import at_line, parsing, shown
from nx_commval.io.header import evident_header, stands_out, title_rows
from nx_commval.io.limits import check_size
from nx_commval.io.sheet import Sheet, has_gaps
from nx_commval.io.vocabulary import END, ERROR_CELLS, is_heading, known_names, named, plain

Column = str | int


@dataclass
class TextTable:
    """Columns of text, all of one length."""

    #: None without a header.
    names: list[str] | None
    columns: list[pa.ChunkedArray]
    #: Says where a row is in the file, for a message. It may read the file again.
    where: Callable[[int], str]
    delimiter: str = ","
    #: People may have typed in it, or a spreadsheet may have saved it.
    edited: bool = False
    #: Some cell may begin with #.
    has_hashes: bool = False
    #: Its cells may be guarded against being run as formulas.
    guarded: bool = False
    remarks: list[str] = field(default_factory=list)

    def fault(self, row: int, message: str) -> InputError:
        """Return the error for one row."""
        return InputError(f"{self.where(row)}: {message}")

    def find(self, option: str, wanted: Column) -> int:
        """Return the place of the column with this name or, failing that, this number from 1."""
        names = self.names or []
        for spelled in (str, plain):
            places = [place for place, name in enumerate(names) if spelled(name) == spelled(wanted)]
            if len(places) > 1:
                raise InputError(f"several columns are called {wanted!r}; give {option}= as a number from 1")
            if places:
                return places[0]
        if re.fullmatch("[0-9]{1,9}", str(wanted)) and 1 <= int(wanted) <= len(self.columns):
            return int(wanted) - 1
        raise InputError(f"{option}={wanted!r}: there is no such column; {self.listed()}")

    def listed(self) -> str:
        """Describe the columns, for a message."""
        if self.names is None:
            return f"the columns have no names, and are numbered from 1 to {len(self.columns)}"
        return f"the columns are {a_few([name[:40] for name in self.names], len(self.names), shown=12)}"

    def ids(self, place: int) -> pa.ChunkedArray:
        """Return a column that must name a node in every row."""
        column = self.columns[place]
        if has_gaps(column):
            raise self.fault(pc.index(column, "").as_py(), f"no node is named in column {place + 1}")
        if self.edited and self.has_hashes:
            row = pc.index(pc.is_in(column, pa.array(list(ERROR_CELLS))), True).as_py()
            if row >= 0:
                raise self.fault(row, f"{column[row]} is a spreadsheet's error, and no node")
        return column


def read_parquet(source: Content, lists: bool = False) -> TextTable:
    """Read the plain columns of a Parquet file and, if asked, its lists as JSON."""
    from pyarrow import parquet

    with parsing("Parquet"):
        about = parquet.read_metadata(pa.BufferReader(source.data))
        groups = map(about.row_group, range(about.num_row_groups))
        leaves = range(about.num_columns)
        unpacked = sum(g.total_byte_size + sum(g.column(leaf).num_values for leaf in leaves) for g in groups)
        check_size(unpacked, len(source.data))
        types = {each.name: each.type for each in about.schema.to_arrow_schema()}
        listed = {name for name, kind in types.items() if lists and "list" in str(kind).partition("<")[0]}
        names = [
            name
            for name, kind in types.items()
            if not pa.types.is_nested(kind.value_type if name in listed else kind)
        ]
        paths = [about.schema.column(leaf).path for leaf in leaves]
        table = parquet.ParquetFile(arrow_input(source.data), read_dictionary=paths).read(names)
        flat = [pc.list_flatten(table[name]) if name in listed else table[name] for name in names]
        # A dictionary stores a long text once, however many rows repeat it.
        coded = [chunk for each in flat if pa.types.is_dictionary(each.type) for chunk in each.chunks]
        lengths = [
            pc.binary_length(chunk.dictionary.cast(pa.string())).take(chunk.indices) for chunk in coded
        ]
        check_size(sum(pc.sum(each).as_py() or 0 for each in lengths), len(source.data))
        columns = [
            pa.chunked_array([[json.dumps(each or [], default=str) for each in table[name].to_pylist()]])
            if name in listed
            else pc.fill_null(table[name].cast(pa.string()), "")
            for name in names
        ]
    names = [re.sub(r"^__index_level_\d+__$", "", name) for name in table.column_names]
    if not table.num_rows:
        raise InputError("the table has no rows")
    return TextTable(names, columns, lambda row: f"row {row + 1}")


def read_table(sheet: Sheet, header: bool | None, nodes: Container[str] | None = None) -> TextTable:
    """Skip a title, and read the rest. Knowing the graph's ``nodes`` settles a doubtful header."""
    title = 0 if header is False else title_rows(sheet)
    first, *below = sheet.head[title:]
    if header is None:
        is_node = nodes is not None and first.cells[0] in nodes and not is_heading(first.cells)
        header = sheet.verbatim or (not is_node and evident_header(first, below))
    if header and not below:
        raise at_line(first.line, "there is a header and no row below it; if it is a row, pass header=False")
    start = below[0].line if header else first.line
    columns = sheet.columns(start)
    if header is None and stands_out(first, below, columns):
        if nodes is None and not known_names(first.cells):
            raise at_line(
                first.line,
                f"{a_few(first.cells, len(first.cells))} occur nowhere else, so they may name the columns; "
                "pass header=True or header=False",
            )
        if nodes is None or not any(cell in nodes for cell in first.cells[:2]):
            header, start, columns = True, below[0].line, [column[1:] for column in columns]

    def where(row: int) -> str:
        rows = (each for each in sheet.rows(start) if not (header and each.cells == first.cells))
        return f"line {next(islice(rows, row, None), first).line}"

    table = TextTable(
        None, columns, where, sheet.delimiter, edited=not sheet.verbatim, has_hashes=b"#" in sheet.text
    )
    if title:
        table.remarks.append(f"skipped the title {shown(' '.join(sheet.head[0].cells))}")
    if header:
        _name_columns(table, first.cells, sheet)
        table.guarded = {"node", "community"} <= set(map(plain, first.cells))
    elif len(names := sheet.captions) == len(columns) and (is_heading(names) or len(named(END, names)) == 2):
        table.names = names
    if not sheet.verbatim and b'"' in sheet.text:
        _check_quotes_closed(table)
    return table


def _name_columns(table: TextTable, names: list[str], sheet: Sheet) -> None:
    # Files that were joined end to end repeat their header.
    if not sheet.verbatim and pc.index(table.columns[0], names[0]).as_py() >= 0:
        differs = reduce(pc.or_, map(pc.not_equal, table.columns, names, strict=False))
        table.columns = [column.filter(differs) for column in table.columns]
        if not len(table.columns[0]):
            raise InputError("the table has no rows")
    surplus = len(table.columns) - len(names)
    if surplus == 1 and sheet.quotes_names and not has_gaps(table.columns[-1]):
        names = ["", *names]
    elif surplus > 0:
        row = pc.index(pc.not_equal(table.columns[-1], ""), True).as_py()
        raise table.fault(
            row,
            f"it has more cells than the header's {len(names)}; put quotation marks around text that holds "
            "the separator, or pass delimiter=",
        )
    empty = pa.chunked_array([pa.repeat("", len(table.columns[0]))] if surplus < 0 else [], pa.string())
    table.names, table.columns = names, table.columns + [empty] * -surplus


def _check_quotes_closed(table: TextTable) -> None:
    """Refuse a cell that has swallowed whole rows."""
    separator = f"\\x{ord(table.delimiter):02x}"
    swallowed = rf"\n[^\n]*(?:{separator}[^\n]*){{{min(max(len(table.columns) - 1, 1), 100)}}}"
    for place, column in enumerate(table.columns):
        if place < 2 or table.delimiter != BLANK:
            row = pc.index(pc.match_substring_regex(column, swallowed), True).as_py()
            if row >= 0:
                raise table.fault(row, "a quotation mark is left open, and takes in the rows below")
