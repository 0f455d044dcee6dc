"""Turns a grid's slots into cells, which may span several."""

import re

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.blocks import LINE_BREAK, LayoutBlock, Run, TableData
from archiver.converters.readers.pdf.content import bidi
from archiver.converters.readers.pdf.content.glyphs import Glyphs
from archiver.converters.readers.pdf.content.text import BOLD, ORDER, Line, joined, rows_of
from archiver.converters.readers.pdf.geometry import around
from archiver.converters.readers.pdf.runs import extend, line_runs, without_style
from archiver.converters.readers.pdf.tables.grid import Area, Grid
from archiver.converters.readers.pdf.tables.headings import header_rows
from archiver.converters.readers.pdf.tables.texts import is_value
from archiver.converters.readers.pdf.vocabulary import Vocabulary

_SLACK = 3.5
_NUMBERED = re.compile(r"\d{1,2}[.)] +\w")


def block_of(grid: Grid, glyphs: Glyphs, words: Vocabulary, plain: int) -> LayoutBlock:
    """`plain` has the style bits that mean nothing in this document."""
    header = header_rows(grid) if grid.has_header else []
    body = [_row_areas(grid, row) for row in range(grid.has_header, grid.shape[0])]
    if not grid.vertical:
        _span_centred_labels(body)
    if all(row[0].rows == 1 for row in body):
        _join_downward(grid, body)
    areas = header + [row for row in body if row]
    depth = len(header) or 1
    rows = [[(_runs(a.pieces, glyphs, words), a.end - a.start, a.rows) for a in row] for row in areas]
    for index, row in enumerate(rows if plain else rows[:depth]):
        for runs, _, _ in row:
            runs[:] = without_style(runs, plain | BOLD * (index < depth))
    if bidi.is_right_to_left("".join(piece.text for piece in grid.sources)):
        rows = [row[::-1] for row in rows]
    left = grid.box.x0
    texts = [(text.x0 - left, text.x1 - left) for text in grid.column_bounds([])]
    table = TableData(rows, depth, [x - left for x in grid.xs], texts, _is_bold(areas[0]))
    return LayoutBlock(*grid.box.corners, "table", size=grid.sources[0].size, table=table)


def _row_areas(grid: Grid, row: int) -> list[Area]:
    edges = [grid.box.y0, *grid.ys, grid.box.y1]
    middle = (edges[row] + edges[row + 1]) / 2
    rule_xs = [rule.x0 for rule in grid.vertical if rule.y0 < middle < rule.y1]
    areas: list[Area] = []
    open_runs: list[list[Area]] = []  # areas with no rule between them
    for column in range(grid.shape[1]):
        pieces = grid.slots.get((row, column), [])
        x = grid.xs[column - 1] if column else 0
        is_ruled = not column or any(abs(rule_x - x) < _SLACK for rule_x in rule_xs)
        if not is_ruled and not pieces and any(piece.x1 > x + 2 for piece in areas[-1].pieces):
            areas[-1].end += 1
            continue
        areas.append(Area(column, column + 1, list(pieces)))
        if is_ruled or not any(abs(rule.x0 - x) < _SLACK for rule in grid.vertical):
            open_runs.append([])
        open_runs[-1].append(areas[-1])
    filled = [area for area in areas if area.pieces]
    if len(filled) == 1 and filled[0].start and _is_centred_label(grid, filled[0]) and len(rule_xs) < 3:
        return [Area(0, 1, []), Area(1, grid.shape[1], filled[0].pieces)]
    return [area for run in open_runs for area in _spanned(grid, run)]


def _is_centred_label(grid: Grid, area: Area) -> bool:
    """Whether words stand in the middle of all the columns of numbers, as a heading for the rows below."""
    text, width = around(area.pieces), grid.box.x1 - grid.xs[0]
    is_centred = grid.box.x - 0.1 * width < text.x < grid.box.x1 - 0.35 * width
    values = [is_value(text) for text in grid.column(area.start)]
    return (
        is_centred
        and not is_value(area.pieces[0].text)
        and 3 * sum(values) > len(values)
        and area.end - area.start > 1
    )


