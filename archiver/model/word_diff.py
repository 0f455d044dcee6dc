"""The lines of a unified diff, with the words that differ marked."""

import difflib
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

_TOKEN = re.compile(r"\n|[^\S\n]+|[\u3040-\u9fff]|\w+|.")
_MOST_TOKENS = 5000  # matching is quadratic at worst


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


def _marked(removed: list[str], added: list[str]) -> Iterator[DiffLine]:
    old, new = (_TOKEN.findall("".join(line + "\n" for line in lines)) for lines in (removed, added))
    if not (old and new) or max(len(old), len(new)) > _MOST_TOKENS:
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
