"""What a document's own words say about the hyphens at the ends of its lines."""

import re
from typing import NamedTuple

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"\b(\w+)[-‐\xad]\n(\w+)")
_LINES_TO_A_BREAK = 40  # hyphenated text has fewer


class Vocabulary(NamedTuple):
    known: frozenset[str]  # in lower case, compounds with their hyphens
    is_hyphenated: bool  # false if words are never broken, as by a browser or most word processors


def vocabulary_of(lines: list[str], is_whole: bool) -> Vocabulary:
    """`is_whole` says that the lines are all the document's. A sample may just have missed the breaks."""
    text = "\n".join(lines).lower()
    parts = _BROKEN_WORD.split(text)
    known = frozenset(_WORD.findall(" ".join(parts[::3])))
    breaks = list(zip(parts[1::3], parts[2::3], strict=True))
    unexplained = [pair for pair in breaks if "-".join(pair) not in known]
    # A part of a broken word is mostly no word itself.
    is_broken = not is_whole or any("".join(pair) in known or known.isdisjoint(pair) for pair in unexplained)
    wrapped = sum(len(line) > 30 and line[0].islower() for line in lines)
    return Vocabulary(known, is_broken or wrapped < _LINES_TO_A_BREAK * max(1, len(unexplained)))
