import pytest

from archiver.cli.progress import time_left
from tests.support.crawling import command, page
from tests.support.server import redirect


def test_a_dry_run_explains_the_start_page_and_writes_nothing(serve, tmp_path):
    head = '<link rel="https://api.w.org/" href="/blog/wp-json/">'
    links = ["a", "no", "feed/", "?p=1&_wpnonce=3f9a1c07be", "/shop"]
    rules = "User-agent: *\nDisallow: /blog/no"
    mirror = serve({"/robots.txt": rules, "/blog": redirect("/blog/"), "/blog/": head + page("Home", *links)})
    done = command(*mirror.arguments("--dry-run", start="/blog"), cwd=tmp_path)
    assert done.stdout.replace(mirror.site.url(""), "").splitlines() == [
        "Start: /blog/",
        "Scope: /blog/",
        "Platform: WordPress",
        "List of pages: /blog/wp-sitemap.xml",
        *("", "Followed: 1", "  /blog/a"),
        *("", "Skipped, outside the path: 1, lifted by --no-scope", "  /shop"),
        *("", "Skipped, forbidden by robots.txt: 1, lifted by --ignore-robots", "  /blog/no"),
        "",
        "Skipped, a link with an anti-forgery token: 1, lifted by an --include that names them",
        "  /blog/?p=1&_wpnonce=3f9a1c07be",
        *("", "Skipped, a tool page: 1, lifted by an --include that names them", "  /blog/feed/"),
    ]
    assert (done.returncode, mirror.requested, list(tmp_path.iterdir())) == (0, ["/blog", "/blog/"], [])


@pytest.mark.parametrize(
    ("pending", "done", "seconds", "text"),
    [(30, 10, 10, "30 s left"), (600, 10, 10, "10 min left"), (9000, 10, 10, "2.5 h left"), (5, 0, 10, "")],
)
def test_the_time_left_goes_by_the_recent_rate(pending, done, seconds, text):
    assert time_left(pending, done, seconds) == text
