"""The networkx backend, against networkx itself. scripts/networkx_tests.py runs networkx's own tests."""

import copy
import inspect
import math
import pickle
import random
from collections.abc import Iterator

import networkx as nx
import numpy as np
import pytest

import springfield_graph as sf
from springfield_graph import _networkx as backend
from springfield_graph._networkx import costs, paths
from springfield_graph._networkx.calls import FUNCTIONS, public_function
from springfield_graph._networkx_info import get_info

pytestmark = pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs")

WEIGHTS = {
    "none": None,
    "whole": lambda rng: rng.randint(1, 4),
    "real": lambda rng: rng.random(),
    "decimal": lambda rng: rng.choice([0.1, 0.2, 0.3]),
    "mixed": lambda rng: rng.choice([0, 1, 2.0, 0.5, np.float64(1.5), True, None]),
    "signed": lambda rng: rng.randint(-1, 12),
}
DIGITS = {"pagerank": 5, "hits": 5, "eigenvector_centrality": 5, "katz_centrality": 5, "betweenness_centrality": 5}
DIGITS |= {"closeness_centrality": 9, "harmonic_centrality": 9, "floyd_warshall_numpy": 12, "forceatlas2_layout": 2}


def messy_graph(kind, weights, loops=True, nodes=24, edges=48, seed=0):
    """Nodes of several types, some of them alone, and edges in no order. None stands for a missing weight."""
    rng, graph = random.Random(seed), kind(name="messy")
    ids = [[node, str(node - 1), (node, "t"), node + 0.5][node % 4] for node in range(nodes)]
    graph.add_nodes_from(rng.sample(ids, nodes), color="red")
    for _ in range(edges):
        u, v = rng.choices(ids[: nodes - 2], k=2)
        weight = WEIGHTS[weights] and WEIGHTS[weights](rng)
        if loops or u != v:
            graph.add_edge(u, v, **({} if weight is None else {"weight": weight}))
    return graph


def calls(graph):
    """The first of each function is its plain call."""
    nodes, source = list(graph), max(graph, key=graph.degree, default=0)
    some, shares = nodes[::3], {node: place + 1 for place, node in enumerate(reversed(nodes))}
    weighted, start = {"weight": "weight"}, {"source": source}
    variants = {
        "pagerank": [
            {},
            {"tol": 1e-13, "max_iter": 1000, "weight": None},
            {"personalization": dict.fromkeys(some, 2), "nstart": shares, "dangling": shares, "alpha": 0.5},
            {"max_iter": 2},
        ],
        "hits": [{}, {"normalized": False, "nstart": shares}],
        "eigenvector_centrality": [{}, weighted | {"nstart": shares}],
        "katz_centrality": [{}, weighted | {"alpha": 0.02, "beta": shares, "normalized": False}, {"beta": {}}],
        "betweenness_centrality": [
            {},
            weighted | {"normalized": False},
            {"k": min(5, len(nodes)), "seed": 3},
            {"k": 1, "seed": 3, "normalized": False},
            {"endpoints": True},
            weighted | {"endpoints": True, "k": min(5, len(nodes)), "seed": 1, "normalized": False},
        ],
        "closeness_centrality": [{}, {"distance": "weight", "wf_improved": False}, {"u": source, "distance": "weight"}],
        "harmonic_centrality": [{}, {"distance": "weight", "sources": some}, {"nbunch": some}, {"sources": [source]}],
        "single_source_shortest_path_length": [start, start | {"cutoff": 1.5}, {"source": "nobody"}],
        "single_source_dijkstra_path_length": [start, start | {"cutoff": 0.3}, start | {"weight": None}],
        "single_source_bellman_ford_path_length": [start, {"source": "nobody"}],
        "all_pairs_shortest_path_length": [{}, {"cutoff": 2}],
        "all_pairs_dijkstra_path_length": [{}, {"cutoff": 3}],
        "floyd_warshall_numpy": [{}, {"nodelist": nodes[::-1]}, {"nodelist": some}],
        "bfs_layers": [{"sources": source}, {"sources": some}, {"sources": ["nobody"]}],
        "descendants": [start, {"source": "nobody"}],
        "ancestors": [start],
        "has_path": [start | {"target": node} for node in [*nodes[:3], "nobody"]],
        "minimum_spanning_edges": [{}, {"data": False}, {"keys": False, "weight": None}],
        "node_connected_component": [{"n": source}],
        "k_core": [{}, {"k": 2}],
        "triangles": [{}, {"nodes": source}, {"nodes": some}],
        "clustering": [{}, {"nodes": source}, {"nodes": some}],
        "average_clustering": [{}, {"count_zeros": False}],
        "forceatlas2_layout": [
            {"seed": 1, "max_iter": 3},
            weighted | {"seed": 1, "max_iter": 3, "linlog": True, "dim": 3, "node_mass": dict.fromkeys(some, 2.5)},
            {"seed": 2, "max_iter": 3, "distributed_action": True, "strong_gravity": True, "scaling_ratio": 3},
        ],
    }
    return {name: variants.get(name, [{}]) for name in FUNCTIONS if "communities" not in name}


