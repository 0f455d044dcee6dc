"""Why a URL is not fetched or not saved. The codes are stored; the wording is only shown."""

from enum import StrEnum, auto
from typing import NamedTuple


class Skip(StrEnum):
    SITE = auto()
    SUBDOMAIN = auto()
    PATH = auto()
    ATTACHMENT = auto()
    DEPTH = auto()
    EXCLUDED = auto()
    NOT_INCLUDED = auto()
    TYPE = auto()
    IMAGE_HOST = auto()
    NO_IMAGE = auto()
    ROBOTS = auto()
    NOINDEX = auto()
    NOINDEX_FAMILY = auto()
    TOKEN = auto()
    COMMAND = auto()
    ADMIN = auto()
    FORM = auto()
    CONFIRMED = auto()
    NOFOLLOW = auto()
    TOOL = auto()
    COPY = auto()
    LISTING = auto()
    LOGIN = auto()
    ERROR_PAGE = auto()
    TRAP = auto()
    HANDLER = auto()


class SkipText(NamedTuple):
    reason: str
    remedy: str | None = None  # the option that would lift it
    hint: tuple[str, str] | None = None  # for the summary, after a count of one and of several


_NAMING = "an --include that names them"

SKIP_TEXTS: dict[str, SkipText] = {
    Skip.SITE: SkipText("on another site"),
    Skip.ATTACHMENT: SkipText(
        "a document outside the path",
        "--attachments",
        ("document lies outside {scope}", "documents lie outside {scope}"),
    ),
    Skip.PATH: SkipText(
        "outside the path", "--no-scope", ("link leads outside {scope}", "links lead outside {scope}")
    ),
    Skip.SUBDOMAIN: SkipText(
        "on a subdomain", "--subdomains", ("link leads to a subdomain", "links lead to subdomains")
    ),
    Skip.IMAGE_HOST: SkipText(
        "an image on another host", "--images all", ("image is on another host", "images are on other hosts")
    ),
    Skip.DEPTH: SkipText(
        "too deep",
        "a higher --max-depth",
        ("link lies deeper than the limit", "links lie deeper than the limit"),
    ),
    Skip.ROBOTS: SkipText(
        "forbidden by robots.txt",
        "--ignore-robots",
        ("URL is forbidden by robots.txt", "URLs are forbidden by robots.txt"),
    ),
    Skip.LOGIN: SkipText(
        "a login form",
        "--cookies or --header",
        ("redirect leads to a login form", "redirects lead to login forms"),
    ),
    Skip.EXCLUDED: SkipText("excluded", "a narrower --exclude"),
    Skip.NOT_INCLUDED: SkipText("not included", "a wider --include"),
    Skip.TYPE: SkipText("of an unwanted type", "other --types or --exclude-types"),
    Skip.NO_IMAGE: SkipText("not an image"),
    Skip.NOINDEX: SkipText("marked noindex"),
    Skip.NOINDEX_FAMILY: SkipText(
        "like many URLs that were marked noindex",
        _NAMING,
        (
            "URL was not asked for, as all like it were marked noindex",
            "URLs were not asked for, as all like them were marked noindex",
        ),
    ),
    Skip.TOKEN: SkipText("a link with an anti-forgery token", _NAMING),
    Skip.COMMAND: SkipText(
        "a link that gives a command",
        _NAMING,
        ("link was left alone, as it gives a command", "links were left alone, as they give commands"),
    ),
    Skip.ADMIN: SkipText(
        "in an administration area",
        _NAMING,
        (
            "link into an administration area was left alone",
            "links into an administration area were left alone",
        ),
    ),
    Skip.FORM: SkipText("a link that sends a form", _NAMING),
    Skip.CONFIRMED: SkipText("a link that asks for confirmation", _NAMING),
    Skip.NOFOLLOW: SkipText("a nofollow link with a query, while logged in", _NAMING),
    Skip.TOOL: SkipText("a tool page", _NAMING),
    Skip.COPY: SkipText("likely a copy of another page"),
    Skip.LISTING: SkipText("a list of pages, which was read"),
    Skip.ERROR_PAGE: SkipText("an error page"),
    Skip.TRAP: SkipText("in a trap", "--max-depth"),
    Skip.HANDLER: SkipText("skipped by a handler"),
}
