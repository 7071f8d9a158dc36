#!/usr/bin/env python3
"""Times the Python package: its import, its calls against Rust's, and whole jobs against igraph and networkx.

    pip install dist/*.whl scipy igraph networkx
    cargo bench --bench calls --no-run                # prints the path of the program
    benches/python_calls.py --rust target/release/deps/calls-HASH

Every job starts from a SciPy matrix of `springfield generate communities`. Each peer runs in a process of its own, on
that graph and on ones of a tenth and a hundredth of its size, and is stopped after a minute.
"""

import argparse
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.io
import scipy.sparse

import springfield_graph as sf

JOBS = ["pagerank", "communities", "balanced"]
SMALL = 1_000


class Peer(NamedTuple):
    library: str
    job: str
    nodes: int


class Timing(NamedTuple):
    converting: float
    running: float
    check: str


def seconds_of(work: Callable[[], object], runs: int) -> float:
    """The median."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def as_array(job: str, graph: object) -> object:
    return np.asarray(sf.run(job, graph, progress=False))


def time_import() -> None:
    for what, statement in [
        ("import springfield_graph", "import springfield_graph as sf"),
        ("the same, with NumPy and all that a job needs", "import springfield_graph as sf; sf.pagerank"),
    ]:
        program = f"import time; start = time.perf_counter(); {statement}; print(time.perf_counter() - start)"
        times = [float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(5)]
        print(f"{what}: {statistics.median(times):.3f} s (target: under 0.2 s)")


def generate(folder: Path, nodes: int) -> Any:
    """The matrix, which is also saved for Rust and for the peers."""
    path = folder / f"{nodes}.mtx"
    command = ["generate", "communities", "--quiet", "--node-count", str(nodes), "-o", str(path)]
    subprocess.run([sys.executable, "-m", "springfield_graph", *command], check=True)
    matrix = scipy.sparse.csr_array(scipy.io.mmread(path, spmatrix=False), dtype=np.float64)
    matrix.data[:] = 1
    sf.Graph(matrix).save(path)
    scipy.sparse.save_npz(folder / f"{nodes}.npz", matrix, compressed=False)
    return matrix


def time_calls(program: str, path: Path, runs: int) -> None:
    lines = subprocess.check_output([program, path, str(runs)], text=True).splitlines()
    in_rust = {job: statistics.median(map(float, times)) for job, *times in map(str.split, lines)}
    graph = sf.read(path)
    for job in JOBS:
        as_array(job, graph)
        rust, python = in_rust[job], seconds_of(partial(as_array, job, graph), runs)
        verdict = "met" if python - rust <= max(0.1 * rust, 0.002) else "MISSED"
        times = f"Rust {1e3 * rust:.2f} ms, Python {1e3 * python:.2f} ms, {1e3 * (python - rust):+.2f} ms"
        print(f"  {job}, {len(graph):,} nodes: {times} ({python / rust - 1:+.1%}): {verdict}")


def of_igraph(matrix: Any) -> dict[str, Callable[[], str]]:
    import igraph

    upper = scipy.sparse.triu(matrix, format="coo")
    graph = igraph.Graph(matrix.shape[0], np.column_stack([upper.row, upper.col]).astype(np.int64))
    return {
        "pagerank": lambda: f"top score {max(graph.pagerank()):.3e}",
        "communities": lambda: f"Leiden, modularity {graph.community_leiden('modularity').modularity:.4f}",
        "balanced": lambda: (
            f"Fruchterman-Reingold on a grid, {len(graph.layout_fruchterman_reingold(grid=True))} nodes"
        ),
    }


def of_networkx(matrix: Any) -> dict[str, Callable[[], str]]:
    import networkx as nx

    graph = nx.from_scipy_sparse_array(matrix)
    # Its own tolerance is for each node, and its ForceAtlas2 needs a dense matrix.
    return {
        "pagerank": lambda: f"top score {max(nx.pagerank(graph, tol=1e-6 / len(graph)).values()):.3e}",
        "communities": lambda: f"Leiden, {len(nx.community.leiden_communities(graph, metric='modularity'))} groups",
        "balanced": lambda: f"spring_layout, {len(nx.spring_layout(graph))} nodes",
    }


def run_peer(peer: Peer, folder: Path, answer: Connection) -> None:
    matrix = scipy.sparse.load_npz(folder / f"{peer.nodes}.npz")
    __import__(peer.library)
    answer.send(None)
    start = time.perf_counter()
    jobs = of_igraph(matrix) if peer.library == "igraph" else of_networkx(matrix)
    converted = time.perf_counter()
    check = jobs[peer.job]()
    answer.send(Timing(converted - start, time.perf_counter() - converted, check))


def time_peers(peers: list[Peer], folder: Path, limit: float) -> dict[Peer, Timing | str]:
    """Runs them all at once."""
    context, started = multiprocessing.get_context("spawn"), []
    for peer in peers:
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=run_peer, args=(peer, folder, sender))
        process.start()
        sender.close()
        started.append((peer, process, receiver))
    for _, _, receiver in started:
        receiver.recv()
    outcomes: dict[Peer, Timing | str] = {}
    deadline = time.monotonic() + limit
    for peer, process, receiver in started:
        try:
            outcomes[peer] = (
                receiver.recv() if receiver.poll(max(deadline - time.monotonic(), 0)) else f"over {limit:g} s"
            )
        except EOFError:
            outcomes[peer] = "failed"
        process.kill()
        process.join()
    return outcomes


def time_whole_jobs(matrices: dict[int, Any], folder: Path, limit: float) -> None:
    ours = {}
    for nodes, matrix in matrices.items():
        forms = {"CSR": matrix, "COO": matrix.tocoo()}
        converting = [f"{name} {seconds_of(partial(sf.Graph, it), 3):.4f} s" for name, it in forms.items()]
        print(f"  {nodes:,} nodes, {matrix.nnz:,} entries: converting {', '.join(converting)}")
        for job in JOBS:
            result = sf.run(job, matrix, progress=False)
            check = f"top score {np.max(result):.3e}" if job == "pagerank" else result.remark or ""
            ours[job, nodes] = seconds_of(partial(as_array, job, matrix), 3), check

    peers = [Peer(library, job, nodes) for library in ("igraph", "networkx") for job in JOBS for nodes in matrices]
    # igraph's PageRank uses every core, so it has the machine to itself.
    alone = Peer("igraph", "pagerank", max(matrices))
    outcomes = time_peers([alone], folder, limit) | time_peers([it for it in peers if it != alone], folder, limit)
    for job in JOBS:
        for nodes in matrices:
            seconds, check = ours[job, nodes]
            print(f"  {job}, {nodes:,} nodes: springfield {seconds:.4f} s ({check})")
            for peer in (peer for peer in peers if (peer.job, peer.nodes) == (job, nodes)):
                if isinstance(outcome := outcomes[peer], str):
                    bound = "" if outcome == "failed" else f", so over {limit / seconds:.0f} times as long"
                    print(f"    {peer.library}: {outcome}{bound}")
                else:
                    whole = outcome.converting + outcome.running
                    ratios = (
                        f"{whole / seconds:.0f} times as long, or {outcome.running / seconds:.0f} without converting"
                    )
                    print(f"    {peer.library}: {whole:.2f} s, {ratios} ({outcome.check})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rust", metavar="PROGRAM", help="the program of benches/calls.rs")
    parser.add_argument("--nodes", type=int, default=1_000_000)
    parser.add_argument("--limit", type=float, default=60, help="the seconds that a peer may take")
    options = parser.parse_args()
    warnings.simplefilter("ignore", sf.Note)
    time_import()
    start = time.perf_counter()
    print(f"opened {sf.default_engine().adapter.name} in {time.perf_counter() - start:.2f} s", flush=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sizes = [options.nodes // part for part in (1, 10, 100) if part == 1 or options.nodes // part >= SMALL]
        matrices = {nodes: generate(folder, nodes) for nodes in sizes}
        if options.rust:
            print("a call on a graph that is on the device (target: at most 10% or 2 ms more than Rust)")
            if options.nodes > SMALL:
                generate(folder, SMALL)
                time_calls(options.rust, folder / f"{SMALL}.mtx", 25)
            time_calls(options.rust, folder / f"{options.nodes}.mtx", 9)
        print("from a SciPy matrix to an array (target: 20 times as fast as the best peer)", flush=True)
        time_whole_jobs(matrices, folder, options.limit)


if __name__ == "__main__":
    main()
