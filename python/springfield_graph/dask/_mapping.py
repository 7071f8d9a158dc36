"""One job on many graphs or with many seeds. Dask decides which worker runs each."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from dask.delayed import Delayed
from distributed import Client, Future

from .._catalog import kind_named
from .._errors import ArgumentTypeError, type_name
from .._graph import GraphLike, GraphRef, as_graph
from .._keywords import is_path, path_of
from .._results import Result
from .._run import layout, run
from ._engines import worker_engine
from ._workers import Workers, find_client, on_workers

Job = str | Callable[..., Any]


class _Opaque:
    """Dask looks for futures in every list and dict that a task is given, such as a long list of edges."""

    def __init__(self, value: Any) -> None:
        self.value = value


@dataclass(frozen=True)
class Call:
    """A job with its options, which runs on the engine of whichever worker calls it."""

    job: Job
    options: Mapping[str, Any]

    def __post_init__(self) -> None:
        if "engine" in self.options:
            raise ArgumentTypeError("engine", "each worker has its own; `configure` sets how they open")
        if not callable(self.job) and self.job != "layout":
            kind_named(self.job)

    def __call__(self, graph: Any, **more: Any) -> Any:
        graph = graph.value if isinstance(graph, _Opaque) else graph
        options = {**self.options, **more, "engine": worker_engine()}
        if callable(self.job):
            return self.job(graph, **options)
        return layout(graph, **options) if self.job == "layout" else run(self.job, graph, **options)


def map_graphs(job: Job, graphs: Iterable[GraphLike], *, client: Client | None = None, **options: Any) -> list[Any]:
    """Runs one job on each of many graphs.

    Args:
        job: The name of a job, or a function that takes a graph and the keyword `engine`, such as `layout`.
        graphs: Each is anything that makes a `Graph`, or a future or a delayed value of that. A worker reads a path.
        client: The client to use, in place of the current one.
        **options: The job's options.

    Returns:
        The results, in the order of `graphs`. The first error is raised, with a note that says which graph had it.
    """
    call, client = Call(job, options), find_client(client)
    if is_path(graphs) or isinstance(graphs, Mapping) or not isinstance(graphs, Iterable):
        raise ArgumentTypeError("graphs", f"it takes a list of graphs, not {type_name(graphs)}")
    given = [client.compute(graph) if isinstance(graph, Delayed) else graph for graph in graphs]
    # A worker may have been started in another folder.
    given = [os.path.abspath(path_of(graph)) if is_path(graph) else graph for graph in given]
    arguments = [graph if isinstance(graph, Future) else _Opaque(graph) for graph in given]
    return list(client.gather(client.map(_run_one, arguments, range(len(given)), call=_Opaque(call), pure=False)))


def _run_one(graph: Any, place: int, *, call: _Opaque) -> Any:
    try:
        return call.value(graph)
    except Exception as error:
        error.add_note(f"This is about graph {place}, counted from 0.")
        raise


def map_seeds(
    job: Job, graph: GraphLike, seeds: Iterable[int], *, client: Client | None = None, **options: Any
) -> list[Any]:
    """Runs one job with each of many seeds. Each worker gets the graph once, and keeps it on its device.

    Args:
        job: The name of a job, or a function that takes a graph and the keywords `seed` and `engine`.
        graph: A `Graph`, or anything that makes one.
        seeds: The seeds, such as `range(100)`.
        client: The client to use, in place of the current one.
        **options: The job's other options.

    Returns:
        The results, in the order of `seeds`.
    """
    if "seed" in options or not isinstance(seeds, Iterable):
        raise ArgumentTypeError("seeds", "it takes all the seeds, such as `range(10)`")
    call, own, keywords = Call(job, options), as_graph(graph), [{"seed": seed} for seed in seeds]
    results = on_workers(client, lambda workers: map_keywords(workers, call, own, keywords))
    for result in results:
        # A function of the caller's may give a result of some other graph.
        if isinstance(result, Result) and (not callable(job) or job.__module__.startswith("springfield_graph.")):
            result._graph = GraphRef(own)
    return results


def map_keywords(workers: Workers, call: Callable[..., Any], shared: Any, keywords: list[dict[str, Any]]) -> list[Any]:
    """Calls `call` on `shared`, which each worker gets once, with each of `keywords`."""
    everywhere = workers.broadcast(_Opaque((call, shared)))
    return workers.gather(workers.client.map(_call_with, [everywhere] * len(keywords), keywords, pure=False))


def _call_with(everywhere: _Opaque, keywords: dict[str, Any]) -> Any:
    call, shared = everywhere.value
    return call(shared, **keywords)
