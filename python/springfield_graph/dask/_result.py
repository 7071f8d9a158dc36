"""What a job on a Dask data frame gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Future

from ._edges import Edges
from ._workers import Workers


@dataclass(frozen=True, eq=False)
class FrameResult:
    """A value for each node, which stays on the workers until this and its `frame` are dropped."""

    job: str
    """The job's name."""
    frame: dd.DataFrame = field(repr=False)
    """A row for each node, with the columns `id` and the job's name. It has a partition for each worker."""
    node_count: int
    iterations: int
    stop: str
    """Why it ended: "converged" or "completed"."""
    figures: dict[str, float]
    """Numbers about the whole result: the `residual` of PageRank, or how many `groups` there are."""

    def to_pandas(self) -> pd.DataFrame:
        """The values on the client, with the sorted ids as the index."""
        return self.frame.compute().set_index("id").sort_index()

    def to_dict(self) -> dict[Any, Any]:
        """The values on the client, by id."""
        values = self.to_pandas()[self.job]
        return dict(zip(values.index.tolist(), values.tolist(), strict=True))


def frame_of(
    workers: Workers, edges: Edges, slices: Sequence[Future[Any]], values: Sequence[Future[Any]], name: str, dtype: type
) -> dd.DataFrame:
    """The ids of `slices` beside their `values`."""
    parts = workers.detach(workers.each(_partition, slices, values, name=name, dtype=dtype))
    meta = pd.DataFrame({"id": pd.Series(dtype=edges.reading.id_type), name: np.empty(0, dtype)})
    frame: dd.DataFrame = dd.from_delayed(parts, meta=meta, verify_meta=False)
    return frame


def _partition(own: Any, values: Any, *, name: str, dtype: type) -> pd.DataFrame:
    return pd.DataFrame({"id": own.ids, name: values.astype(dtype)})
