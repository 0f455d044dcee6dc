"""The stack of fetchers that a run uses: BrowserFetcher, ApiReferenceFetcher, PoliteFetcher, HttpFetcher."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TypeAlias

from archiver.fetch import Fetcher, Purpose, Refusal, Request, Response, statuses
from archiver.fetch.api_references import ApiReferenceFetcher
from archiver.fetch.polite import PoliteFetcher
from archiver.fetch.redirects import follow_redirects
from archiver.model import urls
from archiver.model.settings import Settings
from archiver.platforms.actions import acts

# A fetcher to use in place of HTTP, or a function that wraps the usual one.
CustomFetcher: TypeAlias = Fetcher | Callable[[Fetcher], Fetcher]


def refuse_actions(url: str, purpose: Purpose) -> str:
    """The refusal outside a crawl, which has no scope to ask."""
    return "an action, which could change the site" if acts(url, is_download=purpose != "interaction") else ""


class Network:
    """`refusal` judges the requests that a page leads to by itself, which no link filter has seen."""

    def __init__(
        self,
        settings: Settings,
        scratch: Path | None,
        custom: CustomFetcher | None = None,
        note: Callable[[str], object] = str,
        refusal: Refusal = refuse_actions,
    ) -> None:
        self._stopping = threading.Event()
        self._closers = ExitStack()
        identities = None
        if custom is None or callable(custom):
            from archiver.fetch.http import HttpFetcher

            http = HttpFetcher(settings, scratch)
            self._closers.callback(http.close)
            identities = http.identities
            for warning in http.warnings():
                note(warning)
            lowest: Fetcher = custom(http) if custom else http
        else:
            lowest = custom
        self.polite = PoliteFetcher(lowest, settings, self._stopping, note)
        self.fetcher: Fetcher = ApiReferenceFetcher(self.polite, settings, refusal)
        if settings.render != "never":
            from archiver.fetch.browser import BrowserFetcher

            self.fetcher = browser = BrowserFetcher(self.fetcher, self.polite, settings, identities, refusal)
            self._closers.callback(browser.close)

    def get(self, url: str, render: bool = False) -> tuple[str, Response]:
        """One page outside any crawl: its URL after redirects, and its content."""
        url, response = follow_redirects(self.fetcher.fetch, Request(urls.requestable(url), render=render))
        if not statuses.is_content(response.status):
            raise statuses.http_error(response.status)
        return url, response

    def close(self) -> None:
        """End every wait and request at once."""
        self._stopping.set()
        self._closers.close()
