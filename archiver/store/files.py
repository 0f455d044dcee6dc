"""Writing a file so that it is either whole or as it was."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from archiver.model.blob import Blob, spool

T = TypeVar("T")

# Windows neither replaces nor removes a file that another program has open, as a virus scanner briefly does.
_LOCKS_OPEN_FILES = os.name == "nt"
_RETRY_SECONDS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)


def write_atomically(path: Path, chunks: Iterable[bytes], scratch: Path) -> None:
    """Write the file, unless it holds these bytes already. `scratch` is a folder on the same disk."""
    if os.path.exists(path):
        blob = spool(chunks, scratch)
        if not retry_in_use(lambda: _holds(path, blob)):
            _replace(path, blob.chunks(), scratch)
        blob.discard()
    else:
        _replace(path, chunks, scratch)


def remove(path: Path) -> None:
    retry_in_use(lambda: path.unlink(missing_ok=True))


def retry_in_use(action: Callable[[], T]) -> T:
    """Do something to a file, waiting about three seconds for another program to close it."""
    waits = iter(_RETRY_SECONDS)
    while True:
        try:
            return action()
        except PermissionError as error:
            if not _LOCKS_OPEN_FILES:
                raise
            if (wait := next(waits, None)) is None:
                error.strerror = "it is open in another program, or read-only"
                raise
            time.sleep(wait)


def _replace(path: Path, chunks: Iterable[bytes], scratch: Path) -> None:
    temporary = f"{scratch}/writing"
    with open(temporary, "wb") as file:
        file.writelines(chunks)
    try:
        retry_in_use(lambda: os.replace(temporary, path))
    except FileNotFoundError:
        path.parent.mkdir(parents=True)
        retry_in_use(lambda: os.replace(temporary, path))


def _holds(path: Path, blob: Blob) -> bool:
    present = Blob(path)
    return present.size == blob.size and all(map(bytes.__eq__, present.chunks(), blob.chunks()))
