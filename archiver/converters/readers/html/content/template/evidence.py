"""What one sample page says about each of its slots: whether the box there looks like frame."""

from collections.abc import Iterator
from typing import NamedTuple

from archiver.converters.document import HEADINGS
from archiver.converters.readers.html.content import clues
from archiver.converters.readers.html.content.boxes import PROSE_WORDS, HtmlBox, Sums
from archiver.converters.readers.html.content.template.own_text import SamplePage
from archiver.converters.readers.html.content.template.slots import terms_of, unlinked_words

_PAGER_WORDS = 40
_MENU_LINKS = 3
_FEW_LINKS = 8
_NEAR_BOXES = 20
_FLOW = frozenset({*HEADINGS, "p", "pre", "ul", "ol", "dl", "blockquote", "figure", "details"})


class Sighting(NamedTuple):
    """One box in one slot of one page."""

    page: SamplePage
    box: HtmlBox
    is_outside: bool = False  # of the box that holds the content
    is_frame: bool = False
    may_be_pager: bool = False  # it is frame if other pages have the same link labels there


class FrameEvidence:
    """Outside the content's container, whatever repeats is frame. Inside it, only menus and inserts are."""

    def __init__(self, page: SamplePage, container: HtmlBox) -> None:
        self._page, self._boxes, self._container = page, page.boxes, container
        self._words, self._unlinked, self._links = page.slots.words, page.slots.unlinked, page.slots.links
        self._text, self._text_box = page.text_range(container), page.text_box(container)
        self._page_links = Sums(box.page_links for box in page.boxes)
        self._controls = Sums(box.controls for box in page.boxes)

    def sightings(self) -> Iterator[Sighting]:
        shown = Sums(map(bool, self._page.slots.texts))
        warning_end = 0
        for box in filter(shown.within, self._boxes[1:]):
            if not self._overlaps_text(box) and self._is_warning(box):
                warning_end = max(warning_end, box.end)
            if sighting := Sighting(self._page, box) if box.index < warning_end else self._judge(box):
                yield sighting

    def _judge(self, box: HtmlBox) -> Sighting | None:
        """None where this page cannot tell."""
        content, is_inside = Sighting(self._page, box), self._container.holds(box)
        is_beside_text = self._overlaps_text(self._boxes[box.parent])
        if self._overlaps_text(box) or (is_inside and not is_beside_text):
            return self._judge_site_menu(box) if self._is_site_menu(box) else content
        if not (is_beside_text or self._is_panel(box)):  # a label or a sentence goes with the box around it
            return content if self._page.own.within(box) else None
        if self._holds_data(box):
            return content
        return (
            self._judge_inside(box) if is_inside and not self._stands_apart(box) else self._judge_outside(box)
        )

    def _judge_site_menu(self, box: HtmlBox) -> Sighting | None:
        """The headline may stand in a banner, above both the sidebar and the text."""
        if self._page.entries.stop <= box.index and box.end <= self._text_box.index:
            return Sighting(self._page, box, is_outside=True, is_frame=True)
        is_in_text = self._text_box is not self._container and self._text_box.holds(box)
        return Sighting(self._page, box) if is_in_text else None

    def _judge_outside(self, box: HtmlBox) -> Sighting:
        words = self._words.within(box)
        if self._page.has_layout:
            is_frame = self._is_repeated(box) and self._is_panel(box)
        else:
            is_links = self._page.own.within(box) <= 0.1 * words + 1 and self._is_navigation(box)
            is_suspect = 3 * self._unlinked.within(box) < 2 * words or self._is_named(box, clues.FRAME)
            is_frame = (
                self._is_repeated(box) or is_links or (is_suspect and 5 * self._page.kept.within(box) < words)
            )
        return Sighting(self._page, box, True, is_frame, self._may_be_pager(box))

    def _judge_inside(self, box: HtmlBox) -> Sighting:
        page, opening = self._page, self._opening(box).text
        is_frame = self._is_repeated(box) and (
            self._controls.within(box) > 0 or self._is_named(box, clues.INSERTS)
        )
        if not page.has_layout and page.own.within(box) < 2:
            is_menu = self._links.within(box) > 0 or any(map(page.is_trail, self._boxes[box.span]))
            is_frame |= (
                is_menu and box.end <= page.headline.index and self._unlinked.within(box) < PROSE_WORDS / 2
            )
            is_frame |= self._is_repeated(box) and bool(clues.COPYRIGHT.match(opening))
            is_frame |= bool(clues.LINK_BOX_TITLE.fullmatch(opening))
        parts = (self._before(box), *self._boxes[box.span])
        is_section = any(part.tag in HEADINGS and part.index > page.headline.index for part in parts)
        return Sighting(page, box, False, is_frame, self._may_be_pager(box) and not is_section)

    def _stands_apart(self, box: HtmlBox) -> bool:
        """On a page with no box around its content: whether this one is a header or a footer."""
        page, whole = self._page, self._words.within(self._boxes[0])
        if (
            page.has_layout
            or box.parent != self._container.index
            or self._words.within(self._container) < whole
        ):
            return False
        if box.index < page.headline.index:
            has_menu = self._links.through(page.headline) > self._links.through(box) - self._links.within(box)
            return has_menu or box.tag not in _FLOW
        previous = box.element.getprevious()
        if previous is not None and previous.tag == "hr":
            return True
        is_footer = (
            self._words.through(box) == whole or self._links.within(box) > 0 or self._before(box).links > 1
        )
        return is_footer and box.tag not in _FLOW and self._opening(box).tag not in HEADINGS

    def _overlaps_text(self, box: HtmlBox) -> bool:
        return box.index < self._text.stop and box.end > self._text.start

    def _is_repeated(self, box: HtmlBox) -> bool:
        return self._page.own.within(box) < 1 and self._page.repeated.within(box) >= 0.9 * self._words.within(
            box
        )

    def _is_site_menu(self, box: HtmlBox) -> bool:
        words = self._words.within(box)
        is_links = self._links.within(box) >= _MENU_LINKS and self._page.own.within(box) <= 0.1 * words
        return (
            is_links and 2 * self._page.repeated.within(box) >= words and not box.holds(self._page.headline)
        )

    def _is_navigation(self, box: HtmlBox) -> bool:
        """Links that differ by page, as under "See also", are content if the page alone keeps them."""
        words, links = self._words.within(box), self._links.within(box)
        if box.index < self._page.headline.index or 2 * self._page_links.within(box) >= links:
            return True
        is_pager = links <= 2 and self._opening(box).tag not in HEADINGS
        return (
            is_pager
            or 2 * self._page.repeated.within(box) >= words
            or 2 * self._page.kept.within(box) < words
        )

    def _is_panel(self, box: HtmlBox) -> bool:
        has_parts = self._links.within(box) > 0 or self._controls.within(box) > 0
        return has_parts or bool(clues.COPYRIGHT.match(box.text)) or self._is_named(box, clues.INSERTS)

    def _may_be_pager(self, box: HtmlBox) -> bool:
        if not self._links.within(box) or self._words.within(box) > _PAGER_WORDS:
            return False
        return not any(part.text.endswith(".") and part.tag == "p" for part in self._boxes[box.span])

    def _is_warning(self, box: HtmlBox) -> bool:
        """A warning belongs to the content unless a menu lies between them."""
        is_named = self._is_named(box, clues.WARNINGS) and not clues.COOKIE_NOTICE.search(box.name)
        if not (
            is_named
            or (clues.WARNING.match((opening := self._opening(box)).text) and unlinked_words(opening))
        ):
            return False
        between = (
            *self._boxes[box.end : self._container.index],
            *self._boxes[self._container.end : box.index],
        )
        return sum(part.links for part in between) < _FEW_LINKS

    def _holds_data(self, box: HtmlBox) -> bool:
        """Code, a price, a download or a byline is content wherever it stands."""
        own = [part for part in self._boxes[box.span] if not self._page.is_repeated[part.index]]
        if (
            any(part.tag == "pre" for part in own)
            or 0 < sum(bool(clues.PRICE.search(part.text)) for part in own) < 3
        ):
            return True
        if self._links.within(box) >= _FEW_LINKS:
            return False
        links = (link for part in own if part.links for link in part.element.iter("a"))
        is_byline = any(link.get("rel", "").endswith(("author", "tag")) for link in box.element.iter("a"))
        return is_byline or any(clues.DOWNLOAD.search(link.get("href", "")) for link in links)

    @staticmethod
    def _is_named(box: HtmlBox, names: frozenset[str]) -> bool:
        return not names.isdisjoint(terms_of(box))

    def _opening(self, box: HtmlBox) -> HtmlBox:
        return self._first_with_text(range(box.index, box.end)) or box

    def _before(self, box: HtmlBox) -> HtmlBox:
        return self._first_with_text(range(box.index - 1, max(box.index - _NEAR_BOXES, 0), -1)) or box

    def _first_with_text(self, indexes: range) -> HtmlBox | None:
        return next((self._boxes[index] for index in indexes if self._boxes[index].text), None)
