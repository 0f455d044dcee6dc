"""Link annotations, put on the words that they cover."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import isfinite
from operator import attrgetter
from typing import NamedTuple

from archiver.converters.readers.pdf.content.sheet import Sheet
from archiver.converters.readers.pdf.engine import mupdf, pymupdf
from archiver.converters.readers.pdf.geometry import Box
from archiver.model import urls

_SCRIPT_SCHEMES = ("javascript:", "vbscript:", "data:")


class Place(NamedTuple):
    """A point in the document. Pages count from 1."""

    page: int
    x: int = 0
    y: int = 0

    @property
    def target(self) -> str:
        return f"#p{self.page}-{self.x}-{self.y}"

    @classmethod
    def of(cls, target: str) -> "Place":
        return cls(*map(int, target[2:].split("-")))


def place_of(pdf: pymupdf.Document, uri: str) -> Place | None:
    page, x, y = pdf.resolve_link(uri)
    if page < 0:
        return None
    return Place(page + 1, *(max(0, round(value)) if isfinite(value) else 0 for value in (x, y)))


class Linker:
    def __init__(self, pdf: pymupdf.Document, base_url: str) -> None:
        self._pdf, self._base_url = pdf, base_url
        self._targets: dict[str, str] = {}

    def mark(self, page: pymupdf.Page, sheet: Sheet) -> None:
        middle = attrgetter("y")
        pieces = sorted(sheet.pieces, key=middle)
        middles = list(map(middle, pieces))
        for area, uri in _annotations(page):
            if uri not in self._targets:
                self._targets[uri] = self._target(uri)
            if target := self._targets[uri]:
                for piece in pieces[bisect_left(middles, area.y0 - 2) : bisect_right(middles, area.y1 + 2)]:
                    if piece.upright and piece.x0 < area.x1 and area.x0 < piece.x1:
                        for span in sheet.glyphs.isolate(piece, area):
                            span.target = target

    def _target(self, uri: str) -> str:
        if uri.startswith("#"):
            place = place_of(self._pdf, uri)
            return place.target if place else ""
        if uri.startswith("file:"):  # how MuPDF spells a relative link
            uri = uri.removeprefix("file:").removeprefix("//")
        if uri.startswith("www."):
            uri = "https://" + uri
        url = urls.resolve(uri, self._base_url)
        if url is None:
            return "" if self._base_url or ":" in uri else uri
        return "" if url.startswith(_SCRIPT_SCHEMES) else url


def _annotations(page: pymupdf.Page) -> Iterator[tuple[Box, str]]:
    # Page.get_links takes ten times as long.
    first = mupdf.fz_load_links(page.this)
    link = first.m_internal
    while link:
        rect = link.rect
        yield Box(rect.x0, rect.y0, rect.x1, rect.y1), (link.uri or "").strip()
        link = link.next
