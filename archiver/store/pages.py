"""The archive's catalogue: which URL has which file and content, and which are aliases."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

from archiver.model import limits, urls
from archiver.store import names
from archiver.store.blobs import Blobs, Outline
from archiver.store.references import Extent, References


@dataclass
class Version:
    """What a URL gave when it was last fetched."""

    original: str  # the SHA-256 of its bytes
    type: str
    extension: str  # for saving it raw
    fetched_at: str
    headers: dict[str, str] = field(default_factory=dict)  # the few that later runs need
    draft: str = ""  # empty for a file that is saved raw
    converter: str = ""  # the product's version and the options that made the draft
    failure: list[str] = field(default_factory=list)  # the kind and message of a failed conversion


@dataclass
class StoredPage:
    """A row of `pages`. It has a file, or is an alias, or both once it has moved."""

    id: int | None
    key: str
    url: str
    file: str = ""
    assets: list[str] = field(default_factory=list)  # further files: embedded images, a partial original
    leads_to: str = ""  # the key that it redirects to or, if it is a copy, that of the page with the file
    alias_of: str = ""  # where that ends, as of the last `settle_aliases`
    type: str = ""
    title: str = ""
    depth: int = 0
    starts: str = ""  # stands for the start URLs that `depth` is counted from
    tags: list[str] = field(default_factory=list)
    gone: bool = False
    # These two stay while the Markdown does, even if the bytes differ with each request.
    sha256: str = ""
    fetched_at: str = ""
    version: Version | None = None  # None for a redirect, and for a page known only from index.jsonl
    twin: str = ""  # equal for URLs that give the same bytes with the same links
    written: str = ""  # the SHA-256 of the file as it was last written
    stale: bool = False  # the file must be written again
    run: int = 0  # the last run that reached it
    change: str = ""  # in that run: added, changed, unchanged, gone, or revised until the linker knows


_COLUMNS = [column.name for column in fields(StoredPage)]
_REPLACE = f"REPLACE INTO pages ({', '.join(_COLUMNS)}) VALUES ({', '.join(f':{name}' for name in _COLUMNS)})"
_BATCH = 500


class Pages:
    def __init__(self, database: sqlite3.Connection, blobs: Blobs) -> None:
        self._database = database
        self._blobs = blobs
        self.references = References(database)
        self.changed_originals: list[str] = []  # keys of pages whose copies may be copies no longer

    def get(self, key: str) -> StoredPage | None:
        row = self._database.execute("SELECT * FROM pages WHERE key = ?", (key,)).fetchone()
        return _page(row) if row else None

    def get_or_new(self, url: str) -> StoredPage:
        """The URL's page, or else one that is not stored yet."""
        key = urls.key(url)
        return self.get(key) or StoredPage(None, key, urls.clean(url))

    def where(self, condition: str, *values: Any) -> Iterator[StoredPage]:
        """Pages in the order in which they were first saved. They may be changed on the way."""
        query = f"SELECT * FROM pages WHERE ({condition}) AND id > ? ORDER BY id LIMIT {_BATCH}"
        last = 0
        while rows := self._database.execute(query, (*values, last)).fetchall():
            last = rows[-1][0]
            yield from map(_page, rows)

    def put(self, page: StoredPage) -> None:
        encoded = {
            "assets": json.dumps(page.assets) if page.assets else "",
            "tags": " ".join(page.tags),
            "version": json.dumps(vars(page.version)) if page.version else "",
        }
        page.id = self._database.execute(_REPLACE, vars(page) | encoded).lastrowid

    def first_stale(self, count: int) -> list[StoredPage]:
        query = "SELECT * FROM pages WHERE stale ORDER BY id LIMIT ?"
        return list(map(_page, self._database.execute(query, (count,))))

    def count_stale(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM pages WHERE stale").fetchone()[0])

    def twin_of(self, twin: str) -> str:
        """The key of the first saved page that has this content, or ""."""
        query = "SELECT key FROM pages WHERE twin = ? AND file != '' AND NOT gone ORDER BY id LIMIT 1"
        row = self._database.execute(query, (twin,)).fetchone()
        return row[0] if row else ""

    def save(self, page: StoredPage, version: Version, outline: Outline) -> Outline | None:
        """Give the page this content; the linker writes its files. Returns what it held, if that differs."""
        old = page.version if page.file else None
        page.version = version
        if old and (old.draft or old.original) == (version.draft or version.original):
            self.put(page)
            return None
        before = self._blobs.outline(old.draft) if old else Outline()
        if page.id and page.file and not old:
            self.references.remove_all(page.id)
        self._name_files(page, version, outline)
        page.type, page.title, page.stale = version.type, outline.metadata.title, True
        self.put(page)
        assert page.id
        self.references.update(page.id, page.key, before, outline)
        return before

    def refresh(self, page: StoredPage, version: Version, outline: Outline, twin: str) -> None:
        """Save what a run has fetched, and note whether that adds or changes the page."""
        if page.twin not in ("", twin):
            self.changed_originals.append(page.key)
        page.leads_to, page.twin = "", twin
        had_draft = bool(page.file and page.version)
        if not page.file:
            page.change, page.sha256, page.fetched_at = "added", version.original, version.fetched_at
        elif page.gone:
            page.gone, page.change = False, "changed"
        before = self.save(page, version, outline)
        if before and page.change != "added":
            if page.change == "changed" or (had_draft and _link_keys(before) != _link_keys(outline)):
                self.accept_change(page)
            else:
                page.change = "revised"
            self.put(page)

    def accept_change(self, page: StoredPage) -> None:
        assert page.version
        page.change = "added" if page.change == "added" else "changed"
        if page.sha256 != page.version.original:
            self.supersede(page.sha256, page.url, page.fetched_at)
            page.sha256, page.fetched_at = page.version.original, page.version.fetched_at

    def supersede(self, sha256: str, url: str, fetched_at: str) -> None:
        """Keep an original that no page shows, until the archive is pruned."""
        self._database.execute("INSERT OR IGNORE INTO superseded VALUES (?, ?, ?)", (sha256, url, fetched_at))

    def settle_aliases(self) -> None:
        """Follow each redirect to its end. Until then they may be recorded in any order."""
        for page in self.where("leads_to != '' OR alias_of != ''"):
            if page.alias_of != (end := self._end_of(page)):
                self._touch_place(page)
                page.alias_of = end
                self.put(page)

    def _end_of(self, page: StoredPage) -> str:
        start = page.key
        for _ in range(limits.REDIRECTS + 1):
            is_copy = page.version and not page.file
            if is_copy or not (onward := self.get(page.leads_to)) or not onward.leads_to:
                return "" if page.leads_to == start else page.leads_to
            page = onward
        return ""

    def lose(self, page: StoredPage, run: int) -> None:
        if not page.file:
            self._remove(page)
        elif not page.gone:
            page.gone, page.run, page.change = True, run, "gone"
            self.changed_originals.append(page.key)
            self.put(page)

    def prune(self) -> int:
        """Remove gone pages and superseded originals, and return the number of pages."""
        count = 0
        for page in self.where("gone"):
            self._remove(page)
            if page.leads_to:
                self.put(StoredPage(None, page.key, page.url, leads_to=page.leads_to, depth=page.depth))
            count += 1
        self.settle_aliases()
        for page in self.where("file = '' AND alias_of NOT IN (SELECT key FROM pages WHERE file != '')"):
            self._remove(page)
        self._database.execute("DELETE FROM superseded")
        return count

    def _remove(self, page: StoredPage) -> None:
        assert page.id
        if page.file and page.version:
            self.references.update(page.id, page.key, self._blobs.outline(page.version.draft), Outline())
        elif page.file:
            self.references.remove_all(page.id)
        self._discard({page.file, *page.assets})
        self._touch_place(page)
        self._database.execute("DELETE FROM pages WHERE id = ?", (page.id,))

    def _touch_place(self, page: StoredPage) -> None:
        """The page's URL is about to lead elsewhere, which also takes links away from its old target."""
        self.references.touch(page.key, Extent.PLACE)
        if page.alias_of:
            self.references.touch(page.alias_of, Extent.INCOMING)

    def _name_files(self, page: StoredPage, version: Version, outline: Outline) -> None:
        raw = names.raw_file(page.key, version.extension) if outline.warnings or not version.draft else ""
        file = names.page_file(page.key) if version.draft else raw
        assets = [names.asset_file(page.key, asset) for asset in outline.assets]
        if outline.warnings:
            assets.append(raw)
        self._discard({page.file, *page.assets} - {file, *assets})
        self.references.touch(page.key, Extent.ANCHORS if file == page.file else Extent.PLACE)
        page.file, page.assets = file, assets

    def _discard(self, files: set[str]) -> None:
        if files := files - {""}:
            self._database.executemany("REPLACE INTO trash VALUES (?)", ((file,) for file in files))


def _page(row: tuple[Any, ...]) -> StoredPage:
    values = dict(zip(_COLUMNS, row, strict=True))
    values["assets"] = json.loads(values["assets"]) if values["assets"] else []
    values["tags"] = values["tags"].split()
    values["version"] = Version(**json.loads(values["version"])) if values["version"] else None
    return StoredPage(**values)


def _link_keys(outline: Outline) -> set[str]:
    return {urls.key(link.url) for link in outline.links}
