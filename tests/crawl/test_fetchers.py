"""Whole crawls over HTTPS, past the address rule, through a browser and with a program's own fetcher."""

import shutil

import pytest

import archiver
from tests.support import fetching
from tests.support.crawling import page
from tests.support.server import Reply, authority, redirect


def test_a_certificate_is_verified_and_a_bad_one_is_not_retried(serve, tmp_path):
    mirror = serve({"/": page("Home")}, tls=True)
    with pytest.raises(archiver.ArchiverError):
        mirror.crawl(retries=3)
    assert (mirror.errors, mirror.site.connections) == ([("/", "tls")], 1)
    authority().cert_pem.write_to_path(tmp_path / "ca.pem")
    assert mirror.crawl(ca_bundle=tmp_path / "ca.pem").saved == 1


def test_a_public_site_cannot_lead_to_a_private_address(serve):
    mirror = serve({})
    start, inner = (f"http://{host}:{mirror.site.port}/" for host in ("site.test", "inner.site.test"))
    mirror.site.pages["/"] = page("Home", inner)
    names = {"site.test": ["127.0.0.1"], "inner.site.test": ["127.0.0.2"]}
    with fetching.fetcher(start, names=names, public=["127.0.0.1"]) as fetcher:
        mirror.crawl(start, subdomains=True, fetcher=fetcher)
    assert (mirror.saved, mirror.errors) == ([start], [(inner, "blocked")])


def test_a_header_does_not_follow_a_redirect_to_another_host(serve):
    mirror = serve({"http://a.test/": redirect("http://b.test/"), "http://b.test/": page("B")})
    mirror.crawl("http://a.test/", header={"X-Key": "sesame"}, proxy=mirror.site.url(""), ignore_robots=True)
    assert [(seen.url, "x-key" in seen.headers) for seen in mirror.site.requests] == [
        ("http://a.test/", True),
        ("http://b.test/", False),
    ]


def test_a_program_can_wrap_the_fetcher_and_rank_the_links(serve):
    asked = []

    class Recording:
        def __init__(self, inner):
            self.inner = inner

        def fetch(self, request):
            asked.append(mirror.path(request.url))
            return self.inner.fetch(request)

    mirror = serve({"/": page("Home", "a", "ccc", "bb")}, lambda seen: page(seen.path))
    mirror.crawl(fetcher=Recording, score=lambda link: len(link.url), max_pages=3)
    assert asked == ["/robots.txt", "/", "/ccc", "/bb"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on PATH")
@pytest.mark.parametrize("render", ["auto", "always"])
def test_a_browser_builds_content_and_links_under_the_same_rules(serve, render):
    script = """fetch('/private/data').catch(() => {});
        root.innerHTML = '<h1>Built</h1><p>By script. <a href="/plain">Next</a></p>'"""
    mirror = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /private/",
            "/": '<title>App</title><div id="root"></div><script src="/app.js"></script>',
            "/app.js": Reply(script, headers={"Content-Type": "text/javascript"}),
            "/plain": page("Plain"),
        }
    )
    mirror.crawl(render=render)
    assert mirror.text("/") == "# Built\n\nBy script. [Next]({/plain})\n"
    assert set(mirror.requested) == {"/", "/app.js", "/plain"}
    before = mirror.stamps()
    mirror.crawl(render=render)
    assert mirror.stamps() == before
