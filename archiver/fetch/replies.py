"""Reads urllib3's reply into a Response, within the size limits."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

import urllib3

from archiver.fetch import Request, Response, failures
from archiver.fetch.decompression import decompress
from archiver.fetch.exchange import Exchange
from archiver.model import limits, urls
from archiver.model.blob import Blob, spool
from archiver.model.errors import FetchError
from archiver.model.settings import Settings

_CHUNK_BYTES = 262_144
_ERROR_BODY_BYTES = 65_536
_STREAM_TYPES = ("text/event-stream", "multipart/x-mixed-replace")
_NON_ASCII = re.compile(r"[\x80-\xff]")
# Cookies are secrets, and the rest describe the body as it was on the wire.
_WITHHELD = {"set-cookie", "set-cookie2", "content-encoding", "content-length", "transfer-encoding"}
# Servers do repeat these, and joined with commas they would mean nothing.
_SINGLE = {"location", "etag", "last-modified", "retry-after"}


def read_reply(
    reply: urllib3.HTTPResponse,
    request: Request,
    exchange: Exchange,
    settings: Settings,
    scratch: Path | None,
) -> Response:
    chunks = _content(reply, urls.split(request.url).host, settings.timeout)
    if reply.status >= 300:
        return Response(reply.status, _headers(reply), _body_prefix(chunks))
    # Compression can also make a body slightly longer.
    margin = limits.MEGABYTE if "content-encoding" in reply.headers else 0
    if (reply.length_remaining or 0) > settings.max_size + margin:
        raise _too_large(settings.max_size)
    if reply.length_remaining is None:
        if _is_live_stream(reply) and not request.initiator:
            raise FetchError("it is a live stream, which has no end", "too_large")
        exchange.limit_duration()
    exchange.allowance += 2 * settings.max_size
    return Response(reply.status, _headers(reply), spool(_at_most(settings.max_size, chunks), scratch))


def _is_live_stream(reply: urllib3.HTTPResponse) -> bool:
    """Server-sent events, a camera's pictures, or internet radio."""
    is_radio = any(name.lower().startswith("icy-") for name in reply.headers)
    return is_radio or reply.headers.get("content-type", "").lower().startswith(_STREAM_TYPES)


def _headers(reply: urllib3.HTTPResponse) -> dict[str, str]:
    headers: dict[str, str] = {}
    for name, value in reply.headers.iteritems():
        name = name.lower()
        if name not in headers and name not in _WITHHELD:
            headers[name] = value
        elif name in headers and name not in _SINGLE:
            # An empty element marks where a line of X-Robots-Tag, which may name one crawler, has ended.
            headers[name] += f", , {value}" if name == "x-robots-tag" else f", {value}"
    if "location" in headers:
        # Each character stands for one byte, which a browser escapes whatever the encoding.
        headers["location"] = _NON_ASCII.sub(lambda byte: f"%{ord(byte[0]):02X}", headers["location"])
    return headers


def _content(reply: urllib3.HTTPResponse, host: str, timeout: float) -> Iterator[bytes]:
    """Errors are translated in here, so that one from writing to disk stays what it is."""
    wire = reply.stream(_CHUNK_BYTES, decode_content=False)
    try:
        if encoding := reply.headers.get("content-encoding"):
            yield from decompress(wire, encoding)
            next(wire, None)  # reaching the end frees the connection for another request
        else:
            yield from wire
    except failures.LIBRARY_ERRORS as error:
        raise failures.translate(error, host, timeout) from error


def _at_most(max_size: int, chunks: Iterator[bytes]) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > max_size:
            raise _too_large(max_size)
        yield chunk


def _body_prefix(chunks: Iterator[bytes]) -> Blob:
    """The start of a redirect's or an error's body. A failure to read it is ignored."""
    body = b""
    with contextlib.suppress(FetchError):
        while len(body) < _ERROR_BODY_BYTES and (chunk := next(chunks, b"")):
            body += chunk
    return Blob(body[:_ERROR_BODY_BYTES])


def _too_large(max_size: int) -> FetchError:
    return FetchError(f"the reply is larger than --max-size ({max_size:,} bytes)", "too_large")
