"""Using an archive: search, export and status. None of them needs the network."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, BinaryIO

from archiver.library.listing import ContentsEntry as ContentsEntry
from archiver.library.listing import ListedPage as ListedPage
from archiver.library.listing import Listing as Listing
from archiver.library.readback.blocks import Block as Block
from archiver.library.readback.inline import without_base64 as without_base64
from archiver.library.reader import ArchiveReader as ArchiveReader
from archiver.library.reader import load_model as load_model
from archiver.library.sections import Headings as Headings
from archiver.library.sections import Section as Section

if TYPE_CHECKING:
    from archiver.library.export import Exported
    from archiver.library.export import Format as Format
    from archiver.library.search import Hit as Hit
    from archiver.library.status import Errors as Errors
    from archiver.library.status import LastRun as LastRun
    from archiver.library.status import Status as Status
    from archiver.model.options import StrPath


def search(
    archive: "StrPath",
    query: str,
    limit: int = 10,
    *,
    within: str | Sequence[str] = (),
    semantic: "bool | StrPath" = False,
) -> list["Hit"]:
    """The pages that best answer a question, keywords or an identifier, as with `archiver search`.

    Words in double quotes are required. `within` narrows by URL, as `--in` does. `semantic` adds a small
    model: True for the default one, which is downloaded on first use, or a folder that holds one.
    """
    return ArchiveReader(archive).search(
        query, limit, [within] if isinstance(within, str) else within, semantic
    )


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
