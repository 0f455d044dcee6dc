"""The classifier's numeric features. Any change here needs a new training run."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from archiver.converters.readers.html.content import clues
from archiver.converters.readers.html.content.boxes import PROSE_WORDS, HtmlBox
from archiver.converters.readers.html.content.terms import PageHead
from archiver.converters.readers.html.content.tree import Array, BoxTree, running_sum, totals

_WORD = re.compile(r"\w+")
_REGIONS = {tag: number for number, tag in enumerate("main article nav aside header footer form li".split())}
_COMPARED = 200  # characters of each block
_TOPIC_WORDS = 20
_QUOTED = 30  # characters that tell a text from others


class _TextFeatures(NamedTuple):
    """Measures of each block's own text."""

    words: Array
    word_length: Array
    linked: Array
    links: Array
    page_links: Array
    parts: Array
    ends_sentence: Array
    commas: Array
    copies: Array
    is_repeat: Array
    is_h1: Array
    like_title: Array
    of_title: Array
    of_description: Array
    is_stated: Array  # the page's description or JSON-LD quotes it
    on_topic: Array  # the share of its longer words that are among the page's commonest
    opens_as_earlier: Array
    is_question: Array
    has_price: Array
    capitals: Array


def box_features(tree: BoxTree) -> Array:
    words = tree.within(tree.words)
    return np.array([words / words[0], np.log1p(words) / 4, np.log1p(tree.block_count) / 3], np.float32).T


def block_features(boxes: Sequence[HtmlBox], tree: BoxTree, head: PageHead) -> Array:
    """Each block's own text, the boxes around it and its place on the page, on a log scale."""
    text = _TextFeatures(*np.array(list(_measure([box for box in boxes if box.text], head))).T)
    prose = tree.words * (1 - text.linked) * (tree.words / text.parts >= PROSE_WORDS)
    regions = np.array([_REGIONS.get(box.tag, -1) for box in boxes])
    inside = [tree.above(regions == number)[tree.blocks] > 0 for number in _REGIONS.values()]
    page = [np.full(len(prose), values.sum()) for values in (tree.words, prose, tree.words * inside[0])]
    columns = np.array(
        [
            *text,
            *inside,
            *page,
            *_groups(boxes, tree, text, prose),
            *_same_kind(tree, text, prose),
            *_position(tree, text, prose),
        ],
        np.float32,
    )
    return np.copysign(np.log1p(np.abs(columns)), columns).T


def _measure(blocks: Sequence[HtmlBox], head: PageHead) -> Iterator[tuple[float, ...]]:
    title = set(_WORD.findall(head.title.lower()))
    description = {word for word in head.description[:_COMPARED].lower().split() if len(word) > 3}
    copies = Counter(block.text for block in blocks)
    first = {block.text: block for block in reversed(blocks)}
    first_opening = {block.text[:_QUOTED]: block for block in reversed(blocks)}
    word_lists = {text: text[:_COMPARED].lower().split() for text in copies}
    topics = {text: {word for word in words if len(word) > 4} for text, words in word_lists.items()}
    uses = Counter(chain.from_iterable(topics.values()))
    ranked = sorted([(-count, word) for word, count in uses.items() if count > 1])  # no ties
    topic = {word for _, word in ranked[:_TOPIC_WORDS]}
    for block in blocks:
        text = block.text
        words, opening = word_lists[text], text[:_QUOTED]
        in_title = len(title.intersection(words))
        yield (
            block.words,
            len(text) / block.words,
            min(block.linked / len(text), 1),
            block.links,
            block.page_links,
            block.parts + 1,
            text[-1] in ".!。",
            text.count(", ") / block.words,
            copies[text],
            first[text] is not block,
            block.tag == "h1",
            2 * in_title / (len(words) + len(title)),
            in_title / (len(title) + 1),
            len(description.intersection(words)) / (len(description) + 1),
            len(opening) > _QUOTED // 2 and opening.lower() in head.stated,
            len(topic & topics[text]) / (len(topics[text]) + 1),
            first_opening[opening] is not block,
            text[-1] == "?",
            clues.PRICE.search(text, 0, _COMPARED) is not None,
            sum(map(str.isupper, opening)) / len(opening),
        )


def _groups(boxes: Sequence[HtmlBox], tree: BoxTree, text: _TextFeatures, prose: Array) -> Iterator[Array]:
    words, prose_within = tree.within(tree.words), tree.within(prose)
    per_word = 1 / np.maximum(words, 1)
    measures = (
        words,
        tree.block_count,
        prose_within / (prose.sum() + 1),
        prose_within * per_word,
        tree.within(tree.words * text.linked) * per_word,
        tree.within(tree.words * (text.copies > 1)) * per_word,
        tree.within(tree.words * text.is_stated) * per_word,
        tree.within(tree.words * text.on_topic) * per_word,
        tree.within(text.has_price),
        tree.below(np.array([box.images for box in boxes])) * per_word,
        tree.below(np.array([box.controls for box in boxes])) * per_word,
        totals(tree.kind, np.ones(tree.size)),
    )
    for groups in tree.levels:
        yield from (values[groups] for values in measures)


def _same_kind(tree: BoxTree, text: _TextFeatures, prose: Array) -> Iterator[Array]:
    """The blocks of the same kind, such as every post of a thread."""
    kind = tree.kind[tree.blocks]
    words = totals(kind, tree.words)
    yield totals(kind, np.ones(len(kind)))
    yield words / tree.words.sum()
    yield totals(kind, prose) / (prose.sum() + 1)
    for values in (text.linked, text.is_stated, text.on_topic):
        yield totals(kind, tree.words * values) / words


def _position(tree: BoxTree, text: _TextFeatures, prose: Array) -> Iterator[Array]:
    order = np.arange(len(prose))
    headline = int(np.argmax(text.like_title + 0.6 * text.is_h1 + 0.3 * tree.is_heading))
    words_before, prose_before = running_sum(tree.words), running_sum(prose)
    yield order / len(order)
    yield words_before[:-1] / words_before[-1]
    yield prose_before[:-1] / (prose_before[-1] + 1)
    yield prose_before[-1] - prose_before[1:]
    yield order - headline
    yield prose_before[:-1] - prose_before[headline]
    yield order - tree.section
    with_headline = tree.holds(tree.blocks[headline])
    shared = tree.within(prose)[with_headline] / (prose_before[-1] + 1)
    yield shared[tree.above(with_headline)[tree.blocks].astype(int) - 1]
    yield tree.above(np.ones(tree.size))[tree.blocks]
    yield _closeness(tree, tree.blocks[headline])
    yield _closeness(tree, tree.blocks[np.argmax(text.of_description)])
    yield _closeness(tree, int(np.argmax(tree.within(2 * prose - tree.words))))


def _closeness(tree: BoxTree, box: int) -> Array:
    """The share of a box's ancestors that also hold each block."""
    ancestors = tree.holds(box)
    return tree.above(ancestors).take(tree.blocks) / np.count_nonzero(ancestors)
