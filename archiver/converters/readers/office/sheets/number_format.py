"""A value as a spreadsheet displays it, given its format code (ECMA-376 part 1, 18.8.31)."""

import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from archiver.converters.readers.office.sheets.date_patterns import date_writer, is_date
from archiver.converters.readers.office.sheets.digit_patterns import digit_writer, general

_LITERAL = re.compile(r'"([^"]*)"?|\\(.)|\[\$([^\]-]*)[^\]]*\]|(_.)|\*.', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d*\.?\d+)\]")
_DECORATION = re.compile(r"\[(?!(?:h+|m+|s+)\])[^\]]*\]", re.IGNORECASE)
_GENERAL = re.compile("general|standard|@", re.IGNORECASE)
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_IMPLIED_COMPARISONS = {1: ("",), 2: (">=", "<"), 3: (">", "<", "")}  # with 0, by the count of sections
# Literal text waits in a private-use plane while a pattern is filled in, where nothing takes it for code.
_HIDE = {code: 0x10FF00 + code for code in range(128)}
_REVEAL = {hidden: code for code, hidden in _HIDE.items()}


class _FormatSection(NamedTuple):
    write: Callable[[float], str]
    comparison: str  # "" takes every number
    bound: float
    shows_minus: bool
    takes_sign: bool  # else `write` is given the magnitude


def display(value: float | str | bool, code: str, date1904: bool = False) -> str:
    """The text of a cell, less the padding that only aligns it."""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str):
        return value.join(_around_text(code)) if "@" in code else value
    if not math.isfinite(value):
        return "#NUM!"
    if code == "General":
        return general(value)
    for section in _sections(code, date1904):
        if not section.comparison or _COMPARISONS[section.comparison](value, section.bound):
            return _written(value, section)
    return general(value)


def _written(value: float, section: _FormatSection) -> str:
    try:
        text = section.write(value if section.takes_sign else abs(value))
    except OverflowError:  # a date outside the years 1 to 9999
        return general(value)
    if value < 0 and section.shows_minus and not section.takes_sign and text != section.write(0):
        text = f"-{text.lstrip()}"
    return text.strip() if text.isascii() else text.translate(_REVEAL).strip()


@lru_cache(maxsize=1024)
def _around_text(code: str) -> list[str]:
    pattern = _DECORATION.sub("", _patterns(code)[-1])
    return [part.translate(_REVEAL) for part in pattern.strip().split("@")] if "@" in pattern else ["", ""]


@lru_cache(maxsize=1024)
def _sections(code: str, date1904: bool) -> list[_FormatSection]:
    patterns = _patterns(code or "General")[:3]
    if len(patterns) > 1 and "@" in patterns[-1]:
        patterns.pop()
    implied = _IMPLIED_COMPARISONS[len(patterns)]
    if len(patterns) == 2 and _CONDITION.search(patterns[0]):
        implied = ("", "")
    sections = []
    for pattern, comparison in zip(patterns, implied, strict=True):
        bound = 0.0
        if stated := _CONDITION.search(pattern):
            comparison, bound = stated[1], float(stated[2])
        sections.append(_section(_DECORATION.sub("", pattern), comparison, bound, date1904))
    return sections


def _section(pattern: str, comparison: str, bound: float, date1904: bool) -> _FormatSection:
    # A section for negative numbers alone draws its own sign.
    shows_minus = not (comparison in ("<", "<=", "=") and bound <= 0)
    if len(around := _GENERAL.split(pattern)) > 1:
        return _FormatSection(
            lambda value: general(value).join(around), comparison, bound, shows_minus, False
        )
    dated = is_date(pattern)
    write = date_writer(pattern, date1904) if dated else digit_writer(pattern)
    return _FormatSection(write, comparison, bound, shows_minus, dated and shows_minus)


def _patterns(code: str) -> list[str]:
    return _LITERAL.sub(_hidden, code).split(";")


def _hidden(literal: re.Match[str]) -> str:
    if literal[4]:
        return ""  # room for a character, not the character
    text = "".join(literal.groups(""))
    return "".join(c if c in " -()$" else c.translate(_HIDE) for c in text)
