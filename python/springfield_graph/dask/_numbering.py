"""Numbers for components that span the workers: by falling size, and then by their first node."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from distributed import Future
from numpy.typing import NDArray

from ._blocks import Slice
from ._grid import Grid, Integers, least_by_group
from ._parents import Parents, group_by_parent, split_by_owner
from ._workers import Workers

_PLAIN_INTEGER = "0|[1-9][0-9]{0,18}"


class _Roots(NamedTuple):
    """The components whose roots are in one slice."""

    nodes: Integers
    """The roots, in ascending order."""
    keys: NDArray[np.bytes_]
    """What the components are sorted by."""


def number_by_size(
    workers: Workers,
    grid: Grid,
    starts: Integers,
    slices: Sequence[Future[Any]],
    roots: Sequence[Future[Any]],
    *,
    listed: int,
) -> tuple[list[Future[Any]], int]:
    """The number of each node's component, and how many there are.

    One engine has first the nodes that were listed, whose appearances are under `listed`. The others follow in the
    order of the table, or of their ids if all are plain integers.
    """
    by_id = all(workers.gather(workers.each(_are_plain_integers, slices, listed=listed)))
    members = workers.each(group_by_parent, roots, starts=starts)
    reports = workers.exchange(workers.each(_report, members, slices, listed=listed, by_id=by_id), grid.all())
    found = workers.each(_add_reports, reports)
    keys = workers.each(_sorted_keys, found)
    # One other worker's keys at a time, as all of them may be too many.
    ranks: Sequence[Any] = [0] * len(workers)
    for turn in range(len(workers)):
        ranks = workers.each(_count_lower, ranks, found, [*keys[turn:], *keys[:turn]])
    answers = workers.exchange(workers.each(_answer, ranks, found, reports), grid.all())
    return workers.each(_take_answers, members, answers), sum(workers.gather(workers.each(len, keys)))


def _are_plain_integers(own: Slice, *, listed: int) -> bool:
    ids = own.ids[np.asarray(own.appearances) >= listed]
    if ids.dtype.kind in "iu":
        return ids.empty or (int(ids[0]) >= 0 and int(ids[-1]) < 10**19)
    return bool(ids.to_series().str.fullmatch(_PLAIN_INTEGER).all())


def _report(members: Parents, own: Slice, *, listed: int, by_id: bool) -> list[Integers]:
    """How many nodes of each component the slice has, and the first of them."""
    order = np.array(own.appearances, np.uint64)
    if by_id:
        is_sorted = order >= listed
        order[is_sorted] = own.ids[is_sorted].astype("uint64").to_numpy() + np.uint64(listed)
    sizes = np.bincount(members.which, minlength=len(members.distinct)).astype(np.uint64)
    return split_by_owner(members, sizes, least_by_group(members.which, order, len(sizes)))


def _add_reports(reports: list[Integers]) -> _Roots:
    roots, counts, firsts = np.concatenate(reports, axis=1)
    nodes, which = np.unique(roots, return_inverse=True)
    sizes = np.zeros(len(nodes), np.uint64)
    np.add.at(sizes, which, counts)
    # With the high byte first, two numbers compare as one string.
    keys = np.column_stack([~sizes, least_by_group(which, firsts, len(nodes))]).astype(">u8")
    return _Roots(nodes, keys.view("S16").reshape(-1))


def _sorted_keys(roots: _Roots) -> NDArray[np.bytes_]:
    return np.sort(roots.keys)


def _count_lower(so_far: Integers | int, roots: _Roots, keys: NDArray[np.bytes_]) -> Integers:
    return so_far + np.searchsorted(keys, roots.keys)


def _answer(ranks: Integers, roots: _Roots, reports: list[Integers]) -> list[Integers]:
    return [ranks[np.searchsorted(roots.nodes, report[0])] for report in reports]


def _take_answers(members: Parents, answers: list[Integers]) -> Integers:
    return np.concatenate(answers)[members.which]