def outcome(name, graph, options, where):
    try:
        result = public_function(name)(graph, **options, backend=where)
        return ["iterator", *result] if isinstance(result, Iterator) else result
    except NotImplementedError:
        raise
    except Exception as error:  # noqa: BLE001
        return type(error), str(error)


def assert_same(ours, theirs, digits=None, is_ordered=True):
    """In value, type and order. Without `digits`, to the last bit."""
    # A weight that is one of NumPy's floats makes such floats of the centralities that networkx sums from it.
    assert type(ours) is type(theirs) or (digits and (type(ours), type(theirs)) == (float, np.float64))
    if isinstance(theirs, nx.Graph):
        parts = [[graph.graph, list(graph.nodes.items()), list(graph.edges.items())] for graph in (ours, theirs)]
        assert_same(*parts)
    elif isinstance(theirs, dict):
        assert list(ours) == list(theirs) if is_ordered else ours.keys() == theirs.keys()
        assert_same([ours[key] for key in theirs], list(theirs.values()), digits, is_ordered)
    elif isinstance(theirs, list | tuple):
        for own, other in zip(ours, theirs, strict=True):
            assert_same(own, other, digits, is_ordered)
    elif isinstance(theirs, np.ndarray):
        assert ours.dtype == theirs.dtype
        np.testing.assert_allclose(ours, theirs, rtol=10**-digits, atol=10**-digits)
    elif isinstance(theirs, float) and digits:
        assert math.isclose(ours, theirs, rel_tol=10**-digits, abs_tol=1e-10) or np.isnan([ours, theirs]).all()
    else:
        assert ours == theirs


def compare(graph, variants=slice(None), skipped=()):
    """Returns the functions that answered."""
    answered = set()
    for name, listed in calls(graph).items():
        for options in [] if name in skipped else listed[variants]:
            try:
                ours = outcome(name, graph, options, "springfield")
            except NotImplementedError:
                continue
            theirs = outcome(name, graph, options, "networkx")
            try:
                # The order of Bellman-Ford's keys is its own, as is the choice between paths of length 2 and 2.0.
                if "bellman_ford" in name and len({type(it) for *_, it in graph.edges(data="weight")}) > 1:
                    assert ours == theirs
                else:
                    assert_same(ours, theirs, DIGITS.get(name), is_ordered="bellman_ford" not in name)
            except (AssertionError, ValueError) as error:
                raise AssertionError(f"{name}({options}):\n{ours}\n{theirs}") from error
            if not (isinstance(ours, tuple) and isinstance(ours[0], type)):
                answered.add(name)
    return answered


def offered():
    """An older networkx has other parameters for a few."""
    return {name for name in FUNCTIONS if backend._knows_parameters(name)}


def test_each_function_gives_what_networkx_gives():
    answered = compare(messy_graph(nx.Graph, "whole", loops=False), slice(1))
    answered |= compare(messy_graph(nx.DiGraph, "whole", seed=1), slice(1), skipped=answered)
    assert answered == offered() - {"leiden_communities", "louvain_communities"}


@pytest.mark.long
@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_so_it_does_with_any_options_and_weights(kind, weights):
    graph = messy_graph(kind, weights, loops=weights != "none", seed=list(WEIGHTS).index(weights))
    assert len(compare(graph)) >= 15


@pytest.mark.long
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_so_it_does_on_the_smallest_graphs_and_on_views(kind):
    whole = messy_graph(kind, "whole")
    for graph in kind(), nx.empty_graph(1, kind), nx.empty_graph(3, kind), nx.path_graph(2, kind):
        assert len(compare(graph)) >= 10
    assert len(compare(whole.subgraph(list(whole)[3:]))) >= 20


def test_a_view_of_a_multigraph_has_only_its_own_edges():
    whole = nx.MultiGraph([(0, 1, {"weight": 1}), (0, 1, {"weight": 5}), (1, 2), (0, 2)])
    view = whole.edge_subgraph([(0, 1, 1), (1, 2, 0)])
    assert nx.single_source_dijkstra_path_length(view, 0, backend="springfield") == {0: 0, 1: 5, 2: 6}


def test_all_pairs_search_from_each_node_of_a_large_graph(monkeypatch):
    monkeypatch.setattr(paths, "MOST_NODES_IN_MATRIX", 4)
    graph = messy_graph(nx.DiGraph, "decimal", nodes=7, edges=14)
    for name in "all_pairs_shortest_path_length", "all_pairs_dijkstra_path_length":
        assert_same(outcome(name, graph, {}, "springfield"), outcome(name, graph, {}, "networkx"))


def test_communities_are_as_good_as_those_of_networkx():
    graph = nx.les_miserables_graph()
    found = nx.community.louvain_communities(graph, seed=1, resolution=1.5, backend="springfield")
    theirs = nx.community.louvain_communities(graph, seed=1, resolution=1.5)
    assert nx.community.modularity(graph, found, resolution=1.5) >= nx.community.modularity(
        graph, theirs, resolution=1.5
    )
    if "leiden_communities" in offered():
        options = {"metric": "modularity", "seed": 1, "resolution": 1.5, "backend": "springfield"}
        assert nx.community.leiden_communities(graph, **options) == found


