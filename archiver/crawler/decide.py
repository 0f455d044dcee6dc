"""What to do with a fetched URL. These functions are pure: `apply` carries their verdicts out."""

import hashlib
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from archiver.converters.file_types import TEXTUAL
from archiver.converters.registry import READERS
from archiver.crawler import error_pages, headers
from archiver.fetch import statuses
from archiver.model import limits, urls
from archiver.model.crawl import Entry, FetchResult, HandlerRequests
from archiver.model.findings import Finding
from archiver.model.saved import DraftInfo, Revision, StoredPage
from archiver.model.settings import Settings
from archiver.model.skips import Skip
from archiver.platforms import WIKIS
from archiver.store.names import ASSET_FOLDER

_RANDOM_PAGE = re.compile(r"random|zuf[aä]ll|hasard|aleatori", re.IGNORECASE)
_LOGIN_FORM = "leads to a login form (--cookies or --header give a login)"
_BOT_CHECK = "leads to a bot check (--cookies from a browser that has passed it may help)"
_MOST_LINKS_OF_BOT_CHECK = 5
_EMPTY = hashlib.sha256().hexdigest()


class Action(Enum):
    ACCEPT = auto()  # fit to be saved: `decide_accepted` says whether it is
    SAVE = auto()
    ALIAS = auto()
    REDIRECT = auto()  # its target is an entry of its own, so that no page is fetched twice
    RETRY = auto()
    SKIP = auto()
    KEEP = auto()  # a saved copy stays in place of what came
    FAIL = auto()
    GONE = auto()


class Failure(NamedTuple):
    url: str
    kind: str
    message: str
    status: int | None = None


@dataclass(frozen=True)
class Verdict:
    action: Action
    page: StoredPage | None = None  # the page that it concerns, if a redirect has led away from that
    failure: Failure | None = None  # to be logged
    skip: str = ""  # a `Skip`
    follows_links: bool = False
    follows_images: bool = False
    opens_scope: bool = False  # a start URL counts as answered
    needs_login: bool = False
    finding: Finding = Finding.FAILED  # what a failure says of the saved page


@dataclass(frozen=True)
class Copy:
    """A URL's row in the catalogue, with what its file holds. The content is loaded only if it is needed."""

    page: StoredPage
    info: Callable[[], DraftInfo] = DraftInfo
    text: Callable[[], str] = str


@dataclass(frozen=True)
class Visit:
    """All that is known of a URL when its turn comes."""

    entry: Entry
    result: FetchResult
    saved: Copy
    redirected: Copy | None = None  # the saved page or alias whose redirect has led here
    info: DraftInfo = field(default_factory=DraftInfo)  # of the content that came
    text: Callable[[], str] = str
    source: Callable[[], bytes] = bytes  # the opening of its original


def decide(visit: Visit, settings: Settings) -> Verdict:
    entry, result = visit.entry, visit.result
    if result.revision:
        return _decide_content(visit, result.revision, settings)
    if result.redirect:
        return _decide_redirect(visit)
    if result.kind == "robots" and entry.role == "page" and visit.saved.page.file.endswith(".md"):
        return replace(keep(visit.saved.page, "robots", result.message), skip=Skip.ROBOTS)
    if result.skip or (result.kind == "robots" and entry.role != "start"):
        return Verdict(Action.SKIP, skip=result.skip or Skip.ROBOTS, opens_scope=True)
    action = Action.GONE if result.kind == "http" and result.status in statuses.GONE else Action.FAIL
    return Verdict(action, failure=Failure(entry.url, result.kind, result.message, result.status))


def decide_accepted(
    visit: Visit, directives: Collection[str], requests: HandlerRequests, settings: Settings
) -> Verdict:
    """For content that is fit to be saved and is no duplicate, once its handlers have run."""
    entry, revision = visit.entry, visit.result.revision
    assert revision
    if requests.retry and entry.retries < settings.retries:
        return Verdict(Action.RETRY)
    if requests.retry:
        return _fail(visit, "extraction", f"a handler still asks for a retry after {entry.retries + 1} tries")
    verdict = Verdict(Action.SKIP, follows_links="nofollow" not in directives)
    if "noindex" in directives or requests.skip:
        return replace(verdict, skip=Skip.NOINDEX if "noindex" in directives else Skip.HANDLER)
    if not settings.wants_type(revision.type):
        return replace(verdict, skip=Skip.TYPE, follows_images=True)
    return replace(verdict, action=Action.SAVE, follows_images=True)


