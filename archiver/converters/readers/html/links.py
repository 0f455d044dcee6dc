"""Resolves a page's references, and lists its links for the crawler."""

import re
from functools import lru_cache

from archiver.converters.document import Element
from archiver.converters.readers.html.editing import words_of
from archiver.converters.readers.html.index import Index
from archiver.model import marks, urls
from archiver.model.page import Link

_ANCHOR_TEXT_LENGTH = 100
_LONGEST_CACHED = 300
_IGNORED_IN_URLS = re.compile(r"^[\x00-\x20]+|[\t\n\r]|(?<![\x00-\x20])[\x00-\x20]+$")
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):", re.IGNORECASE)
_FOLDER = re.compile(r"https?://[^/?#]+/(?:[^?#]*/)?")
_DEPENDS_ONLY_ON_FOLDER = re.compile(r"https?://|[\w./][^:]*$")
_UNFOLLOWABLE_SCHEMES = ("javascript:", "vbscript:", "data:", "blob:", "about:", marks.ASSET)
_REFRESH = re.compile(r"""\s*[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.I | re.DOTALL)


class Resolver:
    """Resolves one page's references, each only once."""

    def __init__(self, root: Element, url: str) -> None:
        declared = next((href for base in root.iter("base") if (href := base.get("href"))), "")
        base = urls.resolve(declared, url) if declared else None
        self.url = url
        self._base = base if base and urls.is_web(base) else url
        self._folder = folder[0] if (folder := _FOLDER.match(self._base)) else self._base
        self._known = {"": ""}

    def target(self, href: str) -> str:
        """An absolute URL, "#id" or, without a base, the reference as written; "" if it leads nowhere."""
        address, mark, fragment = href.strip().partition("#")
        resolved = self._resolved(address)
        return resolved + mark + fragment if resolved or not address else ""

    def page(self, href: str) -> str:
        """The web page that a reference leads to, or ""."""
        url = self._resolved(href.strip().partition("#")[0])
        return url if urls.is_web(url) else ""

    def _resolved(self, address: str) -> str:
        if (resolved := self._known.get(address)) is None:
            base = self._folder if _DEPENDS_ONLY_ON_FOLDER.match(address) else self._base
            resolve = _resolve_cached if len(address) < _LONGEST_CACHED else _resolve
            resolved = self._known[address] = resolve(address, base)
        return resolved


def _resolve(address: str, base: str) -> str:
    if not base:
        address = _IGNORED_IN_URLS.sub("", address)
        if not _SCHEME.match(address):
            return urls.without_credentials(f":{address}")[1:] if address.startswith("//") else address
    url = urls.resolve(address, base)
    # No browser follows a link from the web to the reader's own disk.
    if not url or url.startswith(_UNFOLLOWABLE_SCHEMES) or (url.startswith("file:") and urls.is_web(base)):
        return ""
    return urls.without_credentials(url)


_resolve_cached = lru_cache(1 << 13)(_resolve)  # the pages of a folder share most of their links


def find_links(page: Index, resolver: Resolver) -> list[Link]:
    """Every link of the page once, in order."""
    found: dict[str, Link] = {}
    for element in page.by_tag("a", "area", "frame", "iframe", "link", "meta"):
        href = element.get("href") if element.tag == "a" else _reference(element)
        if not href or not (url := resolver.page(href)):
            continue
        download = element.get("download") is not None
        known = found.get(url)
        if known is None or not known.text:
            found[url] = Link(url, _label(element), download or bool(known and known.download))
        elif download:
            found[url] = known._replace(download=True)
    return list(found.values())


def refresh_target(meta: Element) -> str:
    """The reference in a `meta refresh`, or ""."""
    if meta.get("http-equiv", "").strip().lower() != "refresh":
        return ""
    match = _REFRESH.match(meta.get("content", ""))
    return "".join(match.groups("")).strip() if match else ""


def _reference(element: Element) -> str | None:
    if element.tag == "meta":
        return refresh_target(element)
    if element.tag == "link":
        return element.get("href") if "next" in element.get("rel", "").lower().split() else None
    return element.get("href" if element.tag == "area" else "src")


def _label(link: Element) -> str:
    text = words_of(link) if link.tag == "a" else ""
    return (text or link.get("alt") or link.get("title") or "")[:_ANCHOR_TEXT_LENGTH]
