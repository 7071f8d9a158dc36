"""Every kind of job through its function, and what results convert to."""

import inspect
import pickle
import re
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import springfield_graph as sf
from springfield_graph._catalog import kinds

pytestmark = pytest.mark.filterwarnings("error::springfield_graph.Note")

ROOT = Path(__file__).parents[2]
FAMILIES = nx.florentine_families_graph()
QUICK = {"start": "random", "iterations": 5, "repulsion": "exact"}


@pytest.fixture(scope="module")
def graph():
    return sf.Graph(FAMILIES)


@pytest.mark.parametrize(
    ("job", "oracle"),
    [
        ("degree", lambda graph: dict(graph.degree)),
        ("pagerank", lambda graph: nx.pagerank(graph, tol=1e-10)),
        ("betweenness", nx.betweenness_centrality),
        ("closeness", nx.closeness_centrality),
        ("core", nx.core_number),
        ("triangles", nx.triangles),
    ],
)
def test_measures_are_those_of_networkx_under_the_same_ids(graph, job, oracle):
    assert getattr(sf, job)(graph).to_dict() == pytest.approx(oracle(FAMILIES), abs=1e-5)


@pytest.mark.long
@pytest.mark.parametrize("kind", kinds().values(), ids=list(kinds()))
def test_every_job_runs_and_gives_what_its_stub_says(graph, kind):
    square, vector = np.eye(len(graph)) + 1, np.arange(len(graph))
    inputs = {"a": square, "b": square, "x": vector, "y": vector, "positions": square[:, :2], "vectors": square}
    options = {name: inputs[name] for name in kind.inputs if name in inputs}
    options |= {"source": "Medici"} if "source" in kind.option_types else {}
    options |= {"neighbors": 3} if "neighbors" in kind.option_types else {}
    result = getattr(sf, kind.name)(*[graph] * kind.needs_graph, **options)
    expected = {"Array": "ndarray"}.get(kind.returns, kind.returns.partition("[")[0])
    assert type(result).__name__ == expected
    if expected == "Result":
        assert len(np.asarray(result)) == len(result.to_pandas()) == len(result.to_polars()) == len(result)
        assert pickle.loads(pickle.dumps(result)) == result


def test_a_result_converts(graph):
    ranks = sf.pagerank(graph, damping=0.9)
    values = np.asarray(ranks)
    assert ranks.ids.tolist() == list(ranks) == list(FAMILIES)
    assert dict(ranks) == ranks.to_dict() == dict(zip(FAMILIES, values.tolist()))
    assert ranks["Medici"] == values[graph.index("Medici")]
    assert np.array_equal(ranks["pagerank"], values)
    assert ranks.to_pandas()["pagerank"].to_dict() == ranks.to_dict()
    assert ranks.to_polars().rows() == list(ranks.items())
    assert (ranks.stop, ranks.graph is graph, "Nobody" in ranks) == ("converged", True, False)
    assert not np.shares_memory(np.array(ranks), values)
    with pytest.raises(KeyError):
        ranks["Nobody"]


def test_a_name_of_both_a_node_and_a_column_is_never_guessed():
    degrees = sf.degree([("degree", "b")])
    with pytest.raises(sf.ArgumentError, match="a node and a column"):
        degrees["degree"]
    assert (degrees.at("degree"), degrees.columns["degree"].tolist()) == (1, [1, 1])


def test_what_a_search_does_not_reach():
    hops = sf.bfs([(2**60 + 1, 5), (7, 5)], 2**60 + 1, target=5)
    assert hops.to_dict() == {5: 1, 7: None, 2**60 + 1: 0}
    assert np.asarray(hops).tolist() == [1, -1, 0]
    assert hops["bfs_parent"].tolist() == [2**60 + 1, None, None]
    assert hops.indices("bfs_parent").tolist() == [2, -1, -1]
    assert hops.to_pandas()["bfs_parent"].tolist() == [2**60 + 1, pd.NA, pd.NA]
    assert hops.to_polars()["route"].to_list() == [1, None, 0]


