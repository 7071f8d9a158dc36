"""A graph on the host, with what Python knows about it beyond the engine."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, is_a, numbers, objects
from ._columns import column_of, values_of
from ._errors import ArgumentError
from ._ids import EdgeIds, Ids, named


@dataclass(frozen=True, eq=False)
class GraphData:
    native: _native.Graph
    ids: Ids
    notes: tuple[str, ...] = ()
    weight_name: str | None = None
    """What the input calls the weights."""
    edge_keys: Sequence[Hashable] | None = None
    """Those of a networkx multigraph."""

    def ends(self) -> Array:
        return self.native.ends().reshape(-1, 2)

    def edge_ids(self) -> EdgeIds:
        return EdgeIds(self.ids, self.ends(), self.native.is_directed(), self.edge_keys)

    def text_of(self, node: object) -> str:
        """What the engine calls a node. One that is no id is left to the engine, which knows labels too."""
        index = self.ids.index(node)
        return str(node) if index is None else self.native.id(index) or ""

    def with_native(self, native: _native.Graph) -> "GraphData":
        """The same nodes, with other columns, weights or edges."""
        is_whole = native.edge_count() == self.native.edge_count()
        return replace(self, native=native, edge_keys=self.edge_keys if is_whole else None)

    def with_ids(self, ids: Any) -> "GraphData":
        native, own = named(self.native, ids)
        return replace(self, native=native, ids=own)

    def with_notes(self, *notes: str) -> "GraphData":
        return replace(self, notes=(*self.notes, *notes))

    def with_columns(
        self, nodes: Mapping[str, _native.Column], edges: Mapping[str, _native.Column] | None = None
    ) -> "GraphData":
        native = self.native
        for name, column in nodes.items():
            native = native.with_column(name, column)
        for name, column in (edges or {}).items():
            native = native.with_edge_column(name, column)
        return self.with_native(native)

    def __reduce__(self) -> tuple[Any, ...]:
        native = self.native
        parts = native.node_count(), self.ends(), native.is_directed(), native.weights(), native.weights_are()
        columns = [{name: values_of(it) for name, it in some} for some in (native.columns(), native.edge_columns())]
        return _restore, (*parts, *columns, self.ids, self.notes, self.weight_name, self.edge_keys)


def _restore(
    count: int,
    ends: Array,
    directed: bool,
    weights: Array | None,
    weights_are: str | None,
    nodes: dict[str, Array],
    edges: dict[str, Array],
    ids: Ids,
    *rest: Any,
) -> GraphData:
    native = _native.Graph.of_edges(count, numbers("edges", ends), directed)
    if weights is not None:
        native = with_weights_as(native.with_weights(numbers("weight", weights)), weights_are)
    if type(ids) is not Ids:
        native, ids = named(native, ids.array)
    columns = [{name: column_of(name, values) for name, values in some.items()} for some in (nodes, edges)]
    return GraphData(native, ids, *rest).with_columns(*columns)


def with_weights_as(graph: _native.Graph, kind: str | None) -> _native.Graph:
    if kind is None:
        return graph
    if kind not in ("strengths", "lengths"):
        raise ArgumentError("weights_are", f'it takes "strengths" or "lengths", not {kind!r}')
    if graph.weights_are() is None and graph.edge_count() > 0:
        raise ArgumentError("weights_are", "the edges have no weights; name them with `weight`")
    return graph.with_weights_of(kind.removesuffix("s"))


def in_order(argument: str, values: Any, ids: Ids, fill: object, is_strict: bool = False) -> Any:
    """Values for some of `ids`, in their order and with `fill` for the others.

    A result, a dict and anything of pandas go by id. All else is in that order already. An id that is not known is
    left out, unless `is_strict`.
    """
    if hasattr(values, "_in_order"):
        rows, places = values._in_order(ids)
        return rows if places is None else _take(argument, rows, places, fill)
    if is_a(values, "pandas", "Series", "DataFrame"):
        keys, found = values.index, ids.indices(values.index)
        # pandas also makes a range of ids that happen to be consecutive.
        counts_rows = is_a(keys, "pandas", "RangeIndex") and (keys.name, keys.start, keys.step) == (None, 0, 1)
        if (found < 0).any() and counts_rows and len(keys) == ids.count:
            return values
        if np.array_equal(found, np.arange(ids.count)):
            return values
        rows = values.to_numpy() if values.ndim == 2 or isinstance(values.dtype, np.dtype) else objects(values.tolist())
    elif isinstance(values, Mapping):
        keys = list(values)
        found, rows = ids.indices(keys), objects(list(values.values()))
    else:
        return values
    if is_strict and (found < 0).any():
        raise ArgumentError(argument, f"the graph has no node with the id {keys[int(np.argmin(found))]!r}")
    return _take(argument, rows, rows_of(found, ids.count), fill)


def rows_of(found: Array, count: int) -> Array:
    """For each of `count` nodes, the row that `found` it, or -1."""
    places = np.full(count, -1)
    places[found[found >= 0]] = np.flatnonzero(found >= 0)
    return places


def _take(argument: str, rows: Array, places: Array, fill: object) -> Array:
    gaps = places < 0
    if len(places) > 0 and gaps.all():
        raise ArgumentError(argument, "none of its ids is in the graph")
    if fill is not None and rows.dtype == object:
        rows = numbers(argument, rows.tolist())
    taken = rows[places]
    if gaps.any():
        taken = taken.astype(object if fill is None else np.float64)
        taken[gaps] = fill
    return taken
