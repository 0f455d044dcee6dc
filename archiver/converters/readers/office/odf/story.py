"""The text of an OpenDocument file, with the drawings in it."""

import re
from urllib.parse import quote, unquote
from zipfile import ZipFile

from archiver.converters.document import Element
from archiver.converters.readers.office.flow.builder import DocumentBuilder, comment
from archiver.converters.readers.office.flow.model import (
    CONTENTS,
    Group,
    Item,
    Marker,
    Paragraph,
    Run,
    RunStyle,
    anchor,
    as_link,
    described,
    heading,
)
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.odf import objects
from archiver.converters.readers.office.odf.lists import ListLevel, Lists
from archiver.converters.readers.office.odf.names import (
    DC,
    DRAW,
    OFFICE,
    PRESENTATION,
    SVG,
    TABLE,
    TEXT,
    XLINK,
)
from archiver.converters.readers.office.odf.package import link_target
from archiver.converters.readers.office.odf.styles import Styles
from archiver.converters.readers.office.odf.tables import read_table

_P, _H, _STYLE_NAME = TEXT + "p", TEXT + "h", TEXT + "style-name"
_LISTS = (TEXT + "list", TEXT + "numbered-paragraph")
_CHARACTERS = {TEXT + "tab": "\t", TEXT + "line-break": "\n"}
_MARKS = {TEXT + name for name in ("bookmark", "bookmark-start", "reference-mark", "reference-mark-start")}
_REFERENCES = {TEXT + name for name in ("bookmark-ref", "reference-ref", "sequence-ref")}
_UNSHOWN = {
    *(TEXT + name for name in ("tracked-changes", "number", "page-number", "page-count", "script")),
    *(TEXT + name for name in ("hidden-paragraph", "soft-page-break")),
    *(OFFICE + name for name in ("event-listeners", "binary-data")),
    *(SVG + name for name in ("title", "desc")),
}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_OUTLINE_LINK = re.compile(r"#(?:\d+\.)*(.*)\|outline", re.DOTALL)
_LONGEST_GAP = 1000  # spaces


