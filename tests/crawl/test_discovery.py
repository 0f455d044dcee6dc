import gzip
import re

import pytest

from tests.support.crawling import page, png, word
from tests.support.server import Reply, Site


def sitemap(*urls, kind="urlset", item="url"):
    items = "".join(f"<{item}><loc> {url} </loc></{item}>" for url in urls)
    return (
        f'<?xml version="1.0"?><{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{items}</{kind}>'
    )


def test_sitemaps_and_llms_txt_add_pages_within_the_scope(serve):
    mirror = serve({f"/d/{name}": page(name or "Home") for name in ("", "a", "b?x=1&y=2", "c?x&y", "e.md")})
    url = mirror.site.url
    with Site() as other:
        mirror.site.pages |= {
            "/robots.txt": f"Sitemap: {url('/maps.xml')}\nSitemap: {other.url('/map.xml')}",
            "/maps.xml": sitemap(
                url("/one.xml.gz"), url("/maps.xml"), url("/lost.xml"), kind="sitemapindex", item="sitemap"
            ),
            "/one.xml.gz": gzip.compress(
                sitemap(url("/d/a"), url("/d/b?x=1&y=2"), url("/blog"), other.url("/")).encode()
            ),
            "/sitemap.xml": sitemap(f"<![CDATA[{url('/d/c?x&y')}]]>"),
            "/d/llms.txt": "# Docs\n\n- [E](e.md): notes\n",
        }
        mirror.crawl("/d/", sitemap=True)
    assert mirror.saved == ["/d/", "/d/a", "/d/b?x=1&y=2", "/d/c?x&y", "/d/e.md"]
    assert (mirror.errors, other.requests) == (
        [(other.url("/map.xml"), "blocked"), ("/lost.xml", "http")],
        [],
    )


def test_preferred_links_go_first_and_the_budget_is_exact(serve):
    pages = {
        "/": page("Home", "x", "y", "api"),
        "/api": page("API", "z", "api-deep"),
        "/api-deep": page("Deep"),
    }
    mirror = serve(pages, lambda seen: page(seen.path))
    mirror.crawl(prefer="API", max_pages=3)
    assert mirror.requested == mirror.saved == ["/", "/api", "/api-deep"]


def test_depth_is_the_shortest_distance_in_any_order(serve):
    mirror = serve(
        {
            "/": page("Home", "plain", "api1"),
            "/api1": page("1", "api2"),
            "/api2": page("2", "api3"),
            "/api3": page("3", "leaf"),
            "/plain": page("Plain", "api3"),
            "/leaf": page("Leaf"),
        }
    )
    mirror.crawl(prefer="api", max_depth=3)
    depths = {path: row["depth"] for path, row in mirror.rows.items()}
    assert depths == {"/": 0, "/api1": 1, "/api2": 2, "/api3": 2, "/leaf": 3, "/plain": 1}
    assert mirror.requested == mirror.saved


def test_a_page_budget_counts_neither_images_nor_errors(serve):
    pages = {f"/{n}": page(word(n), body=f'<img alt="" src="{n}.png">') for n in range(20)}
    mirror = serve(pages | {f"/{n}.png": png(n) for n in range(20)} | {"/": page("Home", "missing", *pages)})
    summary = mirror.crawl(max_pages=3)
    assert mirror.saved == ["/", "/0", "/0.png", "/1", "/1.png"]
    assert mirror.requested == [*mirror.saved, "/missing"]
    assert (summary.finished, summary.stopped, summary.pending) == (False, "max-pages", 18)
    assert "[to 2]({/1}) [to 3](SITE/2)" in mirror.text("/")
    assert mirror.crawl(max_pages=18).finished
    assert (len(mirror.requested), mirror.errors) == (36, [("/missing", "http")])


def number_in(seen):
    return int(re.findall(r"\d+", seen.path)[-1])


@pytest.mark.parametrize(
    ("entry", "answer"),
    [
        ("t/", lambda seen: page("Same", *(f"{letter}/" for letter in "uvwxyz"))),
        ("t/", lambda seen: page(seen.path, "w/", "x/", "y/", "z/")),
        (
            "cal?y=2020",
            lambda seen: page(
                f"Year {number_in(seen)}", f"cal?y={number_in(seen) + 1}", f"cal?y={number_in(seen) - 1}"
            ),
        ),
        (
            "list?page=1",
            lambda seen: page(
                f"Page {number_in(seen)}", *(f"list?page={2 * number_in(seen) + n}" for n in (0, 1))
            ),
        ),
    ],
)
def test_a_trap_ends_by_itself_and_the_rest_is_finished(serve, entry, answer):
    mirror = serve(
        {
            "/robots.txt": Reply(status=404),
            "/": page("Home", entry, "a"),
            "/a": page("A", "b"),
            "/b": page("B"),
        },
        answer,
    )
    assert mirror.crawl().finished
    assert len(mirror.requested) < 420 and "/b" in mirror.saved
    assert {kind for _, kind in mirror.errors} == {"trap"}


@pytest.mark.parametrize(("path", "title"), [("/view.php?id=", "Article {}".format), ("/", word)])
def test_a_long_chain_of_articles_is_no_trap(serve, path, title):
    def article(seen):
        return page(title(number_in(seen)), f"{path}{min(number_in(seen) + 1, 2250)}")

    mirror = serve({"/robots.txt": Reply(status=404), "/": page("Home", f"{path}1801")}, article)
    assert (mirror.crawl().saved, mirror.errors) == (451, [])


def test_dated_posts_and_a_copy_in_a_subfolder_are_no_traps(serve):
    lists = {
        f"/{month}": page(f"Page {month}", *(f"/2020/{month}/post-{n}" for n in range(12)))
        for month in range(1, 13)
    }
    home = page("Home", "/en/", "a", *lists)
    mirror = serve(
        lists | {"/robots.txt": Reply(status=404), "/": home, "/en/": home}, lambda seen: page(seen.path)
    )
    assert (mirror.crawl().saved, mirror.errors) == (4 + 12 + 144, [])
