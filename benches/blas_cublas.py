"""Times cuBLAS in strict f32, through PyTorch, on each workload that benches/blas.rs has printed.

cargo bench --bench blas | python3 benches/blas_cublas.py
"""

import functools
import itertools
import statistics
import sys
import time

import torch  # type: ignore[import-not-found]

STEPS = 9
WARM_UP_SECONDS = 0.5


def operand(rows: int, columns: int, transposed: bool) -> torch.Tensor:
    stored = 2 * torch.rand((columns, rows) if transposed else (rows, columns), device="cuda") - 1
    return stored.T if transposed else stored


@functools.cache
def milliseconds(workload: str) -> float:
    """The median time of one call. gemmtr is held against the whole gemm."""
    routine, transposes, size = workload.split(":")
    m, n, k = (3 * [int(side) for side in size.split("x")])[:3]
    a = operand(m, k, transposes[0] == "T")
    if routine == "gemv":
        n = 1
        call = functools.partial(torch.mv, a, operand(k, 1, False).flatten(), out=torch.empty(m, device="cuda"))
    else:
        b = a.T if routine == "gram" else operand(k, n, transposes[1] == "T")
        call = functools.partial(torch.mm, a, b, out=torch.empty((m, n), device="cuda"))
    calls = min(max(2**36 // (m * n * k), 1), 20)
    call()
    # Nothing waits between the steps, so Python's work for one call hides behind the GPU's for the one before.
    marks = [torch.cuda.Event(enable_timing=True) for _ in range(STEPS + 1)]
    marks[0].record()
    for mark in marks[1:]:
        for _ in range(calls):
            call()
        mark.record()
    torch.cuda.synchronize()
    return float(statistics.median(start.elapsed_time(end) for start, end in itertools.pairwise(marks))) / calls


def raise_clocks() -> None:
    a = operand(2048, 2048, False)
    (a @ a).sum().item()
    start = time.monotonic()
    while time.monotonic() - start < WARM_UP_SECONDS:
        (a @ a).sum().item()


def main() -> None:
    torch.set_float32_matmul_precision("highest")
    # Reading to the end first leaves the GPU to the other benchmark until it has finished.
    lines = sys.stdin.read().splitlines()
    raise_clocks()
    for line in lines:
        if line.startswith("#"):
            print(f"{line}, PyTorch {torch.__version__}")
            continue
        workload, ours = line.split()[:2]
        theirs = milliseconds(workload.split(",")[0])
        print(f"{line:<90} cuBLAS {theirs:8.4f} ms, our speed over its {theirs / float(ours):.2f}")


if __name__ == "__main__":
    main()
