"""An archive's state with its parts, opened for writing under its lock, or for reading."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection

from archiver.model import urls
from archiver.model.crawl import RunState
from archiver.model.errors import ArchiverError
from archiver.model.history import Command, Run
from archiver.model.saved import StoredPage
from archiver.store import adoption, contents, database, front_matter, index, remembered
from archiver.store.blobs import Blobs
from archiver.store.catalog import Catalog
from archiver.store.checks import DOUBTFUL_KEYS, Checks
from archiver.store.encoding import RUN
from archiver.store.error_log import ErrorLog
from archiver.store.files import write_atomically
from archiver.store.frontier import Frontier, StoredCounters
from archiver.store.history import History
from archiver.store.linker import without_links
from archiver.store.names import STATE_FOLDER as STATE_FOLDER
from archiver.store.publisher import Publisher
from archiver.store.records import Records
from archiver.store.references import References
from archiver.store.templates import Templates
from archiver.store.visible_files import VisibleFiles

STATE_FILE = f"{STATE_FOLDER}/state.db"
ANSWERS_FILE = f"{STATE_FOLDER}/answers.db"  # a language model's
_NAMED_EDITS = 20


def logs_folder(root: Path) -> Path:
    resolved = root.resolve()
    return resolved.parent / f"{resolved.name}_logs"


class Archive:
    def __init__(self, root: Path, connection: Connection) -> None:
        self.root = root
        self._database = connection
        self.facts = database.Facts(connection)
        self.frontier = Frontier(connection)
        self.counters = StoredCounters(connection)
        self.checks = Checks(connection)
        self.blobs = Blobs(connection)
        self.history = History(connection)
        self.references = References(connection)
        self.catalog = Catalog(connection, self.blobs, self.references, self.history)
        self.records = Records(connection)
        self.errors = ErrorLog(connection, logs_folder(root), root / STATE_FOLDER)
        self.files = VisibleFiles(connection, self.blobs, self.history, root)
        self.scratch = self.files.scratch
        self.templates = Templates(connection, root, self.files)
        self.options_to_remember: remembered.Remembered | None = None
        self.ended_run: Run | None = None
        self.warnings: list[str] = []  # for the user, even under --quiet

    def commit(self) -> None:
        self._database.commit()

    def latest_run(self) -> RunState:
        return RUN.decode(self.facts["run"] or {})

    def save_run(self, run: RunState) -> None:
        self.facts["run"] = RUN.encode(run)

    def text_of(self, page: StoredPage) -> str:
        """The opening of a saved page's text, less its links' targets. In a clone it comes from the file."""
        if page.revision or not page.file.endswith(".md"):
            return without_links(self.blobs.opening(page.revision.draft if page.revision else ""))
        with suppress(FileNotFoundError):
            return without_links(front_matter.split(self._opening_of_file(page.file))[1])
        return ""

    def is_still_linked(self, key: str) -> bool:
        """Whether a page that the latest run has not reached links to a URL, or shows it."""
        sources = map(self.catalog.get, map(urls.key, self.references.linking_urls(key)))
        return any(page and not page.gone and page.run != self.latest_run().number for page in sources)

    def apply_staged(self, except_doubtful: bool = False) -> None:
        """`except_doubtful` leaves staged what a refresh has found to be damaged."""
        withheld = DOUBTFUL_KEYS if except_doubtful else ""
        self.catalog.apply(withheld)
        self.records.apply(withheld)

    def discard_staged(self) -> None:
        self.catalog.discard()
        self.records.discard()

    def abandon_run(self) -> None:
        """Drop what an unfinished run has staged, so that the next starts anew."""
        self.discard_staged()
        if (run := self.latest_run()).number:
            self.save_run(replace(run, signature=""))

    @property
    def has_staged(self) -> bool:
        return bool(database.count(self._database, "(SELECT 1 FROM staged_pages LIMIT 1)"))

    def count_stale(self) -> int:
        return database.count(self._database, "pages WHERE stale")

    def publish(self, *, keeps_order: bool = False, ignores_menus: bool = False) -> int:
        """Bring the visible files up to date with the catalogue, and return how many pages that changed.

        `keeps_order` leaves index.md as it is, for when it has been restored. With `ignores_menus`, the
        order and the depths stay unless a page has changed, so that a rotating menu changes no file.
        """
        return sum(self.publication(keeps_order=keeps_order, ignores_menus=ignores_menus))

    def publication(self, *, keeps_order: bool = False, ignores_menus: bool = False) -> Iterator[int]:
        """`publish` in steps. The state may change between them, if that is committed."""
        if not self.catalog.is_empty or self.facts["index"]:
            # Said first, so that the index files are known as ours even if this is killed half way.
            self.facts["index"] = self.facts["index"] or "begun"
            if self.options_to_remember is not None:
                remembered.write(self.files, self.options_to_remember)
            yield from Publisher(self._database, self.catalog, self.blobs, self.files, self.root).steps()
            if ignores_menus and not self.history.has_changed_pages:
                self.history.undo_depths()
                keeps_order = self.files.has_content(contents.NAME)
            self.commit()
            if self._is_outdated(index.NAME, "index"):
                self._write_index()
            if self._is_outdated(contents.NAME, "contents") and not keeps_order:
                self._write_contents()
        self.commit()
        self.errors.rewrite()

    def end_run(self, command: Command) -> Run | None:
        """Enter a run in the history after its last publication, if it has changed a visible file."""
        self.files.flush()
        run = self.ended_run = self.history.end_run(command, bool(self.facts["index changed"]))
        self.facts["index changed"] = False
        self.commit()
        if run and (edited := self.history.edited_files(run.number)):
            named = ", ".join(edited[:_NAMED_EDITS]) + (
                f" and {len(edited) - _NAMED_EDITS} more" if edited[_NAMED_EDITS:] else ""
            )
            copies = self.files.edited_copy(run.number, "")
            self.warnings.append(
                f"this run replaced or removed what had been edited in {named}; copies are in {copies}"
            )
        return run

    def free_space(self) -> None:
        """Remove the blobs that neither a page nor the history needs. Not while a run can be resumed."""
        self.blobs.remove_unused()
        self.commit()
        self._database.executescript("PRAGMA incremental_vacuum")

    def repair(self) -> None:
        """Drop every damaged blob. The pages that need one keep their files, and are fetched anew."""
        self._database.rollback()
        self.files.cancel()
        self.abandon_run()
        lost = self.catalog.forget_content(self.blobs.remove_damaged())
        self.read_links_of_files()
        self.commit()
        if lost:
            self.warnings.append(
                f"the stored copies of {len(lost)} URL(s) were damaged, such as {lost[0]}: "
                "a crawl fetches them anew"
            )

    def read_links_of_files(self) -> None:
        adoption.read_links(self.root, self._database, self.references)

    def adopt_files(self) -> None:
        """Take in what has happened to the visible files since the last run."""
        published = self.facts["index"]
        if self.files.has_content(index.NAME):
            if (found := self.files.sha256(index.NAME)) not in (published, self.facts["next index"]):
                self.abandon_run()
                adoption.adopt(self.root, self._database, self.catalog, self.files)
                self.read_links_of_files()
                self.history.note_adoption()
                self.facts["index"], self.facts["next index"] = found, None
                self.commit()
        elif not published and (self.root / contents.NAME).exists():
            raise ArchiverError(f"{self.root / contents.NAME} is not an archive's: choose another folder")
        query = "SELECT id, file, assets FROM pages WHERE written != '' AND version != ''"
        missing = [
            (id,)
            for id, file, assets in self._database.execute(query)
            if not all(map(self.files.has_content, (file, *json.loads(assets or "[]"))))
        ]
        self._database.executemany("UPDATE pages SET stale = 1 WHERE id = ?", missing)

    def _is_outdated(self, file: str, fact: str) -> bool:
        """For a file that follows from the catalogue. The fact is its SHA-256 as it was last written."""
        return self.history.may_have_changed_rows or self.files.sha256(file) != self.facts[fact]

    def _write_index(self) -> None:
        """A restored catalogue gives the same index, so the history only notes that it has changed."""
        content = self.files.spool(index.lines(self._database))
        if (sha256 := content.sha256()) != self.files.sha256(index.NAME):
            self.facts["index changed"], self.facts["next index"] = True, sha256
            self.commit()
            write_atomically(self.root / index.NAME, content.chunks(), self.scratch)
        content.discard()
        self.facts["index"] = sha256

    def _write_contents(self) -> None:
        content = self.files.spool(contents.lines(self._database, self.blobs, self.root))
        self.files.write(contents.NAME, content, sha256=(sha256 := content.sha256()))
        self.files.flush()
        self.facts["contents"] = sha256

    def _opening_of_file(self, file: str) -> str:
        with open(self.root / file, encoding="utf-8", errors="replace") as text:
            return text.read(1 << 20)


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
    if not has_state(root):
        yield None
        return
    with database.open_for_reading(root / STATE_FILE) as connection:
        yield Archive(root, connection) if connection else None


def has_state(root: Path) -> bool:
    """False also where the state is another user's."""
    return os.path.isfile(root / STATE_FILE)


def make_state_folder(root: Path) -> None:
    """Git is told to ignore it. Other users cannot read it, since it holds URLs with their secrets."""
    folder = root / STATE_FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):  # not every file system has permissions
        folder.chmod(0o700)
    if not (ignore := folder / ".gitignore").exists() or not ignore.stat().st_size:
        ignore.write_bytes(b"*\n")


def require_state(root: Path, needed: str = "originals", remedy: str = "crawl it once") -> None:
    if has_state(root):
        return
    index.require(root)
    if (folder := root / STATE_FOLDER).is_dir() and not os.access(folder, os.X_OK):
        raise ArchiverError(f"only the owner of {folder} can read the archive's {needed}: run this as them")
    raise ArchiverError(f"{root} has no {STATE_FOLDER}/ with its {needed}, as in a git clone: {remedy}")


def _remove_if_unused(made: list[Path]) -> None:
    for folder in made:
        with suppress(OSError):
            if folder.name == STATE_FOLDER:
                shutil.rmtree(folder)
            else:
                folder.rmdir()
