"""EPUB 2 and 3. The chapters are joined into one web page, so links and notes work across them."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from archiver.converters.document import HEADINGS, Document, Element, Source, element, xml_safe
from archiver.converters.readers.container import DamagedError, open_zip
from archiver.converters.readers.epub.package import Package
from archiver.converters.readers.html.editing import become, discard, words_of
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.normalising import normalise
from archiver.converters.readers.html.normalising.style_sheets import apply_style_sheets
from archiver.converters.readers.html.parsing import body_of, names_to_ids, parse
from archiver.converters.readers.html.resolver import Resolver
from archiver.model.errors import ConversionError

_XHTML = "application/xhtml+xml"
_ABSOLUTE = re.compile(r"\s*([a-z][a-z0-9+.-]*:|//)", re.IGNORECASE)
_IMAGE_SOURCES = {"img": ("src",), "image": ("xlink:href", "href"), "object": ("data",)}
_IN_MARGIN = re.compile(r"float:\s*right")


def read(source: Source) -> Document:
    with open_zip(source) as archive:
        package = Package(archive)
        document = Document(metadata=package.metadata())
        root = _Chapters(package, document, source).as_one_page()
    page, body = Index(root), body_of(root)
    _show_title(body, document.metadata.title)
    discard(page.select("span[epub:type=pagebreak], span[role=doc-pagebreak], nav[hidden], epub:case"))
    discard(page.select("nav[epub:type=page-list], nav[epub:type=landmarks]"))
    document.blocks = blocks = [normalise(page, body, Resolver(root, ""), document, source)]
    if details := package.details():
        entries = (element("li", f"{label}: {value}") for label, value in details.items())
        blocks += element("hr"), element("ul", *entries)
    for link in body.iter("a"):
        if not (href := link.get("href", "")).startswith("#") and not _ABSOLUTE.match(href):
            link.tag = "span"
            if href:
                document.warnings.append(f"{href} is left out: embedded media are not saved")
    return document


def _show_title(body: Element, title: str) -> None:
    """Many books show their title only as a picture."""
    first = next(body.iter(*HEADINGS), None)
    if title and (first is None or words_of(first).casefold() != title.casefold()):
        body.insert(0, element("h1", title))


class _Chapters:
    def __init__(self, package: Package, document: Document, source: Source) -> None:
        self._package, self._document, self._source = package, document, source
        self._order = list(package.spine)
        self._prefixes = {path: f"c{number}" for number, path in enumerate(self._order, 1)}
        self._images: dict[str, str] = {}

    def as_one_page(self) -> Element:
        root = parse(b"")
        body = body_of(root)
        for path in self._order:  # which grows by the linked pages that the spine leaves out
            try:
                body.append(self._chapter(path))
            except ConversionError as error:
                self._document.warnings.append(f"chapter {path} is left out: {error}")
            if path == self._order[-1]:
                self._add_pages_outside_spine()
        if not len(body):
            raise DamagedError("none of the book's chapters can be read")
        for span in apply_style_sheets(self._style_sheets(), body.iter("span")):
            if _IN_MARGIN.search(span.get("style", "")):  # a verse's number is no part of the word before it
                span.text = f" {span.text or ''}"
        ids = {node.get("id") for node in body.iterfind(".//*[@id]")}
        for link in body.iter("a"):
            if (href := link.get("href", "")).startswith("#") and href[1:] not in ids:
                link.set("href", href.partition("-")[0])
        return root

    def _add_pages_outside_spine(self) -> None:
        """Such as the table of contents, which an e-reader shows in a menu."""
        for path, media_type in self._package.media_types.items():
            if media_type == _XHTML and self._package.has(path):
                self._link_target("", path)

    def _chapter(self, path: str) -> Element:
        prefix, data = self._prefixes[path], self._package.read(path)
        if self._package.media_types.get(path, "").startswith("image/"):
            return element("div", element("img", src=self._image(path)), id=prefix)
        chapter = body_of(parse(data, _XHTML))
        chapter.tag = "div"
        names_to_ids(chapter)
        drawn = set(chapter.iterfind(".//svg//*"))  # a drawing's parts refer to each other by id
        for node in list(chapter.iter()):
            if (name := node.get("id")) and node not in drawn:
                node.set("id", f"{prefix}-{name}")
            if node.tag in ("a", "area") and (href := node.get("href")) and not _ABSOLUTE.match(href):
                node.set("href", self._link_target(href, path))
            elif node.tag in _IMAGE_SOURCES:
                self._embed(node, path)
        return element("div", chapter, id=prefix)

    def _link_target(self, href: str, chapter: str) -> str:
        path = _path(href, chapter)
        if path not in self._prefixes:
            if self._package.media_types.get(path) != _XHTML:
                return ""
            self._order.append(path)
            self._prefixes[path] = f"c{len(self._order)}"
        fragment = xml_safe(unquote(href.partition("#")[2]))
        return f"#{self._prefixes[path]}-{fragment}" if fragment else f"#{self._prefixes[path]}"

    def _embed(self, node: Element, chapter: str) -> None:
        reference = next(filter(None, map(node.get, _IMAGE_SOURCES[str(node.tag)])), "")
        path = _path(reference, chapter)
        is_image = node.tag != "object" or self._package.media_types.get(path, "").startswith("image/")
        if reference and is_image and not _ABSOLUTE.match(reference):
            if node.tag == "image":
                become(node, "image", href=self._image(path))
            else:
                become(
                    node,
                    "img",
                    src=self._image(path),
                    alt=node.get("alt", ""),
                    **{"class": node.get("class", "")},
                )

    def _image(self, path: str) -> str:
        if path not in self._images:
            try:
                data = self._package.read(path)
                self._images[path] = self._document.add_image(data, path.rpartition(".")[2], self._source)
            except ConversionError as error:
                self._images[path] = ""
                self._document.warnings.append(f"image {path} is left out: {error}")
        return self._images[path]

    def _style_sheets(self) -> Iterator[str]:
        """Many books mark italics and bold with nothing but a class."""
        for path, media_type in self._package.media_types.items():
            if media_type == "text/css":
                with suppress(ConversionError):
                    yield xml_safe(self._package.read(path).decode(errors="replace"))


def _path(reference: str, chapter: str) -> str:
    path = unquote(re.split("[#?]", reference.strip())[0])
    return (
        posixpath.normpath(posixpath.join(posixpath.dirname(chapter), path)).lstrip("/") if path else chapter
    )
