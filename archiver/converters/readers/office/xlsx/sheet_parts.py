"""The parts of a worksheet other than its cells: merges, links, declared tables, comments and margins."""

import re
from collections.abc import Iterable, Iterator

from openpyxl.utils import range_boundaries

from archiver.converters.document import Element
from archiver.converters.readers.container import member_chunks, parse_xml
from archiver.converters.readers.office.flow.model import Item
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.ooxml.names import ON
from archiver.converters.readers.office.ooxml.repair import transitional
from archiver.converters.readers.office.sheets import excel
from archiver.converters.readers.office.sheets.cells import CellRange
from archiver.converters.readers.office.xlsx.package import ZipPart
from archiver.converters.readers.office.xlsx.styles import string_of

_CELLS_START = re.compile(rb"<(?:\w+:)?sheetData\s*>")
_CELLS_END = re.compile(rb"</(?:\w+:)?sheetData\s*>")
_LONGEST_TAG = 100
_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384


def without_cells(part: ZipPart) -> Element:
    """The sheet's XML less its cells. Merges and links stand after the cells, but are needed before them."""
    chunks = member_chunks(part.archive, part.name)
    first = next(chunks, b"")
    if not (start := _CELLS_START.search(first)):
        return parse_xml(transitional(first + b"".join(chunks)), part.name)
    rest = first
    while not (end := _CELLS_END.search(rest)) and (chunk := next(chunks, b"")):
        rest = rest[-_LONGEST_TAG:] + chunk
    tail = rest[end.start() :] + b"".join(chunks) if end else b""
    return parse_xml(transitional(first[: start.end()] + tail), part.name)


def areas(found: Iterable[Element]) -> Iterator[tuple[CellRange, Element]]:
    """Each element with the range that its `ref` names, if it names one."""
    for holder in found:
        try:
            left, top, right, bottom = range_boundaries(holder.get("ref", "").upper())
        except ValueError:
            continue
        if left or top:
            yield (
                CellRange((top or 1) - 1, (left or 1) - 1, bottom or _LAST_ROW, right or _LAST_COLUMN),
                holder,
            )


def hidden_columns(root: Element) -> set[int]:
    hidden: set[int] = set()
    for columns in root.iterfind("{*}cols/*"):
        if columns.get("hidden") in ON:
            first, last = integer(columns.get("min"), 1), integer(columns.get("max"))
            hidden.update(range(max(first, 1) - 1, min(last, _LAST_COLUMN)))
    return hidden


def declared_headers(root: Element, part: ZipPart) -> list[CellRange]:
    """The header rows of the sheet's tables, and the row that has its filter buttons."""
    holders = [*(table.root() for table in part.of_kind("table")), *root.iterfind("{*}autoFilter")]
    return [
        area._replace(bottom=area.top + 1)
        for area, holder in areas(holders)
        if holder.get("headerRowCount") != "0"
    ]


def comments(part: ZipPart, workbook: ZipPart) -> dict[int, dict[int, list[Item]]]:
    """By row and column. A thread replaces the note that stands in for it in older programs."""
    found: dict[int, dict[int, list[Item]]] = {}
    for (row, column), items in (_notes(part) | _threads(part, workbook)).items():
        if items:
            found.setdefault(row, {})[column] = items
    return found


def _notes(part: ZipPart) -> dict[tuple[int, int], list[Item]]:
    notes = {}
    for root in map(ZipPart.root, part.of_kind("comments")):
        authors = {str(index): name.text or "" for index, name in enumerate(root.iterfind("{*}authors/*"))}
        for area, note in areas(root.iterfind("{*}commentList/*")):
            text = "".join(map(string_of, note.iterfind("{*}text")))
            notes[area.top, area.left] = excel.note(authors.get(note.get("authorId", ""), ""), text)
    return notes


def _threads(part: ZipPart, workbook: ZipPart) -> dict[tuple[int, int], list[Item]]:
    threads: dict[tuple[int, int], list[Item]] = {}
    for root in map(ZipPart.root, part.of_kind("threadedComment")):
        people = (person for listed in workbook.of_kind("person") for person in listed.root())
        authors = {person.get("id"): person.get("displayName", "") for person in people}
        for area, reply in areas(root):
            items = excel.note(authors.get(reply.get("personId"), ""), reply.findtext("{*}text") or "")
            threads.setdefault((area.top, area.left), []).extend(items)
    return threads
