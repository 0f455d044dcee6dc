"""The search index: a database that holds nothing of its own, and so is made anew whenever it is unfit."""

import hashlib
import json
import os
import sqlite3
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import Stemmer
import zstandard

from archiver.library.readback.pages import file_stamp, is_page, open_page
from archiver.library.search import trigrams, versions, words
from archiver.library.search.entries import Stemmed, read_entries
from archiver.library.search.query import Term
from archiver.model import urls
from archiver.store import index
from archiver.version import VERSION

# Raise the number when what is stored changes.
_MAKER = f"4 {VERSION} {unicodedata.unidata_version} {Stemmer.version()}"
_SCHEMA = (
    """CREATE TABLE summary (
        maker TEXT, fingerprint TEXT, entries INT, passages INT, size INT, languages TEXT)""",
    f"INSERT INTO summary VALUES ('{_MAKER}', '', 0, 0, 0, '')",
    # `place` is the URL as globs see it. `stamp` changes when the page's file or its line in the index does.
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY, file TEXT, url TEXT, title TEXT, version TEXT, language TEXT, gone INT,
        family TEXT, place TEXT, stamp TEXT, passages INT, size INT)""",
    "CREATE INDEX entries_family ON entries (family)",
    "CREATE TABLE texts (id INTEGER PRIMARY KEY, stemmed BLOB, folded BLOB, shown BLOB)",
    """CREATE TABLE links (
        target TEXT, source INT, stems TEXT, sentences TEXT, PRIMARY KEY (target, source)) WITHOUT ROWID""",
    # The text comes stemmed already, so only spaces may part its words.
    """CREATE VIRTUAL TABLE stems USING fts5 (
        title, labels, body, content = '', tokenize = "ascii tokenchars '-_.:''=+#$@'")""",
    "CREATE VIRTUAL TABLE vocabulary USING fts5vocab (stems, row)",
    """CREATE VIRTUAL TABLE trigrams USING fts5 (
        words, content = '', detail = none, columnsize = 0, tokenize = 'trigram case_sensitive 1')""",
    *(
        f"INSERT INTO {table} ({table}, rank) VALUES ('hashsize', 16000000)"
        for table in ("stems", "trigrams")
    ),
)
_PATH = "substr(place, instr(place, '/'))"
_FITS = f"place GLOB ? OR {_PATH} GLOB ? OR {_PATH} GLOB ?"
_MOST_FILES_CHECKED = 5000  # in a larger archive, an edit in place is seen once index.jsonl changes
_MOST_LINKS = 200  # to one page, that are counted


class UnfitError(Exception):
    """The index is another version's."""


class Totals(NamedTuple):
    entries: int
    passages: int
    size: int  # of all stemmed bodies
    languages: list[str]  # the commonest first


class EntryRow(NamedTuple):
    id: int
    file: str
    url: str
    title: str
    version: str
    language: str
    gone: bool
    family: str


_ROW = ", ".join(EntryRow._fields)


