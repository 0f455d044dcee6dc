"""From the page's markup to a Document's. The order matters: each step reads what a later one removes."""

from collections.abc import Container
from functools import partial

from lxml import etree

from archiver import marks
from archiver.converters.document import Document, Element, Source
from archiver.converters.readers.html.boxes import label_tabs, normalise_boxes
from archiver.converters.readers.html.code import normalise_code
from archiver.converters.readers.html.editing import HEADINGS, become, has, text_of
from archiver.converters.readers.html.formulas import normalise_formulas
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.links import Resolver
from archiver.converters.readers.html.media import embed_drawings, normalise_media
from archiver.converters.readers.html.notes import normalise_notes
from archiver.converters.readers.html.structure import (
    close_headings,
    link_cards_once,
    part_labels,
    read_styles,
    reduce_tags,
)
from archiver.converters.readers.html.tables import normalise_tables
from archiver.converters.readers.html.visibility import drop_scripts, drop_unseen

_PILCROWS = "¶#§🔗⚓︎\u200b\xa0 \n\t"


def normalise(page: Index, body: Element, resolver: Resolver, document: Document, source: Source) -> Element:
    for forged in page.select("[data-note], [data-alert]"):
        etree.strip_attributes(forged, "data-note", "data-alert")
    normalise_formulas(page, body)
    keep = partial(document.add_image, source=source)
    embed_drawings(page, keep)
    drop_scripts(page, body)
    label_tabs(page)
    drop_unseen(page, body)
    normalise_media(page, body, keep)
    normalise_code(page, body)
    normalise_notes(page, body, resolver)
    normalise_boxes(page)
    normalise_tables(body)
    _resolve_links(body, resolver)
    _resolve_images(body, resolver, document.assets)
    read_styles(page)
    part_labels(body)
    reduce_tags(page, body)
    close_headings(body)
    link_cards_once(body)
    body.tag = "div"
    return body


def _resolve_links(body: Element, resolver: Resolver) -> None:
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
            if not text.strip() and not has(link, "img") and target[0] != "#":
                link.text = link.get("aria-label") or link.get("title")


def _resolve_images(body: Element, resolver: Resolver, assets: Container[str]) -> None:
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
    return "toc-backref" in link.get("class", "") or any(
        n is not None and n.get("id") == name for n in nearby
    )
