"""A small neural network that gives each block its chance of being content.

A block starts from its measures, its opening words and the names of the boxes around it. Twice
over, it then hears from its neighbours, its groups, its kind and the whole page.

`tools/train_content` makes `weights.npz` from WCXB, the Web Content Extraction Benchmark by
Murrough Foley (CC BY 4.0).
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from archiver.converters.readers.html.content.inputs import Bags, Inputs
from archiver.converters.readers.html.content.tree import Array, Tree, running_sum

WEIGHTS = Path(__file__).with_name("weights.npz")
ROUNDS = 2
_USUAL_DEPTH = 20


class Network:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._weights = {name: a.astype(np.float32) for name, a in arrays.items() if a.dtype.kind == "f"}
        self._rows = {name: _rows_of(arrays[f"{name}.terms"]) for name in ("names", "texts")}

    def chances(self, page: Inputs) -> Array:
        state = self._first_state(page)
        say = np.sqrt(page.tree.words, dtype=np.float32)[:, None]  # a long block has more, up to a point
        total_say = _circle_sums(say, page) + 1
        for number in range(ROUNDS):
            heard = _circle_sums(np.tanh(self._layer(f"tell{number}", state)) * say, page) / total_say
            state += _relu(self._layer(f"hear{number}", state, heard.reshape(len(state), -1)))
        chances: Array = 0.5 + 0.5 * np.tanh(self._layer("verdict", state)[:, 0] / 2)
        return chances

    def _first_state(self, page: Inputs) -> Array:
        tree = page.tree
        names = self._embed("names", page.names)[page.name_of_box]
        texts = self._embed("texts", page.texts)
        boxes = _relu(self._layer("box", names, page.box_features))
        path = _path_sums(boxes, tree) * path_scale(tree)[:, None]
        features = standardised(page.block_features, self._weights)
        return _relu(self._layer("block", path, boxes[tree.lineage[0]], names[tree.blocks], texts, features))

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
def shipped() -> Network:
    with np.load(WEIGHTS) as arrays:
        return Network(dict(arrays))


def standardised(features: Array, scale: Mapping[str, Array]) -> Array:
    standard: Array = np.clip((features - scale["mean"]) / scale["spread"], -4, 4)
    return standard


def path_scale(tree: Tree) -> Array:
    """Keeps the sum over a block's ancestors within the range that training saw, however deep it lies."""
    scale: Array = 0.25 / np.maximum(tree.above(np.ones(tree.size))[tree.blocks] / _USUAL_DEPTH, 1)
    return scale


def _relu(values: Array) -> Array:
    return np.maximum(values, 0, out=values)


def _rows_of(terms: Array) -> dict[str, int]:
    return {term: row for row, term in enumerate(terms.tobytes().decode().split("\n"), 1)}


def _circle_sums(values: Array, page: Inputs) -> Array:
    running = running_sum(values[page.turns])
    sums: Array = running.take(page.stops, 0) - running.take(page.starts, 0)
    return sums.astype(np.float32)


def _path_sums(values: Array, tree: Tree) -> Array:
    """For each block, the sum over the boxes that have opened, less those that have closed."""
    by_end = np.argsort(tree.end, kind="stable")
    closed = np.searchsorted(tree.end[by_end], tree.blocks, "right")
    sums: Array = running_sum(values)[tree.blocks + 1] - running_sum(values[by_end])[closed]
    return sums
