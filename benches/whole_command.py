"""Times whole runs of the program.

    cargo build --release
    python3 benches/whole_command.py target/release/springfield whole names

whole    from a text file to a PNG coloured by community, for each kind of graph
names    reading a CSV of names, and the same with weights and quoted cells
picture  a PNG of 4,096 x 4,096 pixels
read     reading integers, beside igraph if that is installed

`names` and `read` need no GPU. Each figure is the median of the runs, in seconds.
"""

import argparse
import importlib.util
import itertools
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

IGRAPH = "import igraph, sys; igraph.Graph.Read_Edgelist(sys.argv[1], directed=False)"
KINDS = ["communities", "roads", "tree", "knn", "crumbs", "names", "rmat"]


class Bench:
    def __init__(self, program: Path, folder: Path, runs: int) -> None:
        self.program, self.folder, self.runs = program, folder, runs

    def graph(self, kind: str, nodes: int) -> Path:
        path = self.folder / f"{kind}-{nodes}.{'csv' if kind == 'names' else 'txt'}"
        # About half of R-MAT's nodes get an edge.
        rmat = ["--scale", str(round(math.log2(2 * nodes))), "--edge-factor", "8"]
        if not path.exists():
            size = rmat if kind == "rmat" else ["--node-count", str(nodes)]
            subprocess.run([self.program, "generate", kind, *size, "-o", path], check=True, capture_output=True)
        return path

    def quoted_names(self, nodes: int) -> Path:
        """The rows of `names` as `"user_3f2a1","user_9c0",0.5372`."""
        plain, path = self.graph("names", nodes), self.folder / f"quoted-names-{nodes}.csv"
        if not path.exists():
            weights = itertools.cycle([b'",%.4f\n"' % (1 + step * 7919 % 99991 / 1e4) for step in range(99991)])
            with open(plain, "rb") as rows, open(path, "wb") as out:
                out.write(b'"' + rows.readline().strip().replace(b",", b'","') + b'","weight"\n"')
                while block := rows.read(1 << 20) + rows.readline():
                    ends = block.replace(b",", b'","').splitlines()
                    out.write(b"".join(itertools.chain.from_iterable(zip(ends, weights))))
                out.truncate(out.tell() - 1)
        return path

    def run(self, command: list[str | Path]) -> tuple[float, int]:
        """The wall-clock seconds and the peak resident bytes of one process."""
        with open(self.folder / "log", "w+") as log:
            start = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=log, stderr=log).pid, 0)
            seconds = time.perf_counter() - start
        if status != 0:
            sys.exit((self.folder / "log").read_text())
        return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    def read(self, nodes: int) -> None:
        path, bare = self.graph("communities", nodes), self.folder / "bare.txt"
        with open(path, "rb") as lines, open(bare, "wb") as out:
            # igraph takes no comment line.
            edges = sum(out.write(line) > 0 for line in lines if not line.startswith(b"#"))
        readers: dict[str, list[str | Path]] = {"springfield": [self.program, "info", bare, "--undirected"]}
        if importlib.util.find_spec("igraph"):
            readers["igraph"] = [sys.executable, "-c", IGRAPH, bare]
        for name, command in readers.items():
            seconds, peak = map(statistics.median, zip(*(self.run(command) for _ in range(self.runs))))
            print(f"{name} reads {edges} edges: {seconds:.3f} s, {peak / edges:.1f} bytes an edge")

    def names(self, nodes: int) -> None:
        for path in [self.graph("names", nodes), self.quoted_names(nodes)]:
            runs = [self.run([self.program, "info", path]) for _ in range(self.runs)]
            seconds, peak = map(statistics.median, zip(*runs))
            print(f"info {path.name}: {seconds:.3f} s, {peak / 1e6:.0f} MB for {path.stat().st_size / 1e6:.0f} MB")

    def layout(self, paths: list[Path], flags: str) -> None:
        """The first row is one run, in which a fresh machine also compiles the kernels."""
        report = self.folder / "report.json"

        def parts(path: Path) -> dict[str, float]:
            outputs: list[str | Path] = ["-o", path.with_suffix(".png"), "--report", report]
            whole, _ = self.run([self.program, "layout", path, "--undirected", *flags.split(), *outputs])
            return {**json.loads(report.read_text())["seconds"], "whole": whole}

        def show(name: str, runs: list[dict[str, float]]) -> None:
            print(f"{name:26}", *(f"{statistics.median(run[part] for run in runs):7.3f}" for part in runs[0]))

        first = parts(paths[0])
        print(f"layout FILE --undirected {flags} -o map.png\n{'':26}", *(f"{part:>7}" for part in first))
        show("first run", [first])
        for path in paths:
            show(path.name, [parts(path) for _ in range(self.runs)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("parts", nargs="+", choices=["whole", "names", "picture", "read"])
    parser.add_argument("--graphs", nargs="+", choices=KINDS, default=KINDS, help="the kinds that `whole` runs")
    parser.add_argument("--nodes", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="where to keep the graphs and their pictures, for another run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench(options.program.resolve(), options.folder or Path(temporary), options.runs)
        bench.folder.mkdir(parents=True, exist_ok=True)
        if "whole" in options.parts:
            with ThreadPoolExecutor() as pool:
                paths = list(pool.map(lambda kind: bench.graph(kind, options.nodes), options.graphs))
            bench.layout(paths, "--color communities")
        if "names" in options.parts:
            bench.names(options.nodes)
        if "picture" in options.parts:
            bench.layout([bench.graph("communities", options.nodes)], "--width 4096 --height 4096")
        if "read" in options.parts:
            bench.read(options.nodes // 10)
            bench.read(options.nodes)


if __name__ == "__main__":
    main()
