"""Nearest neighbours, against NumPy's."""

import inspect
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse as sp

import springfield_graph as sf

POINTS = np.random.default_rng(1).normal(size=(40, 3))
NAMES = [str(100 - row) for row in range(40)]


def nearest(points, count, queries=None):
    distances = np.linalg.norm((points if queries is None else queries)[:, None] - points, axis=2)
    indices = np.argsort(distances)[:, int(queries is None) :][:, :count]
    return indices, np.take_along_axis(distances, indices, axis=1)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_points_far_from_the_origin_keep_their_distances(offset):
    points, queries = POINTS + offset, POINTS[:4] + offset + 0.1
    for found, (indices, distances) in [
        (sf.neighbors(points, 3), nearest(points, 3)),
        (sf.nearest_neighbors(points, queries, neighbors=3), nearest(points, 3, queries)),
    ]:
        assert np.array_equal(found, indices)
        assert found.distances == pytest.approx(distances, rel=1e-5)
    assert np.array_equal(points, POINTS + offset)
    with pytest.raises(sf.ArgumentError, match="`queries` makes none"):
        sf.degree(found)


def test_cosines_are_about_the_origin():
    points = POINTS + 2
    indices, _ = nearest(points / np.linalg.norm(points, axis=1, keepdims=True), 3)
    assert np.array_equal(sf.neighbors(sp.csr_array(points), 3, metric="cosine").indices, indices)


def test_the_result_is_a_graph_and_converts():
    found = pickle.loads(pickle.dumps(sf.neighbors(np.asfortranarray(POINTS), 2, nodes=NAMES)))
    indices, distances = nearest(POINTS, 2)
    pairs = {frozenset([NAMES[row], NAMES[other]]) for row in range(40) for other in indices[row]}
    assert sf.degree(found).to_dict() == {name: sum(name in pair for pair in pairs) for name in NAMES}
    assert found["100"] == found.to_dict()["100"] == pytest.approx(dict(zip(np.take(NAMES, indices[0]), distances[0])))
    assert found.to_pandas()["target"].tolist() == np.take(NAMES, indices).ravel().tolist()
    assert found.to_scipy()[0, indices[0, 1]] == pytest.approx(distances[0, 1])


@pytest.mark.filterwarnings("ignore:the vectors are")
def test_tables_and_files_give_ids_and_attributes(tmp_path):
    wide = {"id": NAMES, "label": np.arange(40) % 3} | dict(zip("abc", POINTS.T))
    lists = {"id": NAMES, "label": wide["label"], "embedding": POINTS.tolist()}
    pd.DataFrame(lists).to_parquet(tmp_path / "vectors.parquet")
    frames = [pd.DataFrame(wide).set_index("id"), pd.DataFrame(lists), pl.DataFrame(lists), pa.table(wide)]
    for vectors in [wide, *frames, tmp_path / "vectors.parquet"]:
        found = sf.neighbors(vectors, 3)
        assert np.array_equal(found, nearest(POINTS, 3)[0])
        assert (found.ids.tolist(), found.graph.columns["label"].tolist()) == (NAMES, wide["label"].tolist())
    assert np.array_equal(sf.neighbors(wide, 3, vector_columns=["a", "b"]), nearest(POINTS[:, :2], 3)[0])
    assert sf.neighbors(pd.Series(list(POINTS), NAMES), 3).ids.tolist() == NAMES


def test_errors_name_the_row_and_the_argument():
    points = POINTS.copy()
    points[17, 1] = np.nan
    with pytest.raises(sf.ArgumentError, match=r"invalid vectors: .*\b17\b"):
        sf.neighbors(points)
    with pytest.raises(sf.ArgumentError, match=r"invalid vectors: .*shape \(3,\)"):
        sf.neighbors([1, 2, 3])


def test_the_short_forms_have_the_catalogue_s_defaults():
    for short, job in [(sf.neighbors, sf.nearest_neighbors), (sf.layout, sf.balanced)]:
        own, all_of_them = (inspect.signature(function).parameters for function in (short, job))
        shared = own.keys() & all_of_them.keys() - {"vectors", "start"}
        assert {name: own[name].default for name in shared} == {name: all_of_them[name].default for name in shared}


@pytest.mark.filterwarnings("ignore:the vectors are")
@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_queries_among_a_table_keep_their_precision_and_go_by_name(frame):
    points, queries = POINTS + 1.7e9, POINTS[:2] + 1.7e9 + 0.1
    others = {"id": np.arange(40) + 5, "label": np.arange(40) % 3, "name": NAMES}
    wide, lists = frame(others | dict(zip("abc", points.T))), frame(others | {"embedding": points.tolist()})
    shuffled = frame({"name": ["p", "q"]} | dict(zip("cba", queries.T[::-1])))
    indices, distances = nearest(points, 2, queries)
    for vectors, given, options in [
        (wide, queries, {}),
        (wide, shuffled, {}),
        (wide, queries[:, [2, 0, 1]], {"vector_columns": ["c", "a..b"]}),
        (pd.DataFrame(points), queries, {}),
        *[(lists, it, {}) for it in (queries, frame({"embedding": queries.tolist()})) if frame is not dict],
    ]:
        found = sf.neighbors(vectors, 2, queries=given, **options)
        assert np.array_equal(found, indices)
        assert found.distances == pytest.approx(distances, rel=1e-5)
    with pytest.raises(sf.ArgumentError, match="lacks the vectors' column 'c'"):
        sf.neighbors(wide, 2, queries=frame(dict(zip("abd", queries.T))))


@pytest.mark.filterwarnings("ignore:the vectors are")
def test_queries_among_a_file_s_far_points_keep_their_distances(tmp_path):
    points, queries = POINTS + 1.7e9, POINTS[:2] + 1.7e9 + 0.1
    np.save(tmp_path / "far.npy", points)
    pd.DataFrame(points, columns=list("abc")).to_csv(tmp_path / "far.csv")
    indices, distances = nearest(points, 2, queries)
    for name in ["far.npy", "far.csv"]:
        found = sf.neighbors(tmp_path / name, 2, queries=queries)
        assert np.array_equal(found, indices)
        assert found.distances == pytest.approx(distances, rel=1e-5)