class Story:
    def __init__(self, archive: ZipFile, styles: Styles, builder: DocumentBuilder) -> None:
        self._archive = archive
        self._styles = styles
        self._builder = builder
        self._lists = Lists(styles)
        self._controls: dict[str | None, str] = {}

    def items(self, parent: Element) -> list[Item]:
        items: list[Item] = []
        for child in parent.iterchildren("*"):
            self._add_block(child, items)
        return items

    def drawing(self, shape: Element, href: str = "") -> list[Item]:
        """A shape that stands in no paragraph."""
        holder = Paragraph()
        self._add_drawing(shape, holder, href)
        attached, holder.attached = holder.attached, []
        return [_with_formula_displayed(holder), *attached] if holder.runs else attached

    def annotation(self, source: Element) -> list[Item]:
        return comment(source.findtext(DC + "creator") or "", self.items(source))

    def href(self, link: Element) -> str:
        target = link.get(XLINK + "href", "")
        if target.startswith("#") and (match := _OUTLINE_LINK.fullmatch(unquote(target))):
            return f"#{quote(_outline_name(match[1]))}"
        return self._builder.href(link_target(target))

    def _add_block(self, source: Element, items: list[Item]) -> None:
        tag = str(source.tag)
        if tag in (_P, _H):
            items.append(self._paragraph(source))
        elif tag in _LISTS:
            self._add_list(source, items, None)
        elif tag == TABLE + "table":
            items += (
                Paragraph([anchor(f"{source.get(TABLE + 'name')}|table")]),
                read_table(source, self.items),
            )
        elif tag == OFFICE + "forms":
            self._controls |= objects.control_texts(source)
        elif tag.startswith(DRAW):
            items += self.drawing(source)
        elif tag not in _UNSHOWN and not _is_hidden(source):
            if tag == TEXT + "section":
                items.append(Paragraph([anchor(f"{source.get(TEXT + 'name')}|region")]))
            items += self.items(source)

    def _add_list(self, source: Element, items: list[Item], outer: ListLevel | None) -> None:
        place = self._lists.enter(source, outer)
        for item in source.iterchildren("*") if source.tag == TEXT + "list" else [source]:
            is_counted = item.tag == TEXT + "list-header"
            for child in item.iterchildren("*"):
                if child.tag in (_P, _H):
                    marker = (
                        self._lists.continuation(place)
                        if is_counted
                        else self._lists.next_marker(place, item)
                    )
                    items.append(self._paragraph(child, marker, self._lists.indent(place)))
                    is_counted = True
                elif child.tag == TEXT + "list":
                    self._add_list(child, items, place)
                else:
                    self._add_block(child, items)

    def _paragraph(self, source: Element, marker: Marker | None = None, list_indent: float = 0) -> Paragraph:
        setting = self._styles.paragraph(source.get(_STYLE_NAME, ""))
        if any(map(_is_hidden, source.iterchildren(TEXT + "hidden-paragraph"))):
            return Paragraph()
        paragraph = Paragraph([], setting.role, marker, setting.indent or list_indent)
        self._add_inlines(source, paragraph, setting.look, "")
        if source.tag == _H:
            level = integer(source.get(TEXT + "outline-level"), 1)
            paragraph.role = "title" if setting.role == "title" else heading(level)
            if not marker and setting.list_style != "":
                paragraph.marker = self._lists.heading_marker(source, level)
            paragraph.runs.insert(0, anchor(_outline_name(paragraph.text)))
        elif setting.contents_level:
            paragraph.role, paragraph.marker = "", Marker(CONTENTS, setting.contents_level)
        return _with_formula_displayed(paragraph)

    def _add_inlines(self, parent: Element, paragraph: Paragraph, look: RunStyle, href: str) -> None:
        if parent.text and not look.hidden:
            paragraph.runs.append(Run(_WHITE_SPACE.sub(" ", parent.text), look, href))
        for child in parent:
            if child.tag == TEXT + "span":
                own = self._styles.look("text", child.get(_STYLE_NAME), look)
                self._add_inlines(child, paragraph, own, href)
            elif isinstance(child.tag, str) and not look.hidden:
                self._add_special(child, paragraph, look, href)
            if child.tail and not look.hidden:
                paragraph.runs.append(Run(_WHITE_SPACE.sub(" ", child.tail), look, href))

    def _add_special(self, child: Element, paragraph: Paragraph, look: RunStyle, href: str) -> None:
        tag, runs = str(child.tag), paragraph.runs
        if tag == TEXT + "s":
            runs.append(Run(" " * min(integer(child.get(TEXT + "c"), 1), _LONGEST_GAP), look, href))
        elif tag in _CHARACTERS:
            runs.append(Run(_CHARACTERS[tag], look, href))
        elif tag == TEXT + "a":
            self._add_inlines(child, paragraph, look, self.href(child))
        elif tag in _MARKS:
            runs.append(anchor(child.get(TEXT + "name", "")))
        elif tag in _REFERENCES:
            self._add_inlines(child, paragraph, look, href or f"#{quote(child.get(TEXT + 'ref-name', ''))}")
        elif tag == TEXT + "note":
            runs += (self._builder.note(self.items(body)) for body in child.iterchildren(TEXT + "note-body"))
        elif tag == OFFICE + "annotation":
            runs.append(self._builder.note(self.annotation(child)))
        elif tag == TEXT + "ruby-text":
            runs.append(Run(f"({''.join(child.itertext())})", look, href))
        elif tag.startswith(DRAW):
            self._add_drawing(child, paragraph, href)
        elif tag not in _UNSHOWN and not _is_hidden(child):
            if tag == TEXT + "sequence" and (name := child.get(TEXT + "ref-name")):
                runs.append(anchor(name))
            self._add_inlines(child, paragraph, look, href)

    def _add_drawing(self, shape: Element, paragraph: Paragraph, href: str) -> None:
        """Pictures and formulas go into the paragraph; text boxes, tables and charts come after it."""
        if shape.get(DRAW + "display") == "none" or shape.get(PRESENTATION + "placeholder") == "true":
            return
        if shape.tag in (DRAW + "g", DRAW + "a"):
            for member in shape.iterchildren(DRAW + "*"):
                self._add_drawing(member, paragraph, self.href(shape) or href)
        elif shape.tag == DRAW + "control":
            paragraph.runs.append(Run(self._controls.get(shape.get(DRAW + "control"), "")))
        elif shape.tag != DRAW + "frame":
            items = described(objects.description(shape), self.items(shape))
            paragraph.attached += [Group(as_link(href, items))] if items else []
        elif not self._add_frame_content(shape, paragraph, href):
            paragraph.runs += objects.picture(shape, self._archive, self._builder, href)
            paragraph.runs += objects.unread(shape, self._builder)
            paragraph.attached += [
                Group(self.items(image)) for image in shape.iterchildren(DRAW + "image") if len(image)
            ]

    def _add_frame_content(self, frame: Element, paragraph: Paragraph, href: str) -> bool:
        """Whether the frame holds something readable, so that its image is only a preview."""
        for content in frame.iterchildren(DRAW + "text-box", TABLE + "table", DRAW + "object"):
            if content.tag == DRAW + "object":
                with self._builder.optional("an embedded object"):
                    root = objects.object_root(content, self._archive)
                    if root is not None and self._add_object(root, paragraph):
                        return True
                    self._builder.warn_of_object()
            elif content.tag == TABLE + "table":
                paragraph.attached.append(read_table(content, self.items))
                return True
            else:
                paragraph.attached.append(Group(as_link(href, self.items(content))))
                return True
        return False

    def _add_object(self, root: Element, paragraph: Paragraph) -> bool:
        if str(root.tag).rpartition("}")[2] == "math":
            paragraph.runs += objects.formula(root)
            return True
        if charts := root.findall(f"{OFFICE}body/{OFFICE}chart/*"):
            paragraph.attached += [Group(objects.chart_items(chart)) for chart in charts]
            return True
        tables = root.findall(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table")
        story = Story(self._archive, Styles(None, root), self._builder)
        paragraph.attached += [read_table(table, story.items) for table in tables]
        return bool(tables)


def _is_hidden(source: Element) -> bool:
    return source.get(TEXT + "display") == "none" or source.get(TEXT + "is-hidden") == "true"


def _outline_name(heading_text: str) -> str:
    return f"{' '.join(heading_text.split())}|outline"


def _with_formula_displayed(paragraph: Paragraph) -> Paragraph:
    """A formula that has a paragraph to itself stands on its own line."""
    shown = [
        run.content
        for run in paragraph.runs
        if not isinstance(run.content, str) and run.content.tag != "span"
    ]
    if len(shown) == 1 and shown[0].tag == "math" and not paragraph.text.strip():
        shown[0].set("display", "block")
    return paragraph
