"""Whatever a user has, as a graph: a file, a table, a matrix, edges, or another library's graph."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from . import _libraries, _native
from ._arrays import Array, is_a, is_sparse, numbers, objects
from ._columns import Table, attribute_columns, column_of, is_table, table_of, values_of
from ._data import GraphData, with_weights_as
from ._errors import ArgumentError, ArgumentTypeError, type_name
from ._ids import EngineIds, Ids, ListedIds
from ._keywords import is_path, path_of, to_json
from ._nodes import join, key_of, node_table

FORMS = "a path, a networkx or igraph graph, a SciPy sparse matrix, an array or a list of edges, or a table of edges"


@dataclass(frozen=True)
class Reading:
    """The keywords of `Graph`, but for its filters."""

    directed: bool | None
    weight: Any
    """A name, an array, or whether to take the data's own."""
    weights_are: str | None
    nodes: Any
    merge_edges: bool
    table_options: dict[str, Any]

    @property
    def weight_array(self) -> Array | None:
        if isinstance(self.weight, str | bool):
            return None
        weights = numbers("weight", self.weight)
        if weights.ndim != 1:
            raise ArgumentError("weight", f"it must be a name or a vector, and has the shape {weights.shape}")
        return weights

    def refuse_table_options(self, what: str) -> None:
        for name in (name for name, value in self.table_options.items() if value not in (None, False)):
            raise ArgumentError(name, f"it is for files and tables, and this is {what}")

    def refuse_weights(self, what: str, kinds: type | tuple[type, ...]) -> None:
        if not isinstance(self.weight, kinds):
            raise ArgumentError("weight", f"{what} takes no {type_name(self.weight)} for it")

    def to_json(self, **more: object) -> str:
        columns = {
            name: str(self.table_options[name])
            for name in ("source_column", "target_column", "sheet", "nodes_sheet")
            if name in self.table_options
        }
        options = {
            "directed": self.directed,
            "weight": self.weight if isinstance(self.weight, str) else None,
            "no_weights": self.weight is False,
            "weights_are": self.weights_are,
            "merge_edges": self.merge_edges,
            "nodes": path_of(self.nodes) if is_path(self.nodes) else None,
        }
        return to_json(options | self.table_options | columns | more)


def load(data: Any, reading: Reading) -> GraphData:
    if is_path(data):
        return _of_file(data, reading)
    if is_a(data, "networkx", "Graph") or is_a(data, "igraph", "Graph"):
        return _of_library(data, reading)
    if is_sparse(data):
        return _of_sparse(data, reading)
    if is_a(data, "pandas", "DataFrame") and len(data) > 2 and data.index.equals(data.columns):
        nodes = reading.nodes
        return join(_of_dense(numbers("graph", data), replace(reading, nodes=data.index)), nodes)
    if is_a(data, "networkx.classes.reportviews", "OutEdgeView"):
        data = list(data)
    if is_table(data):
        return _of_table(table_of("graph", data), reading)
    if hasattr(data, "__array__"):
        return _of_array(np.asarray(data), reading)
    if isinstance(data, Iterable) and not isinstance(data, bytes) and not hasattr(data, "read"):
        return _of_rows(list(data), reading)
    raise ArgumentTypeError("graph", f"it must be {FORMS}, not {type_name(data)}")


def finish(data: GraphData, reading: Reading) -> GraphData:
    """Applies the keywords that the engine's readers apply by themselves."""
    native = data.native
    if (weights := reading.weight_array) is not None:
        native = native.with_weights(weights)
    native = with_weights_as(native, reading.weights_are)
    if reading.directed is False:
        native = native.to_undirected()
    return data.with_native(native.merge_edges() if reading.merge_edges else native)


def _of_file(path: Any, reading: Reading) -> GraphData:
    reading.refuse_weights("a file", (str, bool))
    (native, summary), notes = _native.Graph.read(path_of(path), reading.to_json())
    nodes, as_text = None if is_path(reading.nodes) else reading.nodes, native.has_text_ids()
    # The ids of two modes may have got prefixes, which a table of nodes does not have.
    if nodes is not None and not reading.table_options.get("two_mode"):
        table = node_table(nodes)
        native, more = native.join_nodes(list(table.columns.items()))
        nodes, notes = None, [*notes, *table.notes, *_unexpected(more, reading)]
    data = GraphData(native, EngineIds(native, as_text), tuple(notes), json.loads(summary)["weight_column"])
    return join(data, nodes)


