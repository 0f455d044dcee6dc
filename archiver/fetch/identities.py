"""The headers, cookies and proxy used for each host, and which secrets a request may carry."""

import base64
import functools
import hashlib
import itertools
import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from archiver.fetch import Request
from archiver.fetch.addresses import hostname
from archiver.fetch.certificates import TrustStore
from archiver.fetch.cookies import EXPORT_AGAIN, CookieJar, read_cookies
from archiver.fetch.profiles import NAVIGATION_HEADERS, profile_headers
from archiver.fetch.proxies import parse_proxy
from archiver.fetch.storage_state import StorageState, read_storage_state
from archiver.model import urls
from archiver.model.errors import UsageError
from archiver.model.settings import Identity, Settings

_HEADER_NAME = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")
_HEADER_VALUE = re.compile(r"[^\x00-\x08\x0a-\x1f\x7f]*")
_FRAMING_HEADERS = ("Content-Length", "Transfer-Encoding")


class LoadedIdentity:
    """An Identity in use: checked, with its files read and the cookies that sites have given it."""

    def __init__(self, identity: Identity, trust_store: Callable[[Path | None], TrustStore]) -> None:
        self.hosts = {_parse_host(host) for host in identity.hosts}
        self.profile = _parse_headers(profile_headers(identity.user_agent).items())
        self.headers = _parse_headers(identity.headers)
        self.cookie_file = identity.cookies
        self.storage = (
            read_storage_state(identity.storage_state) if identity.storage_state else StorageState()
        )
        self.cookies = CookieJar(
            [*self.storage.cookies, *(read_cookies(identity.cookies) if identity.cookies else ())]
        )
        self.proxy = parse_proxy(identity.proxy, "--proxy") if identity.proxy else ""
        self.trust_store = trust_store(identity.ca_bundle)
        if identity.ca_bundle:
            self.trust_store.context()  # a bad file is refused before any request

    def is_for(self, url: str) -> bool:
        if not self.hosts:
            return False
        site = urls.site(url)
        default_port = 443 if url.startswith("https:") else 80
        return not self.hosts.isdisjoint((site, urls.without_port(site), f"{site}:{default_port}"))


