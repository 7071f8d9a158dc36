"""Whatever a user has, as a graph: a file, a table, a matrix, edges, or another library's graph."""

import json
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from . import _frames, _libraries, _native, _symmetry
from ._arrays import Array, is_a, is_sparse, numbers, objects
from ._columns import Originals, Table, attribute_columns, column_of, is_table, table_of, values_of
from ._data import GraphData, with_weights_as
from ._errors import ArgumentError, ArgumentTypeError, type_name
from ._ids import EngineIds, Ids, ListedIds
from ._keywords import is_path, path_of, to_json
from ._nodes import join, key_of, node_table

FORMS = "a path, a networkx or igraph graph, a SciPy sparse matrix, an array or a list of edges, or a table of edges"
_THREE_BY_THREE = "the 3 x 3 array is read as an adjacency matrix; for three weighted edges, pass a list of tuples"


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

    def to_json(self) -> str:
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
        return to_json(options | self.table_options | columns)


def load(data: Any, reading: Reading) -> GraphData:
    if is_path(data) or callable(getattr(data, "read", None)):
        return _of_file(data, reading)
    if is_a(data, "networkx", "Graph") or is_a(data, "igraph", "Graph"):
        return _of_library(data, reading)
    if is_sparse(data):
        return _of_sparse(data, reading)
    if is_a(data, "pandas", "DataFrame") or (is_a(data, "pandas", "Series") and data.index.nlevels == 2):
        return _of_pandas(data, reading)
    if is_a(data, "networkx.classes.reportviews", "OutEdgeView", "OutEdgeDataView"):
        return _of_edge_view(data, reading)
    if isinstance(data, Mapping):
        _require_columns(data)
    if is_table(data):
        return _of_table(table_of("graph", data), reading)
    if hasattr(data, "__array__"):
        return _of_array(np.asarray(data), reading)
    if isinstance(data, Iterable) and not isinstance(data, bytes):
        return _of_rows(list(data), reading)
    raise ArgumentTypeError("graph", f"it must be {FORMS}, not {type_name(data)}")


def _require_columns(data: Mapping[Any, Any]) -> None:
    """Refuses a result, and a dict of each node's neighbours."""
    if hasattr(data, "_in_order"):
        raise ArgumentTypeError("graph", "this is a result; its own graph is `result.graph`")
    for cells in data.values():
        first = cells[0] if isinstance(cells, list | tuple) and cells else None
        if isinstance(cells, Mapping | set) or (isinstance(first, Hashable) and first in data):
            raise ArgumentError("graph", "a dict is read as columns; for each node's neighbours, pass `nx.Graph(data)`")


def _of_edge_view(view: Any, reading: Reading) -> GraphData:
    """networkx's `G.edges` or `G.edges(...)`, with the direction of `G` and without the keys of a multigraph."""
    is_plain = isinstance(view, Mapping)
    graph = (view if is_plain else view._viewer)._graph
    has_keys = graph.is_multigraph() and (is_plain or view.keys)
    rows = [row[:2] + row[3:] if has_keys else row for row in view]
    return _of_rows(rows, replace(reading, directed=graph.is_directed()) if reading.directed is None else reading)


def _of_pairs(values: Any, reading: Reading) -> GraphData:
    """A series with a value for each pair, as `groupby` gives it. Its name tells lengths from strengths."""
    name = values.name if isinstance(values.name, str) and values.name not in ("source", "target") else "weight"
    frame = values.rename(name).rename_axis(["source", "target"]).reset_index()
    return _of_table(table_of("graph", frame), replace(reading, weight=name) if reading.weight is True else reading)


def _of_pandas(frame: Any, reading: Reading) -> GraphData:
    if frame.ndim == 1:
        return _of_pairs(frame, reading)
    has_ends = "source_column" in reading.table_options
    if not has_ends and _frames.is_pivot(frame):
        if not frame.index.equals(frame.columns) or reading.table_options.get("two_mode"):
            return _of_pairs(_frames.stacked(frame), reading)
        frame = frame.fillna(0)
    has_no_names = frame.columns.tolist() == list(range(frame.shape[1]))
    if len(frame) > (2 if has_no_names else 0) and frame.index.equals(frame.columns) and not has_ends:
        matrix = _of_dense(numbers("graph", frame), replace(reading, nodes=frame.index))
        return join(matrix, reading.nodes).with_notes(*[_THREE_BY_THREE] * (has_no_names and len(frame) == 3))
    if has_no_names and frame.shape[1] == 3 and not has_ends and reading.weight is True:
        frame = frame.set_axis(["source", "target", "weight"], axis=1)
    table = table_of("graph", frame)
    # Columns without telling names go by their places, which an index of the rows' own ids must not take.
    if frame.index.name is not None and frame.index.name not in frame.columns and _frames.columns_hold_ends(frame):
        name = next(iter(table.columns))
        table.columns[name] = table.columns.pop(name)
    return _of_table(table, reading)


