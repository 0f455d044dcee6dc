"""Morphology and connected components on arrays. OpenCV would add 50 MB to every install for these."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from archiver.converters.readers.pdf.geometry import BBox

Array: TypeAlias = np.ndarray[Any, Any]


def dilated(image: Array, height: int, width: int) -> Array:
    """The maximum in a window around each pixel. Even sides count as one more."""
    return _filtered(image, np.maximum, height, width)


def eroded(image: Array, height: int, width: int) -> Array:
    return _filtered(image, np.minimum, height, width)


def opened(image: Array, height: int, width: int) -> Array:
    """The image without the bright features that the window does not fit into."""
    return dilated(eroded(image, height, width), height, width)


def closed(image: Array, height: int, width: int) -> Array:
    """The image without the dark features that the window does not fit into."""
    return eroded(dilated(image, height, width), height, width)


def _filtered(image: Array, extreme: np.ufunc, height: int, width: int) -> Array:
    image = np.pad(image, ((height // 2,) * 2, (width // 2,) * 2), "edge")
    for side in (height | 1, width | 1):
        covered = 1
        while covered < side:  # doubling, so that the cost is logarithmic in the side
            step = min(covered, side - covered)
            image, covered = extreme(image[:-step], image[step:]), covered + step
        image = image.T
    return image


def runs_of_true(flags: Array) -> Array:
    """A row with the start and the end of each run."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


class Components(NamedTuple):
    boxes: Array  # a row of x0, y0, x1, y1 for each
    areas: Array
    runs: Array  # a row of y, x0, x1 and the component's number for each horizontal run of pixels

    def mask(self, chosen: Array, shape: tuple[int, ...]) -> Array:
        """The pixels of the components for which `chosen` is true."""
        ys, starts, ends, _ = self.runs[chosen[self.runs[:, 3]]].T
        edges = np.zeros((shape[0], shape[1] + 1), np.int8)
        edges[ys, starts], edges[ys, ends] = 1, -1
        return edges.cumsum(axis=1, dtype=np.int8)[:, :-1].astype(bool)


def components(mask: Array) -> Components:
    """The groups of pixels that touch, also at a corner."""
    stride = mask.shape[1] + 1
    starts, ends = runs_of_true(np.pad(mask, ((0, 0), (0, 1))).ravel()).T
    first_below = np.searchsorted(ends, starts + stride)
    counts = np.maximum(np.searchsorted(starts, ends + stride, "right") - first_below, 0)
    upper = np.repeat(np.arange(len(starts)), counts)
    lower = np.arange(counts.sum()) + np.repeat(first_below - counts.cumsum() + counts, counts)
    labels = connected(len(starts), upper, lower)
    ys, x0, x1 = starts // stride, starts % stride, ends % stride
    boxes = merged_boxes(np.stack([x0, ys, x1, ys + 1], axis=1), labels)
    return Components(boxes, np.bincount(labels, x1 - x0), np.stack([ys, x0, x1, labels], axis=1))


def connected(count: int, first: Array, second: Array) -> Array:
    """For each of `count` nodes the number of its group, given the two ends of each edge."""
    roots = np.arange(count)
    while (apart := roots[first] != roots[second]).any():
        first, second = first[apart], second[apart]
        np.minimum.at(roots, np.maximum(roots[first], roots[second]), np.minimum(roots[first], roots[second]))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return np.unique(roots, return_inverse=True)[1]


def boxes_of(rows: Array) -> list[BBox]:
    return [BBox(*row) for row in rows.tolist()]


def merged_boxes(boxes: Array, labels: Array) -> Array:
    """For each label, the box around the boxes that have it."""
    merged = np.zeros((4, labels.max(initial=-1) + 1), int)
    merged[:, labels] = boxes.T
    for side, extreme in enumerate((np.minimum, np.minimum, np.maximum, np.maximum)):
        extreme.at(merged[side], labels, boxes[:, side])
    return merged.T
