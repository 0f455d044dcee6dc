"""Requests that a crawl spares, and the pages that sparing them must not lose."""

from tests.support.crawling import page, png
from tests.support.server import Reply, redirect

NAMES = [f"/{letter}" for letter in "abcdefgh"]
MKDOCS = '<meta name="generator" content="mkdocs">'


def slashed(head=""):
    return {name: redirect(f"{name}/", 301) for name in NAMES} | {
        f"{name}/": head + page(name) for name in NAMES
    }


def redirected(mirror):
    return [path for path in mirror.requested if path in NAMES]


def test_a_closing_slash_is_learned_and_remembered(serve):
    mirror = serve({"/": page("Home", *NAMES)} | slashed())
    mirror.crawl(concurrency=1)
    assert redirected(mirror) == NAMES[:2]
    assert mirror.aliases == {f"{name}/": [name] for name in NAMES}
    assert mirror.crawl().unchanged == 9 and redirected(mirror) == []


def test_a_wrong_guess_of_a_slash_loses_no_page(serve):
    exceptions = {
        "/missing": page("Missing"),
        "/back": page("Back"),
        "/back/": redirect("/back"),
        "/soft": page("Soft"),
        "/soft/": page("Sorry, page not found"),
        "/both": page("One"),
        "/both/": page("Another"),
    }
    for number, path in enumerate(["/missing", "/back", "/soft", "/both"]):
        mirror = serve({"/": page("Home", "/both/", *NAMES, path)} | slashed() | exceptions)
        mirror.root = mirror.root.with_name(f"wrong{number}")
        mirror.crawl(concurrency=1)
        assert (sorted(set(mirror.saved) - set(slashed())), mirror.errors) == (
            sorted(["/", "/both/", path]),
            [],
        )


def test_a_static_site_that_links_to_both_spellings_is_asked_for_one(serve):
    mirror = serve({"/": page("Home", *NAMES, *(f"{name}/" for name in NAMES))} | slashed(MKDOCS))
    mirror.crawl(concurrency=1)
    assert redirected(mirror) == NAMES[:2]
    assert mirror.aliases == {f"{name}/": [name] for name in NAMES}


def test_a_copy_is_an_alias_if_its_original_is_saved_and_else_is_fetched(serve):
    home = MKDOCS + page("Home", "a/?h=tide", "a.md", "a/", "b.md", "tool?h=2", "tool")
    markdown = Reply("# B", headers={"Content-Type": "text/markdown"})
    mirror = serve({"/": home, "/a/": MKDOCS + page("A"), "/b.md": markdown}, lambda seen: page(seen.path))
    mirror.crawl()
    assert mirror.requested == mirror.saved == ["/", "/a/", "/b.md", "/tool", "/tool?h=2"]
    assert mirror.aliases == {"/a/": ["/a.md", "/a/?h=tide"]}


def test_an_immutable_file_is_not_asked_for_again(serve):
    picture = png()
    picture.headers["Cache-Control"] = "max-age=31536000, immutable"
    mirror = serve({"/": page("Home", body='<img src="a.png" alt="A">'), "/a.png": picture})
    mirror.crawl()
    assert (mirror.crawl().unchanged, mirror.requested) == (2, ["/"])


def test_the_first_page_does_not_wait_for_the_gap_after_robots_txt(serve):
    mirror = serve({"/": page("Home")})
    assert mirror.crawl(delay_ms=3_600_000, max_time=120).finished


def test_the_links_of_a_page_that_is_nested_too_deep_are_followed(serve):
    mirror = serve(
        {"/": page("Home", "a") + "<div>x" * 1100 + '<a href="b" data-confirm="?">', "/a": page("A")}
    )
    mirror.crawl()
    assert mirror.requested == ["/", "/a"]
