import bz2
import gzip
import logging
import lzma
import pickle
import random
import zipfile
from collections import Counter

import igraph
import networkx as nx
import pytest

from nx_commval import InputError, prepare
from nx_commval.io import read_graph
from nx_commval.io.csv_parser import arrow_input
from tests.io.samples import CLUBS, EDGES, NAMES, edges_of, graph_files

FILES = graph_files()


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_graph(save, name):
    content, ids = FILES[name]
    graph = read_graph(save(content, name))
    assert edges_of(graph) == {tuple(sorted([ids[u], ids[v]])): w for u, v, w in EDGES}
    assert set(graph.nodes) == set(ids[:5] if name.endswith(("csv", "edgelist", "txt", "parquet")) else ids)
    assert set(edges_of(read_graph(save(content, name), weight=None)).values()) == {1}
    if name.endswith(("gml", "graphml", "gexf", "json")):
        assert dict(zip(graph.nodes, map(int, graph.attributes["club"]), strict=True)) == dict(
            zip(NAMES, CLUBS, strict=True)
        )


@pytest.mark.parametrize("name", [name for name in FILES if name != "g.graph"])
@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_the_content_tells_the_format_and_the_compression(save, name, pack):
    content = FILES[name][0]
    assert edges_of(read_graph(save(pack(content), "data"))) == edges_of(read_graph(save(content, name)))


def test_zip_archives(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("g.sif", "a pp b c\nd\n")
        archive.writestr("__MACOSX/._g.sif", "x")
    assert read_graph(tmp_path / "a.zip").nodes == list("abcd")
    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.writestr("other.txt", "x")
    with pytest.raises(InputError, match="2 files"):
        read_graph(tmp_path / "a.zip")


CLEAN = "source,target,weight\nJosé,Zoë,1.5\nZoë,Ann Lee,1234.5\nAnn Lee,José,2\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16-le", "utf-16", "utf-32")),
        *(
            CLEAN.replace("\n", end)
            for end in ("\r\n", "\r", "\n\n", ",\n", "\n,,\n", "\n  \n", "\n# note\n")
        ),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        *(
            title + CLEAN
            for title in ("My network\n\n", "My network,,\n,,\n", "Exported,2024\nBy,me\n", "sep=,\n")
        ),
        EUROPEAN,
        "Friends, by year\n" + EUROPEAN.replace("1234", "1.234"),
        CLEAN.replace("1234.5", '"1,234.5"'),
        CLEAN.replace("Zoë,Ann", "Zoe\u0308,Ann"),
        CLEAN.replace("source,target,weight", "Character,Friend,Weight"),
        CLEAN.replace("source,target,weight", "#source,target,weight"),
        CLEAN.replace("Ann Lee,J", "source,target,weight\nAnn Lee,J"),
        CLEAN.replace("Ann Lee", '"Ann Lee"').replace(",", "  "),
        CLEAN.partition("\n")[2],
        "Weight,Type,TARGET,Source\n1.5,x,Zoë,José\n1234.5,x,Ann Lee,Zoë\n2,x,José,Ann Lee",
        '"from" "to" "weight"\n"1" "José" "Zoë" 1.5\n"2" "Zoë" "Ann Lee" 1234.5\n"3" "Ann Lee" "José" 2\n',
    ],
)
def test_saved_files_give_the_clean_result(save, content):
    expected = {("José", "Zoë"): 1.5, ("Ann Lee", "Zoë"): 1234.5, ("Ann Lee", "José"): 2}
    assert edges_of(read_graph(save(content))) == expected


@pytest.mark.parametrize(
    "content",
    [
        "1 2\n2 10\n",
        "  1   2\n  2  10\n",
        "1\t2\n2 10\n",
        "1 \t2\r\n2 \t10\r\n",
        "u v\n1 2\n2 10\n",
        "My network\nu v\n1 2\n2 10\n",
        "The karate club, 1977\n1 2\n2 10\n",
        "% konect\n1 2 # first\n#3 4\n2 10\n",
        "1 2 1\n2 10\n",
        "1 2 1,0\n2 10 1,0\n",
        "1 2 {}\n2 10 {'color': 'red, dark'}\n",
        "id,from,to,year\n0,1,2,1999\n1,2,10,2001\n",
        ",0,1\n0,1,2\n1,2,10\n",
    ],
)
def test_lists_of_numbers(save, content):
    assert edges_of(read_graph(save(content))) == {("1", "2"): 1, ("10", "2"): 1}


