"""Sending a request with requests, over the connections of `connection`."""

import functools
import http.client
import ssl
import weakref
from collections.abc import Callable
from typing import Any, cast

import requests
import urllib3
from requests.adapters import HTTPAdapter

from archiver.fetch.connection import Connection, TlsConnection, current_exchange
from archiver.fetch.exchange import Exchange
from archiver.model import urls

_POOLED_HOSTS = 200


class Transport(HTTPAdapter):
    """The connection pools of one route: direct, or through one HTTP proxy.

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
        token = current_exchange.set(exchange)
        try:
            reply = cast(urllib3.HTTPResponse, self.send(request, stream=True, timeout=self._timeout))
        finally:
            current_exchange.reset(token)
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
        options = {"ssl_context": self._tls()} if origin.startswith("https:") else {}
        pool: urllib3.HTTPConnectionPool = manager.connection_from_url(origin, options)
        pool.ConnectionCls = TlsConnection if pool.scheme == "https" else Connection
        self._pools.add(pool)
        return pool

    def build_response(self, req: Any, resp: Any) -> Any:
        """urllib3's own reply. Wrapping it would copy the headers and parse the cookies for nothing."""
        return resp

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """The shared TLS context verifies. requests would load the certificates for each connection."""

    def request_url(self, request: Any, proxies: Any) -> str:
        """A placeholder, as urllib3 would escape the real target anew. A whole URL tells it not to tunnel."""
        return "http://host/" if self.proxy and request.url.startswith("http:") else "/"
