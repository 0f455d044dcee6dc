"""One example page, indexed so that thousands of selectors can be tried on it."""

import bisect
import difflib
import heapq
import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from archiver.records import labels, tree
from archiver.records.json_ld import JsonLd
from archiver.records.learning import costs
from archiver.records.learning.steps import Selector, Step
from archiver.records.tree import Element, Node

_MOST_OCCURRENCES = 3000
_MOST_LOCATIONS = 24
_MARKUP = "descendant-or-self::*/@*[contains(., $word)] | .//script[contains(@type, 'ld+json')]/text()"


class Location(NamedTuple):
    """One place where a page shows a value."""

    element: Element  # the innermost that holds all of it
    attribute: str
    text_node: int  # of the text where it starts; -1 in an attribute or script
    cost: float


def without_spaces(text: str) -> str:
    return "".join(text.split())


class ExamplePage:
    """A whole page, or one row of a listing."""

    def __init__(self, name: str, root: Element, other_rows: Sequence[Element] = ()) -> None:
        self.name = name
        self.root = root
        self.other_rows = other_rows
        self.expected: set[str] = set()  # the values of all its fields, which are no labels
        self.is_row = root.tag != "html"
        self.text_nodes = list(labels.text_nodes(root))
        texts = [without_spaces(text_node.text) for text_node in self.text_nodes]
        self._text = "".join(texts)
        self._starts = [0, *itertools.accumulate(map(len, texts))]
        self._selected: dict[Selector, list[Element]] = {}
        self._by_value: dict[str, dict[str, list[Element]]] = {}
        self._regions: dict[str, list[list[Node]]] = {}
        self.work = 0  # elements visited: unlike time, a limit on it gives the same result everywhere

    def shows(self, text: str) -> bool:
        return without_spaces(text) in self._text

    def locations(self, value: str) -> list[Location]:
        return self.in_text(value) or self.in_markup(value)

    def holds(self, value: str) -> bool:
        return bool(self.locations(value)) or any(occurs_in(value, text) for _, text in self.json_ld_paths)

    @cached_property
    def json_ld(self) -> JsonLd:
        return JsonLd(self.root)

    @cached_property
    def json_ld_paths(self) -> list[tuple[str, str]]:
        return list(self.json_ld.paths())

    def in_text(self, value: str) -> list[Location]:
        """The likeliest places in the visible text: whole texts before parts, content before navigation."""
        wanted, start = without_spaces(value), -1
        found: dict[Element, tuple[bool, int]] = {}
        for _ in range(_MOST_OCCURRENCES):
            if (start := self._text.find(wanted, start + 1)) < 0:
                break
            end = start + len(wanted)
            first, last = (bisect.bisect(self._starts, offset) - 1 for offset in (start, end - 1))
            is_part = (self._starts[first], self._starts[last + 1]) != (start, end)
            if first == last and is_part and not occurs_in(value, tree.folded(self.text_nodes[first].text)):
                continue
            element = _common_ancestor(self.text_nodes[first].parent, self.text_nodes[last].parent)
            found[element] = min(found.get(element, (is_part, first)), (is_part, first))
        likely = sorted(found, key=found.__getitem__)[: 4 * _MOST_LOCATIONS]
        locations = [Location(element, "", found[element][1], _context_cost(element)) for element in likely]
        locations.sort(key=lambda location: location.cost + costs.PATTERN * found[location.element][0])
        repeated = locations[1:_MOST_LOCATIONS]
        return [*locations[:1], *(later._replace(cost=later.cost + costs.REPETITION) for later in repeated)]

    def in_markup(self, value: str) -> list[Location]:
        """The likeliest places in attributes and JSON-LD."""
        word = max(value.split(), key=len)
        if not word.isprintable():
            return []
        found = [
            (
                len(text),
                Location(text.getparent(), text.attrname or "", -1, 0 if text.attrname else costs.HIDDEN),
            )
            for text in self.root.xpath(_MARKUP, word=word)
            if occurs_in(value, tree.folded(text))
        ]
        return [location for _, location in heapq.nsmallest(_MOST_LOCATIONS, found, key=lambda pair: pair[0])]

    def nearest_text(self, value: str) -> str:
        texts = dict.fromkeys(tree.folded(text_node.text)[:200] for text_node in self.text_nodes)
        matcher = difflib.SequenceMatcher(b=value[:200].lower(), autojunk=False)

        def similarity(text: str, is_rough: bool) -> float:
            matcher.set_seq1(text.lower())
            return matcher.quick_ratio() if is_rough else matcher.ratio()

        close = heapq.nlargest(50, texts, key=lambda text: similarity(text, is_rough=True))
        return max(close, key=lambda text: similarity(text, is_rough=False), default="")

    def regions(self, label: str) -> list[list[Node]]:
        if label not in self._regions:
            self.work += len(self.text_nodes) // 4
            self._regions[label] = list(labels.regions(label, self.root, self.text_nodes))
        return self._regions[label]

    def select(self, path: Selector) -> list[Element]:
        """What `tree.select` would give, but quickly, since paths share their beginnings."""
        if path not in self._selected:
            combinator, step = path[-1]
            near = self._related(self.select(path[:-1]), combinator, step) if combinator else self._like(step)
            near = list(dict.fromkeys(near))
            self.work += len(near)
            selected = [element for element in near if step.fits(element)]
            if combinator and len(selected) > 1:
                selected.sort(key=self._order.__getitem__)
            self._selected[path] = selected
        return self._selected[path]

    @cached_property
    def _order(self) -> dict[Element, int]:
        return {element: index for index, element in enumerate(self.root.iter())}

    def _related(self, elements: list[Element], combinator: str, step: Step) -> Iterator[Element]:
        self.work += len(elements)
        inside: set[Element] = set()
        for element in elements:
            if combinator == ">":
                yield from element.iterchildren(step.tag)
            elif combinator == "+":
                yield from itertools.islice(element.itersiblings("*"), element is not self.root)
            elif element not in inside:
                inside.update(descendants := list(element.iterdescendants(step.tag)))
                yield from descendants

    def _like(self, step: Step) -> Iterable[Element]:
        if step.tag != "*" or not step.value:
            return self.root.iter(step.tag)
        if step.attribute not in self._by_value:
            index = self._by_value[step.attribute] = {}
            for element in self._order:
                if value := element.get(step.attribute):
                    for word in value.split() if step.attribute == "class" else [value]:
                        index.setdefault(word, []).append(element)
        is_indexed = step.operator == ("~=" if step.attribute == "class" else "=")
        return self._by_value[step.attribute].get(step.value, []) if is_indexed else self.root.iter("*")


