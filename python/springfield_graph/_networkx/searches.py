"""Searches from one node.

The device finds the distances. The order in which networkx lists the nodes, and the rounding of its sums, depend only on
the arcs that lie on shortest paths, so the host goes over those again.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Any

import networkx as nx
import numpy as np

from .._arrays import Array
from .._graph import Graph
from .arcs import Arcs, numbered_graph
from .calls import run
from .weights import Weights

_ROUNDING = 1e-11
"""More than a sum along a path can be off by, relative to the longest."""


def hops_from(arcs: Arcs, sources: list[int], reverse: bool = False) -> Array:
    """The hops from the nearest of `sources`, or -1."""
    if len(sources) == 1:
        return run("bfs", arcs.on_device(reverse=reverse), source=sources[0]).columns["bfs"]
    # A search has one source, so a further node leads to them all.
    ends = np.column_stack([arcs.sources, arcs.targets])
    starts = np.column_stack([np.full(len(sources), arcs.count), sources]).astype(ends.dtype)
    graph = numbered_graph(arcs.count + 1, np.concatenate([ends, starts]), is_directed=True)
    return np.maximum(run("bfs", graph, source=arcs.count).columns["bfs"][:-1] - 1, -1)


def distances_from(arcs: Arcs, lengths: Weights | None, source: int, reverse: bool = False) -> Array:
    """Infinite where there is no path."""
    if lengths is None or lengths.are_ones:
        hops = hops_from(arcs, [source], reverse)
        return np.where(hops < 0, np.inf, hops)
    return _distances("sssp", arcs.on_device(lengths, reverse=reverse), source=source)


def all_distances(arcs: Arcs, lengths: Weights | None) -> Array:
    return _distances("all_pairs", arcs.on_device(lengths))


def _distances(job: str, graph: Graph, **options: Any) -> Array:
    try:
        distances = np.asarray(run(job, graph, **options), np.float64)
    except NotImplementedError as error:
        if "negative cycle" not in str(error):
            raise
        raise nx.NetworkXUnbounded("Negative cycle detected.") from None
    return np.where(np.isfinite(distances), distances, np.inf)


def _row_starts(arcs: Arcs, chosen: Array) -> Array:
    return np.concatenate([[0], np.cumsum(np.bincount(arcs.sources[chosen], minlength=arcs.count))])


def layers(arcs: Arcs, hops: Array, sources: list[int]) -> Iterator[Array]:
    """The nodes at each number of hops, in the order in which a queue reaches them."""
    hops = hops.astype(np.int32)
    onward = np.flatnonzero(hops[arcs.targets] == hops[arcs.sources] + 1)
    starts, targets = _row_starts(arcs, onward), arcs.targets[onward]
    layer, first_arrivals = np.array(sources), np.full(arcs.count, len(targets))
    while len(layer):
        yield layer
        counts = starts[layer + 1] - starts[layer]
        ends = np.cumsum(counts)
        arrivals = np.arange(ends[-1])
        reached = targets[arrivals + np.repeat(starts[layer + 1] - ends, counts)]
        np.minimum.at(first_arrivals, reached, arrivals)
        layer = reached[first_arrivals[reached] == arrivals]


def hops_by_node(arcs: Arcs, hops: Array, source: int, cutoff: float | None) -> dict[Any, int]:
    found = []
    for level, layer in enumerate(layers(arcs, hops, [source])):
        found.append(layer)
        if cutoff is not None and not cutoff > level:
            break
    order = np.concatenate(found)
    return arcs.by_node(hops[order].astype(np.int64), order)


def lengths_by_node(
    arcs: Arcs, lengths: Weights | None, distances: Array, source: int, cutoff: float | None
) -> dict[Any, Any]:
    """Dijkstra's search over the arcs that may lie on a shortest path. It adds the graph's own numbers."""
    is_reached = np.isfinite(distances)
    slack = 0 if lengths is None or lengths.are_whole else _ROUNDING * np.abs(distances[is_reached]).max()
    known = np.where(is_reached, distances, np.nan)
    through = known[arcs.sources] + (1 if lengths is None else lengths.numbers)
    onward = np.flatnonzero(through <= (known + slack)[arcs.targets])
    starts, targets = _row_starts(arcs, onward).tolist(), arcs.targets[onward].tolist()
    steps = [1] * len(onward) if lengths is None else lengths.listed(onward)

    settled: dict[int, Any] = {}
    queue, arrivals, limit = [(0, 0, source)], 0, np.inf if cutoff is None else cutoff
    while queue:
        distance, _, node = heappop(queue)
        if node in settled:
            continue
        settled[node] = distance
        for arc in range(starts[node], starts[node + 1]):
            if targets[arc] not in settled and not (farther := distance + steps[arc]) > limit:
                arrivals += 1
                heappush(queue, (farther, arrivals, targets[arc]))
    return arcs.by_node(list(settled.values()), np.fromiter(settled, np.int64, len(settled)))
