"""Writing a file so that it is either whole or as it was."""

import filecmp
import os
from collections.abc import Iterable
from pathlib import Path

from archiver.blob import Blob, spool


def write_atomically(path: Path, chunks: Iterable[bytes], scratch: Path) -> bool:
    """Write the file, unless it holds these bytes already. `scratch` is a folder on the same disk.

    Returns whether the file changed.
    """
    blob = spool(chunks, scratch)
    try:
        if _holds(path, blob):
            return False
        # A new file, since those of `spool` are private to their owner.
        temporary = f"{scratch}/writing"
        with open(temporary, "wb") as file:
            file.writelines(blob.chunks())
        try:
            os.replace(temporary, path)
        except FileNotFoundError:
            path.parent.mkdir(parents=True)
            os.replace(temporary, path)
        return True
    finally:
        blob.discard()


def _holds(path: Path, blob: Blob) -> bool:
    try:
        if path.stat().st_size != blob.size:
            return False
    except FileNotFoundError:
        return False
    if isinstance(blob.content, Path):
        return filecmp.cmp(path, blob.content, shallow=False)
    return path.read_bytes() == blob.content
