"""Recognises a tick, a cross or a dash from the paths of an SVG icon that has no name."""

from functools import lru_cache
from itertools import pairwise
from math import inf

from svg.path import Line, Move, parse_path

# Each sign's strokes within its bounding box, which runs from 0 to 1+1j. The y axis points down.
_STROKES = {
    "✓": [Line(0.08 + 0.56j, 0.35 + 0.88j), Line(0.35 + 0.88j, 0.93 + 0.1j)],
    "✗": [Line(0.08 + 0.08j, 0.92 + 0.92j), Line(0.92 + 0.08j, 0.08 + 0.92j)],
}
_ASPECTS = {"✓": (0.55, 1.1), "✗": (0.85, 1.15)}  # the least and most height for a width of 1
_THICKNESS = 0.19  # how far an outline may lie from the strokes, and the strokes from it
_FLATTEST_DASH = 0.25
_STEPS = [step / 6 for step in range(7)]


@lru_cache(256)  # a table repeats a few icons
def sign_of(paths: tuple[str, ...]) -> str:
    """The sign that the paths' `d` attributes draw, alone or within a circle or a box; else ""."""
    try:
        outlines = [outline for path in paths for outline in _outlines(path)]
    except (ValueError, ArithmeticError, IndexError, AssertionError):
        return ""
    if not (points := [point for outline in _without_frames(outlines) for point in outline]):
        return ""
    corner, size = _bounds(points)
    aspect = size.imag / size.real if size.real else inf
    if aspect < _FLATTEST_DASH:
        return "–" if len(outlines) == 1 else ""
    for sign, (least, most) in _ASPECTS.items():
        if least < aspect < most:
            offsets = (point - corner for point in points)
            scaled = [complex(offset.real / size.real, offset.imag / size.imag) for offset in offsets]
            ideal = [stroke.point(step / 20) for stroke in _STROKES[sign] for step in range(21)]
            if _lie_near(scaled, ideal) and _lie_near(ideal, scaled):
                return sign
    return ""


def _outlines(path: str) -> list[list[complex]]:
    """Points along each subpath."""
    outlines: list[list[complex]] = []
    for segment in parse_path(path):
        if isinstance(segment, Move):
            outlines.append([])
        else:
            outlines[-1] += map(segment.point, _STEPS)
    return [outline for outline in outlines if outline]


def _without_frames(outlines: list[list[complex]]) -> list[list[complex]]:
    """Drop the outermost outline for as long as it surrounds the next one."""
    outlines.sort(key=lambda outline: -abs(_bounds(outline)[1]))
    for index, (outer, inner) in enumerate(pairwise(outlines)):
        (start, size), (inner_start, inner_size) = _bounds(outer), _bounds(inner)
        margins = (inner_start - start, start + size - inner_start - inner_size)
        if any(min(margin.real, margin.imag) <= 0 for margin in margins):
            return outlines[index:]
    return outlines[-1:]


def _bounds(points: list[complex]) -> tuple[complex, complex]:
    """The top left corner and the size."""
    across, down = [point.real for point in points], [point.imag for point in points]
    corner = complex(min(across), min(down))
    return corner, complex(max(across), max(down)) - corner


def _lie_near(points: list[complex], others: list[complex]) -> bool:
    return all(any(abs(point - other) < _THICKNESS for other in others) for point in points)
