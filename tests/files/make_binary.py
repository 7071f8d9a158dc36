"""Writes the files of tests/files/binary with the libraries that people write theirs with.

    python tests/files/make_binary.py

Needs numpy, scipy, pandas, pyarrow, polars and openpyxl.
"""

import datetime as dt
import decimal
import shutil
import uuid
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.sparse

OUT = Path(__file__).with_name("binary")
ROADS = {"from": ["Rome", "Pisa", "Lucca"], "to": ["Pisa", "Lucca", "Rome"], "distance": [360.0, 20.5, 0.1]}
TOWNS = {"id": ["Lucca", "Rome", "Pisa", "Elba"], "people": [89, 2750, 90, 32], "coast": [False, False, True, True]}
POINTS = np.array([[0.5, 1, 2], [3, 4, 5], [6, 7, 8.25], [9, 10, 11]])


def write_stream(table, name, **options):
    with pa.ipc.new_stream(OUT / name, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, max_chunksize=2)


def roads():
    """One table, as each library saves it."""
    table = pa.table(ROADS)
    for codec in ["snappy", "gzip", "brotli", "zstd", "lz4"]:
        pq.write_table(table, OUT / f"roads-{codec}.parquet", compression=codec, store_schema=False)
    deltas = {"from": "DELTA_BYTE_ARRAY", "to": "DELTA_LENGTH_BYTE_ARRAY", "distance": "BYTE_STREAM_SPLIT"}
    for version in ["1.0", "2.0"]:
        options = {
            "use_dictionary": False,
            "column_encoding": deltas,
            "data_page_version": version,
            "compression": None,
        }
        pq.write_table(
            table, OUT / f"roads-deltas{version[0]}.parquet", row_group_size=2, store_schema=False, **options
        )
    frame = pd.DataFrame(ROADS, index=[7, 3, 5]).astype({"from": "category", "distance": "float32"})
    frame.to_parquet(OUT / "roads-pandas.parquet")
    frame.set_index(["from", "to"]).to_parquet(OUT / "roads-indexed.parquet")
    frame.to_feather(OUT / "roads-pandas.feather")
    frame.to_excel(OUT / "roads-pandas.xlsx")
    frame = pl.DataFrame(ROADS).with_columns(pl.col("to").cast(pl.Categorical))
    frame.write_parquet(OUT / "roads-polars.parquet")
    frame.write_ipc(OUT / "roads-polars.arrow")
    frame.write_ipc_stream(OUT / "roads-polars.arrows")
    write_stream(table, "roads-zstd.arrows", compression="zstd")
    ends = [pa.DictionaryArray.from_arrays([0], [town]) for town in ROADS["from"]]
    write_stream(table.set_column(0, "from", pa.chunked_array(ends)), "roads-replaced.arrows")


def towns():
    pd.DataFrame(TOWNS).set_index("id").to_parquet(OUT / "towns.parquet")
    pd.DataFrame(TOWNS).set_index("id").rename_axis(None).to_feather(OUT / "towns.feather")
    pd.DataFrame(TOWNS).to_excel(OUT / "towns.xlsx", index=False)
    pd.DataFrame({"kind": list("abc")}, index=pd.RangeIndex(10, 40, 10, name="id")).to_parquet(OUT / "range.parquet")


def types():
    moment = dt.datetime(2024, 3, 1, 12, 30, 5, 250000)
    table = pa.table(
        {
            "source": pa.array([2**64 - 1, 2**53 + 1], pa.uint64()),
            "target": pa.array([2**53 + 1, 0], pa.uint64()),
            "weight": pa.array([0.1, 2], pa.float32()),
            "signed": pa.array([-(2**63), None], pa.int64()),
            "small": pa.array([None, -3], pa.int8()),
            "whole": [1.0, 2.0],
            "flag": [True, None],
            "digits": ["007", "12"],
            "kind": pa.array(["rail", None]).dictionary_encode(),
            "day": [dt.date(2024, 2, 29), dt.date(1969, 12, 31)],
            "seen": pa.array([moment, dt.datetime(1960, 1, 2)], pa.timestamp("ns")),
            "zoned": pa.array([moment, None], pa.timestamp("us", "Europe/Rome")),
            "clock": [moment.time(), None],
            "wait": [dt.timedelta(seconds=90.5), None],
            "price": pa.array(
                [decimal.Decimal("-0.05"), decimal.Decimal("12345678901234567890.10")], pa.decimal128(30, 2)
            ),
            "half": pa.array(np.array([0.5, np.nan], np.float16)),
            "large": pa.array(["é", None], pa.large_string()),
            "view": pa.array(["longer than twelve bytes", "b"], pa.string_view()),
            "bytes": [b"text", b"\x00\xff"],
            "uuid": pa.array([uuid.UUID(int=255).bytes, None], pa.binary(16)),
            "place": [{"town": "Pisa", "at": {"x": 1}}, None],
            "tags": [["a", 'b"'], []],
            "nothing": pa.nulls(2),
            "ratio": [np.inf, 0.5],
            "tokens": [[1, 2], [3]],
            "extra": pa.array([[("k", 1)], []], pa.map_(pa.string(), pa.int8())),
            "last": [1, 2],
        }
    )
    pq.write_table(table, OUT / "types.parquet", write_statistics=False)
    with pa.ipc.new_file(OUT / "types.arrow", table.schema) as writer:
        writer.write_table(table)


