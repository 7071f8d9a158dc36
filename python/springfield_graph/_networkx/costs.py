"""Estimates whether a call is faster here than in networkx, with the conversion and the device's start.

All times are in nanoseconds, as measured on one slow core for graphs with 4 and 16 arcs a node. An estimate takes far less
than the call would in networkx, which makes many such calls itself.
"""

from collections.abc import Iterator, Sized
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

from .. import _engine
from .._errors import Error
from .arcs import Arcs
from .calls import Call, NxGraph
from .paths import MOST_NODES_IN_MATRIX

_START, _JOB = 500e6, 4e6
_CONVERSION, _WEIGHTS = (200, 160), (0, 300)
_SOFTWARE_MATRIX = 10
"""For each of the n^3 steps of Floyd-Warshall. NumPy takes about 1."""
_FAR = 2000
"""A search that reaches so many nodes is taken to reach most."""


@dataclass(frozen=True)
class Cost:
    """That of one pass over the graph. A pair is for a node and for an arc."""

    networkx: tuple[float, float]
    host: tuple[float, float]
    software: float
    """What a software driver takes for an arc. A GPU's time is lost beside the others."""
    jobs: int = 1
    passes: Literal["one", "one search", "sources", "rows", "floyd-warshall", "layout"] = "one"


_BFS = Cost((1300, 130), (250, 10), 100, passes="one search")
_DIJKSTRA = Cost((3400, 780), (2300, 10), 300, passes="one search")
_BELLMAN_FORD = replace(_DIJKSTRA, networkx=(8000, 1600))
_COMPONENTS = Cost((1200, 110), (150, 0), 200)
_STRONG = Cost((1500, 250), (100, 0), 200)
_DEGREE = Cost((400, 0), (150, 0), 200)
_CORE = Cost((1500, 1000), (200, 10), 1500)
_CLUSTERING = Cost((2000, 3000), (300, 10), 1400)
_COMMUNITIES = Cost((30_000, 8000), (300, 10), 1500, jobs=10)
_CLOSENESS = Cost((500, 20), (0, 0), 3, passes="sources")
_WEIGHTED = {
    "betweenness_centrality": Cost((4000, 800), (0, 0), 700, passes="sources"),
    "closeness_centrality": Cost((1000, 260), (0, 0), 170, passes="sources"),
    "harmonic_centrality": Cost((1000, 260), (0, 0), 170, passes="sources"),
}

COSTS: dict[str, Cost | None] = {
    "pagerank": Cost((1500, 800), (600, 0), 1000, jobs=7),
    "hits": Cost((1500, 1000), (3000, 20), 9000, jobs=60),
    "eigenvector_centrality": Cost((20_000, 5000), (1000, 0), 3000, jobs=20),
    "katz_centrality": Cost((20_000, 8000), (600, 0), 1500, jobs=10),
    "betweenness_centrality": Cost((2000, 400), (0, 0), 100, passes="sources"),
    "closeness_centrality": _CLOSENESS,
    "harmonic_centrality": _CLOSENESS,
    "degree_centrality": _DEGREE,
    "in_degree_centrality": _DEGREE,
    "out_degree_centrality": _DEGREE,
    "single_source_shortest_path_length": _BFS,
    "single_source_dijkstra_path_length": _DIJKSTRA,
    "single_source_bellman_ford_path_length": _BELLMAN_FORD,
    "all_pairs_shortest_path_length": Cost((500, 20), (300, 20), 100, passes="rows"),
    "all_pairs_dijkstra_path_length": Cost((900, 260), (1150, 20), 300, passes="rows"),
    "all_pairs_bellman_ford_path_length": Cost((2200, 430), (1150, 30), 300, passes="rows"),
    "floyd_warshall_numpy": Cost((1.2, 0), (60, 0), 0, passes="floyd-warshall"),
    "bfs_layers": _BFS,
    "descendants": _BFS,
    "ancestors": _BFS,
    # networkx searches from both ends, and mostly sees little of the graph.
    "has_path": None,
    "minimum_spanning_tree": Cost((8500, 1300), (5500, 0), 1600),
    "minimum_spanning_edges": Cost((3500, 1300), (1000, 0), 1600),
    "connected_components": _COMPONENTS,
    "number_connected_components": _COMPONENTS,
    "is_connected": replace(_COMPONENTS, passes="one search"),
    "node_connected_component": replace(_COMPONENTS, passes="one search"),
    "weakly_connected_components": _COMPONENTS,
    "number_weakly_connected_components": _COMPONENTS,
    "is_weakly_connected": replace(_COMPONENTS, passes="one search"),
    "strongly_connected_components": replace(_STRONG, host=(1100, 100)),
    "number_strongly_connected_components": _STRONG,
    "is_strongly_connected": replace(_STRONG, passes="one search"),
    "leiden_communities": _COMMUNITIES,
    "louvain_communities": _COMMUNITIES,
    "core_number": _CORE,
    "k_core": _CORE,
    "triangles": Cost((100, 1100), (100, 10), 1400),
    "clustering": _CLUSTERING,
    "average_clustering": _CLUSTERING,
    "transitivity": _CLUSTERING,
    "forceatlas2_layout": Cost((58, 0), (0, 0), 0, jobs=5, passes="layout"),
}


