"""What an export must know of every page. It lies in a temporary database, so that memory stays flat."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from archiver.library.readback.pages import is_page
from archiver.model import urls
from archiver.model.errors import ArchiverError
from archiver.store import index
from archiver.store.contents import path_order

_SCHEMA = """
PRAGMA journal_mode = OFF; PRAGMA cache_size = -32000;
CREATE TABLE pages (number INTEGER PRIMARY KEY, url TEXT, file TEXT UNIQUE, type TEXT, title TEXT, depth INT);
CREATE TABLE keys (key TEXT PRIMARY KEY, number INT) WITHOUT ROWID;
CREATE TABLE files (file TEXT PRIMARY KEY, url TEXT) WITHOUT ROWID;
CREATE TABLE fragments (url TEXT, anchor TEXT, id TEXT, PRIMARY KEY (url, anchor)) WITHOUT ROWID;
"""


class ListedPage(NamedTuple):
    number: int  # they count from 1, by URL
    url: str
    file: str
    type: str
    title: str
    depth: int


@contextmanager
def open_listing(root: Path, include_gone: bool) -> Iterator["Listing"]:
    try:
        with closing(sqlite3.connect("")) as database:  # SQLite's name for a temporary database
            yield Listing(database, root, include_gone)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_FULL:
            raise
        raise ArchiverError("no room for temporary files: set TMPDIR to a folder that has more") from error


class Listing:
    """The pages to export. Where a page's number is asked for, 0 means that it is not among them."""

    def __init__(self, database: sqlite3.Connection, root: Path, include_gone: bool) -> None:
        self.gone = 0
        self.missing: list[str] = []
        self._database = database
        database.executescript(_SCHEMA)
        database.create_function("path_order", 1, lambda url: path_order(urls.key(url)))
        for row in index.read(root):
            # An embedded image has no URL but its document's.
            files = ((file, row.url) for file in (row.file, *row.assets))
            database.executemany("REPLACE INTO files VALUES (?, ?)", files)
            if not is_page(row.file):
                continue
            if row.gone and not include_gone:
                self.gone += 1
            elif os.path.isfile(f"{root}/{row.file}"):
                self._add(row)
            else:
                self.missing.append(row.url)

    def __len__(self) -> int:
        return self._value("SELECT max(number) FROM pages") or 0

    def __iter__(self) -> Iterator[ListedPage]:
        return map(ListedPage._make, self._database.execute("SELECT * FROM pages ORDER BY number"))

    def __getitem__(self, number: int) -> ListedPage:
        return ListedPage(
            *self._database.execute("SELECT * FROM pages WHERE number = ?", (number,)).fetchone()
        )

    def nearest_first(self) -> Iterator[int]:
        query = "SELECT number FROM pages ORDER BY depth, path_order(url), number"
        return (number for (number,) in self._database.execute(query))

    def number_of_file(self, file: str) -> int:
        return self._value("SELECT number FROM pages WHERE file = ?", file) or 0

    def number_of_url(self, url: str) -> int:
        return self._value("SELECT number FROM keys WHERE key = ?", urls.key(url)) or 0

    def url_of(self, file: str) -> str:
        """For any of the archive's files, exported or not."""
        return self._value("SELECT url FROM files WHERE file = ?", file) or ""

    def fragment(self, url: str, anchor: str, ids_of: Callable[[str], dict[str, str]]) -> str:
        """What `ids_of(url)` gives for the anchor, or else the anchor. It is asked once for each URL."""
        if self._database.execute("INSERT OR IGNORE INTO fragments VALUES (?, '', '')", (url,)).rowcount:
            rows = ((url, slug, id) for slug, id in ids_of(url).items() if slug != id)
            self._database.executemany("REPLACE INTO fragments VALUES (?, ?, ?)", rows)
        return self._value("SELECT id FROM fragments WHERE url = ? AND anchor = ?", url, anchor) or anchor

    def _add(self, row: index.Row) -> None:
        values = (row.url, row.file, row.type, row.title, row.depth)
        added = self._database.execute("INSERT OR IGNORE INTO pages VALUES (NULL, ?, ?, ?, ?, ?)", values)
        self._database.execute(
            "INSERT OR IGNORE INTO keys VALUES (?, ?)", (urls.key(row.url), added.lastrowid)
        )

    def _value(self, query: str, *values: str) -> Any:
        row = self._database.execute(query, values).fetchone()
        return row and row[0]
