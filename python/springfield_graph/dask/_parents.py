"""Messages from the nodes of a slice to their parents. A slice sends one for each parent, however many children that has."""

from typing import NamedTuple

import numpy as np

from ._grid import Integers, narrowed


class Parents(NamedTuple):
    """The parents that the nodes of a slice have."""

    distinct: Integers
    """In ascending order, and so by the worker that has them."""
    which: Integers
    """The place among them of each node's parent."""
    cuts: Integers
    """Where those of each worker but the first begin."""


def group_by_parent(parents: Integers, *, starts: Integers) -> Parents:
    distinct, which = np.unique(parents, return_inverse=True)
    return Parents(distinct, narrowed(which, len(distinct)), np.searchsorted(distinct, starts[1:-1]))


def split_by_owner(parents: Parents, *values: Integers) -> list[Integers]:
    """For each worker, a row of its nodes among the parents, and a row for each of `values`."""
    rows = np.stack([parents.distinct.astype(values[0].dtype), *values])
    return [np.ascontiguousarray(part) for part in np.split(rows, parents.cuts, axis=1)]
