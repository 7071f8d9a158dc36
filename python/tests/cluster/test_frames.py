"""PageRank and components of a Dask data frame, against one engine."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import springfield_graph as sf
import springfield_graph.dask as sfd

pytestmark = [pytest.mark.usefixtures("client"), pytest.mark.filterwarnings("ignore::springfield_graph.Note")]
long = pytest.mark.long
READING = {"directed", "weight", "weights_are", "nodes", "source_column", "target_column"}


def frame(edges, partitions=3):
    return dd.from_pandas(edges.reset_index(drop=True), npartitions=partitions)


def check(job, edges, parts=None, rtol=2e-5, **keywords):
    """Returns what the cluster and one engine give."""
    found = getattr(sfd, job)(frame(edges) if parts is None else parts, **keywords)
    reading = {name: keywords.pop(name) for name in READING & keywords.keys()}
    expected = sf.run(job, sf.Graph(edges, **reading), **keywords)
    values = found.to_dict()
    assert values.keys() == expected.keys() and found.node_count == len(expected)
    np.testing.assert_allclose([values[id] for id in expected], np.asarray(expected), rtol * (job == "pagerank"), 1e-12)
    return found, expected


def weighted(edges, name="weight"):
    return edges.assign(**{name: np.random.default_rng(2).integers(0, 5, len(edges)) / 4})


def as_text(edges):
    return edges.assign(**{end: "é" + edges[end].astype(str) for end in ("source", "target")})


def mirrored(edges):
    back = edges[edges.source != edges.target].rename(columns={"source": "target", "target": "source"})
    return pd.concat([edges, back], ignore_index=True)


def test_pagerank_stops_where_one_engine_does(random_edges):
    edges = weighted(as_text(random_edges(60, 300)))
    edges.loc[::7, "weight"] = np.nan
    with_gaps = dd.concat([frame(edges.iloc[:0], 1), frame(edges), frame(edges.iloc[:0], 1)])
    found, expected = check("pagerank", edges, with_gaps, damping=0.2)
    assert (found.stop, found.iterations) == (expected.stop, expected.iterations)
    assert found.frame.npartitions == 4 and list(found.frame.columns) == ["id", "pagerank"]


def test_the_same_bits_in_any_order_of_rows(random_edges):
    edges = random_edges(40, 200) + (2**63 - 50)
    edges["weight"] = np.random.default_rng(3).random(len(edges))
    options = {"directed": False, "iterations": 2, "personalization": {2**63 - 50: 2, 2**63 - 45: 1}}
    first, _ = check("pagerank", edges, **options)
    second = sfd.pagerank(frame(edges.sample(frac=1, random_state=1), 5), **options)
    assert first.to_dict() == second.to_dict()


def test_components_have_the_numbers_of_one_engine(random_edges):
    found, expected = check("components", as_text(random_edges(200, 90)))
    assert found.figures == expected.figures and found.figures["groups"] > 10


def test_the_bytes_of_an_iteration_are_those_of_the_docs(client):
    nodes = 30_000
    ring = frame(pd.DataFrame({"source": np.arange(nodes), "target": np.arange(1, nodes + 1) % nodes}))
    workers = client.cluster.workers.values()

    def sent_by_sockets(iterations):
        for worker in workers:
            worker.transfer_outgoing_log.clear()
        sfd.pagerank(ring, iterations=iterations)
        transfers = [transfer for worker in workers for transfer in worker.transfer_outgoing_log]
        # The parts of data frames, whose keys are tuples, move wherever Dask likes before the first iteration.
        return sum(it["compressed"] for it in transfers if not any(isinstance(key, tuple) for key in it["keys"]))

    rows = columns = 2
    assert (sent_by_sockets(2) - sent_by_sockets(0)) / 2 == pytest.approx(4 * nodes * (rows + columns - 2), rel=0.02)


@pytest.mark.parametrize(
    ("change", "keywords", "words"),
    [
        (lambda edges: edges.assign(weight=[1, -2.0, 1]), {}, "from 2 to 3 has weight -2.0.*negative"),
        (lambda edges: edges, {"dampng": 0.5}, "did you mean `damping`"),
        (lambda edges: edges, {"damping": 2}, "from 0.0 to 1.0"),
        (lambda edges: edges, {"weight": "cost"}, "cost"),
        (lambda edges: edges, {"personalization": {1: -1}}, "node 1 has -1"),
        pytest.param(lambda edges: edges, {"personalize": [1, 9]}, "no node with the id 9", marks=long),
        pytest.param(lambda edges: edges, {"personalize": []}, "no node to restart at", marks=long),
        pytest.param(lambda edges: edges, {"max_iterations": 2}, "not converged", marks=long),
        pytest.param(lambda edges: edges, {"progress": lambda _: False}, "stopped", marks=long),
        pytest.param(lambda edges: edges.assign(weight=[1, 1, 1e30]), {}, "Rescale", marks=long),
        pytest.param(lambda edges: edges.assign(source=[1, 2, None]), {}, "'source' has a row without", marks=long),
        pytest.param(lambda edges: edges.assign(source=[1, 2, 2.5]), {}, "2.5, which is no exact", marks=long),
        pytest.param(lambda edges: edges.assign(type="Undirected"), {}, "each edge's direction", marks=long),
    ],
)
def test_a_mistake_is_named(change, keywords, words):
    with pytest.raises(sf.Error, match=words):
        sfd.pagerank(frame(change(pd.DataFrame({"source": [1, 2, 3], "target": [2, 3, 4]}))), **keywords)


TABLES = {
    "plain": lambda edges: edges,
    "weighted": weighted,
    "mirrored": mirrored,
    "mirrored and weighted": lambda edges: mirrored(weighted(edges)),
    "lengths": lambda edges: weighted(edges, "distance"),
    "weights only later": lambda edges: edges.assign(weight=np.where(edges.index > len(edges) // 2, 3.0, np.nan)),
}


@long
@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("table", TABLES)
def test_direction_and_weights(random_edges, table, directed):
    check("pagerank", TABLES[table](random_edges(20, 150)), directed=directed, iterations=4)


IDS = {
    "small": lambda edges: edges.astype({"source": np.int16, "target": np.uint32}),
    "negative": lambda edges: edges - 2**62,
    "unsigned": lambda edges: edges.astype(np.uint64) + np.uint64(2**64 - 500),
    "nullable": lambda edges: edges.astype("Int64"),
    "floats": lambda edges: edges.astype({"source": float}),
    "digits": lambda edges: edges.astype(str),
    "categories": lambda edges: as_text(edges).astype("category"),
    "other names": lambda edges: edges.set_axis(["to", "from"], axis=1).assign(year=2020),
    "no names": lambda edges: edges.set_axis([0, 1], axis=1),
    "one edge": lambda edges: edges.head(1),
    "star": lambda edges: edges.assign(target=0),
    "one edge many times": lambda edges: pd.concat([edges, *[edges.head(1)] * 500]),
}


@long
@pytest.mark.parametrize("ids", IDS)
def test_any_ids(random_edges, ids):
    edges = IDS[ids](random_edges(150, 70))
    check("components", edges)
    check("pagerank", edges, iterations=2)


@long
def test_nodes_without_edges_and_no_nodes(random_edges):
    edges = random_edges(30, 20)
    check("components", edges, nodes=list(range(40))[::-1])
    check("components", edges, nodes=[35, 7, 33])
    check("pagerank", weighted(edges), nodes=40, iterations=2)
    check("pagerank", edges.head(0), nodes=5)
    assert sfd.pagerank(frame(edges.head(0))).to_dict() == sfd.components(frame(edges.head(0))).to_dict() == {}


@long
@pytest.mark.parametrize(
    "options",
    [{}, {"damping": 0}, {"tolerance": 1e-10}, {"personalize": [0, 3]}, {"iterations": 0}, {"damping": 1.0}],
    ids=str,
)
def test_options(random_edges, options):
    check("pagerank", random_edges(50, 300), **options)


@long
@pytest.mark.parametrize("damping", [0.99, 0.9999])
def test_a_slow_walk_is_extrapolated_to_the_exact_scores(random_edges, damping):
    """Cycles with no way out make plain iteration as slow as the damping allows."""
    cycles = pd.DataFrame(
        [(0, 50), (50, 51), (51, 50), (1, 52), (52, 53), (53, 54), (54, 52)], columns=["source", "target"]
    )
    loops = pd.DataFrame({"source": range(50), "target": range(50)})
    edges = pd.concat([random_edges(50, 300), cycles, loops])
    found = sfd.pagerank(frame(edges), damping=damping)
    matrix = np.zeros((55, 55))
    np.add.at(matrix, (edges.target, edges.source), 1)
    walk = float(np.float32(damping)) * matrix / np.maximum(matrix.sum(axis=0), 1)
    exact = np.linalg.solve(np.eye(55) - walk, np.ones(55))
    assert np.abs(found.to_pandas().pagerank - exact / exact.sum()).sum() < 3e-5
    assert found.iterations < 300


@long
def test_a_walk_in_step_fails_as_on_one_engine(local_client):
    with local_client(1, processes=False) as one, pytest.raises(sf.UnsolvedError, match="goes round in step"):
        sfd.pagerank(frame(pd.DataFrame({"source": [0, 1, 2], "target": [1, 0, 0]})), damping=1.0, client=one)


@long
def test_a_long_path_takes_few_rounds():
    nodes = 100_000
    found, _ = check("components", pd.DataFrame({"source": np.arange(nodes - 1), "target": np.arange(1, nodes)}))
    assert found.iterations < 2 * np.log2(nodes)
