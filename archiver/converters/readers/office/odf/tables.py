"""OpenDocument's tables, where they stand in a text, on a slide or behind a chart."""

from collections.abc import Callable, Iterator

from archiver.converters.document import Element
from archiver.converters.grid import Cell
from archiver.converters.readers.office.flow.model import Item, Table
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.odf.names import TABLE
from archiver.model.errors import ConversionError

_ROW, _HEADER = TABLE + "table-row", TABLE + "table-header-rows"
_ROW_GROUPS = (_HEADER, TABLE + "table-rows", TABLE + "table-row-group")
_MOST_REPEATS = 100_000  # cells that a table may make by repeating others


def read_table(table: Element, content: Callable[[Element], list[Item]]) -> Table:
    made = Table([])
    spare = _MOST_REPEATS
    for row, is_header in _rows(table, False):
        cells = list(_cells(row))
        repeats = integer(row.get(TABLE + "number-rows-repeated"), 1) if cells else 1
        spare -= repeats * sum(times for _, times in cells) - len(cells)
        if spare < 0:
            raise ConversionError("a table repeats its cells too often", "too_large")
        for _ in range(repeats):
            made.header_rows += is_header and made.header_rows == len(made.rows)
            made.rows.append([_cell(cell, content) for cell, times in cells for _ in range(times)])
    return made


def _rows(parent: Element, is_header: bool) -> Iterator[tuple[Element, bool]]:
    for child in parent.iterchildren(_ROW, *_ROW_GROUPS):
        if child.tag == _ROW:
            yield child, is_header
        else:
            yield from _rows(child, is_header or child.tag == _HEADER)


def _cells(row: Element) -> Iterator[tuple[Element, int]]:
    """Each cell and how often it stands, less the bare ones that pad a sheet's rows."""
    cells = row.findall(TABLE + "table-cell")
    while cells and not len(cells[-1]) and cells[-1].get(TABLE + "number-rows-spanned", "1") == "1":
        cells.pop()
    for cell in cells:
        yield cell, max(1, integer(cell.get(TABLE + "number-columns-repeated")))


def _cell(cell: Element, content: Callable[[Element], list[Item]]) -> Cell[list[Item]]:
    colspan, rowspan = (
        max(1, integer(cell.get(f"{TABLE}number-{axis}-spanned"))) for axis in ("columns", "rows")
    )
    return Cell(content(cell), colspan, rowspan)
