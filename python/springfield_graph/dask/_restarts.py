"""Where PageRank's walk restarts."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd

from .._errors import ArgumentError, ArgumentTypeError, type_name
from ._arcs import TEXT
from ._grid import Grid
from ._result import FrameResult


def restart_amounts(personalize: Any, personalization: Any) -> tuple[str, "pd.Series[float] | None"]:
    """The option that says where the walk restarts, and the amounts by id."""
    if personalize is not None and personalization is not None:
        raise ArgumentError("personalize", "there is `personalization` too; give only one")
    if isinstance(personalize, dict):
        raise ArgumentTypeError("personalize", "it takes a list of ids; give a dict of shares to `personalization`")
    if personalize is not None:
        is_one = isinstance(personalize, str) or not isinstance(personalize, Iterable)
        return "personalize", pd.Series(1.0, pd.Index([personalize] if is_one else [*{*personalize}], object))
    given = personalization
    if given is None:
        return "personalization", None
    if isinstance(given, FrameResult):
        given = given.to_pandas()[given.job]
    elif isinstance(given, dd.Series):
        given = given.compute()
    elif isinstance(given, Mapping):
        given = pd.Series(list(given.values()), pd.Index(list(given), object))
    if not isinstance(given, pd.Series):
        raise ArgumentTypeError("personalization", f"it takes amounts by id, as in a dict, not {type_name(given)}")
    amounts = pd.Series(pd.to_numeric(given, errors="coerce").to_numpy(np.float64, na_value=np.nan), given.index)
    for node, amount in given[~(np.isfinite(amounts) & (amounts >= 0)).to_numpy()].head(1).items():
        raise ArgumentError("personalization", f"node {node} has {amount!r}; all must be finite and at least 0")
    return "personalization", amounts


def by_slice(amounts: "pd.Series[float]", option: str, id_type: str, grid: Grid) -> "list[pd.Series[float]]":
    """The probability of a restart at each of these nodes, for the worker that has it."""
    if not amounts.sum() > 0:
        raise ArgumentError(option, "it leaves the walk no node to restart at")
    ids = amounts.index
    if id_type != TEXT:
        limits = np.iinfo(id_type)
        for stray in (
            it for it in ids.tolist() if not isinstance(it, Integral) or not limits.min <= int(it) <= limits.max
        ):
            raise ArgumentError(option, f"the graph has no node with the id {stray!r}")
    ids = ids.astype(id_type)
    for repeated in ids[ids.duplicated()][:1].tolist():
        raise ArgumentError(option, f"it has the id {repeated!r} twice")
    shares, slices = pd.Series(amounts.to_numpy() / amounts.sum(), ids), grid.slices_of(ids)
    return [shares[slices == own] for own in range(len(grid))]
