"""How a link becomes an entry of the frontier: scope, traps and rank."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

from archiver.crawler.error_pages import is_login_url
from archiver.crawler.families import NoindexFamilies
from archiver.crawler.hooks import Score
from archiver.crawler.scope import Scope
from archiver.crawler.sitemaps import Listing
from archiver.crawler.traps import Referrer, Traps
from archiver.model import urls
from archiver.model.crawl import PREFETCHED, Entry, FetchResult, Role, State
from archiver.model.page import IMAGE_TYPES, Link, LinkKind
from archiver.model.settings import Settings
from archiver.model.skips import Skip
from archiver.platforms import copies
from archiver.store.archive import Archive

_ROLES = ("image", "page", "start")  # an entry keeps the last that it is met in
_REMEMBERED = 100_000
_LASTING = (Skip.CONFIRMED, Skip.COPY)  # a plain link to the same URL does not lift these
_IMAGE_NAME = re.compile(r"\.(png|jpe?g|gif|webp|avif|svg|bmp|tiff?)($|[?&])", re.IGNORECASE)


def score_by_words(words: tuple[str, ...]) -> Score:
    """One point for each word in a link's URL or text."""
    lowered = [word.casefold() for word in words]
    return lambda link: sum(word in f"{unquote(link.url)} {link.text}".casefold() for word in lowered)


def page_url(url: str, settings: Settings) -> str:
    """The URL to ask for. A route is of use only where there is a browser to go there."""
    return urls.requestable(url) + (urls.route(url) if settings.render != "never" else "")


