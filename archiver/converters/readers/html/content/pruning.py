"""Removing from the page the boxes that were not chosen."""

from collections.abc import Sequence

from archiver.converters.document import Element
from archiver.converters.readers.html.content.boxes import NOT_BOXES, HtmlBox, Sums
from archiver.converters.readers.html.editing import become


def prune(boxes: Sequence[HtmlBox], kept: Sequence[bool]) -> None:
    """Remove each box that is not kept and holds none that is."""
    count = Sums(kept)
    index = 0
    while index < len(boxes):
        box = boxes[index]
        if index and not count.within(box):
            _remove(_with_its_link(box.element))
            index = box.end
        else:
            if box.links and not kept[index] and box.linked > len(box.text) - box.words:
                _remove_loose_links(box.element)
            index += 1


def _remove_loose_links(wrapper: Element) -> None:
    """Links such as "Skip to content", which stand in no sentence and in no box of their own."""
    for link in wrapper.findall("a[@href]"):
        if all(inner.tag in ("span", "b", "i") for inner in link.iterdescendants()):
            _remove(link)


def _with_its_link(element: Element) -> Element:
    """A link around a box, and around nothing else, would be left with no text."""
    link = element.getparent()
    if link is None or link.tag != "a" or element.getprevious() is not None or element.getnext() is not None:
        return element
    return element if (link.text or "").strip() or (element.tail or "").strip() else link


def _remove(element: Element) -> None:
    """An empty block stays where it carries anchors, holds a column's place or parts two texts."""
    anchors = [
        inner
        for inner in element.iterdescendants("a", "span")
        if not inner.text and not len(inner) and (inner.get("id") or inner.get("name"))
    ]
    parent, following = element.getparent(), element.getnext()
    is_cell = element.tag in ("td", "th")
    precedes_text = (element.tail or "").strip() or (following is not None and following.tag in NOT_BOXES)
    if parent is not None and not (anchors or element.get("id") or is_cell or precedes_text):
        parent.remove(element)
        return
    become(element, "td" if is_cell else "div")
    for anchor in anchors:
        anchor.tail = None
        element.append(anchor)
