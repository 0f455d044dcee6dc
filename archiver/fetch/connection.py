"""urllib3 connections that obey the current request's Exchange.

This is the one module that relies on internals: urllib3's `_new_conn`, and http.client's `fp` and `begin`.
"""

import contextlib
import http.client
import io
import re
import socket
from contextvars import ContextVar
from typing import Any, cast

from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.ssltransport import SSLTransport

from archiver.fetch.exchange import Exchange

_BUFFER_BYTES = 65_536
_INTERIM_STATUS = re.compile(rb"HTTP/\S+ +1\d\d\s")
_HEADER_LINE = re.compile(rb"([!-9;-~]+:|[ \t])[^\r]*\r*\n")

# The libraries pass nothing of ours from a request down to its connection.
current_exchange: ContextVar[Exchange] = ContextVar("exchange")


class _CountingReader(io.RawIOBase):
    """A socket's timeout is for each read, so by itself it never ends a reply that drips."""

    def __init__(self, stream: io.RawIOBase, exchange: Exchange) -> None:
        self._stream = stream
        self._exchange = exchange

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._exchange.check_speed()
        size = self._stream.readinto(buffer) or 0
        self._exchange.count(size)
        return size

    def close(self) -> None:
        self._stream.close()
        super().close()


class _Reply(http.client.HTTPResponse):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        exchange = current_exchange.get()
        exchange.reached_peer = True  # also for a proxy's reply to CONNECT
        self.fp = io.BufferedReader(_CountingReader(self.fp.detach(), exchange), _BUFFER_BYTES)

    def begin(self) -> None:
        """Give http.client only the final status line and the well-formed headers.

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


class Connection(HTTPConnection):
    response_class = _Reply

    @property
    def is_connected(self) -> bool:
        """The pool replaces an idle connection that says no."""
        return not current_exchange.get().needs_new_connection and super().is_connected

    def connect(self) -> None:
        with contextlib.ExitStack() as self._while_connecting:
            super().connect()
        self._use()

    def _new_conn(self) -> socket.socket:
        exchange = current_exchange.get()
        sock = exchange.connect(self.port)
        # A TLS handshake takes the socket out of reach, so an abort needs a second handle on it.
        exchange.watch(self._while_connecting.enter_context(sock.dup()))
        return sock

    def _use(self) -> None:
        exchange = current_exchange.get()
        exchange.reached_peer = True
        exchange.watch(self.sock.socket if isinstance(self.sock, SSLTransport) else self.sock)

    def putrequest(self, method: str, url: str, *args: Any, **kwargs: Any) -> None:
        if self.sock:
            self._use()
        super().putrequest(method, current_exchange.get().target, *args, **kwargs)


class TlsConnection(Connection, HTTPSConnection):
    pass
