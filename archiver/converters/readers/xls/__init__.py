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
from archiver.converters.readers.flow.assembly import Assembly
from archiver.converters.readers.flow.model import Paragraph, plain
from archiver.converters.readers.legacy import parsed
from archiver.converters.readers.legacy.compound import RECORD_ERRORS, Compound
from archiver.converters.readers.sheets import excel
from archiver.converters.readers.sheets.cells import Area
from archiver.converters.readers.sheets.workbook import Sheet, link_to_sheet, sheet_blocks
from archiver.converters.readers.xls import drawings
from archiver.converters.readers.xls.rows import RowReader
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
    assembly, data = Assembly(source), source.body.read()
    stream = data  # up to Excel 4, a file is bare records
    if data.startswith(ole.SIGNATURE):
        compound = Compound(data)
        assembly.document.metadata = compound.metadata()
        if compound.holds_objects:
            assembly.pass_object()
        stream = compound.stream("Workbook") or compound.stream("Book")
    if not stream:
        raise ConversionError("the file is damaged or truncated: it holds no workbook")
    with assembly.optional("the cells' formats, links and comments"), _reading():
        book = xlrd.open_workbook(
            file_contents=stream,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
        assembly.document.blocks = _blocks(book, RowReader(book), stream, assembly)
        return assembly.document
    # anydoc forgives more, and tells an encrypted file from a damaged one.
    return assembly.finish(parsed.Translation(parsed.parse(data, "xlsx"), assembly).body)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise ConversionError("some records are damaged or cut off") from error


def _blocks(book: xlrd.Book, reader: RowReader, stream: bytes, assembly: Assembly) -> Iterator[Block]:
    drawn = _drawn_sheets(stream, assembly) if book.biff_version >= _EXCEL_97 else {}
    for name in dict.fromkeys([*drawn, *book.sheet_names()]):
        sheet = drawn.get(name) or Sheet(name)
        if name in book.sheet_names():
            with assembly.optional(f'sheet "{name}"'), _reading():
                _fill(sheet, book.sheet_by_name(name), reader, assembly)
                book.unload_sheet(name)
        yield from sheet_blocks(sheet, assembly)
    yield from assembly.closing()


def _drawn_sheets(stream: bytes, assembly: Assembly) -> dict[str, Sheet]:
    """Each sheet with its drawings, and as yet no cells."""
    extras, pictures, sheets = [], {}, {}
    with assembly.optional("the drawings"), _reading():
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
                sheet.drawings.append(Paragraph([assembly.image(*pictures[number], alt)]))
        for margin in extra.margins:
            excel.add_margin(margin, assembly)
    return sheets


def _fill(sheet: Sheet, source: xlrd.sheet.Sheet, reader: RowReader, assembly: Assembly) -> None:
    sheet.is_hidden = bool(source.visibility)
    sheet.rows = reader.rows(source)
    sheet.merges = sorted(Area(top, left, bottom, right) for top, bottom, left, right in source.merged_cells)
    for link in source.hyperlink_list:
        top, left, bottom, right = (place or 0 for place in (link.frowx, link.fcolx, link.lrowx, link.lcolx))
        sheet.links.append((Area(top, left, bottom + 1, right + 1), _href(link, assembly)))
    for (row, column), note in source.cell_note_map.items():
        if items := excel.note(note.author, note.text):
            sheet.comments.setdefault(row, {})[column] = items


def _href(link: Hyperlink, assembly: Assembly) -> str:
    target = (
        link.url_or_path.decode("cp1252", "replace")
        if isinstance(link.url_or_path, bytes)
        else link.url_or_path
    )
    if not target:
        return link_to_sheet(link.textmark or "")
    return assembly.href(target, link.textmark)
