"""The URLs that a site lists: in sitemaps (plain, gzipped, indexed or as text) and in llms.txt."""

import gzip
import re
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lxml import etree

from archiver.fetch import Request, Response, statuses
from archiver.fetch.polite import PoliteFetcher
from archiver.model import limits, urls
from archiver.model.errors import FetchError

_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[[^<]*?\]\]>)|&(?!#?\w+;)")
_LISTED_IN_TEXT = re.compile(r"\]\(\s*<?([^\s)>]+)|^[-* \t]*(https?://\S+)", re.MULTILINE)


class Listing(NamedTuple):
    url: str
    pages: list[str]
    error: FetchError | None = None


def read_listings(fetcher: PoliteFetcher, root: str, may_contact: Callable[[str], bool]) -> Iterator[Listing]:
    """The files that list URLs for a scope's root, which is a URL that ends in a slash."""
    origin = urls.origin(root)
    named = _resolved(fetcher.robots(origin).sitemaps, origin)
    guessed = [folder + name for name in ("sitemap.xml", "llms.txt") for folder in (origin + "/", root)]
    # A file that the site has named must exist; one that is only guessed at need not.
    waiting = deque([*((url, True) for url in named), *((url, False) for url in guessed)])
    seen: set[str] = set()
    while waiting and len(seen) < limits.SITEMAP_FILES:
        url, must_exist = waiting.popleft()
        if url in seen or not may_contact(urls.site(url)):
            continue
        seen.add(url)
        try:
            response = fetcher.fetch(Request(url))
            if target := statuses.redirect_target(response, url):
                waiting.appendleft((target, must_exist))
                continue
            is_index, found = _parse(_content(response))
        except FetchError as error:
            if must_exist:
                yield Listing(url, [], error)
            continue
        if is_index:
            waiting += ((sitemap, True) for sitemap in _resolved(found, url))
        else:
            yield Listing(url, _resolved(found, url))


def _content(response: Response) -> bytes:
    if not statuses.is_content(response.status):
        raise statuses.http_error(response.status)
    try:
        with response.body.open() as file:
            is_packed = response.body.read(2) == b"\x1f\x8b"
            content = (gzip.GzipFile(fileobj=file) if is_packed else file).read(limits.SITEMAP_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FetchError(f"the sitemap is damaged: {error}", "conversion") from error
    finally:
        response.body.discard()
    if len(content) > limits.SITEMAP_BYTES:
        raise FetchError(
            f"the sitemap unpacks to over {limits.SITEMAP_BYTES // limits.MEGABYTE} MB", "too_large"
        )
    return content


def _parse(content: bytes) -> tuple[bool, list[str]]:
    """Whether the file is an index of other sitemaps, and the addresses in it."""
    content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not content.startswith(b"<"):
        return False, ["".join(match) for match in _LISTED_IN_TEXT.findall(content.decode(errors="replace"))]
    # Many sitemaps leave the ampersands of their queries bare.
    text = _BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", content)
    tree = etree.fromstring(text, etree.XMLParser(recover=True, resolve_entities=False))
    if tree is None:
        raise FetchError("the sitemap is not XML", "conversion")
    in_index = tree.findall("{*}sitemap/{*}loc")
    return bool(in_index), [place.text or "" for place in in_index or tree.iterfind("{*}url/{*}loc")]


def _resolved(addresses: list[str], base: str) -> list[str]:
    resolved = (urls.resolve(address.strip(), base) for address in addresses if address.strip())
    return [urls.requestable(url) for url in resolved if url and urls.is_web(url)]
