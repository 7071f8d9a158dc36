"""What the backend's functions share: their list, how they decline, and how they reach the engine."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import networkx as nx
import numpy as np

from .. import _native, _run
from .._errors import Error, ForkError
from .._graph import Graph
from .._results import Result

NxGraph = Any
Call = SimpleNamespace
"""A call's arguments by name, with the defaults."""
Rule = Callable[[Call], object]
_Body = TypeVar("_Body", bound=Callable[..., Any])


@dataclass(frozen=True)
class Function:
    signature: inspect.Signature
    declines: dict[str, Rule]
    """Each reason, and whether it holds for a call."""

    def bind(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        bound = self.signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return Call(**bound.arguments)


FUNCTIONS: dict[str, Function] = {}


def public_function(name: str) -> Any:
    return getattr(nx, name, None) or getattr(nx.community, name)


def in_networkx(name: str, *args: Any, **kwargs: Any) -> Any:
    """networkx's own answer, for a call that needs no work: one about no nodes, or one that it refuses."""
    return public_function(name)(*args, **kwargs, backend="networkx")


def implements(declines: dict[str, Rule] | None = None, nodes: tuple[str, ...] = ()) -> Callable[[_Body], _Body]:
    """Lists a function. Its body sees only graphs that have nodes, among them the arguments that `nodes` names."""

    def listed(body: _Body) -> _Body:
        function = FUNCTIONS[body.__name__] = Function(inspect.signature(body), declines or {})

        @wraps(body)
        def checked(*args: Any, **kwargs: Any) -> Any:
            call = function.bind(args, kwargs)
            if len(call.G) == 0 or any(getattr(call, name) not in call.G for name in nodes):
                return in_networkx(body.__name__, *args, **kwargs)
            _decline_if_forked()
            return body(*args, **kwargs)

        return cast(_Body, checked)

    return listed


def _decline_if_forked() -> None:
    """Even a conversion fails after a fork, and in a generator that would be too late for networkx to take over."""
    try:
        _native.Graph.of_edges(0, np.empty(0, np.uint32), False)
    except ForkError as error:
        raise NotImplementedError(str(error)) from error


def decline_if(condition: object, reason: str) -> None:
    """For what only the data can show. `can_run` is asked before `should_run`, so it must not read the edges."""
    if condition:
        raise NotImplementedError(reason)


def run(job: str, graph: Graph, **options: Any) -> Result:
    """Where the engine has no device, too little memory or a limit, networkx may still have an answer."""
    try:
        return _run.run(job, graph, **options)
    except Error as error:
        raise NotImplementedError(str(error)) from error
