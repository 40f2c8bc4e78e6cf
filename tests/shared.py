"""Golden values and other people's data, which live beside the checkout and may be absent."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")


def use_shared_datasets():
    """Have `datasets.load` read the shared folder, if there is one, instead of downloading."""
    if (SHARED / "data").is_dir():
        os.environ.setdefault("NX_COMMVAL_DATA", str(SHARED / "data" / "classic"))
