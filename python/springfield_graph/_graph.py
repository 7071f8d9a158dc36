"""A graph that stays on the device."""

import weakref
from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral
from typing import IO, Any, Literal, Unpack

import numpy as np

from . import _filters, _native, _sources
from ._arrays import Array, read_only
from ._columns import column_of, values_of
from ._data import GraphData, in_order
from ._engine import Engine
from ._errors import ArgumentError, ArgumentTypeError, warn
from ._keywords import (
    FilterOptions,
    GraphOptions,
    Path,
    ReadOptions,
    engine_options,
    path_of,
    require_known,
    to_json,
)
from ._nodes import join
from ._progress import ProgressOption

GraphLike = Any
"""A `Graph`, or anything that makes one."""

FILTERS = frozenset(FilterOptions.__annotations__)


class Graph:
    """A graph that stays on the device from its first job until it is dropped. It is a copy, and never changes.

    Args:
        data: One of these, whose ids and attributes it keeps:
            the path of a graph file, or an open file;
            a networkx or igraph graph;
            an adjacency matrix, sparse or dense, which is undirected if it is symmetric;
            an array or a list of edges, as (source, target) or (source, target, weight);
            a pandas, polars or Arrow table of edges, or a dict of columns;
            the result of `neighbors`.
        directed: The direction, in place of the data's. Edges that state none are directed. False makes an edge and
            its reverse one edge.
        weight: The column or attribute of the weights, an array of them, or None for none. By default, the data's own.
        weights_are: What more weight means: closer for "strengths", farther for "lengths". By default they are lengths
            if their name says so.
        nodes: A table of nodes, a list of their ids, or their number. It adds the nodes that have no edge, and sets
            their order. The rows of a matrix get the ids in turn.
        merge_edges: Makes repeated edges one: their strengths add, and the shortest length counts.
        **options: For a file or a table, the options of `read`. For any graph, those of `Graph.filter`.
    """

    def __init__(
        self,
        data: GraphLike,
        *,
        directed: bool | None = None,
        weight: Any = True,
        weights_are: Literal["strengths", "lengths"] | None = None,
        nodes: Any = None,
        merge_edges: bool = False,
        **options: Unpack[GraphOptions],
    ) -> None:
        require_known(options, engine_options("read") | FILTERS)
        if not isinstance(directed, bool | np.bool_ | None):
            raise ArgumentTypeError("directed", f"it takes True, False or None, not {directed!r}")
        given = {name: value for name, value in options.items() if value is not None}
        filters = {name: given.pop(name) for name in FILTERS & given.keys()}
        own = getattr(data, "_as_graph", lambda: None)()
        if "project" in filters and own is None:
            given["two_mode"] = True
        directed, weight = None if directed is None else bool(directed), False if weight is None else weight
        weight = str(weight) if isinstance(weight, Integral) and not isinstance(weight, bool) else weight
        reading = _sources.Reading(directed, weight, weights_are, nodes, bool(merge_edges), given)
        loaded = _sources.load(data, reading) if own is None else _again(own._data, reading)
        self._data: GraphData = _filters.apply(loaded, _native.Residency(), filters, None, None) if filters else loaded
        self._residency = _native.Residency()
        warn(self._data.notes[len(own.notes) if own is not None else 0 :])

    @classmethod
    def _of(cls, data: GraphData, residency: _native.Residency | None = None) -> "Graph":
        graph = cls.__new__(cls)
        graph._data, graph._residency = data, residency or _native.Residency()
        return graph

    def _as_graph(self) -> "Graph":
        return self

    @property
    def node_count(self) -> int:
        """The number of nodes."""
        return self._data.ids.count

    @property
    def edge_count(self) -> int:
        """The number of edges. An undirected edge counts once."""
        return self._data.native.edge_count()

    @property
    def directed(self) -> bool:
        """Whether an edge leads only from its source to its target."""
        return self._data.native.is_directed()

    @property
    def ids(self) -> Array:
        """The nodes' ids, in the order of every array about them."""
        return self._data.ids.array

    @property
    def edges(self) -> Array:
        """A row for each edge, with the indices of its source and its target. `ids[edges]` has their ids."""
        return read_only(self._data.ends())

    @property
    def weights(self) -> Array | None:
        """The weight of each edge, if they have any."""
        weights = self._data.native.weights()
        return None if weights is None else read_only(weights)

    @property
    def weights_are(self) -> str | None:
        """Whether the weights are "strengths" or "lengths", if there are any."""
        return self._data.native.weights_are()

    @property
    def columns(self) -> dict[str, Array]:
        """A copy of the nodes' attributes."""
        return {name: values_of(column) for name, column in self._data.native.columns()}

    @property
    def edge_columns(self) -> dict[str, Array]:
        """A copy of the edges' attributes, but for the weights."""
        return {name: values_of(column) for name, column in self._data.native.edge_columns()}

    @property
    def notes(self) -> tuple[str, ...]:
        """Whatever was skipped, filled in or decided on weak evidence when it was read."""
        return self._data.notes

    def index(self, node: Any) -> int:
        """The place of the node with this id. Raises `KeyError` if there is none."""
        if (index := self._data.ids.index(node)) is None:
            raise KeyError(node)
        return index

    def with_columns(self, /, **columns: Any) -> "Graph":
        """The same graph with more attributes, which shares this one's place on the device.

        Each is a result, a dict or a pandas series by id, or a value for each node in order. A result about edges
        becomes an attribute of the edges.
        """
        data = self._data
        for name, values in columns.items():
            if getattr(values, "_is_of_edges", False):
                data = data.with_columns({}, {name: column_of(name, in_order(name, values, data.edge_ids(), None))})
            else:
                data = data.with_columns({name: column_of(name, in_order(name, values, data.ids, None))})
        return Graph._of(data, self._residency)

    def filter(
        self, *, engine: Engine | None = None, progress: ProgressOption = None, **filters: Unpack[FilterOptions]
    ) -> "Graph":
        """A part of the graph, with its ids and attributes. The filters apply in this order.

        Args:
            where: Tests of columns or measures: "party=red,blue", "party!=red", "year>=2020", "email!=" for any value.
            project: Keeps one side of a two-mode graph, and joins its nodes by the neighbours that they share.
            max_members: Leaves out of the projection whatever more than so many share.
            min_weight, max_weight: Keep the edges whose weight is in this range.
            around: Keeps the neighbourhood of this node. The column `around` has the hops from it.
            hops, direction: How far that reaches, by default 1, and which way: "out", "in" or "both".
            min_degree, max_degree: Keep the nodes whose degree is in this range.
            top, top_by: Keep so many nodes, or edges, with the greatest values of a column or a measure, or degrees.
            largest_component: Keeps the connected component with the most nodes.
        """
        require_known(filters, FILTERS)
        part = _filters.apply(self._data, self._residency, filters, engine, progress)
        warn(part.notes[len(self.notes) :])
        return self if part is self._data else Graph._of(part)

    def save(self, path: Path, *, format: str | None = None, formula_guard: bool = True) -> None:
        """Writes the graph in the format that the extension names. A table gets the edges.

        Args:
            path: The file, which appears whole or not at all. `.gz` or `.zst` at its end compresses it.
            format: The format, in place of the extension's.
            formula_guard: Puts ' before a CSV cell that a spreadsheet would run as a formula. Reading undoes it.
        """
        warn(self._data.native.write(path_of(path), None, to_json({"format": format, "formula_guard": formula_guard})))

    def __len__(self) -> int:
        return self.node_count

    def __iter__(self) -> Iterator[Any]:
        return iter(self.ids.tolist())

    def __contains__(self, node: object) -> bool:
        return self._data.ids.index(node) is not None

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph._of, (self._data,)

    def __repr__(self) -> str:
        direction = "directed" if self.directed else "undirected"
        weights = f"weighted by {self.weights_are}" if self.weights_are else "unweighted"
        return (
            f"<springfield_graph.Graph: {self.node_count:,} nodes, {self.edge_count:,} edges, {direction}, {weights}>"
        )


