"""An archive as one stream, in a format that other programs read."""

import gzip
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal, get_args

from archiver.library.export import llms, tables
from archiver.library.export.selection import Selection
from archiver.library.reader import ArchiveReader
from archiver.model.errors import ArchiverError, UsageError
from archiver.store import contents, index, names
from archiver.store.archive import STATE_FOLDER

if TYPE_CHECKING:
    from archiver.model.options import StrPath

Format = Literal["jsonl", "csv", "llms-txt", "llms-full", "chunks", "warc"]

_SMALLEST_CHUNK = 100
_OWN_FILE = re.compile(rf"{index.NAME}|{contents.NAME}|{names.PATTERN}|{re.escape(STATE_FOLDER)}/.*")


@dataclass(frozen=True)
class Exported:
    count: int  # of pages; for WARC, of originals
    gone: int  # pages left out because the site no longer has them
    missing: list[str]  # URLs left out because their file, or for WARC their original, is not there


def export(
    reader: ArchiveReader, format: Format, output: "StrPath | BinaryIO", chunk_size: int, include_gone: bool
) -> Exported:
    if format not in get_args(Format):
        raise UsageError(f"unknown format {format!r}: choose from {', '.join(get_args(Format))}")
    if chunk_size < _SMALLEST_CHUNK:
        raise UsageError(f"the chunk size must be at least {_SMALLEST_CHUNK} characters, not {chunk_size}")
    reader.require_pages()
    compress = isinstance(output, str | os.PathLike) and os.fspath(output).lower().endswith(".gz")
    with _opened(output, reader.root) as file:
        if format == "warc":
            from archiver.library.export.warc import write_warc

            count, missing = write_warc(reader, file, compress)
            return Exported(count, 0, missing)
        with reader.optional_originals() as originals:
            pages = Selection(reader, originals, include_gone)
            _write(_texts(pages, format, chunk_size), file, compress)
            return Exported(pages.count, pages.gone, list(pages.missing))


def _texts(pages: Selection, format: Format, chunk_size: int) -> Iterator[str]:
    if format == "chunks":
        return tables.chunk_lines(pages, chunk_size)
    writers = {
        "jsonl": tables.jsonl,
        "csv": tables.csv_rows,
        "llms-txt": llms.contents,
        "llms-full": llms.full,
    }
    return writers[format](pages)


def _write(texts: Iterator[str], file: BinaryIO, compress: bool) -> None:
    if compress:
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as compressed:
            compressed.writelines(map(str.encode, texts))
    else:
        file.writelines(map(str.encode, texts))


@contextmanager
def _opened(output: "StrPath | BinaryIO", root: Path) -> Iterator[BinaryIO]:
    if not isinstance(output, str | os.PathLike):
        yield output
        output.flush()
        return
    if os.path.exists(output) and not os.path.isfile(output):  # a pipe or a device must not be replaced
        with open(output, "wb") as file:
            yield file
        return
    path = Path(output).resolve()
    if path.is_relative_to(root.resolve()) and _OWN_FILE.fullmatch(
        path.relative_to(root.resolve()).as_posix()
    ):
        raise UsageError(f"{output} is one of the archive's own files: choose another name")
    temporary = path.with_name(f".archiver-{os.getpid()}-{id(path):x}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("wb") as file:
            yield file
        temporary.replace(path)
    except OSError as error:
        if error.filename and Path(error.filename).parent == root:  # a page could not be read
            raise
        raise ArchiverError(f"cannot write to {output}: {error.strerror}") from error
    finally:
        if temporary.exists():
            temporary.unlink()
