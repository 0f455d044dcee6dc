"""The text and graphics of one page, rotated so that most of its text is upright."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from archiver.converters.readers.pdf.backend import pymupdf, without_color_profiles
from archiver.converters.readers.pdf.content.drawing import Drawing, drawing_of
from archiver.converters.readers.pdf.content.fonts import readable, style_of
from archiver.converters.readers.pdf.content.glyphs import Glyphs
from archiver.converters.readers.pdf.content.hidden import INVISIBLE, without_hidden
from archiver.converters.readers.pdf.content.pieces import WIDE_SPACE, fix_pieces
from archiver.converters.readers.pdf.content.strokes import strokes_on
from archiver.converters.readers.pdf.content.text import BOLD, MONO, Line, TextSpan, line_of
from archiver.converters.readers.pdf.geometry import BBox
from archiver.converters.readers.pdf.patterns import CJK

_TEXT, _STRUCTURE, _VECTOR = 0, 2, 3
_FLAGS = (
    pymupdf.TEXT_CLIP
    | pymupdf.TEXT_COLLECT_STRUCTURE
    | pymupdf.TEXT_COLLECT_VECTORS
    | pymupdf.TEXT_PRESERVE_LIGATURES
)
_EVERYWHERE = pymupdf.INFINITE_RECT()
_HEADING_TAGS = {f"H{level}": level for level in range(1, 7)} | {"Title": 1}
_TURNS = {(0, -1): 90, (-1, 0): 180, (0, 1): 270}
_EDGE = 0.035  # of the page's height


@dataclass(slots=True, eq=False)
class PlacedImage(BBox):
    density: float  # pixels to a point


@dataclass
class PageContent:
    box: BBox
    pieces: list[Line]  # in drawing order
    drawing: Drawing
    glyphs: Glyphs
    images: list[PlacedImage] = field(default_factory=list)


@dataclass
class _Collector:
    """Walks MuPDF's blocks, which nest as the page's structure tags do."""

    mono_fonts: Container[str]
    page: BBox
    glyphs: Glyphs
    pieces: list[Line] = field(default_factory=list)
    vectors: list[dict[str, Any]] = field(default_factory=list)
    colors: set[int] = field(default_factory=set)  # of the text
    turned: Counter[int] = field(default_factory=Counter)  # characters, by the turn that would right them

    def walk(self, blocks: list[dict[str, Any]], level: int = 0, row: tuple[int, int] | None = None) -> None:
        for block in blocks:
            kind = block["type"]
            if kind == _TEXT:
                for raw in block["lines"]:
                    self._add_line(raw, level, row)
            elif kind == _VECTOR:
                block["order"] = len(self.pieces)
                self.vectors.append(block)
            elif kind == _STRUCTURE:
                tag, number, inner = block["std"], block["number"], row
                if tag == "Table":
                    inner = (number, 0)
                elif tag == "TR" and row:
                    inner = (row[0], number)
                self.walk(block.get("blocks", []), _HEADING_TAGS.get(tag, level), inner)

    def _add_line(self, raw: dict[str, Any], level: int, row: tuple[int, int] | None) -> None:
        spans = self._spans(raw["spans"])
        if not self.glyphs.strip(spans):
            return
        piece = line_of(spans, len(self.pieces))
        if not self._is_on_page(raw["bbox"], piece):
            return
        self.pieces.append(piece)
        # Browsers leave their own header and footer inside whichever tag happens to be open.
        if (level or row) and _EDGE < piece.y / self.page.y1 < 1 - _EDGE:
            piece.level, piece.row = level, row
        dx, dy = raw["dir"]
        if dx < 0.98:
            piece.upright = False
            piece.move_to(raw["bbox"])
            if max(abs(dx), abs(dy)) > 0.98:
                self.turned[_TURNS[round(dx), round(dy)]] += len(piece.text)

    def _is_on_page(self, bbox: tuple[float, float, float, float], piece: Line) -> bool:
        """False for text that is cropped away. The rest of a line that overflows the right edge is kept."""
        x0, y0, x1, y1 = bbox
        if x1 < 0 or y1 < 0 or y0 > self.page.y1:
            return False
        return x0 < self.page.x1 or (bool(self.pieces) and self.pieces[-1].baseline == piece.baseline)

    def _spans(self, raws: list[dict[str, Any]]) -> list[TextSpan]:
        """MuPDF starts a span at every wide space. Only an unusually wide one stays apart here."""
        spans: list[TextSpan] = []
        last = None
        for raw in raws:
            text, font, size = raw["text"], raw["font"], raw["size"]
            x0, _, x1, _ = raw["bbox"]
            if text == " ":
                if last and x1 - x0 > WIDE_SPACE * size and _ends_phrase(last):
                    spans.append(TextSpan("   ", x0, x1, last.baseline, size, 0, font, last.color))
                    last = None
                    continue
            elif len(text) <= 2 or not (text.isascii() and text.isprintable()):
                text = readable(text, font)
            baseline, color = raw["origin"][1], raw["color"] if raw["alpha"] else INVISIBLE
            if last and (font, size, baseline, color) == (last.font, last.size, last.baseline, last.color):
                last.text += text
                if x1 > last.x1:
                    last.x1 = x1
                elif x0 < last.x0:
                    last.x0 = x0
            elif text and size > 0.5:
                if last and last.text[-1] >= "℀" and x0 - last.x1 > 0.2 * size and _lacks_space(last, text):
                    text, x0 = " " + text, last.x1
                self.colors.add(color)
                style = style_of(font, raw["flags"]) | (MONO if font in self.mono_fonts else 0)
                spans.append(last := TextSpan(text, x0, x1, baseline, size, style, font, color))
        return spans


def read_content(page: pymupdf.Page, mono_fonts: Container[str] = ()) -> PageContent:
    """Reads the page, and rotates it in memory if its text lies on its side."""
    found = _collect(page, mono_fonts)
    for turn, characters in found.turned.most_common(1):
        if 2 * characters > sum(len(piece.text) for piece in found.pieces):
            page.set_rotation((page.rotation + turn) % 360)
            found = _collect(page, mono_fonts)
    drawing = drawing_of(found.vectors, found.page, lambda: strokes_on(page))
    pieces = without_hidden(found.pieces, found.vectors, found.colors, page, found.glyphs)
    return PageContent(found.page, fix_pieces(pieces, drawing, found.glyphs), drawing, found.glyphs)


def _collect(page: pymupdf.Page, mono_fonts: Container[str]) -> _Collector:
    # Page.get_textpage undoes the page's rotation. Without a clip it cuts lines that run off the page.
    with without_color_profiles():
        textpage = page.get_textpage(_EVERYWHERE, _FLAGS, page.rotation_matrix if page.rotation else None)
    collector = _Collector(mono_fonts, BBox(*page.rect), Glyphs(textpage))
    collector.walk(textpage.extractDICT()["blocks"])
    return collector


def _lacks_space(last: TextSpan, text: str) -> bool:
    """MuPDF finds no space after a sign such as "Ω" or "≤", since it takes those for ideographs."""
    return text[0] != " " and not CJK.match(last.text[-1]) and not CJK.match(text)


def _ends_phrase(span: TextSpan) -> bool:
    """Whether a wide space after it stands out, as it does not in justified text or after a full stop."""
    return span.style & (BOLD | MONO) == BOLD and span.text[-1].isalnum()
