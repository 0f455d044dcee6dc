"""The numbers that count the lines of a manuscript, bill or transcript, in its margin."""

import re
from itertools import pairwise

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.glyphs import Glyphs
from archiver.converters.readers.pdf.content.text import MONO, Line, renumbered, rows_of
from archiver.converters.readers.pdf.geometry import TOP, around, columns
from archiver.converters.readers.pdf.tables.texts import cut_at_typed_gaps

_FEWEST = 4
_TYPED = re.compile(r"\d{1,4}  ")


def without_margin_numbers(pieces: list[Line], glyphs: Glyphs, is_typewritten: bool) -> list[Line]:
    cut = pieces
    if is_typewritten and sum(bool(_TYPED.match(piece.text)) for piece in pieces) >= _FEWEST:
        cut = [part for piece in pieces for part in _with_number_apart(piece, glyphs)]
    numbers = [piece for piece in cut if len(piece.text) < 6 and piece.text.isdecimal()]
    numbers = [piece for piece in numbers if is_typewritten or not piece.style & MONO]
    if len(numbers) < _FEWEST:
        return pieces
    text = [piece for piece in cut if not piece.text.isdecimal() and piece.upright]
    found = {n for column in columns(numbers) if _count_lines(sorted(column, key=TOP), text) for n in column}
    return renumbered([piece for piece in cut if piece not in found]) if found else pieces


def _with_number_apart(piece: Line, glyphs: Glyphs) -> list[Line]:
    if not _TYPED.match(piece.text):
        return [piece]
    return glyphs.cut(piece, cut_at_typed_gaps(piece, glyphs)[0].x1 + 1)


def _count_lines(numbers: list[Line], text: list[Line]) -> bool:
    """The numbers of a list, or of a table's rows, count too. Only those of lines run through sentences."""
    steps = [int(below.text) - int(above.text) for above, below in pairwise(numbers)]
    if len(numbers) < _FEWEST or max(map(steps.count, (1, 5, 10))) < 0.8 * len(steps):
        return False
    margin = around(numbers)
    beside = [piece for piece in text if margin.y0 < piece.y < margin.y1]
    rows = rows_of(beside)
    is_outside = all(p.x0 > margin.x1 for p in beside) or all(p.x1 < margin.x0 for p in beside)
    if not is_outside or len(beside) < 0.6 * len(text) or not rows:
        return False
    numbered = [
        any(abs(number.baseline - row[0].baseline) < 0.3 * row[0].size for number in numbers) for row in rows
    ]
    full_width = sorted(piece.width for piece in beside)[len(beside) * 4 // 5]
    sides = [row[0] if row[0].x0 > margin.x1 else row[-1] for row in rows]
    if any(line.text.endswith(". .") for line in sides) or _are_records(rows):
        return False
    run_on = sum(
        has_number and _runs_on(*pair, full_width)
        for pair, has_number in zip(pairwise(sides), numbered[1:], strict=True)
    )
    beside_nothing = len(numbers) - sum(numbered)
    is_column = margin.height > 20 * numbers[0].size
    return run_on >= max(2, len(numbers) / 8) or (is_column and beside_nothing > 1 and len(numbers) > 19)


def _are_records(rows: list[list[Line]]) -> bool:
    """Whether most rows have several cells. Two columns of text, or "Q." and a question, are not cells."""
    return 2 * sum(len(row) > 1 and len(row[-1].text) < 20 for row in rows) > len(rows)


def _runs_on(above: Line, line: Line, full_width: float) -> bool:
    is_full = len(above.text) > 30 and above.width > 0.88 * full_width
    is_unfinished = is_full and not patterns.SENTENCE_END.search(above.text[-8:])
    return is_unfinished and line.text[0].islower()
