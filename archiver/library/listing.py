"""index.jsonl and index.md as a database: a page by its URL or file, and the contents by branch.

A small archive's is made in memory. A large one's is kept in .archiver/, until either file changes.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock, get_ident
from typing import Any, NamedTuple

from archiver.library.readback.pages import file_stamp, is_own_file, is_page
from archiver.model import urls
from archiver.model.errors import ArchiverError
from archiver.store import contents, index
from archiver.store.archive import STATE_FOLDER, make_state_folder
from archiver.store.order.paths import path_order
from archiver.version import VERSION

FILE = f"{STATE_FOLDER}/listing.db"
_LARGE_INDEX_BYTES = 2_000_000
_BATCH = 1000
_SCHEMA = """
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000;
CREATE TABLE summary (stamp TEXT);
CREATE TABLE pages (
    number INTEGER PRIMARY KEY, url TEXT, file TEXT, type TEXT, title TEXT, depth INT, fetched_at TEXT,
    gone INT, partial INT, position INT);
CREATE TABLE keys (key TEXT PRIMARY KEY, number INT) WITHOUT ROWID;
CREATE TABLE files (file TEXT PRIMARY KEY, number INT) WITHOUT ROWID;
CREATE TABLE contents (position INTEGER PRIMARY KEY, parent INT, level INT, label TEXT, number INT);
CREATE INDEX contents_parent ON contents (parent);
"""


class ListedPage(NamedTuple):
    """A line of index.jsonl: a page, a document, or a file that is saved as it came."""

    url: str
    file: str
    type: str
    title: str
    depth: int
    fetched_at: str
    gone: bool  # the site no longer has it
    partial: bool  # a part of the document could not be read

    @property
    def is_markdown(self) -> bool:
        return is_page(self.file)


class ContentsEntry(NamedTuple):
    """A line of index.md."""

    position: int  # in reading order, from 1
    parent: int  # the position of the entry above it, or 0
    level: int  # from 0
    label: str
    children: int  # how many entries stand directly beneath it
    page: ListedPage | None  # None for a folder, or a caption in a sidebar


_PAGE = ", ".join(ListedPage._fields)
_ENTRIES = f"""SELECT entry.position, parent, level, label,
    (SELECT count(*) FROM contents WHERE parent = entry.position), {_PAGE}
    FROM contents AS entry LEFT JOIN pages USING (number)"""


def listing_stamp(root: Path) -> str:
    files = [root / index.NAME, *filter(os.path.isfile, [root / contents.NAME])]
    return f"1 {VERSION}{''.join(map(file_stamp, files))}"


class Listing:
    """The archive as it was listed at one moment. Any thread may use it."""

    def __init__(self, root: Path) -> None:
        self.stamp = listing_stamp(root)
        self._lock = Lock()
        is_large = (root / index.NAME).stat().st_size > _LARGE_INDEX_BYTES
        self._database = (is_large and _kept(root, self.stamp)) or _temporary(root, self.stamp)

    def __del__(self) -> None:
        with suppress(AttributeError):
            self._database.close()

    def __len__(self) -> int:
        return int(self._rows("SELECT max(number) FROM pages")[0][0] or 0)

    def __iter__(self) -> Iterator[ListedPage]:
        """By URL."""
        for start in range(0, len(self), _BATCH):
            yield from self._pages(f"number > ? ORDER BY number LIMIT {_BATCH}", start)

    def by_file(self, file: str) -> ListedPage | None:
        """The page that has this file, as its own or as an image within it."""
        return next(iter(self._pages("number = (SELECT number FROM files WHERE file = ?)", file)), None)

    def by_key(self, key: str) -> ListedPage | None:
        return next(iter(self._pages("number = (SELECT number FROM keys WHERE key = ?)", key)), None)

    def start_page(self) -> ListedPage | None:
        order = "ORDER BY gone, depth, position LIMIT 1"
        return next(iter(self._pages(f"file NOT LIKE '%/%' {order}")), None)

    def summary(self) -> tuple[dict[str, int], str]:
        """The number of Markdown pages of each type, the commonest first, and when the newest was fetched."""
        query = "SELECT type, count(*), max(fetched_at) FROM pages WHERE file NOT LIKE '%/%' GROUP BY 1"
        rows = self._rows(f"{query} ORDER BY 2 DESC, 1")
        return {kind: count for kind, count, _ in rows}, max((row[2] for row in rows), default="")

    def in_order(self) -> Iterator[ContentsEntry]:
        last = 0
        while entries := self._entries(f"entry.position > ? ORDER BY 1 LIMIT {_BATCH}", last):
            yield from entries
            last = entries[-1].position

    def children(self, parent: int = 0, start: int = 0, limit: int = -1) -> list[ContentsEntry]:
        """The entries directly beneath a position, from the position `start` on. 0 is the top."""
        return self._entries("parent = ? AND entry.position >= ? ORDER BY 1 LIMIT ?", parent, start, limit)

    def children_before(self, entry: ContentsEntry, limit: int) -> list[ContentsEntry]:
        """The nearest entries that come before this one under the same parent."""
        condition = "parent = ? AND entry.position < ? ORDER BY 1 DESC LIMIT ?"
        return self._entries(condition, entry.parent, entry.position, limit)[::-1]

    def entry(self, position: int) -> ContentsEntry | None:
        return next(iter(self._entries("entry.position = ?", position)), None)

    def path_to(self, page: ListedPage) -> list[ContentsEntry]:
        """The entries from the top of the contents down to the page's own. An image has none."""
        query = "SELECT position FROM files JOIN pages USING (number) WHERE files.file = ?"
        path: list[ContentsEntry] = []
        position = next(iter(self._rows(query, page.file)), [0])[0]
        while position and (entry := self.entry(position)):
            path.insert(0, entry)
            position = entry.parent
        return path

    def neighbours(self, page: ListedPage) -> tuple[ListedPage | None, ListedPage | None]:
        """The Markdown pages before and after this one in reading order."""
        position = path[-1].position if (path := self.path_to(page)) else None
        before, after = (
            self._entries(f"file NOT LIKE '%/%' AND entry.position {nearest} LIMIT 1", position)
            for nearest in ("< ? ORDER BY 1 DESC", "> ? ORDER BY 1")
        )
        return before[0].page if before else None, after[0].page if after else None

    def _pages(self, condition: str, *values: Any) -> list[ListedPage]:
        return list(map(_page, self._rows(f"SELECT {_PAGE} FROM pages WHERE {condition}", *values)))

    def _entries(self, condition: str, *values: Any) -> list[ContentsEntry]:
        rows = self._rows(f"{_ENTRIES} WHERE {condition}", *values)
        return [ContentsEntry._make((*row[:5], row[5] and _page(row[5:]))) for row in rows]

    def _rows(self, query: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._database.execute(query, values).fetchall()


def _page(row: tuple[Any, ...]) -> ListedPage:
    return ListedPage._make((*row[:-2], *map(bool, row[-2:])))


def _kept(root: Path, stamp: str) -> sqlite3.Connection | None:
    """The database in .archiver/, made anew if need be; None where that cannot be written."""
    path = (root / FILE).absolute()
    if database := _opened(path, stamp):
        return database
    new = path.with_name(f"listing-{os.getpid()}-{get_ident()}.part")
    try:
        make_state_folder(root)
        with closing(sqlite3.connect(new)) as database:
            _fill(database, root, stamp)
        new.replace(path)
    except (OSError, sqlite3.DatabaseError):
        return None
    finally:
        with suppress(OSError):
            new.unlink()
    return _opened(path, stamp)


def _opened(path: Path, stamp: str) -> sqlite3.Connection | None:
    with suppress(sqlite3.DatabaseError):
        database = sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False)
        with suppress(sqlite3.DatabaseError):
            if database.execute("SELECT stamp FROM summary").fetchall() == [(stamp,)]:
                return database
        database.close()
    return None


