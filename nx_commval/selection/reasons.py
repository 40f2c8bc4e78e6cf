"""Puts a choice into words."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from nx_commval.arrays import Floats

if TYPE_CHECKING:
    import pandas as pd


def explain(
    table: "pd.DataFrame",
    keys: Sequence[Hashable],
    by: str,
    ranked: list[int],
    others: list[int],
    agreement: Floats,
) -> str:
    """Say why the first of ``ranked`` won. The table has a row for each distinct candidate."""
    best = ranked[0]
    sizes, modularity, stability = table["communities"], table["Q"], table["stability"]
    return (
        f"{keys[best]} has {sizes[best]:,} communities and the best {by} of {len(table):,} distinct candidates "
        f"(modularity {modularity[best]:.3f}, stability {stability[best]:.2f})."
    )