def occurrences(value: str, text: str) -> Iterator[int]:
    """Where the value starts in the text, other than in the middle of a word or number."""
    start = -1
    while (start := text.find(value, start + 1)) >= 0:
        end = start + len(value)
        if not (_joined(text[start - 1 : start], value[0]) or _joined(value[-1], text[end : end + 1])):
            yield start


def occurs_in(value: str, text: str) -> bool:
    return next(occurrences(value, text), None) is not None


def _joined(left: str, right: str) -> bool:
    # Scripts with no letter case mostly have no spaces between words either.
    are_letters = all(side.lower() != side.upper() for side in (left, right))
    return are_letters or (left.isdigit() and right.isdigit())


def _common_ancestor(first: Element, last: Element) -> Element:
    if first is last:
        return first
    around = {first, *first.iterancestors()}
    return next(element for element in (last, *last.iterancestors()) if element in around)


def _context_cost(element: Element) -> float:
    cost = 0.0
    for holder in (element, *element.iterancestors()):
        is_hidden = holder.get("hidden") is not None or costs.HIDDEN_STYLE.search(holder.get("style", ""))
        if is_hidden:
            return costs.HIDDEN
        if holder.tag in ("body", "main"):
            break
        names = f"{holder.get('id', '')} {holder.get('class', '')} {holder.get('role', '')}"
        if holder.tag in costs.ASIDE_TAGS or holder.tag == "head" or costs.ASIDE_NAMES.search(names):
            cost = costs.BESIDE_THE_CONTENT
    is_in_prose = element.tag not in tree.BLOCKS and len((element.tail or "").split()) > 3
    return cost + costs.IN_PROSE * is_in_prose
