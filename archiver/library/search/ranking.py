"""How well a page answers a query, and which of its passages answers best.

A page's score is a weighted sum of signals, each from 0 to about 1, plus the score of its best passage.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from itertools import accumulate, pairwise, repeat
from typing import NamedTuple

from archiver.library.search import words
from archiver.library.search.entries import Stemmed
from archiver.library.search.index import EntryRow, SearchIndex
from archiver.library.search.query import Query, Term


class _Weights(NamedTuple):
    """Fitted on three manuals and then rounded. The ranking changes little with any one of them."""

    # The query's words in the page:
    body: float = 3.2  # by BM25
    title: float = 0.9
    title_share: float = 1.0  # how little else the title has
    lead: float = 1.8
    labels: float = 1.1  # its headings and the terms that it defines
    link_text: float = 1.4  # of the links that lead to it
    link_sentence: float = 2.0  # the best sentence around such a link
    # The page itself:
    links: float = 0.45  # times the logarithm of how many pages link to it
    listing: float = -0.5  # it consists of links, as a table of contents does
    # The query's words in the passage:
    passage: float = 0.8  # by BM25
    context: float = 1.0  # there, or in the headings above it
    label: float = 0.3
    opening: float = 0.9
    adjacent: float = 1.4
    near: float = 1.3
    phrase: float = 0.5  # the whole query, as it was typed
    phrase_in_label: float = 1.0
    name: float = 1.5  # it defines the query, which is a plain word
    identifier: float = 9.0  # or a compound, which can mean nothing else
    only_name: float = 1.5
    passage_listing: float = -0.6


_WEIGHTS = _Weights()
_SATURATION, _LENGTH_EFFECT = 2.5, 0.5  # BM25's k1 and b
_PART_OF_WORD = 0.1  # what such a match is worth beside a whole word
_USUAL_PASSAGE = 500  # bytes of stems
_OPENING = 130  # bytes of stems after the label
_ADJACENT, _NEAR = 3, 8  # words apart
_PASSAGES_READ = 4  # of each page, those that count most words are read word by word


class Match(NamedTuple):
    score: float
    row: EntryRow
    passages: list[int]  # the best first
    coverage: float  # the share of the query's weight that the page has


class _Found(NamedTuple):
    """One term in one page."""

    weight: float
    needle: bytes  # its stem between spaces, or its literal text
    counts: Counter[int]  # by passage


class Ranker:
    def __init__(self, index: SearchIndex, query: Query) -> None:
        self._index = index
        self._query = query
        self._name = f" {query.name} ".encode() if query.name else b""
        self._needles = cache(self._spell)
        self.literal: set[Term] = set()  # the terms that no page has as a word
        weights = {term: weight * self._rarity(term) for term, weight in query.terms.items()}
        self._shares = {term: weight / (sum(weights.values()) or 1) for term, weight in weights.items()}

    def _rarity(self, term: Term) -> float:
        """Inverse document frequency, among pages and among passages."""
        totals = self._index.totals
        stems = {term.stem(language) for language in totals.languages} if term.word else ()
        entries, uses = max(map(self._index.frequency, stems), default=(0, 0))
        if not entries:
            self.literal.add(term)
            entries = self._index.count_literal(term.text)
            uses = 3 * entries
        among_pages = math.log(1 + (totals.entries - entries + 0.5) / (entries + 0.5))
        return among_pages + math.log(1.5 + totals.passages / uses) if entries else 0.0

    def _spell(self, language: str) -> tuple[dict[Term, bytes], bytes]:
        """Each word of the query, and the whole of it, as they stand among a language's stems."""
        needles = {term: f" {term.stem(language)} ".encode() for term in self._shares if term.word}
        return needles, f"{words.stems_in(language).of_text(self._query.text)} ".encode()

    def match(self, row: EntryRow) -> Match | None:
        """None if the page does not have what the query needs."""
        folded = cache(lambda: self._index.folded(row.id))
        if not all(term.text.encode() in folded() for term in self._query.required):
            return None
        page = self._index.stemmed(row.id)
        found = self._find(row, page, folded, in_parts=False)
        # An identifier may stand only in an anchor, as `list.copy` does above "copy()".
        is_defined = len(self._shares) > 1 and bool(self._name) and self._name in page.names
        if not (is_defined or self._suffices(found)):
            found = self._find(row, page, folded, in_parts=True)
            if not self._suffices(found):
                return None
        passages = self._best_passages(row, page, found)
        coverage = sum(each.weight for each in found.values())
        score = self._page_score(row, page, list(found.values()), coverage) + passages[0][0]
        return Match(max(score, 0.001), row, [number for _, number in passages], coverage)

    def _suffices(self, found: dict[Term, _Found]) -> bool:
        return any(all(term in found for term in terms) for terms in self._query.sufficient)

    def _find(
        self, row: EntryRow, page: Stemmed, folded: Callable[[], bytes], in_parts: bool
    ) -> dict[Term, _Found]:
        needles, found = self._needles(row.language)[0], {}
        for term, weight in self._shares.items():
            needle = needles.get(term, b"")
            if term in self.literal:
                counts = _by_line(folded(), needle := term.text.encode())
            elif not (counts := _by_line(page.body, needle)) and in_parts and len(term.text) > 2:
                counts, weight = _by_line(folded(), term.text.encode()), weight * _PART_OF_WORD
            if counts:
                found[term] = _Found(weight, needle, counts)
        return found

    def _page_score(self, row: EntryRow, page: Stemmed, found: list[_Found], coverage: float) -> float:
        totals = self._index.totals
        length = len(page.body) * totals.entries / totals.size
        links, link_text, sentences = self._index.incoming_links(row.file)
        by_sentence: defaultdict[int, float] = defaultdict(float)
        for each in found:
            for number in _by_line(sentences, each.needle):
                by_sentence[number] += each.weight
        saturation = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length)
        listing = (sum(page.link_shares) / len(page.link_shares) - ord("0")) / 9
        return (
            _WEIGHTS.body * sum(each.weight * _saturated(each.counts.total(), saturation) for each in found)
            + _WEIGHTS.title * _covered(found, page.title)
            + _WEIGHTS.title_share * _share(found, page.title)
            + _WEIGHTS.lead * _covered(found, page.lead)
            + _WEIGHTS.labels
            * sum(each.weight * _saturated(page.labels.count(each.needle), 1) for each in found)
            + _WEIGHTS.link_text
            * sum(each.weight * _saturated(link_text.count(each.needle), 2) for each in found)
            + _WEIGHTS.link_sentence * max(by_sentence.values(), default=0)
            + coverage * (_WEIGHTS.links * math.log1p(links) + _WEIGHTS.listing * listing)
        )

    def _best_passages(
        self, row: EntryRow, page: Stemmed, found: dict[Term, _Found]
    ) -> list[tuple[float, int]]:
        rough: defaultdict[int, float] = defaultdict(float)
        for weight, needle, counts in found.values():
            for number, count in counts.items():
                rough[number] += weight * (1 + count / (count + 2))
            for number in _by_line(page.labels, needle):
                rough[number] += weight / 2
        for number in _by_line(page.names, self._name) if self._name else ():
            rough[number] += 2
        numbers = heapq.nlargest(_PASSAGES_READ, rough, key=lambda number: (rough[number], -number))
        texts = (page.labels, page.paths, page.names, page.body)
        lines = [text.split(b"\n", max(numbers) + 1) for text in texts]
        scores = [
            (self._passage_score(row, page, found, number, *(each[number] for each in lines)), number)
            for number in numbers
        ]
        return sorted(scores, key=lambda scored: (-scored[0], scored[1]))

    def _passage_score(
        self,
        row: EntryRow,
        page: Stemmed,
        found: dict[Term, _Found],
        number: int,
        label: bytes,
        path: bytes,
        names: bytes,
        body: bytes,
    ) -> float:
        here = [each for each in found.values() if number in each.counts]
        coverage = sum(each.weight for each in here)
        above = [each for each in found.values() if number not in each.counts]
        saturation = 0.6 + 0.6 * len(body) / _USUAL_PASSAGE
        adjacent, near = self._closeness(found, body) if len(here) > 1 else (0, 0)
        phrase = self._needles(row.language)[1]
        is_named = bool(self._name) and self._name in names
        return (
            _WEIGHTS.passage * sum(each.weight * _saturated(each.counts[number], saturation) for each in here)
            + _WEIGHTS.context * (coverage + _covered(above, path + page.title))
            + _WEIGHTS.label * _covered(here, label) * _share(here, label)
            + _WEIGHTS.opening * _covered(here, body[: len(label) + _OPENING])
            + _WEIGHTS.adjacent * adjacent
            + _WEIGHTS.near * near
            + (
                _WEIGHTS.phrase * (phrase in body) + _WEIGHTS.phrase_in_label * (phrase in label)
                if phrase.strip()
                else 0
            )
            + is_named
            * (
                (_WEIGHTS.identifier if len(self._shares) > 1 else _WEIGHTS.name)
                + _WEIGHTS.only_name / (names.count(b" ") - 1)
            )
            + _WEIGHTS.passage_listing * coverage * (page.link_shares[number] - ord("0")) / 9
        )

    def _closeness(self, found: dict[Term, _Found], body: bytes) -> tuple[float, float]:
        """The shares of the query's pairs of words that follow each other closely, and that stand near."""
        places = {
            term: list(accumulate(piece.count(b" ") + 2 for piece in body.split(each.needle)[:-1]))
            for term, each in found.items()
        }
        adjacent = near = 0
        for first, second in pairwise(self._query.sequence):
            gaps = {b - a for a in places.get(first, ())[:20] for b in places.get(second, ())[:20]}
            adjacent += any(0 < gap <= _ADJACENT for gap in gaps)
            near += any(0 < abs(gap) <= _NEAR for gap in gaps)
        pairs = max(1, len(self._query.sequence) - 1)
        return adjacent / pairs, near / pairs


def _by_line(text: bytes, needle: bytes) -> Counter[int]:
    """How often the needle stands in each line that has it."""
    return Counter(accumulate(map(bytes.count, text.split(needle)[:-1], repeat(b"\n"))))


def _saturated(count: int, half: float) -> float:
    """As in BM25: each further match adds less."""
    return count / (count + half)


def _covered(found: list[_Found], text: bytes) -> float:
    return sum(each.weight for each in found if each.needle in text)


def _share(found: list[_Found], text: bytes) -> float:
    """How much of a title or label consists of the query's words. Numbers do not count."""
    stems = [stem for stem in text.split() if not stem[:1].isdigit()]
    asked = {each.needle.strip() for each in found}
    return sum(stem in asked for stem in stems) / len(stems) if stems else 0.0
