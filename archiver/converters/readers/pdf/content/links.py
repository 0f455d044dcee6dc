"""Sets the target of each link annotation on the spans that it covers."""

from bisect import bisect_left, bisect_right
from math import isfinite
from operator import attrgetter
from typing import NamedTuple

from archiver.converters.readers.pdf.backend import link_annotations, pymupdf
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.geometry import BBox
from archiver.model import urls

_SCRIPT_SCHEMES = ("javascript:", "vbscript:", "data:")


class Destination(NamedTuple):
    """A point in the document. Pages count from 1."""

    page: int
    x: int = 0
    y: int = 0

    @property
    def target(self) -> str:
        return f"#p{self.page}-{self.x}-{self.y}"

    @classmethod
    def of(cls, target: str) -> "Destination":
        return cls(*map(int, target[2:].split("-")))


def destination_of(pdf: pymupdf.Document, uri: str) -> Destination | None:
    page, x, y = pdf.resolve_link(uri)
    if page < 0:
        return None
    return Destination(page + 1, *(max(0, round(value)) if isfinite(value) else 0 for value in (x, y)))


class PdfLinks:
    def __init__(self, pdf: pymupdf.Document, base_url: str) -> None:
        self._pdf, self._base_url = pdf, base_url
        self._targets: dict[str, str] = {}

    def mark(self, page: pymupdf.Page, content: PageContent) -> None:
        pieces = sorted(content.pieces, key=attrgetter("y"))
        middles = [piece.y for piece in pieces]
        for corners, uri in link_annotations(page):
            if uri not in self._targets:
                self._targets[uri] = self._target(uri)
            if target := self._targets[uri]:
                area = BBox(*corners)
                for piece in pieces[bisect_left(middles, area.y0 - 2) : bisect_right(middles, area.y1 + 2)]:
                    if piece.upright and piece.x0 < area.x1 and area.x0 < piece.x1:
                        for span in content.glyphs.isolate(piece, area):
                            span.target = target

    def _target(self, uri: str) -> str:
        if uri.startswith("#"):
            place = destination_of(self._pdf, uri)
            return place.target if place else ""
        if uri.startswith("file:"):  # how MuPDF spells a relative link
            uri = uri.removeprefix("file:").removeprefix("//")
        if uri.startswith("www."):
            uri = "https://" + uri
        url = urls.resolve(uri, self._base_url)
        if url is None:
            return "" if self._base_url or ":" in uri else uri
        return "" if url.startswith(_SCRIPT_SCHEMES) else url
