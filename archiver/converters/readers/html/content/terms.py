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
_URL_PART = re.compile(r"[a-z]{2,}|[#?]")
_LONGEST_SCRIPT = 20_000  # characters
_LONGEST_NAME = 200  # characters
_OPENING = 100  # characters


class PageHead(NamedTuple):
    title: str
    description: str
    kind: str  # words such as "product" or "NewsArticle"
    stated: str  # its JSON-LD and descriptions, in lower case, which often quote the content


def read_head(root: Element) -> PageHead:
    meta: dict[str | None, str] = {}
    scripts: list[str] = []
    for element in root.iter("meta", "script"):
        if element.tag == "meta":
            meta.setdefault(element.get("name") or element.get("property"), element.get("content", ""))
        elif element.get("type") == "application/ld+json":
            scripts.append((element.text or "")[:_LONGEST_SCRIPT])
    stated = " ".join([meta.get("description", ""), meta.get("og:description", ""), *scripts])
    types = dict.fromkeys(_SCHEMA_TYPE.findall(stated))
    canonical = (link.get("href") for link in root.iterfind("head/link[@rel='canonical']"))
    folders = _folder_names(next(canonical, "") or meta.get("og:url", ""))
    body_class = "".join(body.get("class", "") for body in root.iterfind("body"))
    return PageHead(
        title=root.findtext("head/title", ""),
        description=meta.get("description") or meta.get("og:description", ""),
        kind=" ".join(
            [meta.get("og:type", ""), *folders, *types, meta.get("generator", "")[:12], body_class[:60]]
        ),
        stated=stated[: 3 * _LONGEST_SCRIPT].lower(),
    )


def _folder_names(url: str) -> list[str]:
    """The first words of a URL's folders, such as "products" or "blog", marked apart from class names."""
    return [f"url{word}" for word in _URL_PART.findall(" ".join(url.lower().split("/")[3:-1]))[:3]]


def name_terms(name: str) -> tuple[str, ...]:
    """The tag, and the words of the classes: `postFooter` and `post-footer` give the same."""
    return _marked_terms(name[:_LONGEST_NAME], "")


def text_terms(block: HtmlBox) -> list[str]:
    """The opening words, the first once more on its own, the first inline element and the first link."""
    words = _TEXT_PART.findall(_DIGIT.sub("0", block.text[:_OPENING].lower()))
    href = block.first_href[:_OPENING]
    place = _URL_PART.findall(href.rstrip("/").rpartition("/")[0] or href[:7])  # its folder or scheme
    inline = _marked_terms(block.first_inline[:_LONGEST_NAME], ".")
    return [f"^{words[0]}", *words, *inline, *[f"/{word}" for word in place[-2:]]]


@lru_cache(maxsize=4096)  # a site's pages share their names
def _marked_terms(name: str, mark: str) -> tuple[str, ...]:
    tag, _, rest = name.partition(" ")
    return (f"{mark}<{tag}", *[mark + part.lower() for part in _NAME_PART.findall(rest)])
