"""Every change to a file that users see. What the file held is first committed to the history."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from sqlite3 import Connection

from archiver.model import limits
from archiver.model.blob import Blob, spool
from archiver.store import names
from archiver.store.blobs import Blobs
from archiver.store.files import remove, write_atomically
from archiver.store.history import History


class VisibleFiles:
    """Changes wait until `flush`, which commits the state before it touches a file."""

    def __init__(self, database: Connection, blobs: Blobs, history: History, root: Path):
        self._database = database
        self._blobs = blobs
        self._history = history
        self._root = root
        self.scratch = (root / names.STATE_FOLDER / "tmp").absolute()
        self._waiting: list[tuple[Path, Blob | None]] = []
        self._waiting_bytes = 0

    def spool(self, chunks: Iterable[bytes]) -> Blob:
        return spool(chunks, self.scratch)

    def write(self, file: str, content: Blob, url: str = "", expected: str = "", sha256: str = "") -> None:
        """`expected` is the SHA-256 that the file has unless somebody has edited it. The blob is used up."""
        self._change(file, content, sha256 or content.sha256(), url, expected)

    def remove(self, file: str, url: str = "", expected: str = "") -> None:
        self._change(file, None, "", url, expected)

    def flush(self) -> None:
        self._database.commit()
        for path, content in self._waiting:
            if content:
                write_atomically(path, content.chunks(), self.scratch)
                content.discard()
            else:
                remove(path)
        self.cancel()

    def cancel(self) -> None:
        self._waiting, self._waiting_bytes = [], 0

    def edited_copy(self, run: int, file: str) -> Path:
        """Where an edited file is kept when a run replaces or removes it."""
        return self._root / names.STATE_FOLDER / "edited" / f"run-{run}" / file

    def has_content(self, file: str) -> bool:
        """A power cut can leave a new file empty."""
        try:
            return os.stat(f"{self._root}/{file}").st_size > 0
        except FileNotFoundError:
            return False

    def sha256(self, file: str) -> str:
        """Of the file as it is, less the line ends that git gives text on Windows; "" if it is missing."""
        path = self._root / file
        if not os.path.exists(path):
            return ""
        if file.startswith(names.ASSET_FOLDER):
            return Blob(path).sha256()
        digest = hashlib.sha256()
        with path.open("rb") as lines:
            while piece := lines.read(limits.MEGABYTE) + lines.readline():
                digest.update(piece.replace(b"\r\n", b"\n"))
        return digest.hexdigest()

    def _change(self, file: str, content: Blob | None, after: str, url: str, expected: str) -> None:
        path = self._root / file
        present = Blob(path) if os.path.exists(path) else None
        before = present.sha256() if present else ""
        if before == after or (present and after and self.sha256(file) == after):
            if content:
                content.discard()
            return
        is_known = not (present and present.size and expected) or expected in (before, self.sha256(file))
        is_edited = not (is_known or self._history.is_being_written(file, before))
        if present and is_edited:
            write_atomically(
                self.edited_copy(self._history.next_number, file), present.chunks(), self.scratch
            )
        if present:
            self._blobs.put_original(before, present)
            if content:  # the file may be edited before a diff needs this
                self._blobs.put_original(after, content)
        self._history.record_file(file, url, before, after, is_edited)
        self._waiting.append((path, content))
        self._waiting_bytes += content.size if content else 0
        if self._waiting_bytes > 8 * limits.MEGABYTE:
            self.flush()
