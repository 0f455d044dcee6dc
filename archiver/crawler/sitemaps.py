"""The URLs that a site lists: in sitemaps, feeds, llms.txt and a platform's own list of its pages."""

import gzip
import json
import re
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from archiver.fetch import Fetcher, Request, Response, statuses
from archiver.model import limits, urls
from archiver.model.blob import Blob
from archiver.model.errors import FetchError
from archiver.platforms import PLATFORMS
from archiver.platforms.platform import PageList

_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[[^<]*?\]\]>)|&(?!#?\w+;)")
_LISTED_IN_TEXT = re.compile(
    r"\]\(\s*(?:<([^>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))|^[-* \t]*(https?://\S+)", re.MULTILINE
)
_XML_ROOT = re.compile(rb"(?:\s*<[?!][^>]*>)*\s*<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|RDF)\b")
_TEXT_LISTING = re.compile(r"llms\.txt|urllist\.txt|.*sitemap.*\.txt")
_BOM = b"\xef\xbb\xbf"
_OPENING_BYTES = 4096


class Listing(NamedTuple):
    url: str
    pages: list[str]
    more: list[str]  # further listings that it names
    error: FetchError | None = None
    is_platforms: bool = False  # a platform's own list, which has only that platform's pages


def usual_listings(root: str) -> list[str]:
    """Where a site may have listings for a scope's root, which is a URL that ends in a slash."""
    return [
        folder + name for name in ("sitemap.xml", "llms.txt") for folder in (urls.origin(root) + "/", root)
    ]


def is_listing(url: str, body: Blob) -> bool:
    """Whether a file is a sitemap, a feed or an llms.txt."""
    try:
        opening = _unpacked(body, _OPENING_BYTES).removeprefix(_BOM)
    except FetchError:
        return False
    return bool(_XML_ROOT.match(opening) or _TEXT_LISTING.fullmatch(urls.file_name(url).lower()))


def read_listings(
    fetcher: Fetcher, named: Iterable[str], guessed: Iterable[str], refusal: Callable[[str], str]
) -> Iterator[Listing]:
    """Fetch listings, and those that they name. `refusal` says why a URL may not be asked for, or "".

    One that was only guessed at need not exist, and gives an error only if it is there but unusable.
    """
    waiting = deque([*((url, True) for url in named), *((url, False) for url in guessed)])
    seen: set[str] = set()
    while waiting and len(seen) < limits.SITEMAP_FILES:
        url, must_exist = waiting.popleft()
        if url in seen:
            continue
        seen.add(url)
        try:
            if reason := refusal(url):
                raise FetchError(f"the list of pages was not read, as it is {reason}", "blocked")
            response = fetcher.fetch(Request(url))
            if target := statuses.redirect_target(response, url):
                waiting.appendleft((target, must_exist))
                continue
            listing = _read_response(url, response)
        except FetchError as error:
            if must_exist or error.kind in ("conversion", "too_large") or (error.status_code or 0) >= 500:
                yield Listing(url, [], [], error)
            continue
        waiting += ((more, True) for more in listing.more)
        yield listing


def read_listing(url: str, body: Blob, content_type: str = "") -> Listing:
    """Raises FetchError if the body is no listing."""
    content = _unpacked(body, limits.SITEMAP_BYTES + 1).removeprefix(_BOM).lstrip()
    if len(content) > limits.SITEMAP_BYTES:
        megabytes = limits.SITEMAP_BYTES // limits.MEGABYTE
        raise FetchError(f"the sitemap unpacks to over {megabytes} MB", "too_large")
    if _XML_ROOT.match(content):
        pages, more = _read_xml(content)
        return Listing(url, resolved(pages, url), resolved(more, url))
    if not (content.startswith(b"<") or "json" in content_type):
        addresses = ("".join(match) for match in _LISTED_IN_TEXT.findall(content.decode(errors="replace")))
        return Listing(url, resolved(addresses, url), [])
    if found := _read_platforms_list(content, content_type, url):
        return Listing(url, resolved(found.pages, url), resolved(found.more, url), is_platforms=True)
    raise FetchError("it is no sitemap, feed or list of pages", "http")


def resolved(addresses: Iterable[str], base: str) -> list[str]:
    found = (urls.resolve(address.strip(), base) for address in addresses if address.strip())
    return [urls.requestable(url) + urls.route(url) for url in found if url and urls.is_web(url)]


def _read_response(url: str, response: Response) -> Listing:
    try:
        if not statuses.is_content(response.status):
            raise statuses.http_error(response.status)
        return read_listing(url, response.body, response.headers.get("content-type", ""))
    finally:
        response.body.discard()


def _unpacked(body: Blob, size: int) -> bytes:
    try:
        with body.open() as file:
            return (gzip.GzipFile(fileobj=file) if body.read(2) == b"\x1f\x8b" else file).read(size)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FetchError(f"the sitemap is damaged: {error}", "conversion") from error


def _read_platforms_list(content: bytes, content_type: str, url: str) -> PageList | None:
    if content.startswith(b"<"):
        from archiver.converters.readers.html.platform import read_page_list  # few runs need it

        return read_page_list(content, content_type, url)
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        return None
    return next(filter(None, (platform.read_json_list(data, url) for platform in PLATFORMS)), None)


def _read_xml(content: bytes) -> tuple[list[str], list[str]]:
    """The pages of a sitemap, an RSS feed or an Atom feed; and the sitemaps of an index."""
    from lxml import etree

    # Many sitemaps leave the ampersands of their queries bare.
    text = _BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", content)
    root = etree.fromstring(text, etree.XMLParser(recover=True, resolve_entities=False))
    if root is None:
        raise FetchError("the sitemap is not XML", "conversion")
    places = (*root.iterfind("{*}url/{*}loc"), *root.iterfind(".//{*}item/{*}link"))
    entries = (
        link for link in root.iterfind("{*}entry/{*}link") if link.get("rel", "alternate") == "alternate"
    )
    pages = [place.text or "" for place in places] + [link.get("href", "") for link in entries]
    return pages, [place.text or "" for place in root.iterfind("{*}sitemap/{*}loc")]
