import os
import socket
import subprocess
import sys

import pytest

from archiver.converters.registry import READERS
from tests.support.crawling import COMMAND, command, json_lines, page, pdf
from tools.demo import SAMPLE_SITE, served


def test_one_command_mirrors_the_sample_site_with_every_format(tmp_path):
    with served(SAMPLE_SITE) as url:
        done = command(url, "--delay-ms", "0", "--strict", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["127.0.0.1_scraped", "127.0.0.1_scraped_logs"]
    rows = json_lines(tmp_path / "127.0.0.1_scraped/index.jsonl")
    assert {row["type"] for row in rows if row["file"].endswith(".md")} == set(READERS)
    assert {row["type"] for row in rows if row["file"].startswith("files/")} == {"png", "zip"}


def test_the_summary_gives_counts_places_and_hints(serve):
    mirror = serve({"/d/": page("Docs", "a", "missing", "/r.pdf"), "/d/a": page("A"), "/r.pdf": pdf("R")})
    done = command(*mirror.arguments(start="/d/"))
    assert done.returncode == 0
    assert done.stderr.replace(mirror.site.url(""), "").replace(str(mirror.root), "out").splitlines() == [
        "Scope: /d/",
        "http: /d/missing: HTTP 404 Not Found",
        "2 saved (2 added, 0 changed), 0 unchanged, 0 gone, 1 skipped, 1 failed; success rate 66.6%",
        f"Archive: out (start at out{os.sep}index.md)",
        f"Errors: 1 in out_logs{os.sep}scrape_errors.jsonl",
        "Hint: 1 document lies outside /d/: --attachments",
    ]
    assert command(*mirror.arguments("-q", start="/d/")).stderr == ""
    assert command(*mirror.arguments("--strict", start="/d/")).returncode == 1


def test_a_single_page_is_printed_and_nothing_is_stored(serve, tmp_path):
    mirror = serve({"/": page("Café", "a", "#end", body='<img src="i.png" alt="I"><h2 id="end">Last</h2>')})
    url = mirror.site.url("/")
    done = command("--single", url, "-o", "-", "--delay-ms", "0", cwd=tmp_path)
    assert (done.returncode, done.stderr, list(tmp_path.iterdir()), mirror.requested) == (0, "", [], ["/"])
    assert done.stdout == (
        f"---\nurl: {url}\ntitle: Café\ntype: html\n---\n\n"
        f"# Café\n\n![I]({url}i.png)\n\n## Last\n\n[to 0]({url}a) [to 1](#last)\n"
    )


def test_a_flag_wins_over_the_config(serve, tmp_path):
    mirror = serve({"/": page("Home", "a"), "/a": page("A", "b"), "/b": page("B")})
    config = tmp_path / "site.toml"
    config.write_text(
        f'url = "{mirror.site.url("/")}"\nOutput = "out"\ndelay-ms = 0\nmax_depth = 0\n', "utf-8-sig"
    )
    assert command("-c", config, "--max-depth", "1").returncode == 0
    assert mirror.saved == ["/", "/a"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ftp://127.0.0.1/"], "'ftp://127.0.0.1/' is not an http or https URL"),
        (["bad.toml"], "bad.toml is a file: `archiver convert` converts it, and -i reads URLs from it"),
        (["stauts", "x"], "'stauts' is not a URL; did you mean `archiver status ...`?"),
        (["./a.pdf"], "'./a.pdf' is not an http or https URL; `archiver convert` reads local files"),
        (["crawl"], "give a URL to archive, or a file of them with --input"),
        (["127.0.0.1", "--delay-ms", "soon"], "--delay-ms must be a number of at least 0, not 'soon'"),
        (
            ["127.0.0.1", "--types", "a", "--exclude-types", "b"],
            "--types and --exclude-types cannot be used together",
        ),
        (["127.0.0.1", "-o", "-"], "-o - prints pages and stores nothing, so it needs --single"),
        (["127.0.0.1", "--header", "sesame"], "--header must look like 'Name: value'"),
        (["-c", "bad.toml"], "unknown option max_dept in bad.toml; did you mean max_depth?"),
        (["-i", "absent.txt"], "cannot read absent.txt: No such file or directory"),
        (["--nonsense"], "No such option"),
    ],
)
def test_wrong_usage_gets_one_line_and_status_2(tmp_path, arguments, message):
    (tmp_path / "bad.toml").write_text("max_dept = 1")
    done = command(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith(f"archiver: {message}")
    assert [path.name for path in tmp_path.iterdir()] == ["bad.toml"]


def test_a_dead_host_gets_one_line_and_status_1(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/"
        done = command(url, "--retries", "0", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith(f"archiver: {url}: ") and "refused" in done.stderr
    assert [
        error["error_type"] for error in json_lines(tmp_path / "127.0.0.1_scraped_logs/scrape_errors.jsonl")
    ] == ["network"]


def test_a_forbidden_start_url_gets_one_line_and_status_1(serve):
    mirror = serve({"/robots.txt": "User-agent: *\nDisallow: /"})
    done = command(*mirror.arguments())
    message = f"archiver: {mirror.site.url('/')}: robots.txt forbids it (--ignore-robots overrules that)\n"
    assert (done.returncode, done.stderr) == (1, message)


def test_an_unwritable_folder_gets_one_line_and_status_1(serve, tmp_path):
    mirror = serve({"/": page("Home")})
    mirror.root.write_text("a file")
    done = command(*mirror.arguments())
    assert (done.returncode, done.stderr.count("\n"), mirror.site.requests) == (1, 1, [])
    assert done.stderr.startswith(f"archiver: cannot write to {mirror.root}")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_live_bar(serve):
    mirror = serve({"/": page("Home", *"abc")}, lambda seen: page(seen.path))
    ours, theirs = os.openpty()
    arguments = mirror.arguments("--delay-ms", "300", "--ignore-robots")
    subprocess.run([*COMMAND, *arguments], stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True)
    shown = os.read(ours, 100_000).decode()
    os.close(ours)
    os.close(theirs)
    assert "━" in shown and "/4" in shown


def test_shell_completion_offers_commands_and_options():
    def completions(line):
        variables = {
            "_ARCHIVER_COMPLETE": "bash_complete",
            "COMP_WORDS": line,
            "COMP_CWORD": str(line.count(" ")),
        }
        return command(env=os.environ | variables).stdout.replace("plain,", "").split()

    assert completions("archiver con") == ["convert"]
    assert completions("archiver example.com --sub") == ["--subdomains"]
