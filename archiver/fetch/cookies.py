"""Cookies by RFC 6265, in memory only.

http.cookiejar walks every domain for each request, which is slow with a whole browser's export, and its
file reader refuses much of what browsers' add-ons write.
"""

import contextlib
import math
import re
import threading
import time
from collections.abc import Iterable, Iterator
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from typing import NamedTuple

from archiver.fetch.addresses import hostname, literal_address
from archiver.model import urls
from archiver.model.errors import UsageError
from archiver.model.options import read_text

EXPORT_AGAIN = "log in, and export the cookies again"

_MOST_PER_DOMAIN = 180
_LONGEST = 4096
_HTTP_ONLY = "#HttpOnly_"
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_LINE = re.compile(
    r"(?P<domain>\S+)\s+(?P<subdomains>TRUE|FALSE)\s+(?P<path>/[^\t]*?)\s+(?P<secure>TRUE|FALSE)"
    r"(?:\t\t|\s+(?P<expires>-?\d+(?:\.\d+)?)(?: *\t| +))"
    r" *(?P<name>[^\t]*?(?= *\t)|\S*)\s*(?P<value>.*)",
    re.IGNORECASE,
)


class Cookie(NamedTuple):
    domain: str
    subdomains: bool
    path: str
    secure: bool
    expires: float
    name: str
    value: str
    from_user: bool = False
    http_only: bool = False  # scripts may not read it


class CookieJar:
    def __init__(self, cookies: Iterable[Cookie] = ()) -> None:
        self._by_domain: dict[str, dict[tuple[str, str], Cookie]] = {}
        self._lock = threading.Lock()
        for cookie in cookies:
            self._add(cookie)

    def header(self, url: str, *, with_users: bool, initiator: str, for_scripts: bool = False) -> str:
        """The Cookie header for a URL, with or without the cookies that the user gave.

        A request made by a page gets only the cookies of that page's domain, its parents and its subdomains.
        """
        if not self._by_domain:
            return ""
        scheme, _, path, _ = urls.split(url)
        host, now = hostname(url), time.time()
        with self._lock:
            cookies = [
                cookie
                for domain in _domains(host)
                if not initiator or _are_related(domain, hostname(initiator).removeprefix("www."))
                for cookie in self._by_domain.get(domain, {}).values()
                if (cookie.subdomains or domain == host)
                and (scheme == "https" or not cookie.secure)
                and (with_users or not cookie.from_user)
                and not (for_scripts and cookie.http_only)
                and cookie.expires > now
                and _is_within(path, cookie.path)
            ]
        cookies.sort(key=lambda cookie: -len(cookie.path))
        return "; ".join(f"{each.name}={each.value}" if each.name else each.value for each in cookies)

    def expiries(self, host: str) -> list[float]:
        """When each of the host's cookies expires, or expired."""
        cookies = (cookie for domain in _domains(host) for cookie in self._by_domain.get(domain, {}).values())
        return [cookie.expires for cookie in cookies if cookie.subdomains or cookie.domain == host]

    def accept(self, url: str, set_cookie: str) -> None:
        if cookie := _parse(url, set_cookie):
            with self._lock:
                self._add(cookie)

    def _add(self, cookie: Cookie) -> None:
        cookies = self._by_domain.setdefault(cookie.domain, {})
        cookies[cookie.name, cookie.path] = cookie
        if len(cookies) > _MOST_PER_DOMAIN:
            # Drop an expired one, else the newest, as the oldest are likeliest to hold the login.
            del cookies[min(reversed(cookies), key=lambda key: cookies[key].expires > time.time())]


def read_cookies(file: Path) -> list[Cookie]:
    """The cookies of a cookies.txt. No message quotes a line, as it holds a secret."""
    text = read_text(file)
    if text.lstrip().startswith(("[", "{")):
        raise UsageError(
            f"{file} is JSON: export the cookies in the Netscape cookies.txt format, "
            "or give a login that Playwright saved to --storage-state"
        )
    cookies = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        http_only = line.strip().startswith(_HTTP_ONLY)
        line = line.strip().removeprefix(_HTTP_ONLY)
        if not line or line.startswith("#"):
            continue
        if not (fields := _LINE.fullmatch(line)) or _CONTROL.search(line):
            raise UsageError(
                f"{file}, line {number}: a cookie has seven fields: "
                "domain, TRUE or FALSE, path, TRUE or FALSE, expiry in seconds, name and value"
            )
        cookies.append(_from_fields(fields)._replace(http_only=http_only))
    if not cookies:
        raise UsageError(f"{file} holds no cookies")
    if all(cookie.expires <= time.time() for cookie in cookies):
        # Without the login, a refresh would replace saved pages with what a visitor gets.
        raise UsageError(f"every cookie in {file} has expired: {EXPORT_AGAIN}")
    return cookies


def has_controls(text: str) -> bool:
    return bool(_CONTROL.search(text))


def _from_fields(fields: re.Match[str]) -> Cookie:
    expires = float(fields["expires"] or 0)
    return Cookie(
        domain=urls.without_port(fields["domain"].lower().lstrip(".")),
        subdomains=fields["subdomains"].upper() == "TRUE" or fields["domain"].startswith("."),
        path=fields["path"],
        secure=fields["secure"].upper() == "TRUE",
        expires=expires if expires > 0 else math.inf,
        name=fields["name"].encode().decode("latin-1"),
        value=fields["value"].encode().decode("latin-1"),
        from_user=True,
    )


def _parse(url: str, set_cookie: str) -> Cookie | None:
    (name, value), *rest = (_pair(part) for part in set_cookie.split(";"))
    attributes = {key.lower(): setting for key, setting in rest}
    scheme, _, url_path, _ = urls.split(url)
    host = hostname(url)
    domain = attributes.get("domain", "").lower().lstrip(".")
    if not name or len(name) + len(value) > _LONGEST or _CONTROL.search(set_cookie):
        return None
    if domain and domain not in _domains(host):
        return None
    path = attributes.get("path", "")
    return Cookie(
        domain=domain or host,
        subdomains=bool(domain),
        path=path if path.startswith("/") else url_path.rpartition("/")[0] or "/",
        secure=scheme == "https" or "secure" in attributes,  # nothing passes from https to http
        expires=_expiry(attributes),
        name=name,
        value=value,
        http_only="httponly" in attributes,
    )


def _pair(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    return name.strip(" \t"), value.strip(" \t")


def _expiry(attributes: dict[str, str]) -> float:
    with contextlib.suppress(KeyError, ValueError, OverflowError):
        return time.time() + int(attributes["max-age"])
    with contextlib.suppress(ValueError, OverflowError):
        if date := parsedate_tz(attributes.get("expires", "")):
            return mktime_tz(date)
    return math.inf


def _domains(host: str) -> Iterator[str]:
    """The host, and its parents short of the top level."""
    yield host
    if not (host[-1].isdigit() and literal_address(host)):
        while "." in (host := host.partition(".")[2]):
            yield host


def _are_related(domain: str, other: str) -> bool:
    return domain in _domains(other) or other in _domains(domain)


def _is_within(path: str, cookie_path: str) -> bool:
    return path == cookie_path or path.startswith(cookie_path.removesuffix("/") + "/")
