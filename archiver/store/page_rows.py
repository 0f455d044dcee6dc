"""StoredPage as a row of `pages`, or of another table with its columns."""

import json
from collections.abc import Iterator
from dataclasses import fields
from sqlite3 import Connection
from typing import Any

from archiver.model.saved import StoredPage
from archiver.store.encoding import REVISION

_NAMES = [field.name for field in fields(StoredPage)]
_ASSETS, _TAGS, _REVISION = map(_NAMES.index, ("assets", "tags", "revision"))
_PLACES = ", ".join("?" * len(_NAMES))
_BATCH = 500


def decode(row: tuple[Any, ...]) -> StoredPage:
    values = list(row)
    values[_ASSETS] = json.loads(row[_ASSETS]) if row[_ASSETS] else []
    values[_TAGS] = row[_TAGS].split()
    values[_REVISION] = REVISION.decode(json.loads(row[_REVISION])) if row[_REVISION] else None
    return StoredPage(*values)


def put(database: Connection, table: str, page: StoredPage) -> None:
    values = list(vars(page).values())
    values[_ASSETS] = json.dumps(page.assets) if page.assets else ""
    values[_TAGS] = " ".join(page.tags)
    values[_REVISION] = json.dumps(REVISION.encode(page.revision)) if page.revision else ""
    database.execute(f"REPLACE INTO {table} VALUES ({_PLACES})", values)


def get(database: Connection, table: str, key: str) -> StoredPage | None:
    row = database.execute(f"SELECT * FROM {table} WHERE key = ?", (key,)).fetchone()
    return decode(row) if row else None


def where(database: Connection, table: str, condition: str, *values: Any) -> Iterator[StoredPage]:
    """Pages in the order in which they were first saved. They may be changed on the way."""
    query = f"SELECT * FROM {table} WHERE ({condition}) AND id > ? ORDER BY id LIMIT {_BATCH}"
    last = 0
    while rows := database.execute(query, (*values, last)).fetchall():
        last = rows[-1][0]
        yield from map(decode, rows)
