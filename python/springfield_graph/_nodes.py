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


def node_table(nodes: Any) -> Table:
    """A table, a count or a list of ids, as a table."""
    if isinstance(nodes, Integral):
        return table_of("nodes", {"id": np.arange(int(nodes))})
    if is_a(nodes, "networkx.classes.reportviews", "NodeView") or not is_table(nodes):
        return table_of("nodes", {"id": list(nodes) if isinstance(nodes, Mapping) else nodes})
    table = table_of("nodes", nodes)
    # An unnamed index of integers may be what a filter left of the row numbers.
    has_index = is_a(nodes, "pandas", "DataFrame") and nodes.index.names == [None]
    if not has_index or nodes.index.dtype.kind in "iu" or key_of(table) is not None:
        return table
    keyed = table_of("nodes", {"id": nodes.index})
    return Table(keyed.columns | table.columns, keyed.originals | table.originals)


def key_of(table: Table) -> str | None:
    return next((name for name in table.columns if name.lower() == "id"), None)


def join(data: GraphData, nodes: Any) -> GraphData:
    """Gives nodes that have an order of their own the ids or the attributes in `nodes`."""
    count, are_numbered = data.ids.count, type(data.ids) is Ids
    if nodes is None or (isinstance(nodes, Integral) and nodes == count):
        return data
    if is_path(nodes) or isinstance(nodes, Integral):
        raise ArgumentError("nodes", f"this graph has its {count} nodes, and takes a list of their ids or a data frame")
    if isinstance(nodes, dict) and all(isinstance(values, Mapping) for values in nodes.values()):
        by_id = {str(name): in_order("nodes", values, data.ids, None) for name, values in nodes.items()}
        return data.with_columns({name: column_of(name, values) for name, values in by_id.items()})
    if not is_table(nodes) or is_a(nodes, "networkx.classes.reportviews", "NodeView"):
        if not are_numbered:
            raise ArgumentError("nodes", "this graph has ids of its own, and takes only a table of attributes")
        return data.with_ids(nodes)
    table = node_table(nodes)
    has_named_index = is_a(nodes, "pandas", "DataFrame") and nodes.index.name is not None
    first = next(iter(table.columns), None)
    key = key_of(table) or (first if has_named_index or not are_numbered else None)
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