def folder():
    """As Spark leaves it: partitions, bookkeeping, and parts whose types differ."""
    parts = {
        "year=2023/city=San%20Jos%C3%A9/part.2.parquet": {"src": pa.array([1], pa.int32()), "dst": [2], "note": [None]},
        "year=2023/city=San%20Jos%C3%A9/part.10.parquet": {"dst": [3], "src": [2], "note": ["late"]},
        "year=2024/city=__HIVE_DEFAULT_PARTITION__/part.0.parquet": {"src": [3], "dst": [1]},
    }
    for name, columns in parts.items():
        (OUT / "parts" / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(columns), OUT / "parts" / name, store_schema=False)
    (OUT / "parts" / "_SUCCESS").touch()


def workbooks():
    book = openpyxl.Workbook()
    book.active.title = "About"
    book.active.append(["Roads of Tuscany"])
    nodes = book.create_sheet("Nodes")
    for row in [["Id", "Label"], [3, "Lucca"], [1, "Rome, Italy"], [2, "#Pisa"]]:
        nodes.append(row)
    edges = book.create_sheet("Roads")
    edges["B1"] = "Roads, as of March"
    edges.merge_cells("B1:E1")
    rows = {
        3: ["Source", "Target", "Weight", "Opened", "Toll", "Remark"],
        4: [1.0, "2", 0.5, dt.date(2024, 3, 1), True, 'two\n"lines"'],
        5: [None, 3, 2, dt.datetime(2024, 3, 1, 8, 15), False, "#N/A"],
        7: [2, 3.0, 1e-7, None, None, " '=x "],
    }
    for number, row in rows.items():
        for column, cell in enumerate(row, 2):
            edges.cell(number, column, cell)
    edges.merge_cells("B4:B5")
    edges["J5"], edges["XFD1048576"] = "check this", "far"
    bare = book.create_sheet("Bare")
    for row in [[10, 20], [20, 30], [30, 10]]:
        bare.append(row)
    formulas = book.create_sheet("Formulas")
    for row in [["source", "target"], [1, 2], [], [2, "=A4+1"]]:
        formulas.append(row)
    book.save(OUT / "book.xlsx")
    # openpyxl computes nothing, so this puts in the value that a spreadsheet would save.
    with (
        zipfile.ZipFile(OUT / "book.xlsx") as old,
        zipfile.ZipFile(OUT / "computed.xlsx", "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            text = old.read(name).replace(b"<v />", b"<v/>").replace(b"<v></v>", b"<v/>")
            new.writestr(name, text.replace(b"</f><v/>", b"</f><v>3</v>"))


def matrices():
    directed = np.array([[0, 2, 0, 0], [0, 0, 0.1, 0], [3, 0, 0, 0], [0, 0, 0, 4]], np.float32)
    for name in ["csr", "csc", "coo", "dia"]:
        scipy.sparse.save_npz(OUT / f"directed-{name}.npz", scipy.sparse.csr_array(directed).asformat(name))
    scipy.sparse.save_npz(
        OUT / "directed-bsr.npz", scipy.sparse.bsr_matrix(directed, blocksize=(2, 2)), compressed=False
    )
    np.savez(OUT / "directed-dense.npz", directed)
    scipy.sparse.save_npz(OUT / "symmetric.npz", scipy.sparse.csr_matrix((directed + directed.T) > 0))
    scipy.sparse.save_npz(OUT / "repeats.npz", scipy.sparse.coo_array(([1, 2, 0, 5], ([1, 1, 0, 0], [2, 2, 0, 1]))))


def vectors():
    np.save(OUT / "points-half.npy", POINTS.astype("float16"))
    np.save(OUT / "points-columns.npy", np.asfortranarray(POINTS).astype(">f8"))
    np.save(OUT / "labels.npy", np.array(["a", "bé", "a", "c"]))
    np.savez_compressed(OUT / "points-arrays.npz", x=POINTS, y=[1, 0, 1, 2])
    scipy.sparse.save_npz(OUT / "points-sparse.npz", scipy.sparse.csc_array(POINTS))
    frame = pd.DataFrame({"id": [40, 30, 20, 10], "tokens": [[1], [], [2], [3]], "embedding": list(POINTS)})
    frame.to_parquet(OUT / "points-lists.parquet")
    frame = pl.DataFrame({"v": POINTS.astype("float32"), "label": list("abac")})
    frame.write_parquet(OUT / "points-fixed.parquet")
    frame.write_ipc(OUT / "points-fixed.arrow")
    frame = pd.DataFrame(POINTS, index=list("wxyz")).rename(columns=str).assign(target=[1, 0, 1, 2])
    frame.to_parquet(OUT / "points-wide.parquet")
    frame.to_excel(OUT / "points-wide.xlsx")
    faulty = {"ragged": [[1.0, 2], [3, 4], [5]], "absent": [[1.0], None, [2]], "gap": [[1.0], [2], [None]]}
    pq.write_table(pa.table(faulty), OUT / "faulty-vectors.parquet", store_schema=False)


if __name__ == "__main__":
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    for write in [roads, towns, types, folder, workbooks, matrices, vectors]:
        write()
