"""One partition of a table as arcs, checked and marked with their blocks."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._errors import ArgumentError, FormatError
from ._grid import Floats, Grid, Integers, run_starts

TEXT = "string[pyarrow]"
_WEIGHTS = 1e-25, 1e20
"""What the engine's rankings take, beside 0."""
ROW_BITS = 40
"""An appearance has its partition above these bits."""


@dataclass(frozen=True)
class Reading:
    """How rows become arcs."""

    source: Hashable
    target: Hashable
    weight: Hashable | None
    id_type: str
    both_ways: bool
    """Each edge but a loop is an arc back too, which has a negative count."""
    keeps_order: bool
    """Each arc has a number that grows with its place in the table, and is even."""


def id_type_of(columns: Sequence["pd.Series[Any]"]) -> str:
    """The one type that holds the ids of all `columns`. Equal ids must have equal hashes."""
    types = [it.cat.categories.dtype if isinstance(it.dtype, pd.CategoricalDtype) else it.dtype for it in columns]
    if any(dtype.kind not in "iuf" for dtype in types):
        return TEXT
    return "uint64" if any(dtype.kind == "u" and dtype.itemsize == 8 for dtype in types) else "int64"


def arcs_of_edges(rows: pd.DataFrame, reading: Reading, grid: Grid, partition: int) -> pd.DataFrame:
    """Rows that are the same become one with their count, so that no shuffle piles them up on one worker."""
    ends = [_ids(rows[name], reading.id_type, f"the column {name!r}") for name in (reading.source, reading.target)]
    codes, ids = pd.factorize(pd.concat(ends, ignore_index=True))
    sources, targets = codes.reshape(2, -1)
    weights = None if reading.weight is None else _weights(rows[reading.weight], ends)
    keys = [sources * len(ids) + targets] + ([] if weights is None else [weights])
    order = np.lexsort(keys[::-1])
    starts = run_starts(*(key[order] for key in keys))
    kept, counts = order[starts], np.diff(starts, append=len(order))
    sources, targets = sources[kept], targets[kept]
    if reading.both_ways:
        back = sources != targets
        sources, targets = np.concatenate([sources, targets[back]]), np.concatenate([targets, sources[back]])
        kept, counts = np.concatenate([kept, kept[back]]), np.concatenate([counts, -counts[back]])
    weights = None if weights is None else weights[kept]
    return _frame(ids, sources, targets, counts, weights, _places(reading, partition, kept), grid)


def arcs_of_nodes(column: "pd.Series[Any]", reading: Reading, grid: Grid, partition: int) -> pd.DataFrame:
    """A loop with the count 0 for each id, which makes it a node and no more."""
    ids = pd.Index(_ids(column, reading.id_type, "`nodes`"))
    rows = np.arange(len(ids))
    weights = None if reading.weight is None else np.zeros(len(ids))
    return _frame(ids, rows, rows, np.zeros_like(rows), weights, _places(reading, partition, rows), grid)


def _places(reading: Reading, partition: int, rows: Integers) -> Integers | None:
    return (partition << ROW_BITS) + 2 * rows.astype(np.int64) if reading.keeps_order else None


def _frame(
    ids: "pd.Index[Any]",
    sources: Integers,
    targets: Integers,
    counts: Integers,
    weights: Floats | None,
    appearances: Integers | None,
    grid: Grid,
) -> pd.DataFrame:
    slices = grid.slices_of(ids)
    columns = {
        "block": grid.blocks_of(slices[sources], slices[targets]),
        "source": ids.array.take(sources),
        "target": ids.array.take(targets),
        "count": counts.astype(np.int32),
        "weight": weights,
        "appearance": appearances,
    }
    return pd.DataFrame({name: column for name, column in columns.items() if column is not None}, copy=False)


def _ids(column: "pd.Series[Any]", id_type: str, what: str) -> "pd.Series[Any]":
    if column.empty:
        return pd.Series(dtype=id_type)
    if column.isna().any():
        raise FormatError(f"{what} has a row without an id; drop such rows with `dropna`")
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(column.cat.categories.dtype)
    kind = column.dtype.kind
    if kind == "f":
        # Past this, two ids may have been rounded to one.
        largest = 2 ** (np.finfo(f"f{column.dtype.itemsize}").nmant + 1)
        numbers = column.to_numpy(np.float64)
        if len(strays := numbers[(numbers != np.floor(numbers)) | (np.abs(numbers) >= largest)]):
            raise FormatError(f"{what} has the id {strays[0]}, which is no exact integer; make it integers or text")
        column = column.astype(np.int64)
    if id_type == TEXT:
        column = column.astype(TEXT)
        if (column == "").any():
            raise FormatError(f"{what} has a row whose id is empty")
        return column
    if kind not in "iuf":
        raise FormatError(f"{what} has numbers in its first rows and text later; make it all text with `astype(str)`")
    limits = np.iinfo(id_type)
    if int(column.min()) < limits.min or int(column.max()) > limits.max:
        raise FormatError(f"the ids are signed and unsigned, and {what} does not fit {id_type}; make them all text")
    return column.astype(id_type)


def _weights(column: "pd.Series[Any]", ends: Sequence["pd.Series[Any]"]) -> Floats:
    try:
        weights = pd.to_numeric(column).to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise FormatError(f"the weights in {column.name!r} are not all numbers ({error}); pass `weight=None`") from None
    # Adding 0 makes -0.0 the same as 0.0.
    weights = np.where(np.isnan(weights), 1.0, weights) + 0.0
    least, most = _WEIGHTS
    for row in np.flatnonzero((weights != 0) & ((weights < least * (1 - 1e-7)) | (weights > most * (1 + 1e-7))))[:1]:
        rule = "no negative weights. Make them positive"
        if weights[row] > 0:
            rule = f"0 and weights from {least:g} to {most:g}. Rescale them"
        edge = f"the edge from {ends[0].iloc[row]} to {ends[1].iloc[row]} has weight {weights[row]}"
        raise ArgumentError("weight", f"{edge}, and pagerank takes {rule}, or leave them out (`weight=None`)")
    return weights
