"""Excel workbooks: XLSX, XLSM and their templates, Transitional or Strict."""

from collections.abc import Iterator

from archiver.converters.document import Block, Document, Element, Source
from archiver.converters.readers.container import DamagedError, has_member, open_zip
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.ooxml.names import ON, R
from archiver.converters.readers.office.ooxml.package import take_properties
from archiver.converters.readers.office.sheets import excel
from archiver.converters.readers.office.sheets.cells import Row
from archiver.converters.readers.office.sheets.workbook import Sheet, link_to_sheet, sheet_blocks
from archiver.converters.readers.office.xlsx import drawings, sheet_parts
from archiver.converters.readers.office.xlsx.package import ZipPart
from archiver.converters.readers.office.xlsx.rows import CellContext, RowReader, read_strings
from archiver.converters.readers.office.xlsx.styles import read_styles, unescaped


def read(source: Source) -> Document:
    builder = DocumentBuilder(source)
    builder.document.blocks = _blocks(builder)
    return builder.document


def _blocks(builder: DocumentBuilder) -> Iterator[Block]:
    with open_zip(builder.source) as archive:
        package = ZipPart(archive)
        take_properties(package, builder)
        workbook = _Workbook(
            next(package.of_kind("officeDocument"), ZipPart(archive, "xl/workbook.xml")), builder
        )
        for sheet in workbook.sheets():
            yield from sheet_blocks(sheet, builder)
    yield from builder.closing()


class _Workbook:
    def __init__(self, part: ZipPart, builder: DocumentBuilder) -> None:
        self._part, self._root, self._builder = part, part.root(), builder
        self._ranges = {
            name.get("name", "").lower(): name.text or "" for name in self._root.iterfind("{*}definedNames/*")
        }
        date1904 = any(settings.get("date1904") in ON for settings in self._root.iterfind("{*}workbookPr"))
        is_uncalculated = any(found.get("fullCalcOnLoad") in ON for found in self._root.iterfind("{*}calcPr"))
        self._context = CellContext(self._href, date1904, is_uncalculated)
        for strings in part.of_kind("sharedStrings"):
            self._context.strings = read_strings(strings)
        with builder.optional("the cells' formats"):
            for styles in part.of_kind("styles"):
                self._context.styles = read_styles(styles.root())
        with builder.optional("the pictures in cells"):
            self._context.pictures = drawings.pictures_in_cells(part, builder)

    def sheets(self) -> Iterator[Sheet]:
        entries = self._root.findall("{*}sheets/{*}sheet")
        if not entries:
            raise DamagedError("its workbook lists no sheets")
        for entry in entries:
            sheet = Sheet(unescaped(entry.get("name", "")), entry.get("state", "visible") != "visible")
            with self._builder.optional(f'sheet "{sheet.name}"'):
                # A module of macros is listed as a sheet, but has no part.
                if entry.get(R + "id"):
                    self._fill(sheet, self._part.related(entry.get(R + "id")))
            yield sheet

    def _fill(self, sheet: Sheet, part: ZipPart) -> None:
        optional = self._builder.optional
        if has_member(part.archive, part.name):
            sheet.rows = self._rows(sheet, part)
        root = sheet_parts.without_cells(part)
        sheet.merges = sorted(area for area, _ in sheet_parts.areas(root.iterfind("{*}mergeCells/*")))
        sheet.hidden_columns = sheet_parts.hidden_columns(root)
        links = sheet_parts.areas(root.iterfind("{*}hyperlinks/*"))
        sheet.links = [(area, self._link(link, part)) for area, link in links]
        for margin in root.iterfind("{*}headerFooter/*"):
            excel.add_margin(unescaped(margin.text or ""), self._builder)
        if root.find("{*}oleObjects/*") is not None:
            self._builder.warn_of_object()
        with optional(f'the tables of sheet "{sheet.name}"'):
            sheet.headers = sheet_parts.declared_headers(root, part)
        with optional(f'the comments of sheet "{sheet.name}"'):
            sheet.comments = sheet_parts.comments(part, self._part)
        with optional(f'the drawings of sheet "{sheet.name}"'):
            for drawing in root.iterfind("{*}drawing"):
                sheet.drawings += drawings.items(part.related(drawing.get(R + "id")), self._builder)

    def _rows(self, sheet: Sheet, part: ZipPart) -> Iterator[tuple[int, Row]]:
        with self._builder.optional(f'some cells of sheet "{sheet.name}"'):
            yield from RowReader(self._context).rows(part, sheet.hidden_rows)

    def _link(self, link: Element, part: ZipPart) -> str:
        target, location = part.outside_target(link.get(R + "id")), link.get("location")
        return self._href(f"{target}#{location}" if location else target)

    def _href(self, target: str) -> str:
        if target.startswith("#"):
            return link_to_sheet(self._ranges.get(target[1:].lower(), target))
        return self._builder.href(target)
