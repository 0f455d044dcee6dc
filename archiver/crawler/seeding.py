"""Where URLs come from other than links: the start URLs, listings, and the archive itself."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Protocol, TypeVar

from archiver.crawler import sitemaps
from archiver.crawler.links import LinkFilter
from archiver.crawler.sitemaps import Listing
from archiver.fetch.polite import PoliteFetcher
from archiver.model import urls
from archiver.model.crawl import Entry, Role, RunState
from archiver.model.errors import FetchError
from archiver.model.page import IMAGE_TYPES, Link
from archiver.model.saved import StoredPage
from archiver.model.settings import Settings
from archiver.model.skips import SKIP_TEXTS, Skip
from archiver.model.url_parameters import differ_in_cache_busters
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
        note: Callable[[str], None],
    ) -> None:
        self._note = note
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
        return not head and (self._run.phase == "links" or any(self._archive.frontier.skipped(Skip.COPY)))

    def advance(self) -> None:
        if self._run.phase == "starts":
            self._after_starts()
        elif unread := next((url for url, is_read in self._run.page_lists.items() if not is_read), ""):
            self._add_page_list(unread)
        elif not self._links.settle_copies() and self._run.phase == "links":
            self._add_saved()
        self._archive.save_run(self._run)

    def _after_starts(self) -> None:
        for url in self._run.start_listings:
            self._add_start_listing(url)
        if len(self._settings.urls) > 1:
            self._links.reconsider()
        for root in self._run.scope if self._settings.sitemap else ():
            self._add_sitemaps(root)
        if not self._run.stopped:
            self._run.phase = "links"

    def _add_start_listing(self, url: str) -> None:
        """A start URL has given a sitemap, a feed or an llms.txt. What it lists makes the scope."""
        entry = self._archive.frontier.get(urls.key(url))
        revision = entry and self._archive.frontier.result(entry).revision
        assert revision
        body = self._archive.blobs.original(revision.original, self._archive.scratch)
        try:
            first = sitemaps.read_listing(url, body)
        except FetchError as error:
            first = Listing(url, [], [], error)
        body.discard()
        for listing in chain([first], self._read(first.more, (), also_site=urls.site(url))):
            if root := self._links.scope.add_listing(url, listing.pages):
                self._run.scope_roots.append(root)
                self._note(f"Scope: {root}")
            self._add_listed(listing)
        if not self._links.scope.has_site(urls.site(url)):
            self._note(f"{url} lists no page on its own site")

    def _add_sitemaps(self, root: str) -> None:
        origin = urls.origin(root)
        robots = self._unless_stopped(lambda: self._fetcher.robots(origin))
        named = sitemaps.resolved(robots.sitemaps if robots else (), origin)
        found = 0
        for listing in self._read(named, sitemaps.usual_listings(root)):
            found += len(listing.pages)
            self._add_listed(listing)
        if not found and not self._run.stopped:
            self._note(f"--sitemap found no list of pages for {root}")

    def _add_page_list(self, url: str) -> None:
        """The pages that a platform lists, and that no link has led to."""
        for listing in self._read([url], ()):
            if listing.error:
                self._note(f"Pages that nothing links to may be missing: {listing.url}: {listing.error}")
            for page in listing.pages:
                self._links.add_unlinked(page, listing)
        self._run.page_lists[url] = not self._run.stopped

    def _add_listed(self, listing: Listing) -> None:
        if error := listing.error:
            self._archive.errors.add(listing.url, error.kind, str(error), error.status_code)
        for url in listing.pages:
            self._links.add_listed(url, listing)

    def _read(self, named: Iterable[str], guessed: Iterable[str], also_site: str = "") -> Iterator[Listing]:
        def refusal(url: str) -> str:
            skip = self._links.scope.listing_refusal(url)
            return (
                SKIP_TEXTS[skip].reason
                if skip and not (skip == Skip.SITE and urls.site(url) == also_site)
                else ""
            )

        listings = sitemaps.read_listings(self._fetcher, named, guessed, refusal)
        while listing := self._unless_stopped(lambda: next(listings, None)):
            yield listing

    def _add_saved(self) -> None:
        self._run.phase = "saved"
        if self._settings.single:
            return
        for page in self._archive.catalog.not_reached(self._run.number):
            role: Role = "image" if page.type in IMAGE_TYPES else "page"
            if self._is_asked_again(page, role):
                link = Link(page.url, download=page.type not in ("html", ""))
                self._links.add_saved(link, role, page.depth, " ".join(page.tags))

    def add_moved(self, pages: Iterable[tuple[StoredPage, str]]) -> None:
        """Ask for the saved pages of a site that has moved at their new URLs, if no link has led there."""
        for page, url in pages:
            if page.type not in IMAGE_TYPES:
                self._links.add_saved(
                    Link(url, download=page.type != "html"), "page", page.depth, " ".join(page.tags)
                )

    def _is_asked_again(self, page: StoredPage, role: Role) -> bool:
        """Not what only a link can lead to, nor an image that no page shows any more."""
        if (page.revision and page.revision.needs_secret) or differ_in_cache_busters(page.key, page.leads_to):
            return False
        if role == "page":
            return True
        is_own = self._settings.images != "none" and page.starts in ("", self._run.starts)
        return is_own and self._archive.is_still_linked(page.key)
