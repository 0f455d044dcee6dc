"""Fixes MuPDF's lines: cuts them at gaps, joins those that touch, adds drawn underscores and strikeouts."""

import re
from bisect import bisect
from dataclasses import replace
from itertools import pairwise
from statistics import median

from archiver.converters.readers.pdf.content.drawing import Drawing
from archiver.converters.readers.pdf.content.glyphs import Glyphs
from archiver.converters.readers.pdf.content.text import MONO, STRUCK, Line, join_all, level_with, with_spans
from archiver.converters.readers.pdf.geometry import LEFT, BBox
from archiver.converters.readers.pdf.patterns import BULLETS

WIDE_SPACE = 0.55  # ems
_LETTERSPACED = re.compile(r"(?:[A-ZÀ-Þ]{1,2} +){4,}(?:\S{1,2} +)*\S{1,2}")
_SPACED_OUT = re.compile(r"\S {3,}\S")
_MOST_UNDERSCORES = 300  # more are dotted lines


def fix_pieces(pieces: list[Line], drawing: Drawing, glyphs: Glyphs) -> list[Line]:
    _restore_underscores(pieces, drawing.dashes, glyphs)
    pieces = _recut(pieces, glyphs)
    _mark_struck(pieces, drawing.horizontal, glyphs)
    return pieces


def _mark_struck(pieces: list[Line], rules: list[BBox], glyphs: Glyphs) -> None:
    """A rule through the middle of some words, and no further, strikes them out. Rules run from the top."""
    ys = [rule.y0 for rule in rules]
    for piece in pieces if rules else ():
        top, bottom = piece.baseline - 0.4 * piece.size, piece.baseline - 0.18 * piece.size
        for rule in rules[bisect(ys, top) : bisect(ys, bottom)]:
            is_formula = "=" in piece.text  # whose fraction bars lie at that height
            if piece.x0 - 2 < rule.x0 and rule.x1 < piece.x1 + 0.5 * piece.size and not is_formula:
                for span in glyphs.isolate(piece, BBox(rule.x0, piece.y0, rule.x1, piece.y1)):
                    span.style |= STRUCK


def _recut(pieces: list[Line], glyphs: Glyphs) -> list[Line]:
    """Pieces that end at wide gaps, and only there."""
    groups: list[list[Line]] = []
    for whole in pieces:
        if whole.text[1:2] == " " and _LETTERSPACED.fullmatch(whole.text) and not whole.style & MONO:
            whole = _without_letterspacing(whole, glyphs)
        for piece in _cut_at_spaces(whole, glyphs) if "   " in whole.text else (whole,):
            if groups and _adjoins(groups[-1][-1], piece):
                groups[-1].append(piece)
            else:
                groups.append([piece])
    return join_all(groups)


def _without_letterspacing(piece: Line, glyphs: Glyphs) -> Line:
    """Letters that were spaced out for effect, as words again."""
    visible = glyphs.visible(piece)
    gaps = [right.x0 - left.x1 for left, right in pairwise(visible)]
    if not gaps or median(gaps) > 0.45 * piece.size:
        return piece
    spaces = [" " * (gap > median(gaps) + 0.15 * piece.size) for gap in gaps]
    text = "".join(glyph.text + space for glyph, space in zip(visible, [*spaces, ""], strict=True))
    return with_spans(piece, [replace(piece.lead, text=text, x0=piece.x0, x1=piece.x1)])


def _adjoins(left: Line, right: Line) -> bool:
    gap = right.x0 - left.x1
    if gap < -0.3 * left.size or left.row != right.row or not (left.upright and right.upright):
        return False
    widest = 3 if left.text in BULLETS else 0.45
    return gap < widest * max(left.size, right.size) and level_with(left, right)


def _cut_at_spaces(piece: Line, glyphs: Glyphs) -> list[Line]:
    """Typists line up columns with runs of spaces."""
    if piece.style & MONO or not piece.upright or not _SPACED_OUT.search(piece.text):
        return [piece]
    parts = [piece]
    for left, right in pairwise(glyphs.visible(piece)):
        if right.x0 - left.x1 > WIDE_SPACE * piece.size:
            parts[-1:] = glyphs.cut(parts[-1], (left.x1 + right.x0) / 2)
    return parts


def _restore_underscores(pieces: list[Line], dashes: list[BBox], glyphs: Glyphs) -> None:
    """TeX's text fonts have no underscore, so it is drawn as a short rule."""
    for dash in dashes if len(dashes) < _MOST_UNDERSCORES else ():
        for index, piece in enumerate(pieces):
            is_level = -0.6 < dash.y0 - piece.baseline < 0.7 and piece.x0 - piece.size < dash.x < piece.x1 + 4
            if is_level and not any(glyph.x0 < dash.x < glyph.x1 for glyph in glyphs.visible(piece)):
                parts = glyphs.cut(piece, dash.x)
                underscore = replace(parts[0].spans[-1], text="_", x0=dash.x0, x1=dash.x1)
                spans = [underscore, *(span for part in parts for span in part.spans)]
                pieces[index] = with_spans(piece, sorted(spans, key=LEFT))
                break