def finish(data: GraphData, reading: Reading) -> GraphData:
    """Applies the keywords that the engine's readers apply by themselves."""
    native = data.native
    if (weights := reading.weight_array) is not None:
        native = native.with_weights(weights)
    data = data.with_native(with_weights_as(native, reading.weights_are))
    if reading.directed is False:
        data = _symmetry.undirected(data)
    return data.with_native(data.native.merge_edges()) if reading.merge_edges else data


def _of_file(file: Any, reading: Reading) -> GraphData:
    reading.refuse_weights("a file", (str, bool))
    content = None if is_path(file) else file.read()
    if isinstance(content, str):
        content, reading = content.encode(), replace(reading, table_options=reading.table_options | {"encoding": None})
    if content is None:
        (native, summary), notes = _native.Graph.read(path_of(file), reading.to_json())
    else:
        name = str(getattr(file, "name", "the stream"))
        (native, summary), notes = _native.Graph.read(name, reading.to_json(), content)
    as_text, nodes = native.has_text_ids(), None if is_path(reading.nodes) else reading.nodes
    # The ids of two modes may have got prefixes, which the engine joins only while it reads.
    if nodes is not None and not reading.table_options.get("two_mode"):
        native, _, more = _with_nodes(native, nodes)
        nodes, notes = None, notes + more
    data = GraphData(native, EngineIds(native, as_text), tuple(notes), json.loads(summary)["weight_column"])
    return join(data, nodes)


def _with_nodes(graph: _native.Graph, nodes: Any) -> tuple[_native.Graph, Originals, list[str]]:
    """The graph in the order of `nodes`, the objects among their ids, and the notes."""
    table = node_table(nodes, EngineIds(graph, as_text=True))
    graph, notes = graph.join_nodes(list(table.columns.items()))
    # A count or a list is there to add the nodes without edges.
    notes = [note for note in notes if is_table(nodes) or not note.startswith("the node table adds")]
    return graph, table.originals.get(key_of(table) or next(iter(table.columns)), {}), table.notes + notes


def _of_library(graph: Any, reading: Reading) -> GraphData:
    reading.refuse_table_options("a graph already")
    weight = reading.weight if reading.weight_array is None else False
    is_networkx = is_a(graph, "networkx", "Graph")
    convert = _libraries.of_networkx if is_networkx else _libraries.of_igraph
    data = convert(graph, weight, reading.directed, reading.weights_are)
    return finish(join(data, reading.nodes, are_rows=not is_networkx), reading)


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
    return finish(join(GraphData(native, Ids(side)), reading.nodes, are_rows=True), reading)


def _of_array(array: Array, reading: Reading) -> GraphData:
    if array.size == 0 and array.ndim == 1:
        array = np.empty((0, 2), np.int64)
    if array.ndim != 2:
        raise ArgumentError("graph", f"an array of edges has two dimensions, and this has the shape {array.shape}")
    (rows, columns), notes = array.shape, []
    is_numeric = array.dtype.kind in "biuf"
    if rows == columns and is_numeric and (rows != 2 or array.dtype.kind in "bf"):
        two_by_two = "the 2 x 2 array is read as an adjacency matrix; for two edges, pass integers"
        return _of_dense(array, reading).with_notes(*{2: [two_by_two], 3: [_THREE_BY_THREE]}.get(rows, []))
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
    thirds: list[Any] = [row[2] if len(row) == 3 else {} for row in rows]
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
    nodes, two_mode = None if is_path(reading.nodes) else reading.nodes, reading.table_options.get("two_mode")
    of_modes = list(node_table(nodes, Ids(0)).columns.items()) if nodes is not None and two_mode else None
    (native, text), notes = _native.Graph.of_tables(list(edges.columns.items()), of_modes, reading.to_json())
    summary = json.loads(text)
    originals: Originals = {}
    if nodes is not None and not two_mode:
        native, originals, more = _with_nodes(native, nodes)
        notes += more
    ends = [name for name in (summary["source_column"], summary["target_column"]) if name in edges.columns]
    return GraphData(native, _ids_of(native, edges, ends, originals), (*edges.notes, *notes), summary["weight_column"])


def _ids_of(graph: _native.Graph, edges: Table, ends: list[str], originals: Originals) -> Ids:
    """The ids in the types that the columns of the `ends` have."""
    originals = originals | {text: id for name in ends for text, id in edges.originals.get(name, {}).items()}
    numeric = [name for name in ends if edges.columns[name].is_numeric()]
    if not originals and (not numeric or (len(numeric) == len(ends) and graph.has_integer_ids())):
        return EngineIds(graph, as_text=len(numeric) < len(ends) and len(edges) > 0)
    known = {id: id for name in numeric for id in np.unique(values_of(edges.columns[name])).tolist()}

    def original(text: str) -> Hashable:
        try:
            return originals.get(text, known.get(int(text) if text.lstrip("-").isdigit() else float(text), text))
        except ValueError:
            return originals.get(text, text)

    return ListedIds(objects(list(map(original, graph.ids(as_text=True)))))
