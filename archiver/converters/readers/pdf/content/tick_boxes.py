"""Tick boxes and radio buttons that are only drawn, as on a form that was printed to PDF."""

from collections.abc import Iterator

from archiver.converters.readers.pdf.content.drawing import Drawing, Fill
from archiver.converters.readers.pdf.content.strokes import Stroke
from archiver.converters.readers.pdf.content.text import Line, TextSpan, line_of, renumbered
from archiver.converters.readers.pdf.geometry import BBox, BoxIndex

TICKED, UNTICKED = "☑", "☐"
_SMALLEST, _LARGEST = 5.5, 20  # points
_MOST_MARKS = 1_000  # more are the points of a plot
_TICKS = frozenset("xX×✓✔✗✘✕√•●")  # a form field's own sign is none of these


def with_tick_boxes(pieces: list[Line], drawing: Drawing) -> list[Line]:
    """Adds a character for each box beside a label, and takes its strokes off the page."""
    boxes = list(_boxes(drawing)) if len(drawing.marks) + len(drawing.shapes) < _MOST_MARKS else []
    texts = BoxIndex(pieces if boxes else ())
    done: list[BBox] = []
    for box in boxes:
        inside = [piece for piece in texts.touching(box) if box.contains(piece) or piece.contains(box)]
        # A lone circle is more often a point of a plot.
        is_sure = (
            not (isinstance(box, Stroke) and box.is_round) or sum(abs(b.y - box.y) < 0.1 for b in boxes) > 1
        )
        label = _label(box, [p for p in texts.touching(box, 25 * box.height) if p not in inside], is_sure)
        if not label or any(piece.text not in _TICKS for piece in inside) or any(map(box.contains, done)):
            continue
        if _is_in_chart(box, drawing) or label not in pieces:
            continue
        sign = TICKED if inside or _is_marked(box, drawing) else UNTICKED
        made = line_of([TextSpan(sign, box.x0, box.x1, label.baseline, label.size, 0, "", 0)], 0)
        made.row = label.row
        pieces = [piece for piece in pieces if piece not in inside]
        pieces.insert(pieces.index(label) + (label.x < box.x), made)
        done.append(box)
    if done:
        drawing.remove(lambda part: any(box.encloses(part, 0.4 * box.width) for box in done))
    return renumbered(pieces) if done else pieces


def _boxes(drawing: Drawing) -> Iterator[BBox]:
    """Small outlines, small squares of four rules, and solid shapes with a white tick on them."""
    yield from (mark for mark in drawing.marks if mark.is_closed and _is_square(mark))
    ticks = [mark for mark in drawing.marks if not mark.is_closed and mark.color == 0xFFFFFF]
    for solid in (*drawing.fills, *drawing.shapes) if ticks else ():
        if _is_square(solid) and any(map(solid.encloses, ticks)):
            yield solid
    short = [rule for rule in drawing.vertical if _SMALLEST < rule.height < _LARGEST]
    for top in (rule for rule in drawing.horizontal if short and rule.width < _LARGEST):
        sides = [
            r for r in short if abs(r.y0 - top.y0) < 1 and min(abs(r.x0 - top.x0), abs(r.x0 - top.x1)) < 1
        ]
        if len(sides) == 2 and _is_square(box := BBox(top.x0, top.y0, top.x1, sides[0].y1)):
            yield box


def _is_square(box: BBox) -> bool:
    return _SMALLEST < box.width < _LARGEST and abs(box.width - box.height) < 0.2 * box.width


def _label(box: BBox, pieces: list[Line], is_sure: bool) -> Line | None:
    """The text right after it, else the nearest before it."""
    level = [
        p for p in pieces if p.upright and abs(p.y - box.y) < 0.5 * p.size and box.height > 0.55 * p.size
    ]
    after = [piece for piece in level if -1 < piece.x0 - box.x1 < 2 * piece.size]
    before = [piece for piece in level if piece.x1 < box.x0 + 1]
    if after:
        return min(after, key=lambda piece: piece.x0)
    return max(before, key=lambda piece: piece.x1, default=None) if is_sure else None


def _inner(box: BBox, drawing: Drawing) -> list[BBox]:
    parts = (*drawing.marks, *drawing.shapes, *drawing.fills)
    return [
        part
        for part in parts
        if part is not box and box.encloses(part, 0.4 * box.width) and box.contains(part)
    ]


def _is_in_chart(box: BBox, drawing: Drawing) -> bool:
    """Whether it is filled with a colour as a chart's keys are, or stands on an axis as its bars do."""
    rules = (*drawing.horizontal, *drawing.vertical)
    if any(rule.width + rule.height > 3 * box.width and box.touches(rule, 0.2) for rule in rules):
        return True
    paints = [
        p
        for p in _inner(box, drawing)
        if isinstance(p, Fill) and p.area > 0.8 * box.area and not p.is_outline
    ]
    return isinstance(box, Stroke) and any(0 < paint.color & 0xE0E0E0 != 0xE0E0E0 for paint in paints)


def _is_marked(box: BBox, drawing: Drawing) -> bool:
    """Whether it holds a stroke that is no outline, or something smaller than itself, or is black."""
    parts = _inner(box, drawing)
    strokes = [part for part in parts if isinstance(part, Stroke)]
    return (
        any(not stroke.is_closed and not stroke.sides for stroke in strokes)
        or any(0.05 * box.area < part.area < 0.75 * box.area for part in parts if part not in strokes)
        or any(isinstance(part, Fill) and not part.is_outline and not part.color for part in parts)
    )
