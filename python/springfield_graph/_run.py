"""Running any job by its name."""

import json
from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any, Literal, Unpack

import numpy as np

from . import _native
from ._arrays import Array, matrix, numbers, whole
from ._catalog import NODE_OPTIONS, POSITION_INPUTS, Kind, is_measure, kind_named, kinds, squeezed
from ._columns import column_of, values_of
from ._data import GraphData, in_order
from ._engine import Engine, native_engine
from ._errors import ArgumentError, ArgumentTypeError, suggestion, type_name, warn
from ._graph import FILTERS, Graph, GraphLike, GraphRef, as_graph
from ._keywords import VectorOptions, engine_options, require_known
from ._neighbors import Neighbors, Vectors
from ._progress import ProgressOption, reporting
from ._results import Column, Result

ByNode = Any
"""A result, a dict or a pandas object by id, or an array with a row for each node."""
Pins = Mapping[Any, Any] | Iterable[Hashable]

_FARTHEST = 1e12


def run(
    job: str, graph: GraphLike = None, *, engine: Engine | None = None, progress: ProgressOption = None, **options: Any
) -> Any:
    """Runs the job of this name, as its own function in `jobs` does.

    Args:
        job: Its name, such as "pagerank" or "strong_components".
        graph: A `Graph`, or anything that makes one. A job on arrays alone takes none.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets a `Progress` and may return False to stop. By
            default, work of over a second shows it on a terminal and in a notebook.
        **options: The job's options and arrays.
    """
    kind = kind_named(job)
    if (graph is None) == kind.needs_graph:
        raise ArgumentTypeError("graph", f"{kind.name} {'needs one' if kind.needs_graph else 'takes only arrays'}")
    pins = options.pop("pins", None) if kind.is_layout else None
    is_input = {name: name in kind.inputs and not isinstance(value, str) for name, value in options.items()}
    inputs = {name: value for name, value in options.items() if is_input[name] and value is not None}
    settings = {name: value for name, value in options.items() if not is_input[name]}
    # A mistake shows before a large graph is converted.
    job_of(kind, settings, None)
    if kind.returns == "Neighbors":
        return neighbors(inputs.pop("vectors", None), engine=engine, progress=progress, **inputs, **settings)
    own = as_graph(graph) if kind.needs_graph else None
    data = None if own is None else own._data
    if data is not None:
        inputs = {name: _by_node(name, values, data) for name, values in inputs.items()}
    pinned = [] if data is None or pins is None else _pins(pins, data, settings.get("dim", 2), "start" in inputs)
    arrays = [(name, matrix(name, values)) for name, values in inputs.items()]
    spec, native = job_of(kind, settings, data), native_engine(engine)
    if data is not None:
        warn(_note_on_weights(kind, data))
    with reporting(progress) as report:
        subject = None if own is None else (own._data.native, own._residency)
        outcome, notes = spec.run(native, subject, arrays, pinned, bool(kind.columns) and not kind.is_layout, report)
    warn(notes)
    if own is not None and kind.returns == "Result":
        return _result(kind, own, outcome, may_turn=not pinned and "start" not in inputs)
    return _plain_value(kind, outcome, inputs)


def job_of(kind: Kind, settings: Mapping[str, Any], data: GraphData | None) -> _native.Job:
    for name in settings.keys() - kind.option_types.keys():
        if name in kind.inputs:
            raise ArgumentTypeError(name, "it takes numbers, not text")
        if name in engine_options("read") | FILTERS and kind.needs_graph:
            raise ArgumentTypeError(name, f"{kind.name} has no such option; give it to `Graph(data, {name}=...)`")
        known = (parameter.name for parameter in kind.parameters)
        raise ArgumentTypeError(name, f"{kind.name} has no such option; {suggestion(name, known)}")
    for option in kind.options:
        value, choices = settings.get(option["name"]), option["choices"]
        if choices and isinstance(value, str) and squeezed(value) not in map(squeezed, choices):
            raise ArgumentError(option["name"], f"there is no {value!r}; {suggestion(value, choices)}")
    values = [(name, _option_value(name, value, kind.option_types[name], data)) for name, value in settings.items()]
    return _native.Job(kind.name, values)


