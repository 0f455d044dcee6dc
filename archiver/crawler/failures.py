"""What a failure does: it is logged, and whatever the archive holds stays."""

from dataclasses import replace

from archiver.crawler.following import Follower
from archiver.crawler.frontier import Entry
from archiver.crawler.run import Run
from archiver.fetch import statuses
from archiver.model import limits, urls
from archiver.store.archive import Archive
from archiver.store.pages import StoredPage


class Failures:
    def __init__(self, archive: Archive, run: Run, follower: Follower) -> None:
        self._archive = archive
        self._run = run
        self._follower = follower
        self.logins_in_a_row = 0

    def fail(
        self, entry: Entry, page: StoredPage, kind: str, message: str, status: int | None = None
    ) -> None:
        """Unless the page is gone, the crawl goes on as its saved copy or its alias leads."""
        self._archive.errors.add(entry.url, kind, message, status, entry.referrer)
        if kind == "http" and status in statuses.GONE:
            for lost in filter(None, (page, self._archive.pages.get(entry.moving))):
                self._archive.lose(lost, self._run.number)
        elif page.file and page.version and not page.gone and entry.role == "page":
            outline = self._archive.blobs.outline(page.version.draft)
            self._follower.links(entry, page.version, outline)
            self._follower.images(entry, outline)
        elif entry.role == "page" and page.alias_of and (target := self._archive.pages.get(page.alias_of)):
            self._follower.in_place_of(entry, target.url)
        if entry.role == "start":
            self._run.starts_failed += 1
            if kind in ("network", "tls") and entry.url.startswith("https:") and ":" in entry.site:
                message += " (if that port speaks plain HTTP, start the URL with http://)"
            self._run.first_failure = self._run.first_failure or f"{urls.clean(entry.url)}: {message}"
            self._run.save(self._archive.state)

    def keep_copy(
        self, entry: Entry, page: StoredPage, kind: str, cause: str, status: int | None = None
    ) -> None:
        """The saved `page` has led to `entry`, or is it, and has given nothing fit to replace it."""
        self.fail(replace(entry, url=page.url), page, kind, f"{cause}; the saved copy is kept", status)

    def block(self, entry: Entry, page: StoredPage) -> None:
        cause = "leads to a login form (--cookies or --header give a login)"
        if page.file:
            self.keep_copy(entry, page, "blocked", cause)
        else:
            self.fail(replace(entry, url=page.url), page, "blocked", cause)
        self.logins_in_a_row += 1
        if self.logins_in_a_row >= limits.LOGIN_PAGES_IN_A_ROW:
            self._run.stopped = "login"
