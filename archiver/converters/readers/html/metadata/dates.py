"""Dates as people write them. One that lacks a part, or reads two ways, is no date."""

import datetime
import re
from collections.abc import Iterable

# English, German, French, Spanish, Italian, Portuguese, Dutch, Polish and Russian.
_MONTH_NAMES = (
    "january jan januar jänner janvier janv enero ene gennaio janeiro januari stycznia января",
    "february feb februar février févr febrero febbraio fevereiro fev februari lutego февраля",
    "march mar märz mars marzo março maart marca марта",
    "april apr avril avr abril abr aprile kwietnia апреля",
    "may mai mayo maggio maio mei maja мая",
    "june jun juni juin junio giugno junho czerwca июня",
    "july jul juli juillet juil julio luglio julho lipca июля",
    "august aug août agosto augustus sierpnia августа",
    "september sep sept septembre septiembre settembre setembro września сентября",
    "october oct oktober okt octobre octubre ottobre outubro października октября",
    "november nov novembre noviembre novembro listopada ноября",
    "december dec dezember dez décembre déc diciembre dic dicembre dezembro grudnia декабря",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|\.)?"
_NAME = r"(?P<month>[^\W\d_]{3,12})\.?"
_HAS_YEAR = re.compile(_YEAR)
_FORMS = (
    rf"(?<![\d.]){_YEAR}\s?[-/.年년]\s?(?P<month>\d\d?)\s?[-/.月월]\s?(?P<day>\d\d?)(?!\d)",
    rf"(?<![\d:]){_DAY}[ -](?:of |de )?{_NAME},?[ -](?:de )?{_YEAR}(?!\d)",
    rf"\b{_NAME} {_DAY}(?:, ?| )(?:\d\d:\d\d:\d\d (?:\w+ )?)?{_YEAR}(?!\d)",
    rf"(?<![\d.])(?P<day>\d\d?)(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark){_YEAR}(?!\d)",
    rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:T|$)",
)
_DAY_FIRST = frozenset("cs da de fi fr it nb nl no pl pt ro ru tr uk".split())  # languages
_EPOCH = "1970-01-01"  # what software prints when it has no date


def first_date(texts: Iterable[str], language: str = "") -> str:
    """The first date in any of the texts, as YYYY-MM-DD."""
    return next(filter(None, (date_in(text, language) for text in texts)), "")


def date_in(text: str, language: str = "") -> str:
    is_day_first = language.partition("-")[0] in _DAY_FIRST
    return next(filter(None, (_read(match, is_day_first) for match in _candidates(text))), "")


def before_date(text: str) -> str:
    """The words that lead up to what looks like a date."""
    return next((text[: match.start()] for match in _candidates(text)), text)


def _candidates(text: str) -> list[re.Match[str]]:
    if not _HAS_YEAR.search(text):
        return []
    matches = (match for form in _FORMS for match in re.finditer(form, text[:200], re.IGNORECASE))
    return sorted(matches, key=re.Match.start)


def _read(match: re.Match[str], is_day_first: bool) -> str:
    day = int(match["day"])
    month = int(match["month"]) if match["month"].isdecimal() else _MONTHS.get(match["month"].lower(), 0)
    if "mark" in match.re.groupindex and not (is_day_first and month <= 12):
        if day != month and max(day, month) <= 12:
            return ""
        month, day = sorted((day, month))
    try:
        date = datetime.date(int(match["year"]), month, day).isoformat()
    except ValueError:
        return ""
    return "" if date == _EPOCH else date
