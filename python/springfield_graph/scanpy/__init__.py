"""Steps of a scanpy analysis on the GPU. They read and write an `AnnData` where scanpy does, so its plots work.

import scanpy as sc
from springfield_graph import scanpy as sfs

sc.pp.neighbors(adata, transformer=sfs.NeighborsTransformer(15))
sfs.leiden(adata)
sfs.draw_graph(adata)
sc.pl.draw_graph(adata, color="leiden")
"""

from ._draw_graph import draw_graph
from ._leiden import leiden
from ._transformer import NeighborsTransformer

__all__ = ["NeighborsTransformer", "draw_graph", "leiden"]
