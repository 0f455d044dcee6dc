"""Which proxy a URL goes through."""

import contextlib
import ipaddress
import os
from urllib.parse import urlsplit

from archiver.fetch import socks_proxy
from archiver.fetch.addresses import hostname
from archiver.model import urls
from archiver.model.errors import UsageError


def parse_proxy(text: str, source: str) -> str:
    """A proxy's URL. No message quotes it, as it may hold a password."""
    text = text.strip()
    scheme, _, rest = text.partition("://") if "://" in text else ("http", "", text)
    scheme = scheme.lower()
    if scheme not in ("http", "https", *socks_proxy.SCHEMES):
        raise UsageError(f"{source} must begin with http://, https://, socks5:// or socks5h://")
    url = urls.resolve(f"{scheme}://{rest.removesuffix('/')}/", "")
    parts = urlsplit(url or "")
    if not url or not parts.hostname or parts.path != "/" or "?" in url or "#" in url:
        raise UsageError(f"{source} must look like http://user:password@host:port, with %-escapes for / ? #")
    return url


class EnvironmentProxies:
    """http_proxy, https_proxy, all_proxy and no_proxy in either case, as they stood at the start."""

    def __init__(self) -> None:
        self._variables = {
            name: os.environ.get(name, os.environ.get(name.upper(), "")).strip()
            for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
        }
        self._exceptions = self._variables["no_proxy"].lower().replace(",", " ").split()

    def proxy_for(self, url: str) -> str:
        for name in (f"{urls.split(url).scheme}_proxy", "all_proxy"):
            if self._variables[name] and not any(_covers(entry, url) for entry in self._exceptions):
                return parse_proxy(self._variables[name], f"the variable {name}")
        return ""


def _covers(entry: str, url: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(hostname(url)) in ipaddress.ip_network(entry, strict=False)
    suffix = "." + entry.lstrip("*.")
    return entry == "*" or any(f".{host}".endswith(suffix) for host in (hostname(url), urls.split(url).host))
