"""Find a template's frame in one page, and choose what to keep of the page."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy

from lxml import etree

from archiver.converters.document import HEADINGS, Element, element
from archiver.converters.readers.html.content import clues
from archiver.converters.readers.html.content.boxes import HtmlBox, Sums, split_boxes
from archiver.converters.readers.html.content.plain import PlainPage
from archiver.converters.readers.html.content.template.slots import (
    PageSlots,
    link_labels,
    terms_of,
    unlinked_words,
)
from archiver.converters.readers.html.editing import classes_of, is_hidden, is_in
from archiver.model.template import SiteTemplate

_SENTENCE_WORDS = 4
_LONG_TEXT_WORDS = 8


class TemplateMatch:
    """`frame` says for each box whether it is frame. `container` holds the content, if it is known."""

    def __init__(self, boxes: Sequence[HtmlBox], title: str, template: SiteTemplate) -> None:
        self._boxes, self._template = boxes, template
        self._page = page = PageSlots(boxes, title, template.names)
        self._is_known = [text in template.texts for text in page.texts]
        self._known = Sums(box.words * self._is_known[box.index] for box in boxes)
        self._unknown = Sums(unlinked_words(box) * (not self._is_known[box.index]) for box in boxes)
        headline = page.headline(self._is_known)
        self._headline = headline or boxes[0]
        around = (box for box in page.above(self._headline) if page.paths[box.index] in template.containers)
        self.container = next(around, None)
        self._entries = page.entries(self._headline, self._is_known)
        self.frame = [False] * len(boxes)
        if headline:  # or the page is nothing but frame, and a part of that is its content
            self._find_frame()

    def choose(self, choose_alone: Callable[[], list[bool]]) -> list[bool]:
        """For each box, whether to keep it. `choose_alone` is the choice without a template."""
        if not any(self.frame):
            return choose_alone()
        kept = [not is_frame for is_frame in self.frame]
        if (self._page.paths[self.container.index] if self.container else 0) in self._template.cluttered:
            alone = choose_alone()
            rest = [one and other for one, other in zip(kept, alone, strict=True)]
            return rest if any(rest[box.index] and box.text for box in self._boxes) else alone
        if doubtful := list(self._doubtful()):
            alone = choose_alone()
            for box in doubtful:
                kept[box.span] = [
                    one and other for one, other in zip(kept[box.span], alone[box.span], strict=True)
                ]
        for box in self._page.above(self._headline):
            if not box.index or (self.container and not self.container.holds(box)):
                kept[box.index] = (
                    False  # it stays for what it holds, but loses links such as "Skip to content"
                )
        shown = [box.index for box in self._boxes if kept[box.index] and self._page.texts[box.index]] or [0]
        for box in self._boxes:
            kept[box.index] &= box.tag != "hr" or shown[0] < box.index < shown[-1]  # it set the frame apart
        rest = PlainPage(self._boxes).without_panels(kept)
        if self.container:
            rest[self.container.span] = kept[self.container.span]
        return rest

    def frame_text(self) -> list[Element]:
        """What only the frame says, such as an address, if this is the page that keeps it."""
        kept = {key for key, slot in self._template.slots.items() if slot.kept_on == self._template.page != 0}
        boxes = (
            box for box in self._boxes if self._page.slots[box.index] in kept and all(self.frame[box.span])
        )
        found = {part.text: part for box in boxes for part in statements_in(box)}
        return list(map(_copy_of, found.values()))

    def _find_frame(self) -> None:
        index = 1
        while index < len(self._boxes):
            box = self._boxes[index]
            is_frame = not (box.holds(self._headline) or index in self._entries) and (
                self._mark_slot(box) or self._mark_by_text(box)
            )
            index = box.end if is_frame else index + 1

    def _mark_slot(self, box: HtmlBox) -> bool:
        slot = self._template.slots.get(self._page.slots[box.index])
        if slot is None:
            return False
        has_own_text = self._page.size(box, with_links=bool(slot.labels)) > slot.most_words
        if slot.labels and (has_own_text or link_labels(box).isdisjoint(slot.labels)):
            return False
        for part in self._boxes[box.span]:
            is_own = not self._is_known[part.index] and unlinked_words(part) >= _SENTENCE_WORDS
            self.frame[part.index] = not (has_own_text and (is_own or part.tag == "pre"))
        return True

    def _mark_by_text(self, box: HtmlBox) -> bool:
        """The frame's menus and texts are also known where another kind of page has put them."""
        if self.container and self.container.holds(box) and box.index > self._headline.index:
            return False
        known = self._known.within(box)
        if self._unknown.within(box) >= 1 or 2 * known <= self._page.words.within(box):
            return False
        if known < _LONG_TEXT_WORDS and self._page.links.within(box) < 2:
            return False
        is_last = self._unknown.through(box) >= self._unknown.within(self._boxes[0]) - 1
        has_text_above = self._unknown.through(box) - self._unknown.through(self._headline) >= 1
        if box.index > self._headline.index and not (is_last and has_text_above):
            return False
        self.frame[box.span] = [True] * (box.end - box.index)
        return True

    def _doubtful(self) -> Iterator[HtmlBox]:
        """The boxes that the template does not know, and whose names suggest frame."""
        index = 1
        while index < len(self._boxes):
            box = self._boxes[index]
            is_inside = index in self._entries or (self.container and self.container.holds(box))
            is_inside = is_inside or (box.tag in ("header", "footer") and is_in(box.element, "article"))
            terms = terms_of(box)
            is_open = not self.frame[index] and self._page.words.within(box) and not box.holds(self._headline)
            if terms & clues.NOTES:
                index = box.end
            elif is_open and terms & (clues.INSERTS if is_inside else clues.FRAME):
                yield box
                index = box.end
            else:
                index += 1


