"""The keyword `nodes`: a count, a list of ids, or a table of attributes."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from ._arrays import is_a
from ._columns import Table, column_of, is_table, table_of, values_of
from ._data import GraphData, in_order, rows_of
from ._errors import ArgumentError
from ._ids import Ids
from ._keywords import is_path

_SAMPLE = 1000


def node_table(nodes: Any, ids: Ids) -> Table:
    """A table, a count or a list of ids, as a table. pandas' index becomes the column `id` if it has the `ids`."""
    if isinstance(nodes, Integral):
        return table_of("nodes", {"id": np.arange(int(nodes))})
    if not _is_node_table(nodes):
        return table_of("nodes", {"id": list(nodes) if isinstance(nodes, Mapping) else nodes})
    table = table_of("nodes", nodes)
    if not table.columns and not is_a(nodes, "pandas", "DataFrame"):
        raise ArgumentError("nodes", "the table has no columns")
    if not is_a(nodes, "pandas", "DataFrame") or key_of(table) is not None or not _index_has_ids(nodes, ids):
        return table
    keyed = table_of("nodes", {"id": nodes.index})
    return Table(keyed.columns | table.columns, keyed.originals | table.originals)


def _is_node_table(nodes: Any) -> bool:
    return is_table(nodes) and not is_a(nodes, "networkx.classes.reportviews", "NodeView")


def _index_has_ids(frame: Any, ids: Ids) -> bool:
    """An index of integers may only number the rows, so a column that has as many of the ids comes first."""
    if frame.index.name is not None:
        return False
    if frame.index.dtype.kind not in "iu" or frame.shape[1] == 0:
        return True
    sample = frame.iloc[:_SAMPLE]

    def count(values: Any) -> int:
        found = ids.indices(values)
        return len(np.unique(found[found >= 0]))

    return count(sample.index) > max(count(values) for _, values in sample.items())


def key_of(table: Table) -> str | None:
    return next((name for name in table.columns if name.lower() == "id"), None)


def join(data: GraphData, nodes: Any, are_rows: bool = False) -> GraphData:
    """Gives nodes that keep their order the attributes in `nodes`. The rows of a matrix also take ids from it."""
    count, are_numbered = data.ids.count, are_rows and type(data.ids) is Ids
    if nodes is None or (isinstance(nodes, Integral) and nodes == count):
        return data
    if isinstance(nodes, dict) and all(isinstance(values, Mapping) for values in nodes.values()):
        by_id = {str(name): in_order("nodes", values, data.ids, None) for name, values in nodes.items()}
        return data.with_columns({name: column_of(name, values) for name, values in by_id.items()})
    if not _is_node_table(nodes):
        if not are_numbered or is_path(nodes) or isinstance(nodes, Integral):
            takes = "a list of their ids, or a data frame" if are_numbered else "only a data frame of their attributes"
            raise ArgumentError("nodes", f"this graph has its {count} nodes, and takes {takes}")
        return data.with_ids(nodes)
    # As many rows as a matrix has are its own, whatever is left of their numbers.
    is_in_turn = are_numbered and is_a(nodes, "pandas", "DataFrame") and len(nodes) == count
    table = node_table(nodes, Ids(0) if is_in_turn else data.ids)
    has_named_index = is_a(nodes, "pandas", "DataFrame") and nodes.index.name is not None
    key = key_of(table) or (next(iter(table.columns), None) if has_named_index or not are_numbered else None)
    found = data.ids.indices(table.values(key)) if key is not None else np.full(len(table), -1)
    columns = {name: column for name, column in table.columns.items() if name != key}
    data = data.with_notes(*table.notes)
    if len(table) == count and are_numbered and key is not None and (found < 0).any():
        return data.with_ids(table.values(key)).with_columns(columns)
    if len(table) == count and (found < 0).all() and key_of(table) is None:
        return data.with_columns(table.columns)
    if (found < 0).all():
        raise ArgumentError("nodes", f"it has {len(table)} rows for {count} nodes, and none of their ids")
    if len(np.unique(found[found >= 0])) < (found >= 0).sum():
        raise ArgumentError("nodes", f"several rows have the same {key!r}")
    places = rows_of(found, count)
    if strays := int((found < 0).sum()):
        data = data.with_notes(f"{strays} of the rows of `nodes` have an id that is not in the graph, and are left out")
    if gaps := int((places < 0).sum()):
        data = data.with_notes(f"`nodes` has no row for {gaps} of the nodes")
    taken = {name: np.ma.masked_array(values_of(column)[places], places < 0) for name, column in columns.items()}
    return data.with_columns({name: column_of(name, values) for name, values in taken.items()})
