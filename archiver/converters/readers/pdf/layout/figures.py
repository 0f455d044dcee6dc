"""Which images and vector drawings are figures."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import MONO, Line
from archiver.converters.readers.pdf.geometry import BBox, BoxIndex, around, clusters

_SMALLEST = 36  # points: anything less is an icon
_MOST_SHAPES = 2_000
_PROSE = 55  # characters in a line


def find_figures(content: PageContent, body_size: float) -> list[BBox]:
    drawings = _drawings(content, body_size)
    return drawings + [
        box for box in _images(content, body_size) if not any(d.encloses(box) for d in drawings)
    ]


def _images(content: PageContent, body_size: float) -> list[BBox]:
    """Images, except icons and the backgrounds that text is set on."""
    pictures = [image for image in content.images if not _is_background(image, content, body_size)]
    boxes = map(around, clusters(pictures, 1))
    return [box for box in boxes if not _is_ornament(box, content.pieces)]


def _is_ornament(box: BBox, pieces: list[Line]) -> bool:
    short, long = sorted((box.width, box.height))
    is_beside_text = any(box.y0 < piece.y < box.y1 and box.shares_x(piece, _SMALLEST) for piece in pieces)
    return short <= 8 or long <= (_SMALLEST if is_beside_text else _SMALLEST / 2)


def _drawings(content: PageContent, body_size: float) -> list[BBox]:
    """Charts and diagrams, with room for their labels."""
    drawing = content.drawing
    if not drawing.shapes and len({(round(fill.x0), round(fill.x1)) for fill in drawing.fills}) < 3:
        return []  # the shading of listings, line by line
    if len(drawing.shapes) > _MOST_SHAPES:  # a map or a scatter plot: too many to test one by one
        drawing = replace(drawing, shapes=_coarsened(drawing.shapes))
    words = [piece for piece in content.pieces if not patterns.NUMBER.fullmatch(piece.text)]
    prose = [piece for piece in words if len(piece.text) > _PROSE or piece.style & MONO]
    near_words, near_prose = BoxIndex(words), BoxIndex(prose)
    bars = {fill for fill in drawing.fills if fill.width > 3 < fill.height and not near_words.touching(fill)}
    shapes = {shape for shape in drawing.shapes if not any(map(shape.contains, near_prose.touching(shape)))}
    if not shapes and not _differ_in_length(bars):
        return []
    frames = [fill for fill in drawing.fills if fill.is_outline and near_prose.touching(fill)]
    rules = [r for r in drawing.horizontal + drawing.vertical if not any(_is_side(r, f) for f in frames)]
    plain = (*drawing.fills, *rules)
    parts = [part for part in plain if part.area < content.box.area / 4 and not near_prose.touching(part)]
    found = []
    for group in clusters([*(shape for shape in drawing.shapes if shape in shapes), *parts], 14):
        box = around(group)
        is_bar_chart = _differ_in_length(part for part in group if part in bars)
        curves = [part for part in group if part in shapes]
        is_drawn = is_bar_chart or len(curves) > 4 or any(_is_bare(curve, words) for curve in curves)
        if is_drawn and min(box.width, box.height) > _SMALLEST and _has_little_text(box, content.pieces):
            found.append(_with_labels(box, content.pieces, body_size))
    return [around(group) for group in clusters(found, 0)]


def _is_side(rule: BBox, frame: BBox) -> bool:
    return frame.encloses(rule) and (rule.width > frame.width - 4 or rule.height > frame.height - 4)


def _differ_in_length(bars: Iterable[BBox]) -> bool:
    return len({(round(bar.width), round(bar.height)) for bar in bars}) > 3


def _is_background(image: BBox, content: PageContent, body_size: float) -> bool:
    covered = image.contained(content.pieces)
    if covered and image.area > 0.8 * content.box.area:
        return True
    if sum(piece.size > 0.9 * body_size and " " in piece.text for piece in covered) > 4:
        return True
    return not _has_little_text(image, covered) or any(p.size > 20 and len(p.text) > 12 for p in covered)


def _coarsened(shapes: list[BBox]) -> list[BBox]:
    by_square = defaultdict(list)
    for shape in shapes:
        by_square[shape.x // 12, shape.y // 12].append(shape)
    return list(map(around, by_square.values()))


def _is_bare(shape: BBox, words: list[Line]) -> bool:
    return min(shape.width, shape.height) > _SMALLEST and not any(map(shape.contains, words))


def _has_little_text(box: BBox, pieces: list[Line]) -> bool:
    inside = box.contained(pieces)
    long_lines = sum(len(piece.text) > _PROSE or bool(piece.style & MONO) for piece in inside)
    return long_lines < 2 and sum(piece.area for piece in inside) < 0.17 * box.area


def _with_labels(box: BBox, pieces: list[Line], body_size: float) -> BBox:
    labels = [
        piece
        for piece in pieces
        if len(piece.text) < 30
        and (piece.size < 0.95 * body_size or patterns.NUMBER.fullmatch(piece.text) or not piece.upright)
        and not (patterns.CAPTION.match(piece.text) or patterns.CREDIT.match(piece.text))
    ]
    for _ in range(2):  # an axis's values, then its name
        box = around([box, *(label for label in labels if box.touches(label, 1.2 * label.size))])
    return box
