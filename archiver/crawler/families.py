"""Families of URLs that keep giving `noindex` pages, as the tools of unknown software do.

A family's URLs have a query, and differ only in numbers and in either their path or one parameter's value.
"""

import re
from collections.abc import Iterable

from archiver.crawler.traps import Counters, is_list_url
from archiver.model import urls

_MOST_NOINDEX = 10
_MOST_PARAMETERS = 8
_NUMBER = re.compile(r"\b[0-9a-f]{7,}\b|\d+")


def families_of(url: str) -> list[str]:
    place, _, query = _NUMBER.sub("#", urls.key(url)).partition("?")
    pairs = sorted(query.split("&"))
    if not query or len(pairs) > _MOST_PARAMETERS:
        return []
    families = [f"{place.partition('/')[0]}/*?{'&'.join(pairs)}"]
    for index, pair in enumerate(pairs):
        families.append(
            f"{place}?{'&'.join([*pairs[:index], pair.partition('=')[0] + '=*', *pairs[index + 1 :]])}"
        )
    return families


class NoindexFamilies:
    """A family is closed after ten such pages in a row, if it gave no saved page and no way to one."""

    def __init__(self, counters: Counters, closed: list[str]) -> None:
        self._counters = counters
        self._closed = closed  # part of the run's state

    def is_closed(self, url: str) -> bool:
        return (
            bool(self._closed) and "?" in url and any(family in self._closed for family in families_of(url))
        )

    def note_saved(self, url: str) -> None:
        for family in families_of(url):
            self._counters.increment(f"saved {family}")

    def note_noindex(self, url: str, new_links: Iterable[str]) -> bool:
        """Count a `noindex` page, the first to link to `new_links`. Tells whether that closed a family."""
        families = [family for family in families_of(url) if not self._has_saved(family)]
        if is_list_url(url) or any(map(self._may_be_saved, new_links)):
            for family in families:
                self._counters.reset(f"noindex {family}")
            return False
        full = [
            family for family in families if self._counters.increment(f"noindex {family}") == _MOST_NOINDEX
        ]
        self._closed += full
        return bool(full)

    def _may_be_saved(self, url: str) -> bool:
        return "?" not in url or any(map(self._has_saved, families_of(url)))

    def _has_saved(self, family: str) -> bool:
        return self._counters.get(f"saved {family}") > 0
