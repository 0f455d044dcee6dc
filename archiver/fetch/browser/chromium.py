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

from archiver.fetch import Response
from archiver.fetch.browser.rendering import Rendering
from archiver.fetch.browser.resources import Resources
from archiver.model.errors import FetchError, UsageError
from archiver.model.settings import Settings

_LAUNCH_SECONDS = 60
_EXIT_SECONDS = 1.5
_WATCH_SECONDS = 0.1
_DISABLED_FEATURES = [
    # The window's own pages cost twice as much as a site's.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
    # This list replaces Playwright's, of which we need these.
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "MediaRouter",
    "OptimizationHints",
    "PaintHolding",
]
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
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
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
        self._process: _Process | None = None
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    def render(self, url: str, html: str) -> Response:
        """The caller's thread keeps watch, as a call into a hung browser never returns."""
        job = _Job(Rendering(url, html, self._resources, self._settings, self._stopped))
        process = self._running()
        process.jobs.put(job)
        while not wait([job.outcome], _WATCH_SECONDS).done and not self._stopped.is_set():
            if time.monotonic() > job.rendering.hung_at:
                process.stop()
                process.join()
                raise FetchError(f"the page hung the browser for {self._settings.timeout:g} s", "timeout")
        self._check_stopped()
        return job.outcome.result()

    def stop(self) -> None:
        with self._lock:
            self._stopped.set()
        if self._process:
            self._process.stop()

    def join(self) -> None:
        if self._process:
            self._process.join()

    def _running(self) -> "_Process":
        with self._lock:
            self._check_stopped()
            if not self._process or self._process.is_finished:
                self._process = _Process(self._executable)
            return self._process

    def _check_stopped(self) -> None:
        if self._stopped.is_set():
            raise FetchError("the run was stopped")


class _Process:
    """A browser with its driver and thread, until the first failure."""

    def __init__(self, executable: str) -> None:
        self.jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self.is_finished = False
        self._executable = executable
        self._browser: Browser | None = None
        self._id: int | None = None
        self._thread = threading.Thread(target=self._serve, name="chromium", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self.is_finished = True
        self.jobs.put(None)

    def join(self) -> None:
        """Let it close in good order, which removes its temporary files, or else kill it."""
        self._thread.join(_EXIT_SECONDS)
        if self._thread.is_alive() and (process_id := self._id):
            with contextlib.suppress(OSError):
                os.kill(process_id, getattr(signal, "SIGKILL", signal.SIGTERM))

    def _serve(self) -> None:
        # Playwright's driver ends the browser when its pipe to us closes, so none outlives a kill.
        with contextlib.ExitStack() as stack:
            while not self.is_finished and (job := self.jobs.get()):
                try:
                    self._browser = self._browser or self._launch(stack.enter_context(sync_playwright()))
                    job.outcome.set_result(job.rendering.run(self._browser))
                except Exception as error:  # raised again in the caller's thread
                    self.is_finished = True
                    job.outcome.set_exception(_translate(error))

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
        self._id = next(process["id"] for process in processes if process["type"] == "browser")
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
        self._id = None


def _translate(error: Exception) -> Exception:
    # Playwright reports the death of its driver with a bare Exception.
    if isinstance(error, Error) or type(error) is Exception:
        return FetchError("the browser crashed on this page", retryable=True)
    return error
