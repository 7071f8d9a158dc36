"""PageRank of a Dask data frame of edges. The client asks for each iteration, and decides when to stop."""

import math
from collections.abc import Hashable, Iterable
from typing import Any, Literal

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, Future

from .._errors import ArgumentError, ArgumentTypeError, warn
from .._progress import ProgressOption, Report, reporting
from . import _walk
from ._blocks import Partitioned, partition
from ._edges import Edges, read_edges
from ._grid import Span
from ._restarts import by_slice, restart_amounts
from ._result import FrameResult, frame_of
from ._stop_rule import StopRule
from ._walk import Step, Totals
from ._workers import Workers, on_workers, tell

_PLAIN_ITERATIONS = 128
"""Past these, which the default damping never needs, the scores are extrapolated now and then."""
_EXTRAPOLATED_FROM = 12


def pagerank(
    edges: dd.DataFrame,
    *,
    directed: bool | None = None,
    weight: str | bool | None = True,
    weights_are: Literal["strengths", "lengths"] | None = None,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    nodes: Any = None,
    personalize: Hashable | Iterable[Hashable] | None = None,
    personalization: Any = None,
    progress: ProgressOption = None,
    client: Client | None = None,
    **options: Any,
) -> FrameResult:
    """PageRank of a graph that is divided among the workers. Each keeps its arcs on its GPU, and only vectors travel.

    Args:
        edges: A Dask data frame with a row for each edge. Ids are text or integers.
        directed, weight, weights_are, source_column, target_column: As in `Graph`.
        nodes: Further ids, for nodes without an edge: a Dask series, a list, or a number of them from 0.
        personalize: The ids of the nodes at which the walk restarts. Without it, that is any node.
        personalization: How much it restarts at each node instead: a dict, a pandas series or a result, by id.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
        client: The client to use, in place of the current one.
        **options: `damping`, `tolerance`, `iterations` and `max_iterations`, as in `springfield_graph.pagerank`.
    """
    rule = StopRule.of(options)
    if not isinstance(directed, bool | np.bool_ | None):
        raise ArgumentTypeError("directed", f"it takes True, False or None, not {directed!r}")
    option, amounts = restart_amounts(personalize, personalization)
    ends, both_ways = (source_column, target_column), directed is not None and not directed

    def compute(workers: Workers) -> FrameResult:
        table = read_edges(workers, edges, nodes, ends, weight=weight, weights_are=weights_are, both_ways=both_ways)
        if table.states_direction and not directed:
            raise ArgumentError("edges", "a column gives each edge's direction; drop it, and pass `directed`")
        if table.has_lengths:
            warn(
                [
                    'the weights are lengths, so each edge counts as 1 in pagerank; `weights_are="strengths"` changes that'
                ]
            )
        with reporting(progress) as report:
            return _Iteration(workers, table, option, amounts).run(rule, report)

    return on_workers(client, compute)


