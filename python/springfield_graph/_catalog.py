"""The engine's kinds of job, and the signature and the docstring of each one's function."""

import json
import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from . import _native
from ._errors import ArgumentError, suggestion

NODE_OPTIONS = ("source", "target")
"""The options that name one node."""
POSITION_INPUTS = ("start", "positions")

# The catalogue describes only columns and figures. These jobs give something else.
_RETURNS = {
    "all_pairs": "Result",
    "nearest_neighbors": "Neighbors",
    "summarize": "dict[str, Any]",
    "iamax": "int",
    **dict.fromkeys(["asum", "dot", "nrm2"], "float"),
}
_COMMON = [
    ("engine", "Engine | None", "The engine to run on, in place of the default one."),
    (
        "progress",
        "ProgressOption",
        "Whether to show progress, or a function that gets it and may return False to stop.",
    ),
]
_OF_AN_APP = re.compile(r"entity|`Progress`|`Steering`|job is itself")
_PINS = "Nodes that do not move: a dict of their positions, or a list of those that stay where `start` has them."
_POSITIONS = "a layout, a dict of positions by id, or an array with a row for each node"


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: str
    doc: str
    default: Any = None
    is_positional: bool = False
    is_required: bool = False


@dataclass(frozen=True)
class Kind:
    name: str
    doc: str
    is_layout: bool
    needs_graph: bool
    weights: str | None
    """The one kind that it uses, if it ignores the other."""
    inputs: list[str]
    options: list[dict[str, Any]]
    columns: list[str]
    figures: list[str]
    measures: list[str]
    """The names by which pictures and filters ask for it."""

    @cached_property
    def option_types(self) -> dict[str, str]:
        return {option["name"]: option["type"] for option in self.options}

    @property
    def returns(self) -> str:
        usual = "Result" if self.columns else "dict[str, float]" if self.figures else "Array"
        return _RETURNS.get(self.name, usual)

    @cached_property
    def parameters(self) -> list[Parameter]:
        graph = Parameter("graph", "GraphLike", "A `Graph`, or anything that makes one.", None, True, True)
        options = [_of_option(option, self) for option in self.options]
        inputs = [_of_input(name, self) for name in self.inputs if name not in self.option_types]
        pins = [Parameter("pins", "Pins | None", _PINS)] if self.is_layout else []
        every = [graph] * self.needs_graph + inputs + options + pins + [Parameter(*common) for common in _COMMON]
        return sorted(every, key=lambda parameter: not parameter.is_positional)

    @property
    def docstring(self) -> str:
        lines = [_prose(self.doc), "", "Args:", *(f"    {it.name}: {_plain(it.doc)}" for it in self.parameters)]
        named = [("columns", self.columns), ("figures", self.figures)]
        parts = [
            f"the {noun[: None if len(names) > 1 else -1]} {', '.join(f'`{name}`' for name in names)}"
            for noun, names in named
            if names
        ]
        if parts and self.returns == "Result":
            lines += ["", "Returns:", f"    A `Result` that can have {' and '.join(parts)}."]
        return "\n".join(lines)


def _of_option(option: dict[str, Any], kind: Kind) -> Parameter:
    name, doc, default = option["name"], option["doc"], option["default"]
    annotation = {
        "choice": f"Literal[{', '.join(map(json.dumps, option['choices']))}]",
        "nodes": "Hashable | Iterable[Hashable]",
        "str": "Hashable" if name in NODE_OPTIONS else "str",
    }.get(option["type"], option["type"])
    if name in kind.inputs:
        annotation, doc = f"{annotation} | ByNode", f"{doc} Or the positions themselves: {_POSITIONS}."
    for choice in option["choices"]:
        doc = doc.replace(choice.replace("_", "-"), choice)
    annotation += " | None" if default is None else ""
    return Parameter(name, annotation, doc, default, is_positional=name == "source")


def _of_input(name: str, kind: Kind) -> Parameter:
    if not kind.needs_graph:
        return Parameter(name, "ArrayLike | None", "A vector or a matrix, which is not changed.", is_positional=True)
    doc = _POSITIONS if name in POSITION_INPUTS else "a result, a dict by id, or an array with a row for each node"
    return Parameter(name, "ByNode | None", f"{doc[0].upper()}{doc[1:]}.", is_positional=not kind.columns)


def _prose(markdown: str) -> str:
    """Without the sentences that are about a Bevy app."""
    paragraphs = (re.split(r"(?<=\.) ", " ".join(text.split())) for text in _plain(markdown).split("\n\n"))
    kept = (" ".join(it for it in sentences if not _OF_AN_APP.search(it)) for sentences in paragraphs)
    return "\n\n".join(filter(None, kept))


def _plain(markdown: str) -> str:
    """Without the links of Rust's documentation."""
    return re.sub(r"\[(`[^`]*`|[\w ]+)\]\([^)]*\)|\[(`[^`]*`)\]", lambda link: link[1] or link[2], markdown)


@cache
def kinds() -> dict[str, Kind]:
    return {kind["name"]: Kind(**kind) for kind in json.loads(_native.catalog())}


def kind_named(name: str, argument: str = "job", layouts_only: bool = False) -> Kind:
    """`StrongComponents`, `strong-components` and `strong_components` are one name."""
    known = {key: kind for key, kind in kinds().items() if kind.is_layout or not layouts_only}
    found = known.get(str(name)) or next(
        (it for key, it in known.items() if squeezed(key) == squeezed(str(name))), None
    )
    if found is None:
        raise ArgumentError(argument, f"there is none called {name!r}; {suggestion(str(name), known)}")
    return found


def squeezed(name: str) -> str:
    return name.replace("-", "").replace("_", "").lower()


def is_measure(name: str) -> bool:
    return any(name.replace("-", "_") in kind.measures for kind in kinds().values())
