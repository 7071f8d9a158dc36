"""Columns and tables, between Python's forms and the engine's."""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, is_a, numbers, objects
from ._errors import ArgumentError, ArgumentTypeError, type_name

Originals = dict[str, Hashable]


@dataclass
class Table:
    """Named columns of one length."""

    columns: dict[str, _native.Column] = field(default_factory=dict)
    originals: dict[str, Originals] = field(default_factory=dict)
    """For each column, the objects that had to become text, such as tuples and dates."""
    notes: list[str] = field(default_factory=list)

    def add(self, name: Hashable, values: Any) -> None:
        free, number = str(name), 1
        while free in self.columns:
            number += 1
            free = f"{name}_{number}"
        self.columns[free] = column_of(free, values, self.originals.setdefault(free, {}))

    def values(self, name: str) -> Array:
        """A column with its own objects."""
        cells, originals = values_of(self.columns[name]), self.originals.get(name)
        return objects([originals.get(cell, cell) for cell in cells]) if originals else cells

    def __len__(self) -> int:
        return next((len(column) for column in self.columns.values()), 0)


def is_table(data: object) -> bool:
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    is_series = (
        is_a(data, "pandas", "Series") or is_a(data, "polars", "Series") or is_a(data, "pyarrow", "ChunkedArray")
    )
    is_lazy = is_a(data, "polars", "LazyFrame")
    return (
        is_lazy
        or isinstance(data, Mapping)
        or (hasattr(data, "__arrow_c_stream__") and not is_series)
        or _is_pandas(data)
    )


def table_of(argument: str, data: Any) -> Table:
    """A data frame, an Arrow table, an array of records or a dict of columns. pandas' index counts if it says anything."""
    table = Table()
    if _is_pandas(data):
        index = data.index
        for level, name in enumerate(index.names):
            if name is not None and name not in data.columns:
                table.add(name, index.get_level_values(level))
        for place, name in enumerate(data.columns):
            table.add(name, data.iloc[:, place])
    elif isinstance(data, np.ndarray):
        for name in data.dtype.names or ():
            table.add(name, data[name])
    elif isinstance(data, Mapping):
        for name, values in data.items():
            table.add(name, values)
        if len({len(column) for column in table.columns.values()}) > 1:
            lengths = {name: len(column) for name, column in table.columns.items()}
            raise ArgumentError(argument, f"its columns differ in length: {lengths}")
    else:
        stream = (data.collect() if is_a(data, "polars", "LazyFrame") else data).__arrow_c_stream__()
        columns, table.notes = _native.arrow_columns(stream)
        table.columns = dict(columns)
    return table


def _is_pandas(data: object) -> bool:
    return is_a(data, "pandas", "DataFrame")


def column_of(argument: str, values: Any, originals: Originals | None = None) -> _native.Column:
    """A column of numbers, booleans or else text. `originals` gains the objects that became text."""
    if is_a(values, "pandas", "Series", "Index", "Categorical"):
        return _pandas_column(argument, values, originals)
    if is_a(values, "polars", "Series"):
        return next(iter(table_of(argument, values.to_frame()).columns.values()))
    if is_a(values, "pyarrow", "Array", "ChunkedArray"):
        return _object_column(values.to_pylist(), originals)
    if hasattr(values, "__array__"):
        array = np.asanyarray(values)
        if array.ndim != 1:
            raise ArgumentError(argument, f"a column has one dimension, and this has the shape {array.shape}")
        if array.dtype.kind in "biuf":
            missing = np.ma.getmaskarray(array) if np.ma.is_masked(array) else None
            return _native.Column.of_numbers(numbers(argument, np.asarray(array)), missing)
        return _object_column(list(array) if array.dtype.kind in "mM" else array.tolist(), originals)
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise ArgumentTypeError(argument, f"a column is a sequence or an array, not {type_name(values)}")
    return _object_column(list(values), originals)