def _unexpected(notes: list[str], reading: Reading) -> list[str]:
    """A count or a list of nodes is there to add those without edges."""
    return notes if is_table(reading.nodes) else [note for note in notes if not note.startswith("the node table adds")]


def _of_library(graph: Any, reading: Reading) -> GraphData:
    reading.refuse_table_options("a graph already")
    weight = reading.weight if reading.weight_array is None else False
    convert = _libraries.of_networkx if is_a(graph, "networkx", "Graph") else _libraries.of_igraph
    return finish(join(convert(graph, weight, reading.directed, reading.weights_are), reading.nodes), reading)


def _of_sparse(matrix: Any, reading: Reading) -> GraphData:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ArgumentError("graph", f"an adjacency matrix is square, and this has the shape {matrix.shape}")
    if matrix.format not in ("csr", "csc", "coo"):
        matrix = matrix.tocsr()
    first, second = (matrix.row, matrix.col) if matrix.format == "coo" else (matrix.indptr, matrix.indices)
    # SciPy's arrays may be longer than their entries.
    count = len(second) if matrix.format == "coo" else first[-1]
    return _of_matrix(matrix.format, matrix.shape[0], [first, second[:count], matrix.data[:count]], reading)


def _of_dense(matrix: Array, reading: Reading) -> GraphData:
    rows, columns = np.nonzero(matrix)
    return _of_matrix("coo", len(matrix), [rows, columns, matrix[rows, columns]], reading)


def _of_matrix(form: str, side: int, arrays: list[Array], reading: Reading) -> GraphData:
    reading.refuse_table_options("a matrix")
    reading.refuse_weights("a matrix, whose entries are its weights,", bool)
    first, second, values = (numbers("graph", array) for array in arrays)
    native = _native.Graph.of_matrix(form, side, (first, second, values), reading.directed, reading.weight)
    # Entries that are all 1 are no weights, whatever they would mean.
    if reading.weight and native.weights_are() is None:
        reading = replace(reading, weights_are=None)
    return finish(join(GraphData(native, Ids(side)), reading.nodes), reading)


def _of_array(array: Array, reading: Reading) -> GraphData:
    if array.size == 0 and array.ndim == 1:
        array = np.empty((0, 2), np.int64)
    if array.ndim != 2:
        raise ArgumentError("graph", f"an array of edges has two dimensions, and this has the shape {array.shape}")
    (rows, columns), notes = array.shape, []
    is_numeric = array.dtype.kind in "biuf"
    if rows == columns and is_numeric and (rows != 2 or array.dtype.kind in "bf"):
        advice = "for a list of edges, pass integers: `Graph(array[:, :2].astype(int), weight=...)`"
        notes = [f"the {rows} x {rows} array is read as an adjacency matrix; {advice}"] if rows in (2, 3) else []
        return _of_dense(array, reading).with_notes(*notes)
    if rows == 2 and columns != 2 and (columns != 3 or array.dtype.kind in "iu"):
        advice = "for two weighted edges, pass `Graph(array[:, :2], weight=array[:, 2])`"
        array, notes = array.T, [f"the 2 x 3 array is read as sources and targets; {advice}"] if columns == 3 else []
    elif columns not in (2, 3):
        advice = "for rows that are points, use `neighbors`"
        raise ArgumentError(
            "graph", f"the shape {array.shape} is neither a square matrix nor a list of edges; {advice}"
        )
    ends = array[:, :2]
    if array.dtype.kind == "f":
        if not (is_whole := np.isfinite(ends) & (ends == np.floor(ends))).all():
            row = int(np.argmin(is_whole.all(axis=1)))
            raise ArgumentError("graph", f"row {row} has the ends {ends[row].tolist()}, which are no whole numbers")
        ends = ends.astype(np.int64)
    if array.shape[1] == 3 and reading.weight is True:
        reading = replace(reading, weight=numbers("graph", array[:, 2] if is_numeric else array[:, 2].astype(object)))
    if isinstance(reading.nodes, Integral) and is_numeric:
        return _of_indices(ends, int(reading.nodes), reading).with_notes(*notes)
    return _of_ends(ends[:, 0], ends[:, 1], {}, reading).with_notes(*notes)


