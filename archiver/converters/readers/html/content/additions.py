"""Content that the training labels often omit: bylines, prices, grids and specifications."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from archiver.converters.document import HEADINGS
from archiver.converters.readers.html.content import clues
from archiver.converters.readers.html.content.boxes import PROSE_WORDS, HtmlBox, Sums

_FEWEST_CARDS = 6
_CARD_WORDS = 120
_INTRODUCTION_WORDS = 300
_NOT_TEXT = frozenset({"form", "button", "nav", "aside", "dialog"})


def with_additions(boxes: Sequence[HtmlBox], chosen: Sequence[bool]) -> list[bool]:
    """For each box, whether it is chosen or is such content. At least one block must be chosen."""
    additions = _Additions(boxes, chosen)
    kept = list(chosen)
    for block in (*additions.opening(), *additions.grid(), *additions.specifications()):
        kept[block.index] = True
    return kept


class _Additions:
    def __init__(self, boxes: Sequence[HtmlBox], chosen: Sequence[bool]) -> None:
        self._boxes = boxes
        self._kept = [box for box in boxes if box.text and chosen[box.index]]
        self._words = Sums(box.words for box in boxes)
        candidates = chain(self._kept, reversed(boxes[: self._kept[0].index]))
        self._headline = next((box for box in candidates if box.tag == "h1"), None)

    def opening(self) -> Iterator[HtmlBox]:
        """The byline or the price right below the headline."""
        if self._headline is not None:
            blocks = (box for box in self._boxes[self._headline.end :] if box.text)
            for box in islice(blocks, 2):
                if box.words < PROSE_WORDS and (_has_price(box) or clues.BYLINE.match(box.text)):
                    yield box

    def grid(self) -> Iterator[HtmlBox]:
        """Names and prices of the cards below a headline. After a price, cards are other products."""
        headline = self._headline
        if headline is None or not (cards := self._first_cards(headline)):
            return
        introduction = [box for box in self._kept if headline.index <= box.index < cards[0].index]
        is_product = any(_has_price(box) and not box.is_prose for box in introduction)
        if is_product or sum(box.words for box in introduction) > _INTRODUCTION_WORDS:
            return
        parts = (part for card in cards for part in self._boxes[card.span] if part.tag != "button")
        yield from (part for part in parts if part.linked or part.tag in HEADINGS or _has_price(part))

    def _first_cards(self, headline: HtmlBox) -> list[HtmlBox]:
        prices = Sums(map(_has_price, self._boxes))
        if prices.within(self._boxes[0]) < _FEWEST_CARDS:
            return []
        siblings = defaultdict(list)
        for box in self._boxes[headline.end :]:
            siblings[box.parent, box.tag, box.first_class].append(box)
        runs = (run for run in siblings.values() if len(run) >= _FEWEST_CARDS)
        return next((run for run in runs if self._are_cards(run, prices)), [])

    def _are_cards(self, run: list[HtmlBox], prices: Sums) -> bool:
        priced = sum(prices.within(box) > 0 and self._words.within(box) < _CARD_WORDS for box in run)
        return priced >= _FEWEST_CARDS and priced >= 0.8 * sum(self._words.within(box) > 0 for box in run)

    def specifications(self) -> Iterator[HtmlBox]:
        index = self._kept[0].index + 1
        while index < len(self._boxes):
            box = self._boxes[index]
            if box.tag in _NOT_TEXT or not self._words.within(box):
                index = box.end
            elif box.name and clues.SPECIFICATIONS.search(box.name):
                yield from self._text_of(box)
                index = box.end
            else:
                index += 1

    def _text_of(self, whole: HtmlBox) -> list[HtmlBox]:
        """Its blocks outside forms and menus, unless they are mostly links."""
        blocks, index = [], whole.index
        while index < whole.end:
            box = self._boxes[index]
            index = box.end if box.tag in _NOT_TEXT else index + 1
            if box.text and box.tag not in _NOT_TEXT:
                blocks.append(box)
        is_text = 2 * sum(box.linked for box in blocks) < sum(len(box.text) for box in blocks)
        return blocks if is_text and sum(box.words for box in blocks) >= 10 else []


def _has_price(box: HtmlBox) -> bool:
    return bool(box.text and clues.PRICE.search(box.text, 0, 80))
