"""Tables: with pipes wherever those can hold the cells, else in HTML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeAlias

from archiver.converters import grid
from archiver.converters.markdown import flow
from archiver.converters.markdown.anchors import without_anchors
from archiver.converters.markdown.cells import cell_content, cell_lines
from archiver.converters.markdown.escaping import DELIMITERS
from archiver.converters.markdown.flow import Content, StyledBlock
from archiver.converters.markdown.protocol import ContentWriter
from archiver.converters.markdown.rows import pipe_header, pipe_row
from archiver.converters.markdown.written import PARAGRAPH, Written, integer, joined

_LONGEST_REPEATED = 400  # characters of a spanning cell that are still repeated in each slot
_WIDEST_PADDED = 200
_TALLEST_HEADER = 6  # more rows of th than this are data
_READS_THE_SAME_IN_HTML = re.compile(r"[^\x00-\x1f\\`*~$<&\[]*")


@dataclass(eq=False, slots=True)
class _Cell:
    block: StyledBlock
    ids: list[str]  # those between the cell before and this one, such as the row's
    text: str = ""

    def span(self, name: str) -> int:
        value = self.block.element.get(name)
        return integer(value, 1) if value else 1

    @property
    def is_heading(self) -> bool:
        return self.block.element.tag == "th"

    @property
    def is_empty(self) -> bool:
        return not len(self.block.element) and not (self.block.element.text or "").strip()


_Row: TypeAlias = dict[int, grid.Slot[_Cell]]


def write_table(writer: ContentWriter, table: StyledBlock) -> Iterator[Written]:
    rows: list[list[_Cell]] = []
    ids: list[str] = []
    for part in _table_items(table, rows):
        if isinstance(part, StyledBlock) and part.element.tag in ("td", "th"):
            rows[-1].append(_Cell(part, ids))
            ids = []
        elif rows and isinstance(part, list) and not any(run[1].strip() for runs, _ in part for run in runs):
            ids += (name for _, names in part for _, name in names)
        else:
            yield from writer.write([part])
    if next(table.element.iterdescendants("pre", "table"), None) is None:
        yield from _pipe_table(writer, rows)
    else:
        yield from _html_table(writer, rows)
    writer.anchors.add_ids(ids)


def _table_items(table: StyledBlock, rows: list[list[_Cell]]) -> Iterator[Content]:
    """What the table and its rows hold, starting a list in `rows` for each row."""
    for part in flow.inside(table):
        if isinstance(part, StyledBlock) and part.element.tag == "tr":
            rows.append([])
            yield from flow.inside(part)
        else:
            if not rows and flow.tag_of(part) in ("td", "th"):
                rows.append([])
            yield part


def _pipe_table(writer: ContentWriter, rows: list[list[_Cell]]) -> Iterator[Written]:
    slots = grid.lay_out(
        [grid.Cell(cell, cell.span("colspan"), cell.span("rowspan")) for cell in row] for row in rows
    )
    if _has_title(rows, slots):
        writer.anchors.add_ids(rows[0][0].ids)
        yield from writer.contents(rows[0][0].block)
        rows, slots = rows[1:], slots[1:]
    height = _header_height(rows)
    for index, row in enumerate(rows):
        # Stacked headings share a cell, where a delimiter in one could pair with one in another.
        beside = DELIMITERS if index < height > 1 else ""
        for cell in row:
            if cell.ids:
                writer.anchors.add_ids(cell.ids)
            cell.text = writer.inline.cell(cell_lines(cell_content(cell.block)), beside)
    header, body = slots[:height], [row for row in slots[height:] if _filled_columns(row)]
    columns = sorted({column for row in slots for column in _filled_columns(row)})
    if columns:
        headed = {column for row in header for column in _filled_columns(row)}
        places = {column: place for place, column in enumerate(columns)}
        lines = [pipe_header([_heading(header, column) for column in columns])]
        lines += (pipe_row(_values(row, places, headed)) for row in body)
        yield Written("\n".join(lines))


def _has_title(rows: list[list[_Cell]], slots: list[_Row]) -> bool:
    """Whether one cell lies across the whole table, above a header with several columns."""
    if len(rows) < 3 or len(rows[0]) != 1 or len(rows[1]) < 2 or rows[0][0].span("rowspan") != 1:
        return False
    return len(slots[0]) >= len(slots[1]) and _is_header(rows[1]) and rows[0][0].is_heading


def _is_header(row: list[_Cell]) -> bool:
    return all(cell.is_heading or cell.is_empty for cell in row)


def _header_height(rows: list[list[_Cell]]) -> int:
    leading = list(takewhile(_is_header, rows))
    filled = [index for index, row in enumerate(leading) if not all(cell.is_empty for cell in row)]
    if len(leading) == len(rows) or len(filled) > _TALLEST_HEADER:
        del filled[1:]
    # A lone heading under a row of several is the label of the rows that follow it.
    while len(filled) > 1 and len(rows[filled[-1]]) == 1 and rows[filled[-1]][0].span("colspan") > 1:
        filled.pop()
    return filled[-1] + 1 if filled else 0


def _filled_columns(row: _Row) -> list[int]:
    """The columns in which a non-empty cell starts."""
    return [column for column, (cell, right, down) in row.items() if cell.text and not (right or down)]


def _heading(header: list[_Row], column: int) -> str:
    slots = (row[column] for row in header if column in row)
    texts = (_repeated(cell) if right else cell.text for cell, right, down in slots if not down)
    return "<br>".join(filter(None, texts))


def _values(row: _Row, places: dict[int, int], headed: set[int]) -> list[str]:
    """The row's cells. A spanning value is repeated per row and, unless it labels the row, per column."""
    values = {}
    for column, (cell, right, down) in row.items():
        if column in places and not (right and (right == column or column not in headed)):
            values[places[column]] = _repeated(cell) if right or down else cell.text
    width = len(places) if len(places) <= _WIDEST_PADDED else max(values) + 1
    return [values.get(place, "") for place in range(width)]


def _repeated(cell: _Cell) -> str:
    return without_anchors(cell.text) if len(without_anchors(cell.text)) <= _LONGEST_REPEATED else ""


def _html_table(writer: ContentWriter, rows: list[list[_Cell]]) -> Iterator[Written]:
    lines = [line for row in rows for line in ("<tr>", *(_html_cell(writer, cell) for cell in row), "</tr>")]
    if any(cell.text for row in rows for cell in row):
        yield Written("\n".join(["<table>", *lines, "</table>"]))


def _html_cell(writer: ContentWriter, cell: _Cell) -> str:
    """Between blank lines a cell holds Markdown again, so code stays fenced and exact."""
    writer.anchors.add_ids(cell.ids)
    output = writer.contents(cell.block)
    cell.text = joined(output)
    tag = "th" if cell.is_heading else "td"
    spans = "".join(f' {name}="{cell.span(name)}"' for name in ("colspan", "rowspan") if cell.span(name) != 1)
    if all(written.kind == PARAGRAPH for written in output) and _READS_THE_SAME_IN_HTML.fullmatch(cell.text):
        return f"<{tag}{spans}>{cell.text}</{tag}>"
    return f"<{tag}{spans}>\n\n{cell.text}\n\n</{tag}>"