def _option_value(name: str, value: Any, value_type: str, data: GraphData | None) -> Any:
    if value is None:
        return None
    text_of = str if data is None else data.text_of
    if value_type == "nodes":
        if isinstance(value, Mapping) and hasattr(value, "pop"):
            raise ArgumentTypeError(name, "it takes a list of ids; give a dict of shares to `personalization`")
        is_one = (
            isinstance(value, str) or not isinstance(value, Iterable) or (data and data.ids.index(value) is not None)
        )
        return [text_of(node) for node in ([value] if is_one else value)]
    if name in NODE_OPTIONS:
        return text_of(value)
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Real):
        value = whole(value) if value_type == "int" else value
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, str):
        return value
    raise ArgumentTypeError(name, f"it takes no {type_name(value)}")


def _by_node(name: str, values: ByNode, data: GraphData) -> Any:
    """Positions may be those of a larger graph, and leave nodes out."""
    is_place = name in POSITION_INPUTS
    return in_order(name, values, data.ids, np.nan if is_place else 0.0, is_strict=not is_place)


def _pins(pins: Pins, data: GraphData, dim: int, has_start: bool) -> list[tuple[int, list[float] | None]]:
    if isinstance(pins, str) or not isinstance(pins, Iterable):
        raise ArgumentTypeError("pins", f"it takes a dict of positions or a list of ids, not {type_name(pins)}")
    if not isinstance(pins, Mapping) and not has_start:
        raise ArgumentError("pins", "a list of ids needs their positions in `start`; or pass a dict of positions")
    pinned: list[tuple[int, list[float] | None]] = []
    for node, position in pins.items() if isinstance(pins, Mapping) else ((node, None) for node in pins):
        if (index := data.ids.index(node)) is None:
            raise ArgumentError("pins", f"the graph has no node with the id {node!r}")
        point = None if position is None else numbers("pins", position).astype(float)
        if point is not None and (point.shape != (dim,) or not (np.abs(point) <= _FARTHEST).all()):
            raise ArgumentError("pins", f"{node!r} is at {position!r}, and needs {dim} numbers within {_FARTHEST:g}")
        pinned.append((index, None if point is None else point.tolist()))
    return pinned


def _note_on_weights(kind: Kind, data: GraphData) -> list[str]:
    given = data.native.weights_are()
    if kind.weights is None or given in (None, kind.weights):
        return []
    advice = f'`Graph(data, weights_are="{kind.weights}")` changes that'
    return [f"the weights are {given}, so each edge counts as 1 in {kind.name}; {advice}"]


def _array(outcome: "_native.Outcome") -> Array:
    assert outcome["array"] is not None
    values, columns = outcome["array"]
    return values.reshape(-1, columns)


def _result(kind: Kind, graph: Graph, outcome: "_native.Outcome", may_turn: bool) -> Result:
    columns = {}
    for column in outcome["columns"]:
        cells = values_of(column["values"]) if isinstance(column["values"], _native.Column) else column["values"]
        columns[column["name"]] = Column(cells, column["meaning"], column["holds_nodes"], column["has_gaps"])
    is_of_edges = any(column.meaning == "edges" for column in columns.values())
    values = None if columns else _array(outcome)
    return Result(
        kind.name,
        graph._data.edge_ids() if is_of_edges else graph._data.ids,
        columns,
        matrix=values if values is None or kind.is_layout else values.reshape(len(graph), len(graph)),
        graph=GraphRef(graph),
        figures={name: int(it) if name == "groups" else it for name, it in outcome["figures"].items()},
        remark=outcome["remark"],
        stop=outcome["stop"],
        iterations=outcome["iterations"],
        may_turn=may_turn,
    )


def _plain_value(kind: Kind, outcome: "_native.Outcome", inputs: Mapping[str, Any]) -> Any:
    if outcome["summary"] is not None:
        return json.loads(outcome["summary"])
    if kind.returns == "int":
        return int(*outcome["figures"].values())
    if kind.figures:
        return outcome["figures"]
    array = _array(outcome)
    if kind.returns == "float":
        return array.item()
    # As in NumPy, a vector in gives a vector out.
    return array[:, 0] if array.shape[1] == 1 and any(np.ndim(it) == 1 for it in inputs.values()) else array


