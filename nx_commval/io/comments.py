"""Tells comments from rows whose first id is a #hashtag."""

import re
from itertools import islice

from nx_commval.io.faults import at_line, shown
from nx_commval.io.vocabulary import END, ERROR_CELLS, is_heading, is_number, named

MARKS = ("#", "%", "//", "```")
_MARK = rb"[ \t]*+(?:%b)" % "|".join(MARKS).encode()
_MARKED_LINE = re.compile(rb"(?m)^%b(.*)" % _MARK)
_OTHER_LINE = re.compile(rb"(?m)^(?!%b).*\S" % _MARK)


def without_comments(text: bytes, delimiter: str, every: bool) -> tuple[bytes, str]:
    """Empty the comments, or ``every`` line that begins like one. Also return the last above the data."""
    # Comments are nearly always at the top, and the rest of a large file then needs no pattern matching.
    last = max(text.rfind(mark[0].encode()) for mark in MARKS)
    if last < 0:
        return text, ""
    end = text.find(b"\n", last) % (len(text) + 1)
    separator = None if delimiter == " " else delimiter

    def cells(line: bytes) -> list[str]:
        return [cell.strip() for cell in line.decode().split(separator)] or [""]

    first = list(islice(_OTHER_LINE.finditer(text), 20))
    sample = [cells(match[0]) for match in first]
    numbered = bool(sample) and all(is_number(row[0]) for row in sample[1:] or sample)
    widths = set(map(len, sample))
    tagged = re.search(rb"\w" + re.escape(delimiter.encode()) + rb" *[#%]\w", text[:end])
    caption = ""

    def emptied(match: re.Match[bytes]) -> bytes:
        nonlocal caption
        rest, row = match[1], cells(match[1])
        if not every and f"#{row[0]}" in ERROR_CELLS:
            return match[0]
        if not first or match.start() < first[0].start():
            caption = rest.decode().strip("#% \t")
        if every or numbered or not re.match(rb"[^\s#%!=*-]", rest) or (widths and len(row) not in widths):
            return b""
        if len(row) < 2 or is_heading(row) or len(named(END, row)) == 2:
            return b""
        if tagged:
            return match[0]
        raise at_line(
            text.count(b"\n", 0, match.start()) + 1,
            f"{shown(match[0].decode())} may be a comment or a row; pass comments=True or comments=False",
        )

    top = _MARKED_LINE.sub(emptied, text[:end])
    if separator is None or numbered:
        top = re.sub(rb'(?m)[ \t]#[ \t][^"\n#]*+$', b"", top)
    return b"".join([top, memoryview(text)[end:]]), caption
