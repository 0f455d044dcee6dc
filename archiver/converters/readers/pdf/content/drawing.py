"""A page's vector graphics, sorted into rules, filled rectangles and everything else."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from archiver.converters.readers.pdf.content.strokes import Stroke
from archiver.converters.readers.pdf.geometry import BBox, around, bands, bounds, columns

_THICKEST_RULE, _HEAVY_RULE = 3.5, 6.5  # only a long one may be heavy
_WHITE = 0xFFFFFF
_SMALLEST_CELL = 14
_MOST_EXACT = 5_000  # more vectors are a map or a plot


@dataclass(slots=True, eq=False)
class Fill(BBox):
    color: int
    is_outline: bool = False  # a frame, which sets text off as a fill does


@dataclass(slots=True)
class Drawing:
    horizontal: list[BBox] = field(default_factory=list)  # rules, with no height
    vertical: list[BBox] = field(default_factory=list)  # rules, with no width
    fills: list[Fill] = field(default_factory=list)
    shapes: list[BBox] = field(default_factory=list)  # curves and slanted lines
    dashes: list[BBox] = field(default_factory=list)  # rules about as long as a letter
    marks: list[Stroke] = field(default_factory=list)  # small strokes, such as tick boxes and ticks

    def remove(self, is_unwanted: Callable[[BBox], bool]) -> None:
        self.horizontal = [rule for rule in self.horizontal if not is_unwanted(rule)]
        self.vertical = [rule for rule in self.vertical if not is_unwanted(rule)]
        self.fills = [fill for fill in self.fills if not is_unwanted(fill)]
        self.shapes = [shape for shape in self.shapes if not is_unwanted(shape)]


def drawing_of(
    vectors: list[dict[str, Any]], page: BBox, exact_strokes: Callable[[], Iterable[Stroke]] = tuple
) -> Drawing:
    """`vectors` are the text page's. The slower `exact_strokes` is called if a stroke looks thick."""
    drawing = Drawing()
    largest = 0.8 * page.area
    is_padded = len(vectors) < _MOST_EXACT and _has_padded_stroke(vectors)
    rectangles: dict[tuple[int, int, int], list[BBox]] = defaultdict(list)  # by colour, top and bottom
    for vector in vectors:
        x0, y0, x1, y1 = vector["bbox"]
        width, height = x1 - x0, y1 - y0
        if not vector["alpha"] or width * height > largest or (is_padded and vector["stroked"]):
            continue
        if x1 < 0 or y1 < 0 or x0 > page.x1 or y0 > page.y1:
            continue
        is_line = vector["stroked"] and vector["isrect"]
        if height <= _HEAVY_RULE and width > (2 if height <= _THICKEST_RULE or is_line else 40) * height:
            drawing.horizontal.append(BBox(x0, (y0 + y1) / 2, x1, (y0 + y1) / 2))
        elif is_line and width <= _HEAVY_RULE and height > 2 * width:
            drawing.vertical.append(BBox((x0 + x1) / 2, y0, (x0 + x1) / 2, y1))
        elif vector["isrect"] or (width <= _THICKEST_RULE and height > 2 * width):
            rectangles[vector["color"] & _WHITE, round(y0), round(y1)].append(BBox(x0, y0, x1, y1))
        elif vector["color"] & _WHITE != _WHITE and max(width, height) >= 2:
            drawing.shapes.append(BBox(x0, y0, x1, y1))
    for (color, _, _), row in rectangles.items():
        for box in (
            map(around, columns(row, 0.2)) if len(row) > 1 else row
        ):  # a stripe may be painted in parts
            if box.width <= _THICKEST_RULE and box.height > 2 * box.width:
                drawing.vertical.append(BBox(box.x, box.y0, box.x, box.y1))
            elif color != _WHITE and max(box.width, box.height) >= 2:
                drawing.fills.append(Fill(*box.corners, color))
    for stroke in exact_strokes() if is_padded else ():
        if page.touches(stroke):
            _add_stroke(stroke, drawing, largest)
    drawing.dashes = [rule for rule in drawing.horizontal if 2.2 < rule.width < 6.5]
    drawing.horizontal = merge_horizontal(drawing.horizontal)
    drawing.vertical = merge_vertical(drawing.vertical)
    return drawing


