"""Which of a page's blocks its labelled main content was taken from."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from archiver.converters.readers.html.content.tree import Array, BoxTree, totals

_SEED = 3  # words that must agree before a passage counts as a match
_MOST_PLACES = 30


def words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text).lower())


def content_shares(blocks: Sequence[str], content: str) -> list[float]:
    """The share of each block's words that are content.

    The longest passages are matched first and each word of the content is used once, so that a
    heading counts and its copy in a table of contents does not.
    """
    block_words = [words(block) for block in blocks]
    page = [word for block in block_words for word in block]
    wanted = words(content)
    found, used = [False] * len(page), [False] * len(wanted)
    for length, start, place in sorted(_passages(page, wanted), key=lambda match: -match[0]):
        free = [step for step in range(length) if not found[start + step] and not used[place + step]]
        if len(free) >= _SEED:
            for step in free:
                found[start + step] = used[place + step] = True

    shares = []
    rest = " " + " ".join("|" if taken else word for word, taken in zip(wanted, used, strict=True)) + " "
    start = 0
    for block in block_words:
        matched = sum(found[start : start + len(block)])
        if block and not matched and (phrase := f" {' '.join(block)} ") in rest:
            rest, matched = rest.replace(phrase, " | ", 1), len(block)
        shares.append(matched / max(len(block), 1))
        start += len(block)
    return shares


def completed(shares: Array, tree: BoxTree) -> Array:
    """Some labels stop part-way through a long article or thread, and would teach the classifier to do so.

    Where many blocks of a kind that was content follow the last labelled one, they are content too.
    """
    last = max(np.flatnonzero((shares > 0.5) & (tree.words >= 8)), default=len(shares))
    is_before = np.arange(len(shares)) <= last
    kind, words_before = tree.kind[tree.blocks], tree.words * is_before
    content = totals(kind, words_before * shares)
    is_cut_off = ~is_before & (content >= 50) & (content > 0.7 * totals(kind, words_before))
    return np.where(is_cut_off, 1.0, shares) if tree.words[is_cut_off].sum() > 150 else shares


def _passages(page: list[str], wanted: list[str]) -> Iterator[tuple[int, int, int]]:
    """Each run of words that both have: its length, and where it starts in either."""
    places = defaultdict(list)
    for place in range(len(wanted) - _SEED + 1):
        places[tuple(wanted[place : place + _SEED])].append(place)
    for start in range(len(page) - _SEED + 1):
        for place in places.get(tuple(page[start : start + _SEED]), [])[:_MOST_PLACES]:
            if start and place and page[start - 1] == wanted[place - 1]:
                continue
            length, longest = _SEED, min(len(page) - start, len(wanted) - place)
            while length < longest and page[start + length] == wanted[place + length]:
                length += 1
            yield length, start, place
