"""Resolves the references of one page."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from urllib.parse import quote, unquote

from archiver.converters.document import Element
from archiver.model import marks, urls
from archiver.platforms.actions import has_token
from archiver.platforms.site import SiteRules

_LONGEST_CACHED = 300
_IGNORED_IN_URLS = re.compile(r"^[\x00-\x20]+|[\t\n\r]|(?<![\x00-\x20])[\x00-\x20]+$")
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):", re.IGNORECASE)
_FOLDER = re.compile(r"https?://[^/?#]+/(?:[^?#]*/)?")
_DEPENDS_ONLY_ON_FOLDER = re.compile(r"https?://|[\w./][^:]*$")
_CLIMB = re.compile(r"(?:\.\./)+(?=\w)|(?=/\w)")
_UNFOLLOWABLE_SCHEMES = ("javascript:", "vbscript:", "data:", "blob:", "about:", marks.ASSET)
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")


class Resolver:
    """Resolves one page's references, each only once. `encoding` gives the name of the page's encoding."""

    def __init__(
        self, root: Element, url: str, rules: SiteRules | None = None, encoding: Callable[[], str] = str
    ) -> None:
        declared = next((href for base in root.iter("base") if (href := base.get("href"))), "")
        base = urls.resolve(declared, url) if declared else None
        self.url = url
        self.rules = rules
        self._find_encoding = encoding
        self._base = base if base and urls.is_web(base) else url
        self._folder = folder[0] if (folder := _FOLDER.match(self._base)) else self._base
        self._known = {"": ""}
        self._root = root

    def target(self, href: str) -> str:
        """An absolute URL, "#id" or, without a base, the reference as written; "" if it leads nowhere."""
        address, mark, fragment = href.strip().partition("#")
        resolved = self._resolved(address)
        if "?" in resolved and self._holds_secret(resolved):
            return ""
        if fragment.startswith(("/", "!/")) and (url := self._routed(address, fragment)):
            return url
        return resolved + mark + fragment if resolved or not address else ""

    def page(self, href: str) -> str:
        """The web page that a reference leads to, with any route, or ""."""
        address, _, fragment = href.strip().partition("#")
        if fragment.startswith(("/", "!/")) and (url := self._routed(address, fragment)):
            return urls.split_anchor(url)[0]
        url = self._resolved(address)
        return url if urls.is_web(url) else ""

    def _routed(self, address: str, fragment: str) -> str:
        """The URL of a route, or "" where the fragment is only an anchor within this page."""
        is_anchor = unquote(fragment) in self._ids or not (fragment.strip("!/") or urls.route(self.url))
        shell = self._resolved(address) if address else "" if is_anchor else self._base
        return (urls.resolve(f"#{fragment}", shell) or "") if urls.is_web(shell) else ""

    @cached_property
    def _ids(self) -> set[str | None]:
        return {node.get("id") for node in self._root.iterfind(".//*[@id]")}

    def _resolved(self, address: str) -> str:
        if (resolved := self._known.get(address)) is None:
            rest, base = address, self._base
            if _DEPENDS_ONLY_ON_FOLDER.match(address):
                rest, base = _from_outer_folder(address, self._folder)
            resolve = _resolve_cached if len(address) < _LONGEST_CACHED else _resolve
            resolved = resolve(rest if rest.isascii() else self._with_query_encoded(rest), base)
            if self.rules and urls.is_web(resolved):
                resolved = self.rules.usual_url(resolved)
            self._known[address] = resolved
        return resolved

    def _holds_secret(self, url: str) -> bool:
        """An anti-forgery token belongs to the user's session, and would differ on every visit."""
        is_own = urls.is_web(url) and urls.is_web(self.url) and urls.site(url) == urls.site(self.url)
        return is_own and has_token(url, is_download=True)

    def _with_query_encoded(self, address: str) -> str:
        """A browser sends a query in the page's encoding, and all else in UTF-8."""
        path, mark, query = address.partition("?")
        if query.isascii() or not self._encoding or self._encoding.startswith("utf"):
            return address
        encoded = _NON_ASCII.sub(lambda run: quote(run[0].encode(self._encoding, "xmlcharrefreplace")), query)
        return path + mark + encoded

    @cached_property
    def _encoding(self) -> str:
        return self._find_encoding()


def _from_outer_folder(address: str, folder: str) -> tuple[str, str]:
    """The same reference from as high a folder as it allows, so that pages share its cached result."""
    if not (climb := _CLIMB.match(address)) or not _FOLDER.fullmatch(folder):
        return address, folder
    parts = folder.split("/")[:-1]
    kept = max(3, len(parts) - climb[0].count("/")) if climb[0] else 3
    return address[climb.end() :], "/".join(parts[:kept]) + "/"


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