@pytest.mark.parametrize(
    "ids",
    [
        ("NA", "007", "7"),
        ("7", "07", "0"),
        ("1", "1.0", "1e0"),
        ("9" * 30, "1", "-1"),
        ("#a", "#b", "c"),
        ("0x10", "16", "null"),
        ("5", "999999999", "1"),
    ],
)
def test_ids_are_text(save, ids):
    graph = read_graph(save("{0} {1}\n{1} {2}\n{2} {0}\n".format(*ids)))
    assert (sorted(graph.nodes), graph.edge_count) == (sorted(ids), 3)


@pytest.mark.parametrize("seed", range(20))
def test_repeats_follow_the_rule(save, seed):
    rng = random.Random(seed)
    rows = [(rng.choice("abc"), rng.choice("abc"), rng.choice([0, 1, 1, 2])) for _ in range(12)]
    path = save("".join(f"{u} {v} {w}\n" for u, v, w in rows))
    counts, merged, directed = Counter(rows), Counter(), Counter()
    for u, v, w in {(min(u, v), max(u, v), w) for u, v, w in rows}:
        merged[u, v] += w * max(counts[u, v, w], counts[v, u, w])
    for u, v, w in rows:
        directed[u, v] += w
    assert edges_of(read_graph(path)) == +merged
    assert edges_of(read_graph(path, directed=True)) == +directed
    assert edges_of(read_graph(path, weight=None)) == dict.fromkeys(merged, 1)
    assert edges_of(read_graph(path, weight=None, directed=True)) == dict.fromkeys(directed, 1)


def test_weighted_arcs_of_other_formats_add_up(save):
    path = save("*Vertices 2\n*Arcs\n1 2 3\n2 1 3\n")
    assert edges_of(read_graph(path, directed=False)) == {("1", "2"): 6}


def test_one_line_says_what_was_merged(save, caplog):
    with caplog.at_level(logging.INFO, "nx_commval"):
        read_graph(save("a b 1\nb a 1\nb c 1\nb c 2\nc c 1\n"))
    (line,) = caplog.messages
    for phrase in ("3 nodes, 3 weighted", "merged 1 edges", "weights of 1 repeats", "1 self-loops"):
        assert phrase in line


def test_a_large_file_crosses_the_readers_blocks(save):
    rows = [f"node{number} node{number * 7 % 300_000}\n" for number in range(300_000)]
    graph = read_graph(save("".join(rows)), directed=True)
    assert {f"{u} {v}\n" for u, v in edges_of(graph)} == set(rows)


def test_pajek_mixes_arcs_and_edges_across_empty_lines(save):
    path = save(
        '% x\n*Vertices 4\n1 "a b" 0.1\n\n*Arcs\n1 2 2 c Blue\n\n*Edges :1 "y"\n2 3\n*Arcslist\n4 1 2\n'
    )
    arcs = {("a b", "2"): 2, ("2", "3"): 1, ("3", "2"): 1, ("4", "a b"): 1, ("4", "2"): 1}
    assert edges_of(read_graph(path, directed=True)) == arcs
    assert edges_of(read_graph(save("*Vertices 2\n*Matrix\n0 2\n2 0\n"))) == {("1", "2"): 2}


@pytest.mark.parametrize("suffix", ["gml", "graphml", "net"])
def test_files_that_igraph_wrote(tmp_path, suffix):
    peer = igraph.Graph([(0, 1), (1, 0), (1, 2)], directed=True, edge_attrs={"weight": [1, 2, 0.5]})
    peer.vs["name"] = ["a", "b c", "d"]
    if suffix == "net":
        peer.vs["id"] = peer.vs["name"]
    peer.write(str(tmp_path / f"g.{suffix}"))
    assert edges_of(read_graph(tmp_path / f"g.{suffix}", directed=True)) == edges_of(prepare(peer))


def test_an_undirected_file_has_no_directions_to_keep(save):
    assert not read_graph(save(FILES["g.gml"][0]), directed=True).directed
    gephi = save("Source,Target,Type\na,b,Undirected\nb,c,Directed\n")
    assert set(edges_of(read_graph(gephi, directed=True))) == {("a", "b"), ("b", "a"), ("b", "c")}


def test_gml_with_text_for_ids(save):
    path = save('graph [ node [ id "é" ] node [ id "b" ] edge [ source "é" target "b" value 2 ] ]')
    graph = read_graph(path, weight="value")
    assert edges_of(prepare(graph, weight="value")) == {("b", "é"): 2}
    assert edges_of(prepare(pickle.loads(pickle.dumps(graph)), weight=None)) == {("b", "é"): 1}


def test_graphml_defaults(tmp_path):
    G = nx.Graph([("a", "b"), ("b", "c", {"weight": 5.0})], edge_default={"weight": 2.0})
    nx.write_graphml(G, tmp_path / "g.graphml")
    assert edges_of(read_graph(tmp_path / "g.graphml")) == {("a", "b"): 2, ("b", "c"): 5}


