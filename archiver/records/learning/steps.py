"""The steps that selectors are made of, such as `h1`, `.price` and `td:nth-of-type(2)`."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from archiver.records.learning import costs
from archiver.records.tree import Element

_IDENTIFIER = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_QUOTABLE = re.compile(r"[^\"'\\\x00-\x1f]{1,60}")
_KIND_OF_LINK = re.compile(r"(?<![/:])/[A-Za-z_-]+(?=/)|(?<=[?&])\w+=(?:[a-z]+(?=&))?|^(?:mailto|tel):")
_NUMBERED = re.compile(r"([A-Za-z_-]{3,})\d+")
_LAST_POSITION = 40


class Step(NamedTuple):
    tag: str = "*"
    attribute: str = ""
    operator: str = ""  # as in CSS, or "absent"
    value: str = ""
    position: int = 0  # among siblings with the same tag; -1 is the last

    def __str__(self) -> str:
        tag, attribute, operator, value, position = self
        sign = {("id", "="): "#", ("class", "~="): "."}.get((attribute, operator))
        if position:
            named = {1: "first-of-type", -1: "last-of-type"}
            return f"{tag}:{named.get(position, f'nth-of-type({position})')}"
        if operator == "absent":
            return f"{tag}:not([{attribute}])"
        if sign and _IDENTIFIER.fullmatch(value):
            return f"{tag.strip('*')}{sign}{value}"
        return f"{tag.strip('*')}[{attribute}{operator}'{value}']" if attribute else tag

    @property
    def is_anchor(self) -> bool:
        """Whether it means something by itself, as `div` does not."""
        return bool(self.value) or self.tag in costs.LANDMARKS

    def fits(self, element: Element) -> bool:
        if self.tag not in ("*", element.tag):
            return False
        if self.position:
            others = element.itersiblings(self.tag, preceding=self.position > 0)
            return len(list(itertools.islice(others, abs(self.position)))) == abs(self.position) - 1
        if not self.attribute:
            return True
        value = element.get(self.attribute)
        if value is None or self.operator == "absent":
            return value is None and self.operator == "absent"
        match self.operator:
            case "~=":
                return self.value in value.split()
            case "*=":
                return self.value in value
            case "^=":
                return value.startswith(self.value)
        return value == self.value


# A selector: each step comes with the combinator before it, which for the first is "".
Selector: TypeAlias = tuple[tuple[str, Step], ...]


def css(path: Selector) -> str:
    return " ".join(part for combinator, step in path for part in (combinator.strip(), str(step)) if part)


def tag_of(element: Element) -> str:
    return str(element.tag) if _IDENTIFIER.fullmatch(str(element.tag)) else "*"


def position_of(element: Element) -> Step:
    tag = tag_of(element)
    before = itertools.islice(element.itersiblings(tag, preceding=True), _LAST_POSITION)
    position = len(list(before)) + 1
    return Step(tag) if tag == "*" or position > _LAST_POSITION else Step(tag, position=position)


def steps_for(element: Element) -> Iterator[tuple[Step, float]]:
    """Every way to describe the element by itself, with its cost."""
    tag = tag_of(element)
    yield Step(tag), costs.LANDMARK if tag in costs.LANDMARKS else costs.TAG
    for name, value in element.items():
        for step, cost in _by_attribute(tag, name, value):
            if _QUOTABLE.fullmatch(step.value):
                yield step, cost
    if element.get("class") is None:
        yield Step(tag, "class", "absent"), costs.NO_CLASS
    if (step := position_of(element)).position and tag not in ("html", "head", "body"):
        yield step, costs.FIRST_OR_LAST if step.position == 1 else costs.POSITION
        if step.position > 1 and (last := Step(tag, position=-1)).fits(element):
            yield last, costs.FIRST_OR_LAST + 0.5


def _by_attribute(tag: str, name: str, value: str) -> Iterator[tuple[Step, float]]:
    if name == "id":
        yield Step("*", name, "=", value), costs.ID + _name_cost(value)
        if numbered := _NUMBERED.fullmatch(value):
            yield Step(tag, name, "^=", numbered[1]), costs.OTHER_ATTRIBUTE
    elif name == "class":
        for word in value.split()[:8]:
            yield Step("*", name, "~=", word), costs.CLASS + _name_cost(word)
            yield Step(tag, name, "~=", word), costs.CLASS + _name_cost(word) + 0.05
    elif name == "href":
        for part in _KIND_OF_LINK.findall(value)[:4]:
            yield Step(tag, name, "*=", part + "/" * part.startswith("/")), costs.LINK_TARGET
    elif costs.MEANINGFUL_ATTRIBUTES.fullmatch(name) and _IDENTIFIER.fullmatch(name):
        yield Step(tag, name, "=", value), costs.MEANINGFUL_ATTRIBUTE + _name_cost(value)
    elif costs.LAYOUT_ATTRIBUTES.fullmatch(name):
        yield Step(tag, name, "=", value), costs.LAYOUT_ATTRIBUTE
    elif _IDENTIFIER.fullmatch(name) and not costs.IGNORED_ATTRIBUTES.fullmatch(name):
        yield Step(tag, name, "=", value), costs.OTHER_ATTRIBUTE + _name_cost(value)


def _name_cost(name: str) -> float:
    if costs.GENERATED_NAMES.search(name):
        return costs.GENERATED_NAME
    return costs.STYLE_NAME if costs.STYLE_NAMES.search(name) else 0
