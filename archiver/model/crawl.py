"""The plain data of a crawl: the run, each URL that it has met, and what fetching one gave."""

import math
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from archiver.model.errors import ArchiverError
from archiver.model.saved import Revision

Role = Literal["start", "page", "image"]
Phase = Literal["starts", "links", "saved"]  # "saved": asking for the saved URLs that no link led to
Stop = Literal["", "interrupt", "max-pages", "max-time", "handler", "login", "no-start", "held"]
STOP_TEXTS: dict[Stop, str] = {
    "": "it is still going, or was killed",
    "interrupt": "it was interrupted",
    "max-pages": "it stopped at --max-pages",
    "max-time": "it stopped at --max-time",
    "handler": "a handler stopped it",
    "login": "saved pages led to a login form",
    "held": "it was held, since the site seemed to be broken (--force applies it)",
    "no-start": "no start URL answered",
}

PREFETCHED = math.inf  # the rank of a URL that is fetched on a guess, and that no applied page links to yet


class State(StrEnum):
    AWAITED = "awaited"
    BUSY = "busy"  # being fetched or converted
    COMPLETE = "complete"  # its result waits for its turn
    DONE = "done"
    HELD = "held"  # beyond this run's budget
    SKIPPED = "skipped"


@dataclass
class Entry:
    """A URL in the frontier."""

    key: str
    url: str  # as the site wrote it
    site: str
    role: Role
    depth: int
    referrer: str = ""
    rank: float = 0  # the lowest goes first
    place: int = 0  # among those of its rank and depth
    hops: int = 0  # redirects that led here
    first_hop: str = ""  # the URL where they began
    redirected_page: str = ""  # the key of a saved page among them
    streak: int = 0  # pages with nothing new that led here, in a row
    retries: int = 0  # that a handler asked for, or that a time budget cut short
    tags: str = ""  # separated by spaces
    state: str = State.AWAITED
    result: str = ""  # encoded: see `Frontier.result`
    reason: str = ""  # a `Skip`


@dataclass
class FetchResult:
    """What one URL gave: content, a redirect, a skip or a failure."""

    url: str  # after any redirects that only respell it
    revision: Revision | None = None
    redirect: str = ""
    permanent: bool = False
    skip: str = ""
    kind: str = ""  # of the failure
    message: str = ""  # the failure's; or, beside a revision, what the browser could not load
    status: int | None = None

    @classmethod
    def failure(cls, url: str, error: ArchiverError) -> "FetchResult":
        return cls(url, kind=error.kind, message=str(error), status=error.status_code)


@dataclass
class RunState:
    """What is remembered of the latest run, so that it can be resumed and described."""

    number: int = 0
    signature: str = ""  # a digest of all that must be the same for it to resume
    starts: str = ""  # a digest of the start URLs
    is_single: bool = False
    phase: Phase = "starts"
    finished: bool = False
    stopped: Stop = ""
    starts_answered: int = 0
    starts_failed: int = 0
    first_failure: str = ""  # of a start URL
    scope_roots: list[str] = field(default_factory=list)  # as URLs
    start_directives: list[str] = field(default_factory=list)  # "noindex" and "nofollow" of the start pages
    renders: bool = False  # it uses a browser
    pruned: int = 0
    gone_and_pruned: int = 0  # those of them that this run found gone
    start_listings: list[str] = field(default_factory=list)  # the start URLs that gave a sitemap or the like
    page_lists: dict[str, bool] = field(default_factory=dict)  # of the platforms, and whether each was read
    closed_families: list[str] = field(default_factory=list)  # of URLs that gave only `noindex` pages
    start_roots: dict[str, list[str]] = field(default_factory=dict)  # see `crawler.moves`
    moves: list[list[str]] = field(default_factory=list)  # the old and the new root of a site that has moved
    kept_roots: list[str] = field(default_factory=list)  # of start URLs that now lead deeper into them

    @property
    def scope(self) -> list[str]:
        """The roots as they are shown. A run of single pages follows no links, so it has none."""
        return [] if self.is_single else self.scope_roots


@dataclass
class HandlerRequests:
    """What a page's handlers ask of the crawler."""

    follows: list[tuple[str, str]] | None = None  # URLs with their tags, in place of the page's links
    skip: bool = False
    retry: bool = False
    stop: bool = False
