"""One self-contained HTML page on a choice among partitions."""

from nx_commval.reporting.page import report, require_extra

__all__ = ["report", "require_extra"]
