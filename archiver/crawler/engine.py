"""One run of the crawler: apply what is complete, commit, start more and wait; then publish."""

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any, TypeVar

from archiver.crawler.apply import VerdictApplier
from archiver.crawler.brake import Brake
from archiver.crawler.dispatcher import Dispatcher
from archiver.crawler.early_publication import EarlyPublication
from archiver.crawler.families import NoindexFamilies
from archiver.crawler.finishing import Finisher
from archiver.crawler.hooks import Hooks
from archiver.crawler.links import LinkFilter, score_by_words
from archiver.crawler.prefetch import Prefetcher
from archiver.crawler.resume import next_run
from archiver.crawler.scope import Scope
from archiver.crawler.seeding import Seeder
from archiver.crawler.signals import on_first_signal
from archiver.crawler.slashes import SlashGuesser
from archiver.crawler.starts import Starts
from archiver.crawler.templates import TemplateLearner
from archiver.crawler.traps import Traps
from archiver.fetch.network import Network
from archiver.jobs.job import warm_up
from archiver.jobs.service import ConversionService
from archiver.jobs.workers import cores, open_workers
from archiver.model import urls
from archiver.model.crawl import Entry, FetchResult, State, Stop
from archiver.model.errors import ArchiverError
from archiver.model.settings import Settings
from archiver.store.archive import Archive

T = TypeVar("T")
_APPLIED_AT_ONCE = 16  # before the connections get new work
_PROGRESS_SECONDS = 0.25
_STOP_CHECK_SECONDS = 0.1
_WARMED_WORKERS = 4