def _has_padded_stroke(vectors: list[dict[str, Any]]) -> bool:
    """Whether a stroke's bounds leave its form unknown. That does not matter in a solid icon or picture."""
    for index, vector in enumerate(vectors):
        x0, y0, x1, y1 = vector["bbox"]
        if not vector["stroked"] or x1 - x0 <= _THICKEST_RULE or y1 - y0 <= _THICKEST_RULE:
            continue
        short, long = sorted((x1 - x0, y1 - y0))
        if vector["isrect"]:
            if short > _HEAVY_RULE or long <= 2 * short:
                return True
        elif not any(
            _is_solid_at(other, BBox(x0, y0, x1, y1)) for other in vectors[max(0, index - 1) : index + 2]
        ):
            return True
    return False


def _is_solid_at(vector: dict[str, Any], place: BBox) -> bool:
    box = BBox(*vector["bbox"])
    is_solid = not (vector["stroked"] or vector["isrect"] or vector["color"] & _WHITE == _WHITE)
    return is_solid and max(box.width, box.height) > _SMALLEST_CELL and box.contains(place)


def _add_stroke(stroke: Stroke, drawing: Drawing, largest: float) -> None:
    pad = stroke.thickness / 2
    outer = stroke.x0 - pad, stroke.y0 - pad, stroke.x1 + pad, stroke.y1 + pad
    is_rectangle = stroke.is_closed and len(stroke.sides) == 4 and min(stroke.width, stroke.height) > 2
    if stroke.thickness > _HEAVY_RULE and len(stroke.sides) == 1:  # a bar, or a stripe behind a row
        x_pad, y_pad = (0, pad) if stroke.width > stroke.height else (pad, 0)
        if stroke.color != _WHITE:
            corners = stroke.x0 - x_pad, stroke.y0 - y_pad, stroke.x1 + x_pad, stroke.y1 + y_pad
            drawing.fills.append(Fill(*corners, stroke.color))
    elif stroke.sides and not (is_rectangle and max(stroke.width, stroke.height) < _SMALLEST_CELL):
        for side in stroke.sides if stroke.area < largest or not is_rectangle else ():
            if side.width > side.height:
                drawing.horizontal.append(BBox(side.x0, side.y, side.x1, side.y))
            else:
                drawing.vertical.append(BBox(side.x, side.y0, side.x, side.y1))
    elif not stroke.sides and stroke.color != _WHITE and stroke.area < largest:
        drawing.shapes.append(BBox(*outer))
    if is_rectangle and stroke.color != _WHITE and stroke.area < largest:
        drawing.fills.append(Fill(*outer, stroke.color, True))
    if max(stroke.width, stroke.height) < 2 * _SMALLEST_CELL:
        drawing.marks.append(stroke)


def merge_horizontal(rules: list[BBox]) -> list[BBox]:
    """Touching segments joined into whole rules, from the top. Tables draw theirs cell by cell."""
    runs = (bounds(run) for band in bands(rules, 1) for run in columns(band, 2.5))
    return [BBox(x0, (y0 + y1) / 2, x1, (y0 + y1) / 2) for x0, y0, x1, y1 in runs if x1 - x0 > 6.5]


def merge_vertical(rules: list[BBox]) -> list[BBox]:
    runs = (bounds(run) for column in columns(rules, 1) for run in bands(column, 2.5))
    return [BBox((x0 + x1) / 2, y0, (x0 + x1) / 2, y1) for x0, y0, x1, y1 in runs if y1 - y0 > 4]