def layout(
    graph: GraphLike,
    model: Literal["balanced", "forceatlas2", "fruchterman_reingold", "spring_electrical"] = "balanced",
    *,
    dim: int = 2,
    start: ByNode = None,
    pins: Pins | None = None,
    seed: int = 1,
    engine: Engine | None = None,
    progress: ProgressOption = None,
    **options: Any,
) -> Result:
    """A position for each node.

    Args:
        graph: A `Graph`, or anything that makes one.
        model: The force model. The function of the same name lists all its options.
        dim: The number of dimensions, 2 or 3.
        start: Where the nodes start: a layout, a dict of positions by id, an array with a row for each node, or
            "auto", "random", "pivot_mds" or "multilevel". A node without a position starts beside its neighbours.
        pins: Nodes that do not move: a dict of their positions, or a list of those that stay where `start` has them.
        seed: Seeds the start and every other random choice.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it. If that returns False, the layout stops and
            gives what it has reached.
        **options: The model's other options, such as `iterations` or `separation`.

    Returns:
        A `Result` with the columns `x`, `y` and, in 3D, `z`.
    """
    kind = kind_named(model, "model", layouts_only=True)
    for name in options.keys() - kind.option_types.keys() - set(kind.inputs):
        for other in (it for it in kinds().values() if it.is_layout and name in [*it.option_types, *it.inputs]):
            raise ArgumentTypeError(name, f'{kind.name} has no such option; it goes with `model="{other.name}"`')
    return run(
        kind.name, graph, dim=dim, start=start, pins=pins, seed=seed, engine=engine, progress=progress, **options
    )


def neighbors(
    vectors: Any,
    neighbors: int = 15,
    *,
    metric: Literal["euclidean", "cosine"] = "euclidean",
    search: Literal["auto", "exact", "approximate"] = "auto",
    recall: float = 0.95,
    seed: int = 1,
    queries: Any = None,
    nodes: Any = None,
    engine: Engine | None = None,
    progress: ProgressOption = None,
    **options: Unpack[VectorOptions],
) -> Neighbors:
    """The nearest neighbours of each vector. The result serves as a graph too, for `layout` and every other job.

    Args:
        vectors: A matrix with a row for each, dense or sparse; a table, with a column of lists or a numeric column for
            each coordinate, whose other columns become attributes; or the path of a file with either.
        neighbors: How many each vector gets, besides itself.
        metric: How far apart two vectors are.
        search: Whether each is compared with all others. By default it is, unless that is slow.
        recall: The share of the true neighbours that an approximate search finds at least, as measured on a sample.
        seed: Seeds an approximate search.
        queries: A matrix or a table of points. Each then gets its nearest `vectors`, exactly, and there is no graph.
        nodes: A list of the rows' ids, or a table of their attributes.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it.
        **options: `vector_columns` names the columns of a table that hold the vectors. A file takes those of `read`.
    """
    kind = kind_named("nearest_neighbors")
    require_known(options, {*VectorOptions.__annotations__, *kind.option_types, *kind.inputs, "nodes"})
    settings = {"neighbors": neighbors, "metric": metric, "search": search, "recall": recall, "seed": seed}
    job = job_of(kind, settings, None)
    given = Vectors(vectors, queries, nodes, options, center=str(metric).lower() == "euclidean")
    warn(given.rows.notes)
    with reporting(progress) as report:
        subject = given.rows.native, _native.Residency()
        outcome, notes = job.run(native_engine(engine), subject, given.arrays, [], False, report)
    warn(notes)
    return Neighbors._of(outcome, given)


def groups(
    graph: GraphLike, by: ByNode, *, leaders: int = 3, engine: Engine | None = None, progress: ProgressOption = None
) -> dict[str, Any]:
    """The size, the edges and the leading members of each group of nodes, and the modularity of them all.

    Args:
        graph: A `Graph`, or anything that makes one.
        by: The name of a column or of a measure such as "communities", or a value for each node.
        leaders: How many members of each group to name: those with the most edges.
        engine: The engine on which a measure runs, in place of the default one.
        progress: Whether that shows its progress, or a function that gets it.

    Returns:
        A dict with `modularity`, and with `groups`: a dict for each group by falling size, as a data frame takes them.
    """
    own = as_graph(graph)
    if not isinstance(leaders, Integral) or leaders < 0:
        raise ArgumentError("leaders", f"it takes a whole number from 0, not {leaders!r}")
    columns = dict(own._data.native.columns())
    if not isinstance(by, str):
        column = column_of("by", in_order("by", by, own._data.ids, None))
    elif by in columns:
        column = columns[by]
    elif is_measure(by):
        kind = next(kind for kind in kinds().values() if by.replace("-", "_") in kind.measures)
        result = run(kind.name, own, engine=engine, progress=progress)
        column = result._native_column(by if by in result.columns else next(iter(result.columns)))
    else:
        known = [*columns, *(name for kind in kinds().values() for name in kind.measures)]
        raise ArgumentError("by", f"there is no column or measure {by!r}; {suggestion(by, known)}")
    return json.loads(own._data.native.groups(column, leaders))
