"""Which URLs belong to the run, and why the others do not."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from archiver.model import urls
from archiver.model.page import Link
from archiver.model.settings import Settings
from archiver.model.skips import Skip

_DOCUMENTS = frozenset(
    "pdf doc docx docm dotx xls xlsx xlsm ppt pptx pptm ppsx odt ods odp rtf epub csv tsv txt md".split()
)
_DESTRUCTIVE = re.compile(
    r"(?<![^/?&=])(?:(?:user[-_]?)?(?:log|sign)[-_]?(?:out|off)|delete|destroy|unsubscribe)"
    r"(?:\.(?:php|aspx?|jsp|cgi|do|action))?(?![^/?&=])"
    r"|(?<![^/])(?:log|sign)[-_]?out\.html?",
    re.IGNORECASE,
)
_LOG_OUT_LABEL = re.compile(r"(log|sign) ?(out|off)", re.IGNORECASE)


def folder_of(url: str, links: Iterable[Link]) -> str:
    """The path scope of a start page, with its closing slash."""
    site, path = urls.site(url), urls.split(url).path
    if path.endswith("/"):
        return path
    beneath = urls.key(f"http://{site}{path}/")
    if any(urls.key(link.url).startswith(beneath) for link in links):
        return path + "/"
    parent = path[: path.rindex("/") + 1]
    return path + "/" if parent == "/" and not urls.extension(url) else parent


class Scope:
    """A root, which is a site and a path, for each start URL; and the user's filters."""

    def __init__(self, settings: Settings, roots: Iterable[str] = ()) -> None:
        self._settings = settings
        self._include = _globs(settings.include)
        self._exclude = _globs(settings.exclude)
        self._has_credentials = any("@" in url.split("/")[2] for url in settings.urls) or any(
            identity.headers or identity.cookies for identity in settings.identities
        )
        self._paths: dict[str, tuple[str, ...]] = {}  # by site
        for root in roots:
            self.add_root(root)

    def add_start(self, url: str, links: Iterable[Link]) -> str:
        """Widen the scope by a start page's root, and return that as a URL if it is new."""
        is_whole_site = self._settings.no_scope or self._settings.single
        return self.add_root(urls.origin(url) + ("/" if is_whole_site else folder_of(url, links)))

    def add_root(self, root: str) -> str:
        site, path = _site_and_path(root)
        if path in self._paths.get(site, ()):
            return ""
        self._paths[site] = (*self._paths.get(site, ()), path)
        return root

    def page_refusal(self, link: Link, depth: int) -> Skip | None:
        site, place = _site_and_path(link.url)
        if site in self._paths:
            if not self._is_within(site, place):
                if not (link.download or urls.extension(link.url) in _DOCUMENTS):
                    return Skip.PATH
                if not self._settings.attachments:
                    return Skip.ATTACHMENT
        elif not self._is_subdomain(site):
            return Skip.SITE
        elif not self._settings.subdomains:
            return Skip.SUBDOMAIN
        if refusal := self._exclusion(place, link.text):
            return refusal
        if self._include and not _matches(self._include, place):
            return Skip.NOT_INCLUDED
        return (
            Skip.DEPTH if self._settings.max_depth is not None and depth > self._settings.max_depth else None
        )

    def is_attachment(self, url: str) -> bool:
        """Whether a URL that was admitted stands for a document, wherever on its host it may redirect."""
        site, place = _site_and_path(url)
        if urls.extension(url) in _DOCUMENTS:
            return True
        return self._settings.attachments and site in self._paths and not self._is_within(site, place)

    def image_refusal(self, url: str) -> Skip | None:
        site, place = _site_and_path(url)
        if self._settings.images != "all" and not self.has_site(site):
            return Skip.IMAGE_HOST
        return self._exclusion(place)

    def has_site(self, site: str) -> bool:
        return site in self._paths or (self._settings.subdomains and self._is_subdomain(site))

    def _is_within(self, site: str, place: str) -> bool:
        return (place.partition("?")[0] + "/").startswith(self._paths[site])

    def _is_subdomain(self, site: str) -> bool:
        labels = site.split(".")
        return any(".".join(labels[start:]) in self._paths for start in range(1, len(labels)))

    def _exclusion(self, place: str, label: str = "") -> Skip | None:
        if self._exclude and _matches(self._exclude, place):
            return Skip.EXCLUDED
        if self._has_credentials and (_DESTRUCTIVE.search(place) or _LOG_OUT_LABEL.fullmatch(label)):
            return Skip.DESTRUCTIVE
        return None


def _site_and_path(url: str) -> tuple[str, str]:
    """In their one spelling, and with the query."""
    site, slash, rest = urls.key(url).partition("/")
    return site, slash + rest


def _globs(globs: tuple[str, ...]) -> re.Pattern[str] | None:
    """Only `*` is special, since `?` and brackets are common in URLs. The leading slash may be left out."""
    patterns = []
    for glob in globs:
        if urls.is_web(glob):
            glob = "/" + glob.partition("://")[2].partition("/")[2]
        first, *rest = map(re.escape, unquote(glob).split("*"))
        # Atomic groups, as in fnmatch, keep the match linear however many stars there are.
        middle = "".join(f"(?>.*?{part})" for part in rest[:-1])
        patterns.append(f"/?{first}{middle}{'.*' + rest[-1] if rest else ''}")
    return re.compile("|".join(patterns), re.DOTALL) if patterns else None


def _matches(globs: re.Pattern[str], place: str) -> bool:
    return any(globs.fullmatch(unquote(text)) for text in (place, place.partition("?")[0]))
