import pytest

import archiver
from tests.support.crawling import page, pdf, png
from tests.support.server import Reply, Site, redirect


def test_the_scope_ends_at_a_whole_path_segment(serve):
    mirror = serve({"/man": page("M", "/man/a", "/manual/b"), "/man/a": page("A"), "/manual/b": page("B")})
    summary = mirror.crawl("/man")
    assert mirror.requested == mirror.saved == ["/man", "/man/a"]
    assert summary.scope == [mirror.site.url("/man/")]
    assert summary.hints == ["1 link leads outside /man/: --no-scope"]


@pytest.mark.parametrize(
    ("start", "links", "scope"),
    [
        ("/kb/intro", ["/kb/setup"], "/kb/"),
        ("/about", ["/team"], "/about/"),
        ("/git.html", ["/log.html"], "/"),
        ("/docs/index.html", ["/blog/"], "/docs/"),
        ("/docs/3.11", ["/docs/3.11/a"], "/docs/3.11/"),
    ],
)
def test_the_scope_follows_from_the_start_page(serve, start, links, scope):
    mirror = serve({start: page("Start", *links)})
    assert mirror.crawl(start).scope == [mirror.site.url(scope)]


def test_the_scope_moves_with_the_start_urls_redirect_and_no_other(serve):
    mirror = serve(
        {
            "/latest/": redirect("/v3/"),
            "/v3/": page("3", "a", "old"),
            "/v3/a": page("A"),
            "/v3/old": redirect("/v2/"),
        }
    )
    mirror.crawl("/latest/")
    assert mirror.requested == ["/latest/", "/v3/", "/v3/a", "/v3/old"]
    assert (mirror.saved, mirror.aliases, mirror.errors) == (["/v3/", "/v3/a"], {"/v3/": ["/latest/"]}, [])


def test_only_a_start_url_leads_to_another_host(serve):
    with Site({"/": page("There", "a"), "/a": page("A")}) as other:
        mirror = serve({"/": page("Here", other.url("/a"), "away"), "/away": redirect(other.url("/a"))})
        mirror.crawl()
        assert other.requests == []
        mirror.site.pages["/moved"] = redirect(other.url("/"))
        assert mirror.crawl("/moved").scope == [other.url("/")]
        assert other.paths == ["/robots.txt", "/", "/a"]


def test_each_start_url_has_its_own_scope(serve):
    pages = {"/a/": page("A", "/b/only-from-a", "/c/"), "/b/": page("B"), "/b/only-from-a": page("O")}
    mirror = serve(pages)
    mirror.crawl("/a/", "/b/")
    assert mirror.requested == mirror.saved == list(pages)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["http://site.test/", "http://www.site.test/a"]),
        ({"subdomains": True}, ["http://docs.site.test/b", "http://site.test/", "http://www.site.test/a"]),
    ],
)
def test_www_is_the_same_site_and_subdomains_are_asked_for(serve, options, expected):
    links = ["//www.site.test/a", "/a", "//docs.site.test/b", "//evilsite.test/b", "//site.test:81/b"]
    mirror = serve({"/": page("Home", *links), "/a": page("A"), "/b": page("B")})
    mirror.crawl("http://site.test/", proxy=mirror.site.url(""), **options)
    assert mirror.saved == expected
    assert sorted(seen.url for seen in mirror.site.requests if seen.path != "/robots.txt") == expected


def test_links_resolve_against_the_final_url_and_the_base(serve):
    mirror = serve(
        {
            "/": page("Home", "/a/b", "/based"),
            "/a/b": redirect("/a/b/", 301),
            "/a/b/": page("B", "../c"),
            "/a/c": page("C"),
            "/based": '<base href="/d/deep/">' + page("Based", "v.html"),
            "/d/deep/v.html": page("V"),
        }
    )
    mirror.crawl()
    assert mirror.saved == ["/", "/a/b/", "/a/c", "/based", "/d/deep/v.html"]
    assert [row["depth"] for row in mirror.rows.values()] == [0, 1, 2, 1, 2]


def test_queries_and_letter_case_count_but_tracking_does_not(serve):
    links = ["q?p=1", "q?p=2", "a?utm_source=n", "a", "a?", "a#top", "Case.html", "case.html"]
    mirror = serve(
        {"/": page("Home", *links)},
        lambda seen: Reply(status=404) if "robots" in seen.path else page(seen.path),
    )
    mirror.crawl()
    assert mirror.saved == ["/", "/Case.html", "/a", "/case.html", "/q?p=1", "/q?p=2"]
    assert mirror.requested == ["/", "/Case.html", "/a?utm_source=n", "/case.html", "/q?p=1", "/q?p=2"]
    assert len({row["file"].lower() for row in mirror.rows.values()}) == 6


def test_awkward_urls_are_requested_once_and_get_short_names(serve):
    long = "/" + "x" * 300
    mirror = serve(
        {
            "/": page("Home", "café.html", "caf%c3%a9.html", long),
            "/caf%C3%A9.html": page("Café"),
            long: page("Long"),
        }
    )
    mirror.crawl()
    assert mirror.requested == mirror.saved == ["/", "/caf%C3%A9.html", long]
    assert [row["file"][:-16] for row in mirror.rows.values()] == ["index", "cafe", "x" * 80]