def decide_refused_redirect(visit: Visit, reason: str) -> Verdict | None:
    """For a redirect whose target is not followed. There is no verdict if no saved page is concerned."""
    page, target = redirected_page(visit), visit.result.redirect
    if page and error_pages.is_login_url(target):
        return _blocked(page)
    if page and page.file:
        cause = f"now redirects to {target.partition('?')[0]}, which is {reason}"
        return keep(page, "redirect", cause, visit.result.status)
    if visit.entry.role == "start":
        return _fail(visit, "redirect", f"redirects to {target.partition('?')[0]}, which is {reason}")
    return None


def decide_hop(
    page: StoredPage, hop: Entry, result: FetchResult, destination: str, is_forced: bool
) -> Verdict:
    """For a URL whose redirect has led to the content that the key `destination` holds."""
    if not page.file:
        return Verdict(Action.ALIAS)
    if page.key == destination:  # the same content under a new URL: the first keeps the file
        return Verdict(Action.SAVE)
    if result.permanent or page.gone or (is_forced and hop.role == "start"):
        return Verdict(Action.GONE)
    return keep(page, "redirect", f"redirects to {result.redirect.partition('?')[0]} for now", result.status)


def redirected_page(visit: Visit) -> StoredPage | None:
    """The saved page, or the alias that now leads elsewhere, on which a redirect bears.

    It changes only once the redirect has led to content, so that a login form or an outage cannot undo it.
    """
    if visit.redirected:
        return visit.redirected.page
    page = visit.saved.page
    return page if page.file or page.leads_to not in ("", urls.key(visit.result.redirect)) else None


def keep(page: StoredPage, kind: str, cause: str, status: int | None = None) -> Verdict:
    failure = Failure(page.url, kind, f"{cause}; the saved copy is kept", status)
    finding = {"http": Finding.NOTICE, "redirect": Finding.REDIRECTED}.get(kind, Finding.FAILED)
    return Verdict(Action.KEEP, page, failure, finding=finding)


def robots_directives(revision: Revision, info: DraftInfo) -> set[str]:
    """Those of `noindex` and `nofollow` that the page or its X-Robots-Tag header has."""
    header = headers.robots_rules(revision)
    return {name for name in ("noindex", "nofollow") if getattr(info.signals, name) or name in header}


def _decide_redirect(visit: Visit) -> Verdict:
    entry, result = visit.entry, visit.result
    if entry.hops >= limits.REDIRECTS:
        failure = Failure(entry.first_hop, "redirect", str(statuses.redirect_loop()), result.status)
        return Verdict(Action.FAIL, failure=failure)
    page = redirected_page(visit)
    if page and entry.role == "start" and error_pages.is_login_url(result.redirect):
        return _blocked(page)  # before the scope can move there
    if entry.role != "start" and not result.permanent and _RANDOM_PAGE.search(entry.key.partition("/")[2]):
        return Verdict(Action.SKIP, skip=Skip.TOOL)  # it would be an alias of another page after each run
    return Verdict(Action.REDIRECT)


def _decide_content(visit: Visit, revision: Revision, settings: Settings) -> Verdict:
    entry, page, signals = visit.entry, visit.saved.page, visit.info.signals
    if entry.role == "image" and revision.type in READERS and not page.file:
        return Verdict(Action.SKIP, skip=Skip.NO_IMAGE)
    if revision.type == "html" and _is_bot_check(visit):
        verdict = _blocked(visit.redirected.page if visit.redirected else page, _BOT_CHECK)
        return replace(verdict, needs_login=False, finding=Finding.NOTICE)
    if signals.needs_render:
        remedy = "use --render auto" if settings.render == "never" else "and in a browser too"
        cause = f", {visit.result.message}" if visit.result.message else ""
        verdict = _fail(visit, "needs_render", f"the page is empty without JavaScript: {remedy}{cause}")
        return replace(verdict, opens_scope=settings.sitemap)  # which may list pages that are not shells
    wants_login = signals.login_form or signals.login_required
    if wants_login and (entry.redirected_page or (entry.hops and not page.file)):
        return _decide_login_redirect(visit)
    if signals.login_required or (wants_login and not page.file and not error_pages.is_login_url(entry.url)):
        # A public wiki may have many protected pages, which is no sign that a login has expired.
        return replace(_blocked(page), needs_login=bool(page.file))
    if signals.not_found and entry.role != "start":
        return Verdict(
            Action.GONE, failure=Failure(entry.url, "http", "the site says that there is no such page")
        )
    if visit.redirected and visit.redirected.page.file and _is_error_page(visit, revision, visit.redirected):
        return replace(
            keep(visit.redirected.page, "http", "redirects to an error page"), skip=Skip.ERROR_PAGE
        )
    if page.file:
        return _decide_replacement(visit, revision, settings.force)
    title = visit.info.metadata.title
    if revision.type == "html" and error_pages.is_error_page(title, entry.url, visit.text):
        return _fail(visit, "http", f"the reply is an error page, {title!r}")
    return Verdict(Action.ACCEPT)


