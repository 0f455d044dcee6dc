"""Right-to-left text. A PDF holds it in visual order, and Markdown needs logical order."""

import re
import unicodedata
from dataclasses import replace
from itertools import groupby

from archiver.converters.readers.pdf.content.glyphs import Glyphs
from archiver.converters.readers.pdf.content.text import Line, TextSpan, with_spans
from archiver.converters.readers.pdf.patterns import RIGHT_TO_LEFT

_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_PRESENTATION_FORMS = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
_OPENS_ON_THE_LEFT = re.compile(r"[(\[]\w|\w[)\]]")
_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "9", "AN": "9", "CS": ",", "ES": ",", "ET": "%"}
_LEFT_TO_RIGHT_RUN = re.compile(r"L(?:[^R]*[L9])?|%?9+(?:,9+)*%?")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?")


def is_right_to_left(text: str) -> bool:
    if text.isascii() or not (letters := RIGHT_TO_LEFT.findall(text)):
        return False
    return 2 * len(letters) > sum(map(str.isalpha, text))


def logical(line: Line, glyphs: Glyphs) -> Line:
    """The line in logical order."""
    if line.text.isascii() or not RIGHT_TO_LEFT.search(line.text):
        return line
    drawn = _drawn(line, glyphs)
    if len(RIGHT_TO_LEFT.findall(_plain("".join(text for text, _ in drawn)))) < len(
        RIGHT_TO_LEFT.findall(line.text)
    ):
        return line  # some letters were not found, and MuPDF's own order is better than a gap
    kinds = "".join(_KINDS.get(unicodedata.bidirectional(text[0]), " ") for text, _ in drawn)
    if is_right_to_left(line.text):
        ordered = _reversed(drawn, kinds)
    else:
        ordered = list(drawn)
        for run in _RIGHT_TO_LEFT_RUN.finditer(kinds):
            ordered[run.start() : run.end()] = _reversed(drawn[run.start() : run.end()], run[0])
    spans = [
        replace(span, text=_plain("".join(text for text, _ in group)))
        for span, group in groupby(ordered, key=lambda item: item[1])
    ]
    made = with_spans(line, spans)
    made.x0, made.x1 = line.x0, line.x1
    return made


def _drawn(line: Line, glyphs: Glyphs) -> list[tuple[str, TextSpan]]:
    """Each letter, with its marks and the rest of its ligature, from the left."""
    placed = {(glyph.x0, glyph.x1, glyph.text): span for span in line.spans for glyph in glyphs.of(span)}
    marks = [key for key in placed if key[1] - key[0] < 0.01 or unicodedata.combining(key[2])]
    letters = sorted(placed.keys() - marks)
    texts = {letter: letter[2] for letter in letters}
    for x0, x1, text in marks if letters else ():
        if unicodedata.combining(text):
            texts[min(letters, key=lambda key: abs(key[0] + key[1] - x0 - x1))] += text
        else:
            texts[min(letters, key=lambda key: abs(key[1] - x0))] += text
    drawn: list[tuple[str, TextSpan]] = []
    reach = line.x1
    for letter in letters:
        if drawn and letter[0] - reach > 0.15 * line.size:
            drawn.append((" ", drawn[-1][1]))
        drawn.append((texts[letter], placed[letter]))
        reach = letter[1]
    return drawn or [(span.text, span) for span in line.spans]


def _reversed(drawn: list[tuple[str, TextSpan]], kinds: str) -> list[tuple[str, TextSpan]]:
    """From the right, except within numbers and words of left-to-right scripts."""
    # Some programs record the bracket that was typed, and others the shape that is drawn.
    is_shaped = _OPENS_ON_THE_LEFT.search("".join(text for text, _ in drawn))
    turned = [(text.translate(_MIRRORED) if is_shaped else text, span) for text, span in drawn]
    for run in _LEFT_TO_RIGHT_RUN.finditer(kinds):
        turned[run.start() : run.end()] = reversed(drawn[run.start() : run.end()])
    return turned[::-1]


def _plain(text: str) -> str:
    return _PRESENTATION_FORMS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
