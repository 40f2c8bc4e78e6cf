"""Matplotlib figures. Each function takes ``ax=`` and returns the axes."""

from nx_commval.plots.flow import community_flow
from nx_commval.plots.selection import agreement_heatmap, selection_curves
from nx_commval.plots.widths import silhouette_widths

__all__ = ["agreement_heatmap", "community_flow", "selection_curves", "silhouette_widths"]
