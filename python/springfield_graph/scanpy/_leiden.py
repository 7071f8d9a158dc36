"""A stand-in for `scanpy.tl.leiden`."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Array
from .._engine import Engine
from .._errors import ArgumentError
from .._graph import Graph
from .._run import run
from ._inputs import AnnData, adjacency_of, seed_of


def leiden(
    adata: AnnData,
    resolution: float = 1,
    *,
    restrict_to: tuple[str, Sequence[str]] | None = None,
    random_state: Any = 0,
    key_added: str = "leiden",
    adjacency: Any = None,
    directed: bool | None = None,
    use_weights: bool = True,
    n_iterations: int = -1,
    neighbors_key: str | None = None,
    obsp: str | None = None,
    copy: bool = False,
    flavor: str | None = None,
    engine: Engine | None = None,
) -> AnnData | None:
    """Clusters the observations by Leiden, for modularity.

    It writes the categories "0", "1" and so on, by falling size, to `obs[key_added]`, and its parameters and the
    modularity to `uns[key_added]`.

    Args:
        adata: The annotated data, after `sc.pp.neighbors`.
        resolution: Higher gives more and smaller clusters.
        restrict_to: A column of `obs` and some of its categories. Only those are clustered, and get names such as
            "2,0". The default key is then "leiden_R".
        random_state: Seeds the order in which observations move.
        key_added: The key of the result.
        adjacency: The graph, in place of the neighbours' connectivities.
        directed: True is refused unless the graph is symmetric, where direction makes no difference.
        use_weights: Whether the connectivities count, or each edge as 1.
        n_iterations, flavor: Accepted so that a call to scanpy needs no change. The engine decides when to stop.
        neighbors_key, obsp: Where to find the graph, as in scanpy.
        copy: Returns a copy with the result, and leaves `adata` as it is.
        engine: The engine to run on, in place of the default one.
    """
    matrix, seed = adjacency_of(adata, adjacency, neighbors_key, obsp), seed_of(random_state)
    if restrict_to is not None:
        chosen = _members(adata, *restrict_to)
        matrix = matrix[chosen][:, chosen]
    if directed and (matrix != matrix.T).nnz:
        raise ArgumentError("directed", "the engine's modularity ignores direction, and this graph is not symmetric")
    graph = Graph(matrix, directed=False, weight=bool(use_weights))
    found = run("communities", graph, resolution=resolution, seed=seed, engine=engine)

    clusters = np.asarray(found)
    labels = pd.Categorical.from_codes(clusters, np.arange(clusters.max(initial=-1) + 1).astype(str))
    if restrict_to is not None:
        names = np.array(adata.obs[restrict_to[0]].astype(str), object)
        names[chosen] = [f"{'-'.join(restrict_to[1])},{cluster}" for cluster in clusters.tolist()]
        labels = pd.Categorical(names, sorted(pd.Series(names).dropna().unique(), key=_natural_order))
        key_added = "leiden_R" if key_added == "leiden" else key_added

    adata = adata.copy() if copy else adata
    adata.obs[key_added] = labels
    params = {"resolution": resolution, "random_state": seed, "n_iterations": n_iterations}
    adata.uns[key_added] = {"params": params, "modularity": found.figures["modularity"]}
    return adata if copy else None


def _members(adata: AnnData, key: str, categories: Sequence[str]) -> Array:
    if key not in adata.obs:
        raise ArgumentError("restrict_to", f"`adata.obs` has no column {key!r}")
    known = set(adata.obs[key].unique())
    if isinstance(categories, str) or not all(isinstance(name, str) and name in known for name in categories):
        raise ArgumentError("restrict_to", f"{categories!r} is no list of the categories of {key!r}, which are text")
    return np.flatnonzero(adata.obs[key].isin(categories))


def _natural_order(name: str) -> list[str | int]:
    """Puts "2,9" before "2,10"."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", name))]
