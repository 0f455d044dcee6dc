"""Whether a page may show text that it does not hold, so that OCR should look at it."""

import re
from collections import defaultdict
from enum import Enum, auto

from archiver.converters.readers.pdf.content.fonts import is_math
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import MONO, Line

_STAMP = 100  # characters that a scanner or library may have put on a scan, outside its margins
_MARGIN = 0.12  # of the page's height
_OUTLINED_LETTERS = 300
_SAMPLE, _FEWEST_LETTERS = 400, 120  # characters of each font
# What a wrong character map makes of letters. Other scripts are taken to be what they say.
_NOT_LETTERS = re.compile("[^!-&*+<->@-~\xa1-\xff\ue000-\uf8ff\ufffd]+")
_WITHOUT_COMMON_LETTERS = dict.fromkeys(map(ord, "etaoinsrETAOINSR"))
_COMMON_SHARE = 0.42  # languages in Latin script have 0.5 to 0.7


class Cause(Enum):
    SCAN = auto()  # or type that was turned into curves
    CHARACTER_MAP = auto()  # a font that names other characters than it draws


def why_unreadable(content: PageContent) -> Cause | None:
    if garbled_pieces(content):
        return Cause.CHARACTER_MAP
    pictured = sum(image.area for image in content.images) / content.box.area
    is_outlined = len(content.drawing.shapes) > _OUTLINED_LETTERS
    if (pictured < (0.3 if content.pieces else 0.1) and not is_outlined) or not has_little_text(content):
        return None
    return Cause.SCAN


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
        text = "".join([piece.text for piece in pieces[:12]])[:_SAMPLE]
        if 2 * text.count("\ufffd") > len(text) > (20 if len(by_font) > 1 else 0):
            return pieces
        if len(text) > _FEWEST_LETTERS and not pieces[0].style & MONO and not is_math(font):
            letters = _NOT_LETTERS.sub("", text)
            common = len(letters) - len(letters.translate(_WITHOUT_COMMON_LETTERS))
            if len(letters) > max(_FEWEST_LETTERS, len(text) / 2) and common < _COMMON_SHARE * len(letters):
                return pieces
    return []
