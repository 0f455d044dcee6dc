"""Writes the files of stale pages, with each mark resolved against what the archive holds."""

import hashlib
import re
import sqlite3
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path

from archiver.model import marks, urls
from archiver.model.errors import ArchiverError
from archiver.store import front_matter, names
from archiver.store.blobs import Blobs, Outline
from archiver.store.files import write_atomically
from archiver.store.pages import Pages, StoredPage

_PAGES_IN_STEP = 50
_ANCHOR = re.compile(r'<a id="([^"]+)">')
# A page that has moved has both a file and an alias; links lead to where it went.
_PLACE = """SELECT file, CASE version WHEN '' THEN '' ELSE json_extract(version, '$.draft') END FROM pages
    WHERE key IN (?1, (SELECT alias_of FROM pages WHERE key = ?1)) AND file != '' ORDER BY key = ?1"""


class Linker:
    """One pass. Whatever a change of the catalogue between its steps outdates is stale for the next."""

    def __init__(self, database: sqlite3.Connection, pages: Pages, blobs: Blobs, root: Path, scratch: Path):
        self._database = database
        self._pages = pages
        self._blobs = blobs
        self._root = root
        self._scratch = scratch
        self._place = lru_cache(1 << 15)(self._find_place)
        self._anchors = lru_cache(1 << 10)(self._load_anchors)

    def link(self) -> Iterator[int]:
        """Yields after each few pages the number of files that changed."""
        self._pages.settle_aliases()
        self._pages.references.mark_stale()
        self._database.commit()  # no file may exist that the state does not know of
        for (file,) in self._database.execute("SELECT file FROM trash"):
            (self._root / file).unlink(missing_ok=True)
        self._database.execute("DELETE FROM trash")
        while pages := self._pages.first_stale(_PAGES_IN_STEP):
            changed = sum(map(self._write, pages))
            self._database.commit()
            yield changed

    def _write(self, page: StoredPage) -> bool:
        """Tells whether the file changed."""
        version = page.version
        assert version
        outline = self._blobs.outline(version.draft)
        if self._knows_less_than_file(page, outline):
            written = page.written
        elif version.draft:
            digest = hashlib.sha256()
            self._write_file(page, _hashed(self._markdown(page, version.draft, outline), digest))
            written = digest.hexdigest()
            contents = [self._blobs.asset(version.draft, asset) for asset in outline.assets]
            if outline.warnings:
                contents.append(self._blobs.original_chunks(version.original))
            for file, content in zip(page.assets, contents, strict=True):
                write_atomically(self._root / file, content, self._scratch)
        else:
            written = version.original
            self._write_file(page, self._blobs.original_chunks(written))
        if page.change == "revised":
            page.change = "unchanged"
            if written != page.written:
                self._pages.accept_change(page)
            self._pages.put(page)
        self._database.execute("UPDATE pages SET written = ?, stale = 0 WHERE id = ?", (written, page.id))
        return written != page.written

    def _knows_less_than_file(self, page: StoredPage, outline: Outline) -> bool:
        """In a clone, an unchanged page may link to anchors of one that has not been fetched again."""
        if page.change != "revised" or not page.version or page.version.original != page.sha256:
            return False
        places = (self._place(urls.key(url)) for url in outline.targets if "#" in url and urls.is_web(url))
        return (
            any(file.endswith(".md") and not draft for file, draft in places)
            and (self._root / page.file).exists()
        )

    def _write_file(self, page: StoredPage, content: Iterable[bytes]) -> None:
        path = self._root / page.file
        if not page.written and path.exists() and not self._is_own(page, path):
            raise ArchiverError(f"{path} is not a file of this archive, and stands in the way: move it")
        write_atomically(path, content, self._scratch)

    def _is_own(self, page: StoredPage, path: Path) -> bool:
        """Whether a run that was killed wrote this file."""
        if page.file.startswith(names.ASSET_FOLDER):
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == page.sha256
        url = front_matter.split(path.read_text("utf-8", "replace"))[0].get("url", "")
        return urls.is_web(url) and urls.key(url) == page.key

    def _markdown(self, page: StoredPage, draft: str, outline: Outline) -> Iterator[str]:
        yield front_matter.write(page.url, page.type, outline.metadata)
        linked = self._pages.references.linked_anchors(page.key)
        destination = partial(self._destination, page, draft)
        for piece in self._blobs.text(draft):
            yield marks.resolve(piece, destination, linked)

    def _destination(self, page: StoredPage, own_draft: str, kind: str, target: str) -> str:
        url, mark, fragment = target.partition("#")
        if not url:
            file, draft = page.file, own_draft
        elif not urls.is_web(url):
            is_asset = kind == marks.IMAGE and url.startswith(marks.ASSET)
            return names.asset_file(page.key, url.removeprefix(marks.ASSET)) if is_asset else target
        else:
            file, draft = self._place(urls.key(url))
            if not file or (kind == marks.IMAGE and draft):
                # The site's session ids would change the file with each refresh.
                return urls.clean(url) + mark + fragment if urls.site(url) == urls.site(page.url) else target
        landing = fragment and marks.fragment(marks.anchor_of(target), self._anchors(file, draft))
        return landing if landing and file == page.file else file + landing

    def _find_place(self, key: str) -> tuple[str, str]:
        """The file and the draft that a URL leads to."""
        return self._database.execute(_PLACE, (key,)).fetchone() or ("", "")

    def _load_anchors(self, file: str, draft: str) -> dict[str, str]:
        if draft or file.startswith(names.ASSET_FOLDER):
            return self._blobs.anchors(draft)
        # A page from a clone has no draft, and only its explicit anchors are known.
        path = self._root / file
        return dict.fromkeys(_ANCHOR.findall(path.read_text("utf-8", "replace")) if path.exists() else (), "")


def _hashed(pieces: Iterable[str], digest: "hashlib._Hash") -> Iterator[bytes]:
    for piece in pieces:
        digest.update(data := piece.encode())
        yield data
