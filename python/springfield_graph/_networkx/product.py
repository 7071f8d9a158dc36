"""The adjacency matrix times each vector of an iteration."""

import numpy as np

from .._arrays import Array
from .arcs import Arcs
from .calls import run
from .weights import Weights

_NEAR_ROUNDING = 1e-5


class Product:
    """Gives each node the sum of a vector's values over its in-edges, or its out-edges, times their weights.

    The device works in single precision. So when the vectors have nearly stopped changing, one product is made on the
    host in double precision, and from then on the device multiplies only the difference from that vector.
    """

    def __init__(self, arcs: Arcs, weights: Weights | None, over_out_edges: bool = False) -> None:
        self._graph, self._view = arcs.on_device(weights, "strengths"), "forward" if over_out_edges else "reverse"
        self._near, self._far = (arcs.sources, arcs.targets) if over_out_edges else (arcs.targets, arcs.sources)
        self._weights = 1.0 if weights is None else weights.numbers
        self._keeps_sign = weights is None or weights.least >= 0
        self._last = self._known = self._known_product = np.zeros(arcs.count)

    def __call__(self, vector: Array) -> Array:
        difference, last = vector - self._known, self._last
        self._last, sizes = vector, np.abs(difference)
        if np.abs(vector - last).sum() <= _NEAR_ROUNDING * sizes.sum() or not 0 < sizes.max() < np.inf:
            self._known = vector
            self._known_product = np.bincount(self._near, self._weights * vector[self._far], len(vector)).astype(float)
            return self._known_product
        # A power of two scales without rounding.
        scale = np.ldexp(1.0, np.frexp(sizes.max())[1] - 1)
        factors = (difference / scale).astype(np.float32)
        change = np.asarray(run("segmented_reduce", self._graph, view=self._view, factors=factors), np.float64)
        product = self._known_product + scale * change
        return np.maximum(product, 0) if self._keeps_sign and vector.min() >= 0 else product
