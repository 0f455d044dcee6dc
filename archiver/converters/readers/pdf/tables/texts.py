"""Prepares a table's text, so that each piece belongs to one cell."""

import re
from bisect import bisect
from dataclasses import replace
from itertools import pairwise

from archiver.converters.readers.pdf.content.glyphs import Glyphs
from archiver.converters.readers.pdf.content.text import MONO, Line, level_with, rows_of, with_spans
from archiver.converters.readers.pdf.geometry import BBox

YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?[a-z*]?|\(\d{1,2}\)|\W*'?000s?\W*")  # or a column's number

_SIGN = r"(?:[A-Z]{0,2}\$|[€£¥₹₩])"
_CURRENCY = re.compile(rf"\(?{_SIGN}")
_AMOUNT = rf"(?:[(\[<>≤≥~±+\-–−*†\s]|{_SIGN})*[.,]?\d[-–−\d.,'’\s/:%()\[\]±*†‡§¶€]*[a-zA-Zµ]{{0,2}}[)*]*"
_VALUE = re.compile(rf"{_AMOUNT}|{_SIGN}? ?[-–—−*†‡#.…]{{1,5}}|\(?(?:[nN][./]?[aA]\.?|[XxZSD])\)?")
_PLAIN_NUMBER = re.compile(rf"[(*]*{_SIGN}?[-–−+]?\d[\d.,]*%?[)*]*|[-–—]")
_THOUSANDS = re.compile(r"\d{3}(?:[.,]\d+)?\D*")
# A dot after a space and before a digit starts a number.
_LEADER = re.compile(r"(?:[.·](?!(?<= \.)\d) ?){5,}|(?:… ?){2,}[. ]*")
_SHORT_LEADER = re.compile(r"(?<=\w) ?(?:\. ?){2,}$| \.$")
_TYPED_RULE = re.compile(r"[-_=─━═][-_=─━═+ ]{7,}")


def is_value(text: str) -> bool:
    """Whether it is a number, a range, or a mark for a missing number."""
    return len(text) < 32 and bool(_VALUE.fullmatch(text))


def is_typed_rule(piece: Line) -> bool:
    return piece.text[-1] in "-_=─━═+" and bool(_TYPED_RULE.fullmatch(piece.text))


def cell_texts(sources: list[Line], vertical: list[BBox], glyphs: Glyphs) -> list[Line]:
    """The pieces without dot leaders, cut between cells, and with each currency sign on its amount."""
    pieces = _cut_at_rules(sources, vertical, glyphs)
    if _LEADER.search("\n".join([piece.text for piece in pieces])):
        pieces = [part for piece in pieces for part in _without_leader(piece, glyphs)] or pieces
    if not vertical:
        pieces = [part for piece in pieces for part in cut_at_typed_gaps(piece, glyphs)]
    has_signs = any(_is_suffix(piece, True) for piece in pieces if len(piece.text) < 5)
    pieces = [part for piece in pieces for part in _cut_between_numbers(piece, has_signs, glyphs)]
    return [piece for row in rows_of(pieces) for piece in _with_signs(row)] if has_signs else pieces


def cut_at_typed_gaps(piece: Line, glyphs: Glyphs) -> list[Line]:
    """A monospaced line, cut where two or more spaces line up its columns."""
    if "  " not in piece.text or not piece.style & MONO:
        return [piece]
    return _cut_at(piece, [gap.end() for gap in re.finditer("  +", piece.text)], glyphs)


def _cut_at(piece: Line, offsets: list[int], glyphs: Glyphs) -> list[Line]:
    """Cuts before these characters. They are counted from the right, where ligatures are rare."""
    visible, parts = glyphs.visible(piece) if offsets and piece.upright else [], [piece]
    for offset in offsets:
        if 0 < (count := len(piece.text[offset:].replace(" ", ""))) < len(visible):
            parts[-1:] = glyphs.cut(parts[-1], (visible[-count - 1].x1 + visible[-count].x0) / 2)
    return parts


def _without_leader(piece: Line, glyphs: Glyphs) -> list[Line]:
    leaders = list(_LEADER.finditer(piece.text)) or list(_SHORT_LEADER.finditer(piece.text))
    if not leaders:
        return [piece]
    parts = _cut_at(piece, [offset for leader in leaders for offset in leader.span()], glyphs)
    return [part for part in parts if part.text.strip(".·… ")]


