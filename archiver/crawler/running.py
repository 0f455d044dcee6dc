"""A run from start to end: put its parts together, resume or begin, loop, and publish."""

import math
import time
from collections.abc import Generator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from archiver.converters.sniff import type_of_extension
from archiver.crawler.admission import Admission, Score, score_by_words
from archiver.crawler.collector import Collector
from archiver.crawler.effects import Effects
from archiver.crawler.frontier import Entry, Frontier
from archiver.crawler.loop import Loop
from archiver.crawler.observer import Observer
from archiver.crawler.run import Run
from archiver.crawler.scope import Scope
from archiver.crawler.scouting import Scout
from archiver.crawler.seeding import Seeder
from archiver.crawler.stopping import Stopper
from archiver.crawler.summary import Summary, summarize
from archiver.crawler.traps import Traps
from archiver.fetch.network import CustomFetcher, Network
from archiver.fetch.polite import PoliteFetcher
from archiver.jobs.drafting import Drafter
from archiver.jobs.job import warm_up
from archiver.jobs.workers import cores, open_workers
from archiver.model import urls
from archiver.model.errors import ArchiverError, UsageError
from archiver.model.settings import Settings
from archiver.store.archive import Archive, open_archive

if TYPE_CHECKING:
    from archiver.crawler.handling import Handlers
    from archiver.records.router import Router

_LONG_LINK_STEP = 5000
_WARMED_WORKERS = 4


@dataclass(frozen=True)
class Hooks:
    """What a program can put into a run."""

    observer: Observer = field(default_factory=Observer)
    router: "Router | None" = None
    score: Score | None = None
    fetcher: CustomFetcher | None = None


def crawl(settings: Settings, hooks: Hooks) -> Generator[Any, None, Summary]:
    """Yields what the handlers yield. Raises ArchiverError if no start URL could be archived."""
    if not settings.urls:
        raise UsageError("give a URL to archive, or a file of them with --input")
    settings = replace(
        settings,
        types=tuple(map(type_of_extension, settings.types)),
        exclude_types=tuple(map(type_of_extension, settings.exclude_types)),
    )
    deadline = time.monotonic() + (settings.max_time or math.inf)
    with open_archive(settings.output or _default_output(settings.urls)) as archive, ExitStack() as busy:
        if hooks.router or settings.recipe:
            from archiver.records.publishing import router_of

            hooks = replace(hooks, router=router_of(settings, hooks.router, archive.root))
        drafter = _start_workers(archive, settings, busy)
        network = busy.enter_context(
            closing(Network(settings, archive.scratch, hooks.fetcher, hooks.observer.note))
        )

        latest = Run.latest(archive.state)
        recipe = settings.recipe.read_bytes().hex() if settings.recipe else str(bool(hooks.router))
        run = latest.next(settings, drafter.converter, recipe)
        if run is not latest:
            Frontier(archive.state).clear()
            archive.errors.clear()
        archive.errors.rewrite()
        archive.errors.listener = hooks.observer.failed

        handlers = _handlers(archive, run, settings, hooks)
        loop = _assemble(archive, run, settings, hooks, handlers, drafter, network, deadline)
        busy.callback(loop.collector.close)
        with loop.stopper.taking_signals():
            if run is latest:
                _resume(loop, network.polite)
            else:
                loop.seeder.add_starts()
            try:
                for _ in loop.turns():
                    yield from handlers.take_new_values() if handlers else ()
            except GeneratorExit:  # the caller has left its loop over the records
                loop.stopper.stop("handler")
            busy.close()
            if (count := archive.pages.count_stale()) > _LONG_LINK_STEP:
                hooks.observer.note(f"Writing {count} pages with their links")
            return _finish(archive, run, settings.prune, has_records=bool(handlers))


def run_to_end(settings: Settings, hooks: Hooks) -> Summary:
    records = crawl(settings, hooks)
    while True:
        try:
            next(records)
        except StopIteration as end:
            return cast(Summary, end.value)


def _default_output(start_urls: tuple[str, ...]) -> Path:
    hosts = [urls.without_port(urls.split(url).host) for url in start_urls]
    is_one_site = len({host.removeprefix("www.") for host in hosts}) == 1
    return Path(f"{hosts[0].strip('[]').replace(':', '-') if is_one_site else 'sites'}_scraped")


