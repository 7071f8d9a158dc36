"""Graphs from networkx, igraph, matrices, arrays and lists."""

import pickle
from contextlib import nullcontext

import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp

import springfield_graph as sf

pytestmark = pytest.mark.filterwarnings("error::springfield_graph.Note")


def edges_of(graph):
    weights = [None] * graph.edge_count if graph.weights is None else graph.weights.tolist()
    return [(*ends, weight) for ends, weight in zip(graph.ids[graph.edges].tolist(), weights)]


def dense(graph):
    matrix = np.zeros((len(graph),) * 2)
    weights = np.ones(graph.edge_count) if graph.weights is None else graph.weights
    np.add.at(matrix, tuple(graph.edges.T), weights)
    return matrix if graph.directed else matrix + matrix.T - np.diag(matrix.diagonal())


def test_any_hashable_is_a_node_and_ids_that_print_alike_stay_apart():
    nodes = [1, "1", (0, 1), frozenset([2]), 2.5, "", -7, 2**70, "\udc80", "1 (2)", "alone"]
    original = nx.path_graph(nodes[:-1])
    original.add_node("alone")
    graph = sf.Graph(original)
    assert graph.ids.tolist() == nodes
    assert not graph.directed
    assert sf.degree(graph).to_dict() == dict(original.degree)
    hops = sf.bfs(graph, "1")
    assert hops.to_dict() == nx.shortest_path_length(original, "1") | {"alone": None}
    assert hops.to_dict("bfs_parent")[frozenset([2])] == (0, 1)
    assert graph.filter(around=(0, 1)).ids.tolist() == ["1", (0, 1), frozenset([2])]


def test_a_multigraph_keeps_its_edges_in_order_with_their_keys():
    original = nx.MultiGraph()
    original.add_edges_from([("a", "b", "slow", {"km": 5}), ("b", "a", "fast", {"km": 2}), ("b", "b", 0, {"km": 1})])
    graph = sf.Graph(original, weight="km")
    assert edges_of(graph) == list(original.edges(data="km"))
    assert graph.weights_are == "lengths"
    forest = sf.spanning_forest(graph)
    assert forest.to_dict() == {("a", "b", "slow"): False, ("a", "b", "fast"): True, ("b", "b", 0): False}
    assert forest["b", "a", "fast"] is True
    assert edges_of(sf.Graph(original, weight="km", merge_edges=True)) == [("a", "b", 2), ("b", "b", 1)]


def test_attributes_keep_their_types_and_their_gaps():
    original = nx.DiGraph([("a", "b", {"weight": 2.5, "kind": "x"}), ("b", "c", {})])
    original.nodes["a"].update(age=2**60 + 1, height=1.5, member=True, team="red", tags=["no", "column"])
    original.nodes["b"].update(age=3, height=2, member=False)
    with pytest.warns(sf.Note, match="1 of the edges have no 'weight'"):
        graph = sf.Graph(original)
    for copy in (graph, pickle.loads(pickle.dumps(graph))):
        columns = copy.columns
        assert np.array_equal(columns.pop("height"), [1.5, 2, np.nan], equal_nan=True)
        assert {name: cells.tolist() for name, cells in columns.items()} == {
            "age": [2**60 + 1, 3, None],
            "member": [True, False, None],
            "team": ["red", None, None],
        }
        assert copy.edge_columns["kind"].tolist() == ["x", None]
        assert edges_of(copy) == [("a", "b", 2.5), ("b", "c", 1)]
    assert sf.Graph(original, weight=None).weights is None
    with pytest.raises(sf.ArgumentError, match="invalid weight.*did you mean `weight`"):
        sf.Graph(original, weight="wieght")


def test_direction_can_be_dropped_or_doubled():
    mail = nx.DiGraph([(0, 1, {"weight": 2}), (1, 0, {"weight": 3})])
    with pytest.warns(sf.Note, match='1 pair of opposite edges .* weights_are="lengths"'):
        assert edges_of(sf.Graph(mail, directed=False)) == [(0, 1, 5)]
    ties = nx.Graph([("a", "b", {"weight": 2}), ("b", "b", {"weight": 3})])
    assert sorted(edges_of(sf.Graph(ties, directed=True))) == sorted(ties.to_directed().edges(data="weight"))


