"""The runs that have changed an archive's visible files."""

from dataclasses import dataclass
from typing import Literal

Command = Literal["crawl", "rebuild", "restore"]
# "gone": the site no longer has the page, but its file stays until the archive is pruned.
FileChangeKind = Literal["added", "changed", "gone", "removed"]


@dataclass(frozen=True)
class Run:
    """The counts are of saved URLs: pages, documents and images."""

    number: int
    time: str  # UTC
    command: Command
    added: int
    changed: int
    gone: int
    removed: int
    kept: bool  # False once --prune has dropped what `diff` and `restore` need


@dataclass(frozen=True)
class FileChange:
    file: str
    url: str  # "" for an embedded image, a dataset or the options
    change: FileChangeKind
    before: str  # the SHA-256 of the content, or "" where there was no file
    after: str
