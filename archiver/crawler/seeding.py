"""Where URLs come from other than links: the start URLs, sitemaps, and the archive itself."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from archiver.crawler.links import LinkFilter
from archiver.fetch.polite import PoliteFetcher
from archiver.model.crawl import Entry, Role, RunState
from archiver.model.page import IMAGE_TYPES, Link
from archiver.model.settings import Settings
from archiver.store.archive import Archive

T = TypeVar("T")


class UnlessStopped(Protocol):
    def __call__(self, task: Callable[[], T]) -> T | None:
        """The task's result, or None as soon as the run is stopped."""


class Seeder:
    def __init__(
        self,
        archive: Archive,
        run: RunState,
        settings: Settings,
        links: LinkFilter,
        fetcher: PoliteFetcher,
        unless_stopped: UnlessStopped,
    ) -> None:
        self._archive = archive
        self._run = run
        self._settings = settings
        self._links = links
        self._fetcher = fetcher
        self._unless_stopped = unless_stopped

    def add_starts(self) -> None:
        for url in self._settings.urls:
            self._links.add_start(url)
        self._archive.save_run(self._run)

    def is_due(self, head: Entry | None) -> bool:
        """Whether the run's phase has ended, given the frontier's head."""
        if self._run.phase == "starts":
            return not head or head.role != "start"
        return self._run.phase == "links" and not head

    def advance(self) -> None:
        if self._run.phase == "starts":
            self._after_starts()
        else:
            self._add_saved()
        self._archive.save_run(self._run)

    def _after_starts(self) -> None:
        if len(self._settings.urls) > 1:
            self._links.reconsider()
        for root in self._run.scope if self._settings.sitemap else ():
            self._add_listed(root)
        if not self._run.stopped:
            self._run.phase = "links"

    def _add_listed(self, root: str) -> None:
        from archiver.crawler.sitemaps import read_listings

        listings = read_listings(self._fetcher, root, self._links.scope.has_site)
        while listing := self._unless_stopped(lambda: next(listings, None)):
            if error := listing.error:
                self._archive.errors.add(listing.url, error.kind, str(error), error.status_code)
            for url in listing.pages:
                self._links.add_listed(url, listing.url)

    def _add_saved(self) -> None:
        self._run.phase = "saved"
        if self._settings.single:
            return
        for page in self._archive.catalog.not_reached(self._run.number):
            role: Role = "image" if page.type in IMAGE_TYPES else "page"
            if role == "page" or (self._settings.images != "none" and page.starts in ("", self._run.starts)):
                link = Link(page.url, download=page.type not in ("html", ""))
                self._links.add_saved(link, role, page.depth, " ".join(page.tags))
