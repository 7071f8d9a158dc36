"""A stand-in for `scanpy.tl.draw_graph`."""

from typing import Any, Literal

import numpy as np

from .._arrays import Array
from .._engine import Engine
from .._errors import ArgumentError
from .._graph import Graph
from .._run import run
from ._inputs import AnnData, adjacency_of, seed_of

_MODELS = {"fa": "forceatlas2", "fr": "fruchterman_reingold", "balanced": "balanced"}


def draw_graph(
    adata: AnnData,
    layout: Literal["fa", "fr", "balanced"] = "fa",
    *,
    init_pos: str | bool | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
    adjacency: Any = None,
    key_added_ext: str | None = None,
    neighbors_key: str | None = None,
    obsp: str | None = None,
    copy: bool = False,
    engine: Engine | None = None,
    **options: Any,
) -> AnnData | None:
    """Lays out the graph of the observations, for `sc.pl.draw_graph`.

    It writes the positions to `obsm["X_draw_graph_fa"]`, or the like for another layout, and its parameters to
    `uns["draw_graph"]`.

    Args:
        adata: The annotated data, after `sc.pp.neighbors`.
        layout: ForceAtlas2, Fruchterman-Reingold, or the engine's own default, whose maps look like UMAP's.
        init_pos: A key of `obsm` whose first columns are the start, or "paga" or True for the plotted PAGA graph. By
            default the start comes from layouts of ever finer clusters.
        random_state: Seeds the start.
        n_jobs: Accepted so that a call to scanpy needs no change.
        adjacency: The graph, in place of the neighbours' connectivities.
        key_added_ext: The end of the key, in place of `layout`.
        neighbors_key, obsp: Where to find the graph, as in scanpy.
        copy: Returns a copy with the result, and leaves `adata` as it is.
        engine: The engine to run on, in place of the default one.
        **options: Those of the engine's model, such as `iterations` (or `maxiter`), `lin_log` or `dim`. Without a
            number of iterations, it runs until it has settled.
    """
    if layout not in _MODELS:
        raise ArgumentError("layout", f"it takes one of {list(_MODELS)}, not {layout!r}; scanpy has the others")
    graph, seed = Graph(adjacency_of(adata, adjacency, neighbors_key, obsp), directed=False), seed_of(random_state)
    for name in options.keys() & {"maxiter", "niter"}:
        options["iterations"] = options.pop(name)
    if init_pos:
        options["start"] = _start(adata, init_pos, seed)[:, : options.get("dim", 2)]
    positions = np.array(run(_MODELS[layout], graph, seed=seed, engine=engine, **options), np.float64)

    adata = adata.copy() if copy else adata
    adata.uns["draw_graph"] = {"params": {"layout": layout, "random_state": seed}}
    adata.obsm[f"X_draw_graph_{key_added_ext or layout}"] = positions
    return adata if copy else None


def _start(adata: AnnData, init_pos: str | bool, seed: int) -> Array:
    if init_pos in adata.obsm:
        return np.asarray(adata.obsm[init_pos])
    if init_pos not in ("paga", True):
        raise ArgumentError("init_pos", f'{init_pos!r} is neither "paga" nor among {list(adata.obsm)}')
    if "pos" not in (paga := adata.uns.get("paga", {})):
        raise ArgumentError("init_pos", "the PAGA graph has no positions; run `sc.tl.paga` and `sc.pl.paga` first")
    # Each cluster starts as a cloud round its own position, well within the gap to the next.
    centers, clusters = np.asarray(paga["pos"]), adata.obs[paga["groups"]].cat.codes.to_numpy()
    spread = 0.1 * (np.ptp(centers, axis=0).max() or 1) / np.sqrt(len(centers))
    return centers[clusters] + np.random.default_rng(seed).normal(0, spread, (adata.n_obs, 2))
