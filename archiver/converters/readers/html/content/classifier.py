"""A small neural network that gives each block its probability of being content.

A block's state starts from its features, its opening words and the names of the boxes around it. Two rounds
of message passing then add the states of its neighbours, its groups, its kind and the whole page.

`tools/train_content` makes `weights.npz` from WCXB, the Web Content Extraction Benchmark by
Murrough Foley (CC BY 4.0).
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from archiver.converters import blas
from archiver.converters.readers.html.content.inputs import Bags, ClassifierInput
from archiver.converters.readers.html.content.tree import Array, BoxTree, running_sum

WEIGHTS = Path(__file__).with_name("weights.npz")
ROUNDS = 2
_USUAL_DEPTH = 20
_COST_OF_LOSS = 2.0  # a lost word weighs as much as this many stray ones


class BlockClassifier:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._weights = {name: a.astype(np.float32) for name, a in arrays.items() if a.dtype.kind == "f"}
        self._rows = {name: _rows_of(arrays[f"{name}.terms"]) for name in ("names", "texts")}

    def choose(self, page: ClassifierInput) -> list[bool]:
        """For each box, whether it is content. The threshold is the one with the best expected F-score."""
        probabilities, words = self.probabilities(page), page.tree.words
        order = np.argsort(-probabilities, kind="stable")
        found = np.cumsum((probabilities * words)[order])
        scores = found / (np.cumsum(words[order]) + _COST_OF_LOSS * found[-1])
        kept = np.zeros(page.tree.size, dtype=bool)
        kept[page.tree.blocks] = probabilities >= probabilities[order[np.argmax(scores)]]
        return list(map(bool, kept))

    @blas.one_thread()
    def probabilities(self, page: ClassifierInput) -> Array:
        state = self._first_state(page)
        weight = np.sqrt(page.tree.words, dtype=np.float32)[:, None]  # a long block counts for more
        total_weight = _neighbourhood_sums(weight, page) + 1
        for number in range(ROUNDS):
            messages = np.tanh(self._layer(f"message{number}", state)) * weight
            received = _neighbourhood_sums(messages, page) / total_weight
            state += _relu(self._layer(f"update{number}", state, received.reshape(len(state), -1)))
        probabilities: Array = 0.5 + 0.5 * np.tanh(self._layer("output", state)[:, 0] / 2)
        return probabilities

    def _first_state(self, page: ClassifierInput) -> Array:
        tree = page.tree
        names = self._embed("names", page.names)[page.name_of_box]
        texts = self._embed("texts", page.texts)
        boxes = _relu(self._layer("box", names, page.box_features))
        path = _path_sums(boxes, tree) * path_scale(tree)[:, None]
        features = standardised(page.block_features, self._weights)
        return _relu(self._layer("block", path, boxes[tree.levels[0]], names[tree.blocks], texts, features))

    def _embed(self, name: str, terms: Sequence[Sequence[str]]) -> Array:
        rows, sizes = Bags.of(terms, self._rows[name])
        sums: Array = np.add.reduceat(self._weights[f"{name}.weight"].take(rows, 0), sizes.cumsum() - sizes)
        sums /= np.sqrt(sizes)[:, None]
        return sums

    def _layer(self, name: str, *parts: Array) -> Array:
        """A linear layer over the parts, side by side."""
        values: Array = np.concatenate(parts, axis=1, dtype=np.float32) @ self._weights[f"{name}.weight"].T
        values += self._weights[f"{name}.bias"]
        return values


@cache
def load_classifier() -> BlockClassifier:
    with np.load(WEIGHTS) as arrays:
        return BlockClassifier(dict(arrays))


def standardised(features: Array, scale: Mapping[str, Array]) -> Array:
    standard: Array = np.clip((features - scale["mean"]) / scale["spread"], -4, 4)
    return standard


def path_scale(tree: BoxTree) -> Array:
    """Keeps the sum over a block's ancestors within the range that training saw, however deep it lies."""
    scale: Array = 0.25 / np.maximum(tree.above(np.ones(tree.size))[tree.blocks] / _USUAL_DEPTH, 1)
    return scale


def _relu(values: Array) -> Array:
    return np.maximum(values, 0, out=values)


def _rows_of(terms: Array) -> dict[str, int]:
    return {term: row for row, term in enumerate(terms.tobytes().decode().split("\n"), 1)}


def _neighbourhood_sums(values: Array, page: ClassifierInput) -> Array:
    running = running_sum(values[page.sequence])
    sums: Array = running.take(page.stops, 0) - running.take(page.starts, 0)
    return sums.astype(np.float32)


def _path_sums(values: Array, tree: BoxTree) -> Array:
    """For each block, the sum over the boxes that have opened, less those that have closed."""
    by_end = np.argsort(tree.end, kind="stable")
    closed = np.searchsorted(tree.end[by_end], tree.blocks, "right")
    sums: Array = running_sum(values)[tree.blocks + 1] - running_sum(values[by_end])[closed]
    return sums
