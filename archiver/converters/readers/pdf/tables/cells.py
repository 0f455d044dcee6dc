"""Turns a grid's slots into cells, which may span several."""

import re
from collections.abc import Container
from dataclasses import dataclass

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.blocks import LINE_BREAK, LayoutBlock, Run, TableData
from archiver.converters.readers.pdf.content import bidi
from archiver.converters.readers.pdf.content.glyphs import Glyphs
from archiver.converters.readers.pdf.content.text import BOLD, ORDER, Line, joined, rows_of
from archiver.converters.readers.pdf.geometry import around
from archiver.converters.readers.pdf.runs import extend, line_runs, without_style
from archiver.converters.readers.pdf.tables.grid import Grid

_SLACK = 3.5
_NUMBERED = re.compile(r"\d{1,2}[.)] +\w")


@dataclass(slots=True)
class _Area:
    start: int
    end: int  # the column after its last
    pieces: list[Line]
    rows: int = 1


def block_of(grid: Grid, glyphs: Glyphs, words: Container[str]) -> LayoutBlock:
    areas = [_row_areas(grid, row) for row in range(grid.shape[0])]
    _join_downward(grid, areas)
    areas = [row for row in areas if row]
    header_rows = _header_rows(areas)
    rows = [[(_runs(a.pieces, glyphs, words), a.end - a.start, a.rows) for a in row] for row in areas]
    for row in rows[:header_rows]:
        for runs, _, _ in row:
            runs[:] = without_style(runs, BOLD)
    if bidi.is_right_to_left("".join(piece.text for piece in grid.sources)):
        rows = [row[::-1] for row in rows]
    table = TableData(rows, header_rows, [x - grid.box.x0 for x in grid.xs], _is_bold(areas[0]))
    return LayoutBlock(*grid.box.corners, "table", size=grid.sources[0].size, table=table)


def _row_areas(grid: Grid, row: int) -> list[_Area]:
    edges = [grid.box.y0, *grid.ys, grid.box.y1]
    middle = (edges[row] + edges[row + 1]) / 2
    rule_xs = [rule.x0 for rule in grid.vertical if rule.y0 < middle < rule.y1]
    areas: list[_Area] = []
    open_runs: list[list[_Area]] = []  # areas with no rule between them
    for column in range(grid.shape[1]):
        pieces = grid.slots.get((row, column), [])
        x = grid.xs[column - 1] if column else 0
        is_ruled = not column or any(abs(rule_x - x) < _SLACK for rule_x in rule_xs)
        if not is_ruled and not pieces and any(piece.x1 > x + 2 for piece in areas[-1].pieces):
            areas[-1].end += 1
            continue
        areas.append(_Area(column, column + 1, list(pieces)))
        if is_ruled or not any(abs(rule.x0 - x) < _SLACK for rule in grid.vertical):
            open_runs.append([])
        open_runs[-1].append(areas[-1])
    if not grid.vertical and row + 1 < grid.shape[0]:
        open_runs = _over_short_rules(grid, areas, edges[row + 1])
    return [area for run in open_runs for area in _spanned(grid, run)]


def _over_short_rules(grid: Grid, areas: list[_Area], y: float) -> list[list[_Area]]:
    """Groups the areas that share a short rule under them, as a heading spans those."""
    rules = [
        rule for rule in grid.horizontal if abs(rule.y0 - y) < _SLACK and rule.width < 0.9 * grid.box.width
    ]
    runs: list[list[_Area]] = []
    for area in areas:
        if not runs or not any(rule.x0 < grid.xs[area.start - 1] - 8 < rule.x1 - 16 for rule in rules):
            runs.append([])
        runs[-1].append(area)
    return runs


def _spanned(grid: Grid, run: list[_Area]) -> list[_Area]:
    """One area for neighbours with no rule between them, if their text is one."""
    filled = [area for area in run if area.pieces]
    if len(run) == 1 or not filled:
        return run
    edges = [grid.box.x0, *grid.xs, grid.box.x1]
    pieces = [piece for area in filled for piece in area.pieces]
    text, left, right = around(pieces), edges[run[0].start], edges[run[-1].end]
    is_crossed = all(any(p.x0 < edges[area.start] < p.x1 for p in pieces) for area in filled[1:])
    is_placed = filled[0] is run[0] or abs(text.x - (left + right) / 2) < 0.15 * (right - left)
    return [_Area(run[0].start, run[-1].end, pieces)] if is_crossed and is_placed else run


def _join_downward(grid: Grid, areas: list[list[_Area]]) -> None:
    """Join cells where the rule between two rows stops short of them."""
    edges = [grid.box.x0, *grid.xs, grid.box.x1]
    open_areas = {(area.start, area.end): area for area in areas[0]}
    for y, row in zip(grid.ys, areas[1:], strict=True):
        rules = [rule for rule in grid.horizontal if abs(rule.y0 - y) < _SLACK]
        above, open_areas = open_areas, {}
        joins = []
        for area in row:
            key, x = (area.start, area.end), (edges[area.start] + edges[area.end]) / 2
            open_areas[key] = area
            is_open = rules and key in above and not any(rule.x0 < x < rule.x1 for rule in rules)
            if is_open and (grid.vertical or not (area.pieces and above[key].pieces)):
                joins.append(area)
        is_whole_row = len(joins) == len(row)
        for area in joins:
            upper = open_areas[area.start, area.end] = above[area.start, area.end]
            upper.pieces += area.pieces
            upper.rows += not is_whole_row
            row.remove(area)


def _header_rows(areas: list[list[_Area]]) -> int:
    """How many rows are headings: one, and those under a heading that spans columns."""
    depth = max(area.rows for area in areas[0])
    for index, row in enumerate(areas[:2]):
        if len(row) > 1 and any(area.end - area.start > 1 for area in row):
            is_header = index < depth or sum(bool(area.pieces) for area in areas[0]) == 1
            depth = max(depth, index + 2) if is_header else depth
    if 2 < depth <= len(areas) and _is_bold(areas[0]) and not any(map(_is_bold, areas[2:depth])):
        depth = max(2, *(area.rows for area in areas[0] if area.pieces))  # plain rows this far down are data
    return depth if depth < len(areas) and depth <= 4 else 1


def _is_bold(row: list[_Area]) -> bool:
    return all(piece.style & BOLD for area in row for piece in area.pieces)


def _runs(pieces: list[Line], glyphs: Glyphs, words: Container[str]) -> list[Run]:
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
