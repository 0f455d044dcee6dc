"""Where URLs come from other than links: the start URLs, sitemaps, and the archive itself."""

from archiver.crawler.admission import Admission
from archiver.crawler.frontier import Entry, Role
from archiver.crawler.run import Run
from archiver.crawler.stopping import Stopper
from archiver.fetch.polite import PoliteFetcher
from archiver.model.page import IMAGE_TYPES, Link
from archiver.model.settings import Settings
from archiver.store.archive import Archive


class Seeder:
    def __init__(
        self,
        archive: Archive,
        admission: Admission,
        run: Run,
        settings: Settings,
        fetcher: PoliteFetcher,
        stopper: Stopper,
    ) -> None:
        self._archive = archive
        self._admission = admission
        self._run = run
        self._settings = settings
        self._fetcher = fetcher
        self._stopper = stopper

    def add_starts(self) -> None:
        for url in self._settings.urls:
            self._admission.start(url)
        self._run.save(self._archive.state)

    def advance(self, head: Entry | None) -> bool:
        """Go on to the run's next phase if the frontier's head calls for it, and tell whether it did."""
        if self._run.phase == "starts" and (not head or head.role != "start"):
            self._after_starts()
        elif self._run.phase == "links" and not head:
            self._add_saved()
        else:
            return False
        self._run.save(self._archive.state)
        return True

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

        listings = read_listings(self._fetcher, area, self._admission.scope.has_site)
        while listing := self._stopper.unless_stopped(lambda: next(listings, None)):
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
