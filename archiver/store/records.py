"""Each page's records. They are replaced together, so a kill or a refresh neither loses nor doubles one."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any


class Records:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def replace(self, key: str, run: int, records: Iterable[tuple[str, dict[str, Any]]]) -> list[bool]:
        """Give a page these (dataset, data) records, and tell for each whether it is new in this run."""
        query = "SELECT dataset, data FROM records WHERE key = ? AND run = ?"
        earlier = set(self._database.execute(query, (key, run)))
        encoded = [(dataset, json.dumps(data)) for dataset, data in records]
        self.remove(key)
        rows = ((key, number, run, *record) for number, record in enumerate(encoded))
        self._database.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?)", rows)
        return [record not in earlier for record in encoded]

    def remove(self, key: str) -> None:
        self._database.execute("DELETE FROM records WHERE key = ?", (key,))

    def remove_pageless(self, run: int) -> None:
        """Those of pages that were never saved, and that this run has not reached."""
        query = "DELETE FROM records WHERE run != ? AND key NOT IN (SELECT key FROM pages WHERE file != '')"
        self._database.execute(query, (run,))

    def counts(self) -> dict[str, int]:
        return dict(self._database.execute("SELECT dataset, count(*) FROM records GROUP BY dataset"))

    def of(self, dataset: str) -> Iterator[dict[str, Any]]:
        query = "SELECT data FROM records WHERE dataset = ? ORDER BY key, number"
        return (json.loads(data) for (data,) in self._database.execute(query, (dataset,)))
