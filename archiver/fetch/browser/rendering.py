"""One page in the browser, from its HTML until it has settled."""

import contextlib
import math
import threading
import time
from importlib.resources import files

from playwright.sync_api import Browser, BrowserContext, Error, Page

from archiver.fetch import Response
from archiver.fetch.browser.resources import Resources
from archiver.fetch.browser.traffic import HTML, Traffic
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.errors import FetchError
from archiver.model.settings import Settings

_SCRIPT = files(__package__).joinpath("page.js").read_text(encoding="utf-8")
_STEP_SECONDS = 0.02
_POLL_SECONDS = 0.1
_QUIET_SECONDS = 0.4
_TIMER_SECONDS = 3  # how long timers are waited for
_CHANGING_SECONDS = 5  # how long a page may go on changing, not counting its waits for the network
_TIMEOUTS_IN_ALL = 4  # each request waits its turn with the host, so a page may need several times --timeout


class Rendering:
    def __init__(
        self, url: str, html: str, resources: Resources, settings: Settings, stopped: threading.Event
    ) -> None:
        self.hung_at = math.inf  # moves on for as long as the browser answers
        self._url = url
        self._stopped = stopped
        self._settings = settings
        self._traffic = Traffic(url, html, resources)

    def run(self, browser: Browser) -> Response:
        context = self._open(browser)
        try:
            page = context.new_page()
            self._traffic.intercept(page)
            self._reset_hang_timer()
            page.goto(self._url, wait_until="commit", timeout=0)
            self._settle(page)
            response = self._response(page)
            self._reset_hang_timer()
            return response
        finally:
            self._traffic.end()
            context.close()

    def _open(self, browser: Browser) -> BrowserContext:
        self.hung_at = time.monotonic() + max(self._settings.timeout, 30)
        context = browser.new_context(
            # Tall, so that what loads on scrolling into view is in view.
            viewport={"width": 1280, "height": 8000},
            locale="en-US",
            timezone_id="UTC",
            reduced_motion="reduce",
            service_workers="block",
            accept_downloads=False,
        )
        context.add_init_script(_SCRIPT)
        return context

    def _reset_hang_timer(self) -> None:
        self.hung_at = time.monotonic() + self._settings.timeout

    def _settle(self, page: Page) -> None:
        deadline = time.monotonic() + _TIMEOUTS_IN_ALL * self._settings.timeout
        last_state, quiet, changing = None, 0.0, 0.0
        while quiet < _QUIET_SECONDS and changing < _CHANGING_SECONDS:
            self._reset_hang_timer()
            if self._traffic.destination or self._stopped.is_set() or time.monotonic() > deadline:
                return
            if self._traffic.deliver():
                quiet = 0
                page.wait_for_timeout(_STEP_SECONDS * 1000)
                continue
            state, has_timers = self._poll(page)
            is_busy = not state or state != last_state or (has_timers and changing < _TIMER_SECONDS)
            last_state, quiet = state, 0 if is_busy else quiet + _POLL_SECONDS
            changing += _POLL_SECONDS
            page.wait_for_timeout(_POLL_SECONDS * 1000)

    def _poll(self, page: Page) -> tuple[str, bool]:
        with contextlib.suppress(Error):  # the page is reloading; a crash shows at the next step
            state, has_timers = page.evaluate("__archiver.look()")
            return state, has_timers
        return "", False

    def _response(self, page: Page) -> Response:
        if self._traffic.destination:
            return Response(302, {"location": self._traffic.destination})
        if not urls.is_web(page.url):
            raise FetchError("a script replaced the page with an empty one", "needs_render")
        html = page.evaluate("url => __archiver.serialize(url)", self._url)
        content = str(html).encode(errors="replace")
        if len(content) > self._settings.max_size:
            size = self._settings.max_size
            raise FetchError(f"the rendered page is larger than --max-size ({size:,} bytes)", "too_large")
        return Response(200, {"content-type": HTML}, Blob(content), self._traffic.warning())
