"""Each check gives an option's value its type, or says in a ValueError what the value must be."""

import math
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

_LARGEST = 1_000_000_000


def as_switch(value: Any) -> bool:
    if str(value).lower() not in ("true", "false"):
        raise ValueError(f"must be true or false, not {value!r}")
    return str(value).lower() == "true"


def as_text(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("must be text")
    return str(value).strip()


def as_texts(value: Any) -> tuple[str, ...]:
    return tuple(map(as_text, value)) if isinstance(value, list | tuple | set) else (as_text(value),)


def as_path(value: Any) -> Path:
    if not as_text(value):
        raise ValueError("must not be empty")
    return Path(as_text(value)).expanduser()


def as_number(kind: type[int] | type[float], least: float) -> Callable[[Any], float]:
    def check(value: Any) -> float:
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not (math.isfinite(number) and number >= least and number == kind(number)):
            noun = "a whole number" if kind is int else "a number"
            raise ValueError(f"must be {noun} of at least {least:g}, not {value!r}")
        if number > _LARGEST:
            raise ValueError(f"must be at most {_LARGEST:,}")
        return kind(number)

    return check


def as_choice(*choices: str) -> Callable[[Any], str]:
    def check(value: Any) -> str:
        if (choice := as_text(value).lower()) not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}, not {value!r}")
        return choice

    return check


def as_size(value: Any) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *([kmgt]?)(i?)b?", str(value).strip().lower())
    if not match or not float(match[1]):
        raise ValueError(f"must be a size such as 500MB, not {value!r}")
    base = 1024 if match[3] else 1000
    return int(float(match[1]) * base ** " kmgt".index(match[2] or " "))


def as_words(value: Any) -> tuple[str, ...]:
    words = (word.lstrip("*.") for text in as_texts(value) for word in re.split(r"[,;\s]+", text.lower()))
    return tuple(sorted(set(filter(None, words))))


def as_selector(value: Any) -> str:
    from cssselect import HTMLTranslator, SelectorError

    if selector := ", ".join(filter(None, as_texts(value))):
        try:
            HTMLTranslator().css_to_xpath(selector)
        except SelectorError as error:
            raise ValueError(f"is not a CSS selector: {selector!r}: {error}") from None
    return selector


def as_headers(value: Any) -> tuple[tuple[str, str], ...]:
    lines = (
        [f"{name}: {text}" for name, text in value.items()] if isinstance(value, Mapping) else as_texts(value)
    )
    matches = [re.fullmatch(r"([\w!#$%&'*+.^`|~-]+) *:[ \t]*([^\r\n\0]*)", line, re.ASCII) for line in lines]
    if not all(matches):
        raise ValueError("must look like 'Name: value'")  # the value may be a secret, so it is not shown
    return tuple((match[1], match[2]) for match in matches if match)
