"""Opposite edges, whose weights add when the direction is dropped."""

import numpy as np

from . import _native
from ._data import GraphData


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
