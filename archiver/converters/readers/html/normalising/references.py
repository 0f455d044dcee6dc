"""Resolves the targets of links and images, and removes permalinks."""

from collections.abc import Container
from itertools import islice

from archiver.converters.document import HEADINGS, Element
from archiver.converters.readers.html.editing import become, has, is_in, text_of, wrap_content
from archiver.converters.readers.html.resolver import Resolver
from archiver.model import marks

_CARD_PARTS = 40
_PILCROWS = "¶#§🔗⚓︎\u200b\xa0 \n\t"


def resolve_links(body: Element, resolver: Resolver) -> None:
    unlabelled: dict[str, Element] = {}
    shown = set()
    for link in list(body.iter("a")):
        href = link.get("href")
        target = resolver.target(href) if href else ""
        if not target or target == "#":
            link.tag = "span"
            continue
        text = text_of(link)
        if "#" in target and not text.strip(_PILCROWS) and not has(link, "img", "span", "sup"):
            become(link, "span")
        elif target[0] == "#" and _is_own_heading(link, target[1:]):
            link.tag = "span"
        else:
            link.set("href", target)
            if text.strip() or has(link, "img"):
                shown.add(target)
            elif target[0] != "#":
                unlabelled.setdefault(target, link)
    # An icon or an overlay shows its label, if nothing else leads where it does.
    for target, link in unlabelled.items():
        if target not in shown:
            _show_label(link, target)


def _show_label(link: Element, target: str) -> None:
    """Where the label is the title of the card under an overlay, that title becomes the link."""
    label = link.get("aria-label") or link.get("title") or ""
    for card in islice(link.iterancestors(), 2) if label.strip() else ():
        for node in islice(card.iter("p", "div", "span", *HEADINGS), _CARD_PARTS):
            if not len(node) and (node.text or "").split() == label.split() and not is_in(node, "a"):
                wrap_content(node, "a").set("href", target)
                become(link, "span")
                return
    link.text = label
    if label and not link.tail:  # a text may touch an icon, but not a word
        link.tail = " "


def resolve_images(body: Element, resolver: Resolver, assets: Container[str]) -> None:
    for image in body.iter("img"):
        source = image.get("src", "")
        if target := source if source.removeprefix(marks.ASSET) in assets else resolver.target(source):
            image.set("src", target)
        else:
            become(image, "span", image.get("alt", ""))


def _is_own_heading(link: Element, name: str) -> bool:
    """Whether a heading's text links to the heading itself, or back to its line in the contents."""
    heading = next(link.iterancestors(*HEADINGS), None)
    if heading is None:
        return False
    nearby = (heading.getparent(), heading.getprevious(), *heading.iter())
    names = {node.get("id") for node in nearby if node is not None}
    return name in names or "toc-backref" in link.get("class", "")
