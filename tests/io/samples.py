"""One small graph and one partition in every format, written by other libraries where they can."""

import io
import json

import networkx as nx
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse

NAMES = ["José", "Ann Lee", "NA", "007", "7", "alone"]
EDGES = [(0, 1, 2.0), (0, 2, 1.0), (1, 2, 3.0), (2, 3, 5.0), (3, 4, 4.0)]
CLUBS = [1, 1, 1, 2, 2, 2]


def edges_of(graph):
    """Return the weight of each edge by its two names, which are sorted unless it has a direction."""
    order = tuple if graph.directed else lambda names: tuple(sorted(names))
    return {order([graph.nodes[u], graph.nodes[v]]): w for u, v, w in zip(*graph.edges, strict=True)}


def groups_of(parts):
    if hasattr(parts, "communities"):
        return sorted(map(sorted, parts.communities))
    if isinstance(parts, list):
        return sorted([str(row) for row, own in enumerate(parts, 1) if own == label] for label in set(parts))
    return sorted(sorted(group.index) for _, group in parts.groupby(parts, sort=False))


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def graph_files():
    """Return each file's content, and the ids of the six nodes in it."""
    G = nx.Graph()
    G.add_nodes_from((name, {"club": str(club)}) for name, club in zip(NAMES, CLUBS, strict=True))
    G.add_weighted_edges_from((NAMES[u], NAMES[v], w) for u, v, w in EDGES)
    matrix, table = nx.to_scipy_sparse_array(G), nx.to_pandas_edgelist(G)
    numbered = nx.convert_node_labels_to_integers(G)
    from_0, from_1 = list("012345"), list("123456")
    return {
        "g.csv": (table.to_csv().encode(), NAMES),
        "g.edgelist": (written(lambda file: nx.write_edgelist(numbered, file)), from_0),
        "g.txt": (written(lambda file: np.savetxt(file, EDGES, "%d %d %.18e", header="made up")), from_0),
        "g.parquet": (table.to_parquet(), NAMES),
        "g.gml": (written(lambda file: nx.write_gml(G, file)), NAMES),
        "g.graphml": (written(lambda file: nx.write_graphml(G, file)), NAMES),
        "g.gexf": (written(lambda file: nx.write_gexf(G, file)), NAMES),
        "g.net": (written(lambda file: nx.write_pajek(G, file)), NAMES),
        "g.json": (json.dumps(nx.node_link_data(G, edges="links")).encode(), NAMES),
        "cytoscape.json": (json.dumps(nx.cytoscape_data(G)).encode(), NAMES),
        "general.mtx": (written(lambda file: scipy.io.mmwrite(file, matrix, symmetry="general")), from_1),
        "symmetric.mtx": (written(lambda file: scipy.io.mmwrite(file, matrix, symmetry="symmetric")), from_1),
        "dense.mtx": (written(lambda file: scipy.io.mmwrite(file, matrix.toarray())), from_1),
        "g.npz": (written(lambda file: scipy.sparse.save_npz(file, matrix, compressed=False)), from_0),
        "g.graph": (b"% made up\n6 5 1\n2 2 3 1\n1 2 3 3\n1 1 2 3 4 5\n3 5 5 4\n4 4\n\n", from_1),
    }


#: Each holds the communities {1, 2, 3} and {4, 5}.
PARTITION_FILES = {
    "bare.txt": "1 7\n2 7\n3 7\n4 8\n5 8\n",
    "named.csv": "Cluster,Node\na,1\na,2\na,3\nb,4\nb,5\n",
    "pandas.csv": ",0\n1,0.0\n2,0.0\n3,0.0\n4,1.0\n5,1.0\n",
    "indexed.csv": ",who,cluster\n0,1,0\n1,2,0\n2,3,0\n3,4,1\n4,5,1\n",
    "r.txt": '"x"\n"1" 1\n"2" 1\n"3" 1\n"4" 2\n"5" 2\n',
    "gephi.csv": "Id,Label,timeset,modularity_class\n1,a,,0\n2,b,,0\n3,c,,0\n4,d,,1\n5,e,,1\n",
    "totals.csv": "Our groups;\r\n;\r\nid;party\r\n1;1\r\n2;1\r\n3;1\r\n4;2\r\n5;2\r\nTotal;7\r\n",
    "lines.txt": "1 2 3\n4 5\n",
    "lines.csv": "1,2,3\n4,5,\n",
    "captioned.txt": "Community 1: 1 2 3\nCommunity 2: 4 5\n",
    "community.dat": "1\t1 \n2\t1 \n3\t1 \n4\t2 \n5\t2 \n",
    "metis.part.2": "0\n0\n0\n1\n1\n",
    "pajek.clu": "*Vertices 5\r\n1\r\n1\r\n1\r\n2\r\n2\r\n",
    "infomap.clu": "# codelength 1\n# node_id module flow\n3 1 0.2\n1 1 0.2\n2 1 0.2\n4 2 0.2\n5 2 0.2\n",
    "infomap.ftree": '# x\n1:1:1 0.2 "1" 1\n1:1:2 0.2 "2" 2\n1:2:1 0.2 "3" 3\n2:1 0.2 "4" 4\n2:2 0.2 "5" 5\n'
    "*Links undirected\n1 2 0.1\n",
    "project.paj": "*Network a\n*Vertices 5\n*Edges\n1 2\n\n*Vector v\n*Vertices 5\n.1\n.2\n.3\n.4\n.5\n"
    "*Partition p.clu\n*Vertices 5\n1\n1\n1\n2\n2\n",
    "lists.json": "[[1, 2, 3], [4, 5]]",
    "cdlib.json": '{"communities": [[1, 2, 3], [4, 5]], "algorithm": null}',
    "mapping.json": '{"1": "a", "2": "a", "3": "a", "4": "b", "5": "b"}',
    "members.json": '{"a": [1, 2, 3], "b": [4, 5]}',
    "labels.json": "[0, 0, 0, 1, 1]",
    "records.json": json.dumps([{"id": node, "group": node // 4} for node in range(1, 6)]),
    "table.parquet": pd.DataFrame(
        {"node": range(1, 6), "cluster": pd.Categorical(list("aaabb"))}
    ).to_parquet(),
}
