"""An archive that is open for writing: its folders, its lock and its state."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from archiver.model.blob import Blob
from archiver.model.errors import ArchiverError
from archiver.store import contents, database, index
from archiver.store.adoption import adopt
from archiver.store.blobs import Blobs
from archiver.store.error_log import ErrorLog
from archiver.store.files import write_atomically
from archiver.store.linker import Linker
from archiver.store.pages import Pages, StoredPage
from archiver.store.records import Records

STATE_FOLDER = ".archiver"
STATE_FILE = f"{STATE_FOLDER}/state.db"
ANSWERS_FILE = f"{STATE_FOLDER}/answers.db"  # a language model's


def logs_folder(root: Path) -> Path:
    resolved = root.resolve()
    return resolved.parent / f"{resolved.name}_logs"


class Archive:
    def __init__(self, root: Path, state: Connection) -> None:
        self.root = root
        self.state = state
        self.scratch = (root / STATE_FOLDER / "tmp").absolute()
        self.blobs = Blobs(state)
        self.pages = Pages(state, self.blobs)
        self.records = Records(state)
        self.errors = ErrorLog(state, logs_folder(root))

    @property
    def is_empty(self) -> bool:
        return not self.state.execute("SELECT 1 FROM pages WHERE file != ''").fetchone()

    def lose(self, page: StoredPage, run: int) -> None:
        """The site no longer has this URL. Its file stays until the archive is pruned."""
        self.records.remove(page.key)
        if page.id:
            self.pages.lose(page, run)

    def publish(self) -> int:
        """Bring the visible files up to date with the state, and return how many pages that changed."""
        return sum(self.publication())

    def publication(self) -> Iterator[int]:
        """`publish` in steps. The state may change between them, if that is committed."""
        if not self.is_empty or database.fact(self.state, "index"):
            # Said first, so that the index files are known as ours even if this is killed half way.
            database.set_fact(self.state, "index", database.fact(self.state, "index") or "begun")
            yield from Linker(self.state, self.pages, self.blobs, self.root, self.scratch).link()
            self.state.commit()
            write_atomically(self.root / index.NAME, index.lines(self.state), self.scratch)
            write_atomically(self.root / contents.NAME, contents.lines(self.state), self.scratch)
            database.set_fact(self.state, "index", Blob(self.root / index.NAME).sha256())
        self.state.commit()
        self.errors.rewrite()

    def tidy(self) -> None:
        """Give back the space of what no page needs."""
        self.blobs.remove_unused()
        self.state.commit()
        self.state.executescript("PRAGMA incremental_vacuum")

    def catch_up(self) -> None:
        """Take in what has happened to the visible files since the last run."""
        published = database.fact(self.state, "index")
        if _has_content(self.root / index.NAME):
            if (found := Blob(self.root / index.NAME).sha256()) != published:
                adopt(self.root, self.pages)
                self.state.execute("UPDATE pages SET stale = 1 WHERE file != '' AND version != ''")
                database.set_fact(self.state, "index", found)
        elif not published and (self.root / contents.NAME).exists():
            raise ArchiverError(f"{self.root / contents.NAME} is not an archive's: choose another folder")
        files = self.state.execute("SELECT id, file, assets FROM pages WHERE written != '' AND version != ''")
        missing = [
            (id,)
            for id, file, assets in files
            if not all(_has_content(f"{self.root}/{name}") for name in (file, *json.loads(assets or "[]")))
        ]
        self.state.executemany("UPDATE pages SET stale = 1 WHERE id = ?", missing)


@contextmanager
def open_archive(root: Path) -> Iterator[Archive]:
    """What was not committed is undone on the way out. A run that saved nothing leaves nothing."""
    private = root / STATE_FOLDER
    made = [folder for folder in (private, root) if not folder.exists()]
    with database.disk_errors(root), ExitStack() as stack:
        make_state_folder(root)
        if not (lock := database.lock(private / "lock")):
            raise ArchiverError(f"another run is using {root}")
        stack.callback(_remove_if_unused, made)
        stack.enter_context(closing(lock))
        archive = Archive(root, stack.enter_context(closing(database.connect(root / STATE_FILE))))
        shutil.rmtree(archive.scratch, ignore_errors=True)
        archive.scratch.mkdir(exist_ok=True)
        stack.callback(shutil.rmtree, archive.scratch, ignore_errors=True)
        archive.catch_up()
        try:
            yield archive
        finally:
            archive.state.rollback()
            if archive.state.execute("SELECT 1 FROM blobs").fetchone():
                made.clear()


def make_state_folder(root: Path) -> None:
    """Git is told to ignore it."""
    (root / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
    if not _has_content(ignore := root / STATE_FOLDER / ".gitignore"):
        ignore.write_bytes(b"*\n")


def require_state(root: Path) -> None:
    if not (root / STATE_FILE).is_file():
        index.require(root)
        raise ArchiverError(
            f"{root} has no {STATE_FOLDER}/ with its originals, as in a git clone: crawl it once"
        )


def _has_content(path: Path | str) -> bool:
    """A power cut can leave a new file empty."""
    try:
        return os.stat(path).st_size > 0
    except FileNotFoundError:
        return False


def _remove_if_unused(made: list[Path]) -> None:
    for folder in made:
        with suppress(OSError):
            if folder.name == STATE_FOLDER:
                shutil.rmtree(folder)
            else:
                folder.rmdir()
