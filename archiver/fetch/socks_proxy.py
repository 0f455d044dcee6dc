"""Connecting through a SOCKS proxy."""

import contextlib
import socket
from collections.abc import Callable, Sequence
from urllib.parse import unquote, urlsplit

from archiver.fetch import failures
from archiver.model.errors import FetchError

# Each scheme's version, and whether the proxy looks up host names, as in curl.
SCHEMES = {
    "socks": (5, False),
    "socks5": (5, False),
    "socks5h": (5, True),
    "socks4": (4, False),
    "socks4a": (4, True),
}


def resolves_locally(proxy: str) -> bool:
    """Whether host names are looked up on this machine. `proxy` is any proxy's URL, or ""."""
    scheme = proxy.partition(":")[0]
    return not proxy or (scheme in SCHEMES and not SCHEMES[scheme][1])


class SocksProxy:
    """`resolve` gives the addresses of an http URL's host."""

    def __init__(self, url: str, resolve: Callable[[str], Sequence[str]]) -> None:
        self._url = urlsplit(url)
        self._resolve = resolve

    def connect(self, target: tuple[str, int], timeout: float) -> socket.socket:
        """Like socket.create_connection. Raises ProxyFailure where the proxy itself is at fault."""
        import socks

        try:
            return socket.socket(fileno=self._open(target, timeout).detach())
        except socks.ProxyConnectionError as error:
            raise failures.translate_for_proxy(error.socket_err or error, timeout) from error
        except socks.ProxyError as error:
            match cause := error.socket_err or error:
                case socks.SOCKS5AuthError():
                    raise failures.ProxyFailure("the proxy wants a valid user and password") from error
                case socks.SOCKS5Error() | socks.SOCKS4Error():
                    message = f"the proxy did not connect to {target[0]} ({cause})"
                case TimeoutError():
                    message = f"the proxy did not connect to {target[0]} in {timeout:g} s"
                case _:
                    raise failures.ProxyFailure(f"the proxy does not speak {self._url.scheme}") from error
            raise FetchError(message, retryable=True) from error
        except OSError as error:
            raise failures.translate_for_proxy(error, timeout) from error

    def _open(self, target: tuple[str, int], timeout: float) -> socket.socket:
        import socks

        url = self._url
        *others, last = self._resolve(f"http://{url.netloc.rpartition('@')[2]}/")

        def through(address: str) -> socket.socket:
            connection: socket.socket = socks.create_connection(
                target,
                timeout,
                proxy_type=socks.SOCKS5 if SCHEMES[url.scheme][0] == 5 else socks.SOCKS4,
                proxy_addr=address,
                proxy_port=url.port,
                proxy_username=unquote(url.username or ""),
                proxy_password=unquote(url.password or ""),
            )
            return connection

        for address in others:
            with contextlib.suppress(socks.ProxyConnectionError):
                return through(address)
        return through(last)
