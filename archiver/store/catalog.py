"""The catalogue: which URL has which file and content, and which are aliases.

A change is first staged. The crawl sees it, but readers and the visible files do not until `apply`.
"""

from collections.abc import Iterator
from dataclasses import replace
from sqlite3 import Connection
from typing import Any

from archiver.model import limits, urls
from archiver.model.saved import DraftInfo, Revision, StoredPage
from archiver.store import names, page_rows
from archiver.store.blobs import Blobs
from archiver.store.database import count
from archiver.store.references import Extent, References

_CURRENT = """(SELECT * FROM staged_pages UNION ALL SELECT * FROM pages
    WHERE NOT EXISTS (SELECT 1 FROM staged_pages AS staged WHERE staged.key = pages.key))"""
# Most rows of a refresh differ only in what no file shows, and are applied in one statement.
_SHOWS_THE_SAME = """EXISTS (SELECT 1 FROM pages WHERE pages.key = staged_pages.key AND file != ''
    AND NOT staged_pages.stale AND (url, file, gone, leads_to, version) = (staged_pages.url,
        staged_pages.file, staged_pages.gone, staged_pages.leads_to, staged_pages.version))"""
_APPLY_UNSHOWN = f"""INSERT INTO pages SELECT * FROM staged_pages WHERE {_SHOWS_THE_SAME}
    ON CONFLICT (id) DO UPDATE SET (depth, starts, tags, twin, run) =
        (excluded.depth, excluded.starts, excluded.tags, excluded.twin, excluded.run),
    change = CASE run WHEN excluded.run THEN change ELSE 'unchanged' END"""


