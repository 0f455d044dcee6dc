"""What an outcome does to the archive and the frontier. Outcomes come here in the frontier's order."""

import hashlib
from dataclasses import replace
from typing import TYPE_CHECKING

from archiver.converters.registry import READERS
from archiver.crawler import replacement
from archiver.crawler.admission import Admission
from archiver.crawler.failures import Failures
from archiver.crawler.following import Follower
from archiver.crawler.frontier import Entry, Frontier, State
from archiver.crawler.observer import Observer
from archiver.crawler.outcome import Outcome
from archiver.crawler.redirects import Redirects
from archiver.crawler.run import Run
from archiver.crawler.scope import Skip
from archiver.model import urls
from archiver.model.page import IMAGE_TYPES
from archiver.model.settings import Settings
from archiver.store.archive import Archive
from archiver.store.blobs import Outline
from archiver.store.pages import StoredPage, Version

if TYPE_CHECKING:
    from archiver.crawler.handling import Handlers


class Effects:
    def __init__(
        self,
        archive: Archive,
        frontier: Frontier,
        admission: Admission,
        run: Run,
        settings: Settings,
        observer: Observer,
        handlers: "Handlers | None",
    ) -> None:
        self._archive = archive
        self._pages = archive.pages
        self._frontier = frontier
        self._admission = admission
        self._scope = admission.scope
        self._run = run
        self._settings = settings
        self._observer = observer
        self._handlers = handlers
        wants_images = settings.images != "none" and any(map(self._scope.wants_type, IMAGE_TYPES))
        self._follower = Follower(admission, archive.blobs, not settings.single, wants_images)
        self._failures = Failures(archive, run, self._follower)
        self._redirects = Redirects(archive, frontier, admission, self._failures, run)
        self.counted: set[str] = set()  # the pages that count against --max-pages

    def apply(self, entry: Entry) -> None:
        """An entry may be applied again, when it is found to be nearer or gets a new tag."""
        outcome = Outcome.load(entry.outcome)
        entry.url = outcome.url
        self._frontier.move(entry, State.DONE)
        self._archive.errors.withdraw(entry.key)
        page = self._pages.get_or_new(entry.url)
        if version := outcome.version:
            outline = self._archive.blobs.outline(version.draft)
            if not self._refuse(entry, page, outcome, version, outline):
                self._accept(entry, page, outcome, version, outline)
        elif outcome.redirect:
            self._redirects.follow(entry, page, outcome)
        elif outcome.skip or (outcome.kind == "robots" and entry.role != "start"):
            self._frontier.move(entry, State.SKIPPED, outcome.skip or Skip.ROBOTS)
            self._open_scope(entry, Outline(), set())
        else:
            self._failures.fail(entry, page, outcome.kind, outcome.message, outcome.status)
        while self._pages.changed_originals:
            self._doubt_copies(self._pages.changed_originals.pop())

    def _doubt_copies(self, key: str) -> None:
        """Judge again the URLs that were found to equal a page before this run learned of its change."""
        for alias in self._pages.where("leads_to = ? AND leads_to != '' AND twin != '' AND file = ''", key):
            if (entry := self._frontier.get(alias.key)) and entry.state == State.DONE:
                self._frontier.reopen(entry)

    def _refuse(
        self, entry: Entry, page: StoredPage, outcome: Outcome, version: Version, outline: Outline
    ) -> bool:
        """Deal with content that must not be saved or must not replace a copy, and tell if it was such."""
        blobs, signals = self._archive.blobs, outline.signals
        mover = self._pages.get(entry.moving) if entry.moving else None
        if entry.role == "image" and version.type in READERS and not page.file:
            self._frontier.move(entry, State.SKIPPED, Skip.NO_IMAGE)
        elif signals.needs_render:
            if self._settings.sitemap:  # which may list pages that are not shells
                self._open_scope(entry, outline, set())
            remedy = "use --render auto" if self._settings.render == "never" else "and in a browser too"
            self._failures.fail(
                entry, page, "needs_render", f"the page is empty without JavaScript: {remedy}"
            )
        elif signals.login_form and (entry.moving or (entry.hops and not page.file)):
            self._refuse_login_form(entry, mover)
        elif mover and mover.file and replacement.is_error_page(blobs, mover, version, outline):
            self._frontier.move(entry, State.SKIPPED, Skip.ERROR_PAGE)
            self._failures.keep_copy(entry, mover, "http", "redirects to an error page")
        elif not page.file and replacement.is_bare_error_page(blobs, entry.url, version, outline):
            self._failures.fail(
                entry, page, "http", f"the reply is an error page, {outline.metadata.title!r}"
            )
        elif not page.file or (
            page.version and page.version.original == version.original and not version.failure
        ):
            return False
        elif replacement.has_become_login_form(blobs, page, outline):
            self._failures.block(entry, page)
        elif objection := replacement.objection(blobs, page, version, outline, outcome.message):
            self._pages.supersede(version.original, page.url, version.fetched_at)
            self._failures.keep_copy(entry, page, *objection)
        else:
            return False
        return True

    def _refuse_login_form(self, entry: Entry, mover: StoredPage | None) -> None:
        """A redirect has led to it."""
        self._frontier.move(entry, State.SKIPPED, Skip.LOGIN)
        if mover:
            self._failures.block(entry, mover)
        elif entry.role == "start":
            self._failures.block(
                entry, StoredPage(None, urls.key(entry.first_hop), urls.clean(entry.first_hop))
            )

    def _accept(
        self, entry: Entry, page: StoredPage, outcome: Outcome, version: Version, outline: Outline
    ) -> None:
        marks = _robots_marks(version, outline)
        self._open_scope(entry, outline, marks)
        # The marks count only on URLs with a query, such as a wiki's edit and history pages.
        marks = marks - set(self._run.start_marks) if "?" in entry.key else set()
        twin = _twin(version, outline)
        if owner := "" if page.file else self._pages.twin_of(twin):
            page.version, page.twin = version, twin
            self._alias(entry, page, owner, outline)
            return
        handled = self._handlers.handle(entry, version) if self._handlers else None
        if handled and handled.retry:
            self._retry(entry, page)
            return
        if (
            self._settings.max_pages
            and version.type not in IMAGE_TYPES
            and not (page.file and page.run == self._run.number)
        ):
            self.counted.add(entry.key)
        if "nofollow" not in marks:
            self._follower.links(entry, version, outline, handled.follows if handled else None)
        if "noindex" in marks or (handled and handled.skip):
            self._frontier.move(entry, State.SKIPPED, Skip.NOINDEX if "noindex" in marks else Skip.HANDLER)
            return
        self._follower.images(entry, outline)
        if not self._scope.wants_type(version.type):
            self._frontier.move(entry, State.SKIPPED, Skip.TYPE)
            return
        self._save(entry, page, version, outline, twin)
        warnings = filter(None, (outcome.message, *outline.warnings))
        self._archive.errors.add_defects(entry.url, version.failure, warnings, entry.referrer)

    def _alias(self, entry: Entry, page: StoredPage, owner: str, outline: Outline) -> None:
        """The URL gives the same as a saved page, which stands for it: its links, tags and depth too."""
        assert page.version
        page.leads_to = owner
        self._pages.put(self._run.reach(page, entry))
        if entry.moving:
            self._redirects.settle(entry, owner)
        known = self._frontier.get(owner)
        if self._handlers and known and known.state != State.SKIPPED:
            self._admission.improve(known, replace(entry, role=known.role))
        else:
            self._follower.links(entry, page.version, outline)

    def _save(self, entry: Entry, page: StoredPage, version: Version, outline: Outline, twin: str) -> None:
        if page.file and version.type not in IMAGE_TYPES:
            self._failures.logins_in_a_row = 0
        if page.run != self._run.number or not page.file:
            self._observer.visited(page.url)
        if page.url != urls.clean(entry.url):
            page.url, page.stale = urls.clean(entry.url), True
        self._pages.refresh(self._run.reach(page, entry), version, outline, twin)
        if entry.moving:
            self._redirects.settle(entry, entry.key)

    def _open_scope(self, entry: Entry, outline: Outline, marks: set[str]) -> None:
        if entry.role != "start":
            return
        if (area := self._scope.add_start(entry.url, outline.links)) and not self._settings.single:
            self._run.areas.append(area)
            self._observer.note(f"Scope: {area}")
        self._run.start_marks = sorted({*self._run.start_marks, *marks})
        self._run.starts_answered += 1
        self._run.save(self._archive.state)

    def _retry(self, entry: Entry, page: StoredPage) -> None:
        if entry.retries < self._settings.retries:
            self._frontier.put(replace(entry, state=State.AWAITED, outcome="", retries=entry.retries + 1))
        else:
            message = f"a handler still asks for a retry after {entry.retries + 1} tries"
            self._failures.fail(entry, page, "extraction", message)


def _twin(version: Version, outline: Outline) -> str:
    if not version.draft:
        return version.original + version.type
    found = (*(link.url for link in outline.links), *filter(urls.is_web, outline.images))
    return hashlib.sha256(
        " ".join((version.original, version.type, *map(urls.key, found))).encode()
    ).hexdigest()


def _robots_marks(version: Version, outline: Outline) -> set[str]:
    # What follows "name:" in the header is meant for that crawler alone.
    header = version.headers.get("x-robots-tag", "").lower().partition(":")[0]
    return {mark for mark in ("noindex", "nofollow") if getattr(outline.signals, mark) or mark in header}
