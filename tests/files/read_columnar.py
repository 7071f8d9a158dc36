"""Reads the tables in a folder with pyarrow, polars and pandas, and compares the edges with the file they came from."""

import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

folder, original = Path(sys.argv[1]), pq.read_table(sys.argv[2])
SAME = original.column_names[: original.column_names.index("price") + 1]
IDS = [2**64 - 1, 2**53 + 1, 0]
READERS = {
    "parquet": (pq.read_table, pl.read_parquet, pd.read_parquet),
    "arrow": (lambda path: pa.ipc.open_file(path).read_all(), pl.read_ipc, pd.read_feather),
    "arrows": (lambda path: pa.ipc.open_stream(path).read_all(), pl.read_ipc_stream),
}

for extension, readers in READERS.items():
    assert readers[0](folder / f"edges.{extension}").select(SAME).equals(original.select(SAME)), extension
    for read in readers:
        edges, nodes = (pa.table(read(folder / f"{name}.{extension}")) for name in ["edges", "nodes"])
        assert edges["source"].to_pylist() == IDS[:2] and edges["weight"].type == pa.float32(), (extension, read)
        assert nodes.to_pydict() == {"id": IDS, "rank": [0.5, 0.25, None]}, (extension, read)
