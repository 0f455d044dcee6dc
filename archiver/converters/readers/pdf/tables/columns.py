"""Where a table's columns meet, judged by the clear space between its texts."""

from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from archiver.converters.readers.pdf.content.glyphs import Glyphs
from archiver.converters.readers.pdf.content.text import MONO, Line, rows_of
from archiver.converters.readers.pdf.geometry import LEFT, BBox, bounds, columns
from archiver.converters.readers.pdf.tables.texts import is_value

_NARROWEST = 1  # points


@dataclass(slots=True, eq=False)
class _TextColumn(BBox):
    """The bounds are those of its cells, without its headings."""

    cells: list[Line]
    headings: list[Line] = field(default_factory=list)


def column_cuts(body: list[Line], headings: list[Line], ruled: list[float], is_grid: bool) -> list[float]:
    """The ruled cuts and the gutters between them, from the left. `headings` is the header's last line."""
    if not ruled:
        return gutters(body, headings)
    if is_grid and len({bisect(ruled, start_of(piece)) for piece in headings}) == len(headings):
        return ruled
    by_column = defaultdict(list)
    for piece in body:
        by_column[bisect(ruled, start_of(piece))].append(piece)
    found = list(ruled)
    for index in range(len(ruled) + 1):
        group, own = (
            by_column[index],
            [piece for piece in headings if bisect(ruled, start_of(piece)) == index],
        )
        if not group:  # a form that is not filled in
            found += [(left.x1 + right.x0) / 2 for left, right in pairwise(own)]
        if is_grid and len(own) < 2:
            continue
        rows = rows_of(group)
        pairs = [pair for row in rows for pair in pairwise(row)]
        if len(pairs) > 1 or len(own) > 1:
            for x in gutters(group, own):
                is_headed = any(a.x < x < b.x for a, b in pairwise(own))
                if sum(a.x1 < x < b.x0 for a, b in pairs) >= max(2, (0.3 if is_headed else 0.6) * len(rows)):
                    found.append(x)
    return sorted(found)


def start_of(piece: Line) -> float:
    return piece.x0 + 3 if piece.x1 - piece.x0 > 6 else piece.x


def gutters(body: list[Line], headings: list[Line]) -> list[float]:
    """The middles of the gutters, from the left. A few cells may span each."""
    groups = [part for group in columns(body, _NARROWEST) for part in _split_under_spans(group)]
    found = _with_headings([_TextColumn(*bounds(group), group) for group in groups], headings)
    is_headed = not any(is_value(heading.text) for heading in headings[1:]) and bool(headings)
    merged = found[:1]
    for column in found[1:]:
        last = merged[-1]
        if _are_one_column(last, column, is_headed):
            cells, own = last.cells + column.cells, last.headings + column.headings
            merged[-1] = _TextColumn(*bounds((last, column)), cells, own)
        else:
            merged.append(column)
    return [_cut_between(left, right) for left, right in pairwise(merged)]


def cut_at_gutters(pieces: list[Line], cuts: list[float], top: float, glyphs: Glyphs) -> list[Line]:
    """Cuts a text that crosses a gutter at a wide space, or where its words line up with the columns.

    The headings of groups, above `top`, may line up by chance.
    """
    starts = Counter(round(piece.x0) for piece in pieces)
    ends = Counter(round(piece.x1) for piece in pieces if is_value(piece.text))
    cut = []
    for piece in pieces:
        parts = [piece]
        if piece.upright and bisect(cuts, piece.x0) != bisect(cuts, piece.x1):
            gaps = [BBox(a.x1, 0, b.x0, 0) for a, b in pairwise(glyphs.visible(piece))]
            spaces = [gap for gap in gaps if gap.width > 0.15 * piece.size]
            usual = min((space.width for space in spaces), default=0)
            wide = (1 if piece.style & MONO else 0.5) * piece.size
            for space in spaces:
                is_wide = space.width > (
                    wide if piece.style & MONO else min(wide, max(1.4 * usual, 0.66 * wide))
                )
                is_near = any(space.x0 - piece.size < x < space.x1 + piece.size for x in cuts)
                is_aligned = starts[round(space.x1)] > 1 and space.x1 > cuts[0]
                is_flush_right = ends[round(space.x0)] > 1 and ends[round(piece.x1)] > 1
                if (is_near and is_wide) or ((is_aligned or is_flush_right) and piece.y > top):
                    parts[-1:] = glyphs.cut(parts[-1], space.x)
        cut += parts
    return cut