def _start_workers(archive: Archive, settings: Settings, busy: ExitStack) -> Drafter:
    count = min(settings.workers or cores(), len(settings.urls)) if settings.single else settings.workers
    workers = busy.enter_context(closing(open_workers(count, settings.cluster)))
    if archive.is_empty and not settings.cluster:  # a refresh may need no worker at all
        for _ in range(min(workers.count, _WARMED_WORKERS)):
            workers.submit(warm_up)
    drafter = Drafter(archive, settings, workers)
    drafter.remember_options()
    return drafter


def _handlers(archive: Archive, run: Run, settings: Settings, hooks: Hooks) -> "Handlers | None":
    if not hooks.router:
        return None
    from archiver.crawler.handling import Handlers

    return Handlers(hooks.router, archive, run, settings.conversion)


def _assemble(
    archive: Archive,
    run: Run,
    settings: Settings,
    hooks: Hooks,
    handlers: "Handlers | None",
    drafter: Drafter,
    network: Network,
    deadline: float,
) -> Loop:
    def log_trap(entry: Entry, cause: str) -> None:
        archive.errors.add(entry.url, "trap", cause, referrer=entry.referrer)

    frontier, scope = Frontier(archive.state), Scope(archive.state, settings)
    traps = Traps(archive.state, bounded=settings.max_depth is not None)
    score = hooks.score or (score_by_words(settings.prefer) if settings.prefer else None)
    admission = Admission(frontier, scope, traps, score, log_trap)
    effects = Effects(archive, frontier, admission, run, settings, hooks.observer, handlers)
    collector = Collector(archive, frontier, network.fetcher, drafter, scope, settings)
    stopper = Stopper(run, deadline, collector.wake)
    seeder = Seeder(archive, admission, run, settings, network.polite, stopper)

    scout = None
    has_sites = settings.subdomains or len(set(map(urls.site, settings.urls))) > 1
    if has_sites and not (settings.single or settings.max_pages or score or handlers):
        scout = Scout(frontier, Scope(archive.state, settings), archive.blobs)
        collector.listener = scout.notice
    # Fetching ahead would spend a slow pace, or a budget, on pages that better ones may overtake.
    one_by_one = bool(score and (settings.delay_ms or settings.max_pages))
    return Loop(
        archive,
        run,
        settings,
        frontier,
        seeder,
        collector,
        effects,
        stopper,
        hooks.observer,
        scout,
        one_by_one,
    )


def _resume(loop: Loop, fetcher: PoliteFetcher) -> None:
    loop.frontier.resume()
    areas = loop.run.areas
    loop.observer.note(f"Resuming, with {loop.frontier.pending()} URLs to go")
    for area in areas:
        loop.observer.note(f"Scope: {area}")
    # While its one site is down, a resumed run would only turn its frontier into errors.
    if len(areas) == 1 and loop.frontier.sites and not loop.settings.ignore_robots:
        robots = loop.stopper.unless_stopped(lambda: fetcher.robots(urls.origin(areas[0])))
        if robots and robots.failure:
            raise ArchiverError(f"{areas[0]}: {robots.failure}. Run again later to go on")


def _finish(archive: Archive, run: Run, prune: bool, has_records: bool) -> Summary:
    if run.finished:
        run.stopped = ""
    if run.finished and prune and not run.starts_failed:
        run.gone_and_pruned = summarize(archive.root, archive.state, run).gone
        run.pruned = archive.pages.prune()
        if has_records:
            archive.records.remove_pageless(run.number)
    # Saved as unfinished first, so that a kill during the link step resumes and does not refresh.
    finished, run.finished = run.finished, False
    run.save(archive.state)
    archive.publish()
    if has_records:
        from archiver.records.publishing import publish_datasets

        publish_datasets(archive)
    if finished or run.stopped == "no-start":
        archive.tidy()
    run.finished = finished
    run.save(archive.state)
    archive.state.commit()
    if run.stopped == "no-start":
        several = "no start URL could be archived; " if run.starts_failed > 1 else ""
        raise ArchiverError(several + run.first_failure)
    return summarize(archive.root, archive.state, run)
