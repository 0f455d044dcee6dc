"""What a reply's status means to the crawler."""

from http import HTTPStatus

from archiver.fetch import Response
from archiver.model import limits, urls
from archiver.model.errors import FetchError

PERMANENT_REDIRECTS = (301, 308)
GONE = (404, 410)
OVERLOADED = (429, 503)
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def is_content(status: int) -> bool:
    return status in (200, 201, 203)


def is_transient(status: int) -> bool:
    return status in (408, 429) or status >= 500


def redirect_target(response: Response, url: str) -> str | None:
    """Where the reply redirects to, or None if it is no redirect."""
    if response.status not in (301, 302, 303, 307, 308):
        return None
    location = response.headers.get("location")
    target = urls.resolve(location, url) if location else None
    if not target or not urls.is_web(target):
        message = (
            f"redirects to {location!r}, which is no web address" if location else "redirects to nowhere"
        )
        raise FetchError(message, "redirect", status_code=response.status)
    return urls.requestable(target) + response.route


def redirect_loop() -> FetchError:
    return FetchError(f"redirects more than {limits.REDIRECTS} times", "redirect")


def http_error(status: int) -> FetchError:
    return FetchError(f"HTTP {status} {_PHRASES.get(status, '')}".strip(), "http", status_code=status)
