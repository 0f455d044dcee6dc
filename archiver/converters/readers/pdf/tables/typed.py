"""Tables of numbers in a typewritten document, whose columns are lined up with spaces."""

import re

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import MONO, Line, rows_of
from archiver.converters.readers.pdf.tables.false_positives import is_contents, is_table
from archiver.converters.readers.pdf.tables.grid import Grid, grid_of, remove_from_page
from archiver.converters.readers.pdf.tables.texts import is_typed_rule, is_value

_FEWEST_ROWS = 3
_GAP = re.compile(r"  +|\s*(?:\. ?){3,}\s*")
_CODE = re.compile(r"[{};\\]|,$|\w ?= ?\w|\|")


def take_typed(content: PageContent) -> list[Grid]:
    grids = []
    for run in _runs(rows_of(piece for piece in content.pieces if piece.style & MONO and piece.upright)):
        data = [index for index, row in enumerate(run) if _is_data(row)]
        if len(data) < max(_FEWEST_ROWS, len(run) / 3):
            continue
        end = data[-1] + 1 + any(is_typed_rule(row[0]) for row in run[data[-1] + 1 : data[-1] + 2])
        left = min(run[index][0].x0 for index in data) + 6 * run[0][0].size
        start = next(
            n
            for n, row in enumerate(run)
            if len(_cells(row)) > 1 or row[0].x0 > left or is_typed_rule(row[0])
        )
        grid = grid_of([piece for row in run[start:end] for piece in row], [], [], content)
        if is_table(grid, is_framed=True) and not is_contents(grid):
            remove_from_page(grid, content)
            grids.append(grid)
    return grids


def _runs(rows: list[list[Line]]) -> list[list[list[Line]]]:
    """Rows that follow each other, with no prose, caption or code between them."""
    runs: list[list[list[Line]]] = [[]]
    for row in rows:
        cells = _cells(row)
        is_prose = max(map(len, cells), default=0) > 50 and not is_typed_rule(row[0])
        if is_prose or patterns.CAPTION.match(row[0].text) or any(map(_CODE.search, cells)):
            runs.append([])
        elif runs[-1] and row[0].y - runs[-1][-1][0].y > 3.8 * row[0].size:
            runs.append([row])
        else:
            runs[-1].append(row)
    return runs


def _cells(row: list[Line]) -> list[str]:
    return [cell for piece in row for cell in _GAP.split(piece.text) if cell]


def _is_data(row: list[Line]) -> bool:
    rest = _cells(row)[1:]
    return 2 * sum(map(is_value, rest)) > len(rest)