def statements_in(frame: HtmlBox) -> list[HtmlBox]:
    """The boxes in a part of the frame that say something, unlike labels, menus, forms and cookie notices."""
    if any(map(_is_interface, [frame.element, *frame.element.iterancestors()])):
        return []
    parts = split_boxes(frame.element)
    is_interface = [False] * len(parts)
    for part in parts:
        is_interface[part.index] = is_interface[part.parent] or _is_interface(part.element)
    if any(clues.COOKIE_WORDING.search(part.text) for part in parts):
        return []
    texts = [part for part in parts if part.text and not (is_interface[part.index] or part.controls)]
    groups = {
        part.parent for part in texts if unlinked_words(part) >= _SENTENCE_WORDS or _gives_contact(part)
    }
    return [
        part
        for part in texts
        if part.parent in groups
        and part.tag not in HEADINGS
        and (unlinked_words(part) >= 1 or _gives_contact(part))
    ]


def _is_interface(node: Element) -> bool:
    is_form = node.tag == "form" and node.getparent() is not None and node.find(".//h1") is None
    is_dialog = node.tag == "dialog" or node.get("role") == "dialog" or "modal" in classes_of(node)
    return is_form or is_dialog or is_hidden(node) or node.tag in ("button", "noscript", "label")


def _gives_contact(box: HtmlBox) -> bool:
    links = box.element.iter("a") if box.end == box.index + 1 and box.links <= 2 else ()
    is_number = sum(map(str.isdigit, box.text)) >= 4 and unlinked_words(box) >= 1
    return is_number or any(link.get("href", "").startswith(("mailto:", "tel:")) for link in links)


def _copy_of(box: HtmlBox) -> Element:
    if box.end > box.index + 1:
        return element("p", box.text)
    copy = deepcopy(box.element)
    copy.tail = None
    copy.attrib.clear()
    copy.tag = box.tag if box.tag in ("ul", "ol", "dl", "table") else "p"
    etree.strip_elements(copy, "img", "svg", "script", "style", "iframe", with_tail=False)
    return copy
