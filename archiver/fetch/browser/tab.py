"""A tab that renders one page after another, and so keeps their scripts compiled in its cache."""

import json
from collections.abc import Callable
from importlib.resources import files
from typing import Any, cast

from archiver.fetch.browser.chromium import Chromium, Message, ProtocolError, crash

_SCRIPTS = "network activity snapshot causes controls exploring tabs scrolling result main".split()
_SOURCE = "\n".join(files(__package__).joinpath(f"page/{name}.js").read_text("utf-8") for name in _SCRIPTS)
_EVENTS = (
    "Fetch.requestPaused",
    "Network.requestWillBeSent",
    "Network.loadingFinished",
    "Network.loadingFailed",
)


class Tab:
    """It has a browser context of its own, so that pages which are open together share no storage.

    Requests are intercepted through the DevTools protocol, as Playwright's routes turn the cache off.
    """

    def __init__(self, chromium: Chromium, timeout: float, databases: list[Message]) -> None:
        self.databases = databases  # the IndexedDB data that it starts with
        self.chromium = chromium
        self.pages = 0  # rendered so far
        self.listener: Callable[[str, Message], None] = self.ignore  # called on the browser's thread
        self.timeout = timeout
        self._has_crashed = False
        self._context = chromium.call(
            chromium.browser.new_context(
                viewport={"width": 1280, "height": 900},
                locale="en-US",
                timezone_id="UTC",
                reduced_motion="reduce",
                service_workers="block",
                accept_downloads=False,
                storage_state=cast(Any, {"origins": databases}) if databases else None,
            )
        )
        page = chromium.call(self._context.new_page())
        page.on("crash", self._crashed)
        self._session = chromium.call(self._context.new_cdp_session(page))
        for event in _EVENTS:
            self._session.on(event, self._forwarder(event))
        self.post("Page.enable")
        self.post("Network.enable", maxTotalBufferSize=0, maxResourceBufferSize=0, maxPostDataSize=0)
        self.post("Fetch.enable")
        self.post("Page.addScriptToEvaluateOnNewDocument", source=f"(() => {{\n{_SOURCE}\n}})()")
        self.frame = chromium.call(self._session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]

    def send(self, method: str, **parameters: Any) -> Message:
        return self.chromium.call(self._session.send(method, parameters), self.timeout, self.check)

    def post(self, method: str, **parameters: Any) -> None:
        """Send a command whose result, or failure, is of no interest."""
        self.chromium.post(self._session.send(method, parameters))

    def evaluate(self, function: str, *arguments: object) -> Any:
        """The result of a function of page/main.js."""
        expression = f"__archiver.{function}(...{json.dumps(arguments)})"
        reply = self.send("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in reply:
            raise ScriptError(reply["result"].get("description", "").partition("\n")[0])
        return reply["result"].get("value")

    def check(self) -> None:
        """Raise if the tab can no longer answer."""
        if self.chromium.failure:
            raise self.chromium.failure
        if self._has_crashed:
            raise crash()

    def ignore(self, event: str, message: Message) -> None:
        """The listener between pages."""
        if event == "Fetch.requestPaused":
            self.post("Fetch.failRequest", requestId=message["requestId"], errorReason="Aborted")

    def close(self) -> None:
        self.chromium.post(self._context.close())

    def _forwarder(self, event: str) -> Callable[[Message], None]:
        return lambda message: self.listener(event, message)

    def _crashed(self, page: object) -> None:
        self._has_crashed = True


class ScriptError(ProtocolError):
    """Our script threw, which a page can cause by redefining what it uses."""
