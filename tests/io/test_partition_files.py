import logging

import infomap
import networkx as nx
import pytest

from nx_commval import InputError
from nx_commval.io import read_files, read_graph, read_partition
from nx_commval.partition import read_partitions
from tests.io.samples import PARTITION_FILES, graph_files, groups_of

PATH = "3 4\n4 5\n2 1\n2 3\n"


@pytest.mark.parametrize("name", PARTITION_FILES)
def test_every_format_gives_the_same_partition(save, name):
    path = save(PARTITION_FILES[name], name)
    expected = [["1", "2", "3"], ["4", "5"]]
    assert groups_of(read_partition(path)) == expected
    graph = read_graph(save(PATH))
    assert groups_of(read_partition(path, graph=graph)) == expected
    assert groups_of(read_partition(path, graph=nx.path_graph(range(1, 6)))) == [[1, 2, 3], [4, 5]]
    assert sorted(read_partitions([read_partition(path)], graph)[1][0].sizes) == [2, 3]


@pytest.mark.parametrize("name", ["g.gml", "g.graphml", "g.gexf", "g.json"])
def test_an_attribute_of_a_graph_file(save, name):
    path = save(graph_files()[name][0], name)
    assert groups_of(read_partition(path, column="Club")) == [
        ["007", "7", "alone"],
        ["Ann Lee", "José", "NA"],
    ]
    with pytest.raises(InputError, match="column=.*'club'"):
        read_partition(path, column="party")


@pytest.mark.parametrize(
    "content",
    [
        "1\t1 \n2\t1 2 \n3\t2 \n",
        "node,group\n1,a\n2,a\n2,b\n3,b\n",
        "1,1\n2,1 2\n3,2\n",
        "My groups\n1 1\n2 1 2\n3 2\n",
        '{"1": [0], "2": [0, 1], "3": [1]}',
    ],
)
def test_overlap(save, content):
    assert groups_of(read_partition(save(content))) == [["1", "2"], ["2", "3"]]


def test_labels_that_mean_no_community(save):
    numbers = read_partition(save("id,cluster\na,1\nb,1.0\nc,NA\nd,\ne,-1\nf,#N/A\n"))
    assert numbers.tolist() == [1, 1, None, None, -1, None]
    assert read_partition(save("id,group\na,NA\nb,EU\nc,007\nd,1.10\ne,1.1\n")).tolist() == [
        "NA",
        "EU",
        "007",
        "1.10",
        "1.1",
    ]


def test_levels_of_a_tree(save):
    path = save(PARTITION_FILES["infomap.ftree"])
    assert (
        read_partition(path, level=2).tolist()
        == read_partition(path, level=-1).tolist()
        == ["1:1", "1:1", "1:2", 2, 2]
    )
    with pytest.raises(InputError, match="level= must be from 1 to 2"):
        read_partition(path, level=3)


def test_infomaps_own_output_finds_the_nodes_of_a_pajek_file(tmp_path):
    # The labels are the vertices' numbers in another order, so both would fit.
    G = nx.relabel_nodes(nx.ring_of_cliques(4, 5), {node: (node * 7) % 20 + 1 for node in range(20)})
    nx.write_pajek(G, tmp_path / "g.net")
    run = infomap.Infomap(silent=True)
    run.add_links(list(nx.convert_node_labels_to_integers(G, 1).edges))
    run.run()
    files = [tmp_path / "g.clu", tmp_path / "g.tree"]
    run.write_clu(str(files[0]))
    run.write_tree(str(files[1]))
    cliques = sorted(sorted(map(str, clique)) for clique in nx.find_cliques(G) if len(clique) == 5)
    assert list(map(groups_of, read_files(tmp_path / "g.net", files).partitions)) == [cliques, cliques]


def test_without_a_graph_files_are_matched_to_each_other(save):
    tree = save('1:1 0.5 "b" 2\n1:2 0.2 "a" 1\n2:1 0.3 "c" 3\n', "a.tree")
    clu = save("*Vertices 3\n1\n1\n2\n", "a.clu")
    for files in ([tree, clu], [clu, tree]):
        first, second = read_files(None, files).partitions
        assert first.to_dict() == second.to_dict()
    with pytest.raises(InputError, match="off by one"):
        read_files(None, [clu, save("0 1\n1 1\n2 2\n")])


