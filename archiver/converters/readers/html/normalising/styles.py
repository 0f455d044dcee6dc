"""Meaning that a class, a role or a style gives, where the tag has none."""

import re

from archiver.converters.document import Element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import HEADINGS, classes_of, has, is_in, text_of, wrap_content
from archiver.converters.readers.html.index import Index

_STYLED = {
    "strong": re.compile(r"font-weight:\s*(bold|[6-9]00)"),
    "em": re.compile(r"font-style:\s*italic"),
    "del": re.compile(r"line-through"),
    "sup": re.compile(r"vertical-align:\s*super"),
    "sub": re.compile(r"vertical-align:\s*sub"),
}
_NOT_BOLD = re.compile(r"font-weight:\s*(normal|400)")
_TWO_LABELS = re.compile(r"\S[a-z][A-Z0-9$€£]|\S\d[A-Z$€£]")
_RUNNING_TEXT = ("p", "code", "kbd", "samp", "tt", "var")


def read_styles(page: Index) -> None:
    for tag, selectors in markup.MEANT_TAGS.items():
        for node in page.select(selectors):
            node.tag = tag
    for node in page.select("div[role=heading], p[role=heading], span[role=heading]"):
        if "caption" not in classes_of(node) and not has(node, *HEADINGS):
            node.tag = tag if (tag := f"h{node.get('aria-level')}") in HEADINGS else "h2"
    for span in page.select("span[style]"):
        for tag, style in _STYLED.items():
            if style.search(span.get("style", "")):
                wrap_content(span, tag)
    for bold in page.select("b[style]"):
        if _NOT_BOLD.search(bold.get("style", "")):
            bold.tag = "span"
    for countdown in page.select("ol[reversed]"):
        _count_down(countdown)


def _count_down(countdown: Element) -> None:
    items = countdown.findall("li")
    first = int(start) if (start := countdown.get("start", "")[:9]).isdecimal() else len(items)
    for place, item in enumerate(items):
        item.set("value", item.get("value", str(first - place)))


def part_labels(body: Element) -> None:
    """Style sheets set a card's name, price and date apart. Without them, a space has to."""
    for span in body.iter("span"):
        if span.tail is None and (after := span.getnext()) is not None and after.tag == "span":
            are_two = _TWO_LABELS.fullmatch(text_of(span)[-2:] + text_of(after)[:1])
            if are_two and after.get("class") and not is_in(span, *_RUNNING_TEXT):
                span.tail = " "
