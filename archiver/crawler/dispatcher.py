"""Keeps the connections and the workers busy, and stores each result as it arrives."""

import math
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from queue import Empty, SimpleQueue

from archiver.crawler import duplicates
from archiver.crawler.download import Download, download
from archiver.crawler.slashes import SlashGuesser
from archiver.fetch import Fetcher
from archiver.jobs.batches import Batches, DraftOrError
from archiver.jobs.service import ConversionService
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.crawl import Entry, FetchResult, State
from archiver.model.settings import Settings
from archiver.model.skips import Skip
from archiver.store.archive import Archive
from archiver.store.blobs import PackedDraft

_MOST_SITES = 128  # asked at one time
_BEHIND_WORKERS_SECONDS = 0.02
_BEHIND_CONNECTIONS_SECONDS = 0.004
_LATELY_SECONDS = 1
_LONGEST_WAIT = 0.25  # for an arrival, so that the caller can show progress


@dataclass
class _Task:
    entry: Entry
    render: bool
    may_guess: bool = True


class Dispatcher:
    """Runs on the crawl's own thread. Other threads only post to `_arrivals`."""

    def __init__(
        self,
        archive: Archive,
        fetcher: Fetcher,
        service: ConversionService,
        settings: Settings,
        slashes: SlashGuesser,
    ) -> None:
        self._slashes = slashes
        self._catalog, self._frontier, self._blobs = archive.catalog, archive.frontier, archive.blobs
        self._scratch = archive.scratch
        self._fetcher = fetcher
        self._service = service
        self._login = settings.login_digest()
        self._settings = settings
        self._arrivals: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._threads: dict[str, ThreadPoolExecutor] = {}
        self._fetching: Counter[str] = Counter()
        self._batches = Batches(service.workers, self._arrivals.put, settings.is_one_page)
        self.listener: Callable[[Entry, FetchResult], None] | None = None  # told of each result
        # What a kill can lose. A site may queue a second request behind each connection.
        self._most_under_way = 7 * settings.concurrency
        self._ample_backlog = 16 * service.workers.count
        self._workers_behind_at = -math.inf
        self._most_for_site = 2 * settings.concurrency

    @property
    def waits_for_network(self) -> bool:
        """Whether the workers have kept up of late."""
        return time.monotonic() > self._workers_behind_at + _LATELY_SECONDS

    def dispatch(self, pages: float) -> None:
        """Start what there is room for, in turns among the sites, but at most this many pages."""
        converting = self._batches.under_way
        under_way = self._fetching.total() + converting
        while converting < self._most_under_way and (sites := self._sites_with_room(under_way)):
            for site in sites:
                if entry := self._frontier.next_awaited(site):
                    pages -= entry.role != "image"
                    if pages < 0:
                        return
                    self.start(entry)
                    under_way += 1

    def start(self, entry: Entry) -> None:
        self._frontier.move(entry, State.BUSY)
        self._fetch(_Task(entry, self._settings.render == "always" and entry.role != "image"))

    def take_arrivals(self, wait: bool) -> None:
        try:
            first = self._arrivals.get(wait, _LONGEST_WAIT)
            if wait:
                self._gather()
            first()
            while True:
                self._arrivals.get_nowait()()
        except Empty:
            self._batches.send()

    def wake(self) -> None:
        """End a wait for arrivals. Safe in a signal handler."""
        self._arrivals.put(lambda: None)

    def close(self) -> None:
        for threads in self._threads.values():
            threads.shutdown(wait=False, cancel_futures=True)

    def _gather(self) -> None:
        """Arrivals cost less in bunches, so let more come while nothing runs short of work."""
        if self._batches.under_way > self._ample_backlog:
            self._workers_behind_at = time.monotonic()
            time.sleep(_BEHIND_WORKERS_SECONDS)
        elif max(self._fetching.values(), default=0) > self._settings.concurrency:
            time.sleep(_BEHIND_CONNECTIONS_SECONDS)  # and a thread with a reply sends its next request first

    def _sites_with_room(self, under_way: int) -> list[str]:
        """A site with nothing under way may start even when slow ones have used up all room."""
        sites: list[str] = []
        newcomers = _MOST_SITES - len(self._fetching)
        for site in self._frontier.sites:
            if site in self._fetching:
                if (
                    self._fetching[site] < self._most_for_site
                    and under_way + len(sites) < self._most_under_way
                ):
                    sites.append(site)
            elif newcomers > 0:
                newcomers -= 1
                sites.append(site)
        return sites

    def _fetch(self, task: _Task) -> None:
        entry = task.entry
        if entry.site not in self._threads:
            self._retire_idle_threads()
            self._threads[entry.site] = ThreadPoolExecutor(self._settings.concurrency)
        self._fetching[entry.site] += 1
        known = self._catalog.get(entry.key)
        revision = known.revision if known and not entry.retries else None
        if revision and revision.login != self._login:  # a site may answer 304 whoever asks
            revision = replace(revision, headers={"content-type": revision.headers.get("content-type", "")})
        ask = partial(download, self._fetcher, render=task.render)
        if guess := task.may_guess and self._slashes.guess(entry, known):
            future = self._threads[entry.site].submit(self._slashes.fetch, entry, revision, guess, ask)
        else:
            future = self._threads[entry.site].submit(ask, entry.url, revision)
        future.add_done_callback(lambda _: self._arrivals.put(partial(self._fetched, task, future)))

    def _retire_idle_threads(self) -> None:
        for site in self._threads.keys() - self._fetching.keys() - self._frontier.sites.keys():
            self._threads.pop(site).shutdown(wait=False)

    def _fetched(self, task: _Task, future: Future[Download]) -> None:
        self._fetching[task.entry.site] -= 1
        if not self._fetching[task.entry.site]:
            del self._fetching[task.entry.site]
        result, body = future.result()
        if revision := result.revision:
            revision.login = self._login
        # Any page may have links, and a start URL may be a sitemap.
        is_needed = task.entry.role == "start" or (revision and revision.type == "html")
        if revision and not is_needed and not self._settings.wants_type(revision.type):
            result, revision = FetchResult(result.url, skip=Skip.TYPE), None
        if revision and not self._service.is_current(result.url, revision):
            result.revision = revision = self._service.begin(result.url, revision)
            if body:
                self._blobs.put_original(revision.original, body)
            if self._service.converts(revision.type):
                body = body or self._blobs.original(revision.original, self._scratch)
                job = self._service.job(result.url, revision, body)
                self._batches.add(job, partial(self._converted, task, result, body))
                return
        if body:
            body.discard()
        self._complete(task, result)

    def _converted(self, task: _Task, result: FetchResult, body: Blob, draft: DraftOrError) -> None:
        assert result.revision
        body.discard()
        result.revision = self._service.finish(result.revision, draft)
        if isinstance(draft, PackedDraft):
            if draft.signals.needs_render and self._settings.render == "auto" and not task.render:
                self._fetch(replace(task, render=True))
                return
            text, info = partial(self._blobs.opening, draft.name), partial(self._blobs.info, draft.name)
            if target := duplicates.forwarding_target(result.url, result.revision, draft.signals, text, info):
                result = FetchResult(result.url, redirect=target, permanent=True)
        self._complete(task, result)

    def _complete(self, task: _Task, result: FetchResult) -> None:
        entry = task.entry
        if urls.key(result.url) == entry.key + "/":
            if not (redirect := self._slashes.accept(entry, result)):
                self._fetch(replace(task, may_guess=False))
                return
            result = redirect
        self._frontier.complete(entry, result)
        if self.listener:
            self.listener(entry, result)
