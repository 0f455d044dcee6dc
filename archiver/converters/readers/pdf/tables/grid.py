"""A region of the page, cut into rows and columns."""

from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import Line, rows_of
from archiver.converters.readers.pdf.geometry import BBox, around, bands, columns
from archiver.converters.readers.pdf.tables.columns import cut_at_gutters, cut_at_rules, gutters
from archiver.converters.readers.pdf.tables.rows import row_cuts

Slot = tuple[int, int]  # row, column


@dataclass
class Grid:
    box: BBox
    xs: list[float]  # the cuts between columns
    ys: list[float]  # the cuts between rows
    slots: dict[Slot, list[Line]]  # each text, under the slot in which it starts
    horizontal: list[BBox]
    vertical: list[BBox]
    sources: list[Line]  # the page's pieces that it is made of

    @property
    def pieces(self) -> list[Line]:
        return [piece for pieces in self.slots.values() for piece in pieces]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ys) + 1, len(self.xs) + 1

    @property
    def full_rows(self) -> int:
        """How many rows have text in several columns."""
        return sum(count > 1 for count in Counter(row for row, _ in self.slots).values())

    def column(self, index: int) -> list[str]:
        cells = (pieces for (_, column), pieces in sorted(self.slots.items()) if column == index)
        return [" ".join(piece.text for piece in pieces) for pieces in cells]


def grid_of(sources: list[Line], horizontal: list[BBox], vertical: list[BBox], content: PageContent) -> Grid:
    """The rules, which may be none, are those within the region; `down` runs from the left."""
    pieces = cut_at_rules(sources, vertical, content.glyphs)
    text = around(pieces)
    ruled_xs = _between_texts(
        [fmean(r.x0 for r in group) for group in columns(vertical, 3)], [_start(p) for p in pieces]
    )
    ruled_ys = _between_texts(
        [fmean(r.y0 for r in group) for group in bands(horizontal, 3)], [p.y for p in pieces]
    )
    xs = ruled_xs
    if len(ruled_ys) < 3 or len(ruled_xs) < 2:
        xs = _with_gutters(pieces, ruled_xs)
        if unruled := [x for x in xs if x not in ruled_xs]:
            pieces = cut_at_gutters(pieces, unruled, content.glyphs)
            xs = _with_gutters(pieces, ruled_xs)
    ys = row_cuts(pieces, xs, ruled_ys, is_boxed=bool(ruled_xs))
    slots = defaultdict(list)
    for piece in pieces:
        slots[bisect(ys, piece.y), bisect(xs, _start(piece))].append(piece)
    return Grid(around([text, *horizontal, *vertical]), xs, ys, dict(slots), horizontal, vertical, sources)


def remove_from_page(grid: Grid, content: PageContent) -> None:
    """Take the grid's text and rules off the page."""
    taken, drawing, box = set(grid.sources), content.drawing, grid.box
    content.pieces = [piece for piece in content.pieces if piece not in taken]
    drawing.horizontal = [rule for rule in drawing.horizontal if not box.encloses(rule, 3)]
    drawing.vertical = [rule for rule in drawing.vertical if not box.encloses(rule, 3)]
    drawing.fills = [fill for fill in drawing.fills if not box.encloses(fill, 3)]
    drawing.shapes = [shape for shape in drawing.shapes if not box.encloses(shape, 3)]


def _start(piece: Line) -> float:
    return piece.x0 + min(3, piece.width / 2)


def _between_texts(cuts: list[float], positions: list[float]) -> list[float]:
    """The cuts that have text on both sides, and one of those that have none between them."""
    filled = sorted({bisect(cuts, position) for position in positions})
    return [cuts[index - 1] for index in filled[1:]]


def _with_gutters(pieces: list[Line], ruled: list[float]) -> list[float]:
    if not ruled:
        return gutters(pieces)
    by_column = defaultdict(list)
    for piece in pieces:
        by_column[bisect(ruled, _start(piece))].append(piece)
    found = list(ruled)
    for group in by_column.values():
        rows = rows_of(group)
        pairs = [pair for row in rows for pair in pairwise(row)]
        if len(pairs) > 1:
            enough = max(2, 0.6 * len(rows))
            found += [x for x in gutters(group) if sum(a.x1 < x < b.x0 for a, b in pairs) >= enough]
    return sorted(found)
