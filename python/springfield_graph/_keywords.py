"""The keywords of reading, filtering and drawing. The engine checks their values, and a test that none is missing."""

import json
import os
from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from typing import Any, Literal, TypedDict

import numpy as np

from . import _native
from ._arrays import whole
from ._errors import ArgumentError, ArgumentTypeError, suggestion, type_name

Path = str | os.PathLike[str]
ColorScale = Literal["auto", "groups", "linear", "log"]


class TableOptions(TypedDict, total=False):
    format: str | None
    source_column: str | int | None
    target_column: str | int | None
    two_mode: bool
    nodes_are: str | None
    encoding: str | None
    header: bool | None
    delimiter: str | None
    decimal_comma: bool
    sheet: str | int | None
    nodes_sheet: str | int | None


class FilterOptions(TypedDict, total=False):
    where: str | Sequence[str] | None
    project: str | None
    max_members: int | None
    min_weight: float | None
    max_weight: float | None
    around: Hashable | None
    hops: int
    direction: Literal["out", "in", "both"]
    min_degree: int | None
    max_degree: int | None
    top: int | None
    top_by: str | None
    largest_component: bool


class GraphOptions(TableOptions, FilterOptions, total=False):
    pass


class ReadOptions(GraphOptions, total=False):
    directed: bool | None
    weight: str | int | bool | None
    weights_are: Literal["strengths", "lengths"] | None
    nodes: Any
    merge_edges: bool


class VectorOptions(TypedDict, total=False):
    vector_columns: str | Sequence[str]
    format: str | None
    encoding: str | None
    header: bool | None
    delimiter: str | None
    decimal_comma: bool
    sheet: str | None
    nodes_sheet: str | None


class PictureOptions(TypedDict, total=False):
    color: Any
    color_scale: ColorScale
    colors: Mapping[Any, str]
    size: Any
    node_scale: float
    label: Any
    labels: int | None
    label_nodes: Sequence[Hashable]
    label_groups: bool
    edge_color: Any
    edge_color_scale: ColorScale
    edge_size: Any
    edge_opacity: float | None
    arrows: bool
    route: Any
    title: str | None
    legend: bool
    theme: Literal["dark", "light"]
    font: Path | None
    text_size: float | None
    width: int | str | None
    height: int | str | None
    dpi: int | None
    framing: Literal["auto", "all"]
    overlap: Literal["auto", "move", "allow"]
    view: tuple[float, float] | None
    latitude: str | None
    longitude: str | None
    projection: Literal["auto", "azimuthal", "equal_earth", "mercator"] | None
    scales: Sequence[Path]
    share: Sequence[Literal["frame", "color", "size"]]


@cache
def engine_options(kind: Literal["read", "write", "picture"]) -> frozenset[str]:
    """The names that the engine knows, but for those of scenes and of vectors. `weight=None` is `no_weights`."""
    return frozenset(json.loads(_native.option_defaults())[kind]) - {"panels", "no_weights", "vector_columns"}


def require_known(given: Mapping[str, object], known: frozenset[str] | set[str]) -> None:
    for name in given:
        if name not in known:
            raise ArgumentTypeError(name, f"there is no such keyword; {suggestion(name, sorted(known))}")


def to_json(options: Mapping[str, object]) -> str:
    """`None` leaves an option at its default."""
    given = ((name, value) for name, value in options.items() if value is not None)
    return "{" + ", ".join(f"{json.dumps(name)}: {value_to_json(name, value)}" for name, value in given) + "}"


def value_to_json(name: str, value: object) -> str:
    def plain(other: object) -> object:
        if isinstance(other, os.PathLike):
            return os.fspath(other)
        if isinstance(other, np.generic | np.ndarray):
            return other.tolist()
        raise ArgumentTypeError(name, f"it takes no {type_name(other)}")

    try:
        return json.dumps(whole(value), default=plain, allow_nan=False)
    except ArgumentError:
        raise
    except (TypeError, ValueError):
        raise ArgumentError(name, f"it cannot be {value!r}") from None


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def path_of(path: Path, argument: str = "path") -> str:
    if not is_path(path):
        raise ArgumentTypeError(argument, f"it must be a path, not {type_name(path)}")
    return os.path.expanduser(os.fsdecode(path))
