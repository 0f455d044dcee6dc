"""In these tests 127.0.0.1 plays a public address, and the rest of loopback the private ones."""

import pytest

from archiver.fetch import Request
from archiver.fetch.addresses import is_public
from archiver.model.settings import Identity
from tests.support.fetching import failure, fetcher

PUBLIC = ["127.0.0.1"]


def blocked(host):
    return "blocked", f"{host} is at a private address, where a public start URL may not lead", False


def test_addresses_are_classified_in_every_spelling():
    private = "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 :: ::1"
    private += " fe80::1%eth0 fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    public = "93.184.215.14 2606:2800::1 ::ffff:93.184.215.14 64:ff9b::5db8:d70e"
    assert list(filter(is_public, f"{private} {public}".split())) == public.split()


@pytest.mark.parametrize("host", ["inner.test", "www.docs.test", "127.0.0.2", "[::1]", "[::ffff:7f00:2]"])
def test_a_public_start_url_never_leads_to_a_private_address(site, host):
    names = {"docs.test": PUBLIC, "inner.test": ["127.0.0.2"], "www.docs.test": ["127.0.0.2"]}
    start = f"http://docs.test:{site.port}/"
    with fetcher(start, names=names, public=PUBLIC) as http:
        assert http.fetch(Request(start)).status == 404
        assert failure(http, f"http://{host}:{site.port}/") == blocked(f"{host}:{site.port}")


def test_a_start_host_that_was_public_may_not_turn_private(site):
    names = {"docs.test": PUBLIC}
    start = f"http://docs.test:{site.port}/"
    with fetcher(start, names=names, public=PUBLIC) as http:
        http.fetch(Request(start, {"Connection": "close"}))
        site.hang_up()
        names["docs.test"] = ["127.0.0.2"]
        assert failure(http, start) == blocked(f"docs.test:{site.port}")


def test_of_mixed_addresses_only_the_public_are_tried(site):
    start = f"http://docs.test:{site.port}/"
    with fetcher(start, names={"docs.test": ["127.0.0.1", "::1"]}, public=["::1"], timeout=3) as http:
        assert failure(http, start)[0] == "network"
    assert site.connections == 0


def test_a_private_start_url_may_lead_to_private_hosts_even_before_it_is_contacted(site):
    names = {"wiki.test": ["127.0.0.1"], "files.test": ["127.0.0.1"]}
    with fetcher("http://wiki.test/", "http://dead.test/", names=names) as http:
        assert http.fetch(Request(f"http://files.test:{site.port}/")).status == 404


def test_beside_a_public_start_url_only_the_given_private_host_is_allowed(site):
    names = {"docs.test": ["127.0.0.3"], "inner.test": ["127.0.0.1"]}
    with fetcher("http://docs.test/", site.url(), names=names, public=["127.0.0.3"]) as http:
        assert http.fetch(Request(site.url())).status == 404
        assert failure(http, f"http://inner.test:{site.port}/") == blocked(f"inner.test:{site.port}")


def test_a_private_proxy_resolves_names_but_is_not_asked_for_private_addresses(proxy):
    with fetcher("http://docs.test/", identities=(Identity(proxy=proxy.url()),)) as http:
        assert http.fetch(Request("http://other.test/")).status == 200
        for host in ["127.0.0.2", "[::1]", "localhost", "app.localhost."]:
            assert failure(http, f"http://{host}/") == blocked(host)
    assert [seen.url for seen in proxy.requests] == ["http://other.test/"]
