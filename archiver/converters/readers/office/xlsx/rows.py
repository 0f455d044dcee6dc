"""A worksheet's cells, streamed.

openpyxl's own row reader gives either a formula or its value, knows no Strict file and drops
superscripts, so the XML is walked here and openpyxl interprets what the cells hold.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_ISO8601, to_excel

from archiver.converters.document import Element
from archiver.converters.readers.container import discard, stream_xml
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.ooxml.names import ON
from archiver.converters.readers.office.sheets import cells
from archiver.converters.readers.office.sheets.cells import Font, Row
from archiver.converters.readers.office.sheets.excel import CellStyle
from archiver.converters.readers.office.sheets.number_format import display
from archiver.converters.readers.office.sheets.workbook import HYPERLINK, linked
from archiver.converters.readers.office.xlsx.package import ZipPart
from archiver.converters.readers.office.xlsx.styles import string_of, unescaped
from archiver.model.errors import ConversionError

_PLAIN_STYLE, _PLAIN_FONT = CellStyle(), Font()


@dataclass
class CellContext:
    """What the cells of every sheet refer to."""

    href: Callable[[str], str]
    date1904: bool = False
    is_uncalculated: bool = False  # made by a program that stores 0 for every formula
    strings: list[str] = field(default_factory=list)
    styles: dict[str, CellStyle] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)  # those placed in cells, by the cell's `vm`


def read_strings(part: ZipPart) -> list[str]:
    return [string_of(item) for item in _streamed(part, "si")]


def _streamed(part: ZipPart, name: str) -> Iterator[Element]:
    for found in stream_xml(part.archive, part.name, [f"{{*}}{name}"]):
        yield found
        discard(found)


class RowReader:
    def __init__(self, context: CellContext) -> None:
        self._context = context
        self._number = self._first_damaged = 0
        self._shared_formulas: dict[str | None, tuple[str, str]] = {}

    def rows(self, part: ZipPart, hidden: set[int]) -> Iterator[tuple[int, Row]]:
        """Adds hidden rows to `hidden`. Damaged cells are skipped, and raise ConversionError at the end."""
        for found in _streamed(part, "row"):
            self._number = integer(found.get("r"), self._number + 1)
            if found.get("hidden") in ON:
                hidden.add(self._number - 1)
            yield self._number - 1, self._row(found)
        if self._first_damaged:
            raise ConversionError(f"the first is in row {self._first_damaged}")

    def _row(self, found: Element) -> Row:
        row: Row = []
        column = 0
        for cell in found:
            reference = cell.get("r")
            try:
                column = column_index_from_string(reference.rstrip("0123456789")) if reference else column + 1
                text = self._text(cell) if len(cell) else ""
            except (ValueError, IndexError):
                self._first_damaged = self._first_damaged or self._number
                continue
            if text and column == len(row) + 1:
                row.append(text)
            elif text:
                cells.put(row, column - 1, text)
        return row

    def _text(self, cell: Element) -> str:
        value: float | str | bool | None = None
        formula = None
        child: Element | None = cell[0]
        while child is not None:  # far cheaper than an iterator for each cell
            name = str(child.tag)[-2:]
            if name == "}v":
                value = self._value(child.text, cell.get("t"))
            elif name == "}f":
                formula = child
            elif name == "is":
                value = string_of(child)
            child = child.getnext()
        code, font = self._context.styles.get(cell.get("s", "0"), _PLAIN_STYLE)
        text = "" if value is None else display(value, code, self._context.date1904)
        if formula is not None:
            is_stored = value is not None and not (self._context.is_uncalculated and value == 0)
            text = self._with_formula(formula, cell.get("r", "A1"), text if is_stored else None)
        if self._context.pictures:
            text = self._context.pictures.get(cell.get("vm", ""), text)
        return text if font == _PLAIN_FONT or not text else font.applied(text)

    def _value(self, stored: str | None, kind: str | None) -> float | str | bool | None:
        if not stored:
            return "" if kind == "str" else None
        if kind == "s":
            return self._context.strings[int(stored)]
        if kind == "b":
            return stored.strip().lower() in ("1", "true")
        try:
            if kind is None or kind == "n":
                return float(stored)
            if kind == "d":
                return self._days(from_ISO8601(stored))
        except ValueError:
            pass  # some programs store text without saying so
        return unescaped(stored)

    def _days(self, moment: date | time | timedelta | None) -> float:
        count: Callable[[object, datetime], float] = to_excel
        return count(moment, MAC_EPOCH if self._context.date1904 else WINDOWS_EPOCH)

    def _with_formula(self, formula: Element, reference: str, stored: str | None) -> str:
        """The stored value, else the formula itself. HYPERLINK() with a fixed address makes a link."""
        code = formula.text or ""
        if code and formula.get("t") == "shared":
            self._shared_formulas[formula.get("si")] = code, reference
        if link := HYPERLINK.match(code):
            address, label = (text.replace('""', '"') for text in link.groups(""))
            return linked(stored or label or address, self._context.href(address))
        if stored is not None:
            return stored
        return f"={code}" if code else self._shared(formula.get("si"), reference)

    def _shared(self, key: str | None, reference: str) -> str:
        if key not in self._shared_formulas:
            return ""
        code, origin = self._shared_formulas[key]
        try:
            return str(Translator(f"={code}", origin).translate_formula(reference))
        except (TokenizerError, TranslatorError):
            return f"={code}"
