"""An archive's state with its parts, opened for writing under its lock, or for reading."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from archiver.model.blob import Blob
from archiver.model.crawl import RunState
from archiver.model.errors import ArchiverError
from archiver.store import contents, database, index
from archiver.store.adoption import adopt
from archiver.store.blobs import Blobs
from archiver.store.catalog import Catalog
from archiver.store.encoding import RUN
from archiver.store.error_log import ErrorLog
from archiver.store.files import write_atomically
from archiver.store.frontier import Frontier, StoredCounters
from archiver.store.publisher import Publisher
from archiver.store.records import Records
from archiver.store.references import References
from archiver.store.templates import Templates

STATE_FOLDER = ".archiver"
STATE_FILE = f"{STATE_FOLDER}/state.db"
ANSWERS_FILE = f"{STATE_FOLDER}/answers.db"  # a language model's


def logs_folder(root: Path) -> Path:
    resolved = root.resolve()
    return resolved.parent / f"{resolved.name}_logs"


class Archive:
    def __init__(self, root: Path, connection: Connection) -> None:
        self.root = root
        self._database = connection
        self.scratch = (root / STATE_FOLDER / "tmp").absolute()
        self.facts = database.Facts(connection)
        self.frontier = Frontier(connection)
        self.counters = StoredCounters(connection)
        self.blobs = Blobs(connection)
        self.references = References(connection)
        self.catalog = Catalog(connection, self.blobs, self.references)
        self.records = Records(connection)
        self.templates = Templates(connection, root, self.scratch)
        self.errors = ErrorLog(connection, logs_folder(root))

    def commit(self) -> None:
        self._database.commit()

    def latest_run(self) -> RunState:
        return RUN.decode(self.facts["run"] or {})

    def save_run(self, run: RunState) -> None:
        self.facts["run"] = RUN.encode(run)

    def apply_staged(self) -> None:
        self.catalog.apply()
        self.records.apply()

    def count_stale(self) -> int:
        return database.count(self._database, "pages WHERE stale")

    def publish(self) -> int:
        """Bring the visible files up to date with the catalogue, and return how many pages that changed."""
        return sum(self.publication())

    def publication(self) -> Iterator[int]:
        """`publish` in steps. The state may change between them, if that is committed."""
        if not self.catalog.is_empty or self.facts["index"]:
            # Said first, so that the index files are known as ours even if this is killed half way.
            self.facts["index"] = self.facts["index"] or "begun"
            yield from Publisher(self._database, self.catalog, self.blobs, self.root, self.scratch).steps()
            self.commit()
            write_atomically(self.root / index.NAME, index.lines(self._database), self.scratch)
            write_atomically(self.root / contents.NAME, contents.lines(self._database), self.scratch)
            self.facts["index"] = Blob(self.root / index.NAME).sha256()
        self.commit()
        self.errors.rewrite()

    def free_space(self) -> None:
        """Remove the blobs that no page needs."""
        self.blobs.remove_unused()
        self.commit()
        self._database.executescript("PRAGMA incremental_vacuum")

    def adopt_files(self) -> None:
        """Take in what has happened to the visible files since the last run."""
        published = self.facts["index"]
        if _has_content(self.root / index.NAME):
            if (found := Blob(self.root / index.NAME).sha256()) != published:
                adopt(self.root, self._database, self.catalog, self.references)
                self.facts["index"] = found
        elif not published and (self.root / contents.NAME).exists():
            raise ArchiverError(f"{self.root / contents.NAME} is not an archive's: choose another folder")
        query = "SELECT id, file, assets FROM pages WHERE written != '' AND version != ''"
        missing = [
            (id,)
            for id, file, assets in self._database.execute(query)
            if not all(_has_content(f"{self.root}/{name}") for name in (file, *json.loads(assets or "[]")))
        ]
        self._database.executemany("UPDATE pages SET stale = 1 WHERE id = ?", missing)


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
        connection = stack.enter_context(database.open_for_writing(root / STATE_FILE))
        archive = Archive(root, connection)
        shutil.rmtree(archive.scratch, ignore_errors=True)
        archive.scratch.mkdir(exist_ok=True)
        stack.callback(shutil.rmtree, archive.scratch, ignore_errors=True)
        archive.adopt_files()
        try:
            yield archive
        finally:
            connection.rollback()
            if not archive.blobs.is_empty:
                made.clear()


@contextmanager
def read_archive(root: Path) -> Iterator[Archive | None]:
    """The state as it is at this moment, not to be changed; None where there is none, as in a git clone."""
    if not (root / STATE_FILE).is_file():
        yield None
        return
    with database.open_for_reading(root / STATE_FILE) as connection:
        yield Archive(root, connection) if connection else None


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
