"""Columns of text with or without names, and the choice of which row is the header."""

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from nx_commval.errors import InputError, a_few
from nx_commval.io.faults import at_line, parsing, shown
from nx_commval.io.limits import check_size
from nx_commval.io.sheet import BLANK, Row, Sheet, has_gaps
from nx_commval.io.source import Source
from nx_commval.io.vocabulary import END, is_heading, is_number, known_names, named, plain

Column = str | int
_MOST_TITLE_ROWS = 20


@dataclass
class Table:
    """Columns of text, all of one length."""

    #: None without a header.
    names: list[str] | None
    columns: list[pa.ChunkedArray]
    #: Says where a row is in the file, for a message. It may read the file again.
    where: Callable[[int], str]
    delimiter: str = ","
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
        return column


def read_parquet(source: Source) -> Table:
    """Read the plain columns of a Parquet file."""
    from pyarrow import parquet

    with parsing("Parquet"):
        about = parquet.read_metadata(pa.BufferReader(source.data))
        groups = map(about.row_group, range(about.num_row_groups))
        unpacked = sum(group.total_byte_size + group.num_rows * about.num_columns for group in groups)
        check_size(unpacked, len(source.data))
        names = [each.name for each in about.schema.to_arrow_schema() if not pa.types.is_nested(each.type)]
        table = parquet.ParquetFile(pa.BufferReader(source.data), read_dictionary=names).read(names)
        # A dictionary stores a long text once, however many rows repeat it.
        coded = [
            chunk for each in table.columns if pa.types.is_dictionary(each.type) for chunk in each.chunks
        ]
        lengths = [
            pc.binary_length(chunk.dictionary.cast(pa.string())).take(chunk.indices) for chunk in coded
        ]
        check_size(sum(pc.sum(each).as_py() or 0 for each in lengths), len(source.data))
        columns = [pc.fill_null(column.cast(pa.string()), "") for column in table.columns]
    names = [re.sub(r"^__index_level_\d+__$", "", name) for name in table.column_names]
    if not table.num_rows:
        raise InputError("the table has no rows")
    return Table(names, columns, lambda row: f"row {row + 1}")


def read_table(sheet: Sheet, header: bool | None, nodes: Container[str] | None = None) -> Table:
    """Skip a title, and read the rest. Knowing the graph's ``nodes`` settles a doubtful header."""
    title = 0 if header is False else title_rows(sheet)
    first, *below = sheet.head[title:]
    if header is None:
        header = evident_header(first, below)
    if header and not below:
        raise at_line(first.line, "there is a header and no row below it; if it is a row, pass header=False")
    start = below[0].line if header else first.line
    columns = sheet.columns(start)
    if header is None and _may_be_header(first, below, columns):
        if nodes is None:
            raise at_line(
                first.line,
                f"{a_few(first.cells, len(first.cells))} occur nowhere else, so they may name the columns; "
                "pass header=True or header=False",
            )
        if first.cells[0] not in nodes:
            header, start, columns = True, below[0].line, [column[1:] for column in columns]

    def where(row: int) -> str:
        rows = (each for each in sheet.rows(start) if not (header and each.cells == first.cells))
        return f"line {next(islice(rows, row, None), first).line}"

    table = Table(None, columns, where, sheet.delimiter)
    if title:
        table.remarks.append(f"skipped the title {shown(' '.join(sheet.head[0].cells))}")
    if header:
        _name_columns(table, first.cells, sheet)
    else:
        caption = sheet.caption.split(None if sheet.delimiter == BLANK else sheet.delimiter)
        if len(caption) == len(columns) and (is_heading(caption) or len(named(END, caption)) == 2):
            table.names = [name.strip() for name in caption]
    if not sheet.verbatim and b'"' in sheet.text:
        _check_quotes_closed(table)
    return table


