"""The networkx backend `springfield`. networkx looks up its hooks and its functions here."""

import inspect
from functools import cache
from typing import Any

import networkx as nx

from . import centralities, groups, layout, paths, rankings, structure
from .arcs import Arcs
from .calls import FUNCTIONS, NxGraph, public_function
from .costs import reason_to_leave
from .expected_failures import on_start_tests as on_start_tests

globals().update(
    (name, function)
    for module in (centralities, groups, layout, paths, rankings, structure)
    for name, function in vars(module).items()
    if name in FUNCTIONS
)

_ADJACENCY = ("__getitem__", "__iter__", "adj", "adjacency", "degree", "edges", "neighbors")


def convert_from_nx(graph: NxGraph, *args: Any, **kwargs: Any) -> NxGraph:
    """Each function converts the part that it needs.

    networkx calls this where its cache has nothing for the call. It then gives no warning that attributes may have
    changed, so they are read again.
    """
    if arcs := Arcs.cached(graph):
        arcs.forget_weights()
    return graph


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    return result


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    if not _knows_parameters(name):
        return f"{name} has other parameters in networkx {nx.__version__}"
    try:
        call = FUNCTIONS[name].bind(args, kwargs)
    except TypeError as error:
        return str(error)
    if not _stores_its_edges(call.G.__class__):
        return f"a {type(call.G).__name__} has its own notion of edges"
    if callable(getattr(call, "weight", None)) or callable(getattr(call, "distance", None)):
        return "the weight is a function"
    return next((reason for reason, holds in FUNCTIONS[name].declines.items() if holds(call)), True)


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    return reason_to_leave(name, FUNCTIONS[name].bind(args, kwargs)) or True


@cache
def _knows_parameters(name: str) -> bool:
    """A parameter that only one side has would change what the function means."""
    theirs = inspect.signature(public_function(name)).parameters.keys() - {"backend", "backend_kwargs"}
    return theirs == FUNCTIONS[name].signature.parameters.keys()


@cache
def _stores_its_edges(kind: type) -> bool:
    base = next((base for base in kind.__mro__ if base in (nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph)), None)
    return base is not None and all(getattr(kind, name) is getattr(base, name) for name in _ADJACENCY)
