"""Saving the request that would only be told to add a closing slash."""

import threading
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from archiver.crawler import duplicates, error_pages
from archiver.crawler.download import Download
from archiver.crawler.scope import Scope
from archiver.model import urls
from archiver.model.crawl import PREFETCHED, Entry, FetchResult, State
from archiver.model.saved import Revision, StoredPage
from archiver.model.skips import Skip
from archiver.store.archive import Archive

_REDIRECTS_TO_LEARN = 2
_PROBE_SECONDS = 0.2


class SlashGuess(NamedTuple):
    url: str  # with the slash
    is_remembered: bool  # an earlier run was redirected there
    revision: Revision | None = None  # what the archive has of that URL
    result: FetchResult | None = None  # for the URL without the slash, if the guess needs no request


class SlashGuesser:
    """A right guess is recorded as the redirect and its target, so the archive is the same without it."""

    def __init__(self, archive: Archive, scope: Scope, gap: float) -> None:
        self._catalog, self._frontier, self._blobs = archive.catalog, archive.frontier, archive.blobs
        self._scope = scope
        self._in_a_row: Counter[str] = Counter()  # by site; a lost update only delays the learning
        # Until a site's first answers are in, its other URLs wait a moment for them.
        self._probes: dict[str, threading.Lock] = {}
        self._probed: set[str] = set()
        self._longest_wait = _PROBE_SECONDS + (_REDIRECTS_TO_LEARN + 1) * gap

    def guess(self, entry: Entry, saved: StoredPage | None) -> SlashGuess | None:
        """Where the URL would be redirected, if its site has that habit."""
        is_bare = not (
            entry.url.endswith("/") or "?" in entry.url or "#" in entry.url or urls.extension(entry.url)
        )
        if not is_bare or entry.role != "page" or entry.retries or entry.rank == PREFETCHED:
            return None
        url, key = entry.url + "/", entry.key + "/"
        if (saved and (saved.leads_to != key or saved.revision)) or not self._scope.is_wanted(url):
            return None
        guess = SlashGuess(url, is_remembered=bool(saved))
        if not (linked := self._frontier.get(key)):
            target = self._catalog.get(key)
            return guess._replace(revision=target.revision if target else None)
        if linked.state in (State.AWAITED, State.BUSY):  # it is taken up again when the links have run out
            return None if entry.hops else guess._replace(result=FetchResult(entry.url, skip=Skip.COPY))
        # A site that links to both spellings may have two pages there, unless it only serves files.
        revision = self._frontier.result(linked).revision if linked.result else None
        if revision and self._is_file(revision) and not self._is_doubtful(key, revision):
            return guess._replace(result=_redirect(entry, linked.url))
        return None

    def fetch(
        self, entry: Entry, revision: Revision | None, guess: SlashGuess, download: Callable[..., Download]
    ) -> Download:
        """Runs on a fetching thread. Gives the guess if that is a page, and else the entry's own reply."""
        site = entry.site
        if not guess.is_remembered and site not in self._probed:
            probe = self._probes.setdefault(site, threading.Lock())
            if probe.acquire(timeout=self._longest_wait):
                try:
                    if site not in self._probed:
                        return self._fetch(entry, revision, guess, download)
                finally:
                    if self._in_a_row[site] in (0, _REDIRECTS_TO_LEARN):
                        self._probed.add(site)
                    probe.release()
            self._probed.add(site)
        return self._fetch(entry, revision, guess, download)

    def _fetch(
        self, entry: Entry, revision: Revision | None, guess: SlashGuess, download: Callable[..., Download]
    ) -> Download:
        if guess.is_remembered or self._in_a_row[entry.site] >= _REDIRECTS_TO_LEARN:
            if guess.result:
                return Download(guess.result)
            guessed = download(guess.url, guess.revision)
            if guessed.result.revision and guessed.result.revision.type == "html":
                return guessed
            if guessed.body:
                guessed.body.discard()
        asked = download(entry.url, revision)
        if asked.result.redirect == guess.url and asked.result.permanent:
            self._in_a_row[entry.site] += 1
        elif asked.result.revision:
            self._in_a_row[entry.site] = 0
        return asked

    def accept(self, entry: Entry, result: FetchResult) -> FetchResult | None:
        """The entry's own result, once a guess has been converted; or None if the entry must be asked for."""
        key = urls.key(result.url)
        if not result.revision or self._is_doubtful(key, result.revision):
            return None
        if not self._frontier.get(key):
            target = Entry(key, result.url, entry.site, "page", entry.depth, rank=PREFETCHED)
            self._frontier.put_complete(target, result)
        return _redirect(entry, result.url)

    def _is_file(self, revision: Revision) -> bool:
        is_dated = "last-modified" in revision.headers
        return revision.type == "html" and (is_dated or self._blobs.info(revision.draft).signals.is_static)

    def _is_doubtful(self, key: str, revision: Revision) -> bool:
        """Some servers answer every unknown URL with 200, and a notice or their home page."""
        info = self._blobs.info(revision.draft)
        signals = info.signals
        return (
            signals.login_form
            or signals.not_found
            or error_pages.may_be_notice(f"{info.metadata.title}\n{self._blobs.opening(revision.draft)}")
            or self._catalog.key_with_content(duplicates.content_key(revision, info)) not in ("", key)
        )


def _redirect(entry: Entry, url: str) -> FetchResult:
    return FetchResult(entry.url, redirect=url, permanent=True, status=301)
