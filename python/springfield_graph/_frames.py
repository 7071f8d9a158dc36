"""The shapes that pandas gives to edges: an end in the index, a value for each pair, and a pivot table."""

from typing import Any

import numpy as np

_SAMPLE = 1000
_WEIGHT_NAMES = ("w", "weight", "weights", "value", "count", "length", "distance", "cost")


def is_pivot(frame: Any) -> bool:
    """Whether it is as `pivot_table` and `crosstab` make it: numbers, with a name on both axes."""
    has_names = frame.index.name is not None and frame.columns.names[-1] is not None
    has_one_value = frame.columns.droplevel(-1).nunique() == 1 if frame.columns.nlevels > 1 else True
    return has_names and has_one_value and all(dtype.kind in "biuf" for dtype in frame.dtypes)


def stacked(pivot: Any) -> Any:
    """A series with the value of each pair. As in a matrix, a zero is no edge, and nor is a gap."""
    import pandas as pd

    cells = pivot.to_numpy(np.float64, na_value=np.nan)
    rows, columns = np.nonzero((cells != 0) & ~np.isnan(cells))
    pairs = pd.MultiIndex.from_arrays([pivot.index[rows], pivot.columns.get_level_values(-1)[columns]])
    return pd.Series(cells[rows, columns], pairs, name=pivot.columns[0][0] if pivot.columns.nlevels > 1 else None)


def columns_hold_ends(frame: Any) -> bool:
    """Whether the first two columns can be the ends of the edges. If not, the index is one of them."""
    if frame.shape[1] < 2 or str(frame.columns[1]).lower() in _WEIGHT_NAMES:
        return False
    sample = frame.iloc[:_SAMPLE]
    index, first, second = sample.index, sample.iloc[:, 0], sample.iloc[:, 1]
    if _kind(first) != _kind(second):
        # Ends of two types, such as users and items, beside the rows' own ids.
        return _kind(index) != _kind(first) and _kind(second) != "f" and index.is_unique
    if _kind(index) != _kind(first):
        return _kind(first) != "f" or bool((sample.iloc[:, :2].dropna() % 1 == 0).all(axis=None))
    return index.is_unique or first.isin(second).sum() >= first.isin(index).sum()


def _kind(values: Any) -> str:
    """Integers, floats or others."""
    return {"i": "i", "u": "i", "f": "f"}.get(values.dtype.kind, "O")
