"""An archive's runs, and what each one changed, as unified diffs."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.errors import ArchiverError
from archiver.model.history import FileChange, FileChangeKind, Run
from archiver.store import names
from archiver.store.archive import Archive, read_archive, require_state

_CONTEXT_LINES = 3
_MOST_MATCHED_LINES = 20_000  # matching is quadratic at worst; more are shown as replaced in one piece


@dataclass(frozen=True)
class FileDiff:
    url: str  # "" for an embedded image, a dataset or the options
    file: str
    change: FileChangeKind
    diff: str  # unified; "" for a file that is not text, or whose text is as it was


@dataclass(frozen=True)
class Diff:
    run: Run
    files: list[FileDiff]


def runs(root: Path) -> list[Run]:
    """Oldest first. A clone has none."""
    with read_archive(root) as archive:
        return archive.history.runs() if archive else []


@contextmanager
def open_diff(
    root: Path, page: str = "", number: int | None = None, with_text: bool = True
) -> Iterator[tuple[Run, Iterator[FileDiff]]]:
    """A run, by default the latest, and its changes one at a time. `page` is a URL or a file's name."""
    require_state(root, "history", "use git log and git diff")
    with read_archive(root) as archive:
        if not archive:
            raise ArchiverError(f"{root} has no history yet: crawl it once")
        number = archive.history.next_number - 1 if number is None else number
        archive.history.require(number)
        changes = _of_page(archive, number, page) if page else archive.history.changes(number)
        diffs = (
            FileDiff(change.url, change.file, change.change, _unified(archive, change) if with_text else "")
            for change in changes
        )
        yield archive.history.runs()[number - 1], diffs


def _of_page(archive: Archive, number: int, name: str) -> Iterator[FileChange]:
    page = archive.catalog.find(name)
    files = {name, names.as_typed(name), page.file if page else ""}
    key = urls.key(name) if urls.is_web(name) else ""
    found = [
        change
        for change in archive.history.changes(number)
        if change.file in files or (key and change.url and urls.key(change.url) == key)
    ]
    if not found and not page:
        raise ArchiverError(f"the archive has no page {name}, and run {number} did not change one")
    return iter(found)


def _unified(archive: Archive, change: FileChange) -> str:
    if change.file.startswith(names.ASSET_FOLDER) or change.before == change.after:
        return ""
    before, after = (_lines(archive, change.file, sha256) for sha256 in (change.before, change.after))
    old_name = f"a/{change.file}" if change.before else "/dev/null"
    new_name = f"b/{change.file}" if change.after else "/dev/null"
    return "".join((f"--- {old_name}\n+++ {new_name}\n", *_hunks(before, after)))


def _lines(archive: Archive, file: str, sha256: str) -> list[str]:
    """A file that no later run has changed is not stored a second time."""
    if not sha256:
        return []
    if archive.blobs.has_original(sha256):
        content = b"".join(archive.blobs.original_chunks(sha256))
    else:
        content = Blob(archive.root / file).read() if archive.files.has_content(file) else b""
    lines = content.decode(errors="replace").replace("\r\n", "\n").split("\n")
    return [line + "\n" for line in (lines if lines[-1] else lines[:-1])]


def _hunks(before: list[str], after: list[str]) -> Iterator[str]:
    same_start = _common_length(before, after)
    same_end = _common_length(before[same_start:][::-1], after[same_start:][::-1])
    start, end = max(0, same_start - _CONTEXT_LINES), max(0, same_end - _CONTEXT_LINES)
    old, new = before[start : len(before) - end], after[start : len(after) - end]
    if min(len(old), len(new)) > _MOST_MATCHED_LINES and len(set(old) ^ set(new)) > _MOST_MATCHED_LINES:
        groups = [[("replace", 0, len(old), 0, len(new))]]
    else:
        groups = list(difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES))
    for group in groups:
        (_, old_first, _, new_first, _), (_, _, old_last, _, new_last) = group[0], group[-1]
        ranges = _range(start + old_first, start + old_last), _range(start + new_first, start + new_last)
        yield "@@ -{} +{} @@\n".format(*ranges)
        for tag, old_start, old_end, new_start, new_end in group:
            yield from ((" " if tag == "equal" else "-") + line for line in old[old_start:old_end])
            yield from ("+" + line for line in new[new_start:new_end] if tag != "equal")


def _common_length(first: list[str], second: list[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((number for number, (one, other) in pairs if one != other), min(len(first), len(second)))


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"
