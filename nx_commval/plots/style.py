"""What all plots share: their axes, their colours, and text that is shown as it was written."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Okabe and Ito's colours, which stay apart under colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
ACCENT, HIGHLIGHT = COLOURS[:2]
MUTED = "#8C8C8C"
LINE_STYLES = ("-", "--", ":", "-.")


def require_matplotlib() -> None:
    """Raise an ImportError that says what to install, if Matplotlib is missing."""
    try:
        import matplotlib  # noqa: F401
    except ImportError as error:
        raise ImportError(
            'plots need Matplotlib: run pip install ".[plot]" in the folder of nx_commval'
        ) from error


def axes(ax: "Axes | None" = None, size: tuple[float, float] = (6.4, 4.0)) -> "Axes":
    """Return the caller's axes, or those of a new pyplot figure of ``size`` inches, without a box."""
    if ax is None:
        require_matplotlib()
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=size, layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def literal(text: object) -> str:
    """Return a user's text in a form that Matplotlib never reads as a formula."""
    return str(text).replace("$", r"\$")


def line_style(number: int) -> dict[str, Any]:
    """Return the colour and dashes of one of several lines."""
    dashes, colour = divmod(number, len(COLOURS))
    return {"color": COLOURS[colour], "linestyle": LINE_STYLES[dashes % len(LINE_STYLES)]}
