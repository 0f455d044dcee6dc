"""Whole crawls of sites that software writes: nothing is harmed, nothing is lost, and tools cost nothing."""

import json

import pytest

import archiver
from tests.support.crawling import page, png, prose, word
from tests.support.server import Reply, redirect

NOINDEX = '<meta name="robots" content="noindex">'
NONE = '<meta name="robots" content="none">'


def wiki(title, body="", head=""):
    return f"""<link rel="EditURI" href="/w/api.php?action=rsd">{head}
        <h1 id="firstHeading">{title}</h1><div id="mw-content-text">{body}</div>
        <a href="/wiki/Special:Random">Random</a>
        <a href="/w/index.php?title={title}&action=history">History</a>"""


def as_json(data):
    return Reply(json.dumps(data), headers={"Content-Type": "application/json"})


def test_no_link_redirect_or_image_that_acts_is_requested(serve):
    body = """<a href="a?nonce=1">a</a> <a href="b" data-method="post">b</a>
        <a href="c" data-confirm="?">c</a> <a href="d?e=1" rel="nofollow">d</a>
        <img src="f?do=wipe" alt="f">"""
    pages = {"/": page("Home", "hop", "wiki/Delete", "r.txt?token=9f8e7d6c5b4a", body=body)}
    mirror = serve(pages | {"/hop": redirect("/g?op=purge")}, lambda seen: page(seen.path, "/c"))
    mirror.crawl(header="Cookie: session=1")
    assert mirror.requested == ["/", "/hop", "/r.txt?token=9f8e7d6c5b4a", "/wiki/Delete"]


def test_a_start_url_that_redirects_to_a_command_fails(serve):
    mirror = serve({"/": redirect("/x?do=wipe")})
    with pytest.raises(archiver.ArchiverError, match="which is a link that gives a command"):
        mirror.crawl()
    assert mirror.requested == ["/"]


def test_a_wiki_gives_its_unlinked_pages_its_uploads_and_its_aliases(serve):
    links = '<a href="Heron">a</a> <a href="Hern">b</a> <a class="internal" href="/images/a.png">c</a>'
    listed = '<div class="mw-allpages-body"><a href="/wiki/Heron">a</a> <a href="/wiki/Orphan">b</a></div>'
    mirror = serve(
        {
            "/wiki/Main": wiki("Main", links),
            "/wiki/Heron": wiki("Heron", "Tall."),
            "/wiki/Hern": wiki("Heron", "Tall.", '<link rel="canonical" href="/wiki/Heron">'),
            "/wiki/Orphan": wiki("Orphan", "Alone."),
            "/wiki/Special:AllPages?hideredirects=1": wiki("All", listed),
            "/images/a.png": png(),
        }
    )
    mirror.crawl("/wiki/Main")
    assert mirror.saved == ["/images/a.png", "/wiki/Heron", "/wiki/Main", "/wiki/Orphan"]
    assert mirror.aliases == {"/wiki/Heron": ["/wiki/Hern"]}
    assert mirror.requested == sorted(mirror.site.pages)
    mirror.crawl("/wiki/Main", max_depth=1)
    assert not [path for path in mirror.requested if "Special" in path]


def test_a_listed_wiki_page_is_an_article_whatever_its_name(serve):
    names = {"/wiki/Main.md": "Main.md", "/wiki/show?title=Error_404": "Error 404"}
    listed = "".join(f'<a href="{path}">page</a>' for path in names)
    mirror = serve(
        {path: wiki(title, "Short.") for path, title in names.items()}
        | {
            "/wiki/Main": wiki("Main", "Welcome."),
            "/wiki/Special:AllPages?hideredirects=1": wiki("All", f'<p class="mw-allpages-body">{listed}'),
        }
    )
    mirror.crawl("/wiki/Main")
    assert mirror.saved == ["/wiki/Main", *names]


def test_the_same_edit_to_two_wiki_pages_is_taken_and_the_same_notice_is_not(serve):
    names = [f"P{number}" for number in range(12)]
    links = " ".join(f'<a href="{name}">{name}</a>' for name in names)
    mirror = serve({f"/wiki/{name}": wiki(name, prose(name) + links) for name in names})
    mirror.crawl("/wiki/P0")
    merged = "This page was merged into the first one, where all of its details now stand."
    for name in ("P1", "P2"):
        mirror.site.pages[f"/wiki/{name}"] = wiki(name, merged)
    for name in ("P3", "P4"):
        mirror.site.pages[f"/wiki/{name}"] = wiki("Wartung", "Wir sind gleich wieder da.")
    mirror.crawl("/wiki/P0")
    assert mirror.text("/wiki/P1") == f"# P1\n\n{merged}\n"
    assert [error for error in mirror.errors if "/P" in error[0]] == [
        ("/wiki/P3", "http"),
        ("/wiki/P4", "http"),
    ]


