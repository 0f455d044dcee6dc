"""The streams and properties of an OLE compound file."""

import codecs
import io
import struct
from datetime import datetime

import olefile

from archiver.converters.readers.flow.metadata import from_properties
from archiver.errors import ConversionError
from archiver.page import Metadata

# What reading a damaged record raises.
RECORD_ERRORS = (struct.error, LookupError, ValueError, RecursionError)

_DAMAGED = "the file is damaged or truncated: its OLE container is unreadable"
_SUMMARY = "\x05SummaryInformation"
_CODE_PAGE, _TITLE, _AUTHOR, _COMMENTS, _CREATED, _SAVED = 1, 2, 4, 6, 12, 13
_ENCODINGS = {1200: "utf-16-le", 10000: "mac-roman", 65001: "utf-8"}


class Compound:
    def __init__(self, data: bytes) -> None:
        try:
            self._file = olefile.OleFileIO(io.BytesIO(data))
            self._summary = (
                self._file.getproperties(_SUMMARY, convert_time=True) if self.has(_SUMMARY) else {}
            )
        except (OSError, OverflowError, *RECORD_ERRORS) as error:
            raise ConversionError(_DAMAGED) from error

    def has(self, name: str) -> bool:
        return self._file.exists(name)

    def stream(self, name: str) -> bytes:
        """Empty if there is none of that name."""
        try:
            return self._file.openstream(name).read() if self.has(name) else b""
        except OSError as error:
            raise ConversionError(_DAMAGED) from error

    @property
    def encoding(self) -> str:
        """The code page of the program that saved the file."""
        number = self._summary.get(_CODE_PAGE)
        page = number & 0xFFFF if isinstance(number, int) else 1252
        try:
            return codecs.lookup(_ENCODINGS.get(page, f"cp{page}")).name
        except LookupError:
            return "cp1252"

    def metadata(self) -> Metadata:
        def text(key: int) -> str:
            value = self._summary.get(key)
            if isinstance(value, bytes):
                # olefile removes every zero byte, which leaves Latin text in UTF-16 readable only so.
                return value.decode("latin-1" if self.encoding == "utf-16-le" else self.encoding, "replace")
            return (
                value.isoformat() if isinstance(value, datetime) else value if isinstance(value, str) else ""
            )

        return from_properties(text(_TITLE), text(_AUTHOR), (text(_CREATED), text(_SAVED)), text(_COMMENTS))
