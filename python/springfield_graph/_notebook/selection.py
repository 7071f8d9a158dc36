"""The selected nodes of a drawing, which all of its maps share."""

from collections.abc import Iterable
from typing import Any
from weakref import WeakSet

import numpy as np

from .._data import GraphData, in_order
from .._errors import ArgumentError


class Selection:
    def __init__(self, graph: GraphData) -> None:
        self._graph = graph
        self.ids: list[Any] = []
        self.widgets: WeakSet[Any] = WeakSet()

    def change(self, nodes: Any) -> None:
        self.ids = self.checked(nodes)
        for widget in list(self.widgets):
            widget.selection = self.ids

    def checked(self, nodes: Any) -> list[Any]:
        """The graph's own ids, once each, from one id, several, or a flag for each node."""
        ids = self._graph.ids
        if nodes is None:
            return []
        if getattr(nodes, "dtype", None) == np.dtype(bool):
            if np.shape(nodes) != (ids.count,):
                raise ArgumentError("selection", f"there are {np.size(nodes)} flags for {ids.count} nodes")
            # Flags that pandas has sorted are still those of their ids.
            flags = in_order("selection", nodes, ids, False)
            return ids.array[np.asarray(flags, bool)].tolist()
        is_one = isinstance(nodes, str) or not isinstance(nodes, Iterable) or ids.index(nodes) is not None
        listed = [nodes] if is_one else list(nodes)
        found = ids.indices(listed)
        if (found < 0).any():
            raise ArgumentError("selection", f"the graph has no node with the id {listed[int(found.argmin())]!r}")
        return ids.array[list(dict.fromkeys(found.tolist()))].tolist()

    def to_texts(self, nodes: list[Any]) -> list[str]:
        """What the map calls these nodes."""
        return [self._graph.text_of(node) for node in nodes]

    def from_texts(self, texts: list[str]) -> list[Any]:
        found = map(self._graph.native.index_of, texts)
        return self._graph.ids.array[[index for index in found if index is not None]].tolist()
