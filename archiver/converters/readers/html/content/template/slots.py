"""A page's boxes with the keys by which they are compared across the pages of a site."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from archiver.converters.document import HEADINGS
from archiver.converters.readers.html.content import clues
from archiver.converters.readers.html.content.boxes import HtmlBox, Sums
from archiver.converters.readers.html.content.terms import name_terms
from archiver.model.template import checksum

_WORD = re.compile(r"\w+")
_MEDIA = ("img", "iframe", "video", "audio", "source", "object", "embed")


class PageSlots:
    """Each list runs over the boxes.

    A box's path is the tag and first recurring name of it and of each ancestor. Its slot is its parent's
    path, its tag, all its recurring names (or, without any, whether it is a row of links), and whether it is
    the first or last sibling to have those.
    """

    def __init__(self, boxes: Sequence[HtmlBox], title: str, recurring: Container[int]) -> None:
        self.boxes = boxes
        self.title_words = set(words_in(title))
        self.words = Sums(box.words for box in boxes)
        self.unlinked = Sums(map(unlinked_words, boxes))
        self.links = Sums(box.links for box in boxes)
        self.texts = [_text_key(box) for box in boxes]  # 0 for a box that shows nothing of its own
        self.paths, self.slots = [0], [0]
        alike = defaultdict(list)
        columns: Counter[int] = Counter()
        for box in boxes[1:]:
            names = [name for name in names_of(box) if name in recurring]
            if box.tag == "td" and not names:  # in a layout table, the column tells the menu from the text
                columns[box.parent] += 1
                names = [columns[box.parent]]
            self.paths.append(checksum(f"{box.tag}{names[:1]}", self.paths[box.parent]))
            is_links = not names and box.end == box.index + 1 and 2 * box.linked > len(box.text)
            self.slots.append(checksum(f"{box.tag}{names}{is_links}", self.paths[box.parent]))
            if self.words.within(box):
                alike[box.parent, self.slots[-1]].append(box.index)
        for first, *others in alike.values():
            for index in others:
                self.slots[index] = checksum("last" if index == others[-1] else "middle", self.slots[index])
            if others:
                self.slots[first] = checksum("first", self.slots[first])

    def headline(self, is_repeated: Sequence[bool]) -> HtmlBox | None:
        """The heading that best gives the title, else the box with the most text of the page's own."""
        own = [box for box in self.boxes if self.texts[box.index] and not is_repeated[box.index]]
        if headings := [box for box in own if box.tag in HEADINGS and box.text]:
            return max(headings, key=lambda box: 2.5 * self._share_in_title(box) - int(box.tag[1]))
        return max(own, key=lambda box: (int(unlinked_words(box)), not box.links, box.words), default=None)

    def entries(self, headline: HtmlBox, is_repeated: Sequence[bool]) -> range:
        """The indexes that a list of posts spans, each with a heading like the headline; else its own."""
        path = self.paths[headline.index]
        alike = [box for box in self.boxes if self.paths[box.index] == path and not is_repeated[box.index]]
        if headline.tag not in HEADINGS or len(alike) < 2:
            return range(headline.index, headline.index + 1)
        first, last = (
            next(box for box in (end, *self.above(end)) if self.boxes[box.parent].holds(other))
            for end, other in ((alike[0], alike[-1]), (alike[-1], alike[0]))
        )
        return range(first.index, last.end)

    def _share_in_title(self, box: HtmlBox) -> float:
        words = Counter(word in self.title_words for word in words_in(box.text))
        return words[True] / max(words.total(), 1)

    def size(self, box: HtmlBox, with_links: bool) -> float:
        return (self.words if with_links else self.unlinked).within(box)

    def above(self, box: HtmlBox) -> Iterator[HtmlBox]:
        """The box's ancestors, innermost first."""
        while box.index:
            box = self.boxes[box.parent]
            yield box


def names_of(box: HtmlBox) -> tuple[int, ...]:
    return _checksums(f"{box.element.get('id', '')} {box.element.get('class', '')}")


@lru_cache(maxsize=4096)
def _checksums(names: str) -> tuple[int, ...]:
    return tuple(map(checksum, names.split()))


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def unlinked_words(box: HtmlBox) -> float:
    """The words of a box's own text that are outside links. Marks between links do not count."""
    if not box.linked:
        return box.words
    return box.words * max(1 - box.linked / max(len(box.text) - 3 * (box.links - 1), 1), 0)


def link_labels(box: HtmlBox) -> set[int]:
    """The first word of each link, such as "Next" or "Edit"."""
    texts = (
        " ".join([*link.itertext(), *(img.get("alt", "") for img in link.iter("img"))])
        for link in box.element.iter("a")
    )
    return {checksum(word) for text in texts for word in words_in(text)[:1]}


def terms_of(box: HtmlBox) -> set[str]:
    """The box's tag or landmark role as `<tag`, and the words of its names."""
    return {*name_terms(box.label), f"<{clues.LANDMARKS.get(box.element.get('role', ''), box.tag)}"}


def _text_key(box: HtmlBox) -> int:
    """A checksum of the box's text or, in a box without text or boxes, of its media's file names."""
    if box.text:
        return checksum(f"{box.tag} {box.text}")
    if box.end > box.index + 1:
        return 0
    sources = [
        node.get("data-src") or node.get("src") or node.get("data") for node in box.element.iter(*_MEDIA)
    ]
    return checksum(" ".join(source.rpartition("/")[2] for source in sources if source))
