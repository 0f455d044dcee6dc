"""Which URLs belong to the run, and why the others do not."""

import posixpath
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple
from urllib.parse import unquote

from archiver.crawler.error_pages import is_login_url
from archiver.crawler.safety import Safety, spells_out
from archiver.fetch import Purpose
from archiver.model import urls
from archiver.model.page import Link, LinkKind, Signals
from archiver.model.saved import DraftInfo
from archiver.model.settings import Settings
from archiver.model.skips import SKIP_TEXTS, Skip
from archiver.platforms import WIKIS
from archiver.platforms.actions import names_download

_DOCUMENTS = frozenset(
    "pdf doc docx docm dotx xls xlsx xlsm ppt pptx pptm ppsx odt ods odp rtf epub csv tsv txt md".split()
)
_NO_PAGES = (LinkKind.TOOL, LinkKind.COPY)


class Candidate(NamedTuple):
    """A link, as the rules see it."""

    link: Link
    site: str
    place: str  # its path and query
    depth: int
    referrer: str


def folder_of(url: str, info: DraftInfo, first_hop: str = "") -> str:
    """The path scope of a start page, with its closing slash. `first_hop` has redirected to it."""
    site, path = urls.site(url), urls.split(url).path
    home = urls.split(info.signals.home).path if info.signals.platform in WIKIS and info.signals.home else ""
    home = home if path.startswith(home) else ""
    if home and first_hop and home.startswith(urls.split(first_hop).path):
        return home  # the wiki has chosen its main page
    own = path.removesuffix("/") + "/"
    parent = own[: own.rfind("/", 0, -1) + 1] or "/"
    linked = {
        urls.key(link.url).partition("?")[0].partition("#")[0]
        for link in info.links
        if link.kind not in _NO_PAGES
    }
    beneath, beside = (urls.key(f"http://{site}{folder}") for folder in (own, parent))
    itself = {beneath, beneath + "index.html"} if path == own else set()
    if any(key.startswith(beneath) for key in linked - itself):
        return own
    if parent == "/" and first_hop and urls.key(first_hop) == f"{site}/":
        return "/"  # the site has chosen its home page
    if path == own:
        has_siblings = any(key.startswith(beside) and key not in (beside, *itself) for key in linked)
        return parent if has_siblings and parent != "/" else own
    return own if parent == "/" and not (urls.extension(url) or home) else parent