def test_a_result_pickles_with_its_ids_and_without_its_graph(graph):
    found = sf.components(graph)
    copy = pickle.loads(pickle.dumps(found))
    assert (copy, copy.figures["groups"], copy["Medici"]) == (found, 1, 0)
    with pytest.raises(sf.ArgumentError, match="pickled"):
        _ = copy.graph
    assert pickle.loads(pickle.dumps(sf.pagerank)) is sf.pagerank
    error = pickle.loads(pickle.dumps(sf.ArgumentError("seed", "no")))
    assert (error.argument, str(error)) == ("seed", "invalid seed: no")


def test_options_and_inputs_name_nodes_by_their_ids(graph):
    expected = nx.pagerank(FAMILIES, personalization={"Pazzi": 3, "Ginori": 1}, tol=1e-10)
    for shares in [{"Pazzi": 3, "Ginori": 1}, pd.Series([1, 3], ["Ginori", "Pazzi"])]:
        assert sf.pagerank(graph, personalization=shares).to_dict() == pytest.approx(expected, abs=1e-5)
    assert sf.pagerank(graph, personalize="Pazzi") == sf.pagerank(graph, personalize={"Pazzi"})


def test_distances_between_all_pairs():
    roads = nx.DiGraph([("a", "b", {"km": 0.1}), ("b", "c", {"km": 2})])
    distances = sf.all_pairs(sf.Graph(roads, weight="km"))
    assert np.asarray(distances) == pytest.approx(nx.floyd_warshall_numpy(roads, weight="km"), rel=1e-12)
    assert distances["a"]["c"] == distances.to_pandas().loc["a", "c"] == pytest.approx(2.1)


def test_results_about_edges():
    forest = sf.spanning_forest(sf.Graph([("a", "b", 1), ("b", "c", 2), ("a", "c", 3)], directed=False))
    assert forest.to_dict() == {("a", "b"): True, ("b", "c"): True, ("a", "c"): False}
    assert forest.to_pandas().to_numpy().tolist() == [["a", "b", True], ["b", "c", True], ["a", "c", False]]
    assert pickle.loads(pickle.dumps(forest))["c", "a"] is False
    assert list(sf.spanning_forest([(0, 1), (0, 1)])) == [(0, 1, 0), (0, 1, 1)]


def test_summaries(graph):
    summary = sf.summarize(graph)
    assert (summary["diameter"], summary["density"]) == (nx.diameter(FAMILIES), pytest.approx(nx.density(FAMILIES)))
    sides = {name: name < "M" for name in FAMILIES}
    groups = sf.groups(graph, sides, leaders=1)
    parts = [{name for name in sides if sides[name] == side} for side in (True, False)]
    assert groups["modularity"] == pytest.approx(nx.community.modularity(FAMILIES, parts))
    assert {group["leaders"][0] for group in groups["groups"]} == {"Medici", "Guadagni"}
    assert [group["nodes"] for group in sf.groups(graph, "components")["groups"]] == [15]


def test_dense_routines_take_and_give_numpy_arrays_and_change_none(graph):
    random = np.random.default_rng(1)
    a, b, c, x = (
        random.random((3, 15)),
        random.random((4, 15), np.float32).T,
        np.ones((3, 4), np.float32),
        np.arange(15),
    )
    assert sf.gemm(a, b, c, beta=2) == pytest.approx(a @ b + 2, rel=1e-5)
    assert (c == 1).all()
    assert sf.gemv(a, x) == pytest.approx(a @ x, rel=1e-5)
    assert (sf.dot(x, x), sf.iamax([1, -5, 2])) == (x @ x, 1)
    assert sf.spmm(graph, b) == pytest.approx(nx.to_numpy_array(FAMILIES) @ b, rel=1e-5)


def test_layouts_start_where_they_are_told_and_keep_their_pins(graph):
    flat = sf.layout(graph, "forceatlas2", **QUICK)
    assert (np.asarray(flat).shape, list(flat.columns), flat.iterations) == ((15, 2), ["x", "y"], 5)
    assert flat == sf.forceatlas2(graph, **QUICK) != sf.forceatlas2(graph, seed=2, **QUICK)
    assert flat["Medici"].tolist() == flat.to_pandas().loc["Medici"].tolist()
    for start in [flat, dict(reversed(flat.items())), flat.to_pandas()[::-1], np.asarray(flat)]:
        assert sf.forceatlas2(graph, start=start, iterations=0, repulsion="exact") == flat
    moved = sf.forceatlas2(graph, start=flat, pins=["Pazzi"], iterations=5, repulsion="exact")
    assert [name for name in FAMILIES if (moved[name] == flat[name]).all()] == ["Pazzi"]
    deep = sf.forceatlas2(graph, dim=3, pins={"Medici": (1, 2, 3)}, **QUICK)
    assert deep["Medici"].tolist() == [1, 2, 3]
    assert 0 < sf.measure_quality(graph, flat)["stress"] < 1