def _pandas_column(argument: str, values: Any, originals: Originals | None) -> _native.Column:
    import pandas as pd

    dtype = values.dtype
    if dtype.kind in "biuf" and isinstance(dtype, np.dtype):
        return column_of(argument, values.to_numpy())
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        filled = values.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return column_of(argument, np.ma.masked_array(filled, np.asarray(values.isna())))
    try:
        codes, distinct = pd.factorize(values)
    except (TypeError, NotImplementedError):
        return _object_column(values.tolist(), None)
    distinct = distinct.tolist()
    if pd.api.types.is_object_dtype(dtype) and all(isinstance(value, Real | np.bool_) for value in distinct):
        return _object_column(objects([*distinct, None])[codes].tolist(), originals)
    return _native.Column.of_text(_texts(distinct, originals), numbers(argument, codes))


def _object_column(cells: list[Any], originals: Originals | None) -> _native.Column:
    kinds = set(map(type, cells))
    if kinds == {str}:
        return _native.Column.of_text(cells, None)
    if float in kinds and kinds <= {float, np.float64}:
        return _native.Column.of_numbers(np.array(cells, np.float64), None)
    missing = None
    if not kinds <= {int, bool}:
        missing = np.fromiter(map(_is_missing, cells), bool, len(cells))
        kinds = {type(cell) for cell, is_missing in zip(cells, missing.tolist()) if not is_missing}
    if all(issubclass(kind, Real | np.bool_) for kind in kinds):
        filled = cells if missing is None else [0 if gap else cell for cell, gap in zip(cells, missing.tolist())]
        if (dtype := _dtype_of(kinds, filled)) is not None:
            return _native.Column.of_numbers(np.array(filled, dtype), missing)
    return _native.Column.of_text(_texts(cells, originals), None)


def _dtype_of(kinds: set[type], cells: list[Any]) -> type | None:
    """There is none for integers that are too long for 64 bits, which keep their digits as text."""
    if kinds and kinds <= {bool, np.bool_}:
        return np.bool_
    if not all(issubclass(kind, Integral | np.bool_) for kind in kinds):
        return np.float64
    least, most = int(min(cells, default=0)), int(max(cells, default=0))
    return next((it for it in (np.int64, np.uint64) if np.iinfo(it).min <= least and most <= np.iinfo(it).max), None)


def _is_missing(cell: object) -> bool:
    if isinstance(cell, float | np.floating):
        return math.isnan(cell)
    if isinstance(cell, np.datetime64 | np.timedelta64):
        return bool(np.isnat(cell))
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def _texts(cells: list[Any], originals: Originals | None) -> list[str]:
    texts = [cell if type(cell) is str else "" if _is_missing(cell) else str(cell) for cell in cells]
    if originals is not None:
        others = ((text, cell) for text, cell in zip(texts, cells) if text and not isinstance(cell, str))
        originals.update((text, cell) for text, cell in others if isinstance(cell, Hashable))
    return texts


def values_of(column: _native.Column) -> Array:
    """A missing float is NaN. Any other column with gaps, and text, is an array of objects with `None` there."""
    cells, missing = column.cells()
    values = objects(cells) if isinstance(cells, list) else cells
    if missing is not None:
        values = values.astype(object)
        values[missing] = None
    return values


def attribute_columns(rows: list[Mapping[Any, Any]]) -> dict[str, _native.Column]:
    """The columns of a dict for each row. An attribute that holds lists, dicts or arrays has no place in one."""
    names = dict.fromkeys(name for row in filter(None, rows) for name in row)
    return scalar_columns((name, [row.get(name) for row in rows]) for name in names)


def scalar_columns(attributes: Iterable[tuple[Hashable, list[Any]]]) -> dict[str, _native.Column]:
    table = Table()
    for name, cells in attributes:
        if not any(issubclass(kind, list | dict | set | np.ndarray) for kind in set(map(type, cells))):
            table.add(name, cells)
    return table.columns
