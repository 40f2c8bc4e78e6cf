"""Tables on stdout: aligned for people, or as CSV or JSON for programs."""

import csv
import io
import json
import sys
from math import isinf
from typing import TYPE_CHECKING, Any

import click

from nx_commval.cli.messages import remark

if TYPE_CHECKING:
    import pandas as pd

UNDEFINED = "-"


def say(text: str) -> None:
    """Print text for people, also on a terminal that lacks some of its letters."""
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def show(table: "pd.DataFrame", output_format: str) -> None:
    """Print a table, and remark on why any cells are undefined."""
    from nx_commval.reporting.tables import undefined

    for (partition, reason), labels in undefined(table).items():
        remark(f"{partition}: no value for {', '.join(labels)}: {reason}")
    if output_format == "table":
        say(as_text(table))
    else:
        click.echo((as_csv if output_format == "csv" else as_json)(table).encode(), nl=False)


def as_text(table: "pd.DataFrame") -> str:
    """Return aligned columns, with a last line on which way each points."""
    import pandas as pd

    from nx_commval.reporting.text import column_text, printable

    names = [printable(" / ".join(key) if table.index.nlevels > 1 else key) for key in table.index]
    cells = [column_text(column.tolist(), UNDEFINED) for _, column in table.items()]
    directions = table.attrs.get("higher_is_better")
    if directions:
        names.append("better is")
        for label, column in zip(table.columns, cells, strict=True):
            column.append({True: "higher", False: "lower", None: ""}[directions.get(label)])
    text = pd.DataFrame(cells, [f" {printable(label)}" for label in table.columns], names).T
    with pd.option_context("display.unicode.east_asian_width", True, "display.max_colwidth", None):
        return "\n".join(line.rstrip() for line in text.to_string().splitlines())


def as_csv(table: "pd.DataFrame") -> str:
    """Return CSV in which no text is a formula, and an undefined cell is empty."""
    from nx_commval.io import guard_cell
    from nx_commval.reporting.text import printable

    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(
        [guard_cell(printable(cell)) if isinstance(cell, str) else cell for cell in row]
        for row in _rows(table)
    )
    return text.getvalue()


def as_json(table: "pd.DataFrame") -> str:
    """Return a record for each row. JSON has no infinite numbers, so those are text."""
    header, *rows = _rows(table)
    records = [
        {
            label: json.dumps(cell) if isinstance(cell, float) and isinf(cell) else cell
            for label, cell in zip(header, row, strict=True)
        }
        for row in rows
    ]
    return json.dumps(records, indent=2, allow_nan=False) + "\n"


def _rows(table: "pd.DataFrame") -> list[list[Any]]:
    """Return the header and the rows as plain Python values, with None where undefined."""
    flat = table.reset_index(allow_duplicates=True)
    return [list(flat.columns), *flat.astype(object).where(flat.notna(), None).to_numpy().tolist()]
