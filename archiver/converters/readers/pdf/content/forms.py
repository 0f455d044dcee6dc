"""Form fields. MuPDF draws their values after the page, and they belong beside their labels."""

from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import Line, TextSpan, line_of, renumbered
from archiver.converters.readers.pdf.content.tick_boxes import TICKED, UNTICKED
from archiver.converters.readers.pdf.geometry import BBox
from archiver.model.errors import ConversionError

_DYNAMIC = "it is a dynamic (XFA) form, which only Adobe's reader shows"


def check_xfa(pdf: pymupdf.Document) -> list[str]:
    """Warnings for a dynamic form. Raises ConversionError where its one page only asks for Adobe's reader."""
    catalog = pdf.pdf_catalog()
    if pdf.xref_get_key(catalog, "AcroForm/XFA")[0] == "null":
        return []
    if pdf.page_count == 1 and not pdf[0].first_widget:
        raise ConversionError(f"{_DYNAMIC}: print it to PDF from there")
    is_dynamic = pdf.xref_get_key(catalog, "NeedsRendering")[1] == "true"
    return [f"{_DYNAMIC}: its fixed pages are converted, and may lack what was filled in"] * is_dynamic


def place_fields(page: pymupdf.Page, content: PageContent) -> None:
    if not page.first_widget:
        return
    fields = [(BBox(*widget.rect * page.rotation_matrix), widget) for widget in page.widgets()]
    for box, widget in sorted(fields, key=lambda field: (field[0].y0, field[0].x0)):
        values = [piece for piece in box.contained(content.pieces) if piece.x0 > box.x0 - 2]
        others = [piece for piece in content.pieces if piece not in values]
        if widget.field_type_string in ("CheckBox", "RadioButton"):
            values = [_tick_box(box, widget, page.parent)]
        at = _place_among(others, box)
        content.pieces = renumbered(others[:at] + values + others[at:])


def _tick_box(box: BBox, widget: pymupdf.Widget, pdf: pymupdf.Document) -> Line:
    state = pdf.xref_get_key(widget.xref, "AS")[1]
    is_on = widget.field_value not in (None, False, "", "Off") if state == "null" else state != "/Off"
    return line_of([TextSpan(TICKED if is_on else UNTICKED, box.x0, box.x1, box.y + 3.5, 10, 0, "", 0)], 0)


def _place_among(pieces: list[Line], box: BBox) -> int:
    """After the text on its left, else before that on its right, else after that above it."""
    level = [index for index, piece in enumerate(pieces) if box.y0 < piece.y < box.y1]
    if left := [index for index in level if pieces[index].x0 < box.x0]:
        return max(left, key=lambda index: pieces[index].x0) + 1
    if level:
        return min(level, key=lambda index: pieces[index].x0)
    above = [index for index, piece in enumerate(pieces) if piece.y < box.y0 and piece.shares_x(box)]
    return max(above, key=lambda index: pieces[index].y, default=len(pieces) - 1) + 1
