"""Joins pieces of text into whole lines."""

import re
from dataclasses import replace

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content import bidi
from archiver.converters.readers.pdf.content.glyphs import Glyphs
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import MONO, ORDER, Line, joined, rows_of, with_spans
from archiver.converters.readers.pdf.geometry import TOP, BBox

_SHORT = 14  # ems: less than a column of text
_LABEL = re.compile(r"\S{1,4}|\[.{1,24}\]|\(.{1,8}\)")  # a page number, a kind, an equation's number
_MOST_MARKS = 200  # more small shapes than this are a chart's, not bullets


def lines_of(pieces: list[Line], glyphs: Glyphs) -> list[Line]:
    """Whole lines, in drawing order."""
    lines = [piece for piece in pieces if not piece.upright]
    for row in rows_of(_with_drop_caps([piece for piece in pieces if piece.upright])):
        groups = [[row[0]]]
        for piece in row[1:]:
            last = groups[-1][-1]
            if piece.text == last.text and piece.x0 - last.x0 < 0.2 * piece.size:
                continue  # drawn twice, for weight or a shadow
            if _same_line(groups[-1], piece):
                groups[-1].append(piece)
            else:
                groups.append([piece])
        lines += [bidi.logical(joined(group), glyphs) for group in groups]
    return sorted(lines, key=ORDER)


def add_drawn_bullets(content: PageContent) -> None:
    """Browsers draw bullets as shapes. Put a character in the place of each."""
    drawing = content.drawing
    marks = [m for m in (*drawing.shapes, *drawing.fills) if m.width < 24 and abs(m.width - m.height) < 1.2]
    used: set[BBox] = set()
    for mark in marks if len(marks) < _MOST_MARKS else ():
        for index, piece in enumerate(content.pieces):
            if _is_bullet(mark, piece) and not any(
                o.touches(mark) for o in content.pieces if o.x1 < piece.x0
            ):
                bullet = replace(piece.lead, text="• ", x0=mark.x - 2, x1=piece.x0, style=0, target="")
                content.pieces[index] = with_spans(piece, [bullet, *piece.spans])
                used.add(mark)
                break
    drawing.shapes = [shape for shape in drawing.shapes if shape not in used]


def _is_bullet(mark: BBox, piece: Line) -> bool:
    if abs(mark.y - piece.y) > 0.3 * piece.size or not 0.4 < (piece.x0 - mark.x) / piece.size < 1.6:
        return False
    return mark.width < 0.55 * piece.size


def _same_line(group: list[Line], right: Line) -> bool:
    left = group[-1]
    gap = (right.x0 - left.x1) / max(left.size, right.size)
    if gap < 0.6:
        return True
    if len(group) == 1 and gap < 4 and patterns.LONE_MARKER.fullmatch(left.text):
        return True
    if abs(right.order - left.order) > 1:
        return False
    if left.style & right.style & MONO or gap < 1.2:
        return True
    if gap < 3:
        return min(right.width, left.x1 - group[0].x0) < _SHORT * left.size
    is_term = (left.style & MONO or left.text[-1] == ":") and gap < 8
    return bool(is_term or len(left.text) <= 4 or _LABEL.fullmatch(right.text))


def _with_drop_caps(pieces: list[Line]) -> list[Line]:
    """Put each large initial back at the start of its word."""
    for initial in [piece for piece in pieces if len(piece.text) == 1 and piece.text.isupper()]:
        beside = [
            piece
            for piece in pieces
            if initial.size > 2 * piece.size
            and initial.y0 - piece.size < piece.y < initial.y1
            and -piece.size < piece.x0 - initial.x1 < 1.5 * piece.size
        ]
        if len(beside) > 1:
            first = min(beside, key=TOP)
            whole = with_spans(first, [replace(first.spans[0], text=initial.text), *first.spans])
            for piece in (whole, *beside):
                piece.x0 = initial.x0
            pieces = [whole if piece is first else piece for piece in pieces if piece is not initial]
    return pieces
