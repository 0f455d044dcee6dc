import json
import subprocess

import pytest
from click.testing import CliRunner

import archiver
from archiver.cli import main
from tests.support.crawling import COMMAND, page
from tests.support.folders import file_of, write_folder

USES = [["search", "heron"], ["export"], ["status"]]


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages = {"/": ("Birds", "## Diet\n\nHerons eat fish; see --max-age."), "/old": ("Old", "A heron.")}
    return write_folder(tmp_path / "site", pages, gone=["/old"])


def run(*arguments):
    result = CliRunner().invoke(main, arguments)
    return result.exit_code, result.stdout.replace("\\", "/"), result.stderr


def test_search_prints_the_place_the_heading_and_the_snippet():
    assert run("search", "site", "heron") == (
        0,
        f"site/{file_of('/')}#diet\n  Birds > Diet\n  **Herons** eat fish; see --max-age.\n\n"
        f"site/{file_of('/old')}\n  Old (gone)\n  A **heron**.\n",
        "",
    )


def test_a_query_may_be_several_arguments_and_look_like_an_option():
    _, output, _ = run("search", "site", "fish", "--max-age", "--json", "--limit", "1")
    assert [(hit["anchor"], hit["highlights"]) for hit in json.loads(output)] == [
        ("diet", [[11, 15], [21, 30]])
    ]


def test_no_match_is_no_failure():
    assert run("search", "site", "egret") == (0, "", "No page matches.\n")
    assert run("search", "site", "egret", "--json") == (0, "[]\n", "")


def test_export_says_what_it_left_out(site):
    (site / file_of("/")).unlink()
    assert run("export", "site", "--format", "csv") == (
        0,
        "url,title,author,date,type,content\n",
        "Left out 1 gone from the site: --include-gone\n"
        "Left out 1 with no file, such as https://docs.test/: crawl again to fix that\n",
    )


def test_status_lists_a_few_of_each_kind(serve):
    mirror = serve({"/d/": page("Home", "lost", *(f"/{number}" for number in range(7)))})
    mirror.crawl("/d/")
    time = archiver.runs("out")[0].time
    assert run("status", "out")[1].replace(mirror.site.url(""), "").split("\n", 1)[1] == (
        "Saved: 1 as Markdown, 0 as they came\nTypes: 1 html\nScope: /d/\n"
        "Last run: finished\n  1 added, 0 changed, 0 unchanged, 0 gone, 1 failed\n\n"
        "Added: 1\n  /d/\n\n"
        f"Runs that changed files: 1\n  Run 1, {time}, crawl: 1 added, 0 changed, 0 gone, 0 removed\n\n"
        "Errors, http 404: 1\n  /d/lost: HTTP 404 Not Found\n    linked from /d/\n\n"
        "Skipped, outside the path: 7, lifted by --no-scope\n"
        "  /0\n  /1\n  /2\n  /3\n  /4\n  and 2 more: --all\n"
    )
    assert run("status", "out", "--all")[1].endswith("/6\n")
    assert len(json.loads(run("status", "out", "--json")[1])["skips"][0]["urls"]) == 7


def test_status_counts_a_pruned_page_as_gone_in_the_run_that_found_it_so(serve):
    mirror = serve({"/": page("Home", "a", "b"), "/a": page("A"), "/b": page("B")})
    mirror.crawl()
    mirror.site.pages["/a"] = None
    mirror.crawl()
    mirror.site.pages["/b"] = None
    summary = mirror.crawl(prune=True)
    assert (summary.gone, summary.pruned) == (1, 2)
    assert run("status", "out")[1].splitlines()[5] == (
        "  0 added, 1 changed, 0 unchanged, 1 gone, 2 pruned, 2 failed"  # the home page has lost two links
    )


@pytest.mark.parametrize("use", USES)
def test_a_folder_that_is_no_archive_is_named_and_left_alone(tmp_path, use):
    (tmp_path / "empty").mkdir()
    assert run(use[0], "empty", *use[1:]) == (
        1,
        "",
        "archiver: empty is not an archive: it has no index.jsonl\n",
    )
    assert list((tmp_path / "empty").iterdir()) == []


@pytest.mark.parametrize("use", USES)
def test_a_closed_pipe_ends_quietly(use):
    arguments = [*COMMAND, use[0], "site", *use[1:]]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
