"""One origin's robots.txt, by RFC 9309."""

from collections.abc import Callable

from archiver import limits, urls
from archiver.crawler import replies
from archiver.crawler.fetch import Request, Response
from archiver.errors import FetchError

_REDIRECTS = 5


class Robots:
    def __init__(self, origin: str, fetch: Callable[[Request], Response], agent: str) -> None:
        self._agent = agent
        self.failure: FetchError | None = None
        self._rules = None
        try:
            text = _download(origin, fetch)
        except FetchError as error:
            self.failure = error
            return
        if text:
            from protego import Protego

            self._rules = Protego.parse(text)

    @property
    def crawl_delay(self) -> float:
        return (self._rules and self._rules.crawl_delay(self._agent)) or 0

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps) if self._rules else []

    def check(self, url: str) -> None:
        """Raise if the URL may not be fetched. A robots.txt that cannot be had forbids all."""
        if failure := self.failure:
            message = f"robots.txt gave {failure}, which forbids all" if failure.status_code else str(failure)
            raise FetchError(message, failure.kind, status_code=failure.status_code)
        if self._rules and not self._rules.can_fetch(url, self._agent):
            raise FetchError("robots.txt forbids it (--ignore-robots overrules that)", "robots")


def _download(origin: str, fetch: Callable[[Request], Response]) -> str:
    url = origin + "/robots.txt"
    for _ in range(_REDIRECTS + 1):
        try:
            response = fetch(Request(url))
            target = replies.redirect_target(response, url)
        except FetchError as error:
            if error.kind in ("redirect", "too_large"):
                return ""
            raise
        text = response.body.read(limits.ROBOTS_BYTES).decode("utf-8-sig", "replace")
        response.body.discard()
        if response.status >= 500 or response.status == 429:
            raise replies.http_error(response.status)
        if not target:
            return text if replies.is_content(response.status) else ""
        # Only a start URL may lead to another host, so such a robots.txt counts as missing.
        if urls.site(target) != urls.site(origin + "/"):
            break
        url = target
    return ""
