"""The catalogue: which URL has which file and content, and which are aliases.

A change is first staged. The crawl sees it, but readers and the visible files do not until `apply`.
"""

from collections.abc import Collection, Iterable, Iterator
from copy import copy
from dataclasses import replace
from sqlite3 import Connection
from typing import Any, Literal

from archiver.model import limits, urls
from archiver.model.saved import DraftInfo, Revision, StoredPage
from archiver.model.url_parameters import without_cache_busters
from archiver.store import names, page_rows
from archiver.store.blobs import Blobs
from archiver.store.database import count
from archiver.store.history import History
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
    def __init__(self, database: Connection, blobs: Blobs, references: References, history: History) -> None:
        self._database = database
        self._blobs = blobs
        self._references = references
        self._history = history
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

    def find(self, name: str) -> StoredPage | None:
        """The saved page that a URL, one of its aliases, or a file's name stands for."""
        if not urls.is_web(name):
            return next(self.where("file = ? AND file != ''", names.as_typed(name)), None)
        page = self.applied(urls.key(name))
        page = page if not page or page.file else self.applied(page.alias_of)
        return page if page and page.file else None

    def content_at(self, key: str) -> StoredPage | None:
        """The current page that a URL leads to, staged changes included."""
        page = self.get(key)
        for _ in range(limits.REDIRECTS):
            if not (page and page.leads_to):
                break
            page = self.get(page.leads_to)
        return page if page and page.file and not page.gone else None

    def with_other_query(self, key: str) -> list[StoredPage]:
        """The other saved pages whose URLs differ from this one only in cache-busters."""
        path, plain = key.partition("?")[0], without_cache_busters(key)
        if "?" not in key:
            return []
        rows = self._database.execute(
            f"SELECT key FROM {_CURRENT} WHERE key >= ? AND key < ? AND file != '' LIMIT 100",
            (path, path + "@"),
        )
        others = [other for (other,) in rows if other != key and without_cache_busters(other) == plain]
        return list(filter(None, map(self.get, others)))

    def key_with_content(self, content_key: str) -> str:
        """The key of the first saved page that has this content, or ""."""
        query = f"SELECT id, key FROM {_CURRENT} WHERE twin = ? AND file != '' AND NOT gone"
        return str(min(self._database.execute(query, (content_key,)), default=(0, ""))[1])

    def duplicates_of(self, key: str) -> Iterator[StoredPage]:
        condition = "leads_to = ? AND leads_to != '' AND twin != '' AND file = ''"
        return page_rows.where(self._database, _CURRENT, condition, key)

    def not_reached(self, run: int) -> Iterator[StoredPage]:
        return page_rows.where(self._database, _CURRENT, "run != ?", run)

    def spread(self, size: int, run: int) -> Iterator[StoredPage]:
        """Pages from all over the archive that the run has not reached."""
        rows = f"{_CURRENT} WHERE file LIKE '%.md' AND NOT gone AND run != ?"
        ids = [id for (id,) in self._database.execute(f"SELECT id FROM {rows} ORDER BY id", (run,))]
        return self.where(f"id IN ({', '.join(map(str, ids[:: len(ids) // size + 1]))})")

    def staged_additions(self) -> Iterator[StoredPage]:
        is_new = "file != '' AND key NOT IN (SELECT key FROM pages WHERE file != '')"
        return page_rows.where(self._database, "staged_pages", is_new)

    def saved(self) -> Iterator[StoredPage]:
        return self.where("file != ''")

    def saved_and_aliases(self) -> Iterator[StoredPage]:
        return self.where("file != '' OR alias_of != ''")

    @property
    def is_empty(self) -> bool:
        return not self._database.execute("SELECT 1 FROM pages WHERE file != ''").fetchone()

    def count_gone(self) -> int:
        return count(self._database, "pages WHERE gone")

    def count_changes(self, run: int) -> dict[str, int]:
        query = "SELECT change, count(*) FROM pages WHERE run = ? AND file != '' GROUP BY 1"
        return dict(self._database.execute(query, (run,)))

    def editions(self, kind: Literal["version", "language"]) -> Iterable[tuple[str, str, int]]:
        """The URL, the stated version or language and the depth of each web page; none if they all agree."""
        column = "manual_version" if kind == "version" else "language"
        stating = f"FROM pages WHERE file != '' AND type = 'html' AND NOT gone AND {column} != ''"
        if not self._database.execute(f"SELECT min({column}) < max({column}) {stating}").fetchone()[0]:
            return []
        return self._database.execute(f"SELECT url, {column}, depth {stating} ORDER BY depth, url")

    def urls_with_change(self, run: int, change: str) -> list[str]:
        query = "SELECT url FROM pages WHERE run = ? AND change = ? AND file != '' ORDER BY url"
        return [url for (url,) in self._database.execute(query, (run, change))]

    def last_fetched_at(self) -> str:
        return str(self._database.execute("SELECT max(fetched_at) FROM pages").fetchone()[0])

    def stage(self, page: StoredPage) -> None:
        if not page.id:
            page.id = self._new_id()
        if self.applies_at_once:
            self._apply_page(copy(page))
        else:
            page_rows.put(self._database, "staged_pages", page)

    def stage_content(self, page: StoredPage, revision: Revision, info: DraftInfo) -> None:
        """Give the page this content, and name its files."""
        if not (page.file and page.revision and page.revision.content == revision.content):
            raw = names.raw_file(page.key, revision.extension) if info.warnings or not revision.draft else ""
            page.file = names.page_file(page.key) if revision.draft else raw
            page.assets = [names.asset_file(page.key, asset) for asset in info.assets]
            page.assets += [raw] if info.warnings else []
            page.type, page.title = revision.type, info.metadata.title or revision.given_name
            page.version, page.language = info.metadata.version, info.metadata.language
        page.revision = revision
        self.stage(page)

    def stage_gone(self, page: StoredPage, run: int) -> None:
        """The site no longer has this URL. A file stays until the archive is pruned."""
        if not page.file:
            self.stage(StoredPage(page.id, page.key, page.url, run=run))
        elif not page.gone:
            self.stage(replace(page, gone=True, run=run))

    def unstage(self, key: str) -> None:
        self._database.execute("DELETE FROM staged_pages WHERE key = ?", (key,))

    def apply(self, withheld: str = "") -> None:
        """`withheld` is a query for the keys that stay staged, with the duplicates of those pages."""
        is_due = f"key NOT IN ({withheld}) AND (file != '' OR leads_to NOT IN ({withheld}))"
        self._history.record_depths("staged_pages")
        self._database.execute(_APPLY_UNSHOWN)
        for page in page_rows.where(self._database, "staged_pages", f"{is_due} AND NOT {_SHOWS_THE_SAME}"):
            self._apply_page(page)
        self._database.execute(f"DELETE FROM staged_pages WHERE {is_due}")

    def discard(self) -> None:
        self._database.execute("DELETE FROM staged_pages")

    def remove_file(self, page: StoredPage) -> None:
        """A page that has moved stays as an alias."""
        self._apply_page(StoredPage(page.id, page.key, page.url, leads_to=page.leads_to, depth=page.depth))

    def remove(self, page: StoredPage) -> None:
        self._apply_page(StoredPage(page.id, page.key, page.url))

    def rename(self, page: StoredPage, key: str) -> StoredPage:
        """Give a page the key that its URL has by today's rules. Its file keeps its name."""
        self._history.record_row(page.key)
        self._references.retarget(page.key, key)
        self.put(page := replace(page, key=key, url=urls.clean(page.url), stale=bool(page.revision)))
        return page

    def restore(self, key: str, row: StoredPage | None) -> None:
        """Put a row back as it was, and have its file written with the bytes that it had."""
        old = self.applied(key)
        if old and old.file:
            self._database.execute("DELETE FROM restored WHERE file = ?", (old.file,))
        if not row:
            if old:
                self.remove(old)
            return
        page = replace(
            row, id=old.id if old else self._new_id(), run=0, stale=bool(row.file and row.revision)
        )
        self._apply_page(page)
        if row.file:
            self.restore_file(row.file, row.written, row.url, page.written)
            written = page.written if row.revision else row.written
            self.put(replace(page, sha256=row.sha256, fetched_at=row.fetched_at, written=written, change=""))

    def restore_file(self, file: str, sha256: str, url: str = "", expected: str = "") -> None:
        """Have the next publication give a file this content; "" removes one that is no URL's own."""
        if sha256 or not url:
            self._database.execute("REPLACE INTO restored VALUES (?, ?, ?, ?)", (file, url, expected, sha256))

    def forget_content(self, blobs: Collection[str]) -> list[str]:
        """Make the pages that depend on these blobs known only from their files, and return their URLs."""
        lost = []
        for page in self.where("version != ''"):
            if page.revision and (page.revision.original in blobs or page.revision.draft in blobs):
                self.put(replace(page, revision=None, stale=False))
                lost.append(page.url)
        query = "UPDATE page_history SET version = '' WHERE version != '' AND instr(version, ?)"
        self._database.executemany(query, ((blob,) for blob in blobs))
        return lost

    def resolve_aliases(self) -> None:
        """Follow each redirect to its end. Until then they may be recorded in any order."""
        for page in self.where("leads_to != '' OR alias_of != ''"):
            if page.alias_of != (end := self._end_of_redirects(page)):
                self._references.touch_place(page)
                page.alias_of = end
                self.put(page)

    def put(self, page: StoredPage) -> None:
        """Store a row as it is, for what describes the visible files and needs no staging."""
        self._history.record_row(page.key)
        page_rows.put(self._database, "pages", page)

    def note_rewritten(self, page: StoredPage) -> None:
        """The page's file has changed. If that is for its new content, the index names the new original."""
        self._history.record_row(page.key)
        if (
            page.revision
            and page.change in ("revised", "refetched", "added")
            and page.sha256 != page.revision.original
        ):
            page.sha256, page.fetched_at = page.revision.original, page.revision.fetched_at
        page.change = page.change if page.change in ("added", "gone") else "changed"

    def _new_id(self) -> int:
        query = "SELECT max(id) FROM pages UNION ALL SELECT max(id) FROM staged_pages"
        self._last_id = 1 + max(self._last_id, *(id or 0 for (id,) in self._database.execute(query)))
        return self._last_id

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
            rows = ((file, *((old.url, old.written) if file == old.file else ("", ""))) for file in obsolete)
            self._database.executemany("REPLACE INTO trash VALUES (?, ?, ?)", rows)
            new.written = "" if old.file in obsolete else new.written
        if not new.file and (old.file or not new.leads_to):
            self._references.touch_place(old)
        if new.file or new.leads_to:
            new.stale &= bool(new.file)
            self.put(new)
        else:
            self._history.record_row(new.key)
            self._database.execute("DELETE FROM pages WHERE key = ?", (new.key,))

    def _apply_content(self, old: StoredPage, new: StoredPage) -> None:
        if new.gone != old.gone:
            new.change = "gone" if new.gone else "changed"
        new.stale |= new.url != old.url and bool(new.revision)
        if old.file and _content(old) == _content(new):
            return
        if new.revision and (not old.file or (new.file, new.gone) != (old.file, old.gone)):
            new.change = "changed" if old.file else "added"
            if new.sha256 != new.revision.original:
                new.sha256, new.fetched_at = new.revision.original, new.revision.fetched_at
        elif new.change != "added":
            new.change = "revised" if old.revision else "refetched"
        new.stale = bool(new.revision)
        self._references.replace(new, self._info(old), self._info(new) or DraftInfo())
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

    def where(self, condition: str, *values: Any) -> Iterator[StoredPage]:
        """Applied pages, by a condition in SQL. For the store's own modules."""
        return page_rows.where(self._database, "pages", condition, *values)


def _content(page: StoredPage) -> str:
    return page.revision.content if page.revision else ""
