import contextlib
import select
import socket
import socketserver
import threading

import pytest

from archiver.fetch import Request
from archiver.model.settings import Identity
from tests.support.fetching import failure, fetcher
from tests.support.server import Site


class Socks5(socketserver.StreamRequestHandler):
    """Notes each target's host, and connects to its port on loopback."""

    rbufsize = 0

    def field(self):
        return self.rfile.read(self.rfile.read(1)[0])

    def handle(self):
        read, write = self.rfile.read, self.wfile.write
        read(1)
        if 2 in self.field():
            write(b"\5\2")
            read(1)
            if (self.field(), self.field()) != (b"ann", b"p@ss"):
                write(b"\1\1")
                return
            write(b"\1\0")
        else:
            write(b"\5\0")
        self.server.targets.append(socket.inet_ntoa(read(4)) if read(4)[3] == 1 else self.field().decode())
        try:
            site = socket.create_connection(("127.0.0.1", int.from_bytes(read(2))))
        except ConnectionRefusedError:
            write(b"\5\5\0\1" + bytes(6))
            return
        write(b"\5\0\0\1" + bytes(6))
        other = {site: self.connection, self.connection: site}
        with site, contextlib.suppress(OSError):
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


@pytest.fixture
def socks():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks5) as server:
        server.daemon_threads, server.targets = True, []
        server.address = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


@pytest.mark.parametrize("tls", [False, True])
@pytest.mark.parametrize(
    ("start", "target"), [("socks5://", "127.0.0.1"), ("SOCKS5h://ann:p%40ss@", "docs.test")]
)
def test_requests_share_one_connection_through_the_proxy(socks, ca_bundle, tls, start, target):
    identities = (Identity(proxy=start + socks.address, ca_bundle=ca_bundle),)
    with Site({"/a": "hello"}, tls=tls, tls_names=["docs.test"]) as site:
        url = site.url("/a").replace("127.0.0.1", "docs.test")
        with fetcher(url, names={"docs.test": ["127.0.0.1"]}, identities=identities) as http:
            assert [http.fetch(Request(url)).body.read() for _ in range(2)] == [b"hello"] * 2
    assert (socks.targets, site.paths) == ([target], ["/a", "/a"])


@pytest.mark.parametrize(
    ("scheme", "host"), [("socks5", "inner.test"), ("socks5h", "127.0.0.1"), ("socks5h", "localhost")]
)
def test_a_public_site_does_not_lead_to_a_private_address(socks, site, monkeypatch, scheme, host):
    monkeypatch.setenv("all_proxy", f"{scheme}://{socks.address}")
    names = {"docs.test": ["127.0.0.2"], "inner.test": ["127.0.0.1"]}
    with fetcher(f"http://docs.test:{site.port}/", names=names, public=["127.0.0.2"]) as http:
        assert failure(http, f"http://{host}:{site.port}/")[0] == "blocked"
    assert socks.targets == []


def test_each_failure_names_its_cause_and_nothing_goes_direct(socks, site, closed_port):
    def message(proxy, url=None):
        with fetcher(site.url(), identities=(Identity(proxy=f"socks5://{proxy}"),)) as http:
            return failure(http, url or site.url())[1]

    assert message(f"127.0.0.1:{closed_port}") == "the proxy refused the connection"
    assert message("gone.test") == "unknown host: the proxy"
    assert message(f"ann:wrong@{socks.address}") == "the proxy wants a valid user and password"
    assert message(socks.address, f"http://127.0.0.1:{closed_port}/") == (
        "the proxy did not connect to 127.0.0.1 (0x05: Connection refused)"
    )
    assert site.requests == []
