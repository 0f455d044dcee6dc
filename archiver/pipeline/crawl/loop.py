"""A run from start to end: resume or begin, loop until done or stopped, and publish."""

import math
import signal
import threading
import time
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from archiver import urls
from archiver.converters.sniff import type_of_extension
from archiver.crawler.admission import Admission, Score, score_by_words
from archiver.crawler.frontier import Entry, Frontier, Role, State
from archiver.crawler.scope import Scope
from archiver.crawler.traps import Traps
from archiver.errors import ArchiverError, UsageError
from archiver.page import IMAGE_TYPES, Link
from archiver.pipeline.crawl.collector import Collector
from archiver.pipeline.crawl.effects import Effects
from archiver.pipeline.crawl.network import CustomFetcher, Network
from archiver.pipeline.crawl.observer import Observer
from archiver.pipeline.crawl.outcome import Outcome
from archiver.pipeline.crawl.run import Run, Stop
from archiver.pipeline.crawl.scouting import Scout
from archiver.pipeline.crawl.summary import Summary, summarize
from archiver.pipeline.drafting import Drafter
from archiver.pipeline.jobs import warm_up
from archiver.pipeline.workers import cores, open_workers
from archiver.settings import Settings
from archiver.store.archive import Archive, open_archive

if TYPE_CHECKING:
    from archiver.extraction.router import Router

_APPLIED_AT_ONCE = 16  # before the connections get new work
_PROGRESS_SECONDS = 0.25
_PUBLISH_SECONDS = 20
_PUBLISH_SHARE = 0.1  # of a long run's time, at most


@dataclass(frozen=True)
class Hooks:
    """What a program can put into a run."""

    observer: Observer = field(default_factory=Observer)
    router: "Router | None" = None
    score: Score | None = None
    fetcher: CustomFetcher | None = None


def default_output(start_urls: tuple[str, ...]) -> Path:
    hosts = [urls.without_port(urls.split(url).host) for url in start_urls]
    is_one_site = len({host.removeprefix("www.") for host in hosts}) == 1
    return Path(f"{hosts[0].strip('[]').replace(':', '-') if is_one_site else 'sites'}_scraped")


def crawl(settings: Settings, hooks: Hooks) -> Generator[Any, None, Summary]:
    """Yields what the handlers yield. Raises ArchiverError if no start URL could be archived."""
    if not settings.urls:
        raise UsageError("give a URL to archive, or a file of them with --input")
    types, exclude_types = (
        tuple(map(type_of_extension, given)) for given in (settings.types, settings.exclude_types)
    )
    settings = replace(settings, types=types, exclude_types=exclude_types)
    root = settings.output or default_output(settings.urls)
    with open_archive(root) as archive, ExitStack() as stack:
        run = _Crawl(archive, settings, hooks, stack)
        with _stopped_by_signals(run):
            try:
                yield from run.loop()
            except GeneratorExit:  # the caller has left its loop over the records
                run.stop("handler")
            stack.close()
            return run.finish()


def run_to_end(settings: Settings, hooks: Hooks) -> Summary:
    records = crawl(settings, hooks)
    while True:
        try:
            next(records)
        except StopIteration as end:
            return cast(Summary, end.value)


