"""The description of one platform."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class PageQuery(Protocol):
    """What a platform's functions may ask of a page."""

    url: str

    def values(self, selectors: str, attribute: str) -> list[str]:
        """The attribute of each matching element that has it."""

    def links(self, selectors: str) -> list[str]:
        """The absolute web URL in the `href` of each matching element."""


class PageList(NamedTuple):
    pages: list[str]
    more: list[str]  # the URLs where the list goes on


@dataclass(frozen=True)
class Installation:
    """What differs between the sites of one platform, as read from one page."""

    home: str = ""  # the URL of the folder that holds all pages
    page_lists: tuple[str, ...] = ()  # the URLs of the site's own lists of its pages
    canonical: str = ""  # the page's usual URL, where the platform can be trusted on that
    # These add to the platform's fields of the same names.
    articles: str = ""
    tools: str = ""
    rewrites: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Platform:
    """Selectors are in the syntax of the HTML reader's `Index`.

    Patterns are regular expressions, searched in a URL's decoded path and query.
    """

    name: str
    is_wiki: bool = False  # its pages stand side by side in `Installation.home`, whatever their paths suggest

    # How to recognise it. Any one is enough.
    generator: str = ""  # part of `meta name=generator`, in lower case
    evidence: str = ""  # selectors
    title_prefixes: tuple[str, ...] = ()  # of the `title` element, on a page without style sheets or scripts

    # Where things are on a page. All are selectors.
    content: tuple[str, ...] = ()  # the first that matches is kept; if none does, general rules choose
    chrome: str = ""  # left out, also inside the content
    keep: str = ""  # kept, whatever chooses the content
    title: str = ""
    author: str = ""
    date: str = ""
    comments: str = ""
    is_forum: bool = False  # its posts are content, not comments
    login_required: str = ""  # only the notice that stands in for a protected page has this
    not_found: str = ""  # only the notice that stands in for a missing page has this

    # What its URLs are. Tools are tested first, then uploads, then articles.
    tools: str = ""  # a pattern for pages that the software writes: editors, histories, feeds and the like
    uploads: str = ""  # a pattern for files that belong to the pages, wherever on the host they are
    articles: str = ""  # a pattern for pages that people write, whatever their names and robots rules say
    upload_links: str = ""  # selectors, for uploads that no pattern can tell
    ignored_links: str = ""  # selectors for links to unwritten pages, or that differ from visit to visit
    rewrites: tuple[tuple[str, str], ...] = ()  # substitutions in the raw path and query that keep the page
    locate: Callable[[PageQuery], Installation] = lambda page: Installation()

    # How to read `Installation.page_lists` that are web pages or JSON. A sitemap needs nothing.
    listed: str = ""  # selectors for the links to pages
    more_lists: Callable[[PageQuery], list[str]] = lambda page: []  # the URLs where the list goes on
    read_json_list: Callable[[object, str], PageList | None] = lambda data, url: None