def test_an_edit_that_reads_like_a_failure_is_taken(serve):
    mirror = serve({"/wiki/Printer": wiki("Printer", prose(1))})
    mirror.crawl("/wiki/Printer")
    mirror.site.pages["/wiki/Printer"] = wiki("Printer", prose(1) + "It is down for maintenance.")
    mirror.crawl("/wiki/Printer")
    assert mirror.text("/wiki/Printer").endswith("It is down for maintenance.\n")


@pytest.mark.parametrize(
    ("api", "post", "parts"),
    [
        ("/wp-json/", "/heron/", ["/heron/2/", "/heron/3/"]),
        ("/wp-json/", "/heron", ["/heron/2", "/heron/3"]),
        ("/?rest_route=/", "/?p=7", ["/?p=7&page=2", "/?p=7&page=3"]),
    ],
)
def test_the_unlinked_parts_of_a_post_are_found_on_a_blog_without_a_sitemap(serve, api, post, parts):
    def answer(seen):
        if "wp/v2/" not in seen.path:
            frame = f'{NOINDEX[:-2]},nofollow"><link rel="https://api.w.org/" href="{api}">'
            return f'{frame}<div class="wp-site-blocks">{page(seen.path)}</div>'
        if "wp/v2/pages" in seen.path:
            return as_json([] if "search=" in seen.path else [{"link": "/orphan/"}])
        if "search=" in seen.path:
            return as_json([{"link": post, "content": {"rendered": "a<!--nextpage-->b<!--nextpage-->c"}}])
        return as_json([{"link": "/"}] * 100 if seen.path.endswith("offset=0") else [{"link": "/old/"}, 7])

    mirror = serve({}, answer)
    mirror.crawl()
    assert mirror.saved == sorted(["/", "/old/", "/orphan/", post, *parts])


def test_a_confluence_space_is_listed_by_its_api(serve):
    values = {"base-url": "http://wiki.test/c", "context-path": "/c", "space-key": "DOC"}
    head = "".join(f'<meta name="confluence-{name}" content="{value}">' for name, value in values.items())
    tides, odd = "/display/DOC/Tides", "/pages/viewpage.action?pageId=7"
    lists = {
        "/c/rest/api/content?spaceKey=DOC&type=page&limit=100": as_json(
            {"results": [{"_links": {"webui": tides}}], "_links": {"next": "/rest/api/content?start=1"}}
        ),
        "/c/rest/api/content?start=1": as_json({"results": [{"_links": {"webui": odd}}], "_links": {}}),
    }
    mirror = serve(lists, lambda seen: head + page(seen.path, "/c/display/OTHER/Home"))
    mirror.crawl("/c/display/DOC/Home")
    assert mirror.saved == ["/c/display/DOC/Home", f"/c{tides}", f"/c{odd}"]


def test_protected_pages_are_blocked_and_do_not_end_the_run(serve):
    notice = wiki(
        "Locked", '<p><a href="/w/index.php?title=Special:UserLogin&returnto=A">Go</a></p>', NOINDEX
    )
    names = [f"P{number}" for number in range(30)]
    links = " ".join(f'<a href="{name}">{name}</a>' for name in names)
    mirror = serve({"/wiki/Main": wiki("Main", links)}, lambda seen: notice)
    assert mirror.crawl("/wiki/Main").finished
    assert (mirror.saved, mirror.errors) == (["/wiki/Main"], [(f"/wiki/{name}", "blocked") for name in names])


def test_a_family_of_noindex_pages_is_closed_and_its_neighbours_are_not(serve):
    names = [word(number) for number in range(40)]
    links = [f"w?view={view}&name={name}" for view in ("changes", "text") for name in names]
    mirror = serve(
        {"/": page("Home", *links)}, lambda seen: NONE * ("changes" in seen.path) + page(seen.path)
    )
    summary = mirror.crawl(concurrency=1)
    assert len(mirror.saved) == 41 and len(mirror.requested) < 70
    assert summary.hints == [
        "30 URLs were not asked for, as all like them were marked noindex: an --include that names them"
    ]


