"""Keeps users' text from becoming a spreadsheet's formula, in a way that can be undone."""

import re

# Text that already begins with apostrophes gets one more, so that taking one off is never wrong.
_RISKY = re.compile(r"'*(?:[\s=+\-@＝＋－＠]|\Z)")


def guard_cell(text: str) -> str:
    """Return text for a CSV cell, with an apostrophe in front if a spreadsheet might run it.

    Examples
    --------
    >>> guard_cell("=1+1"), guard_cell("Alice")
    ("'=1+1", 'Alice')
    """
    return f"'{text}" if _RISKY.match(text) else text


def unguard_cell(cell: str) -> str:
    """Undo `guard_cell`."""
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell
