"""Cores, triangles and spanning trees."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from .._arrays import Array
from .arcs import Arcs
from .calls import NxGraph, Rule, decline_if, implements, in_networkx, run

_UNDIRECTED: dict[str, Rule] = {"networkx counts directed triangles in its own way": lambda call: call.G.is_directed()}
_UNWEIGHTED: dict[str, Rule] = {"the engine does not weigh triangles": lambda call: call.weight is not None}
_KRUSKAL: dict[str, Rule] = {
    "ties and the order of the edges are those of kruskal": lambda call: call.algorithm != "kruskal"
}


@implements()
def core_number(G: NxGraph) -> dict[Any, int]:
    arcs = Arcs.of(G)
    if arcs.has_loops:
        return in_networkx("core_number", G)
    if arcs.is_directed:
        ends = np.sort(np.column_stack([arcs.sources, arcs.targets])).view(np.int64).ravel()
        ends.sort()
        decline_if((ends[1:] == ends[:-1]).any(), "networkx counts an edge and its reverse as two neighbours")
    return arcs.by_node(np.asarray(run("core", arcs.on_device())))


@implements({"the core numbers are given": lambda call: call.core_number is not None})
def k_core(G: NxGraph, k: int | None = None, core_number: dict[Any, int] | None = None) -> NxGraph:
    return in_networkx("k_core", G, k, _core_number(G))


_core_number = core_number


def _triangles_and_pairs(arcs: Arcs) -> tuple[Array, Array]:
    """Those at each node, and its pairs of neighbours. As integers, they divide to the bits that networkx gives."""
    degrees = np.bincount(arcs.sources[arcs.sources != arcs.targets], minlength=arcs.count)
    return np.asarray(run("triangles", arcs.on_device())), degrees * (degrees - 1) // 2


def _of_nodes(G: NxGraph, values: dict[Any, Any], nodes: Any) -> Any:
    if nodes is None:
        return values
    return values[nodes] if nodes in G else {node: values[node] for node in G.nbunch_iter(nodes)}


@implements()
def triangles(G: NxGraph, nodes: Any = None) -> Any:
    if G.is_multigraph() and nodes is not None:
        return in_networkx("triangles", G, nodes)
    arcs = Arcs.of(G)
    return _of_nodes(G, arcs.by_node(np.asarray(run("triangles", arcs.on_device()))), nodes)


@implements(_UNDIRECTED | _UNWEIGHTED)
def clustering(G: NxGraph, nodes: Any = None, weight: Any = None) -> Any:
    if G.is_multigraph():
        return in_networkx("clustering", G, nodes)
    arcs = Arcs.of(G)
    closed, pairs = _triangles_and_pairs(arcs)
    # networkx gives the integer 0.
    return _of_nodes(G, arcs.by_node([share or 0 for share in (closed / np.maximum(pairs, 1)).tolist()]), nodes)


@implements(_UNDIRECTED | _UNWEIGHTED)
def average_clustering(G: NxGraph, nodes: Any = None, weight: Any = None, count_zeros: bool = True) -> float:
    shares = [share for share in clustering(G, nodes).values() if share or count_zeros]
    return sum(shares) / len(shares)


@implements(_UNDIRECTED)
def transitivity(G: NxGraph) -> float:
    if G.is_multigraph():
        return in_networkx("transitivity", G)
    closed, pairs = (int(counts.sum()) for counts in _triangles_and_pairs(Arcs.of(G)))
    return closed / pairs if closed else 0


@implements(_KRUSKAL)
def minimum_spanning_edges(
    G: NxGraph,
    algorithm: str = "kruskal",
    weight: Any = "weight",
    keys: bool = True,
    data: bool = True,
    ignore_nan: bool = False,
) -> Iterator[tuple[Any, ...]]:
    arcs = Arcs.of(G)
    lengths = arcs.lengths(weight)
    forest = arcs.edges[np.asarray(run("spanning_forest", arcs.on_device(lengths))) != 0]
    if lengths:
        forest = forest[np.argsort(lengths.numbers[forest], kind="stable")]
    pairs = zip(*(arcs.nodes[ends[forest]].tolist() for ends in (arcs.sources, arcs.targets)), strict=True)
    adjacency = G._adj
    if not G.is_multigraph():
        return ((u, v, adjacency[u][v]) if data else (u, v) for u, v in pairs)

    # Parallel arcs follow each other, in the order of their keys.
    is_first = np.concatenate([[True], (np.diff(arcs.sources) != 0) | (np.diff(arcs.targets) != 0)])
    places = forest - np.flatnonzero(is_first)[np.cumsum(is_first)[forest] - 1]

    def edge(u: Any, v: Any, place: int) -> tuple[Any, ...]:
        key, attributes = next(islice(adjacency[u][v].items(), place, None))
        return u, v, *([key] if keys else []), *([attributes] if data else [])

    return (edge(u, v, place) for (u, v), place in zip(pairs, places.tolist(), strict=True))


@implements(_KRUSKAL)
def minimum_spanning_tree(
    G: NxGraph, weight: Any = "weight", algorithm: str = "kruskal", ignore_nan: bool = False
) -> NxGraph:
    if G.is_directed():
        return in_networkx("minimum_spanning_tree", G)
    edges, tree = minimum_spanning_edges(G, algorithm, weight), type(G)()
    tree.graph.update(G.graph)
    tree.add_nodes_from(G.nodes.items())
    tree.add_edges_from(edges)
    return tree
