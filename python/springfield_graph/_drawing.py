"""Pictures: PNG, SVG, PDF and the live map."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from . import _native
from ._arrays import is_a, matrix, numbers
from ._catalog import is_measure
from ._columns import column_of
from ._data import GraphData, in_order
from ._engine import Engine, native_engine
from ._errors import ArgumentError, ArgumentTypeError, DeviceError, warn
from ._graph import GraphLike, as_graph
from ._keywords import Path, PictureOptions, engine_options, is_path, path_of, require_known, to_json
from ._notebook import display
from ._notebook.selection import Selection
from ._progress import ProgressOption, reporting
from ._results import Result

if TYPE_CHECKING:
    from ._notebook.widget import MapWidget

_NODE_OPTIONS = ("color", "size", "label", "route")
_EDGE_OPTIONS = ("edge_color", "edge_size")


class Drawing:
    """A styled graph, which `draw` gives. A notebook shows it as a live map."""

    notes: tuple[str, ...]
    """What the picture had to move or leave out."""

    def __init__(self, figure: _native.Figure, notes: tuple[str, ...], graph: GraphData) -> None:
        self._figure, self.notes, self._selection = figure, notes, Selection(graph)
        self._shapes = graph.ids.count + graph.native.edge_count()

    @property
    def width(self) -> int:
        """In pixels."""
        return self._figure.size()[0]

    @property
    def height(self) -> int:
        """In pixels."""
        return self._figure.size()[1]

    def save(self, path: Path) -> None:
        """Writes a .png, .svg, .pdf or .html file, or a .scales file for other pictures to share."""
        warn(self._figure.save(path_of(path)))

    def png(self) -> bytes:
        """The bytes of a PNG file."""
        return self._figure.encode("png")

    def svg(self) -> str:
        """The text of an SVG file."""
        return self._figure.encode("svg").decode()

    def pdf(self) -> bytes:
        """The bytes of a PDF file."""
        return self._figure.encode("pdf")

    def html(self) -> str:
        """The text of the live map: one page that needs no network."""
        return self._figure.encode("html").decode()

    @property
    def selection(self) -> list[Any]:
        """The ids of the nodes that are selected in a notebook. It takes one id, several, or a flag for each node."""
        return list(self._selection.ids)

    @selection.setter
    def selection(self, nodes: Any) -> None:
        self._selection.change(nodes)

    def widget(self, height: int = display.HEIGHT) -> "MapWidget":
        """The live map as a Jupyter widget of so many pixels, to put beside others or to observe its `selection`."""
        return display.make_widget(self._figure, self._selection, height)

    def _repr_mimebundle_(self, **_choices: object) -> display.Bundle:
        return display.bundle(self._figure, self._selection, self._shapes)

    def __repr__(self) -> str:
        return f"<springfield_graph.Drawing: {self.width} x {self.height}>"


def draw(
    graph: GraphLike,
    layout: Any = None,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
    **options: Unpack[PictureOptions],
) -> Drawing:
    """Styles a graph as the command line does. `.save(path)` writes the picture.

    Args:
        graph: A `Graph`, anything that makes one, or a result, which is then shown on its own graph.
        layout: A layout, a dict of positions by id, or an array with a row for each node. By default, the graph's own
            `x` and `y`, or its latitudes and longitudes, or else a new layout. A layout is turned to suit the page,
            unless it had a start or pins.
        engine: The engine on which measures and the layout run, in place of the default one.
        progress: Whether they show their progress, or a function that gets it.
        color, size, label: The name of a column or of a measure, a result, or a value for each node, by id or in order.
            "column:NAME" is the graph's column where a measure has its name.
        color_scale, edge_color_scale: How values become colours: "auto", "groups", "linear" or "log".
        colors: The colours that groups must have, such as {"red team": "#d22"}.
        node_scale: Multiplies every node's radius.
        labels: How many of the largest nodes to label.
        label_nodes: The ids of nodes to label, whatever their size.
        label_groups: Writes the names of the groups that `color` shows on the map.
        edge_color, edge_size: The name of an edge column or "weight", a result about edges, or a value for each edge.
        edge_opacity: That of one edge, from 0 to 1.
        arrows: Ends directed edges in arrowheads.
        route: A search that had a target, or a column that numbers the nodes of a path. The path is drawn boldly.
        title, legend, theme, font, text_size: A heading; whether to explain colours and sizes; "dark" or "light"; the
            path of a font; the size of text in points.
        width, height, dpi: In pixels, or on paper as in "85mm" or "7in".
        framing: "all" draws far nodes where they are, and not at the border.
        overlap: "move" or "allow" nodes that would cover each other.
        view: Where a 3D layout is seen from: (azimuth, elevation) in degrees.
        latitude, longitude, projection: The columns and the projection of a map.
        scales, share: The .scales files of other pictures, and which of "frame", "color" and "size" to share.
    """
    require_known(options, engine_options("picture"))
    picture: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if is_path(layout):
        raise ArgumentTypeError("layout", f"it takes positions; to write a file, call `draw(...).save({layout!r})`")
    if isinstance(graph, Result):
        layout = _show(graph, layout, picture)
        graph = graph.graph
    own = as_graph(graph)
    data, columns = _with_values(own._data, picture)
    _spell_nodes(data, picture)
    positions = None if layout is None else _positions(layout, data)
    is_layout = isinstance(layout, Result) and layout._may_turn
    try:
        native = native_engine(engine)
    except DeviceError:
        # Given positions and columns need no device.
        if any(is_measure(picture.get(option, "")) for option in _NODE_OPTIONS):
            raise
        native = None
    with reporting(progress) as report:
        subject = data.native, own._residency
        figure, notes = _native.Figure.draw(subject, to_json(picture), positions, is_layout, columns, native, report)
    warn(notes)
    return Drawing(figure, tuple(notes), data)


def _show(result: Result, layout: Any, picture: dict[str, Any]) -> Any:
    """Puts a result where it shows best, unless that place is taken. Returns the layout."""
    if result._is_layout:
        if layout is not None:
            raise ArgumentError("layout", "the first argument is a layout already")
        return result
    if result._is_square:
        raise ArgumentError("graph", f"a picture has no place for the matrix of {result.job}")
    first = next(iter(result._columns.values()))
    if result._is_of_edges:
        places = ["edge_color"]
    elif "route" in result.columns:
        places = ["color", "route"]
    else:
        places = ["color"] if first.meaning == "groups" or first.has_gaps else ["color", "size"]
    picture.update({option: result for option in places if option not in picture})
    return layout


def _with_values(data: GraphData, picture: dict[str, Any]) -> tuple[GraphData, list[tuple[str, str, _native.Column]]]:
    """Makes a column of each option that is no name, and has `picture` name it. Those of results are returned."""
    columns: list[tuple[str, str, _native.Column]] = []
    taken: dict[str, object] = {}
    for option in (option for option in (*_NODE_OPTIONS, *_EDGE_OPTIONS) if option in picture):
        values, is_of_edges = picture[option], option in _EDGE_OPTIONS
        if isinstance(values, str):
            if (
                is_of_edges
                and values == data.weight_name != "weight"
                and (weights := data.native.weights()) is not None
            ):
                data = data.with_columns({}, {values: column_of(option, weights)})
            continue
        ids = data.edge_ids() if is_of_edges else data.ids
        own_name = _name_of(option, values, is_of_edges)
        name = own_name if taken.setdefault(own_name, values) is values else f"{own_name} ({option})"
        picture[option] = name
        if not isinstance(values, Result):
            column = column_of(option, in_order(option, values, ids, None))
            if len(column) != ids.count:
                unit = "edges" if is_of_edges else "nodes"
                raise ArgumentError(option, f"there are {len(column)} values for {ids.count} {unit}")
            data = data.with_columns({}, {name: column}) if is_of_edges else data.with_columns({name: column})
            picture[option] = name if is_of_edges else f"column:{name}"
        elif all(name != known for known, _, _ in columns):
            places = ids.places_in(values._ids)
            if places is not None and len(places) > 0 and (places < 0).all():
                raise ArgumentError(option, "none of its ids is in the graph")
            columns.append((name, values._column(own_name).meaning, values._native_column(own_name, places)))
    return data, columns


def _name_of(option: str, values: Any, is_of_edges: bool) -> str:
    """The column's name, which the legend shows."""
    if not isinstance(values, Result):
        has_name = (is_a(values, "pandas", "Series") or is_a(values, "polars", "Series")) and values.name
        return str(values.name) if has_name else option
    if values._is_of_edges != is_of_edges or values._matrix is not None:
        raise ArgumentError(option, f"{values.job} gives no single value for each {'edge' if is_of_edges else 'node'}")
    if option == "route" and "route" not in values.columns:
        raise ArgumentError("route", f"this result of {values.job} has none; a search needs a `target`")
    return "route" if option == "route" else next(iter(values.columns))


