"""The answer to each request that a page makes while it is rendered."""

import base64
import re
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass

from archiver.fetch import Request, Response, statuses
from archiver.fetch.browser.chromium import Message
from archiver.fetch.browser.login import Login
from archiver.fetch.browser.repeats import Repeats
from archiver.fetch.browser.resources import Resources
from archiver.fetch.browser.tab import Tab
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.errors import FetchError
from archiver.platforms import openapi

HTML = "text/html; charset=utf-8"

_MOST_REQUESTS = 1_000
_MOST_LOADS = 3  # beyond this the page is reloading in a loop
_AT_ONCE = 6
_DELIVERY_SECONDS = 2  # for Chromium to confirm an answer, which it does not do for all
_STATIC = ("Script", "Stylesheet")
_DATA = ("XHR", "Fetch", "Other")  # a preload is "Other", and the fetch that follows shares its fate
_READING = ("GET", "HEAD")
_CACHED = {"cache-control": "max-age=86400"}
# A failed image makes many pages swap in a placeholder, so each gets this single pixel.
_PIXEL = Blob(base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"))
# The identity and the fetcher decide these.
_OUR_HEADERS = ("user-agent", "sec-ch-", "cookie", "host", "accept-encoding", "content-length", "if-")
_KEY_HEADER = re.compile(r"authorization|api-?key|token")
_CACHE_HEADERS = ("cache-control", "pragma", "expires", "date", "age", "vary")


@dataclass
class _Pending:
    """A request that the page waits for. Times are monotonic."""

    url: str
    is_queued: bool = False  # it waits for its turn with the host
    expires: float = 0  # when it is no longer waited for, unless it is queued


class Interceptor:
    """Events come on the browser's thread, and each request is fetched on a thread of its own."""

    def __init__(
        self, tab: Tab, url: str, html: str, resources: Resources, login: Login, timeout: float
    ) -> None:
        self.destination = ""  # where a script has sent the browser
        self.is_loaded = False  # from then on, requests are the result of our clicks and scrolls
        self.started = 0  # requests so far
        self.error: Exception | None = None  # one that is not the page's, such as a full disk
        self.description: Response | None = None  # the first OpenAPI file that the page has loaded
        self.repeats = Repeats()
        self._tab = tab
        self._url = urls.requestable(url)
        self._html = html
        self._resources = resources
        self._login = login
        self._timeout = timeout
        self._loads = 0
        self._pending: dict[str, _Pending] = {}
        self._missing: dict[str, str] = {}
        self._not_found: dict[str, str] = {}  # apps often look for files that need not exist
        self._data: set[str] = set()  # URLs
        self._authorised: set[str] = set()
        self._given_cookies: set[str] = set()
        self._changed = threading.Condition()
        self._slots = threading.Semaphore(_AT_ONCE)
        self._ended = False

    def handle(self, event: str, message: Message) -> None:
        with self._changed:
            if event == "Fetch.requestPaused":
                self._answer(message)
            elif event != "Network.requestWillBeSent":
                self._pending.pop(message["requestId"], None)
            elif message["loaderId"] and message.get("type") in _STATIC + _DATA:
                # Unlike the paused request, this comes before the result of any later call into the page.
                self.started += 1
                expires = time.monotonic() + _DELIVERY_SECONDS
                self._pending.setdefault(message["requestId"], _Pending("", expires=expires))
            self._changed.notify_all()

    def wait(self, seconds: float) -> tuple[bool, bool]:
        """Wait a while for the requests. Says whether any is left, and whether our pacing holds one."""
        with self._changed:
            self._changed.wait_for(lambda: not self._awaited(), seconds)
            awaited = self._awaited()
            return bool(awaited), any(pending.is_queued for pending in awaited)

    def problems(self, is_blank: bool, is_sparse: bool) -> list[str]:
        """What the page lacks.

        Other sites' adverts often fail. So a request to one counts only if the page is blank, if it was
        for data and the page has little text, or if it bore a key, as those to the page's own service do.
        """
        with self._changed:
            late = {each.url: "no answer in time" for each in self._pending.values() if each.url}
            missing = (self._not_found if is_blank else {}) | late | self._missing
            needed = self._authorised | (self._data if is_sparse else set())
        told = sorted(
            url for url in missing if is_blank or url in needed or _domain(url) == _domain(self._url)
        )
        return [f"{url.partition('?')[0]} ({missing[url]})" for url in told]  # a query may hold a token

    def end(self) -> None:
        self._ended = True

    def _awaited(self) -> list[_Pending]:
        now = time.monotonic()
        return [pending for pending in self._pending.values() if pending.is_queued or pending.expires > now]

    def _answer(self, paused: Message) -> None:
        request, kind = paused["request"], paused["resourceType"]
        headers = {name.lower(): value for name, value in request["headers"].items()}
        if not urls.is_web(request["url"]) or "prefetch" in headers.get("sec-purpose", ""):
            self._fail(paused)
        elif kind == "Document":
            self._navigate(paused)
        elif kind == "Image" or (kind == "Other" and headers.get("accept", "").startswith("image/")):
            self._fulfil(paused, Response(200, {"content-type": "image/gif", **_CACHED}, _PIXEL))
        elif request["method"] == "OPTIONS" and "access-control-request-method" in headers:
            self._fulfil(paused, _preflight(headers))
        elif kind not in _STATIC + _DATA or headers.get("accept") == "text/event-stream":
            self._fail(paused)
        elif refusal := self._refusal(request["method"]):
            self._fail(paused, refusal if self.is_loaded else "")
        else:
            self._begin(paused, headers)

    def _refusal(self, method: str) -> str:
        """GraphQL reads by POST, so that is allowed unless our click or scroll could act as the user."""
        if method in _READING or (method == "POST" and not (self.is_loaded and self._login.is_logged_in)):
            return ""
        return f"a {method} request after a click or scroll, refused as it could change the site"

    def _navigate(self, paused: Message) -> None:
        """Frames and other pages are the crawler's to fetch. A 204 leaves the browser where it is."""
        request = paused["request"]
        if paused["frameId"] == self._tab.frame and request["method"] == "GET":
            if self._loads and urls.clean(request["url"]) != urls.clean(self._url):
                if not self.is_loaded:
                    self.destination = self.destination or request["url"] + request.get("urlFragment", "")
            elif self._loads < _MOST_LOADS:
                self._loads += 1
                self._pending.clear()
                body = Blob(self._html.encode(errors="replace"))
                self._fulfil(paused, Response(200, {"content-type": HTML}, body), with_cookies=True)
                return
        self._fulfil(paused, Response(204))

    def _begin(self, paused: Message, headers: dict[str, str]) -> None:
        pending = _Pending(urls.requestable(paused["request"]["url"]), is_queued=True)
        request = self._request(paused["request"], headers, pending)
        identity: str = paused.get("networkId") or paused["requestId"]
        if self._pending.pop(identity, None):
            self.started -= 1  # it is counted below, if it is answered
        # Requests past a limit stay unanswered: a failure might make the page clear what it shows.
        if self.repeats.is_polling(request):
            return
        if self.repeats.total > _MOST_REQUESTS:
            self._missing[request.url] = f"the page made over {_MOST_REQUESTS:,} requests"
            return
        self.started += 1
        self._pending[identity] = pending
        if paused["resourceType"] in _DATA and request.method == "GET":
            self._data.add(request.url)
        if any(map(_KEY_HEADER.search, headers)):
            self._authorised.add(request.url)
        threading.Thread(target=self._load, args=(paused, request, pending), daemon=True).start()

    def _request(self, asked: Message, headers: dict[str, str], pending: _Pending) -> Request:
        def on_send() -> None:
            if pending.is_queued:
                pending.expires, pending.is_queued = time.monotonic() + self._timeout, False

        sent = {name: value for name, value in headers.items() if not name.startswith(_OUR_HEADERS)}
        cookies = filter(None, headers.get("cookie", "").split("; "))
        if set_by_scripts := [pair for pair in cookies if pair not in self._given_cookies]:
            sent["cookie"] = "; ".join(set_by_scripts)
        parts = [base64.b64decode(entry.get("bytes", "")) for entry in asked.get("postDataEntries", ())]
        body = b"".join(parts) if asked["method"] == "POST" else None
        return Request(pending.url, sent, False, self._url, asked["method"], body, on_send)

    def _load(self, paused: Message, request: Request, pending: _Pending) -> None:
        is_static = paused["resourceType"] in _STATIC
        response, failure = self.repeats.settled_answer(request), ""
        with self._slots:
            try:
                if not (response or self._ended):
                    is_repeat = self.repeats.was_answered(request)
                    response = self._resources.fetch(request, is_static, is_repeat, self.is_loaded)
            except FetchError as error:
                failure = str(error)
            except Exception as error:  # raised again in the thread that renders
                self.error = error
        with self._changed:
            pending.url, pending.is_queued, pending.expires = "", False, time.monotonic() + _DELIVERY_SECONDS
            if response:
                self._deliver(paused, request, response, is_static)
            else:
                self._fail(paused, failure)

    def _deliver(self, paused: Message, request: Request, response: Response, is_static: bool) -> None:
        self.repeats.note_answer(request, response)
        self._missing.pop(request.url, None)
        if statuses.is_transient(response.status) or response.status in (401, 403):
            self._missing[request.url] = str(statuses.http_error(response.status))
        elif response.status >= 400:
            self._not_found[request.url] = str(statuses.http_error(response.status))
        elif not (is_static or self.description) and openapi.is_description(response.body.read()):
            self.description = response
        headers = {name: value for name, value in response.headers.items() if name not in _CACHE_HEADERS}
        headers |= _CACHED if is_static and response.status == 200 else {}
        self._fulfil(paused, Response(response.status, headers, response.body), with_cookies=not is_static)

    def _fulfil(self, paused: Message, response: Response, with_cookies: bool = False) -> None:
        headers = list(response.headers.items())
        if with_cookies and urls.origin(paused["request"]["url"]) == urls.origin(self._url):
            new = [pair for pair in self._login.cookies(self._url) if pair not in self._given_cookies]
            headers += [("set-cookie", f"{pair}; Path=/{_secure(pair)}") for pair in new]
            self._given_cookies.update(new)
        self._tab.post(
            "Fetch.fulfillRequest",
            requestId=paused["requestId"],
            responseCode=response.status,
            # Without a phrase, Chromium refuses a code that it does not know.
            responsePhrase="OK" if response.status == 200 else "Status",
            responseHeaders=[{"name": name, "value": value} for name, value in headers],
            body=base64.b64encode(response.body.read()).decode(),
        )

    def _fail(self, paused: Message, cause: str = "") -> None:
        if cause:
            self._missing[urls.without_credentials(paused["request"]["url"])] = cause
        self._tab.post("Fetch.failRequest", requestId=paused["requestId"], errorReason="Failed")


def _preflight(headers: Mapping[str, str]) -> Response:
    """It saves a request to consent here: Chromium still checks the headers of the real reply."""
    allowed = {
        "origin": headers.get("origin", "*"),
        "methods": headers["access-control-request-method"],
        "headers": headers.get("access-control-request-headers", "*"),
        "credentials": "true",
    }
    return Response(204, {f"access-control-allow-{name}": value for name, value in allowed.items()})


def _secure(cookie: str) -> str:
    return "; Secure" if cookie.lower().startswith(("__secure-", "__host-")) else ""


def _domain(url: str) -> list[str]:
    """The host's last two labels, so that api.example.com belongs to app.example.com."""
    return urls.without_port(urls.site(url)).split(".")[-2:]
