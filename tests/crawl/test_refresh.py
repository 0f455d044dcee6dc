import itertools
import random
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

import archiver
from tests.support.crawling import LOGIN, Mirror, page, pdf, png, visible_files, word
from tests.support.server import Reply, drop, redirect


@pytest.fixture
def mirror(serve):
    mirror = serve(
        {
            "/": page("Home", "hub", "index.html", "old", "r.pdf", body='<img src="i.png">'),
            "/index.html": page("Home", "hub", "index.html", "old", "r.pdf", body='<img src="i.png">'),
            "/hub": page("Hub", "a#spot", "b"),
            "/a": page("A", body='<p>One <span id="spot">two</span></p>'),
            "/b": page("B"),
            "/old": redirect("/b", 301),
            "/i.png": png(),
            "/r.pdf": pdf("Report"),
        }
    )
    mirror.crawl()
    return mirror


def counts(summary):
    return {
        name: count for name in ("added", "changed", "gone", "failed") if (count := getattr(summary, name))
    }


def touched(mirror, before):
    paths = {row["file"].removeprefix("files/"): path for path, row in mirror.rows.items()}
    return sorted(
        paths.get(name, name) for name, stamp in mirror.stamps().items() if before.get(name) != stamp
    )


def test_an_unchanged_site_is_asked_conditionally_and_touches_no_file(mirror):
    before = mirror.stamps()
    summary = mirror.crawl()
    assert (counts(summary), summary.unchanged, mirror.stamps()) == ({}, 6, before)
    assert [seen.path for seen in mirror.site.requests if "if-none-match" not in seen.headers] == [
        "/robots.txt",
        "/old",
    ]


def test_bytes_that_differ_with_each_request_change_nothing(serve):
    tokens = itertools.count()

    def home(seen):
        return page(
            "Home", f"a?PHPSESSID={next(tokens)}", body=f'<p id="r{next(tokens)}">Hi<!-- {next(tokens)} -->'
        )

    mirror = serve({"/": home})
    mirror.crawl()
    before = mirror.stamps()
    assert (mirror.crawl().changed, mirror.stamps()) == (0, before)


@pytest.mark.parametrize("is_clone", [False, True])
def test_a_rotating_sidebar_changes_no_index_until_a_page_changes(serve, is_clone):
    latest = ["a"]

    def home(seen):
        return page("Home", "hub", body=f'<nav><a href="{latest[0]}">Latest</a></nav>')

    mirror = serve({"/": home, "/hub": page("Hub", "a", "b"), "/a": page("A"), "/b": page("B")})
    mirror.crawl()
    if is_clone:
        shutil.rmtree(mirror.root / ".archiver")
    before, latest[0] = mirror.stamps(), "b"
    assert (mirror.crawl().run, mirror.stamps()) == (None, before)
    mirror.site.pages["/a"] = page("A", body="<p>News.</p>")
    mirror.crawl()
    assert {path: row["depth"] for path, row in mirror.rows.items()} == {"/": 0, "/hub": 1, "/a": 2, "/b": 1}


def test_a_change_touches_only_the_pages_that_it_affects(mirror):
    before = mirror.stamps()
    mirror.site.pages |= {"/hub": page("Hub", "a", "b", "c"), "/c": page("C")}
    assert counts(mirror.crawl()) == {"added": 1, "changed": 2}
    assert touched(mirror, before) == ["/a", "/c", "/hub", "index.jsonl", "index.md"]
    assert mirror.text("/a") == "# A\n\nOne two\n"


def test_a_missing_page_is_marked_gone_until_it_is_pruned_or_returns(mirror):
    file, content = mirror.root / mirror.rows["/a"]["file"], mirror.site.pages.pop("/a")
    assert counts(mirror.crawl()) == {"gone": 1, "failed": 1}
    assert mirror.rows["/a"]["gone"] and file.exists()
    mirror.site.pages["/a"] = content
    assert counts(mirror.crawl(prune=True)) == {"changed": 1}
    mirror.site.pages["/a"] = Reply(status=410)
    assert not mirror.crawl(prune=True, max_pages=4).pruned
    assert mirror.crawl(prune=True).pruned == 1
    assert "/a" not in mirror.rows and not file.exists()
    assert mirror.text("/hub") == "# Hub\n\n[to 0](SITE/a#spot) [to 1]({/b})\n"


def test_a_page_that_nothing_links_to_any_more_is_still_refreshed(mirror):
    mirror.site.pages |= {"/hub": page("Hub"), "/a": page("A", body="New")}
    assert counts(mirror.crawl(prune=True)) == {"changed": 2}
    assert mirror.text("/a") == "# A\n\nNew\n"


@pytest.mark.parametrize(
    ("path", "answer", "kind"),
    [
        ("/hub", drop, "network"),
        ("/hub", Reply("Oops", 500), "http"),
        ("/hub", Reply("No", 403), "http"),
        ("/hub", "", "http"),
        ("/hub", page("Down for maintenance"), "http"),
        ("/hub", "<title>Hub</title><p>Something went wrong", "http"),
        ("/hub", "<html><body></body></html>", "http"),
        ("/hub", redirect("/sorry", 301), "http"),
        ("/old", redirect("/enter"), "blocked"),
        ("/hub", LOGIN, "blocked"),
        ("/hub", redirect("/enter"), "blocked"),
        ("/hub", redirect("/enter", 301), "blocked"),
        ("/hub", redirect("https://accounts.test/login?next=hub"), "blocked"),
        ("/hub", redirect("https://elsewhere.test/", 301), "redirect"),
        ("/hub", redirect("/"), "redirect"),
        ("/r.pdf", b"%PDF-1.7 cut short", "conversion"),
        ("/r.pdf", page("Sorry"), "http"),
    ],
)
def test_no_failure_replaces_or_prunes_a_good_page(mirror, path, answer, kind):
    before = mirror.stamps()
    mirror.site.pages |= {path: answer, "/enter": LOGIN, "/sorry": page("Down for maintenance")}
    assert counts(mirror.crawl(prune=True)) == {"failed": 1}
    assert (mirror.errors, mirror.stamps()) == ([(path, kind)], before)
    assert "/a" in mirror.requested


def test_a_site_that_has_vanished_is_not_pruned(mirror):
    before = set(visible_files(mirror.root))
    mirror.site.pages.clear()
    with pytest.raises(archiver.ArchiverError, match="404"):
        mirror.crawl(prune=True)
    assert set(visible_files(mirror.root)) == before


def test_ten_login_forms_in_a_row_end_the_run(serve):
    pages = {f"/{number}": page(word(number)) for number in range(100)}
    mirror = serve(pages | {"/": page("Home", *pages), "/enter": LOGIN})
    mirror.crawl()
    before = mirror.stamps()
    mirror.site.pages |= dict.fromkeys(pages, redirect("/enter"))
    with pytest.raises(archiver.ArchiverError, match="10 saved pages in a row lead to a login form"):
        mirror.crawl(prune=True)
    assert (mirror.errors, mirror.stamps()) == ([(f"/{number}", "blocked") for number in range(10)], before)
    mirror.site.pages |= pages
    assert (mirror.crawl().unchanged, mirror.errors) == (101, [])


def test_a_start_url_that_leads_to_a_login_form_is_blocked(serve):
    mirror = serve({"/": redirect("/enter"), "/enter": LOGIN})
    with pytest.raises(archiver.ArchiverError, match="leads to a login form"):
        mirror.crawl()
    assert mirror.errors == [("/", "blocked")]
    assert not mirror.root.exists()


def test_a_page_that_has_moved_for_good_is_gone_and_its_links_follow_it(mirror):
    mirror.site.pages |= {"/a": redirect("/new", 301), "/new": page("New", body='<p id="spot">Here')}
    assert counts(mirror.crawl()) == {"added": 1, "changed": 1, "gone": 1}
    assert mirror.text("/hub") == "# Hub\n\n[to 0]({/new}#spot) [to 1]({/b})\n"
    mirror.crawl(prune=True)
    assert "/a" not in mirror.rows and mirror.aliases["/new"] == ["/a"]


def test_an_alias_that_comes_to_differ_gets_its_own_file(mirror):
    mirror.site.pages["/"] = page("New home", "hub", "index.html")
    assert counts(mirror.crawl()) == {"added": 1, "changed": 1}
    assert (mirror.rows["/index.html"]["title"], mirror.aliases) == ("Home", {"/b": ["/old"]})


def test_narrower_options_and_other_start_urls_delete_nothing(mirror):
    before = visible_files(mirror.root)
    for options in ({"max_depth": 0}, {"types": "pdf"}, {"exclude": "/hub", "images": "none"}):
        mirror.crawl(prune=True, **options)
        assert visible_files(mirror.root) == before
    mirror.site.pages["/extra"] = page("Extra", "a")
    mirror.crawl("/extra", single=True)
    assert mirror.requested == ["/extra"]
    assert mirror.text("/extra") == "# Extra\n\n[to 0]({/a})\n"


def test_a_changed_conversion_option_converts_again_from_the_originals(mirror):
    mirror.crawl(drop="h1")
    assert mirror.text("/hub") == "[to 0]({/a}#spot) [to 1]({/b})\n"
    assert all("if-none-match" in seen.headers for seen in mirror.site.requests if seen.path == "/a")


def test_a_deleted_file_comes_back(mirror):
    before = visible_files(mirror.root)
    for name in (mirror.rows["/a"]["file"], mirror.rows["/i.png"]["file"], "index.md", "index.jsonl"):
        (mirror.root / name).unlink()
    mirror.crawl()
    assert visible_files(mirror.root) == before


def test_a_clone_without_the_state_refreshes(mirror):
    shutil.rmtree(mirror.root / ".archiver")
    before = mirror.stamps()
    mirror.crawl("/a", single=True)
    assert mirror.stamps() == before
    shutil.rmtree(mirror.root / ".archiver")
    before = mirror.stamps()
    mirror.site.pages["/b"] = page("B", body="New")
    del mirror.site.pages["/hub"]
    assert counts(mirror.crawl()) == {"changed": 1, "gone": 1, "failed": 1}
    assert touched(mirror, before) == ["/b", "index.jsonl", "index.md"]


def test_a_clone_of_an_unchanged_site_stays_as_it_is(mirror):
    shutil.rmtree(mirror.root / ".archiver")
    before = mirror.stamps()
    assert (counts(mirror.crawl()), mirror.stamps()) == ({}, before)


def test_a_newer_format_is_refused(mirror):
    with closing(sqlite3.connect(mirror.root / ".archiver/state.db")) as state:
        state.execute("PRAGMA user_version = 99")
    with pytest.raises(archiver.ArchiverError, match=r"format version 99.*upgrade archiver"):
        mirror.crawl()


def test_a_damaged_state_says_what_to_do(mirror):
    (mirror.root / ".archiver/state.db").write_bytes(b"rubbish" * 1000)
    with pytest.raises(archiver.ArchiverError, match=r"is damaged.*delete that folder"):
        mirror.crawl()


@pytest.mark.parametrize("seed", range(3))
def test_a_refreshed_archive_equals_a_fresh_one(serve, tmp_path, seed):
    draw = random.Random(seed)

    def random_page(number):
        if number and draw.random() < 0.15:
            return Reply(status=404)
        spots = "".join(
            f"<{tag} id={name}>{word(draw.randrange(3))}</{tag}>"
            for name in "xyz"
            if (tag := draw.choice(["p", "h2", ""]))
        )
        return page(
            word(number), *(f"/{draw.randrange(12)}#{draw.choice('xyz')}" for _ in range(4)), body=spots
        )

    paths = [f"/{number}" for number in range(12)]
    mirror = serve(
        {"/": page("Home", *paths)} | {path: random_page(number) for number, path in enumerate(paths)}
    )
    for _ in range(4):
        mirror.site.pages |= {f"/{number}": random_page(number) for number in draw.sample(range(12), 4)}
        mirror.crawl(prune=True)
    fresh = Mirror(mirror.site, tmp_path / "fresh")
    fresh.crawl()
    assert visible_files(mirror.root) == visible_files(fresh.root)


def test_a_page_that_is_renamed_without_a_redirect_is_kept_under_its_new_name(serve):
    mirror = serve({"/": page("Home", "old"), "/old": page("Text")})
    mirror.crawl()
    mirror.site.pages = {"/": page("Home", "new"), "/new": page("Text")}
    mirror.crawl(prune=True)
    assert (mirror.saved, mirror.text("/")) == (["/", "/new"], "# Home\n\n[to 0]({/new})\n")


def test_a_chain_of_redirects_ends_where_it_now_ends(serve):
    mirror = serve({"/": page("Home", "x", "z"), "/x": redirect("/y"), "/y": redirect("/z"), "/z": page("Z")})
    mirror.crawl()
    mirror.site.pages["/y"] = page("Y")
    mirror.crawl()
    assert mirror.aliases == {"/y": ["/x"]}


def test_a_page_that_is_retitled_with_an_alarming_word_is_no_error_page(mirror):
    mirror.site.pages["/b"] = page("Bike maintenance")
    assert counts(mirror.crawl()) == {"changed": 1}


def test_a_clone_keeps_its_links_into_a_page_that_now_fails(serve):
    mirror = serve({"/": page("Home", "a#s7"), "/a": page("A", body='<h2 id="s7">Limits</h2>')})
    mirror.crawl()
    shutil.rmtree(mirror.root / ".archiver")
    before = mirror.stamps()
    mirror.site.pages["/a"] = Reply(status=500)
    assert (counts(mirror.crawl()), mirror.stamps()) == ({"failed": 1}, before)


@pytest.mark.parametrize("seed", range(4))
def test_each_link_leads_where_the_site_does_however_redirects_and_copies_change(serve, seed):
    draw, paths = random.Random(seed), [f"/{letter}" for letter in "abcdef"]

    def random_answer(path):
        choices = [redirect(draw.choice(paths), 301), Reply(status=404), page("Copy"), page(path)]
        return draw.choices(choices, [3, 1, 2, 3])[0]

    def on_site(path):
        for _ in paths:
            answer = mirror.site.pages[path]
            if isinstance(answer, str):
                return re.search("<title>(.*?)<", answer)[1]
            path = answer.headers.get("Location", path)
        return None

    mirror = serve({"/": page("Home", *paths)} | {path: random_answer(path) for path in paths})
    for _ in range(4):
        mirror.site.pages |= {path: random_answer(path) for path in draw.sample(paths, 3)}
        assert mirror.crawl(prune=True, max_time=60).finished
        titles = {f"{{{path}}}": row["title"] for path, row in mirror.rows.items()}
        for path, target in zip(paths, re.findall(r"\]\((.*?)\)", mirror.text("/")), strict=True):
            assert on_site(path) in (None, titles.get(target))
