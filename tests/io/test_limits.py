"""Small files that ask for a great deal are refused by a process that has little memory and time."""

import bz2
import gzip
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from tests.io.samples import written

CAPPED = """
import resource, sys, psutil
import igraph, networkx, pandas, pyarrow.parquet, scipy.io
from nx_commval import InputError, TooLargeError
from nx_commval.io import read_graph

room = psutil.Process().memory_info().data + 600 * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (room, room))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in sys.argv[1:]:
    try:
        print(read_graph(path))
    except (InputError, TooLargeError) as error:
        print(type(error).__name__, error)
"""


def zipped(file):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("edges.txt", b"1 2\n" * 10**7)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_refusals(save):
    laughs = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))
    outside = save("private", "outside.txt").as_uri()
    repeated = pa.DictionaryArray.from_arrays(np.zeros(10**5, np.int32), ["x" * 10**5])
    banner = "%%MatrixMarket matrix coordinate real general\n"
    empty = np.zeros(0, int)
    files = {
        "a.net": ("*Vertices 2000000000\n*Edges\n1 2\n", "declares 2,000,000,000 nodes"),
        "a.graph": ("2000000000 0\n", "declares 2,000,000,000 nodes"),
        "a.mtx": (banner + "2000000000 2000000000 1\n1 2 1\n", "declares 2,000,000,000 nodes"),
        "b.mtx": (banner + "9 9 2000000000\n1 2 1\n", "declares 2,000,000,000 entries"),
        "c.mtx": (banner.replace("coordinate", "array") + "100000 100000\n1\n", "entries"),
        "a.npz": (
            written(
                lambda file: np.savez(
                    file, format="coo", shape=[2 * 10**9] * 2, data=empty, row=empty, col=empty
                )
            ),
            "declares 2,000,000,000 nodes",
        ),
        "a.gz": (gzip.compress(b"1 2\n" * 2**20) * 2000, "200 times its size"),
        "a.bz2": (bz2.compress(b"\0" * 2**22) * 2000, "200 times its size"),
        "a.zip": (written(zipped), "200 times its size"),
        "a.parquet": (
            written(lambda file: parquet.write_table(pa.table({"a": repeated, "b": repeated}), file)),
            "limit",
        ),
        "a.json": ('{"nodes": ' + "[" * 10**6, "100 levels"),
        "a.gml": ("graph [ " + "a [ " * 10**5, "100 levels"),
        "a.graphml": ("<graphml>" + "<a>" * 10**5, "100 levels"),
        "b.graphml": (f'<!DOCTYPE graphml [<!ENTITY e0 "ha">{laughs}]><graphml>&e12;</graphml>', "entities"),
        "a.gexf": (f'<!DOCTYPE gexf [<!ENTITY e SYSTEM "{outside}">]><gexf>&e;</gexf>', "entities"),
        "a.csv": ("1,2\n" * 10**5 + "1," * 10**5 + "\n", "far more than the other rows"),
    }
    paths = [save(content, name) for name, (content, _) in files.items()]
    run = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    for line, (name, (_, expected)) in zip(run.stdout.splitlines(), files.items(), strict=True):
        assert name in line
        assert expected in line
