"""The classifier's word features: of a page's kind, a box's name and a block's text."""

import re
from functools import lru_cache
from typing import NamedTuple

from archiver.converters.document import Element
from archiver.converters.readers.html.content.boxes import HtmlBox

_NAME_PART = re.compile(r"[A-Z]?[a-z]{2,}")
_TEXT_PART = re.compile(r"\w+|\S")
_DIGIT = re.compile("[1-9]")
_SCHEMA_TYPE = re.compile(r'"@type"\s*:[\s\[]*"(\w*(?:Article|Posting|Page|Product|List|Recipe|Service))"')
_LONGEST_NAME = 200  # characters
_OPENING = 100  # characters


class PageHead(NamedTuple):
    title: str
    description: str
    kind: str  # words such as "product" or "NewsArticle"


def read_head(root: Element) -> PageHead:
    meta: dict[str | None, str] = {}
    types: list[str] = []
    for element in root.iter("meta", "script"):
        if element.tag == "meta":
            meta.setdefault(element.get("name") or element.get("property"), element.get("content", ""))
        elif element.get("type") == "application/ld+json":
            types += _SCHEMA_TYPE.findall(element.text or "", 0, 20_000)
    body_class = "".join(body.get("class", "") for body in root.iterfind("body"))
    return PageHead(
        title=root.findtext("head/title", ""),
        description=meta.get("description") or meta.get("og:description", ""),
        kind=" ".join(
            [meta.get("og:type", ""), *dict.fromkeys(types), meta.get("generator", "")[:12], body_class[:60]]
        ),
    )


def name_terms(name: str) -> tuple[str, ...]:
    """The tag, and the words of the classes: `postFooter` and `post-footer` give the same."""
    return _marked_terms(name[:_LONGEST_NAME], "")


def text_terms(block: HtmlBox) -> list[str]:
    """The opening words, the first once more on its own, and the name of the first inline element."""
    words = _TEXT_PART.findall(_DIGIT.sub("0", block.text[:_OPENING].lower()))
    return [f"^{words[0]}", *words, *_marked_terms(block.first_inline[:_LONGEST_NAME], ".")]


@lru_cache(maxsize=4096)  # a site's pages share their names
def _marked_terms(name: str, mark: str) -> tuple[str, ...]:
    tag, _, rest = name.partition(" ")
    return (f"{mark}<{tag}", *[mark + part.lower() for part in _NAME_PART.findall(rest)])
