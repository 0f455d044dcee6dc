"""Joins lines into running text, with the hyphenation undone."""

import re
from collections.abc import Container, Iterable

from archiver.converters.readers.pdf.blocks import Run
from archiver.converters.readers.pdf.content.text import MONO, NOTE, SUBSCRIPT, SUPERSCRIPT, Line, TextSpan
from archiver.converters.readers.pdf.patterns import CJK, HYPHENATED_PREFIXES, LEADER

_SOFT_HYPHEN = "\xad"
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_BROKEN_URL = re.compile(r"(?:https?:|www\.)\S*[/_=?&#%:]$")


def runs_of(lines: Iterable[Line], words: Container[str]) -> list[Run]:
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


def extend(runs: list[Run], more: list[Run], words: Container[str]) -> None:
    """Add the next line's runs."""
    if runs and more:
        text, style, target = runs.pop()
        following, next_style, next_target = more[0]
        if text[-1:] in ("-", "‐", _SOFT_HYPHEN) and text[-2:-1] != " ":
            is_hyphenation = not style & MONO and _is_hyphenation(text[:-1], following, words)
            if is_hyphenation or text[-1] == _SOFT_HYPHEN:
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


def _is_hyphenation(before: str, after: str, words: Container[str]) -> bool:
    last_word = before[-200:].rpartition(" ")[2]
    head, tail = _LAST_WORD.search(last_word), _FIRST_WORD.match(after)
    if not head or not tail or "://" in last_word or (tail[0][0].isupper() != head[0].isupper()):
        return False
    first, second = head[0].lower(), tail[0].lower()
    if first + second in words:
        return True
    if f"{first}-{second}" in words or first in HYPHENATED_PREFIXES or "-" in last_word:
        return False
    return not (len(first) > 2 and len(second) > 3 and first in words and second in words)
