"""Sheets as a Document: a section for each, with its links, comments and drawings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from archiver.converters.document import Block, Element, element
from archiver.converters.readers.office.flow import layout as flow
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.model import Item
from archiver.converters.readers.office.sheets import cells
from archiver.converters.readers.office.sheets.cells import CellRange, Row
from archiver.converters.readers.office.sheets.layout import lay_out

Value = TypeVar("Value")

# A formula that links to a fixed address, and its label if that is fixed too.
HYPERLINK = re.compile(r'HYPERLINK\(\s*"((?:[^"]|"")*)"\s*(?:[,;]\s*(?:"((?:[^"]|"")*)"\s*\)$)?|\))', re.I)
_SHEET_OF_REFERENCE = re.compile(r"\$?(?:'((?:[^']|'')+)'|([^!]+(?=!)|[^.]+))")


@dataclass
class Sheet:
    """A reader may add to the other fields as `rows` is consumed, before it yields the row concerned."""

    name: str
    is_hidden: bool = False
    rows: Iterable[tuple[int, Row]] = ()  # each with its number, from 0
    merges: list[CellRange] = field(default_factory=list)  # from the top down
    links: list[tuple[CellRange, str]] = field(default_factory=list)
    headers: list[CellRange] = field(default_factory=list)  # of the tables that the file declares
    comments: dict[int, dict[int, list[Item]]] = field(default_factory=dict)  # by row and column
    drawings: list[Item] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)


def sheet_blocks(sheet: Sheet, builder: DocumentBuilder) -> Iterator[Block]:
    yield element("h2", f"{sheet.name} (hidden)" if sheet.is_hidden else sheet.name, id=_anchor(sheet.name))
    yield from lay_out(cells.close_up(_annotated(sheet, builder), sheet.merges))
    on_empty_cells = [item for row in sheet.comments.values() for items in row.values() for item in items]
    yield from flow.lay_out([*on_empty_cells, *sheet.drawings])


def link_to_sheet(reference: str) -> str:
    """A link to the section of the sheet that a reference such as 'My sheet'!A1 names."""
    found = _SHEET_OF_REFERENCE.match(reference.lstrip("#="))
    return "#" + _anchor((found[1] or "").replace("''", "'") or found[2]) if found else ""


def linked(text: str, href: str) -> str:
    if not href or not text.strip():
        return text
    return cells.with_content(text, [cells.inline("a", cells.content_of(text), href=href)])


def _anchor(sheet_name: str) -> str:
    return "sheet-" + re.sub(r"[\W_]", lambda mark: f"-{ord(mark[0]):x}", sheet_name.lower())


def _annotated(sheet: Sheet, builder: DocumentBuilder) -> Iterator[tuple[int, Row]]:
    links, headers = _RangeLookup(sheet.links), _RangeLookup((area, True) for area in sheet.headers)
    for number, row in sheet.rows:
        for column, href in links.in_row(number, row).items():
            row[column] = linked(row[column], href)
        for column in headers.in_row(number, row):
            row[column] = cells.as_header(row[column])
        comments = sheet.comments.get(number, {})
        for column in [column for column in comments if cells.text_at(row, column).strip()]:
            reference: str | Element = builder.note(comments.pop(column)).content
            row[column] = cells.with_content(row[column], [*cells.content_of(row[column]), reference])
        if sheet.hidden_columns or number in sheet.hidden_rows:
            _mark_hidden(row, number in sheet.hidden_rows, sheet.hidden_columns)
        yield number, row


def _mark_hidden(row: Row, is_hidden: bool, hidden_columns: set[int]) -> None:
    columns = cells.filled(row)
    for column in hidden_columns.intersection(columns):
        row[column] = cell = cells.as_cell(row[column])
        cell.in_hidden_column = True
    if is_hidden and columns:
        row[columns[0]] = cells.with_remark(row[columns[0]], "hidden row")


class _RangeLookup(Generic[Value]):
    """Values that belong to ranges, looked up from the top row down."""

    def __init__(self, ranges: Iterable[tuple[CellRange, Value]]) -> None:
        self._waiting = sorted(ranges, key=lambda pair: pair[0], reverse=True)
        self._open: list[tuple[CellRange, Value]] = []

    def in_row(self, number: int, row: Row) -> dict[int, Value]:
        while self._waiting and self._waiting[-1][0].top <= number:
            self._open.append(self._waiting.pop())
        if not self._open:
            return {}
        self._open = [(area, value) for area, value in self._open if area.bottom > number]
        return {
            column: value
            for area, value in self._open
            for column in range(area.left, min(area.right, len(row)))
            if row[column]
        }
