"""What one sample page says about each of its slots: whether the box there looks like frame."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from archiver.converters.document import HEADINGS
from archiver.converters.readers.html.content import clues
from archiver.converters.readers.html.content.boxes import PROSE_WORDS, HtmlBox, Sums
from archiver.converters.readers.html.content.template.slots import (
    PageSlots,
    terms_of,
    unlinked_words,
    words_in,
)

_CONTAINER_SHARE = 0.85  # of the page's own words
_FEWEST_OWN_WORDS = 12
_PICTURE_WORDS = 5  # what a picture of the page's own counts for
_PAGER_WORDS = 40
_FLOW = frozenset({*HEADINGS, "p", "pre", "ul", "ol", "dl", "blockquote", "figure", "details"})


class Sighting(NamedTuple):
    """One box in one slot of one page."""

    page: "SamplePage"
    box: HtmlBox
    is_outside: bool = False  # of the box that holds the content
    is_frame: bool = False
    may_be_pager: bool = False  # it is frame if other pages have the same link labels there


class SamplePage:
    """A page's own words are those that are outside links, and that other pages do not repeat in that place.

    `kept` is the choice without a template. It is None where a known layout has already cut the page down.
    """

    def __init__(
        self, key: str, slots: PageSlots, is_repeated: Sequence[bool], kept: Sequence[bool] | None
    ) -> None:
        self.key, self.slots, self.is_repeated = key, slots, is_repeated
        self._boxes = boxes = slots.boxes
        self._has_layout = kept is None
        self._headline = slots.headline(is_repeated) or boxes[0]
        own = [self._own_words(box) for box in boxes]
        kept = kept or [True] * len(boxes)
        self._own = Sums(own)
        self._kept = Sums(box.words * kept[box.index] for box in boxes)
        self._content = Sums(words * is_kept for words, is_kept in zip(own, kept, strict=True))
        self._repeated = Sums(box.words * is_repeated[box.index] for box in boxes)
        self._shown = Sums(map(bool, slots.texts))
        self._page_links = Sums(box.page_links for box in boxes)
        self._controls = Sums(box.controls for box in boxes)
        self._prose = [box for box in boxes if kept[box.index] and _is_prose(box, own[box.index])]

    def _own_words(self, box: HtmlBox) -> float:
        if self.is_repeated[box.index] or not self.slots.texts[box.index]:
            return 0
        if not box.text:
            return 0 if box.links else _PICTURE_WORDS
        is_title = box.words < PROSE_WORDS and self.slots.title_words.issuperset(words_in(box.text))
        return 0 if is_title else unlinked_words(box)

    def own_container(self) -> HtmlBox | None:
        """The innermost box around the headline and nearly all of the page's own words, if it has enough."""
        total = self._content.within(self._boxes[0])
        around = self.slots.above(self._headline) if total >= _FEWEST_OWN_WORDS else ()
        return next((box for box in around if self._content.within(box) >= _CONTAINER_SHARE * total), None)

    def paths_to_headline(self) -> list[int]:
        return [self.slots.paths[box.index] for box in self.slots.above(self._headline)]

    def sightings(self, containers: Container[int]) -> Iterator[Sighting]:
        """`containers` are the paths that hold most pages' content. An index has too little text to tell."""
        known = (box for box in self.slots.above(self._headline) if self.slots.paths[box.index] in containers)
        found = list(filter(None, [self.own_container(), next(known, None)]))
        if not found:
            return
        container = min(found, key=lambda box: box.index)
        text = [self._headline.index, *(box.index for box in self._prose if container.holds(box))]
        first, last = min(text), max(text)
        warning_end = 0
        for box in self._boxes[1:]:
            if not self._shown.within(box):
                continue
            parent = self._boxes[box.parent]
            is_beside_text = parent.index <= last and parent.end > first
            if box.index <= last and box.end > first:
                yield Sighting(self, box)
            elif box.index < warning_end or self._is_warning(box):
                warning_end = max(warning_end, box.end)
                yield Sighting(self, box)
            elif not (is_beside_text or self._is_panel(box)) or self._holds_data(box):
                yield Sighting(self, box)
            elif container.holds(box):
                yield self._inside(box, container) if is_beside_text else Sighting(self, box)
            else:
                yield self._outside(box, container)

    def _outside(self, box: HtmlBox, container: HtmlBox) -> Sighting:
        words, own = self.slots.words.within(box), self._own.within(box)
        is_repeated = own < 1 and self._repeated.within(box) >= 0.9 * words
        if self._has_layout:
            return Sighting(self, box, True, is_repeated and self._is_panel(box), self._may_be_pager(box))
        is_links = own <= 0.1 * words + 1 and not self._lists_further_reading(box, container)
        is_suspect = 3 * self.slots.unlinked.within(box) < 2 * words or not clues.FRAME.isdisjoint(
            terms_of(box)
        )
        is_dropped = is_suspect and 5 * self._kept.within(box) < words
        return Sighting(self, box, True, is_repeated or is_links or is_dropped, self._may_be_pager(box))

    def _inside(self, box: HtmlBox, container: HtmlBox) -> Sighting:
        """Beside the content's own paragraphs, repeating is not enough: a warning or a heading may repeat."""
        words, own = self.slots.words.within(box), self._own.within(box)
        is_repeated = own < 1 and self._repeated.within(box) >= 0.9 * words
        is_frame = is_repeated and (
            self._controls.within(box) > 0 or not clues.INSERTS.isdisjoint(terms_of(box))
        )
        if not self._has_layout and own < 2:
            is_frame |= box.end <= self._headline.index and self._is_menu(box)
            is_frame |= is_repeated and bool(clues.COPYRIGHT.match(self._opening(box).text))
            is_frame |= bool(clues.LINK_BOX_TITLE.fullmatch(self._opening(box).text))
            is_whole_page = self.slots.words.within(container) >= self.slots.words.within(self._boxes[0])
            if is_whole_page and box.parent == container.index and self._stands_apart(box):
                return self._outside(box, container)
        before = next(
            (self._boxes[index] for index in range(box.index - 1, 0, -1) if self._boxes[index].text), box
        )
        is_section = any(
            part.tag in HEADINGS
            for part in (before, *self._boxes[box.span])
            if part.index > self._headline.index
        )
        return Sighting(self, box, False, is_frame, self._may_be_pager(box) and not is_section)

    def _is_menu(self, box: HtmlBox) -> bool:
        return self.slots.links.within(box) > 0 and self.slots.unlinked.within(box) < PROSE_WORDS / 2

    def _is_panel(self, box: HtmlBox) -> bool:
        """Whether it could be a part of the frame on its own, unlike a label or a sentence."""
        has_parts = self.slots.links.within(box) > 0 or self._controls.within(box) > 0
        return (
            has_parts or bool(clues.COPYRIGHT.match(box.text)) or not clues.INSERTS.isdisjoint(terms_of(box))
        )

    def _may_be_pager(self, box: HtmlBox) -> bool:
        is_brief = self.slots.words.within(box) <= _PAGER_WORDS
        is_sentence = any(part.text.endswith(".") and part.tag == "p" for part in self._boxes[box.span])
        return self.slots.links.within(box) > 0 and is_brief and not is_sentence

    def _stands_apart(self, box: HtmlBox) -> bool:
        """On a page with no box around its content: whether this one is unlike the text's blocks."""
        before = box.element.getprevious()
        if box.index < self._headline.index or (before is not None and before.tag == "hr"):
            return True
        return box.tag not in _FLOW and self._opening(box).tag not in HEADINGS

    def _is_warning(self, box: HtmlBox) -> bool:
        is_named = not clues.WARNINGS.isdisjoint(terms_of(box)) and not clues.COOKIE_NOTICE.search(box.name)
        opening = self._opening(box)
        return is_named or bool(clues.WARNING.match(opening.text) and unlinked_words(opening) >= 1)

    def _holds_data(self, box: HtmlBox) -> bool:
        """Code, prices and downloads are content wherever they stand."""
        parts = self._boxes[box.span]
        own = [part for part in parts if not self.is_repeated[part.index]]
        links = (
            link
            for part in own
            if part.links and part.end == part.index + 1
            for link in part.element.iter("a")
        )
        has_download = self.slots.links.within(box) < 10 and any(
            clues.DOWNLOAD.search(a.get("href", "")) for a in links
        )
        prices = sum(bool(clues.PRICE.search(part.text)) for part in own)
        return has_download or 0 < prices < 3 or any(part.tag == "pre" for part in parts)

    def _lists_further_reading(self, box: HtmlBox, container: HtmlBox) -> bool:
        """A section such as "See also": a heading and links that differ by page, right after the content."""
        if (
            box.index != container.end
            or self._opening(box).tag not in ("h2", "h3")
            or self._page_links.within(box)
        ):
            return False
        return 2 * self._repeated.within(box) < self.slots.words.within(box) and self._kept.within(box) > 0

    def _opening(self, box: HtmlBox) -> HtmlBox:
        return next(
            (self._boxes[index] for index in range(box.index, box.end) if self._boxes[index].text), box
        )


def _is_prose(box: HtmlBox, own_words: float) -> bool:
    return own_words >= (1 if box.tag == "pre" else 5 if box.tag == "p" else PROSE_WORDS) and not (
        box.tag == "table" and box.links > 1 and own_words < _PAGER_WORDS
    )
