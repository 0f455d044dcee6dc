"""What all the pages of a run share: their scripts and data."""

import re

from archiver.fetch import Fetcher, Refusal, Request, Response, statuses
from archiver.fetch.browser.cache import ResponseCache, in_memory
from archiver.model import limits, urls
from archiver.model.errors import FetchError

_CACHE_BYTES = 64 * limits.MEGABYTE
_VARIES_BY_PAGE = re.compile(r"\*|referer", re.IGNORECASE)


class Resources:
    def __init__(self, fetcher: Fetcher, refusal: Refusal) -> None:
        self._fetcher = fetcher
        self._refusal = refusal
        self._cache = ResponseCache(_CACHE_BYTES)

    def fetch(self, request: Request, is_static: bool, is_repeat: bool, is_prompted: bool) -> Response:
        """A GET is made once in a run, unless the server forbids that or one page asks twice.

        `is_prompted` says that our click or scroll has caused it.
        """
        if cause := self._refusal(
            request.url, "interaction" if is_prompted and not is_static else "resource"
        ):
            raise FetchError(f"not requested, as it is {cause}", "blocked")

        def load() -> Response:
            return in_memory(self._fetcher.fetch(request))

        def may_store(response: Response) -> bool:
            if statuses.is_transient(response.status) or response.status in (401, 403):
                return False
            is_private = "no-store" in response.headers.get("cache-control", "")
            is_redirect = (
                "location" in response.headers and response.status not in statuses.PERMANENT_REDIRECTS
            )
            varies = _VARIES_BY_PAGE.search(response.headers.get("vary", ""))
            return not is_redirect and (is_static or not (is_private or varies))

        if request.method != "GET" or (is_repeat and not is_static):
            return load()
        relevant = (
            name for name in request.headers if name == "origin" or not (is_static or name == "referer")
        )
        key = (
            urls.origin(request.initiator),
            request.url,
            *((name, request.headers[name]) for name in sorted(relevant)),
        )
        return self._cache.get(key, load, may_store)
