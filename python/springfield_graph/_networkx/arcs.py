"""A networkx graph as arrays, and on the device. Each part is made when first needed, and kept in the graph's cache."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from operator import methodcaller
from typing import Any, Literal

import networkx as nx
import numpy as np

from .. import _native
from .._arrays import Array
from .._data import GraphData, with_weights_as
from .._graph import Graph
from .._ids import Ids
from .calls import NxGraph
from .weights import Weights

Meaning = Literal["strengths", "lengths"]
_CACHE_KEY = "springfield"


class Arcs:
    """The arcs in the order of the graph's adjacency, on which the order of networkx's results depends."""

    def __init__(self, graph: NxGraph) -> None:
        nodes = list(graph)
        self.count, self.is_directed, self._is_multigraph = len(nodes), graph.is_directed(), graph.is_multigraph()
        self.nodes: Array = np.fromiter(nodes, object, self.count)
        # The public views would wrap every row in another object.
        self._rows = list(map(graph._adj.__getitem__, nodes))
        if set(map(type, self._rows)) != {dict}:
            # A view would filter its rows at each pass, and that of a multigraph counts hidden neighbours in `len`.
            self._rows = [{neighbor: row[neighbor] for neighbor in row} for row in self._rows]
        self._are_numbered = set(map(type, nodes)) == {int} and nodes == list(range(self.count))

        degrees = np.fromiter(map(len, self._rows), np.int64, self.count)
        neighbors: Iterator[Any] = chain.from_iterable(self._rows)
        if not self._are_numbered:
            neighbors = map(self._places.__getitem__, neighbors)
        self.targets: Array = np.fromiter(neighbors, np.int32, degrees.sum())
        self.sources: Array = np.repeat(np.arange(self.count, dtype=np.int32), degrees)
        if self._is_multigraph:
            repeats = np.fromiter(map(len, _values_in(self._rows)), np.int64, len(self.targets))
            self.sources, self.targets = np.repeat(self.sources, repeats), np.repeat(self.targets, repeats)

        self._weights: dict[Hashable, Weights] = {}
        self._on_device: dict[tuple[Weights | None, Meaning | None, bool], Graph] = {}

    @classmethod
    def of(cls, graph: NxGraph) -> "Arcs":
        if (arcs := cls.cached(graph)) is None:
            arcs = cls(graph)
            if (cache := _cache_of(graph)) is not None:
                cache[_CACHE_KEY] = arcs
        return arcs

    @staticmethod
    def cached(graph: NxGraph) -> "Arcs | None":
        return (_cache_of(graph) or {}).get(_CACHE_KEY)

    def __reduce__(self) -> tuple[Any, ...]:
        """A graph is pickled and copied with its cache. This becomes None there, which loads without this package."""
        return type(None), ()

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return dict(zip(self.nodes.tolist(), range(self.count), strict=True))

    def index(self, node: Any) -> int:
        return int(node) if self._are_numbered else self._places[node]

    def indices(self, nodes: Iterable[Any]) -> Array:
        return np.fromiter(map(self.index, nodes), np.int64)

    def by_node(self, values: Array | list[Any], order: Array | slice = slice(None)) -> dict[Any, Any]:
        """`values`, which are those of the nodes in `order`, as a dict."""
        listed = values if isinstance(values, list) else values.tolist()
        return dict(zip(self.nodes[order].tolist(), listed, strict=True))

    @cached_property
    def edges(self) -> Array:
        """The arc of each edge, in the order of `G.edges`."""
        return np.arange(len(self.targets)) if self.is_directed else np.flatnonzero(self.sources <= self.targets)

    @property
    def has_loops(self) -> bool:
        return bool((self.sources == self.targets).any())

    def weights(self, name: Hashable) -> Weights | None:
        """The attribute of this name, which is 1 where it is missing."""
        if name is None:
            return None
        if name not in self._weights:
            attributes = _values_in(self._rows)
            attributes = _values_in(attributes) if self._is_multigraph else attributes
            self._weights[name] = Weights([row.get(name, 1) for row in attributes])
        return self._weights[name]

    def lengths(self, name: Hashable) -> Weights | None:
        weights = self.weights(name)
        return weights and weights.as_lengths()

    def has_weights(self, name: Hashable) -> bool:
        return name in self._weights

    def forget_weights(self) -> None:
        self._weights = {}
        self._on_device = {key: graph for key, graph in self._on_device.items() if key[0] is None}

    def on_device(self, weights: Weights | None = None, meaning: Meaning = "lengths", reverse: bool = False) -> Graph:
        weights, reverse = None if weights is None or weights.are_ones else weights, reverse and self.is_directed
        key = weights, None if weights is None else meaning, reverse
        if key not in self._on_device:
            ends = [self.targets, self.sources] if reverse else [self.sources, self.targets]
            values = None if weights is None else weights.numbers[self.edges]
            edges = np.column_stack([end[self.edges] for end in ends])
            self._on_device[key] = numbered_graph(self.count, edges, self.is_directed, values, meaning)
        return self._on_device[key]


def numbered_graph(
    count: int, edges: Array, is_directed: bool, weights: Array | None = None, meaning: Meaning = "lengths"
) -> Graph:
    """Exactly these edges, where `Graph(directed=False)` would look for pairs to make one."""
    native = _native.Graph.of_edges(count, edges, is_directed)
    if weights is not None:
        native = with_weights_as(native.with_weights(weights), meaning)
    return Graph._of(GraphData(native, Ids(count)))


def _values_in(mappings: Iterable[Any]) -> Iterator[Any]:
    return chain.from_iterable(map(methodcaller("values"), mappings))


def _cache_of(graph: NxGraph) -> dict[str, Any] | None:
    """networkx clears it at each change of the graph, but not that of a view when the graph behind it changes."""
    is_kept = nx.config.cache_converted_graphs and not hasattr(graph, "_graph")
    return getattr(graph, "__networkx_cache__", None) if is_kept else None
