"""Rules for pages with simple markup: keep everything that is not clearly the site's frame."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from archiver.converters.document import HEADINGS
from archiver.converters.readers.html.content import clues
from archiver.converters.readers.html.content.boxes import HtmlBox, Sums
from archiver.converters.readers.html.content.terms import name_terms
from archiver.converters.readers.html.editing import is_in

# A plain page is within one of these pairs: styles of container, and signs of clutter.
_PLAIN_BODY = ((10, math.inf), (20, 1))
_PLAIN_MAIN = ((4, math.inf), (6, 1), (12, 0))
_PLAIN_WITH_CODE = (math.inf, 1)
_SMALL_BOXES, _SMALL_WORDS = 70, 300
_CONTAINERS = frozenset({"div", "section", "article", "aside", "form", "header", "footer"})
_PANELS = _CONTAINERS | {"td"}
_NEVER_ALONE = {*HEADINGS, "li", "dt", "dd", "th"}  # these go only with the box around them
_EDGE_WORDS = 100  # a header, footer or notice is no longer than this
_COPYRIGHT_WORDS = 30
_SITE_MAP_LINKS = 10


class PlainPage:
    def __init__(self, boxes: Sequence[HtmlBox]) -> None:
        self._boxes = boxes
        self._words = Sums(box.words for box in boxes)
        self._linked = Sums(map(_linked_words, boxes))
        self._code = Sums(box.tag == "pre" for box in boxes)
        self._controls = Sums(box.controls for box in boxes)
        self._main = self._only_main()
        self._scope = self._main or boxes[0]
        self._headline = self._find_headline()

    def is_plain(self) -> bool:
        """Whether the page is small or an uncluttered manual, or it or its `main` has few styles of box."""
        if len(self._boxes) <= _SMALL_BOXES and self._words.within(self._boxes[0]) <= _SMALL_WORDS:
            return True
        containers = [box for box in self._boxes[self._scope.span] if box.tag in _CONTAINERS]
        styles = len({box.first_class for box in containers})
        limits = [*(_PLAIN_MAIN if self._main else _PLAIN_BODY)]
        if self._code.within(self._scope):
            limits.append(_PLAIN_WITH_CODE)
        allowed = [clutter for most_styles, clutter in limits if styles <= most_styles]
        # Ids are left out: a manual takes them from its headings.
        found = (
            term for box in containers for term in name_terms(f"{box.tag} {box.element.get('class', '')}")
        )
        return bool(allowed) and len(clues.CLUTTER.intersection(found)) <= max(allowed)

    def choose(self) -> list[bool]:
        """For each box, whether to keep it."""
        framed = [False] * len(self._boxes)
        headed: set[int] = set()  # the boxes that have had a heading as a child
        for box in self._boxes[1:]:
            framed[box.index] = framed[box.parent] or self._is_frame(box, box.parent in headed)
            if box.tag in HEADINGS:
                headed.add(box.parent)
        outside = (box for box in self._boxes if not (framed[box.index] or self._scope.holds(box)))
        is_main_a_part = sum(box.words for box in outside if box.is_prose) > self._words.within(self._scope)
        kept = [not framed[box.index] and (is_main_a_part or self._is_in_scope(box)) for box in self._boxes]
        if not any(kept[box.index] and box.text and box is not self._headline for box in self._boxes):
            return [self._is_in_scope(box) for box in self._boxes]  # its links are all that it has
        return kept

    def without_panels(self, kept: Sequence[bool]) -> list[bool]:
        """`kept`, less cookie notices, boxes of related links and copyright lines."""
        rest, count = list(kept), Sums(kept)
        for box in self._boxes:
            if box.tag in _PANELS and count.within(box) and self._words.within(box) < _EDGE_WORDS:
                is_panel = self._asks_for_consent(box) or self._is_link_box(box) or self._is_copyright(box)
                if is_panel and not box.holds(self._headline or self._scope):
                    rest[box.span] = [False] * (box.end - box.index)
        return rest if any(rest[box.index] and box.text for box in self._boxes) else list(kept)

    def _only_main(self) -> HtmlBox | None:
        mains = [box for box in self._boxes if box.tag == "main" or box.element.get("role") == "main"]
        if not mains or not mains[0].holds(mains[-1]):
            return None
        main = mains[0]
        has_heading = any(box.tag in HEADINGS for box in self._boxes[main.span])
        has_text = 5 * self._unlinked(main) >= self._unlinked(self._boxes[0])
        return main if self._words.within(main) and (has_heading or has_text) else None

    def _find_headline(self) -> HtmlBox | None:
        """The first `h1` in the scope, else the last one above it, else the scope's first heading."""
        headings = [box for box in self._boxes[self._scope.span] if box.tag in HEADINGS and box.text]
        inside = (box for box in headings if box.tag == "h1")
        above = (box for box in reversed(self._boxes[: self._scope.index]) if box.tag == "h1" and box.text)
        return next(chain(inside, above, headings), None)

    def _is_in_scope(self, box: HtmlBox) -> bool:
        """Sites do leave a lead paragraph or their footnotes outside `main`."""
        return self._scope.holds(box) or box is self._headline or box.is_prose or box.tag == "pre"

    def _is_frame(self, box: HtmlBox, follows_heading: bool) -> bool:
        if box.tag in _NEVER_ALONE or box.holds(self._scope) or box.holds(self._headline or self._scope):
            return False
        landmark = clues.LANDMARKS.get(box.element.get("role", ""), box.tag)
        terms = name_terms(box.label)
        if not clues.NOTES.isdisjoint(terms):
            return False
        if not self._scope.holds(box):
            is_named = not clues.OUTSIDE_MAIN.isdisjoint(terms)
            return is_named or landmark in clues.LANDMARKS.values() or self._is_notice(box)
        if self._code.within(box):
            return False
        if self._is_notice(box) or self._is_link_box(box):
            return True
        if not self._main and self._is_header_or_footer(box, {landmark, *terms}):
            return True
        return self._is_navigation(box, landmark, terms) and not self._is_index(box, terms, follows_heading)

    def _is_index(self, box: HtmlBox, terms: Sequence[str], follows_heading: bool) -> bool:
        """Links can be the content: a chapter's list of its sections, or most of a short page."""
        if follows_heading and "menu" in terms:
            return True
        is_in_text = follows_heading or (self._main is not None and not self._is_above_headline(box))
        return is_in_text and 3 * self._words.within(box) > self._words.within(self._scope)

    def _is_navigation(self, box: HtmlBox, landmark: str, terms: Sequence[str]) -> bool:
        if landmark in ("nav", "search"):
            return True
        if not self._linked.within(box):
            return False
        if clues.PAGER.match(box.text) and box.links > 1:
            return True
        if not clues.ALWAYS_NAVIGATION.isdisjoint(terms) and self._is_terse(box):
            return True
        if self._linked.within(box) <= 0.55 * self._words.within(box):
            return False
        is_named = landmark == "aside" or (box.tag != "section" and not clues.NAVIGATION.isdisjoint(terms))
        is_named |= "header" in terms and not self._is_below_headline(box)  # or it holds a card's title
        return is_named or self._is_top_menu(box) or ("related" in terms and self._is_last(box))

    def _is_link_box(self, box: HtmlBox) -> bool:
        """Links under a title such as "Related articles", in a box of their own and beside other content."""
        if box.tag not in _PANELS or 2 * self._linked.within(box) <= self._words.within(box):
            return False
        if 2 * self._words.within(box) >= self._words.within(self._scope):
            return False
        title = next(self._texts(box))
        is_apart = self._headline is not None and not self._boxes[self._headline.parent].holds(box)
        return bool(
            clues.LINK_BOX_TITLE.fullmatch(title) or (is_apart and clues.SIDEBAR_TITLE.fullmatch(title))
        )

    def _is_top_menu(self, box: HtmlBox) -> bool:
        """An unnamed row of short links to other pages, above the headline and most of the text."""
        is_row = box.links > 1 and box.words <= 3 * box.links and not box.page_links
        is_early = 2 * self._words.through(box) < self._words.within(self._boxes[0])
        return is_row and is_early and self._is_above_headline(box)

    def _is_header_or_footer(self, box: HtmlBox, names: set[str]) -> bool:
        """The site's header or footer, and not that of an article or a quotation."""
        is_site_map = box.tag == "footer" and box.links >= _SITE_MAP_LINKS
        if self._words.within(box) > _EDGE_WORDS and not is_site_map:
            return False
        if "footer" in names or self._is_copyright(box):
            return self._is_last(box) and not is_in(box.element, "article", "blockquote", "figure")
        return not clues.TOP.isdisjoint(names) and self._is_above_headline(box)

    def _is_copyright(self, box: HtmlBox) -> bool:
        """A copyright line and perhaps some links, in a box of their own."""
        if box.tag not in _PANELS or self._words.within(box) > _COPYRIGHT_WORDS or not self._is_last(box):
            return False
        parts = [part for part in self._boxes[box.span] if 2 * part.linked < len(part.text)]
        return len(parts) == 1 and bool(clues.COPYRIGHT.match(parts[0].text))

    def _is_notice(self, box: HtmlBox) -> bool:
        if box.name and clues.CONSENT_TOOL.search(box.name):
            return True
        if self._words.within(box) >= _EDGE_WORDS:
            return False
        return bool(box.name and clues.COOKIE_NOTICE.search(box.name)) or self._asks_for_consent(box)

    def _asks_for_consent(self, box: HtmlBox) -> bool:
        """Unlike a text about cookies, a notice has a button or comes before the headline."""
        if box.tag not in _PANELS or not (self._controls.within(box) or self._is_above_headline(box)):
            return False
        return any(map(clues.COOKIE_WORDING.search, islice(self._texts(box), 2))) and (
            sum(part.is_prose for part in self._boxes[box.span]) <= 1
        )

    def _texts(self, box: HtmlBox) -> Iterator[str]:
        return filter(None, (self._boxes[index].text for index in range(box.index, box.end)))

    def _is_terse(self, box: HtmlBox) -> bool:
        if self._words.within(box) > _EDGE_WORDS:
            return False
        parts = self._boxes[box.span]
        return not any(part.tag in HEADINGS or (part.tag == "p" and part.is_prose) for part in parts)

    def _is_above_headline(self, box: HtmlBox) -> bool:
        return self._headline is not None and box.end <= self._headline.index

    def _is_below_headline(self, box: HtmlBox) -> bool:
        return self._headline is not None and box.index > self._headline.index

    def _is_last(self, box: HtmlBox) -> bool:
        """Whether little but links follows it."""
        words = self._words.through(self._scope) - self._words.through(box)
        return words - self._linked.through(self._scope) + self._linked.through(box) < _EDGE_WORDS / 2

    def _unlinked(self, box: HtmlBox) -> float:
        return self._words.within(box) - self._linked.within(box)


def _linked_words(box: HtmlBox) -> float:
    """Marks between links, such as bars and brackets, do not make a menu less of one."""
    if not box.linked:
        return 0
    return box.words * min(box.linked / max(len(box.text) - 3 * (box.links - 1), 1), 1)
