"""What each run changed: the files with their earlier content, and the catalogue's rows as they were.

Changes gather under the next run's number. They get that number for good when a run ends that has changed a
visible file, so those of a killed run, or of a `git pull`, count towards the next.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import starmap
from sqlite3 import Connection

from archiver.model.errors import ArchiverError
from archiver.model.history import Command, FileChange, Run
from archiver.model.saved import StoredPage
from archiver.store import contents, page_rows
from archiver.store.database import Facts, count
from archiver.store.error_log import now

_CONTENT = "url, file, assets, leads_to, type, title, gone, sha256, fetched_at, written"
_SHOWN = f"{_CONTENT}, depth"
_FIND_CHANGE = f"""SELECT 1 FROM file_history WHERE number = :number UNION ALL
    SELECT 1 FROM page_history AS old WHERE number = :number AND NOT EXISTS (
        SELECT 1 FROM pages WHERE key = old.key AND old.starts IN ('', starts)
        AND ({_CONTENT}) IS (old.{_CONTENT.replace(", ", ", old.")}))"""
_UNDO_DEPTHS = """UPDATE pages SET depth = old.depth FROM page_history AS old
    WHERE old.number = ? AND old.key = pages.key AND old.depth != pages.depth"""
_FORGET_UNCHANGED_ROWS = f"""DELETE FROM page_history AS old WHERE number = ?
    AND ({_SHOWN}) IS (SELECT {_SHOWN} FROM pages WHERE key = old.key)"""
_NOTE_GONE = """INSERT INTO file_history SELECT number, pages.file, pages.url,
    CASE WHEN pages.gone THEN 'gone' ELSE 'changed' END, pages.written, pages.written, 0
    FROM page_history AS old CROSS JOIN pages USING (key)
    WHERE number = ? AND pages.file != '' AND old.file != '' AND old.gone != pages.gone
    ON CONFLICT (number, file) DO UPDATE SET change = excluded.change"""
_RECORD_FILE = """INSERT INTO file_history VALUES (?, ?, ?, '', ?, ?, ?)
    ON CONFLICT (number, file) DO UPDATE SET after = excluded.after, edited = max(edited, excluded.edited)"""
_NAME_CHANGES = """UPDATE file_history SET change =
    CASE '' WHEN before THEN 'added' WHEN after THEN 'removed' ELSE 'changed' END WHERE number = ?"""


class History:
    def __init__(self, database: Connection) -> None:
        self._database = database
        self._facts = Facts(database)
        self.next_number = count(database, "runs") + 1
        # Before an archive's first run there is nothing to go back to, unless it was cloned or migrated.
        self._keeps_rows = self.next_number > 1 or bool(self._facts["has run 0"])

    def note_adoption(self) -> None:
        """Git has changed the files. If the archive has had no run, they are run 0."""
        if self._keeps_rows:
            self._facts["adopted before run"] = self.next_number
        else:
            self._facts["has run 0"] = self._keeps_rows = True

    def knows_files_after(self, number: int) -> bool:
        """Whether only runs have changed the files since this one."""
        return number >= int(self._facts["adopted before run"] or 0)

    @property
    def may_have_changed_rows(self) -> bool:
        """Whether the catalogue may differ from what the last run has published."""
        query = "SELECT 1 FROM page_history WHERE number = ?"
        return not self._keeps_rows or bool(self._database.execute(query, (self.next_number,)).fetchone())

    def record_row(self, key: str) -> None:
        """The catalogue's row for a key is about to be added, changed or removed."""
        if self._keeps_rows:
            values = (self.next_number, key)
            self._database.execute(
                "INSERT OR IGNORE INTO page_history SELECT ?, * FROM pages WHERE key = ?", values
            )
            self._database.execute("INSERT OR IGNORE INTO page_history (number, key) VALUES (?, ?)", values)

    def record_file(self, file: str, url: str, before: str, after: str, was_edited: bool) -> None:
        self._database.execute(_RECORD_FILE, (self.next_number, file, url, before, after, was_edited))

    def record_depths(self, table: str) -> None:
        """`record_row` for each page that has another depth in a table with the columns of `pages`."""
        if self._keeps_rows:
            rows = f"FROM {table} AS new CROSS JOIN pages USING (key) WHERE new.depth != pages.depth"
            self._database.execute(
                f"INSERT OR IGNORE INTO page_history SELECT ?, pages.* {rows}", (self.next_number,)
            )

    @property
    def has_changed_pages(self) -> bool:
        """Whether a file or a row has changed since the last run, in more than its depth."""
        return bool(self._database.execute(_FIND_CHANGE, {"number": self.next_number}).fetchone())

    def undo_depths(self) -> None:
        self._database.execute(_UNDO_DEPTHS, (self.next_number,))

    def edited_files(self, number: int) -> list[str]:
        """The files that a run has replaced or removed although somebody had edited them."""
        query = "SELECT file FROM file_history WHERE number = ? AND edited ORDER BY file"
        return [file for (file,) in self._database.execute(query, (number,))]

    def is_being_written(self, file: str, sha256: str) -> bool:
        """Whether a run that did not end has given the file this content."""
        query = "SELECT 1 FROM file_history WHERE (number, file, after) = (?, ?, ?)"
        return bool(self._database.execute(query, (self.next_number, file, sha256)).fetchone())

    def end_run(self, command: Command, has_changed_index: bool) -> Run | None:
        """Give the run its number, if it has changed a visible file."""
        number = (self.next_number,)
        self._database.execute(_FORGET_UNCHANGED_ROWS, number)
        self._database.execute("DELETE FROM file_history WHERE number = ? AND before = after", number)
        has_files = self._database.execute("SELECT 1 FROM file_history WHERE number = ?", number).fetchone()
        if not (has_files or has_changed_index):
            return None
        self._database.execute(_NAME_CHANGES, number)
        self._database.execute(_NOTE_GONE, number)
        query = "SELECT change, count(*) FROM file_history WHERE number = ? AND url != '' GROUP BY 1"
        found = dict(self._database.execute(query, number))
        counts = (found.get(change, 0) for change in ("added", "changed", "gone", "removed"))
        self._database.execute(
            "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, 1)", (*number, now(), command, *counts)
        )
        self.next_number, self._keeps_rows = self.next_number + 1, True
        return self.runs()[-1]

    def keep_last(self, runs: int) -> None:
        """Drop what only the runs before the last `runs` need."""
        if (first := self.next_number - runs) > 0:
            self._facts["has run 0"] = False
            self._database.execute("UPDATE runs SET kept = 0 WHERE number < ?", (first,))
            self._database.execute("DELETE FROM file_history WHERE number < ?", (first,))
            self._database.execute("DELETE FROM page_history WHERE number <= ?", (first,))

    def runs(self) -> list[Run]:
        rows = self._database.execute("SELECT * FROM runs ORDER BY number")
        return [replace(run, kept=bool(run.kept)) for run in starmap(Run, rows)]

    def require(self, number: int, may_be_start: bool = False) -> None:
        """Raise unless the run is kept. Run 0 is a cloned or migrated archive as it was found."""
        kept = [run.number for run in self.runs() if run.kept]
        kept[:0] = [0] if may_be_start and self._facts["has run 0"] else []
        if number in kept:
            return
        if not kept:
            raise ArchiverError("no run has changed this archive yet, as far as its .archiver/ knows")
        known = f"runs {kept[0]} to {kept[-1]} are" if len(kept) > 1 else f"only run {kept[0]} is"
        if 0 < number < self.next_number:
            raise ArchiverError(f"run {number} is no longer kept: since --prune, {known} (see --keep-runs)")
        raise ArchiverError(f"there is no run {number}: {known} kept")

    def changes(self, number: int) -> Iterator[FileChange]:
        """Less that of index.md, which follows from the others."""
        query = """SELECT file, url, change, before, after FROM file_history WHERE number = ? AND file != ?
            ORDER BY url = '', url, file"""
        return (FileChange(*row) for row in self._database.execute(query, (number, contents.NAME)))

    def rows_after(self, number: int) -> Iterator[tuple[str, StoredPage | None]]:
        """Each key whose row has changed since a run, with the row as that run left it, if it had one."""
        query = """SELECT min(number), * FROM page_history WHERE number > ? AND key > ?
            GROUP BY key ORDER BY key LIMIT 500"""
        last = ""
        while rows := self._database.execute(query, (number, last)).fetchall():
            for _, _, id, last, *rest in rows:
                yield last, page_rows.decode((id, last, *rest)) if id else None

    def files_after(self, number: int) -> dict[str, str]:
        """Each file that is no URL's own and has changed since a run, with its SHA-256 then, or ""."""
        query = """SELECT file, before, min(number) FROM file_history WHERE number > ? AND url = ''
            GROUP BY file"""
        return {file: before for file, before, _ in self._database.execute(query, (number,))}
