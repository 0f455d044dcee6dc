"""The network of `content/classifier.py`, in PyTorch, over several pages at once."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import torch
from torch import Tensor, nn
from torch.nn import functional

from archiver.converters.readers.html.content.classifier import ROUNDS

TERM_WIDTH, BOX_WIDTH, BLOCK_WIDTH, MESSAGE_WIDTH = 16, 24, 64, 16
# Terms and measures are hidden from a whole batch at once: they recur throughout a page.
TERM_DROPOUT, DROPOUT = 0.65, 0.1


@dataclass
class Tensors:
    """The arrays of `ClassifierInput`, for one page or for several end to end."""

    name_rows: Tensor
    name_sizes: Tensor
    text_rows: Tensor
    text_sizes: Tensor
    name_of_box: Tensor
    box_features: Tensor
    end: Tensor
    blocks: Tensor
    group: Tensor
    path_scale: Tensor
    block_features: Tensor
    words: Tensor
    sequence: Tensor
    starts: Tensor
    stops: Tensor
    page: Tensor
    shares: Tensor
    weights: Tensor
    kind: Tensor
    content_words: Tensor

    @classmethod
    def join(cls, pages: Sequence["Tensors"]) -> "Tensors":
        def joined(name: str) -> Tensor:
            offset, parts = 0, []
            for page in pages:
                parts.append(getattr(page, name) + offset)
                offset += len(getattr(page, _POINTS_INTO[name])) if name in _POINTS_INTO else 0
            return torch.cat(parts)

        return cls(*(joined(field.name) for field in fields(cls)))


_POINTS_INTO = {
    "name_of_box": "name_sizes",
    "end": "end",
    "blocks": "end",
    "group": "end",
    "sequence": "blocks",
    "starts": "sequence",
    "stops": "sequence",
    "page": "kind",
}


class TorchModel(nn.Module):
    def __init__(self, sample: Tensors, name_terms: int, text_terms: int, kinds: int) -> None:
        super().__init__()
        self.names = nn.EmbeddingBag(name_terms + 1, TERM_WIDTH, mode="sum")
        self.texts = nn.EmbeddingBag(text_terms + 1, TERM_WIDTH, mode="sum")
        for embedding in (self.names, self.texts):
            nn.init.normal_(embedding.weight, std=0.01)
        self.box = nn.Linear(TERM_WIDTH + sample.box_features.shape[1], BOX_WIDTH)
        self.block = nn.Linear(2 * BOX_WIDTH + 2 * TERM_WIDTH + sample.block_features.shape[1], BLOCK_WIDTH)
        received_width = sample.starts.shape[1] * MESSAGE_WIDTH
        for number in range(ROUNDS):
            self.add_module(f"message{number}", nn.Linear(BLOCK_WIDTH, MESSAGE_WIDTH))
            self.add_module(f"update{number}", nn.Linear(BLOCK_WIDTH + received_width, BLOCK_WIDTH))
        self.output = nn.Linear(BLOCK_WIDTH, 1)
        self.kind = nn.Linear(MESSAGE_WIDTH, kinds)

    def forward(self, batch: Tensors) -> tuple[Tensor, Tensor]:
        """Logits for each block, and for each page's kind: a side task that tells replies from comments."""
        state = self._first_state(batch)
        weight = batch.words.sqrt()[:, None]
        total_weight = _range_sums(weight, batch) + 1
        for number in range(ROUNDS):
            message = self.get_submodule(f"message{number}")(state).tanh() * weight
            received = _range_sums(message, batch) / total_weight
            update = self.get_submodule(f"update{number}")
            state = state + update(torch.cat([state, received.flatten(1)], 1)).relu()
        from_page = received[torch.searchsorted(batch.page, torch.arange(len(batch.kind))), 0]
        return self.output(functional.dropout(state, DROPOUT))[:, 0], self.kind(3 * from_page)

    def _first_state(self, batch: Tensors) -> Tensor:
        names = _pick(_embed(self.names, batch.name_rows, batch.name_sizes), batch.name_of_box)
        texts = _embed(self.texts, batch.text_rows, batch.text_sizes)
        boxes = self.box(torch.cat([names, batch.box_features], 1)).relu()
        closed = torch.zeros(len(boxes) + 1, BOX_WIDTH).index_add(0, batch.end, boxes)[:-1]
        path = _pick(_running_sums(boxes - closed), batch.blocks + 1) * batch.path_scale[:, None]
        shown = functional.dropout(torch.ones(len(batch.kind), batch.block_features.shape[1]), DROPOUT)
        features = batch.block_features * shown[batch.page]
        parts = [path, _pick(boxes, batch.group), _pick(names, batch.blocks), texts, features]
        return self.block(torch.cat(parts, 1)).relu()


def _embed(embedding: nn.EmbeddingBag, rows: Tensor, sizes: Tensor) -> Tensor:
    shown = functional.dropout(torch.ones(embedding.num_embeddings), TERM_DROPOUT)
    return embedding(rows, sizes.cumsum(0) - sizes, per_sample_weights=shown[rows]) / sizes.sqrt()[:, None]


def _pick(values: Tensor, rows: Tensor) -> Tensor:
    """Indexing, in the form whose gradient is quickest."""
    return values.index_select(0, rows.flatten()).unflatten(0, rows.shape)


def _running_sums(values: Tensor) -> Tensor:
    return functional.pad(values.t().contiguous().cumsum(1).t(), (0, 0, 1, 0)).contiguous()


def _range_sums(values: Tensor, batch: Tensors) -> Tensor:
    running = _running_sums(_pick(values, batch.sequence))
    return _pick(running, batch.stops) - _pick(running, batch.starts)
