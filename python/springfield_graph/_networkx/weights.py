"""The values of one edge attribute."""

from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from .._arrays import Array
from .calls import decline_if

_EXACT_INTEGERS = 2.0**53
_SMALLEST, _LARGEST = 1e-25, 1e20


class Weights:
    """One for each arc."""

    def __init__(self, listed: list[Any]) -> None:
        self._kinds = set(map(type, listed))
        decline_if(not all(issubclass(kind, Real) for kind in self._kinds), "some weights are no real numbers")
        try:
            self.numbers: Array = np.fromiter(listed, np.float64, len(listed))
        except OverflowError:
            self.numbers = np.array([np.inf])
        sizes = np.abs(self.numbers)
        in_range = (sizes == 0) | ((sizes >= _SMALLEST) & (sizes <= _LARGEST))
        decline_if(not in_range.all(), f"some weights are NaN, or not 0 and outside {_SMALLEST} to {_LARGEST}")
        self._mixed = None if self._kinds in ({int}, {float}) else np.fromiter(listed, object, len(listed))
        self.least: float = self.numbers.min(initial=np.inf)
        self.are_ones = bool((self.numbers == 1).all())

    @cached_property
    def are_whole(self) -> bool:
        """Whether they are whole numbers whose every sum is exact."""
        return bool(np.abs(self.numbers).sum() < _EXACT_INTEGERS and (self.numbers == np.rint(self.numbers)).all())

    def as_lengths(self) -> "Weights":
        """These, if networkx adds and compares them as doubles."""
        are_plain = all(issubclass(kind, int | float | np.int32 | np.int64) for kind in self._kinds)
        decline_if(not are_plain, "some weights are neither integers nor doubles")
        has_integers = not all(issubclass(kind, float) for kind in self._kinds)
        is_inexact = has_integers and not self.are_whole and np.abs(self.numbers).sum() >= _EXACT_INTEGERS
        decline_if(is_inexact, "the integer weights add up to more than 2^53")
        return self

    def listed(self, arcs: Array) -> list[Any]:
        """Those of some arcs, each of the type that the graph has."""
        if self._mixed is not None:
            return self._mixed[arcs].tolist()
        return self.numbers[arcs].astype(np.int64 if int in self._kinds else np.float64).tolist()