def _of_indices(ends: Array, count: int, reading: Reading) -> GraphData:
    reading.refuse_table_options("an array")
    if isinstance(reading.weight, str):
        raise ArgumentError("weight", "an array's columns have no names; give the weights themselves")
    if count < 0 or (ends.size > 0 and (ends.min() < 0 or ends.max() >= count)):
        strays = ends[(ends < 0) | (ends >= count)]
        raise ArgumentError(
            "nodes", f"there cannot be {count}" + (f", as an edge ends at {strays[0]}" if len(strays) else "")
        )
    native = _native.Graph.of_edges(count, numbers("graph", ends), directed=True)
    return finish(GraphData(native, Ids(count)), reading)


def _of_rows(rows: list[Any], reading: Reading) -> GraphData:
    """Edges as `(source, target)`, with a weight or a dict of attributes after them."""
    is_square = len(rows) > 2 and all(isinstance(row, list) and len(row) == len(rows) for row in rows)
    if is_square and all(isinstance(cell, Real) for row in rows for cell in row):
        return _of_array(np.asarray(rows), reading)
    for place, row in enumerate(rows):
        if not isinstance(row, tuple | list | np.ndarray) or len(row) not in (2, 3):
            raise ArgumentError(
                "graph", f"item {place} is {row!r}, and not (source, target) or (source, target, weight)"
            )
    thirds = [row[2] if len(row) == 3 else {} for row in rows]
    attributes = attribute_columns([it if isinstance(it, Mapping) else {"weight": it} for it in thirds])
    return _of_ends([row[0] for row in rows], [row[1] for row in rows], attributes, reading)


def _of_ends(sources: Any, targets: Any, attributes: dict[str, _native.Column], reading: Reading) -> GraphData:
    table = table_of("graph", {"source": sources, "target": targets})
    table.columns = table.columns | {name: it for name, it in attributes.items() if name not in table.columns}
    ends = {"source_column": "source", "target_column": "target"}
    return _of_table(table, replace(reading, table_options=ends | reading.table_options))


def _of_table(edges: Table, reading: Reading) -> GraphData:
    if (weights := reading.weight_array) is not None:
        if len(weights) != len(edges):
            raise ArgumentError("weight", f"there are {len(weights)} values for {len(edges)} edges")
        edges.columns["weight"], reading = column_of("weight", weights), replace(reading, weight="weight")
    nodes = None if reading.nodes is None or is_path(reading.nodes) else node_table(reading.nodes)
    node_columns = list(nodes.columns.items()) if nodes is not None else None
    (native, text), notes = _native.Graph.of_tables(list(edges.columns.items()), node_columns, reading.to_json())
    summary = json.loads(text)
    ends = [name for name in (summary["source_column"], summary["target_column"]) if name in edges.columns]
    originals = {text: id for name in ends for text, id in edges.originals.get(name, {}).items()}
    if nodes is not None:
        originals = nodes.originals.get(key_of(nodes) or next(iter(nodes.columns), ""), {}) | originals
        notes += nodes.notes
    are_numbers = [edges.columns[name].is_numeric() for name in ends]
    ids: Ids = EngineIds(native, as_text=len(edges) > 0 and not all(are_numbers))
    if originals or (any(are_numbers) and not all(are_numbers)):
        for name in (name for name in ends if edges.columns[name].is_numeric()):
            originals |= {str(id): id for id in np.unique(values_of(edges.columns[name])).tolist()}
        ids = ListedIds(objects([originals.get(text, text) for text in native.ids(as_text=True)]))
    return GraphData(native, ids, (*edges.notes, *_unexpected(notes, reading)), summary["weight_column"])
