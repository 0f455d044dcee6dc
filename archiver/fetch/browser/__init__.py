"""The fetcher that renders pages in Chromium, which makes all its requests through another Fetcher."""

import dataclasses
import re
from typing import TYPE_CHECKING

from archiver.fetch import Fetcher, Refusal, Request, Response
from archiver.fetch.browser.cache import ResponseCache, in_memory
from archiver.fetch.browser.executable import find_chromium
from archiver.fetch.browser.login import Login
from archiver.fetch.browser.resources import Resources
from archiver.fetch.text import text_of
from archiver.model import limits, urls
from archiver.model.settings import Settings

if TYPE_CHECKING:
    from archiver.fetch.identities import Identities

_MOST_PAGES_AT_ONCE = 4
_SHORTEST_TIMEOUT = 10  # seconds: --timeout is about the site, and says nothing of this machine's speed
_SHELLS_BYTES = 32 * limits.MEGABYTE
_HTML_START = re.compile(r"\s*<(!doctype html|html)", re.IGNORECASE)
_SIGNATURES = ("%PDF-", "{\\rtf")


class BrowserFetcher:
    """Pages come through `documents`, and all that they load through `resources`. It closes neither."""

    def __init__(
        self,
        documents: Fetcher,
        resources: Fetcher,
        settings: Settings,
        identities: "Identities | None" = None,
        refusal: Refusal = lambda url, purpose: "",
    ) -> None:
        executable = find_chromium(settings.browser)
        from archiver.fetch.browser.pool import TabPool

        self._documents = documents
        self._resources = Resources(resources, refusal)
        self._settings = settings
        self._login = Login(identities, settings.is_logged_in)
        self._timeout = max(settings.timeout, _SHORTEST_TIMEOUT)
        self._shells = ResponseCache(_SHELLS_BYTES)
        self._tabs = TabPool(
            executable, min(_MOST_PAGES_AT_ONCE, settings.concurrency), self._login, self._timeout
        )

    def fetch(self, request: Request) -> Response:
        """A URL with a route is always rendered, as its server knows nothing of the route."""
        from archiver.fetch.browser.rendering import Rendering

        is_route = bool(urls.route(request.url))
        response = self._document(request, is_route)
        if location := response.headers.get("location"):
            # As in a browser, a redirect keeps the route unless it names another fragment.
            source = urls.resolve(location, request.url) if "#" in location else request.url
            return dataclasses.replace(response, route=urls.route(source or ""))
        if is_route and response.status == 200 and not _is_html(response):  # such as an API's description
            response.body.discard()
            return Response(301, {"location": urls.requestable(request.url)})
        if not ((request.render or is_route) and _is_html(response)):
            return response
        shell = text_of(response)
        response.body.discard()
        with self._tabs.tab(request.url) as tab:
            return Rendering(
                tab, request.url, shell, self._resources, self._login, self._settings, self._timeout
            ).run()

    def close(self) -> None:
        """End the browser. Pages being rendered end at once, with a FetchError."""
        self._tabs.close()

    def _document(self, request: Request, is_route: bool) -> Response:
        """The page as the server sends it. One that was found to be a shell is not fetched again."""
        url = urls.requestable(request.url)
        plain = dataclasses.replace(request, url=url, headers={} if is_route else request.headers)

        def may_be_shell(response: Response) -> bool:
            is_small = response.status == 200 and response.body.size < limits.IN_MEMORY_BYTES
            return is_small and (is_route or _is_html(response))

        def load() -> Response:
            response = self._documents.fetch(plain)
            return in_memory(response) if may_be_shell(response) else response

        if is_route or (request.render and self._settings.render == "auto"):
            return self._shells.get(url, load, may_be_shell)
        if may_be_shell(response := load()):
            self._shells.put(url, response)
        return response


def _is_html(response: Response) -> bool:
    """Whether the response is a page of HTML, judged by its bytes, as servers label any download text/html.

    XHTML stays as it came: read as HTML, a `<title/>` would swallow it.
    """
    if response.status != 200:
        return False
    start = text_of(response, 1024)
    label = response.headers.get("content-type", "").lower()
    if "xhtml" in label or "\0" in start or start.lstrip().startswith(_SIGNATURES):
        return False
    return bool(_HTML_START.match(start)) or ("html" in label and "<" in start)
