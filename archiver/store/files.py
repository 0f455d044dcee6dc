"""Writing a file so that it is either whole or as it was."""

import os
from collections.abc import Iterable
from pathlib import Path

from archiver.model.blob import Blob, spool


def write_atomically(path: Path, chunks: Iterable[bytes], scratch: Path) -> None:
    """Write the file, unless it holds these bytes already. `scratch` is a folder on the same disk."""
    if os.path.exists(path):
        blob = spool(chunks, scratch)
        if not _holds(path, blob):
            _replace(path, blob.chunks(), scratch)
        blob.discard()
    else:
        _replace(path, chunks, scratch)


def _replace(path: Path, chunks: Iterable[bytes], scratch: Path) -> None:
    temporary = f"{scratch}/writing"
    with open(temporary, "wb") as file:
        file.writelines(chunks)
    try:
        os.replace(temporary, path)
    except FileNotFoundError:
        path.parent.mkdir(parents=True)
        os.replace(temporary, path)


def _holds(path: Path, blob: Blob) -> bool:
    present = Blob(path)
    return present.size == blob.size and all(map(bytes.__eq__, present.chunks(), blob.chunks()))
