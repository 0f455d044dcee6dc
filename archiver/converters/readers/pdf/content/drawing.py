"""A page's vector graphics, sorted into rules, filled rectangles and everything else."""

from dataclasses import dataclass, field
from typing import Any

from archiver.converters.readers.pdf.geometry import BBox, bands, bounds, columns

_THICKEST_RULE, _HEAVY_RULE = 3.5, 6.5  # only a long one may be heavy
_WHITE = 0xFFFFFF


@dataclass(slots=True, eq=False)
class Fill(BBox):
    color: int


@dataclass(slots=True)
class Drawing:
    horizontal: list[BBox] = field(default_factory=list)  # rules, with no height
    vertical: list[BBox] = field(default_factory=list)  # rules, with no width
    fills: list[Fill] = field(default_factory=list)
    shapes: list[BBox] = field(default_factory=list)  # curves and slanted lines
    dashes: list[BBox] = field(default_factory=list)  # rules about as long as a letter


def drawing_of(vectors: list[dict[str, Any]], page: BBox) -> Drawing:
    drawing = Drawing()
    largest = 0.8 * page.area
    for vector in vectors:
        x0, y0, x1, y1 = vector["bbox"]
        width, height = x1 - x0, y1 - y0
        if (
            not vector["alpha"]
            or width * height > largest
            or x1 < 0
            or y1 < 0
            or x0 > page.x1
            or y0 > page.y1
        ):
            continue
        if height <= _HEAVY_RULE and width > (2 if height <= _THICKEST_RULE else 40) * height:
            drawing.horizontal.append(BBox(x0, (y0 + y1) / 2, x1, (y0 + y1) / 2))
        elif width <= _THICKEST_RULE and height > 2 * width:
            drawing.vertical.append(BBox((x0 + x1) / 2, y0, (x0 + x1) / 2, y1))
        elif vector["color"] & _WHITE == _WHITE or max(width, height) < 2:
            continue
        elif vector["isrect"]:
            drawing.fills.append(Fill(x0, y0, x1, y1, vector["color"]))
        else:
            drawing.shapes.append(BBox(x0, y0, x1, y1))
    drawing.dashes = [rule for rule in drawing.horizontal if 2.2 < rule.width < 6.5]
    drawing.horizontal, drawing.vertical = (
        merge_horizontal(drawing.horizontal),
        merge_vertical(drawing.vertical),
    )
    return drawing


def merge_horizontal(rules: list[BBox]) -> list[BBox]:
    """Touching segments joined into whole rules, from the top. Tables draw theirs cell by cell."""
    runs = (bounds(run) for band in bands(rules, 1) for run in columns(band, 2.5))
    return [BBox(x0, (y0 + y1) / 2, x1, (y0 + y1) / 2) for x0, y0, x1, y1 in runs if x1 - x0 > 6.5]


def merge_vertical(rules: list[BBox]) -> list[BBox]:
    runs = (bounds(run) for column in columns(rules, 1) for run in bands(column, 2.5))
    return [BBox((x0 + x1) / 2, y0, (x0 + x1) / 2, y1) for x0, y0, x1, y1 in runs if y1 - y0 > 4]
