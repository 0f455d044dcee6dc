"""How a link becomes an entry of the frontier: scope, traps and rank."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from urllib.parse import unquote

from archiver.crawler.hooks import Score
from archiver.crawler.scope import Scope
from archiver.crawler.traps import Referrer, Traps
from archiver.model import urls
from archiver.model.crawl import PREFETCHED, Entry, Role, State
from archiver.model.page import IMAGE_TYPES, Link
from archiver.model.settings import Settings
from archiver.model.skips import Skip
from archiver.store.error_log import ErrorLog
from archiver.store.frontier import Frontier

_ROLES = ("image", "page", "start")  # an entry keeps the last that it is met in
_REMEMBERED = 100_000


def score_by_words(words: tuple[str, ...]) -> Score:
    """One point for each word in a link's URL or text."""
    lowered = [word.casefold() for word in words]
    return lambda link: sum(word in f"{unquote(link.url)} {link.text}".casefold() for word in lowered)


class LinkFilter:
    def __init__(
        self,
        frontier: Frontier,
        errors: ErrorLog,
        scope: Scope,
        traps: Traps,
        settings: Settings,
        score: Score | None,
    ) -> None:
        self._frontier = frontier
        self.scope = scope
        self._traps = traps
        self._score = score
        self._errors = errors
        self._follows_links = not settings.single
        self._follows_images = settings.images != "none" and any(map(settings.wants_type, IMAGE_TYPES))
        # Most links are a site's navigation, met again on every page.
        self._met: dict[tuple[str, bool, str, str], tuple[int, float]] = {}

    def add_start(self, url: str) -> None:
        if not self._frontier.get(urls.key(url)):
            self._frontier.put(_entry(url, "start", 0, rank=-math.inf))

    def follow_links(
        self,
        entry: Entry,
        links: Sequence[Link],
        text: Callable[[], str],
        chosen: list[tuple[str, str]] | None = None,
    ) -> None:
        """Follow a page's links, or else the URLs that its handlers have chosen, with their tags."""
        if not self._follows_links:
            return
        referrer = Referrer(urls.clean(entry.url), entry.streak, links, text)
        if chosen is None:
            for link in links:
                self._follow(link, entry.depth + 1, referrer)
        else:
            on_page = {link.url: link for link in links}
            for url, tag in chosen:
                self._follow(on_page.get(url, Link(url)), entry.depth + 1, referrer, tags=tag)

    def follow_images(self, entry: Entry, images: Iterable[str]) -> None:
        for url in filter(urls.is_web, images) if self._follows_images else ():
            self._follow(Link(url), entry.depth + 1, Referrer(urls.clean(entry.url)), "image")

    def follow_in_place_of(self, entry: Entry, url: str) -> None:
        self._follow(Link(url), entry.depth, Referrer(entry.referrer or url))

    def _follow(
        self, link: Link, depth: int, referrer: Referrer, role: Role = "page", tags: str = ""
    ) -> None:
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

    def follow_redirect(self, source: Entry, url: str, redirected_page: str) -> Skip | None:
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
        if redirected_page or source.role == "start":
            # What becomes of the source depends on the target, so that goes next.
            target = self._frontier.get(entry.key)
            assert target
            target.place, target.redirected_page = source.place, redirected_page
            target.hops, target.first_hop = entry.hops, entry.first_hop
            self._frontier.reopen(target)
        return None

    def repeat_loop(self, source: Entry, url: str) -> bool:
        """If a redirect closes a loop, go round it once more, since a hop may have set a cookie."""
        hops = list(self._frontier.redirects(urls.key(url), until=source.key))
        is_loop = bool(hops) and urls.key(hops[-1][1].redirect) == source.key
        if not is_loop or any(hop.state != State.DONE for hop, _ in hops):
            return False
        self._frontier.fetch_again(
            replace(hops[0][0], hops=source.hops + 1, first_hop=source.first_hop or source.url)
        )
        return True

    def reconsider(self) -> None:
        """Admit what was skipped before every start URL had added its root."""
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
        if known and known.rank == PREFETCHED:  # new in all but that it may have been fetched
            if urls.clean(known.url) == urls.clean(entry.url):
                entry.url, entry.state, entry.result = known.url, known.state, known.result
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
                    self._errors.add(entry.url, "trap", cause, referrer=entry.referrer)
        if refusal and not known:
            self._frontier.put(replace(entry, state=State.SKIPPED, reason=refusal))
        elif not refusal:
            if known:
                entry.state, entry.result = known.state, known.result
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
