"""An index of a page, built in one pass, that answers simple CSS selectors quickly.

The built-in selectors use tags, `.class`, `#id`, `[name]`, `[name=word]`, `[name*=part]`, and the
descendant and child combinators. Any other CSS raises ValueError.
"""

import re
from collections import defaultdict
from functools import cache, cached_property
from typing import Any, NamedTuple

from archiver.converters.document import Element

_CONDITION = re.compile(r"([.#])([\w-]+)|\[([\w:-]+)(?:(\*?=)([^\]\"']+))?\]")
_NAMING = ("class", "id", "role")
_STEP = re.compile(rf">?((?:epub:|m:|mml:)?[\w-]*)(?:{_CONDITION.pattern})*")


class _Step(NamedTuple):
    tag: str
    conditions: list[tuple[str, str, str]]  # attribute, operator, value
    is_child: bool  # of the step before it, rather than any descendant

    @property
    def keys(self) -> list[str]:
        """What the page must have for the step to match, the narrowest first."""
        words = [
            f"{name}={value}" for name, sign, value in self.conditions if sign == "=" and name in _NAMING
        ]
        return [*words, *(f"[{name}" for name, _, _ in self.conditions), *filter(None, [self.tag])]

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
        places: defaultdict[Any, list[int]] = defaultdict(list)
        having: defaultdict[str, list[int]] = defaultdict(list)
        for place, element in enumerate(self._elements):
            places[element.tag].append(place)
            for name in element.keys():  # noqa: SIM118 - an element iterates over its children
                having[name].append(place)
        self.tags: set[str] = set(places)
        self._places, self._having = places, having
        self._values: dict[str, dict[str, list[int]]] = {}
        self._all_values: dict[str, str] = {}  # for each attribute, joined, to rule a part out in one search
        for name in _NAMING:
            for value, alike in self._by_value(name).items():
                for word in value.split():
                    places[f"{name}={word}"] += alike
        self._keys = {*places, *[f"[{name}" for name in having if having[name]]}

    def _by_value(self, name: str) -> dict[str, list[int]]:
        """Read on demand: most of a page's bytes are in attributes that no selector asks about."""
        if name not in self._values:
            values = self._values[name] = defaultdict(list)
            for place in self._having[name]:
                values[self._elements[place].get(name, "")].append(place)
        return self._values[name]

    def select(self, selectors: str) -> list[Element]:
        """The elements, still in the page, that match any of the comma-separated selectors. In order."""
        by_key, keys = _compiled(selectors)
        if self._keys.isdisjoint(keys):
            return []
        found = set()
        for key in keys & self._keys:
            for steps, needed in by_key[key]:
                if needed <= self._keys:
                    for place in self._candidates(key, steps[-1]):
                        if _matches(self._elements[place], steps):
                            found.add(place)
        return [element for place in sorted(found) if self.holds(element := self._elements[place])]

    def _candidates(self, key: str, step: _Step) -> list[int]:
        if key in self._places:
            return self._places[key]
        name, _, part = step.conditions[0]
        if name not in self._all_values:
            is_rare_tag = step.tag and 4 * len(self._places[step.tag]) < len(self._having[name])
            if is_rare_tag and name not in self._values:
                return self._places[step.tag]
            self._all_values[name] = "\0".join(self._by_value(name))
        if part not in self._all_values[name]:
            return []
        return [place for value, alike in self._by_value(name).items() if part in value for place in alike]

    def had(self, *tags: str) -> bool:
        """Whether the page had any of these tags when it was parsed."""
        return not self.tags.isdisjoint(tags)

    def by_tag(self, *tags: str) -> list[Element]:
        """The elements with these tags, in order, including those since removed from the page."""
        places: list[int] = []
        for tag in tags:
            places += self._places.get(tag, ())
        return [element for place in sorted(places) if (element := self._elements[place]).tag in tags]

    def by_id(self, name: str) -> Element | None:
        places = self._places.get(f"id={name}")
        return self._elements[places[0]] if places and self.holds(self._elements[places[0]]) else None

    def position(self, element: Element) -> int:
        """The element's place in document order."""
        return self._order.get(id(element), 0)

    @cached_property
    def _order(self) -> dict[int, int]:
        return {id(element): place for place, element in enumerate(self._elements)}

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
def _compiled(selectors: str) -> tuple[dict[str, list[tuple[list[_Step], set[str]]]], set[str]]:
    """Each selector's steps and the keys that it needs, filed under its last step's key; and those keys."""
    by_key = defaultdict(list)
    for selector in filter(str.strip, selectors.split(",")):
        steps = [_step(word) for word in selector.replace("> ", ">").split()]
        by_key[steps[-1].keys[0]].append((steps, {key for step in steps for key in step.keys}))
    return by_key, set(by_key)


def _step(word: str) -> _Step:
    if word == ">" or not (step := _STEP.fullmatch(word)):
        raise ValueError(f"the index does not support the selector {word!r}")
    conditions = [
        ("class" if sign == "." else "id", "=", name) if sign else (attribute, operator, value)
        for sign, name, attribute, operator, value in _CONDITION.findall(word)
    ]
    return _Step(step[1], conditions, word.startswith(">"))
