"""Finds the tables that have no vertical rules, with the layout model's help where our rules are in doubt."""

from collections.abc import Callable

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import MONO, ORDER, Line, rows_of
from archiver.converters.readers.pdf.geometry import LEFT, BBox, around
from archiver.converters.readers.pdf.layout_model import Region
from archiver.converters.readers.pdf.tables.aligned import rules_within, take_aligned
from archiver.converters.readers.pdf.tables.doubt import is_in_doubt
from archiver.converters.readers.pdf.tables.false_positives import is_contents, is_other_text, is_table
from archiver.converters.readers.pdf.tables.grid import Grid, grid_of, remove_from_page
from archiver.converters.readers.pdf.tables.ruled import cell_shades, shade_edges
from archiver.converters.readers.pdf.tables.typed import take_typed


def take_unruled(
    content: PageContent, ruled: list[Grid], is_typewritten: bool, ask: Callable[[], list[Region]]
) -> list[Grid]:
    """Takes the tables off a page whose ruled ones are taken. `ask` runs the layout model."""
    vertical = sorted((rule for rule in content.drawing.vertical if rule.height > 8), key=LEFT)
    rules = content.drawing.horizontal + shade_edges(cell_shades(content.drawing))
    grids = (take_typed(content) if is_typewritten else []) + take_aligned(content, rules)
    if not is_in_doubt(content, ruled + grids, is_typewritten):
        return grids
    for kind, box in ask():
        replaced = [grid for grid in grids if any(map(box.contains, grid.sources))]
        pieces = _pieces_in(box, [*content.pieces, *(p for grid in replaced for p in grid.sources)])
        if kind == "table" and _adds_to(replaced, pieces) and not _is_no_table(pieces, is_typewritten):
            inner = list(filter(around(pieces).touches, vertical))
            grid = grid_of(pieces, rules_within(pieces, rules), inner, content)
            if is_table(grid, is_framed=True) and not is_contents(grid):
                left_over = [piece for old in replaced for piece in old.sources]
                content.pieces = sorted(content.pieces + left_over, key=ORDER)
                remove_from_page(grid, content)
                grids = [other for other in grids if other not in replaced] + [grid]
    return grids


def _pieces_in(box: BBox, pieces: list[Line]) -> list[Line]:
    """In drawing order, without a caption above the table or notes under it."""
    rows = rows_of(BBox(box.x0 - 2, box.y0 - 2, box.x1 + 2, box.y1 + 2).contained(pieces))
    start = 1 if rows and patterns.CAPTION.match(rows[0][0].text) else 0
    notes = (n for n, row in enumerate(rows) if n > 1 and len(row) < 3 and patterns.CREDIT.match(row[0].text))
    kept = rows[start : next(notes, len(rows))]
    return sorted((piece for row in kept for piece in row), key=ORDER)


def _adds_to(grids: list[Grid], pieces: list[Line]) -> bool:
    """Whether the model's table has text that ours lack, and most of what they have."""
    ours = {piece for grid in grids for piece in grid.sources}
    return len(pieces) > 3 and not ours.issuperset(pieces) and len(ours.difference(pieces)) <= len(ours) / 4


def _is_no_table(pieces: list[Line], is_typewritten: bool) -> bool:
    return not (is_typewritten and pieces[0].style & MONO) and is_other_text(pieces)
