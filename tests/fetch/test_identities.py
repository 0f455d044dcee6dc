import dataclasses

import pytest

from archiver.fetch import Request
from archiver.model.errors import UsageError
from archiver.model.settings import Identity
from archiver.version import VERSION
from tests.support.fetching import failure, fetch, fetcher
from tests.support.server import Reply, Site

TOKEN = (("x-token", "secret"),)
URLS = [
    "https://docs.test/",
    "https://www.docs.test/",
    "http://docs.test/",
    "https://docs.test:8443/",
    "https://api.docs.test/",
    "https://other.test/",
]


@pytest.fixture
def receivers(proxy, ca_bundle):
    """Which of URLS get a header."""

    def find(header, starts, *identities, initiator=""):
        routed = [dataclasses.replace(each, proxy=proxy.url(), ca_bundle=ca_bundle) for each in identities]
        with fetcher(*starts, identities=tuple(routed)) as http:
            for url in URLS:
                http.fetch(Request(url, initiator=initiator))
        return [seen.url for seen in proxy.requests[-len(URLS) :] if header in seen.headers]

    return find


@pytest.fixture
def cookies(tmp_path):
    (tmp_path / "cookies.txt").write_text(".docs.test\tTRUE\t/\tFALSE\t0\tid\t1\n")
    return tmp_path / "cookies.txt"


@pytest.fixture
def dead_proxy():
    with Site() as gone:
        return gone.url()


def test_the_default_headers_name_the_product(site):
    fetch(site.url())
    assert site.requests[0].headers == {
        "host": f"127.0.0.1:{site.port}",
        "user-agent": f"archiver/{VERSION}",
        "accept": "text/html,application/xhtml+xml,*/*;q=0.8",
        "accept-encoding": "gzip, deflate, br, zstd",
    }


def test_a_profile_sends_the_headers_of_its_browser(site):
    for user_agent in ["Chrome", "firefox", "heron/2"]:
        fetch(site.url(), identities=(Identity(user_agent=user_agent),))
    sent = [seen.headers for seen in site.requests]
    assert [
        (each["user-agent"].split()[-1].split("/")[0], "sec-ch-ua" in each, "sec-fetch-mode" in each)
        for each in sent
    ] == [("Safari", True, True), ("Firefox", False, True), ("heron", False, False)]


def test_custom_headers_replace_defaults_and_may_hold_any_text(site):
    fetch(site.url(), identities=(Identity(headers=(("ACCEPT", "a"), ("accept", " b "), ("X-Name", "鷺"))),))
    sent = site.requests[0].headers
    assert (sent["accept"], sent["x-name"].encode("latin-1").decode()) == ("a, b", "鷺")


def test_custom_headers_go_to_the_start_host_and_never_down_to_http(receivers):
    assert receivers("x-token", ["https://docs.test/"], Identity(headers=TOKEN)) == URLS[:2]
    assert receivers("x-token", ["http://docs.test/"], Identity(headers=TOKEN)) == URLS[:3]


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("Docs.Test", [0, 1, 3]),
        ("docs.test:443", [0, 1]),
        ("docs.test:8443", [3]),
        ("https://other.test/", [5]),
    ],
)
def test_an_identity_with_hosts_sends_its_headers_there_alone(receivers, host, expected):
    starts = ["https://docs.test/", "https://other.test/"]
    owner = Identity(hosts=(host,), headers=TOKEN)
    assert receivers("x-token", starts, Identity(), owner) == [URLS[index] for index in expected]


def test_a_login_in_a_start_url_is_for_that_host_alone(receivers, proxy):
    starts = ["https://ann:p%40ss@docs.test/", "https://other.test/"]
    assert receivers("authorization", starts, Identity()) == URLS[:2]
    assert proxy.requests[0].headers["authorization"] == "Basic YW5uOnBAc3M="


def test_cookies_keep_their_domain_and_never_go_down_to_http(receivers, cookies):
    assert receivers("cookie", ["https://docs.test/"], Identity(cookies=cookies)) == URLS[:2] + URLS[3:5]


