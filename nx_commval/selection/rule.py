"""The default rule, and the scales that it finds."""

import numpy as np

from nx_commval.arrays import Bools, Floats, Ints

NEIGHBOURS = 3
#: A candidate stands for a scale if it is this stable,
STABLE = 0.6
#: and agrees less than this with the scales found before it.
SAME_SCALE = 0.7


def judge(modularity: Floats, sizes: Ints, proper: Bools, agreement: Floats) -> tuple[Floats, Floats]:
    """Return the stability and the merit of distinct candidates, which are in order from coarse to fine."""
    places = np.arange(len(agreement))
    apart = abs(places[:, None] - places)
    near = (apart > 0) & (apart <= NEIGHBOURS)
    stability = (agreement * near).sum(axis=1) / np.maximum(near.sum(axis=1), 1)
    return stability, modularity * stability.clip(0)


def other_scales(
    ranked: list[int], sizes: Ints, stability: Floats, modularity: Floats, agreement: Floats
) -> list[int]:
    """Return the best candidate at each stable scale other than that of the first of ``ranked``."""
    found = ranked[:1]
    for place in ranked[1:]:
        around = stability[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS + 1]
        if stability[place] >= max(STABLE, around.max()) and agreement[place, found].max() < SAME_SCALE:
            found.append(place)
    return found[1:]
