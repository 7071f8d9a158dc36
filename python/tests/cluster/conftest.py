"""Clusters on this machine's loopback, and graphs for them."""

import contextlib

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster


@contextlib.contextmanager
def _local_client(workers, processes):
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "silence_logs": 50}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=workers, threads_per_worker=1, processes=processes, memory_limit=0, **options
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="package")
def client():
    """A grid of 2 x 2 workers. They are threads, which start at once, and talk over TCP as processes would."""
    with _local_client(4, processes=False) as client:
        yield client


@pytest.fixture(scope="session")
def local_client():
    return _local_client


@pytest.fixture(scope="session")
def random_edges():
    """With loops, repeats, hubs and nodes that have no way out."""

    def make(nodes, edges, seed=1):
        random = np.random.default_rng(seed)
        sources, targets = random.integers(0, nodes * 4 // 5, edges), nodes * random.random(edges) ** 2
        return pd.DataFrame({"source": sources, "target": targets.astype(np.int64)})

    return make
