"""One stretch of a Word document's text: its body, a note, a header or a text box."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from archiver.converters.document import Element
from archiver.converters.readers.office.docx.imports import imported
from archiver.converters.readers.office.docx.numbering import Numbering
from archiver.converters.readers.office.docx.styles import VAL, Styles, is_on, value
from archiver.converters.readers.office.docx.tables import read_table
from archiver.converters.readers.office.flow import symbols
from archiver.converters.readers.office.flow.fields import Fields
from archiver.converters.readers.office.flow.model import (
    CONTENTS,
    Group,
    Item,
    Marker,
    Paragraph,
    Run,
    RunStyle,
    anchor,
    described,
    plain,
)
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.ooxml import omml
from archiver.converters.readers.office.ooxml.drawing_text import text_items
from archiver.converters.readers.office.ooxml.graphics import DATA_GRAPHICS, Graphics, description
from archiver.converters.readers.office.ooxml.names import MC, ON, VML, WP, A, M, R, W
from archiver.converters.readers.office.ooxml.package import chosen

_P, _R, _T, _RPR, _PPR = (W + name for name in ("p", "r", "t", "rPr", "pPr"))
_BOOKMARK = W + "bookmarkStart"
_ALTERNATIVES = MC + "AlternateContent"
_MATH = (M + "oMath", M + "oMathPara")
_NOT_CONTENT = {W + name for name in ("pPr", "tcPr", "sectPr", "sdtPr", "sdtEndPr", "del", "moveFrom")}
_CHARACTERS = {
    W + "tab": "\t",
    W + "ptab": "\t",
    W + "br": "\n",
    W + "cr": "\n",
    W + "noBreakHyphen": "\N{NON-BREAKING HYPHEN}",
}
_REFERENCES = {W + f"{kind}Reference": kind for kind in ("footnote", "endnote", "comment")}
_OBJECTS = ("{urn:schemas-microsoft-com:office:office}OLEObject", W + "objectEmbed")
_DRAWINGS = (W + "drawing", W + "pict", W + "object")
_LAST_EDIT = "_GoBack"  # Word's own bookmark


@dataclass(frozen=True)
class StoryContext:
    styles: Styles
    numbering: Numbering
    graphics: Graphics
    note: Callable[[str, str], Run]  # the reference to a footnote, endnote or comment, by kind and id


class Story:
    def __init__(self, context: StoryContext) -> None:
        self._context = context
        self._styles = context.styles
        self._graphics = context.graphics
        self._fields = Fields(context.graphics.builder)
        self._all_fields_end = cache(_all_fields_end)

    def items(self, parent: Element) -> list[Item]:
        items: list[Item] = []
        if unfinished := self._add_blocks(parent, items, None):
            items.append(unfinished)
        return items

    def _add_blocks(self, parent: Element, items: list[Item], carried: Paragraph | None) -> Paragraph | None:
        """`carried` is a paragraph whose end was deleted, so that it runs on into the next."""
        for child in parent:
            tag = child.tag
            if tag == _P:
                carried = self._add_paragraph(child, items, carried or Paragraph())
            elif tag == W + "tbl":
                starts = [*child.iterchildren(_BOOKMARK), *child.iterfind(f"{W}tr/{_BOOKMARK}")]
                landings = [Paragraph(_bookmark(start)) for start in starts]
                items += filter(None, [carried, *landings, read_table(child, self.items)])
                carried = None
            elif tag == W + "altChunk":
                items += imported(self._graphics.part, child.get(R + "id"), self._graphics.builder)
            elif tag == _BOOKMARK:
                items.append(Paragraph(_bookmark(child)))
            elif tag in _MATH:
                items.append(Paragraph([Run(formula) for formula in omml.formulas(child, alone=True)]))
            elif tag not in _NOT_CONTENT:
                carried = self._add_blocks(chosen(child) if tag == _ALTERNATIVES else child, items, carried)
        return carried

    def _add_paragraph(self, source: Element, items: list[Item], paragraph: Paragraph) -> Paragraph | None:
        properties = next(source.iterchildren(_PPR), None)
        setting = self._styles.paragraph(properties)
        self._add_inlines(source, paragraph, setting.look, "")
        if not self._fields.showing and not self._all_fields_end(source.getroottree().getroot()):
            self._fields = Fields(self._graphics.builder)  # or one would hide the rest of the text
        mark = None if properties is None else next(properties.iterchildren(_RPR), None)
        if mark is not None and _is_gone(mark):
            return paragraph
        if not (setting.look.hidden and paragraph.is_blank):
            paragraph.role = setting.role
            paragraph.marker, paragraph.indent = self._context.numbering.next_marker(setting)
        if setting.contents_level:
            paragraph.role, paragraph.marker = "", Marker(CONTENTS, setting.contents_level)
        items.append(paragraph)
        return None

    def _add_inlines(self, parent: Element, paragraph: Paragraph, look: RunStyle, href: str) -> None:
        for child in parent:
            tag = child.tag
            if tag == _R:
                self._add_run(child, paragraph, look, href)
            elif tag in _NOT_CONTENT:
                continue
            elif tag == W + "hyperlink":
                self._add_inlines(
                    child, paragraph, look, self._graphics.href(child, child.get(W + "anchor")) or href
                )
            elif tag == _BOOKMARK:
                paragraph.runs += _bookmark(child)
            elif tag == W + "fldSimple":
                self._add_simple_field(child, paragraph, look, href)
            elif tag in _MATH:
                paragraph.runs += map(Run, omml.formulas(child) if self._fields.showing else ())
            elif tag == W + "subDoc":
                name = self._graphics.part.outside_target(child.get(R + "id"))
                paragraph.runs.append(Run(name, look, self._graphics.href(child)))
            else:
                self._add_inlines(chosen(child) if tag == _ALTERNATIVES else child, paragraph, look, href)

    def _add_simple_field(self, field: Element, paragraph: Paragraph, look: RunStyle, href: str) -> None:
        self._fields.begin()
        self._fields.instruct(field.get(W + "instr", ""))
        if next(field.iter(_T, *_DRAWINGS, *_MATH, W + "sym"), None) is not None:
            self._fields.separate()
            self._add_inlines(field, paragraph, look, href)
        self._show(self._fields.end(look), paragraph, href)

    def _add_run(self, run: Element, paragraph: Paragraph, look: RunStyle, href: str) -> None:
        fields = self._fields
        for child in run:
            tag = child.tag
            if tag == _RPR:
                look = self._styles.run(look, child)
            elif tag == W + "fldChar":
                self._pass_field_mark(child, paragraph, look, href)
            elif tag == W + "instrText" or (tag == _T and not fields.showing):
                fields.instruct(child.text or "")
            elif not fields.showing or (look.hidden and tag != W + "commentReference"):
                continue
            elif tag == _T:
                paragraph.runs.append(Run((child.text or "").replace("\n", " "), look, href or fields.href))
            else:
                self._add_special(child, paragraph, look, href or fields.href)

    def _add_special(self, child: Element, paragraph: Paragraph, look: RunStyle, href: str) -> None:
        tag, runs = str(child.tag), paragraph.runs
        if tag in _CHARACTERS:
            runs.append(Run(_CHARACTERS[tag], look, href))
        elif tag == W + "sym":
            symbol = symbols.from_hex(child.get(W + "char", ""))
            runs.append(Run(symbol, look._replace(font=child.get(W + "font", "")), href))
        elif tag in _MATH:
            runs += map(Run, omml.formulas(child))
        elif tag in _REFERENCES:
            runs.append(self._context.note(_REFERENCES[tag], child.get(W + "id", "")))
        elif tag == W + "ruby":
            for name, before, after in (("rubyBase", "", ""), ("rt", "(", ")")):
                for part in child.iterchildren(W + name):
                    runs.append(Run(before, look, href))
                    self._add_inlines(part, paragraph, look, href)
                    runs.append(Run(after, look, href))
        elif tag == _ALTERNATIVES:
            self._add_run(chosen(child), paragraph, look, href)
        elif tag in _DRAWINGS:
            self._add_drawing(child, paragraph, href)

    def _pass_field_mark(self, mark: Element, paragraph: Paragraph, look: RunStyle, href: str) -> None:
        kind = mark.get(W + "fldCharType")
        if kind == "begin":
            self._fields.begin(_form_value(mark))
        elif kind == "separate":
            self._fields.separate()
        else:
            self._show(self._fields.end(look), paragraph, href)

    def _show(self, run: Run, paragraph: Paragraph, href: str) -> None:
        if run.content and self._fields.showing and not run.look.hidden:
            paragraph.runs.append(run._replace(href=href or self._fields.href))

    def _add_drawing(self, drawing: Element, paragraph: Paragraph, href: str) -> None:
        """Pictures go into the paragraph; text boxes, charts and diagrams come after it."""
        properties = next(drawing.iter(WP + "docPr"), drawing)
        if properties.get("hidden") in ON:
            return
        alt, found = description(properties), Paragraph()
        href = next(map(self._graphics.href, properties.iterchildren(A + "hlinkClick")), href)
        self._add_graphics(drawing, found, alt, href)
        paragraph.runs += found.runs
        paragraph.attached += found.attached if found.runs else described(alt, found.attached)

    def _add_graphics(self, parent: Element, paragraph: Paragraph, alt: str, href: str) -> None:
        for child in parent:
            tag = child.tag
            if tag in (A + "blip", VML + "imagedata"):
                paragraph.runs.append(self._graphics.picture(child, alt, href))
            elif tag in (W + "txbxContent", WP + "txbxContent"):
                paragraph.attached.append(Group(Story(self._context).items(child)))
            elif tag == A + "txBody":
                paragraph.attached.append(Group(text_items(child, self._graphics.href)))
            elif tag == VML + "textpath":
                paragraph.attached.append(plain(child.get("string", "")))
            elif tag in _OBJECTS:
                self._graphics.builder.warn_of_object()
            elif tag in DATA_GRAPHICS:
                paragraph.attached += self._graphics.data_graphic(child)
            elif len(child):
                inner = chosen(child) if tag == _ALTERNATIVES else child
                own = self._graphics.builder.href(child.get("href", ""))  # on a VML shape
                self._add_graphics(inner, paragraph, child.get("alt", alt), own or href)


def _is_gone(mark: Element) -> bool:
    """Whether a paragraph's end is deleted or hidden. One that only parts two styles still counts."""
    is_hidden = is_on(mark, "vanish") and not is_on(mark, "specVanish")
    return is_hidden or next(mark.iterchildren(W + "del", W + "moveFrom"), None) is not None


def _all_fields_end(root: Element) -> bool:
    kinds = [mark.get(W + "fldCharType") for mark in root.iter(W + "fldChar")]
    return kinds.count("begin") <= kinds.count("end")


def _bookmark(start: Element) -> list[Run]:
    name = start.get(W + "name", _LAST_EDIT)
    return [] if name == _LAST_EDIT else [anchor(name)]


def _form_value(mark: Element) -> str:
    """What a form's check box or drop-down list shows."""
    for box in mark.iter(W + "checkBox"):
        return "☒" if is_on(box, "default" if box.find(W + "checked") is None else "checked") else "☐"
    for menu in mark.iter(W + "ddList"):
        entries = dict(enumerate(entry.get(VAL, "") for entry in menu.iterchildren(W + "listEntry")))
        return entries.get(integer(value(menu, "result") or value(menu, "default")), "")
    return ""
