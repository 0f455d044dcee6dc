"""Tells a table from other text that happens to line up."""

import re
from itertools import pairwise
from statistics import median

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.fonts import is_math
from archiver.converters.readers.pdf.content.text import BOLD, MONO, Line, rows_of
from archiver.converters.readers.pdf.geometry import LEFT
from archiver.converters.readers.pdf.runs import has_leader
from archiver.converters.readers.pdf.tables.grid import Grid
from archiver.converters.readers.pdf.tables.texts import is_value

_PAGES = re.compile(r"(?:\w{1,2}-)?\d*|\d+(?:(?:, |–)\d+)+,?")
_KIND = re.compile(r"\[[A-Z][A-Za-z -]{3,}\]")


def is_other_text(pieces: list[Line]) -> bool:
    """Listings, tables of contents and displayed formulas have aligned parts too."""
    rows = rows_of(pieces)
    if 3 * sum(has_leader(piece) or piece.text == "." for piece in pieces) >= len(rows):
        return 2 * sum(map(_has_amounts, rows)) < len(rows)
    parted = [piece for row in rows if len(row) > 1 and not _is_numbered_heading(row) for piece in row]
    if _is_listing(pieces) or (0 < len(parted) < len(pieces) and _is_listing(parted)):
        return True
    if pieces[0].text.rstrip(":").lower() in patterns.ALERTS or _is_justified(pieces) or _is_labelled(pieces):
        return True
    fonts = [{span.font for span in piece.spans} for piece in pieces]
    formulas = sum(any(map(is_math, used)) for used in fonts)
    is_displayed = any("=" in piece.text for piece in pieces) or any(
        map(patterns.TALL_SIGN_FONT.search, set().union(*fonts))
    )
    return formulas > 0.5 * len(pieces) and is_displayed


def _is_numbered_heading(row: list[Line]) -> bool:
    return len(row) == 2 and bool(row[1].style & BOLD and patterns.DOTTED_NUMBER.match(f"{row[0].text} x"))


def _has_amounts(row: list[Line]) -> bool:
    """Whether a leader leads to numbers that are not page numbers."""
    *before, after = patterns.LEADER.split(" ".join(piece.text for piece in row))
    words = after.split()
    is_pages = bool(_PAGES.fullmatch(after))
    return not is_pages and 2 * sum(map(is_value, words)) > len(words) * bool(before) and len(row) > 1


def _is_listing(pieces: list[Line]) -> bool:
    """Code keeps to a grid of characters, and a table's columns fall where they may."""
    if any(patterns.CODE_MARK.fullmatch(piece.text) for piece in pieces):
        return 2 * sum(bool(piece.spans[0].style & MONO) for piece in pieces) >= len(pieces)
    code = [piece for piece in pieces if piece.style & MONO and not _is_quoted(piece)]
    if len(code) <= 0.7 * len(pieces) or pieces[0].row:
        return False
    pitches = [piece.width / len(piece.text) for piece in code]
    pitch = median(pitches)
    if not pitch or max(pitches) - min(pitches) > 0.02 * pitch:
        return len(code) > 0.85 * len(pieces)
    pairs = [pair for row in rows_of(code) for pair in pairwise(row)]
    offsets = [(right.x0 - left.x0) / pitch for left, right in pairs]
    on_grid = sum(abs(offset - round(offset)) < 0.05 for offset in offsets)
    return 2 * on_grid > len(offsets) and len(code) > 0.85 * len(pieces)


def _is_quoted(piece: Line) -> bool:
    """Whether the text's own quotes mark it as a term."""
    return piece.text[0] == "‘" and not piece.spans[0].style & MONO


def _is_justified(pieces: list[Line]) -> bool:
    """Whether they are the words of narrow lines, spread to both edges."""
    rows = rows_of(pieces)
    gaps = [[right.x0 - left.x1 for left, right in pairwise(row)] for row in rows if len(row) > 1]
    ends = [row[-1].x1 for row in rows]
    # Where the last line is full too, the wider spaces after punctuation are allowed for.
    play = 0.6 * pieces[0].size if max(ends) - min(ends) < 2 else 1
    is_even = all(max(row) - min(row) < play and max(row) < 4 * pieces[0].size for row in gaps)
    is_flush = max(ends[:-1] or ends) - min(ends[:-1] or ends) < 2
    return is_even and is_flush and 2 * sum(piece.text[0].islower() for piece in pieces) > len(pieces)


def is_text_row(pieces: list[Line]) -> bool:
    """Whether it opens a definition with "[Function]", or is a line whose words are spread to fill it."""
    if _KIND.fullmatch(max(pieces, key=LEFT).text):
        return True
    if len(pieces) < 3 or any(abs(piece.baseline - pieces[0].baseline) > 1 for piece in pieces):
        return False
    gaps = [(right.x0 - left.x1) / right.size for left, right in pairwise(pieces)]
    words = sum(piece.text[0].islower() and not piece.style & MONO for piece in pieces[1:])
    is_long = sum(len(piece.text) for piece in pieces) > 45
    return is_long and max(gaps) < min(2.5, min(gaps) + 0.6) and 3 * words >= len(pieces)


def _is_labelled(pieces: list[Line]) -> bool:
    """Whether they are lines with a label at the right margin: "[Function]", or an equation's "(3)"."""
    rows = [row for row in rows_of(pieces) if len(row) > 1]
    ends = [row[-1].text * (not any(is_value(piece.text) for piece in row[1:-1])) for row in rows]
    return 4 * sum(text[:1] + text[-1:] in ("[]", "()") for text in ends) > 3 * len(ends)


def is_table(grid: Grid, is_framed: bool) -> bool:
    rows, width = grid.shape
    if width < 2 or rows < 2:
        return False
    if is_framed:
        return grid.full_rows > 0
    first, last = grid.column(0), grid.column(width - 1)
    if width == 2 and all(
        patterns.LONE_MARKER.fullmatch(t) or patterns.NOTE_MARK.fullmatch(t) for t in first
    ):
        return False
    if is_contents(grid):
        return False
    header = [cell[0] for (row, _), cell in grid.slots.items() if row == 0]
    has_header = len(header) > 1 and all(p.style & BOLD for p in header) and not grid.sources[-1].style & BOLD
    if has_header:
        return grid.full_rows > 1 and not header[0].text.replace(".", "").isdecimal()
    if len(grid.slots) < 0.55 * rows * width or grid.full_rows < (3 if width < 4 else 2):
        return False
    # Two columns are as often terms with their definitions, which are longer and have space between them.
    lines = [row[0] for row in rows_of(grid.sources)]
    is_compact = all(below.baseline - above.baseline < 1.3 * below.size for above, below in pairwise(lines))
    return width > 2 or bool(grid.horizontal) or is_compact or sum(map(len, last)) < 28 * len(last)


def is_contents(grid: Grid) -> bool:
    width = grid.shape[1]
    last, titles = grid.column(width - 1), grid.column(width - 2)
    if (
        width > 3
        or not all(map(patterns.PAGE_LABEL.fullmatch, last))
        or all(map(patterns.NUMBER.fullmatch, titles))
    ):
        return False
    pages = [int(text) for text in last if text.isdecimal()]
    return pages == sorted(pages)