class CrawlEngine:
    """Owns the run's state, its workers and its connections. `close` releases them."""

    def __init__(self, archive: Archive, settings: Settings, hooks: Hooks) -> None:
        self._archive, self._frontier = archive, archive.frontier
        self._settings, self._hooks, self._observer = settings, hooks, hooks.observer
        self._deadline = time.monotonic() + (settings.max_time or math.inf)
        self._done = 0
        self._next_progress = 0.0
        self._is_holding_pages = False  # beyond the budget
        with ExitStack() as resources:
            service = self._start_workers(resources)
            self._network = Network(
                settings, archive.scratch, hooks.fetcher, self._observer.note, Scope(settings).request_refusal
            )
            resources.callback(self._network.close)
            self._resources = resources.pop_all()
        latest = archive.latest_run()
        self._run = next_run(
            latest, settings, service.converter, hooks.handlers.signature if hooks.handlers else ""
        )
        self._is_resumed = self._run.number == latest.number

        score = hooks.score or (score_by_words(settings.prefer) if settings.prefer else None)
        scope = Scope(settings, self._run.scope_roots)
        traps = Traps(archive.counters, bounded=settings.max_depth is not None)
        families = NoindexFamilies(archive.counters, self._run.closed_families)
        links = LinkFilter(archive, scope, traps, families, settings, score)
        self._learner = TemplateLearner(archive, self._run, service, links)
        polite, note = self._network.polite, self._observer.note
        starts = Starts(archive, self._run, settings, scope, note)
        self._scope, self._brake, self._moves = scope, Brake(archive, self._run), starts.moves
        self._applier = VerdictApplier(
            archive, self._run, settings, hooks, links, self._learner, self._brake, starts, self.stop
        )
        self._seeder = Seeder(archive, self._run, settings, links, polite, self._unless_stopped, note)
        slashes = SlashGuesser(archive, scope, settings.delay_ms / 1000)
        self._dispatcher = Dispatcher(archive, self._network.fetcher, service, settings, slashes)
        self._resources.callback(self._dispatcher.close)
        self._early_publication = EarlyPublication(archive)
        self._prefetcher = None
        has_sites = settings.subdomains or len(set(map(urls.site, settings.urls))) > 1
        if has_sites and not (settings.single or settings.max_pages or score or hooks.handlers):
            self._prefetcher = Prefetcher(
                self._frontier, Scope(settings, self._run.scope_roots), archive.blobs
            )
            self._dispatcher.listener = self._prefetcher.notice
        # Fetching ahead would spend a slow pace, or a budget, on pages that better ones may overtake.
        self._fetches_only_head = bool(score and (settings.delay_ms or settings.max_pages))

    def run(self) -> Iterator[Any]:
        """Yields what the handlers yield. Raises ArchiverError if the run is held, or has no start page."""
        with on_first_signal(lambda: self.stop("interrupt")):
            self._begin()
            try:
                yield from self._loop()
            except GeneratorExit:  # the caller has left its loop over the records
                self.stop("handler")
            self.close()
            Finisher(self._archive, self._run, self._settings, self._hooks, self._brake, self._moves).finish()

    def stop(self, reason: Stop) -> None:
        """End the run after the current URL. The first reason stands. Safe in a signal handler."""
        self._run.stopped = self._run.stopped or reason
        self._dispatcher.wake()

    def close(self) -> None:
        self._resources.close()

    def _start_workers(self, resources: ExitStack) -> ConversionService:
        settings = self._settings
        count = min(settings.workers or cores(), len(settings.urls)) if settings.single else settings.workers
        workers = resources.enter_context(closing(open_workers(count, settings.cluster)))
        # A refresh may need no worker at all.
        if self._archive.catalog.is_empty and not (settings.cluster or settings.is_one_page):
            for _ in range(min(workers.count, _WARMED_WORKERS)):
                workers.submit(warm_up)
        return ConversionService(self._archive, settings, workers)

    def _begin(self) -> None:
        archive = self._archive
        if not self._is_resumed:
            archive.discard_staged()
            archive.checks.clear()
            self._frontier.clear()
            archive.errors.clear()
            archive.templates.load()
        archive.errors.rewrite()
        archive.errors.listener = self._observer.failed
        archive.catalog.applies_at_once = archive.catalog.is_empty
        if self._is_resumed:
            self._resume()
        else:
            self._seeder.add_starts()

    def _resume(self) -> None:
        self._frontier.resume()
        self._brake.resume()
        roots = self._run.scope
        self._observer.note(f"Resuming, with {self._frontier.count_pending()} URLs to go")
        for root in roots:
            self._observer.note(f"Scope: {root}")
        # While its one site is down, a resumed run would only turn its frontier into errors.
        if len(roots) == 1 and self._frontier.sites and not self._settings.ignore_robots:
            robots = self._unless_stopped(lambda: self._network.polite.robots(urls.origin(roots[0])))
            if robots and robots.failure:
                raise ArchiverError(f"{roots[0]}: {robots.failure}. Run again later to go on")

    def _loop(self) -> Iterator[Any]:
        while not self._run.stopped:
            head = self._apply_complete()
            if not head and self._is_holding_pages:
                self.stop("max-pages")
            self._run.finished = not head and not self._run.stopped
            self._archive.commit()
            yield from self._hooks.handlers.take_new_values() if self._hooks.handlers else ()
            if not head or self._run.stopped:
                break
            if self._has_seen_collapse():
                self.stop("held")
                break
            self._dispatch(head)
            is_publishing = self._early_publication.step()
            self._dispatcher.take_arrivals(wait=head.state != State.COMPLETE and not is_publishing)
            self._check_deadline()
            self._report_progress()
        self._observer.progress(self._done, self._frontier.count_pending())
        if self._run.stopped == "max-time" and not self._done:
            self._count_try_of_head()

    def _has_seen_collapse(self) -> bool:
        if self._settings.force or self._settings.single or self._archive.catalog.applies_at_once:
            return False
        return self._brake.has_seen_collapse(self._done, self._scope.is_wanted, self._dispatcher.start)

    def _apply_complete(self) -> Entry | None:
        """Apply results in order, and return the entry whose turn is next."""
        for _ in range(_APPLIED_AT_ONCE):
            head = self._head()
            if not head or head.state != State.COMPLETE or self._run.stopped:
                return head
            self._applier.apply(*self._learner.bring_up_to_date(head))
            self._done += 1
        return self._head()

    def _head(self) -> Entry | None:
        while True:
            if self._pages_left() <= 0:
                self._is_holding_pages |= self._frontier.hold_pages()
            head = self._frontier.head()
            is_out_of_links = not (head or self._run.stopped) and (
                self._run.phase == "links" or self._is_holding_pages
            )
            if is_out_of_links and self._learner.learn_from_rest(is_complete=not self._is_holding_pages):
                continue
            if self._run.stopped or self._is_holding_pages or not self._seeder.is_due(head):
                return head
            if not self._run.starts_answered:
                self.stop("no-start")
            else:
                was_following_links = self._run.phase == "links"
                self._seeder.advance()
                if was_following_links and self._run.phase == "saved":
                    self._seeder.add_moved(self._moves.moved_pages())

    def _pages_left(self) -> float:
        return (self._settings.max_pages or math.inf) - len(self._applier.counted)

    def _dispatch(self, head: Entry) -> None:
        if head.state == State.AWAITED:
            self._dispatcher.start(head)
        elif head.state == State.BUSY and self._prefetcher:
            self._prefetcher.look_past(head)
        if not self._fetches_only_head:
            under_way = self._frontier.count_pages_under_way() if self._settings.max_pages else 0
            self._dispatcher.dispatch(max(0, self._pages_left() - under_way))

    def _check_deadline(self) -> None:
        if time.monotonic() >= self._deadline:
            self.stop("max-time")

    def _unless_stopped(self, task: Callable[[], T]) -> T | None:
        """Do something that waits for the network, but give None as soon as the run is stopped."""
        thread = ThreadPoolExecutor(1)
        future = thread.submit(task)
        thread.shutdown(wait=False)
        while not self._run.stopped:
            if wait([future], _STOP_CHECK_SECONDS).done:
                return future.result()
            self._check_deadline()
        return None

    def _report_progress(self) -> None:
        now = time.monotonic()
        if now >= self._next_progress:
            pending = self._frontier.count_pending()
            self._observer.progress(self._done, pending)
            self._next_progress = now + max(_PROGRESS_SECONDS, 100 * (time.monotonic() - now))
            self._early_publication.consider(self._done, pending, has_time=self._dispatcher.waits_for_network)

    def _count_try_of_head(self) -> None:
        """A page that outlasts whole runs would hold back all behind it, so each run counts as a try."""
        head = self._frontier.head()
        if head and head.state == State.BUSY and head.role != "start":
            self._frontier.put(replace(head, retries=head.retries + 1))
            if head.retries >= self._settings.retries:
                result = FetchResult(head.url, kind="timeout", message="no answer within --max-time")
                self._frontier.complete(head, result)
