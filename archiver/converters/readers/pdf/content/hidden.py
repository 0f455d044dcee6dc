"""Takes out text that the page does not show: invisible, in the colour of its ground, or painted over."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.content.glyphs import Glyphs
from archiver.converters.readers.pdf.content.text import Line, TextSpan, with_spans
from archiver.converters.readers.pdf.geometry import BBox, BoxIndex

INVISIBLE = -1  # in place of a span's colour
_PALE = 0xF8F8F8  # these bits are set in white, and in what cannot be told from it
_FAINTEST = 6  # of 255: a smaller difference between pixels cannot be seen
_LONGEST_SIDE = 2_000  # pixels


@dataclass(slots=True, eq=False)
class _Paint(BBox):
    """An opaque rectangle."""

    color: int
    order: int  # how many pieces were drawn before it


def without_hidden(
    pieces: list[Line], vectors: list[dict[str, Any]], colors: set[int], page: pymupdf.Page, glyphs: Glyphs
) -> list[Line]:
    """Each vector has the "order" of the next piece. `colors` are those of all the text."""
    paints = [
        _Paint(x0, y0, x1, y1, vector["color"] & 0xFFFFFF, vector["order"])
        for vector in vectors
        if vector["isrect"] and vector["alpha"] == 255 and not vector["stroked"]
        for x0, y0, x1, y1 in (vector["bbox"],)
        if y1 - y0 > 4 < x1 - x0
    ]
    has_faint = any(color & _PALE == _PALE for color in colors)  # as INVISIBLE is
    if not (paints or has_faint):
        return pieces
    view = _View(page, BoxIndex(pieces), BoxIndex(paints))
    hidden: set[TextSpan] = set()
    for paint in paints:
        for piece in view.pieces.touching(paint, -1):
            may_hide = piece.order < paint.order or piece.lead.color == paint.color
            if may_hide and piece.upright and paint.y0 < piece.y0 + 2 < piece.baseline < paint.y1:
                hidden.update(view.covered(piece, paint, glyphs))
    for piece in pieces if has_faint else ():
        hidden.update(
            span for span in piece.spans if span.color & _PALE == _PALE and view.is_faint(span, piece)
        )
    return [part for piece in pieces for part in _without(piece, hidden, glyphs)] if hidden else pieces


def _without(piece: Line, hidden: set[TextSpan], glyphs: Glyphs) -> list[Line]:
    if hidden.isdisjoint(piece.spans):
        return [piece]
    runs: list[list[TextSpan]] = [[]]
    for span in piece.spans if piece.upright else ():
        if span in hidden:
            runs.append([])
        else:
            runs[-1].append(span)
    if not piece.upright and not hidden.issuperset(piece.spans):
        return [piece]
    return [with_spans(piece, run) for run in runs if glyphs.strip(run)]


@dataclass
class _View:
    """Blending and masks can make any paint transparent, so the rendered page has the last word."""

    page: pymupdf.Page
    pieces: BoxIndex[Line]
    paints: BoxIndex[_Paint]

    def covered(self, piece: Line, paint: _Paint, glyphs: Glyphs) -> Iterator[TextSpan]:
        trial = replace(piece)
        spans = glyphs.isolate(trial, paint)
        for span in spans:
            box = _box_of(span, piece)
            if span.color == INVISIBLE or not paint.encloses(box, 0.5 * span.size):
                continue
            box.x0, box.x1 = max(box.x0, paint.x0), min(box.x1, paint.x1)
            is_replaced = any(piece.order < paint.order <= other.order for other in self._over(box, piece))
            if is_replaced or self._is_blank(box):
                piece.spans = trial.spans
                yield span

    def is_faint(self, span: TextSpan, piece: Line) -> bool:
        box = _box_of(span, piece)
        if span.color == INVISIBLE:
            # The text layer of a scan is invisible, and says what the picture under it shows.
            is_doubled = any(other.lead.color != INVISIBLE for other in self._over(box, piece))
            return is_doubled or (
                not any(image.touches(box) for image in self._images) and self._is_blank(box)
            )
        under = [
            paint for paint in self.paints.touching(box) if paint.contains(box) and paint.order <= piece.order
        ]
        ground = max(under, key=lambda paint: (paint.order, -paint.area)).color if under else 0xFFFFFF
        return ground & _PALE == _PALE and self._is_blank(box)

    def _over(self, box: BBox, piece: Line) -> list[Line]:
        """The other pieces that are drawn in the same place."""
        near = self.pieces.touching(box, -0.25 * piece.size)
        return [
            other for other in near if other is not piece and (box.contains(other) or other.contains(box))
        ]

    def _is_blank(self, box: BBox) -> bool:
        """Whether each row of its pixels has one colour, as on bare paper, a fill or a rule."""
        pixels, zoom = self._picture
        x0, y0, x1, y1 = (max(0, round(value * zoom)) for value in box.corners)
        x1, y1, samples = min(x1, pixels.width), min(y1, pixels.height), pixels.samples_mv
        rows = [samples[y * pixels.stride + x0 + 1 : y * pixels.stride + x1 - 1] for y in range(y0, y1)]
        return x1 - x0 > 3 and bool(rows) and all(max(row) - min(row) < _FAINTEST for row in rows)

    @cached_property
    def _picture(self) -> tuple[pymupdf.Pixmap, float]:
        zoom = min(1.5, _LONGEST_SIDE / max(self.page.rect.width, self.page.rect.height))
        return self.page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY), zoom

    @cached_property
    def _images(self) -> list[BBox]:
        turn = self.page.rotation_matrix
        return [BBox(*pymupdf.Rect(info["bbox"]) * turn) for info in self.page.get_image_info()]


def _box_of(span: TextSpan, piece: Line) -> BBox:
    """Around its small letters, clear of the lines above and below."""
    return BBox(span.x0, span.baseline - 0.6 * span.size, span.x1, span.baseline) if piece.upright else piece
