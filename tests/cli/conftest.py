import json
from pathlib import Path

import networkx as nx
import pytest
from click.testing import CliRunner

from nx_commval.cli import main


@pytest.fixture(autouse=True)
def karate(tmp_path, monkeypatch):
    """Work in a folder that holds the karate club and two partitions of it."""
    monkeypatch.chdir(tmp_path)
    G = nx.karate_club_graph()
    nx.write_weighted_edgelist(G, "edges.txt")
    nx.write_gml(G, "karate.gml")
    Path("clubs.csv").write_text("node,cluster\n" + "".join(f"{n},{club}\n" for n, club in G.nodes("club")))
    Path("thirds.csv").write_text("node,cluster\n" + "".join(f"{n},{n % 3}\n" for n in G))
    return G


@pytest.fixture
def run():
    def invoke(*arguments, status=0):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def records(run):
    return lambda *arguments: json.loads(run(*arguments, "--format", "json").stdout)
