"""Fetching ahead on one site while the frontier's head waits for another."""

from collections import deque

from archiver.crawler.scope import Scope
from archiver.model import urls
from archiver.model.crawl import PREFETCHED, Entry, FetchResult, State
from archiver.model.page import Link
from archiver.store.blobs import Blobs
from archiver.store.frontier import Frontier

_MOST_AHEAD = 500  # on one site; traps are judged only in the frontier's order


class Prefetcher:
    """Guesses which links will be followed. A guess only fetches early, and cannot change the archive."""

    def __init__(self, frontier: Frontier, scope: Scope, blobs: Blobs) -> None:
        self._frontier = frontier
        self._scope = scope  # its own, since it sees start pages before their turn
        self._blobs = blobs
        self._arrivals: deque[str] = deque(maxlen=100 * _MOST_AHEAD)

    def notice(self, entry: Entry, result: FetchResult) -> None:
        if entry.role == "start" and result.revision:
            self._scope.add_start(result.url, self._blobs.info(result.revision.draft), entry.first_hop)
        self._arrivals.append(entry.key)

    def look_past(self, head: Entry) -> None:
        while self._arrivals:
            entry = self._frontier.get(self._arrivals.popleft())
            if entry and entry.state == State.COMPLETE and entry.site != head.site and entry.role != "image":
                self._guess(entry, self._frontier.result(entry))

    def _guess(self, entry: Entry, result: FetchResult) -> None:
        if result.redirect:
            links, role, depth = [Link(result.redirect)], entry.role, entry.depth
        elif result.revision and "?" not in entry.key:  # with a query, the page might say nofollow
            links, role, depth = self._blobs.info(result.revision.draft).links, "page", entry.depth + 1
        else:
            return
        room = _MOST_AHEAD - self._frontier.count_prefetched(entry.site)
        for link in links:
            url = urls.requestable(link.url)
            is_wanted = urls.site(url) == entry.site and not (
                self._scope.start_redirect_refusal(url)
                if role == "start"
                else self._scope.page_refusal(link, depth, entry.url)
            )
            if room > 0 and is_wanted and not self._frontier.get(urls.key(url)):
                self._frontier.put(Entry(urls.key(url), url, entry.site, role, depth, rank=PREFETCHED))
                room -= 1
