"""The exact geometry of stroked paths.

MuPDF's text page gives only their bounds, padded by up to twenty line widths. A rule then looks like a
filled rectangle, and so does the outline of a cell.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.geometry import BBox

_SLANT = 0.6  # points by which the ends of a straight rule may differ


@dataclass(slots=True, eq=False)
class Stroke(BBox):
    """One path. The bounds are those of its centre line."""

    thickness: float
    color: int
    sides: list[BBox]  # its segments if all are horizontal or vertical, else none
    is_closed: bool
    is_round: bool  # it has only curves


def strokes_on(page: pymupdf.Page) -> Iterator[Stroke]:
    turn = page.rotation_matrix if page.rotation else None
    for path in page.get_cdrawings():
        if "s" in path["type"] and path.get("stroke_opacity", 1) and path["items"]:
            items = path["items"]
            sides = [side for item in items for side in _sides(item)]
            is_straight = all(item[0] != "c" for item in items) and all(
                min(abs(x1 - x0), abs(y1 - y0)) < _SLANT for x0, y0, x1, y1 in sides
            )
            is_closed = items[0][0] in ("re", "qu") or path.get("closePath") or items[0][1] == items[-1][-1]
            color = int.from_bytes(bytes(min(255, max(0, round(255 * part))) for part in path["color"] or ()))
            boxes = [_box(side, turn) for side in sides] if is_straight else []
            corners = _box(path["rect"], turn).corners
            yield Stroke(
                *corners, path["width"] or 0, color, boxes, bool(is_closed) and len(sides) != 1, not sides
            )


def _sides(item: tuple[Any, ...]) -> list[tuple[float, ...]]:
    if item[0] == "l":
        return [(*item[1], *item[2])]
    if item[0] == "c":
        return []
    if item[0] == "re":
        x0, y0, x1, y1 = item[1]
        a, b, c, d = (x0, y0), (x1, y0), (x0, y1), (x1, y1)
    else:
        a, b, c, d = item[1]
    return [(*a, *b), (*c, *d), (*a, *c), (*b, *d)]


def _box(corners: tuple[float, ...], turn: pymupdf.Matrix | None) -> BBox:
    x0, y0, x1, y1 = corners
    corners = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
    return BBox(*(pymupdf.Rect(corners) * turn if turn else corners))