class LinkFilter:
    def __init__(
        self,
        archive: Archive,
        scope: Scope,
        traps: Traps,
        families: NoindexFamilies,
        settings: Settings,
        score: Score | None,
    ) -> None:
        self._frontier, self._catalog, self._blobs = archive.frontier, archive.catalog, archive.blobs
        self._families = families
        self.scope = scope
        self._traps = traps
        self._score = score
        self._errors = archive.errors
        self._settings = settings
        self._follows_links = not settings.single
        self._follows_images = settings.images != "none" and any(map(settings.wants_type, IMAGE_TYPES))
        # Most links are a site's navigation, met again on every page.
        self._met: dict[tuple[str, bool, str, bool, str, str], tuple[int, float]] = {}
        self._new: list[str] = []  # the URLs that the latest page was the first to link to

    def add_start(self, url: str) -> None:
        entry = self._entry(url, "start", 0, rank=-math.inf)
        if not self._frontier.get(entry.key):
            self._frontier.put(entry)

    def follow_links(
        self,
        entry: Entry,
        links: Sequence[Link],
        text: Callable[[], str],
        chosen: list[tuple[str, str]] | None = None,
    ) -> list[str]:
        """Follow a page's links, or else the URLs that its handlers have chosen, with their tags.

        Returns the URLs that this page is the first to lead to.
        """
        self._new = []
        if not self._follows_links:
            return []
        referrer = Referrer(urls.clean(entry.url), entry.streak, links, text)
        if chosen is None:
            for link in links:
                self._follow(link, entry.depth + 1, referrer)
        else:
            on_page = {link.url: link for link in links}
            for url, tag in chosen:
                self._follow(on_page.get(url, Link(url)), entry.depth + 1, referrer, tags=tag)
        return self._new

    def follow_images(self, entry: Entry, images: Iterable[str]) -> None:
        for url in filter(urls.is_web, images) if self._follows_images else ():
            self._follow(Link(url), entry.depth + 1, Referrer(urls.clean(entry.url)), "image")

    def follow_in_place_of(self, entry: Entry, url: str) -> None:
        self._follow(Link(url), entry.depth, Referrer(entry.referrer or url))

    def _follow(
        self, link: Link, depth: int, referrer: Referrer, role: Role = "page", tags: str = ""
    ) -> None:
        rank = -self._score(link) if self._score else 0
        memo = (link.url, link.download, link.kind, link.nofollow, role, tags)
        met = self._met.get(memo)
        if met and met[0] <= depth and met[1] <= rank:
            return
        if link.kind == LinkKind.UPLOAD and not self._follows_images and _IMAGE_NAME.search(link.url):
            return
        if len(self._met) > _REMEMBERED:
            self._met.clear()
        entry = self._entry(link.url, role, depth, referrer=referrer.url, rank=rank, tags=tags)
        if self._admit(entry, self._refusal(entry, link), referrer) != Skip.TRAP:
            self._met[memo] = (depth, rank)

    def note_saved(self, url: str) -> None:
        self._families.note_saved(url)

    def note_noindex(self, url: str, new_links: list[str]) -> None:
        """Note a `noindex` page. If its family is closed by that, drop its other URLs."""
        if self._families.note_noindex(url, new_links):
            for entry in list(self._frontier.pending_with_query()):
                if entry.rank != PREFETCHED and self._is_in_closed_family(entry):
                    self._frontier.move(entry, State.SKIPPED, Skip.NOINDEX_FAMILY)

    def add_listed(self, url: str, listing: Listing) -> None:
        """A URL from a listing, which counts as linked from the start page at any --max-depth."""
        is_copy = copies.is_markdown(url) and not listing.is_platforms
        link = Link(url, kind=LinkKind.COPY if is_copy else LinkKind.ARTICLE)
        rank = -self._score(link) if self._score else 0
        entry = self._entry(url, "page", 1, referrer=listing.url, rank=rank)
        self._admit(entry, self.scope.page_refusal(link, 0, on_any_path=listing.is_platforms))

    def add_unlinked(self, url: str, listing: Listing) -> None:
        """Likewise, unless a link has led to the URL."""
        known = self._frontier.get(urls.key(url))
        if not known or (known.state == State.SKIPPED and not known.result):
            self.add_listed(url, listing)

    def settle_copies(self) -> bool:
        """Make each likely copy an alias of its original, or else ask for it. Tells if there were any."""
        waiting = list(self._frontier.skipped(Skip.COPY))
        for entry in waiting:
            if original := next(
                filter(partial(self._is_original, entry.url), copies.originals(entry.url)), ""
            ):
                self._put_alias(entry, original)
            else:
                self._frontier.fetch_again(entry)
        return bool(waiting)

    def _is_original(self, copy: str, url: str) -> bool:
        entry, page = self._frontier.get(urls.key(url)), self._catalog.get(urls.key(url))
        if not (entry and entry.state == State.DONE and page and page.revision and page.type == "html"):
            return False
        signals = self._blobs.info(page.revision.draft).signals
        return not page.gone and (copies.is_markdown(copy) or signals.is_static)

    def _put_alias(self, entry: Entry, url: str) -> None:
        self._frontier.put_complete(entry, FetchResult(entry.url, redirect=url, permanent=True))

    def add_saved(self, link: Link, role: Role, depth: int, tags: str) -> None:
        """A URL of the archive that no link has led to in this run."""
        entry = self._entry(link.url, role, depth, tags=tags)
        if not self._frontier.get(entry.key) and not self._refusal(entry, link):
            self._frontier.put(entry)

    def follow_redirect(self, source: Entry, url: str, redirected_page: str) -> Skip | None:
        """Follow a redirect, at the same depth. A start URL's may lead anywhere."""
        entry = self._entry(
            url, source.role, source.depth, referrer=source.referrer, rank=source.rank, tags=source.tags
        )
        entry.hops, entry.first_hop = source.hops + 1, source.first_hop or source.url
        entry.streak = source.streak
        if source.role == "start":
            refusal = self.scope.start_redirect_refusal(url)
        else:
            refusal = self._refusal(entry, self.scope.redirect_link(source.url, url))
            refusal = Skip.LOGIN if refusal in (Skip.COMMAND, Skip.TOKEN) and is_login_url(url) else refusal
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
        refusal = self.scope.page_refusal(link._replace(url=entry.url), entry.depth, entry.referrer)
        return refusal or (Skip.NOINDEX_FAMILY if self._is_in_closed_family(entry) else None)

    def _is_in_closed_family(self, entry: Entry) -> bool:
        if entry.role != "page" or not self._families.is_closed(entry.url):
            return False
        return not (self._catalog.get(entry.key) or self.scope.is_named(entry.url, Skip.NOINDEX_FAMILY))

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
        if known and referrer and known.reason in _LASTING:
            return Skip(known.reason)
        if not refusal and referrer and entry.role == "page":
            cause, entry.streak = self._traps.check(entry.url, referrer)
            if cause:
                refusal = Skip.TRAP
                if not known and self._traps.is_worth_logging(cause):
                    self._errors.add(entry.url, "trap", cause, referrer=entry.referrer)
        if refusal and (not known or (refusal in _LASTING and not known.result)):
            self._frontier.put(replace(entry, state=State.SKIPPED, reason=refusal))
        elif not refusal:
            if known:
                entry.state, entry.result = known.state, known.result
            self._open(entry, is_link=bool(referrer))
        return refusal

    def _open(self, entry: Entry, is_link: bool) -> None:
        first = self._traps.first_order(entry.url) if is_link and entry.role == "page" else entry.url
        if first != entry.url and urls.key(first) != entry.key:
            self._put_alias(entry, first)
        else:
            self._frontier.reopen(entry)
            self._new += [entry.url] * is_link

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

    def _entry(
        self, url: str, role: Role, depth: int, *, referrer: str = "", rank: float = 0, tags: str = ""
    ) -> Entry:
        url = urls.requestable(url) if role == "image" else page_url(url, self._settings)
        return Entry(urls.key(url), url, urls.site(url), role, depth, referrer, rank, tags=tags)
