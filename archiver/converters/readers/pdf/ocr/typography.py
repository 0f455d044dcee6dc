"""Recognised lines as text with a position, a size and a weight, all measured from their ink."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from archiver.converters.readers.pdf.content.glyphs import Glyph, Glyphs
from archiver.converters.readers.pdf.content.text import BOLD, Line, TextSpan, line_of
from archiver.converters.readers.pdf.geometry import BBox, BoxIndex
from archiver.converters.readers.pdf.ocr.engines import Reading
from archiver.converters.readers.pdf.ocr.morphology import Array, runs_of_true
from archiver.converters.readers.pdf.ocr.segmentation import TextBox
from archiver.converters.readers.pdf.patterns import CJK

_FONT = "OCR"
_ASCENDER, _X_HEIGHT, _IDEOGRAPH = 0.71, 0.49, 0.92  # ems
_SHORT_LETTERS = re.compile(r"[acegmnopqrsuvwxyzаг-еж-икл-ух-я.,:;\-–— ]+")
_DESCENDING = re.compile(r"[gjpqyQJ,;()\[\]{}/|@$_]|[^\x00-\x7f]")
_LEADER_END = re.compile(r"^(?:\. ?[.…]|…|\.(?= |\d+[.,]))[. …]*|(?:\. ?[.…]|…)[. …]*$")
_BOLD_LINE, _BOLD_WORD = 1.2, 1.32  # times the stroke of the running text


@dataclass(slots=True)
class Word:
    text: str
    x0: float
    x1: float
    stroke: float  # the thickness of its strokes


@dataclass(slots=True, eq=False)
class OcrLine(BBox):
    """In points."""

    words: list[Word]
    baseline: float
    size: float

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def stroke(self) -> float:
        return weighted_median([(word.stroke, len(word.text)) for word in self.words])


class OcrGlyphs(Glyphs):
    """The characters of recognised text, spread evenly over each word."""

    def __init__(self, lines: list[OcrLine]) -> None:
        self._lines = defaultdict(list)
        for line in lines:
            self._lines[line.baseline].append(line)

    def of(self, span: TextSpan) -> list[Glyph]:
        glyphs: list[Glyph] = []
        for line in self._lines.get(span.baseline, ()):
            for word in line.words:
                if word is not line.words[0]:
                    glyphs.append(Glyph(glyphs[-1].x1, word.x0, " "))
                step = (word.x1 - word.x0) / len(word.text)
                glyphs += (
                    Glyph(word.x0 + n * step, word.x0 + (n + 1) * step, c) for n, c in enumerate(word.text)
                )
        return sorted(glyph for glyph in glyphs if span.x0 <= (glyph.x0 + glyph.x1) / 2 <= span.x1)


def measured(read: dict[TextBox, Reading], zoom: float) -> list[OcrLine]:
    lines = [_measured(box, reading, zoom) for box, reading in read.items()]
    # Ink from a neighbour or a superscript makes a line look too tall, but leaves its small letters alone.
    heights = {
        line: _x_height(box.darkness) / zoom
        for line, box in zip(lines, read, strict=True)
        if sum(map(str.islower, line.text)) > max(8, 0.6 * len(line.text))
    }
    ratio = np.median([line.size / height for line, height in heights.items()] or 1)
    for line, height in heights.items():
        if line.size > 1.17 * ratio * height:
            line.size = float(ratio * height)
    return lines


def without_leaders(lines: list[OcrLine]) -> list[OcrLine]:
    """Of a dot leader, only the dots next to a text are read. Several such texts show that they are one."""
    texts = [line for line in lines if line.text.strip(". …")]
    led = [line for line in texts if _LEADER_END.search(line.text)]
    if len(led) < 4:
        return lines
    for line in led:
        line.words = [word for word in line.words if word.text.strip(".…")]
        for word in line.words:
            word.text = _LEADER_END.sub("", word.text)
    return texts


def _x_height(darkness: Array) -> int:
    rows = darkness.sum(axis=1)
    return int((rows >= 0.4 * rows.max()).sum())


def _measured(box: TextBox, reading: Reading, zoom: float) -> OcrLine:
    ink, text = box.darkness > 110, reading.text
    height = len(ink)
    bottoms = height - ink[::-1].argmax(axis=0)[ink.any(axis=0)]
    baseline = height
    if bottoms.size and (_DESCENDING.search(text) or len(text) > 12):
        counts = np.convolve(np.bincount(bottoms, minlength=height + 1), (1, 2, 1), "same")
        baseline = int(counts[height // 2 + 1 :].argmax()) + height // 2 + 1
    rows = box.darkness.sum(axis=1).cumsum()
    ascent = max(baseline - int(np.searchsorted(rows, 0.002 * rows[-1])), 2)
    size = ascent / (_X_HEIGHT if _SHORT_LETTERS.fullmatch(text) else _ASCENDER)
    if CJK.search(text):
        size, baseline = height / _IDEOGRAPH, round(0.88 * height)
    words = [
        Word(word, (box.x0 + x0) / zoom, (box.x0 + x1) / zoom, _stroke(box.darkness[:, x0:x1]) / zoom)
        for word, (x0, x1) in zip(reading.words, _word_edges(ink, reading.spaces), strict=True)
    ]
    x0, y0, x1, y1 = (edge / zoom for edge in box.corners)
    return OcrLine(x0, y0, x1, y1, words, (box.y0 + baseline) / zoom, size / zoom)


def _word_edges(ink: Array, spaces: list[float]) -> list[tuple[int, int]]:
    """Each space is the widest blank near where the engine saw it."""
    blanks, reach = runs_of_true(ink.sum(axis=0) == 0).tolist(), 0.35 * len(ink)
    edges = [0]
    for x in spaces:
        near = [blank for blank in blanks if blank[0] - reach < x < blank[1] + reach and blank[0] > edges[-1]]
        edges += max(near, key=lambda blank: blank[1] - blank[0], default=[max(int(x), edges[-1] + 1)] * 2)
    edges.append(max(ink.shape[1], edges[-1] + 1))
    return list(zip(edges[::2], edges[1::2], strict=True))


def _stroke(darkness: Array) -> float:
    """Twice the area over the outline."""
    padded = np.pad(darkness, 1).astype(np.float32)
    outline = np.hypot(np.diff(padded, axis=0)[:, 1:], np.diff(padded, axis=1)[1:]).sum()
    return float(2 * padded.sum() / max(outline, 1))


def _even_out(groups: list[list[OcrLine]]) -> None:
    """Give one size to the lines of a paragraph, and to paragraphs of about one size: measuring is coarse."""
    for lines in groups:
        usual = weighted_median([(line.size, len(line.text)) for line in lines])
        for line in lines:
            if abs(line.size / usual - 1) < (0.14 if len(line.text) > 12 else 0.4):
                line.size = usual
    waiting = [line for lines in groups for line in lines]
    while waiting:
        usual = weighted_median([(line.size, len(line.text)) for line in waiting])
        for line in waiting:
            if abs(line.size / usual - 1) < 0.07:
                line.size = usual
        waiting = [line for line in waiting if line.size != usual]


def add_bullets(lines: list[OcrLine], marks: list[BBox]) -> None:
    """Put "•" before each line that has a dot to its left, and "-" before each with a dash."""
    index = BoxIndex(marks)
    for line in lines:
        size = line.size
        near = index.touching(BBox(line.x0 - 3.2 * size, line.y0, line.x0 - 0.2 * size, line.y1))
        if len(near) == 1 and 0.15 * size < line.baseline - (mark := near[0]).y < 0.55 * size:
            is_dot = 0.13 * size < mark.height and abs(mark.width - mark.height) < 0.12 * size
            if is_dot or max(2 * mark.height, 0.2 * size) < mark.width < size:
                line.words.insert(0, Word("•" if is_dot else "-", mark.x0, mark.x1, line.stroke))
                line.x0 = mark.x0


def pieces_of(paragraphs: list[list[OcrLine]]) -> list[Line]:
    """The lines in the form that the layout takes, with bold where strokes are thicker than is usual."""
    _even_out(paragraphs)
    lines = [line for paragraph in paragraphs for line in paragraph]
    size = weighted_median([(line.size, len(line.text)) for line in lines])
    stroke = weighted_median([(line.stroke, len(line.text)) for line in lines if line.size == size])
    pieces: list[Line] = []
    for number, paragraph in enumerate(paragraphs):
        for line in paragraph:
            usual = stroke * (line.size / size) ** (
                0.7 if line.size > size else 0.2
            )  # blur thickens small type
            # The layout joins neighbours in the order, so a number is skipped after each paragraph.
            pieces.append(line_of(_spans(line, usual), len(pieces) + number))
    return pieces


def _spans(line: OcrLine, usual_stroke: float) -> list[TextSpan]:
    thinnest = min((word.stroke for word in line.words if len(word.text) > 2), default=line.stroke)
    is_all_bold = thinnest > 1.1 * usual_stroke and line.stroke > _BOLD_LINE * usual_stroke
    spans: list[TextSpan] = []
    for is_thick, group in groupby(line.words, lambda w: is_all_bold or w.stroke > _BOLD_WORD * usual_stroke):
        words = list(group)
        text = " ".join(word.text for word in words)
        style = BOLD if is_thick and len(text) > (2 if is_all_bold else 4) else 0
        span = TextSpan(text, words[0].x0, words[-1].x1, line.baseline, line.size, style, _FONT, 0)
        if spans:
            spans.append(replace(span, text=" ", x0=spans[-1].x1, x1=span.x0, style=0))
        spans.append(span)
    return spans


def weighted_median(values: list[tuple[float, int]]) -> float:
    values = sorted(values)
    totals = np.cumsum([weight for _, weight in values])
    return values[int(np.searchsorted(totals, totals[-1] / 2))][0]
