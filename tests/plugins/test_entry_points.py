"""A separate package, really installed."""

import subprocess
import sys
from pathlib import Path

from tests.programs import run


def test_an_installed_package_plugs_in(tmp_path):
    package = Path(__file__).with_name("package")
    install = ["install", "--no-index", "--no-deps", "--no-build-isolation", "--target", tmp_path, package]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    ours = {"PYTHONPATH": str(tmp_path)}
    setup = "import sys, networkx as nx, nx_commval as cv; G, parts = nx.cycle_graph(8), [0] * 3 + [1] * 5; "
    assert (
        run(setup + "print(cv.modularity(range(8), parts) == cv.modularity(G, parts))", **ours).stdout
        == "True\n"
    )
    assert run(setup + "print(cv.centroids(G, parts, centroid='last').tolist())", **ours).stdout == "[2, 7]\n"
    assert run(setup + "print(cv.score(G, parts, 'Biggest'))", **ours).stdout == "5.0\n"
    result = run(setup + "print(cv.proximity_matrix(G, 'shared')[0, :3].tolist())", **ours)
    assert result.stdout == "[2.0, 0.0, 1.0]\n"
    assert "'ring_plugin_that_is_not_there' failed to load" in result.stderr
    assert run(setup + "cv.zindex(G, parts); print('ring_plugin' in sys.modules)", **ours).stdout == "False\n"
