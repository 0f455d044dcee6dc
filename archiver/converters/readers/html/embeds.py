"""Rewrites what only a browser's scripts or plug-ins would show, before the page's links are read."""

import html
import re
from urllib.parse import parse_qs, urljoin, urlsplit

from archiver.converters.document import Element, element, xml_safe
from archiver.converters.readers.html.editing import become, has
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.parsing import body_of, parse

_DOCUMENT = re.compile(r"[^?#]*\.(pdf|docx?|xlsx?|pptx?|od[tsp]|epub)($|[?#])", re.IGNORECASE)
_VIEWER = re.compile(r"view|pdf\.?js|embed\.aspx", re.IGNORECASE)
_VIEWER_PARAMETERS = ("file", "url", "src")
_MASKED_LINK = "/cdn-cgi/l/email-protection"


def open_frames(body: Element) -> None:
    """Put a `srcdoc` page in its frame's place, and make each embedded document a frame that names it."""
    for node in list(body.iter("iframe", "object", "embed")):
        source = (node.get("data-src") or node.get("src") or node.get("data") or "").strip()
        if (page := node.get("srcdoc")) and not source:
            inner = body_of(parse(page.encode(), "text/html; charset=utf-8"))
            node.tag, node.text = "div", inner.text
            node[:] = list(inner)
        elif file := _embedded_file(source, node.get("type", "")):
            _frame_file(node, file)


def _embedded_file(source: str, media_type: str) -> str:
    """The address of the document that is shown, directly or through a viewer such as PDF.js; or ""."""
    try:
        url = urlsplit(source)
        query = parse_qs(url.query) if _VIEWER.search(url.path) else {}
        for file in (file for name in _VIEWER_PARAMETERS for file in query.get(name, ())):
            if _DOCUMENT.match(file) or url.path.endswith("/viewer.html"):
                # `urljoin` drops a relative base's leading "..", so a relative file is simply appended.
                is_relative = not (urlsplit(file).scheme or file.startswith("/"))
                folder = source.partition("?")[0].rpartition("/")
                return f"{folder[0]}{folder[1]}{file}" if is_relative else urljoin(source, file)
    except ValueError:
        return ""
    return source if _DOCUMENT.match(source) or "pdf" in media_type.lower() else ""


def _frame_file(node: Element, file: str) -> None:
    title = node.get("title") or node.get("aria-label") or "Embedded file"
    if node.tag != "object" or not has(node, "a", "p", "img", "embed", "iframe"):
        become(node, "iframe", src=file, title=title)
    elif not has(node, "embed", "iframe") and all(link.get("href") != file for link in node.iter("a")):
        node.addprevious(element("iframe", src=file, title=title))
    else:
        node.tag = "span"  # its fallback names the file


def unmask_addresses(page: Index) -> None:
    """Decode the e-mail addresses that Cloudflare masks with a key that changes on every request."""
    for link in page.select(f"a[href*={_MASKED_LINK}]"):
        address = _unmasked(link.get("href", "").partition("#")[2])
        link.set("href", address and f"mailto:{address}")
    for masked in page.select("[data-cfemail]"):
        if address := _unmasked(masked.get("data-cfemail", "")):
            become(masked, "span", address)


def _unmasked(digits: str) -> str:
    try:
        key, *masked = bytes.fromhex(digits)
    except ValueError:
        return ""
    return xml_safe(html.unescape(bytes(byte ^ key for byte in masked).decode(errors="replace")))