def title_rows(sheet: Sheet) -> int:
    """Count the rows above the table."""
    if sheet.verbatim:
        return 0
    rows = [row.cells for row in sheet.head]
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    top = rows[: min(_MOST_TITLE_ROWS, len(rows) - 1)]
    # Rows that begin with a number, or end with one, are data: no title lies below them.
    for place, cells in enumerate(top):
        if len(cells) > 1 and any(map(is_number, cells[:1] if place == 0 else (cells[0],))):
            break
        if (
            is_heading(cells)
            and len(cells) >= width - 1
            and not any(map(is_heading, rows[place + 1 : place + 3]))
        ):
            above = {cell for row in rows[:place] for cell in row}
            fits = len(cells) == width or sheet.delimiter != BLANK or place == 0
            if fits and above.isdisjoint(
                cell for row in rows[place + 1 :] for cell in row if not is_number(cell)
            ):
                if len(cells) == width or sheet.delimiter != BLANK:
                    return place
    for place, cells in enumerate(top):
        following = rows[place + 1]
        if sheet.delimiter != BLANK:
            is_title = len(cells) < min(2, width)
        elif len(cells) == width - 1 and re.search(rb'(?m)^"', sheet.text[:4096]):
            is_title = width == 2  # R leaves the column of row names out of its header.
        elif all(is_number(row[0]) for row in rows[place + 3 :] or rows[-1:]):
            is_title = (len(cells) == 1 < width) or (
                not is_number(cells[0]) and (len(cells) != width or not any(map(is_number, following[:2])))
            )
        else:
            is_title = len(cells) == 1 < width or (len(cells) > width and not is_number(cells[width]))
        if not is_title:
            return place
    return len(top) if len(rows) <= _MOST_TITLE_ROWS else 0


def evident_header(first: Row, below: Sequence[Row]) -> bool | None:
    """Tell from the first rows whether the first is a header; None if they do not show it."""
    cells = first.cells
    seen = {cell for row in below if row.cells != cells for cell in row.cells[:2]}
    if not cells[0] or (is_heading(cells) and not seen.issuperset(cells[:2])):
        return True
    if not below or any(map(is_number, cells[:2])) or not seen.isdisjoint(cells[:2]):
        return False
    for place, cell in enumerate(cells):
        column = [row.cells[place] for row in below if place < len(row.cells) and row.cells != cells]
        if column and 10 * sum(map(is_number, column)) >= 8 * len(column):
            # A first node without a label, or a first edge without a weight, is no header.
            if cell and not is_number(cell) and plain(cell) not in ("na", "nan", "null", "none", "inf"):
                return True
            return False
    shapes = {_shape(cell) for cell in seen}
    if any(_shape(cell) in shapes and re.search(r"\d", cell) for cell in cells[:2]):
        return False
    return True if len(named(END, cells)) == 2 else None


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _may_be_header(first: Row, below: Sequence[Row], columns: Sequence[pa.ChunkedArray]) -> bool:
    """Tell whether the first row stands out by having cells that never recur."""
    for cell in first.cells[:2]:
        if sum(pc.sum(pc.equal(column, cell)).as_py() for column in columns[:2]) > 1:
            return False
    counts = Counter(cell for row in below for cell in row.cells[:2])
    alone = sum(all(counts[cell] == 1 for cell in row.cells[:2]) for row in below)
    if known_names(first.cells):
        return True
    return max(map(len, first.cells[:2])) > 1 and (2 * alone < len(below) or len(columns[0]) > len(below) + 1)


def _name_columns(table: Table, names: list[str], sheet: Sheet) -> None:
    # Files that were joined end to end repeat their header.
    if not sheet.verbatim and pc.index(table.columns[0], names[0]).as_py() >= 0:
        differs = reduce(pc.or_, map(pc.not_equal, table.columns, names))
        table.columns = [column.filter(differs) for column in table.columns]
        if not len(table.columns[0]):
            raise InputError("the table has no rows")
    surplus = len(table.columns) - len(names)
    if surplus == 1 and re.search(rb'(?m)^"', sheet.text[:4096]) and not has_gaps(table.columns[-1]):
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


def _check_quotes_closed(table: Table) -> None:
    """Refuse a cell that has swallowed whole rows."""
    separator = f"\\x{ord(table.delimiter):02x}"
    swallowed = rf"\n[^\n]*(?:{separator}[^\n]*){{{min(max(len(table.columns) - 1, 1), 100)}}}"
    for place, column in enumerate(table.columns):
        if place < 2 or table.delimiter != BLANK:
            row = pc.index(pc.match_substring_regex(column, swallowed), True).as_py()
            if row >= 0:
                raise table.fault(row, "a quotation mark is left open, and takes in the rows below")
