"""The parts of a live map's page. A notebook takes them from there, so its map is that of the file."""

import base64
import zlib
from dataclasses import dataclass

from .. import _native

_SHOWN_WIDTH = 800


@dataclass(frozen=True)
class Page:
    code: str
    """The modules of `web/map`, in one scope."""
    data: bytes
    png: bytes

    @classmethod
    def of(cls, figure: _native.Figure) -> "Page":
        page = figure.encode("html")
        # That of a small graph is an SVG, which fewer viewers of notebooks show.
        png = _base64_after(page, b'src="data:image/png;base64,', b'"') or figure.encode("png")
        code, data = (_base64_after(page, b'id="%s">' % name, b"<") for name in (b"code", b"data"))
        return cls(zlib.decompress(code).decode(), data, png)


def _base64_after(page: bytes, opening: bytes, closing: bytes) -> bytes:
    # The user's title comes first in the page, so the search is from its end.
    if (found := page.rfind(opening)) < 0:
        return b""
    start = found + len(opening)
    return base64.b64decode(page[start : page.index(closing, start)])


Bundle = tuple[dict[str, object], dict[str, object]]
"""What a notebook may show, and the metadata of that, by media type."""


def picture_bundle(png: bytes, width: int) -> Bundle:
    return {"image/png": png}, {"image/png": {"width": min(width, _SHOWN_WIDTH)}}
