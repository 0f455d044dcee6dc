"""Joins the parts of a formula, which sit at many heights but are drawn in reading order."""

from archiver.converters.readers.pdf.content.fonts import is_math
from archiver.converters.readers.pdf.content.text import MONO, Line, join_all
from archiver.converters.readers.pdf.patterns import BULLETS

_WIDEST_GAP, _HIGHEST_STEP, _WIDEST_STACK = 1.2, 2.0, 8  # ems
_LONGEST_NUMERAL = 6  # characters: such a part of a formula may be all in the text's font


def with_formulas_joined(pieces: list[Line]) -> list[Line]:
    """One piece for each formula, so that it is not read as many lines or as a table."""
    if not any(map(is_math, {span.font for piece in pieces for span in piece.spans})):
        return pieces
    groups: list[list[Line]] = []
    for piece in pieces:
        if groups and piece.x0 > groups[-1][0].x0 + 1 and _continues(groups[-1], piece):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    if len(groups) == len(pieces):
        return pieces
    made = join_all(groups)
    for piece, group in zip(made, groups, strict=True):
        piece.x1 = max(part.x1 for part in group)
    return made


def _continues(group: list[Line], piece: Line) -> bool:
    last = group[-1]
    size = max(group[0].size, last.size, piece.size)
    gap = (piece.x0 - max(part.x1 for part in group[-3:])) / size
    if not -_WIDEST_STACK < gap < _WIDEST_GAP or abs(piece.baseline - last.baseline) > _HIGHEST_STEP * size:
        return False
    if (last.style | piece.style) & MONO or not (last.upright and piece.upright):
        return False
    if gap < -1 and piece.width > _WIDEST_STACK * size and piece.baseline > group[0].baseline + 0.9 * size:
        return False  # the next line
    ends = [last.spans[-1], piece.spans[0]]
    if len(last.text) <= _LONGEST_NUMERAL or len(piece.text) <= _LONGEST_NUMERAL:
        ends += [span for part in group[-2:] for span in part.spans[-3:]] + piece.spans[:3]
    return any(is_math(span.font) and span.text.strip() not in BULLETS for span in ends)