def test_it_declines_with_a_reason():
    graph = nx.Graph(
        [(0, 1, {"w": 0.1, "text": "far", "single": np.float32(1)}), (1, 2, {"w": 0.2}), (2, 0, {"w": 0.3})]
    )
    assert "function" in backend.can_run("pagerank", (graph,), {"weight": lambda *_: 1})
    assert "directed" in backend.can_run("clustering", (graph.to_directed(),), {})

    class Complement(nx.Graph):
        def __getitem__(self, node):
            return {other: {} for other in self if other not in self._adj[node]}

    assert "own notion" in backend.can_run("triangles", (Complement(graph),), {})
    for call, reason in [
        (lambda: backend.betweenness_centrality(graph, weight="w"), "rounding"),
        (lambda: backend.pagerank(graph, weight="text"), "no real numbers"),
        (lambda: backend.all_pairs_dijkstra_path_length(graph, weight="single"), "neither integers nor doubles"),
        (lambda: backend.core_number(graph.to_directed()), "reverse"),
    ]:
        with pytest.raises(NotImplementedError, match=reason):
            call()


def test_the_conversion_is_kept_until_the_graph_changes(engine):
    graph = nx.path_graph(2000)
    view = graph.subgraph(range(10))

    def count(of):
        before = engine.usage.uploaded_bytes
        return nx.number_connected_components(of, backend="springfield"), engine.usage.uploaded_bytes - before

    (first, uploaded), (second, again) = count(graph), count(graph)
    assert (first, second, count(view)[0]) == (1, 1, 1) and again < uploaded - 8000
    for twin in copy.deepcopy(graph), pickle.loads(pickle.dumps(graph)):
        assert count(twin)[0] == 1
    assert b"springfield_graph" not in pickle.dumps(graph)
    graph.remove_edge(4, 5)
    assert (count(graph)[0], count(view)[0]) == (2, 2)


def test_weights_are_read_again_unless_networkx_warns_of_its_cache():
    graph = nx.Graph([(0, 1, {"weight": 2}), (1, 2, {"weight": 3}), (0, 2, {"weight": 4})])
    assert nx.single_source_dijkstra_path_length(graph, 0, backend="springfield")[2] == 4
    graph[0][2]["weight"] = 1
    assert nx.minimum_spanning_tree(graph, backend="springfield").size("weight") == 3
    graph[0][2]["weight"] = 9
    with nx.config(cache_converted_graphs=False):
        assert nx.single_source_dijkstra_path_length(graph, 0, backend="springfield")[2] == 5


def test_only_work_that_repays_the_conversion_is_taken(monkeypatch):
    monkeypatch.setattr(costs, "is_software", lambda: False)
    small, large = nx.path_graph(20), nx.circulant_graph(5000, range(1, 9))
    assert "faster" in backend.should_run("betweenness_centrality", (small,), {})
    assert backend.should_run("betweenness_centrality", (large,), {}) is True
    assert backend.should_run("closeness_centrality", (large,), {}) is True
    for name, arguments in [("closeness_centrality", [7]), ("clustering", [7]), ("has_path", [0, 9])]:
        assert "faster" in backend.should_run(name, (large, *arguments), {})
    assert "faster" in backend.should_run("connected_components", (large,), {})
    lonely = nx.empty_graph(5000)
    assert "faster" in backend.should_run("all_pairs_dijkstra_path_length", (lonely,), {})
    for graph in nx.Graph(), small, nx.DiGraph(small):
        for name, listed in calls(graph).items():
            assert all("faster" in backend.should_run(name, (graph,), options) for options in listed)


def test_networkx_takes_over_where_the_engine_cannot(monkeypatch):
    monkeypatch.setattr(backend, "should_run", lambda *_: True)
    monkeypatch.setattr(sf._engine, "_default", sf.Engine(memory_limit=1000))
    graph = nx.path_graph(2000)
    with pytest.raises(NotImplementedError):
        nx.is_connected(graph, backend="springfield")
    with nx.config.backend_priority(algos=["springfield"]):
        assert nx.is_connected(graph)


def test_networkx_knows_the_functions_and_loads_nothing_for_it(python):
    assert get_info()["functions"].keys() == FUNCTIONS.keys() == costs.COSTS.keys() and len(FUNCTIONS) == 42
    for name in offered():
        theirs = inspect.signature(public_function(name)).parameters
        for parameter in FUNCTIONS[name].signature.parameters.values():
            assert (parameter.default, parameter.kind) == (theirs[parameter.name].default, theirs[parameter.name].kind)
    program = """
        import sys, networkx
        print("springfield" in networkx.pagerank.backends, *sorted(name for name in sys.modules if "springfield" in name))
    """
    assert python(program).stdout.split() == ["True", "springfield_graph", "springfield_graph._networkx_info"]
