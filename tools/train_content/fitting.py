"""From labelled pages to the arrays of `weights.npz`."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from archiver.converters.readers.html.content.classifier import path_scale, standardised
from archiver.converters.readers.html.content.inputs import Bags
from archiver.converters.readers.html.content.tree import Array
from tools.train_content.corpus import LabelledPage
from tools.train_content.labels import completed
from tools.train_content.model import Tensors, TorchModel

SEED, EPOCHS, PAGES_A_STEP = 0, 8, 8
LEARNING_RATE, WEIGHT_DECAY = 4e-3, 0.1
KIND_LOSS, OVERLAP_LOSS = 0.2, 2.0
FEWEST_SITES = {"names": 5, "texts": 8}  # a rarer term would only remember its sites
TERM_PRECISION = 128  # rounding to this many steps a unit lets the file compress


def fit(examples: Sequence[LabelledPage]) -> dict[str, Array]:
    examples = [example for example in examples if example.content]
    vocabularies = {name: _vocabulary(examples, name) for name in FEWEST_SITES}
    features = np.concatenate([example.inputs.block_features for example in examples], dtype=float)
    arrays = {"mean": features.mean(0), "spread": features.std(0) + 1e-3}
    kinds = sorted({example.kind for example in examples})
    site_pages = Counter(example.site for example in examples)
    pages = [_batch(e, vocabularies, arrays, kinds.index(e.kind), site_pages[e.site]) for e in examples]

    torch.manual_seed(SEED)
    model = TorchModel(pages[0], len(vocabularies["names"]), len(vocabularies["texts"]), len(kinds))
    _train(model, pages, random.Random(SEED))
    for name, weights in model.state_dict().items():
        if not name.startswith("kind."):
            arrays[name] = weights.numpy().astype(np.float16)
    for name, vocabulary in vocabularies.items():
        arrays[f"{name}.weight"] = np.round(arrays[f"{name}.weight"] * TERM_PRECISION) / TERM_PRECISION
        arrays[f"{name}.terms"] = np.frombuffer("\n".join(vocabulary).encode(), np.uint8)
    return arrays


def _vocabulary(examples: Sequence[LabelledPage], name: str) -> dict[str, int]:
    by_site: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        by_site[example.site].update(*getattr(example.inputs, name))
    sites = Counter(term for terms in by_site.values() for term in terms)
    common = sorted(term for term, count in sites.items() if count >= FEWEST_SITES[name])
    return {term: row for row, term in enumerate(common, 1)}


def _batch(
    example: LabelledPage,
    vocabularies: dict[str, dict[str, int]],
    scale: dict[str, Array],
    kind: int,
    site_pages: int,
) -> Tensors:
    page, tree = example.inputs, example.inputs.tree
    shares = completed(example.shares, tree)
    content_words = example.content.total() + (shares - example.shares) @ tree.words
    names, texts = (
        Bags.of(page.names, vocabularies["names"]),
        Bags.of(page.texts, vocabularies["texts"]),
    )
    arrays = {
        "name_rows": names.rows,
        "name_sizes": names.sizes,
        "text_rows": texts.rows,
        "text_sizes": texts.sizes,
        "name_of_box": page.name_of_box,
        "box_features": page.box_features,
        "end": tree.end,
        "blocks": tree.blocks,
        "group": tree.levels[0],
        "path_scale": path_scale(tree),
        "block_features": standardised(page.block_features, scale),
        "words": tree.words,
        "sequence": page.sequence,
        "starts": page.starts,
        "stops": page.stops,
        "page": np.zeros_like(tree.blocks),
        "shares": shares,
        # A block matters by how far it can move its page's score, and less on a site with many pages.
        "weights": (tree.words / (max(content_words, 150) + tree.words) / site_pages**0.3) ** 0.8,
        "kind": np.array([kind]),
        "content_words": np.array([float(content_words)]),
    }
    tensors = {name: torch.as_tensor(np.ascontiguousarray(array)) for name, array in arrays.items()}
    return Tensors(**{name: t.float() if t.is_floating_point() else t.long() for name, t in tensors.items()})


def _train(model: TorchModel, pages: list[Tensors], chance: random.Random) -> None:
    starts = range(0, len(pages), PAGES_A_STEP)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, EPOCHS * len(starts), pct_start=0.15
    )
    for _ in range(EPOCHS):
        shuffled = chance.sample(pages, len(pages))
        for start in starts:
            optimiser.zero_grad()
            _loss(model, Tensors.join(shuffled[start : start + PAGES_A_STEP])).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()


def _loss(model: TorchModel, batch: Tensors) -> Tensor:
    def by_page(values: Tensor) -> Tensor:
        return torch.zeros(len(batch.kind)).index_add(0, batch.page, values)

    logits, kinds = model(batch)
    errors = functional.binary_cross_entropy_with_logits(
        logits, batch.shares, batch.weights, reduction="none"
    )
    kept = logits.sigmoid() * batch.words
    # An F-score in which a lost word counts twice as much as a stray one.
    overlap = 3 * by_page(kept * batch.shares) / (by_page(kept) + 2 * batch.content_words)
    kind_error = functional.cross_entropy(kinds, batch.kind)
    return by_page(errors).mean() / 3 - OVERLAP_LOSS * overlap.mean() + KIND_LOSS * kind_error