def test_igraph_vertices_go_by_their_names_if_those_differ():
    original = igraph.Graph([(0, 1), (1, 2)], n=4, directed=True)
    original.es["weight"] = [0.1, 2]
    assert edges_of(sf.Graph(original)) == [(0, 1, 0.1), (1, 2, 2)]
    original.vs["name"] = ["d", "c", "b", "a"]
    assert sf.degree(original).to_dict() == {"d": 1, "c": 2, "b": 1, "a": 0}
    original.vs["name"] = ["a", "a", "b", None]
    with pytest.warns(sf.Note, match="share a name"):
        graph = sf.Graph(original)
    assert (graph.ids.tolist(), graph.columns["name"].tolist()) == ([0, 1, 2, 3], ["a", "a", "b", None])


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "bsr"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int8, np.uint64, bool])
def test_a_symmetric_matrix_is_undirected_and_any_other_is_not(form, dtype):
    random = np.random.default_rng(1)
    values = (random.integers(1, 9, (30, 30)) * (random.random((30, 30)) < 0.1)).astype(dtype)
    for matrix, directed in [(values, True), (np.maximum(values, values.T), False)]:
        graph = sf.Graph(sp.csr_array(matrix).asformat(form))
        assert (graph.directed, graph.weights is None) == (directed, dtype is bool)
        assert np.array_equal(dense(graph), matrix)
    assert np.array_equal(dense(sf.Graph(sp.csr_matrix(matrix).asformat(form), directed=True)), matrix)


def test_one_entry_in_many_tasks_of_rows_breaks_the_symmetry():
    matrix = sp.diags_array([np.arange(1.0, 10_000)] * 2, offsets=[-1, 1], format="csr")
    graph = sf.Graph(matrix)
    assert edges_of(graph) == [(row, row + 1, row + 1) for row in range(9_999)]
    matrix.data[-2] = np.nextafter(matrix.data[-2], 0)
    assert not sf.Graph(matrix).directed
    matrix.data[-2] *= 1 + 1e-12
    assert sf.Graph(matrix).directed


def test_repeated_entries_add_zeros_are_no_edges_and_the_matrix_is_left_as_it_was():
    arrays = [np.array([0.0, 1, 2, 3, 5, -5]), np.array([2, 1, 1, 0, 2, 2]), np.array([0, 3, 6, 6, 6])]
    matrix = sp.csr_array(tuple(array.copy() for array in arrays), shape=(4, 4))
    for form in (matrix, matrix.tocoo(copy=True)):
        graph = sf.Graph(form)
        assert (edges_of(graph), graph.directed, len(graph)) == ([(0, 1, 3)], False, 4)
    assert all(map(np.array_equal, arrays, [matrix.data, matrix.indices, matrix.indptr]))


def test_a_bad_matrix_is_refused():
    with pytest.raises(sf.ArgumentError, match=r"square.*\(2, 3\)"):
        sf.Graph(sp.csr_array((2, 3)))
    with pytest.raises(sf.ArgumentError, match="from 0 to 1 has weight NaN"):
        sf.Graph(sp.csr_array([[0, np.nan], [1, 0]]))
    with pytest.raises(sf.ArgumentError, match="complex"):
        sf.Graph(sp.csr_array([[0, 1j], [1, 0]]))
    for array, value in [("indices", 9), ("indices", -1), ("indptr", 7)]:
        matrix = sp.csr_array([[0, 1], [1, 0]])
        getattr(matrix, array)[1] = value
        with pytest.raises(sf.ArgumentError, match="damaged"):
            sf.Graph(matrix)


