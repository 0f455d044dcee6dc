"""Replies that say 200, but are not the page: login forms, error pages and bot checks."""

import re
from collections.abc import Callable

from archiver.model import urls

_LOGIN_PATH = re.compile(
    r"(^|[/.?&=_-])(log[-_]?[io]n|sign[-_]?[io]n|sso|saml2?|oauth2?|auth|authorize|authenticate)([/.?&=]|$)"
    r"|/sessions?/new|Special:UserLogin",
    re.IGNORECASE,
)
_STOCK_TITLE = re.compile(
    r"(error )?(404|50[023])?\W*"
    r"((page |file )?not found|internal server error|bad gateway|service unavailable)\W*",
    re.IGNORECASE,
)
_ABOUT_ERRORS = re.compile(r"[45]0\d|error|found|status|unavailable|gateway", re.IGNORECASE)
_SURE_PHRASES = re.compile(
    r"(down for|under|undergoing|scheduled) maintenance|maintenance mode|be (right )?back (soon|shortly)"
    r"|(service|temporarily|site|currently) unavailable|internal server error|bad gateway|gateway time-?out"
    r"|(404|page) not found|error 404|access denied|403 forbidden|too many requests|something went wrong"
    r"|error establishing|database error|just a moment\.\.\.|attention required|checking your browser",
    re.IGNORECASE,
)
_LIKELY_WORDS = re.compile(
    r"\b(404|50[0234]|not found|maintenance|unavailable|error|oops|sorry)\b", re.IGNORECASE
)
# In characters of Markdown.
_LONGEST_NOTICE = 1000
_LONGEST_BARE_ERROR = 300


def is_login_url(url: str) -> bool:
    return bool(_LOGIN_PATH.search(urls.key(url)))


def is_bare_error_page(title: str, url: str, text: Callable[[], str]) -> bool:
    """Whether a short page has a server's stock phrase as its title, at a URL that is not about errors."""
    is_suspect = _STOCK_TITLE.fullmatch(title) and not _ABOUT_ERRORS.search(urls.split(url).path)
    return bool(is_suspect) and len(text()) < _LONGEST_BARE_ERROR


def may_be_notice(text: str) -> bool:
    """Whether a page's title and text are short, and have a word of failure."""
    return len(text) <= _LONGEST_NOTICE and bool(_SURE_PHRASES.search(text) or _LIKELY_WORDS.search(text))


def has_become_notice(before: str, after: str) -> bool:
    """Whether a page's title and text have turned into a short notice of failure."""
    if len(after) > _LONGEST_NOTICE:
        return False
    if _SURE_PHRASES.search(after) and not _SURE_PHRASES.search(before[:_LONGEST_NOTICE]):
        return True
    return 4 * len(after) < len(before) and bool(_LIKELY_WORDS.search(after))
