"""An archive's state: one SQLite database, written by one thread."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from archiver.model.errors import ArchiverError

FORMAT_VERSION = 1

# A `key` is a URL's identity: see `urls.key`.
_SCHEMA = f"""
BEGIN;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;

-- The latest run: see crawler.frontier, crawler.scope, crawler.traps and store.error_log.
CREATE TABLE frontier (
    key TEXT UNIQUE, url TEXT, site TEXT, role TEXT, depth INT, referrer TEXT, rank REAL, place INT,
    hops INT, first_hop TEXT, moving TEXT, streak INT, retries INT, tags TEXT, state TEXT,
    outcome TEXT, reason TEXT
);
CREATE INDEX frontier_order ON frontier (rank, depth, place, hops DESC) WHERE state < 'done';
CREATE INDEX frontier_queue ON frontier (site, rank, depth, place, hops DESC) WHERE state = 'awaited';
CREATE INDEX frontier_under_way ON frontier (role) WHERE state IN ('busy', 'complete');
CREATE TABLE areas (site TEXT, path TEXT, PRIMARY KEY (site, path)) WITHOUT ROWID;
CREATE TABLE tallies (name TEXT PRIMARY KEY, count INT) WITHOUT ROWID;
CREATE TABLE errors (
    key TEXT, timestamp TEXT, url TEXT, error_type TEXT, message TEXT, status_code INT, referrer TEXT
);
CREATE INDEX errors_key ON errors (key);

-- What the archive holds: see store.pages, store.blobs, store.linker and store.records.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, url TEXT, file TEXT, assets TEXT, leads_to TEXT,
    alias_of TEXT, type TEXT, title TEXT, depth INT, starts TEXT, tags TEXT, gone INT, sha256 TEXT,
    fetched_at TEXT, version TEXT, twin TEXT, written TEXT, stale INT, run INT, change TEXT
);
CREATE INDEX pages_alias ON pages (alias_of) WHERE alias_of != '';
CREATE INDEX pages_onward ON pages (leads_to) WHERE leads_to != '';
CREATE INDEX pages_twin ON pages (twin);
CREATE INDEX pages_stale ON pages (id) WHERE stale;
CREATE TABLE blobs (owner TEXT, name TEXT, part INT, data BLOB, UNIQUE (owner, name, part));
CREATE TABLE superseded (sha256 TEXT PRIMARY KEY, url TEXT, fetched_at TEXT) WITHOUT ROWID;
CREATE TABLE refs (target TEXT, anchor TEXT, source INT, PRIMARY KEY (target, anchor, source)) WITHOUT ROWID;
CREATE TABLE touched (key TEXT PRIMARY KEY, extent INT) WITHOUT ROWID;
CREATE TABLE trash (file TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE records (key TEXT, number INT, run INT, dataset TEXT, data TEXT, PRIMARY KEY (key, number));

PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def connect(path: Path) -> sqlite3.Connection:
    """Open the state, making it if it is new. Nothing lasts until `commit`."""
    database = sqlite3.connect(path, cached_statements=256, check_same_thread=False)
    try:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise ArchiverError(
                f"{path.parent.parent} has format version {version}, and this archiver reads up to "
                f"{FORMAT_VERSION}: upgrade archiver"
            )
        if not version:
            database.executescript(f"PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; {_SCHEMA}")
        database.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 8000;"
            "PRAGMA journal_size_limit = 64000000"
        )
    except BaseException:
        database.close()
        raise
    return database


def fact(database: sqlite3.Connection, name: str) -> Any:
    row = database.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row and json.loads(row[0])


def set_fact(database: sqlite3.Connection, name: str, value: Any) -> None:
    database.execute("REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))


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
        raise ArchiverError(f"cannot write to {place}: {cause}. Mend that, and run again to go on") from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        remedy = "delete that folder and run again; the pages stay"
        raise ArchiverError(f"the state in {root / '.archiver'} is damaged ({error}): {remedy}") from error
