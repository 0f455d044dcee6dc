"""The fetcher that speaks HTTP."""

import functools
import socket
from collections.abc import Callable, Iterable, Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Any

import requests
import urllib3

from archiver.fetch import Request, Response, addresses, failures
from archiver.fetch.exchange import Exchange
from archiver.fetch.identities import Identities, LoadedIdentity
from archiver.fetch.proxies import EnvironmentProxies
from archiver.fetch.replies import read_reply
from archiver.fetch.socks_proxy import SocksProxy, resolves_locally
from archiver.fetch.transport import Transport
from archiver.model import urls
from archiver.model.errors import FetchError, UsageError
from archiver.model.settings import Settings

Resolver = Callable[..., Iterable[tuple[Any, ...]]]  # shaped like socket.getaddrinfo


class HttpFetcher:
    """Bodies too large for memory wait in `scratch`. Tests replace `resolver` and `is_public`."""

    def __init__(
        self,
        settings: Settings,
        scratch: Path | None,
        resolver: Resolver = socket.getaddrinfo,
        is_public: Callable[[str], bool] = addresses.is_public,
    ) -> None:
        self._settings = settings
        self._scratch = scratch
        self._resolver = resolver
        self.identities = Identities(settings)
        self._environment = EnvironmentProxies()
        self._rule = addresses.AddressRule(settings.urls, self._look_up, is_public)
        self._transports: dict[tuple[LoadedIdentity, str], Transport] = {}
        self._route = functools.lru_cache(4096)(self._find_route)
        self._in_flight: set[Exchange] = set()
        self._closed = False
        for origin in dict.fromkeys(map(urls.origin, settings.urls)):
            self._check_environment(origin)

    def warnings(self) -> list[str]:
        """What the user should know before the first request."""
        return self.identities.cookie_warnings(self._settings.urls)

    def fetch(self, request: Request) -> Response:
        *others, last = self.identities.choices(request.url)
        for identity in others:
            try:
                return self._fetch_as(identity, request)
            except failures.ProxyFailure:  # the site has seen nothing, so this is no retry
                self.identities.demote(identity)
        return self._fetch_as(last, request)

    def close(self) -> None:
        """Close every connection. Requests in flight end at once, with a FetchError."""
        self._closed = True
        for exchange in list(self._in_flight):
            exchange.abort()
        for transport in list(self._transports.values()):
            transport.close()

    def _check_environment(self, origin: str) -> None:
        """Refuse a bad proxy or CA variable before any request, if a start URL needs it."""
        for identity in self.identities.choices(origin):
            self._proxy(identity, origin)
            if origin.startswith("https:"):
                identity.trust_store.context()

    def _fetch_as(self, identity: LoadedIdentity, request: Request) -> Response:
        try:
            transport, socks = self._route(identity, urls.origin(request.url))
        except UsageError as error:
            raise FetchError(str(error)) from error
        exchange = self._exchange(request.url, transport.proxy, socks)
        self._in_flight.add(exchange)
        try:
            if self._closed:
                exchange.abort()
            reply = self._begin(transport, self._prepare(identity, request), exchange)
            with reply:
                if transport.proxy and reply.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
                    raise failures.proxy_login_failure()
                for set_cookie in reply.headers.getlist("set-cookie"):
                    identity.cookies.accept(request.url, set_cookie)
                return read_reply(reply, request, exchange, self._settings, self._scratch)
        except FetchError:
            if self._closed:
                raise FetchError("the run was stopped") from None
            raise
        finally:
            self._in_flight.discard(exchange)

    def _prepare(self, identity: LoadedIdentity, request: Request) -> requests.PreparedRequest:
        # Filled in by hand, as prepare() would escape the URL anew.
        prepared = requests.PreparedRequest()
        prepared.method, prepared.url, prepared.body = request.method, request.url, request.body
        headers = {"Host": urls.split(request.url).host} | self.identities.headers(identity, request)
        if request.body is not None:
            headers["Content-Length"] = str(len(request.body))
        prepared.headers = requests.structures.CaseInsensitiveDict(headers)
        return prepared

    def _begin(
        self, transport: Transport, request: requests.PreparedRequest, exchange: Exchange
    ) -> urllib3.HTTPResponse:
        try:
            return transport.begin(request, exchange)
        except failures.LIBRARY_ERRORS as error:
            if exchange.reused_connection and not exchange.received and failures.is_dropped_connection(error):
                # The server closed an idle connection just as we took it up again.
                exchange.start_again()
                return self._begin(transport, request, exchange)
            if transport.proxy and not exchange.reached_peer:
                raise failures.translate_for_proxy(error, self._settings.timeout) from error
            host = urls.split(str(request.url)).host
            raise failures.translate(error, host, self._settings.timeout) from error

    def _exchange(self, url: str, proxy: str, socks: SocksProxy | None) -> Exchange:
        timeout = self._settings.timeout
        target = url if proxy and url.startswith("http:") else urls.from_path(url)
        if socks:  # it is given the checked addresses or, if it looks up names itself, the name
            name = addresses.hostname(url)
            return Exchange(target, timeout, lambda: self._rule.permitted(url) or [name], socks.connect)
        if not proxy:
            return Exchange(target, timeout, lambda: self._rule.permitted(url))
        self._rule.permitted(url)  # for each request, as one connection to a proxy serves many hosts
        return Exchange(target, timeout, lambda: self._resolve(proxy))

    def _find_route(self, identity: LoadedIdentity, origin: str) -> tuple[Transport, SocksProxy | None]:
        proxy = self._proxy(identity, origin)
        if origin.startswith("https:") or proxy.startswith("https:"):
            identity.trust_store.context()
        socks = SocksProxy(proxy, self._resolve) if proxy.startswith("socks") else None
        transport = Transport(
            "" if socks else proxy,
            identity.trust_store.context,
            self._settings.concurrency,
            self._settings.timeout,
        )
        return self._transports.setdefault((identity, proxy), transport), socks

    def _proxy(self, identity: LoadedIdentity, url: str) -> str:
        return identity.proxy or self._environment.proxy_for(url)

    def _look_up(self, url: str) -> Sequence[str]:
        if resolves_locally(self._proxy(self.identities.choices(url)[0], url)):
            return self._resolve(url)
        literal = addresses.literal_address(addresses.hostname(url))
        return [literal] if literal else []

    def _resolve(self, url: str) -> Sequence[str]:
        name = addresses.hostname(url)
        if ":" in name or name == addresses.literal_address(name):  # IPv6 has several spellings
            return [name]
        found = self._resolver(name, None, type=socket.SOCK_STREAM)
        return list(dict.fromkeys(address[0] for *_, address in found))
