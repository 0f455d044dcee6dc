"""A page as a flat list of nested boxes: the units that are kept or dropped."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from lxml import etree

from archiver.converters.document import HEADINGS, Element
from archiver.converters.readers.html.editing import has

LISTS = frozenset({"ul", "ol", "dl"})
PROSE_WORDS = 15

_INLINE = frozenset(
    "a abbr acronym b bdi bdo big br cite code data del dfn em font i img input ins kbd label mark nobr "
    "picture q rp rt ruby s samp small source span strike strong sub sup time tt u var wbr".split()
)
_WITHOUT_TEXT = frozenset("script style template svg select textarea iframe object link meta".split())
NOT_BOXES = _INLINE | _WITHOUT_TEXT
_CONTROLS = frozenset({"input", "button", "select", "textarea"})
_INDIVISIBLE = {*HEADINGS, "p", "pre", "button", "math"}
# A list, table or figure that holds one of these lays out a part of the page.
_LAYOUT = ("div", "section", "article", "nav", "form", "table", "h1", "h2", "h3")
_NAMING = frozenset({"class", "id", "role", "itemprop", "aria-label", "data-testid", "data-test", "itemtype"})

_LONGEST_WORD = 8  # on average


@dataclass(slots=True)
class HtmlBox:
    """A block element. Its text and counts leave out the boxes within it."""

    element: Element
    tag: str
    index: int
    parent: int  # the body is its own parent
    name: str = ""  # class, id and the like, as one string
    first_class: str = ""
    end: int = 0  # the index of the first box past those within it
    text: str = ""
    words: int = 0
    linked: int = 0  # characters in links
    links: int = 0
    page_links: int = 0  # those to a place on this page
    images: int = 0
    controls: int = 0
    parts: int = 0  # items, cells and the like, in a box that is not divided
    first_inline: str = ""  # the tag and class of its first inline element
    first_href: str = ""

    @property
    def span(self) -> slice:
        """Its position in the list of boxes, with the boxes within it."""
        return slice(self.index, self.end)

    @property
    def label(self) -> str:
        return f"{self.tag} {self.name}"

    @property
    def is_prose(self) -> bool:
        return self.words >= PROSE_WORDS and 2 * self.linked < len(self.text)

    def holds(self, other: "HtmlBox") -> bool:
        return self.index <= other.index < self.end


class Sums:
    """A number for each box, which can be summed over any part of the page in one step."""

    def __init__(self, values: Iterable[float]) -> None:
        self._running = list(accumulate(values, initial=0))

    def within(self, box: HtmlBox) -> float:
        return self._running[box.end] - self._running[box.index]

    def through(self, box: HtmlBox) -> float:
        """From the top of the page to the end of the box."""
        return self._running[box.end]


def split_boxes(body: Element) -> list[HtmlBox]:
    """The boxes in document order. Sentences, code, menus, plain lists and data tables are never divided."""
    box = HtmlBox(body, "body", 0, 0)
    boxes = [box]
    texts: list[list[str]] = [[]]
    pieces = texts[0]
    undivided = False
    open_links = 0
    walk = etree.iterwalk(body, events=("start", "end"))
    next(walk)
    for event, element in walk:
        tag = element.tag
        if event == "start":
            if tag in _INLINE:
                if tag == "a":
                    if (href := element.get("href")) is not None:
                        open_links += 1
                        box.links += 1
                        box.page_links += href.startswith("#")
                        box.first_href = box.first_href or href
                elif tag == "img":
                    box.images += 1
                elif tag == "br":
                    pieces.append(" ")
                if not box.first_inline:
                    box.first_inline = f"{tag} {element.get('class', '')}"
            elif tag in _WITHOUT_TEXT and element.get("shadowrootmode") is None:
                box.controls += tag in _CONTROLS
                walk.skip_subtree()
                continue
            elif undivided or _stands_in_sentence(element, pieces):
                box.parts += 1
                pieces.append(" ")
            else:
                box = HtmlBox(element, str(tag), len(boxes), box.index, *_names(element))
                boxes.append(box)
                texts.append(pieces := [])
                undivided = _is_indivisible(element, box.tag)
            if tag in _CONTROLS:
                box.controls += 1
            text = element.text
        else:
            if element is box.element:
                box.end = len(boxes)
                if words := "".join(pieces).split():
                    box.text = " ".join(words)
                    box.words = _count_words(box.text, len(words))
                box = boxes[box.parent]
                pieces = texts[box.index]
                pieces.append(" ")
                undivided = False
            elif tag == "a" and element.get("href") is not None:
                open_links -= 1
            text = element.tail
        if text:
            pieces.append(text)
            if open_links:
                box.linked += len(text.strip())
    return boxes


def _count_words(text: str, spaced: int) -> int:
    """Chinese, Japanese and Thai have no spaces to count, but take as many bytes to say as much."""
    return len(text.encode()) // _LONGEST_WORD if len(text) >= _LONGEST_WORD * (spaced + 1) else spaced


def _names(element: Element) -> tuple[str, str]:
    name = first_class = ""
    for key, value in element.items():
        if key in _NAMING:
            name += f" {value}"
            if key == "class":
                first_class = value.lstrip().partition(" ")[0].rstrip("0123456789")
        elif key == "hidden" or (key == "aria-hidden" and value == "true"):
            name += f" is-{key.replace('-', '')}"
        elif key == "style" and "display:none" in value.replace(" ", ""):
            name += " is-undisplayed"
    return name, first_class


def _stands_in_sentence(element: Element, before: list[str]) -> bool:
    """Custom elements and buttons are inline when they follow text."""
    tag = str(element.tag)
    return ("-" in tag or tag in ("button", "math")) and bool(before and before[-1].strip())


def _is_indivisible(element: Element, tag: str) -> bool:
    if tag in ("nav", "footer"):  # unless it was left open, and swallowed the content
        return not has(element, "main", "article", "h1", "pre")
    if tag in LISTS or tag in ("table", "figure"):
        return not has(element, *_LAYOUT)
    return tag in _INDIVISIBLE
