"""What a crawl would do with the links of its start pages. Only those are fetched, and nothing is stored."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from archiver.converters.registry import READERS
from archiver.crawler import duplicates, sitemaps
from archiver.crawler.download import download
from archiver.crawler.links import page_url
from archiver.crawler.scope import Scope
from archiver.fetch import statuses
from archiver.fetch.network import Network
from archiver.jobs.job import Job
from archiver.model import limits, urls
from archiver.model.errors import ArchiverError, FetchError
from archiver.model.page import Draft, Link, LinkKind
from archiver.model.saved import DraftInfo, Revision
from archiver.model.settings import Settings
from archiver.model.skips import SKIP_TEXTS, Skip


@dataclass
class Preview:
    """One start page."""

    url: str  # after its redirects
    scope: str = ""  # the root that it adds, if that is new
    platform: str = ""
    page_list: str = ""  # the platform's own list of pages, if that would be read
    followed: list[str] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=dict)  # by `Skip`


def preview(settings: Settings, note: Callable[[str], object]) -> list[Preview]:
    """Raises ArchiverError for a start URL that gives no page."""
    scope = Scope(settings)
    with closing(Network(settings, None, None, note, scope.request_refusal)) as network:
        starts = [_read_start(network, scope, settings, url) for url in settings.urls]
        for start, links in starts:  # only now, since every start URL adds to the scope
            pages = {page_url(link.url, settings): link for link in links}
            for link in () if settings.single else (link._replace(url=url) for url, link in pages.items()):
                if refusal := scope.page_refusal(link, 1, start.url) or _robots_refusal(
                    network, settings, start, link
                ):
                    start.skipped.setdefault(refusal, []).append(link.url)
                else:
                    start.followed.append(link.url)
    return [start for start, _ in starts]


def _read_start(network: Network, scope: Scope, settings: Settings, first: str) -> tuple[Preview, list[Link]]:
    url, render = page_url(first, settings), settings.render == "always"
    for _ in range(limits.REDIRECTS):
        result, body = download(network.fetcher, url, None, render)
        url, target, info = result.url, result.redirect, DraftInfo()
        if result.kind:
            raise ArchiverError(f"{urls.clean(url)}: {result.message}")
        if result.revision and body:
            if sitemaps.is_listing(url, body):
                listing = sitemaps.read_listing(url, body)
                links = [Link(page, kind=LinkKind.ARTICLE) for page in listing.pages]
                return Preview(
                    url, scope.add_listing(url, listing.pages), page_list=" ".join(listing.more)
                ), links
            if result.revision.type in READERS:
                content_type = result.revision.headers.get("content-type", "")
                draft = Job(body, result.revision.type, settings.conversion, url, "", content_type).run()
                info = DraftInfo(draft.metadata, draft.signals, draft.links)
                target = _forwarding_target(url, result.revision, draft, info)
        if info.signals.login_required or info.signals.login_form:
            raise ArchiverError(
                f"{urls.clean(url)}: leads to a login form (--cookies or --header give a login)"
            )
        if info.signals.needs_render and settings.render == "auto" and not render:
            render = True
        elif info.signals.needs_render:
            raise ArchiverError(f"{urls.clean(url)}: the page is empty without JavaScript: use --render auto")
        elif not target:
            root = scope.add_start(url, info, first if urls.key(first) != urls.key(url) else "")
            page_list = " ".join(scope.wanted_page_lists(info.signals))
            return Preview(urls.clean(url), root, info.signals.platform, page_list), info.links
        elif refusal := scope.start_redirect_refusal(target):
            reason = SKIP_TEXTS[refusal].reason
            raise ArchiverError(
                f"{urls.clean(url)}: redirects to {target.partition('?')[0]}, which is {reason}"
            )
        else:
            url = target
    raise statuses.redirect_loop()


def _forwarding_target(url: str, revision: Revision, draft: Draft, info: DraftInfo) -> str:
    text = draft.text.read(limits.MEGABYTE).decode(errors="replace")
    return duplicates.forwarding_target(url, revision, draft.signals, lambda: text, lambda: info)


def _robots_refusal(network: Network, settings: Settings, start: Preview, link: Link) -> Skip | None:
    """Another host's robots.txt is not fetched for this."""
    if settings.ignore_robots or urls.origin(link.url) != urls.origin(start.url):
        return None
    try:
        network.polite.robots(urls.origin(start.url)).check(link.url)
    except FetchError:
        return Skip.ROBOTS
    return None
