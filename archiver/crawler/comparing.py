"""Comparing a page's text with its saved copy, and with other pages, in any language."""

import heapq
import re
import zlib
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import unquote

from archiver.model import urls
from archiver.model.findings import Finding

# Scripts that are written without spaces count two characters as a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|[^\W_\u0e00-\u0e7f\u3040-\u9fff]+")
_COMPARED_CHARACTERS = 200_000
_SKETCH_SIZE = 64
_FEWEST_WORDS_TO_SHORTEN = 30
_KEPT_IF_SOUND = 0.8
NEARLY_THE_SAME = 0.7

Sketch = frozenset[int]  # the smallest hashes of a text's word pairs


@dataclass(frozen=True)
class Text:
    length: int  # in words
    pairs: frozenset[int]  # a hash of each pair of neighbouring words, less those with digits

    @classmethod
    def of(cls, text: str, url: str) -> "Text":
        """Numbers and the page's own address are left out, since a notice often holds them."""
        text = text[:_COMPARED_CHARACTERS].replace("\\", "")
        if len(path := urls.split(url).path) > 1:
            text = text.replace(path, " ").replace(unquote(path), " ")
        words = _WORD.findall(text.lower())
        plain = ["", *filter(str.isalpha, words)]
        return cls(len(words), frozenset(zlib.crc32(f"{a} {b}".encode()) for a, b in pairwise(plain)))

    @property
    def sketch(self) -> Sketch:
        return frozenset(heapq.nsmallest(_SKETCH_SIZE, self.pairs))

    def share_kept_in(self, later: "Text") -> float:
        return len(self.pairs & later.pairs) / len(self.pairs) if self.pairs else 1


def compare(before: Text, after: Text) -> Finding:
    if before.length >= _FEWEST_WORDS_TO_SHORTEN and 2 * after.length < before.length:
        return Finding.SHORTENED
    return Finding.SOUND if before.share_kept_in(after) >= _KEPT_IF_SOUND else Finding.REWRITTEN


def is_same_page(before: Text, after: Text) -> bool:
    """Whether most of a page's text is found again at another URL."""
    return before.share_kept_in(after) >= 0.5


def similarity(first: Sketch, second: Sketch) -> float:
    """An estimate of the share of word pairs that two texts have in common."""
    if not (shared := first & second):
        return float(first == second)
    smallest = heapq.nsmallest(_SKETCH_SIZE, first | second)
    return len(shared.intersection(smallest)) / len(smallest)
