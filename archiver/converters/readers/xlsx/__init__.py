"""Excel workbooks: XLSX, XLSM and their templates, Transitional or Strict."""

from collections.abc import Iterator

from archiver.converters.document import Block, Document, Element, Source
from archiver.converters.readers.container import open_zip
from archiver.converters.readers.flow.assembly import Assembly
from archiver.converters.readers.ooxml.names import ON, R
from archiver.converters.readers.ooxml.package import Part, take_properties
from archiver.converters.readers.sheets import excel
from archiver.converters.readers.sheets.cells import Row
from archiver.converters.readers.sheets.workbook import Sheet, link_to_sheet, sheet_blocks
from archiver.converters.readers.xlsx import drawings, surroundings
from archiver.converters.readers.xlsx.package import Member
from archiver.converters.readers.xlsx.rows import Book, RowReader, read_strings
from archiver.converters.readers.xlsx.styles import read_styles, unescaped
from archiver.model.errors import ConversionError


def read(source: Source) -> Document:
    assembly = Assembly(source)
    assembly.document.blocks = _blocks(assembly)
    return assembly.document


def _blocks(assembly: Assembly) -> Iterator[Block]:
    with open_zip(assembly.source) as archive:
        package = Part(Member(archive))
        take_properties(package, assembly)
        workbook = _Workbook(
            next(package.of_kind("officeDocument"), Part(Member(archive, "xl/workbook.xml"))), assembly
        )
        for sheet in workbook.sheets():
            yield from sheet_blocks(sheet, assembly)
    yield from assembly.closing()


class _Workbook:
    def __init__(self, part: Part, assembly: Assembly) -> None:
        self._part, self._root, self._assembly = part, part.root(), assembly
        self._ranges = {
            name.get("name", "").lower(): name.text or "" for name in self._root.iterfind("{*}definedNames/*")
        }
        date1904 = any(settings.get("date1904") in ON for settings in self._root.iterfind("{*}workbookPr"))
        is_uncalculated = any(found.get("fullCalcOnLoad") in ON for found in self._root.iterfind("{*}calcPr"))
        self._book = Book(self._href, date1904, is_uncalculated)
        for strings in part.of_kind("sharedStrings"):
            self._book.strings = read_strings(strings)
        with assembly.optional("the cells' formats"):
            for styles in part.of_kind("styles"):
                self._book.styles = read_styles(styles.root())
        with assembly.optional("the pictures in cells"):
            self._book.pictures = drawings.pictures_in_cells(part, assembly)

    def sheets(self) -> Iterator[Sheet]:
        entries = self._root.findall("{*}sheets/{*}sheet")
        if not entries:
            raise ConversionError("the file is damaged: its workbook lists no sheets")
        for entry in entries:
            sheet = Sheet(unescaped(entry.get("name", "")), entry.get("state", "visible") != "visible")
            with self._assembly.optional(f'sheet "{sheet.name}"'):
                # A module of macros is listed as a sheet, but has no part.
                if entry.get(R + "id"):
                    self._fill(sheet, self._part.related(entry.get(R + "id")))
            yield sheet

    def _fill(self, sheet: Sheet, part: Part) -> None:
        optional = self._assembly.optional
        if part.name in part.opened.archive.NameToInfo:
            sheet.rows = self._rows(sheet.name, part)
        root = surroundings.without_cells(part)
        sheet.merges = sorted(area for area, _ in surroundings.areas(root.iterfind("{*}mergeCells/*")))
        links = surroundings.areas(root.iterfind("{*}hyperlinks/*"))
        sheet.links = [(area, self._link(link, part)) for area, link in links]
        for margin in root.iterfind("{*}headerFooter/*"):
            excel.add_margin(unescaped(margin.text or ""), self._assembly)
        if root.find("{*}oleObjects/*") is not None:
            self._assembly.pass_object()
        with optional(f'the tables of sheet "{sheet.name}"'):
            sheet.headers = surroundings.declared_headers(root, part)
        with optional(f'the comments of sheet "{sheet.name}"'):
            sheet.comments = surroundings.comments(part, self._part)
        with optional(f'the drawings of sheet "{sheet.name}"'):
            for drawing in root.iterfind("{*}drawing"):
                sheet.drawings += drawings.items(part.related(drawing.get(R + "id")), self._assembly)

    def _rows(self, name: str, part: Part) -> Iterator[tuple[int, Row]]:
        with self._assembly.optional(f'some cells of sheet "{name}"'):
            yield from RowReader(self._book).rows(part)

    def _link(self, link: Element, part: Part) -> str:
        target, location = part.outside_target(link.get(R + "id")), link.get("location")
        return self._href(f"{target}#{location}" if location else target)

    def _href(self, target: str) -> str:
        if target.startswith("#"):
            return link_to_sheet(self._ranges.get(target[1:].lower(), target))
        return self._assembly.href(target)