def _decide_login_redirect(visit: Visit) -> Verdict:
    entry = visit.entry
    if visit.redirected:
        verdict = _blocked(visit.redirected.page)
    elif entry.role == "start":
        verdict = _blocked(StoredPage(None, urls.key(entry.first_hop), urls.clean(entry.first_hop)))
    else:
        verdict = Verdict(Action.SKIP)
    return replace(verdict, skip=Skip.LOGIN)


def _decide_replacement(visit: Visit, revision: Revision, is_forced: bool) -> Verdict:
    """Whether the new content is worse than the saved copy."""
    page = visit.saved.page
    if page.revision and page.revision.original == revision.original and not revision.failure:
        return Verdict(Action.ACCEPT)
    if visit.info.signals.login_form and not _was_login_form(visit):
        return _blocked(page)
    # A copy that lacked the very same, such as the data of a visitor's account, is no better.
    if visit.result.message not in ("", page.revision and page.revision.warning):
        return keep(page, "partial", visit.result.message)
    if revision.original == page.sha256 and not revision.failure:
        return Verdict(Action.ACCEPT)
    if revision.failure and not page.file.startswith(ASSET_FOLDER):
        return keep(page, revision.failure[0], revision.failure[1])
    if revision.original == _EMPTY != page.sha256:
        return keep(page, "http", "the reply is empty")
    if not is_forced and _is_other_kind(page, revision):
        old, new = ("web page" if type == "html" else f"{type} file" for type in (page.type, revision.type))
        return keep(page, "http", f"a {new} now stands in place of the {old}")
    if not is_forced and _is_error_page(visit, revision, visit.saved):
        return keep(page, "http", "the reply is an error page")
    return Verdict(Action.ACCEPT)


def _is_other_kind(page: StoredPage, revision: Revision) -> bool:
    """Whether the format has changed to one in which servers report errors, or to one that has no text."""
    if revision.type == page.type:
        return False
    is_for_errors = revision.type in (("html", "json", "xml") if page.type in TEXTUAL else TEXTUAL)
    return is_for_errors or (page.file.endswith(".md") and not revision.draft)


def _was_login_form(visit: Visit) -> bool:
    if visit.saved.page.revision:
        return visit.saved.info().signals.login_form
    return visit.saved.page.title == visit.info.metadata.title  # a page from a clone is known by little else


def _is_error_page(visit: Visit, revision: Revision, copy: Copy) -> bool:
    """Whether the new content, beside a saved copy, looks like a notice of failure."""
    if revision.type not in ("html", "txt") or not revision.draft:
        return False
    before, after = copy.text(), visit.text()
    if before.strip() and not after.strip():
        return True
    title = visit.info.metadata.title
    if title != copy.page.title and error_pages.is_error_page(title, visit.entry.url, visit.text):
        return True
    if title == copy.page.title and visit.info.signals.platform in WIKIS:
        return False  # somebody has written it: the wiki's own notices have titles of their own
    return error_pages.has_become_notice(f"{copy.page.title}\n{before}", f"{title}\n{after}")


def _fail(visit: Visit, kind: str, message: str) -> Verdict:
    return Verdict(Action.FAIL, failure=Failure(visit.entry.url, kind, message))


def _is_bot_check(visit: Visit) -> bool:
    site, saved = visit.entry.site, visit.saved.page
    if len(visit.info.links) > _MOST_LINKS_OF_BOT_CHECK or (
        saved.file and saved.title == visit.info.metadata.title
    ):
        return False
    has_own_links = any(urls.site(link.url) == site and "?" not in link.url for link in visit.info.links)
    return not has_own_links and error_pages.is_bot_check(
        visit.info.metadata.title, visit.text(), visit.source
    )


def _blocked(page: StoredPage, cause: str = _LOGIN_FORM) -> Verdict:
    if page.file:
        return replace(keep(page, "blocked", cause), needs_login=True)
    return Verdict(Action.FAIL, page, Failure(page.url, "blocked", cause), needs_login=True)
