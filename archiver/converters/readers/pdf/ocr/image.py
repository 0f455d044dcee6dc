"""A page as an image: turned so that its lines are level, and with its ink told from its background."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image

from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.geometry import BBox
from archiver.converters.readers.pdf.ocr.morphology import (
    Array,
    boxes_of,
    closed,
    components,
    dilated,
    eroded,
    opened,
)

_ZOOM = 200 / 72  # pixels to a point
_LONGEST_SIDE, _SHORTEST_LONG_SIDE = 5_000, 1_600  # pixels
_STEEPEST = 10  # degrees
_DARK = 175  # of 255: a background that may carry light text
INK = 55  # of 255: the darkness from which a pixel is part of a letter


class Shades(NamedTuple):
    """The areas that are darker than the paper."""

    flat: list[BBox]
    photographs: list[BBox]
    in_photograph: Array


@dataclass
class PageImage:
    gray: Array
    zoom: float  # pixels to a point
    angle: float  # degrees clockwise by which the page was turned

    def pixels(self, points: float) -> int:
        return max(1, round(points * _ZOOM))

    @cached_property
    def _layers(self) -> tuple[Array, Array]:
        gray, side = self._with_dark_text(), self.pixels(9)
        background = closed(gray, side, side)
        contrast = (background - gray).astype(np.uint16) * 255 // np.maximum(background, 80)
        return contrast.astype(np.uint8), background

    @property
    def darkness(self) -> Array:
        """How much each pixel stands out from its background, from 0 to 255."""
        return self._layers[0]

    @property
    def background(self) -> Array:
        return self._layers[1]

    @cached_property
    def shades(self) -> Shades:
        small, background = self.gray[::4, ::4], self.background[::4, ::4]
        side = self.pixels(6) // 4
        shaded = opened(closed(small, side, side) < np.percentile(small, 80) - 10, side, side)
        inner = eroded(shaded, side, side)
        varies = inner & (dilated(background, 3, 3) - eroded(background, 3, 3) > 7)
        found = components(closed(shaded, side, side))
        is_photograph = np.zeros(len(found.boxes), bool)
        for number, (x0, y0, x1, y1) in enumerate(found.boxes):
            area = np.s_[y0:y1, x0:x1]
            if 4 * min(x1 - x0, y1 - y0) > self.pixels(30) and inner[area].size < 0.8 * inner.size:
                is_photograph[number] = varies[area].sum() > max(
                    0.3 * inner[area].sum(), 0.08 * inner[area].size
                )
        mask = dilated(found.mask(is_photograph, small.shape), 3, 3).repeat(4, axis=0).repeat(4, axis=1)
        # A faint stripe shows only between its words.
        flat = components(closed(found.mask(~is_photograph, small.shape), 1, self.pixels(48) // 4)).boxes
        return Shades(
            boxes_of(4 * flat),
            boxes_of(4 * found.boxes[is_photograph]),
            mask[: self.gray.shape[0], : self.gray.shape[1]],
        )

    def _with_dark_text(self) -> Array:
        """The image with the light text on each dark panel made dark, and the panel white."""
        px, gray = self.pixels, self.gray.copy()
        dark = gray < _DARK * np.percentile(gray[::8, ::8], 99) / 255
        panels = closed(opened(dark, px(1.2), px(22)), px(30), 1)
        for x0, y0, x1, y1 in components(panels).boxes:
            area = np.s_[y0:y1, x0:x1]
            if y1 - y0 < px(8) or dark[area][panels[area]].mean() < 0.55:
                continue
            light_boxes = opened(closed(opened(~dark[area], px(1.2), px(30)), px(12), 1), px(11), 1)
            inside = panels[area] & ~light_boxes
            if (values := self.gray[area][eroded(inside, 3, 3)].astype(int)).size:
                level = np.median(values)
                if (values > level + 60).sum() > 0.3 * (values < level - 45).sum():
                    distance = np.abs(self.gray[area][inside] - level) / max(255 - level, 1)
                    gray[area][inside] = 255 * (1 - distance.clip(0, 1))
        return gray


def level_image(page: pymupdf.Page) -> PageImage:
    """The page with its lines running across. It may still be upside down."""
    longest = max(page.rect.width, page.rect.height)
    zoom = min(max(_ZOOM, _SHORTEST_LONG_SIDE / longest), _LONGEST_SIDE / longest)
    gray = _rendered(page, zoom, pymupdf.csGRAY)
    ink, size = _letters(closed(gray, 9, 9) - gray > 60)
    turn = 90 if size and _runs_down(ink, size) else 0
    angle = turn + _skew(np.rot90(ink, -1) if turn else ink)
    return PageImage(_turned(gray, angle), zoom, angle)


def upside_down(image: PageImage) -> PageImage:
    return PageImage(_turned(image.gray, 180), image.zoom, image.angle + 180)


def pixmap_of(image: PageImage, page: pymupdf.Page) -> pymupdf.Pixmap:
    """The image in the colours of the page that it was made from."""
    has_color = np.ptp(_rendered(page, image.zoom / 10, pymupdf.csRGB), axis=2).max() > 12
    pixels = _turned(_rendered(page, image.zoom, pymupdf.csRGB), image.angle) if has_color else image.gray
    space = pymupdf.csRGB if has_color else pymupdf.csGRAY
    return pymupdf.Pixmap(space, pixels.shape[1], pixels.shape[0], pixels.tobytes(), False)


def _rendered(page: pymupdf.Page, zoom: float, colorspace: pymupdf.Colorspace) -> Array:
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=colorspace)
    pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, pixmap.n)
    return pixels[..., 0] if pixmap.n == 1 else pixels


def _turned(pixels: Array, degrees: float) -> Array:
    quarters = round(degrees / 90)
    pixels = np.ascontiguousarray(np.rot90(pixels, -quarters))
    if not (skew := degrees - 90 * quarters):
        return pixels
    paper = (int(np.median(pixels[::8, ::8])),) * (1 if pixels.ndim == 2 else 3)
    turned = Image.fromarray(pixels).rotate(-skew, Image.Resampling.BICUBIC, abs(skew) > 1, fillcolor=paper)
    return np.asarray(turned)


def _letters(ink: Array) -> tuple[Array, int]:
    """The ink without specks, halftones and drawings, and a letter's size. If none, all the ink and 0."""
    found = components(ink)
    sides = (found.boxes[:, 2:] - found.boxes[:, :2]).max(axis=1, initial=0)
    is_letter = (sides > 7) & (sides < 80)
    if is_letter.sum() < 8:
        return ink, 0
    return found.mask(is_letter, ink.shape), int(np.median(sides[is_letter]))


def _runs_down(letters: Array, size: int) -> bool:
    """Letters lie closer along a line than across lines, so closing small gaps joins more of them."""
    gap = size // 2
    across, down = (len(components(closed(letters, *window)).areas) for window in ((1, gap), (gap, 1)))
    return down < 0.8 * across


def _skew(ink: Array) -> float:
    """The clockwise turn, in degrees, at which the ink falls into the sharpest rows."""
    ys, xs = np.nonzero(ink)
    step = max(1, len(ys) // 60_000) | 1
    ys, xs = ys[::step], xs[::step]

    def sharpness(degrees: float) -> float:
        rows = (ys + xs * np.tan(np.radians(degrees)) + ink.shape[1] + 0.5).astype(int)
        counts = np.bincount(rows, minlength=4)
        return float(np.square(counts[3:] - counts[:-3]).sum())

    best = 0.0
    for step_degrees, steps in ((0.25, 4 * _STEEPEST), (0.025, 8)):
        best = max(
            (best + step_degrees * n for n in sorted(range(-steps, steps + 1), key=abs)), key=sharpness
        )
    return round(best, 3) if abs(best) > 0.03 else 0
