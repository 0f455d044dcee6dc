"""What keeps other sites from reading the archives, and an archived site from running or loading anything."""

import re

from flask import Response, request

# The port is not checked, so that it can be forwarded.
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# For a site's own files. An SVG diagram needs its inline styles and embedded pictures.
FILE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": _PAGE_POLICY,
    "Cache-Control": "no-cache",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def refuse_other_hosts() -> Response | None:
    """A site can point a name of its own at 127.0.0.1. Its requests then carry that name."""
    if _LOOPBACK.fullmatch(request.headers.get("Host", "")):
        return None
    return Response("This reader answers only at 127.0.0.1 and localhost.\n", 403, mimetype="text/plain")


def add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
