"""Front matter from a file's document properties."""

import re
from datetime import date

from archiver.converters.readers.office.flow.vocabulary import PLACEHOLDERS
from archiver.model.page import Metadata

# Programs write the first day of their calendar where they have no date.
_FIRST_REAL_YEAR = 1981


def from_properties(
    title: str = "", author: str = "", dates: tuple[str, ...] = (), description: str = "", language: str = ""
) -> Metadata:
    """`dates` are ISO 8601 times, of which the first real one counts."""
    day = next(filter(None, map(_day, dates)), "")
    return Metadata(_given(title), _given(author), day, _given(description), _given(language))


def _given(value: str) -> str:
    text = " ".join(value.replace("\0", "").split())
    return "" if PLACEHOLDERS.fullmatch(text) else text


def _day(time: str) -> str:
    try:
        day = date.fromisoformat(re.split("[T ]", time.strip())[0])
    except ValueError:
        return ""
    return day.isoformat() if day.year >= _FIRST_REAL_YEAR else ""
