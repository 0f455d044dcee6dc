"""One origin's robots.txt, by RFC 9309."""

import re
from collections.abc import Callable, Iterable

from archiver.fetch import Request, Response, statuses
from archiver.fetch.redirects import follow_redirects
from archiver.model import limits, urls
from archiver.model.errors import FetchError
from archiver.platforms.actions import acts

_REDIRECTS = 5
_US = "archiver"
_AGENT_LINE = re.compile(r"(?<![^\r\n])[ \t]*user-agent[ \t]*:[ \t]*([a-z][^\r\n]*)", re.IGNORECASE)


class Robots:
    def __init__(self, origin: str, fetch: Callable[[Request], Response], agents: Iterable[str]) -> None:
        self.failure: FetchError | None = None
        self.ignored_because = ""  # why a robots.txt that exists counts as missing
        self._rules = None
        try:
            text = _download(origin, fetch)
        except FetchError as error:
            if error.kind in ("redirect", "too_large"):
                self.ignored_because = str(error)
            else:
                self.failure = error
            return
        if text:
            from protego import Protego

            self._rules = Protego.parse(_with_exact_agents(text, agents))

    @property
    def crawl_delay(self) -> float:
        return (self._rules and self._rules.crawl_delay(_US)) or 0

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps) if self._rules else []

    def check(self, url: str) -> None:
        """Raise if the URL may not be fetched. A robots.txt that cannot be had forbids all."""
        if failure := self.failure:
            message = f"robots.txt gave {failure}, which forbids all" if failure.status_code else str(failure)
            raise FetchError(message, failure.kind, status_code=failure.status_code)
        if self._rules and not self._rules.can_fetch(url, _US):
            raise FetchError("robots.txt forbids it (--ignore-robots overrules that)", "robots")


def _with_exact_agents(text: str, agents: Iterable[str]) -> str:
    """A group is ours by its whole product token; Protego takes `archive` and misses `archiver/1`."""
    ours = set(map(_product, agents))
    return _AGENT_LINE.sub(lambda line: f"User-agent: {_US if _product(line[1]) in ours else 'other'}", text)


def _product(agent: str) -> str:
    return re.split(r"[^a-z_-]", agent.lower())[0]


def _download(origin: str, fetch: Callable[[Request], Response]) -> str:
    """The text of the origin's robots.txt, or "" if it has none."""

    def refusal(target: str) -> str:
        if urls.site(target) != urls.site(origin):  # only a start URL may lead there
            return f"it redirects to another host, {urls.site(target)}"
        return "it redirects to a URL that could change the site" if acts(target) else ""

    request = Request(f"{origin}/robots.txt")
    url, response = follow_redirects(fetch, request, lambda target: not refusal(target), _REDIRECTS)
    if target := statuses.redirect_target(response, url):
        raise FetchError(refusal(target), "redirect")
    text = response.body.read(limits.ROBOTS_BYTES).decode("utf-8-sig", "replace")
    response.body.discard()
    if response.status >= 500:
        raise statuses.http_error(response.status)
    return text if statuses.is_content(response.status) else ""
