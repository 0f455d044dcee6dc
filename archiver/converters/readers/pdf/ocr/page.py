"""Lays out a recognised page with the stages that all pages go through, helped by the layout model.

A scan has no fonts, tags or drawing order. The model's regions stand in for them.
"""

from dataclasses import replace
from functools import partial

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.blocks import PageResult
from archiver.converters.readers.pdf.content.drawing import Drawing, Fill, merge_horizontal, merge_vertical
from archiver.converters.readers.pdf.content.page import PageContent, PlacedImage
from archiver.converters.readers.pdf.content.pictures import render_area
from archiver.converters.readers.pdf.content.text import Line
from archiver.converters.readers.pdf.geometry import BBox, around, clusters
from archiver.converters.readers.pdf.layout.page import PageLayout
from archiver.converters.readers.pdf.layout_model import Region, find_regions
from archiver.converters.readers.pdf.ocr import typography
from archiver.converters.readers.pdf.ocr.engines import Reading
from archiver.converters.readers.pdf.ocr.image import PageImage, pixmap_of
from archiver.converters.readers.pdf.ocr.order import paragraphs_in_order
from archiver.converters.readers.pdf.ocr.segmentation import Segments, TextBox
from archiver.converters.readers.pdf.ocr.typography import OcrGlyphs, OcrLine
from archiver.converters.readers.pdf.profile import profile_of

_HEADINGS, _RUNNING = ("title", "section-header"), ("page-header", "page-footer")
_NEVER_HEADINGS = (*_RUNNING, "formula", "table", "footnote", "caption", "picture")
_SMALLEST_FIGURE = 30  # points
_SHADE = 0xDDDDDD
_EDGE = 0.015  # of the image's width and height


def lay_out(
    page: pymupdf.Page, image: PageImage, segments: Segments, read: dict[TextBox, Reading], layout: PageLayout
) -> PageResult:
    """`read` has the boxes that are text, at least one. `layout` gives the page's number and bookmarks."""
    zoom = image.zoom
    lines = typography.without_leaders(typography.measured(read, zoom))
    unread = [box for box in segments.texts if box not in read]
    typography.add_bullets(lines, _in_points([*segments.marks, *unread], zoom))
    upright = _page_of(
        pixmap := pixmap_of(image, page), BBox(0, 0, pixmap.width / zoom, pixmap.height / zoom)
    )
    regions = find_regions(_for_model(upright, lines))
    pieces = typography.pieces_of(paragraphs_in_order(lines, regions))
    content = PageContent(BBox(*upright.rect), pieces, _drawing(image, segments), OcrGlyphs(lines))
    graphics = _in_points([*segments.graphics, *unread], zoom)
    content.images = [PlacedImage(*box.corners, zoom) for box in _figures(regions, graphics, content.box)]
    profile = profile_of({layout.number: content})
    if not layout.bookmarks:
        _mark_headings(pieces, regions)
    render = partial(render_area, upright, content.images)
    layout = replace(layout, content=content, profile=profile, render=render, find_regions=regions.copy)
    result = PageResult(layout.number, layout.blocks(), is_recognised=True)
    for block in result.blocks:
        kind = next((region.kind for region in regions if region.box.contains(block)), "")
        if (
            block.kind == "heading"
            and not block.level
            and (kind in _NEVER_HEADINGS or block.text[0].islower())
        ):
            block.kind, block.heading_style = "paragraph", None
        if block.kind == "paragraph" and kind in _RUNNING:
            block.kind = "header" if kind == "page-header" else "footer"
        if not layout.bookmarks:
            block.level = 0  # the model knows no levels, so sizes give them
    return result


def _mark_headings(pieces: list[Line], regions: list[Region]) -> None:
    for kind, box in regions:
        inside = box.contained(pieces) if kind in _HEADINGS else []
        text = " ".join(piece.text for piece in inside)
        is_sentence = text[:1].islower() and text.endswith(".")
        if inside and not (is_sentence or patterns.CAPTION.match(text) or {"=", "→"} & set(text)):
            for piece in inside:
                piece.level, piece.starts_heading = 1, piece.baseline == inside[0].baseline


def _in_points(boxes: list[BBox], zoom: float) -> list[BBox]:
    return [BBox(box.x0 / zoom, box.y0 / zoom, box.x1 / zoom, box.y1 / zoom) for box in boxes]


def _page_of(pixmap: pymupdf.Pixmap, box: BBox) -> pymupdf.Page:
    page = pymupdf.Document().new_page(width=box.width, height=box.height)
    page.insert_image(page.rect, pixmap=pixmap)
    return page


def _for_model(upright: pymupdf.Page, lines: list[OcrLine]) -> pymupdf.Page:
    """The image under invisible text. The layout model sees one pixel to a point, and more costs it time."""
    page = _page_of(upright.get_pixmap(), BBox(*upright.rect))
    shape = page.new_shape()
    for line in lines:
        text = line.text.encode("latin-1", "replace").decode("latin-1").replace("?", "x")
        origin = pymupdf.Point(line.x0, line.baseline)
        stretch = pymupdf.Matrix(line.width / max(pymupdf.get_text_length(text, fontsize=line.size), 1), 1)
        shape.insert_text(origin, text, fontsize=line.size, render_mode=3, morph=(origin, stretch))
    shape.commit()
    return page


def _drawing(image: PageImage, segments: Segments) -> Drawing:
    """What reaches the image's edge is the edge of the paper, or the shadow of a book's spine."""
    height, width = image.gray.shape
    paper = BBox(_EDGE * width, _EDGE * height, (1 - _EDGE) * width, (1 - _EDGE) * height)
    horizontal, vertical = (
        _in_points(paper.contained(rules), image.zoom) for rules in (segments.horizontal, segments.vertical)
    )
    shades = [box for box in image.shades.flat if box.area < 0.5 * image.gray.size and paper.encloses(box)]
    return Drawing(
        merge_horizontal([BBox(rule.x0, rule.y, rule.x1, rule.y) for rule in horizontal]),
        merge_vertical([BBox(rule.x, rule.y0, rule.x, rule.y1) for rule in vertical]),
        [Fill(*box.corners, _SHADE) for box in _in_points(shades, image.zoom)],
    )


def _figures(regions: list[Region], graphics: list[BBox], page: BBox) -> list[BBox]:
    """What lies along a whole side of the page is the edge of the paper."""
    inner = [box for box in graphics if box.width < 0.9 * page.width and box.height < 0.9 * page.height]
    boxes = map(around, clusters([*(box for kind, box in regions if kind == "picture"), *inner], 4))
    return [box for box in boxes if min(box.width, box.height) > _SMALLEST_FIGURE]
