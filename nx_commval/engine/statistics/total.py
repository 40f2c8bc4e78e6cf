"""The sums of a proximity over the pairs i < j, and over its diagonal."""

from collections.abc import Iterator

from nx_commval.engine.moments import Moments
from nx_commval.engine.plan import Reads, Route, Statistic
from nx_commval.engine.statistics.overall import Overall
from nx_commval.engine.store import Store
from nx_commval.runtime.arrays import ROUNDING, difference


class Total(Statistic):
    lasting = True

    def routes(self, store: Store) -> Iterator[Route]:
        if store.blocks.field.closed_sums is not None:
            yield Route(Reads.NOTHING, 0.03, store.blocks.field.closed_sums)
        yield Route(
            Reads.NOTHING,
            0,
            lambda pairs: (pairs.moments.mean * pairs.moments.pairs, pairs.trace),
            (Overall(),),
        )


def varies(store: Store, some: Moments) -> bool:
    """Tell whether pairs differ by more than rounding. The moments of some nearly always settle it."""
    if Overall() not in store:
        if some.variance > 1e-9 * some.mean**2:
            return True
        mean = store.get(Total())[0] / store.whole.pairs_together
        if difference(some.mean, mean, 1e-6):
            return True
        bounds = store.blocks.field.row_bounds()
        if bounds is not None and not difference(mean, bounds.max(), ROUNDING / 100):
            return False
    return store.get(Overall()).varies
