"""A real web server on loopback, for tests.

    with Site({"/": '<a href="a">a</a>', "/a": redirect("/b"), "/b": drop}) as site:
        crawl(site.url("/"))
        assert site.paths == ["/", "/a", "/b"]

A page is text (sent as HTML), bytes, a `Reply`, or a function from the `Seen` request to one of those.
A function that returns None has answered by itself, or has not: the connection then closes.

The server is also a forward proxy for made-up hosts: give `site.url("")` as the proxy, and key pages by
their whole URL, such as "http://docs.test/a". A page keyed by its path answers for every host.
"""

import contextlib
import functools
import socket
import ssl
import threading
import time
import zlib
from dataclasses import dataclass, field
from http import HTTPStatus

_REASONS = {status.value: status.phrase for status in HTTPStatus}


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)  # a list repeats the header, and None leaves it out


@dataclass
class Seen:
    """One request, as it arrived."""

    method: str
    url: str
    path: str  # with its query
    headers: dict  # lower-case names
    body: bytes
    time: float  # monotonic
    connection: socket.socket = field(repr=False)
    closing: threading.Event = field(repr=False)

    def send(self, data):
        self.connection.sendall(data)

    def wait(self, seconds=None):
        """Sleep, but no longer than the site lives."""
        if self.closing.wait(seconds):
            raise ConnectionAbortedError


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def drop(seen):
    """Close the connection without a word."""


def hang(seen):
    """Never answer."""
    seen.wait()


def endless(seen):
    seen.send(_head(200, {"Content-Type": "text/html"}))
    while True:
        seen.send(b"<p>more</p>" * 5000)


def drip(seen):
    """Send a body that never ends, at 50 bytes a second."""
    seen.send(_head(200, {"Content-Type": "text/html"}))
    while True:
        seen.send(b"x")
        seen.wait(0.02)


def drip_headers(seen):
    seen.send(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    while True:
        seen.send(b"x")
        seen.wait(0.02)


def cut(seen):
    """Send less than was promised."""
    seen.send(_head(200, {"Content-Type": "text/html", "Content-Length": 1000}) + b"<p>The first half")


@functools.cache
def authority():
    """The certificate authority of every TLS site. `authority().cert_pem.write_to_path(...)` saves it."""
    import trustme

    return trustme.CA()


class Site:
    """`fallback` is the page for every other path.

    `tls=True` serves https, and `tls_names` are the certificate's hosts, in a proxy's tunnels too.
    """

    def __init__(self, pages=None, fallback=None, *, etags=True, tls=False, tls_names=("127.0.0.1",)):
        self.pages = {} if pages is None else pages
        self.fallback = fallback
        self.etags = etags
        self.requests = []
        self.tunnels = []  # the CONNECT requests
        self.tunnel_status = 200
        self.connections = 0
        self._tls = tls
        self._tls_names = tls_names
        self._open = set()
        self._closing = threading.Event()
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=256)
        self.port = self._listener.getsockname()[1]
        self._acceptor = threading.Thread(target=self._accept, daemon=True)

    def __enter__(self):
        self._acceptor.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        socket.create_connection(("127.0.0.1", self.port)).close()  # wakes accept() on every system
        self._acceptor.join()
        self._listener.close()
        self.hang_up()

    def url(self, path="/"):
        return f"{'https' if self._tls else 'http'}://127.0.0.1:{self.port}{path}"

    @property
    def paths(self):
        return [seen.path for seen in self.requests]

    def hang_up(self):
        """Close every open connection."""
        for connection in list(self._open):
            with contextlib.suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def _accept(self):
        while True:
            connection, _ = self._listener.accept()
            if self._closing.is_set():
                connection.close()
                return
            self.connections += 1
            threading.Thread(target=self._serve, args=(connection, self._tls), daemon=True).start()

    @functools.cached_property
    def _context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority().issue_cert(*self._tls_names).configure_cert(context)
        return context

    def _serve(self, connection, tls):
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            stack.enter_context(connection).setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if tls:
                connection = stack.enter_context(self._context.wrap_socket(connection, server_side=True))
            self._open.add(connection)
            stack.callback(self._open.discard, connection)
            stream = stack.enter_context(connection.makefile("rb"))
            while not self._closing.is_set() and (seen := self._read(stream, connection, tls)):
                if seen.method == "CONNECT":
                    self.tunnels.append(seen)
                    seen.send(_head(self.tunnel_status, {}))
                    self._serve(connection.dup(), tls=True)
                    return
                self.requests.append(seen)
                if not self._answer(seen):
                    return

    def _read(self, stream, connection, tls):
        words = stream.readline().decode("latin-1").split()
        if len(words) != 3:
            return None
        method, target, _ = words
        headers = {}
        while line := stream.readline().decode("latin-1").strip():
            name, _, value = line.partition(":")
            headers[name.lower()] = value.strip()
        body = stream.read(int(headers.get("content-length", 0)))
        if target.startswith("/"):
            url, path = f"{'https' if tls else 'http'}://{headers.get('host')}{target}", target
        else:
            url, path = target, "/" + target.partition("://")[2].partition("/")[2]
        return Seen(method, url, path, headers, body, time.monotonic(), connection, self._closing)

    def _answer(self, seen):
        page = self.pages.get(seen.url, self.pages.get(seen.path, self.fallback))
        if page is None:
            page = Reply("Not found", 404)
        while callable(page):
            page = page(seen)
        if page is None:
            return False
        seen.send(self._encode(page if isinstance(page, Reply) else Reply(page), seen))
        return seen.headers.get("connection") != "close"

    def _encode(self, reply, seen):
        is_text = isinstance(reply.body, str)
        body = reply.body.encode() if is_text else reply.body
        headers = {
            "Content-Type": "text/html; charset=utf-8" if is_text else "application/octet-stream",
            "Content-Length": len(body),
        }
        if self.etags and reply.status == 200:
            headers["Etag"] = f'"{zlib.crc32(body):x}-{len(body)}"'
        headers |= {name.title(): value for name, value in reply.headers.items()}
        etag = headers.get("Etag")
        if self.etags and reply.status == 200 and etag and seen.headers.get("if-none-match") == etag:
            return _head(304, {"Etag": etag})
        has_body = seen.method != "HEAD" and reply.status not in (204, 304)
        return _head(reply.status, headers) + (body if has_body else b"")


def _head(status, headers):
    lines = [f"HTTP/1.1 {status} {_REASONS.get(status, 'Unknown')}"]
    for name, values in headers.items():
        if values is not None:
            lines += [f"{name}: {value}" for value in (values if isinstance(values, list) else [values])]
    return "\r\n".join([*lines, "", ""]).encode("latin-1")