def test_the_rows_of_a_matrix_take_ids_and_attributes_in_turn():
    matrix = sp.csr_array([[0, 1, 0], [1, 0, 0], [0, 0, 0]])
    assert sf.degree(sf.Graph(matrix, nodes=["c", "a", "b"])).to_dict() == {"c": 1, "a": 1, "b": 0}
    graph = sf.Graph(matrix, nodes={"id": [30, 10, 20], "team": ["x", "y", "z"]})
    assert (graph.ids.tolist(), graph.columns["team"].tolist()) == ([30, 10, 20], ["x", "y", "z"])
    assert sf.Graph(matrix, nodes={"id": [2, 0, 1], "age": [7, 8, 9]}).columns["age"].tolist() == [8, 9, 7]
    with pytest.raises(sf.ArgumentError, match="invalid nodes: several nodes have the id 'a'"):
        sf.Graph(matrix, nodes=["a", "b", "a"])


def test_arrays_of_edges_in_any_order_of_memory():
    edges = np.array([[10, 5], [5, -3], [2**40, 10], [5, 5]])
    wide = np.zeros((4, 4), int)
    wide[:, ::2] = edges
    frozen = edges.copy()
    frozen.flags.writeable = False
    forms = [edges, edges.T, np.asfortranarray(edges), wide[:, ::2], frozen, edges.astype(">i8"), edges.astype(float)]
    for array in forms:
        assert edges_of(sf.Graph(array)) == [(*edge, None) for edge in edges.tolist()]
    assert edges_of(sf.Graph(np.column_stack([edges, [0.5, 1, 2, 3]])))[0] == (10, 5, 0.5)
    assert edges_of(sf.Graph(edges, weight=[4, 3, 2, 1]))[1] == (5, -3, 3)
    assert edges_of(sf.Graph(np.array([["7", "8"]]))) == [("7", "8", None)]
    with pytest.raises(sf.ArgumentError, match="row 1 has the ends"):
        sf.Graph(np.array([[0, 1], [0.5, 1], [1, 2]]))


def test_nodes_adds_those_without_edges():
    edges = np.array([[0, 3], [3, 1]])
    assert sf.Graph(edges).ids.tolist() == [0, 1, 3]
    assert sf.Graph(edges, nodes=5).ids.tolist() == [0, 1, 2, 3, 4]
    with pytest.raises(sf.ArgumentError, match="invalid nodes.*ends at 3"):
        sf.Graph(edges, nodes=3)
    assert sf.Graph(edges, nodes=[3, 9, 1, 0]).ids.tolist() == [3, 9, 1, 0]


def test_an_array_that_could_be_either_says_how_it_was_read():
    with pytest.warns(sf.Note, match="adjacency matrix"):
        assert edges_of(sf.Graph(np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]]))) == [(0, 1, None), (1, 2, None)]
    with pytest.warns(sf.Note, match="sources and targets"):
        assert sf.Graph(np.array([[0, 1, 2], [1, 2, 0]])).edge_count == 3


def test_lists_of_edges():
    assert edges_of(sf.Graph([("a", "b", 2), ("b", "c", 0.5)])) == [("a", "b", 2), ("b", "c", 0.5)]
    assert edges_of(sf.Graph([((0, 0), (0, 1)), ((0, 1), 5)])) == [((0, 0), (0, 1), None), ((0, 1), 5, None)]
    assert edges_of(sf.Graph([(1, "a"), (2, "b")])) == [(1, "a", None), (2, "b", None)]
    original = nx.Graph([(0, 1, {"weight": 3})])
    assert edges_of(sf.Graph(original.edges(data=True))) == [(0, 1, 3)]
    assert edges_of(sf.Graph(original.edges)) == [(0, 1, None)]
    with pytest.raises(sf.ArgumentError, match="item 1 is"):
        sf.Graph([(0, 1), (2,)])
    with pytest.raises(TypeError, match="invalid graph: it must be a path.*not int"):
        sf.Graph(5)


@pytest.mark.parametrize("empty", [[], nx.Graph(), sp.csr_array((0, 0)), np.empty((0, 2), int), igraph.Graph()])
def test_a_graph_may_be_empty(empty):
    degrees = sf.degree(empty)
    assert (degrees.to_dict(), np.asarray(degrees).shape) == ({}, (0,))


