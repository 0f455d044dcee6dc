"""The numbers of OpenDocument's list items and headings."""

from typing import NamedTuple

from archiver.converters.document import Element
from archiver.converters.readers.office.flow.model import Marker
from archiver.converters.readers.office.flow.numbering import Counter
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.odf.names import TEXT, XML
from archiver.converters.readers.office.odf.styles import Styles


class ListLevel(NamedTuple):
    """A level of a list."""

    counter: Counter
    style_name: str
    depth: int


class Lists:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._headings = Counter()
        self._by_id: dict[str | None, Counter] = {}
        self._last_by_style: dict[str, Counter] = {}

    def enter(self, source: Element, outer: ListLevel | None) -> ListLevel:
        """Start a text:list or a text:numbered-paragraph."""
        name = source.get(TEXT + "style-name") or (outer.style_name if outer else self._style_of_text(source))
        if outer:
            return ListLevel(outer.counter, name, outer.depth + 1)
        earlier_id = source.get(TEXT + "continue-list") or source.get(TEXT + "list-id")
        goes_on = source.get(TEXT + "continue-numbering") == "true"
        earlier = (
            self._by_id.get(earlier_id) if earlier_id else self._last_by_style.get(name) if goes_on else None
        )
        counter = self._by_id[source.get(XML + "id", earlier_id)] = self._last_by_style[name] = (
            earlier or Counter()
        )
        return ListLevel(counter, name, integer(source.get(TEXT + "level"), 1) - 1)

    def next_marker(self, place: ListLevel, item: Element) -> Marker:
        levels = self._styles.list_style(item.get(TEXT + "style-override") or place.style_name).levels
        label = place.counter.label(levels, place.depth, _start(item))
        is_unmarked = not label and place.depth in levels and levels[place.depth].style != "bullet"
        return self.continuation(place) if is_unmarked else Marker(place.counter, place.depth, label)

    def continuation(self, place: ListLevel) -> Marker:
        return Marker(place.counter, place.depth, continues=True)

    def indent(self, place: ListLevel) -> float:
        return self._styles.list_style(place.style_name).indents.get(place.depth, 0)

    def heading_marker(self, heading: Element, level: int) -> Marker | None:
        if heading.get(TEXT + "is-list-header") == "true":
            return None
        label = self._headings.label(self._styles.list_style("").levels, level - 1, _start(heading))
        return Marker("headings", level - 1, label) if label else None

    def _style_of_text(self, source: Element) -> str:
        first = next(source.iter(TEXT + "p", TEXT + "h"), source)
        return self._styles.paragraph(first.get(TEXT + "style-name", "")).list_style or "none"


def _start(item: Element) -> int | None:
    start = item.get(TEXT + "start-value")
    return integer(start) if start and integer(start, -1) >= 0 else None
