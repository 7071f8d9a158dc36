"""Graphs from data frames and files, their filters, and writing them."""

import datetime
import gzip
import io
import re
from typing import get_type_hints

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import springfield_graph as sf
from springfield_graph import _keywords

pytestmark = pytest.mark.filterwarnings("error::springfield_graph.Note")

FRAMES = pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
ROADS = "from,to,km,kind\nRome,Pisa,360,fast\nPisa,Lucca,20,slow\nRome,Bari,430,fast\nOlbia,Nuoro,100,slow\n"


@pytest.fixture
def roads(tmp_path):
    (tmp_path / "roads.csv").write_text(ROADS)
    return tmp_path / "roads.csv"


def pairs(graph):
    return [tuple(ends) for ends in graph.ids[graph.edges].tolist()]


@FRAMES
@pytest.mark.parametrize(
    "ids",
    [
        [2**62 + 1, 2**62 + 2, 5],
        [-1, 0, 1],
        ["007", "7", "é"],
        ["1", "2", "3"],
    ],
)
def test_ids_come_back_as_they_were_given(frame, ids):
    graph = sf.Graph(frame({"source": ids[:2], "target": ids[1:], "weight": [0.1, 2.0]}))
    assert pairs(graph) == [(ids[0], ids[1]), (ids[1], ids[2])]
    assert graph.weights.tolist() == [0.1, 2.0]
    assert sf.bfs(graph, ids[0]).to_dict() == dict(zip(ids, range(3)))
    assert graph.filter(max_degree=1).ids.tolist() == [id for id in graph.ids.tolist() if id != ids[1]]


@FRAMES
def test_nulls_are_gaps_in_attributes_and_errors_in_ends(frame):
    edges = {"source": ["a", "b"], "target": ["b", "c"], "weight": [None, 2.0], "kind": ["x", None]}
    nodes = {"id": ["c", "b", "a", "z"], "team": ["red", None, "blue", "red"]}
    with pytest.warns(sf.Note) as notes:
        graph = sf.Graph(frame(edges), nodes=frame(nodes))
    assert ["weight 1" in str(note.message) for note in notes] == [True, False]
    assert (graph.ids.tolist(), graph.columns["team"].tolist()) == (nodes["id"], nodes["team"])
    assert (graph.weights.tolist(), graph.edge_columns["kind"].tolist()) == ([1, 2], ["x", None])
    with pytest.raises(sf.FormatError, match='no target in "target"'):
        sf.Graph(frame({"source": [1, 2], "target": [2, None]}))


def test_the_types_of_pandas():
    days = pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-03"])
    for ids in [pd.Categorical(["x", "y", "z"]), pd.Categorical([3, 1, 2]), days, pd.array([1, 2, 3], "Int64")]:
        edges = pd.DataFrame({"source": ids[:2], "target": ids[1:]}, index=[7, 3])
        assert pairs(sf.Graph(edges)) == list(edges.itertuples(index=False, name=None))
    cells = {"a": pd.array([2**60 + 1, None], "Int64"), "b": pd.array([None, True], "boolean"), "c": [1, "x"]}
    nodes = pd.DataFrame(cells, index=["y", "x"])
    graph = sf.Graph([("x", "y")], nodes=nodes)
    assert graph.ids.tolist() == ["y", "x"]
    expected = {"a": [2**60 + 1, None], "b": [None, True], "c": ["1", "x"]}
    assert {name: values.tolist() for name, values in graph.columns.items()} == expected


def test_the_shapes_that_pandas_gives_edges():
    rows = [[1, 2, 0.5], [2, 3, 6], [3, 1, 7], [1, 2, 1]]
    for frame in [pd.DataFrame(rows), pd.DataFrame(rows, columns=["a", "b", "weight"]).rename_axis("row")]:
        graph = sf.Graph(frame)
        assert (pairs(graph), graph.weights.tolist()) == ([tuple(row[:2]) for row in rows], [0.5, 6, 7, 1])
    assert pairs(sf.Graph(pd.DataFrame(rows), source_column=1, target_column=0, weight=2))[0] == (2, 1)
    assert sf.Graph(pd.DataFrame(rows).groupby([0, 1]).size()).weights.tolist() == [2, 1, 1]
    assert pairs(sf.Graph(pd.DataFrame({"source": [1.5, 2.0], "target": [2, 3]}))) == [(1.5, 2), (2, 3)]
    with pytest.warns(sf.Note, match="adjacency matrix"):
        sf.Graph(pd.DataFrame(rows[:3]))


@pytest.mark.parametrize("edges", [[(0, 1), (1, 2)], nx.path_graph(3)])
def test_an_index_of_integers_has_the_ids_unless_a_column_has(edges):
    for nodes in [
        pd.DataFrame({"age": [40, 2, 2]}),
        pd.DataFrame({"age": [2, 2, 40]}, index=[2, 1, 0]),
        pd.DataFrame({"user": [1, 2, 0], "age": [2, 2, 40]}),
    ]:
        graph = sf.Graph(edges, nodes=nodes)
        assert dict(zip(graph, graph.columns["age"])) == {0: 40, 1: 2, 2: 2}


