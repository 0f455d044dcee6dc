"""Where a sample page's own text is: the words outside links that other pages do not have in that place."""

from collections.abc import Container, Sequence

from archiver.converters.document import HEADINGS
from archiver.converters.readers.html.content.boxes import PROSE_WORDS, HtmlBox, Sums
from archiver.converters.readers.html.content.template.slots import PageSlots, unlinked_words, words_in

_CONTAINER_SHARE = 0.85  # of the page's own words
_FEWEST_OWN_WORDS = 12
_PICTURE_WORDS = 5  # what a picture of the page's own counts for
_CLUTTER_BOXES, _CLUTTER_SHARE = 8, 0.1


class SamplePage:
    """`kept` is the choice without a template. It is None where a known layout has cut the page down."""

    def __init__(
        self, key: str, slots: PageSlots, is_repeated: Sequence[bool], kept: Sequence[bool] | None
    ) -> None:
        self.key, self.slots, self.is_repeated = key, slots, is_repeated
        self.boxes = boxes = slots.boxes
        self.has_layout = kept is None
        self.headline = slots.headline(is_repeated) or boxes[0]
        self.entries = slots.entries(self.headline, is_repeated)
        self._is_kept = kept or [True] * len(boxes)
        self._own_words = [self._count_own_words(box) for box in boxes]
        self.own = Sums(self._own_words)
        self.kept = Sums(box.words * self._is_kept[box.index] for box in boxes)
        self.repeated = Sums(box.words * is_repeated[box.index] for box in boxes)
        self._content = Sums(self._own_words[box.index] * self._is_kept[box.index] for box in boxes)

    def own_container(self) -> HtmlBox | None:
        """The innermost box around the headline and nearly all of the page's own words, if it has enough."""
        if self._content.within(self.boxes[0]) < _FEWEST_OWN_WORDS:
            return None
        around = (
            box
            for box in self.slots.above(self.headline)
            if box.index <= self.entries[0] < self.entries.stop <= box.end
        )
        return next((box for box in around if self._holds_most(box, self.boxes[0])), None)

    def container(self, usual: Container[int]) -> HtmlBox | None:
        """The wider of its own container and the one at a `usual` path. An index has only the latter."""
        known = (box for box in self.slots.above(self.headline) if self.slots.paths[box.index] in usual)
        found = filter(None, [self.own_container(), next(known, None)])
        return min(found, key=lambda box: box.index, default=None)

    def text_box(self, container: HtmlBox) -> HtmlBox:
        """The innermost box around nearly all of the container's own words, with or without the headline."""
        inner = (box for box in reversed(self.boxes[container.span]) if box.end > box.index + 1)
        return next((box for box in inner if self._holds_most(box, container)), container)

    def text_range(self, container: HtmlBox) -> range:
        """The indexes from the headline, or an earlier paragraph, to the last paragraph."""
        prose = (box.index for box in self.boxes[container.span] if self._is_own_prose(box))
        indexes = [self.entries[0], self.entries[-1], *prose]
        return range(min(indexes), max(indexes) + 1)

    def paths_to_headline(self) -> list[int]:
        return [self.slots.paths[box.index] for box in self.slots.above(self.headline)]

    def is_cluttered(self, frame: Sequence[HtmlBox]) -> bool:
        """Whether much besides the frame is not content, as with a shop's filters and offers."""
        rest = [box.words * (not self._is_kept[box.index]) for box in self.boxes]
        for box in frame:
            rest[box.span] = [0] * (box.end - box.index)
        is_much = sum(rest) > _CLUTTER_SHARE * self.kept.within(self.boxes[0])
        return is_much and sum(map(bool, rest)) >= _CLUTTER_BOXES

    def is_trail(self, box: HtmlBox) -> bool:
        """A breadcrumb trail stands above the headline, and ends with it."""
        is_above = box.index < self.headline.index and box.tag not in HEADINGS and box.words < PROSE_WORDS
        return is_above and bool(self.headline.text) and box.text.endswith(self.headline.text)

    def _count_own_words(self, box: HtmlBox) -> float:
        if self.is_repeated[box.index] or not self.slots.texts[box.index]:
            return 0
        if not box.text:
            return 0 if box.links else _PICTURE_WORDS
        is_title = box.words < PROSE_WORDS and self.slots.title_words.issuperset(words_in(box.text))
        return 0 if is_title or self.is_trail(box) else unlinked_words(box)

    def _holds_most(self, box: HtmlBox, whole: HtmlBox) -> bool:
        return self._content.within(box) >= _CONTAINER_SHARE * self._content.within(whole)

    def _is_own_prose(self, box: HtmlBox) -> bool:
        """A table with links needs more words: it may give the titles of the neighbouring pages."""
        fewest = {"pre": 1, "p": 5, "table": PROSE_WORDS * (3 if box.links > 1 else 1)}.get(
            box.tag, PROSE_WORDS
        )
        return self._is_kept[box.index] and self._own_words[box.index] >= fewest
