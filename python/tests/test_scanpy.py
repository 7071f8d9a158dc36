"""The steps for scanpy, against scanpy and scikit-learn. Those are heavy, so each test imports what it needs."""

import numpy as np
import pytest

import springfield_graph as sf

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def pbmc():
    """700 blood cells with their types, which scanpy's package holds."""
    import matplotlib
    import scanpy as sc

    matplotlib.use("agg")
    cells = sc.datasets.pbmc68k_reduced()
    sc.pp.neighbors(cells, transformer=sf.scanpy.NeighborsTransformer(15))
    return cells


def type_kept(cells, positions):
    """The share of each cell's ten nearest on a map that have its type."""
    from sklearn.neighbors import NearestNeighbors

    types = cells.obs["bulk_labels"].cat.codes.to_numpy()
    return (types[NearestNeighbors(n_neighbors=10).fit(positions).kneighbors()[1]] == types[:, None]).mean()


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("mode", ["distance", "connectivity"])
def test_the_transformer_gives_what_that_of_scikit_learn_gives(mode, metric):
    from sklearn.neighbors import KNeighborsTransformer

    points, queries = np.split(np.random.default_rng(1).normal(size=(240, 12)), [200])
    pair = [
        kind(n_neighbors=6, mode=mode, metric=metric)
        for kind in (sf.scanpy.NeighborsTransformer, KNeighborsTransformer)
    ]
    for ours, theirs in [it.fit_transform(points) for it in pair], [it.transform(queries) for it in pair]:
        assert (ours.shape, ours.dtype, ours.format) == (theirs.shape, theirs.dtype, theirs.format)
        assert np.array_equal(ours.indptr, theirs.indptr) and np.array_equal(ours.indices, theirs.indices)
        np.testing.assert_allclose(ours.data, theirs.data, atol=1e-5)


def test_it_follows_the_conventions_of_scikit_learn():
    from sklearn.utils.estimator_checks import check_estimator

    checks = check_estimator(sf.scanpy.NeighborsTransformer(3), on_skip=None)
    assert sum(check["status"] == "passed" for check in checks) > 40


def test_scanpy_makes_the_same_graph_with_it(pbmc):
    import scanpy as sc

    theirs = sc.pp.neighbors(pbmc, 15, copy=True)
    assert abs(pbmc.obsp["connectivities"] - theirs.obsp["connectivities"]).max() < 1e-3


def test_leiden_is_as_good_as_that_of_scanpy(pbmc, tmp_path):
    import scanpy as sc
    from sklearn.metrics import adjusted_rand_score

    ours, theirs = sf.scanpy.leiden(pbmc, copy=True), sc.tl.leiden(pbmc, flavor="igraph", copy=True)
    assert "leiden" not in pbmc.obs and ours.uns["leiden"]["params"] == theirs.uns["leiden"]["params"]
    assert ours.uns["leiden"]["modularity"] > theirs.uns["leiden"]["modularity"] - 0.005
    assert adjusted_rand_score(ours.obs["leiden"], theirs.obs["leiden"]) > 0.8
    sizes = ours.obs["leiden"].value_counts(sort=False)
    assert list(sizes.index) == [str(it) for it in range(len(sizes))] and sizes.is_monotonic_decreasing

    sf.scanpy.leiden(ours, 3, restrict_to=("leiden", ["0", "2"]), random_state=np.random.default_rng(1))
    is_chosen, names = ours.obs["leiden"].isin(["0", "2"]), ours.obs["leiden_R"].astype(str)
    assert names[is_chosen].str.startswith("0-2,").all() and (names == ours.obs["leiden"].astype(str))[~is_chosen].all()
    parts = [int(name[4:]) for name in ours.obs["leiden_R"].cat.categories if "," in name]
    assert parts == list(range(len(parts))) and len(parts) > 10
    ours.write_h5ad(tmp_path / "cells.h5ad")


def test_the_plots_of_scanpy_show_the_layouts(pbmc):
    import scanpy as sc

    cells = sf.scanpy.leiden(pbmc, copy=True)
    sc.tl.paga(cells, "leiden")
    sc.pl.paga(cells, show=False)
    for layout, start in [("fa", None), ("fr", None), ("balanced", None), ("fa", "paga"), ("fa", "X_pca")]:
        sf.scanpy.draw_graph(cells, layout, init_pos=start)
        positions = cells.obsm[f"X_draw_graph_{layout}"]
        assert type_kept(cells, positions) > type_kept(cells, cells.obsm["X_umap"]) - 0.05
        axes = sc.pl.draw_graph(cells, color="leiden", show=False)
        assert np.array_equal(axes.collections[0].get_offsets(), positions)


def test_the_graph_is_found_where_scanpy_would_look(pbmc):
    import scanpy as sc

    cells = pbmc.copy()
    sc.pp.neighbors(cells, transformer=sf.scanpy.NeighborsTransformer(5, metric="cosine"), key_added="few")
    places = [
        {"neighbors_key": "few"},
        {"obsp": "few_connectivities"},
        {"adjacency": cells.obsp["few_connectivities"]},
        {},
    ]
    for name, place in zip("abcd", places):
        sf.scanpy.draw_graph(cells, key_added_ext=name, maxiter=5, **place)
    first, *others = (cells.obsm[f"X_draw_graph_{name}"] for name in "abcd")
    assert [np.array_equal(first, other) for other in others] == [True, True, False]

    del cells.obsp["connectivities"]
    for step, options, words in [
        (sf.scanpy.leiden, {}, "sc.pp.neighbors"),
        (sf.scanpy.leiden, {"obsp": "few_connectivities", "restrict_to": ("louvain", [1])}, "categories"),
        (sf.scanpy.draw_graph, {"layout": "kk"}, "scanpy has the others"),
        (sf.scanpy.draw_graph, {"neighbors_key": "few", "init_pos": "paga"}, "sc.pl.paga"),
    ]:
        with pytest.raises(sf.ArgumentError, match=words):
            step(cells, **options)
