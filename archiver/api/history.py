"""An archive's history: what a run changed, and the way back. Neither needs the network."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from archiver.library import history
from archiver.library.history import Diff as Diff
from archiver.library.history import FileDiff as FileDiff
from archiver.library.reader import ArchiveReader
from archiver.model import urls
from archiver.model.history import Run as Run
from archiver.model.options import StrPath
from archiver.store import restoring
from archiver.store.archive import open_archive, require_state


@dataclass(frozen=True)
class Restored:
    run: Run | None  # the run that the restore is itself; None if the files already were as asked
    warnings: list[str]


def runs(archive: StrPath) -> list[Run]:
    """The runs that have changed the archive's files, oldest first."""
    return history.runs(Path(archive))


def diff(archive: StrPath, page: str = "", *, run: int | None = None, with_text: bool = True) -> Diff:
    """What a run, by default the latest, added, removed and changed, as `archiver diff` shows it.

    `page` is a URL, a path on the site or a file's name. Without text, the changes are only listed.
    """
    with open_diff(Path(archive), page, run, with_text) as (found, files):
        return Diff(found, list(files))


def open_diff(
    root: Path, page: str = "", number: int | None = None, with_text: bool = True
) -> AbstractContextManager[tuple[Run, Iterator[FileDiff]]]:
    """As `diff`, but with the changes one at a time."""
    return history.open_diff(root, _full_name(root, page), number, with_text)


def restore(archive: StrPath, page: str = "", *, run: int) -> Restored:
    """Put the archive, or one page, back as it stood after a run, as `archiver restore` does."""
    root = Path(archive)
    require_state(root, "history", "use git checkout")
    with open_archive(root) as opened:
        opened.history.require(run, may_be_start=True)
        restoring.restore(opened, run, _full_name(root, page))
        return Restored(opened.end_run("restore"), opened.warnings)


def _full_name(root: Path, name: str) -> str:
    """The URL that a shortened one stands for. A path counts also if its page has been pruned."""
    if not name or urls.is_web(name):
        return name
    reader = ArchiveReader(root)
    if page := reader.page(name):
        return page.url
    start = reader.listing().start_page()
    is_path = name.startswith("/") and not name.endswith(".md")
    return (start and is_path and urls.resolve(name, start.url)) or name
