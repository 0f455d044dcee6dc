"""Responses that several pages need, in memory."""

import dataclasses
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future

from archiver.fetch import Response
from archiver.model import limits
from archiver.model.blob import Blob
from archiver.model.errors import FetchError

_LARGEST_BYTES = 50 * limits.MEGABYTE
_ENTRY_BYTES = 1_000  # so that empty replies fill the cache too


class ResponseCache:
    """When it is full, the response that was used least lately goes."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._responses: OrderedDict[Hashable, Response] = OrderedDict()
        self._lock = threading.Lock()
        self._loading: dict[Hashable, Future[None]] = {}

    def get(
        self, key: Hashable, load: Callable[[], Response], may_store: Callable[[Response], bool]
    ) -> Response:
        """The stored response, or else that of `load`. Other threads wait for that, and share a failure."""
        own: Future[None] = Future()
        with self._lock:
            if key in self._responses:
                self._responses.move_to_end(key)
                return self._responses[key]
            loading = self._loading.setdefault(key, own)
        if loading is not own:
            loading.result()
            return self._responses.get(key) or load()
        try:
            if may_store(response := load()):
                self.put(key, response)
            own.set_result(None)
        except BaseException as error:
            own.set_exception(error)
            raise
        finally:
            del self._loading[key]
        return response

    def put(self, key: Hashable, response: Response) -> None:
        with self._lock:
            if replaced := self._responses.pop(key, None):
                self._room += _size(replaced)
            self._responses[key] = response
            self._room -= _size(response)
            while self._room < 0:
                self._room += _size(self._responses.popitem(last=False)[1])


def in_memory(response: Response) -> Response:
    """The response with a body that needs no file."""
    try:
        if response.body.size > _LARGEST_BYTES:
            raise FetchError(f"larger than {_LARGEST_BYTES:,} bytes", "too_large")
        return dataclasses.replace(response, body=Blob(response.body.read()))
    finally:
        response.body.discard()


def _size(response: Response) -> int:
    return response.body.size + _ENTRY_BYTES
