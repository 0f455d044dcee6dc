"""Long lists, a screenful at a time."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from flask import abort, request

_MOST_DIGITS = 9


class Slice(NamedTuple):
    items: Sequence[Any]
    number: int  # from 1
    has_more: bool


def number_argument(name: str, default: int) -> int:
    """A whole number from the query string. Anything else is answered with 404."""
    text = request.args.get(name, str(default))
    if not (text.isascii() and text.isdecimal() and len(text) <= _MOST_DIGITS):
        abort(404)
    return int(text)


def requested_slice(items: Iterable[Any], size: int) -> Slice:
    """The items that `?page=N` asks for."""
    number = number_argument("page", 1) or abort(404)
    taken = list(islice(items, (number - 1) * size, number * size + 1))
    if number > 1 and not taken:
        abort(404)
    return Slice(taken[:size], number, len(taken) > size)
