"""Replies that say 200, but are not the page: login forms, error pages and bot checks."""

import re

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


def has_stock_error_title(title: str, url: str) -> bool:
    """Whether the title is a server's stock phrase, on a page whose address says nothing of errors."""
    return bool(_STOCK_TITLE.fullmatch(title)) and not _ABOUT_ERRORS.search(urls.split(url).path)


def is_bare(text: str) -> bool:
    return len(text) < _LONGEST_BARE_ERROR


def has_become_notice(before: str, after: str) -> bool:
    """Whether a page's title and text have turned into a short notice of failure."""
    if len(after) > _LONGEST_NOTICE:
        return False
    if _SURE_PHRASES.search(after) and not _SURE_PHRASES.search(before[:_LONGEST_NOTICE]):
        return True
    return 4 * len(after) < len(before) and bool(_LIKELY_WORDS.search(after))
