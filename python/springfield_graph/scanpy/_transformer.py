"""Nearest neighbours as a scikit-learn transformer, which is what `scanpy.pp.neighbors` takes."""

from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .._arrays import Array
from .._engine import Engine
from .._errors import ArgumentError
from .._run import neighbors
from ._inputs import seed_of

_ACCEPTED = {"accept_sparse": "csr", "dtype": [np.float64, np.float32]}


class NeighborsTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Gives each row's nearest neighbours as a sparse matrix, as scikit-learn's `KNeighborsTransformer` does.

    A row of the matrix is sorted by distance, and in that of `fit_transform` it starts with the row itself.

    Args:
        n_neighbors: How many each row gets. As in scikit-learn, the mode "distance" gives one more.
        mode: Whether the entries are the distances, or all 1.
        metric: "euclidean" or "cosine".
        search: Whether `fit_transform` compares each row with all others. "auto" does unless that is slow. `transform`
            always does.
        recall: The share of the true neighbours that an approximate search finds at least, as measured on a sample.
        random_state: Seeds an approximate search.
        engine: The engine to run on, in place of the default one.

    Attributes:
        recall_: What an approximate `fit_transform` measured. It is None after an exact one.
    """

    def __init__(
        self,
        n_neighbors: int = 15,
        *,
        mode: Literal["distance", "connectivity"] = "distance",
        metric: Literal["euclidean", "cosine"] = "euclidean",
        search: Literal["auto", "exact", "approximate"] = "auto",
        recall: float = 0.95,
        random_state: Any = 0,
        engine: Engine | None = None,
    ) -> None:
        self.n_neighbors, self.mode, self.metric, self.search = n_neighbors, mode, metric, search
        self.recall, self.random_state, self.engine = recall, random_state, engine

    def fit(self, X: Any, y: Any = None) -> Self:
        """Keeps the rows among which neighbours are found."""
        if not isinstance(self.n_neighbors, Integral) or self.n_neighbors < 1:
            raise ArgumentError("n_neighbors", f"it takes a whole number from 1, not {self.n_neighbors!r}")
        if self.mode not in ("distance", "connectivity"):
            raise ArgumentError("mode", f'it takes "distance" or "connectivity", not {self.mode!r}')
        self._vectors: Any = validate_data(self, X, **_ACCEPTED)
        self.n_samples_fit_: int = self._vectors.shape[0]
        self._n_features_out = self.n_samples_fit_
        self.recall_: float | None = None
        return self

    def transform(self, X: Any) -> sparse.csr_matrix:
        """The neighbours of these rows among the fitted ones."""
        check_is_fitted(self)
        queries = validate_data(self, X, reset=False, **_ACCEPTED)
        found = self._search(queries=queries, neighbors=self._row_length())
        return self._matrix(found.indices, found.distances, queries.dtype)

    def fit_transform(self, X: Any, y: Any = None) -> sparse.csr_matrix:
        """The neighbours of each row among them all."""
        length, seed = self.fit(X)._row_length(), seed_of(self.random_state)
        found = self._search(neighbors=max(length - 1, 1), search=self.search, recall=self.recall, seed=seed)
        self.recall_, rows = found.recall, np.arange(self.n_samples_fit_)
        indices, distances = np.column_stack([rows, found.indices]), np.pad(found.distances, [(0, 0), (1, 0)])
        return self._matrix(indices[:, :length], distances[:, :length], self._vectors.dtype)

    def _row_length(self) -> int:
        if (length := self.n_neighbors + (self.mode == "distance")) > self.n_samples_fit_:
            reason = f"each row would get {length} entries, and there are only n_samples = {self.n_samples_fit_}"
            raise ArgumentError("n_neighbors", reason)
        return length

    def _search(self, **options: Any) -> Any:
        return neighbors(self._vectors, metric=self.metric, engine=self.engine, **options)

    def _matrix(self, indices: Array, distances: Array, dtype: Any) -> sparse.csr_matrix:
        entries = distances.astype(dtype) if self.mode == "distance" else np.ones(indices.shape, dtype)
        starts = np.arange(len(indices) + 1) * indices.shape[1]
        return sparse.csr_matrix((entries.ravel(), indices.flatten(), starts), (len(indices), self.n_samples_fit_))

    def __sklearn_clone__(self) -> Self:
        """The clone shares the engine, where a copy of that would open the device again."""
        return type(self)(**self.get_params())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.transformer_tags.preserves_dtype = True, ["float64", "float32"]
        return tags
