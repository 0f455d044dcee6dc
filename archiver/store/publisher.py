"""Bringing the files of stale pages up to date: render each, compare it, and write it if it differs."""

from collections.abc import Iterator
from pathlib import Path
from sqlite3 import Connection

from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.errors import ArchiverError
from archiver.model.saved import DraftInfo, Revision, StoredPage
from archiver.store import front_matter, names, page_rows
from archiver.store.blobs import Blobs
from archiver.store.catalog import Catalog
from archiver.store.linker import Linker, without_links
from archiver.store.references import References
from archiver.store.visible_files import VisibleFiles

_PAGES_IN_STEP = 50


class Publisher:
    """One pass. Whatever a change of the catalogue between its steps outdates is stale for the next."""

    def __init__(self, database: Connection, catalog: Catalog, blobs: Blobs, files: VisibleFiles, root: Path):
        self._database = database
        self._catalog = catalog
        self._blobs = blobs
        self._references = References(database)
        self._files = files
        self._root = root
        self._linker = Linker(database, blobs, self._references, root)

    def steps(self) -> Iterator[int]:
        """Yields after each few pages the number of files that changed."""
        self._catalog.resolve_aliases()
        self._references.mark_stale()
        for file, url, written in self._database.execute("SELECT * FROM trash"):
            self._files.remove(file, url, written)
        self._files.flush()
        self._database.execute("DELETE FROM trash")
        restored = self._write_restored()
        query = f"SELECT * FROM pages WHERE stale ORDER BY id LIMIT {_PAGES_IN_STEP}"
        while pages := list(map(page_rows.decode, self._database.execute(query))):
            digests = [
                restored.get(page.file) or self._write_main_file(page, page.file in restored)
                for page in pages
            ]
            for page in pages:
                self._write_assets(page)
            self._files.flush()
            changed = sum(map(self._note_written, pages, digests))
            self._database.commit()
            yield changed
        self._database.execute("DELETE FROM restored")

    def _write_restored(self) -> dict[str, str]:
        """Write the files that `restore` has asked for, and return the SHA-256 of each.

        That is "" for a file whose bytes are not kept, and which must be rendered from its draft.
        """
        done = {}
        for file, url, expected, sha256 in self._database.execute("SELECT * FROM restored"):
            done[file] = sha256
            if not sha256:
                self._files.remove(file)
            elif self._files.sha256(file) == sha256:
                continue
            elif self._blobs.has_original(sha256):
                self._files.write(file, self._files.spool(self._blobs.original_chunks(sha256)), url, expected)
            else:
                done[file] = ""
                if url:
                    self._database.execute(
                        "UPDATE pages SET stale = 1 WHERE key = ? AND version != ''", (urls.key(url),)
                    )
        self._files.flush()
        return done

    def _write_main_file(self, page: StoredPage, is_restored: bool) -> str:
        """Returns the SHA-256 of what the file is to hold."""
        revision = page.revision
        assert revision
        # A page from a clone whose source is as the index says should give the same file.
        is_same_source = page.change == "refetched" and revision.original == page.sha256
        has_file = self._files.has_content(page.file)
        if is_same_source and has_file and self._linker.links_to_unknown_anchors(self._info(page)):
            return page.written
        if has_file and not page.written:
            self._refuse_foreign_file(page, revision)
        content = self._render(page, revision)
        sha256, expected = content.sha256(), page.written
        if has_file and sha256 == page.written and not is_restored:
            content.discard()  # so an edit stays for as long as the page does not change
            return sha256
        if is_same_source and has_file and self._is_edited_in_clone(page, content):
            expected = sha256
        self._files.write(page.file, content, page.url, expected, sha256)
        return sha256

    def _render(self, page: StoredPage, revision: Revision) -> Blob:
        if revision.type == "svg":
            from archiver.model.scripts import svg_without_scripts  # most runs need no lxml in this process

            return Blob(svg_without_scripts(b"".join(self._blobs.original_chunks(revision.original))))
        if not revision.draft:
            return self._files.spool(self._blobs.original_chunks(revision.original))
        return self._files.spool(
            map(str.encode, self._linker.markdown(page, revision.draft, self._info(page)))
        )

    def _write_assets(self, page: StoredPage) -> None:
        if page.assets and (revision := page.revision):
            contents = [self._blobs.asset(revision.draft, asset) for asset in self._info(page).assets]
            contents.append(self._blobs.original_chunks(revision.original))  # named only if it is partial
            for file, content in zip(page.assets, contents, strict=False):
                self._files.write(file, self._files.spool(content))

    def _note_written(self, page: StoredPage, sha256: str) -> bool:
        """Tells whether the file changed."""
        has_changed = sha256 != page.written
        if page.written and has_changed:
            self._catalog.note_rewritten(page)
        elif page.change in ("revised", "refetched"):
            page.change = "unchanged"
        query = "UPDATE pages SET (written, stale, change, sha256, fetched_at) = (?, 0, ?, ?, ?) WHERE id = ?"
        self._database.execute(query, (sha256, page.change, page.sha256, page.fetched_at, page.id))
        return has_changed

    def _info(self, page: StoredPage) -> DraftInfo:
        return self._blobs.info(page.revision.draft if page.revision else "")

    def _is_edited_in_clone(self, page: StoredPage, content: Blob) -> bool:
        """Whether the file, which we did not write, says something that its unchanged source does not."""
        ours, theirs = (
            set(without_links(blob.read().decode(errors="replace")).split())
            for blob in (content, Blob(self._root / page.file))
        )
        return not theirs <= ours

    def _refuse_foreign_file(self, page: StoredPage, revision: Revision) -> None:
        """A file that the state has not written may still be from a run that was killed."""
        path = self._root / page.file
        if page.file.startswith(names.ASSET_FOLDER):
            is_own = (found := Blob(path).sha256()) == page.sha256
            is_own = is_own or (revision.type == "svg" and found == self._render(page, revision).sha256())
        else:
            url = front_matter.split(path.read_text("utf-8", "replace"))[0].get("url", "")
            is_own = urls.is_web(url) and urls.key(url) == page.key
        if not is_own:
            raise ArchiverError(f"{path} is not a file of this archive, and stands in the way: move it")
