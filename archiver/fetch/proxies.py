"""Which proxy a URL goes through."""

import contextlib
import ipaddress
import os

from archiver.fetch.addresses import hostname
from archiver.model import urls
from archiver.model.errors import UsageError


def parse_proxy(text: str, source: str) -> str:
    """A proxy's URL. No message quotes it, as it may hold a password."""
    text = text.strip()
    url = urls.resolve(text if "://" in text else f"http://{text}", "")
    if url and not urls.is_web(url):
        raise UsageError(f"{source} must be an http:// or https:// proxy, not {url.partition(':')[0]}://")
    if not url or urls.split(url).path != "/" or "?" in url or "#" in url:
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