def _again(data: GraphData, reading: _sources.Reading) -> GraphData:
    """A graph of ours under other keywords."""
    reading.refuse_table_options("a graph already")
    if reading.directed and not data.native.is_directed():
        raise ArgumentError("directed", "this graph has no direction; make it again from its data")
    if isinstance(reading.weight, str) and reading.weight != data.weight_name:
        column = dict(data.native.edge_columns()).get(reading.weight)
        if column is None:
            raise ArgumentError("weight", f"the edges have no column {reading.weight!r}")
        name, reading = reading.weight, replace(reading, weight=values_of(column))
        data = replace(data, native=data.native.with_weights_of(name), weight_name=name)
    elif reading.weight is False:
        data = replace(data, native=data.native.without_weights(), weight_name=None)
    return _sources.finish(join(data, reading.nodes), reading)


def as_graph(data: GraphLike) -> Graph:
    return data._as_graph() if hasattr(data, "_as_graph") else Graph(data)


class GraphRef:
    """The graph that a result is of. Unlike a `Graph`, it keeps nothing on the device."""

    def __init__(self, graph: Graph) -> None:
        self.data, self._graph = graph._data, weakref.ref(graph)

    def get(self) -> Graph:
        graph = self._graph()
        return Graph._of(self.data) if graph is None else graph


def read(path: Path | IO[Any], **options: Unpack[ReadOptions]) -> Graph:
    """Reads a graph file in any known format, compressed or not. Its content decides the format.

    Args:
        path: The file, by its path or open.
        format: The format, where the content cannot show it, such as "adjacency-list".
        source_column, target_column: The columns of the edges' ends, by name or by position from 1.
        two_mode: Sources and targets are two kinds of node. Their ids are kept apart, and `mode` names each one's kind.
        nodes_are: The mode that `nodes` is about, where its ids cannot tell.
        encoding: The text encoding, such as "windows-1252".
        header: Whether the first row of a table names its columns.
        delimiter: The character between cells. A space stands for any run of spaces and tabs.
        decimal_comma: Reads 1,234 as a fraction.
        sheet, nodes_sheet: The sheets of a workbook that have the edges and the nodes, by name or by position from 1.
        **options: Also those of `Graph`, where `nodes` may be a path too, and those of `Graph.filter`.
    """
    return Graph(path if hasattr(path, "read") else path_of(path), **options)
