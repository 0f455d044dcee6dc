"""A few words around a match, safe to print."""

import re
from bisect import bisect_left, bisect_right
from functools import cache
from itertools import accumulate

from archiver.library.search.terms import Term, fold
from archiver.model.errors import one_line

_LENGTH, _LEAD = 200, 60  # characters in all, and before the match
_LONGEST_WORD = 20  # that is kept whole at a snippet's edge
_fold_character = cache(fold)


def cut(lines: list[str], terms: list[Term]) -> tuple[str, list[tuple[int, int]]]:
    """A snippet from the match in the first line onward, and the spans of the matches in it."""
    first = one_line(lines[0])
    text = one_line(" ".join([first, *(line[: _LENGTH + 1] for line in lines[1:_LENGTH])]))
    match_start, match_end = _best_span(first, terms)
    start = 0 if match_end < _LENGTH - _LEAD else max(0, match_start - _LEAD)
    end = start + _LENGTH
    if start:
        start = text.find(" ", start, min(start + _LONGEST_WORD, match_start)) + 1 or start
    if end < len(text) and (space := text.rfind(" ", end - _LONGEST_WORD, end + 1)) > 0:
        end = space
    snippet = f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"
    patterns = (
        term.whole.pattern if term.is_short and term.whole.search(fold(snippet)) else re.escape(term.text)
        for term in _longest_first(terms)
    )
    return snippet, _spans(snippet, re.compile("|".join(patterns)))


def _longest_first(terms: list[Term]) -> list[Term]:
    return sorted(terms, key=lambda term: len(term.text), reverse=True)


def _best_span(line: str, terms: list[Term]) -> tuple[int, int]:
    """Where the terms stand together, or else the longest as a word, or else as a part of one."""
    folded = fold(line)
    longest_first = _longest_first(terms)
    patterns = [
        *([re.compile(re.escape(" ".join(term.text for term in terms)))] if len(terms) > 1 else ()),
        *(term.whole for term in longest_first),
        *(re.compile(re.escape(term.text)) for term in longest_first),
    ]
    spans = next((_spans(line, pattern) for pattern in patterns if pattern.search(folded)), None)
    return spans[0] if spans else (0, 0)


def _spans(text: str, pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    """Where the pattern matches the folded text, as places in the text itself."""
    if text.isascii():
        return [match.span() for match in pattern.finditer(text.lower())]
    pieces = list(map(_fold_character, text))
    ends = list(accumulate(map(len, pieces)))
    return [
        (
            bisect_right(ends, match.start()),
            max(bisect_left(ends, match.end()) + 1, bisect_right(ends, match.end())),
        )
        for match in pattern.finditer("".join(pieces))
    ]