def test_encoded_dots_do_not_escape_the_scope(serve):
    mirror = serve({"/d/": page("D", "/d/%2e%2e/secret"), "/secret": page("Secret")})
    mirror.crawl("/d/")
    assert mirror.requested == ["/d/"]


def test_images_are_saved_from_anywhere_on_the_host_and_no_other(serve):
    with Site({"/x.png": png(2)}) as other:
        body = f'<img alt="p" src="/img/p.png"><img alt="x" src="{other.url("/x.png")}">'
        mirror = serve({"/d/p.html": page("P", body=body), "/img/p.png": png()})
        assert mirror.crawl("/d/p.html").hints == ["1 image is on another host: --images all"]
        assert mirror.text("/d/p.html") == f"# P\n\n![p]({{/img/p.png}})![x]({other.url('/x.png')})\n"
        assert other.requests == []
        mirror.crawl("/d/p.html", images="all")
        assert other.paths == ["/robots.txt", "/x.png"]


def test_a_web_page_given_for_an_image_is_not_saved(serve):
    mirror = serve({"/d/": page("D", body='<img src="/missing.png">'), "/missing.png": page("Oops", "/d/no")})
    mirror.crawl("/d/")
    assert (mirror.saved, mirror.requested) == (["/d/"], ["/d/", "/missing.png"])


SHOP = {
    "/d/": page("D", "a", "b?x=1", "r.pdf", "/files/s.pdf", "/blog", body='<img src="i.png">'),
    "/d/a": page("A", "deep"),
    "/d/b?x=1": page("B"),
    "/d/deep": page("Deep"),
    "/d/i.png": png(),
    "/blog": page("Blog"),
}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"single": True}, "/d/ /d/i.png"),
        ({"max_depth": 1, "images": "none"}, "/d/ /d/a /d/b?x=1 /d/r.pdf"),
        ({"types": " .PDF, png"}, "/d/i.png /d/r.pdf"),
        ({"exclude_types": "htm,png"}, "/d/r.pdf"),
        ({"attachments": True, "types": "pdf"}, "/d/r.pdf /files/s.pdf"),
        ({"no_scope": True, "include": ["/b*", "*.pdf"], "exclude": "/d/*"}, "/blog /d/ /files/s.pdf"),
        ({"exclude": ["*?x=*", "*/a", "*.p*"]}, "/d/"),
    ],
)
def test_options_choose_what_is_saved(serve, options, expected):
    mirror = serve(SHOP | {"/d/r.pdf": pdf("Report"), "/files/s.pdf": pdf("Sheet")})
    assert mirror.crawl("/d/", **options).finished
    assert mirror.saved == expected.split()


def test_a_url_list_is_saved_without_its_links(serve, tmp_path):
    mirror = serve(SHOP)
    listing = tmp_path / "urls.txt"
    listing.write_text(
        f"# Reading\r\n\r\n {mirror.site.url('/d/a')} \r\n{mirror.site.url('/blog')}  # later\r\n", "utf-16"
    )
    archiver.archive(input=listing, output=mirror.root, delay_ms=0)
    assert mirror.saved == ["/blog", "/d/a"]


def test_noindex_and_nofollow_count_only_on_urls_with_a_query(serve):
    marked = '<meta name="robots" content="noindex,nofollow">'
    pages = {
        "/": page("Home", "plain", "w?tab=edit"),
        "/plain": marked + page("Plain", "kept"),
        "/w?tab=edit": marked + page("Edit", "history"),
        "/kept": page("Kept"),
        "/history": page("History"),
    }
    mirror = serve(pages)
    mirror.crawl()
    assert mirror.saved == ["/", "/kept", "/plain"]
    pages["/"] = marked + pages["/"]
    mirror.crawl()
    assert mirror.saved == sorted(pages)


def test_with_credentials_log_out_and_delete_links_are_left_alone(serve):
    links = ["logout", "item?action=delete", "sql-delete.html"]
    mirror = serve({"/": page("Home", *links), "/sql-delete.html": page("DELETE")})
    mirror.crawl(header="Authorization: Bearer sesame")
    assert mirror.requested == ["/", "/sql-delete.html"]


def test_no_secret_is_stored_or_logged(serve):
    home = Reply(
        page("Home", "a", "missing"), headers={"Set-Cookie": "session=sesame1", "Content-Type": "text/html"}
    )
    mirror = serve({"/": home, "/a": page("A")})
    mirror.crawl(mirror.site.url("/").replace("//", "//ann:sesame2@"), header="X-Key: sesame3")
    assert {"authorization", "cookie", "x-key"} <= mirror.site.requests[-1].headers.keys()
    assert not [
        path for path in mirror.root.parent.rglob("*") if path.is_file() and b"sesame" in path.read_bytes()
    ]


def test_an_attachment_may_come_through_a_redirect(serve):
    home = page("Docs", "/r.pdf", body='<a download href="/get?id=1">Get</a>')
    mirror = serve(
        {
            "/d/": home,
            "/r.pdf": redirect("/blob/1"),
            "/get?id=1": redirect("/blob/2"),
            "/blob/1": pdf("One"),
            "/blob/2": pdf("Two"),
        }
    )
    mirror.crawl("/d/", attachments=True)
    assert mirror.saved == ["/blob/1", "/blob/2", "/d/"]
