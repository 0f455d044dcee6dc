"""Whether a page may show text that it does not hold, so that OCR should look at it."""

import re
from collections import defaultdict
from enum import Enum, auto

from archiver.converters.readers.pdf.content.fonts import is_math
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import MONO, Line
from archiver.converters.readers.pdf.patterns import CAPTION

_STAMP = 100  # characters that a scanner or library may have put on a scan, outside its margins
_MARGIN = 0.12  # of the page's height
_OUTLINED_LETTERS = 300
_FEWEST_PIXELS = 800  # on the longer side of a scan that does not fill its page
_SAMPLE_PIECES, _FEWEST_LETTERS = 10, 120  # of each font
# What a wrong character map makes of letters. Other scripts are taken to be what they say.
_NOT_LETTERS = re.compile("[^!-&*+<->@-~\xa1-\xff\ue000-\uf8ff\ufffd]+")
_HEX_OR_RULE = re.compile(r"0x[0-9A-Fa-f]+|[=_*#~]{2,}")
_WITHOUT_COMMON_LETTERS = dict.fromkeys(map(ord, "etaoinsrETAOINSR"))
_COMMON_SHARE = 0.42  # languages in Latin script have 0.5 to 0.7


class Cause(Enum):
    SCAN = auto()  # or type that was turned into curves
    CHARACTER_MAP = auto()  # a font that names other characters than it draws


def why_unreadable(content: PageContent) -> Cause | None:
    if garbled_pieces(content):
        return Cause.CHARACTER_MAP
    area, pieces = content.box.area, content.pieces
    pictured = sum(image.area for image in content.images) / area
    # A logo or a diagram has too few pixels for a page of text, or has a caption.
    longest = max((image.density * max(image.width, image.height) for image in content.images), default=0)
    is_pictured = pictured > 0.85 or (pictured > (0.3 if pieces else 0.1) and longest >= _FEWEST_PIXELS)
    if not (is_pictured or len(content.drawing.shapes) > _OUTLINED_LETTERS) or not has_little_text(content):
        return None
    is_figure = pictured <= 0.85 and any(CAPTION.match(piece.text) for piece in pieces)
    return None if is_figure else Cause.SCAN


def has_little_text(content: PageContent) -> bool:
    """Whether its text may be no more than stamps and a page number."""
    inner = (p for p in content.pieces if p.upright and _MARGIN < p.y / content.box.height < 1 - _MARGIN)
    return sum(len(piece.text) for piece in inner) <= _STAMP


def garbled_pieces(content: PageContent) -> list[Line]:
    """The pieces in a font whose text has the letters of no language. It may also be a list of codes."""
    by_font = defaultdict(list)
    for piece in content.pieces:
        by_font[piece.lead.font].append(piece)
    for font, pieces in by_font.items():
        text = "".join([piece.text for piece in pieces[:: len(pieces) // _SAMPLE_PIECES + 1]])
        if 2 * text.count("\ufffd") > len(text) > (20 if len(by_font) > 1 else 0):
            return pieces
        is_text = len(text) > _FEWEST_LETTERS and not pieces[0].style & MONO and not is_math(font)
        if is_text and _is_garbled(text) and _is_garbled("".join([piece.text for piece in pieces])):
            return pieces
    return []


def _is_garbled(text: str) -> bool:
    letters = _NOT_LETTERS.sub("", _HEX_OR_RULE.sub("", text))
    common = len(letters) - len(letters.translate(_WITHOUT_COMMON_LETTERS))
    return len(letters) > max(_FEWEST_LETTERS, len(text) / 2) and common < _COMMON_SHARE * len(letters)
