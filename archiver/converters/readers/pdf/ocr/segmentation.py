"""Finds the rules, the stretches of text and the graphics in a page's image. Boxes are in pixels."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from archiver.converters.readers.pdf.geometry import LEFT, BBox, BoxIndex, columns
from archiver.converters.readers.pdf.ocr.image import INK, PageImage
from archiver.converters.readers.pdf.ocr.morphology import (
    Array,
    boxes_of,
    closed,
    components,
    connected,
    dilated,
    merged_boxes,
    opened,
    runs_of_true,
)

_FAINT = 32  # of 255: the darkness of the faintest rule
_TALLEST_LETTER, _SHORTEST_LETTER = 70, 2.7  # points
_WIDEST_GAP = 1.05  # in heights of the taller letter beside it
_MOST_LETTERS = 60_000  # more are the dots of a halftone


@dataclass(slots=True, eq=False)
class TextBox(BBox):
    """Letters on one line with no wide gap between them."""

    darkness: Array  # its part of the image, scaled so that its ink is 255


@dataclass
class Segments:
    texts: list[TextBox]
    horizontal: list[BBox]
    vertical: list[BBox]
    graphics: list[BBox]  # ink that is neither text nor a rule
    marks: list[BBox]  # dots and dashes that are part of no text


def segment(image: PageImage) -> Segments:
    darkness, px = image.darkness * ~image.shades.in_photograph, image.pixels
    across, down = _rule_masks(darkness, px)
    horizontal, vertical = boxes_of(components(across).boxes), boxes_of(components(down).boxes)
    darkness[dilated(across | down, 3, 3)] = 0
    # Half of the darkest value nearby, so that light grey text and black text get the same outline.
    ink = (darkness > INK) & (darkness > dilated(darkness, 9, 9) // 2)
    found = components(ink)
    boxes = found.boxes[found.areas > 2]
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    is_graphic = (height > px(_TALLEST_LETTER)) | (width > np.maximum(8 * height, px(90)))
    is_mark = ~is_graphic & (height < px(_SHORTEST_LETTER))
    lines, marks = _with_marks(_lines(boxes[~is_graphic & ~is_mark][:_MOST_LETTERS]), boxes[is_mark])
    unstacked = [box for line in boxes_of(lines) for box in _unstacked(line, ink)]
    rules = BoxIndex(vertical)
    texts = [
        TextBox(*box.corners, _stretched(darkness[slices(box)]))
        for line in _across_wide_spaces(_across_wide_spaces(unstacked))
        for box in _cut_at(rules.touching(line), line, ink)
        if box.width > 1
    ]
    texts.sort(key=lambda box: (box.y0, box.x0))
    return Segments(
        texts, horizontal, vertical, image.shades.photographs + boxes_of(boxes[is_graphic]), boxes_of(marks)
    )


def _stretched(darkness: Array) -> Array:
    return (darkness * (255 / max(np.percentile(darkness, 99.5), INK))).clip(0, 255).astype(np.uint8)


def slices(box: BBox) -> tuple[slice, slice]:
    return np.s_[max(0, int(box.y0)) : int(box.y1), max(0, int(box.x0)) : int(box.x1)]


def _rule_masks(darkness: Array, px: Callable[[float], int]) -> tuple[Array, Array]:
    """The pixels of horizontal and of vertical rules: long, thin, and not the strokes of a letter."""
    masks = []
    for layer in (darkness, darkness.T):
        long = opened(closed(layer, 1, 3), 1, px(11))
        thin = long - opened(long, px(3.5), 1)
        # The serifs of a word also run together, but more faintly than the letters that stand on them.
        mask = (thin > _FAINT) & (long > dilated(layer, 5, 1) // 2)
        masks.append(mask if layer is darkness else mask.T)
    grids = components(dilated(masks[0] | masks[1], 3, 3))
    width, height = (grids.boxes[:, 2:] - grids.boxes[:, :2]).T
    rules = grids.mask(np.maximum(width, height) > px(45), darkness.shape)
    # A short rule counts where it touches nothing.
    marks = components(darkness > _FAINT)
    width, height = (marks.boxes[:, 2:] - marks.boxes[:, :2]).T
    rules |= marks.mask((width > px(16)) & (height < px(2.6)), darkness.shape)
    return masks[0] & rules, masks[1] & rules


def _lines(letters: Array) -> Array:
    """The boxes of letters that follow each other, merged."""
    lines = merged_boxes(letters, _linked(letters, _WIDEST_GAP, 2.6))
    return merged_boxes(lines, _linked(lines, 0.8, 1.9))


def _linked(boxes: Array, gap: float, ratio: float) -> Array:
    """Group numbers for boxes that stand side by side, within a gap and a ratio of their heights."""
    order = np.argsort(boxes[:, 1], kind="stable")
    x0, y0, x1, y1 = boxes[order].T
    height = y1 - y0
    first, second = [], []
    for index, end in enumerate(np.searchsorted(y0, y1)):
        near = slice(index + 1, end)
        tall, short = np.maximum(height[near], height[index]), np.minimum(height[near], height[index])
        apart = np.maximum(x0[near] - x1[index], x0[index] - x1[near])
        overlap = np.minimum(y1[near], y1[index]) - y0[near]
        beside = np.flatnonzero(
            (apart < gap * np.minimum(tall, 1.6 * short)) & (overlap > 0.6 * short) & (tall < ratio * short)
        )
        first += [order[index]] * len(beside)
        second += order[index + 1 + beside].tolist()
    return connected(len(boxes), np.array(first, int), np.array(second, int))


def _with_marks(lines: Array, marks: Array) -> tuple[Array, Array]:
    """The lines with their dots, accents, punctuation and superscripts; and the marks that are left."""
    lines = lines[np.argsort(lines[:, 0] - lines[:, 2], kind="stable")]
    boxes = np.concatenate([lines, marks])
    is_free = np.ones(len(boxes), bool)
    middle, height = (boxes[:, 1] + boxes[:, 3]) / 2, boxes[:, 3] - boxes[:, 1]
    for index, (x0, y0, x1, y1) in enumerate(lines):
        if not is_free[index]:
            continue
        size = y1 - y0
        is_level = (middle > y0 - 0.25 * size) & (middle < y1 + 0.2 * size) & (height < 0.75 * size)
        is_level[: index + 1] = False
        is_small = (boxes[:, 2] - boxes[:, 0] < 1.6 * size) & is_level
        for reach in (0.6, 0.3):  # as for a comma and then a quotation mark
            own = is_free & is_small & (boxes[:, 2] > x0 - reach * size) & (boxes[:, 0] < x1 + reach * size)
            is_free &= ~own
            own[index] = True
            boxes[index, :2], boxes[index, 2:] = boxes[own, :2].min(axis=0), boxes[own, 2:].max(axis=0)
            x0, y0, x1, y1 = boxes[index]
    kept = boxes[: len(lines)][is_free[: len(lines)]]
    return merged_boxes(kept, _linked(kept, 0.7, 1.9)), boxes[len(lines) :][is_free[len(lines) :]]


def _unstacked(box: BBox, ink: Array) -> list[BBox]:
    """The box cut into lines, where letters that touch have joined one line to the next."""
    rows = ink[slices(box)].sum(axis=1)
    heavy = runs_of_true(rows > 0.22 * rows.max())
    bands = heavy[heavy[:, 1] - heavy[:, 0] >= 7]
    if len(bands) < 2 or box.width < 2.5 * box.height or box.height < 28:
        return [box]
    gaps = zip(bands[:-1, 1], bands[1:, 0], strict=True)
    cuts = [box.y0 + top + rows[top:bottom].argmin() for top, bottom in gaps if bottom - top > 3]
    return _trimmed((BBox(box.x0, y0, box.x1, y1) for y0, y1 in pairwise([box.y0, *cuts, box.y1])), ink)


def _cut_at(rules: list[BBox], box: BBox, ink: Array) -> list[BBox]:
    cuts = sorted(rule.x for rule in rules if rule.y0 < box.y < rule.y1 and box.x0 < rule.x < box.x1)
    return _trimmed((BBox(x0, box.y0, x1, box.y1) for x0, x1 in pairwise([box.x0, *cuts, box.x1])), ink)


def _trimmed(boxes: Iterable[BBox], ink: Array) -> list[BBox]:
    """Each box that has ink, without its blank edges."""
    trimmed = []
    for box in boxes:
        xs, ys = (np.flatnonzero(ink[slices(box)].any(axis=axis)).tolist() for axis in (0, 1))
        if xs:
            x, y = int(box.x0), int(box.y0)
            trimmed.append(BBox(x + xs[0], y + ys[0], x + xs[-1] + 1, y + ys[-1] + 1))
    return trimmed


def _across_wide_spaces(boxes: list[BBox]) -> list[BBox]:
    """The boxes of justified lines joined. Unlike a gutter, a wide space has text above and below it."""
    near, pairs = BoxIndex(boxes), []
    numbers = {box: number for number, box in enumerate(boxes)}
    for left in boxes:
        reach = BBox(left.x1 + 1, left.y, left.x1 + 4 * left.height, left.y)
        right = min((box for box in near.touching(reach) if box.x0 >= left.x1), key=LEFT, default=None)
        if right is None or max(left.height, right.height) > 2.2 * min(left.height, right.height):
            continue
        size, x = max(left.height, right.height), (left.x1 + right.x0) / 2
        sides = [BBox(left.x0, left.y + top * size, right.x1, left.y + (top + 2) * size) for top in (-3, 1)]
        neighbours = [[box for box in near.touching(side) if box.height < 2 * size] for side in sides]
        is_covered = all(any(box.x0 < x < box.x1 for box in side) for side in neighbours if side)
        # After a short line, the gutter is only a part of the space.
        if is_covered and len(columns([left, right, *neighbours[0], *neighbours[1]], 0.7 * size)) == 1:
            pairs.append((numbers[left], numbers[right]))
    labels = connected(len(boxes), *np.array(pairs, int).reshape(-1, 2).T)
    return boxes_of(merged_boxes(np.array([box.corners for box in boxes], int).reshape(-1, 4), labels))
