"""A best-first search for one field.

It starts from short selectors of the elements that show the value, and narrows each by adding
steps on its left. A selector that misses the value on some page is dropped.
"""

import dataclasses
import heapq
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from archiver.records import json_ld, labels, tree
from archiver.records.fields import Field
from archiver.records.learning import costs, seeds, steps
from archiver.records.learning.example_page import ExamplePage, Location, occurs_in
from archiver.records.learning.scoring import Example, Match, Scorer
from archiver.records.learning.seeds import ReadMode
from archiver.records.learning.steps import Selector, Step
from archiver.records.tree import Element, Node

_MOST_TRIES = 4000
_MOST_WORK = 1_500_000
_MOST_JSON_LD_PATHS = 40
_LONGEST_PATH = 6
_FARTHEST_ANCESTOR = 14


class Candidate(NamedTuple):
    cost: float
    label: str
    path: Selector
    head: Element | None  # an element that the path's first step describes
    modes: tuple[tuple[ReadMode, float, bool], ...]  # as `seeds.read_modes` gives them


class Search:
    def __init__(
        self, name: str, examples: Sequence[Example], many: bool, avoid: re.Pattern[str] | None
    ) -> None:
        self._words = [word for word in re.findall(r"[^\W_]+", name.lower()) if len(word) > 2]
        self._examples = examples
        self._positive = [example for example in examples if example.values]
        self._many = many
        self._is_row = examples[0].page.is_row
        self._avoid = avoid
        self._scorer = Scorer(examples, many)
        self._queue: list[tuple[float, int, Candidate]] = []
        self._numbers = itertools.count()
        self._cheapest: dict[object, float] = {}
        self._steps: dict[Element, list[tuple[Step, float]]] = {}
        self._inside: dict[tuple[ExamplePage, str], set[Element]] = {}
        self._groups: dict[str, list[str]] = {}  # for each label, those that are set like it
        self._holders: dict[ExamplePage, set[Element]] = {example.page: set() for example in self._positive}
        self._best: tuple[float, Field | None] = (math.inf, None)

    def run(self) -> Field | None:
        self._explore([example.page.in_text(example.values[0]) for example in self._positive])
        if self._best[0] > costs.ATTRIBUTE + costs.MEANINGFUL_ATTRIBUTE:
            self._explore([example.page.in_markup(example.values[0]) for example in self._positive])
        if self._best[0] > costs.JSON_LD:
            self._try_json_ld()
        return self._best[1]

    def _try_json_ld(self) -> None:
        page, (value, *_) = self._positive[0]
        paths = dict.fromkeys(path for path, text in page.json_ld_paths if occurs_in(value, text))
        for path in itertools.islice(paths, _MOST_JSON_LD_PATHS):
            if not json_ld.PATH.fullmatch(path) or (self._avoid and self._avoid.search(path)):
                continue
            matches: list[list[Match]] = [
                [(found,) for found in example.page.json_ld.texts(path)] for example in self._examples
            ]
            cost = costs.JSON_LD + costs.SKIPPED_LEVEL * (path.count(".") - 1)
            cost += costs.ANY_JSON_LD_TYPE * path.startswith(json_ld.ANY_TYPE)
            cost += costs.NAMED_LIKE_THE_FIELD * self._is_named(path)
            scored = self._scorer.best(matches, ReadMode(), False)
            scored = scored or self._scorer.best(matches, ReadMode(), True)
            if scored and cost + scored[0] < self._best[0]:
                self._best = cost + scored[0], dataclasses.replace(scored[1], json_ld=path, many=self._many)

    def _explore(self, locations: list[list[Location]]) -> None:
        if not all(locations):
            return
        self._queue.clear()
        for example, found in zip(self._positive, locations, strict=True):
            self._holders[example.page] = {
                e for location in found for e, _ in seeds.targets(location, self._many)
            }
        # What is right on every page shows on each, so the page with the fewest locations is enough.
        example, found = min(zip(self._positive, locations, strict=True), key=lambda pair: len(pair[1]))
        for candidate in self._seeds(example, found):
            self._push(candidate)
        limit = self._work() + _MOST_WORK
        for _ in range(_MOST_TRIES):
            if not self._queue or self._queue[0][0] >= self._best[0] or self._work() > limit:
                break
            self._try(heapq.heappop(self._queue)[2])
        if self._best[1] is None:
            for location in found:
                for candidate in self._by_position(location, example.values[0]):
                    self._try(candidate)

    def _work(self) -> int:
        return sum(example.page.work for example in self._examples)

    def _push(self, candidate: Candidate, distance: float = 0) -> None:
        if not candidate.modes or (self._avoid and self._avoid.search(steps.css(candidate.path))):
            return
        least = min(cost + cut * costs.SPLIT for _, cost, cut in candidate.modes)
        heapq.heappush(self._queue, (candidate.cost + least + distance, next(self._numbers), candidate))

    def _seeds(self, example: Example, locations: list[Location]) -> Iterator[Candidate]:
        labelled = {location: self._labels(example, location) for location in locations}
        named = [location for location, found in labelled.items() if any(map(self._is_named, found))]
        for location, found in labelled.items():
            # Where two things have one value on every example, the field's name says which is meant.
            penalty = costs.UNDER_ANOTHER_NAME * bool(named and location not in named)
            penalty *= not any(self._is_named(step.value) for step, _ in self._steps_for(location.element))
            yield from self._seeds_at(example, location._replace(cost=location.cost + penalty), found)

    def _labels(self, example: Example, location: Location) -> dict[str, float]:
        """The labels of this value that every page with a value has, and their costs."""
        page, found = example.page, {}
        for label, cost in reversed(list(seeds.labels_before(page, location))):
            is_shared = all(other.page.shows(label.rstrip("s")) for other in self._positive)
            if is_shared and example.values[0] not in label and label not in page.expected:
                cost += costs.NAMED_LIKE_THE_FIELD * self._is_named(label)
                found[label] = cost + costs.LABEL_OF_MUCH_ELSE * _labels_much_else(label, example)
        for label in found:
            self._groups.setdefault(label, [other for other in found if _are_alike(label, other, page)])
        return {label: cost for label, cost in found.items() if self._may_label(page, label, location)}

    def _may_label(self, page: ExamplePage, label: str, location: Location) -> bool:
        if location.element in self._under(page, label):
            return True
        return any(labels.stem(label) in text.lower() for text in location.element.itertext())

    def _seeds_at(self, example: Example, location: Location, found: dict[str, float]) -> Iterator[Candidate]:
        page, value = example.page, example.values[0]
        for element, context_cost in seeds.targets(location, self._many):
            modes = tuple(seeds.read_modes([element], value, location.attribute))
            around = {label: cost for label, cost in found.items() if element in self._under(page, label)}
            for step, cost in self._steps_for(element):
                for label, price in {"": 0, **around}.items():
                    yield Candidate(context_cost + cost + price, label, (("", step),), element, modes)
        for label, cost in found.items() if not location.attribute else ():
            # Where there may be several values, the element around each one is a better guide.
            cost += location.cost + costs.LABEL_ALONE_FOR_A_LIST * self._many
            cost += (costs.TAG + costs.WRAPPER / 2) * (location.element.tag == "a")
            for region in page.regions(label)[:3]:
                modes = tuple(seeds.read_modes(labels.first_value(region), value))
                yield Candidate(cost, label, (), None, modes)

    def _by_position(self, location: Location, value: str) -> Iterator[Candidate]:
        """The last resort: every position on the way down from an ancestor."""
        modes = tuple(seeds.read_modes([location.element], value, location.attribute))
        chain = [location.element, *location.element.iterancestors()][: 2 * _FARTHEST_ANCESTOR]
        path: Selector = ()
        for element in chain:
            for step, cost in self._steps_for(element):
                if step.is_anchor or step.tag == "body":
                    yield Candidate(cost + costs.POSITION * len(path), "", (("", step), *path), None, modes)
            is_item = self._many and not path
            path = ((">", Step(steps.tag_of(element)) if is_item else steps.position_of(element)), *path)

    def _try(self, candidate: Candidate) -> None:
        cost, label, path, head, modes = candidate
        matches = []
        for page, values in self._examples:
            matches.append(self._matches(page, label, path))
            if values and path and self._holders[page].isdisjoint(match[0] for match in matches[-1]):
                return
            if len(matches[-1]) < len(values) and not any(cut for _, _, cut in modes):
                return
        fragility = self._fragility(label, path)
        # Of the descriptions that match alike and would grow alike, the cheapest is enough.
        key = (label, head, modes, fragility, *map(tuple, matches))
        if self._cheapest.get(key, math.inf) <= cost:
            return
        self._cheapest[key] = cost
        cost += fragility
        for mode, mode_cost, cut in modes:
            if cost + mode_cost + cut * costs.SPLIT >= self._best[0]:
                continue
            scored = self._scorer.best(matches, mode, cut)
            is_allowed = not (self._avoid and self._avoid.search(steps.css(path)))
            if scored and is_allowed and (total := cost + mode_cost + scored[0]) < self._best[0]:
                field = dataclasses.replace(scored[1], css=steps.css(path), label=label, many=self._many)
                if (total := total + self._scorer.on_other_rows(field)) < self._best[0]:
                    self._best = total, field
        # The more matches are left over, the more steps it will take to be rid of them.
        excess = max(len(m) / max(len(e.values), 1) for m, e in zip(matches, self._examples, strict=True))
        for narrower in self._narrowed(candidate):
            self._push(narrower, distance=costs.OTHER_MATCHES_DOUBLED / 2 * math.log2(max(excess, 1)))

    def _fragility(self, label: str, path: Selector) -> float:
        if label:
            return costs.LABEL_OF_A_REPEATED_GROUP * self._reaches_other_groups(label, path)
        if not any(step.is_anchor for _, step in path):
            return costs.UNANCHORED_IN_A_ROW if self._is_row else costs.UNANCHORED
        has_container = self._is_row or any(step.is_anchor for _, step in path[:-1])
        return costs.LIST_WITHOUT_CONTAINER * (self._many and not has_container)

    def _reaches_other_groups(self, label: str, path: Selector) -> bool:
        for (page, _), neighbour in itertools.product(self._examples, self._groups[label]):
            if len(regions := page.regions(neighbour)) > 1:
                if not any(step.is_anchor for _, step in path):
                    return True
                inside = set(page.select(path))
                if sum(not inside.isdisjoint(labels.elements_in([region])) for region in regions[:5]) > 1:
                    return True
        return False

    def _narrowed(self, candidate: Candidate) -> Iterator[Candidate]:
        cost, label, path, head, modes = candidate
        if head is None or len(path) >= _LONGEST_PATH:
            return
        relatives = [
            (">", parent, costs.SKIPPED_LEVEL / 2) for parent in itertools.islice(head.iterancestors(), 1)
        ]
        for level, ancestor in enumerate(itertools.islice(head.iterancestors(), _FARTHEST_ANCESTOR)):
            relatives.append((" ", ancestor, costs.SKIPPED_LEVEL * level))
        if (sibling := head.getprevious()) is not None:
            relatives.append(("+", sibling, costs.SIBLING))
        for combinator, relative, link_cost in relatives:
            for step, step_cost in self._steps_for(relative):
                if combinator != " " or step.is_anchor or step.position or step.tag in costs.CONTAINERS:
                    longer = (("", step), (combinator, path[0][1]), *path[1:])
                    yield Candidate(cost + link_cost + step_cost, label, longer, relative, modes)

    def _steps_for(self, element: Element) -> list[tuple[Step, float]]:
        if element not in self._steps:
            is_root = self._is_row and any(element is example.page.root for example in self._examples)
            first = self._positive[0].values[0].lower()
            self._steps[element] = [
                (
                    step,
                    cost
                    + costs.NAMED_LIKE_THE_FIELD * self._is_named(step.value)
                    + costs.NAMED_LIKE_THE_VALUE * (step.value.lower() == first),
                )
                for step, cost in steps.steps_for(element)
                # A row's own classes and position vary from row to row, and `each` has found it already.
                if not is_root or step == Step(steps.tag_of(element))
            ]
        return self._steps[element]

    def _is_named(self, name: str) -> bool:
        return any(labels.stem(word) in name.lower() for word in self._words)

    def _under(self, page: ExamplePage, label: str) -> set[Element]:
        if (page, label) not in self._inside:
            self._inside[page, label] = labels.elements_in(page.regions(label))
        return self._inside[page, label]

    def _matches(self, page: ExamplePage, label: str, path: Selector) -> list[Match]:
        if not path:
            return [tuple(nodes) for nodes in map(labels.first_value, page.regions(label)) if nodes]
        selected = page.select(path)
        page.work += len(selected) // 4
        if label:
            inside = self._under(page, label)
            selected = [element for element in selected if element in inside]
        return [(element,) for element in selected]


def _labels_much_else(label: str, example: Example) -> bool:
    most = 2 * sum(map(len, example.values)) + 40
    regions = example.page.regions(label)[:3]
    return bool(regions) and all(_is_longer(region, most) for region in regions)


def _is_longer(region: Sequence[Node], most: int) -> bool:
    """A region may be most of a page, so no more of it is read than it takes to tell."""
    texts = itertools.chain.from_iterable(
        [node] if isinstance(node, str) else (text_node.text for text_node in labels.text_nodes(node))
        for node in region
    )
    return any(length > most for length in itertools.accumulate(len(tree.folded(text)) for text in texts))


def _are_alike(label: str, other: str, page: ExamplePage) -> bool:
    """Whether two labels' values stand in the same kind of element, as those of one table do."""
    first, second = (
        [node.tag for region in page.regions(text)[:1] for node in region if not isinstance(node, str)][:1]
        for text in (label, other)
    )
    return first == second