@pytest.mark.parametrize("header", ["cookie", "x-token", "authorization"])
def test_a_rendered_page_borrows_no_secrets_of_another_site(receivers, cookies, header):
    arguments = header, ["https://ann:pw@docs.test/"], Identity(headers=TOKEN, cookies=cookies)
    assert receivers(*arguments, initiator="https://other.test/") == []
    assert receivers(*arguments, initiator="https://docs.test/app") == receivers(*arguments) != []


def test_a_cookie_that_the_site_sets_is_sent_back_in_place_of_the_given_one(site):
    site.pages["/"] = Reply(status=302, headers={"Set-Cookie": ["id=new; HttpOnly", "seen=1"]})
    with fetcher(site.url(), identities=(Identity(headers=(("Cookie", "id=old; theme=dark"),)),)) as http:
        http.fetch(Request(site.url()))
        http.fetch(Request(site.url("/next")))
    assert [seen.headers["cookie"] for seen in site.requests] == [
        "id=old; theme=dark",
        "theme=dark; id=new; seen=1",
    ]


def test_netrc_is_not_read(site, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login ann password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    fetch(site.url())
    assert "authorization" not in site.requests[0].headers


def test_a_proxys_login_reaches_the_proxy_and_not_the_site(proxy, ca_bundle):
    identities = (Identity(proxy=f"ann:p%40ss@127.0.0.1:{proxy.port}", ca_bundle=ca_bundle),)
    fetch("http://docs.test/", identities=identities)
    fetch("https://docs.test/", identities=identities)
    logins = [seen.headers.get("proxy-authorization") for seen in proxy.tunnels + proxy.requests]
    assert logins == ["Basic YW5uOnBAc3M=", "Basic YW5uOnBAc3M=", None]


def test_a_proxy_may_itself_speak_https(ca_bundle):
    with Site(fallback="by proxy", tls=True) as proxy:
        identities = (Identity(proxy=proxy.url(), ca_bundle=ca_bundle),)
        assert fetch("http://docs.test/", identities=identities).body.read() == b"by proxy"


@pytest.mark.parametrize(
    ("variables", "is_proxied"),
    [
        ({"http_proxy": "PROXY"}, True),
        ({"HTTP_PROXY": "PROXY"}, True),
        ({"ALL_PROXY": "PROXY"}, True),
        ({"http_proxy": "PROXY", "all_proxy": "socks5://127.0.0.1:1"}, True),
        ({"https_proxy": "PROXY"}, False),
        ({"http_proxy": "PROXY", "no_proxy": "ocs.test,docs.test:1"}, True),
        ({"http_proxy": "PROXY", "no_proxy": "a.test, docs.test"}, False),
        ({"http_proxy": "PROXY", "NO_PROXY": ".test"}, False),
        ({"http_proxy": "PROXY", "no_proxy": "*"}, False),
    ],
)
def test_the_usual_proxy_variables_are_obeyed(site, proxy, monkeypatch, variables, is_proxied):
    for name, value in variables.items():
        monkeypatch.setenv(name, value.replace("PROXY", proxy.url()))
    fetch(f"http://docs.test:{site.port}/", names={"docs.test": ["127.0.0.1"]})
    assert (len(proxy.requests), len(site.requests)) == ((1, 0) if is_proxied else (0, 1))


def test_no_proxy_takes_address_ranges(site, proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", proxy.url())
    monkeypatch.setenv("no_proxy", "127.0.0.0/8")
    assert fetch(site.url()).status == 404


def test_identities_are_spread_over_hosts_and_stay_with_them_in_every_run(proxy):
    identities = tuple(Identity(proxy=proxy.url(), user_agent=name) for name in "abc")
    for scheme_and_www in ["http://", "http://www."]:
        with fetcher("http://docs.test/", identities=identities) as http:
            for number in range(12):
                http.fetch(Request(f"{scheme_and_www}host{number}.test/"))
    agents = [seen.headers["user-agent"] for seen in proxy.requests]
    assert (agents[:12], set(agents)) == (agents[12:], set("abc"))


def test_an_identity_whose_proxy_fails_is_set_aside(proxy, dead_proxy):
    with Site(fallback=Reply(status=407)) as locked:
        identities = tuple(Identity(proxy=url) for url in (dead_proxy, locked.url(), proxy.url()))
        with fetcher("http://docs.test/", identities=identities) as http:
            statuses = {http.fetch(Request(f"http://host{number}.test/")).status for number in range(12)}
    assert (statuses, len(locked.requests)) == ({200}, 1)


@pytest.mark.parametrize("url", ["http://docs.test/", "https://docs.test/"])
def test_when_every_proxy_fails_nothing_goes_direct_and_no_password_shows(dead_proxy, url):
    identities = (Identity(proxy=dead_proxy.replace("//", "//ann:secret@")),) * 2
    with fetcher(url, identities=identities) as http:
        assert [failure(http, url) for _ in range(2)] == [
            ("network", "the proxy refused the connection", True)
        ] * 2


@pytest.mark.parametrize(
    ("status", "message", "retryable"),
    [
        (407, "the proxy wants a valid user and password (407)", False),
        (403, "the proxy did not connect to docs.test (403)", False),
        (502, "the proxy did not connect to docs.test (502)", True),
    ],
)
def test_a_refused_tunnel_says_why(proxy, status, message, retryable):
    proxy.tunnel_status = status
    with fetcher("https://docs.test/", identities=(Identity(proxy=proxy.url()),)) as http:
        assert failure(http, "https://docs.test/") == ("network", message, retryable)


@pytest.mark.parametrize(
    ("identity", "message"),
    [
        (Identity(headers=(("Bearer secret", ""),)), "a header must look like 'Name: value'"),
        (Identity(headers=(("X-A", "secret\r\nX-B: 1"),)), "the header X-A holds a line break"),
        (Identity(headers=(("content-length", "1"),)), "the header Content-Length cannot be set"),
        (Identity(user_agent="a\nb"), "the header User-Agent holds a line break"),
        (
            Identity(proxy="ftp://ann:secret@host"),
            "--proxy must begin with http://, https://, socks5:// or socks5h://",
        ),
        (Identity(proxy="http://ann:sec/ret@host"), "--proxy must look like"),
        (Identity(hosts=("*.docs.test",)), "an identity's host must look like example.com"),
    ],
)
def test_a_bad_value_is_refused_without_being_quoted(identity, message):
    with pytest.raises(UsageError) as caught:
        fetcher("http://docs.test/", identities=(identity,))
    assert str(caught.value).startswith(message)
    assert "sec" not in str(caught.value).lower()


def test_headers_for_several_start_hosts_need_an_owner():
    with pytest.raises(UsageError, match=r"put them in an \[\[identity\]\] with hosts"):
        fetcher("http://docs.test/", "http://other.test/", identities=(Identity(headers=TOKEN),))


def test_a_ca_bundle_without_certificates_is_refused(cookies):
    with pytest.raises(UsageError, match="holds no certificates in PEM or DER form"):
        fetcher("http://docs.test/", identities=(Identity(ca_bundle=cookies),))


def test_cookies_that_cannot_log_in_are_reported(tmp_path):
    file = tmp_path / "jar.txt"

    def warnings(expiries):
        file.write_text(
            "".join(f"{host}\tTRUE\t/\tFALSE\t{time}\tid\t1\n" for host, time in expiries.items())
        )
        with fetcher("http://wiki.docs.test/", identities=(Identity(cookies=file),)) as http:
            return http.warnings()

    assert warnings({"docs.test": 1000, "wiki.docs.test": 0}) == []
    assert warnings({"other.test": 0}) == [f"{file} holds no cookie for wiki.docs.test"]
    assert warnings({"docs.test": 1000, "other.test": 0}) == [
        f"Every cookie for wiki.docs.test in {file} has expired: log in, and export the cookies again"
    ]
    with pytest.raises(UsageError, match=r"every cookie in .*jar\.txt has expired"):
        warnings({"docs.test": 1000})
