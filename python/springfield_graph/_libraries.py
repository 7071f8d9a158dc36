"""The graphs of networkx and igraph, with their ids and attributes."""

from collections.abc import Hashable
from itertools import chain
from typing import Any

import numpy as np

from . import _native
from ._arrays import numbers
from ._columns import attribute_columns, column_of, scalar_columns, values_of
from ._data import GraphData
from ._errors import ArgumentError, suggestion
from ._ids import Ids, named

Columns = dict[str, _native.Column]


def of_networkx(graph: Any, weight: str | bool, directed: bool | None, weights_are: str | None) -> GraphData:
    places = dict(zip(graph, range(len(graph))))
    keys: list[Hashable] | None = None
    ends: list[int] = []
    rows: list[Any] = []
    is_directed, is_multigraph = graph.is_directed(), graph.is_multigraph()
    if is_multigraph:
        keys = []
    # This is the order of `graph.edges`, in a third of the time.
    for node, neighbors in graph.adjacency():
        source = places[node]
        for neighbor, row in neighbors.items():
            target = places[neighbor]
            if target < source and not is_directed:
                continue
            if keys is None:
                ends += (source, target)
                rows.append(row)
            else:
                ends += (source, target) * len(row)
                rows += row.values()
                keys += row
    native = _native.Graph.of_edges(len(places), np.array(ends, np.uint32), is_directed)
    native, ids = named(native, list(places), places)
    data = GraphData(native, ids, edge_keys=keys).with_columns(attribute_columns(list(graph.nodes.values())))
    return _with_edges(data, attribute_columns(rows), weight, directed, weights_are)


def of_igraph(graph: Any, weight: str | bool, directed: bool | None, weights_are: str | None) -> GraphData:
    """The ids are the vertices' names, if each has one of its own."""
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.uint32, 2 * graph.ecount())
    data = GraphData(_native.Graph.of_edges(graph.vcount(), ends, graph.is_directed()), Ids(graph.vcount()))
    attributes = {name: graph.vs[name] for name in graph.vs.attributes()}
    if "name" in attributes:
        names = attributes["name"]
        if all(name is not None and isinstance(name, Hashable) for name in names) and len(set(names)) == len(names):
            data = data.with_ids(attributes.pop("name"))
        else:
            data = data.with_notes("some vertices share a name or have none, so the ids are their indices")
    edge_columns = scalar_columns((name, graph.es[name]) for name in graph.es.attributes())
    return _with_edges(
        data.with_columns(scalar_columns(attributes.items())), edge_columns, weight, directed, weights_are
    )


def _with_edges(
    data: GraphData, columns: Columns, weight: str | bool, directed: bool | None, weights_are: str | None
) -> GraphData:
    """Gives the edges their attributes, one of which may be their weights."""
    name = weight if isinstance(weight, str) else "weight" if weight and "weight" in columns else None
    if name is not None and data.native.edge_count() > 0:
        # As in networkx, edges need not have the attribute `weight`.
        if name not in columns and name != "weight":
            raise ArgumentError("weight", f"no edge has the attribute {name!r}; {suggestion(name, columns)}")
        if name in columns:
            data = _with_weights(data, name, columns.pop(name), weights_are)
    data = data.with_columns({}, columns)
    return _both_ways(data) if directed and not data.native.is_directed() else data


def _with_weights(data: GraphData, name: str, column: _native.Column, weights_are: str | None) -> GraphData:
    weights = numbers("weight", values_of(column))
    gaps = np.isnan(weights)
    native = data.native.with_weights(np.where(gaps, 1, weights)).with_weights_of(name)
    data = GraphData(native, data.ids, data.notes, name, data.edge_keys)
    if not gaps.any():
        return data
    if (weights_are or native.weights_are()) == "lengths":
        raise ArgumentError("weight", f"{name!r} gives no length to {gaps.sum()} of the edges")
    return data.with_notes(f"{gaps.sum()} of the edges have no {name!r}, and got weight 1")


def _both_ways(data: GraphData) -> GraphData:
    """An undirected graph as `to_directed` makes it: each edge but a loop gains its reverse."""
    old, ends = data.native, data.ends()
    back = np.flatnonzero(ends[:, 0] != ends[:, 1])
    rows = np.concatenate([np.arange(len(ends)), back])
    native = _native.Graph.of_edges(old.node_count(), numbers("edges", np.concatenate([ends, ends[back, ::-1]])), True)
    if (weights := old.weights()) is not None:
        native = native.with_weights(weights[rows]).with_weights_of(data.weight_name or "")
    edge_columns = {name: column_of(name, values_of(column)[rows]) for name, column in old.edge_columns()}
    keys = data.edge_keys and [data.edge_keys[row] for row in rows.tolist()]
    directed = GraphData(native, Ids(old.node_count()), data.notes, data.weight_name, keys).with_ids(data.ids.array)
    return directed.with_columns(dict(old.columns()), edge_columns)
