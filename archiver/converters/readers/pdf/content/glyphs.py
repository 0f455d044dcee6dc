"""The positions of single characters. They are slow to get, so they are read only to cut a span."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from archiver.converters.readers.pdf.backend import characters_between, pymupdf
from archiver.converters.readers.pdf.content.fonts import readable
from archiver.converters.readers.pdf.content.text import MONO, Line, TextSpan, with_spans
from archiver.converters.readers.pdf.geometry import BBox
from archiver.converters.readers.pdf.patterns import RIGHT_TO_LEFT

_SPACE_WIDTH = 0.26  # ems


class Glyph(NamedTuple):
    x0: float
    x1: float
    text: str


class Glyphs:
    def __init__(self, textpage: pymupdf.TextPage) -> None:
        self._textpage = textpage
        self._by_baseline: dict[float, list[dict[str, Any]]] = {}

    def _on_baseline(self, span: TextSpan) -> list[dict[str, Any]]:
        if (y := span.baseline) not in self._by_baseline:
            raws = _raw_spans(characters_between(self._textpage, y - span.size / 2, y + span.size / 10))
            self._by_baseline[y] = [raw for raw in raws if raw["origin"][1] == y]
        return self._by_baseline[y]

    def of(self, span: TextSpan) -> list[Glyph]:
        """The span's characters, from the left."""
        glyphs = [
            Glyph(x0, x1, character["c"])
            for raw in self._on_baseline(span)
            if raw["font"] == span.font and raw["bbox"][0] < span.x1 and raw["bbox"][2] > span.x0
            for character in raw["chars"]
            if span.x0 - 0.01 <= ((x0 := character["bbox"][0]) + (x1 := character["bbox"][2])) / 2 <= span.x1
        ]
        return sorted(glyphs, key=lambda glyph: glyph.x0 + glyph.x1)

    def visible(self, piece: Line) -> list[Glyph]:
        """The piece's characters, without spaces."""
        return [glyph for span in piece.spans for glyph in self._visible(span)]

    def _visible(self, span: TextSpan) -> list[Glyph]:
        return [glyph for glyph in self.of(span) if glyph.text.strip()]

    def strip(self, spans: list[TextSpan]) -> bool:
        """Take the spaces off both ends, and tell whether anything is left."""
        while spans and spans[-1].text.isspace():
            spans.pop()
        while spans and spans[0].text.isspace():
            del spans[0]
        if not spans:
            return False
        first, last = spans[0], spans[-1]
        if first.text[0] == " ":
            text = first.text.lstrip(" ")
            first.x0, first.text = self._trimmed_edges(first, text)[0], text
        if last.text[-1] == " ":
            text = last.text.rstrip(" ")
            last.x1, last.text = self._trimmed_edges(last, text)[1], text
        return True

    def _trimmed_edges(self, span: TextSpan, rest: str) -> tuple[float, float]:
        """Where each side would be, if the spaces that `rest` lacks were taken from it."""
        spaces, average = len(span.text) - len(rest), (span.x1 - span.x0) / len(span.text)
        # A guess would leave letters outside their span: with many spaces, or with the end on the left.
        is_unsure = (spaces > 1 and not span.style & MONO) or RIGHT_TO_LEFT.search(rest)
        if is_unsure and (visible := self._visible(span)):
            return visible[0].x0, visible[-1].x1
        if not span.style & MONO:
            average = min(average, _SPACE_WIDTH * span.size)
        return span.x0 + spaces * average, span.x1 - spaces * average

    def cut_span(self, span: TextSpan, x: float) -> tuple[list[TextSpan], list[TextSpan]]:
        """What lies left of x, and what lies right of it."""
        if span.x0 < x < span.x1 and (glyphs := self.of(span)):
            at = bisect_left([(glyph.x0 + glyph.x1) / 2 for glyph in glyphs], x)
            if 0 < at < len(glyphs):
                return [_part(span, glyphs[:at])], [_part(span, glyphs[at:])]
        return ([span], []) if span.x0 + span.x1 < 2 * x else ([], [span])

    def isolate(self, piece: Line, area: BBox) -> list[TextSpan]:
        """Cut the piece's spans at the area's sides, and return those inside it."""
        spans: list[TextSpan] = []
        covered: list[TextSpan] = []
        for span in piece.spans:
            if span.x1 <= area.x0 or area.x1 <= span.x0 or not _is_covered(span, area):
                spans.append(span)
                continue
            left = span.size * (1.1 if span.text[0] == " " else 0.3)
            right = span.size * (1.1 if span.text[-1] == " " else 0.3)
            before, inside = self.cut_span(span, area.x0) if span.x0 < area.x0 - left else ([], [span])
            after: list[TextSpan] = []
            if inside and span.x1 > area.x1 + right:
                inside, after = self.cut_span(inside[0], area.x1)
            spans += before + inside + after
            covered += inside
        piece.spans = spans
        return covered

    def cut(self, piece: Line, x: float) -> list[Line]:
        """The piece in two, unless all its text lies on one side of x."""
        left: list[TextSpan] = []
        right: list[TextSpan] = []
        for span in piece.spans:
            before, after = self.cut_span(span, x)
            left += before
            right += after
        halves = [[replace(span) for span in half] for half in (left, right)]
        return [with_spans(piece, half) for half in halves] if all(map(self.strip, halves)) else [piece]


def _is_covered(span: TextSpan, area: BBox) -> bool:
    overlap = min(span.x1, area.x1) - max(span.x0, area.x0)
    is_level = area.y0 <= span.baseline - 0.3 * span.size <= area.y1
    return is_level and overlap >= min(0.35 * span.size, (span.x1 - span.x0) / 2)


def _part(span: TextSpan, glyphs: list[Glyph]) -> TextSpan:
    text = readable("".join(glyph.text for glyph in glyphs), span.font)
    return replace(span, text=text or " ", x0=glyphs[0].x0, x1=glyphs[-1].x1)


def _raw_spans(blocks: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for block in blocks:
        yield from _raw_spans(block.get("blocks", []))
        for line in block.get("lines", ()):
            yield from line["spans"]
