"""The cells of a worksheet that xlrd has read."""

from collections.abc import Iterator
from itertools import pairwise

import xlrd
from xlrd.sheet import Sheet

from archiver.converters.readers.office.sheets import cells
from archiver.converters.readers.office.sheets.cells import Font, Row
from archiver.converters.readers.office.sheets.excel import REGIONAL_FORMATS, CellStyle
from archiver.converters.readers.office.sheets.number_format import display

_BOLD_WEIGHT = 600
_SYSTEM_DATES = (14, 22)  # xlrd spells these formats the American way
_SCRIPTS = {1: "sup", 2: "sub"}


class RowReader:
    def __init__(self, book: xlrd.Book) -> None:
        self._date1904 = bool(book.datemode)
        self._fonts = {
            index: Font(
                font.weight >= _BOLD_WEIGHT,
                _SCRIPTS.get(font.escapement) or ("del" if font.struck_out else ""),
            )
            for index, font in enumerate(book.font_list)
        }
        codes = REGIONAL_FORMATS | {
            key: found.format_str
            for key, found in book.format_map.items()
            if found.format_str and key not in _SYSTEM_DATES
        }
        self._styles = {
            index: CellStyle(
                codes.get(style.format_key, "General"), self._fonts.get(style.font_index, Font())
            )
            for index, style in enumerate(book.xf_list)
        }

    def rows(self, sheet: Sheet) -> Iterator[tuple[int, Row]]:
        for number in range(sheet.nrows):
            yield number, [self._text(sheet, number, column) for column in range(sheet.row_len(number))]

    def _text(self, sheet: Sheet, row: int, column: int) -> str:
        value, kind = sheet.cell_value(row, column), sheet.cell_type(row, column)
        if value == "":
            return ""
        style = self._styles.get(sheet.cell_xf_index(row, column)) or CellStyle()
        if runs := sheet.rich_text_runlist_map.get((row, column)):
            return style.font._replace(tag="").applied(self._rich(str(value), style.font, runs))
        if kind == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(int(value), "#N/A")
        value = bool(value) if kind == xlrd.XL_CELL_BOOLEAN else value
        return style.font.applied(display(value, style.number_format, self._date1904))

    def _rich(self, text: str, first_font: Font, runs: list[tuple[int, int]]) -> str:
        """`runs` give the place at which each later font begins."""
        fonts = [first_font, *(self._fonts.get(index, first_font) for _, index in runs)]
        bounds = pairwise([0, *sorted(start for start, _ in runs), len(text)])
        return cells.from_runs(
            [(text[start:end], font.tag) for (start, end), font in zip(bounds, fonts, strict=True)]
        )