class Scope:
    """A root, which is a site and a path, for each start URL; and the rules by which links are refused."""

    def __init__(self, settings: Settings, roots: Iterable[str] = ()) -> None:
        self._settings = settings
        self._include = {glob: _pattern(glob) for glob in settings.include}
        self._exclude = [_pattern(glob) for glob in settings.exclude]
        self._safety = Safety(settings)
        self._paths: dict[str, tuple[str, ...]] = {}  # by site
        for root in roots:
            self.add_root(root)
        # The first that refuses a link to a page gives the reason.
        self._page_rules: tuple[Callable[[Candidate], Skip | None], ...] = (
            self._other_site,
            self._unsafe,
            self._outside_path,
            self._excluded,
            self._not_included,
            self._too_deep,
            self._copy,
        )

    def add_start(self, url: str, info: DraftInfo, first_hop: str = "") -> str:
        """Widen the scope by a start page's root, and return that as a URL if it is new."""
        is_whole_site = self._settings.no_scope or self._settings.single
        return self.add_root(urls.origin(url) + ("/" if is_whole_site else folder_of(url, info, first_hop)))

    def add_listing(self, url: str, pages: Iterable[str]) -> str:
        """Widen the scope by the folder that holds a listing's pages on its own site, unless it has that."""
        paths = [urls.split(page).path for page in pages if urls.site(page) == urls.site(url)]
        if not paths:
            return ""
        common = "/" if self._settings.no_scope else posixpath.commonpath(map(posixpath.dirname, paths))
        root = urls.origin(url) + common.rstrip("/") + "/"
        return "" if self.holds(root) else self.add_root(root)

    def add_root(self, root: str) -> str:
        site, path = _site_and_path(root)
        if path in self._paths.get(site, ()):
            return ""
        self._paths[site] = (*self._paths.get(site, ()), path)
        return root

    def page_refusal(
        self, link: Link, depth: int, referrer: str = "", *, on_any_path: bool = False
    ) -> Skip | None:
        candidate = Candidate(link, *_site_and_path(link.url), depth, referrer)
        for rule in self._page_rules:
            if (refusal := rule(candidate)) and not (on_any_path and refusal in (Skip.PATH, Skip.ATTACHMENT)):
                return refusal
        return None

    def image_refusal(self, url: str) -> Skip | None:
        candidate = Candidate(Link(url, download=True, kind=LinkKind.UPLOAD), *_site_and_path(url), 0, "")
        if self._settings.images != "all" and not self.has_site(candidate.site):
            return Skip.IMAGE_HOST
        # A picture may be a command in disguise, but is never an administration page.
        unsafe = self._unsafe(candidate)
        return self._excluded(candidate) or (None if unsafe == Skip.ADMIN else unsafe)

    def request_refusal(self, url: str, purpose: Purpose) -> str:
        """Why a request that a page leads to by itself may not be made, or "". Any thread may ask."""
        candidate = Candidate(Link(url, download=purpose != "interaction"), *_site_and_path(url), 0, "")
        skip = self._unsafe(candidate)
        if skip == Skip.ADMIN and purpose != "interaction":  # an app may well keep its scripts there
            skip = None
        skip = skip or (self._excluded(candidate) if purpose == "document" else None)
        return SKIP_TEXTS[skip].reason if skip else ""

    def start_redirect_refusal(self, url: str) -> Skip | None:
        """A start URL's redirect may lead to any site, and through a login's tokens, but to no command."""
        link = Link(url, kind=LinkKind.ARTICLE)
        return None if is_login_url(url) else self._unsafe(Candidate(link, *_site_and_path(url), 0, ""))

    def listing_refusal(self, url: str) -> Skip | None:
        """A list of pages may lie outside the path, and need not be included."""
        candidate = Candidate(Link(url, kind=LinkKind.ARTICLE), *_site_and_path(url), 0, "")
        return self._other_site(candidate) or self._unsafe(candidate) or self._excluded(candidate)

    def redirect_link(self, source: str, target: str) -> Link:
        """The link that a redirect stands for. It is trusted as far as its source was."""
        link = Link(target, download=urls.extension(source) in _DOCUMENTS or names_download(source))
        if not self.holds(source):  # an attachment or an upload
            return link._replace(kind=LinkKind.UPLOAD)
        is_respelling = urls.key(target).rstrip("/").lower() == urls.key(source).rstrip("/").lower()
        return link._replace(kind=LinkKind.ARTICLE) if is_respelling else link

    def is_wanted(self, url: str) -> bool:
        """Whether the roots and the user's filters let in the URL of an article."""
        return not self.page_refusal(Link(url, kind=LinkKind.ARTICLE), 0)

    def wanted_page_lists(self, signals: Signals) -> list[str]:
        """A platform's lists have all of its pages, which is too many if the user has asked for only some."""
        wants_all = not self._settings.single and self._settings.max_depth is None
        return signals.page_lists if signals.page_lists and wants_all and self.holds(signals.home) else []

    def is_named(self, url: str, refusal: Skip, referrer: str = "") -> bool:
        """Whether an --include asks for a URL in spite of the refusal."""
        place = _site_and_path(url)[1]
        matching = (glob for glob, pattern in self._include.items() if _matches(pattern, place))
        return any(spells_out(glob, url, refusal, referrer) for glob in matching)

    def holds(self, url: str) -> bool:
        site, place = _site_and_path(url)
        return self._is_within(site, place) if site in self._paths else self.has_site(site)

    def has_site(self, site: str) -> bool:
        return site in self._paths or (self._settings.subdomains and self._is_subdomain(site))

    def _is_within(self, site: str, place: str) -> bool:
        return (place.partition("?")[0].partition("#")[0] + "/").startswith(self._paths[site])

    def _is_subdomain(self, site: str) -> bool:
        labels = site.split(".")
        return any(".".join(labels[start:]) in self._paths for start in range(1, len(labels)))

    def _other_site(self, candidate: Candidate) -> Skip | None:
        if self.has_site(candidate.site):
            return None
        return Skip.SUBDOMAIN if self._is_subdomain(candidate.site) else Skip.SITE

    def _unsafe(self, candidate: Candidate) -> Skip | None:
        refusal = self._safety.refusal(candidate.link)
        return None if refusal and self.is_named(candidate.link.url, refusal, candidate.referrer) else refusal

    def _outside_path(self, candidate: Candidate) -> Skip | None:
        link, site, place, *_ = candidate
        if site not in self._paths or self._is_within(site, place) or link.kind == LinkKind.UPLOAD:
            return None
        if not (link.download or urls.extension(link.url) in _DOCUMENTS):
            return Skip.PATH
        return None if self._settings.attachments else Skip.ATTACHMENT

    def _excluded(self, candidate: Candidate) -> Skip | None:
        return Skip.EXCLUDED if any(_matches(pattern, candidate.place) for pattern in self._exclude) else None

    def _not_included(self, candidate: Candidate) -> Skip | None:
        is_included = any(_matches(pattern, candidate.place) for pattern in self._include.values())
        return Skip.NOT_INCLUDED if self._include and not is_included else None

    def _too_deep(self, candidate: Candidate) -> Skip | None:
        limit = self._settings.max_depth
        return Skip.DEPTH if limit is not None and candidate.depth > limit else None

    def _copy(self, candidate: Candidate) -> Skip | None:
        """It waits until the links have run out, when it is known whether the original is saved."""
        return Skip.COPY if candidate.link.kind == LinkKind.COPY else None


def _site_and_path(url: str) -> tuple[str, str]:
    """In their one spelling, and with the query."""
    site, slash, rest = urls.key(url).partition("/")
    return site, slash + rest


def _pattern(glob: str) -> re.Pattern[str]:
    """Only `*` is special, since `?` and brackets are common in URLs. The leading slash may be left out."""
    if urls.is_web(glob):
        glob = "/" + glob.partition("://")[2].partition("/")[2]
    first, *rest = map(re.escape, unquote(glob).split("*"))
    # Atomic groups, as in fnmatch, keep the match linear however many stars there are.
    middle = "".join(f"(?>.*?{part})" for part in rest[:-1])
    return re.compile(f"/?{first}{middle}{'.*' + rest[-1] if rest else ''}", re.DOTALL)


def _matches(pattern: re.Pattern[str], place: str) -> bool:
    return any(pattern.fullmatch(unquote(text)) for text in (place, place.partition("?")[0]))
