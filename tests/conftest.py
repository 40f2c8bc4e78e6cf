import os

import pytest
from hypothesis import HealthCheck, settings

from nx_commval import registry
from nx_commval.runtime import jit
from tests.shared import use_shared_datasets

os.environ.setdefault("MPLBACKEND", "Agg")
use_shared_datasets()

# Tests exercise the compiled kernels; test_startup.py holds the interpreted ones to them.
jit.INTERPRETED_SECONDS = 0.0

settings.register_profile(
    "quick", max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture
def scratch_registry(monkeypatch):
    """Undo whatever a test registers."""
    for point in (
        registry.proximities,
        registry.centroids,
        registry.criteria,
        registry.columns,
        registry.agreements,
        registry.adapters,
    ):
        point.load_plugins()
        monkeypatch.setattr(point, "_entries", dict(point._entries))


@pytest.fixture
def small_blocks(monkeypatch):
    """Make small graphs take the paths of large ones: many blocks, many tasks, nothing stored."""
    from nx_commval.engine import scan, stack, store
    from nx_commval.engine.statistics import extreme_means

    for module, name, value in (
        (scan, "BLOCK_WORK", 60),
        (scan, "TASK_WORK", 600),
        (store, "FEW_PAIRS", 0),
        (store, "MOST_STORED_PAIRS", 0),
        (stack, "NODES_IN_CACHE", 0),
        (extreme_means, "MOST_BINS", 0),
        (extreme_means, "_ROWS_TO_GUESS_FROM", 2),
    ):
        monkeypatch.setattr(module, name, value)
