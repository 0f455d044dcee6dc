"""PowerPoint's binary presentations.

anydoc gives one stream of paragraphs, with their bullets and emphasis. The file's records say to
which slide, shape or table cell each belongs.
"""

import struct
from bisect import bisect_left

from archiver.converters.document import Document
from archiver.converters.grid import Cell
from archiver.converters.readers.office.flow.builder import DocumentBuilder, comment
from archiver.converters.readers.office.flow.model import (
    Item,
    Paragraph,
    Table,
    paragraphs,
    plain,
    text_of,
    ungrouped,
)
from archiver.converters.readers.office.flow.numbering import Level, SlideNumbering
from archiver.converters.readers.office.flow.slides import Frame, Shape, Slide, grouped, slide_show
from archiver.converters.readers.office.legacy.compound import RECORD_ERRORS, Compound
from archiver.converters.readers.office.legacy.matching import ParagraphIndex, correct
from archiver.converters.readers.office.legacy.office_art import stored_picture
from archiver.converters.readers.office.legacy.parsed import Translation, parse
from archiver.converters.readers.office.legacy.records import (
    IS_TABLE,
    PICTURE,
    WORD_ART,
    BinaryRecord,
    RecType,
    current_objects,
    record_at,
)
from archiver.converters.readers.office.legacy.slide_text import list_levels, stored_paragraphs

_SLIDES, _NOTES = 0, 2  # the kinds of slide list
_TITLE_TEXTS = (0, 6)
_FOOTER_PLACEHOLDERS, _TITLE_PLACEHOLDERS = (7, 8, 9, 10), (13, 15, 17)
_HIDDEN = 0x4
_COMPUTED = "*"  # stands for a slide's number, date or footer

_Text = list[BinaryRecord]


def presentation(data: bytes, compound: Compound, builder: DocumentBuilder) -> Document:
    parsed = Translation(parse(data, "ppt"), DocumentBuilder(builder.source)).body
    try:
        return slide_show(_PptReader(compound, ParagraphIndex(paragraphs(parsed)), builder).slides(), builder)
    except RECORD_ERRORS:
        builder.document.warnings.append(
            "its slides could not be told apart, nor their tables and pictures read"
        )
        return builder.finish(Translation(parse(data, "ppt"), builder).body)