def _temporary(root: Path, stamp: str) -> sqlite3.Connection:
    database = sqlite3.connect("", check_same_thread=False)  # SQLite's name for a temporary database
    try:
        _fill(database, root, stamp)
    except sqlite3.OperationalError as error:
        raise ArchiverError(
            f"cannot write temporary files ({error}): set TMPDIR to a folder with room"
        ) from error
    return database


def _fill(database: sqlite3.Connection, root: Path, stamp: str) -> None:
    execute = database.execute
    database.executescript(_SCHEMA)
    for row in index.read(root):
        stem = row.file.rpartition(".")[0]
        is_partial = any(asset.rpartition(".")[0].endswith(stem) for asset in row.assets)  # has its original
        values = (row.url, row.file, row.type, row.title, row.depth, row.fetched_at, row.gone, is_partial)
        number = execute(f"INSERT INTO pages VALUES (NULL{', ?' * len(values)}, NULL)", values).lastrowid
        execute("INSERT OR IGNORE INTO keys VALUES (?, ?)", (urls.key(row.url), number))
        for alias in row.aliases:  # a page that has moved is an alias too, and leads to where it went
            execute("REPLACE INTO keys VALUES (?, ?)", (urls.key(alias), number))
        database.executemany(
            "REPLACE INTO files VALUES (?, ?)", ((file, number) for file in (row.file, *row.assets))
        )

    def add(parent: int, level: int, label: str, number: int | None) -> int:
        position = execute(
            "INSERT INTO contents VALUES (NULL, ?, ?, ?, ?)", (parent, level, label, number)
        ).lastrowid
        execute("UPDATE pages SET position = ? WHERE number = ?", (position, number))
        return position or 0

    above: list[tuple[int, int]] = []  # the level and position of each open branch
    unplaced = "SELECT number FROM files JOIN pages USING (number, file) WHERE file = ? AND position IS NULL"
    for level, label, file in contents.read(root) if is_own_file(root, contents.NAME) else ():
        above = [branch for branch in above if branch[0] < level]
        if (found := execute(unplaced, (file,)).fetchone()) or not file:
            above.append((level, add(above[-1][1] if above else 0, len(above), label, found and found[0])))
    # index.md is missing, was edited, or is about to be written.
    missing = "SELECT number, title, url FROM pages WHERE position IS NULL AND file NOT LIKE '%/%'"
    database.create_function("path_order", 1, lambda url: path_order(urls.key(url)))
    for number, title, url in execute(f"{missing} ORDER BY path_order(url), number"):
        add(0, 0, title or urls.key(url), number)
    execute("INSERT INTO summary VALUES (?)", (stamp,))
    database.commit()
