"""Testing handlers and recipes with no network.

result = handle(router, "<h1>Teapot</h1>", tag="product")

site = MockSite({"/catalog/": '<a href="teapot">Teapot</a>', "/catalog/teapot": "<h1>Teapot</h1>"})
products = list(archiver.crawl(site.url("/catalog/"), router, fetcher=site, delay_ms=0, output=tmp_path))
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote

from archiver.fetch import Request, Response
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.records.loading import page_of
from archiver.records.page import HandlerResult, Page
from archiver.records.recipe import load_recipe
from archiver.records.router import Router

ORIGIN = "https://example.test"

_HTML = "text/html; charset=utf-8"

# HTML, a file's bytes, a bare status, or a whole response.
Answer: TypeAlias = str | bytes | int | Response


class MockSite:
    """A fetcher that answers from a table, by path or by whole URL, and with 404 for the rest."""

    def __init__(
        self, pages: Mapping[str, Answer | Callable[[Request], Answer]], origin: str = ORIGIN
    ) -> None:
        self.pages = dict(pages)
        self.origin = origin.rstrip("/")
        self.requests: list[Request] = []

    def url(self, path: str = "/") -> str:
        return self.origin + path

    @property
    def paths(self) -> list[str]:
        """What has been asked for so far, less robots.txt."""
        paths = (request.url.removeprefix(self.origin) for request in self.requests)
        return [path for path in paths if path != "/robots.txt"]

    def fetch(self, request: Request) -> Response:
        self.requests.append(request)
        path = request.url.removeprefix(self.origin)
        page = next((self.pages[key] for key in (request.url, path, unquote(path)) if key in self.pages), 404)
        match answer := page(request) if callable(page) else page:
            case str():
                return Response(200, {"content-type": _HTML}, Blob(answer.encode()))
            case bytes():
                return Response(200, body=Blob(answer))
            case int():
                return Response(answer)
        return answer


def redirect(location: str, status: int = 302) -> Response:
    return Response(status, {"location": location})


def page(html: str, url: str = "/", tag: str = "") -> Page:
    """A page as a handler gets it. What the handler asks for gathers in its `result`."""
    made = page_of(Blob(html.encode()), urls.resolve(url, ORIGIN) or url, _HTML, format="html")
    made.tag = tag
    return made


def handle(router: Router | str | Path, html: str, url: str = "/", tag: str = "") -> HandlerResult:
    """What a router, or the recipe in a file, makes of one page."""
    router = router if isinstance(router, Router) else load_recipe(router)
    router.check_tag(tag)
    return router.handle(page(html, url), [tag])
