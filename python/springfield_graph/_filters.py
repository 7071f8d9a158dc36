"""The keywords that keep a part of a graph, as the engine's filters in the command line's order."""

import re
from collections.abc import Mapping
from typing import Any

from . import _native
from ._catalog import is_measure
from ._data import GraphData
from ._engine import Engine, native_engine
from ._errors import ArgumentError, ArgumentTypeError
from ._keywords import value_to_json
from ._progress import ProgressOption, reporting

_NEEDS = {"max_members": "project", "hops": "around", "direction": "around", "top_by": "top"}
_REACHES = {"both": "Neighborhood", "out": "Downstream", "in": "Upstream"}
_TEST = re.compile(r"\s*(.*?)\s*([!<>=].*)?", re.DOTALL)


def apply(
    data: GraphData,
    residency: _native.Residency,
    options: Mapping[str, Any],
    engine: Engine | None,
    progress: ProgressOption,
) -> GraphData:
    given = {name: value for name, value in options.items() if value is not None}
    for name in (name for name in _NEEDS if name in given and _NEEDS[name] not in given):
        raise ArgumentError(name, f"it needs `{_NEEDS[name]}`")
    tests = _tests(data, given.get("where", []))
    on_measures = [("where", test) for column, test in tests if is_measure(column)]
    on_columns = [("where", test) for column, test in tests if not is_measure(column)]
    filters = [*on_columns, *_of_edges(given), *on_measures, *_of_nodes(data, given)]
    if not filters:
        return data
    needs_engine = on_measures or is_measure(str(given.get("top_by", "")))
    with reporting(progress) as report:
        own = native_engine(engine) if needs_engine else None
        part, notes = _native.filter((data.native, residency), filters, own, report)
    notes += ["the filters keep no node"] * (part.node_count() == 0)
    weight_name = None if "project" in given else data.weight_name
    return GraphData(part, data.ids.select(part, data.native), (*data.notes, *notes), weight_name)


def _tests(data: GraphData, where: Any) -> list[tuple[str, str]]:
    """Each test with its column."""
    tests = [where] if isinstance(where, str) else where
    if not isinstance(tests, list | tuple) or not all(isinstance(test, str) for test in tests):
        raise ArgumentTypeError("where", f'it takes a test such as "year>=2020", or a list of them, not {where!r}')
    parts = [match.groups("") for match in map(_TEST.fullmatch, tests) if match]
    return [(column, _column(data, column) + rest) for column, rest in parts]


def _column(data: GraphData, name: Any) -> Any:
    is_column = any(name == known for known, _ in [*data.native.columns(), *data.native.edge_columns()])
    return "weight" if name is not None and name == data.weight_name and not is_column else name


def _filter(keyword: str, variant: str, **fields: object) -> tuple[str, str]:
    return keyword, value_to_json(keyword, {variant: fields})


def _range(given: Mapping[str, Any], variant: str) -> list[tuple[str, str]]:
    least, most = (f"{end}_{variant.lower()}" for end in ("min", "max"))
    keyword = " or ".join(name for name in (least, most) if name in given)
    return [_filter(keyword, variant, min=given.get(least), max=given.get(most))] if keyword else []


def _of_edges(given: Mapping[str, Any]) -> list[tuple[str, str]]:
    if "project" not in given:
        return _range(given, "Weight")
    projection = _filter("project", "Project", mode=given["project"], max_members=given.get("max_members"))
    return [projection, *_range(given, "Weight")]


def _of_nodes(data: GraphData, given: Mapping[str, Any]) -> list[tuple[str, str]]:
    filters = []
    if "around" in given:
        if (reach := _REACHES.get(given.get("direction", "both"))) is None:
            raise ArgumentError("direction", f'it takes "out", "in" or "both", not {given["direction"]!r}')
        filters.append(_filter("hops", reach, node=data.text_of(given["around"]), hops=given.get("hops", 1)))
    filters += _range(given, "Degree")
    if "top" in given:
        filters.append(_filter("top", "Top", count=given["top"], by=_column(data, given.get("top_by"))))
    if given.get("largest_component"):
        filters.append(("largest_component", '"LargestComponent"'))
    return filters
