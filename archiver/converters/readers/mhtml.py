"""A web page and its images in one MIME message, as browsers, Word and wikis' "export to Word" save it."""

import base64
import email.errors
import html
import re
from dataclasses import replace
from email.message import Message
from itertools import chain
from urllib.parse import unquote

from w3lib.encoding import html_to_unicode

from archiver.converters import registry
from archiver.converters.document import Document, Source
from archiver.converters.readers.embedded import embedded_blocks
from archiver.converters.sniff import sniff
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from archiver.model.page import Signals

_IMAGE = re.compile(r"""<img\b(?:"[^"]*"|'[^']*'|[^'"<>])*+>""", re.IGNORECASE)
_SOURCE = re.compile(r"""\ssrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_ALT = re.compile(r"""\salt\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)
_AFTER_SOFT_BREAK = re.compile(rb"(?<==)[ \t]+(?=\r?\n)")  # RFC 2045 allows these spaces, and Python does not
_FRAMESET = re.compile(rb"<frameset\b", re.IGNORECASE)


def read(source: Source) -> Document:
    data = source.body.read().removeprefix(b"\xef\xbb\xbf").lstrip()
    message = email.message_from_bytes(_AFTER_SOFT_BREAK.sub(b"", data))
    parts = [part for part in message.walk() if not part.is_multipart()]
    pages = [part for part in parts if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    if not pages:
        raise ConversionError("the web archive holds no page")
    pages.sort(key=lambda part: part["Content-ID"] != message.get_param("start", "none"))
    files = {name: part for part in parts for name in _names(part)}
    # Excel saves a frame for each sheet.
    first, *rest = pages[1:] if len(pages) > 1 and _FRAMESET.search(_payload(pages[0])) else pages[:1]
    document = _read_page(first, files, source)
    frames = (
        embedded_blocks(_read_page(page, files, source), document, f"f{n}") for n, page in enumerate(rest)
    )
    document.blocks = chain(document.blocks, chain.from_iterable(frames))
    document.signals, document.links = Signals(), None
    if any(isinstance(defect, email.errors.CloseBoundaryNotFoundDefect) for defect in message.defects):
        document.warnings.append("the file is truncated: its end is missing")
    return document


def _read_page(page: Message, files: dict[str, Message], source: Source) -> Document:
    location = _location(page)
    text = html_to_unicode(f"text/html; charset={page.get_content_charset('')}", _payload(page))[1]

    def with_data(image: re.Match[str]) -> str:
        found = _SOURCE.search(image[0])
        name = html.unescape("".join(found.groups(""))).strip() if found else ""
        names = (urls.resolve(name, location) or "", name, name.rpartition("/")[2])
        part = next((files[key] for key in map(unquote, names) if key in files), None)
        if part is None:
            return image[0]
        data, alt = _payload(part), "".join(_ALT.findall(image[0])[:1])
        kind = sniff(Blob(data), part.get_content_type()).replace("svg", "svg+xml").replace("jpg", "jpeg")
        return f'<img src="data:image/{kind};base64,{base64.b64encode(data).decode()}"{alt}>'

    # What a browser saved from a site has that site's frame. An exported document is all content.
    is_from_site = urls.is_web(location)
    options = replace(source.options, full_page=source.options.full_page or not is_from_site)
    body, url = (
        Blob(_IMAGE.sub(with_data, text).encode("utf-8-sig")),
        location if is_from_site else source.url,
    )
    return registry.reader("html")(replace(source, body=body, url=url, content_type="", options=options))


def _names(part: Message) -> list[str]:
    """How a page may refer to the part. Wikis give only the last segment of its location."""
    location = unquote(_location(part))
    names = [location, "" if urls.is_web(location) else location.rpartition("/")[2]]
    return [*filter(None, names), f"cid:{str(part.get('Content-ID', '')).strip('<> ')}"]


def _location(part: Message) -> str:
    return re.sub(r"\s*\n\s*", "", str(part.get("Content-Location", ""))).strip()


def _payload(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""
