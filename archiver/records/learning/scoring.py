"""Checks that a rule's matches give the expected values on every page, and computes the cost."""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from archiver.records.fields import Field
from archiver.records.learning import costs
from archiver.records.learning.example_page import ExamplePage, occurs_in, without_spaces
from archiver.records.learning.patterns import patterns_for
from archiver.records.learning.seeds import LONGEST_TEXT, ReadMode
from archiver.records.tree import Node

Match = tuple[Node, ...]

_SEPARATORS = ("\n", ",", ";", "|", "/", "·", "•", ">", "›", "»", "、", " - ", " ")
_MOST_TEXTS_TO_CUT = 40


class Example(NamedTuple):
    page: ExamplePage
    values: list[str]  # none, where the page has no value


class Scorer:
    def __init__(self, examples: Sequence[Example], many: bool) -> None:
        self._examples = examples
        self._many = many
        self._lines: dict[tuple[str, bool, Match], list[str]] = {}

    def best(self, matches: Sequence[list[Match]], mode: ReadMode, cut: bool) -> tuple[float, Field] | None:
        """The cheapest right way to read the matches of each page, as a field that lacks its selector."""
        best: tuple[float, Field] | None = None
        for cost, field in self._cuts(matches, mode.field()) if cut else [(0, mode.field())]:
            if best and best[0] <= cost:
                break
            penalties = []
            for example, found in zip(self._examples, matches, strict=True):
                penalties.append(self._penalty(example, field, found))
                if penalties[-1] == math.inf:
                    break
            if (cost := cost + max(penalties)) < (best[0] if best else math.inf):
                best = cost, field
        return best

    def on_other_rows(self, field: Field) -> float:
        """A listing's other rows have no known values, but they show where a rule finds two, or none."""
        rows = self._examples[0].page.other_rows
        counts = [len({text for match in field.matches(row) for text in field.texts(match)}) for row in rows]
        is_ambiguous = not self._many and max(counts, default=0) > 1
        is_always_given = all(example.values for example in self._examples)
        missing = counts.count(0) / len(counts) if counts and is_always_given else 0
        return costs.AMBIGUOUS_IN_OTHER_ROWS * is_ambiguous + costs.MISSING_IN_OTHER_ROWS * missing

    def _values(self, page: ExamplePage, field: Field, matches: list[Match]) -> Iterator[str]:
        for match in matches:
            if (key := (field.attr, field.own, match)) not in self._lines:
                self._lines[key] = field.lines(match)
                page.work += 10 + sum(map(len, self._lines[key])) // 5
            page.work += 2 + sum(map(len, self._lines[key])) // 100
            yield from field.cut(self._lines[key])

    def _penalty(self, example: Example, field: Field, matches: list[Match]) -> float:
        values, wanted = self._values(example.page, field, matches), example.values
        if self._many:
            got = list(itertools.islice(values, 2 * len(wanted) + 1))
            if got != wanted and set(got) == set(wanted) and len(got) <= 2 * len(wanted):
                return costs.OTHER_ORDER
        else:
            got = list(itertools.islice(values, 1))
        if list(map(without_spaces, got)) != list(map(without_spaces, wanted)):
            return math.inf
        penalty = costs.OTHER_SPACING * (got != wanted)
        if not self._many and any(value not in got for value in itertools.islice(values, 5)):
            penalty += costs.OTHER_MATCHES + costs.OTHER_MATCHES_DOUBLED * math.log2(len(matches))
        elif got and field.pattern and not self._many:
            penalty += costs.OTHER_MATCHES_DOUBLED * math.log2(len(matches))
        return penalty

    def _cuts(self, matches: Sequence[list[Match]], field: Field) -> Iterator[tuple[float, Field]]:
        """Ways to cut the values out of the matches' texts, the cheapest first."""
        cuts = []
        for (page, values), found in zip(self._examples, matches, strict=True):
            if not values:
                continue
            texts = list(itertools.islice(self._values(page, field, found), _MOST_TEXTS_TO_CUT + len(values)))
            for value in dict.fromkeys([*values[:2], values[-1]]):
                holders = (text for text in texts if len(text) <= LONGEST_TEXT and occurs_in(value, text))
                if (text := next(holders, None)) is None:
                    return
                cuts.append((value, text))
        if self._many:
            for separator in _SEPARATORS:
                if separator == "\n" or any(separator in text for _, text in cuts):
                    yield costs.SPLIT, dataclasses.replace(field, split=separator)
        for cost, pattern in patterns_for(tuple(cuts[:8])):
            yield costs.PATTERN + cost, dataclasses.replace(field, pattern=pattern)
