"""Excel's binary workbooks, up to Excel 2003.

xlrd reads the cells: unlike anydoc it gives their number formats, links and comments.
"""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import xlrd
from xlrd.biffh import XLRDError
from xlrd.formula import FormulaError
from xlrd.sheet import Hyperlink

from archiver.converters import ole
from archiver.converters.document import Block, Document, Source
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.model import Paragraph, plain
from archiver.converters.readers.office.legacy import parsed
from archiver.converters.readers.office.legacy.compound import RECORD_ERRORS, Compound
from archiver.converters.readers.office.sheets import excel
from archiver.converters.readers.office.sheets.cells import CellRange
from archiver.converters.readers.office.sheets.workbook import Sheet, link_to_sheet, sheet_blocks
from archiver.converters.readers.office.xls import drawings
from archiver.converters.readers.office.xls.rows import RowReader
from archiver.model.errors import ConversionError

# xlrd meets damage with asserts and with whatever the bad bytes lead to.
_DAMAGE = (
    *RECORD_ERRORS,
    XLRDError,
    FormulaError,
    zlib.error,
    AssertionError,
    TypeError,
    AttributeError,
    OverflowError,
    UnboundLocalError,
)
_EXCEL_97 = 80


def read(source: Source) -> Document:
    builder, data = DocumentBuilder(source), source.body.read()
    stream = data  # up to Excel 4, a file is bare records
    if data.startswith(ole.SIGNATURE):
        compound = Compound(data)
        builder.document.metadata = compound.metadata()
        if compound.holds_objects:
            builder.warn_of_object()
        stream = compound.stream("Workbook") or compound.stream("Book")
    if not stream:
        raise ConversionError("the file is damaged or truncated: it holds no workbook")
    with builder.optional("the cells' formats, links and comments"), _reading():
        book = xlrd.open_workbook(
            file_contents=stream,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
        builder.document.blocks = _blocks(book, RowReader(book), stream, builder)
        return builder.document
    # anydoc forgives more, and tells an encrypted file from a damaged one.
    return builder.finish(parsed.Translation(parsed.parse(data, "xlsx"), builder).body)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise ConversionError("some records are damaged or cut off") from error


def _blocks(book: xlrd.Book, reader: RowReader, stream: bytes, builder: DocumentBuilder) -> Iterator[Block]:
    drawn = _drawn_sheets(stream, builder) if book.biff_version >= _EXCEL_97 else {}
    for name in dict.fromkeys([*drawn, *book.sheet_names()]):
        sheet = drawn.get(name) or Sheet(name)
        if name in book.sheet_names():
            with builder.optional(f'sheet "{name}"'), _reading():
                _fill(sheet, book.sheet_by_name(name), reader, builder)
                book.unload_sheet(name)
        yield from sheet_blocks(sheet, builder)
    yield from builder.closing()


def _drawn_sheets(stream: bytes, builder: DocumentBuilder) -> dict[str, Sheet]:
    """Each sheet with its drawings, and as yet no cells."""
    extras, pictures, sheets = [], {}, {}
    with builder.optional("the drawings"), _reading():
        extras = drawings.read_extras(stream)
        pictures = drawings.read_pictures(stream)
    unplaced = pictures.keys() - {number for extra in extras for number in extra.pictures}
    for last in extras[-1:]:
        last.pictures.update(dict.fromkeys(sorted(unplaced), ""))
    for extra in extras:
        sheet = sheets[extra.name] = Sheet(
            extra.name, extra.is_hidden, drawings=list(map(plain, extra.texts))
        )
        for number, alt in extra.pictures.items():
            if number in pictures:
                sheet.drawings.append(Paragraph([builder.image(*pictures[number], alt)]))
        for margin in extra.margins:
            excel.add_margin(margin, builder)
    return sheets


def _fill(sheet: Sheet, source: xlrd.sheet.Sheet, reader: RowReader, builder: DocumentBuilder) -> None:
    sheet.is_hidden = bool(source.visibility)
    sheet.rows = reader.rows(source)
    sheet.hidden_rows = {number for number, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {number for number, column in source.colinfo_map.items() if column.hidden}
    sheet.merges = sorted(
        CellRange(top, left, bottom, right) for top, bottom, left, right in source.merged_cells
    )
    for link in source.hyperlink_list:
        top, left, bottom, right = (place or 0 for place in (link.frowx, link.fcolx, link.lrowx, link.lcolx))
        sheet.links.append((CellRange(top, left, bottom + 1, right + 1), _href(link, builder)))
    for (row, column), note in source.cell_note_map.items():
        if items := excel.note(note.author, note.text):
            sheet.comments.setdefault(row, {})[column] = items


def _href(link: Hyperlink, builder: DocumentBuilder) -> str:
    target = (
        link.url_or_path.decode("cp1252", "replace")
        if isinstance(link.url_or_path, bytes)
        else link.url_or_path
    )
    if not target:
        return link_to_sheet(link.textmark or "")
    return builder.href(target, link.textmark)
