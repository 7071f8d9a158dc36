"""A function for each job in the engine's catalogue. `scripts/python_stubs.py` writes their types to `jobs.pyi`."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

from ._catalog import Kind, kinds
from ._errors import ArgumentTypeError
from ._run import run


def _function(kind: Kind) -> Callable[..., Any]:
    positional = [parameter.name for parameter in kind.parameters if parameter.is_positional]

    def function(*values: Any, **keywords: Any) -> Any:
        if len(values) > len(positional):
            raise TypeError(f"{kind.name}() takes only {', '.join(positional)} by position; give the rest as keywords")
        for name in keywords.keys() & positional[: len(values)]:
            raise ArgumentTypeError(name, "it is given twice")
        return run(kind.name, **dict(zip(positional, values)), **keywords)

    parameters = [
        Parameter(
            it.name,
            Parameter.POSITIONAL_OR_KEYWORD if it.is_positional else Parameter.KEYWORD_ONLY,
            default=Parameter.empty if it.is_required else it.default,
        )
        for it in kind.parameters
    ]
    function.__name__ = function.__qualname__ = kind.name
    function.__doc__, function.__annotations__ = kind.docstring, {}
    function.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return function


__all__ = list(kinds())
globals().update({name: _function(kind) for name, kind in kinds().items()})
