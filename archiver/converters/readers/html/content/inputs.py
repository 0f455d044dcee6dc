"""The classifier's input for one page. Any change here needs a new training run."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from archiver.converters.readers.html.content.boxes import HtmlBox
from archiver.converters.readers.html.content.features import block_features, box_features
from archiver.converters.readers.html.content.terms import PageHead, name_terms, text_terms
from archiver.converters.readers.html.content.tree import Array, BoxTree

_NEAR = 6  # blocks on either side


class Bags(NamedTuple):
    """Lists of terms, end to end, as rows of the vocabulary. Row 0 stands for all unknown terms."""

    rows: Array
    sizes: Array

    @classmethod
    def of(cls, lists: Sequence[Sequence[str]], vocabulary: Mapping[str, int]) -> "Bags":
        rows = map(vocabulary.get, chain.from_iterable(lists), repeat(0))
        return cls(np.fromiter(rows, int), np.fromiter(map(len, lists), int))


class ClassifierInput:
    def __init__(self, boxes: Sequence[HtmlBox], head: PageHead) -> None:
        self.tree = tree = BoxTree(boxes)
        self.box_features = box_features(tree)
        self.block_features = block_features(boxes, tree, head)

        # Most names recur, and those of boxes without text reach no block.
        names = [
            box.label if count else "" for box, count in zip(boxes, tree.block_count.tolist(), strict=True)
        ]
        names[0] = f"body {head.kind}"
        numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
        self.name_of_box = np.array([numbers[name] for name in names])
        self.names = [name_terms(name) for name in numbers]
        self.texts = [text_terms(box) for box in boxes if box.text]

        kinds = tree.kind[tree.blocks]
        by_kind = np.argsort(kinds, kind="stable")
        self.sequence = np.concatenate([np.arange(len(kinds)), by_kind])  # the blocks in order, then by kind
        self.starts, self.stops = _neighbourhoods(tree, kinds, kinds[by_kind])


def _neighbourhoods(tree: BoxTree, kinds: Array, sorted_kinds: Array) -> tuple[Array, Array]:
    """The groups of blocks that send each block a message, as ranges of `sequence`."""
    count = len(tree.blocks)
    order = np.arange(count)
    outer_heading = np.maximum.accumulate(order * tree.is_top_heading)
    ranges = [
        (np.zeros_like(order), np.full_like(order, count)),
        *((tree.first_block[boxes], tree.past_last_block[boxes]) for boxes in tree.levels),
        (tree.section, np.searchsorted(tree.section, tree.section, "right")),
        (tree.section, tree.section + 1),  # its heading
        (outer_heading, outer_heading + 1),
        (np.maximum(order - 1, 0), order),
        (order + 1, np.minimum(order + 2, count)),
        (np.maximum(order - _NEAR, 0), order),
        (order + 1, np.minimum(order + 1 + _NEAR, count)),
        (count + np.searchsorted(sorted_kinds, kinds), count + np.searchsorted(sorted_kinds, kinds, "right")),
    ]
    starts, stops = zip(*ranges, strict=True)
    return np.array(starts).T, np.array(stops).T
