"""Jobs for which each worker has a whole graph, and the workers' engines."""

import pickle
from types import SimpleNamespace

import dask
import numpy as np
import pytest

import springfield_graph as sf
import springfield_graph.dask as sfd
from springfield_graph.dask import _engines

pytestmark = [pytest.mark.usefixtures("client"), pytest.mark.filterwarnings("ignore::springfield_graph.Note")]


def uploaded(client):
    tasks = [
        client.submit(lambda: sfd.worker_engine().usage.uploaded_bytes, workers=[address], pure=False)
        for address in client.nthreads()
    ]
    return np.array(client.gather(tasks))


def test_graphs_of_every_form_are_mapped_in_order(client, random_edges, tmp_path, monkeypatch):
    edges = [random_edges(10, 20, seed) for seed in range(5)]
    monkeypatch.chdir(tmp_path)
    edges[0].to_csv("edges.csv", index=False)
    graphs = [
        "edges.csv",
        sf.Graph(edges[1]),
        edges[2],
        dask.delayed(random_edges)(10, 20, 3),
        client.scatter(edges[4]),
    ]
    assert sfd.map_graphs("degree", graphs) == [sf.degree(each) for each in edges]
    with pytest.raises(FileNotFoundError, match="about graph 1"):
        sfd.map_graphs(sf.degree, ["edges.csv", "missing.csv"])


def test_each_seed_gives_what_one_engine_does(random_edges):
    graph = sf.Graph(random_edges(30, 60))
    results = sfd.map_seeds("harmonic", graph, range(3), samples=5)
    assert results == [sf.harmonic(graph, samples=5, seed=seed) for seed in range(3)]
    assert results[0] != results[1] and results[0].graph is graph
    assert pickle.loads(pickle.dumps(results)) == results


@pytest.mark.parametrize(
    ("job", "options"),
    [
        ("closeness", {}),
        pytest.param("betweenness", {}, marks=pytest.mark.long),
        pytest.param("betweenness", {"samples": 20, "seed": 3, "normalized": False}, marks=pytest.mark.long),
        pytest.param("harmonic", {"samples": 17}, marks=pytest.mark.long),
    ],
)
@pytest.mark.parametrize("has_lengths", [False, pytest.param(True, marks=pytest.mark.long)])
def test_every_worker_takes_a_share_of_the_sources(client, random_edges, job, options, has_lengths):
    edges = random_edges(40, 120).map(lambda id: f"n{id}")
    graph = sf.Graph(edges.assign(length=np.arange(120) % 7 + 0.5) if has_lengths else edges)
    before, found = uploaded(client), getattr(sfd, job)(graph, **options)
    assert (uploaded(client) > before).all()
    assert found == sf.run(job, graph, **options) and list(found.columns) == [job]


@pytest.mark.parametrize("metric", ["euclidean", pytest.param("cosine", marks=pytest.mark.long)])
def test_neighbors_and_their_graph_are_those_of_one_engine(metric):
    vectors = np.random.default_rng(1).normal(size=(41, 5))
    vectors[[3, 17]], vectors[30:36] = 0, vectors[8]
    found, expected = (module.neighbors(vectors, 4, metric=metric, nodes=range(100, 141)) for module in (sfd, sf))
    assert found.to_dict() == expected.to_dict()
    assert np.array_equal(found.graph.edges, expected.graph.edges)
    assert np.array_equal(found.graph.weights, expected.graph.weights)


@pytest.mark.long
def test_neighbors_of_queries_of_few_rows_and_of_faulty_ones():
    vectors = np.random.default_rng(1).normal(size=(1500, 12)) + 1e9
    for given, keywords in [
        (vectors, {}),
        (vectors, {"queries": vectors[:9] + 1}),
        (vectors[:3], {}),
        (vectors[:1], {}),
    ]:
        found, expected = (module.neighbors(given, **keywords) for module in (sfd, sf))
        assert np.array_equal(found.indices, expected.indices) and np.array_equal(found.distances, expected.distances)
    vectors[1400, 2] = np.nan
    with pytest.raises(sf.ArgumentError, match="vectors: row 1400"):
        sfd.neighbors(vectors)
    with pytest.raises(sf.ArgumentError, match="queries: row 1400"):
        sfd.neighbors(vectors[:50], queries=vectors)


def test_a_worker_keeps_its_one_engine(client):
    def engines():
        return client.gather(
            [
                client.submit(lambda: id(sfd.worker_engine()), workers=[address], pure=False)
                for address in client.nthreads()
            ]
        )

    assert engines() == engines() and len(set(engines())) == 4
    with pytest.raises(sf.Error, match="only a task"):
        sfd.worker_engine()
    with pytest.raises(sf.ArgumentError, match="each worker has its own"):
        sfd.map_graphs("degree", [], engine=None)


def test_the_cards_of_each_machine_are_shared_out():
    card, other = sf.Adapter("Card", "discrete_gpu", "vulkan", ""), sf.Adapter("Other", "discrete_gpu", "vulkan", "")
    adapters = [card, other, card, card._replace(backend="dx12"), sf.Adapter("llvmpipe", "cpu", "vulkan", "")]
    assert _engines._alike(adapters, {}) == [0, 1, 2]
    assert _engines._alike(adapters, {"WGPU_ADAPTER_NAME": "card"}) == [0, 2]

    scheduler = SimpleNamespace(workers={})

    def join(host, port):
        scheduler.workers[host, port] = SimpleNamespace(host=host, extra={})
        return _engines._claim((host, port), [0, 1, 2], scheduler)

    assert [join("a", 1), join("a", 2), join("b", 1), join("a", 3)] == [0, 1, 0, 2]
    del scheduler.workers["a", 2]
    assert [join("a", 4), join("a", 5)] == [1, 0]