def test_noindex_pages_that_lead_to_articles_are_all_read(serve):
    names = [word(number) for number in range(15)]
    tags = {f"/?tag={name}": NOINDEX + page(name, f"{name}.html") for name in names}
    mirror = serve({"/": page("Home", *tags)} | tags, lambda seen: page(seen.path))
    mirror.crawl()
    assert len(mirror.saved) == 16


def test_the_same_filters_in_another_order_are_an_alias(serve):
    links = ["s?a=1&b=1", "s?b=1&a=1", "s?id=1&id=2", "s?id=2&id=1"]
    mirror = serve({"/": page("Home", *links)}, lambda seen: page(seen.path))
    mirror.crawl()
    assert mirror.requested == ["/", "/s?a=1&b=1", "/s?id=1&id=2", "/s?id=2&id=1"]
    assert mirror.aliases == {"/s?a=1&b=1": ["/s?b=1&a=1"]}


def test_a_random_page_is_no_alias(serve):
    mirror = serve({"/": page("Home", "a", "random"), "/a": page("A"), "/random": redirect("/a")})
    mirror.crawl()
    assert (mirror.saved, mirror.aliases) == (["/", "/a"], {})


@pytest.mark.parametrize(
    ("path", "listing"),
    [
        ("/map.xml", "<urlset><url><loc>{a}</loc></url><url><loc>{b}</loc></url></urlset>"),
        ("/index.xml", "<sitemapindex><sitemap><loc>/part.xml</loc></sitemap></sitemapindex>"),
        (
            "/feed/",
            "<rss><channel><item><link>{a}</link></item><item><link>{b}</link></item></channel></rss>",
        ),
        ("/atom", '<feed><entry><link href="{a}"/></entry><entry><link href="{b}"/></entry></feed>'),
        ("/llms.txt", "# Marsh\n\n- [A]({a})\n- [B]({b}): a bird\n"),
    ],
)
def test_a_listing_as_a_start_url_gives_its_pages(serve, path, listing):
    mirror = serve({"/d/a": page("A", "/shop"), "/d/b_(bird)": page("B")})
    a, b = mirror.site.url("/d/a"), mirror.site.url("/d/b_(bird)")
    type = {"Content-Type": {"txt": "text/plain", "xml": "application/xml"}.get(path[-3:], "text/html")}
    mirror.site.pages[path] = Reply(listing.format(a=a, b=b), headers=type)
    mirror.site.pages["/part.xml"] = f"<urlset><url><loc>{a}</loc></url><url><loc>{b}</loc></url></urlset>"
    assert mirror.crawl(path).scope == [mirror.site.url("/d/")]
    assert [saved for saved in mirror.saved if saved != "/llms.txt"] == ["/d/a", "/d/b_(bird)"]
    assert mirror.errors == []


def test_a_refresh_header_leads_on(serve):
    empty, long = Reply("", headers={"Refresh": "0;url=/new"}), page("Slide", body="Herons. " * 50)
    pages = {
        "/": page("Home", "old", "slide"),
        "/old": empty,
        "/slide": Reply(long, headers={"Refresh": "9;/next"}),
    }
    mirror = serve(pages, lambda seen: page(seen.path))
    mirror.crawl()
    assert (mirror.saved, mirror.aliases) == (["/", "/new", "/next", "/slide"], {"/new": ["/old"]})


def test_a_robots_txt_or_a_sitemap_that_cannot_be_used_is_reported(serve, caplog):
    caplog.set_level("INFO", "archiver")
    pages = {"/": page("Home"), "/robots.txt": redirect("/x?do=wipe"), "/sitemap.xml": b"\x1f\x8b\x08 cut"}
    mirror = serve(pages)
    mirror.crawl(sitemap=True)
    assert (mirror.requested, mirror.errors) == (
        ["/", "/llms.txt", "/sitemap.xml"],
        [("/sitemap.xml", "conversion")],
    )
    assert "robots.txt counts as missing: it redirects to a URL that could change the site" in caplog.text


def test_a_crawl_delay_of_hours_ends_the_run(serve):
    mirror = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 7200", "/": page("Home")})
    with pytest.raises(archiver.ArchiverError, match="asks for 120 minutes between requests"):
        mirror.crawl()
