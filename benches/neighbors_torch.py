"""Times PyTorch, by f32 products and topk in blocks, on each exact workload that benches/neighbors.rs has printed.

cargo bench --bench neighbors | python3 benches/neighbors_torch.py
"""

import re
import sys
import time

import torch  # type: ignore[import-not-found]

NEIGHBORS = 15
SCORES_IN_BLOCK = 1 << 30


def search(vectors: torch.Tensor) -> list[torch.Tensor]:
    """Each row's nearest, itself among them, on the host."""
    on_device = vectors.cuda()
    norms = on_device.square().sum(1)
    blocks = on_device.split(SCORES_IN_BLOCK // len(vectors))
    found = [torch.addmm(norms, block, on_device.T, alpha=-2).topk(NEIGHBORS + 1, largest=False) for block in blocks]
    return [torch.cat(part).cpu() for part in zip(*found)]


def seconds(vectors: torch.Tensor) -> float:
    start = time.perf_counter()
    search(vectors)
    return time.perf_counter() - start


torch.backends.cuda.matmul.allow_tf32 = False
for line in sys.stdin.read().splitlines():
    print(line, flush=True)
    if shape := re.match(r"exact:(\d+)x(\d+) ", line):
        vectors = 2 * torch.rand(int(shape[1]), int(shape[2])) - 1
        search(vectors[:60_000])
        call = seconds(resident := vectors.cuda())
        if call < 2:
            call = min(seconds(resident) for _ in range(3))
            print(f"  PyTorch: call {call:.3f} s, with the upload {min(seconds(vectors) for _ in range(3)):.3f} s")
        else:
            print(f"  PyTorch: call {call:.3f} s")
