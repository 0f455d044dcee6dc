"""scrape_errors.jsonl: the errors that stand for the latest run."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from archiver.model import urls
from archiver.model.errors import one_line

NAME = "scrape_errors.jsonl"
_SAVED_RAW = "; saved as it is"


class Logged(NamedTuple):
    timestamp: str
    url: str
    error_type: str
    message: str
    status_code: int | None
    referrer: str | None


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class ErrorLog:
    """The state holds the errors, so that they outlast a kill. The file follows it."""

    def __init__(self, database: sqlite3.Connection, folder: Path) -> None:
        self._database = database
        self.path = folder / NAME
        self.listener: Callable[[Logged], None] | None = None

    def add(self, url: str, kind: str, message: str, status: int | None = None, referrer: str = "") -> None:
        message = one_line(urls.without_credentials(message))
        error = Logged(now(), urls.clean(url), kind, message, status, referrer or None)
        self._database.execute("INSERT INTO errors VALUES (?, ?, ?, ?, ?, ?, ?)", (urls.key(url), *error))
        with self.path.open("ab") as file:
            file.write(_line(error))
        if self.listener:
            self.listener(error)

    def add_defects(self, url: str, failure: list[str], warnings: Iterable[str], referrer: str = "") -> None:
        """What is wrong with a file that was saved all the same."""
        for warning in warnings:
            self.add(url, "partial", warning, None, referrer)
        if failure:
            self.add(url, failure[0], failure[1] + _SAVED_RAW, None, referrer)

    def withdraw_defects(self, key: str) -> None:
        query = "DELETE FROM errors WHERE key = ? AND (error_type = 'partial' OR message LIKE ?)"
        self._database.execute(query, (key, f"%{_SAVED_RAW}"))

    def withdraw(self, key: str) -> None:
        self._database.execute("DELETE FROM errors WHERE key = ?", (key,))

    def clear(self) -> None:
        self._database.execute("DELETE FROM errors")

    def __iter__(self) -> Iterator[Logged]:
        return (Logged(*row[1:]) for row in self._database.execute("SELECT * FROM errors ORDER BY rowid"))

    def rewrite(self) -> None:
        self.path.parent.mkdir(exist_ok=True)
        with self.path.open("wb") as file:
            file.writelines(map(_line, self))


def _line(error: Logged) -> bytes:
    return json.dumps(error._asdict(), ensure_ascii=False).encode() + b"\n"
