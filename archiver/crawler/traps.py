"""Links that would lead on for ever.

A URL alone cannot tell an endless calendar from 5,000 articles, so the rules for numbered URLs also ask
whether the page that holds the link said anything new, numbers and dates aside.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import Protocol

from archiver.model import marks, urls
from archiver.model.page import Link

_LONGEST_URL = 4000
_MOST_REPEATS = 3  # of one segment in a path
_MOST_NESTED = 100
_MOST_DATES = 100
_MOST_LIST_PAGES = 300
_LONGEST_STREAK = 400
_LONGEST_STREAK_OF_IDS = 10_000
_LOGGED_PER_CAUSE = 10

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE_URL = re.compile(
    rf"(?<!\d)(19|2\d)\d\d[-/_](\d\d?|w\d\d?|{_MONTHS})([-/_]\d\d?)?/?(\.html?)?($|[?&])"
    r"|[?&](y|yr|year|month|week|day|date|\w+[-_](year|month|day|date))=-?\d"
    r"|[/?&=](cal|calendar|kalender|calendrier|calendario)\b.*\d",
    re.IGNORECASE,
)
_LIST_URL = re.compile(r"[?&](p|pg|page|paged|offset|start|skip|from)=\d", re.IGNORECASE)
_ORDERED_NAME = re.compile("sort|order|path|via|step|compare", re.IGNORECASE)
_ID_URL = re.compile(r"[?&]\w*id=\d|[/?&](article|post|node|item|story|topic|thread)s?[-=/]\d", re.IGNORECASE)
_MARK = re.compile(f"[{marks.LINK}{marks.ANCHOR}][^{marks.TARGET_END}{marks.ANCHOR_END}]*")
_PUNCTUATION_TO_SPACES = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_DATE_NAMES = b"""january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday""".split()
_DATE_WORDS = frozenset(word for name in _DATE_NAMES for word in (name, name[:3]))
_NUMBER_OR_ID = re.compile(rb"\d+(st|nd|rd|th)?|[0-9a-f]{4,}")  # such as a request's
_NUMBER = re.compile(r"-?\d+")


@dataclass
class Referrer:
    """A page whose links are being followed."""

    url: str
    streak: int = 0  # suspect pages that led to it, in a row
    links: Sequence[Link] = ()
    text: Callable[[], str] = str  # its draft, loaded only if needed
    has_new_text: bool | None = None

    @cached_property
    def folder(self) -> str:
        return urls.key(self.url).partition("?")[0].rpartition("/")[0] + "/"

    @cached_property
    def nests_itself(self) -> bool:
        """Whether it links to a subfolder named like a folder above, as a misplaced relative link does."""
        again = tuple(f"{self.folder}{segment}/" for segment in self.folder.split("/")[1:-1])
        return any(urls.key(link.url).startswith(again) for link in self.links)


class Counters(Protocol):
    def increment(self, name: str) -> int: ...

    def get(self, name: str) -> int: ...

    def reset(self, name: str) -> None: ...

    def first(self, name: str, url: str) -> str: ...


class Traps:
    def __init__(self, counters: Counters, bounded: bool) -> None:
        self._counters = counters
        self._bounded = bounded  # by a depth that the user chose, so every chain ends anyway

    def check(self, url: str, referrer: Referrer) -> tuple[str, int]:
        """Why a new link is a trap, or ""; and the streak that its page inherits."""
        key = urls.key(url)
        path = key.partition("?")[0]
        if len(url) > _LONGEST_URL:
            return f"the URL has grown past {_LONGEST_URL} characters", 0
        if path.count("/") > _MOST_REPEATS:
            segment, count = Counter(path.split("/")[1:]).most_common(1)[0]
            if count > _MOST_REPEATS * (2 if segment.isdigit() else 1):
                return "the path repeats a segment again and again", 0
        if self._bounded:
            return "", 0
        if path.startswith(referrer.folder) and "/" in path[len(referrer.folder) :] and referrer.nests_itself:
            if referrer.streak and self._counters.increment(f"nested {urls.site(url)}") > _MOST_NESTED:
                return "relative links nest the same folders ever deeper", 0
            return "", referrer.streak + 1
        if not _is_numbered(url) or self._has_new_text(referrer):
            return "", 0
        return self._series(key, referrer), referrer.streak + 1

    def first_order(self, url: str) -> str:
        """The URL by which the same parameters were first linked to. Filters can be ticked in any order."""
        if "&" not in url:
            return url
        place, _, query = urls.key(url).partition("?")
        return self._counters.first(f"order {place}?{'&'.join(sorted(query.split('&'), key=_order))}", url)

    def is_worth_logging(self, cause: str) -> bool:
        return self._counters.increment(cause) <= _LOGGED_PER_CAUSE

    def _series(self, key: str, referrer: Referrer) -> str:
        """Why a numbered link from a page with nothing new is a trap, if it is."""
        shape, referrers_shape = (_NUMBER.sub("#", text) for text in (key, urls.key(referrer.url)))
        if (
            _DATE_URL.search(key)
            and _DATE_URL.search(referrer.url)
            and self._counters.increment(shape) > _MOST_DATES
        ):
            return "an endless calendar: its pages differ only in their dates"
        has_id = bool(_ID_URL.search(key))
        if _LIST_URL.search(key) and shape == referrers_shape:
            if self._counters.increment(f"list {shape}") > _MOST_LIST_PAGES:
                return "an endless list: its pages differ only in their numbers"
            return ""
        if has_id and shape != referrers_shape:  # a list that still brings articles has not run out
            self._counters.reset(f"list {referrers_shape}")
        if referrer.streak >= (_LONGEST_STREAK_OF_IDS if has_id else _LONGEST_STREAK):
            return "an endless series: its pages differ only in their numbers"
        return ""

    def _has_new_text(self, referrer: Referrer) -> bool:
        if referrer.has_new_text is None:
            referrer.has_new_text = (
                not _is_numbered(referrer.url) or self._counters.increment(_text_digest(referrer.text())) == 1
            )
        return referrer.has_new_text


def is_list_url(url: str) -> bool:
    return bool(_LIST_URL.search(url))


def _order(parameter: str) -> tuple[str, str]:
    """The values of one name stay in their order where that may matter, as in a comparison or a sorting."""
    name, _, value = parameter.partition("=")
    return name, "" if _ORDERED_NAME.search(name) or (
        value.isdigit() and not name.endswith(("]", "%5D"))
    ) else value


def _is_numbered(url: str) -> bool:
    return bool(_NUMBER.search(urls.key(url).partition("/")[2]))


def _text_digest(text: str) -> str:
    """Equal for texts that differ only in link targets, numbers and dates."""
    words = _MARK.sub("", text).encode().lower().translate(_PUNCTUATION_TO_SPACES).split()
    ignored = _DATE_WORDS.union(filter(_NUMBER_OR_ID.fullmatch, filterfalse(bytes.isalpha, words)))
    return hashlib.sha256(b" ".join(filterfalse(ignored.__contains__, words))).hexdigest()[:16]
