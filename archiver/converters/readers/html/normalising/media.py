"""Finds each image's real source, saves inline SVG as images, and turns players and frames into links."""

import re
from collections.abc import Callable
from typing import TypeAlias

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

from archiver.converters.document import Element, element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import (
    anchors_in,
    become,
    has,
    is_hidden,
    is_in,
    text_of,
    words_of,
)
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.normalising.icons import is_whole_cell

# Given an image's bytes and extension, returns the `src` that shows it.
KeepImage: TypeAlias = Callable[[bytes, str], str]

_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:,\s|,?$|\s+(?:(\d+(?:\.\d+)?)[wx])?[^,]*)")
_ADDRESS = re.compile(r"[^{./]*[./][^{]*")  # neither a flag nor a template such as "a_{width}.png"
_PLACEHOLDER = re.compile(markup.PLACEHOLDER_IMAGES, re.IGNORECASE)
_PICTURE_FILE = re.compile(r"\.(svg|png|jpe?g|gif|webp)($|[?#])", re.IGNORECASE)
_PLACEHOLDER_BYTES = 150
_PLAYERS = {"video": "Video", "audio": "Audio", "iframe": "Embedded page", "embed": "Embedded file"}
_NO_SIZE = ("0", "1", "0px", "1px")


def embed_drawings(page: Index, keep: KeepImage) -> None:
    for drawing in page.select("svg"):
        if page.holds(drawing):
            _drawing(drawing, keep)


def normalise_media(page: Index, body: Element, keep: KeepImage) -> None:
    for player in reversed(page.select("video, audio, iframe, embed, object")):
        _player(player)
    for fallback in page.select("noscript"):
        _prefer_fallback(fallback)
    for image in page.select("amp-img"):
        image.tag = "span" if has(image, "img") else "img"
    for image in list(body.iter("img")):
        _image(image, keep)
    for area in page.select("area[href]"):
        become(area, "a", area.get("alt", ""), href=area.get("href", ""))
        area.tail = f" {area.tail or ''}"


def _image(image: Element, keep: KeepImage) -> None:
    source, alt = _source(image), image.get("alt", "").strip()
    if source[:5].lower() == "data:":
        source = _embedded(source, bool(alt), keep)
    is_pixel = image.get("width") in _NO_SIZE and image.get("height") in _NO_SIZE
    if (is_pixel and source == image.get("src")) or (_PLACEHOLDER.search(source) and not alt):
        become(image, "span")
    elif not source or "emoji" in image.get("class", ""):
        become(image, "span", alt)
    else:
        become(image, "img", src=source, alt=alt)


def _source(image: Element) -> str:
    for name in markup.LAZY_SOURCES:
        if (lazy := image.get(name, "").strip()) and _ADDRESS.fullmatch(lazy):
            return lazy
    source = image.get("src", "").strip()
    if source and not source.startswith("data:") and not _PLACEHOLDER.search(source):
        return _largest(image.get("data-srcset", "")) or source
    offers = [
        image,
        *(other for picture in image.iterancestors("picture") for other in picture.iter("source")),
    ]
    largest = (_largest(offer.get(name, "")) for offer in offers for name in markup.SOURCE_SETS)
    return next((url for url in largest if url and not url.startswith("data:")), source)


def _largest(source_set: str) -> str:
    candidates: list[tuple[str, str]] = _CANDIDATE.findall(source_set)
    return max(candidates, key=lambda candidate: float(candidate[1] or 1), default=("", ""))[0]


def _embedded(url: str, has_alt: bool, keep: KeepImage) -> str:
    from w3lib.url import parse_data_uri

    try:
        parsed = parse_data_uri(re.sub(r";(charset=)?utf-?8(?=[;,])", "", url, count=1))
    except ValueError:
        return ""
    kind, _, subtype = parsed.media_type.lower().partition("/")
    if kind != "image" or not parsed.data or (len(parsed.data) < _PLACEHOLDER_BYTES and not has_alt):
        return ""
    return keep(parsed.data, subtype.partition("+")[0].removeprefix("x-").replace("jpeg", "jpg"))


def _prefer_fallback(fallback: Element) -> None:
    """A lazy image is often followed by the same image for browsers without scripts."""
    lazy = fallback.getprevious()
    if lazy is None or lazy.tag != "img" or (lazy.tail or "").strip() or not has(fallback, "img"):
        return
    source = lazy.get("src", "")
    is_lazy = (
        not source or source.startswith("data:") or _source(lazy) != source or _PLACEHOLDER.search(source)
    )
    if is_lazy or any(image.get("src") == source for image in fallback.iter("img")):
        become(lazy, "span")


def _drawing(svg: Element, keep: KeepImage) -> None:
    """A drawing is content if it has words, is in a figure or is all that a cell holds."""
    title = svg.get("aria-label") or " ".join((svg.findtext("title") or "").split())
    labels = " ".join(words_of(label) for label in svg.iter("text", "foreignobject"))
    pictures = [picture.get("xlink:href") or picture.get("href", "") for picture in svg.iter("image")]
    if is_hidden(svg) or is_in(svg, "template"):
        become(svg, "span")
    elif pictures and not labels:
        become(svg, "span", *(element("img", src=source, alt=title) for source in pictures))
    elif labels or is_whole_cell(svg) or (is_in(svg, "figure") and not _is_decoration(svg)):
        image = element("img", src=keep(_standalone(svg), "svg"), alt=title or labels)
        become(svg, "span", *anchors_in(svg), image)
    else:
        become(svg, "span", title if is_in(svg, "td") else "")


def _is_decoration(svg: Element) -> bool:
    figure = next(svg.iterancestors("figure"))
    return (
        is_in(svg, "a", "button", "figcaption") or has(figure, "pre") or "callout" in figure.get("class", "")
    )


def _standalone(svg: Element) -> bytes:
    """The drawing as a file. lexbor restores the capitals of `viewBox` and its like, which lxml lost."""
    svg.set("xmlns", "http://www.w3.org/2000/svg")
    svg.set("xmlns:xlink", "http://www.w3.org/1999/xlink")
    parsed = LexborHTMLParser(etree.tostring(svg, encoding=str, with_tail=False)).css_first("svg")
    text = (parsed.html or "").replace("&nbsp;", "\xa0") if parsed else ""
    return re.sub(r"(<(?:br|hr|img)\b[^<>]*)>", r"\1/>", text).encode()


def _player(player: Element) -> None:
    sources = (
        node.get(name)
        for node in player.iter(str(player.tag), "source")
        for name in ("data-src", "src", "data")
    )
    source = next(filter(None, sources), "").strip()
    title = player.get("title") or player.get("aria-label") or ""
    if player.tag == "object" and (has(player, "a", "p", "img") or not source):
        player.tag = "span"  # its fallback says more than a link would
    elif not source or player.get("width") in _NO_SIZE or source.startswith(("about:", "javascript:")):
        become(player, "span")
    elif _PICTURE_FILE.search(source):
        become(player, "img", src=source, alt=title or (words_of(player) if player.tag == "object" else ""))
    else:
        label = title or _PLAYERS.get(str(player.tag)) or text_of(player).strip() or _PLAYERS["embed"]
        style = player.get("style", "")
        become(player, "span", " ", element("a", label, href=source), " ", style=style)
