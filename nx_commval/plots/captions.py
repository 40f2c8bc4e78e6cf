"""Users' names, cut to fit beside an axis."""

from nx_commval.plots.style import literal


def caption(name: object, most: int = 24) -> str:
    """Return a name on one line of at most so many characters. Names often differ only at one end."""
    text = " ".join(str(name).split())
    return literal(text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}")