def test_the_types_of_arrow():
    ids = pa.chunked_array([["a"], ["b", "c"]], pa.large_string()).dictionary_encode()
    days = pa.array([datetime.date(2020, 1, day) for day in (1, 2, 3)])
    table = pa.table({"source": ids, "target": ids[::-1], "day": days})
    assert pairs(sf.Graph(table.slice(1))) == [("b", "b"), ("c", "a")]
    assert pairs(sf.Graph(table.to_reader(), where="day<2020-01-02")) == [("a", "c")]


def test_a_frame_with_the_same_rows_and_columns_is_a_matrix():
    original = nx.les_miserables_graph()
    graph = sf.Graph(nx.to_pandas_adjacency(original))
    assert not graph.directed
    assert sf.degree(graph).to_dict("weighted_degree") == dict(original.degree(weight="weight"))


def test_a_frame_of_nodes_joins_any_graph_by_id(roads):
    towns = pd.DataFrame({"town": ["Pisa", "Rome"], "people": [90, 2800]})
    with pytest.warns(sf.Note, match="no row for 4"):
        graph = sf.read(roads, weight="km", nodes=towns)
    assert dict(zip(graph.ids, graph.columns["people"]))["Rome"] == 2800
    graph = sf.Graph(nx.Graph([("Rome", "Pisa")]), nodes=towns.set_index("town"))
    assert graph.columns["people"].tolist() == [2800, 90]


def test_a_file_is_a_graph_and_its_integer_ids_are_integers(tmp_path):
    (tmp_path / "edges.txt.gz").write_bytes(gzip.compress(b"# a comment\n10 2\n2 33\n"))
    assert sf.degree(tmp_path / "edges.txt.gz").to_dict() == {2: 2, 10: 1, 33: 1}
    (tmp_path / "codes.csv").write_text("source,target\n01,2\n")
    assert sf.read(str(tmp_path / "codes.csv")).ids.tolist() == ["01", "2"]
    for stream in [io.StringIO("source,target\né,b\n"), io.BytesIO("source,target\né,b\n".encode())]:
        assert pairs(sf.read(stream)) == [("é", "b")]
    pl.DataFrame({"source": ["1"], "target": ["2"]}).write_parquet(tmp_path / "text.parquet")
    assert pairs(sf.read(tmp_path / "text.parquet")) == [("1", "2")]


def test_the_options_of_reading(tmp_path):
    (tmp_path / "odd.txt").write_bytes("1,5|é|b\n2,5|b|é\n".encode("cp1252"))
    options = {"encoding": "windows-1252", "delimiter": "|", "header": False, "decimal_comma": True, "format": "csv"}
    with pytest.warns(sf.Note, match="opposite edges"):
        graph = sf.read(tmp_path / "odd.txt", source_column=2, target_column=3, weight="1", directed=False, **options)
    assert (pairs(graph), graph.weights.tolist(), graph.directed) == ([("é", "b")], [4.0], False)


def test_notes_and_errors_spell_options_as_keywords(roads):
    with pytest.warns(sf.Note, match='`weight="km"`') as notes:
        graph = sf.read(roads)
    assert (notes[0].filename, graph.notes) == (__file__, (str(notes[0].message),))
    with pytest.raises(sf.FormatError, match="or pass `weight=None`"):
        sf.read(roads, weight="kind")
    with pytest.raises(FileNotFoundError) as error:
        sf.read(roads.with_name("none.csv"))
    assert error.value.filename == str(roads.with_name("none.csv"))
    for options, message in [
        ({"hedaer": True}, "invalid hedaer: .*did you mean `header`"),
        ({"header": "yes"}, "invalid header: it takes True or False"),
        ({"weights_are": "long"}, 'invalid weights_are: it takes "strengths" or "lengths"'),
        ({"format": "paper"}, "invalid format"),
        ({"weight": "miles"}, '`weight` names "miles"'),
        ({"weight": "km", "hops": 2}, "invalid hops: it needs `around`"),
        ({"weight": "km", "top": -1}, "invalid top: it takes a whole number"),
        ({"weight": "km", "where": "km"}, "invalid where"),
    ]:
        with pytest.raises(ValueError, match=message):
            sf.read(roads, **options)


def test_filters(roads):
    graph = sf.read(roads, weight="km")
    for filters, expected in [
        ({"largest_component": True}, ["Rome", "Pisa", "Lucca", "Bari"]),
        ({"where": ["kind=fast", "km<400"], "min_degree": 1}, ["Rome", "Pisa"]),
        ({"max_weight": 100, "min_degree": 1}, ["Pisa", "Lucca", "Olbia", "Nuoro"]),
        ({"around": "Lucca", "hops": 2, "direction": "in"}, ["Rome", "Pisa", "Lucca"]),
        ({"where": "degree>1"}, ["Rome", "Pisa"]),
        ({"top": 1, "top_by": "pagerank"}, ["Lucca"]),
    ]:
        assert graph.filter(**filters).ids.tolist() == expected, filters
    assert sf.read(roads, weight="km", where="kind=slow").edge_count == 2


