"""What a redirect does. Its target is an entry of its own, so that no page is fetched twice."""

from dataclasses import replace

from archiver import limits, urls
from archiver.crawler import impostors, replies
from archiver.crawler.admission import Admission
from archiver.crawler.frontier import Entry, Frontier, State
from archiver.pipeline.crawl.failures import Failures
from archiver.pipeline.crawl.outcome import Outcome
from archiver.pipeline.crawl.run import Run
from archiver.store.archive import Archive
from archiver.store.pages import StoredPage


class Redirects:
    """A URL with no file becomes an alias at once. A saved page, a "mover", waits to see where it leads."""

    def __init__(
        self, archive: Archive, frontier: Frontier, admission: Admission, failures: Failures, run: Run
    ) -> None:
        self._pages = archive.pages
        self._archive = archive
        self._frontier = frontier
        self._admission = admission
        self._failures = failures
        self._run = run

    def follow(self, entry: Entry, page: StoredPage, outcome: Outcome) -> None:
        target = urls.key(outcome.redirect)
        mover = page if page.file and not entry.moving else self._pages.get(entry.moving)
        to_login = impostors.is_login_url(outcome.redirect)
        if entry.hops >= limits.REDIRECTS:
            first = replace(entry, url=entry.first_hop)
            self._failures.fail(first, page, "redirect", str(replies.redirect_loop()), outcome.status)
        elif mover and to_login and entry.role == "start":  # before the scope can move there
            self._failures.block(entry, mover)
        elif self._closes_loop(entry, target):
            self._admission.fetch_again(target, entry)
        elif not (refusal := self._admission.redirect(entry, outcome.redirect, mover.key if mover else "")):
            if not page.file:
                page.version, page.twin = None, ""
                self._pages.alias(self._run.reach(page, entry), target)
        elif mover and to_login:
            self._failures.block(entry, mover)
        elif mover:
            cause = f"now redirects to {outcome.redirect}, which is {refusal}"
            self._failures.keep_copy(entry, mover, "redirect", cause, outcome.status)

    def settle(self, entry: Entry, destination: str) -> None:
        """A mover has led to saved content. If that is for good it is gone, and its links lead there."""
        mover, source = self._pages.get(entry.moving), self._frontier.get(entry.moving)
        if not (mover and source and source.outcome):
            return
        outcome = Outcome.load(source.outcome)
        if destination == mover.key:
            self._pages.put(self._run.reach(mover, source))
        elif outcome.permanent:
            self._pages.alias(mover, destination)
            self._archive.lose(mover, self._run.number)
        elif outcome.redirect:
            self._archive.errors.withdraw(mover.key)
            cause = f"redirects to {urls.clean(entry.url)} for now"
            self._failures.keep_copy(replace(source, role="page"), mover, "redirect", cause, outcome.status)

    def _closes_loop(self, entry: Entry, target: str) -> bool:
        """Whether the redirects that are known lead from the target back to this entry."""
        for _ in range(limits.REDIRECTS):
            onward = self._frontier.get(target)
            if not (onward and onward.state == State.DONE and (url := Outcome.load(onward.outcome).redirect)):
                return False
            if (target := urls.key(url)) == entry.key:
                return True
        return False
