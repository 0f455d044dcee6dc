import gzip
import itertools
import socket
import ssl
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from archiver.fetch import Request, Response, exchange
from archiver.model.blob import Blob
from archiver.model.errors import UsageError
from archiver.model.settings import Identity
from tests.support.fetching import failure, fetch, fetcher
from tests.support.server import Reply, Site, cut, drip, drip_headers, drop, endless, hang, redirect

CUT = ("network", "the reply was cut short", True)
SLOW = ("timeout", "the reply came slower than 1,000 bytes a second", False)
TOO_LARGE = ("too_large", "the reply is larger than --max-size (100,000 bytes)", False)
NO_CONTENT = ("too_large", "the reply goes on and on without content", False)
CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"


def raw(data):
    return lambda seen: seen.send(data)


def forever(start, piece):
    def answer(seen):
        seen.send(start)
        while True:
            seen.send(piece * 1000)

    return answer


def quick_then_dripping(seen):
    seen.send(b"HTTP/1.1 200 OK\r\n\r\n" + b"x" * 90_000)
    while True:
        seen.send(b"x")
        seen.wait(0.02)


def test_a_reply_keeps_its_status_headers_and_body_but_not_its_cookies(site):
    headers = {"Set-Cookie": "id=secret", "Link": ["<a>", "<b>"], "ETag": ['"1"', '"1"']}
    site.pages["/"] = Reply("héron", 201, headers)
    expected = {"content-type": "text/html; charset=utf-8", "link": "<a>, <b>", "etag": '"1"'}
    assert fetch(site.url()) == Response(201, expected, Blob("héron".encode()))


@pytest.mark.parametrize("status", [204, 301, 404, 429, 503])
def test_any_status_is_a_response_after_one_request(site, status):
    site.pages["/"] = Reply(b"", status, {"Location": "/next", "Retry-After": "1.5"})
    response = fetch(site.url())
    assert (response.status, response.headers["retry-after"], site.paths) == (status, "1.5", ["/"])


@pytest.mark.parametrize(
    "path", ["/e/%2e%2e/x", "/100%/caf%c3%a9", "//a//b", "/a?b[]=1|2&c=%7e%", "/a?", "/a;b"]
)
def test_a_url_is_sent_exactly_as_given(site, proxy, path):
    fetch(site.url(path))
    fetch(f"http://docs.test{path}", identities=(Identity(proxy=proxy.url()),))
    assert (site.paths, proxy.requests[0].url) == ([path], f"http://docs.test{path}")


@pytest.mark.parametrize(
    ("sent", "given"),
    [("/voilà".encode(), "/voil%C3%A0"), ("/Åb".encode(), "/%C3%85b"), (b"/caf\xe9?a=%20", "/caf%E9?a=%20")],
)
def test_a_location_is_escaped_as_a_browser_would(site, sent, given):
    site.pages["/"] = redirect(sent.decode("latin-1"))
    assert fetch(site.url()).headers["location"] == given


def test_a_malformed_header_line_does_not_hide_those_after_it(site):
    site.pages["/"] = raw(b"HTTP/1.1 302 Found\r\nOdd Name: 1\r\nstray words\r\nLocation: /next\r\n\r\n")
    assert fetch(site.url()).headers == {"location": "/next"}


@pytest.mark.parametrize("status", [b"302", b"500"])
def test_only_the_start_of_an_endless_redirect_or_error_is_read(site, status):
    site.pages["/"] = forever(b"HTTP/1.1 %b Status\r\n\r\n" % status, b"x")
    assert fetch(site.url()) == Response(int(status), {}, Blob(b"x" * 65_536))


def test_an_error_keeps_its_status_when_its_body_is_cut(site):
    site.pages["/"] = raw(b"HTTP/1.1 404 Not Found\r\nContent-Length: 99\r\n\r\n")
    assert fetch(site.url()) == Response(404)


@pytest.mark.parametrize(
    "reply",
    [
        CHUNKED + b"2\r\nhe\r\n3\r\nron\r\n0\r\n\r\n",
        b"HTTP/1.0 200 OK\r\n\r\nheron",
        b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nheron",
        b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nheron",
    ],
)
def test_every_framing_gives_the_same_body(site, reply):
    site.pages["/"] = raw(reply)
    assert fetch(site.url()) == Response(200, {}, Blob(b"heron"))


def test_a_post_carries_its_body(site):
    site.pages["/"] = lambda seen: seen.method.encode() + b" " + seen.body
    with fetcher(site.url()) as http:
        assert http.fetch(Request(site.url(), method="POST", body=b"{}")).body.read() == b"POST {}"


def test_one_connection_serves_every_kind_of_reply(site):
    zipped = Reply(gzip.compress(b"z"), headers={"Content-Encoding": "gzip"})
    site.pages |= {"/": "page", "/moved": redirect("/"), "/zipped": zipped}
    with fetcher(site.url()) as http:
        etag = {"If-None-Match": http.fetch(Request(site.url())).headers["etag"]}
        paths = ["/", "/moved", "/zipped", "/missing", "/"]
        statuses = [http.fetch(Request(site.url(path), etag)).status for path in paths]
    assert (statuses, site.connections) == ([304, 302, 200, 404, 304], 1)


