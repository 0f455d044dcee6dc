"""A page's boxes as arrays, with sums up and down the tree in linear time."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from archiver.converters.document import HEADINGS
from archiver.converters.readers.html.content.boxes import HtmlBox

Array: TypeAlias = NDArray[Any]


class BoxTree:
    """Arrays run over all boxes, or over `blocks`: the boxes with text of their own."""

    def __init__(self, boxes: Sequence[HtmlBox]) -> None:
        self.size = len(boxes)
        self.parent = np.array([box.parent for box in boxes])
        self.end = np.array([box.end for box in boxes])
        self.blocks = np.array([box.index for box in boxes if box.text])
        self.words = np.array([box.words for box in boxes if box.text], dtype=float)
        self.is_heading = np.array([box.tag in HEADINGS for box in boxes if box.text])
        self.is_top_heading = np.array([box.tag in HEADINGS[:2] for box in boxes if box.text])
        before = np.searchsorted(self.blocks, np.arange(self.size + 1))
        self.first_block, self.past_last_block = before[:-1], before[self.end]
        self.block_count = self.past_last_block - self.first_block
        self.section = np.maximum.accumulate(np.arange(len(self.blocks)) * self.is_heading)
        group = self._groups()
        self.levels = [group[self.blocks]]  # for each block, three ever wider groups
        for _ in range(2):
            self.levels.append(group[self.levels[-1]])
        self.kind = self._kinds(boxes)

    def _groups(self) -> Array:
        """Each box's nearest ancestor with more blocks than it has."""
        wrapper = np.where(
            self.block_count[self.parent] == self.block_count, self.parent, np.arange(self.size)
        )
        while not np.array_equal(outer := wrapper[wrapper], wrapper):
            wrapper = outer
        return np.take(self.parent, wrapper)

    def _kinds(self, boxes: Sequence[HtmlBox]) -> Array:
        """A number that boxes share when the same tags and first classes lead to them."""
        numbers: dict[tuple[int, str, str], int] = {}
        kinds = [0]
        for box in boxes[1:]:
            key = (kinds[box.parent], box.tag, box.first_class)
            kinds.append(numbers.setdefault(key, len(numbers) + 1))
        return np.array(kinds)

    def within(self, values: Array) -> Array:
        """For each box, the sum over the blocks in it."""
        running = running_sum(values)
        sums: Array = running[self.past_last_block] - running[self.first_block]
        return sums

    def below(self, values: Array) -> Array:
        """For each box, the sum over itself and the boxes in it."""
        running = running_sum(values)
        sums: Array = running[self.end] - running[:-1]
        return sums

    def above(self, values: Array) -> Array:
        """For each box, the sum over itself and its ancestors."""
        return np.cumsum(values - np.bincount(self.end, values, self.size + 1)[:-1])

    def holds(self, box: int) -> Array:
        """Which boxes are this one or its ancestors."""
        return np.logical_and(np.arange(self.size) <= box, self.end > box)


def running_sum(values: Array) -> Array:
    """The sums of the first 0, 1, 2... values."""
    running = np.zeros((len(values) + 1, *values.shape[1:]))
    values.cumsum(axis=0, dtype=float, out=running[1:])
    return running


def totals(labels: Array, values: Array) -> Array:
    """For each value, the sum of all those with the same label."""
    return np.take(np.bincount(labels, values), labels)
