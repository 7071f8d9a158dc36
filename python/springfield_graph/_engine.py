"""Engines, and the default one."""

import os
import threading
from numbers import Integral
from typing import Any, NamedTuple

from . import _native
from ._errors import ArgumentError, ArgumentTypeError, type_name, warn

_opening = threading.RLock()
_default: "Engine | None" = None


def _reset_lock() -> None:
    """A thread that held it does not come along."""
    global _opening
    _opening = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_lock)


class Adapter(NamedTuple):
    """A GPU, or a software driver that stands in for one."""

    name: str
    kind: str
    """`"discrete_gpu"`, `"integrated_gpu"`, `"virtual_gpu"`, `"cpu"` or `"other"`."""
    backend: str
    driver: str


class Usage(NamedTuple):
    """What an engine has done with its device, in bytes."""

    bytes: int
    """In use now."""
    peak_bytes: int
    uploaded_bytes: int
    downloaded_bytes: int


def adapters() -> list[Adapter]:
    """The adapters of this machine, with the preferred one first. Raises `DeviceError` if there is none."""
    return [Adapter(*adapter) for adapter in _native.adapters()]


class Engine:
    """A device with its compiled kernels and the graphs that are on it. Threads may share one, and take turns.

    Args:
        adapter: An index into `adapters()`, or a part of a name. The default is the fastest kind of adapter.
        memory_limit: The most bytes of the device's memory to use.

    An engine pickles as these two arguments, so its copy opens a device of its own.
    """

    def __init__(self, adapter: int | str | None = None, memory_limit: int | None = None) -> None:
        if not isinstance(adapter, str | None):
            adapter = _count("adapter", adapter, "an index or a name")
        if memory_limit is not None:
            memory_limit = _count("memory_limit", memory_limit, "a number of bytes")
        self._native = _native.Engine(adapter, memory_limit)
        self._arguments = adapter, memory_limit
        if self.adapter.kind == "cpu" and (advice := _native.unusable_gpu()):
            warn([advice])

    @property
    def adapter(self) -> Adapter:
        """The adapter that it runs on."""
        return Adapter(*self._native.adapter())

    @property
    def usage(self) -> Usage:
        """The device's memory in use, and the bytes that have crossed to it and back."""
        return Usage(*self._native.usage())

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, self._arguments

    def __repr__(self) -> str:
        return f"<springfield_graph.Engine on {self.adapter.name}>"


def _count(argument: str, value: Any, expected: str) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not is_whole or isinstance(value, bool) or not 0 <= value < 2**63:
        raise ArgumentError(argument, f"it takes {expected}, not {value!r}")
    return int(value)


def default_engine() -> Engine:
    """The engine of every call that names none. It opens at its first use."""
    global _default
    if (engine := _default) is not None:
        return engine
    with _opening:
        if _default is not None:
            return _default
        engine = _default = Engine()
    if engine.adapter.kind == "cpu":
        warn([f"running on {engine.adapter.name}, a software driver: the results are right, and a GPU is far faster"])
    return engine


def set_default_engine(engine: Engine | None) -> None:
    """Makes `engine` the default. `None` lets go of the default, and the next call opens a new one."""
    global _default
    _default = None if engine is None else _checked(engine)


def native_engine(engine: Engine | None) -> _native.Engine:
    return (default_engine() if engine is None else _checked(engine))._native


def _checked(engine: Engine) -> Engine:
    if not isinstance(engine, Engine):
        raise ArgumentTypeError("engine", f"it must be an Engine, not {type_name(engine)}")
    return engine
