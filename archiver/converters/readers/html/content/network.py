"""A small neural network that gives each block its chance of being content.

A block starts from its measures, its opening words and the names of the boxes around it. Twice
over, it then hears from its neighbours, its groups, its kind and the whole page. Several networks
run at once, along the first axis of each array, and their chances are averaged.

`tools/train_content` makes `weights.npz` from WCXB, the Web Content Extraction Benchmark by
Murrough Foley (CC BY 4.0).
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from archiver.converters.readers.html.content.inputs import Bags, Inputs
from archiver.converters.readers.html.content.tree import Array, Tree

WEIGHTS = Path(__file__).with_name("weights.npz")
ROUNDS = 2
_USUAL_DEPTH = 20


class Network:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._weights = {
            name: array.astype(np.float32) for name, array in arrays.items() if array.dtype.kind == "f"
        }
        self._rows = {
            name: {
                term: row
                for row, term in enumerate(arrays[f"{name}.terms"].tobytes().decode().split("\n"), 1)
            }
            for name in ("names", "texts")
        }

    def chances(self, page: Inputs) -> Array:
        state = self._first_state(page)
        say = np.sqrt(page.tree.words)  # a long block has more to say, but not in proportion
        total_say = _range_sums(say[None, page.turns, None], page) + 1
        for number in range(ROUNDS):
            message = np.tanh(self._layer(f"tell{number}", state)) * say[:, None]
            heard = _range_sums(message.take(page.turns, 1), page) / total_say
            state += _relu(self._layer(f"hear{number}", state, heard.reshape(*state.shape[:2], -1)))
        chances: Array = np.mean(0.5 + 0.5 * np.tanh(self._layer("verdict", state)[..., 0] / 2), axis=0)
        return chances

    def _first_state(self, page: Inputs) -> Array:
        tree = page.tree
        names = self._embed("names", Bags.of(page.names, self._rows["names"])).take(page.name_of_box, 1)
        texts = self._embed("texts", Bags.of(page.texts, self._rows["texts"]))
        boxes = _relu(self._layer("box", names, page.box_features))
        features = np.clip((page.block_features - self._weights["mean"]) / self._weights["spread"], -4, 4)
        path = _path_sums(boxes, tree) * path_scale(tree)[:, None]
        return _relu(
            self._layer(
                "block", path, boxes.take(tree.lineage[0], 1), names.take(tree.blocks, 1), texts, features
            )
        )

    def _embed(self, name: str, bags: Bags) -> Array:
        sums = np.add.reduceat(
            self._weights[f"{name}.weight"].take(bags.rows, 1), np.cumsum(bags.sizes) - bags.sizes, 1
        )
        return np.divide(sums, np.sqrt(bags.sizes, dtype=np.float32)[:, None])

    def _layer(self, name: str, *parts: Array) -> Array:
        """A linear layer over the parts, as if they stood side by side."""
        weight, result = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"][:, None]
        start = 0
        for part in parts:
            stop = start + part.shape[-1]
            result = result + part.astype(np.float32, copy=False) @ weight[..., start:stop].swapaxes(1, 2)
            start = stop
        return result


@cache
def shipped() -> Network:
    with np.load(WEIGHTS) as arrays:
        return Network(dict(arrays))


def path_scale(tree: Tree) -> Array:
    """Keeps the sum over a block's ancestors within the range that training saw, however deep it lies."""
    return 0.25 / np.maximum(tree.above(np.ones(tree.size))[tree.blocks] / _USUAL_DEPTH, 1)


def _relu(values: Array) -> Array:
    return np.maximum(values, 0, out=values)


def _running_sums(values: Array) -> Array:
    running = np.zeros((len(values), values.shape[1] + 1, values.shape[2]))
    np.cumsum(values, axis=1, dtype=float, out=running[:, 1:])
    return running


def _range_sums(values: Array, page: Inputs) -> Array:
    running = _running_sums(values)
    return np.subtract(running.take(page.stops, 1), running.take(page.starts, 1)).astype(np.float32)


def _path_sums(values: Array, tree: Tree) -> Array:
    """For each block, the sum over the boxes that have opened, less those that have closed."""
    by_end = np.argsort(tree.end, kind="stable")
    closed = np.searchsorted(tree.end[by_end], tree.blocks, "right")
    return np.subtract(
        _running_sums(values).take(tree.blocks + 1, 1), _running_sums(values.take(by_end, 1)).take(closed, 1)
    )
