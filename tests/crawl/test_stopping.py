"""Kills, interrupts and full disks. `make test-kills` tries many more kill points."""

import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

import archiver
from archiver.crawler import early_publication, engine
from archiver.store import publisher
from tests.support.crawling import COMMAND, Mirror, command, page, png, visible_files, word
from tests.support.server import Reply, hang, redirect

KILL_POINTS = int(os.environ.get("KILL_POINTS", "4"))
PAGES = 200
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def tangled_site(edition=0):
    """Pages with anchors, images, redirects, duplicates and dead links."""
    draw, pages = random.Random(1), {"/": page("Home", "/p0")}
    for n in range(PAGES):
        links = [f"/p{child}" for child in (2 * n + 1, 2 * n + 2) if child < PAGES]
        links += [
            f"/{draw.choice('ppppprd')}{draw.randrange(PAGES + 5)}#{draw.choice('xy')}" for _ in range(3)
        ]
        body = (
            f'<h2 id="x">Part</h2><p id="y">{word(n + edition * (n % 2))}</p><img alt="" src="/i{n % 9}.png">'
        )
        pages[f"/p{n}"] = pages[f"/d{n}"] = page(word(n), *links, body=body)
        pages |= {f"/r{n}": redirect(f"/p{n}"), f"/i{n}.png": png(n % 5)}
    return pages


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def start(mirror, *more):
    mirror.site.requests.clear()
    return subprocess.Popen([*COMMAND, *mirror.arguments(*more)], stderr=subprocess.PIPE, text=True)


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_the_same_site_gives_the_same_bytes_at_any_concurrency(serve, tmp_path):
    pages = tangled_site()

    def at_random_speed(seen):
        time.sleep(random.random() ** 4 / 50)
        return pages.get(seen.path, Reply(status=404))

    one = serve({}, at_random_speed)
    one.crawl(concurrency=1)
    many = Mirror(one.site, tmp_path / "many")
    many.crawl(concurrency=16, workers=2)
    assert visible_files(one.root) == visible_files(many.root)
    assert one.errors == many.errors
    assert len(one.saved) == 1 + PAGES + 5
    assert len(set(many.requested)) == len(many.requested)


def test_a_first_run_can_be_read_as_it_grows_and_ends_with_the_same_bytes(serve, tmp_path, monkeypatch):
    pages, files_seen = tangled_site(), set()

    def slowly(seen):
        time.sleep(0.005)
        files_seen.add(len(list((tmp_path / "growing").glob("*.md"))))
        return pages.get(seen.path, Reply(status=404))

    at_once = serve({}, slowly)
    at_once.crawl()
    monkeypatch.setattr(engine, "_PROGRESS_SECONDS", 0)
    monkeypatch.setattr(early_publication, "_EVERY_SECONDS", 0)
    monkeypatch.setattr(early_publication, "_SHARE", 1)
    monkeypatch.setattr(publisher, "_PAGES_IN_STEP", 2)
    growing = Mirror(at_once.site, tmp_path / "growing")
    growing.crawl(concurrency=1)
    assert len(files_seen) > 2
    assert visible_files(growing.root) == visible_files(at_once.root)


@pytest.mark.parametrize("seed", range(KILL_POINTS))
def test_a_killed_run_resumes_to_the_bytes_of_a_clean_one(serve, tmp_path, seed):
    """By turns, the kill falls while fetching or while linking, in a first run or in a refresh."""
    while_linking, refreshing, draw = seed % 2, seed % 4 >= 2, random.Random(seed)
    mirror = serve(tangled_site())
    clean = Mirror(mirror.site, tmp_path / "clean")
    if refreshing:
        mirror.crawl()
        clean.crawl()
        mirror.site.pages |= tangled_site(edition=1000)
    clean.crawl()
    requests = len(mirror.site.requests)

    process = start(mirror, "--concurrency", "2")
    enough = requests if while_linking else draw.randrange(requests)
    wait_for(lambda: len(mirror.site.requests) >= enough)
    workers = psutil.Process(process.pid).children(recursive=True)
    time.sleep(draw.random() * (0.1 if while_linking else 0.005))
    process.kill()
    was_finished = "saved" in process.communicate()[1]
    wait_for(lambda: not any(map(is_running, workers)))
    before = len(mirror.site.requests)

    unchanged = mirror.crawl(concurrency=2).unchanged
    assert visible_files(mirror.root) == visible_files(clean.root)
    assert mirror.errors == clean.errors
    assert sorted(path.name for path in (mirror.root / ".archiver").iterdir()) == [
        ".gitignore",
        "lock",
        "state.db",
    ]
    if not was_finished and unchanged < len(mirror.saved):
        assert before + len(mirror.site.requests) <= requests + 8 * 2


@on_posix
def test_ctrl_c_leaves_working_links_and_says_how_to_go_on(serve):
    mirror = serve({"/": page("Home", "a", "stuck"), "/a": page("A", "b"), "/b": hang, "/stuck": hang})
    process = start(mirror)
    wait_for(lambda: "/b" in mirror.site.paths)
    with pytest.raises(archiver.ArchiverError, match="another run is using"):
        mirror.crawl()
    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=20)[1]
    assert process.returncode == 130
    assert said.endswith("Interrupted, with 2 URLs to go. Run the same command again to resume.\n")
    assert mirror.text("/") == "# Home\n\n[to 0]({/a}) [to 1](SITE/stuck)\n"
    mirror.site.pages |= {"/b": page("B"), "/stuck": page("Free")}
    assert mirror.crawl().saved == 4
    assert mirror.requested == ["/b", "/stuck"]


def test_a_time_budget_ends_a_request_that_hangs(serve):
    mirror = serve({"/": hang})
    summary = mirror.crawl(max_time=0.5, timeout=600)
    assert (summary.stopped, summary.pending, mirror.errors) == ("max-time", 1, [])


def test_a_resumed_run_waits_for_a_site_that_is_down(serve):
    mirror = serve({"/": page("Home", "a", "b"), "/a": page("A"), "/b": page("B")})
    mirror.crawl(max_pages=1)
    mirror.site.pages["/robots.txt"] = Reply(status=500)
    with pytest.raises(archiver.ArchiverError, match="Run again later"):
        mirror.crawl()
    del mirror.site.pages["/robots.txt"]
    mirror.crawl()
    assert mirror.requested == ["/a", "/b"]


@on_posix
def test_a_full_disk_stops_the_run_and_loses_nothing(serve, tmp_path):
    import resource

    mirror = serve(tangled_site())
    done = command(
        *mirror.arguments(), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (900_000,) * 2)
    )
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith(f"archiver: cannot write to {mirror.root}")
    assert "Traceback" not in done.stderr
    mirror.crawl()
    clean = Mirror(mirror.site, tmp_path / "clean")
    clean.crawl()
    assert visible_files(mirror.root) == visible_files(clean.root)


def test_a_page_that_outlasts_whole_runs_is_given_up(serve):
    mirror = serve({"/": page("Home", "stuck", "a"), "/stuck": hang, "/a": page("A")})
    mirror.crawl(max_pages=1)
    assert not mirror.crawl(max_time=0.5).finished
    assert mirror.crawl().finished
    assert (mirror.saved, mirror.errors) == (["/", "/a"], [("/stuck", "timeout")])
