"""Nearest neighbours whose queries are shared among the workers. Each has all the vectors."""

from functools import partial
from itertools import pairwise
from typing import Any, Literal, Unpack

import numpy as np
from distributed import Client

from .. import _native, _run
from .._arrays import Array
from .._catalog import kind_named
from .._errors import ArgumentTypeError, warn
from .._keywords import VectorOptions, require_known
from .._neighbors import Neighbors, Vectors
from ._engines import worker_engine
from ._mapping import map_keywords
from ._workers import Workers, on_workers


def neighbors(
    vectors: Any,
    neighbors: int = 15,
    *,
    metric: Literal["euclidean", "cosine"] = "euclidean",
    queries: Any = None,
    nodes: Any = None,
    client: Client | None = None,
    **options: Unpack[VectorOptions],
) -> Neighbors:
    """As `springfield_graph.neighbors`, on all workers. The search is always exact."""
    for name in options.keys() & {"search", "recall", "seed"}:
        raise ArgumentTypeError(name, "the search on a cluster is always exact")
    require_known(options, set(VectorOptions.__annotations__))
    _run.job_of(kind_named("nearest_neighbors"), {"neighbors": neighbors, "metric": metric}, None)
    is_cosine = metric.lower() == "cosine"
    given = Vectors(vectors, queries, nodes, options, center=not is_cosine)
    warn(given.rows.notes)
    arrays = [values.reshape(-1, columns) for values, columns in (_native.array_values(it) for _, it in given.arrays)]
    # A vector finds itself too.
    search = partial(_search, neighbors + (queries is None), metric)

    def search_all(workers: Workers) -> list[tuple[Array, Array]]:
        cuts = [len(arrays[-1]) * share // len(workers) for share in range(len(workers) + 1)]
        shares = [{"rows": slice(first, end)} for first, end in pairwise(cuts) if first < end]
        return map_keywords(workers, search, arrays, shares or [{"rows": slice(0)}])

    indices, distances = (np.concatenate(parts) for parts in zip(*on_workers(client, search_all), strict=True))
    if queries is not None:
        return Neighbors(indices, distances, None, given.rows.ids, None)
    joined = _native.join_neighbors(given.rows.native, given.arrays[0][1], is_cosine, indices, distances)
    outcome: Any = {"neighbors": joined, "figures": {}}
    return Neighbors._of(outcome, given)


def _search(count: int, metric: Any, arrays: list[Array], rows: slice) -> tuple[Array, Array]:
    """The first of `arrays` is the vectors, and the last the queries."""
    queries = arrays[-1][rows]
    if len(arrays) > 1 and not np.isfinite(queries).all():
        # The error then counts the rows of all queries.
        queries = arrays[-1]
    found = _run.neighbors(arrays[0], count, metric=metric, queries=queries, engine=worker_engine(), progress=False)
    return found.indices, found.distances
