"""Connected components of a Dask data frame of edges.

Each GPU finds the components of its block, after which the arcs are needed no more. Every node then has a parent with a
lower number. In each round, a node offers its parent the lowest parent that its blocks' components have, and takes its
parent's parent. Paths thus halve, and the rounds grow with the logarithm of the nodes, whatever the diameter.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import dask.dataframe as dd
import numpy as np
from distributed import Client, Future

from .._progress import ProgressOption, Report, reporting
from .._run import run
from ._arcs import ROW_BITS
from ._blocks import Block, Slice, local_graph, partition
from ._edges import Edges, read_edges
from ._engines import worker_engine
from ._grid import Grid, Integers, Span, least_by_group, narrowed
from ._numbering import number_by_size
from ._parents import Parents, group_by_parent, split_by_owner
from ._result import FrameResult, frame_of
from ._workers import Workers, on_workers, tell


def components(
    edges: dd.DataFrame,
    *,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    nodes: Any = None,
    progress: ProgressOption = None,
    client: Client | None = None,
) -> FrameResult:
    """The connected components of a graph that is divided among the workers, whichever way its edges point.

    They are numbered as by one engine: from 0 by falling size, and then by their first node.

    Args:
        edges: A Dask data frame with a row for each edge. Ids are text or integers.
        source_column, target_column: As in `Graph`.
        nodes: Further ids, for nodes without an edge: a Dask series, a list, or a number of them from 0.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
        client: The client to use, in place of the current one.
    """

    def compute(workers: Workers) -> FrameResult:
        table = read_edges(workers, edges, nodes, (source_column, target_column), keeps_order=True)
        with reporting(progress) as report:
            return _find(workers, table, report)

    return on_workers(client, compute)


def _find(workers: Workers, edges: Edges, report: Report | None) -> FrameResult:
    graph = partition(workers, edges)
    grid, slices, starts = graph.grid, graph.slices, graph.starts
    spans = [Span(starts, cross) for cross in grid.crosses()]
    groups = workers.each(_find_groups, graph.blocks, graph.nodes, spans)
    del graph
    parents = workers.each(_own_numbers, slices, starts[:-1], count=int(starts[-1]))
    rounds, has_changed = 0, True
    while has_changed:
        before, parents = parents, _round(workers, grid, starts, groups, spans, parents)
        has_changed = not all(workers.gather(workers.each(np.array_equal, before, parents)))
        rounds += 1
        tell(report, "components", rounds, 0)
    numbers, count = number_by_size(workers, grid, starts, slices, parents, listed=edges.node_partitions << ROW_BITS)
    frame = frame_of(workers, edges, slices, numbers, "components", np.int64)
    return FrameResult("components", frame, int(starts[-1]), rounds, "converged", {"groups": count})


def _round(
    workers: Workers,
    grid: Grid,
    starts: Integers,
    groups: Sequence[Future[Any]],
    spans: Sequence[Span],
    parents: Sequence[Future[Any]],
) -> list[Future[Any]]:
    in_crosses = [[parents[owner] for owner in cross] for cross in grid.crosses()]
    lowest = workers.each(
        _least, workers.exchange(workers.each(_lowest_in_groups, groups, in_crosses, spans), grid.crosses())
    )
    children = workers.each(group_by_parent, parents, starts=starts)
    offers = workers.exchange(workers.each(_offer, children, lowest), grid.all())
    lowered = workers.each(_take_offers, lowest, offers, starts[:-1])
    answers = workers.exchange(workers.each(_answer, lowered, offers, starts[:-1]), grid.all())
    return workers.each(_take_answers, lowered, children, answers)


class _Groups(NamedTuple):
    """The components of one block."""

    places: Integers
    """Where each of its nodes is among those of its row and column."""
    labels: Integers
    total: int


def _find_groups(block: Block, nodes: Integers, span: Span) -> _Groups:
    graph = local_graph(np.column_stack([block.sources, block.targets]), len(nodes), None)
    found = run("components", graph, engine=worker_engine(), progress=False)
    return _Groups(span.places(nodes), narrowed(np.asarray(found), len(nodes)), int(found.figures["groups"]))


def _own_numbers(own: Slice, first: int, *, count: int) -> Integers:
    return narrowed(np.arange(first, first + len(own.ids)), count)


def _lowest_in_groups(groups: _Groups, parents: list[Integers], span: Span) -> list[Integers]:
    lowest = np.concatenate(parents)
    lowest[groups.places] = least_by_group(groups.labels, lowest[groups.places], groups.total)[groups.labels]
    return span.split(lowest)


def _least(parts: list[Integers]) -> Integers:
    least: Integers = np.minimum.reduce(parts)
    return least


def _offer(children: Parents, lowest: Integers) -> list[Integers]:
    return split_by_owner(children, least_by_group(children.which, lowest, len(children.distinct)))


def _take_offers(lowest: Integers, offers: list[Integers], first: int) -> Integers:
    lowered = lowest.copy()
    for nodes, offered in offers:
        lowered[nodes - first] = np.minimum(lowered[nodes - first], offered)
    return lowered


def _answer(lowered: Integers, offers: list[Integers], first: int) -> list[Integers]:
    return [lowered[nodes - first] for nodes, _ in offers]


def _take_answers(lowered: Integers, children: Parents, answers: list[Integers]) -> Integers:
    return np.minimum(lowered, np.concatenate(answers)[children.which])
