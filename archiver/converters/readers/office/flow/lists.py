"""Nested lists from paragraphs that know only their level, label and indent."""

import re
from dataclasses import dataclass

from archiver.converters.document import Element, element
from archiver.converters.readers.office.flow.model import Marker

# The labels that Markdown can show by itself. Any other becomes the start of its item's text.
_DECIMAL = re.compile(r"(0|[1-9][0-9]{0,8})[.)]?")
_SAME_INDENT = 6  # points


def number_of(marker: Marker) -> int | None:
    return int(match[1]) if (match := _DECIMAL.fullmatch(marker.label)) else None


@dataclass(slots=True)
class _OpenItem:
    """The last item of a list that may still grow."""

    marker: Marker
    indent: float
    number: int | None
    parent: Element
    item: Element


class Nesting:
    """Gathers blocks, putting each into the list item where it belongs."""

    def __init__(self) -> None:
        self.blocks: list[Element] = []
        self._open: list[_OpenItem] = []

    def add(self, block: Element, marker: Marker | None = None, indent: float = 0) -> None:
        if marker is None:
            # A paragraph that is indented like an item's text goes on with that item.
            while self._open and not 0 < self._open[-1].indent <= indent + 1:
                self._open.pop()
        else:
            while self._open and _depth(marker, indent, self._open[-1]) < 0:
                self._open.pop()
            if not marker.continues:
                self._start_item(marker, indent)
        self.add_here(block)

    def add_here(self, block: Element) -> None:
        """Add a block beside the one before it."""
        (self._open[-1].item if self._open else self.blocks).append(block)

    def _start_item(self, marker: Marker, indent: float) -> None:
        number = number_of(marker)
        sibling = self._open.pop() if self._open and _depth(marker, indent, self._open[-1]) == 0 else None
        if sibling and number == (None if sibling.number is None else sibling.number + 1):
            parent = sibling.parent
        elif number is None and self._open and self._open[-1].item[-1].tag == "ul":
            parent = self._open[-1].item[-1]  # the item before skipped a level
        else:
            parent = element("ul") if number is None else element("ol", start=str(number))
            self.add_here(parent)
        item = element("li")
        parent.append(item)
        self._open.append(_OpenItem(marker, indent, number, parent, item))


def _depth(marker: Marker, indent: float, other: _OpenItem) -> float:
    """Above 0 if the paragraph lies deeper than the other, and 0 if they are siblings."""
    # Levels count within one list; between two, what the eye sees is the indent.
    if marker.list_id != other.marker.list_id and indent and other.indent:
        return 0 if abs(indent - other.indent) < _SAME_INDENT else indent - other.indent
    return marker.level - other.marker.level