class Identities:
    def __init__(self, settings: Settings) -> None:
        trust_store = functools.cache(TrustStore)
        self._all = [LoadedIdentity(identity, trust_store) for identity in settings.identities]
        self._general = [each for each in self._all if not each.hosts]
        if not self._general:
            self._general = [LoadedIdentity(Identity(), trust_store)]
            self._all += self._general
        self._start_sites = {urls.site(url) for url in settings.urls}
        self._plain_sites = {urls.site(url) for url in settings.urls if url.startswith("http:")}
        self._all_plain = all(url.startswith("http:") for url in settings.urls)
        self._logins = {urls.site(url): login for url in settings.urls if (login := _basic_login(url))}
        self._failures: dict[LoadedIdentity, int] = {}
        self._failure_numbers = itertools.count(1)
        if len(self._start_sites) > 1 and any(identity.headers for identity in self._general):
            raise UsageError(
                "the start URLs are on several hosts, so custom headers need an owner: "
                'put them in an [[identity]] with hosts = ["example.com"] in a --config file'
            )

    def choices(self, url: str) -> list[LoadedIdentity]:
        """The identities for a URL, best first. The order is the same for a host in every run."""
        candidates = [identity for identity in self._all if identity.is_for(url)] or self._general
        if len(candidates) == 1:
            return candidates

        def rank(identity: LoadedIdentity) -> tuple[int, bytes]:
            pairing = f"{urls.site(url)} {candidates.index(identity)}"
            return self._failures.get(identity, 0), hashlib.sha256(pairing.encode()).digest()

        return sorted(candidates, key=rank)

    def cookie_warnings(self, start_urls: Iterable[str]) -> list[str]:
        """Where a cookie file cannot log in: a whole browser's export may be fresh only for other sites."""
        by_identity: dict[LoadedIdentity, dict[str, list[float]]] = {}
        for url in {urls.site(url): url for url in start_urls}.values():
            if (identity := self.choices(url)[0]).cookie_file:
                by_identity.setdefault(identity, {})[hostname(url)] = identity.cookies.expiries(hostname(url))
        warnings = []
        for identity, expiries in by_identity.items():
            if not any(expiries.values()):
                hosts = next(iter(expiries)) if len(expiries) == 1 else "any start URL"
                warnings.append(f"{identity.cookie_file} holds no cookie for {hosts}")
            warnings += [
                f"Every cookie for {host} in {identity.cookie_file} has expired: {EXPORT_AGAIN}"
                for host, times in expiries.items()
                if times and max(times) <= time.time()
            ]
        return warnings

    def demote(self, identity: LoadedIdentity) -> None:
        """Put the identity last in `choices`, after its proxy has failed."""
        self._failures[identity] = next(self._failure_numbers)

    def headers(self, identity: LoadedIdentity, request: Request) -> dict[str, str]:
        headers = dict(identity.profile)
        if request.initiator:
            headers = {name: value for name, value in headers.items() if name not in NAVIGATION_HEADERS}
        headers |= {name.title(): value for name, value in request.headers.items()}
        site, initiator = urls.site(request.url), request.initiator or request.url
        is_safe = self._is_safe(request.url)
        if is_safe and site in self._logins and urls.site(initiator) == site:
            headers["Authorization"] = self._logins[site]
        if (
            is_safe
            and identity.headers
            and self._owns(identity, request.url)
            and self._owns(identity, initiator)
        ):
            headers |= identity.headers
        if cookies := identity.cookies.header(request.url, with_users=is_safe, initiator=request.initiator):
            headers["Cookie"] = _with_cookies(headers.get("Cookie", ""), cookies)
        return headers

    def script_cookies(self, url: str) -> list[str]:
        """Each `name=value` that the scripts of a page may read."""
        identity, is_safe = self.choices(url)[0], self._is_safe(url)
        given = identity.headers.get("Cookie", "") if is_safe and self._owns(identity, url) else ""
        from_jar = identity.cookies.header(url, with_users=is_safe, initiator="", for_scripts=True)
        return list(filter(None, _with_cookies(given, from_jar).split("; ")))

    def storage(self, url: str) -> StorageState:
        return self.choices(url)[0].storage

    def _is_safe(self, url: str) -> bool:
        """Secrets go over plain http only where the user chose it."""
        return url.startswith("https:") or self._all_plain or urls.site(url) in self._plain_sites

    def _owns(self, identity: LoadedIdentity, url: str) -> bool:
        return identity.is_for(url) if identity.hosts else urls.site(url) in self._start_sites


def _with_cookies(given: str, from_jar: str) -> str:
    """A cookie that the site has renewed replaces the one in a custom Cookie header."""
    if not given:
        return from_jar
    renewed = {pair.partition("=")[0] for pair in from_jar.split("; ")}
    kept = [pair for pair in re.split(r"; *", given) if pair and pair.partition("=")[0] not in renewed]
    return "; ".join([*kept, from_jar])


def _basic_login(url: str) -> str:
    if "@" not in url or not (login := urlsplit(url).netloc.rpartition("@")[0]):
        return ""
    user, _, password = login.partition(":")
    return "Basic " + base64.b64encode(unquote_to_bytes(f"{user}:{password}")).decode()


def _parse_host(text: str) -> str:
    host = text.strip().rpartition("://")[2].partition("/")[0].rpartition("@")[2]
    url = urls.resolve(f"http://{host}", "")
    if not url or "*" in host:
        raise UsageError(f"an identity's host must look like example.com or example.com:8080, not {host!r}")
    return urls.site(url) + (":80" if host.endswith(":80") else "")


def _parse_headers(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Headers as they go on the wire. No message quotes one that may hold a secret."""
    headers: dict[str, str] = {}
    for name, value in pairs:
        name, value = name.strip().title(), value.strip()
        if not _HEADER_NAME.fullmatch(name):
            raise UsageError("a header must look like 'Name: value', with no spaces or symbols in its name")
        if not _HEADER_VALUE.fullmatch(value):
            raise UsageError(f"the header {name} holds a line break or a control character")
        if name in _FRAMING_HEADERS:
            raise UsageError(f"the header {name} cannot be set")
        value = value.encode(errors="surrogateescape").decode("latin-1")
        separator = "; " if name == "Cookie" else ", "
        headers[name] = headers[name] + separator + value if name in headers else value
    return headers
