"""Reads one page by OCR, and says where the result cannot be trusted."""

import math
from dataclasses import replace

import numpy as np

from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.blocks import LayoutBlock, PageResult
from archiver.converters.readers.pdf.content.drawing import Drawing
from archiver.converters.readers.pdf.content.scans import Cause, garbled_pieces
from archiver.converters.readers.pdf.content.text import Line
from archiver.converters.readers.pdf.geometry import BBox, BoxIndex
from archiver.converters.readers.pdf.layout.page import PageLayout
from archiver.converters.readers.pdf.ocr.engines import Reading
from archiver.converters.readers.pdf.ocr.image import level_image, upside_down
from archiver.converters.readers.pdf.ocr.page import lay_out
from archiver.converters.readers.pdf.ocr.recognition import Recogniser, recogniser_for, similarity
from archiver.converters.readers.pdf.ocr.segmentation import TextBox, segment

_SURE, _KEPT, _IN_ROW = 0.85, 0.7, 0.25  # confidence
_UNSURE_SHARE = 0.15  # of a page's text
_WORDS_WIDE = 4  # a box's width, in heights, from which it is hardly a part of a drawing
_UNSURE = "OCR is unsure of the text, so the picture is kept too: for another language, use --ocr-language"


def read_by_ocr(page: pymupdf.Page, layout: PageLayout, cause: Cause, language: str) -> PageResult | None:
    """None if the page's own content is all that it shows. `layout` is for that content."""
    recogniser, content = recogniser_for(language), layout.content
    if (
        cause is Cause.CHARACTER_MAP
        and recogniser
        and _is_confirmed(page, garbled_pieces(content), recogniser)
    ):
        return None
    stamps = [] if cause is Cause.CHARACTER_MAP else content.pieces
    shown = _without_text(page) if stamps else page
    image = level_image(shown)
    segments = segment(image)
    wide = [box for box in segments.texts if _is_wide(box)]
    fills_page = sum(placed.area for placed in content.images) > 0.85 * content.box.area
    if not segments.texts or (len(wide) < 3 and stamps and not fills_page) or not (wide or recogniser):
        return None
    if not recogniser:
        what = "its fonts seem to name the wrong characters" if cause is Cause.CHARACTER_MAP else "scanned"
        problem = f"{what}, and kept as a picture: to read the text, {recogniser.remedy}"
        blocks = _with_text(content.pieces, [_picture(layout)], layout)
        return PageResult(layout.number, blocks, problem, lacks_ocr=True)
    if recogniser.is_upside_down([box.darkness for box in wide]):
        segments = segment(image := upside_down(image))
    readings = dict(
        zip(segments.texts, recogniser.read([box.darkness for box in segments.texts]), strict=True)
    )
    read = _text_among(readings)
    is_unsure = _is_unsure(readings)
    if not is_unsure and not any(map(_is_wide, read)) and len(read) < 0.8 * len(readings):
        return None  # a photograph or a drawing
    result = lay_out(shown, image, segments, read, layout) if read else PageResult(layout.number)
    if is_unsure:
        result.problem = _UNSURE
        result.blocks.insert(0, _picture(layout))
    recognised = " ".join(reading.text for reading in read.values())
    stamps = [piece for piece in stamps if not _is_part_of(piece.text, recognised)]
    result.blocks = _with_text(stamps, result.blocks, layout)
    return result


def _is_confirmed(page: pymupdf.Page, pieces: list[Line], recogniser: Recogniser) -> bool:
    """Whether the longest of the pieces look like the text that they hold."""
    sample = sorted(pieces, key=lambda piece: (piece.upright, len(piece.text)))[-2:]
    lines = []
    for piece in sample:
        zoom = 40 / max(piece.height, 1)
        pixmap = page.get_pixmap(
            matrix=pymupdf.Matrix(zoom, zoom), clip=piece.corners, colorspace=pymupdf.csGRAY
        )
        gray = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width)
        if gray.size:
            lines.append(np.abs(gray - np.median(gray)).astype(np.uint8))
    seen = "".join(reading.text for reading in recogniser.read(lines))
    return not seen or similarity(seen, "".join(piece.text for piece in sample)) > 0.6


def _without_text(page: pymupdf.Page) -> pymupdf.Page:
    """A copy that shows only the images and drawings."""
    copy = pymupdf.Document()
    copy.insert_pdf(
        page.parent, from_page=page.number, to_page=page.number, links=False, annots=False, widgets=False
    )
    bare = copy[0]
    bare.add_redact_annot(bare.rect * bare.derotation_matrix)
    bare.apply_redactions(pymupdf.PDF_REDACT_IMAGE_NONE, pymupdf.PDF_REDACT_LINE_ART_NONE)
    return bare


def _is_wide(box: TextBox) -> bool:
    return box.width > _WORDS_WIDE * box.height


def _text_among(readings: dict[TextBox, Reading]) -> dict[TextBox, Reading]:
    """Specks and parts of drawings are read as stray signs. But a sign in a row of text is a table's cell."""
    sure = BoxIndex(
        box
        for box, reading in readings.items()
        if reading.confidence > (_KEPT if _is_wide(box) else _SURE) and any(map(str.isalnum, reading.text))
    )

    def is_text(box: TextBox, reading: Reading) -> bool:
        row = sure.touching(BBox(0, box.y, math.inf, box.y))
        level = sum(0.55 < box.height / other.height < 1.3 for other in row)
        return box in row or (level > 1 and reading.confidence > _IN_ROW)

    return {box: reading for box, reading in readings.items() if is_text(box, reading)}


def _is_unsure(readings: dict[TextBox, Reading]) -> bool:
    lengths = [(box.width / box.height, reading) for box, reading in readings.items() if _is_wide(box)]
    unsure = sum(length for length, reading in lengths if reading.confidence < _SURE)
    return unsure > max(_UNSURE_SHARE * sum(length for length, _ in lengths), 3 * _WORDS_WIDE)


def _is_part_of(text: str, recognised: str) -> bool:
    """True for a scan's own text layer."""
    part, whole = ("".join(filter(str.isalnum, each)).lower() for each in (text, recognised))
    return len(part) > 3 and part in whole


def _picture(layout: PageLayout) -> LayoutBlock:
    return LayoutBlock(*layout.content.box.corners, "figure", picture=layout.render(layout.content.box))


def _with_text(pieces: list[Line], blocks: list[LayoutBlock], layout: PageLayout) -> list[LayoutBlock]:
    """The blocks between the real text that stands in the upper and in the lower half of the page."""
    content = replace(layout.content, pieces=pieces, images=[], drawing=Drawing())
    own = replace(layout, content=content, bookmarks=None).blocks() if pieces else []
    return [*(b for b in own if b.y < content.box.y), *blocks, *(b for b in own if b.y >= content.box.y)]