def reason_to_leave(name: str, call: Call) -> str | None:
    graph, cost = call.G, COSTS[name]
    if cost is None or any(vars(call).get(part) is not None for part in ("cutoff", "nodes", "nbunch", "u")):
        return "networkx is faster for a part of the graph"
    if isinstance(vars(call).get("sources"), Iterator):
        return "networkx would find the iterator used up, if the call were declined later"
    weight = vars(call).get("weight", vars(call).get("distance", "weight" if name == "hits" else None))
    cost = cost if weight is None else _WEIGHTED.get(name, cost)
    cached, nodes = Arcs.cached(graph), len(graph)
    if cached is None and cost.passes in ("one", "one search") and cost.networkx[1] < 2 * _CONVERSION[1]:
        return "networkx is faster than the conversion"
    if cost.passes == "one search" and (nodes < _FAR or _reach(name, graph, _start_of(call)) < _FAR):
        return "networkx is faster for a search that reaches few nodes"

    arcs = sum(map(len, graph._adj.values())) if cached is None else len(cached.targets)

    def total(pair: tuple[float, float]) -> float:
        return pair[0] * nodes + pair[1] * arcs

    theirs, ours, software = _work(name, call, cost, total(cost.networkx), total(cost.host), cost.software * arcs)
    ours += cost.jobs * _JOB + (_START if _engine._default is None else 0) + (0 if cached else total(_CONVERSION))
    ours += 0 if weight is None or (cached and cached.has_weights(weight)) else total(_WEIGHTS)
    if ours >= theirs:
        return "networkx is faster for a graph of this size"
    try:
        return "networkx is faster than a software driver" if is_software() and ours + software >= theirs else None
    except Error as error:
        return str(error)


def is_software() -> bool:
    return _engine.default_engine().adapter.kind == "cpu"


def _work(name: str, call: Call, cost: Cost, theirs: float, host: float, software: float) -> tuple[float, float, float]:
    """The three times of the whole call, from those of one pass."""
    nodes = len(call.G)
    if cost.passes == "layout":
        steps = nodes * call.max_iter
        return theirs * steps, 1000 * nodes, 10 * min(nodes, 1000) * steps
    if cost.passes == "floyd-warshall":
        return theirs * nodes**2, host * nodes, _SOFTWARE_MATRIX * nodes**3
    if cost.passes in ("one", "one search") or nodes == 0:
        return theirs, host, software

    # Here each search costs as much as the whole graph, and in networkx only as much as it reaches.
    bound = min(_FAR, nodes // 4 + 1)
    reached = [_reach(name, call.G, start, bound) for start in islice(call.G, 0, None, nodes // 4 + 1)]
    share = sum(1 if count >= bound else count / nodes for count in reached) / len(reached)
    theirs *= max(share, 0.05) if name == "betweenness_centrality" else share
    if cost.passes == "sources":
        given = vars(call).get("sources")
        searches = len(given) if isinstance(given, Sized) else vars(call).get("k") or nodes
        return theirs * searches, 0.01 * nodes * searches + 300 * nodes, software * searches
    if nodes <= MOST_NODES_IN_MATRIX:
        return theirs * nodes, host * nodes, _SOFTWARE_MATRIX * nodes**3
    return theirs * nodes, (host + _JOB) * nodes, software * nodes


def _start_of(call: Call) -> Any:
    named = [vars(call)[name] for name in ("source", "sources", "n") if name in vars(call)]
    start = named[0] if named else next(iter(call.G))
    return start[0] if start not in call.G and isinstance(start, list | tuple) and start else start


def _reach(name: str, graph: NxGraph, start: Any, bound: int = _FAR) -> int:
    """How many nodes a search from `start` finds, or at least `bound` of them."""
    if start not in graph:
        return 0
    rows = graph._pred if name == "ancestors" and graph.is_directed() else graph._adj
    seen, queue = {start}, [start]
    for node in queue:
        if len(queue) >= bound:
            break
        found = [neighbor for neighbor in islice(rows[node], 2 * bound) if neighbor not in seen]
        seen.update(found)
        queue += found
    return len(queue)
