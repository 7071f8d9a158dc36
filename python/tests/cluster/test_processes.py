"""Workers that are processes of their own: too little memory, other grids, and workers that are killed."""

import os
import signal
import threading
import time

import dask
import dask.dataframe as dd
import numpy as np
import pytest

import springfield_graph as sf
import springfield_graph.dask as sfd
from springfield_graph.dask import _workers

pytestmark = [pytest.mark.long, pytest.mark.filterwarnings("ignore::springfield_graph.Note")]


def on_each(client, function):
    return client.gather([client.submit(function, workers=[address], pure=False) for address in client.nthreads()])


def kill_one(client):
    os.kill(client.cluster.workers[0].pid, signal.SIGKILL)


def wait_for_replacement(client, before):
    while not set(client.nthreads()) - before:
        time.sleep(0.1)


def assert_matches(found, expected):
    rtol = 2e-5 if found.job == "pagerank" else 0
    np.testing.assert_allclose(found.to_pandas()[found.job], expected.to_pandas()[found.job].sort_index(), rtol)


@pytest.fixture(scope="module")
def three(local_client):
    # By default the cluster gives up a worker that is away 15 s after any of its deaths.
    patience = dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"})
    with patience, local_client(3, processes=True) as client, pytest.MonkeyPatch.context() as patch:
        # On a busy machine a worker takes long to start, and fewer workers give other bits.
        patch.setattr(_workers, "REPLACEMENT_SECONDS", 600)
        yield client


def test_a_graph_that_one_engine_refuses_and_memory_that_falls(local_client, random_edges, tmp_path):
    edges, limit, peaks = random_edges(20_000, 1_200_000), 4_500_000, {}
    edges["weight"] = np.arange(len(edges)) % 3 + 1.0
    dd.from_pandas(edges, npartitions=6).to_parquet(tmp_path)
    graph, small = sf.Graph(edges), sf.Engine(memory_limit=limit)
    for job in ("pagerank", "components"):
        with pytest.raises(sf.TooLargeError):
            sf.run(job, graph, engine=small)
    with local_client(1, processes=True) as client:
        assert set(sfd.configure(adapters=[0], memory_limit=limit, client=client).values()) == {0}
        with pytest.raises(sf.TooLargeError):
            sfd.pagerank(dd.read_parquet(tmp_path), client=client)
        for workers in (4, 6):
            client.cluster.scale(workers)
            client.wait_for_workers(workers)
            sfd.configure(memory_limit=limit, client=client)
            assert_matches(sfd.pagerank(dd.read_parquet(tmp_path), client=client), sf.pagerank(graph))
            peaks[workers] = max(on_each(client, lambda: sfd.worker_engine().usage.peak_bytes))
            assert_matches(sfd.components(dd.read_parquet(tmp_path), client=client), sf.components(graph))
        assert peaks[6] < 0.8 * peaks[4]
        assert max(on_each(client, lambda: sfd.worker_engine().usage.bytes)) < peaks[6] / 4
        with pytest.raises(sf.DeviceError, match="no adapter 99"):
            sfd.configure(adapters=[99], client=client)


@pytest.mark.parametrize("job", ["pagerank", "components"])
def test_a_worker_killed_in_an_iteration_costs_only_time(three, random_edges, job):
    edges, iterations = random_edges(3000, 4000), []
    frame = dd.from_pandas(edges, npartitions=4)

    def kill_once(progress):
        iterations.append(progress.iteration)
        if iterations == [1, 2]:
            kill_one(three)

    found = getattr(sfd, job)(frame, progress=kill_once, client=three)
    assert iterations.count(1) == 2
    assert_matches(found, sf.run(job, edges))
    assert found.to_dict() == getattr(sfd, job)(frame, client=three).to_dict()


def test_a_worker_killed_in_the_shuffle_costs_only_time(three, random_edges, tmp_path):
    edges, mark = random_edges(300, 2000), tmp_path / "killed"

    def read(part):
        if part == 5 and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return edges.iloc[part::6]

    assert_matches(sfd.pagerank(dd.from_map(read, range(6), meta=edges.head(0)), client=three), sf.pagerank(edges))
    assert mark.exists()


def test_a_worker_killed_under_a_whole_graph_costs_only_time(three, random_edges, tmp_path):
    graph, mark = sf.Graph(random_edges(400, 1500)), tmp_path / "killed"

    def harmonic(graph, seed, engine):
        if seed == 2 and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return sf.harmonic(graph, seed=seed, samples=9, engine=engine)

    three.wait_for_workers(3)
    assert sfd.map_seeds(harmonic, graph, range(5), client=three) == [harmonic(graph, seed, None) for seed in range(5)]
    three.wait_for_workers(3)
    before = set(three.nthreads())
    killer = threading.Timer(0.2, kill_one, [three])
    killer.start()
    assert sfd.betweenness(graph, client=three) == sf.betweenness(graph)
    killer.join()
    wait_for_replacement(three, before)


def test_workers_that_keep_dying_and_a_lost_result_are_errors(three, random_edges):
    frame = dd.from_pandas(random_edges(100, 500), npartitions=2)
    with pytest.raises(sf.Error, match="each of 3 attempts"):
        sfd.pagerank(frame, progress=lambda progress: progress.iteration == 1 and kill_one(three) or None, client=three)

    three.wait_for_workers(3)
    found, before = sfd.pagerank(frame, iterations=1, client=three), set(three.nthreads())
    kill_one(three)
    wait_for_replacement(three, before)
    with pytest.raises(Exception, match="lost|cancelled"):
        found.to_pandas()
