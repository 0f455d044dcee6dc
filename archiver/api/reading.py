"""Using an archive: search, export and status. None of them needs the network."""

from typing import TYPE_CHECKING, BinaryIO

from archiver.library.reader import ArchiveReader as ArchiveReader

if TYPE_CHECKING:
    from archiver.library.export import Exported
    from archiver.library.export import Format as Format
    from archiver.library.search import Hit as Hit
    from archiver.library.status import Errors as Errors
    from archiver.library.status import LastRun as LastRun
    from archiver.library.status import Status as Status
    from archiver.model.options import StrPath


def search(archive: "StrPath", query: str, limit: int = 10) -> list["Hit"]:
    """The best pages that hold every word and "quoted phrase" of the query, as with `archiver search`."""
    return ArchiveReader(archive).search(query, limit)


def status(archive: "StrPath") -> "Status":
    """Describe an archive, as `archiver status` does. A run may be using it."""
    return ArchiveReader(archive).status()


def export(
    archive: "StrPath",
    format: "Format",
    output: "StrPath | BinaryIO",
    *,
    chunk_size: int = 2000,
    include_gone: bool = False,
) -> "Exported":
    """Write an archive to a file or a binary stream, as `archiver export` does.

    A file appears whole or not at all, and is compressed if its name ends in `.gz`.
    """
    from archiver.library.export import export

    return export(ArchiveReader(archive), format, output, chunk_size, include_gone)
