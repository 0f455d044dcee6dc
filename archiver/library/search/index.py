"""The search index: a database that holds nothing of its own, and so is made anew whenever it is unfit."""

import hashlib
import json
import math
import os
import sqlite3
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import zstandard

from archiver.library.readback.pages import is_page, open_page
from archiver.library.search import trigrams
from archiver.library.search.passages import Passage, Section, as_name, read_passages
from archiver.library.search.terms import Term
from archiver.model.errors import ArchiverError
from archiver.store import index
from archiver.store.archive import STATE_FOLDER, make_state_folder
from archiver.version import VERSION

FILE = f"{STATE_FOLDER}/search.db"
_MAKER = f"2 {VERSION} {unicodedata.unidata_version}"  # raise the number when what is stored changes
_SCHEMA = (
    "CREATE TABLE summary (maker TEXT, fingerprint TEXT, passages INT)",
    f"INSERT INTO summary VALUES ('{_MAKER}', '', 0)",
    "CREATE TABLE pages (id INTEGER PRIMARY KEY, file TEXT, url TEXT, title TEXT, gone INT, stamp TEXT)",
    # `topic` is the title, and `labels` the headings and names: all folded, and spelled by `as_name`.
    "CREATE TABLE passages (id INTEGER PRIMARY KEY, page INT, topic TEXT, labels TEXT)",
    "CREATE INDEX passages_page ON passages (page)",
    "CREATE TABLE texts (id INTEGER PRIMARY KEY, folded BLOB)",
    "CREATE TABLE shown (id INTEGER PRIMARY KEY, sections BLOB)",
    """CREATE VIRTUAL TABLE trigrams USING fts5 (
        words, content = '', detail = none, columnsize = 0, tokenize = 'trigram case_sensitive 1')""",
    "INSERT INTO trigrams (trigrams, rank) VALUES ('hashsize', 16000000)",  # fewer segments to merge
)
_WAIT_SECONDS = 30  # for another search that is writing the index
_READ_AGAIN_BYTES = 20_000  # for a snippet, a smaller page is read again, and needs no copy in `shown`
_MOST_SORTING_TERMS = 10

_Result = TypeVar("_Result")


class PageRow(NamedTuple):
    file: str
    url: str
    title: str
    gone: bool


class _UnfitError(Exception):
    """The index is another version's."""


def with_index(root: Path, use: Callable[["SearchIndex"], _Result]) -> _Result:
    """Call `use` with an up-to-date index: the archive's own or, failing that, a temporary one."""

    def attempt(path: Path | str) -> _Result:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            search_index = SearchIndex(root, database)
            search_index.update()
            database.execute("BEGIN")
            return use(search_index)

    path = root / FILE
    with suppress(OSError):
        make_state_folder(root)
    for _ in range(2):
        try:
            return attempt(path)
        except (sqlite3.DatabaseError, zstandard.ZstdError, _UnfitError) as error:
            if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY:
                break
            with suppress(OSError):
                path.unlink()
    try:
        return attempt("")  # SQLite's name for a temporary database
    except sqlite3.OperationalError as error:
        raise ArchiverError(f"cannot make a search index for {root}: {error}") from error