def _cut_between_numbers(piece: Line, has_signs: bool, glyphs: Glyphs) -> list[Line]:
    """Numbers in narrow columns stand only a space apart. So do the groups of "1 234 567"."""
    if " " not in piece.text or piece.text[0].isalpha() or piece.text[-1].isalpha():
        return [piece]
    words = list(re.finditer(r"\S+", piece.text))
    if not all(_PLAIN_NUMBER.fullmatch(word[0]) or _CURRENCY.fullmatch(word[0]) for word in words):
        return [piece]
    offsets = [
        right.start()
        for left, right in pairwise(words)
        if (has_signs and _CURRENCY.fullmatch(right[0])) or _are_two_numbers(left[0], right[0])
    ]
    return _cut_at(piece, offsets, glyphs)


def _are_two_numbers(left: str, right: str) -> bool:
    if not (any(map(str.isdigit, left)) and any(map(str.isdigit, right))) or right[0] == "(":
        return False
    is_grouped = left[-1].isdigit() and not re.search("[.,]", left) and _THOUSANDS.fullmatch(right)
    return left[-1] not in ",." and not is_grouped and not (left + right).isdigit()  # or a phone number


def _with_signs(row: list[Line]) -> list[Line]:
    """Puts "$" and "%" on the number that they belong to. The number alone says which column that is."""
    is_suffix = bool(_CURRENCY.fullmatch(row[-1].text))
    kept: list[Line] = []
    for piece in row:
        last = kept[-1] if kept else None
        if last and not is_suffix and _CURRENCY.fullmatch(last.text) and _lacks_sign(piece.text):
            kept[-1] = _extended(piece, last.text, "")
        elif last and last.text[-1].isdigit() and is_value(last.text) and _is_suffix(piece, is_suffix):
            kept[-1] = _extended(last, "", piece.text)
        else:
            kept.append(piece)
    return kept


def _lacks_sign(text: str) -> bool:
    return is_value(text) and not _CURRENCY.search(text)


def _is_suffix(piece: Line, is_currency_last: bool) -> bool:
    return piece.text in ("%", ")", ")%") or (is_currency_last and bool(_CURRENCY.fullmatch(piece.text)))


def _extended(number: Line, before: str, after: str) -> Line:
    spans = [replace(span) for span in number.spans]
    spans[0].text = before + spans[0].text
    spans[-1].text += after
    return with_spans(number, spans)


def _cut_at_rules(pieces: list[Line], rules: list[BBox], glyphs: Glyphs) -> list[Line]:
    """Cuts texts of neighbouring cells that were read as one. Rules run from the left."""
    xs = [rule.x0 for rule in rules]
    cut = []
    for piece in pieces:
        parts = [piece]
        for rule in rules[bisect(xs, piece.x0 + 2) : bisect(xs, piece.x1 - 2)]:
            if rule.y0 < piece.y < rule.y1 and piece.upright:
                parts[-1:] = _cut_between_words(parts[-1], rule.x0, pieces, glyphs)
        cut += parts
    return cut


def _cut_between_words(piece: Line, x: float, others: list[Line], glyphs: Glyphs) -> list[Line]:
    """A word that overflows its cell stays whole, up to where the next column's texts start."""
    for left, right in pairwise(piece.spans):
        if abs(right.x0 - x) < piece.size and " " in (left.text[-1], right.text[0]):
            return glyphs.cut(piece, right.x0)
    column = [other for other in others if x < other.x0 < min(x + piece.size, piece.x1)]
    has_next_cell = any(level_with(piece, other) for other in column)
    for glyph in glyphs.visible(piece) if column and not has_next_cell else ():
        if sum(abs(other.x0 - glyph.x0) < 0.02 for other in column) > 1:
            return glyphs.cut(piece, glyph.x0)
    if " " not in piece.text and ".." not in piece.text:
        return [piece]
    pairs = pairwise(glyphs.visible(piece))
    spaces = [
        (a.x1 + b.x0) / 2 for a, b in pairs if b.x0 - a.x1 > 0.1 * piece.size or a.text == b.text == "."
    ]
    nearest = min(spaces, key=lambda space: abs(space - x), default=None)
    return glyphs.cut(piece, nearest) if nearest and abs(nearest - x) < 1.5 * piece.size else [piece]
