"""scrape_errors.jsonl: the errors that stand for the latest run."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from archiver.model import urls
from archiver.model.errors import one_line
from archiver.store.database import count

NAME = "scrape_errors.jsonl"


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

    def __init__(self, database: sqlite3.Connection, folder: Path, fallback: Path) -> None:
        """`fallback` is a folder within the archive, for where nothing can be written beside it."""
        self._database = database
        self.path, self._fallback = folder / NAME, fallback / NAME
        self.listener: Callable[[Logged], None] | None = None

    def add(
        self,
        url: str,
        kind: str,
        message: str,
        status: int | None = None,
        referrer: str = "",
        is_defect: bool = False,
    ) -> None:
        message = one_line(urls.redacted(message))
        error = Logged(
            now(), urls.clean(url), kind, message, status, urls.clean(referrer) if referrer else None
        )
        row = (urls.key(url), *error, is_defect)
        self._database.execute("INSERT INTO errors VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        self._write("ab", [error])
        if self.listener:
            self.listener(error)

    def add_defects(self, url: str, failure: list[str], warnings: Iterable[str], referrer: str = "") -> None:
        """What is wrong with a file that was saved all the same."""
        for warning in warnings:
            self.add(url, "partial", warning, None, referrer, is_defect=True)
        if failure:
            self.add(url, failure[0], f"{failure[1]}; saved as it is", None, referrer, is_defect=True)

    def withdraw_defects(self, key: str) -> None:
        self._database.execute("DELETE FROM errors WHERE key = ? AND is_defect", (key,))

    def withdraw(self, key: str) -> None:
        self._database.execute("DELETE FROM errors WHERE key = ?", (key,))

    def clear(self) -> None:
        self._database.execute("DELETE FROM errors")

    def count_by_kind(self) -> dict[str, int]:
        return dict(self._database.execute("SELECT error_type, count(*) FROM errors GROUP BY 1"))

    def count_failed(self, run: int) -> int:
        """The URLs with an error of which the run saved nothing."""
        rows = """(SELECT DISTINCT key FROM errors WHERE error_type != 'trap' AND NOT EXISTS (
            SELECT 1 FROM pages WHERE pages.key = errors.key AND run = ? AND file != '' AND NOT gone))"""
        return count(self._database, rows, run)

    def messages(self, key: str, kind: str) -> list[str]:
        query = "SELECT message FROM errors WHERE key = ? AND error_type = ? ORDER BY rowid"
        return [message for (message,) in self._database.execute(query, (key, kind))]

    def __iter__(self) -> Iterator[Logged]:
        return (Logged(*row[1:7]) for row in self._database.execute("SELECT * FROM errors ORDER BY rowid"))

    def rewrite(self) -> None:
        self._write("wb", self)

    def _write(self, mode: str, errors: Iterable[Logged]) -> None:
        try:
            self.path.parent.mkdir(exist_ok=True)
            file = self.path.open(mode)
        except OSError:
            self.path = self._fallback
            file = self.path.open(mode)
        with file:
            file.writelines(map(_line, errors))


def read(folder: Path) -> Iterator[Logged]:
    """The errors in a log file, if there is one."""
    with suppress(OSError), (folder / NAME).open("rb") as lines:
        for line in lines:
            with suppress(ValueError, TypeError):  # a kill may have cut the last line
                yield Logged(**json.loads(line))


def _line(error: Logged) -> bytes:
    return json.dumps(error._asdict(), ensure_ascii=False).encode() + b"\n"
