"""One Chromium process and its tabs, behind blocking calls that any thread may make.

Playwright's blocking API is bound to one thread and has no time-outs, so its event loop runs on a
thread of its own here.
"""

import asyncio
import concurrent.futures
import contextlib
import os
import signal
import threading
from collections.abc import Callable, Coroutine
from typing import Any, TypeAlias, TypeVar

from playwright.async_api import Browser, Error, Playwright, async_playwright

from archiver.model.errors import FetchError, UsageError

T = TypeVar("T")
Message: TypeAlias = dict[str, Any]  # of the Chrome DevTools Protocol

_START_SECONDS = 60
_EXIT_SECONDS = 1.5
_WATCH_SECONDS = 0.2
_DISABLED_FEATURES = [
    # The window's own pages cost twice as much as a site's.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
    # A script that is compiled on another thread would leave the page looking idle.
    "ScriptStreaming",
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


class ProtocolError(Exception):
    """The browser refused a command, as it does while a page is reloading."""


class Chromium:
    """Playwright's driver ends the browser when its pipe to us closes, so none outlives a kill."""

    def __init__(self, executable: str) -> None:
        self.failure: FetchError | None = None  # once set, every call raises it
        self._executable = executable
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._process_id: int | None = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="chromium", daemon=True)
        self._thread.start()

    def start(self) -> None:
        playwright = self._playwright = self.call(async_playwright().start())
        # Chromium has no sandbox for root, nor in most containers.
        for sandbox in (False,) if hasattr(os, "geteuid") and os.geteuid() == 0 else (True, False):
            launch = playwright.chromium.launch(
                executable_path=self._executable, args=_FLAGS, chromium_sandbox=sandbox, handle_sigint=False
            )
            with contextlib.suppress(ProtocolError):
                browser = self._browser = self.call(launch)
                break
        else:
            raise UsageError(f"{self._executable} does not start as a Chromium browser")
        browser.on("disconnected", self._disconnected)
        processes = self.call(self.call(browser.new_browser_cdp_session()).send("SystemInfo.getProcessInfo"))
        self._process_id = next(each["id"] for each in processes["processInfo"] if each["type"] == "browser")

    @property
    def browser(self) -> Browser:
        assert self._browser
        return self._browser

    def call(
        self,
        work: Coroutine[Any, Any, T],
        timeout: float = _START_SECONDS,
        check: Callable[[], None] = lambda: None,
    ) -> T:
        """The result of one of Playwright's calls. `check` may end the wait by raising."""
        future = self.post(work)
        try:
            for _ in range(int(timeout / _WATCH_SECONDS) + 1):
                is_done = concurrent.futures.wait([future], _WATCH_SECONDS).done
                if self.failure:
                    raise self.failure
                check()
                if is_done:
                    return future.result()
        except Error as error:
            raise ProtocolError(error.message) from error
        except Exception as error:
            if type(error) is Exception:  # how Playwright reports the death of its driver
                self.failure = crash()
                raise self.failure from error
            raise
        raise FetchError(f"the page hung the browser for {timeout:g} s", "timeout")

    def post(self, work: Coroutine[Any, Any, T]) -> concurrent.futures.Future[T]:
        """Start one of Playwright's calls, and do not wait for it."""
        if not self._thread.is_alive():
            work.close()
            return concurrent.futures.Future()
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def close(self) -> None:
        """Let it close in good order, which removes its temporary files, or else kill it."""
        self.failure = FetchError("the run was stopped")
        if (
            self._browser
            and not concurrent.futures.wait([self.post(self._browser.close())], _EXIT_SECONDS).done
        ):
            with contextlib.suppress(OSError):
                if self._process_id:
                    os.kill(self._process_id, getattr(signal, "SIGKILL", signal.SIGTERM))
        if self._playwright:
            concurrent.futures.wait([self.post(self._playwright.stop())], _EXIT_SECONDS)
        self._loop.call_soon_threadsafe(self._stop_loop)
        self._thread.join(_EXIT_SECONDS)

    def _stop_loop(self) -> None:
        self._loop.set_exception_handler(lambda loop, context: None)  # calls that will never end are no news
        self._loop.stop()

    def _disconnected(self, browser: Browser) -> None:
        self._process_id = None
        self.failure = self.failure or crash()


def crash() -> FetchError:
    return FetchError("the browser crashed on this page", retryable=True)