class _Iteration:
    """The futures of one attempt."""

    def __init__(self, workers: Workers, edges: Edges, option: str, amounts: "pd.Series[float] | None") -> None:
        graph = partition(workers, edges)
        self.workers, self.edges, self.grid, self.slices = workers, edges, graph.grid, graph.slices
        self.node_count = int(graph.starts[-1])
        columns = [Span(graph.starts, column) for column in self.grid.columns()]
        self.row_spans = [Span(graph.starts, row) for row in self.grid.rows()]
        loop_factor = self._loop_factor(graph)
        self.rows = workers.each(
            _walk.make_rows, graph.blocks, graph.nodes, columns, self.row_spans, loop_factor=loop_factor
        )
        leaving = workers.exchange(workers.each(_walk.out_weights, self.rows, columns), self.grid.columns())
        restarts: list[Any] = [1 / max(self.node_count, 1)] * len(workers)
        if amounts is not None:
            restarts = by_slice(amounts, option, edges.reading.id_type, self.grid)
        self.walks = workers.each(_walk.make_walk, self.slices, leaving, restarts, option=option)
        self.scores = workers.each(_walk.start, self.walks)

    def _loop_factor(self, graph: Partitioned) -> float:
        """In a table that lists every edge both ways, the two count once. They were added, so loops must keep up."""
        reading = self.edges.reading
        may_be_mirrored = reading.both_ways and reading.weight is not None
        return (
            2.0
            if may_be_mirrored and all(self.workers.gather(self.workers.each(_walk.is_mirrored, graph.blocks)))
            else 1.0
        )

    def run(self, rule: StopRule, report: Report | None) -> FrameResult:
        (scores, change), residual = self._totals(self.scores), 0.0
        changes: list[float] = []
        recent: list[list[Future[Any]]] = []
        has_converged, is_exact, needs_check = self.node_count == 0, False, rule.feels_rounding
        while not has_converged and len(changes) != rule.iterations:
            if rule.iterations is None:
                rule.require_can_converge(residual, changes)
            self._step(_next_step(rule.damping, scores, change, is_first=not changes, is_exact=is_exact))
            scores, change = self._totals(self.scores)
            changes.append(change.size)
            if len(changes) > _PLAIN_ITERATIONS and rule.iterations is None and rule.damping < 1 and not is_exact:
                recent.append(self.scores)
            if len(recent) == _EXTRAPOLATED_FROM:
                extrapolated, recent, needs_check = self._extrapolated(recent), [], True
                if (totals := self._totals(extrapolated))[1].size < change.size:
                    self.scores, (scores, change) = extrapolated, totals
            residual = max(change.size / scores.size, 0.1 * change.peak / scores.peak)
            is_met = rule.iterations is None and rule.is_met(residual, changes, is_exact)
            is_exact = is_met and needs_check and not is_exact
            has_converged = is_met and not is_exact
            tell(report, "pagerank", len(changes), rule.iterations or rule.max_iterations)
        values = self.workers.each(_walk.finish, self.scores, total=scores.sum)
        frame = frame_of(self.workers, self.edges, self.slices, values, "pagerank", np.float32)
        stop = "converged" if changes and has_converged else "completed"
        return FrameResult("pagerank", frame, self.node_count, len(changes), stop, {"residual": residual})

    def _step(self, step: Step) -> None:
        workers = self.workers
        sent: list[Future[Any]] = workers.each(_walk.send, self.walks, self.scores, step=step)
        in_columns = [[sent[owner] for owner in column] for column in self.grid.columns()]
        products = workers.each(_walk.multiply, self.rows, in_columns, self.row_spans)
        arrived = workers.exchange(products, self.grid.rows())
        self.scores = workers.each(_walk.advance, self.walks, self.scores, arrived, step=step)

    def _extrapolated(self, recent: list[list[Future[Any]]]) -> list[Future[Any]]:
        """The weighted mean of `recent` scores whose change is least, as GMRES would find it."""
        by_worker = [list(own) for own in zip(*recent, strict=True)]
        changes = np.concatenate(self.workers.gather(self.workers.each(_walk.factor_changes, by_worker)))
        weights = np.linalg.lstsq(changes[:, :-1] - changes[:, -1:], -changes[:, -1], rcond=1e-7)[0]
        return self.workers.each(_walk.mix, by_worker, weights=weights)

    def _totals(self, scores: list[Future[Any]]) -> list[Totals]:
        """Those of the scores and of their last change, over all slices."""
        parts = np.array(self.workers.gather(self.workers.each(_walk.totals, self.walks, scores)))
        sums, peaks = parts.sum(axis=0).tolist(), parts.max(axis=0).tolist()
        return [Totals(*sum)._replace(peak=peak[-1]) for sum, peak in zip(sums, peaks, strict=True)]


def _next_step(damping: float, scores: Totals, change: Totals, *, is_first: bool, is_exact: bool) -> Step:
    if is_first or is_exact or damping == 1:
        return Step(damping, of_scores=True, restarting=scores.dangling, is_exact=is_exact)
    scale = math.ldexp(1, -max(math.frexp(change.peak)[1], -800))
    # A change adds up to 0. What rounding has left would fade only by the damping.
    return Step(damping, of_scores=False, restarting=change.dangling - change.sum, scale=scale)
