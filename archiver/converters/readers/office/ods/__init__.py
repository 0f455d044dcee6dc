"""OpenDocument spreadsheets, streamed a row at a time."""

from collections.abc import Iterator
from itertools import chain, groupby
from operator import itemgetter
from zipfile import ZipFile

from lxml import etree

from archiver.converters.document import Block, Document, Element, Source
from archiver.converters.readers.container import DamagedError, open_zip, stream_xml
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.odf.names import OFFICE, STYLE, TABLE, TEXT
from archiver.converters.readers.office.odf.opening import read_common
from archiver.converters.readers.office.odf.story import Story
from archiver.converters.readers.office.odf.styles import Styles
from archiver.converters.readers.office.ods.rows import RowReader
from archiver.converters.readers.office.sheets.workbook import Sheet, sheet_blocks

_TABLE = TABLE + "table"
_STREAMED = (_TABLE, TABLE + "table-row", TABLE + "table-column", TABLE + "shapes")
# What a new sheet's header shows: nothing that its author wrote.
_MARGIN_FIELDS = (TEXT + "sheet-name", TEXT + "title", TEXT + "file-name", TEXT + "date", TEXT + "time")


def read(source: Source) -> Document:
    builder = DocumentBuilder(source)
    builder.document.blocks = _blocks(builder)
    return builder.document


def _blocks(builder: DocumentBuilder) -> Iterator[Block]:
    with open_zip(builder.source) as archive:
        common, parts = read_common(archive, builder), _parts(archive, builder)
        first = next(parts)
        content = first[0].getroottree().getroot()  # as far as it is parsed, so with its styles
        styles = Styles(common, content)
        reader = RowReader(archive, styles, builder)
        for table, own in groupby(chain([first], parts), itemgetter(0)):
            display = styles.property("table", table.get(TABLE + "style-name"), TABLE + "display")
            sheet = Sheet(table.get(TABLE + "name", ""), is_hidden=display == "false")
            sheet.rows = reader.rows(map(itemgetter(1), own), sheet)
            yield from sheet_blocks(sheet, builder)
        _add_margins(content, common, archive, builder)
    yield from builder.closing()


def _parts(archive: ZipFile, builder: DocumentBuilder) -> Iterator[tuple[Element, Element]]:
    """Each sheet with each of its columns, shapes and rows, and lastly with itself."""
    found = stream_xml(archive, "content.xml", _STREAMED)
    parts = ((table, part) for part in found if (table := _sheet_of(part)) is not None)
    first = next(parts, None)
    if first is None:
        raise DamagedError("it has no sheets")
    yield first
    with builder.optional("the last cells"):
        yield from parts


def _sheet_of(part: Element) -> Element | None:
    """None for a part of a table that is not a sheet, such as one in a text box."""
    table = part if part.tag == _TABLE else next(part.iterancestors(_TABLE), None)
    parent = None if table is None else table.getparent()
    return table if parent is not None and parent.tag == OFFICE + "spreadsheet" else None


def _add_margins(content: Element, common: Element, archive: ZipFile, builder: DocumentBuilder) -> None:
    used = {
        style.get(STYLE + "master-page-name") for style in content.iterfind(f"{OFFICE}automatic-styles/*")
    }
    story = Story(archive, Styles(common, common), builder)
    for page in common.iterfind(f"{OFFICE}master-styles/{STYLE}master-page"):
        if page.get(STYLE + "name", "") in used:
            for line in list(page.iter(TEXT + "p")):
                if _is_page_label(line):
                    line.clear()
            etree.strip_elements(page, *_MARGIN_FIELDS, with_tail=False)
            for margin in page:
                if margin.get(STYLE + "display") != "false":
                    for paragraph in story.items(margin):
                        builder.add_margin([paragraph])


def _is_page_label(line: Element) -> bool:
    """Whether it is the "Page 1" that every new sheet has, in any language."""
    words = [word for word in "".join(line.itertext()).split() if word.isalpha()]
    return len(words) < 2 and line.find(f".//{TEXT}page-number") is not None
