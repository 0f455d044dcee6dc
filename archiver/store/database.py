"""Opening the state, an SQLite database that one thread writes, and the lock that keeps it so."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from archiver.model.errors import ArchiverError
from archiver.store import schema

_OLDEST_SQLITE = (3, 34)  # for the trigram tokenizer
_NEEDS_WRITE_ACCESS = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)


class Facts:
    """Named JSON values."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def __getitem__(self, name: str) -> Any:
        row = self._database.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return row and json.loads(row[0])

    def __setitem__(self, name: str, value: Any) -> None:
        self._database.execute("REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))


def require_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        needed, found = (".".join(map(str, each)) for each in (_OLDEST_SQLITE, sqlite3.sqlite_version_info))
        raise ArchiverError(
            f"archiver needs SQLite {needed} or later, and this Python has {found}: install archiver with a "
            "Python that brings its own, as `uv tool install --managed-python` and conda do"
        )


@contextmanager
def open_for_writing(path: Path) -> Iterator[sqlite3.Connection]:
    """The state, made or migrated if need be. Nothing lasts until `commit`."""
    require_sqlite()
    with closing(sqlite3.connect(path, cached_statements=256, check_same_thread=False)) as database:
        if (version := _version(database, path)) < schema.FORMAT_VERSION:
            schema.migrate(database, version)
        database.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 8000;"
            "PRAGMA journal_size_limit = 64000000"
        )
        yield database


@contextmanager
def open_for_reading(path: Path) -> Iterator[sqlite3.Connection | None]:
    """The state as it is at this moment, or None if it is empty. It needs no write access or lock."""
    require_sqlite()
    try:
        with closing(_connect_reader(path)) as database:
            database.executescript("PRAGMA temp_store = MEMORY; BEGIN")
            schema.pad_for_reading(database, version := _version(database, path))
            yield database if version else None
    except sqlite3.DatabaseError as error:
        raise ArchiverError(f"cannot read {path}: {error}. The pages can be used without it") from error


def file_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so the server of a UNC path must be part of the URI's path."""
    return "file://" + quote(os.fsencode(("" if path.as_posix()[0] == "/" else "/") + path.as_posix()), "/:")


def _connect_reader(path: Path) -> sqlite3.Connection:
    uri = file_uri(path.absolute())
    database = sqlite3.connect(f"{uri}?mode=rw", uri=True)
    try:
        database.execute("PRAGMA user_version")
    except sqlite3.DatabaseError as error:
        database.close()
        if error.sqlite_errorcode & 0xFF not in _NEEDS_WRITE_ACCESS:
            raise
        # Even a reader of a WAL database makes files beside it, unless it is told that nobody writes.
        return sqlite3.connect(f"{uri}?immutable=1", uri=True)
    return database


def _version(database: sqlite3.Connection, path: Path) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > schema.FORMAT_VERSION:
        raise ArchiverError(
            f"{path.parent.parent} has format version {version}, and this archiver reads up to "
            f"{schema.FORMAT_VERSION}: upgrade archiver"
        )
    return version


def count(database: sqlite3.Connection, rows: str, *values: Any) -> int:
    """The number of rows that a table's name and a WHERE clause describe."""
    return int(database.execute(f"SELECT count(*) FROM {rows}", values).fetchone()[0])


def lock(path: Path) -> sqlite3.Connection | None:
    """Hold a lock until the result is closed or the process dies; None if another process holds it."""
    holder = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    try:
        holder.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        holder.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return None
    return holder


@contextmanager
def disk_errors(root: Path) -> Iterator[None]:
    """Turn a failure of the disk or the database into a message."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        place = getattr(error, "filename2", None) or getattr(error, "filename", None) or root
        raise ArchiverError(f"cannot write to {place}: {cause}. Fix that, and run again to go on") from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        remedy = "delete that folder and run again; the pages stay"
        raise ArchiverError(f"the state in {root / '.archiver'} is damaged ({error}): {remedy}") from error
