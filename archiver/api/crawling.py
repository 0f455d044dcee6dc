"""The Python API. `archiver` exports these."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from archiver.model.blob import Blob
from archiver.model.options import ContentOptions, Options, RebuildOptions, StrPath, settings_of, start_url
from archiver.model.settings import Settings

if TYPE_CHECKING:
    from archiver.crawler.admission import Score
    from archiver.crawler.summary import Summary
    from archiver.fetch.network import CustomFetcher
    from archiver.jobs.local import Converted
    from archiver.jobs.rebuild import Rebuilt
    from archiver.records.router import Router


def archive(
    urls: str | Iterable[str] = (),
    *,
    router: "Router | None" = None,
    score: "Score | None" = None,
    fetcher: "CustomFetcher | None" = None,
    **options: Unpack[Options],
) -> "Summary":
    """Mirror a site, as `archiver URL` does. Raises ArchiverError where the command would fail.

    `score` ranks each Link, highest first. `fetcher` replaces the HTTP fetcher or, if it is a function,
    wraps it; robots.txt, pacing and retries still apply.
    """
    from archiver.crawler.running import Hooks, run_to_end

    settings = _settings(urls, options)
    return run_to_end(settings, Hooks(router=router, score=score, fetcher=fetcher)).checked(settings.strict)


def crawl(
    urls: str | Iterable[str],
    router: "Router",
    *,
    score: "Score | None" = None,
    fetcher: "CustomFetcher | None" = None,
    **options: Unpack[Options],
) -> Iterator[Any]:
    """Crawl, and yield what the router's handlers yield. An archive is kept only if `output` is given."""
    from archiver.crawler import running

    settings = _settings(urls, options)
    router.check()

    def records(settings: Settings) -> Iterator[Any]:
        with ExitStack() as stack:
            if not settings.output:
                folder = stack.enter_context(tempfile.TemporaryDirectory())
                settings = replace(settings, output=Path(folder, "crawl"), images="none")
            summary = yield from running.crawl(
                settings, running.Hooks(router=router, score=score, fetcher=fetcher)
            )
            summary.checked(settings.strict)

    return records(settings)


def convert(
    source: StrPath | bytes, *, name: str = "", url: str = "", **options: Unpack[ContentOptions]
) -> "Converted":
    """Convert a file, or bytes, in this process.

    `name` tells formats apart that have no signature, such as CSV. Links are resolved against `url`.
    """
    from archiver.jobs.local import convert_one

    body = Blob(source if isinstance(source, bytes) else Path(source))
    name = name or ("" if isinstance(source, bytes) else os.path.basename(source))
    return convert_one(body, name, url and start_url(url), settings_of((), options).conversion)


def rebuild(path: StrPath, **options: Unpack[RebuildOptions]) -> "Rebuilt":
    """Convert an archive again from its originals, as `archiver rebuild` does."""
    from archiver.jobs import rebuild

    return rebuild.rebuild(Path(path), options)


def _settings(urls: str | Iterable[str], options: Options) -> Settings:
    return settings_of([urls] if isinstance(urls, str) else urls, options)
