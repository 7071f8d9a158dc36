"""Distances, and what a node reaches."""

from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np

from .._arrays import Array
from .arcs import Arcs
from .calls import NxGraph, decline_if, implements, in_networkx
from .searches import all_distances, distances_from, hops_by_node, hops_from, layers, lengths_by_node
from .weights import Weights

Lengths = dict[Any, Any]
MOST_NODES_IN_MATRIX = 4096
"""Past this, a search from each node is less work than Floyd-Warshall, and needs no n x n array."""


def dijkstra_lengths(arcs: Arcs, weight: Any) -> Weights | None:
    lengths = arcs.lengths(weight)
    decline_if(lengths and lengths.least < 0, "some weights are negative")
    return lengths


def _from_one(arcs: Arcs, lengths: Weights | None, source: Any, cutoff: float | None) -> Lengths:
    start = arcs.index(source)
    return lengths_by_node(arcs, lengths, distances_from(arcs, lengths, start), start, cutoff)


def _rows(arcs: Arcs, lengths: Weights | None) -> Iterator[tuple[int, Array]]:
    """The distances from each node. The device's first work is done at once, while the call can still be declined."""
    try:
        if arcs.count <= MOST_NODES_IN_MATRIX:
            return enumerate(all_distances(arcs, lengths))
        distances_from(arcs, lengths, 0)
    except nx.NetworkXUnbounded:
        # networkx raises this only when it comes to a source that reaches the cycle.
        pass
    return ((source, distances_from(arcs, lengths, source)) for source in range(arcs.count))


def _from_all(arcs: Arcs, lengths: Weights | None, cutoff: float | None) -> Iterator[tuple[Any, Lengths]]:
    rows = _rows(arcs, lengths)
    return ((arcs.nodes[source], lengths_by_node(arcs, lengths, row, source, cutoff)) for source, row in rows)


@implements(nodes=("source",))
def single_source_shortest_path_length(G: NxGraph, source: Any, cutoff: float | None = None) -> Lengths:
    arcs = Arcs.of(G)
    start = arcs.index(source)
    return hops_by_node(arcs, hops_from(arcs, [start]), start, cutoff)


@implements(nodes=("source",))
def single_source_dijkstra_path_length(
    G: NxGraph, source: Any, cutoff: float | None = None, weight: Any = "weight"
) -> Lengths:
    arcs = Arcs.of(G)
    return _from_one(arcs, dijkstra_lengths(arcs, weight), source, cutoff)


@implements(nodes=("source",))
def single_source_bellman_ford_path_length(G: NxGraph, source: Any, weight: Any = "weight") -> Lengths:
    arcs = Arcs.of(G)
    return _from_one(arcs, arcs.lengths(weight), source, None)


@implements()
def all_pairs_shortest_path_length(G: NxGraph, cutoff: float | None = None) -> Iterator[tuple[Any, Lengths]]:
    arcs = Arcs.of(G)
    rows = ((source, np.where(np.isfinite(row), row, -1)) for source, row in _rows(arcs, None))
    return ((arcs.nodes[source], hops_by_node(arcs, hops, source, cutoff)) for source, hops in rows)


@implements()
def all_pairs_dijkstra_path_length(
    G: NxGraph, cutoff: float | None = None, weight: Any = "weight"
) -> Iterator[tuple[Any, Lengths]]:
    arcs = Arcs.of(G)
    return _from_all(arcs, dijkstra_lengths(arcs, weight), cutoff)


@implements()
def all_pairs_bellman_ford_path_length(G: NxGraph, weight: Any = "weight") -> Iterator[tuple[Any, Lengths]]:
    arcs = Arcs.of(G)
    return _from_all(arcs, arcs.lengths(weight), None)


@implements()
def floyd_warshall_numpy(G: NxGraph, nodelist: Any = None, weight: Any = "weight") -> Array:
    if nodelist is not None and (len(nodelist) != len(G) or set(nodelist) != set(G)):
        return in_networkx("floyd_warshall_numpy", G, nodelist, weight)
    arcs = Arcs.of(G)
    distances = all_distances(arcs, arcs.weights(weight))
    return distances if nodelist is None else distances[np.ix_(*[arcs.indices(nodelist)] * 2)]


@implements()
def bfs_layers(G: NxGraph, sources: Any) -> Iterator[list[Any]]:
    # As in networkx, the first layer has the order of a set.
    listed = [sources] if sources in G else list(sources)
    if not listed or not all(source in G for source in listed):
        return in_networkx("bfs_layers", G, listed)
    arcs = Arcs.of(G)
    starts = arcs.indices(set(sources if isinstance(sources, set | frozenset | dict) and sources not in G else listed))
    found = layers(arcs, hops_from(arcs, starts.tolist()), starts.tolist())
    return (arcs.nodes[layer].tolist() for layer in found)


def _reached(G: NxGraph, source: Any, reverse: bool) -> set[Any]:
    arcs = Arcs.of(G)
    return set(arcs.nodes[hops_from(arcs, [arcs.index(source)], reverse) > 0].tolist())


@implements(nodes=("source",))
def descendants(G: NxGraph, source: Any) -> set[Any]:
    return _reached(G, source, reverse=False)


@implements(nodes=("source",))
def ancestors(G: NxGraph, source: Any) -> set[Any]:
    return _reached(G, source, reverse=True)


@implements(nodes=("source", "target"))
def has_path(G: NxGraph, source: Any, target: Any) -> bool:
    arcs = Arcs.of(G)
    return bool(hops_from(arcs, [arcs.index(source)])[arcs.index(target)] >= 0)
