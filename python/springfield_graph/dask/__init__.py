"""Jobs on the workers of a Dask cluster, each of which has one engine.

    import dask.dataframe as dd
    from dask.distributed import Client

    import springfield_graph.dask as sfd

    client = Client(n_workers=4)  # one for each GPU
    ranks = sfd.pagerank(dd.read_parquet("edges/"))
    ranks.frame.nlargest(10, "pagerank").compute()

Every function blocks, and takes a `client` in place of the current one.
"""

try:
    import dask.dataframe as _dataframe  # noqa: F401
    import distributed as _distributed  # noqa: F401
except ImportError as error:
    raise ImportError(f"{__name__} needs Dask: pip install 'dask[dataframe,distributed]'") from error

from ._components import components
from ._engines import configure, worker_engine
from ._mapping import map_graphs, map_seeds
from ._neighbors import neighbors
from ._pagerank import pagerank
from ._result import FrameResult
from ._shares import betweenness, closeness, harmonic

__all__ = [
    "FrameResult",
    "betweenness",
    "closeness",
    "components",
    "configure",
    "harmonic",
    "map_graphs",
    "map_seeds",
    "neighbors",
    "pagerank",
    "worker_engine",
]
