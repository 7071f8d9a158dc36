"""What a notebook shows of a drawing: the live map where that can run, and a picture."""

from typing import TYPE_CHECKING

from .. import _native
from .._errors import ArgumentError
from .cells import notebook_shell
from .page import Bundle, picture_bundle
from .selection import Selection

if TYPE_CHECKING:
    from .widget import MapWidget

HEIGHT = 520
MOST_SHOWN = 10_000_000
"""The nodes and edges that are sent to a browser without being asked for."""


def make_widget(figure: _native.Figure, selection: Selection, height: int, is_shown_once: bool = False) -> "MapWidget":
    if not isinstance(height, int) or height < 100:
        raise ArgumentError("height", f"it takes a number of pixels from 100, not {height!r}")
    try:
        from .widget import MapWidget
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("a live map in a notebook needs `pip install anywidget`", name=error.name) from error
    return MapWidget(figure, selection, height, is_shown_once)


def bundle(figure: _native.Figure, selection: Selection, shapes: int) -> Bundle:
    """`shapes` counts the nodes and the edges."""
    if notebook_shell() is not None and shapes <= MOST_SHOWN:
        try:
            return make_widget(figure, selection, HEIGHT, is_shown_once=True)._repr_mimebundle_()
        except ModuleNotFoundError:
            pass
    return picture_bundle(figure.encode("png"), figure.size()[0])
