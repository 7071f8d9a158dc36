"""Centralities whose sources are shared among the workers. Each has the whole graph."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from distributed import Client

from .._arrays import Array
from .._catalog import kind_named
from .._errors import ArgumentTypeError, warn
from .._graph import Graph, GraphLike, GraphRef, as_graph
from .._results import Column, Result
from .._run import _note_on_weights, job_of
from ._mapping import Call, map_keywords
from ._workers import Workers, on_workers


def betweenness(graph: GraphLike, *, client: Client | None = None, **options: Any) -> Result:
    """As `springfield_graph.betweenness`, with its `samples`, `seed` and `normalized`, on all workers."""
    return _from_shares("betweenness", graph, client, options, ["betweenness"], lambda sums: _rounded(sums, 7))


def closeness(graph: GraphLike, *, client: Client | None = None, **options: Any) -> Result:
    """As `springfield_graph.closeness`, with its `samples` and `seed`, on all workers."""

    def finish(reach: Array, farness: Array) -> Array:
        return _rounded(np.divide(reach**2, farness, out=np.zeros_like(reach), where=farness > 0), 10)

    return _from_shares("closeness", graph, client, options, ["reach", "farness"], finish)


def harmonic(graph: GraphLike, *, client: Client | None = None, **options: Any) -> Result:
    """As `springfield_graph.harmonic`, with its `samples` and `seed`, on all workers."""
    return _from_shares("harmonic", graph, client, options, ["harmonic"], lambda sums: _rounded(sums, 10))


def _from_shares(
    job: str,
    graph: GraphLike,
    client: Client | None,
    options: dict[str, Any],
    columns: list[str],
    finish: Callable[..., Array],
) -> Result:
    """Adds up the `columns` of one share for each worker, and has `finish` make the scores of the sums."""
    for name in options.keys() & {"shares", "share_index"}:
        raise ArgumentTypeError(name, "each worker gets one share")
    call, kind = Call(job, options), kind_named(job)
    job_of(kind, {name: value for name, value in options.items() if name not in kind.inputs}, None)
    own = as_graph(graph)
    warn(_note_on_weights(kind, own._data))

    def add_up(workers: Workers) -> Array:
        shares = [{"shares": len(workers), "share_index": index} for index in range(len(workers))]
        return np.sum(map_keywords(workers, partial(_columns_of_share, call, columns), own, shares), axis=0)

    scores = Column(finish(*on_workers(client, add_up)))
    return Result(job, own._data.ids, {job: scores}, graph=GraphRef(own), stop="completed", iterations=1)


def _columns_of_share(call: Call, columns: list[str], graph: Graph, **share: int) -> Array:
    result = call(graph, **share)
    return np.stack([result.columns[name] for name in columns])


def _rounded(scores: Array, digits: int) -> Array:
    """With as many digits as one engine gives."""
    return np.fromiter((float(f"{score:.{digits}g}") for score in scores.tolist()), np.float64, len(scores))
