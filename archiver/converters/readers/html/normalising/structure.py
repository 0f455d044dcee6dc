"""Maps each HTML tag to the nearest tag that a Document allows."""

from lxml import etree

from archiver.converters.document import HEADINGS, Element
from archiver.converters.readers.html.editing import has, is_in, text_of, wrap_content
from archiver.converters.readers.html.index import Index

_BLOCKS = (
    *HEADINGS,
    *("p", "hr", "div", "pre", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "figure", "figcaption"),
    *("table", "caption", "tr", "th", "td", "aside"),
)
_KNOWN = {*_BLOCKS, "a", "em", "strong", "del", "code", "sup", "sub", "span", "img", "br", "math", "body"}
_SYNONYMS = {
    "div": """address article center details dialog fieldset footer form header hgroup main nav search section
        noframes summary legend""",
    "ul": "menu dir",
    "em": "i cite dfn var",
    "strong": "b",
    "del": "s strike",
    "code": "kbd samp tt",
}
_RENAMED = {old: new for new, olds in _SYNONYMS.items() for old in olds.split()}
_AROUND = {"q": ("“", "”"), "rt": ("(", ")")}
_HEADING_LENGTH = 300


def reduce_tags(page: Index, body: Element) -> None:
    for node in body.iter(*_AROUND) if page.had(*_AROUND) else ():
        opening, closing = _AROUND[str(node.tag)]
        node.text, node.tail = opening + (node.text or ""), closing + (node.tail or "")
    for aside in page.by_tag("aside"):
        if aside.get("data-note") is None:
            aside.tag = "div"
    for tag in sorted(page.tags - _KNOWN - {"html", "head"}):
        for node in page.by_tag(tag):
            node.tag = _RENAMED.get(tag) or ("div" if "-" in tag and _stands_alone(node) else "span")
    anchors = [span for span in body.iter("span") if span.get("id") is not None]
    for anchor in anchors:
        anchor.tag = "anchor"
    etree.strip_tags(body, "span")
    for anchor in anchors:
        anchor.tag = "span"


def _stands_alone(node: Element) -> bool:
    """A custom element is inline, unless it stands among blocks."""
    parent = node.getparent()
    is_apart = parent is not None and not (parent.text or "").strip() and not (node.tail or "").strip()
    return is_apart and not is_in(node, "p", "a", *HEADINGS)


def fix_headings(body: Element) -> None:
    for heading in [_close_heading(heading) for heading in list(body.iter(*HEADINGS))]:
        _link_card_once(heading)


def _close_heading(heading: Element) -> Element:
    """The heading, cut off before its first block if its end tag was missing."""
    block = next((child for child in heading if child.tag in _BLOCKS), None)
    if block is None or not (has(heading, "pre", "table", "li") or len(text_of(heading)) > _HEADING_LENGTH):
        return heading
    title = heading.makeelement(heading.tag)
    title.text, heading.text, heading.tag = heading.text, None, "div"
    title.extend(heading[: heading.index(block)])
    heading.insert(0, title)
    return title


def _link_card_once(heading: Element) -> None:
    """A link around a whole card moves to the card's heading."""
    card = next(heading.iterancestors("a"), None)
    if card is not None and text_of(heading).strip():
        card.tag = "div"
        wrap_content(heading, "a").set("href", card.get("href", ""))
