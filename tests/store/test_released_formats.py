import shutil
import sqlite3
from contextlib import closing

import pytest

import archiver
from archiver.store import schema
from tests.support.crawling import json_lines, visible_files
from tools.make_archive_fixture import FIXTURES, site


def unpacked(version, folder):
    shutil.unpack_archive(FIXTURES / f"archive-v{version}.zip", folder / "archive")
    return folder / "archive"


def user_version(root):
    with closing(sqlite3.connect(root / ".archiver/state.db")) as state:
        return state.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("version", range(1, schema.FORMAT_VERSION + 1))
def test_an_archive_of_each_format_version_opens_whole(tmp_path, version):
    root, mock = unpacked(version, tmp_path), site()
    files = visible_files(root)
    assert (archiver.status(root).pages, archiver.status(root).last_run.finished) == (3, True)
    assert user_version(root) == version  # reading does not migrate
    rebuilt = archiver.rebuild(root)
    assert (rebuilt.converted, rebuilt.failures, rebuilt.without_original) == (3, [], 0)
    summary = archiver.archive(mock.url("/"), output=root, fetcher=mock, delay_ms=0)
    assert (summary.unchanged, summary.saved, summary.failed) == (4, 0, 0)
    assert set(visible_files(root)) == set(files)
    assert b'<a id="nests"></a>' in next(root.glob("herons-*.md")).read_bytes()


def test_the_first_refresh_of_a_migrated_archive_can_be_undone(tmp_path):
    root, mock = unpacked(1, tmp_path), site()
    pages = {name: content for name, content in visible_files(root).items() if name != "index.md"}
    mock.pages["/herons"] = "<title>Herons</title><p>Thirteen nests."
    assert archiver.archive(mock.url("/"), output=root, fetcher=mock, delay_ms=0, prune=True).run == 1
    archiver.restore(root, run=0)
    assert pages.items() <= visible_files(root).items()


def test_a_migration_that_fails_changes_nothing(tmp_path, monkeypatch):
    root = unpacked(1, tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(schema, "_SCRIPTS", (*schema._SCRIPTS, "SELECT * FROM missing;"))
        with pytest.raises(archiver.ArchiverError):
            archiver.rebuild(root)
    assert user_version(root) == 1
    assert archiver.rebuild(root).converted == 3


def test_a_token_that_version_1_kept_leaves_the_index(tmp_path):
    root, mock = unpacked(1, tmp_path), site()
    with closing(sqlite3.connect(root / ".archiver/state.db")) as state, state:
        for table, column in (("pages", "key"), ("pages", "url"), ("refs", "target")):
            state.execute(f"UPDATE {table} SET {column} = replace({column}, '.csv', '.csv?api_key=secret')")
    index = root / "index.jsonl"
    index.write_bytes(index.read_bytes().replace(b'counts.csv"', b'counts.csv?api_key=secret"', 1))
    archiver.archive(mock.url("/"), output=root, fetcher=mock, delay_ms=0)
    paths = [row["url"].removeprefix(mock.url("")) for row in json_lines(index)]
    assert paths == ["/", "/counts.csv", "/herons", "/map.png"]


def test_an_older_sqlite_is_refused_with_a_remedy(tmp_path, monkeypatch):
    root = unpacked(1, tmp_path)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    for use in (archiver.rebuild, archiver.status, lambda root: archiver.search(root, "nests")):
        with pytest.raises(archiver.ArchiverError, match=r"needs SQLite 3\.34 or later, .* has 3\.26\.0.*uv"):
            use(root)
