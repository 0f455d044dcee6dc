"""The streams and properties of an OLE compound file."""

import codecs
import io
import struct
from contextlib import suppress
from datetime import datetime, timedelta

import olefile

from archiver.converters.readers.office.flow.metadata import from_properties
from archiver.model.errors import ConversionError
from archiver.model.page import Metadata

# What reading a damaged record raises.
RECORD_ERRORS = (struct.error, LookupError, ValueError, OverflowError, RecursionError)

_DAMAGED = "the file is damaged or truncated: its OLE container is unreadable"
_CODE_PAGE, _TITLE, _AUTHOR, _COMMENTS, _CREATED, _SAVED = 1, 2, 4, 6, 12, 13
_NARROW_TEXT, _WIDE_TEXT, _TIME = 0x1E, 0x1F, 0x40
_ENCODINGS = {1200: "utf-16-le", 10000: "mac-roman", 65001: "utf-8"}
_OBJECT_FOLDERS, _CONTROL_STREAM = ("ObjectPool", "MBD"), "\x03OCXNAME"
_FIRST_DAY = datetime(1601, 1, 1)


class Compound:
    def __init__(self, data: bytes) -> None:
        try:
            self._file = olefile.OleFileIO(io.BytesIO(data))
        except (OSError, *RECORD_ERRORS) as error:
            raise ConversionError(_DAMAGED) from error
        self._summary = _properties(self.stream("\x05SummaryInformation"))

    def has(self, name: str) -> bool:
        return self._file.exists(name)

    @property
    def holds_objects(self) -> bool:
        """Whether other programs' objects lie where Word or Excel keeps them. A form's controls are none."""
        paths = self._file.listdir()
        held = {tuple(path[:-1]) for path in paths if len(path) > 1 and path[0].startswith(_OBJECT_FOLDERS)}
        return bool(held - {tuple(path[:-1]) for path in paths if path[-1] == _CONTROL_STREAM})

    def stream(self, name: str) -> bytes:
        """Empty if there is none of that name."""
        try:
            return self._file.openstream(name).read() if self.has(name) else b""
        except (OSError, *RECORD_ERRORS) as error:
            raise ConversionError(_DAMAGED) from error

    @property
    def encoding(self) -> str:
        """The code page of the program that saved the file."""
        page = int.from_bytes(self._summary.get(_CODE_PAGE, b"")[4:6], "little")
        try:
            return codecs.lookup(_ENCODINGS.get(page, f"cp{page}")).name
        except LookupError:
            return "cp1252"

    def metadata(self) -> Metadata:
        title, author, created, saved, comments = map(
            self._text, (_TITLE, _AUTHOR, _CREATED, _SAVED, _COMMENTS)
        )
        return from_properties(title, author, (created, saved), comments)

    def _text(self, key: int) -> str:
        with suppress(*RECORD_ERRORS):
            value = self._summary[key]
            kind, length = struct.unpack_from("<II", value)
            if kind == _TIME:
                return (
                    _FIRST_DAY + timedelta(seconds=int.from_bytes(value[4:12], "little") // 10**7)
                ).isoformat()
            if kind in (_NARROW_TEXT, _WIDE_TEXT):
                size, encoding = (2 * length, "utf-16-le") if kind == _WIDE_TEXT else (length, self.encoding)
                return str(value[8 : 8 + size], encoding, "replace").partition("\0")[0]
        return ""


def _properties(stream: bytes) -> dict[int, memoryview]:
    """Each property's bytes, from its type on. olefile's own parser can loop for hours on damaged ones."""
    section = memoryview(stream)[int.from_bytes(stream[44:48], "little") :]
    count = min(int.from_bytes(section[4:8], "little"), max(0, len(section) // 8 - 1))
    return {key: section[offset:] for key, offset in struct.iter_unpack("<II", section[8 : 8 + 8 * count])}
