"""Tests on elements, and small edits that keep an element's id and the text around it."""

import re
from collections.abc import Iterable
from itertools import islice

from lxml import etree

from archiver.converters.document import HEADINGS, Element, append, element, xml_safe

_HIDING_STYLE = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_IDS = etree.XPath("descendant::*/@id", smart_strings=False)


def text_of(node: Element) -> str:
    """All the text inside, exactly."""
    return (
        etree.tostring(node, method="text", encoding=str, with_tail=False) if len(node) else node.text or ""
    )


def words_of(node: Element) -> str:
    """All the text inside, with its white space collapsed."""
    return " ".join(text_of(node).split())


def classes_of(node: Element) -> list[str]:
    return node.get("class", "").split()


def has(node: Element, *tags: str) -> bool:
    return next(node.iterdescendants(*tags), None) is not None


def is_in(node: Element, *tags: str) -> bool:
    return next(node.iterancestors(*tags), None) is not None


def is_hidden(node: Element) -> bool:
    return node.get("hidden") is not None or bool(_HIDING_STYLE.search(node.get("style", "")))


def is_crowded(node: Element) -> bool:
    """Whether it has more children than a mere wrapper. `len` would count them all."""
    return next(islice(node, 4, None), None) is not None


def become(node: Element, tag: str, *content: str | Element, **attributes: str) -> None:
    """Replace an element's tag, attributes and content in place. Its id and tail stay."""
    name = node.get("id")
    node.clear(keep_tail=True)
    node.tag = tag
    if name:
        node.set("id", name)
    for attribute, value in attributes.items():
        node.set(attribute.replace("_", "-"), xml_safe(value))
    append(node, *content)


def discard(nodes: Iterable[Element]) -> None:
    """Replace each element with an empty span. Such spans are later stripped all at once."""
    for node in nodes:
        become(node, "span")


def anchors_in(node: Element) -> list[Element]:
    """A bare anchor for each id inside an element that is about to lose its children."""
    return [element("span", id=name) for name in _IDS(node)] if len(node) else []


def put_before(node: Element, others: Iterable[Element]) -> None:
    for other in others:
        node.addprevious(other)


def prepend(parent: Element, child: Element) -> None:
    child.tail, parent.text = parent.text, None
    parent.insert(0, child)


def wrap_content(node: Element, tag: str) -> Element:
    """Move all that is inside an element into a new only child."""
    wrapper = node.makeelement(tag)
    wrapper.text, node.text = node.text, None
    wrapper.extend(list(node))
    node.append(wrapper)
    return wrapper


def make_label(node: Element) -> None:
    """Turn the title of a box, a tab or a collapsed section into a bold paragraph."""
    if node.tag in HEADINGS:
        return
    node.tag = "p"
    if not has(node, "strong", "b", "pre", *HEADINGS):
        wrap_content(node, "strong")