def test_the_pool_holds_as_many_connections_as_the_concurrency(site):
    together = threading.Barrier(16)
    site.fallback = lambda seen: str(together.wait(10))
    with fetcher(site.url(), concurrency=16) as http, ThreadPoolExecutor(16) as threads:
        for _ in range(2):
            list(threads.map(http.fetch, [Request(site.url())] * 16))
    assert site.connections == 16


def test_a_stale_connection_is_replaced_once(site):
    answers = iter(["first", None, "second", None, None])
    site.fallback = lambda seen: next(answers)
    with fetcher(site.url()) as http:
        assert [http.fetch(Request(site.url())).body.read() for _ in range(2)] == [b"first", b"second"]
        assert failure(http, site.url()) == ("network", f"127.0.0.1:{site.port} dropped the connection", True)
    assert len(site.requests) == 5


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (drop, ("network", "HOST dropped the connection", True)),
        (cut, CUT),
        (raw(CHUNKED + b"2\r\nhe\r\n"), CUT),
        (raw(CHUNKED + b"9\r\nhe"), CUT),
        (raw(CHUNKED + b"zz\r\nhe"), CUT),
        (raw(b"HTTP/1.1 200 OK\r\nContent-Ty"), CUT),
        (raw(b"\x1b[2J hello\r\n"), ("network", "the reply from HOST is not valid HTTP", False)),
        (endless, TOO_LARGE),
        (raw(b"HTTP/1.1 200 OK\r\nContent-Length: 100001\r\n\r\n"), TOO_LARGE),
        (Reply(gzip.compress(bytes(100_001)), headers={"Content-Encoding": "gzip"}), TOO_LARGE),
        (forever(b"", b"HTTP/1.1 100 Continue\r\nX: " + b"x" * 999 + b"\r\n\r\n"), NO_CONTENT),
        (forever(b"HTTP/1.1 200 OK\r\n", b"X: y\r\n"), NO_CONTENT),
        (forever(CHUNKED + b"0\r\n", b"Trailer: " + b"x" * 99 + b"\r\n"), NO_CONTENT),
    ],
)
def test_a_misbehaving_server_gives_a_plain_error(site, page, expected):
    site.pages["/"] = page
    with fetcher(site.url(), max_size=100_000) as http:
        kind, message, retryable = failure(http, site.url())
    assert (kind, message.replace(f"127.0.0.1:{site.port}", "HOST"), retryable) == expected
    assert site.paths == ["/"]


@pytest.mark.parametrize("page", [drip, drip_headers, quick_then_dripping])
def test_a_dripping_reply_is_given_up(site, page):
    site.pages["/"] = page
    with fetcher(site.url(), timeout=0.4) as http:
        assert failure(http, site.url()) == SLOW


def test_a_steady_reply_may_take_longer_than_the_timeout(site):
    def steady(seen):
        seen.send(b"HTTP/1.1 200 OK\r\n\r\n")
        for _ in range(20):
            seen.send(b"x" * 1000)
            seen.wait(0.03)

    site.pages["/"] = steady
    assert fetch(site.url(), timeout=0.4).body.size == 20_000