class SearchIndex:
    """`within` are globs: only the pages that fit one of them are found."""

    def __init__(self, root: Path, database: sqlite3.Connection, within: Sequence[str] = ()) -> None:
        self._root = root
        self._database = database
        self._compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress
        self._decompress = zstandard.ZstdDecompressor().decompress
        self._globs = [pattern for glob in within for pattern in _sql_globs(glob)]
        self._fits = " OR ".join([_FITS] * len(within)) or "1"

    # Finding

    @cached_property
    def totals(self) -> Totals:
        query = "SELECT entries, passages, size, languages FROM summary"
        entries, passages, size, languages = self._database.execute(query).fetchone()
        return Totals(entries, passages, size, languages.split())

    def frequency(self, stem: str) -> tuple[int, int]:
        """In how many entries a stem stands, and how often in all."""
        query = "SELECT doc, cnt FROM vocabulary WHERE term = ?"
        return self._database.execute(query, (stem,)).fetchone() or (0, 0)

    def ranked(self, alternatives: list[list[Term]], name: str, literals: list[str]) -> Iterator[int]:
        """The entries that have all words of an alternative or define the name, the best by BM25 first.

        A term that is no word counts as the start of one. Entries that cannot hold the literals are left out.
        """
        spelled = {
            " AND ".join(
                _quoted(term.stem(language)) if term.word else f"{_quoted(term.text)}*" for term in terms
            )
            for terms in alternatives
            for language in self.totals.languages
        }
        if not (expressions := sorted(spelled) + [_quoted(f"={name}")] * bool(name)):
            return
        query, values = "SELECT rowid FROM stems WHERE stems MATCH ?", [" OR ".join(expressions)]
        if self._globs:
            query += f" AND +rowid IN (SELECT id FROM entries WHERE {self._fits})"
            values += self._globs
        if expression := trigrams.expression(literals):
            query += " AND +rowid IN (SELECT rowid FROM trigrams WHERE trigrams MATCH ?)"
            values.append(expression)
        for (id,) in self._database.execute(f"{query} ORDER BY bm25(stems, 10, 3, 1), rowid", values):
            yield id

    def with_literals(self, literals: list[str]) -> Iterator[int]:
        """The entries that may hold all these folded texts. First come those with one in the title."""
        expression = trigrams.expression(literals)
        narrowed = "AND id IN (SELECT rowid FROM trigrams WHERE trigrams MATCH ?)" if expression else ""
        query = (
            f"SELECT id FROM entries WHERE ({self._fits}) {narrowed} ORDER BY instr(lower(title), ?) = 0, url"
        )
        for (id,) in self._database.execute(query, [*self._globs, *filter(None, [expression]), literals[0]]):
            yield id

    def count_literal(self, literal: str) -> int:
        """How many entries may hold it."""
        if not (expression := trigrams.expression([literal])):
            return self.totals.entries // 10 + 1
        query = "SELECT count(*) FROM trigrams WHERE trigrams MATCH ?"
        return int(self._database.execute(query, (expression,)).fetchone()[0])

    def row(self, id: int) -> EntryRow:
        return EntryRow(*self._database.execute(f"SELECT {_ROW} FROM entries WHERE id = ?", (id,)).fetchone())

    def family(self, family: str) -> list[EntryRow]:
        query = f"SELECT {_ROW} FROM entries WHERE family = ? AND ({self._fits}) ORDER BY url, id"
        return list(map(EntryRow._make, self._database.execute(query, [family, *self._globs])))

    def stemmed(self, id: int) -> Stemmed:
        return Stemmed._make(self._text("stemmed", id).split(b"\0"))

    def folded(self, id: int) -> bytes:
        return self._text("folded", id)

    def holds(self, id: int, literals: list[str]) -> bool:
        text = self.folded(id) if literals else b""
        return all(literal.encode() in text for literal in literals)

    def shown(self, id: int, start: int, count: int) -> list[tuple[list[str], str, list[str]]]:
        """The headings, anchor and lines of some passages."""
        return list(
            map(json.loads, self._text("shown", id).split(b"\n", start + count)[start : start + count])
        )

    def incoming_links(self, file: str) -> tuple[int, bytes, bytes]:
        """How many pages link to a file, the stems of those links, and of each sentence around one."""
        query = f"""SELECT count(*), group_concat(stems, ''), group_concat(sentences, char(10))
            FROM (SELECT * FROM links WHERE target = ? LIMIT {_MOST_LINKS})"""
        count, stems, sentences = self._database.execute(query, (file,)).fetchone()
        return count, (stems or "").encode(), (sentences or "").encode()

    def _text(self, column: str, id: int) -> bytes:
        (packed,) = self._database.execute(f"SELECT {column} FROM texts WHERE id = ?", (id,)).fetchone()
        return self._decompress(packed)

    # Keeping up

    def update(self) -> None:
        fingerprint = _fingerprint(self._root)
        if self._stored_fingerprint() == fingerprint:
            return
        execute = self._database.execute
        execute("BEGIN IMMEDIATE")
        if self._stored_fingerprint() is None:
            for statement in _SCHEMA:
                execute(statement)
        self._update_entries()
        found = execute("SELECT language FROM entries GROUP BY language ORDER BY count(*) DESC, language")
        execute(
            """UPDATE summary SET fingerprint = ?, languages = ?,
                (entries, passages, size) = (SELECT count(*), total(passages), total(size) FROM entries)""",
            (fingerprint, " ".join(language for (language,) in found)),
        )
        execute("COMMIT")

    def _stored_fingerprint(self) -> str | None:
        """None for a database that is still empty."""
        if not self._database.execute("SELECT 1 FROM sqlite_master").fetchall():
            return None
        rows = self._database.execute("SELECT fingerprint FROM summary WHERE maker = ?", (_MAKER,)).fetchall()
        if not rows:
            raise UnfitError
        return str(rows[0][0])

    def _update_entries(self) -> None:
        execute = self._database.execute
        outdated = {stamp for (stamp,) in execute("SELECT stamp FROM entries")}
        for row in index.read(self._root):
            if is_page(row.file):
                with suppress(FileNotFoundError):
                    stamp = _digest(f"{row.url} {row.file} {row.gone} {file_stamp(self._root / row.file)}")
                    if stamp in outdated:
                        outdated.remove(stamp)
                    else:
                        self._add(row, stamp)
        if outdated:
            for id in [id for id, stamp in execute("SELECT id, stamp FROM entries") if stamp in outdated]:
                self._write_terms(id, self.stemmed(id), self.folded(id).decode(), "delete")
                execute("DELETE FROM texts WHERE id = ?", (id,))
                execute("DELETE FROM entries WHERE id = ?", (id,))
            execute("DELETE FROM links WHERE source NOT IN (SELECT id FROM entries)")

    def _add(self, row: index.Row, stamp: str) -> None:
        execute = self._database.execute
        with open_page(self._root, row.file) as (fields, blocks):
            title, version = " ".join(fields.get("title", "").split()), fields.get("version", "")
            language = words.language_code(fields.get("language", ""))
            family, place = _digest(versions.family(row.url, title, version)), unquote(urls.key(row.url))
            values = (row.file, row.url, title, version, language, row.gone, family, place, stamp)
            for entry in read_entries(title, language, blocks):
                sizes = len(entry.stemmed.link_shares), len(entry.stemmed.body)
                id = execute(f"INSERT INTO entries VALUES (NULL{', ?' * 11})", (*values, *sizes)).lastrowid
                assert id
                texts = (b"\0".join(entry.stemmed), entry.text.encode(), entry.shown.encode())
                execute("INSERT INTO texts VALUES (?, ?, ?, ?)", (id, *map(self._compress, texts)))
                links = (
                    (file, id, *map(bytes.decode, stems))
                    for file, stems in entry.links.items()
                    if file != row.file
                )
                self._database.executemany("INSERT INTO links VALUES (?, ?, ?, ?)", links)
                self._write_terms(id, entry.stemmed, entry.text, None)

    def _write_terms(self, id: int, stemmed: Stemmed, folded: str, command: str | None) -> None:
        """FTS5 keeps no copy of the text, so to delete an entry it needs the same text again."""
        names = b" =".join([b"", *dict.fromkeys(stemmed.names.split())])
        columns = (stemmed.title + stemmed.lead, stemmed.labels + names, stemmed.body)
        self._database.execute(
            "INSERT INTO stems (stems, rowid, title, labels, body) VALUES (?, ?, ?, ?, ?)",
            (command, id, *map(bytes.decode, columns)),
        )
        self._database.execute(
            "INSERT INTO trigrams (trigrams, rowid, words) VALUES (?, ?, ?)",
            (command, id, trigrams.words(folded)),
        )


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""'))


def _sql_globs(glob: str) -> list[str]:
    """As for --include, only `*` is special and the leading slash is optional. Without `*` it is a prefix."""
    is_whole = urls.is_web(glob)
    pattern = unquote(glob.partition("://")[2].removeprefix("www.") if is_whole else glob)
    pattern = pattern.replace("[", "[[]").replace("?", "[?]") + ("" if "*" in pattern else "*")
    path = pattern if is_whole or pattern[0] in "*/" else f"/{pattern}"
    return [pattern, path, f"{path}[?]*"]


def _fingerprint(root: Path) -> str:
    """Changes whenever a page or the list of pages does."""
    stamps = [file_stamp(root / index.NAME)]
    with os.scandir(root) as entries:
        for entry in entries:
            if len(stamps) > _MOST_FILES_CHECKED:
                return _digest(stamps[0] + file_stamp(root))
            if entry.name.endswith(".md"):
                with suppress(FileNotFoundError):
                    stamps.append(entry.name + file_stamp(entry.path))
    return _digest("".join(stamps))


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:20]
