"""Links that would lead on for ever.

A URL alone cannot tell an endless calendar from 5,000 articles, so most rules also ask whether the
page that holds the link said anything new, numbers and dates aside.
"""

import hashlib
import re
import sqlite3
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from archiver import marks, urls

_MOST_REPEATS = 3  # of one segment in a path
_LONGEST_URL = 4000
_MOST_DATES = 100  # date URLs of one shape, from pages with nothing new
_LONGEST_STREAK = 400

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE_URL = re.compile(
    r"(?<!\d)(19|2\d)\d\d[-/_](\d\d?|w\d\d?|" + _MONTHS + r")(?!\d)"
    r"|[?&](y|yr|year|month|week|day|date|\w+[-_](year|month|day|date))=-?\d"
    r"|[/?&=](cal|calendar|kalender|calendrier|calendario)\b.*\d",
    re.IGNORECASE,
)
_NOT_NEWS = re.compile(
    f"[{marks.LINK}{marks.ANCHOR}][^{marks.TARGET_END}{marks.ANCHOR_END}]*"
    rf"|\b(?:\d+(?:st|nd|rd|th)?|(?:{_MONTHS})[a-z]{{0,6}}|[a-z]{{3,6}}day|mon|tue|wed|thu|fri|sat|sun)\b|[\W_]+",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"-?\d+")


@dataclass
class Referrer:
    """A page whose links are being followed."""

    url: str
    streak: int = 0
    text: Callable[[], str] = str  # its draft, loaded only if needed
    repeats_parent: Callable[[], bool] = bool  # it is byte for byte the page above it that linked to it
    is_news: bool | None = None


class Traps:
    def __init__(self, database: sqlite3.Connection, bounded: bool) -> None:
        self._database = database
        self._bounded = bounded  # by a depth that the user chose, so every chain ends anyway

    def check(self, url: str, referrer: Referrer) -> tuple[str, int]:
        """Why a new link is a trap, or ""; and the streak that its page inherits."""
        path = urls.split(url).path
        if len(url) > _LONGEST_URL:
            return f"the URL has grown past {_LONGEST_URL} characters", 0
        if path.count("/") > _MOST_REPEATS:
            segment, count = Counter(path.split("/")[1:]).most_common(1)[0]
            if count > _MOST_REPEATS + 3 * segment.isdigit():
                return f"the path repeats {segment!r} again and again", 0
        if self._bounded:
            return "", 0
        if url.startswith(referrer.url.rpartition("/")[0]) and referrer.repeats_parent():
            return "every path beneath gives the same page", 0
        if not _NUMBER.search(urls.key(url).partition("/")[2]) or self._is_news(referrer):
            return "", 0
        if _DATE_URL.search(url) and self._tally(_NUMBER.sub("#", urls.key(url))) > _MOST_DATES:
            return "an endless calendar: its pages differ only in their dates", 0
        if referrer.streak >= _LONGEST_STREAK:
            return f"an endless series: {_LONGEST_STREAK} pages in a row differ only in their numbers", 0
        return "", referrer.streak + 1

    def _is_news(self, referrer: Referrer) -> bool:
        if referrer.is_news is None:
            referrer.is_news = not _NUMBER.search(urls.key(referrer.url).partition("/")[2]) or (
                self._tally(hashlib.sha256(_NOT_NEWS.sub("", referrer.text()).encode()).hexdigest()[:16]) == 1
            )
        return referrer.is_news

    def _tally(self, name: str) -> int:
        query = (
            "INSERT INTO tallies VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count"
        )
        return int(self._database.execute(query, (name,)).fetchall()[0][0])