def _spanned(grid: Grid, run: list[Area]) -> list[Area]:
    """One area for neighbours with no rule between them, if their text is one."""
    filled = [area for area in run if area.pieces]
    if len(run) == 1 or not filled:
        return run
    edges = [grid.box.x0, *grid.xs, grid.box.x1]
    pieces = [piece for area in filled for piece in area.pieces]
    text, left, right = around(pieces), edges[run[0].start], edges[run[-1].end]
    is_crossed = all(any(p.x0 < edges[area.start] < p.x1 for p in pieces) for area in filled[1:])
    is_placed = filled[0] is run[0] or abs(text.x - (left + right) / 2) < 0.15 * (right - left)
    return [Area(run[0].start, run[-1].end, pieces)] if is_crossed and is_placed else run


def _join_downward(grid: Grid, areas: list[list[Area]]) -> None:
    """Join cells where the rule between two rows stops short of them."""
    edges = [grid.box.x0, *grid.xs, grid.box.x1]
    open_areas = {(area.start, area.end): area for area in areas[0]}
    for y, row in zip(grid.ys[grid.has_header :], areas[1:], strict=True):
        rules = [rule for rule in grid.horizontal if abs(rule.y0 - y) < _SLACK]
        above, open_areas = open_areas, {}
        joins = []
        for area in row:
            key, x = (area.start, area.end), (edges[area.start] + edges[area.end]) / 2
            open_areas[key] = area
            is_open = rules and key in above and not any(rule.x0 < x < rule.x1 for rule in rules)
            if is_open and _is_one_cell(above[key], area, row, bool(grid.vertical)):
                joins.append(area)
        is_whole_row = len(joins) == len(row)
        for area in joins:
            upper = open_areas[area.start, area.end] = above[area.start, area.end]
            upper.pieces += area.pieces
            upper.rows += not is_whole_row
            row.remove(area)


def _is_one_cell(upper: Area, lower: Area, row: list[Area], has_verticals: bool) -> bool:
    """Whether two slots with no rule between them are one cell. `row` is that of the lower."""
    others = [piece for area in row if area is not lower for piece in area.pieces]
    if not (upper.pieces and lower.pieces):
        return has_verticals or not all(is_value(piece.text) for piece in others)  # else the rule is a sum's
    last, line = upper.pieces[-1], lower.pieces[0]
    if not has_verticals or (is_value(last.text) and is_value(line.text)):
        return False
    if line.baseline - last.baseline > 2.6 * line.size:
        return False
    is_level = any(abs(other.baseline - line.baseline) < 1 for other in others)
    return not is_level or line.text[0].islower() or line.text[0] == "(" or last.text[-1] in "-,&/"


def _span_centred_labels(body: list[list[Area]]) -> None:
    """Where the first column's few labels are each centred on a run of rows, gives each to all its rows."""
    if not all(row and row[0].end == row[0].rows == 1 and any(a.pieces for a in row[1:]) for row in body):
        return
    rests = [around([piece for area in row[1:] for piece in area.pieces]) for row in body]
    groups, start = [], 0
    for label in (row[0] for row in body if row[0].pieces):
        middle, slack = around(label.pieces).y, 0.25 * label.pieces[0].size
        ends = (
            n for n in range(start, len(body)) if abs((rests[start].y0 + rests[n].y1) / 2 - middle) < slack
        )
        if (end := next(ends, None)) is None:
            return
        groups.append((label, start, start := end + 1))
    for label, first, end in groups if start == len(body) else ():
        label.rows, body[first][0] = end - first, label
        for row in body[first + 1 : end]:
            del row[0]


def _is_bold(row: list[Area]) -> bool:
    return all(piece.style & BOLD for area in row for piece in area.pieces)


def _runs(pieces: list[Line], glyphs: Glyphs, words: Vocabulary) -> list[Run]:
    if len(pieces) == 1:
        return line_runs(bidi.logical(pieces[0], glyphs))
    runs: list[Run] = []
    if not all(piece.upright for piece in pieces):
        lines = sorted(pieces, key=ORDER)
    else:
        lines = [bidi.logical(joined(row), glyphs) for row in rows_of(pieces)]
    for index, line in enumerate(lines):
        is_apart = index and line.baseline - lines[index - 1].baseline > 1.9 * line.size
        is_item = line.text[0] in patterns.BULLETS or _NUMBERED.match(line.text)
        if runs and line.upright and (is_apart or is_item):
            runs += [LINE_BREAK, *line_runs(line)]
        else:
            extend(runs, line_runs(line), words)
    return runs
