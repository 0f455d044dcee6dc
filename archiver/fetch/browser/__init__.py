"""The fetcher that renders pages in Chromium, which makes all its requests through another Fetcher."""

import importlib.util
import queue
import re
import shutil
from pathlib import Path

from w3lib.encoding import html_to_unicode

from archiver.fetch import Fetcher, Request, Response
from archiver.fetch.browser.resources import Resources
from archiver.model.errors import UsageError
from archiver.model.settings import Settings

_MOST_PAGES_AT_ONCE = 3
_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge")
_USUAL_PLACES = (
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_HTML_START = re.compile(r"\s*<(!doctype html|html)", re.IGNORECASE)
_SIGNATURES = ("%PDF-", "{\\rtf")


class BrowserFetcher:
    """Pages come through `documents`, and all that they load through `resources`. It closes neither."""

    def __init__(self, documents: Fetcher, resources: Fetcher, settings: Settings) -> None:
        if not importlib.util.find_spec("playwright"):
            raise UsageError("--render needs Playwright: pip install 'archiver[browser]'")
        from archiver.fetch.browser.chromium import Chromium

        self._documents = documents
        executable, shared = find_chromium(settings.browser), Resources(resources)
        count = min(_MOST_PAGES_AT_ONCE, settings.concurrency)
        self._browsers = [Chromium(executable, shared, settings) for _ in range(count)]
        # Last in, first out: a second browser starts only when the first is busy.
        self._idle: queue.LifoQueue[Chromium] = queue.LifoQueue()
        for browser in self._browsers:
            self._idle.put(browser)

    def fetch(self, request: Request) -> Response:
        response = self._documents.fetch(request)
        if not (request.render and response.status == 200 and _is_html(response)):
            return response
        html = _text(response, response.body.read())
        response.body.discard()
        browser = self._idle.get()
        try:
            return browser.render(request.url, html)
        finally:
            self._idle.put(browser)

    def close(self) -> None:
        """End the browsers. Pages being rendered end at once, with a FetchError."""
        for browser in self._browsers:
            browser.stop()
        for browser in self._browsers:
            browser.join()


def find_chromium(setting: str) -> str:
    candidates = [str(Path(setting).expanduser())] if setting else [*_COMMANDS, *_USUAL_PLACES]
    if found := next(filter(None, map(shutil.which, candidates)), None):
        return found
    if setting:
        raise UsageError(f"there is no browser to run at {setting}")
    raise UsageError(
        "--render needs Chromium or Chrome: install one (on Debian, apt install chromium), "
        "or give its path with --browser"
    )


def _is_html(response: Response) -> bool:
    """Whether the body is HTML, judged by its bytes, as servers label any download text/html.

    XHTML stays as it came: read as HTML, a `<title/>` would swallow it.
    """
    start = _text(response, response.body.read(1024))
    label = response.headers.get("content-type", "").lower()
    if "xhtml" in label or "\0" in start or start.lstrip().startswith(_SIGNATURES):
        return False
    return bool(_HTML_START.match(start)) or ("html" in label and "<" in start)


def _text(response: Response, content: bytes) -> str:
    return html_to_unicode(response.headers.get("content-type"), content)[1]
