"""What a refresh has found of each saved page, kept until the run ends so that a resume counts it too."""

from collections.abc import Collection, Iterator
from sqlite3 import Connection
from typing import NamedTuple

from archiver.model.findings import Finding, Tally

_NOTICES = """SELECT family FROM checks WHERE family != '' GROUP BY family
    HAVING count(*) >= max(least) AND max(differed)"""
_FINDING = f"CASE WHEN family IN ({_NOTICES}) THEN '{Finding.NOTICE}' ELSE finding END"
# The keys of the pages that may have been damaged, for a run that ends before it can tell.
DOUBTFUL_KEYS = f"""SELECT key FROM checks
    WHERE (finding NOT IN ('{Finding.SOUND}', '{Finding.REWRITTEN}', '{Finding.FAILED}')
    OR family IN (SELECT family FROM checks WHERE differed))"""


class Check(NamedTuple):
    key: str
    url: str
    finding: str
    family: str = ""  # the key of the first page that has come to give nearly the same text
    differed: bool = False  # from that page, before
    least: int = 0  # pages that must give this text for it to count as a notice
    sketches: str = ""  # of the text before and now, for the first page of a family


class Checks:
    def __init__(self, database: Connection) -> None:
        self._database = database

    def put(self, check: Check) -> None:
        self._database.execute("REPLACE INTO checks VALUES (?, ?, ?, ?, ?, ?, ?)", check)

    def has(self, key: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM checks WHERE key = ?", (key,)).fetchone())

    def clear(self) -> None:
        self._database.execute("DELETE FROM checks")

    def tally(self, keys: Collection[str] = ()) -> Tally:
        """Of all pages, or of these."""
        among = f"WHERE key IN ({', '.join('?' * len(keys))})" if keys else ""
        query = f"SELECT {_FINDING}, count(*) FROM checks {among} GROUP BY 1"
        return Tally(dict(self._database.execute(query, tuple(keys))))

    def with_finding(self, finding: Finding, limit: int = -1) -> list[Check]:
        query = f"SELECT * FROM checks WHERE {_FINDING} = ? ORDER BY url LIMIT ?"
        return [Check(*row) for row in self._database.execute(query, (finding, limit))]

    def latest_doubtful(self, count: int) -> list[str]:
        query = f"{DOUBTFUL_KEYS} ORDER BY rowid DESC LIMIT ?"
        return [key for (key,) in self._database.execute(query, (count,))]

    def latest_rewritten(self, count: int) -> list[str]:
        query = "SELECT key FROM checks WHERE finding = ? ORDER BY rowid DESC LIMIT ?"
        return [key for (key,) in self._database.execute(query, (Finding.REWRITTEN, count))]

    def latest_families(self, count: int) -> Iterator[Check]:
        query = "SELECT * FROM checks WHERE sketches != '' ORDER BY rowid DESC LIMIT ?"
        return (Check(*row) for row in self._database.execute(query, (count,)))
