"""The layout model that comes with pymupdf. It takes half a second a page, a hundred times what we do."""

from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.geometry import BBox
from archiver.model.onnx import offline_on_one_thread


class Region(NamedTuple):
    kind: str  # such as "table", "picture", "section-header" or "text"
    box: BBox


def find_regions(page: pymupdf.Page) -> list[Region]:
    """What the model sees on the page, as it is rotated now. It needs a page that holds text."""
    if page.rotation:  # the model takes the text of the unrotated page, and the picture of the rotated one
        with pymupdf.Document() as copy:
            copy.insert_pdf(page.parent, from_page=page.number, to_page=page.number, links=0, widgets=0)
            copy[0].remove_rotation()
            return find_regions(copy[0])
    from archiver.converters.blas import one_thread  # numpy is slow to import

    _load()
    with one_thread():
        page.get_layout()
    found: list[list[Any]] = page.layout_information or []
    return [Region(kind, BBox(*map(float, corners))) for *corners, kind in found]


@cache
def _load() -> None:
    with offline_on_one_thread():
        import_module("pymupdf.layout")
