"""How a graph is cut for a grid of workers.

A hash of its id puts each node in the *slice* of one worker. The *block* of a worker has the arcs that lead from the
slices in its column to those in its row. A vector thus travels only along rows and columns, and the arcs of a hub are
spread over one of them.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Grid:
    """Workers in rows and columns, numbered row by row. Each list of them is in ascending order."""

    height: int
    width: int

    @classmethod
    def of(cls, workers: int) -> Grid:
        """The grid that is nearest to a square."""
        height = max(rows for rows in range(1, math.isqrt(workers) + 1) if workers % rows == 0)
        return cls(height, workers // height)

    def __len__(self) -> int:
        return self.height * self.width

    def rows(self) -> list[list[int]]:
        """For each worker, those in its row."""
        return [[own - own % self.width + column for column in range(self.width)] for own in range(len(self))]

    def columns(self) -> list[list[int]]:
        """For each worker, those in its column."""
        return [list(range(own % self.width, len(self), self.width)) for own in range(len(self))]

    def crosses(self) -> list[list[int]]:
        """For each worker, those in its row or its column."""
        return [sorted({*row, *column}) for row, column in zip(self.rows(), self.columns(), strict=True)]

    def all(self) -> list[list[int]]:
        """For each worker, all of them."""
        return [list(range(len(self)))] * len(self)

    def slices_of(self, ids: pd.Index[Any]) -> Integers:
        """The slice of each id, which is the same in every process."""
        hashes = pd.util.hash_pandas_object(ids, categorize=False).to_numpy()
        slices: Integers = (hashes % np.uint64(len(self))).astype(np.int32)
        return slices

    def blocks_of(self, source_slices: Integers, target_slices: Integers) -> Integers:
        """The block of each arc."""
        return target_slices - target_slices % self.width + source_slices % self.width


class Span:
    """The nodes of some slices, one slice after another, as a worker has them in a vector."""

    def __init__(self, starts: Integers, slices: Sequence[int]) -> None:
        """`starts` has the number of the first node in each slice of the grid, and then the number of nodes."""
        self._firsts = starts[list(slices)]
        self._bounds = np.concatenate([[0], np.cumsum(np.diff(starts)[list(slices)])])

    def __len__(self) -> int:
        return int(self._bounds[-1])

    def places(self, nodes: Integers) -> Integers:
        """Where `nodes` are in the vector."""
        # An empty slice starts where the next one does, so it is the last of equals that holds a node.
        which = np.searchsorted(self._firsts, nodes, side="right") - 1
        return narrowed(nodes - self._firsts[which] + self._bounds[which], len(self))

    def split(self, vector: NDArray[Any]) -> list[NDArray[Any]]:
        """The part of each slice."""
        return np.split(vector, self._bounds[1:-1])


def narrowed(indices: Integers, count: int) -> Integers:
    """Indices under `count`, in four bytes where that will do."""
    return indices.astype(np.uint32 if count <= 2**32 else np.int64, copy=False)


def least_by_group(groups: Integers, values: Integers, count: int) -> Integers:
    """The least of the `values` in each of `count` groups."""
    least = np.full(count, np.iinfo(values.dtype).max, values.dtype)
    np.minimum.at(least, groups, values)
    return least


def run_starts(*keys: NDArray[Any]) -> Integers:
    """Where each run of equal rows begins in the sorted columns `keys`."""
    is_start = np.zeros(len(keys[0]), bool)
    is_start[:1] = True
    for key in keys:
        is_start[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(is_start)
