"""The columns of a table that the engine takes as vectors. Queries need the same ones."""

from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

import numpy as np

from . import _native
from ._arrays import is_a
from ._columns import table_of, values_of
from ._errors import FormatError
from ._keywords import to_json

_LISTS_NOTE = "the vectors are the column "


def columns_of(table: Any) -> dict[str, Any]:
    """A table's columns by name, each in its own type."""
    table = table.collect() if is_a(table, "polars", "LazyFrame") else table
    if isinstance(table, Mapping) or is_a(table, "pandas", "DataFrame"):
        return {str(name): cells for name, cells in table.items()}
    if isinstance(table, np.ndarray):
        return {name: table[name] for name in table.dtype.names or ()}
    if is_a(table, "polars", "DataFrame"):
        return table.to_dict()
    if is_a(table, "pyarrow", "Table", "RecordBatch"):
        return dict(zip(table.column_names, table.columns))
    return {name: values_of(column) for name, column in table_of("vectors", table).columns.items()}


def vector_names(columns: Mapping[str, Any], asked: Sequence[str] | None, notes: Sequence[str]) -> list[str]:
    """In the order of the coordinates, after a reading that gave `notes`. Lists that are written as text have none."""
    firsts = {name: next(iter(np.asarray(_head(cells))), None) for name, cells in columns.items()}
    lists = [name for name, cell in firsts.items() if isinstance(cell, list | tuple | np.ndarray)]
    if any(note.startswith(_LISTS_NOTE) for note in notes):
        return [name for name in lists if f'{_LISTS_NOTE}"{name}"' in notes]
    if asked and asked[0] in lists:
        return [asked[0]]
    numeric = {name: isinstance(cell, Number) and not isinstance(cell, bool) for name, cell in firsts.items()}
    try:
        if not asked:
            return _taken(numeric, None)
        parts = ([name] if numeric.get(name) else _taken(numeric, [name]) for name in asked)
        return list(dict.fromkeys(name for part in parts for name in part))
    except FormatError:
        return []


def _head(cells: Any) -> Any:
    return getattr(cells, "iloc", cells)[:1]


def _taken(numeric: Mapping[str, bool], asked: list[str] | None) -> list[str]:
    """Has the engine read two rows in which each numeric column holds its own place. What it leaves are attributes."""
    rows = {name: [float(place) if numeric[name] else "text"] * 2 for place, name in enumerate(numeric)}
    probe = list(table_of("vectors", rows).columns.items())
    (_, nodes, _), _ = _native.read_vectors(probe, to_json({"vector_columns": asked}), False)
    left = {values_of(column)[0] for _, column in nodes.columns()}
    return [name for place, name in enumerate(numeric) if numeric[name] and place not in left]
