"""Removing from the page the boxes that were not chosen."""

from collections.abc import Sequence

from archiver.converters.document import Element
from archiver.converters.readers.html.content.outline import Box, Sums


def prune(boxes: Sequence[Box], kept: Sequence[bool]) -> None:
    """Remove each box that is not kept and holds none that is."""
    count = Sums(kept)
    index = 1
    while index < len(boxes):
        box = boxes[index]
        if not count.within(box):
            _remove(box.element)
            index = box.end
        else:
            index += 1


def _remove(element: Element) -> None:
    """An empty block stays where it carries anchors, holds a column's place or parts two texts."""
    anchors = [
        inner
        for inner in element.iterdescendants("a", "span")
        if not inner.text and not len(inner) and (inner.get("id") or inner.get("name"))
    ]
    own_id, parent = element.get("id"), element.getparent()
    is_cell = element.tag in ("td", "th")
    if parent is not None and not (anchors or own_id or is_cell or (element.tail or "").strip()):
        parent.remove(element)
        return
    element.clear(keep_tail=True)
    element.tag = "td" if is_cell else "div"
    if own_id:
        element.set("id", own_id)
    for anchor in anchors:
        anchor.tail = None
        element.append(anchor)
