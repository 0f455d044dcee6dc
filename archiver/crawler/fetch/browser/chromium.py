"""One Chromium process, and the thread that drives it: Playwright's objects cannot change threads."""

import contextlib
import os
import queue
import signal
import threading
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass, field

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

from archiver.crawler.fetch import Response
from archiver.crawler.fetch.browser.rendering import Rendering
from archiver.crawler.fetch.browser.resources import Resources
from archiver.errors import FetchError, UsageError
from archiver.settings import Settings

_LAUNCH_SECONDS = 60
_EXIT_SECONDS = 3
_WATCH_SECONDS = 0.1
_FLAGS = [
    # Whatever escapes interception (WebSockets, prefetch, updates) finds no address, not even a literal one.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--disable-gpu",
]


@dataclass
class _Job:
    rendering: Rendering
    outcome: Future[Response] = field(default_factory=Future)


class Chromium:
    """Renders one page at a time. It starts on first need, and again after a crash."""

    def __init__(self, executable: str, resources: Resources, settings: Settings) -> None:
        self._executable = executable
        self._resources = resources
        self._settings = settings
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None
        self._browser: Browser | None = None
        self._process_id: int | None = None
        self._stopped = False

    def render(self, url: str, html: str) -> Response:
        """The caller's thread keeps watch, as a call into a hung browser never returns."""
        job = _Job(Rendering(url, html, self._resources, self._settings))
        if not self._stopped:
            self._submit(job)
        while not self._stopped:
            if wait([job.outcome], _WATCH_SECONDS).done and not self._stopped:
                return job.outcome.result()
            if time.monotonic() > job.rendering.hung_at:
                self._kill()
                raise FetchError(f"the page hung the browser for {self._settings.timeout:g} s", "timeout")
        raise FetchError("the run was stopped")

    def stop(self) -> None:
        self._stopped = True
        self._jobs.put(None)
        self._kill()

    def join(self) -> None:
        if self._thread:
            self._thread.join(_EXIT_SECONDS)

    def _submit(self, job: _Job) -> None:
        self._jobs.put(job)
        if not self._thread:
            self._thread = threading.Thread(target=self._serve, name="chromium", daemon=True)
            self._thread.start()

    def _kill(self) -> None:
        process_id, self._process_id = self._process_id, None
        if process_id:
            with contextlib.suppress(OSError):
                os.kill(process_id, getattr(signal, "SIGKILL", signal.SIGTERM))

    def _serve(self) -> None:
        # Playwright's driver ends the browser when its pipe to us closes, so none outlives a kill.
        with contextlib.ExitStack() as stack:
            playwright = None
            while job := self._jobs.get():
                try:
                    playwright = playwright or stack.enter_context(sync_playwright())
                    job.outcome.set_result(self._render(playwright, job.rendering))
                except Exception as error:  # raised again in the caller's thread
                    job.outcome.set_exception(error)

    def _render(self, playwright: Playwright, rendering: Rendering) -> Response:
        try:
            if not self._browser or not self._process_id:
                self._browser = self._launch(playwright)
            return rendering.run(self._browser)
        except Error as error:
            self._kill()
            raise FetchError("the browser crashed on this page", retryable=True) from error

    def _launch(self, playwright: Playwright) -> Browser:
        try:
            browser = self._start(playwright, sandbox=True)
        except Error:
            # Chromium has no sandbox for root, nor in most containers.
            try:
                browser = self._start(playwright, sandbox=False)
            except Error as error:
                raise UsageError(f"{self._executable} does not start as a Chromium browser") from error
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        self._process_id = next(process["id"] for process in processes if process["type"] == "browser")
        browser.on("disconnected", self._forget)
        return browser

    def _start(self, playwright: Playwright, *, sandbox: bool) -> Browser:
        return playwright.chromium.launch(
            executable_path=self._executable,
            args=_FLAGS,
            chromium_sandbox=sandbox,
            handle_sigint=False,
            timeout=_LAUNCH_SECONDS * 1000,
        )

    def _forget(self, browser: Browser) -> None:
        if browser is self._browser:
            self._process_id = None