def _split_under_spans(pieces: list[Line]) -> list[list[Line]]:
    """The columns under cells that span several. Those cells are left out."""
    rows = rows_of(pieces)
    pairs = [pair for row in rows for pair in pairwise(row) if pair[1].x0 - pair[0].x1 > _NARROWEST]
    best, best_score = 0.0, 0.0
    for x in sorted({round(right.x0 - 1) for _, right in pairs} | {round(left.x1 + 1) for left, _ in pairs}):
        parted = sum(left.x1 < x < right.x0 for left, right in pairs)
        # A text that is alone in its row is often a label for the rows under it.
        crossing = sum(1.5 if len(row) > 1 else 0.7 for row in rows for p in row if p.x0 < x < p.x1)
        if parted > 1 and parted - crossing > best_score:
            best, best_score = x, parted - crossing
    if not best_score:
        return [pieces]
    sides = [piece for piece in pieces if piece.x1 <= best], [piece for piece in pieces if piece.x0 >= best]
    return [p for side in sides for group in columns(side, _NARROWEST) for p in _split_under_spans(group)]


def _with_headings(found: list[_TextColumn], headings: list[Line]) -> list[_TextColumn]:
    """Gives each heading to its column, which may be aligned otherwise, or be empty."""
    under = [[column for column in found if column.shares_x(heading)] for heading in headings]
    if len(headings) == len(found) and all(own in ([], [c]) for own, c in zip(under, found, strict=True)):
        under = [[column] for column in found]
    for heading, own in zip(headings, under, strict=True):
        if len(own) == 1:
            own[0].headings.append(heading)
    taken = {column for own in under for column in own}
    empty = []
    for heading in [heading for heading, own in zip(headings, under, strict=True) if not own][::-1]:
        at = bisect([column.x for column in found], heading.x)
        free = [
            c for c in found[max(at - 1, 0) : at + 1] if c not in taken and _is_next(heading, c, headings)
        ]
        if free:
            # Numbers are set to the right of their heading, and words to its left.
            column = free[-1] if is_value(free[-1].cells[0].text) else free[0]
            column.headings.append(heading)
            taken.add(column)
        else:
            empty.append(_TextColumn(*heading.corners, [], [heading]))
    for column in found:
        column.headings.sort(key=LEFT)
    return sorted(found + empty, key=LEFT)


def _is_next(heading: Line, column: _TextColumn, headings: list[Line]) -> bool:
    left, right = sorted((heading.x, column.x))
    return not any(left < other.x < right for other in headings)


def _are_one_column(left: _TextColumn, right: _TextColumn, is_headed: bool) -> bool:
    """The cells of one column may be aligned in several ways. No row then has text in both parts."""
    if (left.headings and right.headings) or not (left.cells and right.cells):
        return False
    if not is_headed and right.x0 - left.x1 > left.cells[0].size:
        return False
    own = set(left.cells)
    return all(own.issuperset(row) or own.isdisjoint(row) for row in rows_of(left.cells + right.cells))


def _cut_between(left: _TextColumn, right: _TextColumn) -> float:
    """In the gutter between the cells and, if possible, between the headings too."""
    start = max(box.x1 for box in (left, *left.headings))
    end = min(box.x0 for box in (right, *right.headings))
    return min(max((start + end) / 2, left.x1 + 0.1), right.x0 - 0.1)
