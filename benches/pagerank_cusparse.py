"""Times cuSPARSE's sparse matrix-vector product, through CuPy, on a matrix that benches/pagerank.rs exported.

cargo bench --bench pagerank -- rmat:22:16,export=/tmp/rmat
python3 benches/pagerank_cusparse.py /tmp/rmat
"""

import argparse
import statistics

import cupy  # type: ignore[import-not-found]
import numpy as np
from cupyx import cusparse  # type: ignore[import-not-found]
from cupyx.scipy.sparse import csr_matrix  # type: ignore[import-not-found]

BATCHES = 51
PRODUCTS_PER_BATCH = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stem", help="the value of the benchmark's `export` option")
    stem = parser.parse_args().stem
    offsets = np.fromfile(f"{stem}.offsets", dtype=np.int32)
    neighbors = np.fromfile(f"{stem}.neighbors", dtype=np.int32)
    rows = len(offsets) - 1
    arrays = (np.ones(len(neighbors), dtype=np.float32), neighbors, offsets)
    matrix = csr_matrix(tuple(cupy.asarray(array) for array in arrays), shape=(rows, rows))
    matrix.has_canonical_format = True
    x, y = (cupy.asarray(np.ones(rows, dtype=np.float32)) for _ in range(2))

    # Products are timed in batches, so that Python's work for one hides behind the GPU's for the one before.
    times = []
    for _ in range(BATCHES):
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        start.record()
        for _ in range(PRODUCTS_PER_BATCH):
            cusparse.spmv(matrix, x, y)
        end.record()
        end.synchronize()
        times.append(cupy.cuda.get_elapsed_time(start, end) / PRODUCTS_PER_BATCH)
    if not np.array_equal(y.get(), np.diff(offsets)):
        raise SystemExit("the product with a vector of ones is not the degrees")
    print(f"cuSPARSE, {rows} rows, {len(neighbors)} arcs: {statistics.median(times):.3f} ms for the product alone")


if __name__ == "__main__":
    main()
