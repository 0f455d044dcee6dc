"""What a page loads, fetched on its behalf."""

import dataclasses
import threading
import weakref
from collections import OrderedDict

from archiver.fetch import Fetcher, Request, Response, statuses
from archiver.model import limits, urls
from archiver.model.blob import Blob
from archiver.model.errors import FetchError

_CACHE_BYTES = 64 * limits.MEGABYTE
_LARGEST_BYTES = 50 * limits.MEGABYTE
_ENTRY_BYTES = 1_000  # so that empty replies fill the cache too
_ALLOW_ORIGIN = "access-control-allow-origin"


class Resources:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._cache: OrderedDict[str, Response] = OrderedDict()
        self._cached_bytes = 0
        self._lock = threading.Lock()
        self._loading: weakref.WeakValueDictionary[str, threading.Lock] = weakref.WeakValueDictionary()

    def static(self, request: Request) -> Response:
        """A script or style sheet: fetched once for all the pages of a site."""
        key = f"{urls.origin(request.initiator)} {request.headers.get('origin')} {request.url}"
        with self._lock:
            loading = self._loading.setdefault(key, threading.Lock())
        with loading:
            response = self._recall(key) or self._follow(request)[1]
            if not statuses.is_transient(response.status):
                self._remember(key, response)
            return response

    def data(self, request: Request) -> Response:
        """What a script asks for and can read."""
        url, response = self._follow(request)
        # Chromium never sees the redirects, so it cannot keep another origin's reply from the script.
        reader = urls.origin(request.initiator)
        if urls.origin(url) != reader and response.headers.get(_ALLOW_ORIGIN) not in ("*", reader):
            raise FetchError(f"{urls.origin(url)} does not let other sites read it", "blocked")
        return response

    def _follow(self, request: Request) -> tuple[str, Response]:
        for _ in range(limits.REDIRECTS + 1):
            response = _in_memory(self._fetcher.fetch(request))
            if not (target := statuses.redirect_target(response, request.url)):
                return request.url, response
            request = _next_hop(request, response.status, target)
        raise statuses.redirect_loop()

    def _recall(self, key: str) -> Response | None:
        with self._lock:
            if response := self._cache.pop(key, None):
                self._cached_bytes -= response.body.size + _ENTRY_BYTES
            return response

    def _remember(self, key: str, response: Response) -> None:
        with self._lock:
            self._cache[key] = response
            self._cached_bytes += response.body.size + _ENTRY_BYTES
            while self._cached_bytes > _CACHE_BYTES:
                self._cached_bytes -= self._cache.popitem(last=False)[1].body.size + _ENTRY_BYTES


def _next_hop(request: Request, status: int, url: str) -> Request:
    headers = dict(request.headers)
    if urls.origin(url) != urls.origin(request.url):
        headers.pop("authorization", None)
    if request.method == "POST" and status not in (307, 308):
        headers.pop("content-type", None)
        request = dataclasses.replace(request, method="GET", body=None)
    return dataclasses.replace(request, url=url, headers=headers)


def _in_memory(response: Response) -> Response:
    try:
        if response.body.size > _LARGEST_BYTES:
            raise FetchError(f"larger than {_LARGEST_BYTES:,} bytes", "too_large")
        return dataclasses.replace(response, body=Blob(response.body.read()))
    finally:
        response.body.discard()
