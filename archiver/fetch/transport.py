"""requests and urllib3, fitted so that each request's Exchange governs its connection."""

import contextlib
import functools
import http.client
import io
import re
import socket
import ssl
import weakref
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, cast

import requests
import urllib3
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.ssltransport import SSLTransport

from archiver.fetch.exchange import Exchange
from archiver.model import urls

_POOLED_HOSTS = 200
_BUFFER_BYTES = 65_536
_INTERIM_STATUS = re.compile(rb"HTTP/\S+ +1\d\d\s")
_HEADER_LINE = re.compile(rb"([!-9;-~]+:|[ \t])[^\r]*\r*\n")

# The libraries pass nothing of ours from a request down to its connection.
_current: ContextVar[Exchange] = ContextVar("exchange")


class Transport(HTTPAdapter):
    """Connections by one way: direct, or through one proxy.

    An adapter without a Session follows no redirect, and reads neither `.netrc` nor the environment.
    """

    def __init__(self, proxy: str, tls: Callable[[], ssl.SSLContext], pool_size: int, timeout: float) -> None:
        super().__init__(pool_connections=_POOLED_HOSTS, pool_maxsize=pool_size)
        self.proxy = proxy
        self._tls = tls
        self._timeout = timeout
        self._pool_for = functools.lru_cache(_POOLED_HOSTS)(self._find_pool)
        self._pools: weakref.WeakSet[urllib3.HTTPConnectionPool] = weakref.WeakSet()

    def begin(self, request: requests.PreparedRequest, exchange: Exchange) -> urllib3.HTTPResponse:
        """Send the request, and read the reply as far as its body."""
        token = _current.set(exchange)
        try:
            reply: urllib3.HTTPResponse = self.send(request, stream=True, timeout=self._timeout).raw
        finally:
            _current.reset(token)
        if exchange.reached_end:  # http.client takes headers that break off for whole ones
            reply.close()
            raise http.client.IncompleteRead(b"")
        return reply

    def close(self) -> None:
        for pool in list(self._pools):
            pool.close()

    def get_connection_with_tls_context(self, request: Any, *_: Any, **__: Any) -> urllib3.HTTPConnectionPool:
        return self._pool_for(urls.origin(request.url))

    def _find_pool(self, origin: str) -> urllib3.HTTPConnectionPool:
        proxy_tls = {"proxy_ssl_context": self._tls()} if self.proxy.startswith("https:") else {}
        manager = self.proxy_manager_for(self.proxy, **proxy_tls) if self.proxy else self.poolmanager
        manager.pool_classes_by_scheme = {"http": _Pool, "https": _TlsPool}
        options = {"ssl_context": self._tls()} if origin.startswith("https:") else {}
        pool: urllib3.HTTPConnectionPool = manager.connection_from_url(origin, options)
        self._pools.add(pool)
        return pool

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """The shared TLS context verifies. requests would load the certificates for each connection."""

    def request_url(self, request: Any, proxies: Any) -> str:
        """A stand-in, as urllib3 would escape the real target anew. A whole URL tells it not to tunnel."""
        return "http://host/" if self.proxy and request.url.startswith("http:") else "/"

    def build_response(self, req: Any, resp: Any) -> requests.Response:
        # Response() makes a cookie jar and more that we never read: a tenth of a request's cost.
        response = requests.Response.__new__(requests.Response)
        response.raw = resp
        return response


class _CountingReader(io.RawIOBase):
    """A socket's timeout is for each read, so by itself it never ends a reply that drips."""

    def __init__(self, stream: io.RawIOBase, exchange: Exchange) -> None:
        self._stream = stream
        self._exchange = exchange

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._exchange.check_pace()
        size = self._stream.readinto(buffer) or 0
        self._exchange.count(size)
        return size

    def close(self) -> None:
        self._stream.close()
        super().close()


class _Reply(http.client.HTTPResponse):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fp = io.BufferedReader(_CountingReader(self.fp.detach(), _current.get()), _BUFFER_BYTES)

    def begin(self) -> None:
        """Hand http.client a clean head.

        It takes 103 Early Hints for the reply itself, and drops every header after a malformed line.
        """
        while _INTERIM_STATUS.match(status := self.fp.readline(_BUFFER_BYTES)):
            self._header_lines()
        lines = self._header_lines() if status.startswith(b"HTTP/") else []
        body, self.fp = self.fp, cast(io.BufferedReader, io.BytesIO(b"".join([status, *lines])))
        try:
            super().begin()
        finally:
            self.fp = body

    def _header_lines(self) -> list[bytes]:
        lines = []
        while (line := self.fp.readline()) not in (b"\r\n", b"\n", b""):
            if _HEADER_LINE.fullmatch(line):
                lines.append(line)
        return lines


class _Connection(HTTPConnection):
    response_class = _Reply

    def connect(self) -> None:
        with contextlib.ExitStack() as self._while_connecting:
            super().connect()
        self._use()

    def _new_conn(self) -> socket.socket:
        exchange = _current.get()
        sock = exchange.connect(self.port)
        # A TLS handshake takes the socket out of reach, so an abort needs a second handle on it.
        exchange.watch(self._while_connecting.enter_context(sock.dup()))
        return sock

    def _tunnel(self) -> None:
        _current.get().reached_peer = True
        super()._tunnel()

    def _use(self) -> None:
        exchange = _current.get()
        exchange.reached_peer = True
        exchange.watch(self.sock.socket if isinstance(self.sock, SSLTransport) else self.sock)

    def putrequest(self, method: str, url: str, *args: Any, **kwargs: Any) -> None:
        if self.sock:
            self._use()
        super().putrequest(method, _current.get().target, *args, **kwargs)


class _TlsConnection(_Connection, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls: Any = _Connection

    def _get_conn(self, timeout: float | None = None) -> Any:
        connection, exchange = super()._get_conn(timeout), _current.get()
        if exchange.needs_new_connection:
            connection.close()
        exchange.reused_connection = not connection.is_closed
        return connection


class _TlsPool(_Pool, urllib3.HTTPSConnectionPool):
    ConnectionCls: Any = _TlsConnection
