"""Plots as addresses that hold their own content."""

import base64
import io
import warnings
from collections.abc import Callable
from typing import Any

from nx_commval.reporting.text import printable

#: The browser sets the text, since it has fonts for every script; and the same input gives the same bytes.
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "nx_commval", "font.size": 10}


def as_image(draw: Callable[..., Any], *arguments: Any, size: tuple[float, float], **options: Any) -> str:
    """Draw a plot of ``size`` inches, and return it as SVG for an ``<img>``, where nothing can run."""
    from matplotlib import style
    from matplotlib.figure import Figure

    text = io.StringIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(size, layout="constrained")
        draw(*arguments, ax=figure.subplots(), **options)
        figure.savefig(text, format="svg", dpi=160, metadata=dict.fromkeys(("Date", "Creator")))
    # One control character in a user's name would make the whole image invalid XML.
    svg = "\n".join(line if line.isprintable() else printable(line) for line in text.getvalue().split("\n"))
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
