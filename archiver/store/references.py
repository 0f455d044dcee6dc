"""Which page links to which anchor of which URL, and so which files a change affects."""

import sqlite3
from collections.abc import Iterable
from enum import IntEnum

from archiver.model import marks, urls
from archiver.store.blobs import Outline


class Extent(IntEnum):
    """What has changed about a URL. Each includes those before it."""

    INCOMING = 0  # which of its anchors are linked to
    ANCHORS = 1  # which anchors it has
    PLACE = 2  # which file it leads to


_TOUCH = "INSERT INTO touched VALUES (?, ?) ON CONFLICT DO UPDATE SET extent = max(extent, excluded.extent)"
_MARK_STALE = f"""
WITH names AS (
    SELECT key, extent FROM touched
    UNION ALL SELECT pages.key, extent FROM touched CROSS JOIN pages
        ON alias_of = touched.key AND alias_of != ''
)
UPDATE pages SET stale = 1 WHERE file != '' AND version != '' AND NOT stale AND (
    key IN (SELECT key FROM touched UNION ALL SELECT alias_of FROM touched CROSS JOIN pages USING (key))
    OR id IN (
        SELECT source FROM names CROSS JOIN refs ON target = key
        WHERE extent = {Extent.PLACE} OR extent = {Extent.ANCHORS} AND anchor != ''
    )
)"""


class References:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def touch(self, key: str, extent: Extent) -> None:
        self._database.execute(_TOUCH, (key, extent))

    def update(self, source: int, key: str, before: Outline, after: Outline) -> None:
        old, new = _references(key, before), _references(key, after)
        if old:
            rows = ((*reference, source) for reference in old - new)
            self._database.executemany("DELETE FROM refs WHERE (target, anchor, source) = (?, ?, ?)", rows)
        self.add(source, new - old)
        self._touch_anchored(old ^ new)

    def add(self, source: int, references: Iterable[tuple[str, str]]) -> None:
        rows = ((*reference, source) for reference in references)
        self._database.executemany("INSERT OR IGNORE INTO refs VALUES (?, ?, ?)", rows)

    def remove_all(self, source: int) -> None:
        """For a page with no draft to say what it links to."""
        # Such pages come from a clone, all at once, so the index pays for itself.
        self._database.execute("CREATE INDEX IF NOT EXISTS refs_source ON refs (source)")
        query = "SELECT target, anchor FROM refs WHERE source = ?"
        self._touch_anchored(self._database.execute(query, (source,)).fetchall())
        self._database.execute("DELETE FROM refs WHERE source = ?", (source,))

    def linked_anchors(self, key: str) -> set[str]:
        """The anchors of a page that something links to, by any of its URLs."""
        query = """SELECT DISTINCT anchor FROM refs WHERE anchor > '' AND target IN (
            SELECT ?1 UNION ALL SELECT key FROM pages WHERE alias_of = ?1 AND alias_of != '')"""
        return {anchor for (anchor,) in self._database.execute(query, (key,))}

    def mark_stale(self) -> None:
        """Flag each page whose file may have changed through what was touched."""
        self._database.execute(_MARK_STALE)
        self._database.execute("DELETE FROM touched")

    def _touch_anchored(self, references: Iterable[tuple[str, str]]) -> None:
        if keys := {target for target, anchor in references if anchor}:
            self._database.executemany(_TOUCH, ((key, Extent.INCOMING) for key in keys))


def _references(own_key: str, outline: Outline) -> set[tuple[str, str]]:
    found = set()
    for target in (*outline.targets, *outline.images):
        url = target.partition("#")[0]
        if not url or urls.is_web(url):
            found.add((urls.key(url) if url else own_key, marks.anchor_of(target)))
    return found
