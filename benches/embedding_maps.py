"""Maps of vectors: their quality beside umap-learn's and openTSNE's, and the time from a file to a picture.

    cargo build --release
    python3 benches/embedding_maps.py target/release/springfield quality whole

It needs scikit-learn, and Debian's dataset-fashion-mnist. The peers' maps are kept in --folder, and are made there if
they are missing, which needs umap-learn and openTSNE and takes minutes.
"""

import argparse
import gzip
import json
import statistics
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import KDTree
from whole_command import Bench

NEAREST = 10
TRUST_SAMPLE = 2000


def fashion(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    def read(name: str, offset: int) -> np.ndarray:
        return np.frombuffer(gzip.decompress((folder / f"train-{name}-ubyte.gz").read_bytes()), np.uint8, offset=offset)

    return read("images-idx3", 16).reshape(-1, 784), read("labels-idx1", 8)


def peer_map(peer: str, vectors: np.ndarray, path: Path) -> np.ndarray:
    if not path.exists():
        import openTSNE
        import umap

        fit = umap.UMAP(random_state=1).fit_transform if peer == "umap" else openTSNE.TSNE(random_state=1).fit
        np.save(path, np.asarray(fit(vectors)))
    return np.load(path)


def scores(vectors: np.ndarray, classes: np.ndarray, places: np.ndarray) -> str:
    """How often the nearest on the map share a point's class, and trustworthiness from a sample of the points."""
    nearest = KDTree(places).query(places, NEAREST + 1, return_distance=False)[:, 1:]
    sample = np.random.default_rng(1).permutation(len(places))[:TRUST_SAMPLE]
    distances = pairwise_distances(vectors[sample], vectors)
    ranks = np.array([(row < row[near, None]).sum(1) for row, near in zip(distances, nearest[sample])])
    excess = np.maximum(ranks - NEAREST, 0).mean()
    trust = 1 - 2 * excess / (2 * len(places) - 3 * NEAREST - 1)
    return f"same class {(classes[nearest] == classes[:, None]).mean():.4f}, trustworthiness {trust:.4f}"


def quality(bench: Bench, name: str, values: np.ndarray, classes: np.ndarray) -> None:
    vectors, path, out = values.astype(np.float32), bench.folder / f"{name}.npy", bench.folder / "places.npy"
    np.save(path, vectors)
    for seed in range(1, bench.runs + 1):
        seconds, _ = bench.run([bench.program, "layout", path, "--neighbors", "15", "--seed", str(seed), "-o", out])
        print(f"{name}, seed {seed}: {scores(vectors, classes, np.load(out))}, {seconds:.2f} s")
    for peer in ["umap", "tsne"]:
        print(
            f"{name}, {peer}: {scores(vectors, classes, peer_map(peer, vectors, bench.folder / f'{name}-{peer}.npy'))}"
        )


def whole(bench: Bench, clusters: int) -> None:
    """A million points of 128 values, from unit Gaussians whose centres have the deviation 4."""
    random, path, report = np.random.default_rng(1), bench.folder / "clustered.npy", bench.folder / "report.json"
    centers = 4 * random.standard_normal((clusters, 128), np.float32)
    # In parts, since a child's peak memory counts that of its parent.
    with open(path, "wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f4", "fortran_order": False, "shape": (1_000_000, 128)})
        for _ in range(100):
            part = random.standard_normal((10_000, 128), np.float32) + centers[random.integers(clusters, size=10_000)]
            file.write(part.tobytes())
    flags: list[str | Path] = ["--neighbors", "15", "--color", "communities", "--report", report]
    runs = [
        bench.run([bench.program, "layout", path, "-o", bench.folder / "map.png", *flags]) for _ in range(bench.runs)
    ]
    seconds, peak = map(statistics.median, zip(*runs))
    last = json.loads(report.read_text())
    print(f"{clusters} clusters: {seconds:.2f} s (first {runs[0][0]:.2f}), {peak / 1e6:.0f} MB on the host")
    print(f"  {last['seconds']}", *(f"\n  {job}" for job in last["jobs"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("parts", nargs="+", choices=["quality", "whole"])
    parser.add_argument("--folder", type=Path, default=Path("target/embedding-maps"))
    parser.add_argument("--fashion", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    parser.add_argument("--clusters", type=int, nargs="+", default=[30])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    bench = Bench(options.program.resolve(), options.folder, options.runs)
    for clusters in options.clusters if "whole" in options.parts else []:
        whole(bench, clusters)
    if "quality" in options.parts:
        quality(bench, "digits", *load_digits(return_X_y=True))
        quality(bench, "fashion", *fashion(options.fashion))


if __name__ == "__main__":
    main()
