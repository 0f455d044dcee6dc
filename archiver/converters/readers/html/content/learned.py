"""Pages of an unknown layout: the network's chances, made into a choice that reads whole."""

from collections.abc import Sequence

import numpy as np

from archiver.converters.readers.html.content.additions import with_additions
from archiver.converters.readers.html.content.inputs import Inputs
from archiver.converters.readers.html.content.mending import mend
from archiver.converters.readers.html.content.network import Network, shipped
from archiver.converters.readers.html.content.outline import Box
from archiver.converters.readers.html.content.terms import Head
from archiver.converters.readers.html.content.tree import Array

_COST_OF_LOSS = 2.0  # a lost word weighs as much as this many stray ones


def choose(boxes: Sequence[Box], head: Head, network: Network | None = None) -> list[bool]:
    """For each box, whether to keep it."""
    page = Inputs(boxes, head)
    chances = (network or shipped()).chances(page)
    kept = np.zeros(len(boxes), dtype=bool)
    kept[page.tree.blocks] = chances >= _threshold(chances, page.tree.words)
    return mend(boxes, with_additions(boxes, kept.tolist()))


def _threshold(chances: Array, words: Array) -> float:
    """The cut with the best expected F-score. The less sure the network is, the more is kept."""
    order = np.argsort(-chances, kind="stable")
    found = np.cumsum((chances * words)[order])
    scores = found / (np.cumsum(words[order]) + _COST_OF_LOSS * found[-1])
    return float(chances[order[np.argmax(scores)]])
