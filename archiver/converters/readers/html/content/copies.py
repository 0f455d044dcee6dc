"""Drop the second copy of a text that a page has once for each screen size, or again in a carousel."""

from collections.abc import Sequence

from archiver.converters.readers.html.content import clues
from archiver.converters.readers.html.content.boxes import HtmlBox

_FEWEST_WORDS = 4
_DATA = frozenset({"pre", "td", "th"})


def without_copies(boxes: Sequence[HtmlBox], kept: Sequence[bool]) -> list[bool]:
    """A text that merely recurs, such as a warning, stays: a copy is in a box with a telling name."""
    variant = [0] * len(boxes)  # the index of the nearest box with such a name
    is_hidden = [False] * len(boxes)
    for box in boxes[1:]:
        is_variant = clues.SCREEN_VARIANT.search(box.name) and not clues.TAB_PANEL.search(box.name)
        variant[box.index] = box.index if is_variant else variant[box.parent]
        is_hidden[box.index] = is_hidden[box.parent] or bool(clues.UNSEEN.search(box.name))
    rest = list(kept)
    originals: dict[str, HtmlBox] = {}
    texts = (box for box in boxes if kept[box.index] and box.words >= _FEWEST_WORDS and box.tag not in _DATA)
    for box in sorted(texts, key=lambda box: is_hidden[box.index]):  # a later step may drop a hidden one
        rest[box.index] = variant[box.index] == variant[originals.setdefault(box.text, box).index]
    return rest
