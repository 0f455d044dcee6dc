"""Where a search can start: elements and labels near a value, and the ways to read it from them."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from archiver.records import labels, tree
from archiver.records.fields import Field
from archiver.records.labels import Place
from archiver.records.learning import costs
from archiver.records.learning.sample import Sample, Sighting, squeezed, stands_in
from archiver.records.tree import Element, Node

LONGEST_TEXT = 20_000  # that a value is cut out of

_LONGEST_LABEL = 50
_TEXTS_BEFORE = 12
_ANCESTORS = 7
_LABEL = re.compile(r"(.+?)(?:\s*([:：])(?: |$)|$)")


class Reading(NamedTuple):
    """How a value is read from a match."""

    attr: str = ""
    own: bool = False
    line: int = 0

    def field(self) -> Field:
        return Field(attr=self.attr, own=self.own, line=self.line)


def targets(sighting: Sighting, many: bool) -> Iterator[tuple[Element, float]]:
    """The element that shows the value, and those closely around it."""
    element = sighting.element
    yield element, sighting.cost
    if sighting.place < 0:
        return
    text = squeezed("".join(element.itertext()))
    for level, wrapper in enumerate(itertools.islice(element.iterancestors(), 4), 1):
        if wrapper.tag in ("article", "body", "head", "html", "main"):
            return
        if element.tag in tree.BLOCKS and squeezed("".join(wrapper.itertext())) != text:
            return
        element = wrapper
        yield element, sighting.cost + level * (costs.WRAPPER_OF_AN_ITEM if many else costs.WRAPPER)


def readings(match: Sequence[Node], value: str, attribute: str = "") -> Iterator[tuple[Reading, float, bool]]:
    """Each way to a text that holds the value, with its cost and whether that text must still be cut."""
    options = [(Reading(attribute), costs.ATTRIBUTE if attribute else 0)]
    lines_of = {own: Field(attr=attribute, own=own).lines(match) for own in (False, True)}
    if not attribute:
        # A mere mark, such as a heading's ¶, is better cut off: other pages may have markup in the text.
        has_words = re.search(r"\w", "".join(lines_of[False]).replace(value, ""))
        options.append((Reading(own=True), costs.OWN_TEXT + (0 if has_words else costs.PATTERN)))
        for own, lines in lines_of.items():
            number = next((n for n, line in enumerate(lines, 1) if stands_in(value, line)), 0)
            cost = costs.LINE + own * (costs.OWN_TEXT / 2 if has_words else costs.PATTERN)
            if number:
                options.append((Reading("", own, number), cost + 0.2 * min(number - 1, 6)))
            if lines and number == len(lines):
                options.append((Reading("", own, -1), cost + 0.3))
    for reading, cost in options:
        for text in reading.field().cut(lines_of[reading.own]):
            if squeezed(text) == squeezed(value):
                yield reading, cost, False
            elif len(text) <= LONGEST_TEXT and stands_in(value, text):
                yield reading, cost, True


def labels_before(sample: Sample, sighting: Sighting) -> Iterator[tuple[str, float]]:
    """Texts that may label the value: those just before it, and the headings of what it stands in."""
    if sighting.place < 0:
        near = []
    else:
        near = sample.places[max(sighting.place - _TEXTS_BEFORE, 0) : sighting.place + 1][::-1]
    for distance, place in enumerate(dict.fromkeys([*near, *_headings(sighting.element)])):
        found = _LABEL.match(tree.folded(place.text))
        label, colon = found.groups() if found else ("", "")
        if len(label) > _LONGEST_LABEL or not re.search(r"[^\W\d]", labels.stem(label)):
            continue
        if colon or _is_set_as_label(place):
            wordiness = 0 if colon else costs.WORD_OF_A_HEADING * max(len(label.split()) - 2, 0)
            yield label, costs.LABEL + wordiness + costs.TEXT_BEFORE_THE_VALUE * min(distance, 8)
        elif distance in (1, 2):
            yield label, costs.PLAIN_TEXT_AS_LABEL + costs.TEXT_BEFORE_THE_VALUE * distance


def _headings(element: Element) -> Iterator[Place]:
    for holder in itertools.islice([element, *element.iterancestors()], _ANCESTORS):
        before = holder.itersiblings(*labels.HEADINGS, *costs.LABEL_TAGS, preceding=True)
        sources = [holder, *itertools.islice(before, 1)]
        if holder.tag == "td":
            column = len(list(holder.itersiblings(preceding=True))) + 1
            sources += holder.xpath("(ancestor::table[1]//tr)[1]/th[$column]", column=column)
        for source in sources:
            yield from itertools.islice(labels.places(source), 1)


def _is_set_as_label(place: Place) -> bool:
    after = place.element.tail or ""
    if not place.is_tail and after.lstrip().startswith(":"):
        return True
    if place.parent.tag == "td" and place.parent.getprevious() is None:
        return True
    return any(
        holder.tag in costs.LABEL_TAGS
        or holder.tag in labels.HEADINGS
        or costs.LABEL_NAMES.search(holder.get("class", ""))
        for holder in (place.parent, *itertools.islice(place.parent.iterancestors(), 1))
    )
