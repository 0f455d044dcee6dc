"""The answer to each request that a page makes while it is rendered."""

import base64
import contextlib
import threading
from collections import Counter
from concurrent.futures import Future

from playwright.sync_api import Error, Page, Route

from archiver.fetch import Request, Response, statuses
from archiver.fetch.browser.resources import Resources
from archiver.model import urls
from archiver.model.errors import FetchError

HTML = "text/html; charset=utf-8"

_MOST_REQUESTS = 500
_MOST_REPEATS = 3  # beyond this the page is polling, or reloading in a loop
_AT_ONCE = 6
_STATIC = ("script", "stylesheet")
_DATA = ("xhr", "fetch", "other")  # a preload is "other", and the fetch that follows shares its fate
_METHODS = ("GET", "HEAD", "POST")  # GraphQL reads by POST; the others only change things
# A failed image makes many pages swap in a placeholder, so each gets this single pixel.
_PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")
# The identity and the fetcher decide these.
_OUR_HEADERS = ("user-agent", "sec-ch-", "cookie", "host", "accept-encoding", "content-length", "if-")


class Traffic:
    """Only `_load` runs off the browser's thread."""

    def __init__(self, url: str, html: str, resources: Resources) -> None:
        self.destination = ""  # where a script has sent the browser
        self._url = url
        self._html = html
        self._resources = resources
        self._loads = 0
        self._asked: Counter[tuple[str, bytes | None]] = Counter()
        self._pending: list[tuple[Route, Future[Response]]] = []
        self._missing: dict[str, str] = {}
        self._slots = threading.Semaphore(_AT_ONCE)
        self._ended = False

    def intercept(self, page: Page) -> None:
        self._page = page
        page.context.route("**/*", self._answer)

    def deliver(self) -> bool:
        """Hand the page what has arrived, and say whether it was waiting for anything."""
        pending = list(self._pending)
        for route, outcome in pending:
            if outcome.done():
                self._pending.remove((route, outcome))
                with contextlib.suppress(Error):  # the page has withdrawn the request
                    self._fulfil(route, outcome)
        return bool(pending)

    def warning(self) -> str:
        """Other sites' counters and adverts often fail, so only the site's own failures are told."""
        missing = {route.request.url: "no answer in time" for route, _ in self._pending} | self._missing
        site = "." + urls.site(self._url)
        own = sorted(url for url in missing if f".{urls.site(url)}".endswith(site))
        if not own:
            return ""
        more = f", and {len(own) - 1} more" if len(own) > 1 else ""
        # Its query may hold a token.
        return f"rendered without {urls.requestable(own[0]).partition('?')[0]} ({missing[own[0]]}){more}"

    def end(self) -> None:
        self._ended = True

    def _answer(self, route: Route) -> None:
        request = route.request
        with contextlib.suppress(Error):  # the page has withdrawn the request, or is closing
            if not urls.is_web(request.url) or "prefetch" in request.headers.get("sec-purpose", ""):
                route.abort()
            elif request.is_navigation_request():
                self._navigate(route)
            elif request.resource_type == "image":
                route.fulfill(body=_PIXEL, content_type="image/gif")
            elif request.resource_type in _STATIC + _DATA and request.method in _METHODS:
                self._begin(route)
            else:
                route.abort()

    def _navigate(self, route: Route) -> None:
        """Frames and other pages are the crawler's to fetch. A 204 leaves the browser where it is."""
        if self._is_main_frame(route) and route.request.method == "GET":
            if self._loads and urls.clean(route.request.url) != urls.clean(self._url):
                self.destination = self.destination or route.request.url
            elif self._loads < _MOST_REPEATS:
                self._loads += 1
                route.fulfill(body=self._html, content_type=HTML)
                return
        route.fulfill(status=204)

    def _is_main_frame(self, route: Route) -> bool:
        try:
            return route.request.frame == self._page.main_frame
        except Error:  # a pop-up has no frame yet
            return False

    def _begin(self, route: Route) -> None:
        asked = route.request
        headers = {name: value for name, value in asked.headers.items() if not name.startswith(_OUR_HEADERS)}
        request = Request(
            urls.requestable(asked.url),
            headers,
            initiator=self._url,
            method=asked.method,
            body=asked.post_data_buffer,
        )
        # Requests past a limit stay unanswered: a failure might make the page clear what it shows.
        if self._asked[request.url, request.body] >= _MOST_REPEATS and asked.resource_type in _DATA:
            return
        if self._asked.total() >= _MOST_REQUESTS:
            self._missing[asked.url] = f"the page made over {_MOST_REQUESTS} requests"
            return
        self._asked[request.url, request.body] += 1
        outcome: Future[Response] = Future()
        self._pending.append((route, outcome))
        is_static = asked.resource_type in _STATIC
        threading.Thread(target=self._load, args=(request, is_static, outcome), daemon=True).start()

    def _load(self, request: Request, is_static: bool, outcome: Future[Response]) -> None:
        with self._slots:
            if self._ended:
                return
            try:
                outcome.set_result((self._resources.static if is_static else self._resources.data)(request))
            except Exception as error:  # raised again in the browser's thread
                outcome.set_exception(error)

    def _fulfil(self, route: Route, outcome: Future[Response]) -> None:
        try:
            response = outcome.result()
        except FetchError as error:
            self._missing[route.request.url] = str(error)
            route.abort()
            return
        if statuses.is_transient(response.status):
            self._missing[route.request.url] = f"status {response.status}"
        else:
            self._missing.pop(route.request.url, None)
        route.fulfill(status=response.status, headers=dict(response.headers), body=response.body.read())
