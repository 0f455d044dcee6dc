"""Each page's records. They are replaced together, so a kill or a refresh neither loses nor doubles one."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any


class Records:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def stage(self, key: str, run: int, records: Iterable[tuple[str, dict[str, Any]]]) -> list[bool]:
        """Give a page these (dataset, data) records, and tell for each whether it is new in this run."""
        query = "SELECT records FROM staged_records WHERE key = ?"
        if staged := self._database.execute(query, (key,)).fetchone():
            earlier = set(map(tuple, json.loads(staged[0])))
        else:
            query = "SELECT dataset, data FROM records WHERE key = ? AND run = ?"
            earlier = set(self._database.execute(query, (key, run)))
        encoded = [(dataset, json.dumps(data)) for dataset, data in records]
        self._database.execute(
            "REPLACE INTO staged_records VALUES (?, ?, ?)", (key, run, json.dumps(encoded))
        )
        return [record not in earlier for record in encoded]

    def apply(self, withheld: str = "") -> None:
        """`withheld` is a query for the keys that stay staged."""
        staged = f"staged_records WHERE key NOT IN ({withheld})"
        for key, run, records in self._database.execute(f"SELECT * FROM {staged}"):
            self._database.execute("DELETE FROM records WHERE key = ?", (key,))
            rows = ((key, number, run, *record) for number, record in enumerate(json.loads(records)))
            self._database.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?)", rows)
        self._database.execute(f"DELETE FROM {staged}")

    def unstage(self, key: str) -> None:
        self._database.execute("DELETE FROM staged_records WHERE key = ?", (key,))

    def discard(self) -> None:
        self._database.execute("DELETE FROM staged_records")

    def remove_pageless(self, run: int) -> None:
        """Those of pages that were never saved, and that this run has not reached."""
        query = "DELETE FROM records WHERE run != ? AND key NOT IN (SELECT key FROM pages WHERE file != '')"
        self._database.execute(query, (run,))

    def counts(self) -> dict[str, int]:
        return dict(self._database.execute("SELECT dataset, count(*) FROM records GROUP BY dataset"))

    def of(self, dataset: str) -> Iterator[dict[str, Any]]:
        query = "SELECT data FROM records WHERE dataset = ? ORDER BY key, number"
        return (json.loads(data) for (data,) in self._database.execute(query, (dataset,)))
