"""What each worker does in an iteration of PageRank.

Only the *change* of the scores is multiplied, in single precision, and it is added to scores in double precision. The
rounding thus shrinks with the change.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._errors import ArgumentError
from .._graph import Graph
from .._run import run
from ._blocks import Block, Slice, local_graph
from ._engines import worker_engine
from ._grid import Floats, Integers, Span


class Rows(NamedTuple):
    """A block as a matrix. Its sources and its targets are each numbered from 0, so no row or column is spare."""

    graph: Graph
    sources: Integers
    """Where each is in the vector that arrives."""
    targets: Integers
    """Where each is in the vector that leaves."""


class Walk(NamedTuple):
    """What stays the same for the nodes of a slice."""

    shares: Floats
    """One over the weight that leaves each, or 0 if none does."""
    restarts: Floats | float


class Scores(NamedTuple):
    values: Floats
    change: Floats


class Totals(NamedTuple):
    """Of the scores, or of their change."""

    sum: float
    dangling: float
    """The part that is on nodes with no way out."""
    size: float
    """The sum of the magnitudes."""
    peak: float


@dataclass(frozen=True)
class Step:
    damping: float
    of_scores: bool
    """It multiplies the scores themselves, and not their last change."""
    restarting: float
    """How much of what it multiplies goes to the restarts."""
    scale: float = 1.0
    """Keeps a small change within the range of single precision."""
    is_exact: bool = False
    """The hosts multiply, in double precision."""


def is_mirrored(block: Block) -> bool:
    return block.is_mirrored


def make_rows(block: Block, nodes: Integers, column: Span, row: Span, *, loop_factor: float) -> Rows:
    ends, places = np.empty((len(block.sources), 2), np.uint32), []
    for end, (own, span) in enumerate([(block.sources, column), (block.targets, row)]):
        is_used = np.zeros(len(nodes), bool)
        is_used[own] = True
        ends[:, end] = (np.cumsum(is_used) - 1)[own]
        places.append(span.places(nodes[is_used]))
    weights = block.weights
    if weights is not None:
        weights = np.where(block.sources == block.targets, loop_factor * weights, weights).astype(np.float32)
    return Rows(local_graph(ends, max(map(len, places)), weights), *places)


def out_weights(rows: Rows, column: Span) -> list[Floats]:
    """The weight that leaves each node of the column's slices within this block."""
    sums = np.zeros(len(column))
    sums[rows.sources] = np.bincount(rows.graph.edges[:, 0], rows.graph.weights, len(rows.sources))
    return column.split(sums)


def make_walk(own: Slice, out_weights: list[Floats], restarts: "pd.Series[float] | float", *, option: str) -> Walk:
    leaving = np.sum(out_weights, axis=0)
    shares = np.divide(1.0, leaving, out=np.zeros_like(leaving), where=leaving > 0)
    if isinstance(restarts, float):
        return Walk(shares, restarts)
    amounts = np.zeros(len(shares))
    places = own.ids.get_indexer(restarts.index)
    for stray in restarts.index[places < 0][:1].tolist():
        raise ArgumentError(option, f"the graph has no node with the id {stray!r}")
    amounts[places] = restarts.to_numpy()
    return Walk(shares, amounts)


def start(walk: Walk) -> Scores:
    return Scores(np.zeros_like(walk.shares) + walk.restarts, np.zeros_like(walk.shares))


def send(walk: Walk, scores: Scores, *, step: Step) -> Floats:
    """What each node of the slice sends along a weight of 1."""
    sent = (scores.values if step.of_scores else scores.change) * walk.shares * step.scale
    return sent if step.is_exact else sent.astype(np.float32)


def multiply(rows: Rows, sent: list[Floats], row: Span) -> list[Floats]:
    """What arrives through this block at each node of the row's slices."""
    own = np.concatenate(sent)[rows.sources]
    arrived = np.zeros(len(row), own.dtype)
    if own.dtype == np.float64:
        (sources, targets), weights = rows.graph.edges.T, rows.graph.weights
        terms = own[sources] if weights is None else own[sources] * weights
        arrived[rows.targets] = np.bincount(targets, terms, len(rows.targets))
    elif len(own):
        vector = np.pad(own, (0, rows.graph.node_count - len(own)))
        product = run("spmm", rows.graph, b=vector, view="reverse", engine=worker_engine(), progress=False)
        arrived[rows.targets] = product[: len(rows.targets)]
    return row.split(arrived)


def advance(walk: Walk, scores: Scores, arrived: list[Floats], *, step: Step) -> Scores:
    total = sum(arrived, np.zeros_like(scores.values))
    change = step.damping * (total / step.scale + step.restarting * walk.restarts)
    if step.of_scores:
        change += (1 - step.damping) * walk.restarts - scores.values
    return Scores(scores.values + change, change)


def totals(walk: Walk, scores: Scores) -> list[Totals]:
    is_dangling = walk.shares == 0

    def of(vector: Floats) -> Totals:
        sizes = np.abs(vector)
        return Totals(*map(float, (vector.sum(), vector[is_dangling].sum(), sizes.sum(), sizes.max(initial=0))))

    return [of(vector) for vector in scores]


def factor_changes(recent: list[Scores]) -> Floats:
    """A small matrix whose columns have the lengths and the angles of the changes."""
    return np.asarray(np.linalg.qr(np.column_stack([scores.change for scores in recent]), mode="r"))


def mix(recent: list[Scores], *, weights: Floats) -> Scores:
    """The last of `recent`, moved towards each of the others by its weight."""
    last = recent[-1]
    values, change = last.values.copy(), last.change.copy()
    for weight, scores in zip(weights, recent[:-1], strict=True):
        values += weight * (scores.values - last.values)
        change += weight * (scores.change - last.change)
    return Scores(values, change)


def finish(scores: Scores, *, total: float) -> Floats:
    return np.maximum(scores.values, 0) / total
