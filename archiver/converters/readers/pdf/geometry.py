"""Rectangles on a page, in points, with y growing downward."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Generic, TypeVar


@dataclass(slots=True, eq=False)
class BBox:
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def area(self) -> float:
        return (self.x1 - self.x0) * (self.y1 - self.y0)

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def y(self) -> float:
        return (self.y0 + self.y1) / 2

    @property
    def corners(self) -> tuple[float, float, float, float]:
        return self.x0, self.y0, self.x1, self.y1

    def move_to(self, corners: tuple[float, float, float, float]) -> None:
        self.x0, self.y0, self.x1, self.y1 = corners

    def contains(self, other: "BBox") -> bool:
        """Whether the other's centre lies inside."""
        return self.y0 <= (other.y0 + other.y1) / 2 <= self.y1 and self.x0 <= other.x <= self.x1

    def contained(self, others: Iterable["AnyBox"]) -> list["AnyBox"]:
        return [other for other in others if self.contains(other)]

    def encloses(self, other: "BBox", slack: float = 1) -> bool:
        is_level = self.y0 - slack <= other.y0 and other.y1 <= self.y1 + slack
        return is_level and self.x0 - slack <= other.x0 and other.x1 <= self.x1 + slack

    def touches(self, other: "BBox", slack: float = 0) -> bool:
        return self.y0 - slack <= other.y1 and other.y0 <= self.y1 + slack and self.shares_x(other, slack)

    def shares_x(self, other: "BBox", slack: float = 0) -> bool:
        return self.x0 - slack <= other.x1 and other.x0 <= self.x1 + slack


AnyBox = TypeVar("AnyBox", bound=BBox)
LEFT, TOP, _RIGHT, _BOTTOM = map(attrgetter, ("x0", "y0", "x1", "y1"))


class BoxIndex(Generic[AnyBox]):
    """Boxes sorted by their tops, for quick searches of an area."""

    def __init__(self, boxes: Iterable[AnyBox]) -> None:
        self._boxes = sorted(boxes, key=TOP)
        self._tops = [box.y0 for box in self._boxes]
        self._tallest = max([box.y1 - box.y0 for box in self._boxes], default=0)

    def touching(self, place: BBox, slack: float = 0) -> list[AnyBox]:
        first = bisect_left(self._tops, place.y0 - slack - self._tallest)
        level = self._boxes[first : bisect_right(self._tops, place.y1 + slack)]
        return [box for box in level if place.touches(box, slack)]


def bounds(boxes: Sequence[BBox]) -> tuple[float, float, float, float]:
    box = boxes[0]
    x0, y0, x1, y1 = box.x0, box.y0, box.x1, box.y1
    for box in boxes:
        if box.x0 < x0:
            x0 = box.x0
        if box.y0 < y0:
            y0 = box.y0
        if box.x1 > x1:
            x1 = box.x1
        if box.y1 > y1:
            y1 = box.y1
    return x0, y0, x1, y1


def around(boxes: Sequence[BBox]) -> BBox:
    return BBox(*bounds(boxes))


def bands(boxes: Iterable[AnyBox], gap: float = 0) -> list[list[AnyBox]]:
    """Groups, from the top, that are separated by more than `gap` of clear space."""
    return _split_at_gaps(boxes, TOP, _BOTTOM, gap)


def columns(boxes: Iterable[AnyBox], gap: float = 0) -> list[list[AnyBox]]:
    """Groups, from the left, that are separated by more than `gap` of clear space."""
    return _split_at_gaps(boxes, LEFT, _RIGHT, gap)


def clusters(boxes: list[AnyBox], gap: float) -> list[list[AnyBox]]:
    """Groups that no straight cut through clear space can divide further."""
    found, waiting = [], [boxes] if boxes else []
    while waiting:
        group = waiting.pop()
        parts = [part for band in bands(group, gap) for part in columns(band, gap)] if len(group) > 1 else []
        if len(parts) < 2:
            found.append(group)
        else:
            waiting += reversed(parts)
    return found


def _split_at_gaps(
    boxes: Iterable[AnyBox], start: "attrgetter[float]", end: "attrgetter[float]", gap: float
) -> list[list[AnyBox]]:
    groups: list[list[AnyBox]] = []
    reach = 0.0
    for box in sorted(boxes, key=start):
        far = end(box)
        if not groups or start(box) > reach + gap:
            groups.append([box])
            reach = far
        else:
            groups[-1].append(box)
            if far > reach:
                reach = far
    return groups
