"""Where a table's columns meet, judged by the clear space between its texts."""

from bisect import bisect
from collections import Counter
from itertools import pairwise

from archiver.converters.readers.pdf.content.glyphs import Glyphs
from archiver.converters.readers.pdf.content.text import Line, rows_of
from archiver.converters.readers.pdf.geometry import BBox, bands, columns

_NARROWEST = 2.5  # points
_CURRENCIES = frozenset("$€£¥")


def gutters(pieces: list[Line]) -> list[float]:
    """The middles of the gutters, from the left. A few cells may span each."""
    groups = [part for group in columns(pieces, _NARROWEST) for part in _split_under_spans(group)]
    merged = groups[:1]
    for group in groups[1:]:
        if _are_one_column(merged[-1], group):
            merged[-1] = merged[-1] + group
        else:
            merged.append(group)
    return [(max(p.x1 for p in left) + min(p.x0 for p in right)) / 2 for left, right in pairwise(merged)]


def cut_at_rules(pieces: list[Line], rules: list[BBox], glyphs: Glyphs) -> list[Line]:
    """Texts of neighbouring cells that stood close enough to be read as one. Rules run from the left."""
    xs = [rule.x0 for rule in rules]
    cut = []
    for piece in pieces:
        parts = [piece]
        for rule in rules[bisect(xs, piece.x0 + 2) : bisect(xs, piece.x1 - 2)]:
            if rule.y0 < piece.y < rule.y1 and piece.upright:
                parts[-1:] = _cut_between_words(parts[-1], rule.x0, glyphs)
        cut += parts
    return cut


def cut_at_gutters(pieces: list[Line], cuts: list[float], glyphs: Glyphs) -> list[Line]:
    """Cut a text that crosses a gutter where a word of it starts as the next column's texts do."""
    starts = Counter(round(piece.x0) for piece in pieces)
    cut = []
    for piece in pieces:
        parts = [piece]
        if piece.upright and bisect(cuts, piece.x0) != bisect(cuts, piece.x1):
            for left, right in pairwise(glyphs.visible(piece)):
                gap = (right.x0 - left.x1) / piece.size
                is_aligned = gap > 0.15 and starts[round(right.x0)] > 1 and right.x0 > cuts[0]
                if is_aligned or (gap > 0.5 and any(abs(x - right.x0) < 2 * piece.size for x in cuts)):
                    parts[-1:] = glyphs.cut(parts[-1], (left.x1 + right.x0) / 2)
        cut += parts
    return cut


def _cut_between_words(piece: Line, x: float, glyphs: Glyphs) -> list[Line]:
    """A word that overflows its cell stays whole."""
    for left, right in pairwise(piece.spans):
        if abs(right.x0 - x) < piece.size and " " in (left.text[-1], right.text[0]):
            return glyphs.cut(piece, right.x0)
    if " " not in piece.text:
        return [piece]
    spaces = [(a.x1 + b.x0) / 2 for a, b in pairwise(glyphs.visible(piece)) if b.x0 - a.x1 > 0.1 * piece.size]
    nearest = min(spaces, key=lambda space: abs(space - x), default=None)
    return glyphs.cut(piece, nearest) if nearest and abs(nearest - x) < 1.5 * piece.size else [piece]


def _split_under_spans(pieces: list[Line]) -> list[list[Line]]:
    """The columns under cells that span several. Those cells are left out."""
    pairs = [
        pair for row in rows_of(pieces) for pair in pairwise(row) if pair[1].x0 - pair[0].x1 > _NARROWEST
    ]
    best, best_score = 0.0, 0.0
    for x in sorted({round(right.x0 - 1) for _, right in pairs} | {round(left.x1 + 1) for left, _ in pairs}):
        parted = sum(left.x1 < x < right.x0 for left, right in pairs)
        crossing = sum(piece.x0 < x < piece.x1 for piece in pieces) if parted > 1 else parted
        if parted - 1.5 * crossing > best_score:
            best, best_score = x, parted - 1.5 * crossing
    if not best_score:
        return [pieces]
    sides = [piece for piece in pieces if piece.x1 <= best], [piece for piece in pieces if piece.x0 >= best]
    return [
        part for side in sides for group in columns(side, _NARROWEST) for part in _split_under_spans(group)
    ]


def _are_one_column(left: list[Line], right: list[Line]) -> bool:
    """A heading may be aligned otherwise than its values, and a currency sign otherwise than its amount."""
    if all(piece.text in _CURRENCIES for piece in left):
        return True
    upper, lower = sorted((left, right), key=lambda side: min(piece.y0 for piece in side))
    return max(piece.y1 for piece in upper) < min(piece.y0 for piece in lower) and len(bands(upper, 4)) == 1
