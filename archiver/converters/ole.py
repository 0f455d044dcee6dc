"""A look into an OLE compound file, the container of legacy and of encrypted Office documents.

Only the directory's own sectors are read. olefile would load the whole allocation table, which is too much
for sniffing.
"""

import struct
from typing import BinaryIO

SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
ENCRYPTED_STREAM = "encryptedpackage"

_HEADER = struct.Struct("<30xH16xI16xI4x109I")
_ENTRY = struct.Struct("<64sH2x3I48x")
_SPECIAL_SECTORS = 0xFFFFFFFA  # this number and those above it end a chain


def stream_names(file: BinaryIO) -> set[str]:
    """The lower-case names at the top level, so not those in embedded objects. Empty if it is damaged."""
    try:
        entries = list(_ENTRY.iter_unpack(_Sectors(file).directory()))
    except (struct.error, IndexError, ValueError):
        return set()
    names: dict[int, str] = {}
    waiting = [child for *_, child in entries[:1]]
    while waiting:
        index = waiting.pop()
        if index < len(entries) and index not in names:
            name, length, left, right, _ = entries[index]
            names[index] = name[:length].decode("utf-16-le", "replace").rstrip("\0").lower()
            waiting += left, right
    return set(names.values())


class _Sectors:
    def __init__(self, file: BinaryIO) -> None:
        file.seek(0)
        shift, self._first, self._more_tables, *self._tables = _HEADER.unpack(file.read(_HEADER.size))
        if shift not in (9, 12):
            raise ValueError("impossible sector size")
        self._file = file
        self._size: int = 1 << shift
        self._seen: set[int] = set()

    def directory(self) -> bytes:
        parts, sector = [], self._first
        while sector < _SPECIAL_SECTORS:
            parts.append(self._read_once(sector))
            sector = self._after(sector)
        return b"".join(parts)

    def _after(self, sector: int) -> int:
        table, place = divmod(sector, self._size // 4)
        while table >= len(self._tables):
            *tables, self._more_tables = self._numbers(self._read_once(self._more_tables))
            self._tables += tables
        return self._numbers(self._read(self._tables[table]))[place]

    def _numbers(self, data: bytes) -> tuple[int, ...]:
        return struct.unpack(f"<{self._size // 4}I", data)

    def _read_once(self, sector: int) -> bytes:
        if sector in self._seen:
            raise ValueError("a chain of sectors loops")
        self._seen.add(sector)
        return self._read(sector)

    def _read(self, sector: int) -> bytes:
        self._file.seek((sector + 1) * self._size)
        return self._file.read(self._size)
