"""From shuffled arcs to each worker's block and slice, with the nodes numbered across the cluster."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from distributed import Future

from .. import _native
from .._data import GraphData
from .._graph import Graph
from .._ids import Ids
from ._edges import Edges
from ._grid import Floats, Grid, Integers, least_by_group, narrowed, run_starts
from ._workers import Workers


class Block(NamedTuple):
    """The arcs of one worker, with repeats made one, among the nodes that they touch.

    Nodes and arcs are sorted, so nothing depends on the order in which the shuffle delivered them.
    """

    ids: list[pd.Index[Any]]
    """Those in each slice of the worker's row and column."""
    appearances: list[Integers] | None
    """Where the table first names each of them."""
    sources: Integers
    targets: Integers
    weights: Floats | None
    is_mirrored: bool
    """Whether each edge but for the loops was listed in both directions, with one weight."""


class Slice(NamedTuple):
    """The nodes of one worker, sorted by id."""

    ids: pd.Index[Any]
    appearances: Integers | None


@dataclass(frozen=True)
class Partitioned:
    """A graph on the workers. Each list has an item for each of them."""

    grid: Grid
    blocks: list[Future[Any]]
    slices: list[Future[Any]]
    nodes: list[Future[Any]]
    """The numbers that the nodes of a block have across the cluster."""
    starts: Integers
    """The number of each slice's first node, and then the number of nodes."""


def partition(workers: Workers, edges: Edges) -> Partitioned:
    """Shuffles `edges` to their blocks. Only the distinct ids of a block then go to the slices, to be numbered."""
    grid = Grid.of(len(workers))
    crosses = grid.crosses()
    arcs = edges.shuffled(workers, grid)
    workers.renumber_by(arcs)
    blocks = workers.each(_make_block, arcs, crosses, grid=grid)
    del arcs
    named = workers.exchange(workers.each(_named_nodes, blocks), crosses)
    slices = workers.each(_make_slice, named)
    places = workers.exchange(workers.each(_find_places, slices, named), crosses)
    del named
    starts = np.cumsum([0, *workers.gather(workers.each(_count_nodes, slices))])
    nodes = workers.each(_number_nodes, places, [starts[cross] for cross in crosses])
    return Partitioned(grid, blocks, slices, nodes, starts)


def local_graph(ends: Integers, count: int, weights: Floats | None) -> Graph:
    """A directed graph of `count` nodes, with a row of `ends` for each arc."""
    native = _native.Graph.of_edges(count, ends, directed=True)
    return Graph._of(GraphData(native if weights is None else native.with_weights(weights), Ids(count)))


def _make_block(arcs: pd.DataFrame, cross: list[int], *, grid: Grid) -> Block:
    codes, ids = pd.factorize(pd.concat([arcs["source"], arcs["target"]], ignore_index=True), sort=True)
    slices = grid.slices_of(ids)
    order = np.argsort(slices, kind="stable")
    sources, targets = narrowed(np.argsort(order), len(ids))[codes].reshape(2, -1)
    parts = np.split(np.arange(len(ids)), np.searchsorted(slices[order], cross[1:]))
    appearances = None
    if "appearance" in arcs:
        rows = arcs["appearance"].to_numpy()
        least = least_by_group(np.concatenate([sources, targets]), np.concatenate([rows, rows + 1]), len(ids))
        appearances = [least[part] for part in parts]
    weights = arcs["weight"].to_numpy() if "weight" in arcs else None
    merged = _merge_arcs(sources, targets, weights, arcs["count"].to_numpy())
    return Block([ids[order[part]] for part in parts], appearances, *merged)


def _merge_arcs(
    sources: Integers, targets: Integers, weights: Floats | None, counts: Integers
) -> tuple[Integers, Integers, Floats | None, bool]:
    """Makes one arc of those with the same ends. A negative count is of edges that were listed the other way round."""
    keys = [targets, sources] if weights is None else [targets, sources, weights]
    order = np.lexsort(keys[::-1])
    starts = run_starts(*(key[order] for key in keys))
    forward, backward = (np.add.reduceat(np.maximum(sign * counts[order], 0), starts) for sign in (1, -1))
    firsts = order[starts]
    sources, targets = sources[firsts], targets[firsts]
    is_mirrored = bool(np.all((forward == backward) | (sources == targets)))
    # Without direction, an edge and its reverse are one edge, and their strengths add.
    amounts = np.maximum(forward, backward) if weights is None else (forward + backward) * weights[firsts]
    starts = run_starts(targets, sources)
    amounts = np.add.reduceat(amounts.astype(np.float64), starts)
    kept, amounts = starts[amounts > 0], amounts[amounts > 0]
    is_plain = weights is None and np.all(amounts == 1)
    return sources[kept], targets[kept], None if is_plain else amounts, is_mirrored


def _named_nodes(block: Block) -> list[Slice]:
    return [Slice(ids, block.appearances[at] if block.appearances else None) for at, ids in enumerate(block.ids)]


def _make_slice(parts: list[Slice]) -> Slice:
    codes, ids = parts[0].ids.append([part.ids for part in parts[1:]]).factorize(sort=True)
    appearances = [part.appearances for part in parts if part.appearances is not None]
    return Slice(ids, least_by_group(codes, np.concatenate(appearances), len(ids)) if appearances else None)


def _find_places(own: Slice, parts: list[Slice]) -> list[Integers]:
    # A copy's hash table goes with it, where that of the slice's own index would stay.
    ids = own.ids.copy(deep=True)
    return [narrowed(ids.get_indexer(part.ids), len(ids)) for part in parts]


def _count_nodes(own: Slice) -> int:
    return len(own.ids)


def _number_nodes(places: list[Integers], firsts: Integers) -> Integers:
    return np.concatenate([part.astype(np.int64) + first for part, first in zip(places, firsts, strict=True)])
