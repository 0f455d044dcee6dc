"""The lines of a unified diff, with the words that differ marked."""

import difflib
import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

_TOKEN = re.compile(r"\n|[^\S\n]+|[\u3040-\u9fff]|\w+|.")
_MOST_TOKENS = 5000  # matching is quadratic at worst
_MOST_LINES = 2000


class Span(NamedTuple):
    text: str
    differs: bool


class DiffLine(NamedTuple):
    sign: str  # "@" for a hunk's header, " " for context, "-" or "+"
    spans: list[Span]


def diff_lines(unified: str) -> Iterator[DiffLine]:
    """The lines after the two that name the file."""
    for is_change, group in groupby(unified.split("\n")[2:-1], key=lambda line: line[0] in "+-"):
        lines = list(group)
        if is_change:
            yield from _marked(*([line[1:] for line in lines if line[0] == sign] for sign in "-+"))
        else:
            yield from (DiffLine(line[0], [Span(line[1:], False)]) for line in lines)


def _first_tokens(lines: list[str]) -> list[str]:
    tokens = (token[0] for line in lines for token in _TOKEN.finditer(line + "\n"))
    return list(islice(tokens, _MOST_TOKENS + 1))


def _marked(removed: list[str], added: list[str]) -> Iterator[DiffLine]:
    old, new = (_first_tokens(lines) for lines in (removed, added))
    is_long = max(len(old), len(new)) > _MOST_TOKENS
    if is_long and 1 < len(removed) == len(added) <= _MOST_LINES:  # as when a table's rows all change
        pairs = [tuple(_marked([before], [after])) for before, after in zip(removed, added, strict=True)]
        yield from (pair[side] for side in (0, 1) for pair in pairs)
        return
    if is_long or not (old and new):
        for sign, lines in (("-", removed), ("+", added)):
            yield from (DiffLine(sign, [Span(line, False)]) for line in lines)
        return
    blocks = difflib.SequenceMatcher(str.isspace, old, new, autojunk=False).get_matching_blocks()
    for sign, tokens, starts in (("-", old, [b.a for b in blocks]), ("+", new, [b.b for b in blocks])):
        same = {
            at for start, block in zip(starts, blocks, strict=True) for at in range(start, start + block.size)
        }
        line: list[Span] = []
        for at, token in enumerate(tokens):
            if token == "\n":
                yield DiffLine(sign, line)
                line = []
            elif line and line[-1].differs == (at not in same):
                line[-1] = Span(line[-1].text + token, at not in same)
            else:
                line.append(Span(token, at not in same))
