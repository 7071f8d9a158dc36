"""Times the program's reading of one graph from text, Parquet and Arrow. Needs numpy and pyarrow, and no GPU.

    cargo build --release
    python3 benches/columnar.py target/release/springfield

Each figure is the median of whole runs of `info`, which reads every column. The last two are runs of a scene
that writes a table of nodes, and so needs none of the edges' fifty other columns.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.feather
import pyarrow.parquet as pq
from whole_command import Bench


def edge_table(count: int) -> pa.Table:
    """Ten edges for each node, most of them within groups of a thousand."""
    random, nodes = np.random.default_rng(1), max(count // 10, 1)
    sources = random.integers(nodes, size=count)
    near = np.minimum(sources // 1000 * 1000 + random.integers(1000, size=count), nodes - 1)
    targets = np.where(random.random(count) < 0.9, near, random.integers(nodes, size=count))
    return pa.table({"source": sources, "target": targets, "weight": random.random(count, np.float32) + 0.5})


def write_files(folder: Path, count: int) -> Iterator[Path]:
    weighted = edge_table(count)
    plain = weighted.drop_columns("weight")
    named = plain.slice(0, count // 10).cast(pa.schema({"source": pa.string(), "target": pa.string()}))
    named = pa.table({name: np.char.add("user", named[name].to_numpy().astype(str)) for name in named.column_names})
    for name, table in {"plain": plain, "weighted": weighted, "named": named}.items():
        pyarrow.csv.write_csv(table, folder / f"{name}.csv", pyarrow.csv.WriteOptions(quoting_style="none"))
        pq.write_table(table, folder / f"{name}.parquet")
        yield from [folder / f"{name}.csv", folder / f"{name}.parquet"]
    pq.write_table(plain, folder / "one-row-group.parquet", row_group_size=count)
    pq.write_table(plain, folder / "zstd.parquet", compression="zstd", row_group_size=122_880)
    pyarrow.feather.write_feather(plain, folder / "lz4.feather")
    yield from (folder / name for name in ["one-row-group.parquet", "zstd.parquet", "lz4.feather"])


def write_scenes(folder: Path, count: int) -> Iterator[Path]:
    """A scene for a table of two columns, and one for the same with fifty more."""
    table, random = edge_table(count).drop_columns("weight"), np.random.default_rng(2)
    for name, more in {"narrow": 0, "wide": 50}.items():
        others = {f"other{index}": random.random(count) for index in range(more)}
        pq.write_table(pa.table({"source": table[0], "target": table[1], **others}), folder / f"{name}.parquet")
        graphs, outputs = f'{{"g": File(path: "{name}.parquet")}}', f'[Table(path: r#"{folder / "nodes.csv"}"#)]'
        (folder / f"{name}.ron").write_text(f"Scene(version: 1, graphs: {graphs}, outputs: {outputs})")
        yield folder / f"{name}.ron"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("--edges", type=int, default=10_000_000, help="named, narrow and wide have a tenth of them")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--write", action="store_true", help="only write the files, into the folder PROGRAM")
    arguments = parser.parse_args()
    if arguments.write:
        files = [
            *write_files(arguments.program, arguments.edges),
            *write_scenes(arguments.program, arguments.edges // 10),
        ]
        print(*files, sep="\n")
        return
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, since a child's peak memory starts at its parent's.
        writer = [sys.executable, __file__, folder, "--write", "--edges", str(arguments.edges)]
        bench = Bench(arguments.program.resolve(), Path(folder), arguments.runs)
        for path in map(Path, subprocess.check_output(writer, text=True).splitlines()):
            command: list[str | Path] = [bench.program, "run" if path.suffix == ".ron" else "info", path]
            seconds, peak = map(statistics.median, zip(*(bench.run(command) for _ in range(bench.runs))))
            print(f"{path.name:24} {seconds:6.3f} s {peak / 1e6:6.0f} MB")


if __name__ == "__main__":
    main()
