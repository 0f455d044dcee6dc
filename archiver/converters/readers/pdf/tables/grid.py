"""A region of the page, cut into rows and columns."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import Line, rows_of
from archiver.converters.readers.pdf.geometry import BBox, around, bands, columns
from archiver.converters.readers.pdf.tables.columns import column_cuts, cut_at_gutters, gutters, start_of
from archiver.converters.readers.pdf.tables.header import header_end
from archiver.converters.readers.pdf.tables.rows import row_cuts
from archiver.converters.readers.pdf.tables.texts import cell_texts, is_typed_rule

Slot = tuple[int, int]  # row, column


@dataclass(slots=True)
class Area:
    """A cell: the columns and rows that it covers, and its text."""

    start: int
    end: int  # the column after its last
    pieces: list[Line]
    rows: int = 1


@dataclass(eq=False)
class Grid:
    """The whole header, however many lines it has, is row 0."""

    box: BBox
    xs: list[float]  # the cuts between columns
    ys: list[float]  # the cuts between rows
    slots: dict[Slot, list[Line]]  # each text, under the slot in which it starts
    horizontal: list[BBox]
    vertical: list[BBox]
    sources: list[Line]  # the page's pieces that it is made of
    has_header: bool  # if not, row 0 is just the first row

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

    def column_bounds(self, headings: list[Line]) -> list[BBox]:
        """Where each column has the text of its cells and of these headings. Spanning texts do not count."""
        texts = defaultdict(list)
        for piece in [piece for (row, _), cell in self.slots.items() if row for piece in cell] + headings:
            if (column := bisect(self.xs, piece.x0 + 1)) == bisect(self.xs, piece.x1 - 1):
                texts[column].append(piece)
        slots = enumerate(pairwise([self.box.x0, *self.xs, self.box.x1]))
        return [around(texts[n]) if texts[n] else BBox(left, 0, right, 0) for n, (left, right) in slots]


def grid_of(sources: list[Line], horizontal: list[BBox], vertical: list[BBox], content: PageContent) -> Grid:
    """The rules, which may be none, are those within the region; `vertical` runs from the left."""
    typed = [] if vertical else [piece for piece in sources if is_typed_rule(piece)]
    if 0 < len(typed) < len(sources):
        horizontal = horizontal + [BBox(piece.x0, piece.y, piece.x1, piece.y) for piece in typed]
        pieces = cell_texts([piece for piece in sources if piece not in typed], vertical, content.glyphs)
    else:
        pieces = cell_texts(sources, vertical, content.glyphs)
    ruled_xs = _between_texts([fmean(r.x0 for r in g) for g in columns(vertical, 3)], map(start_of, pieces))
    ruled_ys = _between_texts([fmean(r.y0 for r in g) for g in bands(horizontal, 3)], (p.y for p in pieces))
    is_grid = len(ruled_ys) > 2 and len(ruled_xs) > 1
    end = header_end(pieces, horizontal, _first_cut(pieces, ruled_xs, is_grid))
    body, headings = _body_and_headings(pieces, end)
    xs = column_cuts(body, headings, ruled_xs, is_grid)
    if unruled := [x for x in xs if x not in ruled_xs]:
        pieces = cut_at_gutters(pieces, unruled, around(headings + body).y0, content.glyphs)
        xs = column_cuts(*_body_and_headings(pieces, end), ruled_xs, is_grid)
    body = pieces if end is None else [piece for piece in pieces if piece.y > end]
    ys = row_cuts(body, xs, _between_texts(ruled_ys, (p.y for p in body)), is_boxed=bool(ruled_xs))
    if end is not None:
        ys.insert(0, end)
    slots = defaultdict(list)
    for piece in pieces:
        slots[bisect(ys, piece.y), bisect(xs, start_of(piece))].append(piece)
    box = around([*sources, *horizontal, *vertical])
    return Grid(box, xs, ys, dict(slots), horizontal, vertical, sources, end is not None)


def _first_cut(pieces: list[Line], ruled_xs: list[float], is_grid: bool) -> float:
    cuts = ruled_xs[:1] if is_grid else ruled_xs[:1] + gutters(pieces, [])[:1]
    return min(cuts, default=pieces[0].x)


def _body_and_headings(pieces: list[Line], header_end: float | None) -> tuple[list[Line], list[Line]]:
    """The pieces under the header, and the header's fullest line."""
    if header_end is None:
        first, *rest = rows_of(pieces)
        return ([piece for row in rest for piece in row], first) if len(rest) > 1 else (pieces, [])
    lines = rows_of(piece for piece in pieces if piece.y <= header_end)
    return [piece for piece in pieces if piece.y > header_end], max(reversed(lines), key=len, default=[])


def remove_from_page(grid: Grid, content: PageContent) -> None:
    """Take the grid's text and rules off the page."""
    taken = set(grid.sources)
    content.pieces = [piece for piece in content.pieces if piece not in taken]
    content.drawing.remove(lambda part: grid.box.encloses(part, 3))


def _between_texts(cuts: list[float], positions: Iterable[float]) -> list[float]:
    """The cuts that have text on both sides, and one of those that have none between them."""
    filled = sorted({bisect(cuts, position) for position in positions})
    return [cuts[index - 1] for index in filled[1:]]
