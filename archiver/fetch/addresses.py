"""The rule that a public start URL never leads to a private address."""

import contextlib
import ipaddress
import threading
from collections.abc import Callable, Iterable, Sequence
from ipaddress import IPv4Address, IPv6Address, IPv6Network

from archiver.model import urls
from archiver.model.errors import FetchError

# IPv6 addresses whose last 32 bits are the IPv4 address that is really reached.
_IPV4_CARRIERS = [IPv6Network(net) for net in ("::ffff:0:0/96", "::ffff:0:0:0/96", "::/96", "64:ff9b::/96")]


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, IPv6Address):
        if any(ip in network for network in _IPV4_CARRIERS):
            ip = IPv4Address(ip.packed[-4:])
        elif ip.sixtofour:
            ip = ip.sixtofour
        elif ip.is_site_local or ip.is_reserved:
            return False
    return ip.is_global and not ip.is_multicast


def hostname(url: str) -> str:
    """The host as a resolver takes it: with no port, and no brackets around IPv6."""
    return urls.without_port(urls.split(url).host).strip("[]")


def literal_address(name: str) -> str | None:
    """The address that a host name stands for with no look-up."""
    name = name.rstrip(".")
    if name == "localhost" or name.endswith(".localhost"):
        return "127.0.0.1"
    try:
        return str(ipaddress.ip_address(name))
    except ValueError:
        return None


class AddressRule:
    """A start host may be private if it was so when first seen; any other host only if all start hosts are.

    `look_up` gives a URL's addresses: none where a proxy resolves the name, which then counts as public.
    """

    def __init__(
        self,
        start_urls: Iterable[str],
        look_up: Callable[[str], Sequence[str]],
        is_public: Callable[[str], bool],
    ) -> None:
        self._starts = {urls.site(url): url for url in start_urls}
        self._look_up = look_up
        self._is_public = is_public
        self._start_is_private: dict[str, bool] = {}
        self._unseen = list(self._starts)
        self._lock = threading.Lock()

    def permitted(self, url: str) -> Sequence[str]:
        """Those of the URL's addresses that may be contacted. Raises if it has only others."""
        addresses = self._look_up(url)
        public = [address for address in addresses if self._is_public(address)]
        is_private = bool(addresses) and not public
        site = urls.site(url)
        if site in self._starts:
            may_be_private = self._start_is_private.setdefault(site, is_private)
        else:
            may_be_private = is_private and self._all_starts_are_private()
        if is_private and not may_be_private:
            raise FetchError(
                f"{urls.split(url).host} is at a private address, where a public start URL may not lead",
                "blocked",
            )
        return addresses if may_be_private else public

    def _all_starts_are_private(self) -> bool:
        # A resumed run may not have contacted its start hosts yet.
        with self._lock:
            while self._unseen and False not in self._start_states():
                with contextlib.suppress(OSError, UnicodeError, FetchError):
                    self.permitted(self._starts[self._unseen.pop()])
            return self._start_states() == {True}

    def _start_states(self) -> set[bool]:
        return set(self._start_is_private.values())
