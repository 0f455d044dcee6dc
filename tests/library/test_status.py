import json
import shutil

import archiver
from archiver.model.crawl import RunState
from archiver.store.archive import open_archive
from tests.support.crawling import page, png
from tests.support.server import Reply, redirect


def status_of(mirror):
    text = json.dumps(archiver.status(mirror.root), default=vars)
    return json.loads(text.replace(mirror.site.url(""), ""))


def test_status_tells_what_the_last_run_changed_failed_at_and_skipped(serve):
    home = page(
        "Home", "a", "b", "c", "new", "busy", "/out", "https://far.test/?utm_id=1", body="<img src=i.png>"
    )
    pages = {"/d/": home, "/d/a": page("A", "moved"), "/d/b": page("B"), "/d/c": page("C"), "/d/i.png": png()}
    mirror = serve(pages | {"/d/moved": redirect("/d/c"), "/d/busy": Reply(status=500)})
    mirror.crawl("/d/")
    mirror.site.pages |= {"/d/b": page("B", "c"), "/d/c": None, "/d/new": page("New")}
    mirror.crawl("/d/")
    status = status_of(mirror)
    assert status.pop("state_size") > 0
    assert status.pop("size") == sum(
        (mirror.root / row["file"]).stat().st_size for row in mirror.rows.values()
    )
    assert [(run["number"], run["added"], run["changed"], run["gone"]) for run in status.pop("runs")] == [
        (1, 5, 0, 0),
        (2, 1, 2, 1),
    ]
    broken = {"url": "/d/c", "message": "HTTP 404 Not Found", "linked_from": ["/d/", "/d/a", "/d/b"]}
    busy = {"url": "/d/busy", "message": "HTTP 500 Internal Server Error", "linked_from": ["/d/"]}
    assert status == {
        "pages": 5,
        "files": 1,
        "types": {"html": 5, "png": 1},
        "gone": 1,
        "missing": [],
        "last_run": {
            "finished": True,
            "stopped": "",
            "scope": ["/d/"],
            "added": ["/d/new"],
            "changed": ["/d/", "/d/b"],  # the link to the new page now leads to its file
            "gone": ["/d/c"],
            "gone_and_pruned": 0,
            "unchanged": 2,
            "pruned": 0,
            "failed": 2,
            "pending": 0,
        },
        "errors": [
            {"error_type": "http", "status_code": 500, "count": 1, "failures": [busy]},
            {"error_type": "http", "status_code": 404, "count": 1, "failures": [broken]},
        ],
        "skips": [
            {"reason": "outside the path", "remedy": "--no-scope", "count": 1, "urls": ["/out"]},
            {"reason": "on another site", "remedy": None, "count": 1, "urls": ["https://far.test/"]},
        ],
    }


def test_an_unfinished_run_says_why_and_how_much_is_left(serve):
    mirror = serve({"/": page("Home", "a", "b"), "/a": page("A"), "/b": page("B")})
    mirror.crawl(max_pages=1)
    run = archiver.status(mirror.root).last_run
    assert (run.finished, run.stopped, run.pending) == (False, "max-pages", 2)


def test_a_clone_has_its_counts_and_the_errors_of_a_log_beside_it(serve):
    mirror = serve({"/": page("Home", "a", "lost"), "/a": page("A")})
    mirror.crawl()
    errors = archiver.status(mirror.root).errors
    shutil.rmtree(mirror.root / ".archiver")
    (mirror.root / mirror.rows["/a"]["file"]).unlink()
    status = archiver.status(mirror.root)
    assert (status.pages, status.missing, status.last_run) == (2, [mirror.rows["/a"]["file"]], None)
    assert status.errors == errors != []
    assert not (mirror.root / ".archiver").exists()


def test_an_archive_can_be_used_while_a_run_is_writing_to_it(serve, tmp_path):
    mirror = serve({"/": page("Heron")})
    mirror.crawl()
    with open_archive(mirror.root) as running:
        running.frontier.clear()
        running.save_run(RunState())
        assert status_of(mirror)["last_run"]["added"] == ["/"]
        assert [hit.title for hit in archiver.search(mirror.root, "heron")] == ["Heron"]
        assert archiver.export(mirror.root, "warc", tmp_path / "site.warc").count == 1


def test_a_first_run_has_a_status_before_it_has_an_index(serve):
    seen = []
    mirror = serve({"/": page("Home", "a"), "/a": lambda _: seen.append(archiver.status(mirror.root)) or "A"})
    mirror.crawl()
    assert [(status.pages, status.last_run.finished) for status in seen] == [(0, False)]
