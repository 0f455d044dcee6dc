"""How a link becomes an entry of the frontier: scope, traps and rank."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias
from urllib.parse import unquote

from archiver.crawler.frontier import SCOUTED, Entry, Frontier, Role, State
from archiver.crawler.scope import Scope, Skip
from archiver.crawler.traps import Referrer, Traps
from archiver.model import urls
from archiver.model.page import Link

Score: TypeAlias = Callable[[Link], float]  # the highest goes first

_ROLES = ("image", "page", "start")  # an entry keeps the last that it is met in
_REMEMBERED = 100_000


def score_by_words(words: tuple[str, ...]) -> Score:
    """One point for each word in a link's URL or text."""
    lowered = [word.casefold() for word in words]
    return lambda link: sum(word in f"{unquote(link.url)} {link.text}".casefold() for word in lowered)


class Admission:
    def __init__(
        self,
        frontier: Frontier,
        scope: Scope,
        traps: Traps,
        score: Score | None,
        on_trap: Callable[[Entry, str], None],
    ) -> None:
        self._frontier = frontier
        self.scope = scope
        self._traps = traps
        self._score = score
        self._on_trap = on_trap
        # Most links are a site's navigation, met again on every page.
        self._met: dict[tuple[str, bool, str, str], tuple[int, float]] = {}

    def start(self, url: str) -> None:
        if not self._frontier.get(urls.key(url)):
            self._frontier.put(_entry(url, "start", 0, rank=-math.inf))

    def follow(self, link: Link, depth: int, referrer: Referrer, role: Role = "page", tags: str = "") -> None:
        rank = -self._score(link) if self._score else 0
        memo = (link.url, link.download, role, tags)
        met = self._met.get(memo)
        if met and met[0] <= depth and met[1] <= rank:
            return
        if len(self._met) > _REMEMBERED:
            self._met.clear()
        entry = _entry(link.url, role, depth, referrer=referrer.url, rank=rank, tags=tags)
        if self._admit(entry, self._refusal(entry, link), referrer) != Skip.TRAP:
            self._met[memo] = (depth, rank)

    def add_listed(self, url: str, listing: str) -> None:
        """A URL from a sitemap, which counts as linked from the start page at any --max-depth."""
        link = Link(url)
        entry = _entry(url, "page", 1, referrer=listing, rank=-self._score(link) if self._score else 0)
        self._admit(entry, self.scope.page_refusal(link, 0))

    def add_saved(self, link: Link, role: Role, depth: int, tags: str) -> None:
        """A URL of the archive that no link has led to in this run."""
        entry = _entry(link.url, role, depth, tags=tags)
        if not self._frontier.get(entry.key) and not self._refusal(entry, link):
            self._frontier.put(entry)

    def redirect(self, source: Entry, url: str, moving: str) -> Skip | None:
        """Follow a redirect, at the same depth. A start URL's may lead anywhere."""
        entry = _entry(
            url, source.role, source.depth, referrer=source.referrer, rank=source.rank, tags=source.tags
        )
        entry.hops, entry.first_hop = source.hops + 1, source.first_hop or source.url
        entry.streak = source.streak
        link = Link(url, download=self.scope.is_attachment(source.url))
        refusal = None if source.role == "start" else self._refusal(entry, link)
        if self._admit(entry, refusal):
            return refusal
        if moving or source.role == "start":
            # What becomes of the source depends on the target, so that goes next.
            target = self._frontier.get(entry.key)
            assert target
            target.place, target.moving = source.place, moving
            target.hops, target.first_hop = entry.hops, entry.first_hop
            self._frontier.reopen(target)
        return None

    def fetch_again(self, key: str, source: Entry) -> None:
        """Go round a loop of redirects once more: one of them may have set a cookie."""
        entry = self._frontier.get(key)
        if entry and entry.state != State.BUSY:
            entry.hops, entry.first_hop = source.hops + 1, source.first_hop or source.url
            self._frontier.put(replace(entry, state=State.AWAITED, outcome=""))

    def reconsider(self) -> None:
        """Admit what was skipped before every start URL had added its area."""
        self._met.clear()
        for entry in [
            entry for entry in self._frontier.skipped() if not self._refusal(entry, Link(entry.url))
        ]:
            if entry.reason in (Skip.SITE, Skip.SUBDOMAIN, Skip.PATH, Skip.ATTACHMENT, Skip.IMAGE_HOST):
                self._frontier.reopen(entry)

    def _refusal(self, entry: Entry, link: Link) -> Skip | None:
        if entry.role == "image":
            return self.scope.image_refusal(link.url)
        return self.scope.page_refusal(link, entry.depth)

    def _admit(self, entry: Entry, refusal: Skip | None, referrer: Referrer | None = None) -> Skip | None:
        known = self._frontier.get(entry.key)
        if known and known.rank == SCOUTED:  # new in all but that it may have been fetched
            if urls.clean(known.url) == urls.clean(entry.url):
                entry.url, entry.state, entry.outcome = known.url, known.state, known.outcome
            known = None
        if known and known.state != State.SKIPPED:
            if not refusal or known.role != "image":
                self.improve(known, entry)
            return refusal if known.role == "image" else None
        if not refusal and referrer and entry.role == "page":
            cause, entry.streak = self._traps.check(entry.url, referrer)
            if cause:
                refusal = Skip.TRAP
                if not known and self._traps.is_worth_logging(cause):
                    self._on_trap(entry, cause)
        if refusal and not known:
            self._frontier.put(replace(entry, state=State.SKIPPED, reason=refusal))
        elif not refusal:
            if known:
                entry.state, entry.outcome = known.state, known.outcome
            self._frontier.reopen(entry)
        return refusal

    def improve(self, known: Entry, met: Entry) -> None:
        """A URL met again may be nearer, more wanted or newly tagged. Its links then are too."""
        if met.role == "image" != known.role:
            return
        tags = " ".join(dict.fromkeys(f"{known.tags} {met.tags}".split()))
        role = max(known.role, met.role, key=_ROLES.index)
        if (role, tags) != (known.role, known.tags) or met.depth < known.depth:
            depth, rank = min(known.depth, met.depth), min(known.rank, met.rank)
            self._frontier.reopen(replace(known, role=role, tags=tags, depth=depth, rank=rank))
        elif met.rank < known.rank and known.state != State.DONE:
            self._frontier.put(replace(known, rank=met.rank))


def _entry(url: str, role: Role, depth: int, *, referrer: str = "", rank: float = 0, tags: str = "") -> Entry:
    url = urls.requestable(url)
    return Entry(urls.key(url), url, urls.site(url), role, depth, referrer, rank, tags=tags)
