"""A page's JSON-LD: its objects, and their values by path, such as `Product.offers.price`."""

import html
import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from archiver.records import tree
from archiver.records.tree import Element

PATH = re.compile(r"[^.\s]+(?:\.[^.\s]+)+")
ANY_TYPE = "*"

_LONGEST_LISTED_PATH = 6


def objects(scope: Element, number: Callable[[str], object] | None = None) -> list[dict[str, Any]]:
    """Every object, with lists and graphs unpacked. Broken JSON is left out. `number` parses numbers."""
    found = []
    for script in scope.iter("script"):
        if "ld+json" in script.get("type", "").lower():
            try:
                data = json.loads(script.text or "", strict=False, parse_float=number, parse_int=number)
                found += list(_unpacked(data))
            except (ValueError, RecursionError):
                continue
    return found


class JsonLd:
    """A path is an object's @type, or `*`, and then keys. Lists and references by @id are looked through."""

    def __init__(self, scope: Element) -> None:
        self._objects = objects(scope, number=str)  # 24.50 stays as it is spelled
        self._by_id = {each["@id"]: each for each in self._objects if isinstance(each.get("@id"), str)}

    def texts(self, path: str) -> list[str]:
        kind, *keys = path.split(".")
        values: list[Any] = [each for each in self._objects if kind == ANY_TYPE or kind in _types(each)]
        for key in keys:
            values = [
                item for each in values if isinstance(each, dict) for item in self._items(each.get(key))
            ]
        return [text for text in map(_text, values) if text]

    def paths(self) -> Iterator[tuple[str, str]]:
        """Each value's path and text."""
        for each in self._objects:
            for kind in (*_types(each), ANY_TYPE):
                yield from self._paths(each, (kind,), set())

    def _paths(self, value: Any, path: tuple[str, ...], seen: set[int]) -> Iterator[tuple[str, str]]:
        if not isinstance(value, dict):
            if text := _text(value):
                yield ".".join(path), text
        elif id(value) not in seen and len(path) < _LONGEST_LISTED_PATH:
            seen.add(id(value))
            for key, member in value.items():
                for item in self._items(member):
                    yield from self._paths(item, (*path, key), seen)

    def _items(self, value: Any) -> Iterator[Any]:
        for item in value if isinstance(value, list) else [value]:
            is_reference = isinstance(item, dict) and isinstance(item.get("@id"), str)
            yield self._by_id.get(item["@id"], {}) | item if is_reference else item


def _unpacked(data: object) -> Iterator[dict[str, Any]]:
    if isinstance(data, list):
        for item in data:
            yield from _unpacked(item)
    elif isinstance(data, dict):
        yield from _unpacked(data["@graph"]) if "@graph" in data else [data]


def _types(item: Mapping[str, Any]) -> list[str]:
    """The last part of each, as `Product` of `https://schema.org/Product`."""
    given = item.get("@type")
    names = given if isinstance(given, list) else [given]
    return [re.split("[/:#]", name)[-1] for name in names if isinstance(name, str)]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return json.dumps(value)
    # Generators often escape the text as for HTML. A bare `&copy` is rather part of a URL.
    text = (
        re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), value) if isinstance(value, str) else ""
    )
    return tree.folded(text)