@pytest.mark.parametrize(
    ("header", "message"),
    [
        (b"Content-Type: text/event-stream", "it is a live stream, which has no end"),
        (b"Content-Type: multipart/x-mixed-replace; boundary=a", "it is a live stream, which has no end"),
        (b"Icy-Name: Radio", "it is a live stream, which has no end"),
        (
            b"Content-Type: text/html",
            "the reply states no length, and has not ended after 10 times --timeout",
        ),
    ],
)
def test_a_stream_that_never_ends_is_given_up(site, monkeypatch, header, message):
    ticks = itertools.count()  # a second for each look at the clock
    monkeypatch.setattr(exchange, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
    site.pages["/"] = forever(b"HTTP/1.1 200 OK\r\n" + header + b"\r\n\r\n", b"data: 12345\n\n")
    with fetcher(site.url()) as http:
        assert failure(http, site.url())[1:] == (message, False)


def test_silence_is_a_timeout(site):
    site.pages["/"] = hang
    with fetcher(site.url(), timeout=0.1) as http:
        assert failure(http, site.url()) == (
            "timeout",
            f"no answer from 127.0.0.1:{site.port} for 0.1 s",
            True,
        )


def test_a_refused_connection_is_retryable_and_an_unknown_host_is_not():
    with Site() as gone:
        pass
    with fetcher(gone.url()) as http:
        assert failure(http, gone.url()) == ("network", f"127.0.0.1:{gone.port} refused the connection", True)
        assert failure(http, "http://none.test/") == ("network", "unknown host: none.test", False)


def test_the_next_address_is_tried_when_one_does_not_answer(site):
    site.fallback = "found"
    names = {"docs.test": ["127.0.0.2", "::1", "127.0.0.1"]}
    assert fetch(f"http://docs.test:{site.port}/", names=names, timeout=3).body.read() == b"found"


def test_a_body_of_exactly_the_maximum_size_is_accepted(site):
    site.pages["/"] = bytes(1000)
    assert fetch(site.url(), max_size=1000).body.size == 1000


def test_a_large_body_goes_to_disk_without_filling_memory(site, tmp_path):
    def large(seen):
        seen.send(b"HTTP/1.1 200 OK\r\n\r\n")
        for _ in range(400):
            seen.send(bytes(100_000))

    site.pages["/"] = large
    tracemalloc.start()
    body = fetch(site.url(), scratch=tmp_path).body
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (body.size, list(tmp_path.iterdir())) == (40_000_000, [body.content])
    assert peak < 8_000_000


def test_a_refused_body_leaves_no_file(site, tmp_path):
    site.pages["/"] = endless
    with fetcher(site.url(), scratch=tmp_path, max_size=5_000_000) as http:
        assert failure(http, site.url())[0] == "too_large"
    assert list(tmp_path.iterdir()) == []


def test_a_disk_error_is_not_taken_for_a_network_error(site, tmp_path):
    site.pages["/"] = bytes(3_000_000)
    with pytest.raises(FileNotFoundError):
        fetch(site.url(), scratch=tmp_path / "missing")


@pytest.mark.parametrize("tls", [False, True])
@pytest.mark.parametrize("start", [b"", b"HTTP/1.1 200 OK\r\n\r\nhalf a body"])
def test_closing_ends_a_request_in_flight(ca_bundle, tls, start):
    arrived = threading.Event()

    def stall(seen):
        seen.send(start)
        arrived.set()
        seen.wait()

    identities = (Identity(ca_bundle=ca_bundle),)
    with Site({"/": stall}, tls=tls) as site, fetcher(site.url(), identities=identities, timeout=99) as http:
        outcome = ThreadPoolExecutor().submit(failure, http, site.url())
        arrived.wait(10)
        http.close()
        assert outcome.result(10) == failure(http, site.url()) == ("network", "the run was stopped", False)


def test_closing_ends_a_tls_handshake():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"https://127.0.0.1:{listener.getsockname()[1]}/"
        with fetcher(url, timeout=99) as http:
            outcome = ThreadPoolExecutor().submit(failure, http, url)
            with listener.accept()[0] as connection:
                connection.recv(1)
                http.close()
                assert outcome.result(10)[1] == "the run was stopped"


def test_closing_ends_a_slow_look_up():
    asked, released = threading.Event(), threading.Event()

    class SlowNames(dict):
        def __contains__(self, name):
            asked.set()
            return not released.wait(99)

    with fetcher("http://docs.test/", names=SlowNames(), timeout=99) as http:
        outcome = ThreadPoolExecutor().submit(failure, http, "http://docs.test/")
        asked.wait(10)
        http.close()
        assert outcome.result(10)[1] == "the run was stopped"
    released.set()


def test_an_unknown_authority_is_a_tls_error():
    with Site(tls=True) as site, fetcher(site.url()) as http:
        reason = "unable to get local issuer certificate"
        message = f"the certificate of 127.0.0.1:{site.port} is not trusted: {reason}. "
        message += "If you trust its issuer, give the issuer's certificate with --ca-bundle or SSL_CERT_FILE"
        assert failure(http, site.url()) == ("tls", message, False)


def test_a_certificate_for_another_host_is_a_tls_error(ca_bundle):
    identities = (Identity(ca_bundle=ca_bundle),)
    with Site(tls=True, tls_names=["other.test"]) as site, fetcher(site.url(), identities=identities) as http:
        kind, message, retryable = failure(http, site.url())
    assert (kind, "mismatch" in message, "--ca-bundle" in message, retryable) == ("tls", True, False, False)


def test_certificates_are_loaded_on_first_need_and_once(site, ca_bundle, monkeypatch):
    loads, load = [], ssl.SSLContext.load_verify_locations
    monkeypatch.setenv("SSL_CERT_FILE", str(ca_bundle))
    monkeypatch.setattr(
        ssl.SSLContext, "load_verify_locations", lambda *args, **kwargs: loads.append(load(*args, **kwargs))
    )
    with Site(tls=True) as first, Site(tls=True) as second, fetcher(site.url()) as http:
        http.fetch(Request(site.url()))
        assert len(loads) == 0
        assert [http.fetch(Request(each.url())).status for each in (first, second)] == [404, 404]
        assert len(loads) == 1


def test_a_bad_ca_variable_matters_only_for_https(site, tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "none.pem"))
    assert fetch(site.url()).status == 404
    with pytest.raises(UsageError, match=r"none\.pem \(from REQUESTS_CA_BUNDLE\): No such file"):
        fetcher("https://docs.test/")
