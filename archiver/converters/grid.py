"""Cells that span rows and columns, laid out as a browser would."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

Value = TypeVar("Value")

_WIDEST_SPAN = 1000  # as in browsers
_FREE_SLOTS = 100_000
_SLOTS_PER_CELL = 50


class Cell(NamedTuple, Generic[Value]):
    value: Value
    colspan: int = 1
    rowspan: int = 1  # 0 reaches to the last row


class Slot(NamedTuple, Generic[Value]):
    """One place in the grid, and how far it lies from the top left corner of the cell that covers it."""

    value: Value
    right: int = 0
    down: int = 0


def lay_out(rows: Iterable[Iterable[Cell[Value]]]) -> list[dict[int, Slot[Value]]]:
    """For each row, its covered slots by column.

    Spans that would make the grid far larger than the table are ignored, so no value is lost
    and the work stays in proportion to the input.
    """
    table = [list(row) for row in rows]
    grid: list[dict[int, Slot[Value]]] = [{} for _ in table]
    spare = _FREE_SLOTS + _SLOTS_PER_CELL * sum(map(len, table))
    for top, cells in enumerate(table):
        column, rows_left = 0, len(table) - top
        for value, colspan, rowspan in cells:
            while column in grid[top]:
                column += 1
            if colspan == rowspan == 1:
                grid[top][column] = Slot(value)
                column += 1
                continue
            width = max(1, min(colspan, _WIDEST_SPAN))
            height = rowspan if 0 < rowspan < rows_left else rows_left
            if width * height > max(spare, 1):
                width = height = 1
            spare -= width * height - 1
            for down in range(height):
                for right in range(width):
                    grid[top + down].setdefault(column + right, Slot(value, right, down))
            column += width
    return grid
