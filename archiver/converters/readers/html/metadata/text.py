"""Plain text from an element or from a declared value."""

import html
import re

from lxml import etree

from archiver.converters.document import Element, xml_safe

_UNSEEN = frozenset({"script", "style", "svg", "button", "template", "noscript", "select"})
_BREAKING = frozenset({"br", "div", "p", "li", "td", "dd", "dt", "time"})
_FORMATTING = re.compile(r"</?(?:p|b|i|em|strong|span|br|div|a)(?: [^<>]*=[^<>]*)?\s*/?>")


def shown_text(element: Element) -> str:
    if not len(element):
        return " ".join((element.text or "").split())
    pieces = []
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, inner in walk:
        if inner.tag in _BREAKING:
            pieces.append(" ")
        if event == "end":
            pieces.append(inner.tail or "" if inner is not element else "")
        elif inner.tag in _UNSEEN:
            walk.skip_subtree()
        else:
            pieces.append(inner.text or "")
    return " ".join("".join(pieces).split())


def declared_text(value: str) -> str:
    """Publishing systems leave entities, and at times formatting, in JSON and in meta tags."""
    if "&" in value:
        value = re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), value)
    if "</" in value:
        value = _FORMATTING.sub(" ", value)
    return " ".join(xml_safe(value).split())
