"""A page's Markdown as HTML that is safe to show.

The Markdown is parsed and sanitised first. All later steps add only markup of our own to that tree.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lxml import html
from lxml.html import HtmlElement
from lxml.html import builder as tags

from archiver.model import marks
from archiver.web.rendering import code, footnotes, formulas, links, tables
from archiver.web.rendering.sanitising import safe_tree

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ALERT = re.compile(r"markdown-alert-(note|tip|important|warning|caution)")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LETTER = re.compile(r"[^\W\d_]")


class Heading(NamedTuple):
    level: int
    text: str
    slug: str


class Rendered(NamedTuple):
    html: str
    headings: list[Heading]


def render(markdown: str, targets: links.Targets, earlier_slugs: Iterable[str] = ()) -> Rendered:
    """`earlier_slugs` are those of the headings in the page's earlier parts."""
    root = safe_tree(markdown)
    # The parser's classes say what an element is. A site's own classes must not reach our styles.
    classes = {element: str(element.attrib.pop("class")) for element in root.findall(".//*[@class]")}
    links.resolve(root, targets)
    headings = _name_headings(root, classes, earlier_slugs)
    _mark_definitions(root)
    footnotes.gather(root, classes)
    if _RIGHT_TO_LEFT.search(markdown):
        _set_directions(root)
    code.highlight(root, classes)
    for element, name in classes.items():
        if name in ("math math-inline", "math math-display"):
            formulas.typeset(element, is_display=name.endswith("display"))
        elif alert := _ALERT.fullmatch(name):
            _label_alert(element, alert[1])
    for table in root.findall(".//table"):
        tables.wrap(table)
    return Rendered(html.tostring(root, encoding="unicode")[len("<div>") : -len("</div>")], headings)


def _name_headings(root: HtmlElement, classes: dict[HtmlElement, str], taken: Iterable[str]) -> list[Heading]:
    def text_of(element: HtmlElement) -> str:
        if classes.get(element) == footnotes.REFERENCE or element.get("class") == links.REMOTE_IMAGE:
            return ""
        return (element.text or "") + "".join(text_of(child) + (child.tail or "") for child in element)

    repeats = dict.fromkeys(taken, 0)
    headings = []
    for element in list(root.iter(*_HEADINGS)):
        text = text_of(element)
        slug = marks.unique_slug(marks.slug(text), repeats)
        if own_id := element.attrib.pop("id", ""):
            element.insert(0, tags.A(id=own_id))
        if slug:
            element.set("id", slug)
            # Only for the pointer: a screen reader would speak it as a part of every heading.
            hidden = {"aria-hidden": "true", "tabindex": "-1"}
            element.append(tags.A(tags.CLASS("permalink"), hidden, href=f"#{slug}"))
        headings.append(Heading(int(str(element.tag)[1]), " ".join(text.split()), slug))
    return headings


def direction(text: str) -> str:
    """By all its letters, or "" if it has none. `dir="auto"` asks only the first, which is often Latin."""
    if not (letters := len(_LETTER.findall(text))):
        return ""
    return "rtl" if len(_RIGHT_TO_LEFT.findall(text)) * 3 > letters else "ltr"


def _set_directions(root: HtmlElement) -> None:
    for block in root.iter("p", "ul", "ol", "table", "blockquote", *_HEADINGS):
        if found := direction(block.text_content()):
            block.set("dir", found)


def _mark_definitions(root: HtmlElement) -> None:
    """A list item that opens with nothing but code, such as a signature, is a term and its description."""
    is_term = (
        "not(text()[normalize-space()]) and code and not(*[not(self::code or self::br or self::a[@id])])"
    )
    for listing in root.xpath(f".//ul[li[p[1][{is_term}] and *[2]]]"):
        for term in listing.xpath(f"li/*[1][self::p][{is_term}]"):
            term.getparent().set("class", "definition")


def _label_alert(quote: HtmlElement, kind: str) -> None:
    quote.tag = "div"
    quote.attrib.update({"class": f"alert {kind}", "role": "note"})
    quote.insert(0, tags.P(tags.CLASS("alert-title"), kind.capitalize(), lang="en"))
