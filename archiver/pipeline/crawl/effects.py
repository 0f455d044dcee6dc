"""What an outcome does to the archive and the frontier. Outcomes come here in the frontier's order."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from archiver import limits, urls
from archiver.converters.registry import READERS
from archiver.crawler import impostors, replies
from archiver.crawler.admission import Admission, Score
from archiver.crawler.frontier import Entry, Frontier, State
from archiver.crawler.scope import Scope, Skip, TypeFilter
from archiver.crawler.traps import Referrer, Traps
from archiver.page import IMAGE_TYPES, Link
from archiver.pipeline.crawl.observer import Observer
from archiver.pipeline.crawl.outcome import Outcome
from archiver.pipeline.crawl.run import Run
from archiver.settings import Settings
from archiver.store.archive import Archive
from archiver.store.blobs import Outline
from archiver.store.names import ASSET_FOLDER
from archiver.store.pages import StoredPage, Version

if TYPE_CHECKING:
    from archiver.extraction.page import Outcome as Handled
    from archiver.extraction.router import Router

_LOGIN_REMEDY = "give a login with --cookies or --header"


class Effects:
    def __init__(
        self,
        archive: Archive,
        frontier: Frontier,
        run: Run,
        types: TypeFilter,
        settings: Settings,
        observer: Observer,
        router: "Router | None",
        score: Score | None,
    ) -> None:
        self._archive = archive
        self._pages = archive.pages
        self._frontier = frontier
        self._run = run
        self._types = types
        self._settings = settings
        self._observer = observer
        self._router = router
        self.scope = Scope(archive.state, settings)
        traps = Traps(archive.state, bounded=settings.max_depth is not None)
        self.admission = Admission(frontier, self.scope, traps, score, self._log_trap)
        self.pages_counted = 0  # against --max-pages
        self.new_records: list[Any] = []  # as the handlers yielded them
        self._logins_in_a_row = 0

    def apply(self, entry: Entry) -> None:
        outcome = Outcome.load(entry.outcome)
        entry.url = outcome.url
        self._frontier.move(entry, State.DONE)
        self._archive.errors.withdraw(entry.key)
        page = self._pages.get(entry.key) or StoredPage(None, entry.key, urls.clean(entry.url))
        if outcome.version:
            self._arrived(entry, page, outcome, outcome.version)
        elif outcome.redirect:
            self._redirected(entry, page, outcome)
        elif outcome.skip or (outcome.kind == "robots" and entry.role != "start"):
            self._frontier.move(entry, State.SKIPPED, outcome.skip or Skip.ROBOTS)
            self._open_scope(entry, Outline())
        else:
            self._failed(entry, page, outcome.kind, outcome.message, outcome.status)

    def log(self, url: str, kind: str, message: str, status: int | None = None, referrer: str = "") -> None:
        self._observer.failed(self._archive.errors.add(url, kind, message, status, referrer))

    def _log_trap(self, entry: Entry, cause: str) -> None:
        self.log(entry.url, "trap", cause, referrer=entry.referrer)

    # Failures

    def _failed(
        self, entry: Entry, page: StoredPage, kind: str, message: str, status: int | None = None
    ) -> None:
        """Log it. A saved copy stays as it is, and unless it is gone its links are still followed."""
        self.log(entry.url, kind, message, status, entry.referrer)
        if kind == "http" and status in replies.GONE and page.id:
            self._pages.lose(page, self._run.number)
            self._archive.records.remove(page.key)
        elif page.file and page.version and not page.gone and entry.role == "page":
            self._follow(entry, page.version, self._archive.blobs.outline(page.version.draft), images=True)
        if entry.role == "start":
            self._run.starts_failed += 1
            self._run.first_failure = self._run.first_failure or f"{urls.clean(entry.url)}: {message}"
            self._run.save(self._archive.state)

    def _blocked(self, entry: Entry, page: StoredPage) -> None:
        """`page` leads to a login form."""
        kept = "; the saved copy is kept" if page.file else ""
        self._failed(
            replace(entry, url=page.url), page, "blocked", f"leads to a login form{kept}: {_LOGIN_REMEDY}"
        )
        self._logins_in_a_row += 1
        if self._logins_in_a_row >= limits.LOGIN_PAGES_IN_A_ROW and page.file:
            self._run.stopped = "login"

    # Redirects

    def _redirected(self, entry: Entry, page: StoredPage, outcome: Outcome) -> None:
        target = urls.key(outcome.redirect)
        mover = page if page.file and not entry.moving else self._pages.get(entry.moving)
        onward = self._pages.get(target)
        is_loop = entry.hops and (
            target == urls.key(entry.first_hop) or bool(onward and onward.alias_of == entry.key)
        )
        if entry.hops >= limits.REDIRECTS:
            message = str(replies.redirect_loop())
            self._failed(replace(entry, url=entry.first_hop), page, "redirect", message, outcome.status)
        elif mover and entry.role == "start" and impostors.is_login_url(outcome.redirect):
            self._blocked(entry, mover)
        elif is_loop or self._is_mutual(entry, target):
            self.admission.fetch_again(target, entry)
        elif not (refusal := self.admission.redirect(entry, outcome.redirect, mover.key if mover else "")):
            if not page.file:
                page.version, page.twin = None, ""
                self._pages.alias(self._reached(page, entry), target)
        elif mover and impostors.is_login_url(outcome.redirect):
            self._blocked(entry, mover)
        elif mover:
            message = f"now redirects to {outcome.redirect}, which is {refusal}; the saved copy is kept"
            self._failed(replace(entry, url=mover.url), mover, "redirect", message, outcome.status)

    def _is_mutual(self, entry: Entry, target: str) -> bool:
        other = self._frontier.get(target)
        redirect = other and other.state == State.DONE and Outcome.load(other.outcome).redirect
        return bool(redirect and urls.key(redirect) == entry.key)

    def _settle_move(self, entry: Entry, destination: str) -> None:
        """A saved page redirected here. It is gone if that is for good; its file stays until it is pruned."""
        mover, source = self._pages.get(entry.moving), self._frontier.get(entry.moving)
        if not (mover and source and source.outcome):
            return
        outcome = Outcome.load(source.outcome)
        if destination == mover.key:
            self._pages.put(self._reached(mover, source))
        elif outcome.permanent:
            self._pages.alias(mover, destination)
            self._pages.lose(mover, self._run.number)
            self._archive.records.remove(mover.key)
        elif outcome.redirect:
            self._archive.errors.withdraw(mover.key)
            message = f"redirects to {urls.clean(entry.url)} for now; the saved copy is kept"
            self.log(mover.url, "redirect", message, outcome.status, source.referrer)

    # Content

    def _arrived(self, entry: Entry, page: StoredPage, outcome: Outcome, version: Version) -> None:
        outline = self._archive.blobs.outline(version.draft)
        if entry.role == "image" and version.type in READERS and not page.file:
            self._frontier.move(entry, State.SKIPPED, Skip.NO_IMAGE)
            return
        if self._is_refused(entry, page, outcome, version, outline):
            return
        if page.file and version.type not in IMAGE_TYPES:
            self._logins_in_a_row = 0
        self._open_scope(entry, outline, version)
        twin = _twin(version, outline)
        original = "" if page.file else self._pages.twin_of(twin)
        handled = None if original else self._handle(entry, version)
        if handled and handled.retry:
            self._retry(entry, page)
            return
        marks = self._robots_marks(entry, version, outline)
        skip = (
            (Skip.TYPE if not self._types.wants(version.type) else "")
            or (Skip.NOINDEX if "noindex" in marks else "")
            or (Skip.HANDLER if handled and handled.skip else "")
        )
        if skip:
            self._frontier.move(entry, State.SKIPPED, skip)
        elif original:
            page.version, page.twin = version, twin
            self._pages.alias(self._reached(page, entry), original)
            if entry.tags and (owner := self._frontier.get(original)):
                self.admission.improve(owner, entry)
        else:
            self._save(entry, page, version, outline, twin)
            self._log_defects(entry, outcome, version, outline)
        if entry.moving and not skip:
            self._settle_move(entry, original or entry.key)
        if not (original and self._router):
            follows = [] if "nofollow" in marks else handled.follows if handled else None
            self._follow(entry, version, outline, follows, images=not skip or skip == Skip.TYPE)

    def _is_refused(
        self, entry: Entry, page: StoredPage, outcome: Outcome, version: Version, outline: Outline
    ) -> bool:
        """Deal with a reply that must not be saved, or must not replace the copy that is."""
        old = page.version if page.file else None
        if old and old.original == version.original and old.draft == version.draft:
            return False
        if outline.signals.needs_render:
            remedy = "even in a browser" if self._settings.render != "never" else "use --render auto"
            self._failed(entry, page, "needs_render", f"the page is empty without JavaScript: {remedy}")
        elif outline.signals.login_form and entry.hops and not page.file:
            self._frontier.move(entry, State.SKIPPED, Skip.LOGIN)
            first_hop = urls.clean(entry.first_hop)
            if mover := self._pages.get(entry.moving):
                self._blocked(entry, mover)
            elif entry.role == "start":
                self._blocked(entry, StoredPage(None, urls.key(first_hop), first_hop))
        elif outline.signals.login_form and (mover := self._pages.get(entry.moving)):
            self._blocked(entry, mover)
        elif not page.file:
            return False
        elif outline.signals.login_form and not self._was_login_form(page, outline):
            self._blocked(entry, page)
        elif failure := self._fault_beside(page, outcome, version, outline):
            self._pages.supersede(version.original, page.url, version.fetched_at)
            self._failed(entry, page, failure[0], f"{failure[1]}; the saved copy is kept")
        else:
            return False
        return True

    def _was_login_form(self, page: StoredPage, outline: Outline) -> bool:
        if page.version:
            return self._archive.blobs.outline(page.version.draft).signals.login_form
        return page.title == outline.metadata.title

    def _fault_beside(
        self, page: StoredPage, outcome: Outcome, version: Version, outline: Outline
    ) -> Sequence[str]:
        """The kind and cause of what makes new content worse than the saved copy, if anything does."""
        if version.failure and not page.file.startswith(ASSET_FOLDER):
            return version.failure
        if outcome.message:
            return "partial", outcome.message
        if version.original == _NOTHING != page.sha256:
            return "http", "the reply is empty"
        if version.type == "html" and version.draft and page.type != "html":
            return "http", f"a web page now stands in place of the {page.type} file"
        if version.type == "html" and outline.metadata.title != page.title:
            text = next(self._archive.blobs.text(version.draft), "")
            if impostors.is_error_page(outline.metadata.title, page.title, text):
                return "http", f"the reply is an error page, {outline.metadata.title!r}"
        return ()

    def _save(self, entry: Entry, page: StoredPage, version: Version, outline: Outline, twin: str) -> None:
        if page.run != self._run.number:
            self.pages_counted += version.type not in IMAGE_TYPES
            self._observer.visited(page.url)
        if page.twin and page.twin != twin:  # those that were found to equal its old content may differ now
            for alias in self._pages.where("alias_of = ? AND alias_of != '' AND twin != ''", page.key):
                if (earlier := self._frontier.get(alias.key)) and earlier.state == State.DONE:
                    self._frontier.reopen(earlier)
        if page.url != urls.clean(entry.url):
            page.url, page.stale = urls.clean(entry.url), True
        page.twin = twin
        self._pages.refresh(self._reached(page, entry), version, outline)

    def _reached(self, page: StoredPage, entry: Entry) -> StoredPage:
        # Other start URLs may bring a page nearer, but say nothing of how far it is from these.
        if page.starts in ("", self._run.starts) or entry.depth < page.depth:
            page.depth, page.starts = entry.depth, self._run.starts
        if page.run != self._run.number:
            page.run, page.change = self._run.number, "unchanged"
        page.tags = entry.tags.split()
        return page

    def _log_defects(self, entry: Entry, outcome: Outcome, version: Version, outline: Outline) -> None:
        if version.failure:
            self.log(
                entry.url, version.failure[0], f"{version.failure[1]}; saved as it is", None, entry.referrer
            )
        for warning in filter(None, (outcome.message, *outline.warnings)):
            self.log(entry.url, "partial", warning, None, entry.referrer)

    def _open_scope(self, entry: Entry, outline: Outline, version: Version | None = None) -> None:
        if entry.role != "start":
            return
        if (area := self.scope.add_start(entry.url, outline.links)) and not self._settings.single:
            self._run.areas.append(area)
            self._observer.note(f"Scope: {area}")
        if version:
            self._run.start_marks = sorted({*self._run.start_marks, *_marks(version, outline)})
        self._run.starts_answered += 1
        self._run.save(self._archive.state)

    def _robots_marks(self, entry: Entry, version: Version, outline: Outline) -> set[str]:
        """noindex and nofollow count only on URLs with a query, such as a wiki's edit and history pages."""
        return _marks(version, outline) - set(self._run.start_marks) if "?" in entry.key else set()

    def _follow(
        self,
        entry: Entry,
        version: Version,
        outline: Outline,
        follows: list[tuple[str, str]] | None = None,
        *,
        images: bool,
    ) -> None:
        """Follow the page's links, or else the handlers' choice of URLs and tags."""
        url = urls.clean(entry.url)

        @cache
        def repeats_parent() -> bool:
            parent = self._frontier.get(urls.key(entry.referrer)) if entry.referrer else None
            is_beneath = parent and entry.key.startswith(parent.key.rpartition("/")[0])
            above = parent and is_beneath and parent.outcome and Outcome.load(parent.outcome).version
            return bool(
                above
                and parent
                and above.original == version.original
                and entry.key.count("/") > parent.key.count("/")
            )

        referrer = Referrer(
            url, entry.streak, lambda: next(self._archive.blobs.text(version.draft), ""), repeats_parent
        )
        depth, follow = entry.depth + 1, self.admission.follow
        if not self._settings.single:
            for link in outline.links if follows is None else ():
                follow(link, depth, referrer)
            for target, tag in follows or ():
                follow(Link(target), depth, referrer, tags=tag)
        if images and self._settings.images != "none" and self._types.wants_images:
            for image in filter(urls.is_web, outline.images):
                follow(Link(image), depth, referrer, "image")

    # Records

    def _handle(self, entry: Entry, version: Version) -> "Handled | None":
        tags = entry.tags.split()
        if not (self._router and version.type in READERS and self._router.handles(entry.url, tags)):
            return None
        from archiver.pipeline.records import page_of

        body = self._archive.blobs.original(version.original, self._archive.scratch)
        content_type, options = version.headers.get("content-type", ""), self._settings.conversion
        page = page_of(
            body, urls.clean(entry.url), content_type, format=version.type, options=options, depth=entry.depth
        )
        handled = self._router.handle(page, tags)
        body.discard()
        if not handled.retry:
            records = [(record.dataset, record.data) for record in handled.records]
            are_new = self._archive.records.replace(entry.key, self._run.number, records)
            self.new_records += [
                record.value for record, is_new in zip(handled.records, are_new, strict=True) if is_new
            ]
            for message in handled.errors:
                self.log(entry.url, "extraction", message, None, entry.referrer)
        if handled.stop:
            self._run.stopped = "handler"
        return handled

    def _retry(self, entry: Entry, page: StoredPage) -> None:
        if entry.retries < self._settings.retries:
            self._frontier.put(replace(entry, state=State.AWAITED, outcome="", retries=entry.retries + 1))
        else:
            self._failed(entry, page, "extraction", f"a handler still asks for a retry after {entry.retries}")


_NOTHING = hashlib.sha256().hexdigest()


def _twin(version: Version, outline: Outline) -> str:
    if not version.draft:
        return version.original
    found = (*(link.url for link in outline.links), *filter(urls.is_web, outline.images))
    return hashlib.sha256(" ".join((version.original, *map(urls.key, found))).encode()).hexdigest()


def _marks(version: Version, outline: Outline) -> set[str]:
    header = version.headers.get("x-robots-tag", "").lower()
    return {mark for mark in ("noindex", "nofollow") if getattr(outline.signals, mark) or mark in header}
