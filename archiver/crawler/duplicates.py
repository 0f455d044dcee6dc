"""Whether a URL is only another name of a page. These functions are pure."""

import hashlib
from collections.abc import Callable, Iterable

from archiver.crawler import headers
from archiver.model import urls
from archiver.model.crawl import RunState
from archiver.model.page import Signals
from archiver.model.saved import DraftInfo, Revision, StoredPage

_LONGEST_FORWARDING_NOTICE = 250  # characters


def content_key(revision: Revision, info: DraftInfo) -> str:
    """Equal for URLs that give the same bytes with the same resolved links."""
    if not revision.draft:
        return revision.original + revision.type
    found = (*(link.url for link in info.links), *filter(urls.is_web, info.images))
    joined = " ".join((revision.original, revision.type, *map(urls.key, found)))
    return hashlib.sha256(joined.encode()).hexdigest()


def same_file(page: StoredPage, revision: Revision, others: Iterable[StoredPage], run: RunState) -> str:
    """The key of the first of `others`, which differ from the page in their query, to have its bytes."""
    if page.file:  # it gives way only to the same file under the cache-buster that the site now uses
        others = (other for other in others if run.phase == "saved" and other.run == run.number != page.run)
    for other in others:
        original = other.revision.original if other.revision else other.sha256
        if original == revision.original and not other.gone:
            return other.key
    return ""


def forwarding_target(
    url: str, revision: Revision, signals: Signals, text: Callable[[], str], info: Callable[[], DraftInfo]
) -> str:
    """The URL of the page that this one only leads on to, or is another name of; or ""."""
    if signals.same_as:
        return signals.same_as
    target = signals.refresh_to
    if not target and headers.refreshes_at_once(revision) and len(text()) < _LONGEST_FORWARDING_NOTICE:
        target = headers.refresh_url(revision, url)
    if not urls.is_web(target) or urls.key(target) == urls.key(url):
        return ""
    has_other_links = any(urls.key(link.url) != urls.key(target) for link in info().links)
    return "" if has_other_links else urls.requestable(target)
