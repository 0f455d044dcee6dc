"""Tables without vertical rules: tagged ones, those between horizontal rules, and bare aligned text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import BOLD, MONO, ORDER, Line, rows_of
from archiver.converters.readers.pdf.geometry import TOP, BBox, BoxIndex, around, bands, bounds, columns
from archiver.converters.readers.pdf.tables.false_positives import is_other_text, is_table, is_text_row
from archiver.converters.readers.pdf.tables.grid import Grid, grid_of, remove_from_page
from archiver.converters.readers.pdf.tables.surroundings import (
    outer_labels,
    with_outer_rows,
    with_upper_headings,
)

_TALLEST_ROW = 14  # ems
_GUTTER = 0.7  # ems


@dataclass(slots=True, eq=False)
class _Row(BBox):
    pieces: list[Line]


def take_aligned(content: PageContent, rules: list[BBox]) -> list[Grid]:
    grids: list[Grid] = []
    _part_headers(content, rules)
    if not any(len(row) > 1 for row in rows_of(content.pieces)):
        return grids
    for finder in (_tagged, _between_rules, _drawn_by_rows):
        for pieces, horizontal in finder(content, rules):
            if not set(content.pieces).issuperset(pieces) or is_other_text(pieces):
                continue
            if finder is not _tagged:
                pieces = with_upper_headings(pieces + outer_labels(pieces, around(pieces), content), content)
                horizontal = rules_within(pieces, rules)
            grid = grid_of(pieces, horizontal, [], content)
            if is_table(grid, is_framed=finder is not _drawn_by_rows):
                remove_from_page(grid, content)
                grids.append(grid)
    return grids


def _tagged(content: PageContent, rules: list[BBox]) -> Iterator[tuple[list[Line], list[BBox]]]:
    tables: dict[int, dict[int, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for piece in content.pieces:
        if piece.row and piece.row[1]:
            tables[piece.row[0]][piece.row[1]].append(piece)
    for rows in tables.values():
        boxes = sorted(map(around, rows.values()), key=TOP)
        whole = around(boxes)
        if not any(piece.level for row in rows.values() for piece in row):  # headings: it lays out a page
            horizontal = [BBox(whole.x0, box.y0 - 1, whole.x1, box.y0 - 1) for box in boxes]
            yield [piece for row in rows.values() for piece in row], horizontal


def _between_rules(content: PageContent, rules: list[BBox]) -> Iterator[tuple[list[Line], list[BBox]]]:
    near = BoxIndex(content.pieces)
    for stack in _rule_stacks(rules):
        runs: list[list[list[Line]]] = [[]]
        left = set(content.pieces)  # not taken by an earlier table
        for upper, lower in pairwise(stack):
            band = BBox(upper.x0 - 3, upper.y0, upper.x1 + 3, lower.y0)
            pieces = sorted(left.intersection(band.contained(near.touching(band))), key=ORDER)
            if pieces and _is_table_band(pieces, band):
                runs[-1].append(pieces)
            elif pieces or band.height > 30:
                runs.append([])
        for run in runs:
            parted = [index for index, pieces in enumerate(run) if _is_parted(rows_of(pieces))]
            if parted and (len(run) > 1 or _has_bold_header(run[0])):
                pieces = [piece for band_pieces in run[parted[0] : parted[-1] + 1] for piece in band_pieces]
                pieces = with_outer_rows(pieces, stack[0], content)
                yield pieces, rules_within(pieces, rules)


def _has_bold_header(pieces: list[Line]) -> bool:
    header, *rest = rows_of(pieces)
    return len(header) > 1 and bool(rest) and all(piece.style & BOLD and not piece.level for piece in header)


def _part_headers(content: PageContent, rules: list[BBox]) -> None:
    """The headings of narrow columns stand little more than a space apart."""
    for piece in [piece for piece in content.pieces if piece.style & BOLD and " " in piece.text]:
        if any(0 < piece.y0 - rule.y0 < piece.size and rule.x0 < piece.x0 < rule.x1 for rule in rules):
            gaps = [BBox(a.x1, 0, b.x0, 0) for a, b in pairwise(content.glyphs.visible(piece))]
            space = min((gap.width for gap in gaps if gap.width > 0.15 * piece.size), default=piece.size)
            parts = [piece]
            for gap in gaps:
                if gap.width > 1.7 * space:
                    parts[-1:] = content.glyphs.cut(parts[-1], gap.x)
            at = content.pieces.index(piece)
            content.pieces[at : at + 1] = parts


def _rule_stacks(rules: list[BBox]) -> list[list[BBox]]:
    """Rules of one length, one under the other."""
    stacks: list[list[BBox]] = []
    # A rule is often drawn column by column, with small gaps.
    whole = (around(run) for level in bands(rules, 1) for run in columns(level, 12))
    for rule in (rule for rule in whole if rule.width > 60):
        for stack in stacks:
            if abs(stack[0].x0 - rule.x0) < 6 and abs(stack[0].x1 - rule.x1) < 6:
                stack.append(rule)
                break
        else:
            stacks.append([rule])
    return [stack for stack in stacks if len(stack) > 1]


def _is_table_band(pieces: list[Line], band: BBox) -> bool:
    if not all(band.encloses(piece, 6) for piece in pieces) or patterns.CAPTION.match(pieces[0].text):
        return False
    rows = rows_of(pieces)
    if len(rows) == 1:
        return len(pieces) > 1 or (pieces[0].width < 0.7 * band.width and band.height < 3 * pieces[0].size)
    wide = sum(piece.width > 0.8 * band.width for piece in pieces)
    if wide > len(rows) / 8 or not _is_parted(rows):
        return False
    if len(rows) > 2 and all(piece.style & MONO for piece in pieces) and is_other_text(pieces):
        return False
    return (
        len(rows) < _TALLEST_ROW or sum(len(row.pieces) > 1 for row in _rows_as_drawn(pieces)) > len(rows) / 4
    )


def _is_parted(rows: list[list[Line]]) -> bool:
    return 2 * sum(len(row) > 1 for row in rows) >= len(rows) or len(columns(chain(*rows), 4)) > 1


def rules_within(pieces: list[Line], rules: list[BBox]) -> list[BBox]:
    box = around(pieces)
    near = [rule for rule in rules if box.y0 - 8 < rule.y0 < box.y1 + 8 and rule.shares_x(box)]
    return [rule for rule in near if not any(_underlines(rule, piece) for piece in pieces)]


def _underlines(rule: BBox, piece: Line) -> bool:
    return piece.y0 < rule.y0 < piece.y1 + 1 and piece.x0 - 2 < rule.x0 and rule.x1 < piece.x1 + 2


def _drawn_by_rows(content: PageContent, rules: list[BBox]) -> Iterator[tuple[list[Line], list[BBox]]]:
    """A table is drawn row by row, whereas columns of text are drawn one after the other."""
    rows = _rows_as_drawn(content.pieces)
    start = 0
    while start < len(rows):
        first = rows[start].pieces
        end = _table_end(rows, start) if len(first) > 1 and not is_text_row(first) else start + 1
        if end - start > 1:
            if start and _is_crowded_header(rows[start - 1], rows[start]):
                start -= 1
            pieces = [piece for row in rows[start:end] for piece in row.pieces]
            yield pieces, rules_within(pieces, rules)
        start = end


def _rows_as_drawn(pieces: list[Line]) -> list[_Row]:
    rows: list[_Row] = []
    for piece in pieces:
        row = _Row(piece.x0, piece.y0, piece.x1, piece.y1, [piece])
        while rows and rows[-1].y1 > row.y0 + 1 and rows[-1].y1 - piece.y0 < _TALLEST_ROW * piece.size:
            last = rows.pop()
            row = _Row(*bounds((last, row)), last.pieces + row.pieces)
        rows.append(row)
    return rows


def _table_end(rows: list[_Row], start: int) -> int:
    size = max(piece.size for piece in rows[start].pieces)
    sides: list[BBox] = [around(side) for side in columns(rows[start].pieces, _GUTTER * size)]
    end, widest_gap = start + 1, 1.2 * size
    for index in range(start + 1, len(rows)) if len(sides) > 1 else ():
        row, gap = rows[index], rows[index].y0 - rows[index - 1].y1
        if not -size < gap < 1.8 * widest_gap or patterns.CAPTION.match(row.pieces[0].text):
            break
        if is_text_row(row.pieces) or not 0.75 < max(piece.size for piece in row.pieces) / size < 1.18:
            break
        merged = [around(side) for side in columns([*sides, *row.pieces], 0.4 * size)]
        if any(piece.x0 < sides[0].x1 and piece.x1 > sides[-1].x1 for piece in row.pieces):
            break
        own = len(columns(row.pieces, _GUTTER * size))
        if len(merged) < len(sides) and (own < 2 or len(merged) < max(2, len(sides) / 2)):
            break
        if own < 2 and index == start + 1 and gap > 1.2 * size:
            break
        is_wrap = row.x0 > sides[0].x1 or (row.x1 < sides[1].x0 and row.pieces[0].text[0].islower())
        if own > 1 or (gap < 0.5 * size and end == index and is_wrap):
            end = index + 1
        elif index - end > 3:
            break
        sides, widest_gap = merged, max(widest_gap, gap)
    return end


def _is_crowded_header(above: _Row, first: _Row) -> bool:
    """Whether headings stand so close together that they were read as one text."""
    line = above.pieces[0]
    return (
        len(above.pieces) == 1
        and bool(line.style & BOLD)
        and 0 < first.y0 - above.y1 < line.size
        and abs(above.x0 - first.x0) < 1
        and first.pieces[-1].x0 < above.x1
        and len(first.pieces) <= len(line.text.split()) <= 3 * len(first.pieces)
        and not patterns.CAPTION.match(line.text)
    )
