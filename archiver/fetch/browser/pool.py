"""The browser and its tabs, which start on first need and again after a crash."""

import contextlib
import threading
from collections.abc import Iterator

from archiver.fetch.browser.chromium import Chromium, Message, ProtocolError, crash
from archiver.fetch.browser.login import Login
from archiver.fetch.browser.tab import Tab
from archiver.model import urls
from archiver.model.errors import FetchError

_PAGES_FOR_A_TAB = 200  # its process keeps growing


class TabPool:
    def __init__(self, executable: str, size: int, login: Login, timeout: float) -> None:
        self._executable = executable
        self._login = login
        self._timeout = timeout
        self._room = threading.Semaphore(size)
        self._idle: list[Tab] = []
        self._chromium: Chromium | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    @contextlib.contextmanager
    def tab(self, url: str) -> Iterator[Tab]:
        """A tab for one page. After any failure it is not used again."""
        with self._room:
            try:
                tab = self._take(self._login.databases(url))
                try:
                    yield tab
                except BaseException:
                    tab.close()
                    raise
            except ProtocolError as error:
                raise crash() from error
            self._put_back(tab, urls.origin(url))

    def close(self) -> None:
        self._is_closed = True
        if self._chromium:
            self._chromium.close()

    def _take(self, databases: list[Message]) -> Tab:
        with self._lock:
            if self._is_closed:
                raise FetchError("the run was stopped")
            if not self._chromium or self._chromium.failure:
                self._restart()
            chromium = self._chromium
            assert chromium
            while self._idle:
                if (tab := self._idle.pop()).chromium is chromium and tab.databases == databases:
                    return tab
                tab.close()
        return Tab(chromium, self._timeout, databases)

    def _restart(self) -> None:
        if self._chromium:
            self._chromium.close()
        self._chromium = Chromium(self._executable)
        try:
            self._chromium.start()
        except BaseException:
            self._chromium.close()
            raise

    def _put_back(self, tab: Tab, origin: str) -> None:
        """What one page stored must not reach the next, or the result would depend on their order."""
        tab.pages += 1
        stores = "cookies" if tab.databases else "cookies,indexeddb"
        with contextlib.suppress(ProtocolError, FetchError):
            if tab.pages < _PAGES_FOR_A_TAB:
                tab.evaluate("end")
                tab.send("Storage.clearDataForOrigin", origin=origin, storageTypes=stores)
                self._idle.append(tab)
                return
        tab.close()