class Catalog:
    def __init__(self, database: Connection, blobs: Blobs, references: References) -> None:
        self._database = database
        self._blobs = blobs
        self._references = references
        self._last_id = 0
        self.applies_at_once = False  # an archive with no pages yet has nothing to protect

    def get(self, key: str) -> StoredPage | None:
        return page_rows.get(self._database, _CURRENT, key)

    def get_or_new(self, url: str) -> StoredPage:
        """The URL's page, or else one that is not stored yet."""
        key = urls.key(url)
        return self.get(key) or StoredPage(None, key, urls.clean(url))

    def applied(self, key: str) -> StoredPage | None:
        """The page as it was before any staged change."""
        return page_rows.get(self._database, "pages", key)

    def key_with_content(self, content_key: str) -> str:
        """The key of the first saved page that has this content, or ""."""
        query = f"SELECT id, key FROM {_CURRENT} WHERE twin = ? AND file != '' AND NOT gone"
        return str(min(self._database.execute(query, (content_key,)), default=(0, ""))[1])

    def duplicates_of(self, key: str) -> Iterator[StoredPage]:
        condition = "leads_to = ? AND leads_to != '' AND twin != '' AND file = ''"
        return page_rows.where(self._database, _CURRENT, condition, key)

    def not_reached(self, run: int) -> Iterator[StoredPage]:
        return page_rows.where(self._database, _CURRENT, "run != ?", run)

    def saved(self) -> Iterator[StoredPage]:
        return self._where("file != ''")

    def saved_and_aliases(self) -> Iterator[StoredPage]:
        return self._where("file != '' OR alias_of != ''")

    @property
    def is_empty(self) -> bool:
        return not self._database.execute("SELECT 1 FROM pages WHERE file != ''").fetchone()

    def count_gone(self) -> int:
        return count(self._database, "pages WHERE gone")

    def count_changes(self, run: int) -> dict[str, int]:
        query = "SELECT change, count(*) FROM pages WHERE run = ? AND file != '' GROUP BY 1"
        return dict(self._database.execute(query, (run,)))

    def urls_with_change(self, run: int, change: str) -> list[str]:
        query = "SELECT url FROM pages WHERE run = ? AND change = ? AND file != '' ORDER BY url"
        return [url for (url,) in self._database.execute(query, (run, change))]

    def last_fetched_at(self) -> str:
        return str(self._database.execute("SELECT max(fetched_at) FROM pages").fetchone()[0])

    def stage(self, page: StoredPage) -> None:
        if not page.id:
            query = "SELECT max(id) FROM pages UNION ALL SELECT max(id) FROM staged_pages"
            self._last_id = self._last_id or max(id or 0 for (id,) in self._database.execute(query))
            page.id = self._last_id = self._last_id + 1
        if self.applies_at_once:
            self._apply_page(replace(page))
        else:
            page_rows.put(self._database, "staged_pages", page)

    def stage_content(self, page: StoredPage, revision: Revision, info: DraftInfo) -> None:
        """Give the page this content, and name its files."""
        if not (page.file and page.revision and page.revision.content == revision.content):
            raw = names.raw_file(page.key, revision.extension) if info.warnings or not revision.draft else ""
            page.file = names.page_file(page.key) if revision.draft else raw
            page.assets = [names.asset_file(page.key, asset) for asset in info.assets]
            page.assets += [raw] if info.warnings else []
            page.type, page.title = revision.type, info.metadata.title
        page.revision = revision
        self.stage(page)

    def stage_gone(self, page: StoredPage, run: int) -> None:
        """The site no longer has this URL. A file stays until the archive is pruned."""
        if not page.file:
            self.stage(StoredPage(page.id, page.key, page.url, run=run))
        elif not page.gone:
            self.stage(replace(page, gone=True, run=run))

    def apply(self) -> None:
        self._database.execute(_APPLY_UNSHOWN)
        for page in page_rows.where(self._database, "staged_pages", f"NOT {_SHOWS_THE_SAME}"):
            self._apply_page(page)
        self.discard()

    def discard(self) -> None:
        self._database.execute("DELETE FROM staged_pages")

    def prune(self) -> int:
        """Remove gone pages and superseded originals, and return the number of pages."""
        pruned = 0
        for page in self._where("gone"):
            self._apply_page(
                StoredPage(page.id, page.key, page.url, leads_to=page.leads_to, depth=page.depth)
            )
            pruned += 1
        self.resolve_aliases()
        for page in self._where("file = '' AND alias_of NOT IN (SELECT key FROM pages WHERE file != '')"):
            self._apply_page(StoredPage(page.id, page.key, page.url))
        self._blobs.forget_superseded()
        return pruned

    def resolve_aliases(self) -> None:
        """Follow each redirect to its end. Until then they may be recorded in any order."""
        for page in self._where("leads_to != '' OR alias_of != ''"):
            if page.alias_of != (end := self._end_of_redirects(page)):
                self._references.touch_place(page)
                page.alias_of = end
                self.put(page)

    def put(self, page: StoredPage) -> None:
        """Store a row as it is, for what describes the visible files and needs no staging."""
        page_rows.put(self._database, "pages", page)

    def accept_revision(self, page: StoredPage) -> None:
        """The page's new content has changed its file, so the index names the new original."""
        assert page.revision
        page.change = "added" if page.change == "added" else "changed"
        if page.sha256 != page.revision.original:
            self._blobs.supersede(page.sha256, page.url, page.fetched_at)
            page.sha256, page.fetched_at = page.revision.original, page.revision.fetched_at

    def _apply_page(self, new: StoredPage) -> None:
        """Replace a row, and note which files that affects. A row with no file that leads nowhere goes."""
        old = self.applied(new.key) or StoredPage(None, new.key, new.url)
        new.alias_of, new.written, new.stale = old.alias_of, old.written, old.stale or new.stale
        new.sha256, new.fetched_at = old.sha256, old.fetched_at
        new.change = old.change if old.run == new.run else "unchanged"
        if new.file:
            self._apply_content(old, new)
        elif old.file:
            self._references.replace(old, self._info(old), DraftInfo())
            new.sha256 = new.fetched_at = new.written = ""
        if obsolete := {old.file, *old.assets} - {new.file, *new.assets, ""}:
            self._database.executemany("REPLACE INTO trash VALUES (?)", ((file,) for file in obsolete))
        if not new.file and (old.file or not new.leads_to):
            self._references.touch_place(old)
        if new.file or new.leads_to:
            self.put(replace(new, stale=new.stale and bool(new.file)))
        else:
            self._database.execute("DELETE FROM pages WHERE key = ?", (new.key,))

    def _apply_content(self, old: StoredPage, new: StoredPage) -> None:
        if new.gone != old.gone:
            new.change = "gone" if new.gone else "changed"
        if not new.revision:
            return
        new.stale |= new.url != old.url
        if not old.file:
            new.change, new.sha256, new.fetched_at = "added", new.revision.original, new.revision.fetched_at
        elif old.revision and old.revision.content == new.revision.content:
            return
        elif new.change == "changed":
            self.accept_revision(new)
        elif new.change == "unchanged":
            new.change = "revised"
        new.stale = True
        self._references.replace(new, self._info(old), self._blobs.info(new.revision.draft))
        self._references.touch(new.key, Extent.ANCHORS if new.file == old.file else Extent.PLACE)

    def _info(self, page: StoredPage) -> DraftInfo | None:
        """What the page's file links to, or None if it is known only from that file."""
        if not page.file:
            return DraftInfo()
        return self._blobs.info(page.revision.draft) if page.revision else None

    def _end_of_redirects(self, page: StoredPage) -> str:
        start = page.key
        for _ in range(limits.REDIRECTS + 1):
            is_duplicate = page.revision and not page.file
            if is_duplicate or not (onward := self.applied(page.leads_to)) or not onward.leads_to:
                return "" if page.leads_to == start else page.leads_to
            page = onward
        return ""

    def _where(self, condition: str, *values: Any) -> Iterator[StoredPage]:
        return page_rows.where(self._database, "pages", condition, *values)
