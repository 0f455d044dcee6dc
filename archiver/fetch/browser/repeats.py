"""Tells a page that polls from one that asks the same again for good reason."""

import re
from collections import Counter
from typing import TypeAlias

from archiver.fetch import Request, Response

_Key: TypeAlias = tuple[str, str, bytes | None]

_MOST_IN_VAIN = 10
_CACHE_BUSTER = re.compile(
    r"(?<=[?&])(?:_|_?t|ts|time(?:stamp)?|r|rand(?:om)?|nocache|cb)=(?:\d{10,}|0\.\d{6,})"
)


class Repeats:
    """The requests of one page."""

    def __init__(self) -> None:
        self.total = 0
        self._asked: Counter[_Key] = Counter()  # since the page last grew
        self._answers: dict[
            _Key, tuple[Response, bool]
        ] = {}  # the last, and whether the one before was the same

    def is_polling(self, request: Request) -> bool:
        """Counts the request, and says whether it has been made too often without the page growing."""
        self._asked[_key(request)] += 1
        is_polling = self._asked[_key(request)] > _MOST_IN_VAIN
        self.total += not is_polling
        return is_polling

    def note_growth(self) -> None:
        self._asked.clear()

    def was_answered(self, request: Request) -> bool:
        return _key(request) in self._answers

    def settled_answer(self, request: Request) -> Response | None:
        """The answer that came twice in a row, and so is not worth another request."""
        response, is_settled = self._answers.get(_key(request), (None, False))
        return response if is_settled else None

    def note_answer(self, request: Request, response: Response) -> None:
        last, _ = self._answers.get(_key(request), (None, False))
        is_same = last is not None and (last.status, last.body) == (response.status, response.body)
        self._answers[_key(request)] = response, is_same


def _key(request: Request) -> _Key:
    """Headers count, as an app may ask again with a renewed token."""
    return (
        request.method,
        f"{_CACHE_BUSTER.sub('', request.url)} {sorted(request.headers.items())}",
        request.body,
    )
