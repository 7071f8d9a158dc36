"""A Dask data frame of edges: which columns are what, and its one shuffle."""

import json
import uuid
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Future, futures_of

from .. import _native
from .._columns import table_of
from .._errors import ArgumentError, ArgumentTypeError, type_name
from .._sources import Reading as Keywords
from ._arcs import Reading, arcs_of_edges, arcs_of_nodes, id_type_of
from ._grid import Grid
from ._workers import Workers

_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Edges:
    """A graph as the user has it."""

    frame: dd.DataFrame
    nodes: "dd.Series | None"
    reading: Reading
    has_lengths: bool
    """It has weights, and they are no strengths."""
    states_direction: bool
    """A column says of each edge whether it is directed."""

    @property
    def node_partitions(self) -> int:
        """They come before those of the edges."""
        return 0 if self.nodes is None else int(self.nodes.npartitions)

    def shuffled(self, workers: Workers, grid: Grid) -> list[Future[Any]]:
        """The arcs of each block, which any worker may have."""
        empty = self.frame._meta.iloc[:0]
        meta = arcs_of_edges(empty, self.reading, grid, 0)
        # With keys of its own, an attempt shares no task with one that was cancelled.
        common = {"meta": meta, "token": f"arcs-{uuid.uuid4().hex}", "enforce_metadata": False}
        arcs = self.frame.map_partitions(_on_edges, self.reading, grid, self.node_partitions, **common)
        if self.nodes is not None:
            arcs = dd.concat([self.nodes.map_partitions(_on_nodes, self.reading, grid, **common), arcs])
        blocks = arcs.set_index("block", divisions=[*range(len(grid)), len(grid) - 1])
        return sorted(futures_of(workers.client.persist(blocks)), key=lambda future: future.key[-1])


def _on_edges(rows: pd.DataFrame, reading: Reading, grid: Grid, before: int, partition_info: Any) -> pd.DataFrame:
    return arcs_of_edges(rows, reading, grid, before + partition_info["number"])


def _on_nodes(ids: "pd.Series[Any]", reading: Reading, grid: Grid, partition_info: Any) -> pd.DataFrame:
    return arcs_of_nodes(ids, reading, grid, partition_info["number"])


def read_edges(
    workers: Workers,
    frame: Any,
    nodes: Any,
    ends: tuple[str | int | None, str | int | None],
    *,
    weight: str | bool | None = False,
    weights_are: str | None = None,
    both_ways: bool = False,
    keeps_order: bool = False,
) -> Edges:
    """The engine's own rules for tables choose the columns, from the first rows."""
    if not isinstance(frame, dd.DataFrame):
        advice = "a graph that one process holds needs no cluster, or else use `dask.dataframe.from_pandas`"
        raise ArgumentTypeError("edges", f"it must be a Dask data frame, not {type_name(frame)}; {advice}")
    if not isinstance(weight, str | bool | None):
        raise ArgumentTypeError("weight", f"it takes the name of a column or None, not {type_name(weight)}")
    if frame.index.name is not None and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    sample = _first_rows(workers, frame)
    given = {name: end for name, end in zip(("source_column", "target_column"), ends, strict=True) if end is not None}
    keywords = Keywords(None, False if weight is None else weight, weights_are, None, False, given)
    summary = _summary(sample, keywords)
    names: dict[str, Hashable] = {str(name): name for name in frame.columns}
    source, target = (names.get(summary[f"{end}_column"]) for end in ("source", "target"))
    if source is None or target is None or str(source).startswith(":START_ID("):
        raise ArgumentError("edges", "it must be a plain list of edges, with a column for each end")
    nodes = _series_of(nodes)
    id_columns = [sample[source], sample[target], *([] if nodes is None else [_first_rows(workers, nodes)])]
    strengths = names.get(summary["weight_column"]) if summary["weights_are"] == "strengths" else None
    reading = Reading(source, target, strengths, id_type_of(id_columns), both_ways, keeps_order)
    columns = [name for name in (source, target, strengths) if name is not None]
    return Edges(frame[columns], nodes, reading, summary["weights_are"] == "lengths", not summary["direction_assumed"])


def _first_rows(workers: Workers, collection: Any) -> Any:
    """Those of the first partition that has any. Partitions are looked at in batches of growing size."""
    first = 0
    while True:
        end = min(collection.npartitions, 8 * first + 1)
        heads = collection.partitions[first:end].map_partitions(_head, meta=collection._meta, enforce_metadata=False)
        found = workers.gather(workers.client.compute(heads.to_delayed()))
        if end == collection.npartitions or any(map(len, found)):
            return next((rows for rows in found if len(rows)), found[0])
        first = end


def _head(rows: Any) -> Any:
    return rows.head(_SAMPLE_ROWS).reset_index(drop=True)


def _summary(sample: pd.DataFrame, keywords: Keywords) -> dict[str, Any]:
    if sample.empty:
        sample = pd.DataFrame([range(len(sample.columns))], columns=sample.columns)
    # The engine leaves out a column without a cell, and later rows may have some.
    sample = sample.copy()
    for place in np.flatnonzero(sample.isna().all()):
        sample.isetitem(place, np.ones(len(sample), np.int64))
    columns = list(table_of("edges", sample).columns.items())
    (_, summary), _ = _native.Graph.of_tables(columns, None, keywords.to_json())
    return dict(json.loads(summary))


def _series_of(nodes: Any) -> "dd.Series | None":
    if nodes is None or isinstance(nodes, dd.Series):
        return nodes
    if isinstance(nodes, dd.Index):
        return nodes.to_series()
    if isinstance(nodes, str | dd.DataFrame | pd.DataFrame) or not isinstance(nodes, Integral | Iterable):
        raise ArgumentTypeError("nodes", f"it takes a series or a list of ids, or their number, not {type_name(nodes)}")
    ids: Any = (
        np.arange(int(nodes)) if isinstance(nodes, Integral) else nodes if hasattr(nodes, "dtype") else list(nodes)
    )
    series: dd.Series = dd.from_pandas(pd.Series(ids).reset_index(drop=True), npartitions=1)
    return series if len(ids) else None
