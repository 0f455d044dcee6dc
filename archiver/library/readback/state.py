"""An archive's state, opened so that no run is disturbed and no write access is needed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from archiver.model.errors import ArchiverError
from archiver.store import database
from archiver.store.archive import STATE_FILE

_NEEDS_WRITE_ACCESS = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)


@contextmanager
def read_state(root: Path) -> Iterator[sqlite3.Connection | None]:
    """The state as it is at this moment, or None where there is none, as in a git clone."""
    path = root / STATE_FILE
    if not path.is_file():
        yield None
        return
    try:
        with closing(_connect(path)) as state:
            state.execute("BEGIN")
            version = state.execute("PRAGMA user_version").fetchone()[0]
            if version > database.FORMAT_VERSION:
                raise ArchiverError(f"{root} has the newer format version {version}: upgrade archiver")
            yield state if version else None
    except sqlite3.DatabaseError as error:
        raise ArchiverError(f"cannot read {path}: {error}. The pages can be used without it") from error


def _connect(path: Path) -> sqlite3.Connection:
    uri = path.absolute().as_uri()
    state = sqlite3.connect(f"{uri}?mode=rw", uri=True)
    try:
        state.execute("PRAGMA user_version")
    except sqlite3.DatabaseError as error:
        state.close()
        if error.sqlite_errorcode & 0xFF not in _NEEDS_WRITE_ACCESS:
            raise
        # Even a reader of a WAL database makes files beside it, unless it is told that nobody writes.
        return sqlite3.connect(f"{uri}?immutable=1", uri=True)
    return state
