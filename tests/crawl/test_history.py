"""Runs, diff and restore; edits and git; and what must not reach git."""

import json
import os
import random
import shutil
import sqlite3
import stat
from contextlib import closing, suppress

import pytest

import archiver
from archiver.store.visible_files import VisibleFiles
from tests.support.crawling import command, page, pdf, png, prose, visible_files
from tests.support.server import Reply, redirect


def all_files(root):
    files = (path for path in root.rglob("*") if path.is_file() and ".archiver" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def runs(mirror):
    found = archiver.status(mirror.root).runs
    return [(run.number, run.command, run.added, run.changed, run.gone, run.removed) for run in found]


@pytest.fixture
def mirror(serve):
    mirror = serve(
        {
            "/": page("Home", "a", "b"),
            "/a": page("A", body="<p>Herons nest in alders."),
            "/b": page("B", body='<img src="i.png">'),
            "/i.png": png(),
        }
    )
    mirror.crawl()
    return mirror


def change(mirror):
    mirror.site.pages["/a"] = page("A", body="<p>Herons nest in willows.")
    del mirror.site.pages["/b"]
    mirror.crawl(prune=True)


def test_diff_shows_what_a_run_changed(mirror):
    names = {path: row["file"] for path, row in mirror.rows.items()}
    mirror.crawl()
    change(mirror)
    assert runs(mirror) == [(1, "crawl", 4, 0, 0, 0), (2, "crawl", 0, 2, 0, 2)]
    listed = json.loads(command("diff", mirror.root, "--json").stdout)["files"]
    assert [(mirror.path(each["url"]), each["change"]) for each in listed] == [
        ("/", "changed"),
        ("/a", "changed"),
        ("/b", "removed"),
        ("/i.png", "removed"),
    ]
    for name in (mirror.site.url("/a"), mirror.root / names["/a"]):
        assert command("diff", mirror.root, name).stdout.split("\n", 2)[2] == (
            f"Changed: {mirror.site.url('/a')} ({names['/a']})\n--- a/{names['/a']}\n+++ b/{names['/a']}\n"
            "@@ -6,4 +6,4 @@\n \n # A\n \n-Herons nest in alders.\n+Herons nest in willows.\n"
        )
    assert archiver.diff(mirror.root, names["/a"], run=1).files[0].diff.endswith("+Herons nest in alders.\n")


def test_a_restore_can_be_undone_and_the_next_refresh_brings_the_live_text(mirror):
    first = all_files(mirror.root)
    change(mirror)
    second = all_files(mirror.root)
    assert (archiver.restore(mirror.root, run=1).run.number, all_files(mirror.root)) == (3, first)
    assert archiver.restore(mirror.root, run=1).run is None
    assert (archiver.restore(mirror.root, run=2).run.number, all_files(mirror.root)) == (4, second)
    archiver.restore(mirror.root, run=1)
    mirror.crawl(prune=True)
    assert mirror.text("/a") == "# A\n\nHerons nest in willows.\n"


def test_one_pruned_page_comes_back_with_its_image_and_its_incoming_links(mirror):
    change(mirror)
    archiver.restore(mirror.root, "/b", run=1)
    assert [mirror.text(path) for path in ("/", "/a", "/b")] == [
        "# Home\n\n[to 0]({/a}) [to 1]({/b})\n",
        "# A\n\nHerons nest in willows.\n",
        "# B\n\n![]({/i.png})\n",
    ]
    assert (mirror.root / mirror.rows["/i.png"]["file"]).read_bytes() == png().body


def test_prune_keeps_the_last_runs_and_frees_the_rest(mirror):
    sizes = []
    for week in range(6):
        mirror.site.pages["/a"] = page("A", body=prose(week, 20_000))
        mirror.crawl(prune=True, keep_runs=2)
        sizes.append((mirror.root / ".archiver/state.db").stat().st_size)
    assert sizes[-1] < 1.1 * sizes[2]
    assert [run.number for run in archiver.runs(mirror.root) if run.kept] == [6, 7]
    for refused in (archiver.restore, archiver.diff):
        with pytest.raises(archiver.ArchiverError, match=r"run 5 is no longer kept.*runs 6 to 7"):
            refused(mirror.root, run=5)
    with pytest.raises(archiver.ArchiverError, match="there is no run 8"):
        archiver.restore(mirror.root, run=8)
    archiver.restore(mirror.root, run=6)
    assert prose(4, 20_000)[3:50] in mirror.text("/a")


@pytest.mark.parametrize("is_clone", [False, True])
def test_an_edited_file_is_not_replaced_in_silence(mirror, is_clone):
    file = mirror.root / mirror.rows["/a"]["file"]
    file.write_text(edited := file.read_text() + "\nMy note\n")
    if is_clone:
        shutil.rmtree(mirror.root / ".archiver")
    else:
        archiver.rebuild(mirror.root, workers=1)
        assert (mirror.crawl().warnings, file.read_text()) == ([], edited)
        mirror.site.pages["/a"] = page("A", body="New")
    said = command(*mirror.arguments("-q")).stderr
    copies = mirror.root / ".archiver/edited" / f"run-{2 - is_clone}"
    warning = f"this run replaced or removed what had been edited in {file.name}; copies are in {copies}"
    assert said == f"Warning: {warning}\n"
    assert (copies / file.name).read_text() == edited


def test_what_git_puts_back_or_forward_stays_until_the_site_answers(mirror, tmp_path):
    def checkout(files):
        for name in all_files(mirror.root):
            (mirror.root / name).unlink()
        for name, content in files.items():
            (mirror.root / name).write_bytes(content)

    first = all_files(mirror.root)
    change(mirror)
    second, live = all_files(mirror.root), mirror.site.pages
    mirror.site.pages = dict.fromkeys(live, Reply(status=500))
    for files in (first, second, first):
        checkout(files)
        with pytest.raises(archiver.ArchiverError, match="500"):
            mirror.crawl()
        archiver.rebuild(mirror.root, workers=1)
        assert all_files(mirror.root) == files
    mirror.site.pages = live
    mirror.crawl(prune=True)
    assert mirror.saved == ["/", "/a"] and "willows" in mirror.text("/a")


@pytest.mark.parametrize("is_clone", [False, True])
def test_cache_busters_and_signatures_change_nothing(serve, is_clone):
    def deploy(week):
        links = (f"r.pdf?v={week}", "get", f"https://far.test/a.zip?Expires={week}&Signature=s{week}")
        images = f'<img src="i.png?v={week}"><img src="https://far.test/j.png?t={week}">'
        signed = f"/blob.csv?X-Amz-Date={week}&X-Amz-Signature=s{week}"
        return {
            "/": page("Home", *links, body=images),
            "/get": redirect(signed),
            signed: b"a,b\n1,2\n",
            f"/r.pdf?v={week}": report,
            f"/i.png?v={week}": png(),
        }

    report = pdf("Report")
    mirror = serve(deploy(1))
    mirror.crawl()
    before = mirror.stamps()
    for week in (2, 3):
        if is_clone:
            shutil.rmtree(mirror.root / ".archiver")
        mirror.site.pages = deploy(week) | {"/r.pdf?v=1": report}
        assert (mirror.crawl().errors, mirror.stamps()) == (0, before)
        assert len(mirror.requested) == 5 + is_clone


def test_secrets_in_urls_reach_no_visible_file_and_the_state_is_private(serve):
    secret = "s3cr3t" * 4
    links = ("/a", "/x", f"/b?api_key={secret}", f"https://far.test/share?token={secret}")
    mirror = serve({"/x": Reply(status=500)}, lambda seen: page(seen.path[:2], *links))
    mirror.crawl(f"/?access_token={secret}")
    assert (mirror.saved, mirror.errors) == (["/", "/a"], [("/x", "http")])
    assert secret not in str(all_files(mirror.root.parent))
    assert os.name == "nt" or stat.S_IMODE((mirror.root / ".archiver").stat().st_mode) == 0o700


@pytest.mark.parametrize("path", ["/a.bin", "/big"])
def test_a_flipped_bit_spoils_no_file_and_is_healed(serve, path):
    noise = random.Random(1).randbytes(50_000)
    mirror = serve(
        {"/": page("Home", "a.bin", "big"), "/a.bin": b"\0" + noise, "/big": page("Big", body=prose(1, 9000))}
    )
    mirror.crawl()
    before, state = visible_files(mirror.root), mirror.root / ".archiver/state.db"
    with closing(sqlite3.connect(state)) as database, database:
        owner = mirror.rows[path]["sha256"]
        (data,) = database.execute("SELECT data FROM blobs WHERE owner = ?", (owner,)).fetchone()
        flipped = data[:999] + bytes([data[999] ^ 1]) + data[1000:]
        database.execute("UPDATE blobs SET data = ? WHERE owner = ?", (flipped, owner))
    rebuilt = archiver.rebuild(mirror.root, workers=1)
    assert (rebuilt.without_original, len(rebuilt.warnings), visible_files(mirror.root)) == (1, 1, before)
    mirror.crawl()
    assert (archiver.rebuild(mirror.root, workers=1).without_original, visible_files(mirror.root)) == (
        0,
        before,
    )


def test_the_log_goes_into_the_archive_where_nothing_can_be_written_beside_it(serve, tmp_path):
    (tmp_path / "out_logs").write_text("")
    summary = serve({"/": page("Home", "missing")}).crawl()
    assert summary.error_log == tmp_path / "out/.archiver/scrape_errors.jsonl"
    assert json.loads(summary.error_log.read_text())["status_code"] == 404


def test_a_quiet_run_in_which_most_pages_fail_says_so(mirror):
    mirror.site.pages |= dict.fromkeys(("/a", "/b", "/i.png"), Reply(status=403))
    done = command(*mirror.arguments("-q"))
    assert done.stderr == f"Warning: 3 of 4 URLs failed: see {mirror.root}_logs{os.sep}scrape_errors.jsonl\n"


def test_a_login_that_is_added_later_replaces_the_teasers(serve):
    def article(seen):
        body = page("Whole" if "cookie" in seen.headers else "Teaser")
        return Reply(status=304) if "if-none-match" in seen.headers else Reply(body, headers={"ETag": '"1"'})

    mirror = serve({"/": article})
    mirror.crawl()
    mirror.crawl(header="Cookie: member=1")
    assert mirror.text("/") == "# Whole\n"


class Killed(BaseException):
    pass


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORY_SEEDS", 4))))
def test_no_history_puts_good_text_beyond_reach(serve, monkeypatch, seed):
    """Edits, removals, outages, collapses, kills, clones and restores, in a random order."""
    draw, paths = random.Random(seed), [f"/{letter}" for letter in "abcdefg"]
    after_run, flush = {}, VisibleFiles.flush

    def random_page(path):
        links = (f"{draw.choice(paths)}#{draw.choice('xy')}" for _ in range(2))
        extras = f'<h2 id={draw.choice("xy")}>Part</h2><img src="/{draw.randrange(3)}.png">'
        return page(path, *links, body=prose(draw.random()) + extras)

    def crawl(**options):
        with suppress(archiver.ArchiverError, Killed):
            mirror.crawl(keep_runs=99, **options)

    def crawl_while(pages, fallback, **options):
        before, mirror.site.pages, mirror.site.fallback = all_files(mirror.root), pages, fallback
        is_whole = not archiver.status(mirror.root).last_run or archiver.status(mirror.root).last_run.finished
        crawl(**options)
        assert not is_whole or all_files(mirror.root) == before
        mirror.site.pages, mirror.site.fallback = live, None

    def killed_crawl():
        steps = iter(range(draw.randrange(6)))

        def dying_flush(files):
            flush(files)
            if next(steps, None) is None:
                raise Killed

        with monkeypatch.context() as patch:
            patch.setattr(VisibleFiles, "flush", dying_flush)
            crawl(prune=True)
        note_run()
        crawl(prune=True)

    def note_run():
        for run in archiver.runs(mirror.root)[-1:]:
            after_run.setdefault(run.number, all_files(mirror.root))

    live = {path: random_page(path) for path in paths} | {
        f"/{number}.png": png(number) for number in range(3)
    }
    mirror = serve(live)
    live["/"] = page("Home", *paths, body=prose("home"))
    for step in range(12):
        event = draw.choice(["edit", "edit", "remove", "outage", "collapse", "kill", "clone", "restore"])
        if event in ("edit", "kill") or not step:
            live.update({path: random_page(path) for path in draw.sample(paths, 3)})
            killed_crawl() if event == "kill" and step else crawl(prune=draw.random() < 0.5)
        elif event == "remove":
            live.update({draw.choice(paths): draw.choice([Reply(status=404), redirect("/", 301)])})
            crawl(prune=draw.random() < 0.5)
        elif event == "outage":
            crawl_while({}, Reply(status=500), prune=True)
        elif event == "collapse":
            crawl_while({}, page("Parked", body="For sale"), prune=True, max_pages=draw.choice([2, 99]))
        elif event == "clone":
            shutil.rmtree(mirror.root / ".archiver")
            after_run = {0: all_files(mirror.root)}
            crawl()
        else:
            number = draw.choice(list(after_run))
            archiver.restore(mirror.root, run=number)
            assert all_files(mirror.root) == after_run[number]
        note_run()
    for number, files in draw.sample(sorted(after_run.items()), len(after_run)):
        archiver.restore(mirror.root, run=number)
        assert all_files(mirror.root) == files


def test_a_restore_brings_back_the_reading_order(serve):
    def site(order):
        menu = "<nav><ul>" + "".join(f'<li><a href="/{n}">{n}</a>' for n in order) + "</ul></nav>"
        return {f"/{n}": f"<title>{n}</title>{menu}<main>{prose(n)}</main>" for n in ("", *order)}

    mirror = serve(site("abcd"))
    mirror.crawl()
    first = all_files(mirror.root)
    mirror.site.pages = site("dbca")
    assert mirror.crawl().run is None  # a menu alone changes nothing
    mirror.site.pages["/a"] = mirror.site.pages["/a"].replace("</main>", "<p>News.</p></main>")
    assert mirror.crawl().run == 2
    changed = dict(all_files(mirror.root).items() - first.items())
    assert changed.keys() == {"index.md", "index.jsonl", mirror.rows["/a"]["file"]}
    archiver.restore(mirror.root, run=1)
    assert all_files(mirror.root) == first


def test_another_users_history_is_not_taken_for_a_clone(mirror, monkeypatch):
    (mirror.root / ".archiver/state.db").unlink()
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(archiver.ArchiverError, match=r"only the owner of .* can read the archive's history"):
        archiver.diff(mirror.root)


def test_a_page_that_goes_and_is_relinked_in_one_run_counts_as_gone(serve):
    mirror = serve({"/": page("Home", "a", "b", "new"), "/a": page("A", "new"), "/b": page("B")})
    mirror.crawl()
    mirror.site.pages |= {"/a": None, "/new": page("New")}
    mirror.crawl()
    changes = {
        file.url.removeprefix(mirror.site.url("")): file.change for file in archiver.diff(mirror.root).files
    }
    assert changes == {"/": "changed", "/a": "gone", "/new": "added"}
