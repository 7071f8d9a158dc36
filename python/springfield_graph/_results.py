"""What a job gives for each node or each edge."""

from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._arrays import Array, objects
from ._columns import column_of
from ._errors import ArgumentError, suggestion, warn
from ._graph import Graph, GraphRef
from ._ids import EdgeIds, Ids
from ._keywords import Path, path_of, to_json
from ._notebook.cells import notebook_shell

if TYPE_CHECKING:
    import pandas
    import polars


@dataclass(frozen=True)
class Column:
    cells: Array
    meaning: str = "values"
    """Or "groups", or "edges"."""
    holds_nodes: bool = False
    """The cells are the indices of nodes."""
    has_gaps: bool = False
    """-1 stands for no value."""


class Result(Mapping[Any, Any]):
    """A job's values, by the graph's own ids.

    `result[id]` is a node's value, and `result["column"]` is a whole column. `np.asarray(result)` has the values in
    the order of `ids`. A value is the cell of the column that has the job's name, or else a row of all columns, as a
    layout's position is. A result about edges has `(source, target)` as its ids, with a key after them if edges repeat.

    Each array of values is a copy, which you may change. A pickled result has its ids, but not its graph.
    """

    job: str
    """The job's name."""
    figures: dict[str, float]
    """Numbers about the whole result, such as `modularity`."""
    remark: str | None
    """A few words about the whole result."""
    stop: str | None
    """Why it ended: "completed", "converged", "settled" or "iteration_cap". A layout that was stopped has no reason."""
    iterations: int
    """Those of its last phase."""

    def __init__(
        self,
        job: str,
        ids: Ids,
        columns: dict[str, Column],
        *,
        matrix: Array | None = None,
        graph: GraphRef | None = None,
        figures: dict[str, float] | None = None,
        remark: str | None = None,
        stop: str | None = None,
        iterations: int = 0,
        may_turn: bool = False,
    ) -> None:
        self.job, self.figures, self.remark, self.stop, self.iterations = job, figures or {}, remark, stop, iterations
        self._ids, self._own_columns, self._matrix, self._graph = ids, columns, matrix, graph
        # A layout that had no start and no pins means the same whichever way it lies.
        self._may_turn = may_turn

    @property
    def ids(self) -> Array:
        """The ids, in the order of every array."""
        return self._ids.array

    @property
    def graph(self) -> Graph:
        """The graph that it is of."""
        return self._require_graph().get()

    @property
    def columns(self) -> Mapping[str, Array]:
        """The columns by name. A count that a node lacks is -1, and a node that it lacks, such as a parent, is None."""
        return _Columns(self)

    def indices(self, column: str) -> Array:
        """A column of nodes, such as `bfs_parent`, as their indices, with -1 for none."""
        if not (found := self._column(column)).holds_nodes:
            raise ArgumentError("column", f"{column!r} holds no nodes")
        return found.cells.copy()

    def at(self, id: Any) -> Any:
        """The value of the node or the edge with this id, even if a column has the same name."""
        if (index := self._ids.index(id)) is None:
            raise KeyError(id)
        return self._listed(None, slice(index, index + 1))[0]

    def to_numpy(self) -> Array:
        """The values, in the order of `ids`."""
        if self._matrix is not None:
            return self._matrix.copy()
        return self._values(self.job) if self._has_main else np.column_stack(list(self.columns.values()))

    def to_dict(self, column: str | None = None) -> dict[Any, Any]:
        """The values, or those of one column, by id. What a node lacks is None."""
        return dict(zip(self.ids.tolist(), self._listed(column, slice(None))))

    def to_pandas(self) -> "pandas.DataFrame":
        """The columns, with the ids as the index. A result about edges has the columns `source` and `target` instead."""
        import pandas as pd

        columns: dict[str, Any] = self._ends()
        index = None if columns else pd.Index(self.ids, name="id", tupleize_cols=False)
        if self._is_square:
            return pd.DataFrame(self._matrix, index, pd.Index(self.ids, tupleize_cols=False), copy=True)
        for name, column in self._columns.items():
            values = self._values(name) if not column.has_gaps or self._has_objects(column) else self._masked(column)
            columns[name] = pd.arrays.IntegerArray(values.data, values.mask) if np.ma.isMA(values) else values
        return pd.DataFrame(columns, index, copy=True)

    def to_polars(self) -> "polars.DataFrame":
        """The columns, after `id` or after `source` and `target`."""
        import polars as pl

        columns: dict[str, Any] = self._ends() or {"id": self.ids}
        if self._is_square:
            columns |= {str(id): values for id, values in zip(self.ids.tolist(), self.to_numpy().T)}
        for name, column in self._columns.items():
            columns[name] = self._listed(name, slice(None)) if column.has_gaps else column.cells
        is_plain = {name: isinstance(it, np.ndarray) and it.dtype != object for name, it in columns.items()}
        return pl.DataFrame(
            {name: it.copy() if is_plain[name] else list(it) for name, it in columns.items()}, strict=False
        )

    def save(self, path: Path, *, format: str | None = None, formula_guard: bool = True) -> None:
        """Writes a table of the ids, the columns and the graph's attributes, or a graph file that has them all.

        The options are those of `Graph.save`.
        """
        if self._is_square:
            raise ArgumentError("result", f"{self.job} gives a matrix; write `to_pandas()` or `np.asarray(result)`")
        if self._graph is None and not self._is_of_edges:
            graph = Graph(np.empty((0, 2), int), nodes=len(self))._data.with_ids(self.ids)
        else:
            graph = self._require_graph().data
        columns = {name: self._native_column(name) for name in self._columns}
        options = to_json({"format": format, "formula_guard": formula_guard})
        if self._is_of_edges:
            warn(graph.with_columns({}, columns).native.write(path_of(path), None, options))
        else:
            warn(graph.native.write(path_of(path), list(columns.items()), options))

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str) or key not in self._columns:
            return self.at(key)
        if key in self:
            raise ArgumentError("key", f"{key!r} is a node and a column; use `.at({key!r})` or `.columns[{key!r}]`")
        return self._values(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self.at(key) if key in self else default

    def items(self) -> ItemsView[Any, Any]:
        return self.to_dict().items()

    def values(self) -> ValuesView[Any]:
        return self.to_dict().values()

    def __contains__(self, id: object) -> bool:
        return self._ids.index(id) is not None

    def __iter__(self) -> Iterator[Any]:
        return iter(self.ids.tolist())

    def __len__(self) -> int:
        return self._ids.count

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        own, others = self.to_dict(), dict(other.items())
        return own.keys() == others.keys() and all(np.array_equal(own[id], others[id]) for id in own)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ArgumentError("copy", "a result gives only copies of its values")
        return np.asarray(self.to_numpy(), dtype)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_graph": None}

    def _repr_mimebundle_(self, **choices: object) -> Any:
        """A notebook shows a layout as a map. Any other result would have to wait for a layout."""
        from . import draw

        if not self._is_layout or self._graph is None or notebook_shell() is None:
            return None
        return draw(self)._repr_mimebundle_(**choices)

    def __repr__(self) -> str:
        about = f"{len(self):,} {'edges' if self._is_of_edges else 'nodes'}"
        parts = [about, ", ".join(self._columns), self.remark]
        return f"<springfield_graph.Result of {self.job}: {'; '.join(filter(None, parts))}>"

    @property
    def _is_of_edges(self) -> bool:
        return isinstance(self._ids, EdgeIds)

    @property
    def _is_square(self) -> bool:
        """Whether it has a value for each pair of nodes."""
        return self.job == "all_pairs"

    @property
    def _is_layout(self) -> bool:
        return self._matrix is not None and not self._is_square

    @property
    def _has_main(self) -> bool:
        return self.job in self._own_columns

    @property
    def _columns(self) -> dict[str, Column]:
        if self._matrix is not None and self._is_layout:
            return {name: Column(axis) for name, axis in zip("xyz", self._matrix.T)}
        return self._own_columns

    def _column(self, name: str) -> Column:
        if (column := self._columns.get(name)) is None:
            raise ArgumentError("column", f"{self.job} has none called {name!r}; {suggestion(name, self._columns)}")
        return column

    def _require_graph(self) -> GraphRef:
        if self._graph is None:
            raise ArgumentError("graph", "a result that was pickled has none; pass the graph beside it")
        return self._graph

    def _ends(self) -> dict[str, Array]:
        ids = self._ids
        if not isinstance(ids, EdgeIds):
            return {}
        return {"source": ids.nodes.array[ids.ends[:, 0]], "target": ids.nodes.array[ids.ends[:, 1]]}

    def _has_objects(self, column: Column) -> bool:
        return column.holds_nodes and self.ids.dtype == object

    def _masked(self, column: Column, rows: slice = slice(None)) -> Any:
        cells = column.cells[rows]
        return np.ma.masked_array(self.ids[cells] if column.holds_nodes else cells, cells < 0, shrink=False)

    def _values(self, name: str) -> Array:
        column = self._column(name)
        if not column.holds_nodes:
            return column.cells.copy()
        return objects(self._listed(name, slice(None))) if (column.cells < 0).any() else self.ids[column.cells]

    def _listed(self, name: str | None, rows: slice) -> list[Any]:
        """The values of some rows, as Python's own objects."""
        if name is None and self._is_square and self._matrix is not None:
            return [dict(zip(self.ids.tolist(), row)) for row in self._matrix[rows].tolist()]
        if name is None and not self._has_main:
            return list(np.column_stack([column.cells[rows] for column in self._columns.values()]))
        column = self._column(self.job if name is None else name)
        if not column.has_gaps:
            return column.cells[rows].tolist()
        cells = column.cells[rows]
        values = (self.ids[cells] if column.holds_nodes else cells).tolist()
        return [None if is_gap else value for value, is_gap in zip(values, (cells < 0).tolist())]

    def _native_column(self, name: str, places: Array | None = None) -> _native.Column:
        """A column as the engine has it, in the order of `places`."""
        column = self._column(name)
        values = self._masked(column) if column.has_gaps else np.ma.masked_array(column.cells)
        if places is not None:
            values = np.ma.masked_where(places < 0, values[places])
        return column_of(name, values)

    def _in_order(self, ids: Ids) -> tuple[Array, Array | None]:
        """The values, and where among them each of `ids` is, unless they are in that order."""
        has_gaps = self._has_main and self._column(self.job).has_gaps
        return objects(self._listed(None, slice(None))) if has_gaps else self.to_numpy(), ids.places_in(self._ids)


class _Columns(Mapping[str, Array]):
    """A column of nodes is made only when it is asked for."""

    def __init__(self, result: Result) -> None:
        self._result = result

    def __getitem__(self, name: str) -> Array:
        if name not in self._result._columns:
            raise KeyError(name)
        return self._result._values(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._result._columns)

    def __len__(self) -> int:
        return len(self._result._columns)

    def __repr__(self) -> str:
        return repr(dict(self))
