"""Joins lines into running text, with the hyphenation undone."""

import re
from collections.abc import Iterable

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.blocks import Run
from archiver.converters.readers.pdf.content.text import MONO, NOTE, SUBSCRIPT, SUPERSCRIPT, Line, TextSpan
from archiver.converters.readers.pdf.patterns import (
    CJK,
    LEADER,
    SUSPENDING,
)
from archiver.converters.readers.pdf.vocabulary import Vocabulary

_SOFT_HYPHEN = "\xad"
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"://|www\.|@|\w\.\w+/|^[~.]*/\w")
_BROKEN_URL = re.compile(r"(?:https?:|www\.)\S*[/_=?&#%:]$")


def runs_of(lines: Iterable[Line], words: Vocabulary) -> list[Run]:
    runs: list[Run] = []
    for line in lines:
        extend(runs, line_runs(line), words)
    return runs


def line_runs(line: Line) -> list[Run]:
    runs: list[Run] = []
    small = 0.88 * line.size
    for span in line.spans:
        text, style, target = span.text, span.style, span.target
        if span.size < small and line.upright:
            style |= _script(span, line)
        if runs and runs[-1][1] == style and runs[-1][2] == target:
            text = runs.pop()[0] + text
        runs.append((text, style, target))
    if has_leader(line):
        return [(LEADER.sub(" … ", text), style, target) for text, style, target in runs]
    return runs


def has_leader(line: Line) -> bool:
    """Whether dots lead from an entry to its page number."""
    return ". . . . ." in line.text or "....." in line.text


def extend(runs: list[Run], more: list[Run], words: Vocabulary) -> None:
    """Add the next line's runs."""
    if runs and more:
        text, style, target = runs.pop()
        following, next_style, next_target = more[0]
        if text[-1:] in ("-", "‐", _SOFT_HYPHEN) and text[-2:-1] != " ":
            if _is_suspended(text[:-1], following, words):
                text = text[:-1] + "- "
            elif text[-1] == _SOFT_HYPHEN or (
                not style & MONO and _is_hyphenation(text[:-1], following, words)
            ):
                text = text[:-1]
        elif _needs_space(text, following, bool(style & next_style & MONO or target == next_target != "")):
            if style == next_style and target == next_target and not style & NOTE:
                text += " "
            else:
                runs.append((text, style, target))
                text, style, target = " ", 0, ""
        if style == next_style and target == next_target:
            runs += [(text + following, style, target), *more[1:]]
            return
        runs.append((text, style, target))
    runs += more


def without_start(runs: list[Run], count: int) -> list[Run]:
    """The runs without their first characters."""
    for index, (text, style, target) in enumerate(runs):
        if count < len(text):
            return [(text[count:], style, target), *runs[index + 1 :]]
        count -= len(text)
    return []


def without_style(runs: list[Run], unwanted: int) -> list[Run]:
    return [(text, style & ~unwanted, target) for text, style, target in runs]


def _script(span: TextSpan, line: Line) -> int:
    rise = (line.baseline - span.baseline) / line.size
    return SUPERSCRIPT if rise > 0.15 else SUBSCRIPT if rise < -0.07 else 0


def _needs_space(before: str, after: str, is_one_name: bool) -> bool:
    if not before.isascii():
        if CJK.match(before[-1]) and CJK.match(after):
            return False
        if before[-1] in "—–" and before[-2:-1] != " ":
            return False
    last_word = before[-200:].rpartition(" ")[2]
    if is_one_name and len(last_word) > 1:
        return not (
            last_word[-1] in "/_" or (last_word[-1] in ".:" and ("/" in last_word or after[:2] == "//"))
        )
    return not (
        _BROKEN_URL.search(last_word) and any(sign in after.partition(" ")[0][:-1] for sign in "/.-=")
    )


def _is_suspended(before: str, after: str, words: Vocabulary) -> bool:
    """Whether the hyphen stands for the end of a later word, as in "pre- and post-war"."""
    conjunction = SUSPENDING.match(after)
    head = _LAST_WORD.search(before[-40:])
    if not conjunction or not head:
        return bool(conjunction)
    is_syllable = conjunction["syllable"] and "-" not in conjunction["next"]  # as in "hon-or"
    return not is_syllable and (head[0] + conjunction[1]).lower() not in words.known


def _is_hyphenation(before: str, after: str, words: Vocabulary) -> bool:
    last_word = before[-200:].rpartition(" ")[2]
    head, tail = _LAST_WORD.search(last_word), _FIRST_WORD.match(after)
    if not head or not tail or tail[0][0].isupper() != head[0].isupper():
        return False
    if _ADDRESS.search(last_word) or "@" in after.partition(" ")[0]:
        return False
    first, second, known = head[0].lower(), tail[0].lower(), words.known
    if first + second in known:
        return True
    if f"{first}-{second}" in known or "-" in last_word or len(first) == 1 or not words.is_hyphenated:
        return False
    if first in patterns.HYPHENATED_PREFIXES or second in patterns.HYPHENATED_SUFFIXES:
        return False
    if first in patterns.HYPHENATED_BEFORE_LONG_WORD and len(second) > 7:
        return False
    return not (len(first) > 2 and len(second) > 3 and first in known and second in known)
