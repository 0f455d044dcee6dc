"""Following redirects, one request at a time."""

import dataclasses
from collections.abc import Callable

from archiver.fetch import Request, Response, statuses
from archiver.model import limits, urls


def follow_redirects(
    fetch: Callable[[Request], Response],
    request: Request,
    may_follow: Callable[[str], bool] = lambda target: True,
    limit: int = limits.REDIRECTS,
) -> tuple[str, Response]:
    """The last URL and its response, which is a redirect only if `may_follow` refuses its target.

    A bad Location, or more than `limit` redirects, raises a FetchError of the kind `redirect`.
    """
    for _ in range(limit + 1):
        response = fetch(request)
        target = statuses.redirect_target(response, request.url)
        if not target or not may_follow(target):
            return request.url, response
        request = _redirected(request, response.status, target)
    raise statuses.redirect_loop()


def _redirected(request: Request, status: int, url: str) -> Request:
    headers = dict(request.headers)
    if urls.origin(url) != urls.origin(request.url):
        headers.pop("authorization", None)
    if request.method == "POST" and status not in (307, 308):
        headers.pop("content-type", None)
        request = dataclasses.replace(request, method="GET", body=None)
    return dataclasses.replace(request, url=url, headers=headers)
