"""Every URL that the run has met, and the order in which their results take effect.

Results arrive in any order and wait here. Only the head's may be applied, so a site gives the same
archive at any concurrency, and a kill costs only the requests that were under way.
"""

from collections.abc import Iterator
from dataclasses import fields
from sqlite3 import Connection
from typing import Any

from archiver.model import limits, urls
from archiver.model.crawl import PREFETCHED, Entry, FetchResult, State
from archiver.store.database import count
from archiver.store.encoding import decode_result, encode_result

# Awaited, busy or complete. The index `frontier_order` serves only a query with this very text.
PENDING = "state < 'done'"
_REPLACE = f"REPLACE INTO frontier VALUES ({', '.join('?' * len(fields(Entry)))})"
_FIRST = "ORDER BY rank, depth, place, hops DESC LIMIT 1"


class Frontier:
    def __init__(self, database: Connection) -> None:
        self._database = database
        self._places = 0
        self.sites: dict[str, None] = {}  # those that may have awaited entries

    def clear(self) -> None:
        self._database.execute("DELETE FROM frontier")
        self._database.execute("DELETE FROM tallies")

    def resume(self) -> None:
        self._database.execute(
            "UPDATE frontier SET state = CASE outcome WHEN '' THEN 'awaited' ELSE 'complete' END"
            " WHERE state IN ('busy', 'held')"
        )
        self._places = self._database.execute("SELECT coalesce(max(place), 0) FROM frontier").fetchone()[0]
        query = "SELECT DISTINCT site FROM frontier WHERE state = 'awaited'"
        self.sites = {site: None for (site,) in self._database.execute(query)}

    def get(self, key: str) -> Entry | None:
        return self._entry("key = ?", key)

    @staticmethod
    def result(entry: Entry) -> FetchResult:
        return decode_result(entry.result)

    def redirects(self, key: str, until: str = "") -> Iterator[tuple[Entry, FetchResult]]:
        """The entries from `key` on, for as long as each has redirected to the next."""
        for _ in range(limits.REDIRECTS):
            entry = self.get(key) if key not in ("", until) else None
            if not (entry and entry.result and (result := self.result(entry)).redirect):
                return
            yield entry, result
            key = urls.key(result.redirect)

    def put(self, entry: Entry) -> None:
        """Add or change an entry. One without a place goes behind all others of its rank and depth."""
        if not entry.place:
            self._places += 1
            entry.place = self._places
        if entry.state == State.AWAITED:
            self.sites[entry.site] = None
        self._database.execute(_REPLACE, tuple(vars(entry).values()))

    def reopen(self, entry: Entry) -> None:
        """Make an entry pending. If it has a result, that is applied again with no new request."""
        if entry.state in (State.DONE, State.SKIPPED):
            entry.state, entry.reason = State.COMPLETE if entry.result else State.AWAITED, ""
        self.put(entry)

    def fetch_again(self, entry: Entry) -> None:
        entry.state, entry.result, entry.reason = State.AWAITED, "", ""
        self.put(entry)

    def head(self) -> Entry | None:
        entry = self._entry(f"{PENDING} {_FIRST}")
        if entry and entry.rank == PREFETCHED:  # only wrong guesses are left
            self._database.execute(f"DELETE FROM frontier WHERE {PENDING}")
            return None
        return entry

    def next_awaited(self, site: str) -> Entry | None:
        entry = self._entry(f"site = ? AND state = 'awaited' {_FIRST}", site)
        if not entry:
            del self.sites[site]
        return entry

    def move(self, entry: Entry, state: State, reason: str = "") -> None:
        entry.state, entry.reason = state, reason
        redirected = entry.redirected_page if state == State.BUSY else ""  # a redirect is settled once
        query = "UPDATE frontier SET state = ?, reason = ?, moving = ? WHERE key = ?"
        self._database.execute(query, (state, reason, redirected, entry.key))

    def complete(self, entry: Entry, result: FetchResult) -> None:
        self._database.execute(
            "UPDATE frontier SET outcome = ?, state = CASE state WHEN 'busy' THEN 'complete' ELSE state END"
            " WHERE key = ? AND url = ?",
            (encode_result(result), entry.key, entry.url),
        )

    def waiting(self, site: str) -> Iterator[Entry]:
        """The site's entries whose results wait for their turn."""
        query = "SELECT * FROM frontier WHERE state IN ('busy', 'complete') AND state != 'busy' AND site = ?"
        return (Entry(*row) for row in self._database.execute(query, (site,)))

    def put_complete(self, entry: Entry, result: FetchResult) -> None:
        """Add or change an entry whose result is known without a request of its own."""
        entry.state, entry.result, entry.reason = State.COMPLETE, encode_result(result), ""
        self.put(entry)

    def hold_pages(self) -> bool:
        """Leave only images pending, and tell whether anything was held back."""
        query = f"UPDATE frontier SET state = 'held' WHERE {PENDING} AND role != 'image'"
        return self._database.execute(query).rowcount > 0

    def count_pending(self) -> int:
        return count(self._database, f"frontier WHERE {PENDING}")

    def count_left(self) -> int:
        """The URLs that are pending or beyond the budget."""
        return count(self._database, "frontier WHERE state NOT IN ('done', 'skipped')")

    def count_prefetched(self, site: str) -> int:
        return count(self._database, f"frontier WHERE {PENDING} AND rank = ? AND site = ?", PREFETCHED, site)

    def count_pages_under_way(self) -> int:
        return count(self._database, "frontier WHERE state IN ('busy', 'complete') AND role != 'image'")

    def count_skips(self) -> dict[str, int]:
        query = "SELECT reason, count(*) FROM frontier WHERE state = 'skipped' GROUP BY 1"
        return dict(self._database.execute(query))

    def skipped(self, reason: str = "") -> Iterator[Entry]:
        query = "SELECT * FROM frontier WHERE state = 'skipped' AND ? IN ('', reason) ORDER BY place"
        return (Entry(*row) for row in self._database.execute(query, (reason,)))

    def pending_with_query(self) -> Iterator[Entry]:
        rows = self._database.execute(f"SELECT * FROM frontier WHERE {PENDING} AND instr(key, '?')")
        return (Entry(*row) for row in rows)

    def _entry(self, condition: str, *values: Any) -> Entry | None:
        row = self._database.execute(f"SELECT * FROM frontier WHERE {condition}", values).fetchone()
        return Entry(*row) if row else None


class StoredCounters:
    """Named counts that last as long as the run, across resumes."""

    def __init__(self, database: Connection) -> None:
        self._database = database

    def increment(self, name: str) -> int:
        query = "INSERT INTO tallies VALUES (?, 1) ON CONFLICT (name) DO UPDATE SET count = count + 1"
        self._database.execute(query, (name,))
        return self.get(name)

    def get(self, name: str) -> int:
        row = self._database.execute("SELECT count FROM tallies WHERE name = ?", (name,)).fetchone()
        return int(row[0]) if row else 0

    def first(self, name: str, url: str) -> str:
        """The first URL that was given with this name."""
        self._database.execute("INSERT OR IGNORE INTO tallies VALUES (?, ?)", (name, url))
        return str(self._database.execute("SELECT count FROM tallies WHERE name = ?", (name,)).fetchone()[0])

    def reset(self, name: str) -> None:
        self._database.execute("DELETE FROM tallies WHERE name = ?", (name,))
