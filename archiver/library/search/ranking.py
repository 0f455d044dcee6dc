"""How well a passage answers a query, and where in it the answer stands."""

import re
from collections.abc import Callable

from archiver.library.search.passages import Passage, as_name, lines_by_section
from archiver.library.search.terms import Term

# What a term earns in each place, beside 1 for being there at all.
_TITLE, _HEADING, _NAME, _DENSITY = 4.0, 2.0, 2.0, 2.0
_USUAL_PAGE, _USUAL_SECTION = 6000, 1000  # characters
_MOST_LABELS = 20  # that are weighed among a page's headings or names
_LABEL_END = re.compile(r"[\n\f]+| [—–|-] |: ")  # "os — Interfaces" is about `os`


class Ranker:
    def __init__(self, terms: list[Term], rarities: list[float]) -> None:
        self._terms = terms
        self._weights = {term: rarity / sum(rarities) for term, rarity in zip(terms, rarities, strict=True)}
        if len(terms) > 1:  # words that stand together, as they were typed, count again
            self._weights[Term(" ".join(term.text for term in terms))] = 1.0
        self._names = {term: Term(as_name(term.text)) for term in self._weights}

    def score(self, passage: Passage) -> float:
        """0 unless it holds every term."""
        for term in self._terms:
            if term.text not in passage.text:
                return 0.0
        return self._score(passage, _USUAL_PAGE)

    def best_place(self, passage: Passage) -> tuple[int, int]:
        """The number of the best section and of its best line: 0, the heading, if no other matches."""
        sections, names = lines_by_section(passage.text), lines_by_section(passage.names)

        def section_score(number: int) -> float:
            lines = sections[number]
            heading = lines[0] if number else ""
            # A page that is about the term is best read from its top.
            title = heading if heading in passage.title else ""
            section = Passage(title, heading, "\n".join(names[number]), "\n".join(lines))
            return self._score(section, _USUAL_SECTION)

        def line_score(number: int) -> float:
            line, name = sections[best][number], names[best][number]
            return self._sum(lambda term: term.matches(line)[0] + self._naming(term, name)) if number else 0

        best = max(range(len(sections)), key=section_score)
        return best, max(range(len(sections[best])), key=line_score)

    def _score(self, passage: Passage, usual_length: int) -> float:
        return self._sum(
            lambda term: (
                _presence(term, passage.text, usual_length)
                + _TITLE * _aptness(term, passage.title)
                + _HEADING * _aptness(term, passage.headings)
                + _NAME * self._naming(term, passage.names)
            )
        )

    def _naming(self, term: Term, names: str) -> float:
        return _aptness(self._names[term], names)

    def _sum(self, score: Callable[[Term], float]) -> float:
        return sum([weight * score(term) for term, weight in self._weights.items()])


def _presence(term: Term, text: str, usual_length: int) -> float:
    """As in BM25: each further match adds less, and less again in a long text."""
    quality, count = term.matches(text)
    return quality * (1 + _DENSITY * count / (count + 1 + 2 * len(text) / usual_length))


def _aptness(term: Term, labels: str) -> float:
    """From 0 to 1: how nearly one of these titles, headings or names is just the term."""
    if term.text not in labels:
        return 0.0
    holding = [label for label in (labels, *_LABEL_END.split(labels)) if term.text in label]
    shortest = sorted(holding, key=len)[:_MOST_LABELS]
    return max([term.matches(label)[0] * (1 + len(term.text) / len(label)) / 2 for label in shortest])
