"""Writing the files while the crawl goes on, so that a first run can be read as it grows."""

import time
from collections.abc import Iterator

from archiver.store.archive import Archive

_EVERY_SECONDS = 20
_SHARE = 0.1  # of a long run's time, at most
_NEARLY_DONE = 0.1  # of the URLs that were done since the last publication
_FEWEST_URLS = 200  # fewer are written too quickly to be worth a head start


class EarlyPublication:
    """Works in short steps, between which the connections get new work."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._is_first_run = archive.catalog.is_empty  # a refresh publishes once, so no file changes back
        self._steps: Iterator[int] | None = None
        self._started = self._not_before = time.monotonic()
        self._done_before = 0

    def consider(self, done: int, pending: int, has_time: bool) -> None:
        """Start if it is due, or if the wait for the last replies can take over most of the link step."""
        now, recent = time.monotonic(), done - self._done_before
        if not self._is_first_run or self._steps or now < self._not_before:
            return
        is_ending = recent >= _FEWEST_URLS and pending <= _NEARLY_DONE * recent
        if now >= self._started + _EVERY_SECONDS or (is_ending and has_time):
            self._steps, self._started, self._done_before = self._archive.publication(), now, done

    def step(self) -> bool:
        """Go on with a publication that is under way, and tell whether more is to do."""
        if self._steps and next(self._steps, None) is None:
            self._steps = None
            self._not_before = self._started + (time.monotonic() - self._started) / _SHARE
        return bool(self._steps)
