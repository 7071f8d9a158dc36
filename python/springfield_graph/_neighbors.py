"""Vectors in, and their nearest neighbours out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._arrays import Array, is_a, is_sparse, numbers
from ._columns import is_table, table_of
from ._data import GraphData
from ._errors import ArgumentError
from ._graph import Graph
from ._ids import EngineIds, Ids
from ._keywords import is_path, path_of, to_json
from ._nodes import join
from ._vector_columns import columns_of, vector_names

if TYPE_CHECKING:
    import pandas
    import scipy.sparse


class Vectors:
    """The inputs of a search, with a node for each vector.

    With `center`, numbers that have more digits than single precision lose their median first, which keeps the distances
    between points that are far from the origin.
    """

    def __init__(self, vectors: Any, queries: Any, nodes: Any, options: Mapping[str, Any], center: bool) -> None:
        points, origin, names = None, None, []
        if is_path(vectors) or is_table(vectors):
            source = vectors if is_path(vectors) else _with_id_column(vectors)
            array, self.rows, origin = _read(source, nodes if is_path(nodes) else None, options, center)
            nodes = None if is_path(nodes) else nodes
            if queries is not None and not is_path(source):
                names = vector_names(columns_of(source), _asked(options), self.rows.notes)
        else:
            for name in options:
                raise ArgumentError(name, "it is for files and tables, and the vectors are a matrix")
            points = _matrix("vectors", vectors)
            rows = GraphData(_native.Graph.of_edges(len(points), np.empty(0, np.uint32), False), Ids(len(points)))
            is_named = is_a(vectors, "pandas", "Series") and vectors.index.is_unique and nodes is None
            self.rows = rows.with_ids(vectors.index) if is_named else rows
        others = None if queries is None else _queries(queries, names)
        if points is not None:
            if center and any(it is not None and it.dtype != np.float32 for it in (points, others)):
                origin = _native.column_medians(points, points.shape[1])
            array = _native.Array(points, points.shape[1], origin)
        self.rows = join(self.rows, nodes, are_rows=True)
        self.arrays = [("vectors", array)]
        self.query_count = None if others is None else len(others)
        if others is not None:
            self.arrays.append(("queries", _native.Array(others, others.shape[1], origin)))


def _queries(queries: Any, names: list[str]) -> Array:
    """A table of queries goes by the `names` of the vectors' columns, unless either has only numbered columns."""
    if not names or not is_table(queries):
        return _matrix("queries", queries)
    columns = columns_of(queries)
    if missing := [name for name in names if name not in columns]:
        if not any(all(name.isdigit() for name in some) for some in (names, columns)):
            raise ArgumentError("queries", f"it lacks the vectors' column {missing[0]!r}")
        names = list(columns)
    # One column of lists, or columns of numbers.
    parts = [np.asarray(columns[name]) for name in names]
    return _matrix("queries", np.column_stack([it.tolist() if it.dtype == object else it for it in parts]))


def _matrix(argument: str, values: Any) -> Array:
    if is_sparse(values):
        values = values.toarray()
    elif hasattr(values, "__array__"):
        # A column of lists.
        values = np.asanyarray(values)
        values = values.tolist() if values.dtype == object else values
    points = numbers(argument, values)
    if points.ndim != 2 or points.shape[1] == 0:
        raise ArgumentError(
            argument, f"it must be a matrix with a row for each point, and has the shape {points.shape}"
        )
    return points


def _asked(options: Mapping[str, Any]) -> list[str] | None:
    columns = options.get("vector_columns")
    return None if columns is None else [str(it) for it in ([columns] if isinstance(columns, str) else columns)]


def _read(
    vectors: Any, nodes: Any, options: Mapping[str, Any], center: bool
) -> tuple[_native.Array, GraphData, list[float] | None]:
    """The vectors, their nodes, and what has been subtracted from each."""
    text = to_json({**options, "vector_columns": _asked(options), "nodes": None if nodes is None else path_of(nodes)})
    source = path_of(vectors) if is_path(vectors) else _table(vectors)
    (array, native, origin), notes = _native.read_vectors(source, text, center)
    return array, GraphData(native, EngineIds(native, native.has_text_ids()), tuple(notes)), origin