def _spell_nodes(data: GraphData, picture: dict[str, Any]) -> None:
    """Turns the options that name nodes, groups or files into text."""
    if (nodes := picture.get("label_nodes")) is not None:
        is_one = isinstance(nodes, str) or data.ids.index(nodes) is not None
        picture["label_nodes"] = [data.text_of(node) for node in ([nodes] if is_one else nodes)]
    if isinstance(colors := picture.get("colors"), Mapping):
        picture["colors"] = {
            str(it).lower() if isinstance(it, bool) else str(it): color for it, color in colors.items()
        }
    for option in (option for option in ("scales", "share") if is_path(picture.get(option))):
        picture[option] = [picture[option]]


def _positions(layout: Any, data: GraphData) -> _native.Array:
    points = numbers("layout", in_order("layout", layout, data.ids, np.nan))
    if points.ndim != 2 or len(points) != data.ids.count or points.shape[1] not in (2, 3):
        raise ArgumentError(
            "layout", f"it has the shape {points.shape}, and needs 2 or 3 numbers for each of {data.ids.count} nodes"
        )
    if len(points) > 0 and np.isnan(points[:, 0]).all():
        raise ArgumentError("layout", "no node has a position")
    known = points[np.isfinite(points).all(axis=1)] if points.dtype != np.float32 else points[:0]
    # Single precision would merge points that are far from the origin, such as those of a map in metres.
    if len(known) > 0 and np.abs(known[0]).max() > 1e3 * np.ptp(known, axis=0).max():
        points = points - known.mean(axis=0)
    return matrix("layout", points)
