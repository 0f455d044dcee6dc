"""The shapes of one slide: text, pictures, tables, charts, diagrams and groups."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from archiver.converters.document import Element
from archiver.converters.readers.office.flow.model import (
    Item,
    Paragraph,
    Table,
    as_link,
    described,
    text_of,
)
from archiver.converters.readers.office.flow.slides import Shape, Slide, grouped
from archiver.converters.readers.office.flow.tables import Piece, merged
from archiver.converters.readers.office.ooxml.drawing_text import text_items
from archiver.converters.readers.office.ooxml.graphics import DATA_GRAPHICS, Graphics, description
from archiver.converters.readers.office.ooxml.names import MC, ON, A, P, R
from archiver.converters.readers.office.ooxml.package import Part, chosen
from archiver.converters.readers.office.pptx.placeholders import (
    FOOTERS,
    TITLES,
    Inheritance,
    Template,
    frame_of,
    placeholder_of,
)
from archiver.model.errors import ConversionError

_SHAPES = tuple(P + name for name in ("sp", "pic", "graphicFrame", "grpSp", "cxnSp"))
_MEDIA = (A + "videoFile", A + "audioFile", A + "wavAudioFile", A + "quickTimeFile")


def slide_name(part: Part) -> str:
    return PurePosixPath(part.name).stem


def shown_shapes(tree: Element) -> Iterator[Element]:
    for child in tree.iterchildren(*_SHAPES, MC + "AlternateContent"):
        if child.tag not in _SHAPES:
            yield from shown_shapes(chosen(child))
        elif next(child.iter(P + "cNvPr"), child).get("hidden") not in ON:
            yield child


@dataclass(frozen=True)
class ShapeReader:
    graphics: Graphics
    template: Template | None = None

    def shapes(self, tree: Element, slide: Slide) -> list[Shape]:
        """The shapes in a tree or group, less the title and footers, which go to the slide."""
        shapes = []
        for source in shown_shapes(tree):
            if source.tag == P + "grpSp":
                shapes.append(grouped(self.shapes(source, slide), frame_of(source)))
                continue
            placeholder = placeholder_of(source)
            inherited = (
                self.template.inheritance(placeholder) if placeholder and self.template else Inheritance()
            )
            items = self.content(source, inherited)
            if placeholder and placeholder.kind in TITLES and not slide.title:
                slide.title = items
            elif placeholder and placeholder.kind in FOOTERS:
                slide.footer.append(text_of(items))
            else:
                shapes.append(Shape(items, frame_of(source) or inherited.frame))
        return shapes

    def content(self, shape: Element, inherited: Inheritance) -> list[Item]:
        properties = next(shape.iter(P + "cNvPr"), shape)
        href = next(map(self._href, properties.iterchildren(A + "hlinkClick")), "")
        items: list[Item] = []
        for part in shape.iter(P + "txBody", A + "tbl", P + "blipFill", A + "blipFill", *DATA_GRAPHICS):
            if part.tag == P + "txBody":
                items += text_items(part, self._href, inherited.list_styles)
            elif part.tag == A + "tbl":
                items.append(self._table(part))
            elif part.tag in DATA_GRAPHICS:
                items += self.graphics.data_graphic(part)
            elif shape.tag != P + "graphicFrame" or part.tag == P + "blipFill":
                items.append(Paragraph([self.graphics.picture(part, description(properties))]))
        if next(shape.iter(P + "oleObj"), None) is not None:
            self.graphics.builder.warn_of_object()
        if not (placeholder_of(shape) or next(shape.iter(A + "blip"), None) is not None):
            items = described(description(properties), items)
        played = [self._media_href(media) for media in shape.iter(*_MEDIA)]
        return as_link(href or next(filter(None, played), ""), items)

    def _table(self, table: Element) -> Table:
        rows = (map(self._piece, row.iterchildren(A + "tc")) for row in table.iterchildren(A + "tr"))
        has_header = any(found.get("firstRow") in ON for found in table.iterchildren(A + "tblPr"))
        return Table(merged(rows), int(has_header))

    def _piece(self, cell: Element) -> Piece:
        if joins := "left" if cell.get("hMerge") in ON else "above" if cell.get("vMerge") in ON else "":
            return Piece([], joins=joins)
        return Piece(
            [item for body in cell.iterchildren(A + "txBody") for item in text_items(body, self._href)]
        )

    def _href(self, link: Element) -> str:
        action = link.get("action", "")
        if not action.startswith("ppaction://hlinksldjump"):
            return "" if action.startswith("ppaction://program") else self.graphics.href(link)
        try:
            return f"#{slide_name(self.graphics.part.related(link.get(R + 'id')))}"
        except ConversionError:
            return ""  # a link to a deleted slide

    def _media_href(self, media: Element) -> str:
        target = self.graphics.part.outside_target(media.get(R + "link"))
        if "://" in target:
            return self.graphics.builder.href(target)
        self.graphics.builder.warn_of_media()
        return ""
