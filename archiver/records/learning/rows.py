"""Lists of records: finds the elements of the example rows, and a selector for them and all their like."""

import functools
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from archiver.model.errors import ArchiverError
from archiver.records import tree
from archiver.records.fields import Field
from archiver.records.learning import costs, steps
from archiver.records.learning.example_page import ExamplePage
from archiver.records.learning.steps import Selector, Step
from archiver.records.tree import Element

_MOST_PARTS = 4  # sibling elements that make up one row, such as a `dt` and its `dd`
_FARTHEST_ANCESTOR = 12
_MOST_CHECKED = 300  # rows of one page


class ExampleRow(NamedTuple):
    name: str
    page: ExamplePage
    values: list[str]  # of all its fields


def locate(rows: Sequence[ExampleRow]) -> Iterator[list[list[Element]]]:
    """Each way to give every row an element, or a run of siblings, that holds its values; smallest first."""
    for parts in range(1, _MOST_PARTS + 1):
        options = [_holders(row, parts) for row in rows]
        for place in options[0]:
            if all(place in found for found in options):
                chosen = [found[place] for found in options]
                elements = [element for run in chosen for element in run]
                if len(set(elements)) == len(elements):
                    yield chosen


def alike(located: Sequence[list[Element]], pages: Sequence[ExamplePage]) -> list[list[Element]]:
    """The rows that are built like the located ones, in their list or in another list like it."""
    examples = [run[0] for run in located]
    lists = {(_place(row), _outer_classes(row)) for row in examples}
    looks = {look for row in examples for look in (_first_class(row), _child_tags(row)) if look}
    # Where a row is several elements of one tag, only what sets its first apart can tell a row's start.
    looks -= {_child_tags(part) for run in located for part in run[1:] if part.tag == run[0].tag}
    found = dict.fromkeys(
        element
        for page in pages
        for element in page.root.iter(str(examples[0].tag))
        if _first_class(element) in looks or _child_tags(element) in looks or not looks
        if (_place(element), _outer_classes(element)) in lists
    )
    return [[row, *tree.following(row, len(located[0]) - 1, found)] for row in found]


def row_selector(
    located: Sequence[list[Element]],
    similar: Sequence[list[Element]],
    pages: Sequence[ExamplePage],
    fields: Mapping[str, Field],
    avoid: re.Pattern[str] | None,
) -> str:
    """The cheapest selector that finds the example rows and all their like, and no other records."""
    examples, first = {run[0] for run in located}, located[0][0]

    @functools.cache
    def count_values(element: Element) -> int:
        row = tree.wrapped([element, *tree.following(element, len(located[0]) - 1, examples)])
        return sum(any(map(field.texts, field.matches(row))) for field in fields.values())

    usual = min(map(count_values, examples))
    wanted = examples | {run[0] for run in similar if 2 * count_values(run[0]) > usual}
    best: tuple[float, str] | None = None
    for cost, selector in sorted(_selectors(first), key=lambda pair: pair[0]):
        if best and best[0] <= cost:
            break
        found = [element for page in pages for element in page.select(selector)]
        if not examples.issubset(found) or (avoid and avoid.search(steps.css(selector))):
            continue
        others = [element for element in found if element not in wanted][:_MOST_CHECKED]
        # An element with no value gives no record, so it does little harm.
        cost += costs.OTHER_MATCHES_DOUBLED * bool(others)
        if wrong := sum(bool(count_values(element)) for element in others) + len(wanted.difference(found)):
            cost += costs.WRONG_ROWS * (1 + wrong / len(wanted))
        if not best or cost < best[0]:
            best = cost, steps.css(selector)
    if not best:
        raise ArchiverError("no allowed selector finds them all")
    return best[1]


def _holders(row: ExampleRow, parts: int) -> dict[tuple[object, ...], list[Element]]:
    """The runs of sibling elements that hold all the row's values, by their place, the likeliest first."""
    found: dict[tuple[object, ...], list[Element]] = {}
    # The rarest value says best where the row is.
    locations = min((row.page.locations(value) for value in row.values), key=len)
    for location in locations:
        for element in (
            location.element,
            *itertools.islice(location.element.iterancestors(), _FARTHEST_ANCESTOR),
        ):
            if element.tag in ("body", "html"):
                break
            for run in _runs(element, parts):
                if (place := (*_place(run[0]), *(part.tag for part in run[1:]))) not in found:
                    view = ExamplePage(row.name, tree.wrapped(run))
                    if all(view.holds(value) for value in row.values):
                        found[place] = run
    return found


def _runs(element: Element, length: int) -> Iterator[list[Element]]:
    """Each run of siblings that includes the element."""
    before = list(itertools.islice(element.itersiblings("*", preceding=True), length - 1))[::-1]
    near = [*before, element, *itertools.islice(element.itersiblings("*"), length - 1)]
    return (near[start : start + length] for start in reversed(range(len(near) - length + 1)))


def _place(element: Element) -> tuple[object, ...]:
    return tuple(each.tag for each in (element, *element.iterancestors()))


def _outer_classes(row: Element) -> tuple[str, ...]:
    """They tell a listing from a menu of the same shape."""
    return tuple(map(_first_class, itertools.islice(row.iterancestors(), 3)))


def _first_class(element: Element) -> str:
    return re.sub(r"\d+", "", "".join(element.get("class", "").split()[:1]))


def _child_tags(element: Element) -> tuple[object, ...]:
    return tuple(child.tag for child in element.iterchildren("*"))


def _selectors(row: Element) -> Iterator[tuple[float, Selector]]:
    """Each step for the row: alone, under an ancestor, and with the whole way down from that ancestor."""
    for step, cost in steps.steps_for(row):
        yield cost + costs.UNANCHORED * (not step.is_anchor), (("", step),)
        for level, ancestor in enumerate(itertools.islice(row.iterancestors(), _FARTHEST_ANCESTOR)):
            for outer, outer_cost in steps.steps_for(ancestor):
                total = cost + outer_cost + costs.SKIPPED_LEVEL * level
                total += costs.UNANCHORED * (not step.is_anchor and not outer.is_anchor)
                yield total, (("", outer), (" " if level else ">", step))
                between = [
                    ("", outer),
                    *((">", Step(steps.tag_of(each))) for each in _between(ancestor, row)),
                ]
                if level:
                    yield total + costs.TAG * level, (*between, (">", step))


def _between(ancestor: Element, row: Element) -> list[Element]:
    return list(itertools.takewhile(lambda each: each is not ancestor, row.iterancestors()))[::-1]