def test_what_would_be_misread_is_refused():
    for neighbors in [{"a": ["b", "c"], "b": ["c", "a"]}, {0: {1: {}}}, {0: {1}}]:
        with pytest.raises(sf.ArgumentError, match="each node's neighbours"):
            sf.Graph(neighbors)
    with pytest.raises(sf.ArgumentError, match="result.graph"):
        sf.Graph(sf.degree([(0, 1)]))
    with pytest.raises(sf.ArgumentError, match="invalid nodes: this graph has its 3 nodes"):
        sf.Graph(nx.path_graph(3), nodes=[2, 1, 0])


def test_a_graph_is_a_copy():
    edges = np.array([[0, 1], [1, 2], [2, 3]])
    graph = sf.Graph(edges, nodes=4)
    edges[:] = 0
    assert graph.edges.tolist() == [[0, 1], [1, 2], [2, 3]]
    with pytest.raises(ValueError, match="read-only"):
        graph.ids[0] = 5


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array, sp.csc_array, sp.coo_array])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_matrix_that_is_symmetric_but_for_rounding_is_undirected(form, dtype):
    matrix = abs(np.corrcoef(np.random.default_rng(1).normal(size=(30, 9)), dtype=dtype))
    assert not np.array_equal(matrix, matrix.T)
    for graph in (sf.Graph(form(matrix)), sf.Graph(form(matrix), directed=False)):
        assert not graph.directed
        assert np.array_equal(np.triu(dense(graph), 1), np.triu(matrix, 1))
    assert not sf.Graph(form(matrix), weight=None).directed
    assert sf.Graph(form(matrix), directed=True).edge_count == 900
    matrix[3, 4] *= 1.0001
    assert sf.Graph(form(matrix)).directed
    with pytest.warns(sf.Note, match="435 pairs of opposite edges"):
        sf.Graph(form(matrix), directed=False)
    shorter = sf.Graph(form(matrix), directed=False, weights_are="lengths")
    assert dense(shorter) == pytest.approx(np.minimum(matrix, matrix.T))


@pytest.mark.parametrize("form", [sp.csr_array, sp.csc_array, sp.coo_array])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_matrix_and_its_file_give_one_graph(form, dtype, tmp_path):
    for steps, directed in [(0, False), (2, False), (200, True)]:
        matrix = np.array([[1, 2, 0], [2, 0, 0.1], [0, 0.1, 0]], dtype)
        matrix[2, 1] *= 1 + steps * np.finfo(dtype).eps
        sp.save_npz(tmp_path / "matrix.npz", form(matrix))
        with nullcontext() if directed else pytest.warns(sf.Note, match="is symmetric"):
            of_file = sf.Graph(tmp_path / "matrix.npz")
        for graph in (sf.Graph(form(matrix)), of_file):
            assert graph.directed == directed
            assert np.array_equal(np.triu(dense(graph)).astype(dtype), np.triu(matrix))


def test_mirrored_edges_lose_their_direction_without_a_note():
    ties = nx.Graph([(0, 1, {"weight": 2}), (1, 1, {"weight": 3})])
    assert edges_of(sf.Graph(ties.to_directed(), directed=False)) == [(0, 1, 2), (1, 1, 3)]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_edge_views_keep_their_direction_and_their_keys_are_no_weights(kind):
    original = kind([(0, 1, {"weight": 3}), (1, 2, {"weight": 4})])
    keys = {"keys": True} if original.is_multigraph() else {}
    for view in [original.edges, original.edges(), original.edges([0, 1], **keys)]:
        assert (edges_of(sf.Graph(view)), sf.Graph(view).directed) == (
            [(0, 1, None), (1, 2, None)],
            kind().is_directed(),
        )
    for view in [original.edges(data=True), original.edges(data="weight", **keys)]:
        assert (edges_of(sf.Graph(view)), sf.Graph(view).directed) == ([(0, 1, 3), (1, 2, 4)], kind().is_directed())
