"""PowerPoint presentations, shows and templates, with or without macros."""

from functools import cached_property

from pptx.exc import PythonPptxError
from pptx.opc.package import OpcPackage

from archiver.converters.document import Document, Element, Source
from archiver.converters.readers.container import DamagedError
from archiver.converters.readers.office.flow.builder import DocumentBuilder, comment
from archiver.converters.readers.office.flow.model import Item, plain
from archiver.converters.readers.office.flow.slides import Slide, slide_show
from archiver.converters.readers.office.flow.values import points
from archiver.converters.readers.office.ooxml.drawing_text import text_items
from archiver.converters.readers.office.ooxml.graphics import Graphics
from archiver.converters.readers.office.ooxml.names import OFF, P, R
from archiver.converters.readers.office.ooxml.opc import open_main_part
from archiver.converters.readers.office.ooxml.package import Part
from archiver.converters.readers.office.pptx.placeholders import (
    EMU,
    FOOTERS,
    Inheritance,
    Template,
    frame_of,
    placeholder_of,
)
from archiver.converters.readers.office.pptx.shapes import ShapeReader, shown_shapes, slide_name

_TREE = f"{P}cSld/{P}spTree"


def read(source: Source) -> Document:
    builder = DocumentBuilder(source)
    return _PptxReader(open_main_part(OpcPackage.open, PythonPptxError, builder), builder).document()


class _PptxReader:
    def __init__(self, main: Part, builder: DocumentBuilder) -> None:
        self._main = main
        self._root = main.root()
        self._builder = builder
        self._templates: dict[str, Template] = {}

    def document(self) -> Document:
        if self._root.tag != P + "presentation":
            raise DamagedError(f"{self._main.name} is not a presentation")
        slides = []
        for number, entry in enumerate(self._root.iterfind(f"{P}sldIdLst/{P}sldId"), 1):
            slides.append(slide := Slide())
            with self._builder.optional(f"slide {number}"):
                self._fill(slide, self._main.related(entry.get(R + "id")), number)
        return slide_show(slides, self._builder)

    def _fill(self, slide: Slide, part: Part, number: int) -> None:
        root = part.root()
        slide.name, slide.hidden = slide_name(part), root.get("show") in OFF
        reader = ShapeReader(Graphics(part, self._builder), self._template(part, root, "slideLayout"))
        for tree in root.iterfind(_TREE):
            slide.shapes += reader.shapes(tree, slide)
        with self._builder.optional(f"the notes of slide {number}"):
            for notes in part.of_kind("notesSlide"):
                slide.notes += self._notes(notes)
        with self._builder.optional(f"the comments on slide {number}"):
            for comments in part.of_kind("comments"):
                slide.comments += map(self._comment, comments.root().iter("{*}cm", "{*}reply"))

    def _template(self, user: Part, user_root: Element, kind: str) -> Template | None:
        """A slide's layout, or a layout's master."""
        with self._builder.optional("a slide's layout"):
            for part in user.of_kind(kind):
                if part.name not in self._templates:
                    root = part.root()
                    master = self._template(part, root, "slideMaster") if kind == "slideLayout" else None
                    self._templates[part.name] = Template(root, master)
                    if user_root.get("showMasterSp") not in OFF:
                        self._add_fixed_text(part, root)
                return self._templates[part.name]
        return None

    def _add_fixed_text(self, part: Part, template: Element) -> None:
        """Text that a template shows on each of its slides. What lies off the slide is advice to authors."""
        size = next(self._root.iter(P + "sldSz"), self._root)
        width, height = points(size.get("cx"), EMU), points(size.get("cy"), EMU)
        href = Graphics(part, self._builder).href
        for shape in (shape for tree in template.iterfind(_TREE) for shape in shown_shapes(tree)):
            frame = frame_of(shape)
            is_inside = frame and min(frame.right, frame.bottom, width - frame.left, height - frame.top) > 0
            if is_inside and not placeholder_of(shape):
                for body in shape.iter(P + "txBody"):
                    self._builder.add_margin(text_items(body, href))

    def _notes(self, part: Part) -> list[Item]:
        reader = ShapeReader(Graphics(part, self._builder))
        items = []
        for shape in (shape for tree in part.root().iterfind(_TREE) for shape in shown_shapes(tree)):
            placeholder = placeholder_of(shape)
            if not placeholder or placeholder.kind not in (*FOOTERS, "sldImg"):
                items += reader.content(shape, Inheritance())
            elif placeholder.kind in ("hdr", "ftr"):
                self._builder.add_margin(reader.content(shape, Inheritance()))
        return items

    @cached_property
    def _authors(self) -> dict[str | None, str]:
        parts = [*self._main.of_kind("commentAuthors"), *self._main.of_kind("authors")]
        return {author.get("id"): author.get("name", "") for part in parts for author in part.root()}

    def _comment(self, source: Element) -> list[Item]:
        """A comment, from plain text (before 2018) or rich text."""
        items: list[Item] = [plain(text.text or "") for text in source.iterchildren(P + "text")]
        for body in source.iterchildren("{*}txBody"):
            items += text_items(body, lambda link: "")
        return comment(self._authors.get(source.get("authorId"), ""), items)
