"""Lays out, measures and draws graphs on the GPU.

    import springfield_graph as sf

    graph = sf.Graph([("ann", "bob"), ("bob", "cy"), ("cy", "ann"), ("cy", "dee")], directed=False)
    ranks = sf.pagerank(graph)
    sf.draw(graph, color="communities", size=ranks).save("map.png")

`sf.jobs` has a function for each job of the engine, and each is here too.
"""

# Nothing is loaded before it is used, since networkx imports this package whenever it is itself imported.
from importlib import import_module as _import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import jobs as jobs
    from ._drawing import Drawing as Drawing
    from ._drawing import draw as draw
    from ._engine import Adapter as Adapter
    from ._engine import Engine as Engine
    from ._engine import Usage as Usage
    from ._engine import adapters as adapters
    from ._engine import default_engine as default_engine
    from ._engine import set_default_engine as set_default_engine
    from ._errors import ArgumentError as ArgumentError
    from ._errors import DeviceError as DeviceError
    from ._errors import Error as Error
    from ._errors import ForkError as ForkError
    from ._errors import FormatError as FormatError
    from ._errors import Note as Note
    from ._errors import TooLargeError as TooLargeError
    from ._errors import UnsolvedError as UnsolvedError
    from ._graph import Graph as Graph
    from ._graph import read as read
    from ._neighbors import Neighbors as Neighbors
    from ._progress import Progress as Progress
    from ._results import Result as Result
    from ._run import groups as groups
    from ._run import layout as layout
    from ._run import neighbors as neighbors
    from ._run import run as run
    from .jobs import *

    __version__: str
else:
    _MODULES = {
        "_drawing": ["Drawing", "draw"],
        "_engine": ["Adapter", "Engine", "Usage", "adapters", "default_engine", "set_default_engine"],
        "_errors": [
            "ArgumentError",
            "DeviceError",
            "Error",
            "ForkError",
            "FormatError",
            "Note",
            "TooLargeError",
            "UnsolvedError",
        ],
        "_graph": ["Graph", "read"],
        "_neighbors": ["Neighbors"],
        "_progress": ["Progress"],
        "_results": ["Result"],
        "_run": ["groups", "layout", "neighbors", "run"],
    }
    _HOMES = {name: module for module, names in _MODULES.items() for name in names}

    def __getattr__(name: str) -> object:
        from importlib.util import find_spec

        if name == "__all__":
            value = [*_HOMES, *_import_module(".jobs", __name__).__all__]
        elif name == "__version__":
            value = _import_module("._native", __name__).VERSION
        elif name in _HOMES:
            value = getattr(_import_module(f".{_HOMES[name]}", __name__), name)
        elif name.isidentifier() and find_spec(f".{name}", __name__):
            value = _import_module(f".{name}", __name__)
        elif not name.startswith("_") and name in _import_module(".jobs", __name__).__all__:
            value = getattr(_import_module(".jobs", __name__), name)
        else:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value
        return value

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "jobs", "__version__"]
