"""The graph and the seed that scanpy's arguments name."""

from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse

from .._errors import ArgumentError

AnnData = Any


def adjacency_of(adata: AnnData, adjacency: Any, neighbors_key: str | None, obsp: str | None) -> sparse.csr_array:
    if adjacency is None:
        adjacency = adata.obsp[_graph_key(adata, neighbors_key, obsp)]
    if adjacency.shape != (adata.n_obs, adata.n_obs):
        raise ArgumentError("adjacency", f"it has the shape {adjacency.shape}, for {adata.n_obs} observations")
    return sparse.csr_array(adjacency)


def _graph_key(adata: AnnData, neighbors_key: str | None, obsp: str | None) -> str:
    if obsp is not None:
        if neighbors_key is not None:
            raise ArgumentError("obsp", "it names a graph, and so does `neighbors_key`; give only one")
        if obsp not in adata.obsp:
            raise ArgumentError("obsp", f"there is no {obsp!r} among {list(adata.obsp)}")
        return obsp
    if neighbors_key is not None and neighbors_key not in adata.uns:
        raise ArgumentError("neighbors_key", f"there is no {neighbors_key!r} in `adata.uns`")
    key = adata.uns.get(neighbors_key or "neighbors", {}).get("connectivities_key", "connectivities")
    if key not in adata.obsp:
        raise ArgumentError("adata", f"it has no graph in obsp[{key!r}]; run `sc.pp.neighbors` first")
    return key


def seed_of(random_state: Any) -> int:
    """From a number, a NumPy generator or None, which as in scikit-learn stands for NumPy's global one."""
    if isinstance(random_state, Integral):
        return int(random_state)
    source = np.random if random_state is None else random_state
    if not hasattr(source, "bytes"):
        raise ArgumentError("random_state", f"it takes a whole number, a NumPy generator or None, not {random_state!r}")
    return int.from_bytes(source.bytes(4))
