"""What differs on Windows, as far as another system can simulate it."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import click
import pytest

import archiver
from archiver import testing
from archiver.cli import flags, main
from archiver.store import files
from archiver.store.database import file_uri


def test_wildcards_are_expanded_in_file_arguments_but_not_in_options(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("a", "b", "[ab]"):
        Path(f"{name}.html").write_text(f"<html><h1>Page {name}</h1>")
    Path("h1").touch()
    Path("r.toml").write_text('[pages.page]\nfields.name = "h1"')
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(flags, "IS_WINDOWS", True)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["archiver", *arguments])
        with pytest.raises(SystemExit):
            main()
        return capsys.readouterr()

    assert run("extract", "r.toml", "?.html", "[ab].html", "--format", "csv").out == (
        "name,_source\nPage a,a.html\nPage b,b.html\nPage [ab],[ab].html\n"
    )
    assert "'h*'" in run("extract", "r.toml", "a.html", "--format", "h*").err


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\my site\state.db"), "file:////server/share/my%20site/state.db"),
        (PureWindowsPath(r"C:\sites\#1\state.db"), "file:///C:/sites/%231/state.db"),
        (PurePosixPath("/é?/state.db"), "file:///%C3%A9%3F/state.db"),
    ],
)
def test_a_database_uri_names_no_host(path, uri):
    assert file_uri(path) == uri


@pytest.mark.skipif(os.name == "nt", reason="there, two slashes begin a server's name")
def test_sqlite_opens_the_uri_of_a_path_with_two_slashes(tmp_path):
    with closing(sqlite3.connect(file_uri(PureWindowsPath(f"/{tmp_path}/a #1.db")), uri=True)) as database:
        database.execute("CREATE TABLE t (x)")
    assert os.listdir(tmp_path) == ["a #1.db"]


def test_a_file_that_is_held_open_is_waited_for_and_then_reported(tmp_path, monkeypatch):
    site, replace, refusals = testing.MockSite({}), os.replace, []

    def refusing(source, target):
        if Path(target).match("index-*.md") and refusals:
            raise PermissionError(13, refusals.pop(), source, None, str(target))
        replace(source, target)

    def crawl(text, times_refused):
        site.pages["/"], refusals[:] = f"<h1>Home</h1><p>{text}", ["Access is denied"] * times_refused
        archiver.archive(site.url(), fetcher=site, delay_ms=0, output=tmp_path / "out")

    def saved():
        return next(tmp_path.glob("out/index-*.md")).read_text().split()[-1]

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(files, "_LOCKS_OPEN_FILES", True)
    monkeypatch.setattr(files, "_RETRY_SECONDS", (0, 0, 0))
    crawl("first", 3)
    with pytest.raises(archiver.ArchiverError, match=r"index-\w+\.md: it is open in another program"):
        crawl("second", 4)
    assert saved() == "first"
    crawl("second", 0)
    assert saved() == "second"
