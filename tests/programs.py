"""Runs code in a new Python process."""

import os
import subprocess
import sys
from textwrap import dedent

from tests.shared import ROOT


def command(code):
    return [sys.executable, "-c", dedent(code)]


def run(code, cwd=ROOT, **environment):
    """Return the finished process, which must succeed."""
    result = subprocess.run(
        command(code), cwd=cwd, env=os.environ | environment, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0, result.stderr
    return result
