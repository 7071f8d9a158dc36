"""One engine for each worker, with the adapters of a machine shared out among its workers."""

import os
import threading
import weakref
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import distributed
from distributed import Client, Scheduler, Worker, WorkerPlugin

from .._engine import Adapter, Engine
from .._engine import adapters as list_adapters
from .._errors import ArgumentError, Error
from ._workers import Workers, on_workers

_CLAIM = "springfield_adapter"

_opening = threading.Lock()
_engines: "weakref.WeakKeyDictionary[Worker, tuple[Engine, int | None]]" = weakref.WeakKeyDictionary()


class _Settings(WorkerPlugin):
    """The scheduler hands it to each worker, also to those that come later."""

    name = "springfield"

    def __init__(self, adapters: list[int] | None = None, memory_limit: int | None = None) -> None:
        self.adapters, self.memory_limit = adapters, memory_limit

    def setup(self, worker: Worker) -> None:
        _engines.pop(worker, None)

    def teardown(self, worker: Worker) -> None:
        _engines.pop(worker, None)


def configure(
    *, adapters: Iterable[int] | None = None, memory_limit: int | None = None, client: Client | None = None
) -> dict[str, int | None]:
    """Gives every worker a new engine, and sets how those that join later open theirs. Calling it is optional.

    Args:
        adapters: The indices into `adapters()` that the workers of each machine share out. By default, those of all
            adapters that have the kind and the backend of its preferred one.
        memory_limit: The most bytes of its device's memory that each engine uses.
        client: The client to use, in place of the current one.

    Returns:
        The index of each worker's adapter, by its address. It is None where `SPRINGFIELD_ADAPTER` chose.
    """
    indices = list(adapters) if isinstance(adapters, Iterable) else None
    if adapters is not None and not (indices and all(isinstance(index, Integral) for index in indices)):
        raise ArgumentError("adapters", f"it takes a list of one or more indices, not {adapters!r}")

    def open_all(workers: Workers) -> dict[str, int | None]:
        workers.client.run_on_scheduler(_drop_claims)
        workers.client.register_plugin(_Settings(indices, memory_limit))
        return dict(zip(workers.addresses, workers.gather(workers.each(_adapter_index)), strict=True))

    return on_workers(client, open_all)


def worker_engine() -> Engine:
    """The engine of the worker on which this is called, for tasks of your own. It opens at its first use."""
    return _opened()[0]


def _adapter_index() -> int | None:
    return _opened()[1]


def _opened() -> tuple[Engine, int | None]:
    try:
        worker = distributed.get_worker()
    except ValueError:
        raise Error("only a task on a Dask worker has a worker's engine") from None
    with _opening:
        if (opened := _engines.get(worker)) is None:
            settings: Any = worker.plugins.get(_Settings.name) or _Settings()
            index = None
            if settings.adapters is not None or not os.environ.get("SPRINGFIELD_ADAPTER"):
                offered = settings.adapters or _alike(list_adapters(), os.environ)
                index = distributed.get_client().run_on_scheduler(_claim, worker.address, offered) if offered else None
            opened = _engines[worker] = Engine(index, settings.memory_limit), index
        return opened


def _alike(adapters: Sequence[Adapter], environment: Mapping[str, str]) -> list[int]:
    """The preferred adapter and its peers. The rest are slower, or are the same cards under another backend."""
    name = environment.get("WGPU_ADAPTER_NAME", "").lower()
    kinds = {index: (it.kind, it.backend) for index, it in enumerate(adapters) if name in it.name.lower()}
    return [index for index, kind in kinds.items() if kind == kinds[min(kinds)]]


def _claim(address: str, offered: list[int], dask_scheduler: Scheduler) -> int:
    """The adapter that the fewest workers of the machine have. A claim ends with its worker."""
    own = dask_scheduler.workers[address]
    others = (other for other in dask_scheduler.workers.values() if other.host == own.host and other is not own)
    claims = Counter(other.extra.get(_CLAIM) for other in others)
    index = own.extra[_CLAIM] = int(min(offered, key=claims.__getitem__))
    return index


def _drop_claims(dask_scheduler: Scheduler) -> None:
    for worker in dask_scheduler.workers.values():
        worker.extra.pop(_CLAIM, None)
