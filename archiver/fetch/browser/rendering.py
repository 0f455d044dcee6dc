"""One page in a tab: from its HTML, through loading, clicking and scrolling, to the HTML that it then has."""

import contextlib
import html
import json
import re
import time
from collections.abc import Iterator

from archiver.fetch import Response
from archiver.fetch.api_references import viewer_of
from archiver.fetch.browser.chromium import ProtocolError
from archiver.fetch.browser.interception import HTML, Interceptor
from archiver.fetch.browser.login import Login
from archiver.fetch.browser.resources import Resources
from archiver.fetch.browser.tab import ScriptError, Tab
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.errors import FetchError
from archiver.model.settings import Settings

BOUNDS = {"clicks": 1000, "scroll steps": 3000, "loads of more content": 200}

_TIMEOUTS_FOR_A_PAGE = 4
_WAIT_SECONDS = 0.2
_RELOAD_SECONDS = 0.05
_TITLE = re.compile(r"<title[^>]*>([^<]*)", re.IGNORECASE)
_SEED = """if (window === top && !sessionStorage.archiverSeeded) {
    for (const [key, value] of %s) localStorage.setItem(key, value);
    sessionStorage.archiverSeeded = 1;
}"""


class Rendering:
    """`timeout` is how long the browser may take to answer. Time spent on our own pacing does not count."""

    def __init__(
        self,
        tab: Tab,
        url: str,
        shell: str,
        resources: Resources,
        login: Login,
        settings: Settings,
        timeout: float,
    ) -> None:
        self._tab = tab
        self._url = url
        self._is_viewer = viewer_of(shell) is not None
        self._max_size = settings.max_size
        self._seconds = _TIMEOUTS_FOR_A_PAGE * timeout
        self._deadline = time.monotonic() + self._seconds
        self._requests = Interceptor(tab, url, shell, resources, login, timeout)
        self._storage = login.local_storage(url)
        title = " ".join(html.unescape(found[1]).split()) if (found := _TITLE.search(shell)) else ""
        self._about = {"url": url, "shellTitle": title, "storageKeys": list(self._storage), "bounds": BOUNDS}

    def run(self) -> Response:
        self._tab.listener = self._requests.handle
        try:
            with self._stored_login():
                self._tab.send("Page.navigate", url=self._url)
                interruption = self._explore()
            return self._response(interruption)
        finally:
            self._requests.end()
            self._tab.listener = self._tab.ignore

    @contextlib.contextmanager
    def _stored_login(self) -> Iterator[None]:
        if not self._storage:
            yield
            return
        source = _SEED % json.dumps(list(self._storage.items()))
        script = self._tab.send("Page.addScriptToEvaluateOnNewDocument", source=source)
        yield
        self._tab.post("Page.removeScriptToEvaluateOnNewDocument", identifier=script["identifier"])

    def _explore(self) -> str:
        """Have the page's script take one step after another. Returns what stopped it early, or ""."""
        was_idle, added_text = False, 0
        while not (self._requests.destination or self._description()):
            if time.monotonic() > self._deadline:
                return f"{self._seconds:g} s"
            started = self._requests.started
            try:
                step = self._tab.evaluate("advance", self._about, was_idle)
            except ScriptError as error:
                return f"an error, {error}"
            except ProtocolError:  # the page is reloading
                time.sleep(_RELOAD_SECONDS)
                was_idle = False
                continue
            if step["state"] == "done":
                break
            if step["state"] == "loaded":
                self._loaded(step["location"], step["storage"])
                continue
            if step["addedText"] > added_text:
                added_text = step["addedText"]
                self._requests.repeats.note_growth()
            was_idle = not self._await_requests() and self._requests.started == started
        return ""

    def _description(self) -> Response | None:
        """A viewer's OpenAPI file makes a better page than what the viewer shows of it."""
        return self._requests.description if self._is_viewer else None

    def _loaded(self, location: str, storage: dict[str, str]) -> None:
        if not urls.is_web(location):
            raise FetchError("a script replaced the page with an empty one", "needs_render")
        self._requests.is_loaded = True
        self._storage.update(storage)
        if urls.route(location).partition("?")[0] != urls.route(self._url).partition("?")[0]:
            self._requests.destination = location

    def _await_requests(self) -> bool:
        """Says whether there was any to wait for."""
        is_busy, is_paced = self._requests.wait(0)
        was_busy = is_busy
        while is_busy and time.monotonic() < self._deadline and not self._requests.destination:
            self._tab.check()
            start, was_paced = time.monotonic(), is_paced
            is_busy, is_paced = self._requests.wait(_WAIT_SECONDS)
            self._deadline += (time.monotonic() - start) * was_paced
        if self._requests.error:
            raise self._requests.error
        return was_busy

    def _response(self, interruption: str) -> Response:
        if destination := self._requests.destination:
            return Response(302, {"location": destination}, route=urls.route(destination))
        if description := self._description():
            return Response(200, {"content-type": "text/plain; charset=utf-8"}, description.body)
        try:
            result = self._tab.evaluate("result", self._about)
        except ProtocolError as error:
            raise FetchError(f"the rendered page cannot be read: {error}", "needs_render") from error
        content = result["html"].encode(errors="replace")
        if len(content) > self._max_size:
            raise FetchError(
                f"the rendered page is larger than --max-size ({self._max_size:,} bytes)", "too_large"
            )
        warnings = []
        if missing := self._requests.problems(result["isBlank"], result["isSparse"]):
            more = f", and {len(missing) - 1} more" if len(missing) > 1 else ""
            warnings.append(f"rendered without {missing[0]}{more}")
        if bound := interruption or result["bound"]:
            warnings.append(f"the page may have more: reading it stopped after {bound}")
        return Response(200, {"content-type": HTML}, Blob(content), "; ".join(warnings))
