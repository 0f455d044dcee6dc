"""Bytes of any size: small ones stay in memory, large ones in a file."""

import hashlib
import io
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from archiver.model import limits


@dataclass(frozen=True, slots=True)
class Blob:
    content: bytes | Path = b""
    temporary: bool = False

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def open(self) -> BinaryIO:
        return io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb")

    def read(self, size: int = -1) -> bytes:
        """All the bytes, or the first `size`."""
        with self.open() as file:
            return file.read(size)

    def chunks(self) -> Iterator[bytes]:
        with self.open() as file:
            while chunk := file.read(limits.MEGABYTE):
                yield chunk

    def sha256(self, prefix: bytes = b"") -> str:
        digest = hashlib.sha256(prefix)
        for chunk in self.chunks():
            digest.update(chunk)
        return digest.hexdigest()

    def discard(self) -> None:
        if self.temporary and isinstance(self.content, Path):
            self.content.unlink(missing_ok=True)


def spool(chunks: Iterable[bytes], scratch: Path | None, keep: int = limits.IN_MEMORY_BYTES) -> Blob:
    """Gather chunks, moving them to a file in `scratch` once they pass `keep` bytes.

    Without a scratch folder everything stays in memory.
    """
    chunks, held, size = iter(chunks), [], 0
    for chunk in chunks:
        held.append(chunk)
        size += len(chunk)
        if scratch and size > keep:
            break
    else:
        return Blob(b"".join(held))
    handle, name = tempfile.mkstemp(dir=scratch)
    blob = Blob(Path(name), temporary=True)
    try:
        with open(handle, "wb") as file:
            file.writelines(held)
            held.clear()
            file.writelines(chunks)
    except BaseException:
        blob.discard()
        raise
    return blob
