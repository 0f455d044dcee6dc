"""A table that goes on over a page."""

from bisect import bisect

from archiver.converters.readers.pdf.blocks import Cell, TableData, text_of
from archiver.converters.readers.pdf.tables.texts import YEAR, is_value

_SLACK = 8  # points


def add_rows(table: TableData, more: TableData) -> bool:
    """Adds the next page's rows if they have the same headings, or have none and fit the columns."""
    if _headings(table) == _headings(more):
        table.rows += more.rows[more.header_rows :]
        return True
    places = _places(table, more)
    if not places or _has_own_header(table, more, places):
        return False
    for row in more.rows:
        if len(places) < len(table.columns):  # a column that is empty on this page
            cells = dict(zip(places, row, strict=True))
            row = [cells.get(place, ([], 1, 1)) for place in range(len(table.columns))]
        table.rows.append(row)
    return True


def _headings(table: TableData) -> list[list[tuple[str, int]]]:
    return [[(text_of(runs), width) for runs, width, _ in row] for row in table.rows[: table.header_rows]]


def _places(table: TableData, more: TableData) -> list[int]:
    """The table's column for each column of the rest. Empty unless they all fit."""
    count, is_plain = len(table.columns), all(len(row) == len(more.columns) for row in more.rows)
    if len(more.columns) == count and all(
        abs(a - b) < 12 for a, b in zip(table.cuts, more.cuts, strict=True)
    ):
        return list(range(count))
    places = [bisect(table.cuts, (left + right) / 2) for left, right in more.columns]
    lefts, rights = zip(*table.columns, strict=True)
    for place, (left, right) in zip(places, more.columns, strict=True):
        offsets = (
            left - lefts[place],
            right - rights[place],
            (left + right - lefts[place] - rights[place]) / 2,
        )
        if min(map(abs, offsets)) > _SLACK:
            return []
    return places if len(set(places)) == len(places) and (is_plain or len(places) == count) else []


def _has_own_header(table: TableData, more: TableData, places: list[int]) -> bool:
    """Whether its first row is bold, or has words or years over columns of numbers."""
    first, last = more.rows[0], table.rows[-1]
    if more.has_bold_header and sum(bool(runs) for runs, _, _ in first) > 1:
        return True
    if len(first) != len(places) or len(last) != len(table.columns):
        return False
    pairs = [(last[place], cell) for place, cell in zip(places, first, strict=True) if place and cell[0]]
    changes = [not _is_amount(below) for above, below in pairs if _is_amount(above)]
    return bool(changes) and all(changes)


def _is_amount(cell: Cell) -> bool:
    text = text_of(cell[0])
    return is_value(text) and not YEAR.fullmatch(text)
