"""Whether the rules may have missed a table on a page, or part of one."""

from collections import defaultdict
from itertools import pairwise

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import MONO, Line, rows_of
from archiver.converters.readers.pdf.geometry import BBox
from archiver.converters.readers.pdf.tables.false_positives import is_other_text
from archiver.converters.readers.pdf.tables.grid import Grid
from archiver.converters.readers.pdf.tables.texts import cut_at_typed_gaps, is_value

_FEWEST_ROWS = 3
_LONGEST_CELL = 22  # ems: lines of prose in columns are longer


def is_in_doubt(content: PageContent, grids: list[Grid], is_typewritten: bool) -> bool:
    """`content` has what is left outside the grids. In a typewritten document, monospaced text is no code."""
    pieces = [piece for piece in content.pieces if piece.upright and not piece.level]
    if is_typewritten:
        pieces = [part for piece in pieces for part in cut_at_typed_gaps(piece, content.glyphs)]
    else:
        pieces = [piece for piece in pieces if not piece.spans[0].style & MONO]
    rows = [row for row in rows_of(pieces) if len(row) > 1]
    return bool(rows) and (
        _has_aligned_cells(rows, is_typewritten)
        or any(_has_loose_rows(grid, rows) for grid in grids)
        or _has_lone_caption(content.pieces, grids)
    )


def _has_aligned_cells(rows: list[list[Line]], is_typewritten: bool) -> bool:
    """Whether several rows, one near the other, have numbers or short texts at the same places."""
    runs: list[list[list[Line]]] = []
    for row in rows:
        if not runs or row[0].y - runs[-1][-1][0].y > 6 * row[0].size:
            runs.append([])
        runs[-1].append(row)
    for run in (run for run in runs if len(run) >= _FEWEST_ROWS):
        aligned = _aligned([piece for row in run for piece in row[1:]])
        cells = [[piece for piece in row[1:] if piece in aligned and _is_cell(piece)] for row in run]
        counts = [int(row[-1].text[:9]) for row in run if row[-1].text.isdecimal()]
        is_counting = (
            5 * sum(a > b for a, b in pairwise(counts)) < len(counts) or counts == sorted(counts)[::-1]
        )
        full = [row for row, own in zip(run, cells, strict=True) if _is_row(row, own, is_counting)]
        if len(full) >= max(_FEWEST_ROWS, len(run) / 4) and (
            is_typewritten or not is_other_text([p for r in full for p in r])
        ):
            return True
    return False


def _aligned(pieces: list[Line]) -> set[Line]:
    groups = defaultdict(list)
    for piece in pieces:
        for edge in enumerate((piece.x0, piece.x, piece.x1)):
            groups[edge[0], round(edge[1] / 3)].append(piece)
    return {piece for group in groups.values() if len(group) >= _FEWEST_ROWS for piece in group}


def _is_cell(piece: Line) -> bool:
    is_marker = patterns.LONE_MARKER.fullmatch(piece.text)
    return piece.width < _LONGEST_CELL * piece.size and not (is_marker and piece.text[0] != "(")


def _is_row(row: list[Line], cells: list[Line], is_counting: bool) -> bool:
    """Lists and tables of contents have numbers too, but theirs are counting up, as an axis counts down."""
    amounts = [
        piece for piece in cells if is_value(piece.text) and not (is_counting and piece.text.isdecimal())
    ]
    if any(not patterns.SECTION_NUMBER.fullmatch(f"{p.text} ") or p is row[-1] for p in amounts):
        return True
    is_listed = patterns.LONE_MARKER.fullmatch(row[0].text) or patterns.SECTION_NUMBER.match(
        f"{row[0].text} x"
    )
    is_entry = bool(is_listed and patterns.PAGE_LABEL.fullmatch(row[-1].text)) and len(row) < 4
    is_spread = all(right.x0 - left.x1 > right.size for left, right in pairwise(row))
    return len(cells) > 1 and is_spread and not is_entry and any(len(piece.text) < 16 for piece in cells)


def _has_loose_rows(grid: Grid, rows: list[list[Line]]) -> bool:
    """Whether texts side by side stand right above or under an unruled table."""
    box, size = grid.box, grid.sources[0].size
    near = BBox(box.x0 - size, box.y0 - 3 * size, box.x1 + size, box.y1 + 2 * size)
    is_list = grid.shape[1] < 3 and not any(map(is_value, grid.column(1)))
    for row in () if grid.vertical or is_list else rows:
        cells = [piece for piece in near.contained(row) if _is_cell(piece) and piece.text[-1] != "."]
        if len(cells) > 1 and not patterns.CAPTION.match(row[0].text) and cells[-1].x0 > grid.xs[0]:
            return True
    return False


def _has_lone_caption(pieces: list[Line], grids: list[Grid]) -> bool:
    """Whether the page has a caption such as "Table 3.", and no table."""
    return not grids and any(
        patterns.TABLE_LABEL.match(piece.text) and not piece.lead.target and " . . " not in piece.text
        for piece in pieces
    )
