"""What a redirect does. Its target is an entry of its own, so that no page is fetched twice."""

from dataclasses import replace

from archiver.crawler import error_pages as impostors
from archiver.crawler.admission import Admission
from archiver.crawler.failures import Failures
from archiver.crawler.frontier import Entry, Frontier, State
from archiver.crawler.outcome import Outcome
from archiver.crawler.run import Run
from archiver.fetch import statuses
from archiver.model import limits, urls
from archiver.store.archive import Archive
from archiver.store.pages import StoredPage


class Redirects:
    """A new URL becomes an alias at once. A "mover" waits to see where it leads.

    That is a saved page, or an alias that now leads elsewhere: a login form or an outage must not undo it.
    """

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
        mover = self._pages.get(entry.moving) or (
            page if page.file or page.leads_to not in ("", target) else None
        )
        to_login = impostors.is_login_url(outcome.redirect)
        if entry.hops >= limits.REDIRECTS:
            first = replace(entry, url=entry.first_hop)
            self._failures.fail(first, page, "redirect", str(statuses.redirect_loop()), outcome.status)
        elif mover and to_login and entry.role == "start":  # before the scope can move there
            self._failures.block(entry, mover)
        elif self._closes_loop(entry, target):
            self._admission.fetch_again(target, entry)
        elif not (refusal := self._admission.redirect(entry, outcome.redirect, mover.key if mover else "")):
            if not mover or not (page.file or page.leads_to):
                self._alias(page, entry, target)
        elif mover and to_login:
            self._failures.block(entry, mover)
        elif mover and mover.file:
            cause = f"now redirects to {outcome.redirect.partition('?')[0]}, which is {refusal}"
            self._failures.keep_copy(entry, mover, "redirect", cause, outcome.status)

    def settle(self, entry: Entry, destination: str) -> None:
        """A mover has led to content, which the page `destination` holds. Record each hop of the way."""
        key = entry.moving
        for _ in range(limits.REDIRECTS):
            hop = self._frontier.get(key)
            if key == entry.key or not (
                hop and hop.outcome and (outcome := Outcome.load(hop.outcome)).redirect
            ):
                return
            page = self._pages.get_or_new(hop.url)
            key = urls.key(outcome.redirect)
            if not page.file:
                self._alias(page, hop, key)
            elif page.key == destination:  # the same content under a new URL: the first keeps the file
                self._pages.put(self._run.reach(page, hop))
            elif outcome.permanent:
                page.leads_to = key
                self._pages.put(page)
                self._archive.lose(page, self._run.number)
            else:
                self._archive.errors.withdraw(page.key)
                cause = f"redirects to {outcome.redirect.partition('?')[0]} for now"
                self._failures.keep_copy(replace(hop, role="page"), page, "redirect", cause, outcome.status)

    def _alias(self, page: StoredPage, entry: Entry, target: str) -> None:
        page.version, page.twin, page.leads_to = None, "", target
        self._pages.put(self._run.reach(page, entry))

    def _closes_loop(self, entry: Entry, target: str) -> bool:
        """Whether the redirects that are known lead from the target back to this entry."""
        for _ in range(limits.REDIRECTS):
            onward = self._frontier.get(target)
            if not (onward and onward.state == State.DONE and (url := Outcome.load(onward.outcome).redirect)):
                return False
            if (target := urls.key(url)) == entry.key:
                return True
        return False