def _with_id_column(table: Any) -> Any:
    table = table.collect() if is_a(table, "polars", "LazyFrame") else table
    if is_a(table, "pandas", "DataFrame"):
        # Its index is the ids, unless it only counts the rows or a column has them.
        has_ids = "id" not in table.columns and not table.index.equals(table.reset_index(drop=True).index)
        table = table.rename_axis("id").reset_index() if has_ids and table.index.nlevels == 1 else table
        table = table.reset_index(drop=True).rename(columns=str)
    return table


def _table(table: Any) -> object:
    """Arrow's stream, which keeps a column of lists, or else the columns."""
    try:
        return table.__arrow_c_stream__()
    except (AttributeError, ImportError, TypeError, ValueError):
        # pandas has none without pyarrow, or for a column of mixed types.
        return list(table_of("vectors", table).columns.items())


class Neighbors:
    """The nearest neighbours of each vector or each query, nearest first. Every function takes it as a graph.

    `np.asarray(neighbors)` is `indices`, and `neighbors[id]` is a dict of one row's neighbours with their distances.
    """

    indices: Array
    """For each row, the rows of its neighbours. A vector is not its own."""
    distances: Array
    """How far each of those is."""
    recall: float | None
    """After an approximate search, the share of the true neighbours that it found for a sample of the rows."""

    def __init__(
        self, indices: Array, distances: Array, recall: float | None, vector_ids: Ids, graph: Graph | None
    ) -> None:
        self.indices, self.distances, self.recall, self._graph = indices, distances, recall, graph
        self._vector_ids, self._ids = vector_ids, Ids(len(indices)) if graph is None else vector_ids

    @classmethod
    def _of(cls, outcome: "_native.Outcome", vectors: Vectors) -> "Neighbors":
        assert outcome["neighbors"] is not None
        (count, indices, distances, native), rows = outcome["neighbors"], vectors.rows
        shape = rows.ids.count if vectors.query_count is None else vectors.query_count, count
        indices = indices.view(np.int32) if rows.ids.count < 2**31 else indices.astype(np.int64)
        graph = None if native is None else Graph._of(replace(rows, native=native))
        return cls(indices.reshape(shape), distances.reshape(shape), outcome["figures"].get("recall"), rows.ids, graph)

    @property
    def ids(self) -> Array:
        """The ids of the rows. Queries are numbered from 0."""
        return self._ids.array

    @property
    def graph(self) -> Graph:
        """The undirected graph that joins each vector to its neighbours, with strengths from 0 to 1."""
        if self._graph is None:
            raise ArgumentError("graph", "a search for `queries` makes none")
        return self._graph

    def _as_graph(self) -> Graph:
        return self.graph

    def to_dict(self) -> dict[Any, dict[Any, float]]:
        """For each row's id, the ids of its neighbours with their distances."""
        rows = zip(self._vector_ids.array[self.indices].tolist(), self.distances.tolist())
        return {id: dict(zip(*row)) for id, row in zip(self.ids.tolist(), rows)}

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each pair, with its `source`, its `target` and their `distance`."""
        import pandas as pd

        sources, targets = np.repeat(self.ids, self.indices.shape[1]), self._vector_ids.array[self.indices.ravel()]
        return pd.DataFrame({"source": sources, "target": targets, "distance": self.distances.ravel()})

    def to_scipy(self) -> "scipy.sparse.csr_array":
        """The distances as a sparse matrix, with each row's nearest first, as scikit-learn has them."""
        from scipy.sparse import csr_array

        rows, count = self.indices.shape
        arrays = self.distances.ravel(), self.indices.ravel(), np.arange(rows + 1) * count
        return csr_array(arrays, shape=(rows, self._vector_ids.count), copy=True)

    def __getitem__(self, id: Any) -> dict[Any, float]:
        if (row := self._ids.index(id)) is None:
            raise KeyError(id)
        return dict(zip(self._vector_ids.array[self.indices[row]].tolist(), self.distances[row].tolist()))

    __iter__ = None

    def __len__(self) -> int:
        return len(self.indices)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return self.indices.astype(dtype or self.indices.dtype, copy=copy is not False)

    def __repr__(self) -> str:
        search = "exact" if self.recall is None else f"recall {self.recall:.3f}"
        return f"<springfield_graph.Neighbors: {self.indices.shape[1]} for each of {len(self):,} rows, {search}>"
