"""Replies that say 200, but are not the page: login forms, error pages and bot checks."""

import re

from archiver import urls

_LOGIN_PATH = re.compile(
    r"(^|[/.?&=_-])(log[-_]?[io]n|sign[-_]?[io]n|sso|saml2?|oauth2?|auth|authorize|authenticate)([/.?&=]|$)"
    r"|/sessions?/new|Special:UserLogin",
    re.IGNORECASE,
)
_ERROR_TITLE = re.compile(
    r"\b(404|403|50[0234])\b|not found|(service|temporarily|site) unavailable|server error|bad gateway"
    r"|gateway time-?out|access denied|forbidden|too many requests|maintenance|be (right )?back"
    r"|just a moment|attention required|database (connection|error)|something went wrong|^error\b",
    re.IGNORECASE,
)
_LONGEST_ERROR_PAGE = 1500  # characters of Markdown


def is_login_url(url: str) -> bool:
    return bool(_LOGIN_PATH.search(urls.key(url)))


def is_error_page(title: str, saved_title: str, text: str) -> bool:
    """Whether a saved page has turned into a short notice of failure. One about errors is left alone."""
    is_notice = bool(_ERROR_TITLE.search(title)) and not _ERROR_TITLE.search(saved_title)
    return is_notice and len(text) < _LONGEST_ERROR_PAGE