class _PptReader:
    def __init__(self, compound: Compound, index: ParagraphIndex, builder: DocumentBuilder) -> None:
        self._parsed = index
        self._builder = builder
        self._data = memoryview(compound.stream("PowerPoint Document"))
        self._pictures = compound.stream("Pictures")
        self._root, self._offsets = current_objects(self._data, compound.stream("Current User"))
        self._picture_entries = dict(enumerate(self._root.all(RecType.PICTURE_ENTRY), 1))
        self._fonts = dict(enumerate(font.text().partition("\0")[0] for font in self._root.all(RecType.FONT)))
        self._links = {
            number.number(): self._href(link.strings())
            for link in self._root.all(RecType.LINK)
            for number in link.all(RecType.LINK_ID)
        }

    def slides(self) -> list[Slide]:
        notes = self._pages(_NOTES)
        slides = []
        for slide_id, (page, outline) in self._pages(_SLIDES).items():
            slides.append(slide := self._slide(page, outline))
            slide.name = f"slide-{slide_id}"
            for facts in page.all(RecType.SLIDE_FACTS):
                if facts.number(16) in notes:
                    sheet = self._slide(*notes[facts.number(16)])
                    slide.notes = [
                        *sheet.title,
                        *(item for shape in sheet.shapes for item in ungrouped(shape.items)),
                    ]
                    for text in sheet.footer:
                        self._builder.add_margin([plain(text)])
        for footers in self._root.all(RecType.FOOTERS):
            self._builder.add_margin([plain(text) for text in footers.strings().values()])
        if any(self._root.all(RecType.EMBEDDED_OBJECT)):
            self._builder.warn_of_object()
        if any(self._root.all(RecType.MEDIA)):
            self._builder.warn_of_media()
        return slides

    def _href(self, strings: dict[int, str]) -> str:
        """A place within the file is given as "id,number,title" of a slide."""
        target, place = strings.get(1, ""), strings.get(3, "")
        if target:
            return self._builder.href(target, "" if "#" in target else place)
        return f"#slide-{place.partition(',')[0]}" if place[:1].isdigit() else ""

    def _pages(self, kind: int) -> dict[int, tuple[BinaryRecord, list[_Text]]]:
        """Each slide or notes page by its id, with the texts of its placeholders."""
        pages = {}
        outline: list[_Text] = []
        for listing in self._root.all(RecType.SLIDE_LIST):
            for record in listing.children() if listing.instance == kind else ():
                if record.kind == RecType.SLIDE_ENTRY:
                    outline = []
                    pages[record.number(12)] = record_at(self._data, self._offsets[record.number()]), outline
                elif record.kind == RecType.TEXT_HEADER:
                    outline.append([record])
                elif outline:
                    outline[-1].append(record)
        # The numbering of those texts stands apart, each after a header that names its slide and text.
        texts: list[_Text] = []
        for record in self._root.all(RecType.OUTLINE_LIST_HEADER, RecType.LIST_STYLES):
            if record.kind == RecType.LIST_STYLES:
                for text in texts:
                    text.append(record)
            elif record.number() in pages:
                texts = pages[record.number()][1][record.instance : record.instance + 1]
            else:
                texts = []
        return pages

    def _slide(self, page: BinaryRecord, outline: list[_Text]) -> Slide:
        slide = Slide(hidden=any(show.number(10, "H") & _HIDDEN for show in page.all(RecType.SHOW_SETTINGS)))
        unplaced = dict(enumerate(outline))
        for drawing in page.all(RecType.DRAWING):
            for group in drawing.children():
                slide.shapes += self._shapes(group, unplaced, slide) if group.kind == RecType.GROUP else []
        slide.shapes += [Shape(self._text(text)) for text in unplaced.values()]
        slide.footer += [text for footers in page.all(RecType.FOOTERS) for text in footers.strings().values()]
        for remark in map(BinaryRecord.strings, page.all(RecType.COMMENT)):
            slide.comments.append(comment(remark.get(0, ""), [*map(plain, remark.get(1, "").splitlines())]))
        return slide

    def _shapes(self, group: BinaryRecord, outline: dict[int, _Text], slide: Slide) -> list[Shape]:
        """The members of a group, less the title and footers, which go to the slide."""
        shapes = []
        for member in group.children():
            if member.kind == RecType.GROUP:
                own, members = next(member.children(), member), self._shapes(member, outline, slide)
                is_table = own.options().get(IS_TABLE)
                shapes.append(
                    Shape([_table(members)], _frame(own)) if is_table else grouped(members, _frame(own))
                )
                continue
            text = [record for box in member.all(RecType.TEXT_BOX) for record in box.children()]
            if text and text[0].kind == RecType.OUTLINE_REFERENCE:
                text = outline.pop(text[0].number(), [])
            items = self._text([*text, *member.all(RecType.LIST_STYLES)]) if text else []
            placeholder = next((found.number(4, "B") for found in member.all(RecType.PLACEHOLDER)), None)
            if placeholder in _FOOTER_PLACEHOLDERS:
                slide.footer.append(text_of(items).strip(_COMPUTED))
            elif not slide.title and (placeholder in _TITLE_PLACEHOLDERS or _is_title(text)):
                slide.title = items
            elif text_of(items) != _COMPUTED:
                shapes.append(Shape(self._artwork(member) + items, _frame(member)))
        return shapes

    def _text(self, records: _Text) -> list[Item]:
        items: list[Item] = []
        levels, numbers = list_levels(records), SlideNumbering()
        for stored, list_style in stored_paragraphs(records, self._fonts, self._links):
            if paragraph := self._parsed.take(stored):
                correct(paragraph, stored)
                paragraph.role, marker = "", paragraph.marker
                level = levels.get(list_style, Level()) if marker else None
                paragraph.marker = numbers.marker(level, marker.level if marker else 0)
            items.append(paragraph or stored)
        return items

    def _artwork(self, shape: BinaryRecord) -> list[Item]:
        options = shape.options()
        number = options.get(PICTURE)
        if not isinstance(number, int) or number not in self._picture_entries:
            return [plain(str(options[WORD_ART]))] if WORD_ART in options else []
        entry = bytes(self._picture_entries[number].body)
        with self._builder.optional("a picture"):
            if picture := stored_picture(entry, self._pictures):
                return [Paragraph([self._builder.image(*picture, shape.description())])]
        return []


def _is_title(text: _Text) -> bool:
    return any(record.kind == RecType.TEXT_HEADER and record.number() in _TITLE_TEXTS for record in text)


def _frame(shape: BinaryRecord) -> Frame | None:
    for anchor in shape.all(RecType.ANCHOR, RecType.CHILD_ANCHOR):
        if anchor.kind == RecType.CHILD_ANCHOR:
            return Frame(*struct.unpack_from("<4i", anchor.body))
        top, left, right, bottom = struct.unpack_from("<4i" if len(anchor.body) == 16 else "<4h", anchor.body)
        return Frame(left, top, right, bottom)
    return None


def _table(shapes: list[Shape]) -> Table:
    """A table is stored as a rectangle for each cell, and a line for each border."""
    cells = [
        (frame, items)
        for items, frame in shapes
        if frame and (items or min(frame.right - frame.left, frame.bottom - frame.top) > 0)
    ]
    lefts, tops = sorted({frame.left for frame, _ in cells}), sorted({frame.top for frame, _ in cells})
    rows: dict[float, list[Cell[list[Item]]]] = {top: [] for top in tops}
    for frame, items in sorted(cells, key=lambda cell: cell[0].left):
        # A cell's far edge may reach a unit or two into the next.
        colspan = bisect_left(lefts, frame.right - 2) - bisect_left(lefts, frame.left)
        rowspan = bisect_left(tops, frame.bottom - 2) - bisect_left(tops, frame.top)
        rows[frame.top].append(Cell(items, max(1, colspan), max(1, rowspan)))
    return Table(list(rows.values()))
