"""Every example in the README and the manual runs, and the API page misses no name."""

import os
import re
import subprocess
import sysconfig

import pytest

import nx_commval as cv
from tests.shared import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```(python|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))], ids=lambda page: page.stem
)
def test_examples_run(page, tmp_path, monkeypatch, scratch_registry):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    namespace = {"__name__": "__main__"}
    for language, code in EXAMPLE.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(code, str(page), "exec"), namespace)
        else:
            result = subprocess.run(["bash", "-euo", "pipefail", "-c", code], capture_output=True, text=True)
            assert result.returncode == 0, result.stderr


def test_the_api_page_has_every_public_name():
    listed = set(re.findall(r"^::: nx_commval\.(\w+)", (ROOT / "docs" / "api.md").read_text(), re.MULTILINE))
    assert listed == set(cv.__all__) - {"registry"}
