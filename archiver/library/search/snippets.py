"""A few words around a passage's best match, safe to print."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from archiver.library.search import words
from archiver.library.search.query import Query, Term
from archiver.model.errors import one_line

_LENGTH, _LEAD = 200, 60  # characters in all, and before the match
_LONGEST_WORD = 20  # that is kept whole at a snippet's edge
_fold_character = cache(words.fold)

Span = tuple[int, int]


def cut(lines: list[str], query: Query, language: str) -> tuple[str, list[Span]]:
    """A snippet from where most of the query's terms stand together, and the spans of the matches in it."""
    text = one_line(" ".join(lines))
    matches = sorted(_matches(text, query, language))

    def terms_from(first: int) -> float:
        last = bisect_left(matches, ((matches[first][0][0] + _LENGTH - _LEAD, 0),))
        return sum(query.terms[term] for term in {term for _, term in matches[first:last]})

    match_start, match_end = matches[max(range(len(matches)), key=terms_from)][0] if matches else (0, 0)
    start = 0 if match_end < _LEAD * 2 else max(0, match_start - _LEAD)
    end = start + _LENGTH
    if start:
        start = text.find(" ", start, min(start + _LONGEST_WORD, match_start)) + 1 or start
    if end < len(text) and (space := text.rfind(" ", end - _LONGEST_WORD, end + 1)) > 0:
        end = space
    shift = bool(start) - start
    spans = [(first + shift, min(last, end) + shift) for (first, last), _ in matches if start <= first < end]
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}", _merged(spans)


def _matches(text: str, query: Query, language: str) -> Iterator[tuple[Span, Term]]:
    """Where each term stands as a word or, failing that, as literal text."""
    stems = words.stems_in(language)
    sufficient = dict.fromkeys(term for terms in query.sufficient for term in terms)
    wanted = {f" {term.stem(language)}": term for term in sufficient if term.word}
    for word in words.WORD.finditer(text):
        if term := wanted.get(stems[word[0]]):
            sufficient.pop(term, None)
            yield word.span(), term
    for term in sufficient:
        yield from ((span, term) for span in _literal_spans(text, term.text))


def _literal_spans(text: str, literal: str) -> list[Span]:
    """Where the folded text has the literal, as places in the text itself."""
    pattern = re.compile(re.escape(literal))
    if text.isascii():
        return [match.span() for match in pattern.finditer(text.lower())]
    pieces = list(map(_fold_character, text))
    for start, end in words.gaps(text):
        pieces[start:end] = [""] * (end - start)
    ends = list(accumulate(map(len, pieces)))
    return [
        (
            bisect_right(ends, match.start()),
            max(bisect_left(ends, match.end()) + 1, bisect_right(ends, match.end())),
        )
        for match in pattern.finditer("".join(pieces))
    ]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged
