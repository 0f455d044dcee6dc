"""A site's bad days, and the honest changes that must not be taken for them."""

import random
import shutil

import pytest

import archiver
from tests.support.crawling import Mirror, command, page, png, prose, visible_files
from tests.support.server import Reply, Site, redirect

PATHS = [f"/p{letter}" for letter in "abcdefgh"]


def manual(paths=PATHS, edition=""):
    pages = {path: page(path, "/", body=prose(path + edition)) for path in paths}
    return pages | {"/": page("Home", *paths, body=prose("home" + edition))}


def notice(seen):
    text = f"Diese Domain steht zum Verkauf, auch {seen.path} ist zu haben. Anfrage {random.random()}"
    return page("Zu verkaufen", body=f"<p>{text}")


def long_parking(seen):
    return page("Offers", body=prose("offers", 400) + f"<p>{random.choice(['loans', 'hotels'])}")


@pytest.fixture(params=["state", "clone"])
def mirror(serve, request):
    mirror = serve(manual())
    mirror.crawl()
    if request.param == "clone":
        shutil.rmtree(mirror.root / ".archiver")
    return mirror


@pytest.mark.parametrize(
    ("home", "others"),
    [
        (notice, notice),
        (long_parking, long_parking),
        (page("Welcome to the server"), Reply(status=404)),
        (page("Welcome to the server"), Reply(status=403)),
        (manual()["/"], Reply(b'{"error": "upstream"}', headers={"Content-Type": "application/json"})),
        (manual()["/"], png()),
        (manual()["/"], redirect("/", 301)),
        (manual()["/"], redirect("https://elsewhere.test/")),
        (manual()["/"], lambda seen: page(seen.path, body=prose(seen.path)[:90])),
    ],
)
def test_a_collapse_is_held_and_the_next_run_is_an_ordinary_one(mirror, home, others):
    before = mirror.stamps()
    mirror.site.pages = dict.fromkeys(PATHS, others) | {"/": home}
    with pytest.raises(archiver.RefreshHeld):
        mirror.crawl(prune=True)
    assert mirror.stamps() == before
    mirror.site.pages = manual()
    summary = mirror.crawl(prune=True)
    assert (summary.unchanged, summary.errors, summary.run, mirror.stamps()) == (9, 0, None, before)


def test_a_held_run_says_what_it_saw_even_when_quiet_and_force_applies_it(serve):
    mirror = serve(manual())
    mirror.crawl()
    mirror.site.pages = dict.fromkeys(PATHS[:4], notice) | {"/": manual()["/"], "/pe": manual()["/pe"]}
    done = command(*mirror.arguments("-q"))
    assert (done.returncode, done.stderr.replace(mirror.site.url(""), "")) == (
        1,
        "archiver: the refresh is held, since the site seems to be broken; no file was changed\n"
        "7 of the 9 saved pages that answered are damaged:\n"
        "  4 give an error page, or nearly the same text as each other, such as\n"
        "    /pa, now 'Zu verkaufen'\n    /pb, now 'Zu verkaufen'\n    /pc, now 'Zu verkaufen'\n"
        "  3 are gone, such as\n    /pf\n    /pg\n    /ph\n"
        "If the site is as it should be, run again with --force. Otherwise the next run goes on as usual.\n",
    )
    assert archiver.status(mirror.root).last_run.stopped == "held"
    summary = mirror.crawl(force=True)
    assert (summary.changed, summary.gone, summary.run) == (4, 3, 2)


@pytest.mark.parametrize(
    ("pages", "changed", "gone"),
    [
        ({path: text + "<p>Release two" for path, text in manual().items()}, 9, 0),
        (manual(edition="next week"), 9, 0),
        (manual(PATHS[:5]), 1, 3),
    ],
)
def test_honest_change_needs_no_flag(mirror, pages, changed, gone):
    mirror.site.pages = {path: text.replace("</main>", "") for path, text in pages.items()}
    summary = mirror.crawl()
    assert (summary.changed, summary.gone) == (changed, gone)


def test_a_few_pages_that_turn_into_one_notice_keep_their_copies(mirror):
    before = {path: mirror.text(path) for path in PATHS}
    mirror.site.pages |= dict.fromkeys(("/pa", "/pb", "/new"), notice)
    mirror.site.pages["/"] = page("Home", *PATHS, "/new", body=prose("home"))
    assert mirror.crawl().changed == 1
    assert {path: mirror.text(path) for path in mirror.saved if path != "/"} == before
    assert mirror.errors == [("/pa", "http"), ("/pb", "http"), ("/new", "http")]


def test_budgets_do_not_slip_past_it(serve):
    mirror = serve(manual())
    mirror.crawl()
    before = mirror.stamps()
    mirror.site.pages, mirror.site.fallback = {}, long_parking
    assert [mirror.crawl(max_pages=1).stopped for _ in range(2)] == ["max-pages"] * 2
    with pytest.raises(archiver.RefreshHeld):
        mirror.crawl(max_pages=1)
    mirror.crawl(max_pages=1)
    archiver.rebuild(mirror.root, workers=1)
    assert mirror.stamps() == before


