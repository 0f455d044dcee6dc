"""The first candidates of a search: elements and labels near a value, and how to read it from them."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from archiver.records import labels, tree
from archiver.records.fields import Field
from archiver.records.labels import TextNode
from archiver.records.learning import costs
from archiver.records.learning.example_page import ExamplePage, Location, occurs_in, without_spaces
from archiver.records.tree import Element, Node

LONGEST_TEXT = 20_000  # that a value is cut out of

_LONGEST_LABEL = 50
_TEXTS_BEFORE = 12
_ANCESTORS = 7
_LABEL = re.compile(r"(.+?)(?:\s*([:：])(?: |$)|$)")


class ReadMode(NamedTuple):
    """How a value is read from a match."""

    attr: str = ""
    own: bool = False
    line: int = 0

    def field(self) -> Field:
        return Field(attr=self.attr, own=self.own, line=self.line)


def targets(location: Location, many: bool) -> Iterator[tuple[Element, float]]:
    """The element that shows the value, and those closely around it."""
    element = location.element
    yield element, location.cost
    if location.text_node < 0:
        return
    text = without_spaces("".join(element.itertext()))
    for level, wrapper in enumerate(itertools.islice(element.iterancestors(), 4), 1):
        if wrapper.tag in ("article", "body", "head", "html", "main"):
            return
        if element.tag in tree.BLOCKS and without_spaces("".join(wrapper.itertext())) != text:
            return
        element = wrapper
        yield element, location.cost + level * (costs.WRAPPER_OF_AN_ITEM if many else costs.WRAPPER)


def read_modes(
    match: Sequence[Node], value: str, attribute: str = ""
) -> Iterator[tuple[ReadMode, float, bool]]:
    """Each way to a text that holds the value, with its cost and whether that text must still be cut."""
    options = [(ReadMode(attribute), costs.ATTRIBUTE if attribute else 0)]
    lines_of = {own: Field(attr=attribute, own=own).lines(match) for own in (False, True)}
    if not attribute:
        # A mere mark, such as a heading's ¶, is better cut off: other pages may have markup in the text.
        has_words = re.search(r"\w", "".join(lines_of[False]).replace(value, ""))
        options.append((ReadMode(own=True), costs.OWN_TEXT + (0 if has_words else costs.PATTERN)))
        for own, lines in lines_of.items():
            number = next((n for n, line in enumerate(lines, 1) if occurs_in(value, line)), 0)
            cost = costs.LINE + own * (costs.OWN_TEXT / 2 if has_words else costs.PATTERN)
            if number:
                options.append((ReadMode("", own, number), cost + 0.2 * min(number - 1, 6)))
            if lines and number == len(lines):
                options.append((ReadMode("", own, -1), cost + 0.3))
    for mode, cost in options:
        for text in mode.field().cut(lines_of[mode.own]):
            if without_spaces(text) == without_spaces(value):
                yield mode, cost, False
            elif len(text) <= LONGEST_TEXT and occurs_in(value, text):
                yield mode, cost, True


def labels_before(page: ExamplePage, location: Location) -> Iterator[tuple[str, float]]:
    """Texts that may label the value: those just before it, and the headings of what it stands in."""
    if location.text_node < 0:
        near = []
    else:
        near = page.text_nodes[max(location.text_node - _TEXTS_BEFORE, 0) : location.text_node + 1][::-1]
    for distance, text_node in enumerate(dict.fromkeys([*near, *_headings(location.element)])):
        found = _LABEL.match(tree.folded(text_node.text))
        label, colon = found.groups() if found else ("", "")
        if len(label) > _LONGEST_LABEL or not re.search(r"[^\W\d]", labels.stem(label)):
            continue
        if colon or _is_set_as_label(text_node):
            wordiness = 0 if colon else costs.WORD_OF_A_HEADING * max(len(label.split()) - 2, 0)
            yield label, costs.LABEL + wordiness + costs.TEXT_BEFORE_THE_VALUE * min(distance, 8)
        elif distance in (1, 2):
            yield label, costs.PLAIN_TEXT_AS_LABEL + costs.TEXT_BEFORE_THE_VALUE * distance


def _headings(element: Element) -> Iterator[TextNode]:
    for holder in itertools.islice([element, *element.iterancestors()], _ANCESTORS):
        before = holder.itersiblings(*labels.HEADINGS, *costs.LABEL_TAGS, preceding=True)
        sources = [holder, *itertools.islice(before, 1)]
        if holder.tag == "td":
            column = len(list(holder.itersiblings(preceding=True))) + 1
            sources += holder.xpath("(ancestor::table[1]//tr)[1]/th[$column]", column=column)
        for source in sources:
            yield from itertools.islice(labels.text_nodes(source), 1)


def _is_set_as_label(text_node: TextNode) -> bool:
    after = text_node.element.tail or ""
    if not text_node.is_tail and after.lstrip().startswith(":"):
        return True
    if text_node.parent.tag == "td" and text_node.parent.getprevious() is None:
        return True
    return any(
        holder.tag in costs.LABEL_TAGS
        or holder.tag in labels.HEADINGS
        or costs.LABEL_NAMES.search(holder.get("class", ""))
        for holder in (text_node.parent, *itertools.islice(text_node.parent.iterancestors(), 1))
    )
