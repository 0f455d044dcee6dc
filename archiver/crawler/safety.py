"""Which links are left alone because they could change the site, or lead only to its tools."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from archiver.converters.file_types import SCRIPT_EXTENSIONS
from archiver.model import urls
from archiver.model.page import Link, LinkKind
from archiver.model.settings import Settings
from archiver.model.skips import Skip
from archiver.platforms.actions import (
    Action,
    acts,
    commands_page,
    logs_out,
    names_download,
    opens_admin_area,
    path_acts,
)

_SKIP_OF_ACTION = {
    Action.TOKEN: Skip.TOKEN,
    Action.PARAMETER: Skip.COMMAND,
    Action.PATH: Skip.COMMAND,
    Action.ADMIN: Skip.ADMIN,
}
_SKIP_OF_KIND: dict[str, Skip] = {
    LinkKind.TOOL: Skip.TOOL,
    LinkKind.TOKEN: Skip.TOKEN,
    LinkKind.FORM: Skip.FORM,
    LinkKind.CONFIRMED: Skip.CONFIRMED,
}
_PAGE_NAME_PARAMETERS = frozenset("id title p page t f q".split())


class Safety:
    def __init__(self, settings: Settings) -> None:
        self._logged_in = settings.is_logged_in
        self._start_parameters = {pair for url in settings.urls for pair in _pairs(url)}
        self._admin_sites = {
            urls.site(url)
            for url in settings.urls
            for form in (url, urls.route_as_path(url))
            if self._action(Link(form)) == Action.ADMIN
        }

    def refusal(self, link: Link) -> Skip | None:
        if urls.route(link.url):  # a script may act on it, as a server does on a path
            parts = (urls.requestable(link.url), urls.route_as_path(link.url))
            return next(filter(None, (self.refusal(link._replace(url=url)) for url in parts)), None)
        if skip := _SKIP_OF_KIND.get(link.kind):
            return skip
        action = self._action(link)
        if action and not (action == Action.ADMIN and urls.site(link.url) in self._admin_sites):
            return _SKIP_OF_ACTION[action]
        if link.kind == LinkKind.PLAIN and commands_page(link.url, link.text):
            return Skip.COMMAND
        if not self._logged_in or link.kind in (LinkKind.ARTICLE, LinkKind.UPLOAD):
            return None
        if logs_out(link.url, link.text):
            return Skip.COMMAND
        if link.kind == LinkKind.PLAIN and not self._admin_sites and opens_admin_area(link.url, link.text):
            return Skip.ADMIN
        return Skip.NOFOLLOW if link.nofollow and not (link.download or names_download(link.url)) else None

    def _action(self, link: Link) -> Action | None:
        is_download = link.download or link.kind == LinkKind.UPLOAD
        action = acts(link.url, is_download=is_download)
        if action == Action.TOKEN:
            # A token that the user gave in a start URL is the key to the site, and may be on every link.
            others = [pair for pair in _pairs(link.url) if pair not in self._start_parameters]
            action = acts(f"{link.url.partition('?')[0]}?{'&'.join(others)}", is_download=is_download)
        if action in (None, Action.ADMIN) and link.kind == LinkKind.PLAIN:
            return path_acts(link.url, logged_in=self._logged_in) or action
        return action


def spells_out(glob: str, url: str, skip: Skip, referrer: str) -> bool:
    """Whether a glob that matches the URL spells out what it was refused for.

    `/wiki/*` and `/doku.php?id=birds:*` only narrow a crawl, and must not let an editor be opened.
    """
    literal, url = unquote(glob).lower(), urls.route_as_path(url)
    return any(word.lower() in literal for word in _telling_words(url, skip, referrer))


def _telling_words(url: str, skip: Skip, referrer: str) -> Iterator[str]:
    origin, path = urls.origin(url), urls.split(url).path
    segments = unquote(path).strip("/").split("/")
    if skip == Skip.ADMIN:
        named = [segment for segment in segments if re.search("adm|modcp", segment, re.IGNORECASE)]
        yield from named or filter(None, segments[-1:])
        return
    pairs = _pairs(url)
    acting = [pair for pair in pairs if acts(f"{origin}/?{pair}")]
    for name, mark, value in (unquote(pair).partition("=") for pair in acting or pairs):
        if acting or name not in _PAGE_NAME_PARAMETERS:
            yield name + mark
        elif value.startswith("Special:"):
            yield "Special:"
    # The path of a script, or that of the page with the link, is shared with pages that do not act.
    is_shared = urls.extension(url) in SCRIPT_EXTENSIONS or (referrer and urls.split(referrer).path == path)
    if not is_shared:
        words = [segment for segment in segments if segment and not segment.isdigit()]
        yield from [word for word in words if commands_page(url, word)] or words[-1:]
        if skip == Skip.TOOL and not pairs:
            yield from (word[: word.index(":") + 1] for word in words if ":" in word)


def _pairs(url: str) -> list[str]:
    return [pair for pair in urls.split(url).query.split("&") if pair]