@pytest.mark.parametrize(
    ("content", "named", "options", "edges"),
    [
        ("Hero,Foe\nAl,Bo\nBo,Cy\n", "header=True", {"header": True}, {("Al", "Bo"): 1, ("Bo", "Cy"): 1}),
        ("a b\n#b c\n", "comments=False", {"comments": False}, {("a", "b"): 1, ("#b", "c"): 1}),
        ("a;b;1.234\n", 'decimal=","', {"decimal": ","}, {("a", "b"): 1234}),
        ("a\tb\t1,234\n", 'decimal=","', {"decimal": ","}, {("a", "b"): 1.234}),
        ("a b 0,5\n", 'delimiter=" "', {"delimiter": " "}, {("a", "b"): 0.5}),
        ("from,to,score\na,b,3\n", "weight='score'", {"weight": "score"}, {("a", "b"): 3}),
        ("1 2 1082040961\n", "weight=None", {"weight": None}, {("1", "2"): 1}),
        ("1 2 5 1999\n", "weight=3", {"weight": 3}, {("1", "2"): 5}),
        ("p,q,r,s\n1,2,3,4\n", "source=", {"source": "r", "target": 4, "weight": None}, {("3", "4"): 1}),
    ],
)
def test_two_readings_are_refused_and_the_option_settles_it(save, content, named, options, edges):
    with pytest.raises(InputError, match=named):
        read_graph(save(content))
    assert edges_of(read_graph(save(content), **options)) == edges


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("# c\n\na b 1\n\nb c -1\n", "g.txt", "line 5: the weight '-1'"),
        ("source,target,weight\r\na,b,1\r\nb,c,heavy\r\n", "g.csv", "line 3: the weight 'heavy'"),
        ("a b\na c\nc\n", "g.txt", "line 3: no node"),
        ("1,2\n#N/A,2\n", "g.csv", "line 2: #N/A"),
        ("1,2.0\n2,3.0\n", "g.csv", "save both as whole numbers"),
        ("from,to\nAnn Lee,b\nc,Ann\xa0Lee\n", "g.csv", "'Ann Lee' is also spelled with a no-break space"),
        ('a,b\nb,"c\nc,d\nd,e\n', "g.csv", "line 2: a quotation mark"),
        ("source,target\nLee, Ann,b\nb,c\n", "g.csv", "line 2: it has more cells"),
        ("5 5\n1 2\n2 3\n3 4\n4 5\n5 1\n", "g.txt", "count the nodes and edges"),
        ("0 1 1 0\n1 0 1 0\n1 1 0 1\n", "g.txt", "no edge list"),
        ("", "g.txt", "empty"),
        ("source,target\n", "g.csv", "no row below"),
        (pickle.dumps([1]), "g.bin", "pickle"),
        ("<!DOCTYPE html><html>", "g.csv", "web page"),
        ("*Vertices 2\n*Edges\n1 3\n", "g.net", "line 3: a vertex must be a number from 1 to 2"),
        ("1 2\n2 3\n3 1\n", "g.graph", 'format="edgelist"'),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 2,5\n", "g.mtx", "line 3: '1 2 2,5'"),
        ("%%MatrixMarket matrix coordinate real general\n2 3 1\n1 2 2\n", "g.mtx", "square"),
        (
            '{"nodes": [{"id": "a"}], "links": [{"source": "a", "target": "b"}]}',
            "g.json",
            "'b', which is no node",
        ),
        ("graph [ node [ id 1 ] edge [ source 1 target 1 weight NAN ] ]", "g.gml", "weight 'nan'"),
        ("<graphml>\n<graph><node/></graph></graphml>", "g.graphml", "line 2: each node needs its id"),
        (gzip.compress(b"a b\n" * 99, mtime=0)[:-9], "g.gz", "compressed"),
    ],
)
def test_faults_name_the_file_and_the_cause(save, content, name, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_graph(save(content, name))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="absent.txt: No such file"):
        read_graph(tmp_path / "absent.txt")


def test_arrow_holds_nothing_that_python_owns():
    data = bytearray(b"a,b\n")
    reader = arrow_input(memoryview(data))
    data.clear()  # A BufferError, if Arrow still held it.
    assert reader.read() == b"a,b\n"


def test_a_row_that_begins_like_the_header_and_is_longer_gets_a_clear_error(tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\nsource,2,3\n2,3,4\n")
    with pytest.raises(InputError, match="line 2: it has more cells"):
        read_graph(tmp_path / "edges.csv")
