"""Merged cells and header rows."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from archiver.converters.grid import Cell
from archiver.converters.readers.office.flow.model import Item, Table, paragraphs, shows_something, text_of

_LONGEST_HEADER = 100  # characters
_AMOUNT = re.compile(r"[-+−$€£¥(]*\d[\d.,\s]*[%)$€£¥]*")
_YEAR = re.compile(r"(19|20)\d\d")


class Piece(NamedTuple):
    """A cell as formats store it that also keep the cells which a merged one covers."""

    items: list[Item]
    colspan: int = 1
    joins: str = ""  # "left" or "above"


def merged(rows: Iterable[Iterable[Piece]]) -> list[list[Cell[list[Item]]]]:
    """Rows of spanning cells. What a covered cell holds goes to the one that covers it."""
    table: list[list[Cell[list[Item]]]] = []
    above: dict[int, tuple[int, int]] = {}
    for top, pieces in enumerate(rows):
        table.append([])
        origins: dict[int, tuple[int, int]] = {}
        column, left = 0, None
        for items, colspan, joins in pieces:
            if origin := above.get(column) if joins == "above" else left if joins == "left" else None:
                row, index = origin
                cell = table[row][index]
                cell.value.extend(items)
                wider = colspan if joins == "left" and row == top else 0
                table[row][index] = Cell(cell.value, cell.colspan + wider, top - row + 1)
            else:
                origin = top, len(table[top])
                table[top].append(Cell(items, colspan))
            origins[column] = left = origin
            column += colspan
        above = origins
    return table


def has_title_row(table: Table) -> bool:
    """Whether one cell lies across the top of a table that has a header of its own beneath."""
    if len(table.rows) < 3 or len(table.rows[0]) != 1 or len(table.rows[1]) < 2:
        return False
    (title,), below = table.rows[:2]
    is_across = title.rowspan == 1 and title.colspan >= sum(cell.colspan for cell in below)
    return is_across and header_height(Table(table.rows[1:])) > 0


def header_height(table: Table) -> int:
    """How many rows head the table. Few authors declare any, so the first does unless it looks like data."""
    if 0 < table.header_rows < len(table.rows):
        return table.header_rows
    first = [cell.value for cell in table.rows[0] if shows_something(cell.value)]
    if not first or not (all(map(_is_bold, first)) or all(map(_is_label, first))):
        return 0
    if _is_bold(first[0]) and not all(map(_is_bold, first)) and len(table.rows) > 1:
        return 0  # the labels run down the side
    height = max(cell.rowspan for cell in table.rows[0])
    return height if height < len(table.rows) else 1


def _is_bold(items: list[Item]) -> bool:
    looks = [look for paragraph in paragraphs(items) for look in paragraph.looks()]
    return bool(looks) and all(look.bold for look in looks)


def _is_label(items: list[Item]) -> bool:
    text = text_of(items)
    is_simple = not any(isinstance(item, Table) for item in items) and not any(
        paragraph.marker for paragraph in paragraphs(items)
    )
    is_amount = _AMOUNT.fullmatch(text) and not _YEAR.fullmatch(text)
    return is_simple and len(text) <= _LONGEST_HEADER and not is_amount
