"""The workers of one computation: placing tasks on them, and starting again if one is lost."""

from __future__ import annotations

import contextlib
import operator
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import distributed
from distributed import Client, Future

from .._errors import ArgumentError, Error
from .._progress import Report

T = TypeVar("T")

ATTEMPTS = 3
LOOK_EVERY_SECONDS = 0.5
# Long enough for a nanny to start a worker in place of one that has died.
REPLACEMENT_SECONDS = 10


def find_client(client: Client | None) -> Client:
    """The given client, or else the current one."""
    if client is None:
        try:
            client = distributed.get_client()
        except ValueError:
            raise ArgumentError("client", "there is none; make a `dask.distributed.Client` first") from None
    if client.asynchronous:
        raise ArgumentError("client", "it is asynchronous, and these functions block")
    return client


def on_workers(client: Client | None, compute: Callable[[Workers], T]) -> T:
    """Calls `compute`, and again from its start if it fails because a worker has gone.

    Nothing from one attempt enters the next, so a result is never made of the parts of two.
    """
    client = find_client(client)
    client.wait_for_workers(1)
    failure = None
    for _ in range(ATTEMPTS):
        workers = Workers(client)
        try:
            with workers.watched():
                return compute(workers)
        except Exception as error:
            if not workers.lost():
                raise
            # Its frames would keep the attempt's futures, and with them the memory that the next one needs.
            failure = error.with_traceback(None)
        with contextlib.suppress(TimeoutError):
            client.wait_for_workers(len(workers), timeout=REPLACEMENT_SECONDS)
        if not client.nthreads():
            raise Error("all workers have been lost") from failure
    raise Error(
        f"a worker was lost in each of {ATTEMPTS} attempts. Their logs say why; most often it is for lack of memory"
    ) from failure


def tell(report: Report | None, job: str, iteration: int, limit: int) -> None:
    """Shows progress, and stops if the caller's function says so."""
    if report is not None and report(job, 0, iteration, limit, None) is False:
        raise Error(f"{job} was stopped before it had a result")


class Workers:
    """The workers that a cluster has now, numbered from 0."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.addresses: list[str] = sorted(client.nthreads())
        self._awaited: Sequence[Future[Any]] = ()
        self._has_placed_tasks = False

    def __len__(self) -> int:
        return len(self.addresses)

    def lost(self) -> set[str]:
        """The addresses of those that have gone."""
        return set(self.addresses) - set(self.client.nthreads())

    @contextlib.contextmanager
    def watched(self) -> Iterator[None]:
        """Ends the waiting for tasks that only a lost worker may run, which Dask would keep for ever."""
        is_over = threading.Event()

        def watch() -> None:
            while not is_over.wait(LOOK_EVERY_SECONDS):
                # A client that is closing fails its own futures.
                with contextlib.suppress(Exception):
                    if self._has_placed_tasks and self.lost():
                        self.client.cancel(self._awaited)

        threading.Thread(target=watch, name="springfield workers", daemon=True).start()
        try:
            yield
        finally:
            is_over.set()
            self._awaited = ()

    def renumber_by(self, futures: Sequence[Future[Any]]) -> None:
        """Gives each worker the number of the one of `futures` that it has, so that few of those have to move."""
        # `distributed.wait` would use the default client.
        self.gather(self.client.map(len, futures, pure=False))
        holders, free = self.client.who_has(futures), dict.fromkeys(self.addresses)
        chosen = []
        for future in futures:
            chosen.append(next((address for address in holders.get(future.key, ()) if address in free), None))
            free.pop(chosen[-1] or "", None)
        others = iter(free)
        self.addresses = [address or next(others) for address in chosen]

    def each(self, function: Callable[..., Any], *arguments: Iterable[Any], **common: Any) -> list[Future[Any]]:
        """Calls `function` on each worker, with that worker's item of each of `arguments`."""
        self._has_placed_tasks = True
        return [
            self.client.submit(function, *own, **common, workers=[address], pure=False)
            for address, *own in zip(self.addresses, *arguments, strict=True)
        ]

    def exchange(self, outgoing: Sequence[Future[Any]], partners: Sequence[Sequence[int]]) -> list[list[Future[Any]]]:
        """Each worker has a list with an item for each of its `partners`. Gives each the items that are meant for it.

        The items become tasks of their own, so that a worker fetches nothing else.
        """
        incoming: list[list[Future[Any]]] = [[] for _ in self.addresses]
        for address, whole, receivers in zip(self.addresses, outgoing, partners, strict=True):
            count = len(receivers)
            items = self.client.map(operator.getitem, [whole] * count, range(count), workers=[address], pure=False)
            for receiver, item in zip(receivers, items, strict=True):
                incoming[receiver].append(item)
        return incoming

    def gather(self, futures: Sequence[Future[Any]]) -> list[Any]:
        """Waits for `futures`, and brings their results to the client."""
        self._awaited = futures
        return list(self.client.gather(futures))

    def broadcast(self, value: object) -> Future[Any]:
        """Sends `value` to every worker once."""
        future: Future[Any] = self.client.scatter([value], hash=False)[0]
        # Dask's own broadcast never returns if a worker dies meanwhile. A task has its worker fetch the value.
        self.gather(self.each(id, [future] * len(self)))
        return future

    def detach(self, futures: Sequence[Future[Any]]) -> list[Future[Any]]:
        """The same results where they are, without the tasks that made them.

        If one is lost later, using it is an error. With its tasks, it would wait for the lost worker.
        """
        name = f"springfield-{uuid.uuid4().hex}"
        variables = [distributed.Variable(f"{name}-{index}", self.client) for index in range(len(self))]
        try:
            self.gather(self.each(_leave_in_variable, futures, [variable.name for variable in variables]))
            return [variable.get() for variable in variables]
        finally:
            for variable in variables:
                variable.delete()


def _leave_in_variable(value: object, name: str) -> None:
    client = distributed.get_client()
    distributed.Variable(name, client).set(client.scatter([value], hash=False)[0])