def test_a_resumed_run_asks_again_for_what_was_doubtful(serve):
    mirror = serve(manual())
    mirror.crawl()
    before = mirror.stamps()
    mirror.site.pages["/pa"] = notice
    assert mirror.crawl(max_pages=4).stopped == "max-pages"
    mirror.site.pages = manual()
    assert (mirror.crawl().finished, mirror.stamps()) == (True, before)


def test_it_notices_early_but_does_not_take_one_broken_section_for_the_site(serve):
    paths = [f"/{number}" for number in range(300)]
    mirror = serve(manual(paths))
    mirror.crawl()
    mirror.site.pages, mirror.site.fallback = {}, lambda seen: page("Ads", *(seen.path + x for x in "xyz"))
    with pytest.raises(archiver.RefreshHeld):
        mirror.crawl(concurrency=2)
    assert len(mirror.requested) < 100
    mirror.site.pages = manual(paths) | dict.fromkeys(paths[:60], notice)
    summary = mirror.crawl(concurrency=2)
    assert (summary.finished, summary.saved, summary.failed) == (True, 0, 60)


@pytest.mark.parametrize(
    ("title", "text", "kind"),
    [
        ("Seite nicht gefunden | Moor e.V.", "Das tut uns leid.", "http"),
        ("Error 404 - Marsh Trust", "Try the search.", "http"),
        ("One moment", "Please verify that you are a human.", "blocked"),
        ("example.com", "<script>window._cf_chl_opt = {}</script>Attendez.", "blocked"),
    ],
)
def test_a_first_run_that_meets_only_an_error_page_or_a_bot_check_fails(serve, title, text, kind):
    mirror = serve({"/": f"<title>{title}</title><p>{text}"})
    with pytest.raises(archiver.ArchiverError):
        mirror.crawl()
    assert (mirror.errors, mirror.root.exists()) == ([("/", kind)], False)


@pytest.mark.parametrize("status", [301, 302])
def test_a_start_url_that_leads_to_other_content_adds_nothing(mirror, status):
    before = mirror.stamps()
    with Site(manual(edition="ads")) as other:
        mirror.site.pages["/"] = redirect(other.url("/"), status)
        with pytest.raises(archiver.ArchiverError, match="outside the archive's scope"):
            mirror.crawl()
        assert (other.paths, mirror.stamps()) == (["/robots.txt", "/"], before)


def test_a_site_that_has_moved_for_good_is_in_the_archive_once(mirror):
    with Site(manual() | {"/": page("Home", *PATHS[1:], body=prose("home"))}) as new:
        mirror.site.pages, mirror.site.fallback = {}, lambda seen: redirect(new.url(seen.path), 301)
        assert (mirror.crawl(prune=True).added, mirror.saved) == (
            9,
            [new.url(path) for path in ["/", *PATHS]],
        )
        assert mirror.crawl(prune=True).run is None


def test_a_pointer_to_the_latest_release_moves_on(serve):
    def release(name):
        return {f"/{name}/{path}": page(path or "Home", "a", body=prose(path) + name) for path in ("", "a")}

    mirror = serve(release("v1") | release("v2") | {"/latest/": redirect("/v1/")})
    mirror.crawl("/latest/")
    mirror.site.pages["/latest/"] = redirect("/v2/")
    mirror.crawl("/latest/")
    gone = {path: row["gone"] for path, row in mirror.rows.items()}
    assert gone == {"/v1/": True, "/v1/a": True, "/v2/": False, "/v2/a": False}


def test_options_are_remembered_in_a_clone_too_until_they_are_reset(serve, tmp_path):
    mirror = serve(manual() | {"/pa": page("A", body="<p>Text<p class=ad>Buy")})
    mirror.crawl(exclude="/pb")
    archiver.rebuild(mirror.root, drop=".ad", workers=1)
    before = visible_files(mirror.root)
    shutil.rmtree(mirror.root / ".archiver")
    mirror.crawl(include="/pc")
    mirror.crawl()
    assert (visible_files(mirror.root), len(mirror.requested)) == (before, 8)
    mirror.crawl(reset_options=True)
    fresh = Mirror(mirror.site, tmp_path / "fresh")
    fresh.crawl()
    assert {path: mirror.text(path) for path in mirror.saved} == {
        path: fresh.text(path) for path in fresh.saved
    }
    mirror.crawl()
    assert "Buy" in mirror.text("/pa")


@pytest.mark.parametrize(
    "title",
    [
        "Nichts gefunden – Verein",
        "Whoops! We couldn't find that page.",
        "The page you requested was not found",
    ],
)
def test_a_link_to_the_sites_own_not_found_page_saves_nothing(serve, title):
    mirror = serve(
        {"/": page("Home", "/lost", body=prose("home")), "/lost": page(title, body="<p>Try the search.")}
    )
    mirror.crawl()
    assert (mirror.saved, mirror.errors) == (["/"], [("/lost", "http")])
