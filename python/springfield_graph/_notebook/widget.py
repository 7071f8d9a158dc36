"""The live map as a Jupyter widget."""

from importlib.resources import files
from typing import Any

import anywidget
import ipywidgets
import traitlets

from .. import _native
from .cells import close_with_cell
from .page import Bundle, Page, picture_bundle
from .selection import Selection

_IMPORT = 'import { mount } from "../../../web/map/mount.js";'


class MapWidget(anywidget.AnyWidget):
    """A live map. `selection` has the ids of the selected nodes, and can be set and observed."""

    selection = traitlets.Any(()).tag(
        sync=True,
        to_json=lambda nodes, widget: widget._shared.to_texts(nodes),
        from_json=lambda texts, widget: widget._shared.from_texts(texts),
    )
    _esm = traitlets.Unicode().tag(sync=True)
    _data = traitlets.Bytes().tag(sync=True)
    _png = traitlets.Bytes().tag(sync=True)
    _ends_with_view = traitlets.Bool(False).tag(sync=True)

    def __init__(self, figure: _native.Figure, shared: Selection, height: int, is_shown_once: bool = False) -> None:
        page, self._shared, self._width = Page.of(figure), shared, figure.size()[0]
        code = files(__package__).joinpath("widget.js").read_text(encoding="utf-8").replace(_IMPORT, page.code)
        layout = ipywidgets.Layout(width="100%", height=f"{height}px")
        super().__init__(_esm=code, _data=page.data, _png=page.png, selection=shared.ids, layout=layout)
        shared.widgets.add(self)
        self._ends_with_view = not close_with_cell(self) and is_shown_once
        self.on_msg(lambda widget, content, _buffers: content == "removed" and widget.close())

    @traitlets.validate("selection")
    def _check_selection(self, proposal: Any) -> list[Any]:
        return self._shared.checked(proposal["value"])

    @traitlets.observe("selection")
    def _share_selection(self, change: Any) -> None:
        if change["new"] != self._shared.ids:
            self._shared.change(change["new"])

    def close(self) -> None:
        """Takes the map off the page, and frees its data."""
        if getattr(self, "comm", None) is None:
            return
        self._shared.widgets.discard(self)
        super().close()
        self.layout.close()
        self._data = self._png = b""

    def _repr_mimebundle_(self, **kwargs: Any) -> Bundle:
        """With the picture, for viewers that run no widgets."""
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        picture, size = picture_bundle(self._png, self._width)
        return data | picture, metadata | size

    def __repr__(self) -> str:
        return "<springfield_graph live map>"
