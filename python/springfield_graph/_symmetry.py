"""Opposite edges: those that differ only by rounding, and those whose weights add when the direction is dropped."""

import numpy as np

from . import _native
from ._arrays import Array, numbers
from ._data import GraphData

Entries = tuple[Array, Array, Array]
"""The rows or their offsets, the columns and the values of a sparse matrix."""

_SAMPLE = 16


def matrix_graph(form: str, side: int, entries: Entries, directed: bool | None, is_weighted: bool) -> _native.Graph:
    """A matrix that is symmetric but for rounding, as one of correlations is, counts as symmetric."""
    graph = _native.Graph.of_matrix(form, side, entries, directed, is_weighted)
    # These are the tolerances for a matrix in a file.
    tolerance = 1e-6 if entries[2].dtype == np.float32 else 1e-14
    if directed or not graph.is_directed() or entries[2].dtype.kind != "f":
        return graph
    if not _may_be_symmetric(form, entries, tolerance):
        return graph
    weighted = graph if is_weighted else _native.Graph.of_matrix(form, side, entries, True, True)
    ends, weights = weighted.ends().reshape(-1, 2), weighted.weights()
    forward, back = (ends[:, end].astype(np.uint64) << np.uint64(32) | ends[:, 1 - end] for end in (0, 1))
    order, mirrors = np.argsort(forward, kind="stable"), np.argsort(back, kind="stable")
    if weights is None or not np.array_equal(forward[order], back[mirrors]):
        return graph
    if not np.allclose(weights[order], weights[mirrors], rtol=tolerance, atol=0):
        return graph
    upper = order[ends[order, 0] <= ends[order, 1]]
    graph = _native.Graph.of_edges(side, numbers("graph", ends[upper]), False)
    return graph.with_weights(weights[upper]) if is_weighted else graph


def _may_be_symmetric(form: str, entries: Entries, tolerance: float) -> bool:
    """Whether a few entries equal their mirrors. Most directed matrices fail at the first."""
    first, second, values = entries

    def entry(row: int, column: int) -> float:
        places = np.flatnonzero(first == row) if form == "coo" else np.arange(first[row], first[row + 1])
        return float(values[places[second[places] == column]].sum(dtype=np.float64))

    for place in np.random.default_rng(0).integers(len(values), size=_SAMPLE):
        # A key of another type would have all the offsets converted.
        row = first[place] if form == "coo" else np.searchsorted(first, first.dtype.type(place), "right") - 1
        own, mirror = entry(int(row), int(second[place])), entry(int(second[place]), int(row))
        if abs(own - mirror) > tolerance * abs(own):
            return False
    return True


def undirected(data: GraphData) -> GraphData:
    """The graph without direction, with a note if weights were added."""
    old, new = data.native, data.native.to_undirected()
    data, pairs = data.with_native(new), old.edge_count() - new.edge_count()
    if pairs == 0 or old.weights_are() != "strengths" or _was_mirrored(old, new):
        return data
    return data.with_notes(
        f"{pairs:,} pair{'s' * (pairs > 1)} of opposite edges became one edge each, adding their strengths; "
        'with weights_are="lengths", the shorter is kept'
    )


def _was_mirrored(old: _native.Graph, new: _native.Graph) -> bool:
    """Whether each edge but the loops had a reverse of the same weight, and kept that weight."""
    before, after = (np.asarray(it.weights())[np.not_equal(*it.ends().reshape(-1, 2).T)] for it in (old, new))
    return len(before) == 2 * len(after) and np.array_equal(np.sort(before), np.repeat(np.sort(after), 2))
