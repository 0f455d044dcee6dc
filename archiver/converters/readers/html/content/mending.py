"""Closing the holes that a choice of single blocks leaves in a page's content."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from archiver.converters.document import HEADINGS
from archiver.converters.readers.html.content.outline import LISTS, PROSE_WORDS, Box, Sums
from archiver.converters.readers.html.editing import has

_FLOW = LISTS | {*HEADINGS, "p", "pre", "table", "figure", "blockquote", "details", "math"}
_CAPTION_WORDS = 60
_ESSAY_WORDS = 400


def mend(boxes: Sequence[Box], chosen: Sequence[bool]) -> list[bool]:
    """From the chosen blocks, of which there is at least one, to all the boxes to keep."""
    return _Mender(boxes, chosen).mend()


class _Mender:
    """Repairs only ever add. They judge by the first choice, so that one cannot set off another."""

    def __init__(self, boxes: Sequence[Box], chosen: Sequence[bool]) -> None:
        self._boxes = boxes
        self._blocks = [box for box in boxes if box.text]
        self._kept = list(chosen)
        self._words = Sums(box.words for box in boxes)
        self._chosen = Sums(box.words * chosen[box.index] for box in boxes)
        enough = 0.9 * self._chosen.within(boxes[0])
        around = (box for box in reversed(boxes) if self._chosen.within(box) - box.words >= enough)
        self._core = next(around, boxes[0])  # the innermost box around nearly all that was chosen

    def mend(self) -> list[bool]:
        children: dict[int, list[Box]] = defaultdict(list)
        for box in self._boxes[1:]:
            children[box.parent].append(box)
        for index, siblings in children.items():
            if self._chosen.within(parent := self._boxes[index]):
                self._mend_family(parent, siblings)
        self._keep_headline()
        self._keep_exhibits()
        self._keep_headings()
        self._keep_textless()
        return self._kept

    def _keep(self, box: Box) -> None:
        self._kept[box.span] = [True] * (box.end - box.index)

    def _extent(self) -> range:
        """From the first kept block to the last."""
        kept = [box.index for box in self._blocks if self._kept[box.index]]
        return range(kept[0], kept[-1])

    def _mend_family(self, parent: Box, children: list[Box]) -> None:
        if parent.tag in LISTS:
            self._mend_list(parent, children)
        elif parent.tag in ("li", "dd") and any(map(self._is_chosen_paragraph, children)):
            self._keep(parent)  # an item of running text, unlike a card or a post, has no frame of its own
        elif parent.tag == "table":
            self._mend_table(parent)
        elif parent.is_prose and self._kept[parent.index]:
            for child in children:  # these stand between its words
                if child.tag in _FLOW or self._words.within(child) < PROSE_WORDS:
                    self._keep(child)
        else:
            self._mend_flow(children)

    def _mend_list(self, whole: Box, items: list[Box]) -> None:
        """A list of content loses no item. One that is mostly dropped lays out the page."""
        if 3 * self._chosen.within(whole) >= self._words.within(whole):
            for item in items:
                if not self._chosen.within(item):
                    self._keep(item)

    def _mend_table(self, table: Box) -> None:
        """A table of data, unlike one that lays out a page, has header cells or only short ones."""
        parts = self._boxes[table.span][1:]
        if any(part.tag == "table" for part in parts):
            return
        is_terse = all(self._words.within(part) < _CAPTION_WORDS for part in parts if part.tag == "td")
        if is_terse or any(part.tag == "th" for part in parts):
            self._keep(table)

    def _mend_flow(self, siblings: list[Box]) -> None:
        """Between the paragraphs of one text, whatever is text, a table or a picture belongs to it."""
        chosen = [number for number, box in enumerate(siblings) if self._chosen.within(box)]
        first = next((n for n in chosen if self._is_chosen_paragraph(siblings[n])), None)
        if first is not None:
            last = max(number for number, box in enumerate(siblings) if box.tag in _FLOW and box.is_prose)
            for box in siblings[first : max(last, chosen[-1]) + 1]:
                if box.tag in _FLOW or self._wraps_an_exhibit(box):
                    self._keep(box)

    def _is_chosen_paragraph(self, box: Box) -> bool:
        return box.tag == "p" and box.is_prose and self._chosen.within(box) > 0

    def _wraps_an_exhibit(self, wrapper: Box) -> bool:
        parts = self._boxes[wrapper.span]
        if any(part.tag in ("table", "figure") for part in parts):
            return True
        is_caption = self._words.within(wrapper) < _CAPTION_WORDS
        is_teaser = any(part.controls or 2 * part.linked > len(part.text) for part in parts)
        return is_caption and not is_teaser and any(part.images for part in parts)

    def _keep_headline(self) -> None:
        headlines = [box for box in self._blocks if box.tag == "h1"]
        if headlines and not any(self._kept[box.index] for box in headlines):
            start = next((box.index for box in self._blocks if box.is_prose and self._kept[box.index]), 0)
            self._keep(min(headlines, key=lambda box: (box.index > start, abs(box.index - start))))

    def _keep_exhibits(self) -> None:
        """Code, tables with a header, captioned pictures and long texts are hardly ever frame."""
        extent = self._extent()
        for box in self._blocks:
            is_table = box.tag == "table" and self._core.holds(box) and has(box.element, "th")
            is_figure = box.tag == "figure" and box.index in extent and 2 * box.linked < len(box.text)
            is_essay = box.words >= _ESSAY_WORDS and box.is_prose and self._core.holds(box)
            is_essay &= box.tag not in ("nav", "footer")
            if box.tag == "pre" or is_table or is_figure or is_essay:
                self._kept[box.index] = True

    def _keep_headings(self) -> None:
        """Kept text keeps the heading right above it."""
        for following, box in pairwise(reversed(self._blocks)):
            is_peer = following.tag in HEADINGS and following.tag <= box.tag
            if box.tag in HEADINGS and self._kept[following.index] and not is_peer:
                self._keep(box)

    def _keep_textless(self) -> None:
        """A picture, a rule or a video goes with the text of the smallest box around it."""
        kept = Sums(self._kept)
        extent = self._extent()
        for box in self._boxes[1:]:
            parent = self._boxes[box.parent]
            if self._words.within(box) or not kept.within(parent):
                continue
            is_among_chosen = 2 * self._chosen.within(parent) > self._words.within(parent)
            is_in_content = is_among_chosen or self._core.holds(box)
            is_page_edge = parent.index == 0 or box.tag in ("header", "footer", "nav")
            if box.index in extent or (is_in_content and not is_page_edge):
                self._keep(box)
