"""OpenDocument presentations."""

import re

from archiver.converters.document import Document, Element, Source
from archiver.converters.readers.container import open_zip
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.model import text_of, ungrouped
from archiver.converters.readers.office.flow.slides import Frame, Shape, Slide, grouped, slide_show
from archiver.converters.readers.office.flow.values import points
from archiver.converters.readers.office.odf.names import DRAW, PRESENTATION, STYLE, SVG, TEXT
from archiver.converters.readers.office.odf.opening import Opened, open_document
from archiver.converters.readers.office.odf.story import Story

_CLASS = PRESENTATION + "class"
_FOOTERS = ("date-time", "header", "footer", "page-number")
_TRANSLATION = re.compile(r"translate\s*\(\s*([^\s,)]+)[\s,]+([^\s)]+)")


def read(source: Source) -> Document:
    builder = DocumentBuilder(source)
    with open_zip(source) as archive:
        opened = open_document(archive, builder)
        pages = opened.body.findall(f"*/{DRAW}page")
        slides = [_slide(page, opened) for page in pages]
        used = {page.get(DRAW + "master-page-name") for page in pages}
        for master in opened.master_pages:
            if master.get(STYLE + "name") in used:
                _add_fixed_text(master, opened.master_story, builder)
    return slide_show(slides, builder)


def _slide(page: Element, opened: Opened) -> Slide:
    def setting(name: str) -> str | None:
        return opened.styles.property("drawing-page", page.get(DRAW + "style-name"), PRESENTATION + name)

    story = opened.story
    slide = Slide(page.get(DRAW + "name", ""), hidden=setting("visibility") == "hidden")
    slide.shapes = _shapes(page, story, slide)
    for kind in _FOOTERS:
        name = page.get(f"{PRESENTATION}use-{kind}-name")
        if name and setting(f"display-{kind}") != "false":
            declared = opened.body.iterfind(f"*/{PRESENTATION}{kind}-decl")
            slide.footer += [
                found.text or "" for found in declared if found.get(PRESENTATION + "name") == name
            ]
    for shape in page.iterfind(f"{PRESENTATION}notes/{DRAW}*"):
        if shape.get(_CLASS) not in _FOOTERS:
            slide.notes += ungrouped(story.drawing(shape))
    slide.comments += map(story.annotation, page.iterchildren("{*}annotation"))
    return slide


def _shapes(parent: Element, story: Story, slide: Slide) -> list[Shape]:
    """The shapes of a page or group, less the title and footers, which go to the slide."""
    shapes = []
    for source in parent.iterchildren(DRAW + "*"):
        kind = source.get(_CLASS)
        if source.tag == DRAW + "g":
            shapes.append(grouped(_shapes(source, story, slide)))
        elif kind == "title" and not slide.title:
            slide.title = story.drawing(source)
        elif kind in _FOOTERS:
            slide.footer.append(text_of(story.drawing(source)))
        else:
            href = next(map(story.href, source.iterfind(f"*/{PRESENTATION}event-listener")), "")
            shapes.append(Shape(story.drawing(source, href), _frame(source)))
    return shapes


def _frame(shape: Element) -> Frame | None:
    if shape.tag == DRAW + "a" and len(shape):
        return _frame(shape[0])
    x, y = shape.get(SVG + "x") or shape.get(SVG + "x1"), shape.get(SVG + "y") or shape.get(SVG + "y1")
    if moved := _TRANSLATION.search(shape.get(DRAW + "transform", "")):
        x, y = moved.groups()
    if x is None or y is None:
        return None
    left, top = points(x), points(y)
    return Frame(left, top, left + points(shape.get(SVG + "width")), top + points(shape.get(SVG + "height")))


def _add_fixed_text(master: Element, story: Story, builder: DocumentBuilder) -> None:
    """Text that a master shows on each of its slides."""
    for shape in master.iterchildren(DRAW + "*"):
        has_text = any(text.strip() for line in shape.iter(TEXT + "p") for text in line.itertext())
        if has_text and shape.get(_CLASS) in (None, "header", "footer"):
            builder.add_margin(story.drawing(shape))