@pytest.mark.parametrize(
    ("call", "argument", "reason"),
    [
        (lambda graph: sf.pagerank(graph, damping=2), "damping", "from 0.0 to 1.0"),
        (lambda graph: sf.pagerank(graph, damping="high"), "damping", "a number"),
        (lambda graph: sf.pagerank(graph, dampng=0.5), "dampng", "did you mean `damping`"),
        (lambda graph: sf.pagerank(graph, directed=False), "directed", r"Graph\(data, directed="),
        (lambda graph: sf.pagerank(graph, personalization={"Nobody": 1}), "personalization", "'Nobody'"),
        (lambda graph: sf.pagerank(graph, engine=0), "engine", "an Engine"),
        (lambda graph: sf.bfs(graph, "Medicci"), "source", 'did you mean "Medici"'),
        (lambda graph: sf.bfs(graph), "source", "needs the id"),
        (lambda graph: sf.layout(graph, gravity=2), "gravity", 'model="forceatlas2"'),
        (lambda graph: sf.layout(graph, start="pivot"), "start", "did you mean `pivot_mds`"),
        (lambda graph: sf.layout(graph, "circle"), "model", "choose from `balanced`"),
        (lambda graph: sf.layout(graph, start=np.zeros((3, 2))), "start", "must be 15 x 2"),
        (lambda graph: sf.layout(graph, pins={"Medici": (0, 0, 0)}), "pins", "2 numbers"),
        (lambda graph: sf.layout(graph, pins=["Medici"]), "pins", "`start`"),
        (lambda graph: sf.gemm([[1]], [["a"]]), "b", "real numbers"),
        (lambda graph: sf.run("page_rnk", graph), "job", "did you mean `pagerank`"),
        (lambda graph: sf.Engine(memory_limit=-1), "memory_limit", "bytes"),
    ],
)
def test_errors_name_the_argument(graph, call, argument, reason):
    with pytest.raises(sf.ArgumentError, match=reason) as error:
        call(graph)
    assert error.value.argument == argument


def test_weights_that_a_job_ignores_get_a_note():
    with pytest.warns(sf.Note, match='weights_are="lengths"'):
        sf.betweenness([(0, 1, 2.0)])


def test_functions_have_the_catalogue_s_defaults_and_words():
    assert inspect.signature(sf.pagerank).parameters["damping"].default == 0.85
    assert "random walk" in sf.pagerank.__doc__
    assert "damping: The probability" in sf.pagerank.__doc__
    assert all(kind.doc and "](" not in kind.docstring for kind in kinds().values())
    assert {"pagerank", "Graph", "draw"} <= set(dir(sf))


def test_the_package_has_the_names_that_type_checkers_see():
    source = Path(sf.__file__).read_text("utf-8")
    typed = set(re.findall(r"import (\w+) as \1\n", source)) - {"jobs"}
    assert typed | set(kinds()) == set(sf.__all__)
    assert all(getattr(sf, name).__doc__ for name in sf.__all__)


def test_the_stubs_and_the_manual_have_every_job():
    written = subprocess.run([sys.executable, ROOT / "scripts/python_stubs.py"], capture_output=True, check=True).stdout
    advice = "run scripts/python_stubs.py > python/springfield_graph/jobs.pyi"
    assert written.decode() == (ROOT / "python/springfield_graph/jobs.pyi").read_text("utf-8"), advice
    manual = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in kinds() if f"`{name}`" not in manual] == []


def test_changing_an_array_leaves_the_result_alone():
    graph = sf.Graph([(0, 1), (1, 2)])
    for result in (sf.degree(graph), sf.all_pairs(graph)):
        before = result.to_dict()
        for array in (np.asarray(result), result.to_numpy(), *result.columns.values()):
            array *= 100
        assert result.to_dict() == before
