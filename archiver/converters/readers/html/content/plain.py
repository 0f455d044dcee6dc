"""Plain pages, where all is content but what is clearly the site's frame."""

import re
from collections.abc import Sequence

from archiver.converters.readers.html.content.outline import HEADINGS, Box, Sums, headline
from archiver.converters.readers.html.content.terms import name_terms

_FEW_STYLES_IN_BODY, _FEW_STYLES_IN_MAIN, _FEW_STYLES_IN_CLEAN_MAIN = 20, 6, 12
_CLUTTER = frozenset(
    "<form <aside share sharing social related recommended comment comments newsletter subscribe author "
    "cta promo widget sidebar product ad ads advert testimonial".split()
)
_CONTAINERS = frozenset({"div", "section", "article", "aside", "form", "header", "footer"})
_FRAME_ROLES = {"navigation": "nav", "banner": "header", "contentinfo": "footer", "complementary": "aside"}
_NAVIGATION = frozenset(
    "nav navbar navigation navheader navfooter topnav sidenav subnav mainnav navlinks menu menubar mainmenu "
    "submenu sidebar breadcrumb breadcrumbs crumbs pager pagination share sharing social skip "
    "header masthead footer toolbar".split()
)
_ALWAYS_NAVIGATION = frozenset({"navheader", "navfooter", "navbar", "breadcrumb", "breadcrumbs"})
_TOP = frozenset({"header", "masthead", "topbar", "tagline"})
_NOTICE = re.compile(
    r"cookies?.?(?:banner|bar|notice|consent|popup|law|dialog|message)|consent.?(?:banner|manager)", re.I
)
_STEP = r"(?:next|prev(?:ious)?|up|home|top|back|contents|index|table of contents|back to top)"
_STEPS = re.compile(
    rf"\W*+(?:{_STEP}\b\W*+){{2,}}$|(?:Next|Previous|Up): .*(?:Up: |\[Contents\])", re.IGNORECASE
)
_EDGE_WORDS = 100  # a header, footer or notice is no longer than this


class PlainPage:
    def __init__(self, boxes: Sequence[Box]) -> None:
        self._boxes = boxes
        self._words = Sums(box.words for box in boxes)
        self._linked = Sums(map(_linked_words, boxes))
        self._code = Sums(box.tag == "pre" for box in boxes)
        self._scope = self._only_main() or boxes[0]
        self._headline = headline(boxes, self._scope)

    def is_plain(self) -> bool:
        """Whether the page, or its one `main`, has few styles of container, or is an uncluttered manual."""
        containers = [box for box in self._boxes[self._scope.span] if box.tag in _CONTAINERS]
        styles = len({box.first_class for box in containers})
        if styles <= (_FEW_STYLES_IN_MAIN if self._scope.index else _FEW_STYLES_IN_BODY):
            return True
        has_code = self._code.within(self._scope) > 0
        if not has_code and styles > _FEW_STYLES_IN_CLEAN_MAIN:
            return False
        clutter = {term for box in containers for term in _CLUTTER.intersection(name_terms(box.label))}
        return len(clutter) <= (1 if has_code else 0)

    def choose(self) -> list[bool]:
        """For each box, whether to keep it."""
        framed = [False] * len(self._boxes)
        under_heading: set[int] = set()  # the boxes that have had a heading as a child
        for box in self._boxes[1:]:
            framed[box.index] = framed[box.parent] or self._is_frame(box, box.parent in under_heading)
            if box.tag in HEADINGS:
                under_heading.add(box.parent)
        kept = [not framed[box.index] and self._is_in_scope(box) for box in self._boxes]
        if not any(kept[box.index] and box.text and box is not self._headline for box in self._boxes):
            return [self._is_in_scope(box) for box in self._boxes]  # its links are all that it has
        return kept

    def _only_main(self) -> Box | None:
        mains = [box for box in self._boxes if box.tag == "main" or box.element.get("role") == "main"]
        if not mains or not mains[0].holds(mains[-1]):
            return None
        inside, page = (
            self._words.within(box) - self._linked.within(box) for box in (mains[0], self._boxes[0])
        )
        is_misplaced = 5 * inside < page and not any(
            box.tag in HEADINGS for box in self._boxes[mains[0].span]
        )
        return None if is_misplaced else mains[0]

    def _is_in_scope(self, box: Box) -> bool:
        """Sites do leave a lead paragraph or their footnotes outside `main`."""
        return self._scope.holds(box) or box is self._headline or box.is_prose or box.tag == "pre"

    def _is_frame(self, box: Box, follows_heading: bool) -> bool:
        if box.holds(self._scope) or (self._headline and box.holds(self._headline)) or box.tag in HEADINGS:
            return False
        landmark = _FRAME_ROLES.get(box.element.get("role", ""), box.tag)
        terms = name_terms(box.label)
        if not self._scope.holds(box):
            return (
                landmark in _FRAME_ROLES.values() or self._is_notice(box) or not _NAVIGATION.isdisjoint(terms)
            )
        if self._code.within(box):
            return False
        if follows_heading and (
            "menu" in terms or 3 * self._words.within(box) > self._words.within(self._scope)
        ):
            return False  # a chapter's list of its sections, or an index
        if landmark in ("nav", "search") or self._is_notice(box):
            return True
        if self._is_links(box):
            is_named = landmark == "aside" or (box.tag != "section" and not _NAVIGATION.isdisjoint(terms))
            if is_named or self._is_link_bar(box) or ("related" in terms and self._is_last(box)):
                return True
        if not _ALWAYS_NAVIGATION.isdisjoint(terms) and self._is_terse(box):
            return True
        return not self._scope.index and self._is_edge(box, {landmark, *terms})

    def _is_notice(self, box: Box) -> bool:
        return bool(box.name and self._words.within(box) < _EDGE_WORDS and _NOTICE.search(box.name))

    def _is_link_bar(self, box: Box) -> bool:
        """An unnamed row of links: above the headline, or to the pages before and after."""
        if box.links < 2:
            return False
        is_above = self._headline and box.end <= self._headline.index and not box.page_links
        is_minor = box.words <= 3 * box.links and 2 * self._words.through(box) < self._words.within(
            self._boxes[0]
        )
        return bool((is_above and is_minor) or _STEPS.match(box.text))

    def _is_edge(self, box: Box, names: set[str]) -> bool:
        """The site's header or footer, and not that of an article or a quotation."""
        if self._words.within(box) > _EDGE_WORDS:
            return False
        if "footer" in names:
            owners = box.element.iterancestors("article", "blockquote", "figure")
            return self._is_last(box) and next(owners, None) is None
        return bool(self._headline and box.end <= self._headline.index and not _TOP.isdisjoint(names))

    def _is_last(self, box: Box) -> bool:
        return self._words.through(self._scope) - self._words.through(box) < _EDGE_WORDS / 2

    def _is_terse(self, box: Box) -> bool:
        if self._words.within(box) > _EDGE_WORDS or not self._linked.within(box):
            return False
        return not any(
            part.tag in HEADINGS or (part.tag == "p" and part.is_prose) for part in self._boxes[box.span]
        )

    def _is_links(self, box: Box) -> bool:
        return self._linked.within(box) > 0.55 * self._words.within(box) or bool(
            box.links and _STEPS.match(box.text)
        )


def _linked_words(box: Box) -> float:
    """Marks between links, such as bars and brackets, do not make a menu less of one."""
    if not box.linked:
        return 0
    return box.words * min(box.linked / max(len(box.text) - 3 * (box.links - 1), 1), 1)
