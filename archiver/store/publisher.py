"""Bringing the files of stale pages up to date: render each, compare it, and write it if it differs."""

from collections.abc import Iterator
from pathlib import Path
from sqlite3 import Connection

from archiver.model import urls
from archiver.model.blob import Blob, spool
from archiver.model.errors import ArchiverError
from archiver.model.saved import StoredPage
from archiver.store import front_matter, names, page_rows
from archiver.store.blobs import Blobs
from archiver.store.catalog import Catalog
from archiver.store.files import remove, write_atomically
from archiver.store.linker import Linker
from archiver.store.references import References

_PAGES_IN_STEP = 50


class Publisher:
    """One pass. Whatever a change of the catalogue between its steps outdates is stale for the next."""

    def __init__(self, database: Connection, catalog: Catalog, blobs: Blobs, root: Path, scratch: Path):
        self._database = database
        self._catalog = catalog
        self._blobs = blobs
        self._references = References(database)
        self._root = root
        self._scratch = scratch
        self._linker = Linker(database, blobs, self._references, root)

    def steps(self) -> Iterator[int]:
        """Yields after each few pages the number of files that changed."""
        self._catalog.resolve_aliases()
        self._references.mark_stale()
        self._database.commit()  # no file may exist that the state does not know of
        for (file,) in self._database.execute("SELECT file FROM trash"):
            remove(self._root / file)
        self._database.execute("DELETE FROM trash")
        query = f"SELECT * FROM pages WHERE stale ORDER BY id LIMIT {_PAGES_IN_STEP}"
        while rows := self._database.execute(query).fetchall():
            changed = sum(self._publish(page_rows.decode(row)) for row in rows)
            self._database.commit()
            yield changed

    def _publish(self, page: StoredPage) -> bool:
        """Tells whether the file changed."""
        files = self._render(page)
        written = files[page.file].sha256() if files else page.written
        self._refuse_foreign_file(page)
        for name, content in files.items():
            write_atomically(self._root / name, content.chunks(), self._scratch)
            content.discard()
        if page.change == "revised":
            page.change = "unchanged"
            if written != page.written:
                self._catalog.accept_revision(page)
            self._catalog.put(page)
        self._database.execute("UPDATE pages SET written = ?, stale = 0 WHERE id = ?", (written, page.id))
        return written != page.written

    def _render(self, page: StoredPage) -> dict[str, Blob]:
        """The content of each of the page's files; none if they are better as they are."""
        revision = page.revision
        assert revision
        info = self._blobs.info(revision.draft)
        is_unchanged = page.change == "revised" and revision.original == page.sha256
        if is_unchanged and self._linker.links_to_unknown_anchors(info) and (self._root / page.file).exists():
            return {}
        contents = [self._blobs.asset(revision.draft, asset) for asset in info.assets]
        if revision.draft:
            contents.insert(0, map(str.encode, self._linker.markdown(page, revision.draft, info)))
        if info.warnings or not revision.draft:
            contents.append(self._blobs.original_chunks(revision.original))
        files = zip((page.file, *page.assets), contents, strict=True)
        return {name: spool(content, self._scratch) for name, content in files}

    def _refuse_foreign_file(self, page: StoredPage) -> None:
        """A file that the state has not written may still be from a run that was killed."""
        path = self._root / page.file
        if page.written or not path.exists():
            return
        if page.file.startswith(names.ASSET_FOLDER):
            is_own = Blob(path).sha256() == page.sha256
        else:
            url = front_matter.split(path.read_text("utf-8", "replace"))[0].get("url", "")
            is_own = urls.is_web(url) and urls.key(url) == page.key
        if not is_own:
            raise ArchiverError(f"{path} is not a file of this archive, and stands in the way: move it")
