"""Whole crawls of sites that software writes: nothing is harmed, nothing is lost, and tools cost nothing."""

import pytest

import archiver
from tests.support.crawling import page, png, word
from tests.support.server import Reply, redirect

NOINDEX = '<meta name="robots" content="noindex">'
NONE = '<meta name="robots" content="none">'


def wiki(title, body="", head=""):
    return f"""<link rel="EditURI" href="/w/api.php?action=rsd">{head}
        <h1 id="firstHeading">{title}</h1><div id="mw-content-text">{body}</div>
        <a href="/wiki/Special:Random">Random</a>
        <a href="/w/index.php?title={title}&action=history">History</a>"""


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
