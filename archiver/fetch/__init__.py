"""Fetching: the request, the response, and the interface that every fetcher implements."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

from archiver.model.blob import Blob


@dataclass(frozen=True)
class Request:
    url: str  # absolute, without credentials; only a BrowserFetcher takes a route
    headers: Mapping[str, str] = field(default_factory=dict)
    render: bool = False  # give the page as it stands once its scripts have run
    # The rest is for the requests that a page makes while it is rendered.
    initiator: str = ""  # that page's URL: it cannot borrow the credentials of another site
    method: str = "GET"
    body: bytes | None = None
    on_send: Callable[[], None] = field(default=lambda: None, compare=False)  # called when its turn has come


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str] = field(default_factory=dict)  # lower-case names; never Set-Cookie
    body: Blob = field(default_factory=Blob)  # decompressed
    warning: str = ""  # why a rendered page may be incomplete
    route: str = ""  # the "#/path" that a redirect leads to, which only a browser can go to


# What a page leads to by itself: a part of it, what follows our click or scroll, or an API's description.
Purpose: TypeAlias = Literal["resource", "interaction", "document"]
Refusal: TypeAlias = Callable[[str, Purpose], str]  # why such a URL may not be requested, or ""


class Fetcher(Protocol):
    def fetch(self, request: Request) -> Response:
        """Make one request, with no redirect or retry, or raise FetchError. Called from many threads."""
