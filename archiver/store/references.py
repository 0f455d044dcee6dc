"""Which page links to which anchor of which URL, and so which files a change affects."""

import sqlite3
from collections.abc import Iterable
from enum import IntEnum

from archiver.model import marks, urls
from archiver.model.saved import DraftInfo, StoredPage


class Extent(IntEnum):
    """What has changed about a URL. Each includes those before it."""

    INCOMING = 0  # which of its anchors are linked to
    ANCHORS = 1  # which anchors it has
    PLACE = 2  # which file it leads to


_TOUCH = """INSERT INTO touched VALUES (?, ?)
    ON CONFLICT (key) DO UPDATE SET extent = max(extent, excluded.extent)"""
# A link may reach a page through any of its aliases.
_TO_PAGE = "target IN (SELECT ?1 UNION ALL SELECT key FROM pages WHERE alias_of = ?1 AND alias_of != '')"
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

    def touch_place(self, page: StoredPage) -> None:
        """The page's URL is about to lead elsewhere, which also takes links away from its old target."""
        self.touch(page.key, Extent.PLACE)
        if page.alias_of:
            self.touch(page.alias_of, Extent.INCOMING)

    def replace(self, page: StoredPage, before: DraftInfo | None, after: DraftInfo) -> None:
        """Record a change of the page's links. `before` is None if there is no draft to tell them."""
        assert page.id
        old = _references(page.key, before) if before else self._from_source(page.id)
        new = _references(page.key, after)
        if old:
            rows = ((*reference, page.id) for reference in old - new)
            self._database.executemany("DELETE FROM refs WHERE (target, anchor, source) = (?, ?, ?)", rows)
        self.add(page.id, new - old)
        if keys := {target for target, anchor in old ^ new if anchor}:
            self._database.executemany(_TOUCH, ((key, Extent.INCOMING) for key in keys))

    def add(self, source: int, references: Iterable[tuple[str, str]]) -> None:
        rows = ((*reference, source) for reference in references)
        self._database.executemany("INSERT OR IGNORE INTO refs VALUES (?, ?, ?)", rows)

    def retarget(self, old_key: str, new_key: str) -> None:
        self._database.execute("UPDATE OR REPLACE refs SET target = ? WHERE target = ?", (new_key, old_key))
        self.touch(new_key, Extent.PLACE)

    def is_linked(self, key: str) -> bool:
        """Whether a page's content links to the URL, or shows it."""
        return bool(self._database.execute(f"SELECT 1 FROM refs WHERE {_TO_PAGE}", (key,)).fetchone())

    def linked_anchors(self, key: str) -> set[str]:
        query = f"SELECT DISTINCT anchor FROM refs WHERE anchor > '' AND {_TO_PAGE}"
        return {anchor for (anchor,) in self._database.execute(query, (key,))}

    def linking_urls(self, key: str) -> list[str]:
        """The other current pages whose content links to a URL."""
        query = f"SELECT DISTINCT url FROM refs JOIN pages ON id = source WHERE {_TO_PAGE}"
        return [url for (url,) in self._database.execute(f"{query} AND NOT gone AND key != ?1", (key,))]

    def mark_stale(self) -> None:
        """Flag each page whose file may have changed through what was touched."""
        self._database.execute(_MARK_STALE)
        self._database.execute("DELETE FROM touched")

    def _from_source(self, source: int) -> set[tuple[str, str]]:
        # Pages without a draft come from a clone, all at once, so the index pays for itself.
        self._database.execute("CREATE INDEX IF NOT EXISTS refs_source ON refs (source)")
        return set(self._database.execute("SELECT target, anchor FROM refs WHERE source = ?", (source,)))


def _references(own_key: str, info: DraftInfo) -> set[tuple[str, str]]:
    found = set()
    for target in (*info.targets, *info.images):
        url = target.partition("#")[0]
        if not url or urls.is_web(url):
            found.add((urls.key(url) if url else own_key, marks.anchor_of(target)))
            page, anchor = urls.split_anchor(target)
            if target.partition("#")[2] != anchor:  # only the linker can tell a route from an anchor
                found.add((urls.key(page), marks.anchor_of(f"#{anchor}")))
    return found
