"""An archive's history: what a run changed, and the way back. Neither needs the network."""

from dataclasses import dataclass
from pathlib import Path

from archiver.library import history
from archiver.library.history import Diff as Diff
from archiver.library.history import FileDiff as FileDiff
from archiver.library.history import open_diff as open_diff
from archiver.model.errors import ArchiverError
from archiver.model.history import Run as Run
from archiver.model.options import StrPath
from archiver.store import index, restoring
from archiver.store.archive import has_state, open_archive


@dataclass(frozen=True)
class Restored:
    run: Run | None  # the run that the restore is itself; None if the files already were as asked
    warnings: list[str]


def runs(archive: StrPath) -> list[Run]:
    """The runs that have changed the archive's files, oldest first."""
    return history.runs(Path(archive))


def diff(archive: StrPath, page: str = "", *, run: int | None = None, with_text: bool = True) -> Diff:
    """What a run, by default the latest, added, removed and changed, as `archiver diff` shows it.

    `page` is a URL or a file's name. Without text, the changes are only listed.
    """
    return history.diff(Path(archive), page, run, with_text)


def restore(archive: StrPath, page: str = "", *, run: int) -> Restored:
    """Put the archive, or one page, back as it stood after a run, as `archiver restore` does."""
    root = Path(archive)
    if not has_state(root):
        index.require(root)
        raise ArchiverError(f"{root} has no history, as in a git clone: use git checkout")
    with open_archive(root) as opened:
        opened.history.require(run, may_be_start=True)
        restoring.restore(opened, run, page)
        return Restored(opened.end_run("restore"), opened.warnings)