class SearchIndex:
    def __init__(self, root: Path, database: sqlite3.Connection) -> None:
        self._root = root
        self._database = database
        self._compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress
        self._decompress = zstandard.ZstdDecompressor().decompress

    # Finding

    def candidates(self, terms: list[Term]) -> Iterator[tuple[int, int, Passage]]:
        """The page, id and text of each passage that may hold all the terms.

        First come those with the terms in a title, which is best short, and then in a heading or name.
        """
        names = [as_name(term.text) for term in terms[:_MOST_SORTING_TERMS]]
        in_title, in_labels = (
            " + ".join([f"(instr({column}, ?) > 0)"] * len(names)) for column in ("topic", "labels")
        )
        expression = trigrams.expression(terms)
        query = f"""SELECT page, passages.id, {in_title} AS in_title, {in_labels} AS in_labels
            FROM passages JOIN pages ON pages.id = page
            {"WHERE passages.id IN (SELECT rowid FROM trigrams WHERE trigrams MATCH ?)" if expression else ""}
            ORDER BY in_title DESC, in_title * length(topic), in_labels DESC, url, passages.id"""
        for page, id, *_ in self._database.execute(query, [*names, *names, *filter(None, [expression])]):
            yield page, id, self._passage(id)

    def rarity(self, term: Term) -> float:
        total = found = self._database.execute("SELECT passages FROM summary").fetchone()[0]
        if expression := trigrams.expression([term]):
            query = "SELECT count(*) FROM trigrams WHERE trigrams MATCH ?"
            found = self._database.execute(query, (expression,)).fetchone()[0]
        return math.log(1.2 + (total - found) / (found + 1))

    def page(self, passage: int) -> PageRow:
        query = (
            "SELECT file, url, title, gone FROM passages JOIN pages ON pages.id = page WHERE passages.id = ?"
        )
        return PageRow(*self._database.execute(query, (passage,)).fetchone())

    def load(self, passage: int) -> tuple[Passage, list[Section]]:
        """A passage, and its sections as they are shown."""
        query = "SELECT sections FROM shown WHERE id = ?"
        for (sections,) in self._database.execute(query, (passage,)):
            return self._passage(passage), list(map(Section._make, json.loads(self._decompress(sections))))
        with open_page(self._root, self.page(passage).file) as (fields, blocks):
            return next(read_passages(fields.get("title", ""), blocks))

    def _passage(self, id: int) -> Passage:
        (folded,) = self._database.execute("SELECT folded FROM texts WHERE id = ?", (id,)).fetchone()
        return Passage._make(self._decompress(folded).decode().split("\0"))

    # Keeping up

    def update(self) -> None:
        fingerprint = _fingerprint(self._root)
        if self._stored_fingerprint() == fingerprint:
            return
        self._database.execute("BEGIN IMMEDIATE")
        if self._stored_fingerprint() is None:
            for statement in _SCHEMA:
                self._database.execute(statement)
        self._update_pages()
        self._database.execute(
            "UPDATE summary SET fingerprint = ?, passages = (SELECT count(*) FROM passages)", (fingerprint,)
        )
        self._database.execute("COMMIT")

    def _stored_fingerprint(self) -> str | None:
        """None for a database that is still empty."""
        if not self._database.execute("SELECT 1 FROM sqlite_master").fetchall():
            return None
        rows = self._database.execute("SELECT fingerprint FROM summary WHERE maker = ?", (_MAKER,)).fetchall()
        if not rows:
            raise _UnfitError
        return str(rows[0][0])

    def _update_pages(self) -> None:
        known = dict(self._database.execute("SELECT stamp, id FROM pages"))
        for row in index.read(self._root):
            if is_page(row.file):
                with suppress(FileNotFoundError):
                    stat = os.stat(f"{self._root}/{row.file}")
                    stamp = _digest(f"{row.url} {row.file} {row.gone} {_stamp(stat)}")
                    if not known.pop(stamp, None):
                        self._add(row, stamp, stat.st_size)
        for page in sorted(known.values()):
            self._remove(page)

    def _add(self, row: index.Row, stamp: str, size: int) -> None:
        execute = self._database.execute
        with open_page(self._root, row.file) as (fields, blocks):
            title = fields.get("title", "")
            values = (row.file, row.url, title, row.gone, stamp)
            page = execute("INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid
            for passage, sections in read_passages(title, blocks):
                folded = self._compress("\0".join(part.replace("\0", " ") for part in passage).encode())
                labels = as_name(passage.title), as_name(f"{passage.headings} {passage.names}")
                id = execute("INSERT INTO passages VALUES (NULL, ?, ?, ?)", (page, *labels)).lastrowid
                execute("INSERT INTO texts VALUES (?, ?)", (id, folded))
                if size > _READ_AGAIN_BYTES:
                    shown = self._compress(json.dumps(sections, ensure_ascii=False).encode())
                    execute("INSERT INTO shown VALUES (?, ?)", (id, shown))
                execute(
                    "INSERT INTO trigrams (rowid, words) VALUES (?, ?)", (id, trigrams.words(passage.text))
                )

    def _remove(self, page: int) -> None:
        execute = self._database.execute
        for (id,) in execute("SELECT id FROM passages WHERE page = ?", (page,)):
            words = trigrams.words(self._passage(id).text)
            execute("INSERT INTO trigrams (trigrams, rowid, words) VALUES ('delete', ?, ?)", (id, words))
            execute("DELETE FROM texts WHERE id = ?", (id,))
            execute("DELETE FROM shown WHERE id = ?", (id,))
        execute("DELETE FROM passages WHERE page = ?", (page,))
        execute("DELETE FROM pages WHERE id = ?", (page,))


def _fingerprint(root: Path) -> str:
    """Changes whenever a page or the list of pages does."""
    digest = hashlib.sha256()
    with os.scandir(root) as entries:
        for entry in entries:
            if entry.name.endswith(".md") or entry.name == index.NAME:
                with suppress(FileNotFoundError):
                    digest.update(os.fsencode(entry.name + _stamp(entry.stat())))
    return digest.hexdigest()


def _stamp(stat: os.stat_result) -> str:
    return f" {stat.st_size} {stat.st_mtime_ns} "


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