def test_a_two_mode_table_is_projected():
    papers = pd.DataFrame({"author": ["ann", "bob", "ann", "bob", "cy"], "paper": ["p", "p", "q", "q", "q"]})
    graph = sf.Graph(papers, project="author", min_weight=2)
    assert (pairs(graph), graph.weights.tolist()) == ([("ann", "bob")], [2])


def test_graphs_and_results_are_written(roads, tmp_path):
    graph = sf.read(roads, weight="km")
    graph.with_columns(hops=sf.bfs(graph, "Pisa"), chosen=sf.spanning_forest(graph)).save(tmp_path / "roads.graphml")
    written = nx.read_graphml(tmp_path / "roads.graphml")
    assert dict(written.nodes(data="hops")) == dict.fromkeys(written) | {"Pisa": 0, "Lucca": 1}
    assert written.edges["Pisa", "Lucca"] == {"length": 20, "kind": "slow", "chosen": True}
    sf.bfs(graph, "Rome").save(tmp_path / "hops.csv")
    assert (tmp_path / "hops.csv").read_text().splitlines()[:3] == ["id,bfs,bfs_parent", "Rome,0,", "Pisa,1,Rome"]
    sf.spanning_forest(graph).save(tmp_path / "forest.csv")
    assert pd.read_csv(tmp_path / "forest.csv")["spanning_forest"].tolist() == [True] * 4
    with pytest.raises(sf.ArgumentError, match="no extension that can be written"):
        graph.save(tmp_path / "roads.doc")


def test_every_option_of_the_engine_has_a_type_and_is_documented():
    picture, reading = (set(get_type_hints(it)) for it in (_keywords.PictureOptions, _keywords.ReadOptions))
    filters = set(get_type_hints(_keywords.FilterOptions))
    assert (picture, reading - filters) == (_keywords.engine_options("picture"), _keywords.engine_options("read"))
    for names, docs in [
        (picture, sf.draw.__doc__),
        (reading - filters, sf.read.__doc__ + sf.Graph.__doc__),
        (filters, sf.Graph.filter.__doc__),
        (_keywords.engine_options("write"), sf.Graph.save.__doc__),
    ]:
        assert names <= set(re.findall(r"(\w+)[,:]", docs))


def test_records_are_a_table():
    records = np.array([(1, 2, 0.5)], [("src", int), ("dst", int), ("distance", float)])
    graph = sf.Graph(records)
    assert (pairs(graph), graph.weights_are) == ([(1, 2)], "lengths")


@pytest.mark.parametrize("ends", [{"u": [1, 2, 3], "v": [2, 3, 4]}, {"a": list("xyz"), "b": list("yzw")}])
def test_an_index_may_be_an_end_or_the_rows_own_ids(ends):
    frame, expected = pd.DataFrame(ends), [list(pair) for pair in zip(*ends.values())]
    frames = [frame.assign(**more).set_index(frame.columns[0]) for more in ({}, {"w": [7, 8, 9]}, {"p": [0.5, 1, 2]})]
    for data in [*frames, frame.rename_axis("row")]:
        graph = sf.Graph(data, weight=None)
        assert graph.ids[graph.edges].tolist() == expected


def test_consecutive_ids_in_an_index_are_ids():
    graph, values = sf.Graph([(1, 2), (2, 3)]), [20, 30, 40]
    for index in (pd.RangeIndex(2, 5), pd.RangeIndex(2, 5, name="id")):
        assert graph.with_columns(v=pd.Series(values, index)).columns["v"].tolist() == [None, 20, 30]
    assert graph.with_columns(v=pd.Series(values)).columns["v"].tolist() == values


def test_pivot_tables_and_groups_are_edges():
    trips = pd.DataFrame({"a": list("xxyz"), "b": list("yyzw"), "km": [5, 3, 2, 4]})
    for data, weights, meaning in [
        (pd.crosstab(trips.a, trips.b), [2, 1, 1], "strengths"),
        (trips.pivot_table("km", "a", "b"), [4, 2, 4], "strengths"),
        (trips.pivot_table(["km"], "a", "b"), [4, 2, 4], "lengths"),
        (trips.groupby(["a", "b"]).km.min(), [3, 2, 4], "lengths"),
    ]:
        graph = sf.Graph(data)
        assert graph.ids[graph.edges].tolist() == [["x", "y"], ["y", "z"], ["z", "w"]]
        assert (graph.weights.tolist(), graph.weights_are) == (weights, meaning)
    assert sf.Graph(trips.replace("w", "x").pivot_table("km", "a", "b")).weights.tolist() == [4, 2, 4]
