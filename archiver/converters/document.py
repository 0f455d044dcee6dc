"""What readers are given, and what they hand to the writer.

A Document's blocks are lxml elements from this subset of HTML, and nothing else:

    h1..h6, p, hr
    div                 a group with no meaning of its own
    pre                 plain text only; `data-language`, and `data-info` for more words after the fence
    ul, ol, li          `start` on ol, `value` on li
    dl, dt, dd
    blockquote          `data-alert`: note, tip, important, warning or caution
    table, caption, tr, th, td      `colspan`, `rowspan`; the leading rows of th are the header
    figure, figcaption
    aside               a footnote's content; `data-note` is its key, unique in the document

and, within those, text and

    a                   `href`: absolute, or "#id"; relative only where the source has no URL
    img                 `src` (as href, or from `Document.add_image`) and `alt`
    em, strong, del, code, sup, sub, br, span
    sup `data-note`     a reference to the footnote with that key
    math                its text is TeX; `display="block"` for a formula on its own line

Containers (div, li, dd, blockquote, td, th, figure, aside) may mix text with blocks. Any element may
have an `id` for links to land on; an empty span is a bare anchor. Outside pre, white space collapses.
"""

import builtins
import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from lxml import etree

from archiver.model import limits, marks
from archiver.model.blob import Blob, spool
from archiver.model.navigation import Navigation
from archiver.model.page import Link, Metadata, Signals
from archiver.model.scripts import svg_without_scripts
from archiver.model.settings import ConvertOptions
from archiver.model.template import SiteTemplate

Element: TypeAlias = etree._Element
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ASSETS_IN_MEMORY = 16 * limits.MEGABYTE


@dataclass(frozen=True)
class Source:
    """The bytes to convert, and what is known about them."""

    body: Blob
    url: str = ""  # empty for a local file
    name: str = ""  # the file's name, for its extension
    content_type: str = ""  # the header, whole
    options: ConvertOptions = field(default_factory=ConvertOptions)
    scratch: Path | None = None  # a folder for temporary files, which the caller clears
    # An ordered map, which may spread a module-level function's calls over processes.
    map: Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]] = map
    # The same for calls that take seconds each. A conversion uses it at most once, before it has done much.
    slow_map: Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]] = builtins.map
    template: SiteTemplate | None = None  # what was learned of the site, for a web page


@dataclass
class Rows:
    """A table too large for a tree: plain-text rows, streamed. The first is the header."""

    rows: Iterable[Sequence[str | Element]]  # an element is a span of inline content
    width: int  # no row is wider; shorter ones are padded


@dataclass
class Verbatim:
    """A part of a source that is Markdown already, and passes through unchanged.

    It is cut into text and, for each link or image destination, an empty `a` or `img`. An
    empty `span` names an id that the text spells out itself.
    """

    parts: Iterable[str | Element]
    headings: Sequence[str] = ()  # their plain text, in order


Block: TypeAlias = Element | Rows | Verbatim


@dataclass
class Document:
    """`blocks` may be a generator, which adds to the other fields as it is consumed."""

    blocks: Iterable[Block] = ()
    metadata: Metadata = field(default_factory=Metadata)
    assets: dict[str, Blob] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)  # each names a part that could not be read
    links: list[Link] | None = None  # for the crawler; None means those in the blocks
    signals: Signals = field(default_factory=Signals)
    navigation: Navigation = field(default_factory=Navigation)
    _asset_bytes: int = 0

    def add_image(self, data: bytes, extension: str, source: Source) -> str:
        """Keep an embedded image, and return the `src` that shows it."""
        suffix = re.sub(r"[^a-z0-9]", "", extension.lower())[:8] or "bin"
        data = svg_without_scripts(data) if suffix == "svg" else data
        name = f"{hashlib.sha256(data).hexdigest()[:12]}.{suffix}"
        if name not in self.assets:
            self.assets[name] = spool([data], source.scratch, keep=_ASSETS_IN_MEMORY - self._asset_bytes)
            self._asset_bytes += len(data)
        return marks.ASSET + name


def element(tag: str, *content: str | Element, **attributes: str) -> Element:
    """A new element. `data_note=` sets `data-note`."""
    made = etree.Element(tag)
    for name, value in attributes.items():
        made.set(name.replace("_", "-"), xml_safe(value))
    append(made, *content)
    return made


def append(parent: Element, *content: str | Element) -> None:
    """Add text and elements at the end of `parent`."""
    for item in content:
        if not isinstance(item, str):
            parent.append(item)
        elif (last := next(reversed(parent), None)) is None:
            parent.text = (parent.text or "") + xml_safe(item)
        else:
            last.tail = (last.tail or "") + xml_safe(item)


def xml_safe(text: str) -> str:
    """The text with a space for each character that lxml refuses."""
    return _NOT_XML.sub(" ", text)
