"""Hundreds of simple CSS selectors for the price of one pass over the page.

The built-in selectors use tags, `.class`, `#id`, `[name]`, `[name=word]`, `[name*=part]`, and the
descendant and child combinators. Each is tried only on the elements that its last step names.
"""

import re
from collections import defaultdict
from collections.abc import KeysView
from functools import cache, cached_property
from typing import NamedTuple

from archiver.converters.document import Element

_CONDITION = re.compile(r"([.#])([\w-]+)|\[([\w:-]+)(?:(\*?=)([^\]]+))?\]")
_TAG = re.compile(r"[\w:-]*")


class _Step(NamedTuple):
    tag: str
    conditions: list[tuple[str, str, str]]  # attribute, operator, value
    is_child: bool  # of the step before it, rather than any descendant

    @property
    def key(self) -> str:
        """The narrowest list of the index that holds all of the step's matches."""
        if not self.conditions:
            return self.tag
        name, operator, value = self.conditions[0]
        if operator == "=" and name in ("class", "id", "role"):
            return f"{name}={value}"
        return self.tag or f"[{name}"

    def matches(self, element: Element) -> bool:
        if self.tag and element.tag != self.tag:
            return False
        for name, operator, value in self.conditions:
            actual = element.get(name)
            if actual is None or value not in actual or (operator == "=" and value not in actual.split()):
                return False
        return True


class Index:
    """A page's elements by tag, class, id and attribute, as they were when it was parsed."""

    def __init__(self, root: Element) -> None:
        self.root = root
        # A list frees its items last to first: the one order in which lxml frees removed trees quickly.
        self._elements = list(root.iter())
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        by_attribute: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        by_tag: defaultdict[object, list[int]] = defaultdict(list)
        for place, element in enumerate(self._elements):
            by_tag[element.tag].append(place)
            for attribute in element.items():
                by_attribute[attribute].append(place)
        self._tags = {str(tag): places for tag, places in by_tag.items()}
        self._places.update(self._tags)
        for (name, value), places in by_attribute.items():
            self._places[f"[{name}"] += places
            if name in ("class", "id", "role"):
                for word in value.split():
                    self._places[f"{name}={word}"] += places

    @property
    def tags(self) -> KeysView[str]:
        return self._tags.keys()

    def select(self, selectors: str) -> list[Element]:
        """The elements, still in the page, that match any of the comma-separated selectors. In order."""
        by_key = _compiled(selectors)
        found = set()
        for key in by_key.keys() & self._places.keys():
            for steps, keys in by_key[key]:
                if keys <= self._places.keys():
                    found.update([at for at in self._places[key] if _matches(self._elements[at], steps)])
        if not found:
            return []
        return [element for at in sorted(found) if self.holds(element := self._elements[at])]

    def by_id(self, name: str) -> Element | None:
        places = self._places.get(f"id={name}")
        return self._elements[places[0]] if places and self.holds(self._elements[places[0]]) else None

    def precedes(self, first: Element, second: Element) -> bool:
        return self._order.get(first, 0) < self._order.get(second, 0)

    @cached_property
    def _order(self) -> dict[Element, int]:
        return {element: place for place, element in enumerate(self._elements)}

    def holds(self, element: Element) -> bool:
        return element is self.root or next(element.iterancestors("html"), None) is self.root


def _matches(element: Element, steps: list[_Step]) -> bool:
    if not steps[-1].matches(element):
        return False
    if len(steps) == 1:
        return True
    if steps[-1].is_child:
        return (parent := element.getparent()) is not None and _matches(parent, steps[:-1])
    return any(_matches(above, steps[:-1]) for above in element.iterancestors(steps[-2].tag or None))


@cache
def _compiled(selectors: str) -> dict[str, list[tuple[list[_Step], set[str]]]]:
    """Each selector's steps and the keys that it needs, under its last step's key."""
    by_key = defaultdict(list)
    for selector in filter(str.strip, selectors.split(",")):
        steps = [_step(word) for word in selector.replace("> ", ">").split()]
        by_key[steps[-1].key].append((steps, {step.key for step in steps}))
    return dict(by_key)


def _step(word: str) -> _Step:
    conditions = [
        ("class" if sign == "." else "id", "=", name) if sign else (attribute, operator, value)
        for sign, name, attribute, operator, value in _CONDITION.findall(word)
    ]
    return _Step(_TAG.findall(word.removeprefix(">"))[0], conditions, word.startswith(">"))
