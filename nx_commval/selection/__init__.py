"""Which partition to use: find candidates, choose among them, or merge them into one."""

from nx_commval.selection.choice import select
from nx_commval.selection.co_membership import Consensus, consensus
from nx_commval.selection.resolutions import Run, sweep
from nx_commval.selection.result import Selection

__all__ = ["Consensus", "Run", "Selection", "consensus", "select", "sweep"]