class _Crawl:
    def __init__(self, archive: Archive, settings: Settings, hooks: Hooks, stack: ExitStack) -> None:
        self._deadline = time.monotonic() + (settings.max_time or math.inf)
        self._archive = archive
        self._settings = settings
        self._observer = hooks.observer
        self._is_new = archive.is_empty
        router = _router(settings, hooks, archive.root)

        count = min(settings.workers or cores(), len(settings.urls)) if settings.single else settings.workers
        workers = stack.enter_context(closing(open_workers(count, settings.cluster)))
        if self._is_new and not settings.cluster:
            workers.submit(warm_up)
        drafter = Drafter(archive, settings, workers)
        drafter.remember_options()
        self._network = stack.enter_context(
            closing(Network(settings, archive.scratch, hooks.fetcher, hooks.observer.note))
        )

        latest = Run.latest(archive.state)
        recipe = settings.recipe.read_bytes().hex() if settings.recipe else str(bool(router))
        self._run = latest.next(settings, drafter.converter, recipe)
        self._resumed = self._run is latest
        self._frontier = frontier = Frontier(archive.state)
        if not self._resumed:
            frontier.clear()
            archive.errors.clear()
        archive.errors.listener = hooks.observer.failed

        scope = Scope(archive.state, settings)
        traps = Traps(archive.state, bounded=settings.max_depth is not None)
        score = hooks.score or (score_by_words(settings.prefer) if settings.prefer else None)
        self._admission = Admission(frontier, scope, traps, score, self._log_trap)
        self._handlers = None
        if router:
            from archiver.pipeline.crawl.handling import Handlers

            self._handlers = Handlers(router, archive, self._run, settings.conversion)
        self._effects = Effects(
            archive, frontier, self._admission, self._run, settings, hooks.observer, self._handlers
        )
        self._collector = Collector(archive, frontier, self._network.fetcher, drafter, scope, settings)
        stack.callback(self._collector.close)

        # Fetching ahead would spend a slow pace, or a budget, on pages that better ones may overtake.
        self._one_by_one = bool(score and (settings.delay_ms or settings.max_pages))
        self._scout = None
        has_sites = settings.subdomains or len(set(map(urls.site, settings.urls))) > 1
        if has_sites and not (settings.single or settings.max_pages or score or router):
            self._scout = Scout(frontier, Scope(archive.state, settings), archive.blobs)
            self._collector.listener = self._scout.notice
        self._holding = False  # pages beyond the budget
        self._done = 0
        self._next_progress = 0.0
        self._next_publication = time.monotonic() + _PUBLISH_SECONDS

    def stop(self, cause: Stop) -> None:
        """Safe in a signal handler."""
        self._run.stopped = self._run.stopped or cause
        self._collector.wake()

    def loop(self) -> Iterator[Any]:
        self._begin()
        while not self._run.stopped:
            head = self._apply_complete()
            if not head and not self._run.stopped:
                self._run.finished = not self._holding
                self._run.stopped = "max-pages" if self._holding else ""
            self._archive.state.commit()
            if self._handlers:
                yield from self._handlers.take_new_values()
            if not head or self._run.stopped:
                break
            self._dispatch(head)
            self._collector.take_arrivals(wait=head.state != State.COMPLETE)
            self._keep_time()
        if self._run.stopped == "max-time" and not self._done:
            self._charge_head()

    def finish(self) -> Summary:
        archive, run = self._archive, self._run
        if run.finished:
            run.stopped = ""
        if run.finished and self._settings.prune and not run.starts_failed:
            run.gone_and_pruned = summarize(archive.root, archive.state, run).gone
            run.pruned = archive.pages.prune()
            if self._handlers:
                archive.records.remove_pageless(run.number)
        # Saved as unfinished first, so that a kill during the link step resumes and does not refresh.
        finished, run.finished = run.finished, False
        run.save(archive.state)
        archive.publish()
        if self._handlers:
            from archiver.pipeline.datasets import publish_datasets

            publish_datasets(archive)
        if finished or run.stopped == "no-start":
            archive.tidy()
        run.finished = finished
        run.save(archive.state)
        archive.state.commit()
        if run.stopped == "no-start":
            raise ArchiverError(
                run.first_failure
                if run.starts_failed == 1
                else f"no start URL could be archived; {run.first_failure}"
            )
        return summarize(archive.root, archive.state, run)

    def _begin(self) -> None:
        self._archive.errors.rewrite()
        if self._resumed:
            self._frontier.resume()
            self._observer.note(f"Resuming, with {self._frontier.pending()} URLs to go")
            for area in self._run.areas:
                self._observer.note(f"Scope: {area}")
            self._check_still_there()
        else:
            for url in self._settings.urls:
                self._admission.start(url)
            self._run.save(self._archive.state)

    def _log_trap(self, entry: Entry, cause: str) -> None:
        self._archive.errors.add(entry.url, "trap", cause, referrer=entry.referrer)

    def _check_still_there(self) -> None:
        """While its one site is down, a resumed run would only turn its frontier into errors."""
        if len(self._run.areas) == 1 and self._frontier.sites and not self._settings.ignore_robots:
            area = self._run.areas[0]
            robots = self._on_a_thread(self._network.polite.robots, urls.origin(area))
            if robots and robots.failure:
                raise ArchiverError(f"{area}: {robots.failure}. Run again later to go on")

    def _apply_complete(self) -> Entry | None:
        """Apply outcomes in order, and return the entry whose turn is next."""
        for _ in range(_APPLIED_AT_ONCE):
            head = self._head()
            if not head or head.state != State.COMPLETE or self._run.stopped:
                return head
            self._effects.apply(head)
            self._done += 1
        return self._head()

    def _head(self) -> Entry | None:
        if self._pages_left() <= 0:
            self._holding |= self._frontier.hold_pages()
        head = self._frontier.head()
        if self._run.stopped or self._holding:
            return head
        if self._run.phase == "starts" and (not head or head.role != "start"):
            self._after_starts()
        elif self._run.phase == "links" and not head:
            self._add_saved()
        else:
            return head
        self._run.save(self._archive.state)
        return self._head()

    def _charge_head(self) -> None:
        """A page that outlasts whole runs would hold back all behind it, so each run counts as a try."""
        head = self._frontier.head()
        if head and head.state == State.BUSY and head.role != "start":
            self._frontier.put(replace(head, retries=head.retries + 1))
            if head.retries >= self._settings.retries:
                outcome = Outcome(head.url, kind="timeout", message="no answer within --max-time")
                self._frontier.complete(head, outcome.dump())

    def _pages_left(self) -> float:
        return (self._settings.max_pages or math.inf) - len(self._effects.counted)

    def _dispatch(self, head: Entry) -> None:
        if head.state == State.AWAITED:
            self._collector.start(head)
        elif head.state == State.BUSY and self._scout:
            self._scout.look_past(head)
        if not self._one_by_one:
            left = self._pages_left()
            self._collector.dispatch(
                max(0, left - self._frontier.pages_under_way()) if left < math.inf else left
            )

    def _after_starts(self) -> None:
        if not self._run.starts_answered:
            self._run.stopped = "no-start"
            return
        if len(self._settings.urls) > 1:
            self._admission.reconsider()
        for area in self._run.areas if self._settings.sitemap else ():
            self._add_listed(area)
        if not self._run.stopped:
            self._run.phase = "links"

    def _add_listed(self, area: str) -> None:
        from archiver.crawler.sitemaps import read_listings

        listings = read_listings(self._network.polite, area, self._admission.scope.has_site)
        while listing := self._on_a_thread(next, listings, None):
            if error := listing.error:
                self._archive.errors.add(listing.url, error.kind, str(error), error.status_code)
            for url in listing.pages:
                self._admission.add_listed(url, listing.url)

    def _add_saved(self) -> None:
        self._run.phase = "saved"
        if self._settings.single:
            return
        for page in self._archive.pages.where("run != ?", self._run.number):
            role: Role = "image" if page.type in IMAGE_TYPES else "page"
            if role == "page" or (self._settings.images != "none" and page.starts in ("", self._run.starts)):
                link = Link(page.url, download=page.type not in ("html", ""))
                self._admission.add_saved(link, role, page.depth, " ".join(page.tags))

    def _on_a_thread(self, function: Any, *arguments: Any) -> Any:
        """Call something that waits for the network, but give None as soon as the run is stopped."""
        thread = ThreadPoolExecutor(1)
        future = thread.submit(function, *arguments)
        thread.shutdown(wait=False)
        while not self._run.stopped:
            if wait([future], _PROGRESS_SECONDS).done:
                return future.result()
            self._check_deadline()
        return None

    def _check_deadline(self) -> None:
        if time.monotonic() >= self._deadline:
            self.stop("max-time")

    def _keep_time(self) -> None:
        self._check_deadline()
        now = time.monotonic()
        if now >= self._next_progress:
            self._observer.progress(self._done, self._frontier.pending())
            self._next_progress = now + max(_PROGRESS_SECONDS, 100 * (time.monotonic() - now))
        # A first run can be read while it grows. A refresh publishes once, so no file changes back.
        if self._is_new and now >= self._next_publication:
            self._archive.publish()
            took = time.monotonic() - now
            self._next_publication = now + max(_PUBLISH_SECONDS, took / _PUBLISH_SHARE)


def _router(settings: Settings, hooks: Hooks, root: Path) -> "Router | None":
    if not (hooks.router or settings.recipe):
        return None
    from archiver.pipeline.datasets import router_of

    return router_of(settings, hooks.router, root)


@contextmanager
def _stopped_by_signals(run: _Crawl) -> Iterator[None]:
    """The first Ctrl-C ends the run in good order; the second has its usual effect."""
    usual: dict[int, Any] = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}
    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number, handler in usual.items() if is_main and signal.getsignal(number) == handler]

    def give_back() -> None:
        while taken:
            signal.signal(taken[-1], usual[taken.pop()])

    def interrupt(*_: object) -> None:
        give_back()
        run.stop("interrupt")

    for number in taken:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        give_back()