@pytest.mark.parametrize(
    ("content", "named", "options", "groups"),
    [
        ("a b\nc d\n", 'format="communities"', {"format": "communities"}, [["a", "b"], ["c", "d"]]),
        ("id,x,y\na,1,1\nb,1,2\n", "column=", {"column": "y"}, [["a"], ["b"]]),
        ("a,1,1\nb,1,2\nc,1,2\n", "column=", {"column": 3}, [["a"], ["b", "c"]]),
        ("Hero,Side\nAl,good\nBo,good\n", "header=True", {"header": True}, [["Al", "Bo"]]),
        ("side\ngood\ngood\n", "header=True", {"header": True}, [["1", "2"]]),
    ],
)
def test_two_readings_are_refused_and_the_option_settles_it(save, content, named, options, groups):
    with pytest.raises(InputError, match=named):
        read_partition(save(content))
    assert groups_of(read_partition(save(content), **options)) == groups


def test_bare_labels_without_a_graph_follow_the_order_of_the_nodes(save):
    graph = read_graph(save('*Vertices 4\n1 "3"\n2 "1"\n3 "4"\n4 "2"\n*Edges\n1 2\n3 4\n', "g.net"))
    path = save("*Vertices 4\n1\n1\n2\n2\n", "g.clu")
    assert read_partition(path) == [1, 1, 2, 2]
    assert read_files(None, [path, path]).partitions == [[1, 1, 2, 2]] * 2
    alone, matched = read_partitions([read_partition(path), read_partition(path, graph=graph)], graph)[1]
    assert alone.labels.tolist() == matched.labels.tolist() == [0, 0, 1, 1]


def test_the_graph_settles_doubts(save):
    G = nx.path_graph("abcd")
    for content in ("a b\nc d\n", "Hero,Side\na,x\nb,x\nc,y\nd,y\n"):
        assert groups_of(read_partition(save(content), graph=G)) == [["a", "b"], ["c", "d"]]


def test_a_node_that_only_a_partition_has_is_isolated(save, caplog):
    edges, groups = save(PATH, "edges.txt"), save(PARTITION_FILES["bare.txt"] + "6 8\n", "groups.txt")
    with caplog.at_level(logging.INFO, "nx_commval"):
        graph, (parts,) = read_files(edges, [groups])
    (line,) = caplog.messages
    assert "1 isolated" in line
    assert dict(zip(graph.nodes, graph.degree.tolist(), strict=True)) == {
        "1": 1,
        "2": 2,
        "3": 2,
        "4": 2,
        "5": 1,
        "6": 0,
    }
    assert read_partition(groups, graph=read_graph(edges, partitions=[groups])).equals(parts)
    with pytest.raises(InputError, match="'6'.*partitions="):
        read_partition(groups, graph=read_graph(edges))


def test_labels_by_position_may_cover_isolated_nodes(save):
    graph, (parts,) = read_files(save("1 2\n2 4\n"), [save("*Vertices 4\n1\n1\n2\n1\n", "p.clu")])
    assert (len(graph), groups_of(parts)) == (4, [["1", "2", "4"], ["3"]])


@pytest.mark.parametrize(
    ("edges", "groups", "message"),
    [
        (PATH, "0 1\n1 1\n2 1\n3 2\n4 2\n", "off by one: they run from 0 to 4, .* from 1 to 5"),
        (PATH, "2 1\n3 1\n4 1\n5 2\n6 2\n", "off by one"),
        ("0 1\n1 3\n", "1 1\n2 1\n3 2\n4 2\n", "off by one"),
        (PATH, "n1 1\nn2 1\nn3 1\n4 2\n5 2\n", "3 of its 5 ids do not match"),
        (PATH, "1\n1\n2\n", "3 labels, but the graph has 5"),
        ("a b\nb c\n", "1\n1\n2\n", "have no order"),
        ("1 2\n", "1\n1\n2\n", "from 0 or from 1"),
        (PATH, "*Vertices 5\n1\n1\n", "line 1: it declares 5 vertices, but 2"),
        (PATH, "source,target\n1,2\n", "edge list"),
        (PATH, "1 a b\n2 a\n3 b\n4 a b\n", 'partition_format="lfr"'),
    ],
)
def test_files_that_do_not_fit(save, edges, groups, message):
    with pytest.raises(InputError, match=f"groups.txt: .*{message}"):
        read_files(save(edges), [save(groups, "groups.txt")])


def test_a_gml_graph_is_matched_by_label_or_by_id(save):
    graph = save('graph [ node [ id 5 label "a" kind 1 ] node [ id 6 label "b" kind 2 ] ]', "g.gml")
    by_id, by_label = save("6 x\n5 y\n", "ids.txt"), save("id,p,q\nb,x,0\na,y,0\n", "labels.csv")
    first, second, third = read_files(graph, [by_id, (by_label, {"column": "p"}), "kind"]).partitions
    assert first.to_dict() == second.to_dict() == {"a": "y", "b": "x"}
    assert third == "kind"
    with pytest.raises(InputError, match="no such file or node attribute.*'kind'"):
        read_files(graph, ["kin"])
