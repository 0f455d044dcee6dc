"""Fill the gaps that a block-by-block choice leaves in lists, tables and running text."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from archiver.converters.document import HEADINGS
from archiver.converters.readers.html.content.boxes import LISTS, PROSE_WORDS, HtmlBox, Sums
from archiver.converters.readers.html.editing import has

_FLOW = LISTS | {*HEADINGS, "p", "pre", "table", "figure", "blockquote", "details", "math"}
_CAPTION_WORDS = 60
_LONG_TEXT_WORDS = 400


def fill_gaps(boxes: Sequence[HtmlBox], chosen: Sequence[bool]) -> list[bool]:
    """For each box, whether to keep it. At least one block must be chosen."""
    return _GapFiller(boxes, chosen).fill_gaps()


class _GapFiller:
    """Each rule only adds boxes, and reads only the original choice, so no rule triggers another."""

    def __init__(self, boxes: Sequence[HtmlBox], chosen: Sequence[bool]) -> None:
        self._boxes = boxes
        self._blocks = [box for box in boxes if box.text]
        self._kept = list(chosen)
        self._words = Sums(box.words for box in boxes)
        self._chosen = Sums(box.words * chosen[box.index] for box in boxes)
        enough = 0.9 * self._chosen.within(boxes[0])
        around = (box for box in reversed(boxes) if self._chosen.within(box) - box.words >= enough)
        self._core = next(around, boxes[0])  # the innermost box around nearly all that was chosen

    def fill_gaps(self) -> list[bool]:
        children: dict[int, list[HtmlBox]] = defaultdict(list)
        for box in self._boxes[1:]:
            children[box.parent].append(box)
        for index, siblings in children.items():
            if self._chosen.within(parent := self._boxes[index]):
                self._fill_children(parent, siblings)
        self._keep_headline()
        self._keep_code_and_figures()
        self._keep_headings()
        self._keep_textless()
        return self._kept

    def _keep(self, box: HtmlBox) -> None:
        self._kept[box.span] = [True] * (box.end - box.index)

    def _extent(self) -> range:
        """From the first kept block to the last."""
        kept = [box.index for box in self._blocks if self._kept[box.index]]
        return range(kept[0], kept[-1])

    def _fill_children(self, parent: HtmlBox, children: list[HtmlBox]) -> None:
        if parent.tag in LISTS:
            self._fill_list(parent, children)
        elif parent.tag in ("li", "dd") and any(map(self._is_chosen_paragraph, children)):
            self._keep(parent)  # an item of running text, unlike a card or a post, has no frame of its own
        elif parent.tag == "table":
            self._fill_table(parent)
        elif parent.is_prose and self._kept[parent.index]:
            for child in children:  # these stand between its words
                if child.tag in _FLOW or self._words.within(child) < PROSE_WORDS:
                    self._keep(child)
        else:
            self._fill_flow(children)

    def _fill_list(self, whole: HtmlBox, items: list[HtmlBox]) -> None:
        """A list of content loses no item. One that is mostly dropped lays out the page."""
        if 3 * self._chosen.within(whole) >= self._words.within(whole):
            for item in items:
                if not self._chosen.within(item):
                    self._keep(item)

    def _fill_table(self, table: HtmlBox) -> None:
        """A table of data, unlike one that lays out a page, has header cells or only short ones."""
        parts = self._boxes[table.span][1:]
        if any(part.tag == "table" for part in parts):
            return
        is_terse = all(self._words.within(part) < _CAPTION_WORDS for part in parts if part.tag == "td")
        if is_terse or any(part.tag == "th" for part in parts):
            self._keep(table)

    def _fill_flow(self, siblings: list[HtmlBox]) -> None:
        """Between the paragraphs of one text, whatever is text, a table or a picture belongs to it."""
        chosen = [number for number, box in enumerate(siblings) if self._chosen.within(box)]
        first = next((n for n in chosen if self._is_chosen_paragraph(siblings[n])), None)
        if first is not None:
            last = max(number for number, box in enumerate(siblings) if box.tag in _FLOW and box.is_prose)
            for box in siblings[first : max(last, chosen[-1]) + 1]:
                if box.tag in _FLOW or self._wraps_figure_or_table(box):
                    self._keep(box)

    def _is_chosen_paragraph(self, box: HtmlBox) -> bool:
        return box.tag == "p" and box.is_prose and self._chosen.within(box) > 0

    def _wraps_figure_or_table(self, wrapper: HtmlBox) -> bool:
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

    def _keep_code_and_figures(self) -> None:
        """Code, tables with a header, captioned pictures and long texts are hardly ever frame."""
        extent = self._extent()
        for box in self._blocks:
            is_table = box.tag == "table" and self._core.holds(box) and has(box.element, "th")
            is_figure = box.tag == "figure" and box.index in extent and 2 * box.linked < len(box.text)
            is_long = box.words >= _LONG_TEXT_WORDS and box.is_prose and self._core.holds(box)
            is_long &= box.tag not in ("nav", "footer") and box.words >= PROSE_WORDS * box.parts
            if box.tag == "pre" or is_table or is_figure or is_long:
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
