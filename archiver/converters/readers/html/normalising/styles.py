"""Turns classes, roles and inline styles into the tags that they stand for."""

import re

from archiver.converters.document import HEADINGS, Element, element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import classes_of, has, is_in, text_of, wrap_content
from archiver.converters.readers.html.index import Index

_STYLED = {
    "strong": re.compile(r"font-weight:\s*(bold|[6-9]00)"),
    "em": re.compile(r"font-style:\s*italic"),
    "del": re.compile(r"line-through"),
    "sup": re.compile(r"vertical-align:\s*super"),
    "sub": re.compile(r"vertical-align:\s*sub"),
}
_NOT_BOLD = re.compile(r"font-weight:\s*(normal|400)")
_KEEPS_LINES = re.compile(r"white-space:\s*(pre|break-spaces)")
_EXACT = ("pre", "math", "table", "ul", "ol", "dl")  # a line end in these is no line break of a text
_TWO_LABELS = re.compile(r"\S[a-z][A-Z0-9$€£]|\S\d[A-Z$€£]")
_TEXT_BLOCKS = ("p", "li", "td", "div", "a")
_RUNNING_TEXT = ("p", "code", "kbd", "samp", "tt", "var")


def read_styles(page: Index, restyled: list[Element]) -> None:
    """`restyled` are the elements that were given a style after the page was indexed."""
    for tag, selectors in markup.TAGS_BY_CLASS.items():
        for node in page.select(selectors):
            node.tag = tag
    for node in page.select("div[role=heading], p[role=heading], span[role=heading]"):
        if "caption" not in classes_of(node) and not has(node, *HEADINGS):
            node.tag = tag if (tag := f"h{node.get('aria-level')}") in HEADINGS else "h2"
    for node in dict.fromkeys([*page.select("span[style], [style*=line-through]"), *restyled]):
        # A block's other marks are often undone by a span within it.
        for tag in _STYLED if node.tag == "span" else ["del"] if node.tag in _TEXT_BLOCKS else []:
            if _STYLED[tag].search(node.get("style", "")):
                wrap_content(node, tag)
    for bold in page.select("b[style]"):
        if _NOT_BOLD.search(bold.get("style", "")):
            bold.tag = "span"
    for node in page.select("[style*=white-space]"):
        if _KEEPS_LINES.search(node.get("style", "")) and not is_in(node, "pre"):
            _break_lines(node)


def _break_lines(node: Element) -> None:
    """Put a `br` for each line end in the text."""
    waiting = [node]
    while waiting:
        if (node := waiting.pop()).tag in _EXACT:
            continue
        children = list(node)
        node.text, breaks = _lines(node.text)
        node[:0] = breaks
        for child in children:
            child.tail, breaks = _lines(child.tail)
            for line_break in reversed(breaks):
                child.addnext(line_break)
        waiting += children


def _lines(text: str | None) -> tuple[str, list[Element]]:
    """The first line, and a `br` that each further one follows."""
    first, *others = (text or "").split("\n")
    breaks = [element("br") for _ in others]
    for line_break, line in zip(breaks, others, strict=True):
        line_break.tail = line
    return first, breaks


def separate_labels(page: Index, body: Element) -> None:
    """Separate what only CSS sets apart: cards in a grid, and a card's name and price."""
    for card in page.select(markup.CARDS):
        if not is_in(card, *_RUNNING_TEXT, *HEADINGS):
            card.addprevious(element("div"))
    for part in page.select(markup.SEPARATE_PARTS):
        part.text = f" {part.text or ''}"
    for node in body.iter("span", "a"):
        if node.tail is None and (after := node.getnext()) is not None and after.tag in ("span", "a"):
            if not after.get("class"):
                continue
            end, start = text_of(node)[-2:], text_of(after)[:1]
            are_links = node.tag == after.tag == "a" and node.get("href") != after.get("href")
            are_two = (end[-1:] + start).isalnum() if are_links else _TWO_LABELS.fullmatch(end + start)
            if are_two and not is_in(node, *_RUNNING_TEXT):
                node.tail = " "
