"""Times whole runs of the program: reading a text file beside igraph, a large PNG, and a text file to a picture.

    cargo build --release
    python3 benches/whole_command.py target/release/springfield read picture whole

`read` needs no GPU, and compares with igraph if that is installed. Each figure is the median of the runs.
"""

import argparse
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

IGRAPH = "import igraph, sys; igraph.Graph.Read_Edgelist(sys.argv[1], directed=False)"


class Bench:
    def __init__(self, program: Path, folder: Path, runs: int) -> None:
        self.program, self.folder, self.runs = program, folder, runs

    def graph(self, nodes: int) -> Path:
        path = self.folder / f"communities-{nodes}.txt"
        if not path.exists():
            self.run([self.program, "generate", "communities", "--node-count", str(nodes), "-o", path])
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
        path, bare = self.graph(nodes), self.folder / "bare.txt"
        with open(path, "rb") as lines, open(bare, "wb") as out:
            # igraph takes no comment line.
            edges = sum(out.write(line) > 0 for line in lines if not line.startswith(b"#"))
        readers: dict[str, list[str | Path]] = {"springfield": [self.program, "info", bare, "--undirected"]}
        if importlib.util.find_spec("igraph"):
            readers["igraph"] = [sys.executable, "-c", IGRAPH, bare]
        for name, command in readers.items():
            seconds, peak = map(statistics.median, zip(*(self.run(command) for _ in range(self.runs))))
            print(f"{name} reads {edges} edges: {seconds:.3f} s, {peak / edges:.1f} bytes an edge")

    def layout(self, nodes: int, flags: str) -> None:
        path, report = self.graph(nodes), self.folder / "report.json"
        command: list[str | Path] = [self.program, "layout", path, "-o", self.folder / "map.png", "--report", report]
        runs = []
        for _ in range(self.runs):
            whole, _ = self.run([*command, *flags.split()])
            runs.append({**json.loads(report.read_text())["seconds"], "whole": whole})
        print(f"layout {path.name} -o map.png {flags}")
        medians = {part: statistics.median(run[part] for run in runs) for part in runs[0]}
        for name, seconds in [("first run", runs[0]), ("median", medians)]:
            print(f"  {name}:", ", ".join(f"{part} {value:.2f} s" for part, value in seconds.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("parts", nargs="+", choices=["read", "picture", "whole"])
    parser.add_argument("--nodes", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.program.resolve(), Path(folder), options.runs)
        if "whole" in options.parts:
            bench.layout(options.nodes, "--color communities")
        if "picture" in options.parts:
            bench.layout(options.nodes, "--width 4096 --height 4096")
        if "read" in options.parts:
            bench.read(options.nodes // 10)
            bench.read(options.nodes)


if __name__ == "__main__":
    main()
