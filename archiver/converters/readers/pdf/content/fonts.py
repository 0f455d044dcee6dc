"""What a font's name and flags say about its text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from statistics import median

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.content.text import BOLD, ITALIC, MONO, Line

OCR_FONT = "GlyphLessFont"

_ODD = re.compile("[\x00-\x1f\x7f-\xa0\xa8\xaf\xb4\xb8\u02c6-\u02dd\u200b\ue000-\uf8ff\ufb00-\ufb06\ufeff]")
# TeX's older fonts draw an accent, then the letter under it.
_ACCENTS = dict(
    zip("¨´ˆ˜ˇ˘˚¯˙˝¸", "\u0308\u0301\u0302\u0303\u030c\u0306\u030a\u0304\u0307\u030b\u0327", strict=True)
)
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([a-zA-Zı])")
# The Symbol font's letters, which word processors file under private code points.
_SYMBOLS = dict(
    zip(
        "abcdefghiklmnopqrstuwxyzDFGLPQSWY\xa3\xb3\xb1\xb4\xb0\xae\xac\xb9\xbb\xa5",
        "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΨ≤≥±×°→←≠≈∞",
        strict=True,
    )
)
_TICKS = {"3": "✓", "4": "✓", "8": "✗", "\uf0fc": "✓", "\uf0fb": "✗", "\uf0fe": "☑", "\uf0a8": "☐"}
_TEX_LIGATURES = {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}


@lru_cache(maxsize=1024)
def is_math(font: str) -> bool:
    return bool(patterns.MATH_FONT.search(font))


@lru_cache(maxsize=1024)
def style_of(font: str, flags: int) -> int:
    if font == OCR_FONT or is_math(font):
        return 0
    bold = flags & pymupdf.TEXT_FONT_BOLD or patterns.BOLD_FONT.search(font)
    italic = flags & pymupdf.TEXT_FONT_ITALIC or patterns.ITALIC_FONT.search(font)
    mono = flags & pymupdf.TEXT_FONT_MONOSPACED or patterns.MONO_FONT.search(font)
    return (BOLD if bold else 0) | (ITALIC if italic else 0) | (MONO if mono else 0)


def monospaced_fonts(pieces: Iterable[Line]) -> frozenset[str]:
    """The fonts that are monospaced, though their names and flags do not say so."""
    pitches: dict[str, dict[str, float]] = defaultdict(dict)
    for piece in pieces:
        for span in piece.spans:
            text = span.text
            if not span.style & MONO and len(text) > 3 and text.isascii() and not text.isdigit():
                pitches[span.font][text] = (span.x1 - span.x0) / len(text) / span.size
    found = set()
    for font, pitch_by_text in pitches.items():
        usual = median(pitch_by_text.values())
        even = [text for text, pitch in pitch_by_text.items() if abs(pitch - usual) < 0.001]
        # Figures have one width in most fonts, and so have lines that differ only in their figures.
        letters = {letter for text in even for letter in text if letter.islower()}
        is_varied = len(letters) > 7 and len(set(map(len, even))) > 2
        if len(even) >= max(4, 0.7 * len(pitch_by_text)) and is_varied and font != OCR_FONT:
            found.add(font)
    return frozenset(found)


@lru_cache(maxsize=1024)
def readable(text: str, font: str) -> str:
    """The characters that a reader sees, where the font files them under others."""
    if len(text) <= 2 and (sign := text.strip()):
        if patterns.DRAWING_FONT.match(font):
            return ""
        if patterns.DINGBAT_FONT.search(font) and (sign.isascii() or _ODD.match(sign)):
            return text.replace(sign, _TICKS.get(sign, "•"))
        if text in ("o", "o ") and font.startswith("CourierNew"):
            return text.replace("o", "◦")  # Word's second bullet
    if not _ODD.search(text):
        return text
    text = _ACCENTED.sub(_composed, text)
    return _ODD.sub(lambda match: _plain(match[0], font), text)


def _composed(match: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", match[2].replace("ı", "i") + _ACCENTS[match[1]])
    return letter if len(letter) == 1 else match[0]


def _plain(character: str, font: str) -> str:
    if "\uf020" <= character <= "\uf0ff":
        code = chr(ord(character) - 0xF000)
        if "symbol" in font.lower() and (code in _SYMBOLS or code.isascii()):
            return _SYMBOLS.get(code, code)
        return _TICKS.get(character, " " if code == " " else "•")
    if "\ufb00" <= character <= "\ufb06":
        return unicodedata.normalize("NFKC", character)
    if character in "\u200b\ufeff":
        return ""
    return _TEX_LIGATURES.get(character, " ") if character <= "\xa0" else character
