"""The pictures in Office's binary files, as [MS-ODRAW] stores them."""

import struct
import zlib

from archiver.converters.readers.container import DamagedError
from archiver.model import limits

_HEADER = struct.Struct("<HHI")
_BITMAPS = {0xF01D: "jpg", 0xF02A: "jpg", 0xF01E: "png", 0xF01F: "bmp", 0xF029: "tiff"}
_METAFILES = {0xF01A: "emf", 0xF01B: "wmf", 0xF01C: "pict"}
_LARGEST_METAFILE = 200 * limits.MEGABYTE


def stored_picture(entry: bytes, elsewhere: bytes = b"") -> tuple[bytes, str] | None:
    """The bytes and extension of the picture that an entry holds, or points to in a stream `elsewhere`.

    None for an entry that is no longer in use.
    """
    try:
        return _picture(entry, elsewhere)
    except (struct.error, zlib.error, LookupError) as error:
        raise DamagedError("its data is cut short or of an unknown kind") from error


def _picture(entry: bytes, elsewhere: bytes) -> tuple[bytes, str] | None:
    uses, offset, name_length = struct.unpack_from("<24xIIxB", entry)
    holder, start = (entry, 36 + name_length) if len(entry) > 36 + name_length else (elsewhere, offset)
    if not uses and holder is elsewhere:
        return None
    flags, kind, size = _HEADER.unpack_from(holder, start)
    start += _HEADER.size
    if start + size > len(holder) and holder is elsewhere:
        raise IndexError("the picture ends beyond its stream")
    data = holder[start + (32 if flags & 0x10 else 16) : start + size]  # after one or two checksums
    if kind in _METAFILES:
        is_packed = data[32] == 0
        plain = zlib.decompressobj().decompress(data[34:], _LARGEST_METAFILE) if is_packed else data[34:]
        return plain, _METAFILES[kind]
    extension = _BITMAPS[kind]
    return _with_bitmap_header(data[1:]) if extension == "bmp" else data[1:], extension


def _with_bitmap_header(bitmap: bytes) -> bytes:
    header_size, depth, colours = struct.unpack_from("<I10xH16xI", bitmap)
    palette = 4 * (colours or (1 << depth if depth <= 8 else 0))
    return struct.pack("<2sI4xI", b"BM", 14 + len(bitmap), 14 + header_size + palette) + bitmap
