import pytest

from archiver.crawler.scope import Scope
from archiver.model.page import Link
from archiver.model.saved import DraftInfo
from archiver.model.settings import Settings


@pytest.mark.parametrize(
    ("start", "link", "root"),
    [
        ("/docs/", "/docs/a", "/docs/"),
        ("/docs/index.html", "/", "/docs/"),
        ("/docs", "/docs/a", "/docs/"),
        ("/kb/intro", "/kb/next", "/kb/"),
        ("/kb/intro/", "/kb/next/", "/kb/"),
        ("/kb/intro/", "/kb/intro/more/", "/kb/intro/"),
        ("/kb/intro/", "/kb/", "/kb/intro/"),
        ("/about/", "/docs/a", "/about/"),
        ("/", "/", "/"),
        ("/git.html", "/docs/a", "/"),
        ("/about", "/docs/a", "/about/"),
    ],
)
def test_the_root_of_a_start_page(start, link, root):
    site = "https://a.test"
    assert Scope(Settings()).add_start(site + start, DraftInfo(links=[Link(site + link)])) == site + root


@pytest.mark.parametrize(("typed", "root"), [("https://a.test/", "/"), ("https://b.test/", "/home/")])
def test_only_a_sites_own_root_keeps_its_scope_across_a_redirect(typed, root):
    assert Scope(Settings()).add_start("https://a.test/home", DraftInfo(), typed) == f"https://a.test{root}"


@pytest.mark.parametrize(
    ("url", "options", "refusal"),
    [
        ("http://www.a.test/docs/b", {}, None),
        ("https://a.test/docs", {}, None),
        ("https://a.test/docs-old/b", {}, "path"),
        ("https://a.test:8000/docs/b", {}, "site"),
        ("https://b.test/docs/b", {}, "site"),
        ("https://blog.a.test/b", {}, "subdomain"),
        ("https://blog.a.test/b", {"subdomains": True}, None),
        ("https://a.test/files/b.pdf", {}, "attachment"),
        ("https://a.test/files/b.pdf", {"attachments": True}, None),
        ("https://a.test/docs/b", {"max_depth": 1}, "depth"),
        ("https://a.test/docs/b?print=1", {"exclude": ("*?print=*",)}, "excluded"),
        ("https://a.test/docs/b", {"include": ("/docs/api/*",)}, "not_included"),
        ("https://a.test/docs/b", {"include": ("/docs/*",), "exclude": ("*/b",)}, "excluded"),
    ],
)
def test_why_a_link_is_out_of_scope(url, options, refusal):
    assert Scope(Settings(**options), ["https://a.test/docs/"]).page_refusal(Link(url), 2) == refusal
