"""Archiving a site, and crawling it for records."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Unpack

from archiver.converters.sniff import type_of_extension
from archiver.crawler.engine import CrawlEngine
from archiver.crawler.hooks import Hooks, Score
from archiver.crawler.observer import Observer as Observer
from archiver.fetch.network import CustomFetcher
from archiver.jobs import remembering
from archiver.library.summary import Summary as Summary
from archiver.library.summary import summarize
from archiver.model import urls
from archiver.model.errors import UsageError
from archiver.model.options import Options, settings_of
from archiver.model.settings import Settings
from archiver.store.archive import Archive, open_archive
from archiver.store.blobs import DamagedBlobError
from archiver.store.error_log import Logged as Logged
from archiver.store.printing import printed_pages

if TYPE_CHECKING:
    from archiver.crawler.preview import Preview as Preview
    from archiver.records.router import Router


def archive(
    urls: str | Iterable[str] = (),
    *,
    router: "Router | None" = None,
    score: Score | None = None,
    fetcher: CustomFetcher | None = None,
    **options: Unpack[Options],
) -> Summary:
    """Mirror a site, as `archiver URL` does. Raises ArchiverError where the command would fail.

    `score` ranks each Link, highest first. `fetcher` replaces the HTTP fetcher or, if it is a function,
    wraps it; robots.txt, pacing and retries still apply.
    """
    settings = _settings(urls, options)
    return _run_to_end(settings, Hooks(score=score, fetcher=fetcher), router).checked(settings.strict)


def crawl(
    urls: str | Iterable[str],
    router: "Router",
    *,
    score: Score | None = None,
    fetcher: CustomFetcher | None = None,
    **options: Unpack[Options],
) -> Iterator[Any]:
    """Crawl, and yield what the router's handlers yield. An archive is kept only if `output` is given."""
    settings = _settings(urls, options)
    router.check()

    def records(settings: Settings) -> Iterator[Any]:
        with ExitStack() as stack:
            if not settings.output:
                settings = _in_temporary_folder(settings, stack)
            archive = stack.enter_context(open_archive(_root(settings)))
            yield from _run(archive, settings, Hooks(score=score, fetcher=fetcher), router)
            summarize(archive).checked(settings.strict)

    return records(settings)


def run_command(settings: Settings, observer: Observer, stream: BinaryIO | None = None) -> Summary:
    """`archiver URL`. With a stream, the pages are written to it and nothing is stored."""
    if not stream:
        return _run_to_end(settings, Hooks(observer))
    if not settings.single:
        raise UsageError("-o - prints pages and stores nothing, so it needs --single")
    with ExitStack() as stack:
        return _run_to_end(_in_temporary_folder(settings, stack), Hooks(observer), stream=stream)


def dry_run(settings: Settings, observer: Observer) -> list["Preview"]:
    """`archiver URL --dry-run`. Only the start pages are fetched, and nothing is written."""
    from archiver.crawler.preview import preview

    settings, flags = remembering.recall(_root(settings), settings)
    if flags:
        observer.note(f"Remembered: {flags} (--reset-options forgets that)")
    return preview(settings, observer.note)


def _run_to_end(
    settings: Settings, hooks: Hooks, router: "Router | None" = None, stream: BinaryIO | None = None
) -> Summary:
    with open_archive(_root(settings)) as archive:
        for _ in _run(archive, settings, hooks, router):
            pass
        if stream:
            stream.writelines(printed_pages(archive))
            stream.flush()
        return summarize(archive)


def _run(archive: Archive, settings: Settings, hooks: Hooks, router: "Router | None") -> Iterator[Any]:
    settings = replace(
        settings,
        types=tuple(map(type_of_extension, settings.types)),
        exclude_types=tuple(map(type_of_extension, settings.exclude_types)),
    )
    settings, recalled = remembering.for_crawl(archive, settings)
    if recalled:
        hooks.observer.note(f"Remembered: {recalled} (--reset-options forgets that)")
    if router or settings.recipe:
        from archiver.records.collecting import RecordCollector

        hooks = replace(hooks, handlers=RecordCollector(archive, settings, router))
    try:
        yield from _run_engine(archive, settings, hooks)
    except DamagedBlobError:
        archive.repair()
        yield from _run_engine(archive, settings, hooks)


def _run_engine(archive: Archive, settings: Settings, hooks: Hooks) -> Iterator[Any]:
    with closing(CrawlEngine(archive, settings, hooks)) as engine:
        yield from engine.run()


def _root(settings: Settings) -> Path:
    if not settings.urls:
        raise UsageError("give a URL to archive, or a file of them with --input")
    if settings.output:
        return settings.output
    hosts = [urls.without_port(urls.split(url).host) for url in settings.urls]
    is_one_site = len({host.removeprefix("www.") for host in hosts}) == 1
    return Path(f"{hosts[0].strip('[]').replace(':', '-') if is_one_site else 'sites'}_scraped")


def _in_temporary_folder(settings: Settings, stack: ExitStack) -> Settings:
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    return replace(settings, output=Path(folder, "archive"), images="none")


def _settings(urls: str | Iterable[str], options: Options) -> Settings:
    return settings_of([urls] if isinstance(urls, str) else urls, options)
