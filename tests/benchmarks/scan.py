"""Times every function and proximity, through every interface, on many sizes and shapes, in milliseconds.

A cell that is far above its neighbours in the row or the column is the next thing to profile.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import click
import networkx as nx
import numpy as np
import scipy.sparse as sp

import nx_commval as cv
from nx_commval.runtime import jit
from tests.benchmarks import graphs
from tests.benchmarks.measure import timed
from tests.shared import SHARED

PROXIMITIES = ["BTO", *dict.fromkeys(label.split()[1] for label in cv.catalogue()[:-1])]
#: The most nodes on which a proximity of long reach is timed.
REACH = {
    "SP": 40_000,
    "NP3": 11_000,
    "NPL3": 11_000,
    "NPE3": 11_000,
    "IC2": 11_000,
    "ICV2": 11_000,
    "IC3": 100,
    "ICV3": 100,
}
SCORES = "zindex point_biserial cindex variance_ratio davies_bouldin pbm silhouette dunn modularity"
DETAILS = "silhouette_samples centroids community_table"
COMPARISONS = """contingency pair_counts compare match adjusted_rand rand jaccard fowlkes_mallows wallace
f_measure mirkin van_dongen larsen classification_error joint_entropy conditional_entropy mutual_information
variation_of_information normalized_mutual_information adjusted_mutual_information omega overlapping_nmi
average_f1 element_centric element_centric_samples reduced_mutual_information"""


def shapes():
    """Yield a name and a function that makes the adjacency and its labels."""
    karate, big = nx.karate_club_graph(), partial(graphs.planted, 100_000)
    yield "34", lambda: (nx.to_scipy_sparse_array(karate), np.arange(34) // 17)
    yield "10k", partial(graphs.planted, 10_000)
    yield "100k", big
    yield "weights", lambda: (graphs.with_real_weights(big()[0]), big()[1])
    yield "k=2", lambda: (big()[0], big()[1] % 2)
    yield "k=n/2", lambda: (big()[0], np.argsort(np.argsort(big()[1])) // 2)
    yield "power law", lambda: (A := graphs.power_law(100_000, 500_000), graphs.leiden(A))
    yield (
        "weighted hubs",
        lambda: (A := graphs.with_real_weights(graphs.power_law(50_000, 250_000)), graphs.leiden(A)),
    )
    yield "grid", partial(graphs.grid, 100_000)
    yield "kNN", partial(graphs.nearest_neighbours, 100_000)
    for name in ("as-caida", "github", "com-dblp") if SHARED.is_dir() else ():
        yield name, lambda name=name: (A := graphs.real(name), graphs.leiden(A))


def functions(A, labels):
    other = np.where(np.random.default_rng(0).random(len(labels)) < 0.2, np.roll(labels, 1), labels)
    several = [labels, other, labels // 2 + labels % 2, other // 3]
    for name in f"{SCORES} {DETAILS}".split():
        yield name, partial(getattr(cv, name), A, labels)
    for label in (
        "Dunn10",
        "Dunn21",
        "SWC1",
        "DB PC",
        "CIndex PC",
        "Dunn10 PC",
        "Silhouette PC",
        "Silhouette M",
    ):
        yield label, partial(cv.score, A, labels, label)
    yield (
        "criteria of edges",
        partial(
            cv.evaluate,
            A,
            [labels],
            [e.name for e in cv.registry.criteria if not (e.uses_proximity or e.requires)],
        ),
    )
    for name in ("evaluate", "select", "consensus"):
        yield name, partial(getattr(cv, name), A, several)
    yield "estimate", partial(cv.estimate, A, labels, "ZIndex SP", samples=64, seed=0)
    yield "significance_test", partial(cv.significance_test, A, labels, "Q", samples=3, seed=0, n_jobs=1)
    yield "diagnose", partial(cv.diagnose, A, labels)
    for label in ("Q", "MapEquation"):
        yield f"optimize {label}", partial(cv.optimize, A, label)
    yield "track", partial(cv.track, several)
    yield "shuffled labels", partial(cv.significance_test, A, labels, "Q", null="labels", samples=20, seed=0)
    yield "sweep", partial(cv.sweep, A, 3, n_jobs=1)
    for name in COMPARISONS.split():
        yield name, partial(getattr(cv, name), labels, other)
    yield "entropy", partial(cv.entropy, labels)
    yield "graph_adjusted_rand", partial(cv.graph_adjusted_rand, labels, other, graph=A)
    if (A[:100] @ A).multiply(A[:100]).nnz:  # A grid has no triangles.
        yield "ARI by triangles", partial(cv.adjusted_rand, labels, other, graph=A, node_weight="triangles")
    yield "adjust_for_chance", partial(cv.adjust_for_chance, "jaccard", labels, other, seed=0)
    yield "pairwise", partial(cv.pairwise, several)
    yield "central_partition", partial(cv.central_partition, several)
    yield "diverse_subset", partial(cv.diverse_subset, several, 2)
    yield "sample_partitions", partial(cv.study.sample_partitions, labels, 10, seed=0)


def proximities(A, labels):
    streamed = ("AR", "NPO") if len(np.unique(A.data)) > 1 else ()
    for name in PROXIMITIES:
        stem = name.rstrip("^")
        if len(labels) <= (11_000 if stem in streamed else REACH.get(stem, np.inf)):
            yield f"zindex {name}", partial(cv.zindex, A, labels, proximity=name)
            if stem == name:
                yield f"silhouette {name}", partial(cv.silhouette, A, labels, proximity=name)


def interfaces(A, labels):
    import igraph

    communities = [set(rows.tolist()) for rows in cv.Partition.from_codes(labels).members()]
    G, graph = graphs.to_networkx(A), graphs.to_igraph(A)
    named = (
        nx.relabel_nodes(G, "user{}".format),
        {f"user{node}": label for node, label in enumerate(labels.tolist())},
    )
    held = {
        "SciPy": (A, labels),
        "prepared": (cv.prepare(A), labels),
        "NetworkX": (G, communities),
        "NetworkX, names": named,
        "igraph": (graph, igraph.VertexClustering(graph, labels.tolist())),
    }
    for name, arguments in held.items():
        for function in (cv.zindex, cv.modularity):
            yield f"{function.__name__}, {name}", partial(function, *arguments)
        yield f"adjusted_rand, {name}", partial(cv.adjusted_rand, arguments[1], arguments[1])
    with tempfile.TemporaryDirectory() as folder:
        edges, parts, upper = Path(folder, "edges.txt"), Path(folder, "parts.csv"), sp.triu(A).tocoo()
        np.savetxt(edges, np.column_stack([upper.row, upper.col, upper.data]), "%d %d %.6g")
        yield "write_partition", partial(cv.write_partition, dict(enumerate(labels.tolist())), parts)
        yield "read_partition", partial(cv.read_partition, parts)
        yield "read_graph", partial(cv.read_graph, edges)
        for command in (["score", edges, parts, "--criterion", "ZIndex"], ["compare", parts, parts]):
            yield f"nx-commval {command[0]}", partial(run_command, *command)


def run_command(*words):
    subprocess.run([sys.executable, "-m", "nx_commval", *words], capture_output=True, check=True)


def kinds(A, labels):
    """The same edges with a direction, with a sign, and between the even and the odd nodes."""
    import igraph

    (i, j), weights, n = (upper := sp.triu(A, 1).tocoo()).coords, upper.data, len(labels)
    turned, across = np.random.default_rng(0).random(len(i)) < 0.5, (i + j) % 2 == 1
    edges_of = {
        "directed": (np.where(turned, i, j), np.where(turned, j, i), weights),
        "signed": (i, j, np.where(labels[i] == labels[j], weights, -weights)),
        "bipartite": (np.where(i % 2, j, i)[across], np.where(i % 2, i, j)[across], weights[across]),
    }
    for kind, (i, j, weights) in edges_of.items():
        directed, options = kind == "directed", {} if kind == "directed" else {kind: True}
        matrix, parts = sp.csr_array((weights, (i, j)), (n, n)), dict(enumerate(labels.tolist()))
        G = nx.from_scipy_sparse_array(matrix, create_using=nx.DiGraph if directed else nx.Graph)
        graph = igraph.Graph(
            n, np.column_stack([i, j]).tolist(), directed, edge_attrs={"weight": weights.tolist()}
        )
        held = {
            "SciPy": (matrix if directed else matrix + matrix.T, labels),
            "NetworkX": (G, parts),
            "igraph": (graph, parts),
        }
        if kind == "bipartite":
            held["SciPy"] = matrix[::2, 1::2], np.append(labels[::2], labels[1::2])
            nx.set_node_attributes(G, {node: node % 2 for node in G}, "bipartite")
            graph.vs["type"] = [node % 2 == 1 for node in range(n)]
        for name, (G, found) in held.items():
            yield f"prepare, {kind}, {name}", (prepare := partial(cv.prepare, G, **options))
            yield f"evaluate, {kind}, {name}", lambda: cv.evaluate(prepare(), [found])  # noqa: B023
        for function in (cv.community_table, cv.diagnose):
            yield f"{function.__name__}, {kind}", partial(function, prepare(), parts)
        for function in (cv.optimize, cv.select):
            yield f"{function.__name__}, {kind}", partial(function, prepare())
        with tempfile.TemporaryDirectory() as folder:
            edges, file = Path(folder, "edges.txt"), Path(folder, "parts.csv")
            np.savetxt(edges, np.column_stack([i, j, weights]), "%d %d %.6g")
            cv.write_partition({node: parts[node] for node in np.union1d(i, j).tolist()}, file)
            yield f"nx-commval score, {kind}", partial(run_command, "score", edges, file, f"--{kind}")


def covers(A, labels):
    """A fifth of the nodes are also in a neighbour's community."""
    nodes = np.flatnonzero((np.diff(A.indptr) > 0) & (np.arange(len(labels)) % 5 == 0))
    members = [set(rows.tolist()) for rows in cv.Partition.from_codes(labels).members()]
    codes = cv.Partition.from_codes(labels).labels
    for node, label in zip(nodes.tolist(), codes[A.indices[A.indptr[nodes]]].tolist(), strict=True):
        members[label].add(node)
    cover = cv.Cover(members)
    for name, G in {"SciPy": A, "NetworkX": graphs.to_networkx(A), "igraph": graphs.to_igraph(A)}.items():
        yield f"modularity, cover, {name}", partial(cv.modularity, G, cover)
    for function in (cv.zindex, cv.point_biserial, cv.cindex, cv.community_table):
        yield f"{function.__name__}, cover", partial(function, A, cover)
    for function in (cv.omega, cv.overlapping_nmi, cv.average_f1, cv.match):
        yield f"{function.__name__}, cover", partial(function, cover, dict(enumerate(labels.tolist())))


TABLES = {table.__name__: table for table in (functions, proximities, interfaces, kinds, covers)}


def milliseconds(call):
    seconds, _ = timed(call, 1)
    return f"{1e3 * (min(seconds, timed(call, 1)[0]) if seconds < 8 else seconds):.1f}"


@click.command(help=__doc__)
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
@click.option("--shape", "wanted", multiple=True, help="Only these shapes, such as 10k or grid.")
def main(tables, wanted):
    import pandas as pd

    jit.INTERPRETED_SECONDS = 0
    cells = {}
    for shape, make in shapes():
        if not wanted or shape in wanted:
            A, labels = make()
            for table in tables or TABLES:
                for name, call in TABLES[table](A, labels):
                    cells.setdefault(name, {})[shape] = milliseconds(call)
                    print(shape, name, cells[name][shape], file=sys.stderr)
    print(pd.DataFrame.from_dict(cells, orient="index").fillna("").to_string())


if __name__ == "__main__":
    main()
