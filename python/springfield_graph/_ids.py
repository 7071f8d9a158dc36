"""The user's own ids of nodes and edges. No Python object is made for each until somebody asks for one."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, objects, read_only, whole
from ._errors import ArgumentError


class Ids:
    """The ids 0, 1, 2 and so on."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._array: Array | None = None

    @property
    def array(self) -> Array:
        if self._array is None:
            self._array = read_only(self._make_array())
        return self._array

    def _make_array(self) -> Array:
        return np.arange(self.count)

    def index(self, id: Any) -> int | None:
        id = whole(id)
        return int(id) if isinstance(id, Integral) and 0 <= int(id) < self.count else None

    def indices(self, ids: Iterable[Any]) -> Array:
        """The index of each, or -1."""
        found = map(self.index, ids.tolist() if isinstance(ids, np.ndarray) else ids)
        return np.fromiter((-1 if index is None else index for index in found), np.int64)

    def places_in(self, other: "Ids") -> Array | None:
        """The index in `other` of each of these, or `None` if the two are the same."""
        if other is self or (other.count == self.count and np.array_equal(other.array, self.array)):
            return None
        return other.indices(self.array)

    def select(self, part: _native.Graph, whole: _native.Graph) -> "Ids":
        """Those of a graph that filters have cut from the one that these are of."""
        return EngineIds(part, as_text=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return (Ids, (self.count,)) if type(self) is Ids else (ListedIds, (self.array,))


class EngineIds(Ids):
    """The ids that a native graph has: integers if all are such, unless they were given as text."""

    def __init__(self, graph: _native.Graph, as_text: bool) -> None:
        super().__init__(graph.node_count())
        self._graph, self._as_text = graph, as_text

    def _make_array(self) -> Array:
        ids = self._graph.ids(self._as_text)
        return objects(ids) if isinstance(ids, list) else ids

    def index(self, id: Any) -> int | None:
        id = whole(id)
        return self._graph.index_of(str(id)) if isinstance(id, str | Integral) else None

    def select(self, part: _native.Graph, whole: _native.Graph) -> Ids:
        # Text stays text, even where only digits are left.
        return EngineIds(part, self._as_text or not whole.has_integer_ids())


class ListedIds(Ids):
    """Any hashable objects."""

    def __init__(self, ids: Array, places: dict[Any, int] | None = None) -> None:
        super().__init__(len(ids))
        self._ids, self._places = ids, places

    def _make_array(self) -> Array:
        return self._ids

    def index(self, id: Any) -> int | None:
        if self._places is None:
            self._places = dict(zip(self.array.tolist(), range(self.count)))
        try:
            return self._places.get(id)
        except TypeError:
            return None

    def select(self, part: _native.Graph, whole: _native.Graph) -> Ids:
        return ListedIds(self.array[part.indices_in(whole)])


class EdgeIds(ListedIds):
    """`(source, target)`, or `(source, target, key)` where edges repeat."""

    def __init__(self, nodes: Ids, ends: Array, directed: bool, keys: Sequence[Hashable] | None) -> None:
        Ids.__init__(self, len(ends))
        self.nodes, self.ends, self._directed, self._keys, self._places = nodes, ends, directed, keys, None

    def _make_array(self) -> Array:
        keys = self._keys
        if keys is None:
            seen: Counter[tuple[int, ...]] = Counter()
            keys = []
            for pair in map(tuple, (self.ends if self._directed else np.sort(self.ends, axis=1)).tolist()):
                keys.append(seen[pair])
                seen[pair] += 1
        parts = [self.nodes.array[self.ends[:, end]].tolist() for end in (0, 1)]
        return objects(list(zip(*parts, keys) if self._keys is not None or any(keys) else zip(*parts)))

    def index(self, id: Any) -> int | None:
        if not isinstance(id, tuple) or len(id) < 2:
            return None
        found = super().index(id)
        return found if found is not None or self._directed else super().index((id[1], id[0], *id[2:]))

    def __reduce__(self) -> tuple[Any, ...]:
        return EdgeIds, (self.nodes, self.ends, self._directed, self._keys)


def named(graph: _native.Graph, ids: Any, places: dict[Any, int] | None = None) -> tuple[_native.Graph, Ids]:
    """`graph` with these ids. The engine knows each by its text, which pictures and files show."""
    listed = ids.tolist() if hasattr(ids, "tolist") else list(ids)
    count = graph.node_count()
    if len(listed) != count:
        raise ArgumentError("nodes", f"there are {len(listed)} ids for {count} nodes")
    are_integers = all(issubclass(kind, Integral) and kind is not bool for kind in set(map(type, listed)))
    if are_integers and listed == list(range(count)):
        return graph, Ids(count)
    if places is None:
        try:
            places = dict(zip(listed, range(count)))
        except TypeError as error:
            raise ArgumentError("nodes", f"an id must be hashable ({error})") from None
    if len(places) < count:
        repeated = next(id for index, id in enumerate(listed) if places[id] != index)
        raise ArgumentError("nodes", f"several nodes have the id {repeated!r}")
    fits = are_integers and -(2**63) <= min(listed) and max(listed) < 2**63
    array = np.array(listed, np.int64) if fits else objects(listed)
    return graph.with_ids(_distinct_texts(listed)), ListedIds(array, places)


def _distinct_texts(ids: list[Any]) -> list[str]:
    """Ids that print alike, such as 1 and "1", get a number after all but the first."""
    # A file's name may hold bytes that are no text.
    texts = [text if text.isascii() else text.encode(errors="backslashreplace").decode() for text in map(str, ids)]
    taken = set(texts)
    if len(taken) < len(texts):
        last: dict[str, int] = {}
        for node, text in enumerate(texts):
            if text in last:
                while texts[node] in taken:
                    last[text] += 1
                    texts[node] = f"{text} ({last[text]})"
                taken.add(texts[node])
            last.setdefault(text, 1)
    return texts
