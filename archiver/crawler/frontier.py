"""Every URL that the run has met, and the order in which their results take effect.

Results arrive in any order and wait here. Only the head's may be applied, so a site gives the same
archive at any concurrency, and a kill costs only the requests that were under way.
"""

import math
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Literal


class State(StrEnum):
    """Those that sort before DONE are pending: the database's indexes rely on that."""

    AWAITED = "awaited"
    BUSY = "busy"  # being fetched or converted
    COMPLETE = "complete"  # its outcome waits for its turn
    DONE = "done"
    HELD = "held"  # pending, but beyond this run's budget
    SKIPPED = "skipped"


Role = Literal["start", "page", "image"]
SCOUTED = math.inf  # the rank of a URL that is fetched on a guess, and that no applied page has linked to yet


@dataclass
class Entry:
    key: str
    url: str  # as the site wrote it
    site: str
    role: Role
    depth: int
    referrer: str = ""
    rank: float = 0  # the lowest goes first
    place: int = 0  # among those of its rank and depth
    hops: int = 0  # redirects that led here
    first_hop: str = ""  # the URL where they began
    moving: str = ""  # the key of a saved page among them
    streak: int = 0  # pages with nothing new that led here, in a row
    retries: int = 0  # that a handler asked for, or that a time budget cut short
    tags: str = ""  # separated by spaces
    state: str = State.AWAITED
    outcome: str = ""
    reason: str = ""  # why it is skipped


_COLUMNS = [column.name for column in fields(Entry)]
_REPLACE = f"REPLACE INTO frontier VALUES ({', '.join('?' * len(_COLUMNS))})"
_FIRST = "ORDER BY rank, depth, place, hops DESC LIMIT 1"


class Frontier:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._places = self._one("SELECT coalesce(max(place), 0) FROM frontier")
        self.sites: dict[str, None] = {}  # those that may have awaited entries

    def clear(self) -> None:
        for table in ("frontier", "areas", "tallies"):
            self._database.execute(f"DELETE FROM {table}")

    def resume(self) -> None:
        self._database.execute(
            "UPDATE frontier SET state = CASE outcome WHEN '' THEN 'awaited' ELSE 'complete' END"
            " WHERE state IN ('busy', 'held')"
        )
        query = "SELECT DISTINCT site FROM frontier WHERE state = 'awaited'"
        self.sites = {site: None for (site,) in self._database.execute(query)}

    def get(self, key: str) -> Entry | None:
        return self._entry("key = ?", key)

    def put(self, entry: Entry) -> None:
        """Add or change an entry. One without a place goes behind all others of its rank and depth."""
        if not entry.place:
            self._places += 1
            entry.place = self._places
        if entry.state == State.AWAITED:
            self.sites[entry.site] = None
        self._database.execute(_REPLACE, tuple(vars(entry).values()))

    def reopen(self, entry: Entry) -> None:
        """Make an entry pending. If it has an outcome, that is applied again with no new request."""
        if entry.state in (State.DONE, State.SKIPPED):
            entry.state, entry.reason = State.COMPLETE if entry.outcome else State.AWAITED, ""
        self.put(entry)

    def head(self) -> Entry | None:
        entry = self._entry(f"state < 'done' {_FIRST}")
        if entry and entry.rank == SCOUTED:  # only wrong guesses are left
            self._database.execute("DELETE FROM frontier WHERE state < 'done'")
            return None
        return entry

    def scouted(self, site: str) -> int:
        query = "SELECT count(*) FROM frontier WHERE state < 'done' AND rank = ? AND site = ?"
        return self._one(query, SCOUTED, site)

    def next_awaited(self, site: str) -> Entry | None:
        entry = self._entry(f"site = ? AND state = 'awaited' {_FIRST}", site)
        if not entry:
            del self.sites[site]
        return entry

    def move(self, entry: Entry, state: State, reason: str = "") -> None:
        entry.state, entry.reason = state, reason
        moving = entry.moving if state == State.BUSY else ""  # a move is settled once
        query = "UPDATE frontier SET state = ?, reason = ?, moving = ? WHERE key = ?"
        self._database.execute(query, (state, reason, moving, entry.key))

    def complete(self, entry: Entry, outcome: str) -> None:
        self._database.execute(
            "UPDATE frontier SET outcome = ?, state = CASE state WHEN 'busy' THEN 'complete' ELSE state END"
            " WHERE key = ? AND url = ?",
            (outcome, entry.key, entry.url),
        )

    def hold_pages(self) -> bool:
        """Leave only images pending, and tell whether anything was held back."""
        query = "UPDATE frontier SET state = 'held' WHERE state < 'done' AND role != 'image'"
        return self._database.execute(query).rowcount > 0

    def pages_under_way(self) -> int:
        return self._one(
            "SELECT count(*) FROM frontier WHERE state IN ('busy', 'complete') AND role != 'image'"
        )

    def pending(self) -> int:
        return self._one("SELECT count(*) FROM frontier WHERE state < 'done'")

    def skipped(self) -> Iterator[Entry]:
        rows = self._database.execute("SELECT * FROM frontier WHERE state = 'skipped' ORDER BY place")
        return (Entry(*row) for row in rows)

    def _entry(self, condition: str, *values: Any) -> Entry | None:
        row = self._database.execute(f"SELECT * FROM frontier WHERE {condition}", values).fetchone()
        return Entry(*row) if row else None

    def _one(self, query: str, *values: Any) -> int:
        return int(self._database.execute(query, values).fetchone()[0])
